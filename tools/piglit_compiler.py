"""Runs piglit's compiler tests on glsim's GLSL front end, and prints the results per folder.

    python tools/piglit_compiler.py LIST [--sample 500] [--failures failed.txt]

LIST names one test a line, relative to the folder of the installed piglit. A test that needs an
extension to be absent runs with that extension not offered.
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

import cyclopts

from glsim.errors import Unsupported
from glsim.glsl import CompileError, LinkError, Stage, compile_shader, link
from glsim.glsl.language import EXTENSIONS
from glsim.glsl.passes.verify import verify_program

STAGES = {".vert": Stage.VERTEX, ".geom": Stage.GEOMETRY, ".frag": Stage.FRAGMENT}
SETTING = re.compile(r"(expect_result|glsl_version|check_link|require_extensions):(.*)")


def why_it_fails(path: Path) -> str | None:
    source = path.read_text(encoding="utf-8", errors="replace")
    settings = {key: value.split() for key, value in SETTING.findall(source)}
    absent = {name.removeprefix("!") for name in settings.get("require_extensions", ())}
    must_pass = settings["expect_result"][0] == "pass"
    stage = STAGES[path.suffix]
    # piglit asks for a core context wherever one can run the test.
    version = "".join(settings["glsl_version"])
    core = version >= "1.40" and "compatibility" not in version
    try:
        shader = compile_shader(stage, source, core=core, extensions=EXTENSIONS - absent)
        if settings.get("check_link") == ["true"]:
            others = {Stage.VERTEX, Stage.FRAGMENT} - {stage}
            empty = [compile_shader(other, "void __main() {}", library=True) for other in others]
            verify_program(link([shader, *empty]))
    except (CompileError, LinkError) as error:
        return str(error) if must_pass else None
    except Unsupported as error:
        return str(error)
    return None if must_pass else "accepted, but it is invalid"


def main(
    tests: Path,
    *,
    piglit: Path | None = None,
    sample: int | None = None,
    failures: Path | None = None,
) -> int:
    """Run piglit's compiler tests.

    Parameters
    ----------
    tests
        A file that lists the tests.
    piglit
        piglit's folder, if it is not where Debian puts it.
    sample
        Run only this many tests, always the same ones.
    failures
        Write the names of the failures here, as a list that this command can run.
    """
    root = piglit or next(Path("/usr/lib").glob("*/piglit"), None)
    if not root:
        sys.exit("piglit is not installed. Install Debian's package, or give --piglit.")
    names = tests.read_text(encoding="utf-8-sig").split()
    if sample is not None:
        names = sorted(random.Random(0).sample(names, min(sample, len(names))))
    totals, failed = Counter[str](), list[str]()
    for name in names:
        totals[folder_of(name)] += 1
        if reason := why_it_fails(root / name):
            failed.append(name)
            print(f"FAIL {name}: {reason}")
    misses = Counter(map(folder_of, failed))
    rows = [(folder, total - misses[folder], total) for folder, total in sorted(totals.items())]
    for folder, passed, total in [*rows, ("all", len(names) - len(failed), len(names))]:
        print(f"{folder:50} {passed:5} of {total:5} {passed / (total or 1):8.2%}")
    if failures:
        failures.write_text("".join(f"{name}\n" for name in failed))
    return 1 if failed else 0


def folder_of(name: str) -> str:
    """The folder to count a test under. The many small folders of extensions share one."""
    parts = name.split("/")
    if parts[1] == "spec" and not parts[2].startswith("glsl"):
        return f"{parts[0]}/spec/(extensions)"
    return "/".join(parts[:3])


if __name__ == "__main__":
    cyclopts.run(main)
