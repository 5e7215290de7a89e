"""Drives the backends directly. That reaches float targets, which show every bit of a result, and
state that has no entry point of its own."""

from contextlib import closing

import numpy as np

from glsim.compute.backend import ComputeBackend
from glsim.compute.options import Options
from glsim.glsl import Stage, compile_shader, link
from glsim.pipeline.commands import Draw
from glsim.pipeline.geometry import ComponentType, Geometry, Topology, VertexArray, VertexInput
from glsim.pipeline.state import (
    BlendState,
    DepthStencilState,
    DynamicState,
    PipelineState,
    RasterState,
    Rect,
)
from glsim.pipeline.storage import Box, Buffer, Image, Layout, Target
from glsim.reference.backend import ReferenceBackend
from tests.support import harness

# Ways to run the compute backend, none of which may change a byte.
VARIANTS = {
    "default": {},
    "ordered path": {"visibility": False},
    "hostile": {"hostile": True},
    "split batches": {"scratch_bytes": 1 << 20},
}


def compute_backend(**options):
    """For use in a `with` statement, which closes it."""
    return closing(ComputeBackend(options=Options(**options)))


def link_sources(vertex, fragment):
    return link([compile_shader(Stage.VERTEX, vertex), compile_shader(Stage.FRAGMENT, fragment)])


def float_target(width, height, colors=1):
    return Target(width, height, tuple(Image(Layout.FLOAT32, width, height) for _ in range(colors)))


def arrays(*attributes):
    """A vertex input of tables of floats. An int32 or uint32 array goes in as its bits."""
    tables = [np.asarray(table) for table in attributes]
    tables = [table if table.itemsize == 4 else table.astype(np.float32) for table in tables]
    return VertexInput(
        tuple(
            VertexArray(Buffer(t.tobytes()), 0, 4 * t.shape[1], t.shape[1], ComponentType.FLOAT)
            for t in tables
        )
    )


def geometry(topology, *attributes, instances=1):
    return Geometry(topology, arrays(*attributes), 0, len(attributes[0]), instances)


def points(*attributes):
    return geometry(Topology.POINTS, *attributes)


def command(
    program,
    geometry,
    target=None,
    *,
    raster=None,
    depth_stencil=None,
    blend=None,
    dynamic=None,
    textures=(),
    uniforms=None,
    constants=b"",
):
    """A draw, with OpenGL's default for any state that is left out."""
    target = target or Target(1, 1, ())
    pipeline = PipelineState(
        program,
        raster or RasterState.of(),
        depth_stencil or DepthStencilState.of(),
        blend or BlendState.of(),
    )
    dynamic = dynamic or DynamicState(Rect(0, 0, target.width, target.height))
    uniforms = uniforms or program.initial_uniforms * target.views
    return Draw(pipeline, dynamic, target, geometry, textures, uniforms, constants)


def execute(commands, target, variants=("default",)):
    """The words of a target's images, by name, once the backends are seen to agree on them.

    They are shaped (height, width, words), with the rows of each view after those of the last.
    """
    named = {f"color {location}": image for location, image in enumerate(target.colors)}
    named |= {"depth": target.depth, "stencil": target.stencil, "counter": target.counter}

    def run(backend):
        backend.execute(commands)
        return {
            name: np.concatenate(backend.read(image, Box.whole(image)))
            for name, image in named.items()
            if image
        }

    return _agreed(run, variants)


def shade_vertices(draw, names=None):
    """The words of the varyings, shaped (instances, count, varyings), once the backends agree."""

    def run(backend):
        columns = np.moveaxis(backend.shade_vertices(draw)[..., 4:], -1, 0)
        return {
            f"varying {slot} {names[slot] if names else ''}": column
            for slot, column in enumerate(columns)
        }

    return np.stack(list(_agreed(run, ["default"]).values()), axis=-1)


def _agreed(run, variants):
    with closing(ReferenceBackend()) as backend:
        expected = run(backend)
    for variant in variants if harness.default_backend != "reference" else ():
        with compute_backend(**VARIANTS[variant]) as backend:
            found = run(backend)
        for name, words in expected.items():
            wrong = np.argwhere(found[name] != words)
            assert len(wrong) == 0, (
                f"{len(wrong)} words of {name} differ. At {wrong[0].tolist()}, the reference has "
                f"{_describe(words, wrong[0])}, and compute ({variant}) has "
                f"{_describe(found[name], wrong[0])}."
            )
    return expected


def _describe(words, index):
    word = words[tuple(index)]
    return f"{word:#010x} ({word.view(np.float32)!s})"
