"""The inspector's place in the window, its share of the mouse, and its tabs."""

import math
from typing import Literal, Protocol

from slimgui import imgui

from glsim.pipeline.backend import Backend
from glsim.pipeline.state import Rect
from glsim.viewer.clock import Clock
from glsim.viewer.events import Button, Event, Move, Scroll
from glsim.viewer.inspector import theme, widgets
from glsim.viewer.inspector.draws_tab import DrawsTab
from glsim.viewer.inspector.frame_tab import frame_tab
from glsim.viewer.inspector.gui import Gui
from glsim.viewer.inspector.inspection import Inspection
from glsim.viewer.inspector.pixel_tab import pixel_tab
from glsim.viewer.inspector.widgets import Point
from glsim.viewer.screen import Overlay

type Tab = Literal["frame", "draws", "pixel"]

PANEL_WIDTH, TOOLBAR_HEIGHT, STATUS_HEIGHT = 380, 48, 28  # in points

_TABS: dict[Tab, str] = {"frame": "Frame", "draws": "Draws", "pixel": "Pixel"}
_PAUSE, _RESUME = ("pause", "Pause", theme.TEXT), ("play", "Resume", theme.ACCENT)
_CLICK_SLACK = 4.0  # a press that moves farther, in points, is a drag
_SETTLING_PAINTS = 3  # Dear ImGui takes one to see an event, and two to lay out the result


class Bars(Protocol):
    """What an application shows above and below the picture."""

    @property
    def is_changing(self) -> bool: ...

    def toolbar(self) -> None: ...

    def status(self) -> None: ...


class Inspector:
    """It floats over a program's picture, whose size it must not change. With `bars`, it docks."""

    def __init__(self, clock: Clock, backend: Backend) -> None:
        self.inspection = Inspection(clock, backend)
        self.bars: Bars | None = None
        self.tab: Tab = "frame"
        self._gui = Gui()
        self._draws_tab = DrawsTab()
        self._size, self._scale = (1, 1), 1.0
        self._picture = Rect(0, 0, 1, 1)  # these two are in pixels from the top left
        self._floating = Rect(0, 0, 0, 0)
        self._pointer: Point = (-1.0, -1.0)
        self._held: dict[str, bool] = {}  # for each button, whether it was pressed on a panel
        self._pressed_at: Point | None = None
        self._paints_left = 0
        self._versions = 0

    @property
    def is_open(self) -> bool:
        return self.inspection.is_active

    @is_open.setter
    def is_open(self, is_open: bool) -> None:
        self.inspection.activate(is_open)
        self._paints_left = _SETTLING_PAINTS
        if not (is_open or self.bars) and self.inspection.clock.paused:
            self.inspection.toggle_pause()  # nothing else could

    @property
    def is_settling(self) -> bool:
        """Whether to paint again without a wait."""
        return self._paints_left > 0 and min(self._size) > 0

    @property
    def is_changing(self) -> bool:
        jobs = self.inspection.jobs
        is_busy = any(job.is_busy for job in jobs) or bool(self.bars and self.bars.is_changing)
        return self.is_settling or is_busy or self._versions != sum(job.version for job in jobs)

    def toggle(self) -> None:
        self.is_open = not self.is_open

    def lay_out(self, size: tuple[int, int], scale: float) -> Rect:
        """The picture's place, in pixels from the lower left."""
        self._size, self._scale = size, scale
        top = bottom = right = 0
        if self.bars:
            sides = TOOLBAR_HEIGHT, STATUS_HEIGHT, PANEL_WIDTH * self.is_open
            top, bottom, right = (round(side * scale) for side in sides)
        self._picture = Rect(0, top, max(size[0] - right, 1), max(size[1] - top - bottom, 1))
        return self._picture._replace(y=size[1] - top - self._picture.height)

    def takes(self, event: Event) -> bool:
        """Whether the event is for the panels, and not for the program."""
        is_shown = self.is_open or self.bars is not None
        if is_shown:
            # It takes a button's press and release in separate paints.
            backlog = self._paints_left + isinstance(event, Button)
            self._paints_left = max(backlog, _SETTLING_PAINTS)
        if isinstance(event, Move) or is_shown:
            self._gui.feed(event, self._scale)
        match event:
            case Move(x, y):
                self._pointer = x, y
                slack = _CLICK_SLACK * self._scale
                if self._pressed_at and math.dist(self._pressed_at, (x, y)) > slack:
                    self._pressed_at = None
            case Button(name, pressed=True):
                self._pointer = event.x, event.y
                self._held[name] = self._is_on_panel()
                is_pick = name == "left" and not self._held[name]
                self._pressed_at = self._pointer if is_pick else None
            case Button(name):
                self._release()
                return self._held.pop(name, False)
            case Scroll():
                pass
            case _:
                return False
        return any(self._held.values()) if self._held else self._is_on_panel()

    def build(self) -> Overlay | None:
        self._paints_left = max(self._paints_left - 1, 0)
        versions = sum(job.version for job in self.inspection.jobs)
        if not (self.is_open or self.bars):
            self._versions = versions
            return None
        if versions != self._versions:
            self._versions, self._paints_left = versions, max(self._paints_left, 1)
        return self._gui.build(self._size, self._scale, self._panels)

    def close(self) -> None:
        self.inspection.activate(False)
        self._gui.close()

    def _is_on_panel(self) -> bool:
        if self.bars:
            return not _contains(self._picture, self._pointer)
        return self.is_open and _contains(self._floating, self._pointer)

    def _release(self) -> None:
        pressed_at, self._pressed_at = self._pressed_at, None
        if pressed_at and self.is_open and _contains(self._picture, pressed_at):
            self.inspection.pick(int(pressed_at[0]), int(pressed_at[1]) - self._picture.y)
            self.tab = "pixel"

    def _panels(self) -> None:
        width, height = (side / self._scale for side in self._size)
        if self.inspection.pixel:
            self._mark(*self.inspection.pixel)
        if self.bars:
            self._docked(self.bars, width, height)
            return
        first = imgui.Cond.APPEARING
        imgui.set_next_window_pos((width - 10, 10), first, pivot=(1, 0))
        imgui.set_next_window_size((PANEL_WIDTH, min(height - 20, 560)), first)
        imgui.push_style_var(imgui.StyleVar.WINDOW_ROUNDING, 7.0)
        imgui.push_style_var(imgui.StyleVar.WINDOW_MIN_SIZE, (PANEL_WIDTH, 120.0))
        is_expanded, stays = imgui.begin("Inspector", True, imgui.WindowFlags.NO_SCROLLBAR)
        imgui.pop_style_var(2)
        edges = (*imgui.get_window_pos(), *imgui.get_window_size())
        self._floating = Rect(*(round(edge * self._scale) for edge in edges))
        if is_expanded:
            self._contents()
        imgui.end()
        if not stays:
            self.is_open = False

    def _docked(self, bars: Bars, width: float, height: float) -> None:
        _, top, left, rows = (pixels / self._scale for pixels in self._picture)
        if self.is_open:
            corner, size, padding = (left, top), (width - left, rows), (theme.PADDING, 12.0)
            with widgets.fixed_window("panel", corner, size, theme.PANEL, padding):
                self._contents()
        with widgets.fixed_window("toolbar", (0, 0), (width, top), theme.BAR, (theme.PADDING, 10)):
            bars.toolbar()
        corner, size = (0.0, top + rows), (width, STATUS_HEIGHT + 1.0)
        with widgets.fixed_window("status", corner, size, theme.BAR, (theme.PADDING, 7)):
            bars.status()

    def _contents(self) -> None:
        inspection = self.inspection
        if tab := widgets.segmented("tab", _TABS, self.tab, widgets.width_left() - 68):
            self.tab = tab
            if tab == "draws":
                inspection.pause()
        imgui.same_line()
        if widgets.icon_button(*_RESUME if inspection.clock.paused else _PAUSE):
            inspection.toggle_pause()
        imgui.same_line(spacing=4)
        if widgets.icon_button("step", "Draw one more frame"):
            inspection.step()
        widgets.gap(0)
        if self.tab == "frame":
            frame_tab(inspection, self._gui)
        elif self.tab == "draws":
            self._draws_tab(inspection, self._gui)
        elif (number := pixel_tab(inspection)) is not None:
            inspection.select(number)
            self.tab = "draws"

    def _mark(self, column: int, row: int) -> None:
        center = (column + 0.5) / self._scale, (self._picture.y + row + 0.5) / self._scale
        shapes = imgui.get_background_draw_list()
        for color, thickness in ((theme.faded(theme.BAR, 0.7), 4.5), (theme.TEXT, 2.0)):
            shapes.add_circle(center, 9.0, widgets.packed(color), thickness=thickness)


def _contains(rect: Rect, point: Point) -> bool:
    return 0 <= point[0] - rect.x < rect.width and 0 <= point[1] - rect.y < rect.height
