"""`glsim render`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter, validators

from glsim.cli.messages import complain, say
from glsim.cli.options import (
    MAX_VIEWS,
    DeviceOption,
    Misuse,
    SamplesOption,
    Size,
    SizeOption,
    SupersampleOption,
)

if TYPE_CHECKING:
    from glsim.cli.job.tasks import Look
    from glsim.cli.picture import Backend, Picture

_SIZE = Size(1920, 1080)
_VIDEO_VIEWS = 120


def render(
    models: list[Path],
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    size: SizeOption = _SIZE,
    supersample: SupersampleOption = 1,
    samples: SamplesOption = 1,
    views: Annotated[
        int | None, Parameter(validator=validators.Number(gte=1, lte=MAX_VIEWS))
    ] = None,
    elevation: Annotated[float, Parameter(validator=validators.Number(gte=-90, lte=90))] = 20.0,
    up: Literal["y", "z"] | None = None,
    wireframe: bool = False,
    depth: bool = False,
    segmentation: bool = False,
    video: bool = False,
    overwrite: bool = False,
    backend: Literal["compute", "reference"] | None = None,
    device: DeviceOption = None,
    ray: Annotated[str | None, Parameter(metavar="ADDRESS")] = None,
    check: bool = False,
) -> None:
    """Frame model files, and draw them lit and textured: one picture, a video or a data set.

    Parameters
    ----------
    models
        glTF 2, GLB, OBJ, PLY or STL files, or folders to search for them.
    output
        An image (PNG, JPEG, WebP, BMP or TIFF), an MP4 video, or a folder, which gets each model's
        images and cameras. Running a job again resumes it.
    views
        How many cameras stand around each model. The default is 1, or 120 for a video.
    elevation
        The cameras' angle above the horizon, in degrees.
    up
        The model's upward axis. The default is z for STL, and otherwise y.
    wireframe
        Draw the edges of the triangles.
    depth
        Also write each view's depth, as float32 in the model's units.
    segmentation
        Also write each view's node ids, and the nodes' names.
    video
        Also write each model's views as a turntable video.
    overwrite
        Replace what a job with other options, or of another model, left in the folder.
    backend
        What draws. The default is compute, or the reference where there is no OpenGL 4.3.
    ray
        Spread the job over the GPUs of the Ray cluster at HOST:PORT, or at "auto".
    check
        Draw on both backends, and fail unless every byte is equal.
    """
    from glsim.cli.job.run import Job
    from glsim.cli.job.tasks import Look, Wanted
    from glsim.cli.output import FORMATS
    from glsim.cli.picture import Picture

    picture = Picture(size, supersample, device, samples)
    suffix = "" if output.is_dir() else output.suffix.lower()
    video = video or suffix == ".mp4"
    views = views or (_VIDEO_VIEWS if video else 1)
    look = Look(*size, supersample, views, elevation, up, wireframe, samples)
    if ray is not None and device is not None:
        raise Misuse("--device does not go with --ray, which uses every device of the cluster.")
    beyond_one_file = {
        "several models": len(models) > 1 or models[0].is_dir(),
        "--depth": depth,
        "--segmentation": segmentation,
    }
    if suffix != ".mp4":
        beyond_one_file |= {"--video": video, "--views": views > 1, "--ray": ray is not None}
    need = next((name for name, is_asked in beyond_one_file.items() if is_asked), None)
    if need and suffix in (*FORMATS, ".mp4"):
        raise Misuse(f"With {need}, the output must be a folder, but {output} names one file.")

    if suffix not in ("", ".mp4") and not need:
        _draw_picture(models[0], output, look, picture, backend, check)
        return
    wanted = Wanted(depth, segmentation, video)
    job = Job(look, wanted, overwrite, "checked" if check else backend, device, ray)
    if suffix == ".mp4":
        job.make_video(models[0], output)
    else:
        job.fill_folder(models, output)


def _draw_picture(
    path: Path,
    output: Path,
    look: "Look",
    picture: "Picture",
    backend: "Backend | None",
    check: bool,
) -> None:
    from glsim.cli.output import ImageFile
    from glsim.cli.picture import NOTHING_SHOWS, is_blank
    from glsim.scene.files import load_model
    from glsim.scene.studio import Studio

    file = ImageFile(output)
    model = load_model(path, look.up)
    for warning in model.warnings:
        complain(f"Warning about {path}: {warning}.")
    studio = partial(Studio, model=model, wireframe=look.wireframe, elevation=look.elevation)
    frame = picture.draw_checked(studio) if check else picture.draw(studio, backend)
    if is_blank(frame["colour"]):
        complain(f"Warning about {path}: {NOTHING_SHOWS}.")
    file.write(picture.image(frame))
    say(f"Wrote {output}")
