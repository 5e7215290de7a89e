"""Options that several commands take."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from cyclopts import Parameter, Token, validators

from glsim.errors import Error
from glsim.pipeline.limits import MAX_TARGET_SIZE

MAX_VIEWS = 1_000_000  # of one model


class Misuse(Error):
    """The arguments contradict each other."""


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


def _parse_size(_: type, tokens: Sequence[Token]) -> Size:
    parsed = re.fullmatch(r"(\d{1,9}) *[xX×*,] *(\d{1,9})", tokens[0].value.strip())
    if not parsed:
        raise ValueError("A size is a width and a height in pixels, such as 1920x1080.")
    size = Size(int(parsed[1]), int(parsed[2]))
    if not 1 <= min(size) <= max(size) <= MAX_TARGET_SIZE:
        raise ValueError(f"The width and the height must be from 1 to {MAX_TARGET_SIZE}.")
    return size


SizeOption = Annotated[
    Size,
    Parameter(
        converter=_parse_size,
        n_tokens=1,
        accepts_keys=False,
        metavar="WIDTHxHEIGHT",
        show_default=str,
        help="The picture's size in pixels.",
    ),
]
OutputOption = Annotated[
    Path, Parameter(alias="-o", help="The image to write: PNG, JPEG, WebP, BMP or TIFF.")
]
SupersampleOption = Annotated[
    int,
    Parameter(
        validator=validators.Number(gte=1, lte=8),
        help="Smooths edges by drawing this many times wider and higher, then averaging.",
    ),
]
SamplesOption = Annotated[
    Literal[1, 4],
    Parameter(help="4 smooths edges by multisampling, which shades each pixel only once."),
]
DeviceOption = Annotated[
    int | None,
    Parameter(
        validator=validators.Number(gte=0),
        help="A number from `glsim info`. The default is the best device.",
    ),
]
