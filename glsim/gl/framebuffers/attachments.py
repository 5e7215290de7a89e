"""Attaching renderbuffers and textures."""

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, check_range, choose, enum_name, from_enum
from glsim.gl.entry import entry
from glsim.gl.framebuffers.objects import bound_framebuffer
from glsim.gl.framebuffers.renderbuffers import check_renderbuffer_target
from glsim.gl.tables import add_constants
from glsim.gl.texture_levels import IMAGE_TARGETS, MAX_DEPTH, check_level
from glsim.glsl.program import TextureTarget
from glsim.pipeline.limits import MAX_COLOR_TARGETS
from glsim.state.framebuffers.attachments import Attachment
from glsim.state.framebuffers.base import Slot
from glsim.state.framebuffers.objects import FramebufferObject
from glsim.state.machine import State
from glsim.state.textures import Texture

_T = TextureTarget
WITH_LAYERS = (_T.TEXTURE_3D, _T.ARRAY_1D, _T.ARRAY_2D, _T.MULTISAMPLE_ARRAY)
_BY_DIMENSIONS = {
    1: (_T.TEXTURE_1D,),
    2: (_T.TEXTURE_2D, _T.RECTANGLE, _T.CUBE, _T.MULTISAMPLE),
    3: (_T.TEXTURE_3D,),
}
_POINTS: dict[int, tuple[Slot, ...]] = {
    **{from_enum(slot): (slot,) for slot in Slot if "ATTACHMENT" in slot.name},
    c.GL_DEPTH_STENCIL_ATTACHMENT: (Slot.DEPTH_ATTACHMENT, Slot.STENCIL_ATTACHMENT),
}


def check_color_attachment(value: int) -> None:
    if c.GL_COLOR_ATTACHMENT0 + MAX_COLOR_TARGETS <= value <= c.GL_COLOR_ATTACHMENT31:
        raise InvalidOperation(
            f"there is no {enum_name(value)}: a framebuffer has {MAX_COLOR_TARGETS} for colour."
        )


def attachment_slots(attachment: int) -> tuple[Slot, ...]:
    check_color_attachment(attachment)
    return choose(_POINTS, attachment, "attachment")


def _attach(state: State, target: int, attachment: int, item: Attachment | None) -> None:
    framebuffer, slots = bound_framebuffer(state, target), attachment_slots(attachment)
    if not isinstance(framebuffer, FramebufferObject):
        raise InvalidOperation(
            "nothing can be attached to the default framebuffer. Call glBindFramebuffer first."
        )
    for slot in slots:
        framebuffer.attach(slot, item)


def _texture(state: State, name: int, level: int) -> Texture:
    texture = state.objects.textures.objects.get(name)
    if texture is None:
        raise InvalidOperation(f"texture {name} does not exist. It is made when it is first bound.")
    if texture.target is TextureTarget.BUFFER:
        raise InvalidOperation(f"texture {name} is a buffer texture, which cannot be attached.")
    check_level(texture.target, level)
    return texture


def _image(
    state: State, dimensions: int, textarget: int, name: int, level: int, layer: int = 0
) -> Attachment | None:
    if not name:
        return None
    if textarget not in IMAGE_TARGETS and textarget != c.GL_TEXTURE_CUBE_MAP:
        raise bad_enum(textarget, "textarget")
    (kind, face), texture = IMAGE_TARGETS.get(textarget, (None, 0)), _texture(state, name, level)
    if kind is not texture.target or kind not in _BY_DIMENSIONS[dimensions]:
        raise InvalidOperation(
            f"{enum_name(textarget)} names no {dimensions}D image of texture {name}, which is a "
            f"{texture.target.value} texture."
        )
    check_range(layer, 0, MAX_DEPTH - 1, "zoffset")
    return Attachment(texture, level, face + layer)


@entry()
def glFramebufferRenderbuffer(
    state: State, target: int, attachment: int, renderbuffertarget: int, renderbuffer: int
) -> None:
    check_renderbuffer_target(renderbuffertarget, "renderbuffertarget")
    item = state.objects.renderbuffers.objects.get(renderbuffer)
    if renderbuffer and item is None:
        raise InvalidOperation(
            f"renderbuffer {renderbuffer} does not exist. It is made when it is first bound."
        )
    _attach(state, target, attachment, Attachment(item) if item else None)


@entry()
def glFramebufferTexture1D(
    state: State, target: int, attachment: int, textarget: int, texture: int, level: int
) -> None:
    _attach(state, target, attachment, _image(state, 1, textarget, texture, level))


@entry()
def glFramebufferTexture2D(
    state: State, target: int, attachment: int, textarget: int, texture: int, level: int
) -> None:
    _attach(state, target, attachment, _image(state, 2, textarget, texture, level))


@entry()
def glFramebufferTexture3D(
    state: State,
    target: int,
    attachment: int,
    textarget: int,
    texture: int,
    level: int,
    zoffset: int,
) -> None:
    _attach(state, target, attachment, _image(state, 3, textarget, texture, level, zoffset))


@entry()
def glFramebufferTextureLayer(
    state: State, target: int, attachment: int, texture: int, level: int, layer: int
) -> None:
    item = None
    if texture:
        item = Attachment(_texture(state, texture, level), level, layer)
        if item.kind not in WITH_LAYERS:
            raise InvalidOperation(f"texture {texture} is neither a 3D nor an array texture.")
        check_range(layer, 0, MAX_DEPTH - 1, "layer")
    _attach(state, target, attachment, item)


@entry()
def glFramebufferTexture(
    state: State, target: int, attachment: int, texture: int, level: int
) -> None:
    item = None
    if texture:
        source = _texture(state, texture, level)
        item = Attachment(source, level, None if source.target in (*WITH_LAYERS, _T.CUBE) else 0)
    _attach(state, target, attachment, item)


add_constants({c.GL_MAX_COLOR_ATTACHMENTS: MAX_COLOR_TARGETS})
