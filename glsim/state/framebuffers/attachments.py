"""What is attached to a framebuffer object, and whether together it is complete."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from glsim.glsl.program import TextureTarget
from glsim.pipeline.formats import FORMATS
from glsim.pipeline.state import Rect
from glsim.state.framebuffers.base import Slot
from glsim.state.framebuffers.planes import Plane
from glsim.state.textures import Level, Texture


@dataclass(slots=True, eq=False)
class Renderbuffer:
    name: int
    storage: Level = field(default_factory=lambda: Level.new(FORMATS["RGBA"], (0, 0, 1)))


class Attachment(NamedTuple):
    source: Texture | Renderbuffer
    level: int = 0
    layer: int | None = 0  # or the face of a cube map. None stands for all of them.

    def __str__(self) -> str:
        if isinstance(self.source, Renderbuffer):
            return f"renderbuffer {self.source.name}"
        return f"level {self.level} of texture {self.source.name}"

    @property
    def kind(self) -> TextureTarget | None:
        return self.source.target if isinstance(self.source, Texture) else None

    @property
    def levels(self) -> tuple[Level | None, ...]:
        """One, or the six faces of a whole cube map."""
        if isinstance(self.source, Renderbuffer):
            return (self.source.storage,)
        if self.kind is not TextureTarget.CUBE:
            return (self.source.levels.get((self.level, 0)),)
        faces = range(6) if self.layer is None else [self.layer]
        return tuple(self.source.levels.get((self.level, face)) for face in faces)

    def extent(self, level: Level) -> tuple[int, int, int]:
        """The width, the height and the layers that there are to choose from, without a border."""
        width, height, depth = (
            side - 2 * border for side, border in zip(level.size, self._borders(level), strict=True)
        )
        if self.kind is TextureTarget.ARRAY_1D:
            return width, 1, height
        return width, height, 6 if self.kind is TextureTarget.CUBE else depth

    def plane(self, slot: Slot, width: int, height: int, layer: int = 0) -> Plane:
        """Of a complete framebuffer. `layer` counts only if the attachment is layered."""
        layer, levels = layer if self.layer is None else self.layer, self.levels
        level = levels[layer if len(levels) > 1 else 0]
        assert level is not None
        x, y, z = self._borders(level)
        if self.kind is TextureTarget.ARRAY_1D:
            y = layer
        elif self.kind is not TextureTarget.CUBE:
            z += layer
        image = level.images[-1 if slot is Slot.STENCIL_ATTACHMENT else 0]
        return Plane(image, level.format, Rect(x, y, width, height), z)

    def _borders(self, level: Level) -> tuple[int, ...]:
        return self.source.borders(level.border) if isinstance(self.source, Texture) else (0, 0, 0)


class Status(Enum):
    FRAMEBUFFER_COMPLETE = auto()
    FRAMEBUFFER_INCOMPLETE_ATTACHMENT = auto()
    FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT = auto()
    FRAMEBUFFER_INCOMPLETE_MULTISAMPLE = auto()
    FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS = auto()
    FRAMEBUFFER_UNSUPPORTED = auto()


class Survey(NamedTuple):
    """The size is that of the attachments' intersection."""

    status: Status
    reason: str = ""  # why it is incomplete
    width: int = 0
    height: int = 0
    layers: int = 0
    samples: int = 1


def survey(attachments: Mapping[Slot, Attachment]) -> Survey:
    """As in OpenGL 4.1 and every current driver, a draw or read buffer may have no attachment."""
    if not attachments:
        return Survey(Status.FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, "nothing is attached to it")
    extents, samples, fixed_locations = [], {}, set()
    for slot, attachment in attachments.items():
        where = f"{attachment}, at GL_{slot.name},"
        level = attachment.levels[0]
        if level is None or level.image is None:
            return Survey(Status.FRAMEBUFFER_INCOMPLETE_ATTACHMENT, f"{where} has no image")
        if fault := _fault(slot, attachment, level):
            return Survey(Status.FRAMEBUFFER_INCOMPLETE_ATTACHMENT, f"{where} {fault}")
        if not level.format.renderable:
            reason = f"{where} is GL_{level.format.name}, which glsim cannot draw to"
            return Survey(Status.FRAMEBUFFER_UNSUPPORTED, reason)
        extents.append(attachment.extent(level))
        samples[level.image.samples] = where
        fixed_locations.add(level.fixed_locations)
    if len(samples) > 1:
        reason = f"{samples[max(samples)]} is multisampled, but {samples[1]} is not"
        return Survey(Status.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, reason)
    if len(fixed_locations) > 1:
        reason = "only some of its attachments have fixed sample locations"
        return Survey(Status.FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, reason)
    if fault := _layer_fault(attachments):
        return Survey(Status.FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, fault)
    width, height, layers = map(min, zip(*extents, strict=True))
    layers *= any(each.layer is None for each in attachments.values())
    return Survey(Status.FRAMEBUFFER_COMPLETE, "", width, height, layers, max(samples))


def _fault(slot: Slot, attachment: Attachment, level: Level) -> str:
    format, extent = level.format, attachment.extent(level)
    if 0 in extent:
        return "has nothing but a border"
    if (attachment.layer or 0) >= extent[2]:
        return f"has {extent[2]} layers, so no layer {attachment.layer}"
    if any(not f or (f.size, f.format) != (level.size, format) for f in attachment.levels):
        return "has faces that differ in size or format"
    wanted, has = {
        Slot.DEPTH_ATTACHMENT: ("depth", format.has_depth),
        Slot.STENCIL_ATTACHMENT: ("stencil", format.has_stencil),
    }.get(slot, ("colour", format.is_color))
    if not has:
        return f"is GL_{format.name}, which has no {wanted}"
    return "is compressed" if format.block_bytes else ""


def _layer_fault(attachments: Mapping[Slot, Attachment]) -> str:
    layered = {slot: each for slot, each in attachments.items() if each.layer is None}
    if layered and len(layered) < len(attachments):
        return "only some of its attachments are layered"
    others = (Slot.DEPTH_ATTACHMENT, Slot.STENCIL_ATTACHMENT)
    if len({each.kind for slot, each in layered.items() if slot not in others}) > 1:
        return "its layered colour attachments are textures of different targets"
    return ""
