"""What the commands print. File names and text from files are shown, never interpreted."""

import os
import sys

from glsim.errors import Error


def say(message: str) -> None:
    print(_printable(message, sys.stdout.encoding), flush=True)


def complain(message: str) -> None:
    print(_printable(f"glsim: {message}", sys.stderr.encoding), file=sys.stderr)


def explain(error: Exception) -> str:
    """A sentence for the user. With GLSIM_TRACEBACK set, it raises the error instead."""
    if os.environ.get("GLSIM_TRACEBACK"):
        raise error
    match error:
        case Error():
            return str(error)
        case MemoryError():
            return "There is not enough memory. A smaller picture or model needs less."
        case _:
            return (
                f"Unexpected {type(error).__name__}: {error}. "
                "Set GLSIM_TRACEBACK=1 to see where it arose."
            )


def _printable(message: str, encoding: str | None) -> str:
    """With escapes for control characters, and for what the stream cannot encode."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in message)
    return shown.encode(encoding or "utf-8", "backslashreplace").decode(encoding or "utf-8")
