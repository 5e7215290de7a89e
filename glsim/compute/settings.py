"""A draw's fixed-function state, as the records that kernels read."""

from functools import lru_cache

import numpy as np

from glsim.compute import records
from glsim.glsl.arithmetic import flush
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.state import (
    BlendState,
    Compare,
    DepthStencilState,
    DynamicState,
    LogicOp,
    RasterState,
    Rect,
    StencilFace,
)


@lru_cache(4096)
def pack_settings(
    raster: RasterState,
    tests: DepthStencilState,
    blend: BlendState,
    dynamic: DynamicState,
    target: Rect,
    has_depth: bool,
    has_stencil: bool,
) -> bytes:
    """In the order of `records.SETTINGS`."""
    tests_depth = has_depth and tests.depth_test
    tests_stencil = has_stencil and tests.stencil_test
    front, back = dynamic.stencil_references
    parts = (
        _viewport(dynamic, target),
        _raster(raster, dynamic),
        records.DepthTest(
            compare=tests.compare if tests_depth else Compare.ALWAYS,
            write=tests_depth and tests.depth_write,
        ),
        _stencil(tests.front if tests_stencil else StencilFace.of(), front),
        _stencil(tests.back if tests_stencil else StencilFace.of(), back),
        _blend(blend, dynamic),
    )
    return b"".join(part.packed() for part in parts)


def _viewport(dynamic: DynamicState, target: Rect) -> records.Viewport:
    x, y, width, height = dynamic.viewport
    bounds = dynamic.viewport.intersection(target).intersection(dynamic.scissor or target)
    near, far = flush(np.array(dynamic.depth_range, np.float32))
    return records.Viewport(
        scale=(width / 2, height / 2, (far - near) / 2),
        centre=(x + width / 2, y + height / 2, (far + near) / 2),
        guard=1 << (MAX_TARGET_SIZE // max(width, height, 1)).bit_length() - 1,
        bounds=(bounds.x, bounds.y, bounds.x + bounds.width - 1, bounds.y + bounds.height - 1),
    )


def _raster(raster: RasterState, dynamic: DynamicState) -> records.Raster:
    return records.Raster(
        modes=(raster.front_mode, raster.back_mode),
        cull=raster.cull,
        front_is_clockwise=raster.front_is_clockwise,
        offset_modes=raster.offset_fill | raster.offset_line << 1 | raster.offset_point << 2,
        offset_factor=dynamic.offset_factor,
        offset_units=dynamic.offset_units,
        stipple_period=dynamic.stipple_period,
        smooth_lines=raster.smooth_lines,
        point_shape=raster.point_shape,
        program_point_size=raster.program_point_size,
        line_width=dynamic.line_width,
        point_size=dynamic.point_size,
    )


def _stencil(face: StencilFace, reference: int) -> records.StencilTest:
    return records.StencilTest(
        compare=face.compare,
        reference=reference,
        read_mask=face.read_mask,
        write_mask=face.write_mask,
        fail=face.fail,
        depth_fail=face.depth_fail,
        depth_pass=face.depth_pass,
    )


def _blend(blend: BlendState, dynamic: DynamicState) -> records.Blend:
    return records.Blend(
        write_mask=sum(0xFF << 8 * i for i in range(4) if blend.color_mask >> i & 1),
        logic_op=LogicOp.COPY if blend.logic_op is None else blend.logic_op,
        enabled=blend.enabled and blend.logic_op is None,
        source_rgb=blend.source_rgb,
        destination_rgb=blend.destination_rgb,
        source_alpha=blend.source_alpha,
        destination_alpha=blend.destination_alpha,
        equation_rgb=blend.equation_rgb,
        equation_alpha=blend.equation_alpha,
        constant=dynamic.blend_color,
    )
