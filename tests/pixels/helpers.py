import numpy as np

from tests.support.drawing import enum

LETTER_F = bytes.fromhex("c000 c000 c000 c000 c000 ff00 ff00 c000 c000 c000 ffc0 ffc0")  # 10×12


def store(gl, **settings):
    for name, value in settings.items():
        gl.glPixelStorei(enum(gl, name.upper()), value)


def transfer(gl, **settings):
    for name, value in settings.items():
        gl.glPixelTransferf(enum(gl, name.upper()), value)


def pixel_map(gl, name, values):
    gl.glPixelMapfv(enum(gl, f"PIXEL_MAP_{name}"), len(values), np.float32(values))


def draw_pixels(gl, array, format="RGBA", type="UNSIGNED_BYTE"):
    """From an array that is indexed [y, x]."""
    array = np.asarray(array, np.uint8) if type == "UNSIGNED_BYTE" else array
    store(gl, unpack_alignment=1)
    height, width = array.shape[:2]
    gl.glDrawPixels(width, height, enum(gl, format), enum(gl, type), array.tobytes())


def letter(gl, xmove=0.0):
    store(gl, unpack_alignment=1)
    gl.glBitmap(10, 12, 0, 0, xmove, 0, LETTER_F)


def letter_pixels(x, y):
    bits = np.unpackbits(np.frombuffer(LETTER_F, np.uint8)).reshape(12, 16)
    return {(x + column, y + row) for row, column in np.argwhere(bits).tolist()}


def clear(gl, *color):
    gl.glClearColor(*color)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)


def pixel(gl, x=0, y=0):
    return list(gl.glReadPixels(x, y, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE))


def get(gl, name, count=4):
    out = np.zeros(16, np.float32)
    gl.glGetFloatv(enum(gl, name), out)
    return out[:count].tolist()
