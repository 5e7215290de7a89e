"""What the backend is given: large batches, and the same objects for the same state."""

import gc
import weakref

import numpy as np
import pytest

from glsim import gl
from glsim.gl.tables import QUERIES
from glsim.pipeline.commands import WriteBuffer
from glsim.state import queue
from tests.gl.helpers import TEXTURED, define, new_texture
from tests.support.drawing import FULL_SCREEN, attribute, draw, upload, use_program


def draw_again():
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 6)


def test_commands_wait_through_queries_and_uploads_until_a_read(recorder):
    draw(gl)
    for pname in QUERIES:
        gl.glGetFloatv(pname)
    gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, bytes(4))
    gl.glGetBufferSubData(gl.GL_ARRAY_BUFFER, 0, 4)
    new_texture(gl, np.zeros((4, 4, 4)))
    gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
    assert recorder.batches == []
    gl.glReadPixels(0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
    ((_, write),) = recorder.batches
    assert isinstance(write, WriteBuffer)


def test_the_queue_is_bounded_in_count(recorder):
    recorder.runs = False
    draw(gl)
    for _ in range(70_000):
        draw_again()
    (batch,) = recorder.batches
    assert 50_000 < len(batch) <= 65_536


@pytest.mark.parametrize("whole", [False, True])
def test_the_queue_is_bounded_in_bytes(recorder, monkeypatch, whole):
    monkeypatch.setattr(queue, "BUDGET_BYTES", 4 << 20)
    recorder.runs, data = False, np.zeros(1 << 20, np.uint8)
    draw(gl)
    gl.glBufferData(gl.GL_ARRAY_BUFFER, data, gl.GL_STREAM_DRAW)
    recorder.take_draws()
    for _ in range(12):
        draw_again()
        if whole:
            gl.glBufferData(gl.GL_ARRAY_BUFFER, data, gl.GL_STREAM_DRAW)
        else:
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, data)
    assert len(recorder.batches) == 3


@pytest.mark.parametrize("vertex_arrays", [True, False])
def test_a_second_frame_is_made_of_the_first_frames_objects(recorder, vertex_arrays):
    use_program(gl, fragment=TEXTURED)
    meshes = []
    for index in range(3):
        name = gl.glGenVertexArrays(1) if vertex_arrays else 0
        gl.glBindVertexArray(name)
        attribute(gl, 0, FULL_SCREEN)
        indices = upload(gl, gl.GL_ELEMENT_ARRAY_BUFFER, np.arange(6, dtype=np.uint8))
        vertices = gl.glGetIntegerv(gl.GL_ARRAY_BUFFER_BINDING)
        meshes.append((name, vertices, indices, new_texture(gl, [[[index] * 4]])))

    def render():
        for index, (name, vertices, indices, texture) in enumerate(meshes):
            gl.glViewport(index, 0, 4, 4)
            (gl.glEnable if index else gl.glDisable)(gl.GL_BLEND)
            gl.glBindVertexArray(name)
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, vertices)
            gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, indices)
            gl.glVertexAttribPointer(0, 2, gl.GL_FLOAT, False, 0, None)
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, bytes(4))
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
            gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST)
            gl.glDrawElements(gl.GL_TRIANGLES, 6, gl.GL_UNSIGNED_BYTE, None)
        return recorder.take_draws()

    first, second = render(), render()
    assert (
        len({id(item.geometry) for item in first})
        == len({id(item.textures) for item in first})
        == 3
    )
    for old, new in zip(first, second, strict=True):
        assert all(a is b for a, b in zip(old[:5], new[:5], strict=True))


def test_draws_from_one_layout_share_a_vertex_input_and_a_copy_of_client_memory(recorder):
    use_program(gl)
    gl.glVertexAttribPointer(0, 2, gl.GL_FLOAT, False, 0, FULL_SCREEN)
    gl.glEnableVertexAttribArray(0)
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
    gl.glDrawArrays(gl.GL_TRIANGLES, 3, 3)
    first, second = recorder.take_draws()
    assert first.geometry.input is second.geometry.input


@pytest.mark.parametrize(
    "calls",
    [
        "glDepthFunc(GL_GREATER); glDepthMask(False)",
        "glBlendFunc(GL_SRC_ALPHA, GL_ONE); glBlendEquation(GL_MAX); glLogicOp(GL_XOR)",
        "glStencilFunc(GL_EQUAL, 1, 1); glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO)",
        "glEnable(GL_STENCIL_TEST); glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO); glStencilMask(0)",
        "glCullFace(GL_FRONT); glEnable(GL_POLYGON_OFFSET_LINE)",
    ],
)
def test_state_that_has_no_effect_does_not_change_the_pipeline(recorder, calls):
    draw(gl)
    exec(calls, dict(vars(gl)))
    draw_again()
    first, second = recorder.take_draws()
    assert first.pipeline == second.pipeline


@pytest.mark.parametrize("how", ["deleted", "replaced"])
def test_no_cache_keeps_storage_that_its_object_gave_up(recorder, how):
    use_program(gl, fragment=TEXTURED)
    texture = new_texture(gl, [[[1, 2, 3, 4]]])
    draw(gl)
    (item,) = recorder.take_draws()
    storage = [item.geometry.input.arrays[0].buffer, item.textures[0].levels[0][0]]
    references = [weakref.ref(handle) for handle in storage]
    del item, storage
    if how == "deleted":
        gl.glDeleteBuffers(gl.glGetIntegerv(gl.GL_ARRAY_BUFFER_BINDING))
        gl.glDeleteTextures(texture)
    else:
        gl.glBufferData(gl.GL_ARRAY_BUFFER, 4, None, gl.GL_STATIC_DRAW)
        define(gl, [[[5, 6, 7, 8]]])
    gc.collect()
    assert [reference() for reference in references] == [None, None]
