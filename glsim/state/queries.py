"""Query objects and fences."""

from dataclasses import dataclass, field
from typing import Any

from glsim.pipeline.storage import Image
from glsim.state.names import Names


@dataclass(slots=True, eq=False)
class Query:
    """Each run is a new one, so that no run waits for an earlier one."""

    name: int
    target: int
    token: Any = None  # what its target needs to end it
    result: int | Image = 0  # a counter on the device, until it has been read


@dataclass(slots=True, eq=False)
class Queries:
    names: Names[Query] = field(default_factory=lambda: Names("query"))
    active: dict[int, Query] = field(default_factory=dict)  # by target
    counter: Image | None = None  # of the occlusion query that is active
    condition: Query | None = None  # of conditional rendering


@dataclass(slots=True, eq=False)
class Fence:
    name: int
    signaled: bool = False
