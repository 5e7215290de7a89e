import io
import json

import numpy as np
import pytest
from PIL import Image

import glsim
from glsim import gl, glu
from glsim.gl.tables import CAPABILITIES
from glsim.reference.backend import ReferenceBackend
from tests.support.drawing import FRAGMENT, TEXTURED, draw, fragment, texture, use_program
from tests.support.lines import this_line

TINTED = fragment(
    "color = tint * texture(image, value.xy);", "uniform vec4 tint; uniform sampler2D image;"
)

# Each is a call as the log spells it, and what it changes in the context that `scene` sets up.
CHANGES = {
    "glBindBuffer(GL_ARRAY_BUFFER, 0)": "array buffer: 1 → 0",
    "glActiveTexture(GL_TEXTURE3)": "active texture unit: 0 → 3",
    "glBindTexture(GL_TEXTURE_2D, 0)": "2D texture of unit 0: 1 → 0",
    "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP)": (
        "texture 1 wrap s: GL_REPEAT → GL_CLAMP"
    ),
    "glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 512)": "texture 1 max level: 1000 → 512",
    "glUseProgram(0)": "program: 1 → 0",
    "glEnable(GL_CULL_FACE)": "cull face: off → on",
    "glEnable(GL_LIGHT2)": "light2: off → on",
    "glDepthFunc(GL_LEQUAL)": "depth function: GL_LESS → GL_LEQUAL",
    "glDepthMask(GL_FALSE)": "depth write: on → off",
    "glViewport(1, 2, 3, 4)": "viewport: (0, 0, 32, 32) → (1, 2, 3, 4)",
    "glClearColor(0.5, 0, 0, 1)": "clear color: (0, 0, 0, 0) → (0.5, 0, 0, 1)",
    "glPixelStorei(GL_PACK_ROW_LENGTH, 512)": "pack row length: 0 → 512",
    "glDisableVertexAttribArray(0)": "vertex array 0 attribute 0 enabled: on → off",
    "glColor3f(1, 0, 0)": "current color: (1, 1, 1, 1) → (1, 0, 0, 1)",
    "glFogf(GL_FOG_DENSITY, 0.5)": "fog density: 1 → 0.5",
    "glLightf(GL_LIGHT1, GL_SPOT_CUTOFF, 45)": "light 1 spot cutoff: 180 → 45",
    "glMaterialf(GL_BACK, GL_SHININESS, 8)": "back shininess material: (0, 0, 0, 1) → (8, 0, 0, 1)",
    "glMatrixMode(GL_TEXTURE)": "matrix mode: GL_MODELVIEW → GL_TEXTURE",
    "glReadBuffer(GL_FRONT)": "read buffer: GL_BACK → GL_FRONT",
    "glListBase(7)": "lists base: 0 → 7",
}


@pytest.fixture
def scene(events):
    use_program(gl, fragment=TINTED)
    texture(gl, np.zeros((1, 1, 4)))
    draw(gl)
    gl.glFinish()
    events.clear()
    return events


def text(event):
    return str(event).split(maxsplit=1)[1]


@pytest.mark.parametrize("call", CHANGES)
def test_a_call_shows_what_it_changed_and_is_redundant_the_second_time(scene, call):
    for _ in range(2):
        eval(call, dict(vars(gl)))
    assert list(map(text, scene)) == [f"{call} → {CHANGES[call]}", f"{call}  [redundant]"]


def test_the_raster_position_and_its_colour_change_by_name(events):
    gl.glColor3f(1, 0, 0)
    gl.glWindowPos2f(3, 4)
    assert {
        "raster position: (0, 0, 0, 1) → (3, 4, 0, 1)",
        "raster color: (1, 1, 1, 1) → (1, 0, 0, 1)",
    } <= set(map(str, events[-1].changes))


def test_uniforms_change_by_name(scene):
    tint, image = (gl.glGetUniformLocation(1, name) for name in ("tint", "image"))
    gl.glUniform4fv(tint, 1, np.float32([1, 2, 3, 4]))
    gl.glUniform4f(tint, 1, 2, 3, 4)
    gl.glUniform1i(image, 2)
    gl.glUniform1i(-1, 2)
    assert [(list(map(str, event.changes)), event.marks) for event in scene[2:]] == [
        (["uniform tint: (0, 0, 0, 0) → (1, 2, 3, 4)"], ()),
        ([], ("redundant",)),
        (["uniform image: unit 0 → unit 2"], ()),
        ([], ("ignored: no such uniform",)),
    ]


def test_every_capability_is_seen_to_change(events):
    for cap in CAPABILITIES:
        toggle = gl.glDisable if gl.glIsEnabled(cap) else gl.glEnable
        toggle(cap)
        assert len(events[-1].changes) == 1, events[-1]
        toggle(cap)
        assert events[-1].marks == ("redundant",), events[-1]


def test_drawing_changes_no_state_so_no_cache_is_taken_for_state(scene):
    def frame():
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
        gl.glRectf(0, 0, 1, 1)
        gl.glCallList(1)
        gl.glBitmap(8, 1, 0, 0, 0, 0, b"\xff")
        gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, bytes(4))
        gl.glReadPixels(0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)

    gl.glNewList(1, gl.GL_COMPILE)
    gl.glRectf(0, 0, 1, 1)
    gl.glEndList()
    for cap in (gl.GL_LIGHTING, gl.GL_TEXTURE_2D, gl.GL_ALPHA_TEST):
        gl.glEnable(cap)
    for program in (1, 0):
        gl.glUseProgram(program)
        scene.clear()
        frame()
        assert [str(event) for event in scene if event.changes] == []


def test_an_event_names_the_line_even_through_glu(events):
    line = this_line() + 1
    glu.gluOrtho2D(0, 1, 0, 1)
    assert {(event.origin.file, event.origin.line) for event in events} == {(__file__, line)}
    assert str(events[0]).startswith(f"test_trace.py:{line} ")


def test_calls_that_do_something_else_are_not_redundant(scene):
    gl.glGetIntegerv(gl.GL_VIEWPORT, np.zeros(4, np.int32))
    gl.glFinish()
    gl.glBufferSubData(gl.GL_ARRAY_BUFFER, 0, bytes(8))
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
    gl.glGenBuffers(2)
    gl.glDeleteTextures([1])
    for _ in range(2):
        gl.glBegin(gl.GL_POINTS)
        gl.glVertex2f(0, 0)
        gl.glEnd()
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glDepthFunc(gl.GL_LESS)
    assert not any("redundant" in event.marks for event in scene)
    assert list(map(text, scene[2:6])) == [
        "glBufferSubData(GL_ARRAY_BUFFER, 0, 8 bytes) → writes 8 bytes",
        "glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT) → clears colour, clears depth",
        "glGenBuffers(2) = (2, 3) → reserves 2 names",
        "glDeleteTextures([1]) → 2D texture of unit 0: 1 → 0; deletes 1 object",
    ]
    assert scene[-1].marks == ("in display list",)


def test_an_error_is_logged_and_still_raised(events):
    with pytest.raises(glsim.GLError):
        gl.glLineWidth(-1)
    assert text(events[0]).startswith("glLineWidth(-1) → GL_INVALID_VALUE: `width`")
    assert events[0].marks == ("error",)


def test_switches_are_marked_at_the_draws_that_follow_them(scene):
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
    use_program(gl)
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
    gl.glDrawBuffer(gl.GL_FRONT)
    gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
    marks = [event.marks for event in scene if event.origin.call == "glDrawArrays"]
    assert marks == [(), ("program switch",), ("render-target switch",)]


def test_only_reads_that_find_work_waiting_are_marked():
    events = []
    with glsim.Context(4, 4, backend="reference", trace=events.append) as context:
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glGetIntegerv(gl.GL_VIEWPORT)
        for _ in range(2):
            gl.glReadPixels(0, 0, 1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        line = this_line() + 1
        context.color()
    waiting = [index for index, event in enumerate(events) if "waits for the queue" in event.marks]
    assert waiting == [2, 5]
    assert (events[5].kind, events[5].origin) == ("wait", ("Context.color", __file__, line))


def test_a_compile_is_laid_to_the_draw_that_needed_it():
    class Compiling(ReferenceBackend):
        def _draw(self, draw):
            self.statistics.compiles += 2 * (draw.pipeline.program not in known)
            known.add(draw.pipeline.program)

    events, known = [], set()
    with glsim.Context(4, 4, backend=Compiling(), trace=events.append):
        programs = [use_program(gl, fragment=source) for source in (FRAGMENT, TEXTURED)]
        first = this_line() + 2
        for _ in range(2):
            gl.glDrawArrays(gl.GL_POINTS, 0, 1)
        gl.glUseProgram(programs[0])
        gl.glDrawArrays(gl.GL_POINTS, 0, 1)
    assert [(e.origin.line, e.message) for e in events if e.kind == "compile"] == [
        (first, f"2 kernels, for the first use of program {programs[1]} in this state"),
        (first + 2, f"2 kernels, for the first use of program {programs[0]} in this state"),
    ]


def test_tracing_changes_no_pixel():
    def picture(trace):
        with glsim.Context(32, 32, backend="reference", trace=trace) as context:
            gl.glEnable(gl.GL_BLEND)
            gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
            for row in np.random.default_rng(0).random((8, 4)).tolist():
                gl.glColor4f(*row)
                gl.glRectf(*row)
                gl.glRectf(-1, -1, *row[:2])
                gl.glRotatef(20, 0, 0, 1)
            return context.color()

    assert np.array_equal(picture(str), picture(False))


def test_an_event_is_one_line_whatever_text_it_was_given(scene):
    gl.glGetUniformLocation(1, "a\nb\x1b[2J")
    assert str(scene[0]).isprintable()
    assert json.loads(scene[0].json())["arguments"] == ["1", repr("a\nb\x1b[2J")]
    assert "\n" not in scene[0].json()


def test_true_prints_on_stderr_and_anything_else_but_a_function_is_refused(capsys):
    with glsim.Context(4, 4, backend="reference", trace=True):
        gl.glLineWidth(2)
    assert capsys.readouterr().err.endswith("glLineWidth(2) → line width: 1 → 2\n")
    with pytest.raises(TypeError, match="`trace` is 'log"):
        glsim.Context(4, 4, backend="reference", trace="log.txt")


def test_describe_prints_the_binding_points_and_the_objects(context, capsys):
    use_program(gl, fragment=TINTED)
    gl.glActiveTexture(gl.GL_TEXTURE2)
    texture(gl, np.zeros((2, 4, 4)), min_filter="LINEAR_MIPMAP_LINEAR")
    draw(gl)
    context.describe()
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    for expected in (
        "program 1",
        "active texture unit 2",
        "2D texture of unit 2 1",
        "buffer 1 48 bytes, GL_STATIC_DRAW",
        "texture 1 2D, 4×2 GL_RGBA8, 1 level, min GL_LINEAR_MIPMAP_LINEAR, mag GL_NEAREST, "
        "incomplete: its filter reads level 1, which has no image",
        "uniform image unit 0",
        "attribute 0 enabled, 2 × GL_FLOAT, buffer 1, stride 0, offset 0",
    ):
        assert expected in lines


def test_a_context_is_a_picture_in_jupyter(context):
    gl.glClearColor(1, 0.2, 0, 0)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    picture = Image.open(io.BytesIO(context._repr_png_()))
    assert (picture.size, picture.getpixel((0, 0))) == ((32, 32), (255, 51, 0, 255))
    context.close()
    assert context._repr_png_() is None
