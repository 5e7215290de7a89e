"""`glsim view`: the demo scenes and model files, beside the inspector."""

import itertools
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Literal, NamedTuple

from slimgui import imgui

from glsim import gl
from glsim.compute.backend import ComputeBackend
from glsim.debug.pictures import opaque, png
from glsim.scene.gallery import GALLERY
from glsim.scene.objects import GL
from glsim.scene.protocol import Scene
from glsim.viewer.controls import Controls
from glsim.viewer.events import Drop, Key
from glsim.viewer.inspector import theme, widgets
from glsim.viewer.inspector.frame_tab import VIEWS
from glsim.viewer.inspector.panel import PANEL_WIDTH, STATUS_HEIGHT, TOOLBAR_HEIGHT
from glsim.viewer.jobs import Job
from glsim.viewer.window import Window
from glsim.whole_files import write_whole

_SIZE_ON_GPU, _SIZE_ON_CPU = (1120, 700), (640, 480)
_NOTICE_SECONDS = 8.0
_LONGEST_NAME = 24
_HINTS = "Drag to orbit  ·  Right-drag to pan  ·  Scroll to zoom  ·  Drop a model file to open it"


class Exhibit(NamedTuple):
    name: str
    make_scene: Callable[[GL], Scene]
    is_animated: bool = True
    warnings: tuple[str, ...] = ()


class Notice(NamedTuple):
    text: str
    color: theme.Color
    until: float


class Viewer:
    def __init__(
        self,
        window: Window,
        size: tuple[int, int] | None,
        up: Literal["y", "z"] | None,
        complain: Callable[[str], None],
    ) -> None:
        """`size` is the picture's, in points. Warnings go to `complain` as well as the window."""
        self._window, self._up, self._complain = window, up, complain
        self._exhibits = [Exhibit(*item) for item in GALLERY.items()]
        self._shown: Exhibit | None = None
        self._next: Exhibit | None = None
        self._is_announced = False  # whether the status bar has named the next one
        self._loading: Job[Exhibit] = Job()
        self._notice: Notice | None = None
        self._controls = Controls(window)
        window.inspector.bars, window.inspector.is_open = self, True
        self._inspection = window.inspector.inspection
        window.on_key(self._on_key)
        window.on_drop(self._on_drop)
        backend = window.context.backend
        is_fast = isinstance(backend, ComputeBackend) and not backend.device.is_software
        width, height = size or (_SIZE_ON_GPU if is_fast else _SIZE_ON_CPU)
        window.resize(width + PANEL_WIDTH, height + TOOLBAR_HEIGHT + STATUS_HEIGHT)

    def run(self, model: Path | None, paused: bool) -> None:
        window, scene = self._window, None
        if model is None:
            self._open(self._exhibits[0])
        else:
            self._add(self._load(model))
        if paused:
            self._inspection.pause()
        gl.glClearColor(*theme.BAR)
        start = 0.0
        for frame in window:
            if self._next and self._is_announced:
                scene, start = self._switch(self._next), frame.time
            if scene is None:
                gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            else:
                scene.draw(frame.width, frame.height, self._controls.camera, frame.time - start)

    def _open(self, exhibit: Exhibit) -> None:
        """Compiling may take seconds, so the status bar gets to say so first."""
        self._next, self._is_announced = exhibit, False

    def _switch(self, exhibit: Exhibit) -> Scene:
        window = self._window
        window.reset()
        scene = exhibit.make_scene(gl)
        self._controls.attach(scene)
        self._inspection.forget()
        self._inspection.clock.costs.clear()
        window.title, window.continuous = f"{exhibit.name} – glsim", exhibit.is_animated
        self._shown, self._next = exhibit, None
        return scene

    def _load(self, path: Path) -> Exhibit:
        from glsim.scene.files import load_model
        from glsim.scene.studio import Studio

        model = load_model(path, self._up)
        warnings = tuple(f"Warning about {path}: {warning}." for warning in model.warnings)
        return Exhibit(path.name, partial(Studio, model=model), False, warnings)

    def _add(self, exhibit: Exhibit) -> None:
        """A model takes the place of the one before it."""
        self._exhibits[len(GALLERY) :] = [exhibit]
        self._open(exhibit)
        for warning in exhibit.warnings:
            self._warn(warning)

    def _on_drop(self, drop: Drop) -> None:
        from glsim.scene.files import FORMATS

        # A model may be dropped together with its materials and textures.
        paths = sorted(drop.paths, key=lambda path: path.suffix.lower() not in FORMATS)
        if paths:
            self._loading.request(partial(self._load, paths[0]))

    def _on_key(self, key: Key) -> None:
        views = list(VIEWS)
        next_view = views[(views.index(self._inspection.view) + 1) % len(views)]
        actions: dict[str, Callable[[], None]] = {
            "escape": self._window.close,
            "space": self._inspection.toggle_pause,
            "r": self._controls.reset,
            "s": self._save_screenshot,
            "c": self._inspection.request_check,
            "v": partial(self._inspection.show, next_view),
        }
        actions |= {str(n): partial(self._open, each) for n, each in enumerate(self._exhibits, 1)}
        if key.pressed and not key.repeated and key.modifiers <= {"shift"} and key.name in actions:
            if key.name in ("c", "v"):
                self._window.inspector.is_open, self._window.inspector.tab = True, "frame"
            actions[key.name]()

    def _save_screenshot(self) -> None:
        picture = self._inspection.picture
        picture = self._window.context.color() if picture is None else picture
        paths = (Path(f"glsim-{number:03}.png") for number in itertools.count(1))
        path = next(path for path in paths if not os.path.lexists(path))
        try:
            write_whole(path, png(opaque(picture)))
        except OSError as error:
            self._warn(f"Cannot write {path}: {str(error.strerror).lower()}.")
        else:
            self._notice = Notice(
                f"Wrote {path.resolve()}", theme.GOOD, monotonic() + _NOTICE_SECONDS
            )

    def _warn(self, text: str) -> None:
        self._complain(text)
        self._notice = Notice(text, theme.BAD, monotonic() + _NOTICE_SECONDS)

    # The rest is the Bars protocol.

    @property
    def is_changing(self) -> bool:
        loading = self._loading
        is_loading = loading.is_busy or loading.result or loading.error or self._next
        return bool(is_loading or (self._notice and self._notice.until < monotonic()))

    def toolbar(self) -> None:
        x, y = widgets.reserve(56.0, 28.0)
        widgets.write((x, y + 3), "glsim", theme.ACCENT, theme.LARGE + 2)
        imgui.same_line()
        names = {n: _shortened(exhibit.name) for n, exhibit in enumerate(self._exhibits)}
        width = sum(imgui.calc_text_size(name)[0] + 30 for name in names.values())
        chosen = self._next or self._shown
        current = next((n for n, each in enumerate(self._exhibits) if each is chosen), None)
        if (clicked := widgets.segmented("scene", names, current, width)) not in (None, current):
            self._open(self._exhibits[clicked or 0])

        inspector = self._window.inspector
        buttons: dict[str, tuple[str, Callable[[], None]]] = {
            "Reset camera": ("R", self._controls.reset),
            "Screenshot": ("S", self._save_screenshot),
            "Inspector": ("F12", inspector.toggle),
        }
        needed = sum(imgui.calc_text_size(label)[0] + 26 for label in buttons) - 6
        imgui.same_line()
        imgui.same_line(spacing=8 + max(widgets.width_left() - needed, 0))
        for label, (key, action) in buttons.items():
            is_lit = label == "Inspector" and inspector.is_open
            with widgets.colored(button=theme.HOVERED if is_lit else theme.CARD):
                if imgui.button(label, (0.0, 28.0)):
                    action()
            widgets.tooltip(f"Key: {key}")
            imgui.same_line(spacing=6)
        imgui.new_line()

    def status(self) -> None:
        self._follow_loading()
        if self._notice and self._notice.until < monotonic():
            self._notice = None
        if self._next:
            text, color = f"Compiling the kernels for {self._next.name}…", theme.ACCENT
            self._is_announced = True
            self._window.redraw()
        elif self._loading.is_busy:
            text, color = "Reading the model…", theme.ACCENT
        else:
            text, color = self._notice[:2] if self._notice else (_HINTS, theme.MUTED)
        width, context = widgets.width_left(), self._window.context
        x, y = widgets.reserve(width, 16.0)
        if self._notice:
            widgets.tooltip(text)
        device = f"{context.width}×{context.height}  ·  {context.backend.name}"
        room = 0.0 if self._notice else PANEL_WIDTH - 2 * theme.PADDING
        if room:
            widgets.write((x + width, y), device, theme.MUTED, theme.SMALL, align=1, room=room)
        widgets.write((x, y), text, color, theme.SMALL, room=width - room - 12)

    def _follow_loading(self) -> None:
        exhibit, error = self._loading.result, self._loading.error
        if exhibit:
            self._add(exhibit)
        elif error:
            self._warn(error)
        if exhibit or error:
            self._loading.clear()


def _shortened(name: str) -> str:
    name = widgets.printable(name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
