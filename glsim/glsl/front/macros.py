"""Macro definitions and their expansion."""

from collections.abc import Sequence
from dataclasses import dataclass

from glsim.glsl import limits
from glsim.glsl.diagnostics import CompileError, Token
from glsim.glsl.front.scan import single_token_type


@dataclass(frozen=True, slots=True)
class Macro:
    body: Sequence[Token]
    parameters: tuple[str, ...] | None = None
    predefined: bool = False

    def spelling(self) -> object:
        """What must stay the same when a macro is defined again."""
        return self.parameters, [token.text for token in self.body]


def parse_definition(name: Token, rest: list[Token]) -> Macro:
    """The macro that `#define name rest` gives."""
    parameters = None
    if rest and rest[0].text == "(" and not rest[0].spaced:
        end = next((i for i, token in enumerate(rest) if token.text == ")"), 0)
        names, commas = rest[1:end:2], rest[2:end:2]
        if (
            not end
            or any(token.type != "NAME" for token in names)
            or [token.text for token in commas] != [","] * (len(names) - 1)
        ):
            raise CompileError(name, f"the parameters of macro `{name.text}` are malformed")
        parameters, rest = tuple(token.text for token in names), rest[end + 1 :]
        if len(set(parameters)) < len(parameters):
            raise CompileError(name, f"macro `{name.text}` has two parameters of one name")
    if rest and "##" in (rest[0].text, rest[-1].text):
        raise CompileError(name, "`##` cannot be at either end of a macro")
    if parameters and any(token.text == "#" for token in rest):
        raise CompileError(name, "GLSL has no strings, so a macro cannot use the operator `#`")
    return Macro(rest, parameters)


class Macros:
    """The macros of one shader, which share one budget of tokens."""

    def __init__(self) -> None:
        self.table = dict.fromkeys(("__LINE__", "__FILE__"), Macro((), predefined=True))
        self._produced = 0

    def expand(self, tokens: list[Token], depth: int = 0, condition: bool = False) -> list[Token]:
        """Tokens with every macro replaced. In a condition, `defined` is an operator."""
        output, pending = [], tokens[::-1]
        while pending:
            token = pending.pop()
            macro = self.table.get(token.text)
            if condition and token.text == "defined":
                output.append(self._defined(token, pending))
            elif macro is None or token.text in token.hidden:
                output.append(token)
            elif token.text in ("__LINE__", "__FILE__"):
                number = token.line if token.text == "__LINE__" else token.source
                output.append(_at(token, "NUMBER", str(number)))
            elif macro.parameters is None:
                pending += self._substitute(token, macro, {}, token.hidden, depth)[::-1]
            elif pending and pending[-1].text == "(":
                arguments, close = _take_arguments(token, macro.parameters, pending)
                hidden = token.hidden & close.hidden
                pending += self._substitute(token, macro, arguments, hidden, depth)[::-1]
            else:
                output.append(token)
        return output

    def _defined(self, at: Token, pending: list[Token]) -> Token:
        match [token.text for token in pending[:-4:-1]]:
            case ["(", name, ")"] if pending[-2].type == "NAME":
                del pending[-3:]
            case [name, *_] if pending[-1].type == "NAME":
                pending.pop()
            case _:
                raise CompileError(at, "`defined` needs the name of a macro")
        return _at(at, "NUMBER", str(int(name in self.table)))

    def _substitute(
        self,
        use: Token,
        macro: Macro,
        arguments: dict[str, list[Token]],
        hidden: frozenset[str],
        depth: int,
    ) -> list[Token]:
        if max(depth, len(hidden)) >= limits.MAX_MACRO_NESTING:
            raise CompileError(use, f"macros nest more than {limits.MAX_MACRO_NESTING} deep")
        self._spend(use, 1 + sum(map(len, arguments.values())))
        hidden |= {use.text}
        expanded: dict[str, list[Token]] = {}
        output: list[Token] = []
        left_is_empty = False
        for i, token in enumerate(macro.body):
            if token.text == "##":
                continue
            pasted = i > 0 and macro.body[i - 1].text == "##"
            if token.text not in arguments:
                piece = [_at(use, token.type, token.text, hidden)]
            else:
                piece = arguments[token.text]
                if not (pasted or (i + 1 < len(macro.body) and macro.body[i + 1].text == "##")):
                    if token.text not in expanded:
                        expanded[token.text] = self.expand(piece, depth + 1)
                    piece = expanded[token.text]
                piece = [_at(t, t.type, t.text, self._hide(t, hidden)) for t in piece]
            if pasted and piece and not left_is_empty:
                piece[0] = _paste(output.pop(), piece[0], hidden)
            left_is_empty = not piece and (left_is_empty or not pasted)
            self._spend(use, len(piece))
            output += piece
        return output

    def _hide(self, token: Token, hidden: frozenset[str]) -> frozenset[str]:
        """An argument's token keeps only the mark that stops its own name from expanding."""
        return hidden | {token.text} if token.text in token.hidden else hidden

    def _spend(self, at: Token, tokens: int) -> None:
        self._produced += tokens
        if self._produced > limits.MAX_MACRO_TOKENS:
            raise CompileError(at, f"macros expand to more than {limits.MAX_MACRO_TOKENS} tokens")


def _at(place: Token, type_: str, text: str, hidden: frozenset[str] = frozenset()) -> Token:
    return Token(type_, text, place.line, place.column, place.source, True, hidden)


def _paste(left: Token, right: Token, hidden: frozenset[str]) -> Token:
    text = left.text + right.text
    type_ = single_token_type(text) if len(text) <= limits.MAX_IDENTIFIER_CHARACTERS else None
    if type_ is None:
        raise CompileError(left, f"pasting `{left.text}` and `{right.text}` does not give a token")
    return _at(left, type_, text, hidden)


def _take_arguments(
    use: Token, parameters: tuple[str, ...], pending: list[Token]
) -> tuple[dict[str, list[Token]], Token]:
    """Pops a parenthesised list, and gives each parameter's tokens and the closing parenthesis."""
    pending.pop()
    arguments: list[list[Token]] = [[]]
    depth = 0
    while pending:
        token = pending.pop()
        if depth == 0 and token.text == ")":
            if not parameters and arguments == [[]]:
                return {}, token
            if len(arguments) != len(parameters):
                raise CompileError(
                    use,
                    f"macro `{use.text}` takes {len(parameters)} arguments, not {len(arguments)}",
                )
            return dict(zip(parameters, arguments, strict=True)), token
        depth += (token.text == "(") - (token.text == ")")
        if depth == 0 and token.text == ",":
            arguments.append([])
        else:
            arguments[-1].append(token)
    raise CompileError(use, f"the arguments of macro `{use.text}` have no closing `)`")
