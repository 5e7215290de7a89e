"""`glsim demo`."""

from pathlib import Path

from glsim.cli.messages import say
from glsim.cli.options import DeviceOption, OutputOption, Size, SizeOption, SupersampleOption

_SIZE = Size(1280, 640)


def demo(
    *,
    output: OutputOption = Path("demo.png"),
    size: SizeOption = _SIZE,
    supersample: SupersampleOption = 2,
    device: DeviceOption = None,
) -> None:
    """Draw a built-in scene with compute shaders, and check it against the reference."""
    from glsim.cli.output import ImageFile
    from glsim.cli.picture import Picture
    from glsim.scene.dusk import Dusk

    file = ImageFile(output)
    picture = Picture(size, supersample, device)
    file.write(picture.image(picture.draw_checked(Dusk)))
    say(f"Wrote {output}")
