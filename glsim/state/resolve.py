"""Reduces GL's state to a PipelineState. What has no effect takes its default value, so that
draws which differ only in such state share a pipeline."""

from glsim.pipeline.limits import MAX_COLOR_TARGETS
from glsim.pipeline.state import (
    BlendEquation,
    BlendFactor,
    BlendState,
    Compare,
    DepthStencilState,
    Faces,
    PipelineState,
    PolygonMode,
    RasterState,
    StencilFace,
    StencilOp,
)
from glsim.state.executable import Executable
from glsim.state.framebuffers.traits import Traits
from glsim.state.pixels.mirror import mirrored

_IGNORE_FACTORS = (BlendEquation.MIN, BlendEquation.MAX)
_BESIDE_BLENDING = (
    "logic_op",
    "color_mask",
    "location_masks",
    "srgb",
    "alpha_to_coverage",
    "alpha_to_one",
)


def resolve_pipeline(
    executable: Executable,
    raster: RasterState,
    depth_stencil: DepthStencilState,
    blend: BlendState,
    traits: Traits,
) -> PipelineState:
    program = mirrored(executable.program) if traits.mirrored else executable.program
    depth_stencil = _depth_stencil(depth_stencil, traits.lacks_depth, traits.lacks_stencil)
    if executable.writes_point_size is not None:
        raster = raster.changed(program_point_size=executable.writes_point_size)
    if not traits.multisampled:
        raster = raster.changed(multisample=True)
    if not (traits.multisampled and raster.multisample):
        blend = blend.changed(alpha_to_coverage=False, alpha_to_one=False)
    return PipelineState(
        program, _raster(raster), depth_stencil, _blend(_by_location(blend, traits))
    )


def _raster(raster: RasterState) -> RasterState:
    front = PolygonMode.FILL if raster.cull & Faces.FRONT else raster.front_mode
    back = PolygonMode.FILL if raster.cull & Faces.BACK else raster.back_mode
    return raster.changed(
        front_is_clockwise=raster.front_is_clockwise != raster.flip_y,  # as before the flip
        front_mode=front,
        back_mode=back,
        offset_fill=raster.offset_fill and PolygonMode.FILL in (front, back),
        offset_line=raster.offset_line and PolygonMode.LINE in (front, back),
        offset_point=raster.offset_point and PolygonMode.POINT in (front, back),
    )


def _depth_stencil(
    state: DepthStencilState, lacks_depth: bool, lacks_stencil: bool
) -> DepthStencilState:
    if lacks_depth or not state.depth_test:
        state = state.changed(depth_test=False, depth_write=True, compare=Compare.LESS)
    unused = StencilFace.of()
    front, back = _stencil_face(state.front), _stencil_face(state.back)
    if lacks_stencil or not state.stencil_test or front is back is unused:
        return state.changed(stencil_test=False, front=unused, back=unused)
    return state.changed(front=front, back=back)


def _stencil_face(face: StencilFace) -> StencilFace:
    keep = StencilOp.KEEP
    if face.compare in (Compare.ALWAYS, Compare.NEVER):
        face = face.changed(read_mask=0xFF)
    if face.compare is Compare.ALWAYS:
        face = face.changed(fail=keep)
    if not face.write_mask or face.fail is face.depth_fail is face.depth_pass is keep:
        face = face.changed(write_mask=0xFF, fail=keep, depth_fail=keep, depth_pass=keep)
    return face


def _by_location(blend: BlendState, traits: Traits) -> BlendState:
    """What all the locations that are written agree on is said once, for every location."""
    masks, blended = {}, set()
    for location in range(MAX_COLOR_TARGETS):
        index = 0 if traits.mirrored else location
        if channels := traits.channels >> 4 * location & 0b1111:
            masks[location] = blend.mask_at(index) & channels
            blended |= {location} if masks[location] and blend.blends_at(index) else set()
    written = {location for location, mask in masks.items() if mask}
    is_uniform = len(set(masks.values())) <= 1
    joined = sum(mask << 4 * location for location, mask in masks.items())
    return blend.changed(
        color_mask=max(masks.values(), default=0) if is_uniform else 0b1111,
        location_masks=BlendState.location_masks if is_uniform else joined,
        enabled=bool(blended),
        blended_locations=BlendState.blended_locations
        if blended in (written, set())
        else sum(1 << location for location in blended),
        srgb=blend.srgb and traits.srgb,
    )


def _blend(blend: BlendState) -> BlendState:
    if not blend.color_mask:
        return BlendState.of(color_mask=0, alpha_to_coverage=blend.alpha_to_coverage)
    if blend.logic_op is not None or not blend.enabled:
        return BlendState.of(**{name: getattr(blend, name) for name in _BESIDE_BLENDING})
    if blend.equation_rgb in _IGNORE_FACTORS:
        blend = blend.changed(source_rgb=BlendFactor.ONE, destination_rgb=BlendFactor.ZERO)
    if blend.equation_alpha in _IGNORE_FACTORS:
        blend = blend.changed(source_alpha=BlendFactor.ONE, destination_alpha=BlendFactor.ZERO)
    return blend
