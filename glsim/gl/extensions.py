"""What the extensions that became parts of OpenGL have beyond it: suffixed names, and queries."""

from collections.abc import Mapping

from glsim.gl import constants as c
from glsim.gl.registry import EXTENSION_NAMES
from glsim.gl.tables import add_queries
from glsim.pipeline.formats import ComponentType, InternalFormat
from glsim.pipeline.storage import Layout
from glsim.state.machine import State


def extension_names(functions: Mapping[str, object]) -> dict[str, object]:
    """GL_TEXTURE0_ARB is a number, and glActiveTextureARB is glActiveTexture itself."""
    return {
        name: functions[meaning] if isinstance(meaning, str) else meaning
        for names in EXTENSION_NAMES.values()
        for name, meaning in names.items()
    }


def _drawn_formats(state: State) -> list[InternalFormat]:
    framebuffer = state.draw_framebuffer
    return list(filter(None, map(framebuffer.format_of, framebuffer.draw_buffers)))


def _signed_components(state: State) -> list[bool]:
    signed = [
        each
        for each in _drawn_formats(state)[:1]
        if each.is_signed or each.layout in (Layout.FLOAT16, Layout.FLOAT32)
    ]
    return [any(each.color_mask >> channel & 1 for each in signed) for channel in range(4)]


add_queries(
    {
        c.GL_RGBA_SIGNED_COMPONENTS_EXT: _signed_components,
        c.GL_RGBA_FLOAT_MODE_ARB: lambda state: any(
            each.type is ComponentType.FLOAT for each in _drawn_formats(state)
        ),
        c.GL_RGBA_INTEGER_MODE_EXT: lambda state: any(
            each.is_integer for each in _drawn_formats(state)
        ),
        c.GL_FRAMEBUFFER_SRGB_CAPABLE_EXT: lambda state: any(
            each.layout is Layout.SRGB8 for each in _drawn_formats(state)
        ),
    }
)
