import numpy as np
import pytest

import glsim
from glsim import gl
from glsim.pipeline.commands import Evict
from tests.gl.conftest import Recorder
from tests.support.drawing import FULL_SCREEN, TEXTURED, draw, fragment, use_program
from tests.textures.helpers import bind, define, error_of, noise, write

SIDE = 64
BYTES = SIDE * SIDE * 4
WHOLE = [(0.5 + x / 2, 0.5 + y / 2, 0, 1) for x, y in FULL_SCREEN]


def context(room, backend="reference"):
    """`room` is a number of textures."""
    return glsim.Context(8, 8, backend=backend, texture_budget=room * BYTES)


def load(count):
    use_program(gl, fragment=TEXTURED)
    textures = []
    for seed in range(count):
        textures.append(bind(gl))
        define(gl, "2D", noise(SIDE, SIDE, seed=seed))
    return textures


def use(*textures):
    for texture in textures:
        gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
        draw(gl, values=WHOLE)


def resident(textures):
    return gl.glAreTexturesResident(textures).tolist()


def test_the_least_recently_used_texture_leaves_first():
    with context(2):
        a, b, c = textures = load(3)
        assert resident(textures) == [0, 1, 1]
        use(b, a)
        assert resident(textures) == [1, 1, 0]
        use(b, c)
        assert resident(textures) == [0, 1, 1]


def test_a_low_priority_leaves_before_an_old_texture():
    with context(2):
        a, b, c = textures = load(3)
        gl.glPrioritizeTextures(3, [0, b, 999], [0, -5, 0])
        assert gl.glGetTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_PRIORITY) == 1
        use(b, a)
        assert resident(textures) == [1, 0, 1]
        use(b)
        assert gl.glGetTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_PRIORITY) == 0
        assert resident(textures) == [1, 1, 0]
        gl.glTexParameterf(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_PRIORITY, 1)
        use(c)
        assert resident(textures) == [0, 1, 1]


def test_deleting_or_shrinking_a_texture_makes_room():
    with context(2):
        a, b, c, d = load(4)
        gl.glDeleteTextures([c])
        define(gl, "2D", noise(0, 0))
        use(a, b)
        assert resident([a, b, d]) == [1, 1, 1]


def test_mipmaps_count_against_the_budget():
    with context(2):
        textures = load(2)
        gl.glGenerateMipmap(gl.GL_TEXTURE_2D)
        assert resident(textures) == [0, 1]


def test_a_draw_keeps_all_its_own_textures_whatever_the_budget():
    with context(0):
        a, b, c = textures = load(3)
        body = "color = texture(one, value.xy) + texture(two, value.xy);"
        program = use_program(gl, fragment=fragment(body, "uniform sampler2D one, two;"))
        gl.glUniform1i(gl.glGetUniformLocation(program, "two"), 1)
        gl.glBindTexture(gl.GL_TEXTURE_2D, a)
        gl.glActiveTexture(gl.GL_TEXTURE1)
        use(b, c)
        assert resident(textures) == [1, 0, 1]


def test_fixed_function_uses_its_textures_too():
    with context(1):
        textures = load(2)
        gl.glUseProgram(0)
        gl.glEnable(gl.GL_TEXTURE_2D)
        gl.glBindTexture(gl.GL_TEXTURE_2D, textures[0])
        gl.glRectf(-1, -1, 1, 1)
        assert resident(textures) == [1, 0]


def test_asking_does_not_flush_and_the_backend_is_told_of_each_eviction():
    with context(1, backend := Recorder()):
        textures = load(2)
        use(textures[0])
        assert resident(textures) == [1, 0]
        assert gl.glGetTexParameteriv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_RESIDENT) == 1
        assert backend.batches == []
        gl.glFlush()
        evicted = [item.image.initial for item in backend.batches[0] if isinstance(item, Evict)]
        for seed, texels in zip((0, 1), evicted, strict=True):
            assert np.array_equal(texels.view(np.uint8), noise(SIDE, SIDE, seed=seed))


def test_the_question_takes_pyopengls_forms_and_only_textures():
    with context(1):
        textures, out = load(2), np.full(2, 7, np.uint8)
        assert gl.glAreTexturesResident(1, textures).tolist() == [0]
        assert gl.glAreTexturesResident(2, textures, out) is out
        assert gl.glAreTexturesResident(textures, np.zeros(2, np.uint8)).tolist() == [0, 1]
        assert out.tolist() == [0, 1]
        assert error_of(gl, resident, [0]) == "VALUE"
        assert error_of(gl, resident, [gl.glGenTextures(1)]) == "VALUE"


def frames(room, pinned=0):
    """The pictures of three rounds over four textures, and the uploads of the last round."""
    with context(room, "checked") as current:
        textures, pictures = load(4), []
        write(gl, "2D", (0, 0), noise(32, 32, seed=9))
        gl.glCopyTexSubImage2D(gl.GL_TEXTURE_2D, 0, 32, 32, 0, 0, 8, 8)
        gl.glPrioritizeTextures(4, textures, [1] * pinned + [0.5] * (4 - pinned))
        for _ in range(3):
            before = current.statistics.uploaded_bytes
            for texture in textures:
                use(texture)
                pictures.append(current.color())
        return np.array(pictures), (current.statistics.uploaded_bytes - before) // BYTES


def test_evicted_textures_are_uploaded_again_and_give_the_same_pixels():
    roomy, uploads = frames(4)
    assert uploads == 0
    for pinned, expected in ((0, 4), (2, 2)):
        tight, uploads = frames(3, pinned)
        assert uploads == expected
        assert np.array_equal(tight, roomy)


def test_a_negative_budget_is_refused():
    with pytest.raises(ValueError, match="texture_budget"):
        context(-1)
