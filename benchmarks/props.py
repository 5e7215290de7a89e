"""Programs, geometry and textures that the benchmarks share."""

import math
from functools import lru_cache
from pathlib import Path

import numpy as np

from glsim import matrices
from glsim.matrices import Matrix
from glsim.scene import shapes
from glsim.scene.model import Geometry, Texture
from glsim.scene.objects import GL, Program
from glsim.scene.vectors import Floats

_SHADERS = Path(__file__).parent / "shaders"


def source(name: str) -> str:
    return (_SHADERS / name).read_text(encoding="utf-8")


def use_program(gl: GL, vertex: str, fragment: str) -> Program:
    program = Program(gl, source(vertex), source(fragment))
    program.use()
    return program


def clear(gl: GL) -> None:
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)


def framebuffer(gl: GL, size: tuple[int, int], samples: int) -> int:
    """Binds a new one, with float depth."""
    name = int(gl.glGenFramebuffers(1))
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, name)
    for attachment, storage in (
        (gl.GL_COLOR_ATTACHMENT0, gl.GL_RGBA8),
        (gl.GL_DEPTH_STENCIL_ATTACHMENT, gl.GL_DEPTH32F_STENCIL8),
    ):
        buffer = gl.glGenRenderbuffers(1)
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
        gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, storage, *size)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)
    return name


def random(*shape: int) -> Floats:
    """From 0 to 1, and the same for both sides."""
    return np.random.default_rng(shape).random(shape)


def placements(count: int) -> list[list[float]]:
    """For each small draw: x, y, z and a shade of red."""
    return (random(count, 4) * [2, 2, 1, 1] - [1, 1, 0, 0]).tolist()


def camera(size: tuple[int, int], distance: float) -> Matrix:
    return matrices.multiply(
        matrices.perspective(40.0, size[0] / size[1], distance / 4, distance * 2),
        matrices.translation(0.0, 0.0, -distance),
    )


@lru_cache(maxsize=1)
def knot(triangles: int) -> Geometry:
    around = max(round(math.sqrt(triangles / 20)), 3)
    shape = shapes.torus_knot(2, 3, 0.3, triangles // (2 * around), around)
    return Geometry(shape.triangles, shape.positions, shape.normals)


def quads(centers: Floats, half_size: tuple[float, float], colors: Floats) -> Geometry:
    """Rectangles in clip space, in one array. `colors` has a row for each corner."""
    corners = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
    points = (centers[:, None] + (corners * 2 - 1) * half_size).reshape(-1, 2)
    positions = np.pad(points, ((0, 0), (0, 1)))
    triangles = (np.arange(len(centers))[:, None] * 4 + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    return Geometry(triangles, positions, positions, np.tile(corners, (len(centers), 1)), colors)


def blobs(size: int, colors: Floats) -> Texture:
    """Smooth patches between two RGBA colours, so that the mipmap level matters little."""
    wave = (1 - shapes.arc(size)[1][:-1]) / 2
    weight = (wave[:, None] * wave)[..., None]
    return Texture(np.rint(255 * (colors[0] + weight * (colors[1] - colors[0]))).astype(np.uint8))
