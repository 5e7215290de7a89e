"""Reads a list of qualifiers, and checks its order."""

from collections.abc import Collection
from dataclasses import dataclass, field

from glsim.glsl.check.context import Context
from glsim.glsl.check.expressions import constant_integer
from glsim.glsl.check.variables import INPUT_VERTICES
from glsim.glsl.constants import to_int
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front import syntax
from glsim.glsl.program import Interpolation

# The groups, in the order in which they must be written. One of each is allowed.
_GROUPS = {
    "invariant": ("invariant",),
    "interpolation": ("smooth", "flat", "noperspective"),
    "centroid": ("centroid",),
    "const": ("const",),
    "storage": ("in", "out", "inout", "uniform", "attribute", "varying"),
    "precision": ("lowp", "mediump", "highp"),
}
_GROUP_OF = {word: group for group, words in _GROUPS.items() for word in words}
_RANKS = {group: rank for rank, group in enumerate(_GROUPS)}
_TAKE_VALUES = ("location", "index", "max_vertices")


@dataclass(slots=True)
class Qualifiers:
    words: dict[str, Token] = field(default_factory=dict)  # by group
    layout: dict[str, tuple[Token, int]] = field(default_factory=dict)

    def __contains__(self, group: str) -> bool:
        return group in self.words

    @property
    def storage(self) -> str:
        return self.words["storage"].text if "storage" in self.words else ""

    @property
    def interpolation(self) -> Interpolation | None:
        word = self.words.get("interpolation")
        return Interpolation[word.text.upper()] if word else None

    def allow(self, what: str, *groups: str, layout: Collection[str] = ()) -> None:
        """Refuses every qualifier but those named."""
        for group, word in self.words.items():
            if group not in groups and group != "layout":
                raise CompileError(word, f"`{word.text}` cannot qualify {what}")
        for name, (at, _) in self.layout.items():
            if name not in layout:
                raise CompileError(at, f"`layout({at.text})` cannot qualify {what}")

    def row_major(self, default: bool) -> bool:
        orders = [name for name in self.layout if name in ("row_major", "column_major")]
        return orders[-1] == "row_major" if orders else default


def read_qualifiers(context: Context, nodes: list[syntax.Qualifier]) -> Qualifiers:
    qualifiers = Qualifiers()
    for node in nodes:
        at = node.at
        group = _GROUP_OF.get(at.text, "layout")
        if group in qualifiers:
            raise CompileError(at, f"`{at.text}` cannot follow `{qualifiers.words[group].text}`")
        for earlier, word in qualifiers.words.items():
            if _RANKS.get(earlier, 0) > _RANKS.get(group, _RANKS["interpolation"]):
                raise CompileError(at, f"`{at.text}` must come before `{word.text}`")
        qualifiers.words[group] = at
        for name, value in node.layout:
            key = name.text if context.language.es else name.text.lower()
            if qualifiers.layout.pop(key, None) and key in INPUT_VERTICES:
                raise CompileError(name, f"`{name.text}` is given twice")
            qualifiers.layout[key] = name, _layout_value(context, name, key, value)
    return qualifiers


def _layout_value(context: Context, name: Token, key: str, value: syntax.Node | None) -> int:
    if (value is not None) != (key in _TAKE_VALUES):
        problem = "is not a layout qualifier that takes a value" if value else "needs a value"
        raise CompileError(name, f"`{name.text}` {problem}")
    if value is None:
        return 0
    if not isinstance(value, syntax.Literal) and not context.language.library:
        raise CompileError(value.at, f"the value of `{name.text}` must be an integer literal")
    number = to_int(constant_integer(context, value, f"the value of `{name.text}`"))
    if number < 0:
        raise CompileError(value.at, f"the value of `{name.text}` cannot be negative")
    return number
