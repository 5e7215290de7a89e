"""The debugging tools and the command line, with samples and framebuffer objects."""

import re

import numpy as np
import pytest
from PIL import Image

import glsim
from glsim import gl
from glsim.cli.options import Size
from glsim.cli.render import render
from tests.framebuffers.helpers import bits, blit, clear, fill, framebuffer, read, triangle


@pytest.fixture
def context():
    with glsim.Context(8, 8, backend="reference", samples=4) as opened:
        yield opened


def test_a_replay_resolves_as_the_context_does(context):
    colors = np.random.default_rng(1).integers(0, 256, (4, 8, 8, 4), np.uint8)
    with context.record() as frame:
        gl.glEnable(gl.GL_SAMPLE_MASK)
        for sample, pixels in enumerate(colors):
            gl.glSampleMaski(0, 1 << sample)
            gl.glDrawPixels(8, 8, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    assert np.abs(context.color() - colors.mean(axis=0)[::-1]).max() <= 0.5
    assert (frame.replay() == context.color()).all()
    assert frame.check().pixels == 0


def test_every_view_of_a_multisampled_frame_shows_its_triangle(context):
    with context.record() as frame:
        gl.glClear(bits(gl))
        gl.glEnable(gl.GL_DEPTH_TEST)
        triangle(gl, 1, 1, 1, 1)
    for view in ("depth", "wireframe", "overdraw"):
        picture = frame.replay(view=view)[..., :3]
        assert picture[4, 4].any()
        assert not picture[0, 7].any()


def test_a_pixel_s_history_tells_its_samples_apart(context):
    with context.record() as frame:
        gl.glClear(bits(gl))
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glColor3f(1, 0, 0)
        gl.glRectf(-3, -1, 0.5 / 4, 3)  # the left half of column 4, which has samples 0 and 2
        fill(gl, 0, 0, 1, 1, z=0.5)
    events = [event for event in frame.pixel_history(4, 1) if event.draw]
    assert [(event.samples, event.rejected_by, event.after) for event in events] == [
        ((0, 2), None, (128, 0, 0, 128)),
        ((0, 2), "depth", (128, 0, 0, 128)),
        ((1, 3), None, (128, 0, 128, 255)),
    ]
    assert events[1].outcome == "depth test: 0.74999999 is not GL_LESS 0.50000003 (samples 0, 2)"


def test_a_frame_that_leaves_the_window_alone_is_that_of_its_framebuffer_object(context):
    framebuffer(gl, "RGBA16F", depth="DEPTH_COMPONENT32F")
    with context.record() as frame:
        gl.glEnable(gl.GL_DEPTH_TEST)
        triangle(gl, 1, 0, 1, 1)
        fill(gl, 0, 1, 0, 1, z=0.75)
    assert (frame.replay() == read(gl)[::-1]).all()
    assert frame.pixel_history(4, 3)[-1].outcome.startswith("depth test: 0.875 is not GL_LESS")
    with pytest.raises(ValueError, match="has no stencil buffer"):
        frame.replay(view="stencil")


def test_a_blit_to_the_window_is_in_a_pixel_s_history(context):
    name = framebuffer(gl, "RGBA8", samples=4)
    with context.record() as frame:
        clear(gl, 1, 0, 0, 1)
        blit(gl, name, 0)
    (event,) = frame.pixel_history(0, 0)
    assert (event.origin.call, event.after) == ("glBlitFramebuffer", (255, 0, 0, 255))


def test_a_trace_shows_what_an_attachment_changes(capsys):
    with glsim.Context(8, 8, backend="reference", trace=True) as context:
        framebuffer(gl, "RGBA8")
        context.describe()
    captured = capsys.readouterr()
    assert "framebuffer 1 color attachment0: none → renderbuffer 1" in captured.err
    assert "draw framebuffer: 0 → 1" in captured.err
    assert re.search(r"renderbuffer 1 +8×8 GL_RGBA8\n +framebuffer 1 +complete", captured.out)


def test_render_smooths_colour_with_samples_and_leaves_depth_alone(tmp_path):
    model = tmp_path / "triangle.obj"
    model.write_text("v 0 0 0\nv 3 1 0\nv 1 2 0\nf 1 2 3\n")
    options = {"size": Size(24, 24), "backend": "reference"}
    colors, depths = {}, {}
    for samples in (1, 4):
        file, folder = tmp_path / f"{samples}.png", tmp_path / f"{samples}"
        render([model], output=file, samples=samples, **options)
        render([model], output=folder, samples=samples, depth=True, **options)
        colors[samples] = [np.array(Image.open(each)) for each in (file, *folder.rglob("*.png"))]
        (depths[samples],) = map(np.load, folder.rglob("*.npy"))
    for plain, smooth in zip(colors[1], colors[4], strict=True):
        assert 0 < (np.abs(plain.astype(int) - smooth) > 8).any(axis=-1).mean() < 0.2
    assert (depths[1] == depths[4]).all()
