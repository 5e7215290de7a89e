"""OpenGL and EGL through their C addresses, with no library in between."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_char_p, c_float, c_int, c_size_t

import numpy as np
import pytest

from glsim import gl as c
from glsim.dropin import abi, contexts
from glsim.dropin.egl import EXPORTS
from glsim.dropin.egl import constants as e
from glsim.gl.registry import ALIASES, COMMANDS
from glsim.reference.backend import ReferenceBackend
from tests.dropin.running import linux_only

pytestmark = linux_only


class Library:
    """Passes a float as a GLfloat, an array by its address, and an int in a whole register."""

    def __getattr__(self, name):
        def call(*arguments, result=c_int):
            values = [
                c_float(each)
                if isinstance(each, float)
                else c_size_t(each.ctypes.data if isinstance(each, np.ndarray) else each)
                for each in arguments
            ]
            address = EXPORTS.get(name) or abi.address_of(name)
            return ctypes.CFUNCTYPE(result, *map(type, values))(address)(*values)

        return call


lib = Library()


def attributes(**values):
    pairs = [(getattr(e, f"EGL_{name}"), value) for name, value in values.items()]
    return np.int32([*np.ravel(pairs), e.EGL_NONE])


@pytest.fixture
def display(monkeypatch):
    backend = ReferenceBackend()
    monkeypatch.setattr(contexts, "backend", lambda: backend)
    display = lib.eglGetDisplay(0)
    assert lib.eglInitialize(display, 0, 0)
    yield display
    lib.eglReleaseThread()
    lib.eglTerminate(display)


def pbuffer(display, width=4, height=2):
    return lib.eglCreatePbufferSurface(display, 1, attributes(WIDTH=width, HEIGHT=height))


def enter(display, surface=None, share=0):
    surface = pbuffer(display) if surface is None else surface
    context = lib.eglCreateContext(display, 1, share, 0)
    assert lib.eglMakeCurrent(display, surface, surface, context)
    return context


def clear(red):
    lib.glClearColor(red / 255, 0.0, 0.0, 0.0)
    lib.glClear(c.GL_COLOR_BUFFER_BIT)


def reds(width=4):
    pixels = np.zeros(width, np.uint8)
    lib.glReadPixels(0, 0, width, 1, c.GL_RED, c.GL_UNSIGNED_BYTE, pixels)
    return pixels.tolist()


def integers(pname, count=1):
    values = np.zeros(count, np.int32)
    lib.glGetIntegerv(pname, values)
    return values.tolist()


def test_every_function_up_to_3_3_has_an_address_and_a_lacking_one_has_none():
    assert all(abi.address_of(name) for name in COMMANDS if COMMANDS[name].version <= "3.3")
    assert abi.address_of("glDispatchCompute") == abi.address_of("glNonsense") == 0


@pytest.mark.parametrize("name", ["glBindBufferARB", "glBindFramebufferEXT", "glUniform1fARB"])
def test_an_alias_is_its_core_function(name):
    assert ALIASES[name] == name[:-3]
    assert abi.address_of(name) == abi.address_of(name[:-3]) != 0


def test_the_first_error_sets_the_flag_and_the_call_gives_its_failure_value(display):
    enter(display)
    assert lib.glGetString(0, result=c_char_p) is None
    assert lib.glGetUniformLocation(77, np.uint8([97, 0])) == -1
    assert [lib.glGetError(), lib.glGetError()] == [c.GL_INVALID_ENUM, c.GL_NO_ERROR]
    assert lib.glGetString(c.GL_RENDERER, result=c_char_p).startswith(b"glsim")


def test_a_query_writes_no_more_than_its_result(display):
    enter(display)
    assert integers(c.GL_VIEWPORT, 6) == [0, 0, 4, 2, 0, 0]


def test_client_arrays_and_indices_are_read_from_bare_addresses(display):
    enter(display)
    points = np.float32([[-0.75, -0.5], [-0.25, -0.5], [0.25, -0.5], [0.75, -0.5]])
    first, second, third = np.uint8([0]), np.uint8([2]), np.uint8([3])
    lib.glEnableClientState(c.GL_VERTEX_ARRAY)
    lib.glVertexPointer(2, c.GL_FLOAT, 0, points)
    lib.glDrawElements(c.GL_POINTS, 1, c.GL_UNSIGNED_BYTE, first)
    addresses = np.uintp([second.ctypes.data, third.ctypes.data])
    lib.glMultiDrawElements(c.GL_POINTS, np.int32([1, 1]), c.GL_UNSIGNED_BYTE, addresses, 2)
    assert reds() == [255, 0, 255, 255]


def test_an_offset_with_no_buffer_is_an_error_and_no_crash(display):
    enter(display)
    lib.glVertexPointer(2, c.GL_FLOAT, 0, 16)
    assert lib.glGetError() == c.GL_INVALID_OPERATION


def test_resident_textures_give_true_and_leave_the_flags_alone(display):
    enter(display)
    lib.glBindTexture(c.GL_TEXTURE_2D, 1)
    lib.glTexImage2D(c.GL_TEXTURE_2D, 0, c.GL_RGB, 1, 1, 0, c.GL_RGB, c.GL_UNSIGNED_BYTE, 0)
    flags = np.uint8([9])
    assert lib.glAreTexturesResident(1, np.uint32([1]), flags, result=ctypes.c_uint8) == 1
    assert flags[0] == 9


def test_shared_contexts_share_lists_and_buffers_but_not_state(display):
    first = enter(display)
    lib.glBindBuffer(c.GL_ARRAY_BUFFER, 5)
    lib.glListBase(3)
    color = np.float32([0.2, 0, 0, 1])
    lib.glNewList(1, c.GL_COMPILE)
    lib.glColor4fv(color)
    lib.glRectf(-1.0, -1.0, 0.0, 1.0)
    lib.glEndList()
    color[0] = 1
    enter(display, share=first)
    lib.eglDestroyContext(display, first)
    lib.glCallList(1)
    assert reds() == [51, 51, 0, 0]
    assert lib.glIsBuffer(5, result=ctypes.c_uint8)
    assert integers(c.GL_ARRAY_BUFFER_BINDING) == integers(c.GL_LIST_BASE) == [0]
    enter(display)
    assert not lib.glIsBuffer(5, result=ctypes.c_uint8)


def test_pixels_belong_to_the_surface_and_the_viewport_to_the_context(display):
    small, large = pbuffer(display), pbuffer(display, 8, 8)
    context = enter(display, small)
    clear(10)
    lib.eglMakeCurrent(display, large, large, context)
    clear(20)
    assert (reds(8), integers(c.GL_VIEWPORT, 4)) == ([20] * 8, [0, 0, 4, 2])
    enter(display, small)
    assert reds() == [10] * 4


def test_a_context_is_current_in_one_thread_and_outlasts_its_destruction(display):
    context = enter(display)

    def steal():
        return lib.eglMakeCurrent(display, 0, 0, context), lib.eglGetError()

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(steal).result() == (False, e.EGL_BAD_ACCESS)
    assert lib.eglDestroyContext(display, context)
    clear(30)
    assert (reds(1), lib.eglGetCurrentContext()) == ([30], context)
    lib.eglMakeCurrent(display, 0, 0, 0)
    assert steal() == (False, e.EGL_BAD_CONTEXT)


@pytest.mark.parametrize(
    ("wanted", "samples"),
    [
        ({"DEPTH_SIZE": 16, "SURFACE_TYPE": e.EGL_PBUFFER_BIT}, [0, 4]),
        ({"SAMPLES": 2}, [4]),
        ({"SAMPLES": -1}, [0, 4]),
        ({"RED_SIZE": 10}, []),
        ({"RENDERABLE_TYPE": e.EGL_OPENGL_ES2_BIT}, []),
    ],
)
def test_configurations_are_matched_by_each_attributes_rule(display, wanted, samples):
    configs, number = np.zeros(4, np.uintp), np.zeros(1, np.int32)
    assert lib.eglChooseConfig(display, attributes(**wanted), configs, 4, number)
    found = []
    for config in configs[: number[0]].tolist():
        lib.eglGetConfigAttrib(display, config, e.EGL_SAMPLES, number)
        found.append(number[0])
    assert found == samples


def test_a_version_picks_the_profile_and_a_later_one_needs_asking(display, monkeypatch):
    def create(major, minor):
        wanted = attributes(CONTEXT_MAJOR_VERSION=major, CONTEXT_MINOR_VERSION=minor)
        context = lib.eglCreateContext(display, 0, 0, wanted)
        if not context:
            return lib.eglGetError()
        lib.eglMakeCurrent(display, 0, 0, context)
        return integers(c.GL_CONTEXT_PROFILE_MASK)[0]

    assert create(2, 1) == c.GL_CONTEXT_COMPATIBILITY_PROFILE_BIT
    assert create(3, 3) == c.GL_CONTEXT_CORE_PROFILE_BIT
    assert create(4, 1) == e.EGL_BAD_MATCH
    monkeypatch.setattr(contexts.settings, "any_version", True)
    assert create(4, 1) == c.GL_CONTEXT_CORE_PROFILE_BIT


def test_egl_refuses_bad_arguments_with_the_errors_of_its_specification(display):
    for call, error in (
        (lambda: lib.eglInitialize(1, 0, 0), e.EGL_BAD_DISPLAY),
        (lambda: lib.eglBindAPI(e.EGL_OPENGL_ES_API), e.EGL_BAD_PARAMETER),
        (lambda: lib.eglCreateContext(display, 9, 0, 0), e.EGL_BAD_CONFIG),
        (lambda: lib.eglCreateContext(display, 1, 9, 0), e.EGL_BAD_CONTEXT),
        (lambda: lib.eglCreateContext(display, 1, 0, attributes(WIDTH=1)), e.EGL_BAD_ATTRIBUTE),
        (lambda: pbuffer(display, -1), e.EGL_BAD_PARAMETER),
        (lambda: pbuffer(display, 1 << 20), e.EGL_BAD_ALLOC),
        (lambda: lib.eglSwapBuffers(display, pbuffer(display)), e.EGL_BAD_SURFACE),
        (lambda: lib.eglGetConfigs(display, 0, 0, 0), e.EGL_BAD_PARAMETER),
        (lambda: lib.eglTerminate(display) and pbuffer(display), e.EGL_NOT_INITIALIZED),
    ):
        assert (call(), lib.eglGetError(), lib.eglGetError()) == (0, error, e.EGL_SUCCESS)
