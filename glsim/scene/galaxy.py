"""A spiral galaxy. Its stars follow ellipses, each turned a little more, which crowd into arms.

It shows point sprites that a vertex shader moves and sizes, and ordered additive blending.
"""

import numpy as np

from glsim.matrices import multiply, tangent
from glsim.scene.objects import GL, Program, shader_source
from glsim.scene.orbit import Orbit

_STARS, _CLOUDS = 9_000, 480


class Galaxy:
    def __init__(self, gl: GL) -> None:
        self._gl = gl
        self._program = Program(gl, shader_source("galaxy.vert"), shader_source("galaxy.frag"))
        self._vertices = gl.glGenVertexArrays(1)
        # The shader makes each star from four random numbers. This generator's are frozen.
        seeds = np.random.RandomState(7).random_sample((_CLOUDS + _STARS, 4)).astype(np.float32)
        gl.glBindVertexArray(self._vertices)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glGenBuffers(1))
        gl.glBufferData(gl.GL_ARRAY_BUFFER, seeds.nbytes, seeds, gl.GL_STATIC_DRAW)
        gl.glVertexAttribPointer(0, 4, gl.GL_FLOAT, False, 0, None)
        gl.glEnableVertexAttribArray(0)

    def camera(self, aspect: float) -> Orbit:
        return Orbit((0.0, -0.06, 0.0), 2.7 * max(1.0, 1.4 / aspect), 1.6, yaw=20.0, pitch=38.0)

    def draw(self, width: int, height: int, camera: Orbit, time: float = 0.0) -> None:
        gl = self._gl
        capabilities = (gl.GL_BLEND, gl.GL_PROGRAM_POINT_SIZE, gl.GL_POINT_SPRITE)
        gl.glViewport(0, 0, width, height)
        gl.glClearColor(0.012, 0.014, 0.035, 1.0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        for capability in capabilities:
            gl.glEnable(capability)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_COLOR)  # it adds, but never saturates
        gl.glBindVertexArray(self._vertices)
        self._program.use(
            world_to_clip=multiply(camera.projection(width / height), camera.view()),
            focal_length=height / (2 * tangent(camera.field_of_view / 2)),
            time=time,
        )
        self._program.use(size=0.14, brightness=0.11)
        gl.glDrawArrays(gl.GL_POINTS, 0, _CLOUDS)
        self._program.use(size=0.009, brightness=1.0)
        gl.glDrawArrays(gl.GL_POINTS, _CLOUDS, _STARS)
        for capability in capabilities:
            gl.glDisable(capability)
