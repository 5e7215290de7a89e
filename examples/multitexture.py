"""A wall in one pass: bricks on one texture unit, times a small light map on another."""

import numpy as np

import glsim
from glsim.gl import *
from glsim.glu import *

SIZE = (480, 320)


def bricks():
    y, x = np.indices((64, 64))
    x = (x + y // 16 * 16) % 64  # each course starts half a brick further on
    shade = 0.8 + 0.05 * ((x // 32 * 3 + y // 16 * 2) % 5)
    is_mortar = (y % 16 < 2) | (x % 32 < 2)
    clay = shade[..., None] * (180, 85, 60)
    return np.where(is_mortar[..., None], (170, 165, 150), clay).astype(np.uint8)


def light_map():
    y, x = (np.indices((16, 16)) + 0.5) / 16
    warm = np.exp(-22 * ((x - 0.3) ** 2 + (y - 0.6) ** 2 / 2))[..., None] * (215, 190, 130)
    cool = np.exp(-40 * ((x - 0.78) ** 2 + (y - 0.35) ** 2 / 2))[..., None] * (60, 150, 215)
    return np.minimum(30 + warm + cool, 255).astype(np.uint8)


def load(unit, image, wrap):
    glActiveTexture(unit)
    glEnable(GL_TEXTURE_2D)
    glBindTexture(GL_TEXTURE_2D, glGenTextures(1))
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR)
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap)
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap)
    height, width, _ = image.shape
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, width, height, 0, GL_RGB, GL_UNSIGNED_BYTE, image)


def draw():
    glClearColor(0.03, 0.03, 0.05, 1)
    glClear(GL_COLOR_BUFFER_BIT)
    glMatrixMode(GL_PROJECTION)
    gluPerspective(40, SIZE[0] / SIZE[1], 1, 20)
    glMatrixMode(GL_MODELVIEW)
    gluLookAt(-2.2, 0.4, 5, -0.25, 0, 0, 0, 1, 0)

    load(GL_TEXTURE0, bricks(), GL_REPEAT)
    load(GL_TEXTURE1, light_map(), GL_CLAMP_TO_EDGE)
    # The product is doubled, so that a light can brighten the bricks too.
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE)
    glTexEnvi(GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_MODULATE)
    glTexEnvf(GL_TEXTURE_ENV, GL_RGB_SCALE, 2)

    glBegin(GL_QUADS)
    for s, t in ((0, 0), (1, 0), (1, 1), (0, 1)):
        glMultiTexCoord2f(GL_TEXTURE0, 5 * s, 3 * t)
        glMultiTexCoord2f(GL_TEXTURE1, s, t)
        glVertex2f(5 * s - 2.5, 3 * t - 1.5)
    glEnd()


if __name__ == "__main__":
    with glsim.Context(*SIZE) as context:
        draw()
        context.save("multitexture.png")
