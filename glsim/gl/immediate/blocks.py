"""glBegin, glEnd, and the rectangles that stand for a whole block."""

from collections.abc import Callable

from glsim.gl.checks import bad_enum, choose
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_numbers
from glsim.pipeline.geometry import Topology
from glsim.state.dispatch import Effect
from glsim.state.immediate.blocks import begin, end
from glsim.state.immediate.current import add_vertex
from glsim.state.immediate.meshes import Drawing
from glsim.state.immediate.recording import Recording
from glsim.state.machine import State
from glsim.state.modes import MODES
from glsim.state.stages.draw import check_mode


def _recording(state: State) -> Recording:
    assert state.immediate.recording
    return state.immediate.recording


def _record_begin(state: State, mode: int) -> None:
    _recording(state).begin(choose(MODES, mode, "mode"))


@entry(listable=True, effect=Effect.GEOMETRY, record=_record_begin)
def glBegin(state: State, mode: int) -> None:
    if mode not in MODES:
        raise bad_enum(mode, "mode")
    if state.detours:
        check_mode(state, MODES[mode])
    begin(state, MODES[mode])


def _record_end(state: State) -> None:
    _recording(state).end()


@entry(listable=True, in_primitive=True, effect=Effect.GEOMETRY, record=_record_end)
def glEnd(state: State) -> None:
    end(state)


def _add_corners(state: State, x1: float, y1: float, x2: float, y2: float) -> None:
    for x, y in ((x1, y1), (x2, y1), (x2, y2), (x1, y2)):
        add_vertex(state, x, y)


def _rect(state: State, x1: float, y1: float, x2: float, y2: float) -> None:
    begin(state, Topology.POLYGON)
    _add_corners(state, x1, y1, x2, y2)
    end(state)


def _record_rect(state: State, *corners: float) -> Drawing | None:
    recording = _recording(state)
    if recording.in_block:
        return lambda state: _rect(state, *corners)  # which will be refused
    recording.begin(Topology.POLYGON)
    _add_corners(recording.scratch, *corners)
    recording.end()
    return None


def _scalars(suffix: str) -> Callable[[float, float, float, float], None]:
    name = f"glRect{suffix}"
    return entry(name, listable=True, effect=Effect.GEOMETRY, record=_record_rect)(_rect)


def _vectors(suffix: str, dtype: str) -> Callable[[Data, Data], None]:
    def corners(v1: Data, v2: Data) -> list[float]:
        return [*as_numbers(v1, "v1", 2, dtype).tolist(), *as_numbers(v2, "v2", 2, dtype).tolist()]

    def rect(state: State, v1: Data, v2: Data) -> None:
        _rect(state, *corners(v1, v2))

    def record(state: State, v1: Data, v2: Data) -> Drawing | None:
        return _record_rect(state, *corners(v1, v2))

    return entry(f"glRect{suffix}v", listable=True, effect=Effect.GEOMETRY, record=record)(rect)


glRects = _scalars("s")
glRecti = _scalars("i")
glRectf = _scalars("f")
glRectd = _scalars("d")
glRectsv = _vectors("s", "i2")
glRectiv = _vectors("i", "i4")
glRectfv = _vectors("f", "f4")
glRectdv = _vectors("d", "f8")
