"""The std140 layout, which glsim gives every uniform block."""

from dataclasses import dataclass, field

from glsim.glsl.program import BlockMember, Numeric
from glsim.glsl.types import Type


@dataclass(slots=True)
class Layout:
    words: list[int] = field(default_factory=list)  # the word of each scalar
    members: list[BlockMember] = field(default_factory=list)
    size: int = 0  # in words

    def align(self, words: int) -> None:
        self.size += -self.size % words

    def add(self, name: str, type_: Type, row_major: bool) -> None:
        inner = type_.innermost
        if inner.kind:
            self._add_numbers(
                name, type_, Numeric(inner.kind, inner.rows, inner.columns), row_major
            )
            return
        for prefix in [f"{name}[{i}]" for i in range(type_.length)] or [name]:
            self.align(4)
            for member in inner.fields:
                self.add(f"{prefix}.{member.name}", member.type, row_major)
            self.align(4)

    def _add_numbers(self, name: str, type_: Type, shape: Numeric, row_major: bool) -> None:
        matrix = shape.columns > 1
        row_major &= matrix
        padded = matrix or bool(type_.element)
        self.align(4 if padded or shape.rows == 3 else shape.rows)
        stride = 4 * (shape.rows if row_major else shape.columns) if padded else shape.rows
        array_stride = 4 * stride if type_.element else 0
        length = type_.length or None
        self.members.append(
            BlockMember(name, shape, length, 4 * self.size, array_stride, 16 * matrix, row_major)
        )
        for _ in range(length or 1):
            self.words += [
                self.size + (4 * row + column if row_major else 4 * column + row)
                for column in range(shape.columns)
                for row in range(shape.rows)
            ]
            self.size += stride


def lay_out(block: Type, prefix: str) -> Layout:
    layout = Layout()
    for member in block.fields:
        layout.add(prefix + member.name, member.type, member.row_major)
    layout.align(4)
    return layout
