"""glBegin, glEnd, and the rectangles that stand for a whole block."""

from glsim.gl.checks import bad_enum, from_enum
from glsim.gl.entry import Decorator, entry
from glsim.gl.memory import Data, as_numbers
from glsim.pipeline.geometry import Topology
from glsim.state.dispatch import Effect
from glsim.state.immediate.blocks import begin, end
from glsim.state.immediate.current import add_vertex
from glsim.state.machine import State

_TOPOLOGIES = {from_enum(topology): topology for topology in Topology}


@entry(listable=True, effect=Effect.GEOMETRY)
def glBegin(state: State, mode: int) -> None:
    if mode not in _TOPOLOGIES:
        raise bad_enum(mode, "mode", group="PrimitiveType")
    begin(state, _TOPOLOGIES[mode])


@entry(listable=True, in_primitive=True, effect=Effect.GEOMETRY)
def glEnd(state: State) -> None:
    end(state)


def _rect(state: State, x1: float, y1: float, x2: float, y2: float) -> None:
    begin(state, Topology.POLYGON)
    for x, y in ((x1, y1), (x2, y1), (x2, y2), (x1, y2)):
        add_vertex(state, x, y)
    end(state)


class _Corners:
    def __init__(self, dtype: str) -> None:
        self.dtype = dtype

    def rect(self, state: State, v1: Data, v2: Data) -> None:
        x1, y1 = as_numbers(v1, "v1", 2, self.dtype).tolist()
        _rect(state, x1, y1, *as_numbers(v2, "v2", 2, self.dtype).tolist())


def _rect_entry(suffix: str) -> Decorator:
    return entry(f"glRect{suffix}", listable=True, effect=Effect.GEOMETRY)


glRects = _rect_entry("s")(_rect)
glRecti = _rect_entry("i")(_rect)
glRectf = _rect_entry("f")(_rect)
glRectd = _rect_entry("d")(_rect)
glRectsv = _rect_entry("sv")(_Corners("i2").rect)
glRectiv = _rect_entry("iv")(_Corners("i4").rect)
glRectfv = _rect_entry("fv")(_Corners("f4").rect)
glRectdv = _rect_entry("dv")(_Corners("f8").rect)
