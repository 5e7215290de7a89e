"""The width of lines."""

from glsim.errors import InvalidValue
from glsim.gl import constants as c
from glsim.gl.entry import entry
from glsim.gl.tables import add_constants, add_queries
from glsim.pipeline.limits import MAX_POINT_SIZE
from glsim.state.machine import State


@entry(listable=True)
def glLineWidth(state: State, width: float) -> None:
    if not width > 0:
        raise InvalidValue(f"`width` is {width}, but must be above 0.")
    state.change_dynamic(line_width=width)


add_queries({c.GL_LINE_WIDTH: lambda state: state.dynamic.line_width})
add_constants(
    {
        c.GL_LINE_WIDTH_RANGE: (1, MAX_POINT_SIZE),
        c.GL_ALIASED_LINE_WIDTH_RANGE: (1, MAX_POINT_SIZE),
    }
)
