"""What the windowed programs draw: a lit, textured sphere from the real GLU.

As a script, it saves the second frame as the driver draws it.
"""

import sys

from OpenGL import GL, GLU

SIZE = 96, 64


def draw(frame):
    GL.glClearColor(0, 0, frame / 5, 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
    GL.glMatrixMode(GL.GL_PROJECTION)
    GL.glLoadIdentity()
    GLU.gluPerspective(45, SIZE[0] / SIZE[1], 1, 10)
    GL.glMatrixMode(GL.GL_MODELVIEW)
    GL.glLoadIdentity()
    GLU.gluLookAt(0.3, 0.4, 3.5, 0.3, 0.3, 0, 0, 1, 0)
    for switch in (GL.GL_DEPTH_TEST, GL.GL_LIGHTING, GL.GL_LIGHT0, GL.GL_TEXTURE_2D):
        GL.glEnable(switch)
    texels = bytes([255, 40, 0, 255, 0, 255, 90, 255] * 2)
    GLU.gluBuild2DMipmaps(GL.GL_TEXTURE_2D, 3, 2, 2, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, texels)
    quadric = GLU.gluNewQuadric()
    GLU.gluQuadricTexture(quadric, True)
    GLU.gluSphere(quadric, 1, 12, 8)
    print(GL.glGetString(GL.GL_RENDERER).decode(), flush=True)


if __name__ == "__main__":
    import glfw
    import numpy as np

    glfw.init()
    glfw.make_context_current(glfw.create_window(*SIZE, "sphere", None, None))
    draw(2)
    rgb = np.frombuffer(GL.glReadPixels(0, 0, *SIZE, GL.GL_RGB, GL.GL_UNSIGNED_BYTE), np.uint8)
    np.save(sys.argv[1], rgb.reshape(SIZE[1], SIZE[0], 3)[::-1])
