"""What every EGL function does: keep the thread's error, and read and write C's arrays."""

import ctypes
import threading
from collections.abc import Callable, Container, Sequence
from functools import wraps
from typing import Any

from glsim.dropin.callbacks import CType, Exports
from glsim.dropin.egl import constants as e

INT, BOOLEAN, POINTER = ctypes.c_int32, ctypes.c_uint32, ctypes.c_size_t
DISPLAY, DEVICE = 0xD150, 0xDE10  # the only handles of their kinds

EXPORTS = Exports()


class Refusal(Exception):
    """Sets the error that eglGetError gives, and the call returns false or null."""

    def __init__(self, code: int) -> None:
        self.code = code


class _Thread(threading.local):
    error = e.EGL_SUCCESS


thread = _Thread()


def export[F: Callable[..., Any]](
    result: CType, *parameters: CType, alias: str = ""
) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        @wraps(function)
        def call(*arguments: Any) -> Any:
            thread.error = e.EGL_SUCCESS
            try:
                return function(*arguments)
            except Refusal as refusal:
                thread.error = refusal.code
                return 0

        EXPORTS.add(result, *parameters)(call)
        if alias:
            EXPORTS[function.__name__ + alias] = EXPORTS[function.__name__]
        return function

    return decorate


@EXPORTS.add(INT)
def eglGetError() -> int:
    error, thread.error = thread.error, e.EGL_SUCCESS
    return error


def find[T](table: dict[int, T], key: int, error: int) -> T:
    if key not in table:
        raise Refusal(error)
    return table[key]


def read_attributes(address: int, known: Container[int]) -> dict[int, int]:
    """Pairs of a name and a value, up to EGL_NONE."""
    attributes, words, index = {}, ctypes.cast(address, ctypes.POINTER(INT)), 0
    while address and words[index] != e.EGL_NONE:
        if words[index] not in known:
            raise Refusal(e.EGL_BAD_ATTRIBUTE)
        attributes[words[index]] = words[index + 1]
        index += 2
    return attributes


def write_int(address: int, value: int) -> bool:
    if not address:
        raise Refusal(e.EGL_BAD_PARAMETER)
    INT.from_address(address).value = value
    return True


def write_handles(handles: Sequence[int], address: int, room: int, count: int) -> bool:
    """With no array, only counts them."""
    handles = handles[: max(room, 0)] if address else handles
    write_int(count, len(handles))
    if address:
        (POINTER * len(handles)).from_address(address)[:] = [*handles]
    return True
