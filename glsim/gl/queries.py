"""Query objects, and rendering on the condition of one. Each target is a row of a table."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from glsim.errors import InvalidOperation, InvalidValue
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, enum_name
from glsim.gl.entry import entry
from glsim.gl.memory import Data, as_names
from glsim.gl.naming import check_new_name, generate_names
from glsim.gl.tables import EXTENSIONS, add_queries, answer
from glsim.pipeline.storage import Image, Layout
from glsim.state.machine import State
from glsim.state.modes import Detour
from glsim.state.queries import Query


class QueryTarget(NamedTuple):
    """`end` takes what `begin` returned. It gives the result, or the counter that will hold it."""

    bits: int
    begin: Callable[[State], Any]
    end: Callable[[State, Any], int | Image]


def _count_into(state: State, counter: Image | None) -> None:
    state.queries.counter = counter
    state.draw_framebuffer.count_samples(counter)


def _begin_counting(state: State) -> Image:
    _count_into(state, counter := Image(Layout.UINT, 1))
    return counter


def _end_counting(state: State, counter: Image) -> Image:
    _count_into(state, None)
    return counter


def _time_when_finished(state: State) -> int:
    state.queue.finish()
    return time.monotonic_ns()


QUERY_TARGETS = {
    c.GL_SAMPLES_PASSED: QueryTarget(32, _begin_counting, _end_counting),
    c.GL_ANY_SAMPLES_PASSED: QueryTarget(1, _begin_counting, _end_counting),
    c.GL_TIME_ELAPSED: QueryTarget(
        64, _time_when_finished, lambda state, start: _time_when_finished(state) - start
    ),
}
_OCCLUSION = (c.GL_SAMPLES_PASSED, c.GL_ANY_SAMPLES_PASSED)  # only one of them may be active
_CONDITION_MODES = range(c.GL_QUERY_WAIT, c.GL_QUERY_BY_REGION_NO_WAIT + 1)


def _bits(target: int) -> int:
    return 64 if target == c.GL_TIMESTAMP else choose(QUERY_TARGETS, target, "target").bits


def _end(state: State, query: Query) -> None:
    query.result = QUERY_TARGETS[query.target].end(state, query.token)
    del state.queries.active[query.target]


def _check_ended(state: State, query: Query | None) -> None:
    if query and state.queries.active.get(query.target) is query:
        raise InvalidOperation(f"query {query.name} is still active. Call glEndQuery first.")


def _check_can_run(state: State, target: int, id: int) -> None:
    names = state.queries.names
    if id == 0:
        raise InvalidOperation("`id` is 0, which names no query. Get a name from glGenQueries.")
    check_new_name(names, id, must_be_generated=state.core)
    earlier = names.objects.get(id)
    _check_ended(state, earlier)
    if earlier and earlier.target != target:
        raise InvalidOperation(f"query {id} is a {enum_name(earlier.target)} query.")


def _result(state: State, query: Query) -> int:
    if isinstance(query.result, Image):
        query.result = int(state.queue.read(query.result).item())
    return min(query.result, (1 << _bits(query.target)) - 1)


@entry()
def glGenQueries(state: State, n: int, ids: Data = None) -> Any:
    """Returns one name, or an array of several."""
    return generate_names(state.queries.names, n, ids)


@entry()
def glDeleteQueries(state: State, n: Data, ids: Data = None) -> None:
    """Deleting an active query ends it."""
    for name in as_names(n, ids, "ids"):
        query = state.queries.names.remove(name)
        if query and state.queries.active.get(query.target) is query:
            _end(state, query)


@entry()
def glIsQuery(state: State, id: int) -> bool:
    return id in state.queries.names.objects


@entry(listable=True)
def glBeginQuery(state: State, target: int, id: int) -> None:
    """GL_TIME_ELAPSED waits for the queue, here and at glEndQuery, and reads the host's clock."""
    row, queries = choose(QUERY_TARGETS, target, "target"), state.queries
    for rival in _OCCLUSION if target in _OCCLUSION else (target,):
        _check_ended(state, queries.active.get(rival))
    _check_can_run(state, target, id)
    if queries.condition and queries.condition.name == id:
        raise InvalidOperation(f"query {id} is the condition. Call glEndConditionalRender first.")
    queries.active[target] = queries.names.add(id, Query(id, target, row.begin(state)))


@entry(listable=True)
def glEndQuery(state: State, target: int) -> None:
    choose(QUERY_TARGETS, target, "target")
    query = state.queries.active.get(target)
    if query is None:
        raise InvalidOperation(f"no {enum_name(target)} query is active. Call glBeginQuery first.")
    _end(state, query)


@entry(listable=True)
def glQueryCounter(state: State, id: int, target: int) -> None:
    """It waits for the queue, and reads the host's clock."""
    if target != c.GL_TIMESTAMP:
        raise bad_enum(target, "target", [c.GL_TIMESTAMP])
    _check_can_run(state, target, id)
    state.queries.names.add(id, Query(id, target, result=_time_when_finished(state)))


@entry()
def glGetQueryiv(state: State, target: int, pname: int, params: Data = None) -> Any:
    query = state.queries.active.get(target)
    values = {
        c.GL_CURRENT_QUERY: query.name if query else 0,
        c.GL_QUERY_COUNTER_BITS: _bits(target),
    }
    return answer(choose(values, pname, "pname"), np.int32, params)


class _Results:
    def __init__(self, dtype: type) -> None:
        self.dtype = dtype

    def get(self, state: State, id: int, pname: int, params: Data = None) -> Any:
        """A result is always available: asking for it runs the commands that are waiting."""
        query = state.queries.names.objects.get(id)
        if query is None:
            raise InvalidOperation(f"query {id} has never begun, so it has no result.")
        _check_ended(state, query)
        if pname == c.GL_QUERY_RESULT_AVAILABLE:
            return answer(True, self.dtype, params)
        if pname != c.GL_QUERY_RESULT:
            raise bad_enum(pname, "pname", (c.GL_QUERY_RESULT, c.GL_QUERY_RESULT_AVAILABLE))
        return answer(_result(state, query), self.dtype, params)


glGetQueryObjectiv = entry("glGetQueryObjectiv")(_Results(np.int32).get)
glGetQueryObjectuiv = entry("glGetQueryObjectuiv")(_Results(np.uint32).get)
glGetQueryObjecti64v = entry("glGetQueryObjecti64v")(_Results(np.int64).get)
glGetQueryObjectui64v = entry("glGetQueryObjectui64v")(_Results(np.uint64).get)


@entry(listable=True)
def glBeginConditionalRender(state: State, id: int, mode: int) -> None:
    """Every mode waits for the result, so that the picture never depends on timing."""
    queries = state.queries
    if queries.condition:
        raise InvalidOperation("conditional rendering has begun. Call glEndConditionalRender.")
    query = queries.names.objects.get(id)
    if query is None:
        raise InvalidValue(f"query {id} has never begun, so it has no result.")
    if mode not in _CONDITION_MODES:
        raise bad_enum(mode, "mode", _CONDITION_MODES)
    if query.target not in _OCCLUSION:
        raise InvalidOperation(f"query {id} counts no samples: it is {enum_name(query.target)}.")
    _check_ended(state, query)
    if not _result(state, query):
        state.detours.add(Detour.CONDITION)
    queries.condition = query


@entry(listable=True)
def glEndConditionalRender(state: State) -> None:
    if state.queries.condition is None:
        raise InvalidOperation("there is no glBeginConditionalRender to end.")
    state.queries.condition = None
    state.detours.discard(Detour.CONDITION)


add_queries({c.GL_TIMESTAMP: lambda state: time.monotonic_ns()})
EXTENSIONS.extend(["GL_ARB_occlusion_query2", "GL_ARB_timer_query"])
