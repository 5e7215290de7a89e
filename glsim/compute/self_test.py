"""Checks a device's arithmetic against numpy's, and picks its cheapest exact operations."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import platformdirs

from glsim.compute import bindings, records
from glsim.compute.self_test_operands import operands
from glsim.compute.source import LINEAR_GROUP, Arithmetic, Dialect, KernelText, assemble
from glsim.glsl.arithmetic import Array, evaluate, from_words, to_words
from glsim.glsl.ir import Kind, Op
from glsim.pipeline.storage import Words

if TYPE_CHECKING:
    from glsim.compute.device import Device

CANDIDATES = ("native", "fma", "double")  # the cheapest first
_ROWS = 1 << 14


def _float(op: Op, *args: Array) -> Array:
    return evaluate(op, Kind.FLOAT, *args)


def _wide(a: Array, b: Array, c: Array) -> Array:
    x, y, z = (to_words(each).view(np.int32).astype(np.int64) >> 8 for each in (a, b, c))
    return np.asarray(x * y - z * z).astype(np.float32)


# Each check's GLSL, in terms of the floats a, b and c, and what numpy makes of it.
_CHECKS: dict[str, tuple[str, Callable[[Array, Array, Array], Array]]] = {
    "add": ("fadd(a, b)", lambda a, b, c: _float(Op.ADD, a, b)),
    "multiply": ("fmul(a, b)", lambda a, b, c: _float(Op.MULTIPLY, a, b)),
    "no fusing": (
        "fsub(fmul(a, b), c)",
        lambda a, b, c: _float(Op.SUBTRACT, _float(Op.MULTIPLY, a, b), c),
    ),
    "no reordering": (
        "fsub(fadd(a, b), a)",
        lambda a, b, c: _float(Op.SUBTRACT, _float(Op.ADD, a, b), a),
    ),
    "no folding": ("fmul(a, ZERO)", lambda a, b, c: _float(Op.MULTIPLY, a, np.zeros_like(a))),
    "compare": ("!less(a, b) ? a : b", lambda a, b, c: np.where(a < b, b, a)),
    "minimum": ("fmin(a, b)", lambda a, b, c: np.where(b < a, b, a)),
    "floor": ("ffloor(a)", lambda a, b, c: _float(Op.FLOOR, a)),
    "round": ("fround(a)", lambda a, b, c: _float(Op.ROUND_EVEN, a)),
    "int": (
        "to_float(to_int(a))",
        lambda a, b, c: _float(Op.CONVERT, evaluate(Op.CONVERT, Kind.INT, a)),
    ),
    "uint": ("to_float(float_bits(a))", lambda a, b, c: _float(Op.CONVERT, to_words(a))),
    "wide product": (
        "to_float(wide_cross(ivec2(float_bits(a), float_bits(c)) >> 8, "
        "ivec2(float_bits(c), float_bits(b)) >> 8))",
        _wide,
    ),
    **{
        f"divide_{name}": (f"divide_{name}(a, b)", lambda a, b, c: _float(Op.DIVIDE, a, b))
        for name in CANDIDATES
    },
    **{
        f"square_root_{name}": (f"square_root_{name}(c)", lambda a, b, c: _float(Op.SQRT, c))
        for name in CANDIDATES
    },
}


@dataclass(frozen=True)
class SelfTest:
    arithmetic: Arithmetic
    failures: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def rows(self) -> list[tuple[str, str]]:
        """A table for people."""
        inexact = f"inexact: {', '.join(self.failures)}"
        return [
            ("Arithmetic", f"exact on {_ROWS:,} rows of operands" if self.passed else inexact),
            ("Divide", self.arithmetic.divide),
            ("Square root", self.arithmetic.square_root),
            (
                "Denormals",
                "flushed " + ("by glsim" if self.arithmetic.flush_by_hand else "natively"),
            ),
        ]


def kernel_text() -> KernelText:
    checks = " ".join(f"X({i}, float_bits({glsl}))" for i, (glsl, _) in enumerate(_CHECKS.values()))
    return KernelText(
        "self_test.comp",
        reads=(bindings.OPERANDS,),
        writes=(bindings.RESULTS,),
        defines={"ROWS": _ROWS, "COLUMNS": len(_CHECKS), "CHECKS(X)": checks},
    )


def judge(rows: Words, results: Words, flush_by_hand: bool) -> SelfTest:
    """`results` has a column for each check."""
    with np.errstate(all="ignore"):
        a, b, c = from_words(rows, Kind.FLOAT).T
        exact = {
            name: np.array_equal(results[:, column], to_words(expect(a, b, c)))
            for column, (name, (_, expect)) in enumerate(_CHECKS.items())
        }
    chosen = {}
    for operation in ("divide", "square_root"):
        passing = [name for name in CANDIDATES if exact.pop(f"{operation}_{name}")]
        exact[operation] = bool(passing)
        chosen[operation] = next(iter(passing), CANDIDATES[-1])
    failures = tuple(name for name, is_exact in exact.items() if not is_exact)
    return SelfTest(Arithmetic(flush_by_hand, **chosen), failures)


def run_self_test(device: "Device") -> SelfTest:
    return _run(device, _keeps_denormals(device))


def recall_or_run(device: "Device") -> SelfTest:
    """A pass is remembered for each driver. Flushing can differ between processes, on llvmpipe."""
    flush_by_hand = _keeps_denormals(device)
    source = assemble(kernel_text(), Dialect(Arithmetic(flush_by_hand)))
    key = hashlib.sha256(f"{device.info.name}\n{device.info.version}\n{source}".encode())
    path = Path(platformdirs.user_cache_dir("glsim"), "self-test", f"{key.hexdigest()}.json")
    with suppress(OSError, ValueError, TypeError):
        known = Arithmetic(**json.loads(path.read_text(encoding="utf-8")))
        if {known.divide, known.square_root} <= {*CANDIDATES}:
            return SelfTest(known, ())
    result = _run(device, flush_by_hand)
    if result.passed:
        with suppress(OSError):  # A read-only home only costs the test again.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(asdict(result.arithmetic)), encoding="utf-8")
    return result


def _run(device: "Device", flush_by_hand: bool) -> SelfTest:
    rows = operands(_ROWS)
    buffer = device.allocate(rows.nbytes)
    buffer.write(rows)
    device.bind(bindings.OPERANDS, buffer)
    results = _results(device, kernel_text(), Arithmetic(flush_by_hand), _ROWS, len(_CHECKS))
    return judge(rows, results, flush_by_hand)


def _keeps_denormals(device: "Device") -> bool:
    probe = KernelText("flush_probe.comp", writes=(bindings.RESULTS,))
    return bool(_results(device, probe, Arithmetic(), 1, 1)[0, 0])


def _results(
    device: "Device", kernel: KernelText, arithmetic: Arithmetic, rows: int, columns: int
) -> Words:
    buffer = device.allocate(4 * rows * columns)
    device.bind(bindings.RESULTS, buffer)
    device.set_batch(records.Batch())
    device.dispatch(device.compile(assemble(kernel, Dialect(arithmetic))), -(-rows // LINEAR_GROUP))
    return device.read(buffer, 0, rows * columns).reshape(rows, columns)
