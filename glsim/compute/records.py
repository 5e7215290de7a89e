"""The records that Python writes and kernels read. Their GLSL is derived from these classes."""

import re
from ctypes import Array, Structure, c_float, c_int32, sizeof
from enum import IntEnum, auto
from typing import Any

ROW = 16  # bytes: records are addressed in rows of one uvec4

_int, _float = c_int32, c_float


def _ints(names: str) -> list[tuple[str, Any]]:
    return [(name, _int) for name in names.split()]


class Record(Structure):
    def packed(self) -> bytes:
        return pad(bytes(self))


def pad(data: bytes) -> bytes:
    return data + bytes(-len(data) % ROW)


class Draw(Record):
    """Its first primitive and vertex in the batch, and then the addresses of its other records."""

    _fields_ = _ints(
        "first_primitive first_vertex span settings uniforms constants textures arrays"
    )


class Span(Record):
    """See `spans.Span`. `indices` is a byte address, and `index_size` is 0 without indices."""

    _fields_ = _ints(
        "slots first_instance first shift by_index indices index_size count "
        "topology primitives first_primitive"
    )


class VertexArray(Record):
    """With no components, the draw's constant is read. `size` is one component's, in bytes."""

    _fields_ = _ints("address stride components divisor conversion type size is_signed bgra")


class DepthPlanes(IntEnum):
    """Where the view volume ends in z."""

    SYMMETRIC = 0
    FROM_ZERO = auto()
    NONE = auto()


class Viewport(Record):
    """`bounds` has the first and the last pixel that a draw may touch."""

    _fields_ = (
        ("scale", _float * 3),
        ("guard", _float),
        ("bounds", _int * 4),
        ("centre", _float * 3),
        ("depth_planes", _int),
    )


class Raster(Record):
    """`modes` is for the front and the back. `offset_modes` has a bit for each polygon mode."""

    _fields_ = (
        ("modes", _int * 2),
        *_ints("cull front_is_clockwise offset_modes first_vertex_provokes"),
        ("offset_factor", _float),
        ("offset_units", _float),
        *_ints("stipple_period smooth_lines point_shape program_point_size"),
        ("line_width", _float),
        ("line_margin", _float),
        ("point_size", _float),
    )


class DepthTest(Record):
    """`bounds` limit a fragment's depth."""

    _fields_ = (*_ints("compare write"), ("bounds", _float * 2))


class Multisample(Record):
    """Unless it is enabled, the rest has no effect."""

    _fields_ = _ints("enabled mask alpha_to_coverage alpha_to_one")


class StencilTest(Record):
    _fields_ = _ints("compare reference read_mask write_mask fail depth_fail depth_pass")


class Blend(Record):
    """For each location, `write_masks` has four bits and `enabled` one."""

    _fields_ = (
        *_ints("write_masks srgb logic_op enabled"),
        *_ints("source_rgb destination_rgb source_alpha destination_alpha"),
        ("constant", _float * 4),
        *_ints("equation_rgb equation_alpha"),
    )


class Texture(Record):
    """`size` is the base level's, with the border. `compare` is −1 when off."""

    _fields_ = (
        ("size", _int * 3),
        ("border", _int),
        ("wrap", _int * 3),
        ("faces", _int),
        *_ints("levels mag_filter min_filter mip_filter"),
        ("min_lod", _float),
        ("max_lod", _float),
        ("lod_bias", _float),
        ("compare", _int),
        ("border_words", _int * 4),
        ("swizzle", _int * 4),
        *_ints("samples seamless anisotropy"),
    )


# A draw's settings are these records, one after another.
SETTINGS: dict[str, type[Record]] = {
    "VIEWPORT": Viewport,
    "RASTER": Raster,
    "DEPTH_TEST": DepthTest,
    "MULTISAMPLE": Multisample,
    "FRONT_STENCIL": StencilTest,
    "BACK_STENCIL": StencilTest,
    "BLEND": Blend,
}


class Batch(Record):
    """The uniform block of every kernel."""

    _fields_ = (
        *_ints("zero"),  # which the host compiler cannot know
        *_ints("draws search_step vertices primitives parts"),  # `primitives` includes the parts
        *_ints("view_vertices view_primitives view_tiles uniform_rows"),  # in each view
        *_ints("first_pixel"),  # of the batch's first view, in the target's images
        *_ints("width height has_depth has_stencil has_counter float_depth sample_reach"),
        *_ints("tiles tiles_wide cell_log2 greater_wins"),
        *_ints("positions varyings varying_rows point_size_slot primitive_records"),  # in scratch
        *_ints("roots tile_list clip_queue walk_queues stipple stipple_start"),  # in work
        *_ints("mask_level1 mask_level2 mask_words"),  # within one tile's masks
    )


SIZE_CLASSES = 6


class Header(IntEnum):
    """The first words of the work buffer. A dispatch is its three indirect arguments."""

    CLIP_DISPATCH = 0
    WALK_DISPATCH = 3
    TILE_DISPATCH = 6
    CLIP_COUNT = 9
    TILE_COUNT = auto()
    WALK_GROUPS = auto()
    TRIPPED = auto()
    STIPPLE_END = auto()
    WALK_COUNTS = auto()  # one for each size class


HEADER_WORDS = Header.WALK_COUNTS + SIZE_CLASSES


def rows(record: type[Record]) -> int:
    return -(-sizeof(record) // ROW)


def upper_snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).upper()


def declare(record: type[Record]) -> str:
    """A struct, its size in rows, and the function that loads it."""
    members, values = [], []
    for name, ctype, *_ in record._fields_:
        length, scalar = (ctype._length_, ctype._type_) if issubclass(ctype, Array) else (1, ctype)
        first = getattr(record, name).offset // 4
        kind = "float" if scalar is _float else "int"
        glsl = kind if length == 1 else f"{'' if scalar is _float else 'i'}vec{length}"
        load = "load_float" if scalar is _float else "int"
        words = (f"{load}(row{word // 4}[{word % 4}])" for word in range(first, first + length))
        members.append(f"{glsl} {name};")
        values.append(f"{glsl}({', '.join(words)})")
    name = record.__name__
    loads = " ".join(f"uvec4 row{i} = read_records(at + {i});" for i in range(rows(record)))
    return (
        f"struct {name} {{ {' '.join(members)} }};\n"
        f"const int {upper_snake(name)}_SIZE = {rows(record)};\n"
        f"{name} load_{upper_snake(name).lower()}(int at) {{\n"
        f"    {loads}\n    return {name}({', '.join(values)});\n}}\n"
    )


def declare_batch() -> str:
    members = " ".join(f"int {field[0]};" for field in Batch._fields_)
    return f"layout(std140, binding = 0) uniform Batch {{ {members} }} batch;\n"


def settings_offsets() -> dict[str, int]:
    offsets, row = {}, 0
    for name, record in SETTINGS.items():
        offsets[f"{name}_AT"] = row
        row += rows(record)
    return offsets
