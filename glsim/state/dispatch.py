"""The table through which a context reaches its entry points.

A mode that changes what every call does (tracing, error flags, compiling a display list, being
between glBegin and glEnd) is a `Layer`. Turning one on swaps the table, so it costs nothing
while it is off.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple, NoReturn

from glsim.errors import InvalidOperation

type Handler = Callable[..., Any]  # takes the State, then the call's arguments by position
type Recorder = Callable[..., Callable[[Any], object] | None]  # takes the same; gives any replay


class Effect(Enum):
    """What a call may do to the glBegin blocks around it."""

    STATE = auto()  # anything, so the next block looks at the state again
    GEOMETRY = auto()  # adds blocks or vertices, and changes no state but the current values
    VERTEX = auto()  # adds a vertex or sets a current value, from arguments or vertex arrays


class Entry(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    handler: Handler
    listable: bool  # whether a display list records it
    in_primitive: bool  # whether it is legal between glBegin and glEnd
    core: bool  # whether the core profile has it
    effect: Effect
    record: Recorder | None  # how a display list keeps it, if copying its arrays will not do


ENTRIES: dict[str, Entry] = {}


@dataclass(frozen=True, eq=False)
class Layer:
    """`wrap(entry, inner)` gives the handler to call in place of `inner`, or `inner` itself.

    Tables are shared by all contexts, so a layer is a constant and keeps its data in the State.
    The layer of the highest `order` sees a call first.
    """

    order: int
    wrap: Callable[[Entry, Handler], Handler]


class _Toggled(dict[Layer, "Dispatch"]):
    def __init__(self, layers: frozenset[Layer]) -> None:
        self.layers = layers

    def __missing__(self, layer: Layer) -> "Dispatch":
        table = self[layer] = dispatch_for(self.layers ^ {layer})
        return table


class Dispatch(dict[str, Handler]):
    """Handlers by name, each wrapped in the layers when it is first called."""

    def __init__(self, layers: frozenset[Layer]) -> None:
        self.layers = layers
        self.toggled = _Toggled(layers)  # for a layer that comes and goes with every few calls

    def __missing__(self, name: str) -> Handler:
        entry = ENTRIES[name]
        handler = entry.handler
        for layer in sorted(self.layers, key=lambda layer: layer.order):
            handler = layer.wrap(entry, handler)
        self[name] = handler
        return handler

    def adding(self, layer: Layer) -> "Dispatch":
        return dispatch_for(self.layers | {layer})

    def removing(self, layer: Layer) -> "Dispatch":
        return dispatch_for(self.layers - {layer})


@cache
def dispatch_for(layers: frozenset[Layer]) -> Dispatch:
    return Dispatch(layers)


def _refuse_in_core(state: Any, *arguments: Any) -> NoReturn:
    raise InvalidOperation("the core profile lacks this function. Use profile='compatibility'.")


CORE_PROFILE = Layer(500, lambda entry, inner: inner if entry.core else _refuse_in_core)
