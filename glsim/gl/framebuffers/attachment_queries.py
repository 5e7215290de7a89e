"""What can be asked of a framebuffer's buffers."""

from functools import partial
from typing import Any

import numpy as np

from glsim.errors import InvalidOperation
from glsim.gl import constants as c
from glsim.gl.checks import bad_enum, choose, constant, enum_name
from glsim.gl.entry import entry
from glsim.gl.framebuffers.attachments import WITH_LAYERS, attachment_slots
from glsim.gl.framebuffers.objects import bound_framebuffer
from glsim.gl.framebuffers.renderbuffers import COMPONENTS
from glsim.gl.memory import Data
from glsim.gl.tables import add_constants, add_queries, answer
from glsim.glsl.program import TextureTarget
from glsim.pipeline.formats import InternalFormat
from glsim.pipeline.storage import Layout
from glsim.state.framebuffers.attachments import Attachment
from glsim.state.framebuffers.base import Framebuffer, Slot
from glsim.state.framebuffers.objects import FramebufferObject
from glsim.state.machine import State

type _Answers = dict[str, int]  # by what follows GL_FRAMEBUFFER_ATTACHMENT_ in a name

_DEFAULT_SLOTS = {
    c.GL_FRONT_LEFT: Slot.FRONT_LEFT,
    c.GL_BACK_LEFT: Slot.BACK_LEFT,
    c.GL_DEPTH: Slot.DEPTH_ATTACHMENT,
    c.GL_STENCIL: Slot.STENCIL_ATTACHMENT,
    **dict.fromkeys((c.GL_FRONT_RIGHT, c.GL_BACK_RIGHT), Slot.NONE),
    **dict.fromkeys(range(c.GL_AUX0, c.GL_AUX3 + 1), Slot.NONE),
}
_NOTHING = {"OBJECT_TYPE": c.GL_NONE, "OBJECT_NAME": 0}


def _of_format(format: InternalFormat | None, slot: Slot) -> _Answers:
    is_srgb = format and format.layout is Layout.SRGB8
    type = constant(format.type.name) if format else c.GL_NONE
    return {f"{name}_SIZE": format.size(name) if format else 0 for name in COMPONENTS} | {
        "COMPONENT_TYPE": c.GL_INDEX if slot is Slot.STENCIL_ATTACHMENT else type,
        "COLOR_ENCODING": c.GL_SRGB if is_srgb else c.GL_LINEAR,
    }


def _of_attachment(item: Attachment) -> _Answers:
    if item.kind is None:
        return {"OBJECT_TYPE": c.GL_RENDERBUFFER, "OBJECT_NAME": item.source.name}
    layer, is_cube = item.layer or 0, item.kind is TextureTarget.CUBE
    return {
        "OBJECT_TYPE": c.GL_TEXTURE,
        "OBJECT_NAME": item.source.name,
        "TEXTURE_LEVEL": item.level,
        "TEXTURE_CUBE_MAP_FACE": c.GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer if is_cube else 0,
        "TEXTURE_LAYER": layer if item.kind in WITH_LAYERS else 0,
        "LAYERED": item.layer is None,
    }


def _answers(framebuffer: Framebuffer, attachment: int, pname: int) -> _Answers:
    if not isinstance(framebuffer, FramebufferObject):
        slot = choose(_DEFAULT_SLOTS, attachment, "attachment")
        format = framebuffer.format_of(slot)
        own = {"OBJECT_TYPE": c.GL_FRAMEBUFFER_DEFAULT}
        return own | _of_format(format, slot) if format else _NOTHING
    slots = attachment_slots(attachment)
    item, *others = map(framebuffer.attachments.get, slots)
    if others and others != [item]:
        raise InvalidOperation("depth and stencil have different attachments. Ask about each.")
    if others and pname == c.GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE:
        raise InvalidOperation("depth and stencil have different types. Ask about each.")
    if item is None:
        return _NOTHING
    return _of_attachment(item) | _of_format(framebuffer.format_of(slots[0]), slots[0])


@entry()
def glGetFramebufferAttachmentParameteriv(
    state: State, target: int, attachment: int, pname: int, params: Data = None
) -> Any:
    answers = _answers(bound_framebuffer(state, target), attachment, pname)
    values = {constant(f"FRAMEBUFFER_ATTACHMENT_{name}"): each for name, each in answers.items()}
    if pname in values:
        return answer(values[pname], np.int32, params)
    if answers is _NOTHING and enum_name(pname).startswith("GL_FRAMEBUFFER_ATTACHMENT_"):
        raise InvalidOperation(f"{enum_name(attachment)} has no image, so no {enum_name(pname)}.")
    raise bad_enum(pname, "pname")


def _bits(component: str, state: State) -> int:
    framebuffer = state.draw_framebuffer
    slots = {"DEPTH": [Slot.DEPTH_ATTACHMENT], "STENCIL": [Slot.STENCIL_ATTACHMENT]}.get(
        component, [*framebuffer.draw_buffers, Slot.COLOR_ATTACHMENT0, Slot.BACK]
    )
    format = next(filter(None, map(framebuffer.format_of, slots)), None)
    return format.size(component) if format else 0


add_queries({constant(f"{name}_BITS"): partial(_bits, name) for name in COMPONENTS})
add_queries({c.GL_DOUBLEBUFFER: lambda state: state.draw_framebuffer is state.default_framebuffer})
add_constants(
    {
        c.GL_INDEX_BITS: 0,
        c.GL_RGBA_MODE: True,
        c.GL_INDEX_MODE: False,
        c.GL_STEREO: False,
        c.GL_AUX_BUFFERS: 0,
    }
)
