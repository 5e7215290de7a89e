"""Three lit gears that mesh, each compiled into a display list."""

from itertools import pairwise
from math import cos, pi, radians, sin

import glsim
from glsim.gl import *
from glsim.glu import *

SIZE = (480, 320)

PITCH = 0.1  # the radius that each tooth adds, so that any two gears mesh
# One tooth, as the fraction of its period and the height above the pitch circle.
PROFILE = [(-0.3, -0.22), (-0.12, 0.18), (0.12, 0.18), (0.3, -0.22)]


def face(rim, hole, z):
    glNormal3f(0, 0, 1 if z > 0 else -1)
    glBegin(GL_TRIANGLE_STRIP)
    for inner, outer in zip(hole, rim, strict=True):
        glVertex3f(*inner, z)
        glVertex3f(*outer, z)
    glEnd()


def wall(loop, half):
    """It faces to the right of the loop's direction."""
    glBegin(GL_QUADS)
    for (x0, y0), (x1, y1) in pairwise(loop):
        glNormal3f(y1 - y0, x0 - x1, 0)
        for corner in ((x0, y0, -half), (x1, y1, -half), (x1, y1, half), (x0, y0, half)):
            glVertex3fv(corner)
    glEnd()


def make_gear(teeth, bore, half, color):
    """A tooth points along x. `half` is half of the thickness."""
    rim, hole = [], []
    for index in range(4 * teeth + 1):
        offset, height = PROFILE[index % 4]
        angle, radius = 2 * pi * (index // 4 + offset) / teeth, PITCH * teeth + height
        rim.append((radius * cos(angle), radius * sin(angle)))
        hole.append((bore * cos(angle), bore * sin(angle)))
    gear = glGenLists(1)
    glNewList(gear, GL_COMPILE)
    glMaterialfv(GL_FRONT, GL_AMBIENT_AND_DIFFUSE, color)
    face(rim, hole, half)
    face(rim, hole, -half)
    wall(rim, half)
    wall(hole[::-1], half)
    glEndList()
    return gear


def place(gear, direction, distance, turn):
    glPushMatrix()
    glTranslatef(distance * cos(radians(direction)), distance * sin(radians(direction)), 0)
    glRotatef(turn, 0, 0, 1)
    glCallList(gear)
    glPopMatrix()


def draw(turn=5):
    glClearColor(0.1, 0.11, 0.15, 1)
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)
    for capability in (GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE):
        glEnable(capability)
    glMatrixMode(GL_PROJECTION)
    gluPerspective(30, SIZE[0] / SIZE[1], 5, 30)
    glMatrixMode(GL_MODELVIEW)
    gluLookAt(4.5, 4, 11, 0.3, 0, 0, 0, 1, 0)
    glLightfv(GL_LIGHT0, GL_POSITION, (0.3, 0.7, 1, 0))

    driver = 20
    place(make_gear(driver, 0.7, 0.3, (0.95, 0.7, 0.2, 1)), 0, 0, turn)
    for teeth, direction, color in ((12, -10, (0.2, 0.7, 0.75, 1)), (9, 155, (0.9, 0.35, 0.3, 1))):
        # When the driver has a tooth at the point of contact, this gear has a gap there.
        follow = direction + 180 + 180 / teeth - (turn - direction) * driver / teeth
        place(make_gear(teeth, 0.3, 0.45, color), direction, PITCH * (driver + teeth), follow)


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("gears.png")
