import subprocess
import sys

import pytest
from PIL import Image

TEST = """
import pytest
from glsim import gl

@pytest.mark.glsim(6, height=4)
def test_clear(glsim_context, glsim_golden):
    gl.glClearColor({red} / 255, 0, 0, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
    glsim_golden(glsim_context)
"""
GOLDEN = "golden/test_image/test_clear.png"
EVIDENCE = "glsim-failures/test_image/test_clear"


@pytest.fixture
def run(pytester):
    """In this process, through the installed entry point alone."""
    import glsim.context
    import glsim.debug.golden
    import glsim.debug.watch
    import glsim.reference.backend  # noqa: F401

    def run(source, *options):
        pytester.makepyfile(test_image=source)
        quiet = ("--disable-plugin-autoload", "-p", "glsim", "-p", "no:cacheprovider")
        return pytester.runpytest(*quiet, "--assert=plain", "--glsim-backend=reference", *options)

    Image.init()
    return run


def test_a_missing_golden_image_fails_until_it_is_written_and_then_one_step_fails(run, pytester):
    result = run(TEST.format(red=10))
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*There is no golden image*", "*--glsim-update*"])
    assert not (pytester.path / GOLDEN).exists()

    run(TEST.format(red=10), "--glsim-update").assert_outcomes(passed=1)
    run(TEST.format(red=10)).assert_outcomes(passed=1)
    with Image.open(pytester.path / GOLDEN) as image:
        assert (image.size, image.getpixel((0, 0))) == ((6, 4), (10, 0, 0, 255))

    result = run(TEST.format(red=11.0))
    result.assert_outcomes(failed=1)
    assert "is (11, 0, 0, 255), and should be (10, 0, 0, 255)" in result.stdout.str()
    left = sorted(path.name for path in (pytester.path / EVIDENCE).iterdir())
    assert left == ["actual.png", "difference.png", "golden.png", "report.html"]


@pytest.mark.parametrize(
    ("save", "complaint"),
    [
        (lambda path: Image.new("RGB", (6, 4), (10, 0, 0)).quantize().save(path), None),
        (lambda path: Image.new("RGB", (4, 6)).save(path), "The image is 6×4, but"),
        (lambda path: path.write_text("version https://git-lfs"), "cannot be read"),
    ],
    ids=["optimised", "resized", "not an image"],
)
def test_a_golden_file_is_judged_by_its_pixels(run, pytester, save, complaint):
    path = pytester.path / GOLDEN
    path.parent.mkdir(parents=True)
    save(path)
    saved = path.read_bytes()
    result = run(TEST.format(red=10), *([] if complaint else ["--glsim-update"]))
    result.assert_outcomes(passed=not complaint, failed=bool(complaint))
    assert (complaint or "") in result.stdout.str()
    assert path.read_bytes() == saved


def test_every_image_of_every_test_gets_its_own_file_inside_the_folder(run, pytester):
    source = """
import numpy as np, pytest

@pytest.mark.parametrize("text", ["../../a", "..\\\\..\\\\a", "x" * 300])
def test_names(glsim_golden, text):
    glsim_golden(np.zeros((1, 1), np.uint8))

class TestA:
    def test_twice(self, glsim_golden):
        for name in ("", "", "../depth"):
            glsim_golden(np.zeros((1, 1, 3), np.uint8), name)

def test_twice(glsim_golden):
    glsim_golden(np.zeros((1, 1, 4), np.uint8))
    with pytest.raises(TypeError, match="float64 of shape"):
        glsim_golden(np.zeros((1, 1, 4)))
"""
    run(source, "--glsim-update").assert_outcomes(passed=5)
    files = list(pytester.path.rglob("*.png"))
    assert len(files) == 7
    assert {file.parent for file in files} == {pytester.path / "golden/test_image"}


def test_a_mismatch_that_nothing_read_fails_the_test_and_leaves_the_page(run, pytester):
    source = """
import pytest
from glsim import gl
from glsim.debug.checked import CheckedBackend
from glsim.reference.backend import ReferenceBackend

class Blind(ReferenceBackend):
    def _draw(self, draw): pass

@pytest.mark.glsim(8, 8, backend=CheckedBackend(Blind(), ReferenceBackend()))
def test_square(glsim_context):
    gl.glRectf(0, 0, 1, 1)
"""
    run(source, "--glsim-failures=out").assert_outcomes(failed=1)
    folder = pytester.path / "out/test_image/test_square-mismatch"
    assert "glRectf at test_image.py:11" in (folder / "report.html").read_text(encoding="utf-8")
    assert len(list(folder.glob("*.png"))) == 3


def test_the_fixture_checks_each_backend_against_the_other(glsim_context):
    assert glsim_context.backend.name.endswith("checked")
    assert glsim_context.color().shape == (256, 256, 4)


def test_loading_the_plugin_imports_next_to_nothing():
    code = "import sys, glsim.pytest_plugin; print(*sorted(sys.modules))"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    loaded = {name for name in result.stdout.split() if name.startswith(("glsim", "numpy", "PIL"))}
    assert loaded == {"glsim", "glsim.errors", "glsim.pytest_plugin"}
