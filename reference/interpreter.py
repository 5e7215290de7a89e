"""Runs the IR on arrays, with one lane for each invocation.

A value that is the same in every lane stays a scalar, and numpy broadcasts it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from glsim.glsl import ir
from glsim.glsl.arithmetic import DTYPES, Array, evaluate, from_const, from_words, to_words
from glsim.reference.floats import Float
from glsim.reference.sampling import Texture

type Input = int | ir.System
type Output = int | ir.Builtin
type _LastReads = dict[int, list[set[ir.Value]]]  # by `id(block)`: what each instruction can free

_MOST_LANES = 2**14
_MOST_VARIABLE_WORDS = 2**24  # in all lanes together

# A quad is four lanes in a row: lower left, lower right, upper left, upper right. For each of
# them, a derivative is the value in one lane of the quad minus the value in another.
_DIFFERENCES = {ir.Op.DFDX: ([1, 1, 3, 3], [0, 0, 2, 2]), ir.Op.DFDY: ([2, 3, 2, 3], [0, 1, 0, 1])}


@dataclass(frozen=True)
class Survey:
    """What a shader needs in order to run."""

    inputs: frozenset[Input]
    has_derivative: bool
    lanes: int  # how many run at a time, in whole quads
    constants: Mapping[ir.Operand, Array]
    last_reads: _LastReads


def run(
    shader: ir.Shader,
    count: int,
    inputs: Mapping[Input, Array],
    uniforms: bytes = b"",
    textures: Sequence[Texture] = (),
) -> dict[Output, Array]:
    """The outputs of `count` invocations, each an array of its operand's kind.

    `inputs` has an array of `count` for each slot and system value that the shader reads. A
    slot's array holds any 32-bit type, whose bits the shader takes as the kind that it declared.
    With derivatives, `count` is a multiple of four, and each four lanes are a quad.
    """
    needs = survey(shader)
    outputs = {key: np.empty(count, DTYPES[value.kind]) for key, value in shader.outputs.items()}
    with np.errstate(all="ignore"):
        for start in range(0, count, needs.lanes):
            part = slice(start, min(start + needs.lanes, count))
            own = {key: inputs[key][part] for key in needs.inputs}
            lanes = _Lanes(needs, part.stop - start, own, uniforms, textures)
            lanes.run(shader.body, np.ones(lanes.count, np.bool_))
            for key, value in shader.outputs.items():
                outputs[key][part] = lanes.values[value]
    return outputs


@lru_cache(maxsize=256)
def survey(shader: ir.Shader) -> Survey:
    inputs: set[Input] = set()
    variables: set[ir.Variable] = set()
    operands = set(shader.outputs.values())
    has_derivative = False
    for instruction in ir.walk(shader.body):
        operands.update(ir.operands(instruction))
        match instruction:
            case ir.ReadInput(slot=key) | ir.ReadSystem(system=key):
                inputs.add(key)
            case ir.Load(variable=variable) | ir.Store(variable=variable):
                variables.add(variable)
            case ir.Compute(op=op):
                has_derivative |= op in _DIFFERENCES
    words = sum(variable.length for variable in variables)
    lanes = min(_MOST_LANES, _MOST_VARIABLE_WORDS // (words + 1) // 4 * 4 + 4)
    constants: dict[ir.Operand, Array] = {
        operand: from_const(operand) for operand in operands if isinstance(operand, ir.Const)
    }
    last_reads: _LastReads = {}
    _find_last_reads(shader.body, set(shader.outputs.values()), last_reads)
    return Survey(frozenset(inputs), has_derivative, lanes, constants, last_reads)


def _find_last_reads(
    block: ir.Block, read_later: set[ir.Operand], found: _LastReads
) -> set[ir.Operand]:
    """Notes where each of a block's values ends, and returns every operand that the block reads."""
    own = {value for instruction in block for value in ir.results(instruction)}
    ends = []
    for instruction in reversed(block):
        used = {*ir.operands(instruction), *ir.results(instruction)}
        if isinstance(instruction, ir.If):
            used |= _find_last_reads(instruction.then, set(), found)
            used |= _find_last_reads(instruction.otherwise, set(), found)
        elif isinstance(instruction, ir.Loop):
            used |= _find_last_reads(instruction.body, set(), found)
        ends.append(own & (used - read_later))
        read_later |= used
    found[id(block)] = ends[::-1]
    return read_later


class _Lanes:
    """Invocations that run in lockstep."""

    def __init__(
        self,
        needs: Survey,
        count: int,
        inputs: Mapping[Input, Array],
        uniforms: bytes,
        textures: Sequence[Texture],
    ) -> None:
        self.count = count
        self.values = dict(needs.constants)
        self._last_reads = needs.last_reads
        self._inputs = inputs
        self._uniforms = np.frombuffer(uniforms, np.uint32)
        self._textures = textures
        self._variables: dict[ir.Variable, Array] = {}
        self._lane = np.arange(count)

    def run(self, block: ir.Block, active: Array) -> None:
        for instruction, ended in zip(block, self._last_reads[id(block)], strict=True):
            self._execute(instruction, active)
            for value in ended:
                del self.values[value]

    def _execute(self, instruction: ir.Instruction, active: Array) -> None:
        values = self.values
        match instruction:
            case ir.Compute(result=result, op=op, args=args) if op not in _DIFFERENCES:
                values[result] = evaluate(op, result.kind, *[values[arg] for arg in args])
            case ir.Compute(result=result, op=op, args=args):
                quads = self._rows(args).reshape(-1, 4)
                far, near = (quads[:, lanes].ravel() for lanes in _DIFFERENCES[op])
                values[result] = evaluate(ir.Op.SUBTRACT, result.kind, far, near)
            case ir.Load(result=result, variable=variable, index=index):
                values[result] = self._cells(variable)[self._address(index)].copy()
            case ir.Store(variable=variable, index=index, value=value):
                cells, address = self._cells(variable), self._address(index)
                cells[address] = np.where(active, values[value], cells[address])
            case ir.ReadInput(result=result, slot=slot):
                values[result] = from_words(self._inputs[slot].view(np.uint32), result.kind)
            case ir.ReadSystem(result=result, system=system):
                values[result] = self._inputs[system].astype(DTYPES[result.kind], copy=False)
            case ir.ReadUniform(result=result, index=index):
                values[result] = from_words(self._uniforms[values[index]], result.kind)
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                # With no lane active, a block stores nothing, and so can be left out.
                taken = active & values[condition]
                for branch, lanes in ((then, taken), (otherwise, active & ~taken)):
                    if branch and lanes.any():
                        self.run(branch, lanes)
            case ir.Loop(running=running, body=body):
                while (active := active & self._cells(running)[0]).any():
                    self.run(body, active)
            case ir.Sample() | ir.Fetch() | ir.Size():
                for result, row in zip(instruction.results, self._read(instruction), strict=True):
                    values[result] = from_words(row, result.kind)

    def _read(self, read: ir.Sample | ir.Fetch | ir.Size) -> Array:
        """Words, shaped (results, lanes)."""
        if not isinstance(read.sampler, ir.Choice):
            return to_words(self._read_from(read.sampler, read))
        numbers = self._rows([read.sampler.number])[0]
        words = np.zeros((len(read.results), len(numbers)), np.uint32)
        for number in np.intersect1d(numbers, read.sampler.among).tolist():
            words = np.where(numbers == number, to_words(self._read_from(number, read)), words)
        return words

    def _read_from(self, sampler: int, read: ir.Sample | ir.Fetch | ir.Size) -> Array:
        texture = self._textures[sampler]
        if isinstance(read, ir.Size):
            return texture.size(self._rows([read.level])[0])
        if isinstance(read, ir.Fetch):
            return texture.fetch(self._rows(read.coordinates), self._rows([read.level])[0])
        return texture.sample(
            Float(self._rows(read.coordinates)),
            Float(self._rows([read.lod])[0]),
            [Float(self._rows(gradient)) for gradient in (read.dx, read.dy) if gradient],
            read.offset,
            None if read.reference is None else Float(self._rows([read.reference])[0]),
        )

    def _rows(self, operands: Sequence[ir.Operand]) -> Array:
        """Operands of one kind, shaped (operands, lanes)."""
        rows = np.empty((len(operands), self.count), DTYPES[operands[0].kind])
        for row, operand in zip(rows, operands, strict=True):
            row[:] = self.values[operand]
        return rows

    def _cells(self, variable: ir.Variable) -> Array:
        """A variable's contents, shaped (length, lanes)."""
        if variable not in self._variables:
            shape = (variable.length, self.count)
            self._variables[variable] = np.zeros(shape, DTYPES[variable.kind])
        return self._variables[variable]

    def _address(self, index: ir.Operand) -> int | tuple[Array, Array]:
        element = self.values[index]
        return int(element) if element.ndim == 0 else (element, self._lane)
