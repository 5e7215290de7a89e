"""IR operations as GLSL expressions, in terms of `shaders/exact.glsl`."""

from glsim.glsl.ir import Const, Kind, Op

_FLOAT = {
    Op.ADD: "fadd({}, {})",
    Op.SUBTRACT: "fsub({}, {})",
    Op.MULTIPLY: "fmul({}, {})",
    Op.DIVIDE: "fdiv({}, {})",
    Op.NEGATE: "fneg({})",
    Op.ABS: "fabs({})",
    Op.SQRT: "fsqrt({})",
    Op.FLOOR: "ffloor({})",
    Op.ROUND_EVEN: "fround({})",
    Op.LESS: "less({}, {})",
    Op.LESS_EQUAL: "less_equal({}, {})",
    Op.EQUAL: "same({}, {})",
    Op.NOT_EQUAL: "!same({}, {})",
    Op.SELECT: "mix({2}, {1}, {0})",
}
_INTEGER = {
    Op.ADD: "{} + {}",
    Op.SUBTRACT: "{} - {}",
    Op.MULTIPLY: "{} * {}",
    Op.DIVIDE: "quotient({}, {})",
    Op.REMAINDER: "remainder({}, {})",
    Op.NEGATE: "-{}",
    Op.SHIFT_LEFT: "{} << (uint({}) & 31u)",
    Op.SHIFT_RIGHT: "{} >> (uint({}) & 31u)",
    Op.AND: "{} & {}",
    Op.OR: "{} | {}",
    Op.XOR: "{} ^ {}",
    Op.NOT: "~{}",
    Op.LESS: "{} < {}",
    Op.LESS_EQUAL: "{} <= {}",
    Op.EQUAL: "{} == {}",
    Op.NOT_EQUAL: "{} != {}",
    Op.SELECT: "{} ? {} : {}",
}
_BOOL = {**_INTEGER, Op.AND: "{} && {}", Op.OR: "{} || {}", Op.XOR: "{} != {}", Op.NOT: "!{}"}
_BY_KIND = {Kind.FLOAT: _FLOAT, Kind.INT: _INTEGER, Kind.UINT: _INTEGER, Kind.BOOL: _BOOL}

_CONVERSIONS = {
    (Kind.FLOAT, Kind.INT): "to_int({})",
    (Kind.FLOAT, Kind.UINT): "to_uint({})",
    (Kind.FLOAT, Kind.BOOL): "!same({}, ZERO)",
    (Kind.INT, Kind.FLOAT): "to_float({})",
    (Kind.UINT, Kind.FLOAT): "to_float({})",
    (Kind.BOOL, Kind.FLOAT): "mix(ZERO, ONE, {})",
}


def from_word(word: str, kind: Kind) -> str:
    return f"load_float({word})" if kind is Kind.FLOAT else f"{kind.value}({word})"


def to_word(value: str, kind: Kind) -> str:
    return f"float_bits({value})" if kind is Kind.FLOAT else f"uint({value})"


def reinterpreted(value: str, kind: Kind, wanted: Kind) -> str:
    return value if kind is wanted else from_word(to_word(value, kind), wanted)


def literal(const: Const) -> str:
    bits = f"0x{const.bits:X}u"
    return f"hidden({bits})" if const.kind is Kind.FLOAT else f"{const.kind.value}({bits})"


def operation(op: Op, result: Kind, kinds: list[Kind], args: list[str]) -> str:
    """Any operation but a derivative. `kinds` are those of `args`."""
    if op is Op.BITCAST:
        return reinterpreted(args[0], kinds[0], result)
    if op is Op.CONVERT:
        return _CONVERSIONS.get((kinds[0], result), f"{result.value}({{}})").format(*args)
    return _BY_KIND[result if op is Op.SELECT else kinds[0]][op].format(*args)
