"""Splits source text into lines of preprocessing tokens."""

import re
from collections.abc import Iterator

from glsim.glsl.diagnostics import CompileError, Token

_TOKEN = re.compile(
    r"""
      (?P<SPACE>   [ \t\f\v]+ | //[^\n]* | /\*.*?\*/ )
    | (?P<NAME>    [A-Za-z_]\w* )
    | (?P<NEWLINE> \n )
    | (?P<NUMBER>  0[xX]\w* | \.?\d (?:[eE][+-]|[\w.])* )
    | (?P<OPEN_COMMENT> /\* )
    | (?P<SYMBOL>  <<=? | >>=? | \+\+ | -- | && | \|\| | \^\^ | \#\#
                 | [-+*/%<>=!&|^]=? | [][(){}.,;:?~\#] )
    | (?P<STRAY>   . )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_LINE_END = re.compile(r"\r\n?")


def _splice(source: str) -> tuple[str, list[int]]:
    """The text with continued lines joined, and the offset at which each of its lines began."""
    pieces, starts = [], [0]
    for line in _LINE_END.sub("\n", source.removeprefix("\ufeff")).split("\n"):
        pieces.append(line[:-1] if line.endswith("\\") else line + "\n")
        starts.append(starts[-1] + len(pieces[-1]))
    return "".join(pieces), starts


def scan(source: str) -> Iterator[tuple[list[Token], int]]:
    """Each logical line that has tokens, with the number of the line on which it ends."""
    text, starts = _splice(source)
    tokens: list[Token] = []
    line, spaced = 1, False
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        if kind == "SPACE":
            spaced = True
            continue
        offset = match.start()
        while offset >= starts[line]:
            line += 1
        if kind != "NEWLINE":
            tokens.append(Token(kind, match[0], line, offset - starts[line - 1] + 1, 0, spaced))
            if kind == "OPEN_COMMENT":
                raise CompileError(tokens[-1], "this comment has no closing `*/`")
        elif tokens:
            yield tokens, line
            tokens = []
        spaced = kind == "NEWLINE"
    if tokens:
        yield tokens, line


def single_token_type(text: str) -> str | None:
    """The type of the token that `text` spells, if it spells just one."""
    match = _TOKEN.match(text)
    if match and match[0] == text and match.lastgroup in ("NAME", "NUMBER", "SYMBOL"):
        return match.lastgroup
    return None


_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+)[uU]?|(0[0-7]*)[uU]?|([1-9][0-9]*)[uU]?")


def integer_value(text: str) -> int | None:
    """The value of an integer literal. Any that is too long for 64 bits gives 2**64."""
    match = _INTEGER.fullmatch(text)
    if not match or not match.lastindex:
        return None
    digits = match[match.lastindex]
    return int(digits, (16, 8, 10)[match.lastindex - 1]) if len(digits) < 64 else 1 << 64
