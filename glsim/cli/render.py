"""`glsim render`."""

from functools import partial
from pathlib import Path
from typing import Literal

from glsim.cli.messages import complain, say
from glsim.cli.options import DeviceOption, OutputOption, Size, SizeOption, SupersampleOption

_SIZE = Size(1920, 1080)


def render(
    model: Path,
    /,
    *,
    output: OutputOption,
    size: SizeOption = _SIZE,
    supersample: SupersampleOption = 1,
    up: Literal["y", "z"] | None = None,
    backend: Literal["compute", "reference"] | None = None,
    device: DeviceOption = None,
    check: bool = False,
) -> None:
    """Frame a model file, and draw it lit and textured.

    Parameters
    ----------
    model
        A glTF 2, GLB, OBJ, PLY or STL file.
    up
        The model's upward axis. The default is z for STL, and otherwise y.
    backend
        What draws. The default is compute, or the reference where there is no OpenGL 4.3.
    check
        Draw on both backends, and fail unless every byte is equal.
    """
    from glsim.cli.output import ImageFile
    from glsim.cli.picture import Picture
    from glsim.scene.files import load_model
    from glsim.scene.studio import BACKGROUND, Studio

    file = ImageFile(output)
    picture = Picture(size, supersample, device)
    loaded = load_model(model, up)
    for warning in loaded.warnings:
        complain(f"Warning about {model}: {warning}.")
    studio = partial(Studio, model=loaded)
    frame = picture.draw_checked(studio) if check else picture.draw(studio, backend)
    if (frame["colour"] == [round(255 * channel) for channel in BACKGROUND]).all():
        complain(f"Warning about {model}: its triangles face away, or cover no pixel.")
    file.write(picture.image(frame))
    say(f"Wrote {output}")
