"""The part of an image that is one buffer of a framebuffer: a layer, a row, or less than either."""

from typing import NamedTuple

from glsim.pipeline.commands import CopyImage
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.state import BlendState, Rect
from glsim.pipeline.storage import Box, Image, Words
from glsim.state.pixels.copies import (
    REPLACE,
    bounds_of,
    copy_layer,
    copy_rectangle,
    resolved,
    scratch,
)
from glsim.state.queue import Queue


class Plane(NamedTuple):
    image: Image
    format: InternalFormat  # which may have depth and stencil, while the image has one of them
    rect: Rect
    layer: int = 0

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.rect.width, self.rect.height)

    @property
    def is_whole(self) -> bool:
        return self.image.depth == 1 and self.rect == bounds_of(self.image)

    def part(self, rect: Rect) -> "Plane":
        """`rect` lies within the bounds."""
        return self._replace(rect=rect._replace(x=self.rect.x + rect.x, y=self.rect.y + rect.y))

    def read(self, queue: Queue) -> Words:
        """With one sample to a texel."""
        x, y, width, height = self.rect
        return queue.read(resolved(queue, self.image), Box(x, y, self.layer, width, height, 1))

    def as_image(self, queue: Queue) -> Image:
        """The image itself if the plane is all of it, and otherwise a copy."""
        return self.image if self.is_whole else self.copy(queue, self.image.samples)

    def copy(self, queue: Queue, samples: int = 1) -> Image:
        image = scratch(queue, self.image.layout, self.rect.width, self.rect.height, samples)
        self.copy_to(queue, whole_plane(image, self.format))
        return image

    def copy_to(self, queue: Queue, other: "Plane", blend: BlendState = REPLACE) -> None:
        """Which has the same size. A draw takes whole images, so layers go by way of copies."""
        ours, theirs = self.image, other.image
        if (
            ours is not theirs
            and (ours.layout, ours.shape[1:], blend) == (theirs.layout, theirs.shape[1:], REPLACE)
            and self.rect == other.rect == bounds_of(ours)
        ):
            queue.add(CopyImage(ours, self.layer, theirs, other.layer))
            return
        source, destination = self._layer(queue), other._layer(queue)
        copy_rectangle(queue, source, self.rect, destination, other.rect.x, other.rect.y, blend)
        if destination is not theirs:
            queue.add(CopyImage(destination, 0, theirs, other.layer))

    def _layer(self, queue: Queue) -> Image:
        return self.image if self.image.depth == 1 else copy_layer(queue, self.image, self.layer)


def whole_plane(image: Image, format: InternalFormat) -> Plane:
    return Plane(image, format, bounds_of(image))


def converting(source: InternalFormat, destination: InternalFormat) -> BlendState:
    """Keeps the channels that the destination lacks. No mask is needed if the source lacks them."""
    if destination.is_color and source.color_mask & ~destination.color_mask:
        return REPLACE.changed(color_mask=destination.color_mask)
    return REPLACE
