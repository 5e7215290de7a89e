"""gl_Layer picks the layer of a layered framebuffer."""

import numpy as np
import pytest

from tests.geometry.helpers import counting, on_both, use
from tests.support.drawing import draw, enum

SIDE = 8
VERTEX = """layout(location = 0) in vec4 position; layout(location = 1) in vec4 shade;
    out vec4 given; void main() { gl_Position = position; given = shade; }"""
# A point's alpha is its layer. It becomes a triangle that covers everything to the right of it.
GEOMETRY = """layout(points) in; layout(triangle_strip, max_vertices = 3) out;
    in vec4 given[]; flat out vec3 shade;
    void main() {
        for (int i = 0; i < 3; i++) {
            gl_Position = gl_in[0].gl_Position + 8 * vec4(i == 1, i == 2, 0, 0);
            gl_Layer = int(given[0].a);
            shade = given[0].rgb;
            EmitVertex();
        }
    }"""
FRAGMENT = "flat in vec3 shade; out vec4 color; void main() { color = vec4(shade, 1); }"
FACES = [f"TEXTURE_CUBE_MAP_{sign}_{axis}" for axis in "XYZ" for sign in ("POSITIVE", "NEGATIVE")]


def attach_layers(gl, target, attachment="COLOR_ATTACHMENT0", format="RGBA"):
    texture, format = gl.glGenTextures(1), enum(gl, format)
    gl.glBindTexture(enum(gl, target), texture)
    rest = (0, format, gl.GL_UNSIGNED_BYTE, None)
    if target == "TEXTURE_CUBE_MAP":
        for face in FACES:
            gl.glTexImage2D(enum(gl, face), 0, format, SIDE, SIDE, *rest)
    else:
        gl.glTexImage3D(enum(gl, target), 0, format, SIDE, SIDE, 6, *rest)
    gl.glTexParameteri(enum(gl, target), gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST)
    gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, enum(gl, attachment), texture, 0)


def layered(gl, target):
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, gl.glGenFramebuffers(1))
    if target != "TEXTURE_3D":
        attach_layers(gl, target, "DEPTH_ATTACHMENT", "DEPTH_COMPONENT")
    attach_layers(gl, target)
    gl.glViewport(0, 0, SIDE, SIDE)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    use(gl, VERTEX, GEOMETRY, FRAGMENT)


def read_layers(gl, target):
    texels = np.zeros((6, SIDE, SIDE, 4), np.uint8)
    parts = zip(FACES, texels, strict=True) if "CUBE" in target else [(target, texels)]
    for name, part in parts:
        gl.glGetTexImage(enum(gl, name), 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, part)
    return texels


@pytest.mark.parametrize("target", ["TEXTURE_2D_ARRAY", "TEXTURE_3D", "TEXTURE_CUBE_MAP"])
def test_each_layer_gets_its_own_primitives_in_order(target):
    random = np.random.default_rng(2)
    points = np.column_stack([random.integers(-4, 4, (30, 2)) / 4, random.uniform(-1, 1, 30)])
    shades = np.column_stack([random.integers(0, 6, (30, 3)) / 5, random.integers(0, 6, 30)])

    def work(gl):
        layered(gl, target)
        gl.glEnable(gl.GL_DEPTH_TEST)
        for part in (slice(20), slice(20, 30)):
            draw(gl, points[part], shades[part], "POINTS")
        return read_layers(gl, target)

    ours, theirs = on_both(work, backend="checked")
    assert theirs.any(axis=(1, 2, 3)).all()
    assert (ours == theirs).all()


def test_a_layer_that_the_framebuffer_lacks_gets_nothing(gl):
    layered(gl, "TEXTURE_2D_ARRAY")
    with counting(gl, "SAMPLES_PASSED") as samples:
        draw(gl, [(-1, -1)] * 4, [(1, 1, 1, layer) for layer in (-1, 2, 6, 4)], "POINTS")
    assert samples == [2 * SIDE * SIDE]
    drawn = read_layers(gl, "TEXTURE_2D_ARRAY").any(axis=(1, 2, 3))
    assert np.flatnonzero(drawn).tolist() == [2, 4]


def test_a_framebuffer_without_layers_ignores_gl_Layer(either):
    use(either, VERTEX, GEOMETRY, FRAGMENT)
    draw(either, [(-1, -1)], [(1, 0, 1, 3)], "POINTS")
    pixel = either.glReadPixels(0, 0, 1, 1, either.GL_RGBA, either.GL_UNSIGNED_BYTE)
    assert list(pixel) == [255, 0, 255, 255]
