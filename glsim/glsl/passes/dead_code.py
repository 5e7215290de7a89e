"""Removes whatever no output depends on."""

from collections import defaultdict

from glsim.glsl import ir

type _Node = ir.Value | ir.Variable | int  # An int is the id of an instruction.


def remove_dead_code(shader: ir.Shader) -> ir.Shader:
    """A variable that only feeds itself goes, and so does an `If` or `Loop` that is left empty."""
    needs: defaultdict[_Node, list[_Node]] = defaultdict(list)
    _survey(shader.body, None, needs)
    pending: list[_Node] = [v for v in shader.outputs.values() if isinstance(v, ir.Value)]
    live = set(pending)
    while pending:
        for node in needs[pending.pop()]:
            if node not in live:
                live.add(node)
                pending.append(node)
    return ir.Shader(_sweep(shader.body, live), shader.outputs)


def _survey(block: ir.Block, parent: int | None, needs: defaultdict[_Node, list[_Node]]) -> None:
    for instruction in block:
        key = id(instruction)
        own = needs[key]
        own += [value for value in ir.operands(instruction) if isinstance(value, ir.Value)]
        if parent is not None:
            own.append(parent)
        if isinstance(instruction, ir.Store):
            needs[instruction.variable].append(key)
        elif isinstance(instruction, ir.If):
            _survey(instruction.then, key, needs)
            _survey(instruction.otherwise, key, needs)
        elif isinstance(instruction, ir.Loop):
            own.append(instruction.running)
            _survey(instruction.body, key, needs)
        else:
            if isinstance(instruction, ir.Load):
                own.append(instruction.variable)
            for result in ir.results(instruction):
                needs[result].append(key)


def _sweep(block: ir.Block, live: set[_Node]) -> ir.Block:
    kept: list[ir.Instruction] = []
    for instruction in block:
        if id(instruction) not in live:
            continue
        if isinstance(instruction, ir.If):
            arms = _sweep(instruction.then, live), _sweep(instruction.otherwise, live)
            kept.append(ir.If(instruction.condition, *arms))
        elif isinstance(instruction, ir.Loop):
            kept.append(ir.Loop(instruction.running, _sweep(instruction.body, live)))
        else:
            kept.append(instruction)
    return tuple(kept)
