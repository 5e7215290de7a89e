"""Line stipples at several factors and widths, and polygon stipples that overlap."""

import numpy as np

import glsim
from glsim.gl import *
from glsim.glu import *

SIZE = (480, 320)


def lines():
    glEnable(GL_LINE_STIPPLE)
    glColor3f(0.9, 0.9, 0.9)
    styles = [(1, 0x1111, 1), (1, 0x00FF, 1), (2, 0x18FF, 3), (3, 0x0F0F, 5), (4, 0x5555, 7)]
    for row, (factor, pattern, width) in enumerate(styles):
        glLineStipple(factor, pattern)
        glLineWidth(width)
        glBegin(GL_LINES)
        glVertex2f(20.5, 295.5 - 24 * row)
        glVertex2f(290.5, 295.5 - 24 * row)
        glEnd()

    # The pattern runs on from one segment of a strip to the next.
    glColor3f(1, 0.8, 0.3)
    glLineStipple(2, 0x0FFF)
    glLineWidth(1)
    glBegin(GL_LINE_STRIP)
    for step in range(1, 24):
        x, y = ((1, 0), (0, 1), (-1, 0), (0, -1))[step % 4]
        glVertex2f(385.5 + 3 * step * x, 243.5 + 3 * step * y)
    glEnd()


def polygons():
    glEnable(GL_POLYGON_STIPPLE)
    y, x = np.indices((32, 32))
    masks = [
        ((0.9, 0.35, 0.3), (x + y) % 8 < 3),
        ((0.3, 0.65, 0.9), (x + y) % 2 == 0),
        ((0.45, 0.8, 0.45), (x % 16 - 7.5) ** 2 + (y % 16 - 7.5) ** 2 < 30),
    ]
    for index, (color, mask) in enumerate(masks):
        glColor3fv(color)
        glPolygonStipple(np.packbits(mask))
        glRecti(20 + 130 * index, 20 + 10 * index, 200 + 130 * index, 140 + 10 * index)


def draw():
    glClearColor(0.1, 0.11, 0.15, 1)
    glClear(GL_COLOR_BUFFER_BIT)
    glMatrixMode(GL_PROJECTION)
    gluOrtho2D(0, SIZE[0], 0, SIZE[1])
    lines()
    polygons()


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("stipples.png")
