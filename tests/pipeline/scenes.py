"""Scenes whose bytes are the same on every machine. Their inputs involve no libm and no BLAS.

After a deliberate change to docs/exactness.md, or to a scene, make their hashes again with:

    ./run python -m tests.pipeline.scenes > tests/pipeline/hashes.txt
"""

import hashlib

import numpy as np

from tests.support.drawing import (
    FULL_SCREEN,
    TEXTURED,
    draw,
    enum,
    fragment,
    texture,
    use_program,
)
from tests.support.harness import render
from tests.support.noise import TRIANGLE_KINDS, Noise

SIZE = (150, 100)


def _scatter(gl, kind, count, mode="TRIANGLES", scale=1):
    noise = Noise(f"{kind} {count} {mode}")
    draw(gl, noise.triangles(kind, count, SIZE), noise.colors(3 * count) * scale, mode)


def _translucent(gl):
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)


def opaque(gl):
    gl.glEnable(gl.GL_DEPTH_TEST)
    _scatter(gl, "ordinary", 60)
    _scatter(gl, "tiny", 20_000)
    _scatter(gl, "sliver", 300)


def ties(gl):
    gl.glEnable(gl.GL_DEPTH_TEST)
    for count, compare in enumerate(["LESS", "LEQUAL", "GEQUAL", "GREATER", "LEQUAL"], 10):
        gl.glDepthFunc(enum(gl, compare))
        _scatter(gl, "tied", count)


def clipped(gl):
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
    gl.glPolygonOffset(1.5, 3)
    for kind in ("huge", "off-screen", "behind the eye", "special"):
        _scatter(gl, kind, 10)


def blended(gl):
    _translucent(gl)
    for kind in TRIANGLE_KINDS:
        _scatter(gl, kind, 20, scale=0.9)
    _scatter(gl, "tiny", 20_000)


def stencilled(gl):
    gl.glEnable(gl.GL_STENCIL_TEST)
    gl.glStencilOpSeparate(gl.GL_FRONT, gl.GL_KEEP, gl.GL_KEEP, gl.GL_INCR_WRAP)
    gl.glStencilOpSeparate(gl.GL_BACK, gl.GL_KEEP, gl.GL_KEEP, gl.GL_DECR_WRAP)
    _scatter(gl, "ordinary", 30, "TRIANGLE_FAN")
    gl.glStencilFunc(gl.GL_EQUAL, 1, 1)
    _scatter(gl, "ordinary", 10, "TRIANGLE_STRIP")


def outlined(gl):
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glPointSize(4)
    _scatter(gl, "ordinary", 40, "POINTS")
    _scatter(gl, "behind the eye", 10, "LINE_LOOP")
    gl.glLineWidth(3)
    gl.glPolygonMode(gl.GL_BACK, gl.GL_LINE)
    _scatter(gl, "ordinary", 8, "QUADS")


def textured(gl):
    use_program(gl, fragment=TEXTURED)
    gl.glEnable(gl.GL_DEPTH_TEST)
    levels = [Noise(level).bytes(max(12 >> level, 1), 20 >> level, 4) for level in range(5)]
    for count, wrap in enumerate(["REPEAT", "MIRRORED_REPEAT", "CLAMP"], 10):
        filters = {"min_filter": "LINEAR_MIPMAP_LINEAR", "mag_filter": "LINEAR"}
        texture(gl, *levels, wrap_s=wrap, **filters)
        _scatter(gl, "ordinary", count, scale=count - 8)


def arithmetic(gl):
    """The colour is the bits of a float, so that a last place which differs shows."""
    body = """
        float x = value.x * 9.0, y = value.y;
        float result = sin(x) * pow(abs(y), x) + sqrt(x * x + y * y) / atan(y, x) + dFdx(x * y);
        color = vec4(uvec4(floatBitsToUint(result)) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
    """
    use_program(gl, fragment=fragment(body))
    draw(gl, FULL_SCREEN, FULL_SCREEN)


SCENES = (opaque, ties, clipped, blended, stencilled, outlined, textured, arithmetic)


def digest(scene, backend):
    frame = render(scene, SIZE, backend)
    return hashlib.sha256(b"".join(np.asarray(part, "<u4").tobytes() for part in frame)).hexdigest()


if __name__ == "__main__":
    for scene in SCENES:
        print(digest(scene, "reference"), scene.__name__)
