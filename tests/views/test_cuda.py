"""Results that stay on the device, against a fake driver: no GPU takes part."""

import ctypes
import gc
import struct
import sys

import numpy as np
import pytest

import glsim
from glsim.scene.views import scene as scene_module
from tests.support import drawing
from tests.views import props
from tests.views.props import ALL, circling

driver = pytest.importorskip("cuda.bindings.driver", reason="CUDA has no build for this system.")

from glsim.scene.views import cuda  # noqa: E402
from tests.views.fake_cuda import ORDINAL, FakeDriver  # noqa: E402

CAMERA = circling(5)
VALUES = {"view": CAMERA.view, "projection": CAMERA.projection}


@pytest.fixture
def fake(monkeypatch):
    cuda._gpu_of.cache_clear()
    fake = FakeDriver(monkeypatch)
    yield fake
    gc.collect()
    cuda._gpu_of.cache_clear()
    assert fake.is_at_rest and not fake.memory


@pytest.fixture
def scene():
    with glsim.Context(*props.SIZE, backend="checked"):
        drawing.use_program(glsim.gl, props.VERTEX)
        glsim.gl.glEnable(glsim.gl.GL_DEPTH_TEST)
        with glsim.Scene() as scene:
            scene.label(6)
            props.solid(glsim.gl)
        yield scene


def read_capsule(capsule, name):
    """By dlpack.h: (address, device, type code and bits, shape)."""
    pointer_of = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)
    pointer = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)
    pointer += 32 if name.endswith(b"versioned") else 0
    fields = struct.unpack("PiiiBBHPPQ", ctypes.string_at(pointer, 48))
    data, kind, ordinal, dimensions, code, bits, lanes, shape, _, offset = fields
    assert (lanes, offset) == (1, 0)
    sides = struct.unpack(f"{dimensions}q", ctypes.string_at(shape, 8 * dimensions))
    return data, (kind, ordinal), (code, bits), sides


@pytest.mark.parametrize(
    ("name", "version"), [(b"dltensor", None), (b"dltensor_versioned", (1, 0))]
)
def test_dlpack_describes_device_memory_with_the_hosts_bytes(
    fake, scene, monkeypatch, name, version
):
    expected = scene.render(VALUES, ALL)
    monkeypatch.setattr(scene_module, "IMAGE_BYTES", 2 * expected.color[0].nbytes)
    views = scene.render(VALUES, ALL, to="cuda")
    assert not fake.pending and "cuMemcpyDtoH" not in fake.calls
    for output, dl_type in zip(ALL, [(1, 8), (2, 32), (0, 32)], strict=True):
        ours, hosts = getattr(views, output), getattr(expected, output)
        address, *rest = read_capsule(ours.__dlpack__(stream=1, max_version=version), name)
        assert rest == [(2, ORDINAL), dl_type, hosts.shape]
        assert ours.__dlpack_device__() == (2, ORDINAL)
        assert fake.bytes_at(address, hosts.nbytes).tobytes() == hosts.tobytes()
        assert np.array_equal(np.asarray(ours), hosts)


def test_no_pixel_passes_through_the_host(fake, scene, monkeypatch):
    with glsim.Context(1, 1, backend="compute") as context:
        monkeypatch.setattr(context.backend, "read", None)
        assert len(scene.render(VALUES, to="cuda").color) == 5


def test_memory_lives_as_long_as_a_capsule_for_it(fake, scene):
    capsule = scene.render(VALUES, to="cuda").color.__dlpack__()
    gc.collect()
    assert len(fake.memory) == 1
    del capsule
    assert not fake.memory


def test_a_copy_or_another_device_is_refused(fake, scene):
    color = scene.render({"view": np.zeros((0, 4, 4))}, to="cuda").color
    for request in ({"copy": True}, {"dl_device": (1, 0)}):
        with pytest.raises(BufferError):
            color.__dlpack__(**request)


@pytest.mark.parametrize(
    ("function", "status", "error", "message"),
    [
        ("cuGLGetDevices", "INVALID_GRAPHICS_CONTEXT", glsim.DeviceError, "needs an NVIDIA GPU"),
        ("cuMemAlloc", "OUT_OF_MEMORY", glsim.OutOfMemory, "cuMemAlloc failed"),
        ("cuGraphicsMapResources", "UNKNOWN", glsim.DeviceError, "CUDA_ERROR_UNKNOWN"),
        ("cuMemcpy2DUnaligned", "INVALID_VALUE", glsim.DeviceError, "cuMemcpy2DUnaligned"),
    ],
)
def test_a_failure_is_named_and_leaves_nothing_mapped(
    fake, scene, function, status, error, message
):
    fake.failures[function] = getattr(driver.CUresult, f"CUDA_ERROR_{status}")
    with pytest.raises(error, match=message):
        scene.render(VALUES, to="cuda")
    assert fake.is_at_rest


def test_the_reference_backend_is_refused(scene):
    with glsim.Context(1, 1, backend="reference"):  # noqa: SIM117
        with pytest.raises(glsim.DeviceError, match="needs the compute backend"):
            scene.render(to="cuda")


def test_a_missing_extra_names_itself(scene, monkeypatch):
    monkeypatch.delitem(sys.modules, cuda.__name__)
    monkeypatch.setitem(sys.modules, "cuda.bindings", None)
    with pytest.raises(ImportError, match=r"glsim\[cuda\]"):
        scene.render(to="cuda")
