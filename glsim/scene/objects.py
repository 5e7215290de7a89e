"""Programs, vertex arrays and textures, made through ordinary GL calls.

Everything takes `gl` as a parameter: `glsim.gl`, or PyOpenGL's `OpenGL.GL` to draw the same
picture on a driver. The objects belong to the current context, and go when it closes.
"""

from collections.abc import Sequence
from importlib import resources
from typing import Any

import numpy as np

from glsim.errors import Error
from glsim.scene.model import Geometry, Texture

type GL = Any


def shader_source(*names: str, defines: Sequence[str] = ()) -> str:
    """Files of shaders/scene, joined into one GLSL 330 shader."""
    folder = resources.files("glsim.shaders") / "scene"
    return "\n".join(
        [
            "#version 330",
            *(f"#define {name}" for name in defines),
            *((folder / name).read_text(encoding="utf-8") for name in names),
        ]
    )


class Program:
    """A linked program. Its vertex inputs have the locations that `VertexArray` fills."""

    def __init__(self, gl: GL, vertex_source: str, fragment_source: str) -> None:
        self._gl = gl
        self._locations: dict[str, int] = {}
        self.name: int = gl.glCreateProgram()
        stages = {gl.GL_VERTEX_SHADER: vertex_source, gl.GL_FRAGMENT_SHADER: fragment_source}
        for stage, source in stages.items():
            shader = gl.glCreateShader(stage)
            gl.glShaderSource(shader, source)
            gl.glCompileShader(shader)
            if not gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS):
                raise Error(f"A shader does not compile: {gl.glGetShaderInfoLog(shader)!r}")
            gl.glAttachShader(self.name, shader)
            gl.glDeleteShader(shader)
        gl.glLinkProgram(self.name)
        if not gl.glGetProgramiv(self.name, gl.GL_LINK_STATUS):
            raise Error(f"A program does not link: {gl.glGetProgramInfoLog(self.name)!r}")

    def location(self, uniform: str) -> int:
        if uniform not in self._locations:
            self._locations[uniform] = self._gl.glGetUniformLocation(self.name, uniform)
        return self._locations[uniform]

    def use(self, **uniforms: float | Sequence[float]) -> None:
        """Makes the program current, and sets floats, vectors and column-major matrices."""
        gl = self._gl
        gl.glUseProgram(self.name)
        for uniform, value in uniforms.items():
            location = self.location(uniform)
            match value:
                case float() | int():
                    gl.glUniform1f(location, value)
                case (x, y, z):
                    gl.glUniform3f(location, x, y, z)
                case (x, y, z, w):
                    gl.glUniform4f(location, x, y, z, w)
                case _:
                    setter = gl.glUniformMatrix3fv if len(value) == 9 else gl.glUniformMatrix4fv
                    setter(location, 1, gl.GL_FALSE, np.array(value, np.float32))


class VertexArray:
    """A geometry in static buffers: position, normal, tex_coords and color at locations 0 to 3."""

    def __init__(self, gl: GL, geometry: Geometry) -> None:
        self._gl = gl
        self.index_count: int = geometry.indices.size
        self._mode = (gl.GL_POINTS, gl.GL_LINES, gl.GL_TRIANGLES)[geometry.indices.shape[1] - 1]
        self.name: int = gl.glGenVertexArrays(1)
        gl.glBindVertexArray(self.name)
        self._upload(gl.GL_ELEMENT_ARRAY_BUFFER, np.ascontiguousarray(geometry.indices, np.uint32))
        arrays = (geometry.positions, geometry.normals, geometry.tex_coords, geometry.colors)
        for location, array in enumerate(arrays):
            if array is not None:
                self._upload(gl.GL_ARRAY_BUFFER, np.ascontiguousarray(array, np.float32))
                gl.glVertexAttribPointer(location, array.shape[1], gl.GL_FLOAT, False, 0, None)
                gl.glEnableVertexAttribArray(location)

    def _upload(self, target: int, data: np.ndarray[Any, Any]) -> None:
        gl = self._gl
        gl.glBindBuffer(target, gl.glGenBuffers(1))
        gl.glBufferData(target, data.nbytes, data, gl.GL_STATIC_DRAW)

    def draw(self) -> None:
        gl = self._gl
        gl.glBindVertexArray(self.name)
        gl.glDrawElements(self._mode, self.index_count, gl.GL_UNSIGNED_INT, None)


def upload_texture(gl: GL, texture: Texture) -> int:
    """Makes a trilinear 2D texture, and leaves it bound."""
    name: int = gl.glGenTextures(1)
    target = gl.GL_TEXTURE_2D
    height, width, _ = texture.pixels.shape
    rows = np.ascontiguousarray(texture.pixels[::-1])
    gl.glBindTexture(target, name)
    gl.glTexImage2D(target, 0, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, rows)
    gl.glGenerateMipmap(target)
    gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR)
    gl.glTexParameteri(target, gl.GL_TEXTURE_WRAP_S, texture.wrap[0].value)
    gl.glTexParameteri(target, gl.GL_TEXTURE_WRAP_T, texture.wrap[1].value)
    return name
