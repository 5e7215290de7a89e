"""Draws a model under lights that move with the camera."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from glsim import matrices
from glsim.matrices import Matrix, Vector
from glsim.scene.model import Alpha, Geometry, Model, Part
from glsim.scene.objects import GL, Program, VertexArray, shader_source, upload_texture
from glsim.scene.orbit import Orbit, framing

BACKGROUND = (0.16, 0.18, 0.22, 1.0)
_COLOR_LOCATION = 3


@dataclass(frozen=True)
class _Draw:
    part: Part
    program: Program
    vertices: VertexArray
    origin: Vector  # of the uploaded vertices, in the geometry's coordinates
    texture: int | None


class Studio:
    """A model, uploaded to the current context. What its parts share is uploaded once."""

    def __init__(self, gl: GL, model: Model) -> None:
        self._gl = gl
        self._model = model
        program = cache(self._program)
        origin = cache(_local_origin)
        vertices = cache(
            lambda shape: VertexArray(gl, replace(shape, positions=shape.positions - origin(shape)))
        )
        texture = cache(lambda texture: texture and upload_texture(gl, texture))
        draws = [
            _Draw(
                part,
                program(part.material.texture is not None, part.material.alpha is Alpha.MASK),
                vertices(part.geometry),
                origin(part.geometry),
                texture(part.material.texture),
            )
            for part in model.parts
        ]
        self._blended = [draw for draw in draws if draw.part.material.alpha is Alpha.BLEND]
        # Neighbouring draws with one program share their dispatches.
        self._opaque = sorted(
            (draw for draw in draws if draw.part.material.alpha is not Alpha.BLEND),
            key=lambda draw: draw.program.name,
        )

    def camera(self, aspect: float) -> Orbit:
        return framing(self._model, aspect)

    def draw(self, width: int, height: int, camera: Orbit, time: float = 0.0) -> None:
        gl = self._gl
        view, projection = camera.view(), camera.projection(width / height)
        # Scaling clip space moves nothing, and brings a model of any size within binary32.
        projection = tuple(entry / camera.distance for entry in projection)
        gl.glViewport(0, 0, width, height)
        gl.glClearColor(*BACKGROUND)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glVertexAttrib4f(_COLOR_LOCATION, 1.0, 1.0, 1.0, 1.0)
        for draw in self._opaque:
            self._draw_part(draw, view, projection)

        def depth(draw: _Draw) -> float:
            center = matrices.transform_point(draw.part.transform, draw.part.geometry.center)
            return matrices.transform_point(view, center)[2]

        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        gl.glDepthMask(gl.GL_FALSE)
        for draw in sorted(self._blended, key=depth):
            self._draw_part(draw, view, projection)
        gl.glDepthMask(gl.GL_TRUE)
        gl.glFrontFace(gl.GL_CCW)
        for capability in (gl.GL_BLEND, gl.GL_CULL_FACE, gl.GL_DEPTH_TEST):
            gl.glDisable(capability)

    def _program(self, textured: bool, masked: bool) -> Program:
        defines = ["TEXTURED"] * textured + ["MASKED"] * masked
        return Program(
            self._gl,
            shader_source("studio.vert", defines=defines),
            shader_source("studio.frag", defines=defines),
        )

    def _draw_part(self, draw: _Draw, view: Matrix, projection: Matrix) -> None:
        gl, material = self._gl, draw.part.material
        to_eye = matrices.multiply(view, draw.part.transform, matrices.translation(*draw.origin))
        draw.program.use(
            to_clip=matrices.multiply(projection, to_eye),
            normal_to_eye=matrices.normal_matrix(to_eye),
            material_color=material.color,
            alpha_cutoff=material.alpha_cutoff,
            least_alpha=0.0 if material.alpha is Alpha.BLEND else 1.0,
        )
        if draw.texture is not None:
            gl.glBindTexture(gl.GL_TEXTURE_2D, draw.texture)
        gl.glFrontFace(gl.GL_CW if matrices.determinant(to_eye) < 0 else gl.GL_CCW)
        if material.double_sided and material.alpha is Alpha.BLEND:
            # The far side of a transparent shell goes under its near side.
            gl.glEnable(gl.GL_CULL_FACE)
            gl.glCullFace(gl.GL_FRONT)
            draw.vertices.draw()
            gl.glCullFace(gl.GL_BACK)
        elif material.double_sided:
            gl.glDisable(gl.GL_CULL_FACE)
        else:
            gl.glEnable(gl.GL_CULL_FACE)
        draw.vertices.draw()


def _local_origin(geometry: Geometry) -> Vector:
    """A geometry far from its origin, as in a survey, would lose its detail in binary32.

    Any other stays where it is, so that vertices which two parts share stay equal.
    """
    size = np.ptp(geometry.positions, axis=0).max()
    return geometry.center if max(map(abs, geometry.center)) > 256 * size else (0.0, 0.0, 0.0)
