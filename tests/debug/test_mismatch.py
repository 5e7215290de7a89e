import io
from base64 import b64decode
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

import glsim
from glsim import gl
from glsim.debug import checked
from glsim.reference.backend import ReferenceBackend
from tests.support.drawing import FRAGMENT, attribute, use_program, window
from tests.support.lines import this_line

HOSTILE = "// </li></ol><script>alert('x')</script> & $title <img src=//example.invalid>"


class SkipsVertexTwo(ReferenceBackend):
    def _draw(self, draw):
        if draw.geometry.first != 2:
            super()._draw(draw)


def mismatch(drawing, **options):
    """Vertex i is a white point at (i, 1)."""
    backend = checked.CheckedBackend(SkipsVertexTwo(), ReferenceBackend())
    with glsim.Context(8, 4, backend=backend, **options):
        use_program(gl, fragment=f"{FRAGMENT}\n{HOSTILE}")
        attribute(gl, 0, window([(x + 0.5, 1.5) for x in range(8)], size=(8, 4)))
        attribute(gl, 1, (1, 1, 1, 1))
        drawing()
        with pytest.raises(glsim.Mismatch) as caught:
            gl.glFinish()
    return caught.value


def covered_then_repeated(before):
    def drawing():
        for first in [0] * before + [2]:
            gl.glDrawArrays(gl.GL_POINTS, first, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        for first in [0] * (2 * before + 4) + [2]:
            gl.glDrawArrays(gl.GL_POINTS, first, 1)

    return drawing


@pytest.mark.parametrize("before", [0, 3, 40])
def test_the_first_differing_draw_is_named_even_if_it_was_drawn_over(before):
    error = mismatch(covered_then_repeated(before))
    assert (error.draw_number, error.pixel, error.is_first) == (before, (2, 1), True)


def test_past_the_limit_a_mismatch_says_that_it_may_not_be_the_first(monkeypatch):
    monkeypatch.setattr(checked, "_MOST_STEPS", 4)
    error = mismatch(covered_then_repeated(3))
    assert (error.draw_number, error.is_first) == (14, False)
    assert "An earlier difference may have been drawn over." in str(error)


def test_while_tracing_a_mismatch_names_its_line():
    def drawing():
        for _ in range(2):
            gl.glDrawArrays(gl.GL_POINTS, 0, 1)
        gl.glDrawArrays(gl.GL_POINTS, 2, 1)

    line = this_line() - 2
    error = mismatch(drawing, trace=str)
    assert error.draw_number == 2
    assert str(error).endswith(f"The call is glDrawArrays at test_mismatch.py:{line}.")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_holds_the_images_the_state_and_the_shaders_as_text(tmp_path):
    mismatch(lambda: gl.glDrawArrays(gl.GL_POINTS, 2, 1)).save(tmp_path / "page.html")
    page = Page((tmp_path / "page.html").read_text(encoding="utf-8"))
    for expected in (HOSTILE, "gl_Position = position;", "GL_POINTS", "depth test", "draw 0"):
        assert expected in page.text
    assert not {"script", "link"} & {tag for tag, _ in page.tags}

    sources = [attributes["src"] for _, attributes in page.tags if "src" in attributes]
    files = [b64decode(source.removeprefix("data:image/png;base64,")) for source in sources]
    pixels = [np.asarray(Image.open(io.BytesIO(file)))[2, 2, :3].tolist() for file in files]
    assert pixels == [[0, 0, 0], [255, 255, 255], [255, 0, 200]]
