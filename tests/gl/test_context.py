from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import glsim
from glsim import context as context_module
from glsim import gl
from glsim.reference.backend import ReferenceBackend
from tests.support.drawing import draw


def new_context(width=2, height=2):
    return glsim.Context(width, height, backend="reference")


def clear_bottom_row(width):
    gl.glEnable(gl.GL_SCISSOR_TEST)
    gl.glScissor(0, 0, width, 1)
    gl.glClearColor(1, 0.2, 0, 1)
    gl.glClearStencil(7)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)


def test_images_come_top_row_first():
    with new_context(3, 2) as context:
        clear_bottom_row(3)
        assert context.color().tolist() == [[[0, 0, 0, 0]] * 3, [[255, 51, 0, 255]] * 3]
        assert context.depth().tolist() == [[0] * 3, [1] * 3]
        assert context.stencil().tolist() == [[0] * 3, [7] * 3]


def test_depth_keeps_all_24_bits():
    with new_context(1, 1) as context:
        for stored in (1, 2**23 - 1, 2**23, 2**23 + 1, 12345677, 2**24 - 2):
            gl.glClearDepth(stored / (2**24 - 1))
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
            assert context.depth().dtype == np.float32
            assert round(context.depth().item() * (2**24 - 1)) == stored


def test_statistics_include_commands_that_were_waiting():
    with new_context() as context:
        draw(gl)
        assert (context.statistics.draws, context.statistics.primitives) == (1, 2)


def test_an_inner_context_has_its_own_state_and_restores_the_outer_one():
    with new_context():
        gl.glLineWidth(3)
        with new_context() as inner:
            assert gl.glGetFloatv(gl.GL_LINE_WIDTH) == 1
        assert gl.glGetFloatv(gl.GL_LINE_WIDTH) == 3
    with pytest.raises(glsim.Error, match="no context is current"):
        gl.glFlush()
    for use in (inner.color, inner.make_current):
        with pytest.raises(glsim.Error, match="closed"):
            use()


def test_a_context_is_current_in_one_thread_at_a_time():
    with new_context() as context, ThreadPoolExecutor(1) as other:
        with pytest.raises(glsim.Error, match="no context is current"):
            other.submit(gl.glFlush).result()
        with pytest.raises(glsim.Error, match="current in MainThread"):
            other.submit(context.make_current).result()
        context.release()
        other.submit(context.make_current).result()
        other.submit(gl.glLineWidth, 5).result()
        other.shutdown()
        context.make_current()
        assert gl.glGetFloatv(gl.GL_LINE_WIDTH) == 5


def test_save_writes_the_colour(tmp_path):
    with new_context() as context:
        clear_bottom_row(2)
        context.save(tmp_path / "é a.PNG")
        context.save(tmp_path / "a.jpg")
        assert np.array_equal(Image.open(tmp_path / "é a.PNG"), context.color())
    assert Image.open(tmp_path / "a.jpg").size == (2, 2)


def test_a_save_that_fails_names_the_path_and_leaves_nothing(tmp_path):
    (tmp_path / "folder.png").mkdir()
    with new_context() as context:
        for name, error in (("a.text", ValueError), ("no/a.png", OSError), ("folder.png", OSError)):
            with pytest.raises(error, match=name):
                context.save(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["folder.png"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"width": 0}, ValueError, "0×2"),
        ({"height": 16385}, ValueError, "1 to 16384"),
        ({"backend": "gpu"}, ValueError, "'gpu', but must be"),
        ({"profile": "es"}, ValueError, "'es', but must be"),
        ({"device": 1}, ValueError, "`device` applies only"),
        ({"samples": 3}, ValueError, "1 or 4"),
    ],
)
def test_a_wrong_option_is_named(options, error, message):
    with pytest.raises(error, match=message):
        glsim.Context(**{"width": 2, "height": 2, "backend": "reference", **options})


@pytest.fixture
def device(monkeypatch):
    """Stands in for the machine's device, which is missing while its name is None."""
    found = SimpleNamespace(name=None, is_software=False)

    def compute(index):
        if found.name is None:
            raise glsim.DeviceError("There is no\nOpenGL 4.3.")
        backend = ReferenceBackend()
        backend.device = found
        return backend

    monkeypatch.setattr(context_module, "_compute", compute)
    context_module._say_once.cache_clear()
    return found


@pytest.mark.parametrize(
    ("name", "is_software", "said"),
    [(None, False, "numpy reference"), ("llvmpipe", True, "llvmpipe"), ("H100", False, None)],
)
def test_the_default_backend_says_once_that_it_has_no_gpu(device, capsys, name, is_software, said):
    device.name, device.is_software = name, is_software
    for _ in range(2):
        glsim.Context(1, 1).close()
    lines = capsys.readouterr().err.splitlines()
    assert [said in line and "glsim info" in line for line in lines] == ([True] if said else [])


@pytest.mark.parametrize("options", [{"backend": "compute"}, {"backend": "checked"}, {"device": 0}])
def test_an_explicit_choice_never_falls_back(device, options):
    with pytest.raises(glsim.DeviceError):
        glsim.Context(1, 1, **options)
