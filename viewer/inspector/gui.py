"""One Dear ImGui context: events in, and triangles out."""

import ctypes
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import numpy as np
from slimgui import imgui

from glsim.debug.pictures import Picture
from glsim.pipeline.state import Rect
from glsim.viewer.events import Button, Event, Move, Scroll
from glsim.viewer.inspector import theme
from glsim.viewer.screen import Batch, Layer, Overlay

_BUTTONS = {"left": 0, "right": 1, "middle": 2}


class Gui:
    """Its units are points. The panels have no text fields, so it is given no keys."""

    def __init__(self) -> None:
        self._names = itertools.count(1)
        self._pictures: dict[int, tuple[Picture, int]] = {}  # by the array's id, with its name
        self._used: set[int] = set()
        self._changed: dict[int, Picture | None] = {}
        self._built_at = perf_counter()
        with _restoring_context():
            self._context = imgui.create_context()
        with self._current() as io:
            io.ini_filename = None
            io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_VTX_OFFSET
            io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
            self.fonts = theme.load_fonts(io)
            theme.apply(imgui.get_style())

    def feed(self, event: Event, scale: float) -> None:
        with self._current() as io:
            match event:
                case Move(x, y):
                    io.add_mouse_pos_event(x / scale, y / scale)
                case Button(name, pressed) if name in _BUTTONS:
                    io.add_mouse_button_event(_BUTTONS[name], pressed)
                case Scroll(dx, dy):
                    io.add_mouse_wheel_event(dx, dy)

    def texture(self, picture: Picture) -> int:
        """The name of a texture with this picture. It lasts as long as each frame asks for it."""
        if id(picture) not in self._pictures:
            name = next(self._names)
            self._pictures[id(picture)] = picture, name
            self._changed[name] = np.ascontiguousarray(picture)
        self._used.add(id(picture))
        return self._pictures[id(picture)][1]

    def build(self, size: tuple[int, int], scale: float, panels: Callable[[], None]) -> Overlay:
        points = size[0] / scale, size[1] / scale
        with self._current() as io:
            io.display_size, io.display_framebuffer_scale = points, (scale, scale)
            before, self._built_at = self._built_at, perf_counter()
            io.delta_time = max(self._built_at - before, 1e-4)
            imgui.new_frame()  # type: ignore[no-untyped-call]
            panels()
            imgui.render()
            data = imgui.get_draw_data()
            for atlas in data.textures or ():
                self._follow(atlas)
            layers = [_layer(each, size, scale) for each in data.commands_lists]
        for unused in self._pictures.keys() - self._used:
            self._changed[self._pictures.pop(unused)[1]] = None
        changed, self._changed, self._used = self._changed, {}, set()
        return Overlay(points, changed, [layer for layer in layers if layer.batches])

    def close(self) -> None:
        imgui.destroy_context(self._context)

    @contextmanager
    def _current(self) -> Iterator[imgui.IO]:
        with _restoring_context():
            imgui.set_current_context(self._context)
            yield imgui.get_io()

    def _follow(self, atlas: imgui.TextureData) -> None:
        """Glyphs are added to the atlas as they are first needed, which is seldom."""
        status = imgui.TextureStatus
        if atlas.status in (status.WANT_CREATE, status.WANT_UPDATES):
            atlas.set_tex_id(atlas.get_tex_id() or next(self._names))
            pixels = np.array(atlas.get_pixels(), np.uint8).reshape(atlas.height, atlas.width, 4)
            self._changed[atlas.get_tex_id()] = pixels
            atlas.set_status(status.OK)
        elif atlas.status == status.WANT_DESTROY and atlas.unused_frames > 0:
            self._changed[atlas.get_tex_id()] = None
            atlas.set_tex_id(0)
            atlas.set_status(status.DESTROYED)


@contextmanager
def _restoring_context() -> Iterator[None]:
    """The program may have a context of its own, and so may another window."""
    before = imgui.get_current_context()
    try:
        yield
    finally:
        if before is not None:
            imgui.set_current_context(before)


def _layer(draw_list: Any, size: tuple[int, int], scale: float) -> Layer:
    vertex_bytes = draw_list.vtx_buffer_size * imgui.VERTEX_SIZE
    index_bytes = draw_list.idx_buffer_size * imgui.INDEX_SIZE
    vertices = ctypes.string_at(draw_list.vtx_buffer_data, vertex_bytes)
    packed = ctypes.string_at(draw_list.idx_buffer_data, index_bytes)
    indices = np.frombuffer(packed, f"u{imgui.INDEX_SIZE}").astype(np.uint32)
    batches = []
    for command in draw_list.commands:
        first, count = command.idx_offset, command.elem_count
        indices[first : first + count] += command.vtx_offset  # moderngl has no base vertex
        left, top, right, bottom = (round(edge * scale) for edge in command.clip_rect)
        if count and left < right and top < bottom:
            scissor = Rect(left, size[1] - bottom, right - left, bottom - top)
            batches.append(Batch(first, count, command.tex_ref.get_tex_id(), scissor))
    return Layer(vertices, indices, batches)
