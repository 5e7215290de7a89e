"""A checkerboard on two quads in perspective. The left has one level, and the right has mipmaps."""

import numpy as np

import glsim
from glsim.gl import *
from glsim.glu import *

SIZE = (480, 320)


def checks(side=64, square=8):
    y, x = np.indices((side, side)) // square
    return np.array([(235, 228, 210), (35, 60, 110)], np.uint8)[(x + y) % 2]


def runway(left, right):
    glBegin(GL_QUADS)
    for s, t, x, z in ((0, 0, left, 0), (1, 0, right, 0), (1, 12, right, -30), (0, 12, left, -30)):
        glTexCoord2f(s, t)
        glVertex3f(x, 0, z)
    glEnd()


def draw():
    glClearColor(0.55, 0.7, 0.85, 1)
    glClear(GL_COLOR_BUFFER_BIT)
    glMatrixMode(GL_PROJECTION)
    gluPerspective(50, SIZE[0] / SIZE[1], 0.5, 50)
    glMatrixMode(GL_MODELVIEW)
    gluLookAt(0, 2.8, 2.9, 0, 0, -2.7, 0, 1, 0)
    glEnable(GL_TEXTURE_2D)
    plain, mipmapped = glGenTextures(2)

    glBindTexture(GL_TEXTURE_2D, plain)
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 64, 64, 0, GL_RGB, GL_UNSIGNED_BYTE, checks())
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST)
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST)
    runway(-2.6, -0.1)

    glBindTexture(GL_TEXTURE_2D, mipmapped)
    gluBuild2DMipmaps(GL_TEXTURE_2D, GL_RGB, 64, 64, GL_RGB, GL_UNSIGNED_BYTE, checks())
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR)
    runway(0.1, 2.6)


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("checkerboard.png")
