"""A window on the screen, the backend that draws for it, and the way from one to the other."""

from contextlib import ExitStack
from functools import partial

import glfw

from glsim.compute.backend import ComputeBackend
from glsim.compute.device import Device
from glsim.compute.devices import probe_devices
from glsim.context import BackendName, open_backend
from glsim.errors import DeviceError
from glsim.pipeline.backend import Backend
from glsim.pipeline.storage import Box, Image
from glsim.viewer import native
from glsim.viewer.screen import Screen


class Display:
    def __init__(
        self,
        size: tuple[int, int],
        title: str,
        vsync: bool,
        backend: BackendName | Backend | None,
        device: int | None,
    ) -> None:
        with ExitStack() as cleanup:
            self.handle = native.create_window(*size, title)
            cleanup.callback(glfw.destroy_window, self.handle)
            # Some drivers share objects only with a context that is current nowhere.
            may_share = backend in (None, "compute") and device is None
            companion = native.create_companion(self.handle) if may_share else None
            if companion:
                cleanup.callback(glfw.destroy_window, companion)
            self.screen = Screen(self.handle, vsync)
            cleanup.callback(self.screen.close)
            shared = self._open_device(companion) if companion else None
            if shared:
                cleanup.callback(shared.close)
            self.backend = open_backend(backend, device, shared)
            if self.backend is not backend:
                cleanup.callback(self.backend.close)
            self.shares_device = isinstance(self.backend, ComputeBackend) and shared is not None
            self.close = cleanup.pop_all().close

    @property
    def size(self) -> tuple[int, int]:
        """In pixels. A minimised window may have none."""
        width, height = glfw.get_framebuffer_size(self.handle)
        return width, height

    @property
    def scale(self) -> float:
        """Pixels to a point."""
        return float(glfw.get_window_content_scale(self.handle)[0]) or 1.0

    def resize(self, width: int, height: int) -> None:
        """In points."""
        units = self.scale * glfw.get_window_size(self.handle)[0] / max(self.size[0], 1) or 1.0
        glfw.set_window_size(self.handle, round(width * units), round(height * units))

    def load(self, image: Image) -> None:
        load = partial(self.screen.load, width=image.width, height=image.height)
        if self.shares_device and isinstance(self.backend, ComputeBackend):
            self.backend.lend(image, load)
        else:
            load(self.backend.read(image, Box.whole(image)))

    def _open_device(self, companion: native.Handle) -> Device | None:
        """The window's own device, unless it cannot run the kernels, or is the CPU beside a GPU."""
        if self.screen.is_software and any(
            not found.is_software and found.problem is None for found in probe_devices()
        ):
            return None
        try:
            device = Device(0, partial(native.WindowContext, companion))
        except DeviceError:
            return None
        if device.self_test().passed:
            return device
        device.close()
        return None
