"""An outline around several shapes at once, from the stencil buffer and wide lines."""

from math import cos, pi, sin

import glsim
from glsim.gl import *
from glsim.glu import *

SIZE = (480, 320)

# The centre, the radius, the number of spikes and the colour.
STARS = [
    ((150, 165), 115, 5, (0.9, 0.35, 0.3)),
    ((265, 130), 90, 7, (0.3, 0.65, 0.9)),
    ((355, 205), 80, 9, (0.45, 0.8, 0.45)),
]


def rim(center, radius, spikes):
    for corner in range(2 * spikes + 1):
        angle, length = pi * corner / spikes + 0.1, radius * (0.55 if corner % 2 else 1)
        glVertex2f(center[0] + length * sin(angle), center[1] + length * cos(angle))


def draw():
    glClearColor(0.1, 0.11, 0.15, 1)
    glClear(GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)
    glMatrixMode(GL_PROJECTION)
    gluOrtho2D(0, SIZE[0], 0, SIZE[1])

    # The shapes mark each pixel that they cover.
    glEnable(GL_STENCIL_TEST)
    glStencilFunc(GL_ALWAYS, 1, 0xFF)
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE)
    for center, radius, spikes, color in STARS:
        glBegin(GL_TRIANGLE_FAN)
        glColor3f(1, 1, 1)
        glVertex2fv(center)
        glColor3fv(color)
        rim(center, radius, spikes)
        glEnd()

    # Their rims then show only where no shape is.
    glStencilFunc(GL_EQUAL, 0, 0xFF)
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP)
    glColor3f(1, 0.8, 0.2)
    glLineWidth(9)
    glPointSize(7)
    for mode in (GL_LINE_STRIP, GL_POINTS):
        for center, radius, spikes, _ in STARS:
            glBegin(mode)
            rim(center, radius, spikes)
            glEnd()


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("stencil_outline.png")
