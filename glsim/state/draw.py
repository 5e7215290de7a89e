"""Makes a Draw from the current state. This runs for every draw call, so each part is a look-up
keyed on the identities of immutable pieces of state."""

from glsim.errors import Unsupported
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import Geometry
from glsim.pipeline.texture import TextureBinding
from glsim.state.builtin_uniforms import BUILTIN_UNIFORMS
from glsim.state.executable import Executable
from glsim.state.machine import State
from glsim.state.resolve import resolve_pipeline
from glsim.state.sampling import texture_set

_new = tuple.__new__  # takes a third of the time of a named tuple's own constructor


def fixed_function(state: State) -> Executable:
    """What draws while no program is in use."""
    raise Unsupported("glsim has no fixed-function pipeline. Call glUseProgram before drawing.")


def executable_for(state: State, topology: int, material_arrays: bool = False) -> Executable:
    return state.executable or fixed_function(state)


def make_draw(state: State, executable: Executable, geometry: Geometry) -> Draw:
    target, program = state.draw_framebuffer.target, executable.program
    key = (
        state.raster,
        state.depth_stencil,
        state.blend,
        target.depth is None,
        target.stencil is None,
    )
    pipeline = executable.pipelines.get(key)
    if pipeline is None:
        pipeline = executable.pipelines[key] = resolve_pipeline(program, *key)

    textures = _textures(state, executable) if executable.units else ()

    values = executable.values
    for name, start, end in executable.builtins:
        values[start:end] = BUILTIN_UNIFORMS[name](state)[: end - start]

    constants = b""
    if None in geometry.input.arrays:
        current = state.current_values
        constants = b"".join([current[location] for location in program.locations])

    fields = (pipeline, state.dynamic, target, geometry, textures, bytes(values), constants)
    return _new(Draw, fields)


def _textures(state: State, executable: Executable) -> tuple[TextureBinding, ...]:
    bound = state.textures.bound
    textures = [bound[slot] for slot in executable.texture_slots or executable.find_texture_slots()]
    key = (executable.shadows, *textures)
    return textures[0].sets.get(key) or texture_set(key)
