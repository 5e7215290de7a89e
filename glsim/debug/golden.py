"""Exact comparison with a saved image, and what a failure leaves behind."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image as Pillow

from glsim.debug.mismatch import Mismatch
from glsim.debug.page import mismatch_pictures, page
from glsim.debug.pictures import Picture, difference, opaque, png
from glsim.whole_files import write_whole


def to_picture(image: ArrayLike) -> Picture:
    """Grey and RGB become RGBA, as they do when a file is read."""
    array = np.asarray(image)
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if array.dtype != np.uint8 or not is_picture or not array.size:
        raise TypeError(
            f"The image is {array.dtype} of shape {array.shape}, but must be uint8 of shape "
            "(height, width), (height, width, 3) or (height, width, 4)."
        )
    return np.asarray(Pillow.fromarray(array).convert("RGBA"))


def read_golden(path: Path) -> Picture:
    with Pillow.open(path) as image:
        return np.asarray(image.convert("RGBA"))


def find_fault(actual: Picture, golden: Path, evidence: Path | None) -> str | None:
    """What is wrong, if anything. Then the pictures and a page go into the folder `evidence`."""
    pictures, pixel = {"Actual": actual}, None
    try:
        expected = pictures["Golden"] = read_golden(golden)
    except FileNotFoundError:
        fault = f"There is no golden image at {golden}."
    except OSError as error:
        fault = f"The golden image {golden} cannot be read: {error}."
    else:
        if expected.shape != actual.shape:
            ours, theirs = (f"{each.shape[1]}×{each.shape[0]}" for each in (actual, expected))
            fault = f"The image is {ours}, but {golden} is {theirs}."
        elif (differs := (actual != expected).any(axis=-1)).any():
            y, x = map(int, np.unravel_index(differs.argmax(), differs.shape))
            pictures["Difference"], pixel = difference(expected, differs), (x, y)
            fault = (
                f"{differs.sum()} of {differs.size} pixels differ from {golden}. The first, "
                f"{pixel} from the top left, is {tuple(actual[y, x].tolist())}, and should be "
                f"{tuple(expected[y, x].tolist())}."
            )
        else:
            return None
    if evidence:
        shown = {name: opaque(picture) for name, picture in pictures.items()}
        _leave(evidence, pictures, page(f"{golden.name} does not match", fault, shown, pixel))
    return fault


def write_golden(actual: Picture, golden: Path) -> None:
    golden.parent.mkdir(parents=True, exist_ok=True)
    write_whole(golden, png(actual))


def leave_mismatch(error: Mismatch, evidence: Path) -> None:
    _leave(evidence, mismatch_pictures(error), error.html())


def _leave(folder: Path, pictures: dict[str, Picture], html: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in ("golden.png", "difference.png"):  # which this failure may not have
        (folder / stale).unlink(missing_ok=True)
    for name, picture in pictures.items():
        write_whole(folder / f"{name.lower()}.png", png(picture))
    write_whole(folder / "report.html", html.encode(errors="backslashreplace"))
