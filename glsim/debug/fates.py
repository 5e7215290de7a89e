"""Why is it black? When a whole frame draws nothing, the reference finds the stage that lost it.

One draw that is all culled or hidden is ordinary, so only frames are judged. A frame runs from one
clear of the colour to the next, and the search ends at its first fragment that passes.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto

import numpy as np

from glsim.debug.hints import ANY_DRAW, Give
from glsim.debug.origins import Origin
from glsim.debug.pictures import depths_of
from glsim.debug.watch import Observer, Source, Watch
from glsim.debug.words import show
from glsim.pipeline.commands import Clear, Command, Draw
from glsim.pipeline.state import Faces, Rect
from glsim.pipeline.storage import Image, Layout
from glsim.reference import assembly, clip
from glsim.reference.backend import ReferenceBackend
from glsim.reference.coverage import cover, sample_positions
from glsim.reference.depth_stencil import Verdict
from glsim.reference.fragment import FragmentStage
from glsim.reference.set_up import set_up
from glsim.reference.storage import Storage

_PIXEL_DRAWS = ("glBitmap", "glDrawPixels", "glCopyPixels")


class Fate(IntEnum):
    """How far the luckiest part of a draw got."""

    EMPTY = auto()
    CLIPPED = auto()
    UNCOVERED = auto()
    CULLED = auto()
    SCISSORED = auto()
    DISCARDED = auto()
    STENCIL_FAILED = auto()
    DEPTH_FAILED = auto()
    PASSED = auto()


class EmptyFrames(Observer):
    def __init__(self, watch: Watch, give: Give) -> None:
        self._watch, self._give = watch, give
        self._best: tuple[Fate, Origin, str] | None = None  # of the frame's draws so far

    def executing(self, commands: Sequence[Command], sources: Sequence[Source]) -> None:
        copier, backend = self._watch.copier(), ReferenceBackend()
        is_faithful = True  # until a draw is cut short, which leaves the reference's buffers wrong
        for command, (origin, _) in zip(commands, sources, strict=True):
            if isinstance(command, Clear) and _is_color(command.image):
                self.end_frame()
            if not isinstance(command, Draw):
                if is_faithful:
                    backend.execute([copier.command(command)])
            elif not (ANY_DRAW.match(origin.call) or origin.call in _PIXEL_DRAWS):
                continue  # a copy, such as a swap of the buffers, adds nothing to the picture
            elif not is_faithful or (self._best and self._best[0] is Fate.PASSED):
                is_faithful, self._best = False, (Fate.PASSED, origin, "")
            else:
                draw = copier.command(command)
                assert isinstance(draw, Draw)
                fate = find_fate(backend.storage, draw)
                is_faithful = fate is not Fate.PASSED
                if not self._best or fate > self._best[0]:
                    self._best = fate, origin, _explain(fate, draw, backend.storage)

    def reading(self, image: Image | None) -> None:
        if image and _is_color(image):
            self._judge()

    def end_frame(self) -> None:
        self._judge()
        self._best = None

    def _judge(self) -> None:
        if self._best and self._best[0] is not Fate.PASSED:
            fate, origin, message = self._best
            self._give(fate, origin, f"Nothing in this frame was drawn. {message}")


def _is_color(image: Image) -> bool:
    return image.layout not in (Layout.DEPTH24, Layout.DEPTH32F, Layout.UINT)


@np.errstate(all="ignore")
def find_fate(storage: Storage, draw: Draw) -> Fate:
    window = Rect(0, 0, draw.target.width, draw.target.height).intersection(draw.dynamic.viewport)
    best = Fate.EMPTY
    for verdicts in _verdicts(storage, draw, window.intersection(draw.dynamic.scissor or window)):
        best = max(best, Fate[Verdict(verdicts.min()).name])
        if best is Fate.PASSED:
            break
    if best is not Fate.EMPTY or not assembly.count(draw.geometry):
        return best
    unculled = draw.pipeline._replace(raster=draw.pipeline.raster.changed(cull=Faces.NONE))
    if _covers(storage, draw, window):
        return Fate.SCISSORED
    if _covers(storage, draw._replace(pipeline=unculled), window):
        return Fate.CULLED
    for primitives in assembly.assemble(storage, draw):
        if clip.may_be_seen(primitives.vertices.position.take(primitives.corners), draw).any():
            return Fate.UNCOVERED
    return Fate.CLIPPED


def _verdicts(storage: Storage, draw: Draw, region: Rect) -> Iterator[np.ndarray]:
    for primitives, pieces in set_up(storage, draw):
        for sample, position in enumerate(sample_positions(draw)):
            stage = FragmentStage(storage, draw, 0, primitives, pieces, sample)
            for fragments in cover(pieces, region, position):
                yield stage.test(fragments, stage.shade(fragments))


def _covers(storage: Storage, draw: Draw, region: Rect) -> bool:
    return any(
        True
        for _, pieces in set_up(storage, draw)
        for position in sample_positions(draw)
        for _ in cover(pieces, region, position)
    )


def _explain(fate: Fate, draw: Draw, storage: Storage) -> str:
    _, raster, tests, _ = draw.pipeline
    geometry, dynamic = draw.geometry, draw.dynamic
    match fate:
        case Fate.EMPTY:
            return f"{geometry.count} vertices are too few for {show(geometry.topology)}."
        case Fate.CLIPPED | Fate.UNCOVERED:
            position = next(assembly.assemble(storage, draw)).vertices.position.array[:, 0]
            what = "Every primitive is clipped: x, y and z must lie between −w and w"
            if fate is Fate.UNCOVERED:
                what = f"No primitive covers a pixel of the viewport, {show(dynamic.viewport)}"
            return f"{what}. One vertex is at {show(position)}. Check the matrices."
        case Fate.CULLED:
            front = "GL_CW" if raster.front_is_clockwise else "GL_CCW"
            return (
                f"Every polygon is culled: glCullFace is {show(raster.cull)} and glFrontFace is "
                f"{front}. Check the order of the vertices."
            )
        case Fate.SCISSORED:
            return f"Every fragment is outside the scissor box, {show(dynamic.scissor)}."
        case Fate.DISCARDED:
            return "Every fragment is discarded, by the shader, the alpha test or a clip plane."
        case Fate.STENCIL_FAILED:
            test = f"{show(tests.front.compare)}, reference {dynamic.stencil_references[0]}"
            return f"Every fragment fails the stencil test ({test})."
        case Fate.DEPTH_FAILED:
            assert draw.target.depth
            depths = depths_of(storage.texels(draw.target.depth), draw.target.depth.layout)
            held = dict.fromkeys(map(show, (depths.min(), depths.max())))
            advice = " Did you clear it with GL_DEPTH_BUFFER_BIT?" * bool(depths.min() < 1)
            return (
                f"Every fragment fails the depth test ({show(tests.compare)}), and the depth "
                f"buffer holds {' to '.join(held)}.{advice}"
            )
    return ""
