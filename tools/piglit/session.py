"""The OpenGL objects of one shader test, and the table of the commands that act on them."""

import ctypes
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from tools.piglit.outcomes import Failure
from tools.piglit.script import GL, Script, numbers

type Handler = Callable[..., None]

COMMANDS: dict[str, tuple[Handler, dict[str, Any]]] = {}
SCALARS = {"float": np.float32, "int": np.int32, "uint": np.uint32}
POSITION, TEXCOORD = 0, 1


def command(words: str, **fixed: Any) -> Callable[[Handler], Handler]:
    """The handler gets the Session, each word that follows these, and `fixed`."""

    def register(handler: Handler) -> Handler:
        COMMANDS[words] = handler, fixed
        return handler

    return register


def text(log: str | bytes) -> str:
    return (log.decode() if isinstance(log, bytes) else log).strip()


class Session:
    def __init__(self, gl: GL, script: Script) -> None:
        self.gl, self.script = gl, script
        self.width, self.height = script.size
        self.tolerance = np.full(4, 0.01)
        self.clear_bits = 0
        self.expects_link_error = False
        self.linked = gl.glCreateProgram()
        self.link_error = self._link()
        if script.shaders and self.link_error is None:
            gl.glUseProgram(self.linked)

    @property
    def program(self) -> int:
        if self.link_error is not None:
            raise Failure(f"the program did not link: {self.link_error}")
        return int(self.linked)

    def run(self, line: str) -> None:
        """The longest run of leading words that names a command wins."""
        words = re.findall(r"[^\s(),;]+", line)
        for count in range(4, 0, -1):
            if found := COMMANDS.get(" ".join(words[:count])):
                handler, fixed = found
                return handler(self, *words[count:], **fixed)
        raise Failure("the runner does not know this command")

    def enum(self, name: str) -> int:
        """Tests write GL_NEAREST or nearest, and count clip planes past the six that have names."""
        name = name.upper() if name.islower() else name.removeprefix("GL_")
        return int(getattr(self.gl, f"GL_{name.replace('CLIP_PLANE', 'CLIP_DISTANCE')}"))

    def new_buffer(self, target: int, data: bytes) -> int:
        buffer = self.gl.glGenBuffers(1)
        self.gl.glBindBuffer(target, buffer)
        self.gl.glBufferData(target, len(data), data, self.gl.GL_STATIC_DRAW)
        return int(buffer)

    def _link(self) -> str | None:
        gl, program = self.gl, self.linked
        if not self.script.shaders:
            return None
        for stage, source in self.script.shaders:
            shader = gl.glCreateShader(self.enum(stage))
            gl.glShaderSource(shader, source)
            gl.glCompileShader(shader)
            if not gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS):
                raise Failure(f"a {stage} did not compile: {text(gl.glGetShaderInfoLog(shader))}")
            gl.glAttachShader(program, shader)
        gl.glBindAttribLocation(program, POSITION, "piglit_vertex")
        gl.glBindAttribLocation(program, TEXCOORD, "piglit_texcoord")
        gl.glLinkProgram(program)
        if gl.glGetProgramiv(program, gl.GL_LINK_STATUS):
            return None
        return text(gl.glGetProgramInfoLog(program))

    @cached_property
    def blocks(self) -> list[int]:
        """A buffer of zeros for each uniform block, bound to the point of the same number."""
        gl, buffers, size = self.gl, [], np.zeros(1, np.int32)
        if not self.script.shaders:
            return []
        for index in range(gl.glGetProgramiv(self.program, gl.GL_ACTIVE_UNIFORM_BLOCKS)):
            gl.glGetActiveUniformBlockiv(self.program, index, gl.GL_UNIFORM_BLOCK_DATA_SIZE, size)
            buffers.append(self.new_buffer(gl.GL_UNIFORM_BUFFER, bytes(int(size[0]))))
            gl.glUniformBlockBinding(self.program, index, index)
            gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, index, buffers[-1])
        return buffers

    @cached_property
    def vertex_array(self) -> int:
        """Holds [vertex data], whose first line names each column as name/type/count."""
        gl, array = self.gl, self.gl.glGenVertexArrays(1)
        gl.glBindVertexArray(array)
        header, *rows = [line.split() for line in self.script.vertex_data] or [[]]
        start = 0
        for name, scalar, count in (column.split("/") for column in header):
            end, location = start + int(count), gl.glGetAttribLocation(self.program, name)
            if location < 0:
                raise Failure(f"the attribute {name} is not active")
            values = numbers([word for row in rows for word in row[start:end]], SCALARS[scalar])
            self.new_buffer(gl.GL_ARRAY_BUFFER, values.tobytes())
            if scalar == "float":
                gl.glVertexAttribPointer(location, int(count), gl.GL_FLOAT, False, 0, None)
            else:
                kind = gl.GL_INT if scalar == "int" else gl.GL_UNSIGNED_INT
                gl.glVertexAttribIPointer(location, int(count), kind, 0, ctypes.c_void_p(0))
            gl.glEnableVertexAttribArray(location)
            start = end
        return int(array)

    @cached_property
    def rectangle(self) -> tuple[int, int]:
        """A vertex array and its buffer, for four corners of (x, y, z, w, s, t)."""
        gl, array = self.gl, self.gl.glGenVertexArrays(1)
        gl.glBindVertexArray(array)
        buffer, coordinates = self.new_buffer(gl.GL_ARRAY_BUFFER, bytes(96)), ctypes.c_void_p(16)
        named = self.script.shaders and gl.glGetAttribLocation(self.program, "piglit_vertex") >= 0
        if named or self.script.core:
            gl.glVertexAttribPointer(POSITION, 4, gl.GL_FLOAT, False, 24, None)
            gl.glVertexAttribPointer(TEXCOORD, 2, gl.GL_FLOAT, False, 24, coordinates)
            gl.glEnableVertexAttribArray(POSITION)
            gl.glEnableVertexAttribArray(TEXCOORD)
        else:
            gl.glVertexPointer(4, gl.GL_FLOAT, 24, None)
            gl.glTexCoordPointer(2, gl.GL_FLOAT, 24, coordinates)
            gl.glEnableClientState(gl.GL_VERTEX_ARRAY)
            gl.glEnableClientState(gl.GL_TEXTURE_COORD_ARRAY)
        return int(array), buffer
