"""What is code in fixed function. Everything else is uniform data.

Each set of features is a program, whose kernels take a second to compile and which splits a batch.
So state that has no effect takes its default value here.
"""

from collections.abc import Sequence
from enum import IntEnum, IntFlag, auto
from typing import NamedTuple

from glsim.glsl import CompiledShader, Stage
from glsim.glsl.limits import MAX_TEXTURE_COORDS
from glsim.glsl.program import SamplerType
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import Faces, PointShape, PolygonMode, RasterState
from glsim.state.fixed.switches import Switches, bits
from glsim.state.framebuffers.traits import Traits

COLORS = {"gl_FrontColor", "gl_BackColor", "gl_FrontSecondaryColor", "gl_BackSecondaryColor"}

type Samplers = dict[int, SamplerType]  # of the units that are enabled and complete


class Effect(IntFlag):
    NONE = 0
    POLYGON_STIPPLE = auto()
    LINE_STIPPLE = auto()
    SMOOTH_LINE = auto()
    SMOOTH_POINT = auto()
    SPRITE = auto()


class Row(IntEnum):
    """Where a capturing program puts each result, in fours."""

    FRONT = 0
    BACK = 1
    SECONDARY = 2
    SCALARS = 3  # the fog coordinate and the edge flag
    CLIP_DISTANCES = 4
    COORDINATES = 6


class Features(NamedTuple):
    """Each field is a macro in shaders/fixed. With the defaults, a user's shaders run alone."""

    fixed_vertex: bool = False
    lighting: bool = False
    material_arrays: bool = False
    separate_specular: bool = False
    coordinate_sets: tuple[tuple[int, bool], ...] = ()  # the unit, and whether it has texgen
    fog_coordinate: bool = False

    clamp_colors: bool = False
    two_sided: bool = False
    flat: bool = False
    clip_planes: tuple[int, ...] = ()
    unprojected_planes: bool = False
    edge_flags: bool = False
    derived_point_size: bool = False
    point_fade: bool = False
    program_point_size: bool = False  # only where the fragment stage needs to know
    front_effects: Effect = Effect.NONE
    back_effects: Effect = Effect.NONE
    sprite_coordinates: tuple[int, ...] = ()

    fixed_fragment: bool = False
    texture_units: tuple[tuple[int, SamplerType, bool], ...] = ()  # the flag is for GL_COMBINE
    color_sum: bool = False
    fog: bool = False
    alpha_test: bool = False
    float_alpha_test: bool = False  # and not one of bytes
    unclamped_fragments: bool = False
    clamp_outputs: bool = False  # where the target would not

    pixel_source: bool = False  # whether a pixel rectangle's shaders take the vertex stage's place
    captured: int = 0  # the number of rows, in a program that only shades vertices


class _Inputs(NamedTuple):
    """What a fragment stage reads."""

    colors: bool
    secondary: bool
    fog: bool
    units: Sequence[int]


def draw_features(
    switches: Switches,
    shaders: Sequence[CompiledShader],
    samplers: Samplers,
    raster: RasterState,
    topology: int,
    material_arrays: bool,
    core: bool,
) -> Features:
    geometry = _of(shaders, Stage.GEOMETRY)
    vertex = geometry or _of(shaders, Stage.VERTEX)  # whichever feeds the rasterizer
    features = _fragment_features(switches, shaders, samplers, lit=not vertex)
    inputs = _inputs(features, _of(shaders, Stage.FRAGMENT))
    features = _add_vertex_features(features, switches, vertex, inputs, material_arrays)

    modes = _modes(raster, topology)
    sprites = tuple(unit for unit in bits(switches.coord_replace) if unit in inputs.units)
    front, back = (_effects(mode, switches, raster, bool(sprites)) for mode in modes)
    is_outlined = topology >= Topology.TRIANGLES and set(modes) != {PolygonMode.FILL}
    sizes_itself = bool(vertex) and raster.program_point_size
    return features._replace(
        flat=switches.flat and inputs.colors and not _qualifies_colors(shaders),
        edge_flags=is_outlined and not core and not geometry,
        derived_point_size=switches.point_limits
        and PolygonMode.POINT in modes
        and not sizes_itself,
        point_fade=switches.point_limits and set(modes) == {PolygonMode.POINT} and not sizes_itself,
        program_point_size=sizes_itself and Effect.SMOOTH_POINT in front | back,
        front_effects=front,
        back_effects=back,
        sprite_coordinates=sprites if Effect.SPRITE in front | back else (),
    )


def for_framebuffer(
    features: Features, switches: Switches, raster: RasterState, traits: Traits
) -> Features:
    """Float buffers lift the clamps, and samples take the place of smoothing."""
    clamps = switches.fragment_clamp.applies(traits.floating)
    has_clamps = features.alpha_test or features.color_sum or bool(features.texture_units)
    multisampling = traits.multisampled and raster.multisample
    smooth = Effect.SMOOTH_LINE if multisampling else Effect.NONE
    return features._replace(
        clamp_colors=features.clamp_colors and switches.vertex_clamp.applies(traits.floating),
        point_fade=features.point_fade and multisampling,
        front_effects=features.front_effects & ~smooth,
        back_effects=features.back_effects & ~smooth,
        float_alpha_test=features.alpha_test and not (clamps and traits.byte_alpha),
        unclamped_fragments=has_clamps and not clamps,
        clamp_outputs=clamps and traits.floating,
    )


def missing_stage_features(shaders: Sequence[CompiledShader]) -> Features:
    """Enough to link a program that has one stage, unless it is GLSL ES, which needs both."""
    if any(shader.language.es for shader in shaders):
        return Features()
    return Features(
        fixed_vertex=not _of(shaders, Stage.VERTEX), fixed_fragment=not _of(shaders, Stage.FRAGMENT)
    )


def pixel_features(
    switches: Switches, shaders: Sequence[CompiledShader], samplers: Samplers
) -> Features:
    lit = not _of(shaders, Stage.VERTEX)
    return _fragment_features(switches, shaders, samplers, lit)._replace(pixel_source=True)


def capture_features(
    switches: Switches, shaders: Sequence[CompiledShader], units: int, material_arrays: bool
) -> Features:
    features = Features(captured=Row.COORDINATES + units)
    inputs = _Inputs(colors=True, secondary=True, fog=False, units=range(units))
    vertex = _of(shaders, Stage.VERTEX)
    return _add_vertex_features(features, switches, vertex, inputs, material_arrays)


def _of(shaders: Sequence[CompiledShader], stage: Stage) -> list[CompiledShader]:
    return [shader for shader in shaders if shader.stage is stage]


def _fragment_features(
    switches: Switches, shaders: Sequence[CompiledShader], samplers: Samplers, lit: bool
) -> Features:
    """`lit` says whether fixed function's lighting applies, if it is on."""
    if _of(shaders, Stage.FRAGMENT):
        return Features(alpha_test=switches.alpha_test)
    combining = bits(switches.combine)
    return Features(
        fixed_fragment=True,
        texture_units=tuple((unit, type, unit in combining) for unit, type in samplers.items()),
        color_sum=switches.separate_specular if lit and switches.lighting else switches.color_sum,
        fog=switches.fog,
        alpha_test=switches.alpha_test,
    )


def _inputs(features: Features, fragment: Sequence[CompiledShader]) -> _Inputs:
    if not fragment:
        units = [unit for unit, _, _ in features.texture_units]
        return _Inputs(True, features.color_sum, features.fog, units)
    uses = frozenset[str]().union(*[shader.uses for shader in fragment])
    read: set[int] = set()
    for shader in fragment:
        if "gl_TexCoord" in shader.uses:
            symbol = shader.globals["gl_TexCoord"]
            is_constant = symbol.uses == len(symbol.indices)
            read.update(symbol.indices if is_constant else range(MAX_TEXTURE_COORDS))
    secondary = "gl_SecondaryColor" in uses
    return _Inputs(
        "gl_Color" in uses or secondary, secondary, "gl_FogFragCoord" in uses, sorted(read)
    )


def _add_vertex_features(
    features: Features,
    switches: Switches,
    vertex: Sequence[CompiledShader],
    inputs: _Inputs,
    material_arrays: bool,
) -> Features:
    features = features._replace(clip_planes=bits(switches.clip_planes))
    if vertex:
        return features._replace(
            clamp_colors=inputs.colors and any(shader.writes & COLORS for shader in vertex),
            two_sided=inputs.colors and switches.program_two_side,
            unprojected_planes=bool(features.clip_planes) and any(s.version >= 130 for s in vertex),
        )
    lighting = inputs.colors and switches.lighting
    return features._replace(
        fixed_vertex=True,
        lighting=lighting,
        material_arrays=lighting and material_arrays,
        separate_specular=lighting and switches.separate_specular,
        coordinate_sets=tuple((unit, bool(switches.generated(unit))) for unit in inputs.units),
        fog_coordinate=inputs.fog and switches.fog_coordinate,
        clamp_colors=inputs.colors,
        two_sided=lighting and switches.two_side,
    )


def _qualifies_colors(shaders: Sequence[CompiledShader]) -> bool:
    """An interpolation qualifier in a shader overrides glShadeModel."""
    names = (*COLORS, "gl_Color", "gl_SecondaryColor")
    symbols = [shader.globals.get(name) for shader in shaders for name in names]
    return any(symbol and symbol.interpolation for symbol in symbols)


def _modes(raster: RasterState, topology: int) -> tuple[PolygonMode, PolygonMode]:
    """What the front and back faces become. A culled face follows the other."""
    if topology < Topology.TRIANGLES:
        mode = PolygonMode.POINT if topology == Topology.POINTS else PolygonMode.LINE
        return mode, mode
    front = raster.back_mode if raster.cull & Faces.FRONT else raster.front_mode
    return front, front if raster.cull & Faces.BACK else raster.back_mode


def _effects(mode: PolygonMode, switches: Switches, raster: RasterState, sprites: bool) -> Effect:
    applies = {
        PolygonMode.FILL: {Effect.POLYGON_STIPPLE: switches.polygon_stipple},
        PolygonMode.LINE: {
            Effect.LINE_STIPPLE: switches.line_stipple,
            Effect.SMOOTH_LINE: raster.smooth_lines,
        },
        PolygonMode.POINT: {
            Effect.SMOOTH_POINT: raster.point_shape is PointShape.SMOOTH,
            Effect.SPRITE: raster.point_shape is PointShape.SPRITE and sprites,
        },
    }
    return Effect(sum(effect for effect, on in applies[mode].items() if on))
