from contextlib import contextmanager

import numpy as np
import pytest

import glsim
from glsim import gl
from glsim.debug.checked import CheckedBackend
from glsim.pipeline.commands import Draw, WriteImage
from glsim.pipeline.storage import Box
from glsim.reference.backend import ReferenceBackend
from tests.support.drawing import attribute, use_program, window


class Faulty(ReferenceBackend):
    """Flips one bit of pixel (2, 1) after each draw whose first vertex is 2."""

    def __init__(self, buffer, smallest_batch=1):
        super().__init__()
        self.buffer, self.smallest_batch = buffer, smallest_batch

    def execute(self, commands):
        for command in commands:
            super().execute([command])
            is_chosen = isinstance(command, Draw) and command.geometry.first == 2
            if is_chosen and len(commands) >= self.smallest_batch:
                self.flip(command.target)

    def flip(self, target):
        image = target.colors[0] if self.buffer == "color" else getattr(target, self.buffer)
        box = Box(2, 1, 0, 1, 1, 1)
        super().execute([WriteImage(image, box, self.read(image, box) ^ 1)])


@contextmanager
def checked(tested):
    """Vertex i is a point at (i, 1) that adds 51 to red."""
    with glsim.Context(8, 4, backend=CheckedBackend(tested, ReferenceBackend())) as context:
        use_program(gl)
        attribute(gl, 0, window([(x + 0.5, 1.5) for x in range(8)], size=(8, 4)))
        attribute(gl, 1, (0.2, 0, 0, 0))
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
        yield context


def draw_points(*vertices):
    for vertex in vertices:
        gl.glDrawArrays(gl.GL_POINTS, vertex, 1)


@pytest.mark.parametrize(
    ("buffer", "values"),
    [
        ("color", "(50, 0, 0, 0), but the reference has (51, 0, 0, 0)"),
        ("depth", "1, but the reference has 0"),
        ("stencil", "1, but the reference has 0"),
    ],
)
def test_a_mismatch_names_the_draw_the_buffer_the_pixel_and_both_values(buffer, values):
    with checked(Faulty(buffer)) as context:
        draw_points(0, 1)
        gl.glFinish()
        draw_points(3, 4, 2, 5, 6)
        with pytest.raises(glsim.Mismatch) as caught:
            context.color()
    error = caught.value
    assert (error.draw_number, error.buffer, error.pixel, error.count) == (4, buffer, (2, 1), 1)
    assert error.draw.geometry.first == 2
    assert np.argwhere(error.actual != error.expected).tolist() == [[0, 1, 2, 0]]
    assert f"after draw 4 (GL_POINTS, 1 vertices). In the {buffer} buffer" in str(error)
    assert values in str(error)


def test_a_fault_that_needs_a_batch_is_found():
    with checked(Faulty("color", smallest_batch=3)), pytest.raises(glsim.Mismatch) as caught:
        draw_points(0, 1, 2, 3)
        gl.glFinish()
    assert caught.value.draw_number == 2


def test_a_replay_starts_from_the_old_buffers_and_ends_with_the_right_picture():
    with checked(Faulty("color")) as context:
        draw_points(0, 2)
        for x in (6.5, 7.5):
            gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, window([(x, 1.5)], size=(8, 4)))
        draw_points(0)
        with pytest.raises(glsim.Mismatch):
            gl.glFinish()
        draw_points(0)
        assert context.color()[2, :, 0].tolist() == [51, 0, 51, 0, 0, 0, 0, 102]


def test_commands_that_nothing_read_are_checked_on_closing():
    with pytest.raises(glsim.Mismatch), checked(Faulty("color")):
        draw_points(2)


def test_a_mismatch_does_not_hide_another_error():
    with pytest.raises(KeyError), checked(Faulty("color")):
        draw_points(2)
        raise KeyError
