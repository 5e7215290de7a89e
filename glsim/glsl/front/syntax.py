"""The syntax tree. `at` is a node's name or operator, and the place that an error gives."""

from dataclasses import dataclass

from glsim.glsl.diagnostics import Token

_LEVELS = ("||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {text: level for level, row in enumerate(_LEVELS, 1) for text in row.split()}


@dataclass(slots=True, eq=False)
class Node:
    at: Token


class Name(Node):
    """A variable, a function or a type: only the checker knows which."""

    __slots__ = ()


class Literal(Node):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Unary(Node):
    operand: Node
    postfix: bool = False


@dataclass(slots=True, eq=False)
class Binary(Node):
    """Also an assignment or a comma."""

    left: Node
    right: Node


@dataclass(slots=True, eq=False)
class Conditional(Node):
    condition: Node
    then: Node
    otherwise: Node


@dataclass(slots=True, eq=False)
class Index(Node):
    """A subscript, or an array type."""

    base: Node
    index: Node | None


@dataclass(slots=True, eq=False)
class Member(Node):
    base: Node
    args: list[Node] | None = None  # of a method


@dataclass(slots=True, eq=False)
class Call(Node):
    callee: Node
    args: list[Node]


@dataclass(slots=True, eq=False)
class Qualifier(Node):
    layout: list[tuple[Token, Node | None]]


@dataclass(slots=True, eq=False)
class Declarator(Node):
    sizes: list[Node | None]
    initializer: Node | None = None


@dataclass(slots=True, eq=False)
class Declaration(Node):
    """Variables, members or a parameter. With no type, it only qualifies what exists."""

    qualifiers: list[Qualifier]
    type: Node | None
    declarators: list[Declarator]


@dataclass(slots=True, eq=False)
class Struct(Node):
    name: Token | None
    members: list[Declaration]


@dataclass(slots=True, eq=False)
class Interface(Node):
    qualifiers: list[Qualifier]
    members: list[Declaration]
    instance: Declarator | None


@dataclass(slots=True, eq=False)
class Precision(Node):
    type: Node


@dataclass(slots=True, eq=False)
class Compound(Node):
    statements: list[Node]
    ends_empty: bool = False  # whether it ends with a lone `;`, which `statements` leaves out


@dataclass(slots=True, eq=False)
class Function(Node):
    qualifiers: list[Qualifier]
    result: Node
    parameters: list[Declaration]
    body: Compound | None = None


@dataclass(slots=True, eq=False)
class If(Node):
    condition: Node
    then: Node | None
    otherwise: Node | None


@dataclass(slots=True, eq=False)
class Loop(Node):
    start: Node | None
    condition: Node | None
    step: Node | None
    body: Node | None


@dataclass(slots=True, eq=False)
class Switch(Node):
    selector: Node
    body: Compound


@dataclass(slots=True, eq=False)
class Label(Node):
    value: Node | None


@dataclass(slots=True, eq=False)
class Jump(Node):
    value: Node | None = None
