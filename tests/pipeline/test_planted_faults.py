"""The checks are able to fail: one wrong bit in a kernel does not get past them."""

import pytest

import glsim
from glsim.debug.checked import CheckedBackend
from glsim.reference.backend import ReferenceBackend
from tests.pipeline.scenes import digest, ties
from tests.support.commands import compute_backend
from tests.support.drawing import draw, rectangle, window
from tests.support.harness import render

_DEFINITION = "uint stored_depth("
_WRAPPED = """
uint sound_depth(float depth);
uint stored_depth(float depth) { return sound_depth(depth) ^ uint(depth == 0.25); }
uint sound_depth("""


def flip_a_bit(source):
    """Spoils the last bit of one depth value."""
    return source.replace(_DEFINITION, _WRAPPED)


@pytest.mark.parametrize("visibility", [True, False], ids=["visibility path", "ordered path"])
def test_the_checked_backend_names_the_draw_and_the_pixel(visibility):
    def drawing(gl):
        gl.glEnable(gl.GL_DEPTH_TEST)
        for x, z in enumerate([0.5, -0.75, -0.5, 0]):
            draw(gl, window(rectangle(x, 7, x + 1, 8), z))

    with (
        compute_backend(visibility=visibility, edit_source=flip_a_bit) as faulty,
        pytest.raises(glsim.Mismatch) as caught,
    ):
        render(drawing, backend=CheckedBackend(faulty, ReferenceBackend()))
    mismatch = caught.value
    assert (mismatch.draw_number, mismatch.buffer, mismatch.pixel) == (2, "depth", (2, 7))
    assert (mismatch.actual ^ mismatch.expected).sum() == 1


def test_a_scenes_hash_changes():
    with compute_backend(edit_source=flip_a_bit) as faulty:
        assert digest(ties, faulty) != digest(ties, "reference")
