"""The state that shaders read as built-in uniforms. A state group adds its own rows."""

from collections.abc import Callable
from struct import Struct

from glsim.errors import Unsupported
from glsim.state.machine import State

_float = Struct("f").pack
_bool = Struct("I").pack


class _Table(dict[str, Callable[[State], bytes]]):
    def __missing__(self, name: str) -> Callable[[State], bytes]:
        raise Unsupported(f"the program reads {name}, which glsim cannot supply.")


# Each row gives the uniform's words. It runs at every draw of a program that reads it. An array's
# row gives all of its elements, of which the program may take only the first.
BUILTIN_UNIFORMS = _Table(
    {
        "gl_DepthRange.near": lambda state: _float(state.dynamic.depth_range[0]),
        "gl_DepthRange.far": lambda state: _float(state.dynamic.depth_range[1]),
        "gl_DepthRange.diff": lambda state: _float(
            state.dynamic.depth_range[1] - state.dynamic.depth_range[0]
        ),
        "__target_height": lambda state: _float(state.draw_framebuffer.target.height),
        "__point_origin_lower_left": lambda state: _bool(state.point_origin_lower_left),
    }
)
