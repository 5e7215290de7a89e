"""Questions about which function calls which."""

from collections.abc import Callable, Mapping
from graphlib import CycleError, TopologicalSorter

from glsim.glsl.tree import Effects, Function


def find_recursion(functions: Mapping[str, Function]) -> Function | None:
    """`functions` is keyed by signature."""
    graph = {
        signature: [callee.signature for callee in function.effects.calls]
        for signature, function in functions.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return functions[error.args[1][0]]
    return None


def reachable(effects: Effects, resolve: Callable[[Function], Function]) -> list[Function]:
    """The definitions of all that some code calls, directly or not."""
    found = dict.fromkeys(map(resolve, effects.calls))
    pending = list(found)
    while pending:
        for callee in map(resolve, pending.pop().effects.calls):
            if callee not in found:
                found[callee] = None
                pending.append(callee)
    return list(found)
