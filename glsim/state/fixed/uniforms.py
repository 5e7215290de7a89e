"""Fixed function's state as uniforms: GLSL's built-in ones, and those of shaders/fixed."""

from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter, mul
from typing import Any

from glsim import matrices
from glsim.glsl.limits import MAX_LIGHTS
from glsim.matrices import Matrix
from glsim.pipeline.formats import BaseFormat
from glsim.state.builtin_uniforms import add_arrays, add_uniforms, floats, ints, matrix_words
from glsim.state.executable import Pack
from glsim.state.fixed import materials
from glsim.state.fixed.lighting import Light
from glsim.state.fixed.materials import Property
from glsim.state.fixed.switches import bits
from glsim.state.fixed.texturing import Environment, TexGen
from glsim.state.fixed.transform import NormalMode, Vector4
from glsim.state.machine import State
from glsim.state.sampling import base_format

_MODELVIEW, _PROJECTION = "fixed.modelview_stack.top", "fixed.projection_stack.top"


def _matrix_forms(name: str, of: Callable[[Any], Matrix]) -> dict[str, Pack]:
    """The three that are derived from a matrix."""
    inverse, transpose = matrices.inverse_or_identity, matrices.transpose
    return {
        f"gl_{name}MatrixInverse": lambda m: matrix_words(inverse(of(m))),
        f"gl_{name}MatrixTranspose": lambda m: matrix_words(transpose(of(m))),
        f"gl_{name}MatrixInverseTranspose": lambda m: matrix_words(transpose(inverse(of(m)))),
    }


def _matrix_rows(name: str) -> dict[str, Pack]:
    return {f"gl_{name}Matrix": matrix_words, **_matrix_forms(name, tuple)}


def _normal_matrix(modelview: Matrix) -> bytes:
    inverse = _linear_inverse(modelview)
    return floats(*inverse[0:12:4], *inverse[1:12:4], *inverse[2:12:4])


def _normal_scale(modelview: Matrix) -> bytes:
    return floats(1.0 / (matrices.length(_linear_inverse(modelview)[2:12:4]) or 1.0))


def _linear_inverse(m: Matrix) -> Matrix:
    return matrices.inverse_or_identity((*m[0:3], 0.0, *m[4:7], 0.0, *m[8:11], *[0.0] * 4, 1.0))


def _projected_planes(source: tuple[tuple[Vector4, ...], Matrix]) -> bytes:
    planes, projection = source
    return b"".join(floats(*matrices.transform_plane(projection, plane)) for plane in planes)


def _normal_mode(flags: tuple[bool, bool]) -> bytes:
    normalize, rescale = flags
    mode = NormalMode.RESCALE if rescale else NormalMode.KEEP
    return ints(NormalMode.NORMALIZE if normalize else mode)


add_uniforms(
    attrgetter(_MODELVIEW),
    {
        **_matrix_rows("ModelView"),
        "gl_NormalMatrix": _normal_matrix,
        "gl_NormalScale": _normal_scale,
    },
)
add_uniforms(attrgetter(_PROJECTION), _matrix_rows("Projection"))
add_uniforms(
    attrgetter(_PROJECTION, _MODELVIEW),
    {
        "gl_ModelViewProjectionMatrix": lambda pair: matrix_words(matrices.product(*pair)),
        **_matrix_forms("ModelViewProjection", lambda pair: matrices.product(*pair)),
    },
)
add_arrays(lambda state: [s.top for s in state.fixed.texture_stacks], _matrix_rows("Texture"))
add_arrays(attrgetter("fixed.clip_planes"), {"gl_ClipPlane": lambda plane: floats(*plane)})
add_uniforms(
    attrgetter("fixed.clip_planes", _PROJECTION), {"__projected_clip_planes": _projected_planes}
)
add_uniforms(attrgetter("fixed.normalize", "fixed.rescale_normal"), {"__normal_mode": _normal_mode})


# Lighting


@lru_cache(maxsize=256)
def _light_members(light: Light) -> dict[str, bytes]:
    x, y, z = matrices.normalized(light.position)
    return {
        "ambient": floats(*light.ambient),
        "diffuse": floats(*light.diffuse),
        "specular": floats(*light.specular),
        "position": floats(*light.position),
        "halfVector": floats(*matrices.normalized((x, y, z + 1.0)), 1.0),
        "spotDirection": floats(*light.spot_direction),
        "spotExponent": floats(light.spot_exponent),
        "spotCutoff": floats(light.spot_cutoff),
        "spotCosCutoff": floats(matrices.sin_cos(light.spot_cutoff)[1]),
        "constantAttenuation": floats(light.constant_attenuation),
        "linearAttenuation": floats(light.linear_attenuation),
        "quadraticAttenuation": floats(light.quadratic_attenuation),
    }


def _light_member(index: int, member: str, lights: tuple[Light, ...]) -> bytes:
    return _light_members(lights[index])[member]


def _materials(state: State) -> tuple[bytes, ...]:
    return materials.effective(state.current_values, state.fixed.tracked_materials)


def _material(index: int, values: tuple[bytes, ...]) -> bytes:
    return values[index]


def _light_product(index: int, face: int, property: Property, source: Any) -> bytes:
    lights, values = source
    material = materials.VALUE.unpack(values[face + property])
    light = getattr(lights[index], property.name.lower())
    return floats(*map(mul, material[:3], light), material[3])


def _scene_color(face: int, source: Any) -> bytes:
    scene, values = source
    emission, ambient, diffuse = map(materials.VALUE.unpack, values[face : face + 3])
    return floats(*[emission[i] + ambient[i] * scene[i] for i in range(3)], diffuse[3])


_FACES = {"Front": materials.FRONT, "Back": materials.BACK}

add_uniforms(
    attrgetter("fixed.lights"),
    {
        f"gl_LightSource[{index}].{member}": partial(_light_member, index, member)
        for index in range(MAX_LIGHTS)
        for member in _light_members(Light())
    },
)
add_uniforms(
    attrgetter("fixed.enabled_lights"),
    {
        "__light_count": lambda mask: ints(mask.bit_count()),
        "__enabled_lights": lru_cache(256)(lambda mask: ints(*bits(mask), *[0] * MAX_LIGHTS)),
    },
)
add_uniforms(
    attrgetter("fixed.ambient", "fixed.local_viewer", "fixed.tracked_materials"),
    {
        "gl_LightModel.ambient": lambda model: floats(*model[0]),
        "__local_viewer": lambda model: ints(model[1]),
        "__tracked_materials": lambda model: ints(model[2]),
    },
)
add_uniforms(lambda state: materials.stored(state.current_values), {"__materials": b"".join})
add_uniforms(
    _materials,
    {
        f"gl_{side}Material.{property.name.lower()}": partial(_material, face + property)
        for side, face in _FACES.items()
        for property in Property
    },
)
add_uniforms(
    lambda state: (state.fixed.lights, _materials(state)),
    {
        f"gl_{side}LightProduct[{index}].{property.name.lower()}": partial(
            _light_product, index, face, property
        )
        for side, face in _FACES.items()
        for index in range(MAX_LIGHTS)
        for property in (Property.AMBIENT, Property.DIFFUSE, Property.SPECULAR)
    },
)
add_uniforms(
    lambda state: (state.fixed.ambient, _materials(state)),
    {
        f"gl_{side}LightModelProduct.sceneColor": partial(_scene_color, face)
        for side, face in _FACES.items()
    },
)


# Texturing


def _plane(coordinate: int, field: str, texgens: tuple[TexGen, ...]) -> bytes:
    return floats(*getattr(texgens[coordinate], field))


def _texgen_modes(source: tuple[tuple[tuple[TexGen, ...], ...], int]) -> bytes:
    texgens, enabled = source
    modes = [0] * 4 * len(texgens)
    for bit in bits(enabled):
        modes[bit] = texgens[bit // 4][bit % 4].mode
    return ints(*modes)


def _live_units(state: State) -> tuple[Any, ...]:
    fixed, bound = state.fixed, state.textures.sampled
    formats = [base_format(bound[slot]) for slot in fixed.switches.texture_slots]
    return fixed.environments, fixed.switches.texture_units, formats


def _by_unit(
    pack: Callable[[int, Environment, dict[int, BaseFormat]], bytes], source: Any
) -> bytes:
    environments, units, formats = source
    live = {unit: base for (unit, _), base in zip(units, formats, strict=True) if base}
    return b"".join([pack(unit, environments[unit], live) for unit in range(max(live) + 1)])


add_arrays(
    attrgetter("fixed.texgens"),
    {
        f"gl_{space}Plane{letter}": partial(_plane, coordinate, f"{space.lower()}_plane")
        for space in ("Object", "Eye")
        for coordinate, letter in enumerate("STRQ")
    },
)
add_uniforms(
    attrgetter("fixed.texgens", "fixed.switches.texgen"), {"__texgen_modes": _texgen_modes}
)
add_arrays(attrgetter("fixed.environments"), {"gl_TextureEnvColor": lambda env: floats(*env.color)})
add_uniforms(
    _live_units,
    {
        "__texture_functions": partial(
            _by_unit, lambda unit, env, live: ints(*env.functions(live.get(unit)))
        ),
        "__color_combiners": partial(
            _by_unit, lambda unit, env, live: ints(*env.combiners(live)[0].words(unit))
        ),
        "__alpha_combiners": partial(
            _by_unit, lambda unit, env, live: ints(*env.combiners(live)[1].words(unit))
        ),
        "__combiner_scales": partial(
            _by_unit, lambda unit, env, live: floats(*[c.scale for c in env.combiners(live)])
        ),
    },
)


# Fog, the alpha test, points, lines and polygons

add_uniforms(
    attrgetter("fixed.fog"),
    {
        "gl_Fog.color": lambda fog: floats(*fog.color),
        "gl_Fog.density": lambda fog: floats(fog.density),
        "gl_Fog.start": lambda fog: floats(fog.start),
        "gl_Fog.end": lambda fog: floats(fog.end),
        "gl_Fog.scale": lambda fog: floats(1.0 / (fog.end - fog.start or 1.0)),
        "__fog_mode": lambda fog: ints(fog.mode),
    },
)
add_uniforms(attrgetter("fixed.alpha_compare"), {"__alpha_compare": ints})
add_uniforms(attrgetter("fixed.alpha_reference"), {"__alpha_reference": floats})
add_uniforms(attrgetter("dynamic.point_size"), {"gl_Point.size": floats})
add_uniforms(
    attrgetter("fixed.points"),
    {
        "gl_Point.sizeMin": lambda points: floats(points.size_min),
        "gl_Point.sizeMax": lambda points: floats(points.size_max),
        "gl_Point.fadeThresholdSize": lambda points: floats(points.fade_threshold),
        "gl_Point.distanceConstantAttenuation": lambda points: floats(points.attenuation[0]),
        "gl_Point.distanceLinearAttenuation": lambda points: floats(points.attenuation[1]),
        "gl_Point.distanceQuadraticAttenuation": lambda points: floats(points.attenuation[2]),
    },
)
add_uniforms(attrgetter("dynamic.line_width"), {"__line_width": floats})
add_uniforms(attrgetter("fixed.line_pattern"), {"__line_pattern": ints})
add_uniforms(attrgetter("fixed.line_factor"), {"__line_factor": ints})
add_uniforms(attrgetter("fixed.polygon_pattern"), {"__polygon_stipple": bytes})
