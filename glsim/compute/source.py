"""Puts a kernel's text together from `shaders/`, the record layouts and a printed program."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache

from glsim import shaders
from glsim.compute import bindings, records
from glsim.compute.bindings import Binding
from glsim.pipeline import geometry, limits, state, storage, texture

LINEAR_GROUP_LOG2 = 6
LINEAR_GROUP = 1 << LINEAR_GROUP_LOG2  # threads, in kernels that are not laid out on tiles
GROUPS_PER_ROW = 32  # a dispatch is folded into rows, since each side is at most MAX_ROWS
MAX_ROWS = 65535
WIDE_ATOMICS = ("GL_ARB_gpu_shader_int64", "GL_NV_shader_atomic_int64")
POLYGON_SLOT = 9  # vertices: a triangle gains at most one from each clip plane


class Filtering(IntEnum):
    """How much of the sampler a texture needs. Each can do the work of those before it."""

    NEAREST = 0
    LINEAR = 1
    MIPMAPPED = 2
    ANISOTROPIC = 3


class Walk(IntEnum):
    BIN = 0
    DEPTH = 1
    TIE = 2
    BOTH = 3
    DIRECT = 4


@dataclass(frozen=True)
class Arithmetic:
    """The device's cheapest exact operations, by their names in `exact.glsl`."""

    flush_by_hand: bool = False
    divide: str = "native"
    square_root: str = "native"


@dataclass(frozen=True)
class Dialect:
    """What all the kernels of one backend have in common."""

    arithmetic: Arithmetic = field(default_factory=Arithmetic)
    tile_log2: int = 4
    cells_per_lane_log2: int = 4
    texel_reads: bool = False
    canary: bool = False
    reversed: bool = False


@dataclass(frozen=True)
class KernelText:
    """One kernel, apart from its dialect. `program` stands where the file includes "program"."""

    file: str
    reads: tuple[Binding, ...] = ()
    writes: tuple[Binding, ...] = ()
    defines: Mapping[str, object] = field(default_factory=dict)
    extensions: tuple[str, ...] = ()
    program: str = ""
    on_tiles: bool = False


_ENUMS = (
    Filtering,
    Walk,
    records.DepthPlanes,
    geometry.ComponentType,
    geometry.Conversion,
    geometry.Topology,
    state.BlendEquation,
    state.BlendFactor,
    state.Compare,
    state.Faces,
    state.LogicOp,
    state.PointShape,
    state.PolygonMode,
    state.StencilOp,
    storage.Layout,
    texture.Filter,
    texture.Swizzle,
    texture.Wrap,
)
_RECORDS: tuple[type[records.Record], ...] = (
    records.Draw,
    records.Span,
    records.VertexArray,
    records.Texture,
    *dict.fromkeys(records.SETTINGS.values()),
)


def defines(values: Mapping[str, object]) -> str:
    return "".join(
        f"#define {name} {int(value) if isinstance(value, int) else value}\n"
        for name, value in values.items()
    )


@cache
def _constants() -> str:
    enums = {
        f"{records.upper_snake(enum.__name__)}_{name}": member
        for enum in _ENUMS
        for name, member in enum.__members__.items()
    }
    return defines(
        {
            **enums,
            **records.Header.__members__,
            **records.settings_offsets(),
            "SIZE_CLASSES": records.SIZE_CLASSES,
            "LINEAR_GROUP": LINEAR_GROUP,
            "LINEAR_GROUP_LOG2": LINEAR_GROUP_LOG2,
            "GROUPS_PER_ROW": GROUPS_PER_ROW,
            "MAX_ROWS": MAX_ROWS,
            "POLYGON_SLOT": POLYGON_SLOT,
            "MAX_POINT_SIZE": limits.MAX_POINT_SIZE,
        }
    )


def _expand(text: str, program: str) -> str:
    def included(match: re.Match[str]) -> str:
        return _expand(program if match[1] == "program" else shaders.source(match[1]), program)

    return re.sub(r'^#include "(.+)"$', included, text, flags=re.MULTILINE)


def assemble(kernel: KernelText, dialect: Dialect) -> str:
    """The same text for the same arguments, so that the driver's disk cache finds it."""
    canary = dialect.canary and bindings.WORK in (*kernel.reads, *kernel.writes)
    writes = (*kernel.writes, *([bindings.WORK] if canary else []))
    buffers = dict.fromkeys((*kernel.reads, *writes))
    settings = {
        "GROUP_SIZE": 1 << 2 * dialect.tile_log2 if kernel.on_tiles else LINEAR_GROUP,
        "TILE_LOG2": dialect.tile_log2,
        "CELLS_PER_LANE_LOG2": dialect.cells_per_lane_log2,
        "REVERSED": dialect.reversed,
        "CANARY": canary,
        "WRITES_SCRATCH": bindings.SCRATCH in writes,
        "FLUSH_BY_HAND": dialect.arithmetic.flush_by_hand,
        "DIVIDE": f"divide_{dialect.arithmetic.divide}",
        "SQUARE_ROOT": f"square_root_{dialect.arithmetic.square_root}",
    }
    return "".join(
        [
            f"#version {450 if kernel.extensions else 430}\n",
            *(f"#extension {name} : require\n" for name in kernel.extensions),
            _constants(),
            defines({**settings, **kernel.defines}),
            records.declare_batch(),
            *(
                bindings.declare(each, is_written=each in writes, texel_reads=dialect.texel_reads)
                for each in buffers
            ),
            shaders.source("exact.glsl"),
            *(map(records.declare, _RECORDS) if bindings.RECORDS in buffers else ()),
            shaders.source("kernel.glsl"),
            _expand(shaders.source(kernel.file), kernel.program),
        ]
    )
