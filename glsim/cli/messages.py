"""What the commands print. File names and text from files are shown, never interpreted."""

import sys


def say(message: str) -> None:
    print(_printable(message, sys.stdout.encoding))


def complain(message: str) -> None:
    print(_printable(f"glsim: {message}", sys.stderr.encoding), file=sys.stderr)


def _printable(message: str, encoding: str | None) -> str:
    """With escapes for control characters, and for what the stream cannot encode."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in message)
    return shown.encode(encoding or "utf-8", "backslashreplace").decode(encoding or "utf-8")
