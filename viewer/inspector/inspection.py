"""What the inspector has been asked, and the answers so far. It knows nothing of widgets.

Frames are recorded only while the window is paused or shows another view than colour. Every
answer comes from a recording, on a thread of its own.
"""

from functools import cached_property, partial
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from glsim.compute.backend import ComputeBackend
from glsim.context import Context
from glsim.debug.checked import CheckedBackend
from glsim.debug.draws import Section
from glsim.debug.history import PixelHistory
from glsim.debug.pictures import Picture, opaque
from glsim.debug.recording import Comparison, RecordedDraw, Recorder, Recording, View
from glsim.pipeline.backend import Backend
from glsim.viewer.clock import Clock
from glsim.viewer.jobs import Job

type Side = Literal["actual", "expected", "difference"]

SIDES: tuple[Side, ...] = ("actual", "expected", "difference")
_THUMBNAIL = (256, 256)


class Details(NamedTuple):
    number: int
    sections: list[Section]
    textures: list[tuple[str, Picture]]  # thumbnails


class Check(NamedTuple):
    comparison: Comparison
    thumbnails: dict[Side, Picture]


class Inspection:
    def __init__(self, clock: Clock, backend: Backend) -> None:
        self.clock, self.backend = clock, backend
        self.is_active = False
        self.recording: Recording | None = None
        self.color: Picture | None = None  # of the recorded frame, while paused
        self.view: View = "color"
        self.side: Side = "actual"  # of the check
        self.selected: int | None = None  # the number of the last draw that is shown
        self.pixel: tuple[int, int] | None = None
        self.wants_check = False
        self.replay: Job[Picture] = Job()
        self.details: Job[Details] = Job()
        self.history: Job[PixelHistory] = Job()
        self.check: Job[Check] = Job()
        self.jobs = (self.replay, self.details, self.history, self.check)

    @property
    def picture(self) -> Picture | None:
        """What the window shows in place of the context's colour."""
        if self.side != "actual" and (check := self.check.result):
            shown: Picture = getattr(check.comparison, self.side)
            return shown
        return self.replay.result

    @property
    def holds_frames(self) -> bool:
        """Drawing frames faster than they can be shown would only slow the replay."""
        return self.replay.is_busy

    @property
    def draws(self) -> list[RecordedDraw] | None:
        """None until a paused frame has been recorded."""
        return self.recording.draws if self.recording and self.color is not None else None

    def activate(self, is_active: bool) -> None:
        self.clock.is_requested |= is_active and not self.is_active and self.clock.paused
        self.is_active = is_active
        if not is_active:
            self.view = "color"
            self.forget()

    def pause(self) -> None:
        """One more frame is drawn, at the time of the last, to be recorded."""
        self.clock.is_requested |= not self.clock.paused
        self.clock.paused = True

    def toggle_pause(self) -> None:
        if self.clock.paused:
            self.clock.paused, self.clock.is_requested = False, True
            self.forget()
        else:
            self.pause()

    def step(self) -> None:
        self.pause()
        self.clock.step()

    def show(self, view: View) -> None:
        self.view, self.side = view, "actual"
        self.clock.is_requested |= self.recording is None
        self._start_replay()

    def select(self, number: int | None) -> None:
        self.pause()
        self.selected, self.side = number, "actual"
        self._start_replay()
        self._start_details()

    def pick(self, x: int, y: int) -> None:
        self.pause()
        self.pixel = x, y
        self._start_history()

    def request_check(self) -> None:
        self.select(None)
        self.wants_check = True
        self._start_check()

    def start_recording(self, context: Context) -> Recorder | None:
        is_needed = self.is_active and (self.clock.paused or self.view != "color")
        return Recorder(context.state).start() if is_needed else None

    def receive(self, recording: Recording | None, context: Context) -> None:
        """The window has drawn a frame."""
        self.recording = recording
        self.color = context.color() if recording and self.clock.paused else None
        if recording is None:
            return
        if self.selected is not None:
            self.selected = min(self.selected, len(recording.draws) - 1)
            self.selected = None if self.selected < 0 else self.selected
        if self.pixel and not (self.pixel[0] < context.width and self.pixel[1] < context.height):
            self.pixel = None
        self.check.clear()
        self._start_replay()
        self._start_details()
        self._start_history()
        self._start_check()

    def forget(self) -> None:
        self.recording = self.color = self.selected = self.pixel = None
        self.wants_check, self.side = False, "actual"
        for job in self.jobs:
            job.clear()

    @cached_property
    def _replayer(self) -> Backend | None:
        """A second backend on the window's device, so that replays stay out of its statistics."""
        live = self.backend.tested if isinstance(self.backend, CheckedBackend) else self.backend
        return ComputeBackend(live.device) if isinstance(live, ComputeBackend) else None

    def _start_replay(self) -> None:
        if self.view == "color" and self.selected is None:
            self.replay.clear()
        elif self.recording:
            stop = None if self.selected is None else self.selected + 1
            self.replay.request(partial(self.recording.replay, self._replayer, stop, self.view))

    def _start_details(self) -> None:
        if self.draws and self.selected is not None:
            self.details.request(partial(_details, self.draws[self.selected]))
        else:
            self.details.clear()

    def _start_history(self) -> None:
        self.history.clear()
        if self.recording and self.draws is not None and self.pixel:
            self.history.request(partial(self.recording.pixel_history, *self.pixel))

    def _start_check(self) -> None:
        if self.recording and self.draws is not None and self.wants_check:
            self.wants_check, self.side = False, "actual"
            self.check.request(partial(_check, self.recording))


def _details(draw: RecordedDraw) -> Details:
    textures = [(name, _thumbnail(picture)) for name, picture in draw.textures()]
    return Details(draw.number, draw.describe(), textures)


def _check(recording: Recording) -> Check:
    comparison = recording.check()
    return Check(
        comparison, {side: _thumbnail(opaque(getattr(comparison, side))) for side in SIDES}
    )


def _thumbnail(picture: Picture) -> Picture:
    """Small pictures grow by whole texels."""
    factor = max(_THUMBNAIL[0] // max(picture.shape[:2]), 1)
    image = Image.fromarray(picture.repeat(factor, 0).repeat(factor, 1) if factor > 1 else picture)
    image.thumbnail(_THUMBNAIL, Image.Resampling.BOX)
    return np.asarray(image)
