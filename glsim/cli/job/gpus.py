"""Which EGL device is the GPU that a cluster gave to this process.

Ray hides the other GPUs from CUDA, but EGL lists them all, and in an order of its own. Both give
a GPU the same UUID.
"""

import ctypes
from collections.abc import Sequence
from ctypes import CFUNCTYPE, POINTER, byref, c_int, c_uint, c_void_p

from glsim.compute.devices import DeviceInfo, list_devices
from glsim.errors import DeviceError

_EGL_DEVICE_UUID_EXT = 0x335C
_UUID_BYTES = 16


def assigned_device() -> int:
    return match_device(list_devices(), egl_uuids(), _cuda_uuid())


def match_device(
    devices: Sequence[DeviceInfo], uuids: Sequence[bytes | None], wanted: bytes | None
) -> int:
    """It never guesses between GPUs, as it might take one that belongs to another job."""
    gpus = [device.index for device in devices if not device.is_software and not device.problem]
    if not gpus:
        raise DeviceError("EGL shows no usable GPU on this node. `glsim info` there says why.")
    for index in gpus:
        if wanted and uuids[index] == wanted:
            return index
    if len(gpus) == 1 and not (wanted and uuids[gpus[0]]):
        return gpus[0]
    raise DeviceError("No EGL device of this node has the UUID of the CUDA GPU that Ray assigned.")


def egl_uuids() -> list[bytes | None]:
    """By the devices' numbers. None stands for a device whose driver does not tell."""
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetProcAddress.restype = c_void_p
    query_devices = CFUNCTYPE(c_uint, c_int, c_void_p, POINTER(c_int))(
        egl.eglGetProcAddress(b"eglQueryDevicesEXT")
    )
    address = egl.eglGetProcAddress(b"eglQueryDeviceBinaryEXT")
    query_binary = CFUNCTYPE(c_uint, c_void_p, c_int, c_int, c_void_p, POINTER(c_int))(address or 0)
    count = c_int()
    query_devices(0, None, byref(count))
    devices = (c_void_p * count.value)()
    query_devices(count, devices, byref(count))

    def uuid(device: int | None) -> bytes | None:
        value, size = ctypes.create_string_buffer(_UUID_BYTES), c_int()
        if address and query_binary(device, _EGL_DEVICE_UUID_EXT, _UUID_BYTES, value, byref(size)):
            return value.raw
        return None

    return [uuid(device) for device in devices]


def _cuda_uuid() -> bytes | None:
    """Of the first GPU that CUDA shows. The driver has this library, with no toolkit."""
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    device, value = c_int(), ctypes.create_string_buffer(_UUID_BYTES)
    if cuda.cuInit(0) or cuda.cuDeviceGet(byref(device), 0) or cuda.cuDeviceGetUuid(value, device):
        return None
    return value.raw
