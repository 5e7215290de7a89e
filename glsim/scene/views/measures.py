"""Metric depth and segmentation: two more outputs for any program, and the draws that write them.

Depth is a linear function of the clip position, so it is an ordinary varying. Its four coefficients
and the label are uniform words that follow the program's own.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from glsim.glsl import ir
from glsim.glsl.ir import Const, Kind, Op, Value
from glsim.glsl.program import Interpolation, Program
from glsim.pipeline.state import BlendState, PipelineState
from glsim.scene.stacked import Stack, inverse_or_identity

DEPTH_LOCATION, LABEL_LOCATION = 1, 2
LABEL_WORD, FIRST_COEFFICIENT, WORDS = 0, 1, 5

CLIP_W: Stack = (0.0, 0.0, 0.0, 1.0)


@lru_cache(maxsize=256)
def measuring(program: Program, multisampled: bool) -> Program:
    # The centre of a pixel that is partly covered may lie off the surface, at any depth.
    interpolation = Interpolation.SMOOTH_CENTROID if multisampled else Interpolation.SMOOTH
    first, slot = len(program.initial_uniforms) // 4, len(program.varyings)
    return replace(
        program,
        vertex=_with_depth_varying(program.vertex, first + FIRST_COEFFICIENT, slot),
        fragment=_with_outputs(program.fragment, first + LABEL_WORD, slot),
        varyings=(*program.varyings, interpolation),
        initial_uniforms=program.initial_uniforms + bytes(4 * WORDS),
    )


def _with_depth_varying(vertex: ir.Shader, first_word: int, slot: int) -> ir.Shader:
    body = list(vertex.body)
    total: ir.Operand = Const(Kind.FLOAT, 0)
    for word, component in enumerate(ir.POSITION, first_word):
        coefficient, term, before, total = (
            Value(Kind.FLOAT),
            Value(Kind.FLOAT),
            total,
            Value(Kind.FLOAT),
        )
        body += [
            ir.ReadUniform(coefficient, Const(Kind.INT, word)),
            ir.Compute(term, Op.MULTIPLY, (coefficient, vertex.outputs[component])),
            ir.Compute(total, Op.ADD, (before, term)),
        ]
    return replace(vertex, body=tuple(body), outputs={**vertex.outputs, slot: total})


def _with_outputs(fragment: ir.Shader, label_word: int, slot: int) -> ir.Shader:
    depth, bits, label = Value(Kind.FLOAT), Value(Kind.UINT), Value(Kind.UINT)
    body = (
        *fragment.body,
        ir.ReadInput(depth, slot),
        ir.Compute(bits, Op.BITCAST, (depth,)),
        ir.ReadUniform(label, Const(Kind.INT, label_word)),
    )
    outputs = dict(fragment.outputs)
    for location, value in ((DEPTH_LOCATION, bits), (LABEL_LOCATION, label)):
        outputs.update(dict.fromkeys(range(4 * location, 4 * location + 4), value))
    return replace(fragment, body=body, outputs=outputs)


def is_perspective(m: Stack) -> Any:
    return (m[3] != 0.0) | (m[7] != 0.0) | (m[11] != 0.0)


def depth_coefficients(projection: Stack) -> Stack:
    """What takes a clip position to its distance along the camera's axis.

    Under perspective that is w, unless the whole matrix is scaled. Reading it from there, and not
    from z, keeps every bit at any distance, and holds for a matrix with the view multiplied in.
    """
    m, converges = projection, is_perspective(projection)
    is_plain = converges & (m[3] == 0.0) & (m[7] == 0.0) & (m[15] == 0.0)
    by_w = (0.0, 0.0, 0.0, 1.0 / np.where(is_plain, np.abs(m[11]), 1.0))
    if np.all(converges):
        return by_w
    to_eye_z = inverse_or_identity(m)[2::4]
    return tuple(np.where(converges, w, -z) for w, z in zip(by_w, to_eye_z, strict=True))


def color_mask(blend: BlendState) -> int:
    """Of location 0."""
    return blend.color_mask & blend.location_masks & 0b1111


def writes_depth(pipeline: PipelineState) -> bool:
    return pipeline.depth_stencil.depth_test and pipeline.depth_stencil.depth_write


def writes_label(pipeline: PipelineState, label: int) -> bool:
    """Haze, glow and passes that add light have no label, and leave the object's behind them."""
    blend = pipeline.blend
    is_opaque = not blend.enabled and blend.logic_op is None
    return writes_depth(pipeline) or (color_mask(blend) != 0 and (is_opaque or label != 0))


def unmasked(blend: BlendState) -> BlendState:
    """Keeps the colour's mask from hiding the measures. With no channel left, give it no image."""
    mask = color_mask(blend) or 0b1111
    if mask & 1:
        return blend.changed(color_mask=mask, location_masks=BlendState.location_masks)
    return blend.changed(color_mask=0b1111, location_masks=0xFFFF_FFF0 | mask)
