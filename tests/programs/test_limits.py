"""Queries and capabilities up to 3.3, in both profiles, with Mesa as the judge of what exists."""

import numpy as np
import pytest

import glsim
from glsim.gl import constants
from glsim.gl.registry import COMPATIBILITY_ENUMS
from tests.support.mesa import GL, mesa_context
from tools import generate_registry

# The least that the tables of the 3.3 specification allow.
MINIMA = """
CLIP_DISTANCES 8, 3D_TEXTURE_SIZE 256, TEXTURE_SIZE 1024, ARRAY_TEXTURE_LAYERS 256,
TEXTURE_LOD_BIAS 2, CUBE_MAP_TEXTURE_SIZE 1024, RENDERBUFFER_SIZE 1024, TEXTURE_BUFFER_SIZE 65536,
RECTANGLE_TEXTURE_SIZE 1024, VERTEX_ATTRIBS 16, VERTEX_UNIFORM_COMPONENTS 1024,
VERTEX_UNIFORM_BLOCKS 12, VERTEX_OUTPUT_COMPONENTS 64, VERTEX_TEXTURE_IMAGE_UNITS 16,
GEOMETRY_UNIFORM_COMPONENTS 1024, GEOMETRY_UNIFORM_BLOCKS 12, GEOMETRY_INPUT_COMPONENTS 64,
GEOMETRY_OUTPUT_COMPONENTS 128, GEOMETRY_OUTPUT_VERTICES 256, GEOMETRY_TEXTURE_IMAGE_UNITS 16,
GEOMETRY_TOTAL_OUTPUT_COMPONENTS 1024, FRAGMENT_UNIFORM_COMPONENTS 1024, FRAGMENT_UNIFORM_BLOCKS 12,
FRAGMENT_INPUT_COMPONENTS 128, TEXTURE_IMAGE_UNITS 16, PROGRAM_TEXEL_OFFSET 7,
UNIFORM_BUFFER_BINDINGS 36, UNIFORM_BLOCK_SIZE 16384, COMBINED_UNIFORM_BLOCKS 36,
VARYING_COMPONENTS 60, COMBINED_TEXTURE_IMAGE_UNITS 48, SAMPLE_MASK_WORDS 1, SAMPLES 4,
COLOR_TEXTURE_SAMPLES 1, DEPTH_TEXTURE_SAMPLES 1, INTEGER_SAMPLES 1, DRAW_BUFFERS 8,
DUAL_SOURCE_DRAW_BUFFERS 1, COLOR_ATTACHMENTS 8, TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS 64,
TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS 4, TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS 4
"""

# Where Mesa departs from the specification.
QUIRKS = {
    "glGetDoublev": ["GL_NEVER", "GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION"],
    "glIsEnabled": ["GL_SAMPLE_COVERAGE_INVERT"],
}


def test_every_limit_is_at_least_the_specifications(core):
    rows = [row.split() for row in MINIMA.split(",")]
    limits = {name: core.glGetIntegerv(getattr(core, f"GL_MAX_{name}")) for name, _ in rows}
    assert [name for name, least in rows if limits[name] < int(least)] == []


def answered(gl, function):
    """How many values each name gives, of those that are not refused."""
    found = {}
    for name, version in generate_registry.first_versions(generate_registry.load(), "enum").items():
        if (
            version <= "3.3"
            and 0x100 <= getattr(constants, name) < 2**16
            and "_BIT" not in name[-4:]
        ):
            out = np.full(256, -77.0)
            try:
                getattr(gl, function)(getattr(constants, name), *[out][: function != "glIsEnabled"])
            except (glsim.Error, GL.GLError):
                continue
            if not gl.glGetError():
                found[name] = 0 if name.endswith("_FORMATS") else int((out != -77).sum())
    return found


@pytest.mark.parametrize("function", ["glGetDoublev", "glIsEnabled"])
@pytest.mark.parametrize("profile", ["compatibility", "core"])
def test_a_profile_answers_the_names_that_mesas_does(profile, function):
    with mesa_context(8, 8, core=profile == "core"):
        theirs = answered(GL, function)
    with glsim.Context(8, 8, backend="reference", profile=profile):
        ours = answered(glsim.gl, function)
    if profile == "core":  # Mesa goes on answering many names that were removed
        theirs = {
            n: v for n, v in theirs.items() if getattr(constants, n) not in COMPATIBILITY_ENUMS
        }
    for name in QUIRKS[function]:
        theirs.pop(name, None), ours.pop(name, None)
    assert len(theirs) > 25
    assert ours == theirs
