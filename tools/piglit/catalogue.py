"""Which of piglit's tests concern OpenGL 3.3, and which of those are known to fail."""

import ast
import gzip
import hashlib
import re
import tomllib
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from tools.piglit.compiler_test import STAGES

type Kind = Literal["compiler", "shader"]

KINDS: tuple[Kind, ...] = ("compiler", "shader")
KNOWN_FAILURES = Path(__file__).with_name("known_failures.toml")
_LISTS = {"compiler": "compiler-tests.txt", "shader": "shader-tests.tsv"}
_INDEXES = {"compiler": "tests/glslparser.xml.gz", "shader": "tests/shader.xml.gz"}
_DESKTOP_RUNNERS = ("glslparsertest", "shader_runner")

# The index overlooks the extensions of one folder, and of the tests that have assembly programs.
_MISFILED = "generated_tests/spec/arb_vertex_attrib_64bit/execution/"
_ASSEMBLY = re.compile(rb"\[(vertex|fragment) program\]")


def find_tests(root: Path, kind: Kind) -> list[str]:
    """Those in piglit's index that need no extension, and at most OpenGL 3.3 and GLSL 3.30."""
    names = []
    for test in ElementTree.fromstring(gzip.decompress((root / _INDEXES[kind]).read_bytes())):
        options = {option.attrib["name"]: option.attrib["value"] for option in test}
        version = max(float(options.get(key, 0)) for key in ("api_version", "shader_version"))
        if version <= 3.3 and "extensions" not in options and "command" in options:
            runner, name, *_ = ast.literal_eval(options["command"])
            if runner in _DESKTOP_RUNNERS and not name.startswith(_MISFILED):
                names.append(name)
    if kind == "compiler":
        return sorted(name for name in names if Path(name).suffix in STAGES)
    return sorted(name for name in names if not _ASSEMBLY.search((root / name).read_bytes()))


def listed_tests(folder: Path, kind: Kind) -> list[str]:
    """The first word of each line is a path within piglit's folder."""
    lines = (folder / _LISTS[kind]).read_text(encoding="utf-8-sig").splitlines()
    return [line.split()[0] for line in lines if line.strip()]


def sample_of(names: list[str], count: int, seed: int) -> list[str]:
    """In a random order that every Python agrees on, so any first part is a fair sample too."""
    return sorted(names, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())[
        :count
    ]


def known_failures() -> dict[str, str]:
    """Whether each test that does not pass is a "fail" or a "skip"."""
    known = tomllib.loads(KNOWN_FAILURES.read_text(encoding="utf-8"))
    return {name: status for status in known for cause in known[status] for name in cause["tests"]}


def folder_of(name: str) -> str:
    """The folder to count a test under. The many small folders of extensions share one."""
    top, *parts = Path(name).parent.parts
    if parts[:1] == ["spec"] and not parts[1].startswith("glsl"):
        return f"{top}/spec/(others)"
    return "/".join([top, *parts[: 2 if parts[:1] == ["spec"] else 1]])
