"""Fixed-function scenes, whose cameras and poses go through the matrix stacks."""

import numpy as np
import pytest

import glsim
from glsim import matrices
from glsim.pipeline.commands import Draw
from glsim.reference.backend import ReferenceBackend
from glsim.scene.views.stacks import DERIVED
from glsim.state import builtin_uniforms
from tests.support import drawing
from tests.views.props import ALL, SIZE, SOLID, circling, clear, tumbling

COUNT = 4


def facets(gl):
    gl.glBegin(gl.GL_TRIANGLES)
    for position, normal in zip(SOLID.positions.tolist(), SOLID.normals.tolist(), strict=True):
        gl.glNormal3f(*normal)
        gl.glVertex3f(*position)
    gl.glEnd()


def place_surroundings(gl):
    gl.glLightfv(gl.GL_LIGHT1, gl.GL_POSITION, (3, 4, 1, 1))
    gl.glLightfv(gl.GL_LIGHT1, gl.GL_SPOT_DIRECTION, (-3, -4, -1))
    gl.glClipPlane(gl.GL_CLIP_PLANE0, (1, 0.5, 0.2, 0.6))
    gl.glTexGendv(gl.GL_T, gl.GL_EYE_PLANE, (0.3, 0.5, 0.2, 0.6))


def load(gl, projection, view):
    gl.glMatrixMode(gl.GL_PROJECTION)
    gl.glLoadTransposeMatrixd(projection)
    gl.glMatrixMode(gl.GL_MODELVIEW)
    gl.glLoadTransposeMatrixd(view)


def test_each_view_has_the_bytes_of_the_same_calls_after_loading_its_camera(context):
    gl = glsim.gl
    for name in ("DEPTH_TEST", "LIGHTING", "LIGHT0", "LIGHT1", "NORMALIZE", "CLIP_PLANE0", "FOG"):
        gl.glEnable(drawing.enum(gl, name))
    gl.glFogf(gl.GL_FOG_DENSITY, 0.1)
    gl.glLightfv(gl.GL_LIGHT1, gl.GL_DIFFUSE, (1, 0.3, 0, 1))
    gl.glLightf(gl.GL_LIGHT1, gl.GL_SPOT_CUTOFF, 40)
    shape = gl.glGenLists(1)
    gl.glNewList(shape, gl.GL_COMPILE)
    facets(gl)
    gl.glEndList()

    def world(label, pose):
        clear(gl)
        place_surroundings(gl)  # light 0 stays where it was, and so goes with the camera
        label(1)
        gl.glCallList(shape)
        label(2)
        gl.glPushMatrix()
        gl.glMultTransposeMatrixd(pose)
        gl.glScaled(0.5, 1.2, 0.7)
        facets(gl)
        gl.glPopMatrix()

    with glsim.Scene() as scene:
        world(scene.label, np.eye(4))
    camera, poses = circling(COUNT), tumbling(COUNT)
    values = {"view": camera.view, "projection": camera.projection, ("model", 2): poses}
    views = scene.render(values, ALL)
    assert np.unique(views.segmentation).tolist() == [0, 1, 2]
    for i in range(COUNT):
        load(gl, camera.projection, camera.view[i])
        world(lambda label: None, poses[i])
        assert np.array_equal(views.color[i], context.color())
        z = context.depth().astype(float)
        distance = np.where(z < 1, 0.5 * 50 / (50 - z * (50 - 0.5)), 0)
        assert np.allclose(views.depth[i], distance, rtol=1e-5, atol=0)


def test_blocks_with_different_labels_do_not_merge(context):
    gl = glsim.gl
    gl.glEnable(gl.GL_DEPTH_TEST)
    gl.glMatrixMode(gl.GL_PROJECTION)
    gl.glOrtho(0, 4, 0, 1, -8, 8)
    gl.glMatrixMode(gl.GL_MODELVIEW)
    gl.glTranslated(0, 0, -2.5)
    with glsim.Scene() as scene:
        for x in range(4):
            scene.label(x + 1)
            gl.glRectf(x, 0, x + 1, 1)
    views = scene.render(outputs=ALL)
    assert views.segmentation[0, 0, ::8].tolist() == [1, 2, 3, 4]
    assert (views.depth == 2.5).all()


class Listening(ReferenceBackend):
    """Keeps the last draw, and draws nothing."""

    def execute(self, commands):
        self.draw = next((c for c in commands if isinstance(c, Draw)), None)


def test_every_derived_uniform_has_the_bits_of_ordinary_calls():
    names = [name for name in DERIVED if name.startswith("gl_")]
    arrays = {"gl_ClipPlane", *(f"gl_EyePlane{letter}" for letter in "STRQ")}
    reads = [f"sum += float({name}{'[0]' * (name in arrays)});" for name in names]
    vertex = f"void main() {{ float sum = 0.0; {''.join(reads)} gl_Position = vec4(sum); }}"
    views, poses = circling(COUNT).view, tumbling(COUNT)
    views[1, 3, 0], poses[2, 3, 1], poses[3, :, 0] = 0.25, -0.5, 0  # projective, and singular
    projections = glsim.Camera.from_fov(*SIZE, [30, 40, 50, 60]).projection
    local = tumbling(5)[4]

    with glsim.Context(*SIZE, backend=(backend := Listening())):
        gl = glsim.gl
        drawing.use_program(gl, vertex, "void main() { gl_FragColor = vec4(1); }")
        gl.glEnable(gl.GL_CLIP_PLANE0)

        def world(pose):
            place_surroundings(gl)
            gl.glMultTransposeMatrixd(pose)
            gl.glMultTransposeMatrixd(local)
            gl.glRectf(0, 0, 1, 1)

        with glsim.Scene() as scene:
            world(np.eye(4))
        scene.render({"view": views, "model": poses, "projection": projections})
        together, alone = backend.draw, b""
        assert {each.name for each in together.pipeline.program.uniforms} >= set(DERIVED)
        for projection, view, pose in zip(projections, views, poses, strict=True):
            load(gl, projection, view)
            world(pose)
            gl.glFinish()
            alone += backend.draw.uniforms
        assert together.uniforms == alone


def test_every_built_in_uniform_that_a_camera_changes_is_derived(context):
    def packed():
        rows = builtin_uniforms._ROWS.items()
        return {
            name: pack(source(context.state)[0] if by_element else source(context.state))
            for name, (source, pack, by_element) in rows
        }

    gl = glsim.gl
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, 4, 1, 1, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, bytes(4))
    gl.glEnable(gl.GL_TEXTURE_2D)
    place_surroundings(gl)
    before = packed()
    load(gl, circling(1).projection, 2 * circling(2).view[1])
    place_surroundings(gl)
    changed = {name for name, words in packed().items() if words != before[name]}
    assert {"gl_NormalScale", "gl_EyePlaneT"} < changed <= set(DERIVED)


def test_a_built_in_matrix_is_no_key(context):
    with glsim.Scene() as scene:
        glsim.gl.glRectf(0, 0, 1, 1)
    with pytest.raises(ValueError, match=r"The names are: model, projection, view\."):
        scene.render({"gl_ModelViewMatrix": np.eye(4)})


def test_lines_have_depth_and_a_pixel_rectangle_keeps_its_place(context):
    gl = glsim.gl
    gl.glEnable(gl.GL_DEPTH_TEST)
    with glsim.Scene() as scene:
        scene.label(1)
        gl.glBegin(gl.GL_LINES)
        gl.glVertex3f(-50, 0.1, -4)
        gl.glVertex3f(50, 0.1, -4)
        gl.glEnd()
        scene.label(2)
        gl.glWindowPos2i(1, 0)
        gl.glDrawPixels(1, 1, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, bytes([1, 2, 3, 4]))
    backwards = [matrices.translation(0, 0, -z) for z in (0, 2)]
    views = scene.render({"view": backwards, "projection": circling(1).projection}, ALL)
    assert (views.segmentation[:, 11] == 1).all()
    assert (views.depth[:, 11].T == (4, 6)).all()
    assert views.color[:, -1, 1].tolist() == [[1, 2, 3, 4]] * 2
    assert views.depth[:, -1, 1].tolist() == [0, 0]
