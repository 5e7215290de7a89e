"""Blocks for the tests to draw."""

import numpy as np

from tests.support.harness import render

POLYGONS = ("TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN", "QUADS", "QUAD_STRIP", "POLYGON")
LINES = ("LINES", "LINE_STRIP", "LINE_LOOP")
MODES = ("POINTS", *LINES, *POLYGONS)


def block(gl, mode, positions, colors=None, flags=None):
    gl.glBegin(getattr(gl, f"GL_{mode}"))
    for index, position in enumerate(positions):
        if colors is not None:
            gl.glColor4f(*colors[index])
        if flags is not None:
            gl.glEdgeFlag(int(flags[index]))
        gl.glVertex(*position)
    gl.glEnd()


def random_blocks(seed, modes, count=12):
    """Each has from none to nine vertices, some of them outside the view."""
    random = np.random.default_rng(seed)
    return [
        (
            modes[random.integers(len(modes))],
            random.uniform(-1.2, 1.2, (size, 3)).tolist(),
            random.uniform(0, 1, (size, 4)).tolist(),
            (random.random(size) < 0.7).tolist(),
        )
        for size in random.integers(0, 10, count)
    ]


def compiled(gl, commands, mode="COMPILE"):
    name = gl.glGenLists(1)
    gl.glNewList(name, getattr(gl, f"GL_{mode}"))
    commands(gl)
    gl.glEndList()
    return name


def as_list(commands):
    return lambda gl: gl.glCallList(compiled(gl, commands))


def assert_same(first, second, size=(32, 32)):
    """The first goes to both backends, and so stands for both."""
    frames = render(first, size), render(second, size, "reference")
    assert frames[0].color.any()
    for ours, theirs in zip(*frames, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def current(gl, name):
    return np.ravel(gl.glGetFloatv(getattr(gl, f"GL_CURRENT_{name}"))).tolist()
