"""Occlusion queries. The device counts, and nothing waits for it until a result is asked for."""

from typing import Any

import numpy as np

from glsim.errors import InvalidOperation, Unsupported
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import answer
from glsim.pipeline.storage import Image, Layout
from glsim.state.machine import State
from glsim.state.pixels.group import Query

_COUNTER_BITS = {c.GL_SAMPLES_PASSED: 32, c.GL_ANY_SAMPLES_PASSED: 1}
_LACKING = (
    c.GL_PRIMITIVES_GENERATED,
    c.GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
    c.GL_TIME_ELAPSED,
    c.GL_TIMESTAMP,
)


def _active(state: State, target: int) -> Query | None:
    if target in _LACKING:
        raise Unsupported(f"glsim does not implement {enum_name(target)} queries.")
    choose(_COUNTER_BITS, target, "target")
    query = state.pixels.active_query
    return query if query and query.target == target else None


def _activate(state: State, query: Query | None) -> None:
    state.pixels.active_query = query
    state.draw_framebuffer.count_samples(query.counter if query else None)


@entry()
def glGenQueries(state: State, n: int, ids: Data = None) -> Any:
    """Returns one name, or an array of several."""
    return generate_names(state.pixels.queries, n, ids)


@entry()
def glDeleteQueries(state: State, n: Data, ids: Data = None) -> None:
    """Deleting the active query ends it."""
    for name in as_names(n, ids, "ids"):
        if (query := state.pixels.queries.remove(name)) and query is state.pixels.active_query:
            _activate(state, None)


@entry()
def glIsQuery(state: State, id: int) -> bool:
    return id in state.pixels.queries.objects


@entry(listable=True)
def glBeginQuery(state: State, target: int, id: int) -> None:
    _active(state, target)
    queries = state.pixels.queries
    if active := state.pixels.active_query:
        raise InvalidOperation(f"query {active.name} is still active. Call glEndQuery first.")
    if id == 0:
        raise InvalidOperation("`id` is 0, which names no query. Get a name from glGenQueries.")
    check_new_name(queries, id, must_be_generated=state.core)
    if (earlier := queries.objects.get(id)) and earlier.target != target:
        raise InvalidOperation(f"query {id} is a {enum_name(earlier.target)} query.")
    _activate(state, queries.add(id, Query(id, target, Image(Layout.UINT, 1))))


@entry(listable=True)
def glEndQuery(state: State, target: int) -> None:
    if _active(state, target) is None:
        raise InvalidOperation(f"no {enum_name(target)} query is active. Call glBeginQuery first.")
    _activate(state, None)


@entry()
def glGetQueryiv(state: State, target: int, pname: int, params: Data = None) -> Any:
    query = _active(state, target)
    values = {
        c.GL_CURRENT_QUERY: query.name if query else 0,
        c.GL_QUERY_COUNTER_BITS: _COUNTER_BITS[target],
    }
    return answer(choose(values, pname, "pname"), np.int32, params)


class _Results:
    def __init__(self, dtype: type) -> None:
        self.dtype = dtype

    def get(self, state: State, id: int, pname: int, params: Data = None) -> Any:
        """A result is always available: asking for it runs the commands that are waiting."""
        query = state.pixels.queries.objects.get(id)
        if query is None:
            raise InvalidOperation(f"query {id} has never begun, so it has no result.")
        if query is state.pixels.active_query:
            raise InvalidOperation(f"query {id} is still active. Call glEndQuery first.")
        if pname == c.GL_QUERY_RESULT_AVAILABLE:
            return answer(True, self.dtype, params)
        if pname != c.GL_QUERY_RESULT:
            raise bad_enum(pname, "pname", (c.GL_QUERY_RESULT, c.GL_QUERY_RESULT_AVAILABLE))
        if query.samples is None:
            query.samples = state.queue.read(query.counter).item()
        return answer(min(query.samples, 2 ** _COUNTER_BITS[query.target] - 1), self.dtype, params)


glGetQueryObjectiv = entry("glGetQueryObjectiv")(_Results(np.int32).get)
glGetQueryObjectuiv = entry("glGetQueryObjectuiv")(_Results(np.uint32).get)
glGetQueryObjecti64v = entry("glGetQueryObjecti64v")(_Results(np.int64).get)
glGetQueryObjectui64v = entry("glGetQueryObjectui64v")(_Results(np.uint64).get)
