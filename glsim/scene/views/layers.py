"""Turns a recording into commands on images that have a layer for each view."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from glsim.pipeline import formats
from glsim.pipeline.commands import Clear, Command, Draw
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Image, Layout, Target
from glsim.scene.views import measures
from glsim.scene.views.recording import Plane, Recording, ViewClear, ViewDraw, first_color
from glsim.scene.views.resolve import resolve

MEASURES = frozenset([Plane.DEPTH, Plane.SEGMENTATION])

_EVERY_BIT = (0xFFFF_FFFF,)
_CLEARED_WITH = {Plane.COLOR: Plane.SEGMENTATION, Plane.DEPTH_BUFFER: Plane.DEPTH}


class Layers:
    """Images for some views, and the scene's commands on them, which lack only their uniforms."""

    def __init__(self, recording: Recording, outputs: Collection[Plane], views: int) -> None:
        self._recording, self.outputs, self.views = recording, outputs, views
        self._size = width, height = recording.framebuffer.width, recording.framebuffer.height
        self._samples = recording.framebuffer.samples
        self._images = {
            plane: Image(layout, width, height, views, samples=self._samples)
            for plane, layout in _layouts(recording, outputs).items()
        }
        self._targets: dict[tuple[Image | None, ...], Target] = {}
        steps = list(self._steps())
        self._steps_in_order = [
            *((command, None) for command in (*recording.resets(), *self._first_clears(steps))),
            *steps,
        ]
        self.results = {plane: self._images[plane] for plane in outputs}
        for plane in outputs if self._samples > 1 else ():
            result = self.results[plane] = Image(Layout.UNORM8, width, height, views)
            self._steps_in_order += [(each, None) for each in resolve(self._images[plane], result)]

    def commands(self, uniforms: Mapping[ViewDraw, bytes]) -> list[Command]:
        return [
            command._replace(uniforms=uniforms[source])
            if source and isinstance(command, Draw)
            else command
            for command, source in self._steps_in_order
        ]

    def _steps(self) -> Iterator[tuple[Command, ViewDraw | None]]:
        for step in self._recording.steps:
            if isinstance(step, ViewDraw):
                yield self._draw(step), step
            elif isinstance(step, ViewClear):
                if image := self._images.get(step.plane):
                    yield step.clear._replace(image=image), None
                measure = _CLEARED_WITH.get(step.plane)
                if measure in self._images:
                    yield Clear(self._images[measure], step.clear.rect, (0,), _EVERY_BIT), None
            else:
                yield step, None

    def _draw(self, step: ViewDraw) -> Draw:
        draw, images = step.draw, self._images
        pipeline = draw.pipeline
        has_color = first_color(draw.target) and measures.color_mask(pipeline.blend)
        colors: tuple[Image | None, ...] = (images.get(Plane.COLOR) if has_color else None,)
        if not MEASURES.isdisjoint(self.outputs):
            colors += (
                images.get(Plane.DEPTH) if measures.writes_depth(pipeline) else None,
                images.get(Plane.SEGMENTATION)
                if measures.writes_label(pipeline, step.label)
                else None,
            )
            pipeline = pipeline._replace(
                program=measures.measuring(pipeline.program, self._samples > 1),
                blend=measures.unmasked(pipeline.blend),
            )
        if colors not in self._targets:
            tested = images.get(Plane.DEPTH_BUFFER), images.get(Plane.STENCIL)
            self._targets[colors] = Target(
                *self._size, colors, *tested, views=self.views, samples=self._samples
            )
        return draw._replace(pipeline=pipeline, target=self._targets[colors])

    def _first_clears(self, steps: list[tuple[Command, ViewDraw | None]]) -> Iterator[Clear]:
        """For the images that the scene does not clear itself before it draws."""
        whole = Rect(0, 0, *self._size)
        cleared = set()
        for command, source in steps:
            if source:
                break
            if isinstance(command, Clear) and (command.rect, command.mask) == (whole, _EVERY_BIT):
                cleared.add(command.image)
        for plane, image in self._images.items():
            if image not in cleared:
                yield Clear(image, whole, self._first_texel(plane), _EVERY_BIT)

    def _first_texel(self, plane: Plane) -> tuple[int, ...]:
        if plane is Plane.DEPTH_BUFFER:
            return tuple(formats.to_texels(np.ones(1), self._images[plane].layout).tolist())
        return (0xFF00_0000 if plane is Plane.COLOR and not self._recording.has_alpha else 0,)


def _layouts(recording: Recording, outputs: Collection[Plane]) -> dict[Plane, Layout]:
    """Each has one word. A buffer that no draw tests is left out."""
    framebuffer = recording.framebuffer
    layouts = dict.fromkeys(outputs, Layout.UINT)
    if Plane.COLOR in outputs:
        color = first_color(framebuffer)
        layouts[Plane.COLOR] = color.layout if color else Layout.UNORM8
    tests = {each.draw.pipeline.depth_stencil for each in recording.draws}
    if framebuffer.depth and any(each.depth_test for each in tests):
        layouts[Plane.DEPTH_BUFFER] = framebuffer.depth.layout
    if framebuffer.stencil and any(each.stencil_test for each in tests):
        layouts[Plane.STENCIL] = framebuffer.stencil.layout
    return layouts
