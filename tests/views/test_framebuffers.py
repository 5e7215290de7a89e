"""Scenes that draw to framebuffer objects, or are recorded in one."""

import numpy as np
import pytest

import glsim
from glsim import matrices
from tests.support import drawing
from tests.views.props import VERTEX, set_uniforms, wall

GREEN = (0, 255, 0, 255)


def bind_texture_framebuffer(gl, format="RGBA8"):
    """Of 8×4 pixels. Its texture stays bound."""
    drawing.texture(gl)
    internal = drawing.enum(gl, format)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, internal, 8, 4, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
    texture = gl.glGetIntegerv(gl.GL_TEXTURE_BINDING_2D)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, gl.glGenFramebuffers(1))
    attachment = gl.GL_COLOR_ATTACHMENT0
    gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, attachment, gl.GL_TEXTURE_2D, texture, 0)


def test_a_pass_to_a_texture_serves_every_view_and_refuses_a_key(gl, context):
    with glsim.Scene() as scene:
        bind_texture_framebuffer(gl)
        gl.glEnable(gl.GL_BLEND)  # so that a second run on the same texels would show
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
        wall(gl, -2, (0.2, 0.4, 0, 1))
        gl.glDisable(gl.GL_BLEND)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        drawing.use_program(gl, VERTEX, drawing.TEXTURED)
        scene.label(1)
        drawing.draw(gl)
    shifts = [matrices.translation(x, 0, 0) for x in (-1, 1)]
    for _ in range(2):
        color = scene.render({("model", 1): shifts}).color
        assert color[:, 0, ::16, :2].tolist() == [[[51, 102], [0, 0]], [[0, 0], [51, 102]]]
    with pytest.raises(glsim.Unsupported, match=r"'model' would change .* another framebuffer"):
        scene.render({"model": shifts})
    gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
    drawing.draw(gl)
    assert (context.color() == (51, 102, 0, 255)).all()


@pytest.mark.parametrize(("format", "alpha"), [("RGBA8", 0), ("RGB8", 255)])
def test_a_scene_has_its_framebuffers_size_and_channels(gl, format, alpha):
    bind_texture_framebuffer(gl, format)
    gl.glViewport(0, 0, 8, 4)
    with glsim.Scene() as scene:
        set_uniforms(gl, tint=(1, 0, 0, 0))
        wall(gl, -2, right=0)
    color = scene.render().color
    assert color.shape == (1, 4, 8, 4)
    assert color[0, 0, ::4].tolist() == [[255, 0, 0, alpha], [0, 0, 0, alpha]]


def test_a_float_framebuffer_is_refused(gl):
    bind_texture_framebuffer(gl, "RGBA32F")
    with pytest.raises(glsim.Unsupported, match="FLOAT32"), glsim.Scene():
        pass


GEOMETRY = """#version 330
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
uniform mat4 projection;
out vec4 value;
void main() {
    for (int i = 0; i < 3 && gl_in[0].gl_Position.z < 0.0; i++) {
        gl_Position = projection * gl_in[i].gl_Position;
        value = vec4(0, 1, 0, 1);
        EmitVertex();
    }
}"""


def test_a_geometry_shader_is_measured_and_refuses_a_key(context):
    gl = glsim.gl
    program = drawing.use_program(gl)
    shader = gl.glCreateShader(gl.GL_GEOMETRY_SHADER)
    gl.glShaderSource(shader, GEOMETRY)
    gl.glCompileShader(shader)
    gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    gl.glEnable(gl.GL_DEPTH_TEST)
    set_uniforms(gl, projection=np.diag([1, 1, -0.125, 1]))
    with glsim.Scene() as scene:
        wall(gl, -3)
        scene.label(1)
        drawing.draw(gl, [(0, 0, 0.5)] * 3)  # which emits nothing
    views = scene.render(outputs=("color", "depth"))
    assert (views.color == GREEN).all() and (views.depth == 3).all()
    for label in (0, 1):
        with pytest.raises(glsim.Unsupported, match="runs its geometry shader"):
            scene.render({("projection", label): np.eye(4)})
