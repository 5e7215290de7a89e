"""Buffer textures and pixel buffers."""

import ctypes

import numpy as np
import pytest

import glsim
from glsim.pipeline.commands import WriteImage
from tests.formats.helpers import define, enum, look_up, on_both, read, unwrapped, use_probe
from tests.support.drawing import upload
from tests.textures.helpers import error_of

FETCH = "texelFetch(image, int(value.x))"
BYTES = np.arange(64, dtype=np.uint8)
RGBA_BYTES = (enum("RGBA"), enum("UNSIGNED_BYTE"))
PACK, UNPACK, TEXELS = map(enum, ("PIXEL_PACK_BUFFER", "PIXEL_UNPACK_BUFFER", "TEXTURE_BUFFER"))
at = ctypes.c_void_p


def attach(gl, internal, data):
    buffer = upload(gl, TEXELS, data)
    gl.glTexBuffer(TEXELS, enum(internal), buffer)
    return buffer


def contents(gl, target, size):
    return list(bytes(gl.glGetBufferSubData(target, 0, size)))


@pytest.mark.parametrize(
    ("prefix", "suffixes"), [("", "8 16 16F 32F"), ("i", "8I 16I 32I"), ("u", "8UI 16UI 32UI")]
)
def test_every_format_of_buffer_texture_is_fetched_as_on_mesa(prefix, suffixes):
    names = [base + suffix for base in ("R", "RG", "RGBA") for suffix in suffixes.split()]
    names += [f"RGB{suffixes.split()[-1]}"]
    halves = np.random.default_rng(4).uniform(-9, 9, 64).astype(np.float16)

    def work(gl):
        use_probe(gl, f"{prefix}samplerBuffer", FETCH)
        for name in names:
            attach(gl, name, halves)
            yield look_up(gl, range(8), np.int32 if prefix else np.float32)

    ours, theirs = on_both(lambda gl: list(work(gl)), backend=None)
    np.testing.assert_allclose(ours, theirs, 0 if prefix else 2e-7)


def test_a_buffer_texture_follows_its_buffer():
    def work(gl):
        def seen():
            return look_up(gl, [0, 1, 69_999], np.uint32)[:, 0].tolist()

        use_probe(gl, "usamplerBuffer", FETCH)
        buffer = attach(gl, "R32UI", np.arange(70_000, dtype=np.uint32))
        yield seen()
        gl.glBufferSubData(TEXELS, 3, 2, np.uint8([1, 9]))
        yield seen()
        address = gl.glMapBuffer(TEXELS, gl.GL_READ_WRITE)
        ctypes.memset(address, 0, 4)
        gl.glUnmapBuffer(TEXELS)
        yield seen()
        gl.glBufferData(TEXELS, 280_000, np.full(70_000, 5, np.uint32), gl.GL_STREAM_DRAW)
        gl.glDeleteBuffers(1, [buffer])
        yield seen()

    ours, theirs = on_both(lambda gl: list(work(gl)), backend=None)
    assert ours == theirs == [[0, 1, 69_999], [1 << 24, 9, 69_999], [0, 9, 69_999], [5, 5, 5]]


def test_a_small_write_to_the_buffer_sends_only_its_texels(recorder):
    gl = glsim.gl
    attach(gl, "RGBA8", np.zeros(4096, np.uint8))
    gl.glBufferSubData(TEXELS, 42, np.uint8([1, 2, 3]))
    gl.glTexBuffer(TEXELS, gl.GL_RGBA8, 0)
    gl.glBufferSubData(TEXELS, 0, np.uint8([1]))
    gl.glFlush()
    writes = [each for batch in recorder.batches for each in batch if type(each) is WriteImage]
    assert [(each.box.x, each.box.width) for each in writes] == [(10, 2)]


def test_a_buffer_texture_has_whole_texels_and_reports_its_buffer(either):
    gl = either
    use_probe(gl, "samplerBuffer", "textureSize(image)")
    buffer = attach(gl, "RG16", BYTES[:23])
    assert look_up(gl, [0])[0, 0] == 5
    for name in ("TEXTURE_BUFFER", "TEXTURE_BUFFER_DATA_STORE_BINDING"):
        assert gl.glGetIntegerv(enum(name)) == buffer
    assert error_of(gl, gl.glTexBuffer, TEXELS, gl.GL_RGB8, buffer) == "ENUM"
    assert error_of(gl, gl.glTexBuffer, TEXELS, gl.GL_R8, buffer + 99) == "OPERATION"


def test_an_upload_takes_an_offset_into_the_unpack_buffer(either):
    gl, raw = either, unwrapped(either)
    upload(gl, UNPACK, np.arange(16, dtype=np.float32))
    floats = (gl.GL_RED, gl.GL_FLOAT)
    raw.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_R32F, 3, 1, 0, *floats, None)
    gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 2, 0, 1, 1, *floats, at(60))
    gl.glBufferSubData(UNPACK, 0, 64, BYTES)
    assert read(gl)[0, :, 0].tolist() == [0, 1, 15]


def test_reading_fills_the_pack_buffer_and_leaves_the_padding(either):
    gl, raw = either, unwrapped(either)
    define(gl, "RGBA8", np.uint8([[[90, 91, 92, 93]]]))
    gl.glClearColor(1, 0, 1, 0)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    upload(gl, PACK, BYTES[:14])
    raw.glReadPixels(0, 0, 1, 2, gl.GL_RGB, gl.GL_UNSIGNED_BYTE, at(1))
    raw.glGetTexImage(gl.GL_TEXTURE_2D, 0, *RGBA_BYTES, at(9))
    assert contents(gl, PACK, 14) == [0, 255, 0, 255, 4, 255, 0, 255, 8, 90, 91, 92, 93, 13]


def test_rectangles_bitmaps_stipples_and_maps_use_the_pixel_buffers():
    def work(gl):
        raw = unwrapped(gl)
        upload(gl, UNPACK, np.random.default_rng(8).integers(0, 256, 256, np.uint8))
        upload(gl, PACK, np.zeros(512, np.uint8))
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glWindowPos2i(0, 0)
        raw.glBitmap(8, 2, 0, 0, 8, 0, None)
        raw.glDrawPixels(4, 2, *RGBA_BYTES, at(12))
        raw.glReadPixels(0, 0, 12, 2, *RGBA_BYTES, None)
        raw.glPolygonStipple(at(100))
        raw.glGetPolygonStipple(at(128))
        raw.glPixelMapusv(gl.GL_PIXEL_MAP_I_TO_I, 4, at(6))
        raw.glGetPixelMapusv(gl.GL_PIXEL_MAP_I_TO_I, at(300))
        return contents(gl, PACK, 512)

    ours, theirs = on_both(work)
    assert ours == theirs
    assert np.count_nonzero(ours) > 170


def test_compressed_blocks_pass_through_the_pixel_buffers(gl):
    upload(gl, UNPACK, BYTES)
    upload(gl, PACK, np.zeros(10, np.uint8))
    gl.glCompressedTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_COMPRESSED_RED_RGTC1, 4, 4, 0, 8, at(5))
    gl.glGetCompressedTexImage(gl.GL_TEXTURE_2D, 0, at(1))
    assert contents(gl, PACK, 10) == [0, *range(5, 13), 0]


@pytest.mark.parametrize("bound_when", ["compiled", "run"])
def test_a_display_list_reads_the_buffer_that_was_bound_when_it_was_compiled(gl, bound_when):
    buffer = upload(gl, UNPACK, BYTES)
    gl.glBindBuffer(UNPACK, buffer if bound_when == "compiled" else 0)
    gl.glNewList(1, gl.GL_COMPILE)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 1, 1, 0, *RGBA_BYTES, None)
    gl.glEndList()
    upload(gl, UNPACK, BYTES + 100)
    gl.glCallList(1)
    assert list(read(gl, np.uint8).flat) == ([0, 1, 2, 3] if bound_when == "compiled" else [0] * 4)


def test_the_client_attribute_stack_keeps_the_bindings(either):
    buffer = upload(either, UNPACK, BYTES)
    either.glPushClientAttrib(either.GL_CLIENT_PIXEL_STORE_BIT)
    either.glBindBuffer(UNPACK, 0)
    either.glPopClientAttrib()
    assert either.glGetIntegerv(either.GL_PIXEL_UNPACK_BUFFER_BINDING) == buffer


@pytest.mark.parametrize("target", [PACK, UNPACK])
def test_an_offset_must_be_aligned_and_inside_an_unmapped_buffer(either, target):
    gl, raw = either, unwrapped(either)
    upload(gl, target, BYTES)
    call, *head = (raw.glReadPixels, 0, 0) if target == PACK else (raw.glDrawPixels,)
    head += [1, 1, gl.GL_RGBA, gl.GL_FLOAT]
    assert [error_of(gl, call, *head, at(offset)) for offset in (48, 52)] == [None, "OPERATION"]
    assert gl is not glsim.gl or error_of(gl, call, *head, at(2)) == "OPERATION"  # Mesa takes it
    gl.glMapBuffer(target, gl.GL_READ_ONLY)
    assert error_of(gl, call, *head, at(0)) == "OPERATION"


def test_an_array_is_refused_while_a_pixel_buffer_is_bound(gl):
    upload(gl, UNPACK, BYTES)
    with pytest.raises(glsim.GLError, match=r"buffer 1 \(GL_PIXEL_UNPACK_BUFFER\) is bound"):
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, 1, 1, 0, *RGBA_BYTES, BYTES)
