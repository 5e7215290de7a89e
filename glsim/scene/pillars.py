"""A field of hexagonal pillars that a wave runs through, under a low sun.

It shows a vertex shader that moves the geometry, and a shadow map with hardware-style filtering.
"""

import math
from dataclasses import replace

import numpy as np

from glsim.matrices import Matrix, multiply, orthographic, scaling, translation
from glsim.scene import shapes
from glsim.scene.model import Geometry
from glsim.scene.normals import face_normals
from glsim.scene.objects import GL, Program, VertexArray, shader_source
from glsim.scene.orbit import Orbit

_RINGS = 7
_RADIUS = 0.54  # of a pillar, whose neighbours are 1 away
_REACH = _RINGS + 2.0
_SUN = Orbit((0.0, 0.8, 0.0), 2 * _REACH, _REACH, yaw=-62.0, pitch=33.0)
_LARGEST_MAP = 1024
_BACKGROUND = (0.075, 0.085, 0.12, 1.0)


class Pillars:
    def __init__(self, gl: GL) -> None:
        self._gl = gl
        self._caster = Program(
            gl, shader_source("pillars.vert"), shader_source("pillars_depth.frag")
        )
        self._lit = Program(
            gl, shader_source("pillars.vert", defines=["LIT"]), shader_source("pillars.frag")
        )
        self._field = VertexArray(gl, _field())
        self._shadows = gl.glGenTextures(1)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._shadows)
        for name, value in (
            (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR),
            (gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE),
            (gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE),
            (gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE),
        ):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, name, value)

    def camera(self, aspect: float) -> Orbit:
        distance = 25.0 * max(1.0, 1.35 / aspect)
        return Orbit((0.0, 0.1, 0.0), distance, _REACH, yaw=12.0, pitch=33.0, lowest_pitch=0.0)

    def draw(self, width: int, height: int, camera: Orbit, time: float = 0.0) -> None:
        gl = self._gl
        phase = math.fmod(1.6 * time, math.tau)
        lens = orthographic(-8.0, 8.0, -6.0, 6.0, _REACH, 3 * _REACH)
        world_to_sun = multiply(lens, _SUN.view())
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        self._draw_shadow_map(
            min(width, _LARGEST_MAP), min(height, _LARGEST_MAP), world_to_sun, phase
        )

        gl.glViewport(0, 0, width, height)
        gl.glClearColor(*_BACKGROUND)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        self._lit.use(
            world_to_clip=multiply(camera.projection(width / height), camera.view()),
            world_to_map=multiply(translation(0.5, 0.5, 0.5), scaling(0.5, 0.5, 0.5), world_to_sun),
            sun=replace(_SUN, target=(0.0, 0.0, 0.0), distance=1.0).eye,
            phase=phase,
        )
        self._field.draw()
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glDisable(gl.GL_DEPTH_TEST)

    def _draw_shadow_map(self, width: int, height: int, world_to_sun: Matrix, phase: float) -> None:
        """The sun's view is drawn in the window's own depth buffer, and copied from there."""
        gl = self._gl
        gl.glViewport(0, 0, width, height)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glColorMask(False, False, False, False)
        self._caster.use(world_to_clip=world_to_sun, phase=phase)
        self._field.draw()
        gl.glColorMask(True, True, True, True)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._shadows)
        gl.glCopyTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_DEPTH_COMPONENT24, 0, 0, width, height, 0)


def _field() -> Geometry:
    """Flat-shaded pillars of height 1. A vertex's texture coordinates are its pillar's x and z."""
    grid = shapes.revolved(np.array([_RADIUS, _RADIUS, 0.0]), np.array([0.0, 1.0, 1.0]), 6)
    rough = shapes.sheet(grid, grid)
    # The last row of the grid is one point, so half of the triangles that touch it are empty.
    faces = np.concatenate([rough.triangles[:12], rough.triangles[12::2]])
    corners = rough.positions[faces.ravel()]
    normals = np.repeat(face_normals(rough.positions, faces), 3, axis=0)
    steps = range(-_RINGS, _RINGS + 1)
    centers = np.array(
        [(q + r / 2, r * math.sqrt(0.75)) for q in steps for r in steps if abs(q + r) <= _RINGS]
    )
    return Geometry(
        np.arange(len(centers) * len(corners)).reshape(-1, 3),
        np.tile(corners, (len(centers), 1)),
        np.tile(normals, (len(centers), 1)),
        np.repeat(centers, len(corners), axis=0),
    )
