"""Which samples a fragment reaches."""

from operator import attrgetter
from typing import Any

import numpy as np

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import check_range, choose, clamped
from glsim.gl.entry import entry
from glsim.gl.memory import Data
from glsim.gl.tables import (
    add_attributes,
    add_block_attributes,
    add_block_capability,
    add_capability,
    add_constants,
    add_indexed_queries,
    add_queries,
    answer,
)
from glsim.pipeline.limits import SAMPLE_POSITIONS, SUBPIXEL_BITS
from glsim.state.machine import State


def _change(state: State, **changes: Any) -> None:
    state.sample_masks = state.sample_masks._replace(**changes)
    state.change_dynamic(sample_mask=state.sample_masks.kept)


def _samples(state: State) -> int:
    """As OpenGL counts them."""
    samples = state.draw_framebuffer.samples
    return samples if samples > 1 else 0


@entry(listable=True)
def glSampleCoverage(state: State, value: float, invert: int) -> None:
    _change(state, coverage=clamped(value, 0.0, 1.0), inverted=bool(invert))


@entry(listable=True)
def glSampleMaski(state: State, maskNumber: int, mask: int) -> None:
    check_range(maskNumber, 0, 0, "maskNumber")
    _change(state, mask=mask & 0xFFFF_FFFF)


@entry()
def glGetMultisamplefv(state: State, pname: int, index: int, val: Data = None) -> Any:
    choose({c.GL_SAMPLE_POSITION: None}, pname, "pname")
    if not 0 <= index < _samples(state):
        raise InvalidValue(
            f"`index` is {index}, but the framebuffer has {_samples(state)} samples."
        )
    return answer([each / 2**SUBPIXEL_BITS for each in SAMPLE_POSITIONS[index]], np.float32, val)


add_block_capability(c.GL_MULTISAMPLE, "raster", "multisample")
add_block_capability(c.GL_SAMPLE_ALPHA_TO_COVERAGE, "blend", "alpha_to_coverage")
add_block_capability(c.GL_SAMPLE_ALPHA_TO_ONE, "blend", "alpha_to_one")
add_capability(
    c.GL_SAMPLE_COVERAGE,
    attrgetter("sample_masks.coverage_enabled"),
    lambda state, on: _change(state, coverage_enabled=on),
)
add_capability(
    c.GL_SAMPLE_MASK,
    attrgetter("sample_masks.mask_enabled"),
    lambda state, on: _change(state, mask_enabled=on),
)

add_block_attributes(c.GL_MULTISAMPLE_BIT, "blend", "alpha_to_coverage", "alpha_to_one")
add_attributes(
    c.GL_MULTISAMPLE_BIT,
    attrgetter("sample_masks"),
    lambda state, saved: _change(state, **saved._asdict()),
)

add_queries(
    {
        c.GL_SAMPLES: _samples,
        c.GL_SAMPLE_BUFFERS: lambda state: int(_samples(state) > 0),
        c.GL_SAMPLE_COVERAGE_VALUE: attrgetter("sample_masks.coverage"),
        c.GL_SAMPLE_COVERAGE_INVERT: attrgetter("sample_masks.inverted"),
    }
)
add_indexed_queries(  # a GLbitfield, which reaches the client as a signed word
    1, {c.GL_SAMPLE_MASK_VALUE: lambda state, _: (state.sample_masks.mask ^ 2**31) - 2**31}
)
add_constants({c.GL_MAX_SAMPLE_MASK_WORDS: 1})
