"""A scene stands alone, and leaves its context as the same calls would, but for the picture."""

import numpy as np
import pytest

import glsim
from glsim.errors import NoContext
from tests.support import drawing
from tests.views.props import SIZE, clear, wall

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
LEFT, RIGHT = drawing.rectangle(-1, -1, 0, 1), drawing.rectangle(0, -1, 1, 1)


def repaint(gl, color):
    texel = bytes(color)
    gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, texel)


def move(gl, corners):
    gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, 48, np.float32(corners))


def halves(picture):
    return [tuple(color) for color in picture[0, ::16].tolist()]


def test_recording_and_rendering_leave_the_framebuffer_alone(gl, context):
    gl.glClearColor(0, 0, 1, 1)
    clear(gl)
    with glsim.Scene() as scene:
        gl.glClearColor(1, 0, 0, 1)
        clear(gl)
        wall(gl, -2, (0, 1, 0, 1), left=0)
    assert halves(scene.render().color[0]) == [RED, GREEN]
    assert (context.color() == BLUE).all()


def test_a_scene_keeps_what_each_draw_read_and_the_context_gets_the_writes(context):
    gl = glsim.gl
    drawing.use_program(gl, fragment=drawing.TEXTURED)
    drawing.texture(gl, [[BLUE]])
    drawing.attribute(gl, 0, RIGHT)
    repaint(gl, RED)
    move(gl, LEFT)
    with glsim.Scene() as scene:
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
        repaint(gl, GREEN)
        move(gl, RIGHT)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
    assert halves(context.color()) == [(0, 0, 0, 0), GREEN]

    repaint(gl, BLUE)
    move(gl, drawing.FULL_SCREEN)
    for _ in range(2):
        assert halves(scene.render().color[0]) == [RED, GREEN]
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)
    assert (context.color() == BLUE).all()

    gl.glDeleteTextures([gl.glGetIntegerv(gl.GL_TEXTURE_BINDING_2D)])
    gl.glDeleteBuffers(1, [gl.glGetIntegerv(gl.GL_ARRAY_BUFFER_BINDING)])
    assert halves(scene.render().color[0]) == [RED, GREEN]


def test_a_scene_outlives_its_context_and_keeps_its_size():
    with glsim.Context(*SIZE, backend="reference"), glsim.Scene() as scene:
        drawing.draw(glsim.gl, LEFT, (1, 0, 0, 1))
    with pytest.raises(NoContext, match=r"inside `with glsim\.Context"):
        scene.render()
    with glsim.Context(1, 1, backend="compute"):
        assert halves(scene.render().color[0]) == [RED, (0, 0, 0, 0)]


def test_a_scene_is_recorded_and_rendered_while_a_frame_is(gl, context):
    with context.record():
        with glsim.Scene() as scene:
            wall(gl, -2, (1, 0, 0, 1))
        assert (scene.render().color == RED).all()
        clear(gl)
        wall(gl, -2, (0, 1, 0, 1))
    assert (context.color() == GREEN).all()


def test_an_error_in_the_block_leaves_the_context_drawing(gl, context):
    clear(gl)
    with pytest.raises(KeyError), glsim.Scene() as scene:
        wall(gl, -2, (1, 0, 0, 1))
        raise KeyError
    wall(gl, -3, (0, 1, 0, 1))
    assert (context.color() == GREEN).all()
    with pytest.raises(glsim.Error, match="has not been recorded"):
        scene.render()


def test_what_depends_on_one_views_pixels_is_refused(gl, context):
    with glsim.Scene(), pytest.raises(glsim.Error, match="cannot be read while"):
        context.color()
    with pytest.raises(glsim.Unsupported, match="reads the framebuffer"), glsim.Scene():
        gl.glCopyPixels(0, 0, 4, 4, gl.GL_COLOR)
    with pytest.raises(glsim.Error, match="framebuffer"), glsim.Scene():
        gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 0, 0, 4, 4, 0)
    with pytest.raises(glsim.Unsupported, match="counted by a query"), glsim.Scene():
        gl.glBeginQuery(gl.GL_SAMPLES_PASSED, 1)
        wall(gl, -2)
        gl.glEndQuery(gl.GL_SAMPLES_PASSED)


def test_a_scene_used_out_of_turn_says_so(context):
    with glsim.Scene() as scene:
        with pytest.raises(glsim.Error, match="after its `with` block"):
            scene.render()
        with pytest.raises(glsim.Error, match="do not nest"), glsim.Scene():
            pass
        with pytest.raises(ValueError, match="`label` is -1"):
            scene.label(-1)
    with pytest.raises(glsim.Error, match="inside its `with` block"):
        scene.label(1)
    with pytest.raises(glsim.Error, match="recorded once"), scene:
        pass
    assert not scene.render().color.any()


def test_a_mesh_is_recorded_with_its_pipeline_and_its_vertices_of_the_moment(context):
    mesh = glsim.Mesh(glsim.VertexAttribute.position, max_vertices=6)
    fragment = "#version 330\nuniform vec4 tint; out vec4 color; void main() { color = tint; }"
    shader = glsim.Shader(drawing.VERTEX.replace("value = attribute1;", ""), fragment)
    with glsim.Scene() as scene:
        glsim.Pipeline(shader, mesh.layout).bind()
        for label, corners in enumerate((LEFT, RIGHT), 1):
            scene.label(label)
            mesh.set_vertices(position=corners)
            mesh.render()
    mesh.set_vertices(position=np.zeros((6, 2)))
    views = scene.render({("tint", 1): [(1, 0, 0, 1), (0, 1, 0, 1)], ("tint", 2): (0, 0, 1, 1)})
    assert list(map(halves, views.color)) == [[RED, BLUE], [GREEN, BLUE]]
