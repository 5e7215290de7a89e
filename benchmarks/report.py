"""The results as Markdown tables."""

from collections.abc import Callable, Sequence
from statistics import geometric_mean

from benchmarks.measure import MAX_OUTLIERS, Result

type _Columns = dict[str, Callable[[Result], str]]

_NAME: _Columns = {
    "Benchmark": lambda r: r.benchmark.name,
    "Work": lambda r: f"{r.count:,} {r.benchmark.unit}",
}
_PICTURE: _Columns = {
    "Outliers": lambda r: (
        f"{r.outliers:.2%} > {r.benchmark.tolerance}" + ("" if r.matches else " MISMATCH")
    ),
}
_TABLES: dict[str, _Columns] = {
    "scenes": {
        "glsim ms": lambda r: f"{r.ours.total * 1e3:.2f}",
        "Driver ms": lambda r: f"{r.theirs.total * 1e3:.2f}",
        "Speed-up": lambda r: f"{r.speed_up:.2f}×",
        "Calls ms": lambda r: f"{r.ours.calls * 1e3:.2f}",
        "Host ms": lambda r: f"{r.host_seconds * 1e3:.2f}",
        "Dispatches": lambda r: f"{r.dispatches:g}",
        "Peak MiB": lambda r: f"{r.peak_bytes / 2**20:.0f}",
    },
    "calls": {
        "glsim µs": lambda r: f"{r.ours.calls / r.count * 1e6:.2f}",
        "PyOpenGL µs": lambda r: f"{r.theirs.calls / r.count * 1e6:.2f}",
        "Speed-up": lambda r: f"{r.theirs.calls / r.ours.calls:.2f}×",
        "glsim µs, finished": lambda r: f"{r.ours.total / r.count * 1e6:.2f}",
        "PyOpenGL µs, finished": lambda r: f"{r.theirs.total / r.count * 1e6:.2f}",
        "Speed-up, finished": lambda r: f"{r.speed_up:.2f}×",
    },
    "reference": {"Reference s": lambda r: f"{r.ours.total:.2f}"},
}
_LEGEND = f"""\
Speed-up is the driver's time over glsim's. Calls is glsim's time in the GL calls, and Host is the
backend's time in Python. Outliers are drawn pixels that differ from the driver's by more than so
many 255ths. More than {MAX_OUTLIERS:.0%} of them is a mismatch."""


def report(results: Sequence[Result]) -> str:
    sections = []
    for kind, columns in _TABLES.items():
        if rows := [result for result in results if result.benchmark.table == kind]:
            sections.append(table(_NAME | columns | _PICTURE, rows))
            if kind == "scenes":
                mean = geometric_mean(row.speed_up for row in rows)
                sections.append(f"Geometric mean of the speed-ups: {mean:.2f}×")
    return "\n\n".join([*sections, _LEGEND])


def table[Row](columns: dict[str, Callable[[Row], str]], results: Sequence[Row]) -> str:
    padded = []
    for heading, cell in columns.items():
        cells = [heading, *map(cell, results)]
        width = max(map(len, cells))
        cells.insert(1, "-" * (width - 1) + ("-" if heading in _NAME else ":"))
        padded.append([c.ljust(width) if heading in _NAME else c.rjust(width) for c in cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*padded, strict=True))
