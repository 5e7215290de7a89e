"""`glsim view`."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from glsim.cli.messages import complain
from glsim.cli.options import DeviceOption, SamplesOption, SizeOption


def view(
    model: Path | None = None,
    /,
    *,
    size: Annotated[SizeOption | None, Parameter(show_default=False)] = None,
    samples: SamplesOption = 1,
    up: Literal["y", "z"] | None = None,
    backend: Literal["compute", "reference", "checked"] | None = None,
    device: DeviceOption = None,
    paused: bool = False,
    no_vsync: bool = False,
) -> None:
    """Open a model file or the demo scenes in a window, with an inspector.

    Parameters
    ----------
    model
        A glTF 2, GLB, OBJ, PLY or STL file. Without one, the demo scenes are shown.
    up
        The model's upward axis. The default is z for STL, and otherwise y.
    backend
        What draws. The default is compute, or the reference where there is no OpenGL 4.3.
    paused
        Start with the animation stopped.
    no_vsync
        Draw as fast as possible, without waiting for the display.
    """
    from glsim.viewer.app import Viewer
    from glsim.viewer.window import Window

    device = None if backend == "reference" else device
    with Window(vsync=not no_vsync, backend=backend, device=device, samples=samples) as window:
        viewer = Viewer(window, size, up, complain)
        viewer.run(model, paused)
