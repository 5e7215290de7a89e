"""The state that shaders read as built-in uniforms. A state group adds its own rows.

Rows share a source: `source(state)` gives a value that never changes, and each row's `pack` turns
that into words. A draw packs again only the sources that differ from its program's last draw.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from struct import Struct
from typing import Any, NamedTuple

from glsim.errors import Unsupported
from glsim.state.executable import Executable, Feed, Pack
from glsim.state.machine import State


class _Row(NamedTuple):
    source: Callable[[State], Any]
    pack: Pack
    by_element: bool


_ROWS: dict[str, _Row] = {}


def add_uniforms(source: Callable[[State], Any], rows: Mapping[str, Pack]) -> None:
    """A row may give more words than a program takes, as for an array that it reads part of."""
    _ROWS.update({name: _Row(source, pack, False) for name, pack in rows.items()})


def add_arrays(source: Callable[[State], Sequence[Any]], rows: Mapping[str, Pack]) -> None:
    """Arrays whose source has an item for each element. A row packs one item."""
    _ROWS.update({name: _Row(source, pack, True) for name, pack in rows.items()})


def connect(executable: Executable) -> list[Feed]:
    """Groups a program's built-in uniforms by their sources. Each uniform block is a source."""
    feeds: dict[object, Feed] = {}
    for name, where, length in executable.builtins:
        if name not in _ROWS:
            raise Unsupported(f"the program reads {name}, which glsim cannot supply.")
        source, pack, by_element = _ROWS[name]
        pack = partial(_pack_elements, pack, length) if by_element else pack
        feed = feeds.setdefault(source, Feed(source))
        feed.rows.append((pack, where, where.stop - where.start))
    executable.feeds = [*feeds.values(), *executable.block_feeds()]
    return executable.feeds


def _pack_elements(pack: Pack, length: int, items: Sequence[Any]) -> bytes:
    return b"".join(map(pack, items[:length]))


def floats(*values: float) -> bytes:
    """Rounded to binary32, where too large a value becomes infinite."""
    return array("f", values).tobytes()


def ints(*values: int) -> bytes:
    return array("i", values).tobytes()


_pack_matrix = Struct("16f").pack


def matrix_words(matrix: Sequence[float]) -> bytes:
    try:
        return _pack_matrix(*matrix)  # quicker than `floats`
    except OverflowError:
        return floats(*matrix)


add_uniforms(
    attrgetter("dynamic.depth_range"),
    {
        "gl_DepthRange.near": lambda depths: floats(depths[0]),
        "gl_DepthRange.far": lambda depths: floats(depths[1]),
        "gl_DepthRange.diff": lambda depths: floats(depths[1] - depths[0]),
    },
)
add_uniforms(attrgetter("draw_framebuffer.target.height"), {"__target_height": floats})
add_uniforms(attrgetter("point_origin_lower_left"), {"__point_origin_lower_left": ints})
