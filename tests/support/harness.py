"""Runs a drawing function, which takes `gl`, on both backends and on Mesa."""

from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

import glsim
from tests.support.mesa import mesa_context

SIZE = (32, 32)
DEPTH_MAX = 2**24 - 1

default_backend = "checked"  # `pytest --backend` changes it.


class Frame(NamedTuple):
    """A framebuffer's integers, indexed [y, x] with the bottom row first, as in OpenGL."""

    color: np.ndarray
    depth: np.ndarray
    stencil: np.ndarray

    @property
    def drawn(self):
        """The (x, y) of every pixel whose colour is not all zeros."""
        return {(x, y) for y, x in np.argwhere(self.color.any(axis=-1)).tolist()}


@contextmanager
def glsim_context(width, height, backend=None):
    """A new context, as `glsim.gl`."""
    with glsim.Context(width, height, backend=backend or default_backend):
        yield glsim.gl


def render(drawing, size=SIZE, backend=None):
    """Draws into a cleared frame. By default, any byte that the backends disagree on raises."""
    with glsim_context(*size, backend) as gl:
        return _frame(gl, drawing, size)


def render_on_mesa(drawing, size=SIZE):
    with mesa_context(*size) as gl:
        return _frame(gl, drawing, size)


def assert_like_mesa(drawing, size=SIZE, *, color=1, depth=16, outliers=0):
    """Renders on both backends and on Mesa, and returns glsim's frame.

    `color` and `depth` are tolerances, in steps of 8 and 24 bits. Stencil has none. At most
    `outliers` pixels may be beyond them.
    """
    ours, theirs = render(drawing, size), render_on_mesa(drawing, size)
    assert theirs.color.any() or theirs.stencil.any() or (theirs.depth != DEPTH_MAX).any(), (
        "Mesa drew nothing, so the comparison would show nothing."
    )
    wrong = np.argwhere(
        (np.abs(ours.color - theirs.color) > color).any(axis=-1)
        | (np.abs(ours.depth - theirs.depth) > depth)
        | (ours.stencil != theirs.stencil)
    )
    assert len(wrong) <= outliers, f"{len(wrong)} pixels differ from Mesa's:" + "".join(
        f"\n({x}, {y}) is {_describe(ours, x, y)}, and on Mesa {_describe(theirs, x, y)}"
        for y, x in wrong[:8]
    )
    return ours


def read_frame(gl, size=SIZE):
    def read(format_, type_, dtype, *components):
        pixels = np.zeros((size[1], size[0], *components), dtype)
        gl.glReadPixels(0, 0, *size, format_, type_, pixels)
        return pixels.astype(np.int64)

    gl.glPixelStorei(gl.GL_PACK_ALIGNMENT, 1)
    return Frame(
        read(gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, np.uint8, 4),
        read(gl.GL_DEPTH_COMPONENT, gl.GL_UNSIGNED_INT, np.uint32) >> 8,
        read(gl.GL_STENCIL_INDEX, gl.GL_UNSIGNED_BYTE, np.uint8),
    )


def _frame(gl, drawing, size):
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
    drawing(gl)
    return read_frame(gl, size)


def _describe(frame, x, y):
    return f"{frame.color[y, x].tolist()} depth {frame.depth[y, x]} stencil {frame.stencil[y, x]}"
