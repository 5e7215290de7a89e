"""What the default framebuffer and framebuffer objects have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import Enum, auto

from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Image, Target
from glsim.pipeline.texture import TextureBinding
from glsim.state.framebuffers.planes import Plane
from glsim.state.framebuffers.traits import Traits
from glsim.state.textures import Texture


class Slot(Enum):
    """What glDrawBuffer and glReadBuffer can name, and where an image can be attached."""

    COLOR_ATTACHMENT0 = 0
    COLOR_ATTACHMENT1 = auto()
    COLOR_ATTACHMENT2 = auto()
    COLOR_ATTACHMENT3 = auto()
    COLOR_ATTACHMENT4 = auto()
    COLOR_ATTACHMENT5 = auto()
    COLOR_ATTACHMENT6 = auto()
    COLOR_ATTACHMENT7 = auto()
    DEPTH_ATTACHMENT = auto()
    STENCIL_ATTACHMENT = auto()
    NONE = auto()
    FRONT_LEFT = auto()
    BACK_LEFT = auto()
    FRONT = auto()
    BACK = auto()
    LEFT = auto()
    FRONT_AND_BACK = auto()

    __hash__ = object.__hash__  # Enum's own is written in Python


class Framebuffer(ABC):
    """`target` raises if the framebuffer is incomplete. `traits` never does."""

    target: Target
    traits: Traits
    draw_buffers: tuple[Slot, ...]
    read_buffer: Slot
    drawn_textures: frozenset[Texture] = frozenset()  # known once `target` has been asked for

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.target.width, self.target.height)

    @property
    @abstractmethod
    def samples(self) -> int: ...

    @property
    def layers(self) -> int:
        """0 unless it is layered."""
        return 0

    def layer_target(self, layer: int) -> Target:
        return self.target

    def layer_targets(self) -> list[Target]:
        return [self.target, *map(self.layer_target, range(1, self.layers))]

    def colors(self, target: Target) -> Iterator[tuple[int, Image, InternalFormat]]:
        """Each colour image of one of its targets, after the index of its draw buffer."""
        for location, image in enumerate(target.colors):
            index = 0 if self.traits.mirrored else location
            if image and (format := self.format_of(self.draw_buffers[index])):
                yield index, image, format

    @abstractmethod
    def format_of(self, slot: Slot) -> InternalFormat | None: ...

    @abstractmethod
    def plane(self, slot: Slot) -> Plane | None:
        """To read from, after the draw framebuffer's `write_back`."""

    @abstractmethod
    def select(self, buffers: tuple[Slot, ...]) -> None:
        """One buffer for each colour location."""

    @abstractmethod
    def count_samples(self, counter: Image | None) -> None: ...

    def write_back(self) -> None:  # noqa: B027 (only a framebuffer object has anything to do)
        """Brings the attached images up to date with the draws so far."""

    def settle(self, source: object = None) -> None:  # noqa: B027
        """Before anything else uses or redefines the images of a texture or a renderbuffer."""

    def detach(self, source: object) -> None:  # noqa: B027
        """When a texture or a renderbuffer is deleted."""

    def isolate(self, bindings: tuple[TextureBinding, ...]) -> tuple[TextureBinding, ...]:
        """For a draw that samples any of `drawn_textures`: it sees them as they were before it."""
        return bindings
