"""A CUDA driver in host memory. It takes the real bindings' types, and keeps CUDA's rules of order.

Its device addresses point at nothing, so that any use of one by the host would show.
"""

import ctypes
import threading

import numpy as np
from cuda.bindings import driver

from glsim.compute.backend import ComputeBackend

ORDINAL = 3
OK = driver.CUresult.CUDA_SUCCESS
_SPACING = 1 << 32


class FakeDriver:
    def __init__(self, monkeypatch):
        self.memory = {}  # by address
        self.registered, self.mapped = {}, {}
        self.calls, self.failures = [], {}
        self.pending = []  # copies that no call has waited for
        self._depths, self._buffers, self._next = {}, {}, 1 << 60
        for name in dir(self):
            if name.startswith("cu"):
                monkeypatch.setattr(driver, name, self._entry(name))
        lend = ComputeBackend.lend

        def lend_and_note(backend, image, borrower):
            def note(buffer):
                self._buffers[buffer.glo] = buffer
                return borrower(buffer)

            return lend(backend, image, note)

        monkeypatch.setattr(ComputeBackend, "lend", lend_and_note)

    def bytes_at(self, address, size):
        offset = address % _SPACING
        block = self.memory[address - offset]
        assert offset + size <= len(block)
        return block[offset : offset + size]

    @property
    def is_at_rest(self):
        return not (self.registered or self.mapped or any(self._depths.values()))

    def _entry(self, name):
        def call(*arguments):
            self.calls.append(name)
            assert name == "cuInit" or "cuInit" in self.calls
            if "GL" in name or "Graphics" in name:
                assert threading.current_thread().name.startswith("glsim-device")
            if name.startswith(("cuMem", "cuGraphics", "cuStream", "cuCtxSync", "cuCtxPop")):
                assert self._depths.get(threading.get_ident()), "No context is current."
            if name in self.failures:
                return self.failures[name], None
            return OK, *(getattr(self, name)(*arguments) or ())

        return call

    def _place(self, block):
        self._next += _SPACING
        self.memory[self._next] = block
        return self._next

    def cuInit(self, flags):
        assert flags == 0

    def cuGLGetDevices(self, most, which):
        assert most >= 1 and isinstance(which, driver.CUGLDeviceList)
        return 1, [driver.CUdevice(ORDINAL)]

    def cuDevicePrimaryCtxRetain(self, device):
        assert int(device) == ORDINAL
        return (driver.CUcontext(77),)

    def cuCtxPushCurrent(self, context):
        assert int(context) == 77
        self._depths[threading.get_ident()] = self._depths.get(threading.get_ident(), 0) + 1

    def cuCtxPopCurrent(self):
        self._depths[threading.get_ident()] -= 1
        return (driver.CUcontext(77),)

    def cuCtxSynchronize(self):
        while self.pending:
            to, data = self.pending.pop(0)
            to[:] = data

    def cuStreamSynchronize(self, stream):
        self.cuCtxSynchronize()

    def cuMemAlloc(self, size):
        assert size > 0
        return (driver.CUdeviceptr(self._place(np.full(size, 0xAB, np.uint8))),)

    def cuMemFree(self, address):
        del self.memory[int(address)]

    def cuMemcpyDtoH(self, host, address, size):
        ctypes.memmove(host, self.bytes_at(int(address), size).tobytes(), size)

    def cuMemcpy2DUnaligned(self, copy):
        assert copy.srcMemoryType == copy.dstMemoryType == driver.CUmemorytype.CU_MEMORYTYPE_DEVICE
        assert min(copy.srcPitch, copy.dstPitch) >= copy.WidthInBytes
        for y in range(copy.Height):
            to = self.bytes_at(int(copy.dstDevice) + y * copy.dstPitch, copy.WidthInBytes)
            data = self.bytes_at(int(copy.srcDevice) + y * copy.srcPitch, copy.WidthInBytes)
            self.pending.append((to, data))

    def cuGraphicsGLRegisterBuffer(self, name, flags):
        self.registered[name] = self._buffers[name]
        return (driver.CUgraphicsResource(name),)

    def cuGraphicsUnregisterResource(self, resource):
        assert int(resource) not in self.mapped
        del self.registered[int(resource)]

    def cuGraphicsMapResources(self, count, resource, stream):
        assert count == 1 and int(resource) not in self.mapped
        contents = np.frombuffer(self.registered[int(resource)].read(), np.uint8)
        self.mapped[int(resource)] = self._place(contents)

    def cuGraphicsResourceGetMappedPointer(self, resource):
        address = self.mapped[int(resource)]
        return driver.CUdeviceptr(address), len(self.memory[address])

    def cuGraphicsUnmapResources(self, count, resource, stream):
        del self.memory[self.mapped.pop(int(resource))]
