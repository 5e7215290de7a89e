"""The suffixed names of the extensions that became parts of OpenGL 1.x."""

from collections.abc import Mapping

from glsim.gl.registry import EXTENSION_NAMES


def extension_names(functions: Mapping[str, object]) -> dict[str, object]:
    """GL_TEXTURE0_ARB is a number, and glActiveTextureARB is glActiveTexture itself."""
    return {
        name: functions[meaning] if isinstance(meaning, str) else meaning
        for names in EXTENSION_NAMES.values()
        for name, meaning in names.items()
    }
