"""Framebuffer objects.

A Target takes whole images of one size. Where an attachment is less than that (a layer, or the
corner of an image that is larger than the rest), draws go to a stand-in. It is loaded when a target
is first needed, and written back when anything else wants the image.
"""

from dataclasses import replace
from functools import cached_property

from glsim.errors import InvalidFramebufferOperation
from glsim.pipeline.commands import CopyImage
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.storage import Image, Target
from glsim.pipeline.texture import TextureBinding
from glsim.state.framebuffers.attachments import Attachment, Survey, survey
from glsim.state.framebuffers.base import Framebuffer, Slot
from glsim.state.framebuffers.planes import Plane, whole_plane
from glsim.state.framebuffers.traits import Traits, traits_of
from glsim.state.queue import Queue
from glsim.state.residency import Residency
from glsim.state.textures import Texture

_TESTED = (Slot.DEPTH_ATTACHMENT, Slot.STENCIL_ATTACHMENT)


class FramebufferObject(Framebuffer):
    def __init__(self, name: int, queue: Queue, residency: Residency) -> None:
        self.name = name
        self.attachments: dict[Slot, Attachment] = {}
        self.draw_buffers, self.read_buffer = (Slot.COLOR_ATTACHMENT0,), Slot.COLOR_ATTACHMENT0
        self._queue, self._residency = queue, residency
        self._counter: Image | None = None
        self._survey: tuple[object, Survey] = (None, survey({}))  # after what it was made from
        self._targets: dict[int, Target] = {}  # by layer, with their stand-ins loaded
        self._loaded: dict[Plane, Image] = {}  # those stand-ins
        self._isolated: dict[TextureBinding, tuple[TextureBinding, list[CopyImage]]] = {}
        # These outlive `settle`, so that each frame gives a backend the same objects.
        self._spares: dict[object, Image] = {}
        self._last_targets: dict[int, tuple[object, Target]] = {}

    def survey(self) -> Survey:
        key = [(slot, each, each.levels) for slot, each in self.attachments.items()]
        if key != self._survey[0]:
            self._survey = key, survey(self.attachments)
        return self._survey[1]

    @cached_property
    def target(self) -> Target:  # type: ignore[override]
        return self.layer_target(0)

    @cached_property
    def traits(self) -> Traits:  # type: ignore[override]
        if self.survey().reason:
            return Traits.of()
        formats = map(self.format_of, self.draw_buffers)
        return traits_of(self.target, [each.color_mask if each else 0 for each in formats])

    @property
    def samples(self) -> int:
        return self.survey().samples

    @property
    def layers(self) -> int:
        return self.survey().layers

    def layer_target(self, layer: int) -> Target:
        if layer not in self._targets:
            self._targets[layer] = self._make_target(layer)
        return self._targets[layer]

    def format_of(self, slot: Slot) -> InternalFormat | None:
        level = self.attachments[slot].levels[0] if slot in self.attachments else None
        return level.format if level else None

    def plane(self, slot: Slot) -> Plane | None:
        found, attachment = self._complete(), self.attachments.get(slot)
        return attachment.plane(slot, found.width, found.height) if attachment else None

    def attach(self, slot: Slot, attachment: Attachment | None) -> None:
        self.settle()
        if attachment:
            self.attachments[slot] = attachment
        else:
            self.attachments.pop(slot, None)

    def detach(self, source: object) -> None:
        for slot in [slot for slot, each in self.attachments.items() if each.source is source]:
            self.attach(slot, None)
            self._spares, self._last_targets = {}, {}  # which would keep its memory in use

    def select(self, buffers: tuple[Slot, ...]) -> None:
        if buffers != self.draw_buffers:
            self.settle()
            self.draw_buffers = buffers

    def count_samples(self, counter: Image | None) -> None:
        self._counter = counter
        self._targets = {n: replace(each, counter=counter) for n, each in self._targets.items()}
        vars(self).pop("target", None)

    def write_back(self) -> None:
        for plane, image in self._loaded.items():
            whole_plane(image, plane.format).copy_to(self._queue, plane)

    def settle(self, source: object = None) -> None:
        if source is None or any(each.source is source for each in self.attachments.values()):
            self.write_back()
            self._targets, self._loaded, self._isolated = {}, {}, {}
            for derived in ("target", "traits", "drawn_textures"):
                vars(self).pop(derived, None)

    def isolate(self, bindings: tuple[TextureBinding, ...]) -> tuple[TextureBinding, ...]:
        self.write_back()
        isolated = []
        for binding in bindings:
            if binding not in self._isolated:
                self._isolated[binding] = self._with_copies(binding)
            other, copies = self._isolated[binding]
            isolated.append(other)
            for copy in copies:
                self._queue.add(copy)
        return tuple(isolated)

    def _with_copies(self, binding: TextureBinding) -> tuple[TextureBinding, list[CopyImage]]:
        sampled = [image for faces in binding.levels for image in faces]
        copies = {
            image: self._spare((slot, layer, "copy"), image, image.width, image.height)
            for layer, target in enumerate(self.layer_targets())
            for slot, image in enumerate((target.depth, *target.colors))
            if image in sampled and image
        }
        if not copies:
            return binding, []
        levels = tuple(tuple(copies.get(face, face) for face in faces) for faces in binding.levels)
        commands = [CopyImage(image, 0, copy, 0) for image, copy in copies.items()]
        return replace(binding, levels=levels), commands

    def _complete(self) -> Survey:
        found = self.survey()
        if found.reason:
            raise InvalidFramebufferOperation(
                f"framebuffer {self.name} is incomplete: {found.reason} (GL_{found.status.name})."
            )
        return found

    def _make_target(self, layer: int) -> Target:
        _, _, width, height, _, samples = self._complete()
        slots = (*_TESTED, *self.draw_buffers)
        drawn = {slot: self.attachments[slot] for slot in slots if slot in self.attachments}
        if not self._targets:
            self._claim(list(drawn.values()))
        images: dict[Slot, Image] = {}
        planes: set[Plane] = set()
        for slot, attachment in drawn.items():
            plane = attachment.plane(slot, width, height, layer)
            if plane not in planes:  # OpenGL leaves it undefined which of two colours is kept
                planes.add(plane)
                images[slot] = plane.image if plane.is_whole else self._load(plane, (slot, layer))
        depth, stencil, *colors = map(images.get, slots)
        fields = (width, height, tuple(colors), depth, stencil, self._counter, 1, samples)
        last = self._last_targets.get(layer)
        if last is None or last[0] != fields:
            last = self._last_targets[layer] = fields, Target(*fields)
        return last[1]

    def _claim(self, attachments: list[Attachment]) -> None:
        """Tells the textures that draws may change them."""
        for attachment in attachments:
            for level in filter(None, attachment.levels):
                level.written = True
        textures = [each.source for each in attachments if isinstance(each.source, Texture)]
        self.drawn_textures = frozenset(textures)
        self._residency.use(textures)

    def _load(self, plane: Plane, key: object) -> Image:
        image = self._loaded[plane] = self._spare(key, plane.image, *plane.rect[2:])
        plane.copy_to(self._queue, whole_plane(image, plane.format))
        return image

    def _spare(self, key: object, like: Image, width: int, height: int) -> Image:
        image = self._spares.get(key)
        if not image or (image.layout, image.shape) != (
            like.layout,
            (1, height, width, like.words),
        ):
            image = self._spares[key] = Image(like.layout, width, height, samples=like.samples)
        return image
