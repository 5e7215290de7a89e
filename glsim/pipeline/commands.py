"""The commands that a backend executes. They are valid by construction."""

from typing import NamedTuple

from glsim.pipeline.geometry import Geometry
from glsim.pipeline.state import DynamicState, PipelineState, Rect
from glsim.pipeline.storage import Box, Buffer, Image, Target, Words
from glsim.pipeline.texture import TextureBinding


class Draw(NamedTuple):
    pipeline: PipelineState
    dynamic: DynamicState
    target: Target
    geometry: Geometry
    textures: tuple[TextureBinding, ...]  # one for each of `Program.samplers`
    uniforms: bytes  # as long as `Program.initial_uniforms` for each view, one after another
    constants: bytes  # four words for each of `Program.locations`; may be empty if none is read


class Clear(NamedTuple):
    """In every layer and sample of `rect`, the bits under `mask` become those of `texel`."""

    image: Image
    rect: Rect  # within the image
    texel: tuple[int, ...]
    mask: tuple[int, ...]


class WriteBuffer(NamedTuple):
    buffer: Buffer
    offset: int
    data: bytes


class WriteImage(NamedTuple):
    image: Image
    box: Box
    texels: Words  # (depth, height, width, words), which nobody may write to


class CopyImage(NamedTuple):
    """Copies whole layers between two images whose layers have one shape."""

    source: Image
    source_layer: int
    destination: Image
    destination_layer: int
    layers: int = 1


class Evict(NamedTuple):
    """Frees an image's memory on the device. Its texels come back when a draw needs them."""

    image: Image


type Command = Draw | Clear | WriteBuffer | WriteImage | CopyImage | Evict
