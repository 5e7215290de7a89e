"""GLSL's types. Each exists once, so `is` compares them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from glsim.glsl.ir import Kind
from glsim.glsl.program import Interpolation


@dataclass(frozen=True, slots=True)
class Sampler:
    shape: str  # the spelling that follows `sampler`
    kind: Kind
    shadow: bool

    @property
    def dimensions(self) -> int:
        """The number of coordinates, without the layer."""
        return {"Cu": 3, "Bu": 1}.get(self.shape[:2]) or int(self.shape[0])

    @property
    def layered(self) -> bool:
        return self.shape.endswith("Array")


@dataclass(frozen=True, slots=True)
class Field:
    """A member of a struct or a block. Only a block's members have qualifiers."""

    name: str
    type: "Type"
    interpolation: Interpolation | None = None
    row_major: bool = False
    centroid: bool = False


@dataclass(eq=False, repr=False)
class Type:
    """A value is a flat run of `size` scalars. A sampler is one int: its index in the program."""

    name: str
    size: int = 0
    kind: Kind | None = None  # of a scalar, vector or matrix
    rows: int = 0
    columns: int = 0
    element: "Type | None" = None  # of an array
    length: int = 0  # 0 in an array that has no size yet
    fields: tuple[Field, ...] = ()
    sampler: Sampler | None = None
    extent: int = 0  # of an open array: the least length that holds its constant subscripts
    _arrays: "dict[int, Type]" = field(default_factory=dict)

    def __repr__(self) -> str:
        return self.name

    @property
    def is_scalar(self) -> bool:
        return self.rows == 1

    @property
    def is_vector(self) -> bool:
        return self.rows > 1 and self.columns == 1

    @property
    def is_matrix(self) -> bool:
        return self.columns > 1

    @property
    def is_unsized(self) -> bool:
        return self.element is not None and self.length == 0

    @property
    def innermost(self) -> "Type":
        """The element of an array, and any other type itself."""
        return self.element or self

    def array(self, length: int) -> "Type":
        if length not in self._arrays:
            name = f"{self.name}[{length or ''}]"
            self._arrays[length] = Type(name, self.size * length, element=self, length=length)
        return self._arrays[length]

    def open_array(self, scalars: int) -> "Type":
        """An array that has no size, with room for about so many scalars."""
        return Type(f"{self.name}[]", self.size * -(-scalars // self.size), element=self)

    def with_kind(self, kind: Kind) -> "Type":
        return numeric(kind, self.rows, self.columns)

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        """The kind of each scalar."""
        if self.element:
            return self.element.kinds * (self.size // self.element.size)
        if self.fields:
            return tuple(kind for member in self.fields for kind in member.type.kinds)
        return (self.kind or Kind.INT,) * self.size

    @cached_property
    def parts(self) -> "frozenset[Type]":
        """This type and every type within it."""
        inner = [self.element] if self.element else [member.type for member in self.fields]
        return frozenset([self]).union(*[part.parts for part in inner])

    @cached_property
    def depth(self) -> int:
        """How deeply structs nest."""
        return max((member.type.depth + 1 for member in self.innermost.fields), default=0)

    @cached_property
    def has_sampler(self) -> bool:
        return any(part.sampler for part in self.parts)

    def has_kind(self, *kinds: Kind) -> bool:
        return any(part.kind in kinds for part in self.parts)

    def members(self) -> Iterator[tuple[Field, int]]:
        """Each field, with the number of its first scalar."""
        start = 0
        for member in self.fields:
            yield member, start
            start += member.type.size


def struct(name: str, fields: list[Field]) -> Type:
    return Type(name, sum(member.type.size for member in fields), fields=tuple(fields))


def same_type(a: Type, b: Type) -> bool:
    """Whether two shaders mean one type. Each has its own copy of a struct."""
    if a.element and b.element:
        return a.length == b.length and same_type(a.element, b.element)
    if a.fields and a.name == b.name and len(a.fields) == len(b.fields):
        return all(
            x.name == y.name and x.row_major == y.row_major and same_type(x.type, y.type)
            for x, y in zip(a.fields, b.fields, strict=True)
        )
    return a is b


_PREFIXES = {Kind.FLOAT: "", Kind.INT: "i", Kind.UINT: "u", Kind.BOOL: "b"}
SAMPLER_SHAPES = (
    *("1D", "2D", "3D", "Cube", "2DRect", "1DArray", "2DArray"),
    *("Buffer", "2DMS", "2DMSArray"),
)
_SHADOW_SHAPES = ("1D", "2D", "Cube", "2DRect", "1DArray", "2DArray")


def _builtin_types() -> Iterator[Type]:
    yield Type("void")
    for kind, prefix in _PREFIXES.items():
        for rows in (1, 2, 3, 4):
            yield Type(f"{prefix}vec{rows}" if rows > 1 else kind.value, rows, kind, rows, 1)
        for shape in SAMPLER_SHAPES if kind is not Kind.BOOL else ():
            yield Type(f"{prefix}sampler{shape}", 1, sampler=Sampler(shape, kind, False))
    for shape in _SHADOW_SHAPES:
        yield Type(f"sampler{shape}Shadow", 1, sampler=Sampler(shape, Kind.FLOAT, True))
    for columns in (2, 3, 4):
        for rows in (2, 3, 4):
            name = f"mat{columns}" + (f"x{rows}" if rows != columns else "")
            yield Type(name, rows * columns, Kind.FLOAT, rows, columns)


TYPES = {type_.name: type_ for type_ in _builtin_types()}
TYPES |= {f"mat{n}x{n}": TYPES[f"mat{n}"] for n in (2, 3, 4)}
_NUMERIC = {(t.kind, t.rows, t.columns): t for t in TYPES.values()}
VOID, FLOAT, INT, UINT, BOOL = (TYPES[name] for name in ("void", "float", "int", "uint", "bool"))


def numeric(kind: Kind, rows: int = 1, columns: int = 1) -> Type:
    return _NUMERIC[kind, rows, columns]
