"""Locations for vertex attributes and fragment outputs."""

from collections.abc import Mapping

from glsim.glsl import limits
from glsim.glsl.diagnostics import LinkError
from glsim.glsl.ir import SECOND_SOURCE
from glsim.glsl.linker.unit import Global, Unit
from glsim.glsl.program import Numeric, Port
from glsim.glsl.tree import Storage


def _port(variable: Global, location: int) -> Port:
    type_ = variable.type.innermost
    shape = Numeric(type_.kinds[0], type_.rows, type_.columns)
    return Port(variable.name, shape, variable.type.length or None, location)


def span(port: Port) -> range:
    return range(port.location, port.location + port.type.columns * (port.length or 1))


def _asked_location(variable: Global, bound: Mapping[str, int]) -> int | None:
    if variable.location is not None:
        return variable.location
    return bound.get(variable.name, bound.get(f"{variable.name}[0]"))


def _place(
    variables: list[Global], bound: Mapping[str, int], taken: set[int], limit: int, what: str
) -> dict[str, Port]:
    """A location in the source comes first, then one from the API, then the lowest that is free."""
    ports: dict[str, Port] = {}
    for variable in variables:
        location = _asked_location(variable, bound)
        if location is not None:
            ports[variable.name] = port = _port(variable, location)
            if location < 0 or span(port).stop > limit:
                raise LinkError(f"`{port.name}` at location {location} does not fit below {limit}")
            taken.update(span(port))
    for variable in sorted(variables, key=lambda variable: -len(span(_port(variable, 0)))):
        if variable.name not in ports:
            choices = (_port(variable, location) for location in range(limit))
            free = [p for p in choices if span(p).stop <= limit and taken.isdisjoint(span(p))]
            if not free:
                raise LinkError(f"`{variable.name}` does not fit: there are {limit} {what}")
            ports[variable.name] = free[0]
            taken.update(span(free[0]))
    return {variable.name: ports[variable.name] for variable in variables}


def place_attributes(unit: Unit, bound: Mapping[str, int]) -> dict[str, Port]:
    fixed = limits.BUILTIN_ATTRIBUTE_LOCATIONS
    used = [variable for variable in unit.of(Storage.INPUT) if variable.used]
    builtin = {v.name: _port(v, fixed[v.name]) for v in used if v.name in fixed}
    generic = [variable for variable in used if not variable.first.builtin]
    taken = {port.location for port in builtin.values()}
    return _place(generic, bound, taken, limits.MAX_VERTEX_ATTRIBS, "attributes") | builtin


def _has_index_1(variable: Global, bound: Mapping[str, int]) -> bool:
    if variable.location is None:
        return _asked_location(variable, bound) == SECOND_SOURCE
    return any(symbol.blend_index for symbol in variable.symbols)


def place_outputs(unit: Unit, bound: Mapping[str, int]) -> dict[str, Port]:
    declared = [variable for variable in unit.of(Storage.OUTPUT) if not variable.first.builtin]
    ways = {name for name in ("gl_FragColor", "gl_FragData") if name in unit.user_writes}
    if ways:
        if len(ways) > 1 or any(variable.name in unit.user_writes for variable in declared):
            raise LinkError(
                "the fragment shaders mix gl_FragColor, gl_FragData and `out` variables"
            )
        return {}
    # Those that are written take the low locations.
    declared.sort(key=lambda variable: not variable.assigned)
    second = [variable for variable in declared if _has_index_1(variable, bound)]
    first = [variable for variable in declared if variable not in second]
    ports = _place(first, bound, set(), limits.MAX_DRAW_BUFFERS, "draw buffers")
    further = [v for v in first if v.used and span(ports[v.name]).stop > 1] if second else []
    for variable in further + [v for v in second if v.location or v.type.length > 1]:
        raise LinkError(
            f"`{variable.name}` is beyond location 0, "
            "which is the only one in a program that has an output with index 1"
        )
    ports |= {variable.name: _port(variable, SECOND_SOURCE) for variable in second}
    owners: dict[int, str] = {}
    for port in ports.values():
        for location in span(port):
            if owners.setdefault(location, port.name) != port.name:
                raise LinkError(f"`{owners[location]}` and `{port.name}` share location {location}")
    return ports
