"""Finds what a call changed by comparing the state itself, so no entry point has to say.

The state is a small tree of mutable nodes with immutable leaves. A snapshot is a shallow copy of
each node, and nearly every comparison ends at `is`. Objects that have names are not entered from
the tree: a call can change only those that are bound, or that its arguments name.
"""

from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

from glsim.glsl.limits import MAX_COMBINED_TEXTURE_IMAGE_UNITS as UNITS
from glsim.glsl.tree import CompiledShader
from glsim.state.dispatch import Effect, Entry
from glsim.state.machine import State
from glsim.state.names import Names

type Path = tuple[Any, ...]  # the State or a named object, then fields, keys and indices
type Difference = tuple[Path, Any, Any]

# Fields that hold no state of OpenGL's: caches, machinery, and what follows from other fields.
# So do those that start with `_` or `known_`.
IGNORED = {
    "State": "queue dispatch residency executable pipeline default_vertex_array "
    "active_restart_index detours",
    "BufferObject": "contents readers",
    "Executable": "program shaders variants reads texture_slots pipelines locations "
    "location_names feeds builtins library_samplers followed writes_point_size",
    "FixedFunction": "variants stack tracked_materials",
    "DefaultFramebuffer": "target traits back picture",
    "FramebufferObject": "target traits drawn_textures",
    "Immediate": "stream frozen_draws",
    "Level": "written",
    "Pixels": "glyphs",
    "ProgramObject": "users",
    "ShaderObject": "attachments",
    "Switches": "combine point_limits",
    "Texture": "bindings sets sampled_format resident_priority source",
    "TextureUnits": "defaults proxies sampled",
    "VertexArrayObject": "layout",
}
_ALIASES = (
    "capture",
    "draw_framebuffer",
    "read_framebuffer",
)  # of nodes that have a field of their own
_CONTAINERS = (dict, list, set, bytearray)
_MOST_ITEMS = 4096  # a longer dict, list or set is compared by its length alone


class Census(NamedTuple):
    """The snapshot of a store of objects."""

    names: int
    objects: int


class _Node(NamedTuple):
    path: Path
    item: Any
    copy: Callable[[Any], Any]
    fields: tuple[str, ...] = ()


class Snapshots:
    """Call `before`, then the entry point, then `after`."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._trees: dict[object, list[_Node]] = {}  # by root
        self._nodes: list[_Node] = []
        self._copies: list[Any] = []

    def before(self, entry: Entry, arguments: tuple[Any, ...]) -> None:
        state, known = self._state, self._trees
        if entry.effect is Effect.STATE:
            roots = _roots(state, dict(zip(entry.parameters, arguments, strict=True)))
            self._trees = {root: known.get(root) or list(_nodes((root,), root)) for root in roots}
            self._nodes = [node for tree in self._trees.values() for node in tree]
        else:
            self._nodes = [_Node((state, "current_values"), state.current_values, dict.copy)]
        self._copies = [node.copy(node.item) for node in self._nodes]

    def after(self) -> list[Difference]:
        found: list[Difference] = []
        for (path, item, copy, fields), old in zip(self._nodes, self._copies, strict=True):
            if not same(old, new := copy(item)):
                if fields:
                    rows = zip(fields, old, new, strict=False)
                    found += [((*path, name), a, b) for name, a, b in rows if not same(a, b)]
                    if any(a is not b and _is_node(b) for a, b in zip(old, new, strict=True)):
                        self._trees = {}
                else:
                    found.append((path, old, new))
        return found


def same(a: Any, b: Any) -> bool:
    try:
        return a is b or bool(a == b)
    except ValueError:  # from arrays, which are compared only when they are different objects
        return False


def is_named(item: object) -> bool:
    return isinstance(getattr(item, "name", None), int)


def fields_of(item: object) -> tuple[str, ...]:
    """Of a dataclass, a named tuple or an object with slots."""
    kind: type = type(item)
    return _fields_of_class(kind)


@cache
def _fields_of_class(kind: type) -> tuple[str, ...]:
    names = getattr(kind, "__dataclass_fields__", None) or getattr(kind, "_fields", None)
    return _kept(kind, names or getattr(kind, "__slots__", ()))


def _kept(kind: type, names: Any) -> tuple[str, ...]:
    ignored = IGNORED.get(kind.__name__, "").split()
    return tuple(n for n in names if n not in ignored and not n.startswith(("_", "known_")))


def _roots(state: State, arguments: Mapping[str, Any]) -> list[object]:
    units, store = state.textures, state.objects.programs.objects
    names = [arguments.get("shader"), arguments.get("program")]
    roots = [
        state,
        state.vertex_array,
        state.vertex_array.elements,
        state.program,
        state.renderbuffer,
        *filter(is_named, {state.draw_framebuffer, state.read_framebuffer}),
        *state.buffers.values(),
        state.objects.samplers.objects.get(arguments.get("sampler", 0)),
        *(units.bound[units.active :: UNITS] if "target" in arguments else ()),
        *(store.get(name) for name in names if isinstance(name, int)),
    ]
    return [root for root in roots if root is not None]


def _is_node(item: object) -> bool:
    if isinstance(item, _CONTAINERS):
        return True
    if isinstance(item, Enum | tuple | CompiledShader) or is_named(item):
        return False
    frozen = getattr(getattr(item, "__dataclass_params__", None), "frozen", False)
    return type(item).__module__.startswith("glsim.state") and not frozen


def _nodes(path: Path, item: Any) -> Iterator[_Node]:
    if isinstance(item, Names):
        yield _Node(path, item, _count_names)
    elif isinstance(item, _CONTAINERS):
        yield _Node(path, item, _shallow_copy)
    else:
        fields = fields_of(item) or _kept(type(item), getattr(item, "__dict__", ()))
        if fields:  # the class makes the result a tuple, however few fields there are
            yield _Node(path, item, attrgetter(*fields, "__class__"), fields)
        for field in fields:
            value = getattr(item, field)
            if _is_node(value) and field not in _ALIASES:
                yield from _nodes((*path, field), value)
            elif type(value) is tuple and value and _is_node(value[0]):
                for index, each in enumerate(value):
                    yield from _nodes((*path, field, index), each)


def _count_names(names: Names[Any]) -> Census:
    return Census(len(names.reserved), len(names.objects))


def _shallow_copy(container: Any) -> Any:
    is_short = len(container) <= _MOST_ITEMS or isinstance(container, bytearray)
    return container.copy() if is_short else len(container)
