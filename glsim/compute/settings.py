"""A draw's fixed-function state, as the records that kernels read."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from glsim.compute import records
from glsim.compute.records import DepthPlanes
from glsim.glsl.arithmetic import flush
from glsim.pipeline.limits import MAX_TARGET_SIZE
from glsim.pipeline.state import (
    BlendState,
    Compare,
    DepthStencilState,
    DynamicState,
    PointShape,
    RasterState,
    Rect,
    StencilFace,
)
from glsim.pipeline.storage import Target


class Surface(NamedTuple):
    """What settings depend on, of a target."""

    bounds: Rect
    has_depth: bool
    has_stencil: bool
    has_samples: bool

    @classmethod
    def of(cls, target: Target) -> "Surface":
        bounds = Rect(0, 0, target.width, target.height)
        return cls(bounds, bool(target.depth), bool(target.stencil), target.samples > 1)


@lru_cache(4096)
def pack_settings(
    raster: RasterState,
    tests: DepthStencilState,
    blend: BlendState,
    dynamic: DynamicState,
    surface: Surface,
) -> bytes:
    """In the order of `records.SETTINGS`."""
    tests_depth = surface.has_depth and tests.depth_test
    tests_stencil = surface.has_stencil and tests.stencil_test
    multisampling = surface.has_samples and raster.multisample
    front, back = dynamic.stencil_references
    parts = (
        _viewport(raster, dynamic, surface.bounds),
        _raster(raster, dynamic, multisampling),
        records.DepthTest(
            compare=tests.compare if tests_depth else Compare.ALWAYS,
            write=tests_depth and tests.depth_write,
            bounds=tuple(sorted(dynamic.depth_range)) if raster.depth_clamp else (0, 1),
        ),
        records.Multisample(
            enabled=multisampling,
            mask=dynamic.sample_mask if multisampling else -1,
            alpha_to_coverage=multisampling and blend.alpha_to_coverage,
            alpha_to_one=multisampling and blend.alpha_to_one,
        ),
        _stencil(tests.front if tests_stencil else StencilFace.of(), front),
        _stencil(tests.back if tests_stencil else StencilFace.of(), back),
        _blend(blend, dynamic),
    )
    return b"".join(part.packed() for part in parts)


def write_masks(blend: BlendState) -> int:
    """Four bits for each location."""
    return blend.color_mask * 0x1111_1111 & blend.location_masks


def _viewport(raster: RasterState, dynamic: DynamicState, target: Rect) -> records.Viewport:
    x, y, width, height = dynamic.viewport
    bounds = dynamic.viewport.intersection(target).intersection(dynamic.scissor or target)
    near, far = flush(np.array(dynamic.depth_range, np.float32))
    if raster.depth_zero_to_one:
        planes, z_scale, z_centre = DepthPlanes.FROM_ZERO, far - near, near
    else:
        planes, z_scale, z_centre = DepthPlanes.SYMMETRIC, (far - near) / 2, (far + near) / 2
    return records.Viewport(
        scale=(width / 2, -(height / 2) if raster.flip_y else height / 2, z_scale),
        centre=(x + width / 2, y + height / 2, z_centre),
        guard=1 << (MAX_TARGET_SIZE // max(width, height, 1)).bit_length() - 1,
        bounds=(bounds.x, bounds.y, bounds.x + bounds.width - 1, bounds.y + bounds.height - 1),
        depth_planes=DepthPlanes.NONE if raster.depth_clamp else planes,
    )


def _raster(raster: RasterState, dynamic: DynamicState, multisampling: bool) -> records.Raster:
    return records.Raster(
        modes=(raster.front_mode, raster.back_mode),
        cull=raster.cull,
        front_is_clockwise=raster.front_is_clockwise,
        first_vertex_provokes=raster.first_vertex_provokes,
        offset_modes=raster.offset_fill | raster.offset_line << 1 | raster.offset_point << 2,
        offset_factor=dynamic.offset_factor,
        offset_units=dynamic.offset_units,
        stipple_period=dynamic.stipple_period,
        smooth_lines=raster.smooth_lines or multisampling,
        line_margin=0 if multisampling else 0.5,
        point_shape=PointShape.SPRITE if multisampling else raster.point_shape,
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
        write_masks=write_masks(blend),
        srgb=blend.srgb,
        logic_op=-1 if blend.logic_op is None else blend.logic_op,
        enabled=blend.blended_locations if blend.enabled and blend.logic_op is None else 0,
        source_rgb=blend.source_rgb,
        destination_rgb=blend.destination_rgb,
        source_alpha=blend.source_alpha,
        destination_alpha=blend.destination_alpha,
        equation_rgb=blend.equation_rgb,
        equation_alpha=blend.equation_alpha,
        constant=dynamic.blend_color,
    )
