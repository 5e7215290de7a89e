"""The commands that set state and draw."""

import numpy as np

from tools.piglit.outcomes import Failure
from tools.piglit.session import Session, command


@command("link error", expected=True)
@command("link success", expected=False)
def link_status(session: Session, *, expected: bool) -> None:
    session.expects_link_error = expected
    if expected and session.link_error is None:
        raise Failure("the program linked, but it is invalid")


@command("enable", function="glEnable")
@command("disable", function="glDisable")
@command("hint", function="glHint")
@command("polygon mode", function="glPolygonMode")
@command("shade model", function="glShadeModel")
def call_with_enums(session: Session, *names: str, function: str) -> None:
    getattr(session.gl, function)(*map(session.enum, names))


@command("color")
def color(session: Session, *rgba: str) -> None:
    session.gl.glColor4f(*map(float, rgba))


@command("light")
def light(session: Session, number: str, name: str, _type: str, *values: str) -> None:
    session.gl.glLightfv(session.enum(f"LIGHT{number}"), session.enum(name), [*map(float, values)])


@command("clip plane")
def clip_plane(session: Session, number: str, *equation: str) -> None:
    session.gl.glClipPlane(session.enum(f"CLIP_PLANE{number}"), [*map(float, equation)])


@command("frustum", function="glFrustum")
def project(session: Session, *planes: str | float, function: str) -> None:
    gl = session.gl
    gl.glMatrixMode(gl.GL_PROJECTION)
    gl.glLoadIdentity()
    getattr(gl, function)(*map(float, planes))
    gl.glMatrixMode(gl.GL_MODELVIEW)
    gl.glLoadIdentity()


@command("ortho")
def ortho(session: Session, *sides: str) -> None:
    project(session, *(sides or (0, session.width, 0, session.height)), -1, 1, function="glOrtho")


@command("clear color", function="glClearColor", bit="COLOR_BUFFER_BIT")
@command("clear depth", function="glClearDepth", bit="DEPTH_BUFFER_BIT")
def clear_value(session: Session, *values: str, function: str, bit: str) -> None:
    getattr(session.gl, function)(*map(float, values))
    session.clear_bits |= session.enum(bit)


@command("clear")
def clear(session: Session) -> None:
    """Only the buffers that were given a value are cleared."""
    session.gl.glClear(session.clear_bits)


@command("draw arrays")
@command("draw arrays instanced")
def draw_arrays(session: Session, mode: str, *counts: str) -> None:
    session.gl.glBindVertexArray(session.vertex_array)
    _draw(session, session.enum(mode), *map(int, counts))


@command("draw rect")
@command("draw rect tex")
def draw_rectangle(session: Session, *values: str | float, instances: int = 1) -> None:
    """x, y, width and height, and the same again for any texture coordinates."""
    gl = session.gl
    x, y, width, height, s, t, across, up = np.array([*values, 0, 0, 0, 0][:8], np.float32)
    corners = [
        (x + i * width, y + j * height, 0, 1, s + i * across, t + j * up)
        for j in (0, 1)
        for i in (0, 1)
    ]
    array, buffer = session.rectangle
    gl.glBindVertexArray(array)
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
    gl.glBufferData(gl.GL_ARRAY_BUFFER, np.array(corners, np.float32), gl.GL_STREAM_DRAW)
    _draw(session, gl.GL_TRIANGLE_STRIP, 0, 4, instances)


@command("draw rect ortho")
def draw_in_pixels(session: Session, *values: str, instances: int = 1) -> None:
    x, y, width, height = np.array(values, float) * 2 / (session.script.size * 2)
    draw_rectangle(session, x - 1, y - 1, width, height, instances=instances)


@command("draw instanced rect ortho")
def draw_instances_in_pixels(session: Session, instances: str, *values: str) -> None:
    draw_in_pixels(session, *values, instances=int(instances))


def _draw(session: Session, mode: int, first: int, count: int, instances: int = 1) -> None:
    _ = session.blocks  # even a block that no command fills needs a buffer
    if instances == 1:
        session.gl.glDrawArrays(mode, first, count)
    else:
        session.gl.glDrawArraysInstanced(mode, first, count, instances)
