"""The stencil test and the depth test."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from glsim.glsl.arithmetic import Array
from glsim.pipeline.commands import Draw
from glsim.pipeline.state import StencilFace, StencilOp
from glsim.reference.arrays import Table, layers
from glsim.reference.compare import PASSES
from glsim.reference.storage import Storage


class Verdict(IntEnum):
    """What became of a fragment."""

    PASSED = 0
    DEPTH_FAILED = 1
    STENCIL_FAILED = 2
    DISCARDED = 3


@dataclass(frozen=True)
class Candidates(Table):
    """Fragments, as the tests see them."""

    pixel: Array  # the sample's place in an image
    front_facing: Array
    depth: Array  # as it would be stored
    reference: Array  # in 8 bits


_STENCIL_OPS: dict[StencilOp, Callable[[Array, Array], Array]] = {
    StencilOp.KEEP: lambda old, reference: old,
    StencilOp.ZERO: lambda old, reference: 0 * old,
    StencilOp.REPLACE: lambda old, reference: reference,
    StencilOp.INCR: lambda old, reference: old + (old < 255),
    StencilOp.DECR: lambda old, reference: old - (old > 0),
    StencilOp.INVERT: lambda old, reference: ~old,
    StencilOp.INCR_WRAP: lambda old, reference: old + 1,
    StencilOp.DECR_WRAP: lambda old, reference: old - 1,
}


def test(storage: Storage, draw: Draw, candidates: Candidates) -> Array:
    """Tests fragments in order, updates the buffers, and gives a `Verdict` for each."""
    state, target = draw.pipeline.depth_stencil, draw.target
    depths = stencils = None
    if state.depth_test and target.depth is not None:
        depths = storage.writable_texels(target.depth).reshape(-1)
    if state.stencil_test and target.stencil is not None:
        stencils = storage.writable_texels(target.stencil).reshape(-1)
    verdicts = np.full(len(candidates.pixel), Verdict.PASSED)
    if depths is None and stencils is None:
        return verdicts

    for layer in layers(candidates.pixel):
        new, verdict = candidates.take(layer), verdicts[layer]
        if depths is not None:
            verdict[~PASSES[state.compare](new.depth, depths[new.pixel])] = Verdict.DEPTH_FAILED
        if stencils is not None:
            for face, own in ((state.front, new.front_facing), (state.back, ~new.front_facing)):
                if own.any():
                    verdict[own] = _stencil(stencils, face, new.where(own), verdict[own])
        if depths is not None and state.depth_write:
            passed = verdict == Verdict.PASSED
            depths[new.pixel[passed]] = new.depth[passed]
        verdicts[layer] = verdict
    return verdicts


def _stencil(stencils: Array, face: StencilFace, new: Candidates, by_depth: Array) -> Array:
    """Tests and updates the stencil values of distinct pixels. Its failure outranks depth's."""
    old = stencils[new.pixel]
    passed = PASSES[face.compare](new.reference & face.read_mask, old & face.read_mask)
    verdict = np.where(passed, by_depth, Verdict.STENCIL_FAILED)
    operations = (face.depth_pass, face.depth_fail, face.fail)  # in the order of `Verdict`
    value = verdict.choose([_STENCIL_OPS[op](old, new.reference) for op in operations])
    stencils[new.pixel] = old ^ ((old ^ value) & face.write_mask)
    return verdict
