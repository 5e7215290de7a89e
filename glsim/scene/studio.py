"""Draws a model under lights that move with the camera, from one view or from many."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glsim import matrices
from glsim.matrices import Matrix, Vector
from glsim.scene import stacked
from glsim.scene.model import Alpha, Geometry, Model, Part
from glsim.scene.objects import GL, Program, VertexArray, shader_source, upload_texture
from glsim.scene.orbit import Orbit, framing
from glsim.scene.stacked import Stack
from glsim.scene.views.scene import Scene

type Images = dict[str, NDArray[Any]]  # one view's outputs, by name

BACKGROUND = (0.16, 0.18, 0.22, 1.0)
_COLOR_LOCATION = 3
_INVISIBLE = 1 / 512  # a blended fragment with less alpha changes no byte, and is no surface
_PIXELS_PER_STROKE = 540  # lines and points grow with the picture, so supersampling keeps them
_MAX_MATRICES = 2**18  # parts times views, in one recording: 50 MB
_UNTURNED: Stack = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True, eq=False)
class _Draw:
    label: int
    part: Part
    program: Program
    vertices: VertexArray
    origin: Vector  # of the uploaded vertices, in the geometry's coordinates
    texture: int | None

    def placement(self, view: Stack, projection: Matrix) -> dict[str, Stack]:
        """The uniforms that depend on the camera. Lines and points are lit as if they faced it."""
        to_eye = stacked.product(view, self.part.transform)
        to_eye = stacked.product(to_eye, matrices.translation(*self.origin))
        normals = _UNTURNED
        if self.part.geometry.is_surface:
            # A view only turns and moves, so it acts on normals as on any direction.
            to_world = matrices.normal_matrix(self.part.transform)
            columns = to_world[0:3], to_world[3:6], to_world[6:9]
            normals = tuple(matrices.dot(view[row::4], c) for c in columns for row in range(3))
        return {"to_clip": stacked.product(projection, to_eye), "normal_to_eye": normals}


class Studio:
    """A model, uploaded to the current context. What its parts share is uploaded once."""

    def __init__(
        self, gl: GL, model: Model, *, wireframe: bool = False, elevation: float = 20.0
    ) -> None:
        self._gl = gl
        self._model = model
        self._wireframe = wireframe
        self._elevation = elevation
        program = cache(self._program)
        origin = cache(_local_origin)
        vertices = cache(
            lambda shape: VertexArray(gl, replace(shape, positions=shape.positions - origin(shape)))
        )
        texture = cache(lambda texture: texture and upload_texture(gl, texture))
        draws = [
            _Draw(
                label,
                part,
                program(part.material.texture is not None, part.material.alpha is not Alpha.OPAQUE),
                vertices(part.geometry),
                origin(part.geometry),
                texture(part.material.texture),
            )
            for label, part in enumerate(model.parts, 1)
        ]
        self._blended = [draw for draw in draws if draw.part.material.alpha is Alpha.BLEND]
        # Neighbouring draws with one program share their dispatches.
        self._opaque = sorted(
            (draw for draw in draws if draw.part.material.alpha is not Alpha.BLEND),
            key=lambda draw: draw.program.name,
        )
        ids = {node: number for number, node in enumerate(model.nodes, 1)}
        self._ids = np.array([0, *(ids[part.node] for part in model.parts)], np.int32)  # by label

    def camera(self, aspect: float) -> Orbit:
        return framing(self._model, aspect, pitch=self._elevation)

    def draw(self, width: int, height: int, camera: Orbit, time: float = 0.0) -> None:
        self._draw_frame(width, height, camera, lambda label: None, depth_of_glass=False)

    def draw_views(
        self, width: int, height: int, cameras: Sequence[Orbit], outputs: Sequence[str]
    ) -> Iterator[Images]:
        """Each view in turn, with the colour that `draw` gives. The context has the size given.

        The cameras differ only in their angles. Depth and segmentation are those of the nearest
        surface, transparent or not, and an id is a place in `Model.nodes`, from 1.
        """
        step = max(_MAX_MATRICES // len(self._model.parts), 1)
        # A scene's draws have one order, so it serves the neighbouring views that share that.
        for _, group in groupby(cameras, self._back_to_front):
            run = list(group)
            with Scene() as scene:
                measured = list(outputs) != ["color"]
                self._draw_frame(width, height, run[0], scene.label, depth_of_glass=measured)
            for start in range(0, len(run), step):
                yield from self._replay(scene, width / height, run[start : start + step], outputs)

    def _replay(
        self, scene: Scene, aspect: float, cameras: Sequence[Orbit], outputs: Sequence[str]
    ) -> Iterator[Images]:
        views = tuple(np.transpose([camera.view() for camera in cameras]))
        projection = _projection(cameras[0], aspect)
        values = {
            (name, draw.label): _as_array(matrix, len(cameras))
            for draw in self._opaque + self._blended
            for name, matrix in draw.placement(views, projection).items()
        }
        lens = stacked.to_array(projection)
        for chunk in scene.render_chunks(values, outputs, depth_projection=lens):
            for index in range(len(chunk.indices)):
                images = {name: getattr(chunk, name)[index] for name in outputs}
                if "segmentation" in images:
                    images["segmentation"] = self._ids[images["segmentation"]]
                yield images

    def _back_to_front(self, camera: Orbit) -> list[_Draw]:
        view = camera.view()

        def depth(draw: _Draw) -> float:
            center = matrices.transform_point(draw.part.transform, draw.part.geometry.center)
            return matrices.transform_point(view, center)[2]

        return sorted(self._blended, key=depth)

    def _draw_frame(
        self,
        width: int,
        height: int,
        camera: Orbit,
        label: Callable[[int], None],
        *,
        depth_of_glass: bool,
    ) -> None:
        gl = self._gl
        view, projection = camera.view(), _projection(camera, width / height)

        def draw_all(draws: list[_Draw]) -> None:
            for draw in draws:
                label(draw.label)
                self._draw_part(draw, view, projection)

        gl.glViewport(0, 0, width, height)
        gl.glClearColor(*BACKGROUND)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glVertexAttrib4f(_COLOR_LOCATION, 1.0, 1.0, 1.0, 1.0)
        stroke = max(min(width, height) // _PIXELS_PER_STROKE, 1)
        gl.glLineWidth(stroke)
        gl.glPointSize(2 * stroke)
        if self._wireframe:
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_LINE)
        draw_all(self._opaque)

        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glDepthMask(gl.GL_FALSE)
        draw_all(self._back_to_front(camera))
        gl.glDepthMask(gl.GL_TRUE)
        gl.glDisable(gl.GL_BLEND)
        if depth_of_glass:
            gl.glColorMask(False, False, False, False)
            draw_all(self._blended)
            gl.glColorMask(True, True, True, True)

        if self._wireframe:
            gl.glPolygonMode(gl.GL_FRONT_AND_BACK, gl.GL_FILL)
        gl.glLineWidth(1)
        gl.glPointSize(1)
        gl.glFrontFace(gl.GL_CCW)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glDisable(gl.GL_DEPTH_TEST)

    def _program(self, textured: bool, masked: bool) -> Program:
        defines = ["TEXTURED"] * textured + ["MASKED"] * masked
        return Program(
            self._gl,
            shader_source("studio.vert", defines=defines),
            shader_source("studio.frag", defines=defines),
        )

    def _draw_part(self, draw: _Draw, view: Matrix, projection: Matrix) -> None:
        gl, material = self._gl, draw.part.material
        is_blended = material.alpha is Alpha.BLEND
        draw.program.use(
            **draw.placement(view, projection),
            material_color=material.color,
            alpha_cutoff=_INVISIBLE if is_blended else material.alpha_cutoff,
            least_alpha=0.0 if is_blended else 1.0,
        )
        if draw.texture is not None:
            gl.glBindTexture(gl.GL_TEXTURE_2D, draw.texture)
        gl.glFrontFace(gl.GL_CW if matrices.determinant(draw.part.transform) < 0 else gl.GL_CCW)
        if material.double_sided and is_blended and draw.part.geometry.is_surface:
            # The far side of a transparent shell goes under its near side.
            gl.glEnable(gl.GL_CULL_FACE)
            gl.glCullFace(gl.GL_FRONT)
            draw.vertices.draw()
            gl.glCullFace(gl.GL_BACK)
        elif material.double_sided or self._wireframe:
            gl.glDisable(gl.GL_CULL_FACE)
        else:
            gl.glEnable(gl.GL_CULL_FACE)
        draw.vertices.draw()


def _projection(camera: Orbit, aspect: float) -> Matrix:
    """Scaling clip space moves nothing, and brings a model of any size within binary32."""
    return tuple(entry / camera.distance for entry in camera.projection(aspect))


def _as_array(m: Stack, count: int) -> NDArray[np.float64]:
    """`count` matrices of 3×3 or 4×4, by row and then by column."""
    side = math.isqrt(len(m))
    entries = np.array([np.broadcast_to(entry, count) for entry in m])
    return entries.reshape(side, side, count).T


def _local_origin(geometry: Geometry) -> Vector:
    """A geometry far from its origin, as in a survey, would lose its detail in binary32.

    Any other stays where it is, so that vertices which two parts share stay equal.
    """
    size = np.ptp(geometry.positions, axis=0).max()
    return geometry.center if max(map(abs, geometry.center)) > 256 * size else (0.0, 0.0, 0.0)
