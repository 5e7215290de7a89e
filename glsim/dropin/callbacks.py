"""Gives Python functions addresses that C can call."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from glsim.dropin.failures import CALLBACK_FILE, raise_in_caller

type CType = Any  # a ctypes type, or None for void


def as_callback(function: Callable[..., Any]) -> Callable[..., Any]:
    """If it raises, C gets 0 and the Python code that called C gets the exception."""

    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments) or 0
        except BaseException as error:
            raise_in_caller(error)
            return 0

    call.__code__ = call.__code__.replace(co_filename=CALLBACK_FILE)
    return call


def address_of_function(function: Callable[..., Any], result: CType, *parameters: CType) -> int:
    """`function` must be compiled from CALLBACK_FILE, and let no exception out."""
    callback = ctypes.CFUNCTYPE(result, *parameters)(function)
    _keep_for_ever(callback)
    return ctypes.c_size_t.from_buffer(callback).value


@cache
def address_of_text(text: bytes) -> int:
    """For a `const char *` result, which its caller may keep."""
    memory = ctypes.create_string_buffer(text)
    _keep_for_ever(memory)
    return ctypes.addressof(memory)


def _keep_for_ever(item: object) -> None:
    """Destructors call OpenGL while Python clears its modules."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(item))


class Exports(dict[str, int]):
    """The addresses of a library's functions, by name."""

    def add[F: Callable[..., Any]](self, result: CType, *parameters: CType) -> Callable[[F], F]:
        """Exports a function under its own name, with these C types."""

        def decorate(function: F) -> F:
            address = address_of_function(as_callback(function), result, *parameters)
            self[function.__name__] = address
            return function

        return decorate
