"""Makes a Draw from the current state. This runs for every draw call, so each part is a look-up
keyed on the identities of immutable pieces of state."""

from dataclasses import replace

from glsim.errors import InvalidOperation
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry
from glsim.pipeline.state import BlendFactor, BlendState
from glsim.pipeline.texture import TextureBinding
from glsim.state.builtin_uniforms import connect
from glsim.state.executable import Executable
from glsim.state.fixed import uniforms as uniforms  # adds its rows
from glsim.state.fixed.variants import executable_for as executable_for
from glsim.state.framebuffers.traits import Traits
from glsim.state.machine import State
from glsim.state.resolve import resolve_pipeline
from glsim.state.sampling import MAX_LOD_BIAS, texture_set

_new = tuple.__new__  # takes a third of the time of a named tuple's own constructor


def make_draw(
    state: State,
    executable: Executable,
    geometry: Geometry,
    textures: tuple[TextureBinding, ...] | None = None,
) -> Draw:
    """`textures` takes the place of those that the program's units hold."""
    framebuffer, program = state.draw_framebuffer, executable.program
    target = framebuffer.target
    key = (state.raster, state.depth_stencil, state.blend, framebuffer.traits)
    pipeline = executable.pipelines.get(key)
    if pipeline is None:
        pipeline = resolve_pipeline(executable, *key)
        _check_second_source(pipeline.blend, framebuffer.traits)
        executable.pipelines[key] = pipeline

    if textures is None:
        textures = _textures(state, executable) if executable.units else ()

    values = executable.values
    feeds = executable.feeds
    for feed in connect(executable) if feeds is None else feeds:
        source = feed.source(state)
        if source is not feed.last and source != feed.last:
            for pack, where, size in feed.rows:
                values[where] = pack(source)[:size]
            feed.last = source

    constants = b""
    if None in geometry.input.arrays:
        current = state.current_values
        constants = b"".join([current[location] for location in program.locations])

    fields = (pipeline, state.dynamic, target, geometry, textures, bytes(values), constants)
    return _new(Draw, fields)


def _check_second_source(blend: BlendState, traits: Traits) -> None:
    factors = (blend.source_rgb, blend.destination_rgb, blend.source_alpha, blend.destination_alpha)
    if max(factors) >= BlendFactor.SRC1_COLOR and traits.channels >> 4 and not traits.mirrored:
        raise InvalidOperation("a GL_SRC1_* blend factor allows only draw buffer 0 to be in use.")


def _textures(state: State, executable: Executable) -> tuple[TextureBinding, ...]:
    units, slots = state.textures, executable.texture_slots or executable.find_texture_slots()
    bound = units.bound
    textures = [bound[slot] for slot in slots]
    state.residency.use(textures)
    drawn = state.draw_framebuffer.drawn_textures
    is_looped = drawn and not drawn.isdisjoint(textures)
    if units.samplers:
        textures = [units.sampled[slot] for slot in slots]
    key = (executable.reads, units.seamless, *textures)
    bindings = textures[0].sets.get(key) or texture_set(key)
    if is_looped:
        bindings = state.draw_framebuffer.isolate(bindings)
    if biases := state.fixed.lod_biases:
        return tuple(map(_biased, bindings, map(biases.get, executable.units)))
    return bindings


def _biased(binding: TextureBinding, bias: float | None) -> TextureBinding:
    """Adds a texture unit's level-of-detail bias to its texture's."""
    if bias is None:
        return binding
    total = max(-MAX_LOD_BIAS, min(binding.sampler.lod_bias + bias, MAX_LOD_BIAS))
    return replace(binding, sampler=binding.sampler._replace(lod_bias=total))
