"""The IR as text, for people and for tests."""

import dataclasses
from enum import Enum

from glsim.glsl import arithmetic, ir


def dump(shader: ir.Shader) -> str:
    """Values are `%0`, variables `@0`, each numbered in order of appearance."""
    numbers: dict[str, dict[object, int]] = {"%": {}, "@": {}}
    lines: list[str] = []

    def show(item: object) -> str:
        match item:
            case ir.Value() | ir.Variable():
                sigil = "%" if isinstance(item, ir.Value) else "@"
                return f"{sigil}{numbers[sigil].setdefault(item, len(numbers[sigil]))}"
            case ir.Const():
                return str(arithmetic.from_const(item)).lower() + "u" * (item.kind is ir.Kind.UINT)
            case Enum():
                return item.name.lower()
            case ir.Choice(number, among):
                return f"{show(number)} of {show(among)}"
            case tuple():
                return f"({', '.join(map(show, item))})"
        return str(item)

    def block(instructions: ir.Block, indent: str) -> None:
        for instruction in instructions:
            match instruction:
                case ir.If(condition, then, otherwise):
                    lines.append(f"{indent}if {show(condition)}:")
                    block(then, indent + "    ")
                    lines.extend([f"{indent}else:"] if otherwise else [])
                    block(otherwise, indent + "    ")
                case ir.Loop(running, body):
                    lines.append(f"{indent}while {show(running)}:")
                    block(body, indent + "    ")
                case ir.Store(variable, index, value):
                    lines.append(f"{indent}{show(variable)}[{show(index)}] = {show(value)}")
                case _:
                    results = ir.results(instruction)
                    left = f"{results[0].kind.value} {', '.join(map(show, results))}"
                    fields = dataclasses.fields(instruction)[1:]
                    words = [show(getattr(instruction, field.name)) for field in fields]
                    name = (
                        [] if isinstance(instruction, ir.Compute) else [type(instruction).__name__]
                    )
                    lines.append(f"{indent}{left} = {' '.join(name + words)}")

    block(shader.body, "")
    lines += [f"output {show(key)} = {show(value)}" for key, value in shader.outputs.items()]
    return "\n".join(lines)
