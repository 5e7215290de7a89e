"""Results that stay on an NVIDIA GPU, through CUDA's OpenGL interoperability.

They live in the device's primary context, which PyTorch, CuPy and JAX use too. Every copy has
ended when `render` returns, so a consumer may read them on any stream.
"""

import math
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import DTypeLike, NDArray

from glsim.compute.backend import ComputeBackend
from glsim.compute.device import Device
from glsim.debug.checked import CheckedBackend
from glsim.errors import DeviceError, OutOfMemory
from glsim.pipeline.backend import Backend
from glsim.pipeline.storage import Image
from glsim.scene.views import dlpack

try:
    from cuda.bindings import driver
except ImportError as error:
    raise ImportError('to="cuda" needs the `cuda` extra: pip install "glsim[cuda]"') from error

_DEFAULT_STREAM = 0


def _call(name: str, *arguments: object) -> Any:
    """The bindings give a status, and then the function's results."""
    status, *results = getattr(driver, name)(*arguments)
    if status != driver.CUresult.CUDA_SUCCESS:
        is_full = status == driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY
        raise (OutOfMemory if is_full else DeviceError)(f"{name} failed with {status.name}.")
    return results[0] if len(results) == 1 else results


class _Gpu(NamedTuple):
    ordinal: int
    context: Any

    @contextmanager
    def current(self) -> Iterator[None]:
        _call("cuCtxPushCurrent", self.context)
        try:
            yield
        finally:
            _call("cuCtxPopCurrent")


@cache
def _gpu_of(device: Device) -> _Gpu:
    """CUDA numbers devices in its own way. Like the device, its context is never given up."""
    try:
        _call("cuInit", 0)
        every = driver.CUGLDeviceList.CU_GL_DEVICE_LIST_ALL
        count, handles = device.call(_call, "cuGLGetDevices", 1, every)
        if not count:
            raise DeviceError("cuGLGetDevices found none.")
    except (RuntimeError, DeviceError) as error:  # the first is for a missing driver
        raise DeviceError(
            f'to="cuda" needs an NVIDIA GPU that CUDA can see, but glsim draws on {device.name}. '
            f"{error}"
        ) from None
    return _Gpu(int(handles[0]), _call("cuDevicePrimaryCtxRetain", handles[0]))


class CudaArray:
    """A C-contiguous array in a GPU's memory, which it frees when its last user is gone.

    `torch.from_dlpack` shares that memory, and `numpy.asarray` copies it to the host.
    """

    def __init__(self, gpu: _Gpu, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self._gpu, self.shape, self.dtype = gpu, shape, dtype
        self.nbytes = math.prod(shape) * dtype.itemsize
        with gpu.current():
            self.address = int(_call("cuMemAlloc", max(self.nbytes, 1)))
        weakref.finalize(self, _free, gpu, self.address).atexit = False

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"<{self.dtype} array shaped {self.shape} on cuda:{self._gpu.ordinal}>"

    def __dlpack_device__(self) -> tuple[int, int]:
        return dlpack.CUDA, self._gpu.ordinal

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        device = self.__dlpack_device__()
        if copy or dl_device not in (None, device):
            raise BufferError("A CudaArray is shared where it is. numpy.asarray copies it.")
        return dlpack.capsule(self, self.address, self.shape, self.dtype, device, max_version)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("A CudaArray cannot reach the host without a copy.")
        array = np.empty(self.shape, self.dtype)
        with self._gpu.current():
            _call("cuCtxSynchronize")  # a consumer may be writing to it, on any stream
            _call("cuMemcpyDtoH", array.ctypes.data, self.address, self.nbytes)
        return array if dtype is None else array.astype(dtype, copy=False)


def _free(gpu: _Gpu, address: int) -> None:
    with gpu.current():
        _call("cuCtxSynchronize")  # a consumer's kernels may outlast its tensor
        _call("cuMemFree", address)


class CudaMemory:
    def __init__(self, backend: Backend) -> None:
        backend = backend.tested if isinstance(backend, CheckedBackend) else backend
        if not isinstance(backend, ComputeBackend):
            raise DeviceError(f'to="cuda" needs the compute backend, and not {backend.name}.')
        self._backend, self._gpu = backend, _gpu_of(backend.device)

    def allocate(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> CudaArray:
        return CudaArray(self._gpu, shape, dtype)

    def copy(self, image: Image, array: CudaArray, first: int) -> None:
        address = array.address + first * (array.nbytes // len(array))
        self._backend.lend(image, partial(self._copy_from, image, address))

    def _copy_from(self, image: Image, destination: int, buffer: moderngl.Buffer) -> None:
        read_only = driver.CUgraphicsRegisterFlags.CU_GRAPHICS_REGISTER_FLAGS_READ_ONLY
        with self._gpu.current(), ExitStack() as undo:
            resource = _call("cuGraphicsGLRegisterBuffer", buffer.glo, int(read_only))
            undo.callback(_call, "cuGraphicsUnregisterResource", resource)
            _call("cuGraphicsMapResources", 1, resource, _DEFAULT_STREAM)
            undo.callback(_call, "cuGraphicsUnmapResources", 1, resource, _DEFAULT_STREAM)
            source, _ = _call("cuGraphicsResourceGetMappedPointer", resource)
            _copy_upside_down(image, int(source), destination)
            _call("cuStreamSynchronize", _DEFAULT_STREAM)


def _copy_upside_down(image: Image, source: int, destination: int) -> None:
    """Each call moves one row of every layer. Only the unaligned copy takes any pitch."""
    row = 4 * image.width
    copy = driver.CUDA_MEMCPY2D()
    copy.srcMemoryType = copy.dstMemoryType = driver.CUmemorytype.CU_MEMORYTYPE_DEVICE
    copy.srcPitch = copy.dstPitch = row * image.height
    copy.WidthInBytes, copy.Height = row, image.depth
    for y in range(image.height):
        copy.srcDevice = source + y * row
        copy.dstDevice = destination + (image.height - 1 - y) * row
        _call("cuMemcpy2DUnaligned", copy)
