"""DLPack capsules for memory on a device.

A capsule needs two destructors that can run in any thread and during shutdown, which rules out
Python. So numpy makes one as if the memory were the host's, and only its device is then changed.
"""

import ctypes
from typing import Any

import numpy as np

CUDA = 2  # kDLCUDA


class _Tensor(ctypes.Structure):
    """The start of DLTensor, which is the start of DLManagedTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
    )


class _Versioned(ctypes.Structure):
    """The start of DLManagedTensorVersioned."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("manager_ctx", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("dl_tensor", _Tensor),
    )


_OFFSETS = {b"dltensor": 0, b"dltensor_versioned": _Versioned.dl_tensor.offset}

_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class _StandIn:
    def __init__(self, owner: object, interface: dict[str, Any]) -> None:
        self.owner, self.__array_interface__ = owner, interface


def capsule(
    owner: object,
    address: int,
    shape: tuple[int, ...],
    dtype: np.dtype[Any],
    device: tuple[int, int],
    max_version: tuple[int, int] | None,
) -> Any:
    """For a C-contiguous array. `owner` lives until the consumer has finished with it."""
    interface = {"version": 3, "data": (address, False), "shape": shape, "typestr": dtype.str}
    # The array has no name, so that no debugger or traceback can try to print it.
    made = np.asarray(_StandIn(owner, interface)).__dlpack__(max_version=max_version)
    name = _name_of(made)
    tensor = _Tensor.from_address(_pointer_of(made, name) + _OFFSETS[name])
    tensor.device_type, tensor.device_id = device
    return made
