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
from glsim.gl.tables import EXTENSIONS
from glsim.state.dispatch import ENTRIES

PAGE = Path(__file__).parent.parent / "docs" / "coverage.md"
LAST_VERSION = "3.3"

# A stem, a count of components, a type and the mark of a vector.
SPELLING = re.compile(r"(gl\w+?)(\d(?:x\d)?|)(N?u?[bsifd]|)(v|)")

INTRODUCTION = f"""# Coverage

glsim implements every function of OpenGL up to {LAST_VERSION}, in the core and compatibility
profiles. A function of a later version raises `glsim.Unsupported`, unless it is listed here. Braces
list spellings, as in a shell.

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


def section(title: str, names: list[str]) -> list[str]:
    by_note: dict[str, list[str]] = defaultdict(list)
    for name in names:
        by_note[" ".join((inspect.getdoc(getattr(gl, name)) or "").split())].append(name)
    parts = [f"## {title}"]
    if plain := by_note.pop("", None):
        parts.append(paragraph("Functions", families(plain)))
    if by_note:
        rows = [
            f"| {', '.join(families(noted))} | {note.replace('|', r'\|')} |"
            for note, noted in by_note.items()
        ]
        parts.append("\n".join(["| Functions | Note |", "|---|---|", *rows]))
    return parts


def extensions(names: Iterable[str]) -> list[str]:
    return [f"`{name.removeprefix('GL_')}`" for name in sorted(names)]


def generate() -> str:
    groups: dict[str, list[str]] = defaultdict(list)
    for name, row in sorted(COMMANDS.items(), key=lambda item: item[1].version):
        if name in ENTRIES:
            is_later = row.version > LAST_VERSION
            groups["Later versions" if is_later else f"OpenGL {row.version}"].append(name)
    parts = [INTRODUCTION]
    for title, names in groups.items():
        parts += section(title, names)
    parts += [
        "## Extensions",
        "Each is claimed with all its functions and constants, under their suffixed names.",
        paragraph("In both profiles", extensions(set(EXTENSIONS))),
        paragraph("In compatibility", extensions(EXTENSION_NAMES.keys() - EXTENSIONS)),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(generate(), encoding="utf-8")
