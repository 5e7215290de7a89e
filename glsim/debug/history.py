"""Everything that happened to one pixel. The reference's own stages run, a fragment at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from glsim.debug.contents import source_images
from glsim.debug.origins import Origin
from glsim.debug.pictures import depths_of, picture_of
from glsim.debug.words import show, table
from glsim.glsl.arithmetic import to_words
from glsim.pipeline.commands import Clear, Command, CopyImage, Draw, WriteImage
from glsim.pipeline.geometry import Topology
from glsim.pipeline.state import Faces, Rect
from glsim.pipeline.storage import Image, Layout, Words
from glsim.reference.backend import ReferenceBackend
from glsim.reference.compare import PASSES
from glsim.reference.coverage import Fragments, cover, sample_positions
from glsim.reference.depth_stencil import Verdict
from glsim.reference.fragment import FragmentStage, Outputs
from glsim.reference.set_up import set_up

if TYPE_CHECKING:
    from glsim.debug.recording import RecordedDraw, Recording

type Test = Literal["cull", "scissor", "alpha", "discard", "stencil", "depth"]
type Rejection = tuple[Test | None, str]


@dataclass(frozen=True)
class PixelEvent:
    """A fragment, or else a clear, an upload or a copy, which has no `draw`.

    A fragment whose samples have different fates is an event for each fate. Colours are resolved.
    """

    origin: Origin
    before: tuple[int, ...]  # the pixel's RGBA bytes
    after: tuple[int, ...]
    outcome: str  # in a few words, with the values that decided it
    rejected_by: Test | None = None
    draw: "RecordedDraw | None" = None
    primitive: int | None = None  # as gl_PrimitiveID counts
    instance: int = 0
    output: tuple[float, ...] | None = None  # the shader's colour, if it writes one
    depth: float | None = None
    samples: tuple[int, ...] = ()  # that it concerns, in a multisampled framebuffer


class _Hit(NamedTuple):
    """One sample that a piece of a primitive covers."""

    piece: int
    sample: int
    stage: FragmentStage
    fragment: Fragments
    outputs: Outputs


class PixelHistory(list[PixelEvent]):
    def __str__(self) -> str:
        if not self:
            return "Nothing touched this pixel."
        rows = [["draw", "call", "primitive", "shader output", "outcome", "colour"]]
        for event in self:
            primitive = "" if event.primitive is None else str(event.primitive)
            changed = event.rejected_by is None and event.after != event.before
            rows.append(
                [
                    str(event.draw.number) if event.draw else "",
                    str(event.origin),
                    primitive + f" of instance {event.instance}" * bool(event.instance),
                    show(tuple(round(x, 4) for x in event.output)) if event.output else "",
                    event.outcome,
                    f"{event.before} → {event.after}" if changed else str(event.after),
                ]
            )
        return table(rows)

    __repr__ = __str__


def pixel_history(recording: "Recording", x: int, y: int) -> PixelHistory:
    return PixelHistory(_Pixel(recording, x, recording.target.height - 1 - y).events())


class _Pixel:
    def __init__(self, recording: "Recording", x: int, y: int) -> None:
        self._recording, self._rect = recording, Rect(x, y, 1, 1)
        self._backend = ReferenceBackend()
        self._sampled = source_images(recording.commands)

    def events(self) -> Iterator[PixelEvent]:
        recording, target = self._recording, self._recording.target
        names = {recording.color: "colour", target.depth: "depth", target.stencil: "stencil"}
        draws = {draw.index: draw for draw in recording.draws}
        for index, command in enumerate(recording.commands):
            if index in draws and not names.keys().isdisjoint(_images(draws[index].command)):
                yield from self._draw(draws[index])
                continue
            before = self._color()
            self._backend.execute([command])
            verb, image, rect = _region(command)
            if image and image in names and rect.intersection(self._rect).width:
                outcome = f"{names[image]} {verb}{self._stored(names[image], image)}"
                yield PixelEvent(recording.origins[index], before, self._color(), outcome)

    def _stored(self, name: str, image: Image) -> str:
        value = int(self._texel(image)[0])
        if name == "colour":
            return ""
        return f" to {value & 255 if name == 'stencil' else _show_depth(value, image)}"

    def _draw(self, recorded: "RecordedDraw") -> Iterator[PixelEvent]:
        """Only the one pixel is drawn, unless a later draw may copy from the others."""
        images = _images(recorded.command)
        saved = [self._texel(image).copy() for image in images]
        with np.errstate(all="ignore"):
            events = list(self._fragments(recorded))
        if self._sampled.intersection(images):
            for image, texel in zip(images, saved, strict=True):
                self._texel(image)[:] = texel
            self._backend.execute([recorded.command])
        yield from events

    def _fragments(self, recorded: "RecordedDraw") -> Iterator[PixelEvent]:
        draw, storage = recorded.command, self._backend.storage
        region = self._rect.intersection(draw.dynamic.viewport)
        raster = draw.pipeline.raster.changed(cull=Faces.NONE)
        unculled = draw._replace(pipeline=draw.pipeline._replace(raster=raster))
        for primitives, pieces in set_up(storage, unculled) if region.width else ():
            hits = []
            for sample, position in enumerate(sample_positions(draw)):
                stage = FragmentStage(storage, draw, 0, primitives, pieces, sample)
                for fragments in cover(pieces, region, position):
                    outputs = stage.shade(fragments)
                    for item in np.arange(len(fragments.piece))[:, None]:
                        own = {key: values[item] for key, values in outputs.items()}
                        fragment = fragments.take(item)
                        hits.append(_Hit(int(fragment.piece[0]), sample, stage, fragment, own))
            for piece, group in groupby(
                sorted(hits, key=lambda hit: hit[:2]), lambda hit: hit.piece
            ):
                primitive = pieces.parents.primitive[piece]
                number, instance = (
                    int(primitives.id[primitive]),
                    int(primitives.instance[primitive]),
                )
                for event in self._fates(recorded, list(group)):
                    yield replace(event, primitive=number, instance=instance)

    def _fates(self, recorded: "RecordedDraw", hits: list[_Hit]) -> Iterator[PixelEvent]:
        """Of one fragment's samples, with those that pass last. Each is told by its first."""
        draw, before = recorded.command, self._color()
        fates: dict[Test | None, list[tuple[_Hit, str]]] = {}
        for hit in hits:
            test, outcome = self._apply(recorded, hit)
            fates.setdefault(test, []).append((hit, outcome))
        for test in sorted(fates, key=lambda test: test is None):
            (_, _, stage, fragment, outputs), outcome = fates[test][0]
            samples = tuple(hit.sample for hit, _ in fates[test] if draw.target.samples > 1)
            if 0 < len(samples) < draw.target.samples:
                outcome += f" (sample{'s' * (len(samples) > 1)} {', '.join(map(str, samples))})"
            depth = None
            if draw.target.depth and draw.pipeline.depth_stencil.depth_test:
                depth = _depth(stage.candidates(fragment, outputs).depth[0], draw.target.depth)
            after, output = before if test else self._color(), self._output(draw, outputs)
            event = PixelEvent(recorded.origin, before, after, outcome, test, recorded)
            yield replace(event, output=output, depth=depth, samples=samples)

    def _apply(self, recorded: "RecordedDraw", hit: _Hit) -> Rejection:
        """Takes one sample through the tests and, if it passes, into the buffers."""
        _, sample, stage, fragment, outputs = hit
        draw, new = recorded.command, stage.candidates(fragment, outputs)
        _, raster, tests, blend = draw.pipeline
        side = Faces.FRONT if new.front_facing[0] else Faces.BACK
        if side in raster.cull and draw.geometry.topology >= Topology.TRIANGLES:
            return "cull", f"culled: it is a {'front' if side is Faces.FRONT else 'back'} face"
        scissor = draw.dynamic.scissor
        if scissor and not scissor.intersection(self._rect).width:
            return "scissor", f"outside the scissor box {show(scissor)}"

        images = (draw.target.depth, draw.target.stencil)
        depth, stencil = (int(self._texel(image)[sample]) if image else 0 for image in images)
        match Verdict(stage.test(fragment, outputs)[0]):
            case Verdict.DISCARDED:
                return _discarded(recorded, self._output(draw, outputs))
            case Verdict.STENCIL_FAILED:
                face = tests.front if side is Faces.FRONT else tests.back
                values = f"{new.reference[0]} is not {show(face.compare)} {stencil & 255}"
                mask = f" under mask {face.read_mask:#x}" * (face.read_mask != 0xFF)
                return "stencil", f"stencil test: {values}{mask}"
            case Verdict.DEPTH_FAILED:
                assert draw.target.depth
                ours, old = (_show_depth(each, draw.target.depth) for each in (new.depth[0], depth))
                values = f"{ours} is not {show(tests.compare)} {old}"
                return "depth", f"depth test: {values}"
        stage.write(fragment, outputs)
        if not blend.color_mask:
            return None, "passed, with colour writes off"
        if blend.logic_op is not None:
            return None, f"combined by {show(blend.logic_op)}"
        if blend.enabled:
            return None, f"blended: {show(blend.source_rgb)}, {show(blend.destination_rgb)}"
        return None, "written"

    def _output(self, draw: Draw, outputs: Outputs) -> tuple[float, ...] | None:
        colors = draw.target.colors
        first = 4 * colors.index(self._recording.color) if self._recording.color in colors else -1
        if first not in outputs:
            return None
        return tuple(float(to_words(outputs[first + i]).view(np.float32)[0]) for i in range(4))

    def _texel(self, image: Image) -> Words:
        """A view, which can be written."""
        texel: Words = self._backend.storage.writable_texels(image)[0, self._rect.y, self._rect.x]
        return texel

    def _color(self) -> tuple[int, ...]:
        image = self._recording.color
        return tuple(
            picture_of(self._texel(image)[None, None, None], image.layout).ravel().tolist()
        )


def _discarded(recorded: "RecordedDraw", output: tuple[float, ...] | None) -> Rejection:
    """The alpha test, clip planes and stipples are all `discard` to a backend."""
    if output and recorded.bindings and recorded.bindings.alpha_test:
        compare, reference = recorded.bindings.alpha_test
        alpha = np.clip(np.array([output[3]], np.float32), 0, 1)
        if not PASSES[compare](alpha, np.array([reference], np.float32))[0]:
            return "alpha", f"alpha test: {show(alpha)} is not {show(compare)} {show(reference)}"
    if recorded.command.target.samples > 1:
        return "discard", "discarded by the shader, a clip plane, a stipple or a sample mask"
    return "discard", "discarded by the shader, a clip plane or a stipple"


def _images(draw: Draw) -> list[Image]:
    return list(filter(None, (*draw.target.colors, draw.target.depth, draw.target.stencil)))


def _region(command: Command) -> tuple[str, Image | None, Rect]:
    """What a command other than a draw does to an image, and where."""
    match command:
        case Clear(image, rect):
            return "cleared", image, rect
        case WriteImage(image, box):
            return "written", image, Rect(box.x, box.y, box.width, box.height)
        case CopyImage(destination=image):
            return "copied", image, Rect(0, 0, image.width, image.height)
    return "", None, Rect(0, 0, 0, 0)


def _depth(word: int, image: Image) -> float:
    return float(depths_of(np.array([word], np.uint32), image.layout)[0])


def _show_depth(word: int, image: Image) -> str:
    """Eight decimals tell any two 24-bit values apart, and nine digits any two floats."""
    if image.layout is Layout.DEPTH32F:
        return f"{_depth(word, image):.9g}"
    return f"{_depth(word, image):.8f}".rstrip("0").rstrip(".")
