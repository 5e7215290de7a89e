"""The buffers that kernels see, and their declarations in GLSL."""

from typing import NamedTuple


class Binding(NamedTuple):
    """Kernels write `name[i]`, and read `read_name(i)`. An element is one word or four."""

    name: str
    point: int
    words: int = 1


RECORDS = Binding("records", 0, 4)  # the batch's draws and what they point to
BUFFERS = Binding("buffers", 1)  # the heap of vertices and indices
IMAGES = Binding("images", 2)  # the heap of textures
SCRATCH = Binding("scratch", 3, 4)  # vertices and primitives
WORK = Binding("work", 4)  # counters and queues
MASKS = Binding("masks", 5)  # the ordered path's tiles
WINNERS = Binding("winners", 6)  # the visibility buffer
DEPTHS = Binding("depths", 7)
STENCILS = Binding("stencils", 8)
COUNTER = Binding("counter", 9)
FILLED = Binding("filled", 10)
OPERANDS = Binding("operands", 11)
RESULTS = Binding("results", 12)
_FIRST_COLOR = 13


def color_target(location: int, words: int) -> Binding:
    return Binding(f"target{location}", _FIRST_COLOR + location, words)


def element_type(words: int) -> str:
    return "uint" if words == 1 else "uvec4"


def is_read_as_texture(binding: Binding) -> bool:
    """These, on a device where `texelFetch` is the fast way to read."""
    return binding.point <= WINNERS.point


def declare(binding: Binding, *, is_written: bool, texel_reads: bool) -> str:
    name, point, words = binding
    element = element_type(words)
    access = "restrict" if is_written else "restrict readonly"
    block = f"{name}_block {{ {element} {name}[]; }}"
    text = f"layout(std430, binding = {point}) {access} buffer {block};\n"
    if not is_read_as_texture(binding):
        return text
    read = f"{name}[at]"
    if texel_reads:
        text += f"layout(binding = {point}) uniform usamplerBuffer {name}_view;\n"
        read = f"texelFetch({name}_view, at){'.x' if words == 1 else ''}"
    return f"{text}{element} read_{name}(int at) {{ return {read}; }}\n"
