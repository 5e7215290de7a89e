"""Planets around a sun, in OpenGL 1.1.

It shows the matrix stack, lighting, 1D textures with generated coordinates, display lists,
stippled lines and glBegin.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glsim.matrices import Vector, normalized
from glsim.scene import shapes
from glsim.scene.objects import GL
from glsim.scene.orbit import Orbit

_STARS, _SKY = 4000, 60.0


class _Body(NamedTuple):
    distance: float
    radius: float
    start: float  # degrees along its orbit
    speed: float  # degrees a second
    bands: tuple[Vector, Vector]  # two colours
    has_rings: bool = False
    moons: tuple["_Body", ...] = ()


_MOON = _Body(0.62, 0.09, 200.0, 110.0, ((0.85, 0.85, 0.85), (0.65, 0.65, 0.7)))
_PLANETS = (
    _Body(1.6, 0.19, 25.0, 42.0, ((1.0, 0.5, 0.3), (0.7, 0.3, 0.2))),
    _Body(2.6, 0.33, 160.0, 24.0, ((0.15, 0.5, 1.0), (0.55, 0.95, 0.85)), moons=(_MOON,)),
    _Body(4.2, 0.55, 52.0, 11.0, ((1.0, 0.88, 0.65), (0.8, 0.5, 0.28)), has_rings=True),
    _Body(5.6, 0.45, 118.0, 7.0, ((0.65, 0.45, 1.0), (0.95, 0.7, 0.95))),
)


class Orrery:
    def __init__(self, gl: GL) -> None:
        self._gl = gl
        self._ball, self._orbit, self._rings, self._glow, self._stars = (
            self._compile(draw)
            for draw in (
                self._draw_ball,
                self._draw_orbit,
                self._draw_rings,
                self._draw_glow,
                self._draw_stars,
            )
        )
        self._textures = {body: self._texture(body) for body in (*_PLANETS, _MOON)}
        gl.glTexGeni(gl.GL_S, gl.GL_TEXTURE_GEN_MODE, gl.GL_OBJECT_LINEAR)
        gl.glTexGenfv(gl.GL_S, gl.GL_OBJECT_PLANE, (0.0, 0.49, 0.0, 0.5))
        gl.glLightModelfv(gl.GL_LIGHT_MODEL_AMBIENT, (0.2, 0.21, 0.3, 1.0))
        gl.glMaterialfv(gl.GL_FRONT, gl.GL_AMBIENT_AND_DIFFUSE, (1.0, 1.0, 1.0, 1.0))

    def camera(self, aspect: float) -> Orbit:
        distance = 15.0 * max(1.0, 1.45 / aspect)
        return Orbit((0.0, -0.3, 0.0), distance, 1.8 * _SKY, pitch=26.0, field_of_view=32.0)

    def draw(self, width: int, height: int, camera: Orbit, time: float = 0.0) -> None:
        gl = self._gl
        gl.glViewport(0, 0, width, height)
        gl.glClearColor(0.02, 0.025, 0.06, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glMatrixMode(gl.GL_PROJECTION)
        gl.glLoadMatrixd(camera.projection(width / height))
        gl.glMatrixMode(gl.GL_MODELVIEW)
        gl.glLoadMatrixd(camera.view())
        gl.glLightfv(gl.GL_LIGHT0, gl.GL_POSITION, (0.0, 0.0, 0.0, 1.0))
        gl.glPushAttrib(gl.GL_ENABLE_BIT | gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glCallList(self._stars)

        gl.glPushAttrib(gl.GL_ENABLE_BIT)
        for name in ("LIGHTING", "LIGHT0", "NORMALIZE", "CULL_FACE", "TEXTURE_1D", "TEXTURE_GEN_S"):
            gl.glEnable(getattr(gl, f"GL_{name}"))
        for planet in _PLANETS:
            self._draw_body(planet, time)
        gl.glPopAttrib()

        gl.glDepthMask(False)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glEnable(gl.GL_LINE_STIPPLE)
        gl.glLineStipple(2, 0x3F3F)
        for planet in _PLANETS:
            self._call(self._orbit, planet.distance)
        for planet in _PLANETS:
            if planet.has_rings:
                gl.glPushMatrix()
                self._go_to(planet, time)
                self._call(self._rings, planet.radius)
                gl.glPopMatrix()
        gl.glRotated(camera.yaw, 0, 1, 0)  # the sun is a disc that faces the camera
        gl.glRotated(-camera.pitch, 1, 0, 0)
        gl.glCallList(self._glow)
        gl.glPopAttrib()

    def _go_to(self, body: _Body, time: float) -> None:
        gl, angle = self._gl, body.start + body.speed * time
        gl.glRotated(angle, 0, 1, 0)
        gl.glTranslated(body.distance, 0, 0)
        gl.glRotated(-angle, 0, 1, 0)
        gl.glRotated(18, 0.3, 0, 1)

    def _draw_body(self, body: _Body, time: float) -> None:
        gl = self._gl
        gl.glPushMatrix()
        self._go_to(body, time)
        gl.glBindTexture(gl.GL_TEXTURE_1D, self._textures[body])
        self._call(self._ball, body.radius)
        for moon in body.moons:
            self._draw_body(moon, time)
        gl.glPopMatrix()

    def _call(self, display_list: int, size: float) -> None:
        gl = self._gl
        gl.glPushMatrix()
        gl.glScaled(size, size, size)
        gl.glCallList(display_list)
        gl.glPopMatrix()

    def _compile(self, draw: Callable[[], None]) -> int:
        gl = self._gl
        name: int = gl.glGenLists(1)
        gl.glNewList(name, gl.GL_COMPILE)
        draw()
        gl.glEndList()
        return name

    def _texture(self, body: _Body) -> int:
        gl = self._gl
        name: int = gl.glGenTextures(1)
        share = np.random.RandomState(int(body.start)).random_sample((16, 1))
        bands = share * body.bands[0] + (1 - share) * body.bands[1]
        gl.glBindTexture(gl.GL_TEXTURE_1D, name)
        gl.glTexImage1D(
            gl.GL_TEXTURE_1D, 0, gl.GL_RGB8, 16, 0, gl.GL_RGB, gl.GL_FLOAT, bands.astype(np.float32)
        )
        gl.glTexParameteri(gl.GL_TEXTURE_1D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
        return name

    def _draw_ball(self) -> None:
        gl, ball = self._gl, shapes.sphere(28, 14)
        gl.glBegin(gl.GL_TRIANGLES)
        for point in ball.positions[ball.triangles.ravel()].tolist():
            gl.glNormal3f(*point)
            gl.glVertex3f(*point)
        gl.glEnd()

    def _draw_orbit(self) -> None:
        gl = self._gl
        gl.glColor4f(0.5, 0.62, 0.9, 0.5)
        gl.glBegin(gl.GL_LINE_STRIP)
        for x, z in zip(*shapes.arc(96), strict=True):
            gl.glVertex3f(x, 0.0, z)
        gl.glEnd()

    def _draw_rings(self) -> None:
        gl = self._gl
        gl.glRotated(90, 1, 0, 0)
        for inner, outer, alpha in ((1.3, 1.72, 0.7), (1.8, 2.1, 0.45)):
            self._draw_annulus((inner, 0.9, 0.75, 0.55, alpha), (outer, 0.75, 0.65, 0.55, alpha))

    def _draw_glow(self) -> None:
        stops = (
            (0.0, 1.0, 1.0, 0.92, 1.0),
            (0.5, 1.0, 0.95, 0.65, 1.0),
            (0.68, 1.0, 0.75, 0.25, 1.0),
            (0.72, 1.0, 0.55, 0.15, 0.5),
            (0.95, 1.0, 0.4, 0.12, 0.18),
            (1.6, 0.9, 0.25, 0.15, 0.0),
        )
        for inner, outer in pairwise(stops):
            self._draw_annulus(inner, outer)

    def _draw_annulus(self, *edges: tuple[float, ...]) -> None:
        """Each of the two edges is a radius and a colour."""
        gl = self._gl
        gl.glBegin(gl.GL_TRIANGLE_STRIP)
        for x, y in zip(*shapes.arc(48), strict=True):
            for radius, *color in edges:
                gl.glColor4f(*color)
                gl.glVertex2f(radius * x, radius * y)
        gl.glEnd()

    def _draw_stars(self) -> None:
        gl = self._gl
        gl.glBegin(gl.GL_POINTS)
        for *place, light in np.random.RandomState(3).random_sample((_STARS, 4)).tolist():
            gl.glColor3f(*(0.15 + light * light * tint for tint in (0.7, 0.75, 0.85)))
            gl.glVertex3f(*(_SKY * side for side in normalized([2 * p - 1 for p in place])))
        gl.glEnd()
