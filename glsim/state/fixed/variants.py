"""Finds what draws under the current state: a user's program, fixed function, or a mix of both."""

from glsim.glsl import CompiledShader, Stage
from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS
from glsim.glsl.program import NO_FEEDBACK, Port, SamplerType, TextureTarget
from glsim.state.executable import Executable
from glsim.state.fixed import features as select
from glsim.state.fixed.features import Features, Samplers
from glsim.state.fixed.library import Locations, link_with
from glsim.state.machine import State
from glsim.state.memo import remember
from glsim.state.sampling import base_format, compares

_SPARE_UNIT = MAX_COMBINED_TEXTURE_IMAGE_UNITS - 1  # for a sampler whose texture its caller gives
_NO_SHADOWS = (TextureTarget.TEXTURE_3D, TextureTarget.CUBE)


def executable_for(state: State, topology: int, material_arrays: bool = False) -> Executable:
    """With `material_arrays`, lighting takes its materials from vertex attributes."""
    user, switches = state.executable, state.fixed.switches
    views = _views(state) if switches.targets else ()
    traits = state.draw_framebuffer.traits
    key = (switches, state.raster, topology, views, material_arrays, state.core, traits)
    variants = (user or state.fixed).variants
    found = variants.get(key)
    if found is None:
        features = select.draw_features(
            switches,
            _shaders(state),
            _samplers(state),
            state.raster,
            topology,
            material_arrays,
            state.core,
        )
        features = select.for_framebuffer(features, switches, state.raster, traits)
        found = remember(variants, key, _variant(state, features))
    if user and found is not user:
        found.follow(user)
    return found


def pixel_executable(state: State, shaders: tuple[CompiledShader, ...]) -> Executable:
    """The fragment stage for a pixel rectangle. `shaders` are library shaders: a whole vertex
    stage, and a fragment shader that defines `void __pixel_source()`."""
    switches, traits = state.fixed.switches, state.draw_framebuffer.traits
    key = (switches, _views(state), shaders, traits)
    user, variants = state.executable, (state.executable or state.fixed).variants
    found = variants.get(key)
    if found is None:
        features = select.pixel_features(switches, _shaders(state), _samplers(state))
        features = select.for_framebuffer(features, switches, state.raster, traits)
        found = remember(variants, key, _variant(state, features, shaders))
    if user:
        found.follow(user)
    return found


def capturing_executable(state: State, units: int, material_arrays: bool) -> Executable:
    """The vertex stage alone, with its results and `units` sets of coordinates as varyings."""
    features = select.capture_features(
        state.fixed.switches, _shaders(state), units, material_arrays
    )
    found = _variant(state, features)
    if state.executable:
        found.follow(state.executable)
    return found


def _shaders(state: State) -> tuple[CompiledShader, ...]:
    return state.executable.shaders if state.executable else ()


def _views(state: State) -> tuple[bool | None, ...]:
    """For each enabled unit, whether its texture compares, or None if it is incomplete."""
    bound = state.textures.sampled
    return tuple(
        [
            None if base_format(bound[slot]) is None else compares(bound[slot])
            for slot in state.fixed.switches.texture_slots
        ]
    )


def _samplers(state: State) -> Samplers:
    units = zip(state.fixed.switches.texture_units, _views(state), strict=True)
    return {
        unit: SamplerType(target, shadow=view and target not in _NO_SHADOWS)
        for (unit, target), view in units
        if view is not None
    }


def _variant(
    state: State, features: Features, extra: tuple[CompiledShader, ...] = ()
) -> Executable:
    user = state.executable
    if user and features == Features():
        return user
    variants = (user or state.fixed).variants
    found = variants.get((features, extra))
    if found is None:
        found = remember(variants, (features, extra), link_variant(user, features, extra))
    return found


def link_variant(
    user: Executable | None, features: Features, extra: tuple[CompiledShader, ...]
) -> Executable:
    if user:
        dropped = Stage.VERTEX if features.pixel_source else features.captured and Stage.FRAGMENT
        shaders = tuple(
            s for s in user.shaders if not dropped or s.stage not in (dropped, Stage.GEOMETRY)
        )
        ports = _locations(user.program.attributes), _locations(user.program.outputs)
        # A geometry shader runs once, for both the rasterizer and transform feedback.
        feedback = (
            user.program.feedback.names if user.program.geometry and not dropped else NO_FEEDBACK
        )
        variant = Executable(link_with(features, shaders + extra, *ports, feedback), shaders)
    else:
        variant = Executable(link_with(features, extra))
    units = {f"__texture{unit}": unit for unit, _, _ in features.texture_units}
    for name, index in variant.library_samplers.items():
        variant.set_units(index, [units.get(name, _SPARE_UNIT)])
    if features.fixed_vertex or features.derived_point_size:
        variant.writes_point_size = features.derived_point_size
    return variant


def _locations(ports: tuple[Port, ...]) -> Locations:
    return tuple((port.name, port.location) for port in ports)
