"""The command: `python -m tools.piglit --help`."""

import os
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import cyclopts
from cyclopts.types import ExistingDirectory, PositiveInt

from tools.piglit import catalogue
from tools.piglit.running import BackendName, Result, append_to_log, read_log, run_tests


def main(
    *patterns: str,
    kind: catalogue.Kind | None = None,
    known: bool = False,
    backend: BackendName = "reference",
    sample: PositiveInt | None = None,
    seed: int = 0,
    jobs: Annotated[PositiveInt, cyclopts.Parameter(alias="-j")] = 1,
    log: Path | None = None,
    lists: ExistingDirectory | None = None,
    piglit: ExistingDirectory | None = None,
) -> int:
    """Run piglit's compiler and shader tests, and print the results per folder.

    The run fails if a test does not pass and known_failures.toml does not say so, or if it says
    so of a test that passes.

    Parameters
    ----------
    patterns
        Run only the tests whose paths hold one of these.
    kind
        Run only the tests of this kind.
    known
        Run only the tests that known_failures.toml lists.
    backend
        What draws. Mesa is a check on the runner itself, and takes only shader tests.
    sample
        Run only this many tests of each kind, always the same ones for one seed.
    seed
        Picks the sample.
    jobs
        The number of processes.
    log
        Append each result to this file of JSON lines, and reuse the results that it holds.
    lists
        A folder whose compiler-tests.txt and shader-tests.tsv name the tests. By default they
        are taken from piglit's own index.
    piglit
        piglit's folder, if it is not where Debian puts it.
    """
    root = piglit or next(Path("/usr/lib").glob("*/piglit"), None)
    if not root:
        sys.exit("piglit is not installed. Install Debian's package, or give --piglit.")
    if backend == "mesa" and kind != "shader":
        sys.exit("Mesa takes only shader tests. Add --kind shader.")
    expected = catalogue.known_failures()
    patterns, chosen = patterns or ("",), {}
    for each in [kind] if kind else catalogue.KINDS:
        names = catalogue.listed_tests(lists, each) if lists else catalogue.find_tests(root, each)
        names = [name for name in names if any(part in name for part in patterns)]
        names = [name for name in names if name in expected] if known else names
        chosen[each] = catalogue.sample_of(names, sample, seed) if sample else names
    names = [name for group in chosen.values() for name in group]
    if not names:
        sys.exit("No test matches.")
    if missing := [name for name in names if not (root / name).is_file()]:
        sys.exit(f"{root} lacks {len(missing)} of the tests, such as {missing[0]}.")

    earlier = read_log(log) if log else []
    results = {result.name: result for result in earlier if result.backend == backend}
    # Thousands of shaders that are used once would push the user's own out of the caches. Mesa
    # may still be writing to its own as the folder is removed.
    with tempfile.TemporaryDirectory(prefix="glsim-piglit-", ignore_cleanup_errors=True) as cache:
        os.environ.update(GLSIM_CACHE_DIR=cache, GLSIM_CACHE_MB="0", MESA_SHADER_CACHE_DIR=cache)
        for result in run_tests(root, backend, [n for n in names if n not in results], jobs):
            results[result.name] = result
            if log:
                append_to_log(log, result)
            if result.status != "pass":
                print(f"{result.status} {result.name}: {result.reason}", flush=True)

    for each, group in chosen.items():
        print_table(each, [results[name] for name in group])
    expected = {} if backend == "mesa" else expected
    surprises = [name for name in names if results[name].status != expected.get(name, "pass")]
    for name in surprises:
        print(f"UNEXPECTED {results[name].status}, not {expected.get(name, 'pass')}: {name}")
    return 1 if surprises else 0


def print_table(kind: str, results: list[Result]) -> None:
    if not results:
        return
    counts = defaultdict[str, Counter[str]](Counter)
    for result in results:
        counts[catalogue.folder_of(result.name)][result.status] += 1
    print(f"\n{f'{kind.capitalize()} tests':40}  Tests   Pass   Fail   Skip")
    for folder, count in [*sorted(counts.items()), ("all", sum(counts.values(), Counter()))]:
        cells = count.total(), count["pass"], count["fail"], count["skip"]
        print(f"{folder:40}", *(f"{cell:6}" for cell in cells))
    print(f"{sum(result.seconds for result in results):.0f} s of CPU time")


if __name__ == "__main__":
    sys.exit(cyclopts.run(main))
