"""The reference backend, which runs each command at once, in numpy."""

from collections.abc import Sequence

import numpy as np

from glsim.glsl.arithmetic import to_words
from glsim.pipeline.backend import Statistics
from glsim.pipeline.commands import Clear, Command, CopyImage, Draw, Evict, WriteBuffer, WriteImage
from glsim.pipeline.state import Rect
from glsim.pipeline.storage import Box, Image, Words
from glsim.reference import assembly, vertex_fetch
from glsim.reference.arrays import expand
from glsim.reference.coverage import cover, sample_positions
from glsim.reference.fragment import FragmentStage
from glsim.reference.set_up import set_up
from glsim.reference.storage import Storage


class ReferenceBackend:
    name = "numpy reference"

    def __init__(self) -> None:
        self.statistics = Statistics()
        self.storage = Storage()

    def execute(self, commands: Sequence[Command]) -> None:
        for command in commands:
            match command:
                case Draw():
                    self._draw(command)
                case Clear(image, (x, y, width, height), texel, mask):
                    texels = self.storage.writable_texels(image)[:, y : y + height, x : x + width]
                    value, bits = np.array([texel * image.samples, mask * image.samples], np.uint32)
                    texels ^= (texels ^ value) & bits
                case WriteBuffer(buffer, offset, data):
                    self.storage.writable_data(buffer)[offset : offset + len(data)] = data
                case WriteImage(image, box, words):
                    self.storage.writable_texels(image)[box.slices] = words
                case CopyImage(source, first, destination, to, layers):
                    copied = self.storage.texels(source)[first : first + layers]
                    self.storage.writable_texels(destination)[to : to + layers] = copied
                case Evict():
                    pass  # There is no device to free memory on.

    def prepare(self, draw: Draw) -> None:
        """Nothing is ever compiled."""

    def finish(self) -> None:
        """Nothing is ever left running."""

    def read(self, image: Image, box: Box) -> Words:
        return self.storage.texels(image)[box.slices].copy()

    @np.errstate(all="ignore")
    def shade_vertices(self, draw: Draw) -> Words:
        geometry, varyings = draw.geometry, len(draw.pipeline.program.varyings)
        words = np.empty((geometry.instances, geometry.count, 4 + varyings), np.uint32)
        for instance, position in expand(np.full(geometry.instances, geometry.count)):
            vertex = vertex_fetch.vertex_ids(self.storage, geometry, position)
            shaded = vertex_fetch.shade(self.storage, draw, vertex, instance)
            for column, values in enumerate([*shaded.position.array, *shaded.varyings]):
                words[instance, position, column] = to_words(values)
        return words

    def close(self) -> None:
        self.storage.clear()

    @np.errstate(all="ignore")
    def _draw(self, draw: Draw) -> None:
        self.statistics.draws += 1
        region = Rect(0, 0, draw.target.width, draw.target.height)
        region = region.intersection(draw.dynamic.viewport)
        region = region.intersection(draw.dynamic.scissor or region)
        row = len(draw.pipeline.program.initial_uniforms)
        for view in range(draw.target.views):
            self.statistics.primitives += assembly.count(draw.geometry) * draw.geometry.instances
            in_view = draw._replace(uniforms=draw.uniforms[view * row : (view + 1) * row])
            for primitives, pieces in set_up(self.storage, in_view):
                for sample, position in enumerate(sample_positions(draw)):
                    stage = FragmentStage(self.storage, in_view, view, primitives, pieces, sample)
                    for fragments in cover(pieces, region, position):
                        stage.process(fragments)
