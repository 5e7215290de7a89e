"""Whole frames. Each function runs unchanged on glsim and on the driver."""

import math

import numpy as np

from benchmarks import props
from benchmarks.registry import Frame, Size, benchmark
from glsim.matrices import multiply, rotation, scaling, translation
from glsim.scene import shapes
from glsim.scene.model import Geometry
from glsim.scene.objects import GL, VertexArray, upload_texture


def _one_draw(gl: GL, vertices: VertexArray) -> Frame:
    def frame() -> None:
        props.clear(gl)
        vertices.draw()

    return frame


def _opaque(gl: GL) -> None:
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glEnable(gl.GL_CULL_FACE)


def _blended(gl: GL) -> None:
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)


@benchmark(
    "reference", "triangles", (100_000, 100_000, 200), table="reference", fixed_size=(640, 480)
)
@benchmark("huge-mesh", "triangles", (16_000_000, 1_000_000, 2_000))
@benchmark("large-mesh", "triangles", (1_000_000, 200_000, 1_000))
@benchmark("small-mesh", "triangles", (2_000, 2_000, 200))
def mesh(gl: GL, size: Size, count: int) -> Frame:
    """One lit knot, stretched to fill the picture."""
    pose = multiply(translation(0.0, -0.15, 0.0), scaling(size[0] / size[1], 1.0, 1.0))
    program = props.use_program(gl, "lit.vert", "lit.frag")
    program.use(to_clip=multiply(props.camera(size, 5.0), pose))
    _opaque(gl)
    return _one_draw(gl, VertexArray(gl, props.knot(count)))


@benchmark("multisample", "triangles", (1_000_000, 200_000, 1_000))
def multisample(gl: GL, size: Size, count: int) -> Frame:
    """The knot with four samples and float depth, and a resolve of colour and depth."""
    draw, window = mesh(gl, size, count), int(gl.glGetIntegerv(gl.GL_FRAMEBUFFER_BINDING))
    samples, resolved = (props.framebuffer(gl, size, each) for each in (4, 0))

    def blit(source: int, destination: int, mask: int) -> None:
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, destination)
        gl.glBlitFramebuffer(0, 0, *size, 0, 0, *size, mask, gl.GL_NEAREST)

    def frame() -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, samples)
        draw()
        blit(samples, resolved, gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)
        blit(resolved, window, gl.GL_COLOR_BUFFER_BIT)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, window)

    return frame


@benchmark("objects", "objects", (400, 400, 6), tolerance=8)
def objects(gl: GL, size: Size, count: int) -> Frame:
    """Spheres of 1,024 triangles, each with a matrix and one of 16 trilinear textures."""
    to_clip = props.use_program(gl, "lit.vert", "textured.frag").location("to_clip")
    sphere = VertexArray(gl, shapes.sphere(32, 16))
    textures = [upload_texture(gl, props.blobs(256, pair)) for pair in props.random(16, 2, 4)]
    radius = 4.0 / math.sqrt(count)
    placed = []
    for number, (x, y, z) in enumerate((props.random(count, 3) * 2 - 1).tolist()):
        pose = multiply(translation(3.4 * x, 1.9 * y, z), rotation(40 * z, 1, 1, 0))
        matrix = multiply(props.camera(size, 6.0), pose, scaling(radius, radius, radius))
        placed.append((textures[number % len(textures)], np.array(matrix, np.float32)))
    _opaque(gl)

    def frame() -> None:
        props.clear(gl)
        for texture, matrix in placed:
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
            gl.glUniformMatrix4fv(to_clip, 1, False, matrix)
            gl.glDrawElements(gl.GL_TRIANGLES, sphere.index_count, gl.GL_UNSIGNED_INT, None)

    return frame


@benchmark("sprites", "sprites", (20_000, 5_000, 2_000), tolerance=6)
def sprites(gl: GL, size: Size, count: int) -> Frame:
    """Soft textured squares, each a 20th of the picture's height, in one draw."""
    props.use_program(gl, "flat.vert", "sprite.frag")
    upload_texture(gl, props.blobs(64, np.array([[1.0, 1, 1, 0], [1, 1, 1, 1]])))
    colors = np.repeat(props.random(count, 4), 4, axis=0)
    squares = props.quads(props.random(count, 2) * 2 - 1, (0.05 * size[1] / size[0], 0.05), colors)
    _blended(gl)
    return _one_draw(gl, VertexArray(gl, squares))


@benchmark("emitted-sprites", "sprites", (20_000, 5_000, 2_000), tolerance=6)
def emitted_sprites(gl: GL, size: Size, count: int) -> Frame:
    """The same squares, which a geometry shader makes of points."""
    program = gl.glCreateProgram()
    for stage, name in (
        (gl.GL_VERTEX_SHADER, "centre.vert"),
        (gl.GL_GEOMETRY_SHADER, "sprite.geom"),
        (gl.GL_FRAGMENT_SHADER, "sprite.frag"),
    ):
        shader = gl.glCreateShader(stage)
        gl.glShaderSource(shader, props.source(name))
        gl.glCompileShader(shader)
        gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    gl.glUseProgram(program)
    half_size = gl.glGetUniformLocation(program, "half_size")
    gl.glUniform4f(half_size, 0.05 * size[1] / size[0], 0.05, 0.0, 0.0)
    upload_texture(gl, props.blobs(64, np.array([[1.0, 1, 1, 0], [1, 1, 1, 1]])))
    centers = np.pad(props.random(count, 2) * 2 - 1, ((0, 0), (0, 1)))
    points = Geometry(np.arange(count)[:, None], centers, centers, None, props.random(count, 4))
    _blended(gl)
    return _one_draw(gl, VertexArray(gl, points))


@benchmark("layers", "layers", (100, 20, 3), tolerance=6)
def layers(gl: GL, size: Size, count: int) -> Frame:
    """Gradients that each cover the whole picture, in one draw."""
    props.use_program(gl, "flat.vert", "layer.frag")
    colors = props.random(count * 4, 4) * [1, 1, 1, 0.3] + [0, 0, 0, 0.15]
    _blended(gl)
    return _one_draw(gl, VertexArray(gl, props.quads(np.zeros((count, 2)), (1, 1), colors)))


@benchmark("heavy-shader", "waves", (256, 32, 4))
def heavy_shader(gl: GL, size: Size, count: int) -> Frame:
    """A loop of arithmetic at every pixel."""
    gl.glUniform1i(props.use_program(gl, "flat.vert", "waves.frag").location("waves"), count)
    return _one_draw(gl, VertexArray(gl, props.quads(np.zeros((1, 2)), (1, 1), np.ones((4, 4)))))


@benchmark("small-draws", "draws", (5_000, 5_000, 20))
def small_draws(gl: GL, size: Size, count: int) -> Frame:
    """Opaque icosahedra, each a draw with two uniform changes."""
    program = props.use_program(gl, "placed.vert", "uniform.frag")
    placement, tint = program.location("placement"), program.location("tint")
    gem = VertexArray(gl, shapes.icosahedron())
    scale = 1.0 / math.sqrt(count)
    rows = (props.random(count, 6) * [2, 2, 1, 1, 1, 1] - [1, 1, 0.5, 0, 0, 0]).tolist()
    _opaque(gl)

    def frame() -> None:
        props.clear(gl)
        for x, y, z, red, green, blue in rows:
            gl.glUniform4f(placement, x, y, z, scale)
            gl.glUniform4f(tint, red, green, blue, 1.0)
            gl.glDrawElements(gl.GL_TRIANGLES, gem.index_count, gl.GL_UNSIGNED_INT, None)

    return frame
