"""The commands that make piglit's stock textures and set their parameters."""

import numpy as np
from numpy.typing import ArrayLike

from tools.piglit.session import Session, command

RED, GREEN, BLUE, WHITE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 1, 1)
YELLOW, MAGENTA, CYAN, BLACK = (1, 1, 0, 1), (1, 0, 1, 1), (0, 1, 1, 1), (0, 0, 0, 1)

_CUBE = [[[RED, GREEN], [BLUE, WHITE]], [[YELLOW, MAGENTA], [CYAN, BLACK]]]
_PARAMETERS = {
    "compare_func": "TEXTURE_COMPARE_FUNC",
    "depth_mode": "DEPTH_TEXTURE_MODE",
    "lod_bias": "TEXTURE_LOD_BIAS",
    "mag": "TEXTURE_MAG_FILTER",
    "min": "TEXTURE_MIN_FILTER",
}


@command("texparameter")
def parameter(session: Session, target: str, name: str, value: str) -> None:
    where = _target(session, target), session.enum(_PARAMETERS[name])
    if name == "lod_bias":
        session.gl.glTexParameterf(*where, float(value))
    else:
        session.gl.glTexParameteri(*where, session.enum(value))


@command("texture rgbw")
def rgbw(session: Session, unit: str, width: str, height: str) -> None:
    _bind(session, unit, "2D")
    _upload(session, "2D", _quarters([[RED, GREEN], [BLUE, WHITE]], int(width), int(height)))


@command("texture rgbw 1D", target="1D", texels=[RED, GREEN, BLUE, WHITE])
@command("texture rgbw 3D", target="3D", texels=_CUBE)
def rgbw_texels(session: Session, unit: str, *, target: str, texels: ArrayLike) -> None:
    _bind(session, unit, target)
    _upload(session, target, texels)


@command("texture checkerboard")
def checkerboard(session: Session, unit: str, level: str, *values: str) -> None:
    gl, (even, odd) = session.gl, np.array(values[2:], float).reshape(2, 4)
    _bind(session, unit, "2D", wrap="CLAMP_TO_BORDER")
    gl.glTexParameterfv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_BORDER_COLOR, RED)
    _upload(session, "2D", _quarters([[even, odd], [odd, even]], *map(int, values[:2])), int(level))


@command("texture miptree")
def miptree(session: Session, unit: str) -> None:
    _bind(session, unit, "2D")
    parameter(session, "2D", "min", "nearest_mipmap_nearest")
    for level, color in enumerate([RED, GREEN, BLUE, WHITE]):
        _upload(session, "2D", np.full((8 >> level, 8 >> level, 4), color), level)


@command("texture shadow1D", target="1D")
@command("texture shadow2D", target="2D")
@command("texture shadowRect", target="Rect")
def shadow(session: Session, unit: str, width: str, *height: str, target: str) -> None:
    """Depth rises from 0 in the first column to 1 in the last."""
    gl = session.gl
    _bind(session, unit, target)
    ramp = np.tile(np.linspace(0, 1, int(width))[:, None], (*map(int, height), 1, 1))
    _upload(session, target, ramp, format="DEPTH_COMPONENT")
    mode = gl.GL_COMPARE_REF_TO_TEXTURE
    gl.glTexParameteri(_target(session, target), gl.GL_TEXTURE_COMPARE_MODE, mode)
    parameter(session, target, "compare_func", "greater")


def _target(session: Session, name: str) -> int:
    return session.enum("TEXTURE_RECTANGLE" if name == "Rect" else f"TEXTURE_{name}")


def _quarters(colors: ArrayLike, width: int, height: int) -> ArrayLike:
    rows, columns = (np.arange(side) >= side // 2 for side in (height, width))
    return np.array(colors).take(rows, axis=0).take(columns, axis=1)


def _bind(session: Session, unit: str, name: str, wrap: str = "CLAMP_TO_EDGE") -> None:
    gl, target = session.gl, _target(session, name)
    gl.glActiveTexture(gl.GL_TEXTURE0 + int(unit))
    gl.glBindTexture(target, gl.glGenTextures(1))
    for axis in "STR":
        gl.glTexParameteri(target, session.enum(f"TEXTURE_WRAP_{axis}"), session.enum(wrap))
    for filter in ("min", "mag"):
        parameter(session, name, filter, "nearest")
    if not session.script.core and int(unit) < gl.glGetIntegerv(gl.GL_MAX_TEXTURE_UNITS):
        gl.glEnable(target)


def _upload(
    session: Session, name: str, texels: ArrayLike, level: int = 0, format: str = "RGBA"
) -> None:
    gl, array, layout = session.gl, np.array(texels, np.float32), session.enum(format)
    size = array.shape[-2::-1]
    upload = getattr(gl, f"glTexImage{len(size)}D")
    upload(_target(session, name), level, layout, *size, 0, layout, gl.GL_FLOAT, array)
