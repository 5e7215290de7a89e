"""Bitmap lettering: each letter is a display list, so one glCallLists writes a line."""

import numpy as np

import glsim
from glsim.gl import *
from glsim.glu import *

SIZE = (480, 320)

LETTERS = "ABEGILMPSTXY"
SHAPES = """
.###. ####. ##### .###. .###. #.... #...# ####. .#### ##### #...# #...#
#...# #...# #.... #...# ..#.. #.... ##.## #...# #.... ..#.. #...# #...#
#...# #...# #.... #.... ..#.. #.... #.#.# #...# #.... ..#.. .#.#. .#.#.
##### ####. ####. #.### ..#.. #.... #.#.# ####. .###. ..#.. ..#.. ..#..
#...# #...# #.... #...# ..#.. #.... #...# #.... ....# ..#.. .#.#. ..#..
#...# #...# #.... #...# ..#.. #.... #...# #.... ....# ..#.. #...# ..#..
#...# ####. ##### .###. .###. ##### #...# #.... ####. ..#.. #...# ..#..
"""


def make_font(scale):
    """Returns the first of 128 lists, one for each character code."""
    first = glGenLists(128)
    rows = [line.split() for line in SHAPES.split("\n") if line][::-1]  # the bottom row is first
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1)
    for index, letter in enumerate(LETTERS):
        dots = np.array([[dot == "#" for dot in row[index]] for row in rows])
        bits = np.packbits(dots.repeat(scale, 0).repeat(scale, 1), axis=1)
        glNewList(first + ord(letter), GL_COMPILE)
        glBitmap(5 * scale, 7 * scale, 0, 0, 6 * scale, 0, bits)
        glEndList()
    glNewList(first + ord(" "), GL_COMPILE)
    glBitmap(1, 1, 0, 0, 4 * scale, 0, bytes(1))
    glEndList()
    return first


def write(font, x, y, color, text):
    glColor3fv(color)
    glRasterPos2i(x, y)  # this also takes the colour
    glListBase(font)
    glCallLists(text.encode())


def draw():
    glClearColor(0.96, 0.94, 0.88, 1)
    glClear(GL_COLOR_BUFFER_BIT)
    glMatrixMode(GL_PROJECTION)
    gluOrtho2D(0, SIZE[0], 0, SIZE[1])
    large, medium, small = make_font(14), make_font(5), make_font(2)
    write(large, 42, 174, (0.75, 0.72, 0.65), "GLSIM")
    write(large, 36, 180, (0.15, 0.3, 0.6), "GLSIM")
    write(medium, 36, 105, (0.8, 0.3, 0.2), "BITMAP TEXT")
    write(small, 36, 55, (0.2, 0.2, 0.2), "PIXEL BY PIXEL")


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("lettering.png")
