"""Checks the invariants that ir.py and program.py state."""

from dataclasses import replace

from glsim.glsl import ir
from glsim.glsl.ir import Builtin, Const, Kind, Op, Operand, System
from glsim.glsl.program import Interpolation, Program

_INTEGERS = {Kind.INT, Kind.UINT}
_NUMBERS = {Kind.FLOAT, *_INTEGERS}
# The kinds that each operation takes, and the number of its operands.
_TAKES: dict[Op, tuple[set[Kind], int]] = {
    **dict.fromkeys((Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE), (_NUMBERS, 2)),
    **dict.fromkeys((Op.LESS, Op.LESS_EQUAL), (_NUMBERS, 2)),
    **dict.fromkeys((Op.REMAINDER, Op.SHIFT_LEFT, Op.SHIFT_RIGHT), (_INTEGERS, 2)),
    **dict.fromkeys((Op.ABS, Op.SQRT, Op.FLOOR, Op.ROUND_EVEN), ({Kind.FLOAT}, 1)),
    **dict.fromkeys((Op.DFDX, Op.DFDY), ({Kind.FLOAT}, 1)),
    **dict.fromkeys((Op.AND, Op.OR, Op.XOR), ({Kind.BOOL, *_INTEGERS}, 2)),
    **dict.fromkeys((Op.EQUAL, Op.NOT_EQUAL, Op.SELECT), (set(Kind), 2)),
    **dict.fromkeys((Op.NEGATE, Op.BITCAST), (_NUMBERS, 1)),
    Op.NOT: ({Kind.BOOL, *_INTEGERS}, 1),
    Op.CONVERT: (set(Kind), 1),
}
_NOT_FLOAT: dict[object, Kind] = {
    **dict.fromkeys((System.VERTEX_ID, System.INSTANCE_ID, System.PRIMITIVE_ID), Kind.INT),
    **dict.fromkeys((System.FRONT_FACING, Builtin.EDGE_FLAG, Builtin.DISCARD), Kind.BOOL),
    Builtin.STENCIL: Kind.INT,
}


class InvalidIR(Exception):
    """A fault in glsim, never in the user's shader."""


def _require(holds: bool, rule: str, where: object) -> None:
    if not holds:
        raise InvalidIR(f"{rule}: {where}")


def _well_typed(instruction: ir.Compute) -> bool:
    op, result, kinds = instruction.op, instruction.result.kind, [a.kind for a in instruction.args]
    if op is Op.SELECT and kinds.pop(0) is not Kind.BOOL:
        return False
    allowed, count = _TAKES[op]
    if len(kinds) != count or not set(kinds) <= allowed:
        return False
    if op in (Op.CONVERT, Op.BITCAST):
        both = {result, kinds[0]}
        return len(both) == 2 and (op is Op.CONVERT or (Kind.FLOAT in both and both <= _NUMBERS))
    compares = op in (Op.LESS, Op.LESS_EQUAL, Op.EQUAL, Op.NOT_EQUAL)
    uniform = len(set(kinds)) == 1 or op in (Op.SHIFT_LEFT, Op.SHIFT_RIGHT)
    return uniform and result is (Kind.BOOL if compares else kinds[0])


def _within(index: Operand, length: int) -> bool:
    return index.kind is Kind.INT and not (isinstance(index, Const) and index.bits >= length)


def _obeys_its_rule(instruction: ir.Instruction) -> bool:
    match instruction:
        case ir.Compute():
            return _well_typed(instruction)
        case ir.Load(value, variable, index) | ir.Store(variable, index, value):
            return value.kind is variable.kind and _within(index, variable.length)
        case ir.ReadInput(result):
            return result.kind is not Kind.BOOL
        case ir.ReadSystem(result, system):
            return result.kind is _NOT_FLOAT.get(system, Kind.FLOAT)
        case ir.If(condition):
            return condition.kind is Kind.BOOL
        case ir.Loop(running):
            return running.kind is Kind.BOOL and running.length == 1
        case ir.Sample(sampler=ir.Choice(number)):
            return number.kind is Kind.INT and _obeys_its_rule(replace(instruction, sampler=0))
    wanted = Kind.FLOAT if isinstance(instruction, ir.Sample) else Kind.INT
    return all(operand.kind is wanted for operand in ir.operands(instruction))


def _verify_operand(operand: Operand, visible: set[ir.Value], where: object) -> None:
    if isinstance(operand, Const):
        denormal = operand.kind is Kind.FLOAT and 0 < operand.bits & 0x7FFF_FFFF < 1 << 23
        fits = 0 <= operand.bits < (2 if operand.kind is Kind.BOOL else 1 << 32)
        _require(fits and not denormal, "a constant is malformed", where)
    else:
        _require(operand in visible, "a value is used where it is not visible", where)


def _verify_block(block: ir.Block, visible: set[ir.Value], defined: set[ir.Value]) -> None:
    for instruction in block:
        for operand in ir.operands(instruction):
            _verify_operand(operand, visible, instruction)
        _require(_obeys_its_rule(instruction), "the kinds or the index are wrong", instruction)
        for result in ir.results(instruction):
            _require(result not in defined, "a value is assigned twice", instruction)
            defined.add(result)
            visible.add(result)
        inner: tuple[ir.Block, ...] = ()
        if isinstance(instruction, ir.If):
            inner = instruction.then, instruction.otherwise
        elif isinstance(instruction, ir.Loop):
            inner = (instruction.body,)
        for body in inner:
            _verify_block(body, visible, defined)
            visible.difference_update(*map(ir.results, body))


def verify(shader: ir.Shader) -> None:
    """Raises `InvalidIR` at the first broken invariant."""
    visible: set[ir.Value] = set()
    _verify_block(shader.body, visible, set())
    for key, operand in shader.outputs.items():
        _verify_operand(operand, visible, key)
        wanted = _NOT_FLOAT.get(key, Kind.FLOAT)
        right = operand.kind is wanted if isinstance(key, Builtin) else operand.kind in _NUMBERS
        _require(right, "an output has the wrong kind", key)


def verify_program(program: Program) -> None:
    """Verifies both stages, and that they fit each other and the program's tables."""
    for part in (program.vertex_alone, program.geometry and program.geometry.program):
        if part:
            verify_program(part)
    slots = {key for key in program.vertex.outputs if isinstance(key, int)}
    _require(slots == set(range(len(program.varyings))), "a varying is not written", slots)
    _require(set(ir.POSITION) <= set(program.vertex.outputs), "there is no position", program)
    for shader in (program.vertex, program.fragment):
        verify(shader)
        for instruction in ir.walk(shader.body):
            fits = _fits_program(instruction, program, shader is program.fragment)
            _require(fits, "an instruction does not fit its program", instruction)


def _fits_program(instruction: ir.Instruction, program: Program, fragment: bool) -> bool:
    match instruction:
        case ir.ReadUniform(index=index):
            return _within(index, len(program.initial_uniforms) // 4)
        case ir.Sample() | ir.Fetch() | ir.Size():
            return all(each < len(program.samplers) for each in ir.samplers(instruction))
        case ir.Compute(op=Op.DFDX | Op.DFDY):
            return fragment
        case ir.ReadInput(result, slot) if fragment:
            written, flat = program.vertex.outputs[slot], Interpolation.FLAT
            smooth_integer = result.kind is not Kind.FLOAT and program.varyings[slot] is not flat
            return written.kind is result.kind and not smooth_integer
        case ir.ReadInput(slot=slot):
            return slot // 4 in program.locations
    return True
