"""Compiles shaders/fixed for a set of features, and links it with a user's shaders."""

from enum import IntEnum, IntFlag
from functools import lru_cache

from glsim import shaders as files
from glsim.glsl import CompiledShader, Stage, compile_shader, link
from glsim.glsl.program import NO_FEEDBACK, FeedbackNames, Program, SamplerType
from glsim.pipeline.limits import MAX_POINT_SIZE
from glsim.state.fixed import materials, texturing
from glsim.state.fixed.features import Effect, Features, Row
from glsim.state.fixed.lighting import FogMode
from glsim.state.fixed.transform import NormalMode

type Locations = tuple[tuple[str, int], ...]

_ENUMS: dict[str, type[IntEnum | IntFlag]] = {
    "NORMAL": NormalMode,
    "MATERIAL": materials.Property,
    "TEXGEN": texturing.TexGenMode,
    "ENV": texturing.Mode,
    "COMBINE": texturing.Combine,
    "SOURCE": texturing.Source,
    "OPERAND": texturing.Operand,
    "FOG": FogMode,
    "EFFECT": Effect,
    "ROW": Row,
}


# Equal arguments give the same Program in every context, and backends key their kernels on it.
@lru_cache(maxsize=512)
def link_with(
    features: Features,
    shaders: tuple[CompiledShader, ...] = (),
    attributes: Locations = (),
    outputs: Locations = (),
    feedback: FeedbackNames = NO_FEEDBACK,
) -> Program:
    """Raises `LinkError` for a fault in `shaders`."""
    library = []
    if features != Features():
        defines = _defines(features)
        for stage, names in _files(features).items():
            source = "\n".join(files.source(f"fixed/{name}.glsl") for name in names)
            library.append(compile_shader(stage, source, defines=defines, library=True))
    return link(
        [*shaders, *library],
        attribute_locations=dict(attributes),
        output_locations=dict(outputs),
        feedback=feedback,
    )


def _files(features: Features) -> dict[Stage, list[str]]:
    """Only those that the features call, because parsing is most of the front end's time."""
    vertex = {
        "eye": features.fixed_vertex,
        "lighting": features.lighting,
        "texgen": any(generated for _, generated in features.coordinate_sets),
        "vertex": not features.pixel_source,
    }
    fragment = {
        "texturing": bool(features.texture_units),
        "shapes": bool(features.front_effects | features.back_effects),
        "fragment": not features.captured,
        "capture": bool(features.captured),
    }
    stages = {Stage.VERTEX: vertex, Stage.FRAGMENT: fragment}
    names = {stage: [name for name in used if used[name]] for stage, used in stages.items()}
    return {stage: used for stage, used in names.items() if used}


def _defines(features: Features) -> dict[str, str]:
    numbers = {
        "MAX_POINT_SIZE": MAX_POINT_SIZE,
        "MATERIAL_FRONT": materials.FRONT,
        "MATERIAL_BACK": materials.BACK,
        "UNIT_COUNT": max([unit + 1 for unit, _, _ in features.texture_units], default=0),
    }
    numbers |= {f"{prefix}_{m.name}": m for prefix, kind in _ENUMS.items() for m in kind}
    numbers |= {name.upper(): v for name, v in features._asdict().items() if isinstance(v, int)}
    # A list becomes a row of macro calls, which each use in GLSL gives its own meaning.
    lists = {
        "COORDINATE_SETS": [
            f"{'GENERATED' if generated else 'GIVEN'}({unit})"
            for unit, generated in features.coordinate_sets
        ],
        "CLIP_PLANES": [f"PLANE({plane})" for plane in features.clip_planes],
        "SPRITE_COORDINATES": [f"SPRITE({unit})" for unit in features.sprite_coordinates],
        "TEXTURE_UNITS": [
            f"UNIT({unit}, {_spelling(sampler)}, {str(combines).lower()})"
            for unit, sampler, combines in features.texture_units
        ],
    }
    defines = {name: str(int(number)) for name, number in numbers.items()}
    return defines | {name: " ".join(calls) for name, calls in lists.items()}


def _spelling(sampler: SamplerType) -> str:
    return f"sampler{sampler.target.value}{'Shadow' * sampler.shadow}"
