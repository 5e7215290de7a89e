"""Stand-ins for the functions of OpenGL that glsim does not have."""

from collections.abc import Callable
from typing import NoReturn

from glsim.errors import Unsupported
from glsim.gl.registry import COMMANDS
from glsim.state.dispatch import ENTRIES


def lacking_functions() -> dict[str, Callable[..., NoReturn]]:
    return {name: _stand_in(name) for name in COMMANDS if name not in ENTRIES}


def _stand_in(name: str) -> Callable[..., NoReturn]:
    def call(*arguments: object, **keywords: object) -> NoReturn:
        error = Unsupported(f"glsim lacks this function of OpenGL {COMMANDS[name].version}.")
        error.function = name
        raise error

    call.__name__ = call.__qualname__ = name
    return call
