"""The overloads of the texture functions, derived from their names."""

import re
from collections.abc import Iterator

from glsim.glsl.ir import Kind
from glsim.glsl.language import Feature
from glsim.glsl.program import Stage
from glsim.glsl.tree import Function, Lookup, Parameter
from glsim.glsl.types import FLOAT, INT, TYPES, Sampler, Type, numeric

type Row = tuple[Function, Feature, Stage | None]

_NEW = re.compile(r"texture(Proj)?(Lod|Grad)?(Offset)?")
_OLD = re.compile(r"(texture|shadow)([123]D|Cube|2DRect|[12]DArray)(Proj)?(Lod|GradARB)?")
_SAMPLERS = [(type_, type_.sampler) for type_ in TYPES.values() if type_.sampler]


def texture_overloads(name: str) -> Iterator[Row]:
    for type_, sampler in _SAMPLERS:
        if name == "textureSize":
            yield _size(name, type_, sampler)
        elif name in ("texelFetch", "texelFetchOffset"):
            yield from _fetch(name, type_, sampler)
        elif new := _NEW.fullmatch(name):
            result = FLOAT if sampler.shadow else numeric(sampler.kind, 4)
            if _exists(sampler, bool(new[1]), new[2], bool(new[3])):
                yield from _sample(name, type_, sampler, result, Feature.TEXTURE)
        elif old := _OLD.fullmatch(name):
            wanted = Sampler(old[2], Kind.FLOAT, old[1] == "shadow")
            level = old[4] and old[4].removesuffix("ARB")
            if (
                sampler == wanted
                and name[:7] != "shadowC"
                and _exists(sampler, bool(old[3]), level)
            ):
                feature = _old_feature(sampler, level)
                yield from _sample(name, type_, sampler, numeric(Kind.FLOAT, 4), feature)


def _old_feature(sampler: Sampler, level: str | None) -> Feature:
    if sampler.layered:
        return Feature.OLD_TEXTURE_ARRAYS
    features = {"Lod": Feature.OLD_TEXTURE_LOD, "Grad": Feature.OLD_TEXTURE_GRAD}
    return features.get(level or "", Feature.ALWAYS)


def _has_levels(sampler: Sampler) -> bool:
    return sampler.shape not in ("2DRect", "Buffer", "2DMS", "2DMSArray")


def _exists(sampler: Sampler, projective: bool, level: str | None, offset: bool = False) -> bool:
    cube = sampler.shape == "Cube"
    return not (
        sampler.shape in ("Buffer", "2DMS", "2DMSArray")
        or (projective and (cube or sampler.layered))
        or (offset and cube)
        or (level == "Lod" and not _has_levels(sampler))
        or (level == "Lod" and sampler.shadow and (cube or sampler.shape == "2DArray"))
    )


def _function(
    name: str, result: Type, action: str, sampler: Type, roles: dict[str, Type]
) -> Function:
    parameters = tuple(map(Parameter, (sampler, *roles.values())))
    lookup = Lookup(action, tuple(roles), "Proj" in name)
    return Function(name, result, parameters, builtin=True, lookup=lookup)


def _sample(
    name: str, type_: Type, sampler: Sampler, result: Type, feature: Feature
) -> Iterator[Row]:
    width = sampler.dimensions + sampler.layered
    if sampler.shadow:
        width = max(width + 1, 3)
    roles = {"lod": FLOAT} if "Lod" in name else {}
    if "Grad" in name:
        roles = dict.fromkeys(("dx", "dy"), numeric(Kind.FLOAT, sampler.dimensions))
    biased = (
        not roles and _has_levels(sampler) and not (sampler.shadow and sampler.shape == "2DArray")
    )
    if "Offset" in name:
        roles["offset"] = numeric(Kind.INT, sampler.dimensions)
    for rows in sorted({width + 1, 4}) if "Proj" in name else (width,):
        plain = {"position": numeric(Kind.FLOAT, rows)} | roles
        yield _function(name, result, "sample", type_, plain), feature, None
        if biased:
            function = _function(name, result, "sample", type_, plain | {"bias": FLOAT})
            yield function, feature, Stage.FRAGMENT


def _fetch(name: str, type_: Type, sampler: Sampler) -> Iterator[Row]:
    if sampler.shadow or sampler.shape == "Cube":
        return
    roles = {"position": numeric(Kind.INT, sampler.dimensions + sampler.layered)}
    if sampler.shape not in ("2DRect", "Buffer"):
        roles["lod"] = INT  # or the sample, which takes its place
    if "Offset" in name:
        if not _exists(sampler, False, None):
            return
        roles["offset"] = numeric(Kind.INT, sampler.dimensions)
    yield _function(name, numeric(sampler.kind, 4), "fetch", type_, roles), Feature.TEXTURE, None


def _size(name: str, type_: Type, sampler: Sampler) -> Row:
    result = numeric(Kind.INT, sampler.dimensions + sampler.layered - (sampler.shape == "Cube"))
    roles = {"lod": INT} if _has_levels(sampler) else {}
    return _function(name, result, "size", type_, roles), Feature.TEXTURE, None
