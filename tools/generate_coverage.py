"""Writes docs/coverage.md from the registry and the table of entry points.

Run it as `python tools/generate_coverage.py`.
"""

import inspect
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from math import prod
from pathlib import Path

from glsim import gl
from glsim.gl.registry import COMMANDS, EXTENSION_NAMES
from glsim.state.dispatch import ENTRIES

PAGE = Path(__file__).parent.parent / "docs" / "coverage.md"
LAST_VERSION = "3.3"

# A stem, a count of components, a type and the mark of a vector.
SPELLING = re.compile(r"(gl\w+?)(\d(?:x\d)?|)(N?u?[bsifd]|)(v|)")

INTRODUCTION = f"""# Coverage

What each function of OpenGL up to {LAST_VERSION} does in glsim. A function is either implemented or
raises `glsim.Unsupported`, as every later one does. An implemented function raises it too for an
enum of a feature that glsim lacks. Braces list spellings, as in a shell.

`python tools/generate_coverage.py` writes this page, and a test checks that it is current."""


def families(names: Iterable[str]) -> list[str]:
    """Spellings that fill a whole grid become one pattern."""
    by_stem: dict[str, list[list[str]]] = defaultdict(list)
    for name in sorted(names):
        match = SPELLING.fullmatch(name)
        assert match is not None
        by_stem[match[1]].append(list(match.groups()))
    return [f"`{pattern}`" for spellings in by_stem.values() for pattern in patterns(spellings)]


def patterns(spellings: list[list[str]]) -> list[str]:
    columns = [sorted(set(column)) for column in zip(*spellings, strict=True)]
    if prod(map(len, columns)) == len(spellings):
        return ["".join(map(choice, columns))]
    return [spellings[0][0] + choice(["".join(parts[1:]) for parts in spellings])]


def choice(options: list[str]) -> str:
    return options[0] if len(options) == 1 else f"{{{','.join(options)}}}"


def paragraph(title: str, items: Iterable[str]) -> str:
    text = f"**{title}:** {', '.join(items)}."
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)


def section(version: str, names: list[str]) -> list[str]:
    by_note: dict[str, list[str]] = defaultdict(list)
    for name in filter(ENTRIES.__contains__, names):
        by_note[" ".join((inspect.getdoc(getattr(gl, name)) or "").split())].append(name)
    parts = [f"## OpenGL {version}"]
    if plain := by_note.pop("", None):
        parts.append(paragraph("Implemented", families(plain)))
    if by_note:
        rows = [
            f"| {', '.join(families(noted))} | {note.replace('|', r'\|')} |"
            for note, noted in by_note.items()
        ]
        parts.append("\n".join(["| Implemented | Note |", "|---|---|", *rows]))
    if lacking := [name for name in names if name not in ENTRIES]:
        parts.append(paragraph("Unsupported", families(lacking)))
    return parts


def generate() -> str:
    versions = sorted({row.version for row in COMMANDS.values() if row.version <= LAST_VERSION})
    names = {v: [name for name, row in COMMANDS.items() if row.version == v] for v in versions}
    rows = [
        ["Version", *versions],
        ["Functions", *(len(group) for group in names.values())],
        ["Implemented", *(len(ENTRIES.keys() & group) for group in names.values())],
    ]
    table = [f"| {' | '.join(map(str, row))} |" for row in rows]
    table.insert(1, "|---" * len(rows[0]) + "|")
    parts = [INTRODUCTION, "\n".join(table)]
    for version, group in names.items():
        parts += section(version, group)
    extensions = (f"`{name.removeprefix('GL_')}`" for name in EXTENSION_NAMES)
    parts += ["## Extensions of OpenGL 1.x", paragraph("With their suffixed names", extensions)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(generate(), encoding="utf-8")
