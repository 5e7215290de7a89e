"""Checks a device's arithmetic against numpy's, and picks its cheapest exact operations."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from glsim import disk_cache
from glsim.compute import bindings, records
from glsim.compute.self_test_operands import operands
from glsim.compute.source import (
    LINEAR_GROUP,
    WIDE_ATOMICS,
    Arithmetic,
    Dialect,
    KernelText,
    assemble,
)
from glsim.errors import DeviceError
from glsim.glsl.arithmetic import Array, evaluate, from_words, to_words
from glsim.glsl.ir import Kind, Op
from glsim.pipeline.storage import Words

if TYPE_CHECKING:
    from glsim.compute.device import Device

CANDIDATES = ("native", "fma", "double")  # the cheapest first
_ROWS = 1 << 14
_PLACES = 64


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
    failures: tuple[str, ...] = ()
    wide_atomics: bool = False  # whether the device has them, and they gave the right minima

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
            ("64-bit atomics", "used" if self.wide_atomics else "not used"),
        ]


def wide_atomics_text() -> KernelText:
    return KernelText(
        "wide_atomics_test.comp",
        reads=(bindings.OPERANDS,),
        defines={"ROWS": _ROWS, "PLACES": _PLACES, "WIDE_BINDING": bindings.RESULTS.point},
        extensions=WIDE_ATOMICS,
    )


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
    key = disk_cache.key_of("self-test", device.info.name, device.info.version, source)
    with suppress(ValueError, TypeError):
        divide, square_root, wide_atomics = disk_cache.load(key)
        if {divide, square_root} <= {*CANDIDATES}:
            return SelfTest(
                Arithmetic(flush_by_hand, divide, square_root), (), wide_atomics is True
            )
    result = _run(device, flush_by_hand)
    if result.passed:
        choices = [result.arithmetic.divide, result.arithmetic.square_root, result.wide_atomics]
        disk_cache.store(key, choices)
    return result


def _run(device: "Device", flush_by_hand: bool) -> SelfTest:
    rows = operands(_ROWS)
    dialect = Dialect(Arithmetic(flush_by_hand))
    results = _results(device, assemble(kernel_text(), dialect), rows, (_ROWS, len(_CHECKS)))
    return replace(judge(rows, results, flush_by_hand), wide_atomics=_has_wide_atomics(device))


def _keeps_denormals(device: "Device") -> bool:
    probe = assemble(KernelText("flush_probe.comp", writes=(bindings.RESULTS,)), Dialect())
    return bool(_results(device, probe, np.zeros((1, 1), np.uint32), (1, 1))[0, 0])


def _has_wide_atomics(device: "Device") -> bool:
    """Two passes of 32-bit atomics do the same job where this is False."""
    if not device.extensions.issuperset(WIDE_ATOMICS):
        return False
    pairs = np.random.default_rng(64).integers(0, 2**32, (_ROWS, 2), dtype=np.uint32)
    pairs[:, 1] &= 0xC000_0001  # so that most comparisons come down to the low word
    try:
        found = _results(device, assemble(wide_atomics_text(), Dialect()), pairs, (_PLACES, 2))
    except DeviceError:
        return False
    least = pairs.view(np.uint64).reshape(-1, _PLACES).min(axis=0)
    return np.array_equal(found.view(np.uint64).ravel(), least)


def _results(device: "Device", source: str, rows: Words, shape: tuple[int, int]) -> Words:
    """Runs a thread for each row. The results start with every bit set."""
    start = np.full(shape, 0xFFFF_FFFF, np.uint32)
    buffers = {bindings.OPERANDS: rows, bindings.RESULTS: start}
    for binding, words in buffers.items():
        buffer = device.allocate(words.nbytes)
        buffer.write(words)
        device.bind(binding, buffer)
    device.set_batch(records.Batch())
    device.dispatch(device.compile(source), -(-len(rows) // LINEAR_GROUP))
    return device.read(buffer, 0, start.size).reshape(shape)
