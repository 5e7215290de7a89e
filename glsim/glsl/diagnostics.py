"""Places in the user's source, and the errors that name them."""

from dataclasses import dataclass

from glsim.errors import Error


@dataclass(slots=True, eq=False)
class Token:
    """A word of the source. One that a macro made has the place of the macro's use."""

    type: str  # NAME, NUMBER, SYMBOL or STRAY, and later a terminal of the grammar
    text: str
    line: int
    column: int
    source: int = 0  # the source string number, which only #line changes
    spaced: bool = False  # whether white space comes before it
    hidden: frozenset[str] = frozenset()  # the macros that made it, and cannot expand again


START = Token("SYMBOL", "", 1, 1)


def log_line(at: Token, severity: str, message: str) -> str:
    return f"{at.source}:{at.line}({at.column}): {severity}: {message}"


class CompileError(Error):
    """A shader is not valid GLSL. The message is the info log."""

    def __init__(self, at: Token, message: str) -> None:
        super().__init__(at, message)
        self.line = at.line
        self.column = at.column
        self._log = log_line(at, "error", message)

    def __str__(self) -> str:
        return self._log


class LinkError(Error):
    """Shaders do not make a program. The message is the info log."""

    def __str__(self) -> str:
        return f"error: {self.args[0]}"
