"""Buffer textures."""

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.buffers import add_buffer_target
from glsim.gl.checks import bad_enum, constant
from glsim.gl.entry import entry
from glsim.gl.tables import EXTENSIONS, add_constants, add_queries
from glsim.gl.texture_levels import INTERNAL_FORMATS
from glsim.glsl.program import TextureTarget
from glsim.state.buffer_textures import MAX_TEXELS, BufferSource
from glsim.state.machine import State
from glsim.state.textures import Level, Texture

_SUFFIXES = ("8", "16", "16F", "32F", "8I", "16I", "32I", "8UI", "16UI", "32UI")
_NAMES = {base + suffix for base in ("R", "RG", "RGBA") for suffix in _SUFFIXES}
_NAMES |= {"RGB32F", "RGB32I", "RGB32UI"}


@entry()
def glTexBuffer(state: State, target: int, internalformat: int, buffer: int) -> None:
    if target != c.GL_TEXTURE_BUFFER:
        raise bad_enum(target, "target", [c.GL_TEXTURE_BUFFER])
    internal = INTERNAL_FORMATS.get(internalformat)
    if internal is None or internal.name not in _NAMES:
        raise bad_enum(internalformat, "internalformat")
    source = state.objects.buffers.objects.get(buffer)
    if buffer and source is None:
        raise InvalidOperation(f"{buffer} is not a buffer. A name becomes one when it is bound.")
    texture = state.textures.current(TextureTarget.BUFFER)
    texture.detach_buffer()
    if source:
        texture.source = BufferSource(texture, source, internal, state.queue, state.residency)
    else:
        texture.set_level(0, 0, Level.new(internal, (0, 0, 0)))
        state.residency.update(texture)


def source_name(texture: Texture) -> int:
    return texture.source.buffer.name if texture.source else 0


def _format(state: State) -> int:
    if level := state.textures.current(TextureTarget.BUFFER).levels.get((0, 0)):
        return constant(level.format.name)
    return c.GL_R8 if state.core else c.GL_LUMINANCE8


add_buffer_target(c.GL_TEXTURE_BUFFER, c.GL_TEXTURE_BUFFER_BINDING)
add_constants({c.GL_MAX_TEXTURE_BUFFER_SIZE: MAX_TEXELS})
add_queries(
    {
        c.GL_TEXTURE_BUFFER_FORMAT_ARB: _format,
        c.GL_TEXTURE_BUFFER_DATA_STORE_BINDING: lambda state: source_name(
            state.textures.current(TextureTarget.BUFFER)
        ),
    }
)
EXTENSIONS.append("GL_ARB_texture_buffer_object_rgb32")
