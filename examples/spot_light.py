"""Spheres from dull to shiny, under a dim directional light and a spot light."""

from math import cos, pi, sin

import glsim
from glsim.gl import *
from glsim.glu import *

SIZE = (480, 320)


def sphere(rings=24):
    """On a unit sphere, each point is its own normal."""
    for ring in range(rings):
        glBegin(GL_QUAD_STRIP)
        for step in range(2 * rings + 1):
            around = pi * step / rings
            for down in (pi * ring / rings, pi * (ring + 1) / rings):
                point = (sin(down) * sin(around), cos(down), sin(down) * cos(around))
                glNormal3fv(point)
                glVertex3fv(point)
        glEnd()


def floor(cells=60, reach=6):
    """Lighting is worked out at vertices, so the spot's edge needs many of them."""
    glNormal3f(0, 1, 0)
    stops = [reach * (2 * cell / cells - 1) for cell in range(cells + 1)]
    for row in range(cells):
        glBegin(GL_TRIANGLE_STRIP)
        for x in stops:
            glVertex3f(x, 0, stops[row])
            glVertex3f(x, 0, stops[row + 1])
        glEnd()


def lights():
    glEnable(GL_LIGHTING)
    glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, GL_TRUE)
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, (0.05, 0.05, 0.05, 1))
    glEnable(GL_LIGHT0)
    glLightfv(GL_LIGHT0, GL_POSITION, (1, 1, 0.5, 0))
    glLightfv(GL_LIGHT0, GL_DIFFUSE, (0.12, 0.14, 0.25, 1))
    glLightfv(GL_LIGHT0, GL_SPECULAR, (0.1, 0.1, 0.2, 1))
    glEnable(GL_LIGHT1)
    glLightfv(GL_LIGHT1, GL_POSITION, (-2, 6, 4, 1))
    glLightfv(GL_LIGHT1, GL_SPOT_DIRECTION, (2, -6, -4))
    glLightfv(GL_LIGHT1, GL_DIFFUSE, (1.3, 1.2, 1, 1))
    glLightfv(GL_LIGHT1, GL_SPECULAR, (1, 1, 1, 1))
    glLightf(GL_LIGHT1, GL_SPOT_CUTOFF, 37)
    glLightf(GL_LIGHT1, GL_SPOT_EXPONENT, 18)


def draw():
    glClearColor(0.02, 0.02, 0.04, 1)
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)
    glEnable(GL_DEPTH_TEST)
    glMatrixMode(GL_PROJECTION)
    gluPerspective(35, SIZE[0] / SIZE[1], 2, 30)
    glMatrixMode(GL_MODELVIEW)
    gluLookAt(0, 5.5, 7, 0, 0.5, 0, 0, 1, 0)
    lights()
    glMaterialfv(GL_FRONT, GL_AMBIENT_AND_DIFFUSE, (0.7, 0.7, 0.7, 1))
    floor()

    ball = glGenLists(1)
    glNewList(ball, GL_COMPILE)
    sphere()
    glEndList()
    glEnable(GL_NORMALIZE)
    for x, color, gloss, shininess in (
        (-2.1, (0.85, 0.2, 0.15, 1), 0, 1),
        (0, (0.9, 0.65, 0.1, 1), 0.5, 12),
        (2.1, (0.15, 0.4, 0.9, 1), 1, 60),
    ):
        glMaterialfv(GL_FRONT, GL_AMBIENT_AND_DIFFUSE, color)
        glMaterialfv(GL_FRONT, GL_SPECULAR, (gloss, gloss, gloss, 1))
        glMaterialf(GL_FRONT, GL_SHININESS, shininess)
        glPushMatrix()
        glTranslatef(x, 0.9, 0)
        glScalef(0.9, 0.9, 0.9)
        glCallList(ball)
        glPopMatrix()


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("spot_light.png")
