"""The demo scene: gold, glass and a gem on a polished floor at dusk.

It shows depth, a mipmapped floor, a stencil outline and transparency, with three programs.
"""

from dataclasses import dataclass, replace

import numpy as np

from glsim import matrices
from glsim.matrices import Matrix, Vector, multiply, rotation, scaling, sin_cos, translation
from glsim.scene import shapes
from glsim.scene.model import Geometry, Texture
from glsim.scene.objects import GL, Program, VertexArray, shader_source, upload_texture
from glsim.scene.orbit import Orbit

_HORIZON = 800.0  # how far away the corners of the sky and the floor are
_MIRROR = scaling(1.0, -1.0, 1.0)
_REFLECTANCE = 0.6
_REFLECTION_FADE = 0.5
_OUTLINE_SCALE = 1.06
_FINE_FROM = 600  # pixels of height
_KNOT_STEPS = ((150, 14), (100, 10), (54, 6))
_BALL_STEPS = ((36, 16), (20, 10), (14, 7))
_SHADOWS = 6  # as in dusk_floor.frag


@dataclass(frozen=True)
class _Finish:
    """The uniforms of dusk_surface.frag, in linear light."""

    matt: Vector = (0.0, 0.0, 0.0)
    polish: Vector = (0.05, 0.05, 0.05)
    glow: Vector = (0.0, 0.0, 0.0)
    opacity: float = 1.0


_GOLD = _Finish(matt=(0.3, 0.09, 0.004), polish=(1.1, 0.5, 0.085))
_PORCELAIN = _Finish(matt=(1.1, 1.0, 0.95))
_ROCK = _Finish(matt=(0.014, 0.012, 0.03), polish=(0.0, 0.0, 0.0), glow=(0.004, 0.003, 0.022))
_RUBY = _Finish(matt=(1.1, 0.015, 0.09), polish=(0.5, 0.02, 0.04))
_OUTLINE = _Finish(glow=(0.5, 4.0, 4.0))
_AQUA = _Finish(polish=(0.15, 0.2, 0.2), glow=(0.0, 0.6, 1.1), opacity=0.2)
_VIOLET = _Finish(polish=(0.2, 0.15, 0.2), glow=(0.6, 0.1, 1.8), opacity=0.2)
_LIME = _Finish(polish=(0.15, 0.2, 0.15), glow=(0.05, 1.2, 0.4), opacity=0.2)


@dataclass(frozen=True)
class _Thing:
    shape: list[VertexArray]  # ever coarser
    finish: _Finish
    center: Vector
    radius: float
    turn: Matrix = matrices.IDENTITY

    def to_world(self) -> Matrix:
        size = self.radius
        return multiply(translation(*self.center), self.turn, scaling(size, size, size))

    def shadow(self) -> tuple[float, ...]:
        """Wider and fainter the higher the thing floats, and fainter for glass."""
        x, height, z = self.center
        strength = min(self.radius / height, 1.0) * (0.4 + 0.6 * self.finish.opacity)
        return x, z, 1.5 * self.radius * height, strength


class Dusk:
    def __init__(self, gl: GL) -> None:
        self._gl = gl
        self._sky = self._program("dusk_sky.frag")
        self._floor = self._program("dusk_floor.frag")
        self._surface = self._program("dusk_surface.frag", "LIT")
        self._tiles = upload_texture(gl, _tiles())
        # The floor is the base of a tetrahedron, and the sky is its other three faces.
        base = shapes.revolved(np.array([_HORIZON]), np.zeros(1), 3)[0, :3]
        corners = np.array([*base, (0.0, _HORIZON, 0.0)])
        sides = np.array([[0, 1, 3], [1, 2, 3], [2, 0, 3]])
        self._ground = VertexArray(gl, Geometry(np.array([[0, 1, 2]]), corners, corners))
        self._dome = VertexArray(gl, Geometry(sides, corners, corners))
        self._hills = [VertexArray(gl, _hills())]
        self._knot = [VertexArray(gl, shapes.torus_knot(2, 3, 0.235, *n)) for n in _KNOT_STEPS]
        self._ball = [VertexArray(gl, shapes.sphere(*n)) for n in _BALL_STEPS]
        self._gem = [VertexArray(gl, shapes.icosahedron())]
        self._coarseness = 0

    def camera(self, aspect: float) -> Orbit:
        distance = 7.9 * max(1.0, 1.7 / aspect)
        reach = 1.1 * _HORIZON
        return Orbit((0.0, 1.0, 0.0), distance, reach, 0.0, 4.5, 32.0, lowest_pitch=0.0)

    def draw(self, width: int, height: int, camera: Orbit, time: float = 0.0) -> None:
        gl = self._gl
        gem, others = self._things(time)
        eye = camera.eye
        world_to_clip = multiply(camera.projection(width / height), camera.view())
        for program in (self._sky, self._floor, self._surface):
            program.use(world_to_clip=world_to_clip, eye=eye)

        self._coarseness = int(height < _FINE_FROM)
        gl.glViewport(0, 0, width, height)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        self._draw_backdrop([gem, *others])

        things = sorted([gem, *others], key=lambda thing: _nearness(thing, eye))
        solids = [thing for thing in things if thing.finish.opacity == 1.0]
        glass = [thing for thing in things if thing.finish.opacity < 1.0]
        gl.glEnable(gl.GL_CULL_FACE)
        self._draw_reflections(solids, glass)
        self._draw_things([*solids, _Thing(self._hills, _ROCK, (0.0, 0.0, 0.0), 1.0)])
        self._draw_outline(gem)
        self._draw_glass(glass)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDepthFunc(gl.GL_LESS)

    def _program(self, fragment: str, *defines: str) -> Program:
        return Program(
            self._gl,
            shader_source("dusk.glsl", "dusk.vert", defines=defines),
            shader_source("dusk.glsl", fragment),
        )

    def _things(self, time: float) -> tuple[_Thing, list[_Thing]]:
        """The gem, and the other things in the foreground."""
        bob = 0.06 * sin_cos(50.0 * time)[0]
        spin = rotation(-22.0 + 14.0 * time, 0, 1, 0)
        tumble = rotation(25.0 + 25.0 * time, 0.3, 1, 0.2)
        gem = _Thing(self._gem, _RUBY, (2.0, 0.66 - bob, 0.9), 0.56, tumble)
        others = [
            _Thing(self._knot, _GOLD, (-0.2, 1.32 + bob, 0.0), 0.85, spin),
            _Thing(self._ball, _AQUA, (-1.55, 0.62, 1.45), 0.62),
            _Thing(self._ball, _VIOLET, (-2.65, 0.45, 0.4), 0.45),
            _Thing(self._ball, _LIME, (1.3, 0.33, 2.0), 0.33),
            _Thing(self._ball, _PORCELAIN, (3.25, 0.27, 0.5), 0.27),
        ]
        return gem, others

    def _draw_backdrop(self, things: list[_Thing]) -> None:
        gl = self._gl
        shadows = {f"shadows[{n}]": things[n].shadow() for n in range(_SHADOWS)}
        self._floor.use(to_world=matrices.IDENTITY, **shadows)
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._tiles)
        self._ground.draw()
        self._sky.use(to_world=matrices.IDENTITY)
        self._dome.draw()
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)  # the reflections lie behind the floor

    def _draw_reflections(self, solids: list[_Thing], glass: list[_Thing]) -> None:
        """A depth pass comes first, so that only the nearest surface is blended in."""
        gl = self._gl
        gl.glFrontFace(gl.GL_CW)
        gl.glColorMask(False, False, False, False)
        self._draw_things(solids, mirrored=True)
        gl.glColorMask(True, True, True, True)
        gl.glEnable(gl.GL_BLEND)
        gl.glDepthMask(False)
        self._draw_things(solids + glass, mirrored=True)
        gl.glDepthMask(True)
        gl.glDisable(gl.GL_BLEND)
        gl.glFrontFace(gl.GL_CCW)

    def _draw_outline(self, thing: _Thing) -> None:
        """Marks the thing's pixels in the stencil buffer, then draws a larger copy around them."""
        gl = self._gl
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glStencilFunc(gl.GL_NEVER, 1, 0xFF)
        gl.glStencilOp(gl.GL_REPLACE, gl.GL_KEEP, gl.GL_KEEP)
        self._draw_things([thing])
        gl.glStencilFunc(gl.GL_EQUAL, 0, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        self._draw_things([replace(thing, finish=_OUTLINE, radius=thing.radius * _OUTLINE_SCALE)])
        gl.glStencilFunc(gl.GL_ALWAYS, 0, 0xFF)
        gl.glDisable(gl.GL_STENCIL_TEST)

    def _draw_glass(self, glass: list[_Thing]) -> None:
        gl = self._gl
        gl.glEnable(gl.GL_BLEND)
        for thing in glass:
            for hidden_side in (gl.GL_FRONT, gl.GL_BACK):
                gl.glCullFace(hidden_side)
                self._draw_things([thing])
        gl.glDisable(gl.GL_BLEND)

    def _draw_things(self, things: list[_Thing], mirrored: bool = False) -> None:
        strength, fade = (_REFLECTANCE, _REFLECTION_FADE) if mirrored else (1.0, 0.0)
        for thing in things:
            self._surface.use(
                to_world=multiply(_MIRROR, thing.to_world()) if mirrored else thing.to_world(),
                up=-1.0 if mirrored else 1.0,
                matt=thing.finish.matt,
                polish=thing.finish.polish,
                glow=thing.finish.glow,
                opacity=(thing.finish.opacity * strength, strength, fade),
            )
            level = self._coarseness + mirrored  # reflections are faint
            thing.shape[min(level, len(thing.shape) - 1)].draw()


def _nearness(thing: _Thing, eye: Vector) -> float:
    away = [center - start for center, start in zip(thing.center, eye, strict=True)]
    return -matrices.dot(away, away)


def _tiles(size: int = 256) -> Texture:
    """Two tiles by two, with gold joints and a gold stud where they meet."""
    x, y = np.meshgrid(*[(np.arange(size) + 0.5) * (2 / size)] * 2)
    across, along = np.abs(x - np.rint(x)), np.abs(y - np.rint(y))
    colors = np.where(((x < 1) ^ (y < 1))[..., None], [70, 88, 128], [8, 13, 34])
    colors[np.minimum(across, along) < 0.012] = 205, 140, 60
    colors[across + along < 0.11] = 205, 140, 60
    colors[across + along < 0.08] = 8, 13, 34
    return Texture(np.dstack([colors, np.full((size, size), 255)]).astype(np.uint8))


def _hills(steps: int = 180) -> Geometry:
    """Three ridges around the scene, each farther and higher, that part where the sun sets."""
    turn = np.arange(steps + 1) / steps
    gap = np.minimum(np.abs(turn - 0.455) * 14 + 0.1, 1.0)
    ridges = []
    for layer, (radius, height) in enumerate([(130.0, 5.5), (230.0, 15.0), (380.0, 35.0)]):
        # Zigzags of whole periods, so that a ridge closes up.
        crest = np.zeros(steps + 1)
        for period, weight in (
            (9 + 2 * layer, 1.1),
            (23 + 3 * layer, 0.65),
            (61 - 4 * layer, 0.25),
        ):
            phase = turn * period + 0.37 * layer + 0.2
            crest += weight * np.abs(phase - np.rint(phase))
        wall = shapes.revolved(np.array([radius, radius]), np.zeros(2), steps)
        wall[0, :, 1] = crest * gap * height
        ridges.append(shapes.sheet(wall, wall * [-1.0, 0.0, -1.0]))
    return shapes.joined(ridges)
