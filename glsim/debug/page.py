"""Self-contained HTML pages that set two images side by side. All text is escaped."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template

from glsim.debug.draws import DrawSummary, Section
from glsim.debug.mismatch import Mismatch
from glsim.debug.pictures import Picture, difference, differing, opaque, picture_of, png

_ZOOMED_PIXELS = 17


def mismatch_pictures(error: Mismatch) -> dict[str, Picture]:
    layout, differs = error.image.layout, differing(error.actual, error.expected)
    actual, expected = picture_of(error.actual, layout), picture_of(error.expected, layout)
    return {"Compute": actual, "Reference": expected, "Difference": difference(expected, differs)}


def mismatch_page(error: Mismatch) -> str:
    # Frames are often cleared to an alpha of 0.
    pictures = {name: opaque(picture) for name, picture in mismatch_pictures(error).items()}
    sections = []
    if error.draw:
        summary = DrawSummary(error.draw_number or 0, error.draw, error.origin, error.bindings)
        sections = summary.describe()
    x, y = error.pixel
    title = "The backends differ" + f" at draw {error.draw_number}" * bool(error.draw)
    return page(title, str(error), pictures, (x, len(pictures["Compute"]) - 1 - y), sections)


def page(
    title: str,
    message: str,
    pictures: Mapping[str, Picture],
    pixel: tuple[int, int] | None = None,
    sections: Sequence[Section] = (),
) -> str:
    """`pixel`, from the top left, is enlarged in pictures that are too large to show it."""
    rows = [_figures(pictures)]
    if pixel and max(max(picture.shape[:2]) for picture in pictures.values()) > 64:
        left, top = (max(middle - _ZOOMED_PIXELS // 2, 0) for middle in pixel)
        window = (slice(top, top + _ZOOMED_PIXELS), slice(left, left + _ZOOMED_PIXELS))
        close = {
            f"{name}, at the first difference": each[window] for name, each in pictures.items()
        }
        rows.append(_figures(close, "close"))
    template = Template((files("glsim.debug") / "page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title),
        message=escape(message),
        pictures="\n".join(rows),
        tables="\n".join(_tables(sections)),
        sources="\n".join(_sources(sections)),
    )


def _figures(pictures: Mapping[str, Picture], style: str = "") -> str:
    figures = [
        f'<figure><img alt="{escape(name)}" src="data:image/png;base64,'
        f'{b64encode(png(picture)).decode()}"><figcaption>{escape(name)}</figcaption></figure>'
        for name, picture in pictures.items()
    ]
    return f'<div class="pictures {style}">{"".join(figures)}</div>'


def _tables(sections: Sequence[Section]) -> Iterator[str]:
    for title, rows in sections:
        if not title.endswith(" shader"):
            cells = [f"<tr><th>{escape(name)}<td>{escape(value)}" for name, value in rows]
            yield f"<section><h2>{escape(title)}</h2><table>{''.join(cells)}</table></section>"


def _sources(sections: Sequence[Section]) -> Iterator[str]:
    for title, rows in sections:
        if title.endswith(" shader"):
            lines = "".join(f"<li>{escape(line)}\n" for line in rows[0][1].splitlines())
            yield f"<section><h2>{escape(title)}</h2><ol>{lines}</ol></section>"
