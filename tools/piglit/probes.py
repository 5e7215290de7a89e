"""The commands that compare pixels with what a test expects. Each reads only its own pixels."""

from collections.abc import Sequence

import numpy as np

from tools.piglit.outcomes import Failure
from tools.piglit.session import Session, command


@command("tolerance")
def tolerance(session: Session, *rgba: str) -> None:
    session.tolerance = np.array(rgba, float)


@command("probe rect rgba", channels=4)
def probe_rectangle(
    session: Session, *values: str | float, channels: int, format: str = "RGBA"
) -> None:
    x, y, width, height = (int(float(value)) for value in values[:4])
    expected = np.array(values[4 : 4 + channels], float)
    pixels = np.full((height, width, 4 if format == "RGBA" else 1), np.nan, np.float32)
    session.gl.glReadPixels(x, y, width, height, session.enum(format), session.gl.GL_FLOAT, pixels)
    close = np.abs(pixels[..., :channels] - expected) <= session.tolerance[:channels]
    if not close.all():
        row, column, _ = np.argwhere(~close)[0]
        found = " ".join(f"{value:.3g}" for value in pixels[row, column, :channels])
        raise Failure(f"pixel ({x + column}, {y + row}) is {found}")


@command("probe rgb", channels=3)
@command("probe rgba", channels=4)
def probe_pixel(session: Session, x: str | int, y: str | int, *color: str, channels: int) -> None:
    probe_rectangle(session, x, y, 1, 1, *color, channels=channels)


@command("probe depth")
def probe_depth(session: Session, x: str, y: str, depth: str) -> None:
    probe_rectangle(session, x, y, 1, 1, depth, channels=1, format="DEPTH_COMPONENT")


@command("probe all rgb", channels=3)
@command("probe all rgba", channels=4)
@command("probe warn all rgba", channels=4)  # piglit only warns, but here it fails
def probe_all(session: Session, *color: str, channels: int) -> None:
    probe_rectangle(session, 0, 0, *session.script.size, *color, channels=channels)


@command("relative probe rgb", channels=3)
@command("relative probe rgba", channels=4)
def probe_relative_pixel(session: Session, *values: str, channels: int) -> None:
    x, y = _in_pixels(session, values[:2])
    x, y = min(x, session.width - 1), min(y, session.height - 1)
    probe_pixel(session, x, y, *values[2:], channels=channels)


@command("relative probe rect rgb", channels=3)
def probe_relative_rectangle(session: Session, *values: str, channels: int) -> None:
    probe_rectangle(session, *_in_pixels(session, values[:4]), *values[4:], channels=channels)


def _in_pixels(session: Session, fractions: Sequence[str]) -> list[int]:
    """piglit multiplies in binary32, which decides the pixel when the product is nearly whole."""
    sides = np.array(session.script.size * (len(fractions) // 2), np.float32)
    return [int(value) for value in np.array(fractions, np.float32) * sides]
