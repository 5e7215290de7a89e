"""Arguments that C takes as pointers, in all the forms that PyOpenGL accepts.

A list or numpy array is converted by value, in logical order. Bytes, ctypes objects and other
buffers are taken as they lie in memory. A ctypes pointer is trusted to point at enough.
"""

import ctypes
import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from glsim.errors import ArgumentError, InvalidValue
from glsim.gl.checks import check_sizes
from glsim.gl.entry import scalar
from glsim.pipeline.packing import Bytes

type Data = Any  # an array in any form, or None

_REFERENCE = type(ctypes.byref(ctypes.c_int()))
_POINTERS = (ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p, _REFERENCE)
_LOWEST_ADDRESS = 1 << 16  # no system maps memory below this, so a lower pointer is an offset
_FOUR_DOUBLES = ctypes.c_char * 32


class Address(ctypes.c_void_p):
    """A pointer from C, which cannot show whether memory is behind it, and so is trusted."""

    def unpack(self, layout: Struct, argument: str) -> tuple[Any, ...]:
        """Up to four numbers. Making an array of them would cost more than a vertex call."""
        address = self.value or 0
        if address < _LOWEST_ADDRESS:
            raise ArgumentError(f"`{argument}` is a null pointer.")
        return layout.unpack_from(_FOUR_DOUBLES.from_address(address))


def address_of(data: Data) -> int | None:
    """None unless `data` is a ctypes pointer."""
    if not isinstance(data, _POINTERS):
        return None
    # A cast makes its argument refer to itself, which `is_bare_address` would take for memory.
    pointer = data if isinstance(data, ctypes.c_void_p) else ctypes.cast(data, ctypes.c_void_p)
    return pointer.value or 0


def is_null(data: Data) -> bool:
    return data is None or address_of(data) == 0


def to_offset(pointer: Data) -> int | None:
    """The offset into a buffer that a pointer argument stands for, or None if it is an array."""
    if pointer is None:
        return 0
    if isinstance(pointer, int | np.integer):
        return operator.index(pointer)
    return address_of(pointer)


def is_bare_address(pointer: Data) -> bool:
    """Whether it is a number with no memory known to be behind it, as an offset is."""
    if isinstance(pointer, Address):
        return (pointer.value or 0) < _LOWEST_ADDRESS
    if isinstance(pointer, ctypes.c_void_p):
        return not (pointer._objects or hasattr(pointer, "_arr"))
    return isinstance(pointer, int | np.integer) or is_null(pointer)


def as_bytes(data: Data, argument: str, size: int | None, dtype: DTypeLike | None = None) -> Bytes:
    """All the bytes of an array, in place where that is possible, or `size` from a pointer.

    Without `dtype`, a numpy array keeps its own.
    """
    address = address_of(data)
    if address is not None:
        if size is None or (size and address < _LOWEST_ADDRESS):
            raise ArgumentError(f"`{argument}` must be an array, or a pointer to a known size.")
        return np.frombuffer((ctypes.c_char * size).from_address(address), np.uint8)
    if not isinstance(data, np.ndarray | np.generic | list | tuple | range | int | float):
        try:
            view = memoryview(data)
        except TypeError:
            kind = type(data).__name__
            raise ArgumentError(f"`{argument}` must be an array, not {kind}.") from None
        if dtype is None or view.format.lstrip("<=@") not in ("f", "d"):
            return np.frombuffer(view if view.c_contiguous else view.tobytes(), np.uint8)
    return np.ascontiguousarray(as_array(data, argument, dtype)).reshape(-1).view(np.uint8)


def as_array(data: Data, argument: str, dtype: DTypeLike | None) -> NDArray[Any]:
    """By value, in the shape that it has."""
    try:
        array = np.asarray(data)
    except ValueError:
        raise ArgumentError(f"the rows of `{argument}` differ in length.") from None
    if array.dtype.kind not in "biufV" or array.dtype.hasobject:
        raise ArgumentError(f"`{argument}` must hold numbers, not {array.dtype.name} values.")
    if dtype is None or array.dtype == dtype or array.dtype.kind == "V":
        return array
    with np.errstate(over="ignore", invalid="ignore"):
        result = array.astype(dtype)
    narrows = result.dtype.kind in "iu" and result.itemsize < min(array.itemsize, 4)
    if narrows and array.dtype.kind in "iu" and (result != array).any():
        raise InvalidValue(f"`{argument}` holds values that do not fit in {result.dtype.name}.")
    return result


def as_numbers(data: Data, argument: str, count: int, dtype: DTypeLike) -> NDArray[Any]:
    """The first `count` values of an array, which may share the caller's memory."""
    size = np.dtype(dtype).itemsize
    memory = as_bytes(data, argument, count * size, dtype)
    if len(memory) < count * size:
        raise InvalidValue(f"`{argument}` holds {len(memory) // size} values, but needs {count}.")
    return memory[: count * size].view(dtype)


def as_names(n: Data, names: Data, argument: str) -> list[int]:
    """For `glDelete*(n, names)`, which may also be called with the names alone."""
    if names is None:
        memory = as_bytes(n, argument, None, np.uint32)
        array = memory[: len(memory) // 4 * 4].view(np.uint32)
    else:
        array = as_numbers(names, argument, as_size(n, "n"), np.uint32)
    return [int(name) for name in array]


def as_size(value: Data, argument: str) -> int:
    """For an integer whose place in the arguments varies."""
    value = scalar(value)
    if not isinstance(value, int | np.integer):
        raise ArgumentError(f"`{argument}` must be an integer, not {type(value).__name__}.")
    check_sizes(**{argument: int(value)})
    return int(value)


def as_text(text: Data, argument: str, length: int = -1) -> str:
    """A C string. A negative `length` takes it up to its end or its first NUL."""
    if isinstance(text, str):
        raw = text.encode(errors="replace")
    elif (address := address_of(text)) and address >= _LOWEST_ADDRESS:
        raw = ctypes.string_at(address, length)
    elif isinstance(text, bytes | bytearray | ctypes.Array):
        raw = bytes(text)
    else:
        raise ArgumentError(f"`{argument}` must be str or bytes, not {type(text).__name__}.")
    raw = raw[:length] if length >= 0 else raw
    return raw.partition(b"\0")[0].decode("utf-8-sig", errors="replace")


def as_list_of_texts(texts: Data, count: int, argument: str) -> list[Data]:
    """The first `count` items of a `char **`, for `as_text`. One text stands for a list of one."""
    if (address := address_of(texts)) and not isinstance(texts, ctypes.c_char_p):
        if address < _LOWEST_ADDRESS:
            raise ArgumentError(f"`{argument}` must be a list of texts, or a pointer to one.")
        texts = (ctypes.c_void_p * count).from_address(address)
    if isinstance(texts, ctypes.Array) and texts._type_ is ctypes.c_void_p:
        texts = [ctypes.c_void_p(each) for each in texts]
    is_text = isinstance(texts, ctypes.Array) and texts._type_ is ctypes.c_char
    if is_text or not isinstance(texts, list | tuple | ctypes.Array):
        texts = [texts]
    if len(texts) < count:
        raise InvalidValue(f"`{argument}` holds {len(texts)} texts, but needs {count}.")
    return list(texts[:count])


@contextmanager
def writing(out: Data, argument: str, size: int) -> Iterator[Bytes]:
    """The first `size` bytes of an output array, to be written in place."""
    is_pointer = address_of(out) is not None
    try:
        writable = is_pointer or not memoryview(out).readonly
    except TypeError:
        writable = False
    if not writable:
        raise ArgumentError(f"`{argument}` must be a writable array, not {type(out).__name__}.")
    strided = not is_pointer and not memoryview(out).c_contiguous
    memory = as_bytes(np.asarray(out) if strided else out, argument, size)
    if len(memory) < size:
        raise InvalidValue(f"`{argument}` holds {len(memory)} bytes, but the result has {size}.")
    yield memory[:size]
    if strided:
        array = np.asarray(out)
        array[...] = memory.view(array.dtype).reshape(array.shape)


def deliver(values: Sequence[float], dtype: DTypeLike, out: Data, argument: str = "params") -> Any:
    """Fills and returns `out`. Without one, returns a number, or an array of several."""
    array = np.array(values, dtype)
    if out is None:
        return array.item() if len(array) == 1 else array
    if isinstance(out, np.ndarray):
        array = array.astype(out.dtype)
    with writing(out, argument, array.nbytes) as memory:
        memory[:] = array.view(np.uint8)
    return out


def deliver_text(text: str, size: int | None, length: Data, out: Data) -> bytes:
    """Returns the text, and writes what fits to `out` as C would, with its count in `length`."""
    raw = text.encode()
    if size is not None:
        check_sizes(bufSize=size)
        raw = raw[: max(size - 1, 0)]
    if size != 0 and not is_null(out):
        with writing(out, "the text's buffer", len(raw) + 1) as memory:
            memory[:] = np.frombuffer(raw + b"\0", np.uint8)
    if not is_null(length):
        deliver([len(raw)], np.int32, length, "length")
    return raw
