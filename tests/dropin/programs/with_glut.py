"""It has no idle function, so it draws only when its window is exposed."""

import itertools
import sys

from classic_scene import SIZE, draw
from OpenGL import GL, GLUT

single = "single" in sys.argv
frames = itertools.count(1)


def display():
    draw(next(frames))
    (GL.glFlush if single else GLUT.glutSwapBuffers)()


GLUT.glutInit()
GLUT.glutInitDisplayMode(GLUT.GLUT_DEPTH | (GLUT.GLUT_SINGLE if single else GLUT.GLUT_DOUBLE))
GLUT.glutInitWindowSize(*SIZE)
GLUT.glutCreateWindow(b"sphere")
GLUT.glutDisplayFunc(display)
GLUT.glutMainLoop()
