"""The window's own OpenGL, which copies the picture to the screen and draws the panels.

It has a thread of its own. So it leaves the program's context alone, and the next frame is drawn
while this one waits for the display.
"""

import ctypes
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import glfw
import moderngl
import numpy as np
from numpy.typing import NDArray

from glsim import shaders
from glsim.compute.devices import is_software
from glsim.compute.host import wrap_native
from glsim.debug.pictures import Picture
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Words
from glsim.viewer.native import Handle, WindowContext

_GL_READ_FRAMEBUFFER = 0x8CA8
_GL_COLOR_BUFFER_BIT = 0x4000
_GL_NEAREST = 0x2600


class Batch(NamedTuple):
    first: int
    length: int
    texture: int
    scissor: Rect


class Layer(NamedTuple):
    vertices: bytes  # position, texture coordinates, and four bytes of colour
    indices: NDArray[np.uint32]
    batches: list[Batch]


class Overlay(NamedTuple):
    """A frame of panels, as plain data that may cross threads."""

    size: tuple[float, float]  # of the window, in the vertices' units
    textures: dict[int, Picture | None]  # those that changed; None frees one
    layers: list[Layer]


class Screen:
    def __init__(self, window: Handle, vsync: bool) -> None:
        self._window = window
        self._thread = ThreadPoolExecutor(1, "glsim-screen")
        self._painting: Future[None] = self._thread.submit(self._open, vsync)
        self._painting.result()

    def load(self, texels: moderngl.Buffer | Words | Picture, width: int, height: int) -> None:
        """Takes the picture, bottom row first. A buffer is copied on the device."""
        self._thread.submit(self._load, texels, width, height).result()

    def paint(self, size: tuple[int, int], place: Rect, overlay: Overlay | None) -> None:
        """Starts showing the picture at `place`, once the frame before is on the screen."""
        self._painting.result()
        self._painting = self._thread.submit(self._paint, size, place, overlay)

    def close(self) -> None:
        self._thread.submit(self._context.release).result()
        self._thread.shutdown()

    def _open(self, vsync: bool) -> None:
        native = WindowContext(self._window)
        glfw.swap_interval(int(vsync))
        self._context = wrap_native(native, 330)
        self.is_software = is_software(str(self._context.info["GL_RENDERER"]))
        self._display = self._context.detect_framebuffer(0)
        # moderngl's own copy between framebuffers takes no rectangles.
        self._bind = ctypes.CFUNCTYPE(None, *[ctypes.c_uint] * 2)(native.load("glBindFramebuffer"))
        self._blit = ctypes.CFUNCTYPE(None, *[ctypes.c_int] * 10)(native.load("glBlitFramebuffer"))
        self._picture = self._context.texture((1, 1), 4, bytes(4))
        self._source = self._context.framebuffer(self._picture)
        self._textures: dict[int, moderngl.Texture] = {}
        self._triangles: moderngl.VertexArray | None = None

    def _load(self, texels: moderngl.Buffer | Words | Picture, width: int, height: int) -> None:
        if self._picture.size != (width, height):
            self._picture = self._context.texture((width, height), 4)
            self._source = self._context.framebuffer(self._picture)
        if isinstance(texels, moderngl.Buffer):
            self._picture.write(texels)
            self._context.finish()  # before the kernels draw the next frame into the buffer
        else:
            self._picture.write(np.ascontiguousarray(texels))

    def _paint(self, size: tuple[int, int], place: Rect, overlay: Overlay | None) -> None:
        display = self._display
        display.use()
        display.viewport = display.scissor = (0, 0, *size)
        width, height = self._picture.size
        if (width, height) != size:
            display.clear()
        # While it is the wrong size for its place, the picture hangs from the top left.
        left, top = place.x, place.y + place.height
        self._bind(_GL_READ_FRAMEBUFFER, self._source.glo)
        self._blit(
            *(0, 0, width, height),
            *(left, top - height, left + width, top),
            *(_GL_COLOR_BUFFER_BIT, _GL_NEAREST),
        )
        if overlay is not None:
            self._draw(overlay)
        glfw.swap_buffers(self._window)
        self._context.gc()

    def _draw(self, overlay: Overlay) -> None:
        for name, picture in overlay.textures.items():
            if picture is None:
                del self._textures[name]
            else:
                self._textures[name] = self._context.texture(picture.shape[1::-1], 4, picture)
        triangles = self._triangles = self._triangles or self._prepare_triangles()
        triangles.program["size"] = overlay.size
        for layer in overlay.layers:
            self._vertices.orphan(len(layer.vertices))
            self._vertices.write(layer.vertices)
            self._indices.orphan(layer.indices.nbytes)
            self._indices.write(layer.indices)
            for first, count, texture, scissor in layer.batches:
                self._textures[texture].use()
                self._display.scissor = scissor
                triangles.render(vertices=count, first=first)

    def _prepare_triangles(self) -> moderngl.VertexArray:
        context = self._context
        context.enable(moderngl.BLEND)
        self._vertices, self._indices = (context.buffer(reserve=20, dynamic=True) for _ in range(2))
        program = context.program(
            shaders.source("viewer/overlay.vert"), shaders.source("viewer/overlay.frag")
        )
        layout = (self._vertices, "2f 2f 4f1", "position", "tex_coord", "color")
        return context.vertex_array(program, [layout], self._indices)
