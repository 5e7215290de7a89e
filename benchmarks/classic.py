"""The host's cost of OpenGL 1.x: vertices one at a time, matrix calls and display lists."""

from functools import partial

import numpy as np

from benchmarks import props
from benchmarks.registry import Frame, Size, benchmark
from glsim.scene.objects import GL

_calls = partial(benchmark, table="calls", fixed_size=(64, 64))


def _places(count: int) -> list[list[float]]:
    """Rows of x, y, z and red, which need no rounding to 1/256 pixel at any scale."""
    values = np.floor(props.random(count, 4) * 512) / 512 + 1 / 1024
    rows: list[list[float]] = (values * [2, 2, 1, 1] - [1, 1, 0, 0]).tolist()
    return rows


@_calls("immediate-mesh", "vertices", (30_000, 30_000, 600))
def one_large_block(gl: GL, size: Size, count: int) -> Frame:
    """`glColor3f`, `glNormal3f` and `glVertex3f` for each vertex of one block of triangles."""
    corners = ((0.0, 0.0), (0.0625, 0.0), (0.0, 0.046875))
    rows = [(x + dx, y + dy, z, red) for x, y, z, red in _places(count // 3) for dx, dy in corners]
    color, normal, vertex = gl.glColor3f, gl.glNormal3f, gl.glVertex3f

    def frame() -> None:
        props.clear(gl)
        gl.glBegin(gl.GL_TRIANGLES)
        for x, y, z, red in rows:
            color(red, 0.5, 0.5)
            normal(x, y, z)
            vertex(x, y, z)
        gl.glEnd()

    return frame


@_calls("immediate-quads", "blocks", (5_000, 5_000, 200))
def many_tiny_blocks(gl: GL, size: Size, count: int) -> Frame:
    """`glColor3f`, then `glBegin`, four times `glVertex2f` and `glEnd`."""
    rows, quads = _places(count), gl.GL_QUADS
    color, begin, vertex, end = gl.glColor3f, gl.glBegin, gl.glVertex2f, gl.glEnd

    def frame() -> None:
        props.clear(gl)
        for x, y, _, red in rows:
            color(red, 0.5, 0.5)
            begin(quads)
            vertex(x, y)
            vertex(x + 0.0625, y)
            vertex(x + 0.0625, y + 0.0625)
            vertex(x, y + 0.0625)
            end()

    return frame


@_calls("immediate-objects", "objects", (2_000, 2_000, 200))
def blocks_between_matrix_calls(gl: GL, size: Size, count: int) -> Frame:
    """`glPushMatrix`, `glTranslatef`, `glColor3f`, a block of one quad, and `glPopMatrix`."""
    rows = _places(count)

    def frame() -> None:
        props.clear(gl)
        for x, y, z, red in rows:
            gl.glPushMatrix()
            gl.glTranslatef(x, y, z)
            gl.glColor3f(red, 0.5, 0.5)
            gl.glBegin(gl.GL_QUADS)
            gl.glVertex2f(0.0, 0.0)
            gl.glVertex2f(0.0625, 0.0)
            gl.glVertex2f(0.0625, 0.0625)
            gl.glVertex2f(0.0, 0.0625)
            gl.glEnd()
            gl.glPopMatrix()

    return frame


@_calls("matrix-calls", "calls", (25_000, 25_000, 500))
def matrix_calls(gl: GL, size: Size, count: int) -> Frame:
    """`glPushMatrix`, `glTranslatef`, `glRotatef`, `glScalef` and `glPopMatrix`, in turn."""
    rows = _places(count // 5)
    push, pop = gl.glPushMatrix, gl.glPopMatrix
    translate, rotate, scale = gl.glTranslatef, gl.glRotatef, gl.glScalef

    def frame() -> None:
        props.clear(gl)
        for x, y, z, turn in rows:
            push()
            translate(x, y, z)
            rotate(360 * turn, 0.0, 1.0, 0.0)
            scale(z, z, z)
            pop()
        gl.glRectf(-0.5, -0.5, 0.5, 0.5)

    return frame


def _call_list(strips: int, gl: GL, size: Size, count: int) -> Frame:
    """`glCallList` of lit strips of 16 vertices. Compare the two sizes' times in the calls."""
    name = gl.glGenLists(1)
    gl.glNewList(name, gl.GL_COMPILE)
    for x, y, z, slope in _places(strips):
        gl.glBegin(gl.GL_TRIANGLE_STRIP)
        for index in range(16):
            gl.glNormal3f(slope, 0.0, z)
            gl.glVertex2f(x + index // 2 / 128, y + index % 2 / 32)
        gl.glEnd()
    gl.glEndList()
    gl.glEnable(gl.GL_LIGHTING)
    gl.glEnable(gl.GL_LIGHT0)
    call = gl.glCallList

    def frame() -> None:
        props.clear(gl)
        for _ in range(count):
            call(name)

    return frame


_calls("list-of-160", "calls", (100, 100, 2))(partial(_call_list, 10))
_calls("list-of-16000", "calls", (100, 100, 2))(partial(_call_list, 1000))


@_calls("bitmap-text", "glyphs", (2_000, 2_000, 200))
def lines_of_text(gl: GL, size: Size, count: int) -> Frame:
    """`glWindowPos2i`, and `glCallLists` of eight glyphs, each a list of one `glBitmap`."""
    base = int(gl.glGenLists(8))
    for index, rows in enumerate((props.random(8, 32) * 256).astype(np.uint8)):
        gl.glNewList(base + index, gl.GL_COMPILE)
        gl.glBitmap(8, 8, 0, 0, 8, 0, rows.tobytes())
        gl.glEndList()
    word = bytes(range(8))

    def frame() -> None:
        props.clear(gl)
        gl.glListBase(base)
        for line in range(count // 8):
            gl.glWindowPos2i(0, line % 8 * 8)
            gl.glCallLists(word)

    return frame
