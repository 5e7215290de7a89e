"""Users' shaders among fixed function's state and stages."""

import numpy as np
import pytest

import glsim
from tests.support.classic import (
    block,
    cells,
    dome,
    enable,
    image,
    in_perspective,
    program_of,
    square,
    texels,
)
from tests.support.harness import assert_like_mesa, render, render_on_mesa

WHOLE = [(0, 0), (1, 0), (1, 1), (0, 1)]


def test_ftransform_gives_the_depth_of_fixed_function():
    def drawing(gl, second_pass):
        in_perspective(gl)
        gl.glRotatef(33.3, 1, 2, 0.5)
        enable(gl, "DEPTH_TEST")
        gl.glColor3f(1, 0, 0)
        dome(gl)
        if second_pass:
            program_of(gl, "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }")
            gl.glDepthFunc(gl.GL_EQUAL)
            gl.glColor3f(0, 1, 0)
            dome(gl)

    first, second = (render(lambda gl, again=again: drawing(gl, again)) for again in (False, True))
    assert first.drawn
    assert (second.color == first.color[..., [1, 0, 2, 3]]).all()


def test_a_lone_vertex_shader_feeds_texturing_and_fog():
    def drawing(gl):
        program = program_of(
            gl,
            """uniform vec4 tint;
            void main() {
                gl_Position = gl_Vertex;
                gl_FrontColor = tint * (gl_Vertex + 1.0);
                gl_TexCoord[0] = gl_MultiTexCoord0.tspq;
                gl_FogFragCoord = gl_Vertex.x + 1.0;
            }""",
        )
        image(gl, texels(4, 4))
        enable(gl, "FOG LIGHTING")
        for red in cells(gl, [0.2, 3], 16):
            gl.glUniform4f(gl.glGetUniformLocation(program, "tint"), red, 1, 0.5, 0.4)
            square(gl, TexCoord2fv=WHOLE)

    assert_like_mesa(drawing)


def test_a_lone_fragment_shader_is_fed_by_lighting_and_then_alpha_tested():
    def drawing(gl):
        program = program_of(
            gl,
            fragment="""uniform sampler2D picture;
            uniform float gain;
            void main() {
                vec4 texel = texture2D(picture, gl_TexCoord[1].st);
                gl_FragColor = gl_Color * texel * vec4(gl_FogFragCoord, gain, 1.0, 1.0);
            }""",
        )
        gl.glActiveTexture(gl.GL_TEXTURE3)
        image(gl, texels(4, 4))
        gl.glUniform1i(gl.glGetUniformLocation(program, "picture"), 3)
        gl.glUniform1f(gl.glGetUniformLocation(program, "gain"), 0.5)
        enable(gl, "LIGHTING LIGHT0 ALPHA_TEST FOG")
        gl.glAlphaFunc(gl.GL_GREATER, 0.5)
        gl.glActiveTexture(gl.GL_TEXTURE1)
        enable(gl, "TEXTURE_GEN_S TEXTURE_GEN_T")
        square(gl, z=-0.75)

    assert 0 < len(assert_like_mesa(drawing).drawn) < 1024


def test_a_programs_colors_can_be_flat_and_two_sided():
    def drawing(gl):
        program_of(
            gl,
            """void main() {
                gl_Position = gl_Vertex;
                gl_FrontColor = gl_Vertex + 0.5;
                gl_BackColor = gl_Vertex.yxwz + 0.25;
            }""",
            "void main() { gl_FragColor = gl_Color * 0.5; }",
        )
        enable(gl, "VERTEX_PROGRAM_TWO_SIDE")
        gl.glShadeModel(gl.GL_FLAT)
        for front_face in cells(gl, [gl.GL_CW, gl.GL_CCW], 16):
            gl.glFrontFace(front_face)
            square(gl)

    assert_like_mesa(drawing)


@pytest.mark.parametrize(
    ("version", "line", "columns", "rows"),
    [
        (120, "", range(20, 24), range(32)),
        (130, "gl_Position.x *= 2.0;", range(24, 32), range(32)),
        (130, "gl_ClipVertex = gl_Vertex.yxzw;", range(8, 24), range(24, 32)),
        (130, "gl_ClipDistance[3] = -gl_Vertex.y;", range(8, 24), range(16)),
    ],
)
def test_a_program_is_clipped_by_what_it_writes_or_else_by_its_position(
    version, line, columns, rows
):
    def drawing(gl):
        program_of(
            gl,
            f"#version {version}\nvoid main() {{ gl_Position = ftransform(); {line} }}",
            "void main() { gl_FragColor = vec4(1.0); }",
        )
        gl.glMatrixMode(gl.GL_PROJECTION)
        gl.glOrtho(-2, 2, -1, 1, -1, 1)
        gl.glClipPlane(gl.GL_CLIP_PLANE3, (1, 0, 0, -0.5))
        enable(gl, "CLIP_PLANE3")
        square(gl)

    assert render(drawing).drawn == {(x, y) for x in columns for y in rows}


def test_state_without_effect_on_a_program_makes_no_variant_of_it():
    with glsim.Context(8, 8, backend="reference") as context:
        gl = glsim.gl
        program_of(
            gl,
            "void main() { gl_Position = gl_Vertex; }",
            "void main() { gl_FragColor = vec4(1.0); }",
        )
        enable(gl, "LIGHTING FOG TEXTURE_2D LINE_STIPPLE POINT_SMOOTH COLOR_SUM")
        gl.glShadeModel(gl.GL_FLAT)
        square(gl)
        assert context.state.queue.commands[-1].pipeline.program is context.state.executable.program


DIALECTS = {
    "ES 1.00": (
        "#version 100\nattribute vec4 p; void main() { gl_Position = p; }",
        "#version 100\nvoid main() { gl_FragData[0] = vec4(1.0, 1.0, 1.0, 0.75); }",
    ),
    "3.30 core": (
        "#version 330 core\nout gl_PerVertex { vec4 gl_Position; };\n"
        "in vec4 p; void main() { gl_Position = p; }",
        "#version 330 core\nout vec4 c; void main() { c = vec4(1, 1, 1, 0.75); return; }",
    ),
    "1.30 with qualifiers": (
        "#version 130\nflat out vec4 gl_FrontColor;\n"
        "void main() { gl_Position = gl_Vertex; gl_FrontColor = vec4(9, 9, 9, 0.75); }",
        "#version 130\nflat in vec4 gl_Color; in vec4 gl_TexCoord[2];\n"
        "void main() { gl_FragColor = gl_Color + 0.0 * gl_TexCoord[int(gl_Color.x)]; }",
    ),
}


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("mode", ["FILL", "LINE", "POINT"])
def test_every_wrapper_fits_every_dialect(dialect, mode):
    def drawing(gl, reference):
        program_of(gl, *DIALECTS[dialect])
        enable(gl, "ALPHA_TEST CLIP_PLANE0 POLYGON_STIPPLE LINE_STIPPLE LINE_SMOOTH POINT_SMOOTH")
        gl.glAlphaFunc(gl.GL_GREATER, reference)
        gl.glShadeModel(gl.GL_FLAT)
        gl.glPointParameterf(gl.GL_POINT_SIZE_MIN, 4)
        gl.glLineWidth(3)
        gl.glPolygonMode(gl.GL_FRONT_AND_BACK, getattr(gl, f"GL_{mode}"))
        block(gl, "TRIANGLES", [(-0.5, -0.5), (0.5, -0.5), (0, 0.5)])

    assert render(lambda gl: drawing(gl, 0.7), backend="reference").color[..., 3].max() == 191
    assert not render(lambda gl: drawing(gl, 0.8), backend="reference").drawn


def matrix_columns(name, subscript=""):
    forms = ("", "Inverse", "Transpose", "InverseTranspose")
    return [f"gl_{name}Matrix{form}{subscript}[{i}]" for form in forms for i in range(4)]


def members(name, fields):
    return [f"{name}.{field}" for field in fields.split()]


def four(name, fields):
    return [f"vec4({', '.join(members(name, fields))})"]


BUILT_INS = {
    "matrices": [
        *[
            c
            for name in ("ModelView", "Projection", "ModelViewProjection")
            for c in matrix_columns(name)
        ],
        *matrix_columns("Texture", "[2]"),
    ],
    "lighting": [
        *members("gl_LightSource[3]", "ambient diffuse specular position"),
        "vec4(gl_LightSource[3].halfVector.xyz, 0.0)",
        *four("gl_LightSource[3]", "spotDirection spotCosCutoff"),
        *four(
            "gl_LightSource[3]", "spotExponent spotCutoff linearAttenuation quadraticAttenuation"
        ),
        "vec4(gl_LightSource[3].constantAttenuation, gl_BackMaterial.shininess, 0.0, 0.0)",
        "gl_LightModel.ambient",
        *[
            expression
            for side in ("Front", "Back")
            for expression in (
                *members(f"gl_{side}Material", "emission ambient diffuse specular"),
                *members(f"gl_{side}LightProduct[3]", "ambient.rgbr diffuse.rgbr specular.rgbr"),
                f"gl_{side}LightModelProduct.sceneColor",
            )
        ],
    ],
    "others": [
        *[f"vec4(gl_NormalMatrix[{i}], 0.0)" for i in range(3)],
        *[f"gl_{space}Plane{letter}[2]" for space in ("Eye", "Object") for letter in "STRQ"],
        *["gl_ClipPlane[4]", "gl_TextureEnvColor[2]", "gl_Fog.color"],
        *four("gl_Fog", "density start end scale"),
        *four("gl_Point", "size sizeMin sizeMax fadeThresholdSize"),
        *four("gl_Point", "distanceConstantAttenuation distanceLinearAttenuation size size"),
    ],
}


def change_state(gl):
    values = iter(np.random.default_rng(6).uniform(0.1, 0.9, (64, 4)).astype(np.float32))
    gl.glActiveTexture(gl.GL_TEXTURE2)
    for mode in (gl.GL_TEXTURE, gl.GL_PROJECTION, gl.GL_MODELVIEW):
        gl.glMatrixMode(mode)
        gl.glRotatef(*next(values) * 100)
        gl.glScalef(*next(values)[:3] + 0.5)
        gl.glTranslatef(*next(values)[:3])
    colors = (gl.GL_AMBIENT, gl.GL_DIFFUSE, gl.GL_SPECULAR)
    for pname in (*colors, *range(gl.GL_POSITION, gl.GL_QUADRATIC_ATTENUATION + 1)):
        gl.glLightfv(gl.GL_LIGHT3, pname, next(values))
    for face in (gl.GL_FRONT, gl.GL_BACK):
        for pname in (*colors, gl.GL_EMISSION, gl.GL_SHININESS):
            gl.glMaterialfv(face, pname, next(values))
    gl.glColorMaterial(gl.GL_BACK, gl.GL_DIFFUSE)
    enable(gl, "COLOR_MATERIAL LIGHTING LIGHT3")
    gl.glColor4fv(next(values))
    gl.glLightModelfv(gl.GL_LIGHT_MODEL_AMBIENT, next(values))
    for coord in range(gl.GL_S, gl.GL_Q + 1):
        gl.glTexGenfv(coord, gl.GL_EYE_PLANE, next(values))
        gl.glTexGenfv(coord, gl.GL_OBJECT_PLANE, next(values))
    gl.glClipPlane(gl.GL_CLIP_PLANE4, next(values).astype(np.float64))
    gl.glTexEnvfv(gl.GL_TEXTURE_ENV, gl.GL_TEXTURE_ENV_COLOR, next(values))
    gl.glFogfv(gl.GL_FOG_COLOR, next(values))
    for pname, value in ((gl.GL_FOG_DENSITY, 0.3), (gl.GL_FOG_START, -1), (gl.GL_FOG_END, 1.5)):
        gl.glFogf(pname, value)
    gl.glPointSize(1.25)
    for pname in range(gl.GL_POINT_SIZE_MIN, gl.GL_POINT_DISTANCE_ATTENUATION + 1):
        gl.glPointParameterfv(
            pname, next(values)[: 3 if pname == gl.GL_POINT_DISTANCE_ATTENUATION else 1]
        )


@pytest.mark.parametrize("group", BUILT_INS)
def test_built_in_uniforms_equal_mesas(group):
    """Each column of pixels shows one value, coarsely in the lower row and finely in the upper."""
    expressions = BUILT_INS[group]
    choices = "".join(f"if (i == {i}) v = {text};" for i, text in enumerate(expressions))

    def drawing(gl):
        program_of(
            gl,
            "void main() { gl_Position = gl_Vertex; }",
            f"""void main() {{
                int i = int(gl_FragCoord.x);
                vec4 v;
                {choices}
                gl_FragColor = gl_FragCoord.y < 1.0 ? v / 8.0 + 0.5 : sin(v * 8.0) * 0.5 + 0.5;
            }}""",
        )
        square(gl)
        change_state(gl)
        square(gl)

    size = (len(expressions), 2)
    ours, theirs = render(drawing, size, "reference"), render_on_mesa(drawing, size)
    errors = np.abs(ours.color - theirs.color).max(axis=(0, 2))
    assert [text for text, error in zip(expressions, errors, strict=True) if error > 1] == []


def test_the_normal_scale_undoes_a_uniform_scaling():
    def drawing(gl):
        source = "void main() { gl_FragColor = vec4(gl_NormalScale / 5.1); }"
        program_of(gl, fragment=source)
        gl.glScalef(2, 2, 2)
        block(gl, "POINTS", [(0.01, 0.01)])

    assert render(drawing, backend="reference").color.max() == 100
