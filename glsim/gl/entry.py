"""Makes the public functions. Every call takes the same steps: convert the scalar arguments, find
the thread's context, go through its dispatch table, and name the function in an error."""

import ctypes
import operator
import threading
from collections.abc import Callable
from functools import WRAPPER_ASSIGNMENTS, cache, wraps
from numbers import Real
from types import FunctionType
from typing import Any, Concatenate, Protocol

import numpy as np

from glsim.errors import ArgumentError, CallError, NoContext
from glsim.gl.registry import COMMANDS
from glsim.state.dispatch import ENTRIES, Effect, Entry, Handler, Recorder
from glsim.state.machine import State


class _Missing:
    @property
    def dispatch(self) -> None:
        raise NoContext(
            "no context is current in this thread. Call it inside "
            "`with glsim.Context(width, height):`, or after a context's make_current()."
        )


NO_STATE = _Missing()


class _Current(threading.local):
    state: State | _Missing = NO_STATE


current = _Current()


class Decorator(Protocol):
    def __call__[**P, R](self, handler: Callable[Concatenate[State, P], R]) -> Callable[P, R]: ...


def entry(
    name: str = "",
    *,
    listable: bool = False,
    in_primitive: bool = False,
    effect: Effect = Effect.STATE,
    record: Recorder | None = None,
) -> Decorator:
    """Turns `handler(state, ...)` into the GL function that has its name, or `name`.

    Parameters have the registry's names. One annotated `int` or `float` reaches the handler as
    exactly that type. The handler may be a bound method, whose object tells spellings apart.

    A display list keeps a listable call with copies of its arrays. Where the call depends on more
    than that, such as the pixel store, `record(state, ...)` takes what it needs at once, and
    returns the function of the state that the list will run. A GLError from it waits until then.
    """

    def decorate(handler: Any) -> Any:
        function = getattr(handler, "__func__", handler)
        code = function.__code__
        parameters = code.co_varnames[1 if function is handler else 2 : code.co_argcount]
        public_name = name or function.__name__
        core = COMMANDS[public_name].core
        item = Entry(public_name, parameters, handler, listable, in_primitive, core, effect, record)
        if ENTRIES.setdefault(item.name, item) is not item:
            raise ValueError(f"{item.name} is defined twice")
        return _public_function(item, function)

    return decorate


def in_place_of(function: Handler) -> Callable[[Handler], Handler]:
    """For a public function that differs from its entry point, as PyOpenGL's differs from C's."""
    return wraps(function, (*WRAPPER_ASSIGNMENTS, "__annotations__"))


def _public_function(item: Entry, function: Any) -> Handler:
    annotations = function.__annotations__
    kinds = tuple(_KINDS.get(annotations[parameter], "") for parameter in item.parameters)
    public = _template(kinds)(item.name)
    code = public.__code__
    names = item.parameters + code.co_varnames[len(kinds) :]
    public.__code__ = code.replace(co_name=item.name, co_varnames=names)
    public.__name__ = public.__qualname__ = item.name
    public.__module__, public.__doc__ = "glsim.gl", function.__doc__
    public.__defaults__ = function.__defaults__
    public.__annotations__ = {key: annotations[key] for key in (*item.parameters, "return")}
    return public


_KINDS: dict[object, str] = {int: "int", float: "float", int | None: "int | None"}

_CONVERSIONS = {
    "int": "if type({0}) is not int: {0} = to_int({0}, name, {1})",
    "int | None": "if {0} is not None: {0} = to_int({0}, name, {1})",
    "float": "if type({0}) is not float: "
    "{0} = float({0}) if type({0}) is int else to_float({0}, name, {1})",
    "": "",
}

_TEMPLATE = """
def make(name):
    def call({arguments}):
        try:
            {conversions}
            state = current.state
            return state.dispatch[name](state, {arguments})
        except CallError as error:
            error.function = name
            raise
    return call
"""


@cache
def _template(kinds: tuple[str, ...]) -> Callable[[str], FunctionType]:
    """Compiled for each list of types: passing on `*args` would cost more than most handlers."""
    arguments = [f"a{index}" for index in range(len(kinds))]
    lines = [_CONVERSIONS[kind].format(f"a{index}", index) for index, kind in enumerate(kinds)]
    conversions = ("\n" + " " * 12).join(lines)
    source = _TEMPLATE.format(arguments=", ".join(arguments), conversions=conversions)
    scope: dict[str, Any] = {}
    exec(compile(source, "<glsim.gl>", "exec"), _GLOBALS, scope)
    make: Callable[[str], FunctionType] = scope["make"]
    return make


def scalar(value: Any) -> Any:
    """The number inside a ctypes scalar or a one-element array, or else the value itself."""
    if isinstance(value, ctypes._SimpleCData):
        return value.value
    if isinstance(value, np.bool_ | np.ndarray) and value.size == 1:
        return value.item()
    return value


def _to_int(value: Any, function: str, index: int) -> int:
    try:
        return operator.index(value)
    except TypeError:
        if isinstance(number := scalar(value), int):
            return int(number)
    raise _wrong_type(value, function, index, "an integer")


def _to_float(value: Any, function: str, index: int) -> float:
    if isinstance(value, np.floating) or isinstance(value := scalar(value), Real):
        return float(value)
    raise _wrong_type(value, function, index, "a number")


def _wrong_type(value: Any, function: str, index: int, wanted: str) -> ArgumentError:
    parameter = ENTRIES[function].parameters[index]
    return ArgumentError(f"`{parameter}` must be {wanted}, not {type(value).__name__}.")


_GLOBALS = {"current": current, "CallError": CallError, "to_int": _to_int, "to_float": _to_float}
