from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import glsim
from glsim import matrices
from glsim.matrices import scaling, translation
from glsim.scene import shapes
from glsim.scene.files import load_model
from glsim.scene.model import Alpha, Geometry, Material, Model, Node, Part, Texture
from glsim.scene.orbit import Orbit, framing
from glsim.scene.studio import BACKGROUND, Studio
from tests.scene import samples
from tests.support.harness import assert_like_mesa, render

SQUARE = Geometry(
    samples.SQUARE_TRIANGLES,
    samples.SQUARE * 2.0 - [1, 1, 0],
    np.tile([0.0, 0, 1], (4, 1)),
    samples.SQUARE[:, :2],
)
HEAD_ON = Orbit((0, 0, 0), distance=5.0, reach=3.0)
EMPTY = [round(255 * channel) for channel in BACKGROUND]
RED, BLUE = Material((1, 0, 0, 1)), Material((0, 0, 1, 1))
REAL_MODELS = [
    Path("/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"),
    Path("/usr/share/assimp/models/OBJ/spider.obj"),
    Path("/usr/share/glmark2/models/bunny.obj"),
]


def drawing(model, camera=None, size=(32, 32)):
    def draw(gl):
        studio = Studio(gl, model)
        studio.draw(*size, camera or studio.camera(size[0] / size[1]))

    return draw


def picture(*parts, camera=HEAD_ON):
    return render(drawing(Model(parts), camera)).color


def hue(pixel):
    return tuple(255 * int(channel > 100) for channel in pixel)


def test_a_texture_is_upright_and_not_mirrored():
    color = picture(Part(SQUARE, Material(texture=Texture(samples.QUADRANTS))))
    corners = [hue(color[y, x]) for y in (22, 9) for x in (9, 22)]
    assert corners == [samples.RED, samples.GREEN, samples.BLUE, samples.WHITE]


def test_vertex_colours_tint_only_their_own_part():
    green = replace(SQUARE, colors=np.tile([0.0, 1, 0, 1], (4, 1)))
    color = picture(
        Part(green, Material(), translation(-1, 0, 0)),
        Part(SQUARE, Material(), translation(1, 0, 0)),
    )
    assert [hue(color[16, 8]), hue(color[16, 24])] == [samples.GREEN, samples.WHITE]


def test_only_a_double_sided_surface_shows_its_back_and_it_is_lit_like_the_front():
    turned = matrices.rotation(180, 0, 1, 0)
    assert (picture(Part(SQUARE, replace(RED, double_sided=False), turned)) == EMPTY).all()
    assert (picture(Part(SQUARE, RED, turned)) == picture(Part(SQUARE, RED))).all()


def test_a_mirrored_part_keeps_its_front():
    one_sided = replace(RED, double_sided=False)
    assert (picture(Part(SQUARE, one_sided, scaling(-1, 1, 1))) == picture(Part(SQUARE, RED))).all()


def test_alpha_cuts_out_a_masked_surface_and_is_ignored_by_an_opaque_one():
    faint = Material((1, 0, 0, 0.4))
    assert (picture(Part(SQUARE, faint)) == picture(Part(SQUARE, RED))).all()
    masked = replace(faint, alpha=Alpha.MASK)
    assert (picture(Part(SQUARE, masked)) == EMPTY).all()
    assert hue(picture(Part(SQUARE, replace(masked, alpha_cutoff=0.3)))[16, 16]) == samples.RED


def test_transparent_parts_are_blended_from_back_to_front():
    near = Part(SQUARE, Material((1, 0, 0, 0.5), alpha=Alpha.BLEND), translation(0, 0, 1))
    far = Part(SQUARE, Material((0, 0, 1, 0.5), alpha=Alpha.BLEND))
    red, blue = (picture(Part(SQUARE, material))[16, 16] for material in (RED, BLUE))
    assert picture(near, far)[16, 16] == pytest.approx(red / 2 + (blue + EMPTY) / 4, abs=1.5)


def test_each_of_many_views_has_its_own_order_of_transparent_parts():
    parts = [
        Part(SQUARE, Material((1, 0, 0, 0.5), alpha=Alpha.BLEND), translation(0, 0, 0.5)),
        Part(SQUARE, Material((0, 0, 1, 0.5), alpha=Alpha.BLEND), translation(0, 0, -0.5)),
        Part(SQUARE, RED, scaling(-0.2, 0.2, 1)),
    ]
    model = Model(tuple(replace(part, node=Node(i)) for i, part in enumerate(parts)))
    cameras = [replace(HEAD_ON, yaw=yaw) for yaw in (0, 20, 160, 180, 340)]
    with glsim.Context(32, 32, backend="checked") as context:
        studio = Studio(glsim.gl, model)
        views = list(studio.draw_views(32, 32, cameras, ["color", "depth", "segmentation"]))
        for camera, view in zip(cameras, views, strict=True):
            studio.draw(32, 32, camera)
            assert (view["color"] == context.color()).all()
    assert [view["segmentation"][16, 16] for view in views] == [1, 1, 2, 2, 1]
    assert [views[i]["color"][9, 16, :3].argmax() for i in (0, 3)] == [0, 2]
    assert [views[i]["depth"][16, 16] for i in (0, 3)] == pytest.approx([4.5, 4.5])


def test_a_wholly_clear_fragment_has_no_depth():
    model = Model((Part(SQUARE, Material((1, 1, 1, 0), alpha=Alpha.BLEND)),))
    with glsim.Context(32, 32, backend="checked"):
        (view,) = Studio(glsim.gl, model).draw_views(32, 32, [HEAD_ON], ["depth", "segmentation"])
    assert not view["depth"].any()
    assert not view["segmentation"].any()


def test_a_wireframe_shows_edges_as_mesa_does_and_leaves_the_faces_open():
    def draw(gl):
        Studio(gl, Model((Part(SQUARE, RED),)), wireframe=True).draw(32, 32, HEAD_ON)

    color = assert_like_mesa(draw, (32, 32), color=2, depth=2**12, outliers=8).color
    assert (color[10, 20] == EMPTY).all()
    assert (color[10] != EMPTY).any(axis=-1).sum() == 3  # two sides and the diagonal


@pytest.mark.parametrize(("indices", "covered"), [([[0], [2]], 2 * 4), ([[0, 1]], 24)])
def test_points_and_lines_are_as_bright_from_behind(indices, covered):
    shape = replace(SQUARE, indices=np.array(indices))
    for yaw in (0, 180):
        color = picture(Part(shape, RED), camera=replace(HEAD_ON, yaw=yaw))
        assert (color[..., 0] > 200).sum() == covered


@pytest.mark.parametrize(("scale", "shift"), [(2.0**-70, 0), (2.0**70, 0), (1, 2.0**26)])
def test_the_size_and_place_of_a_model_do_not_change_its_picture(scale, shift):
    knot = shapes.torus_knot(2, 3, 0.3, 48, 8)
    moved = replace(knot, positions=knot.positions * scale + shift)
    expected, found = (picture(Part(shape, RED), camera=None) for shape in (knot, moved))
    assert (expected != EMPTY).any(axis=-1).sum() > 300
    assert (np.abs(found - expected) > 2).any(axis=-1).sum() <= 4


@pytest.mark.parametrize("aspect", [0.3, 1.0, 3.0])
def test_a_framed_model_is_wholly_in_view_and_fills_the_width_or_the_height(aspect):
    model = Model((Part(shapes.torus_knot(2, 3, 0.3, 48, 8), RED, translation(5, 6, 7)),))
    camera = framing(model, aspect)
    (points,) = model.points(camera.view())
    clip = np.c_[points, np.ones(len(points))] @ np.reshape(camera.projection(aspect), (4, 4))
    x, y, z = np.abs(clip[:, :3] / clip[:, 3:]).max(axis=0)
    assert max(x, y) == pytest.approx(0.9)
    assert z < 1


@pytest.mark.parametrize("path", REAL_MODELS, ids=lambda path: path.name)
def test_a_real_model_looks_as_it_does_on_mesa(path):
    if not path.exists():
        pytest.skip("needs Debian's assimp-testmodels and glmark2-data")
    size = (160, 120)
    draw = drawing(load_model(path), size=size)
    # llvmpipe rounds down as it makes mipmaps, so its small levels are darker than their source.
    color = 12 if path.name == "spider.obj" else 4
    frame = assert_like_mesa(draw, size, color=color, depth=2**12, outliers=60)
    assert (frame.color != EMPTY).any(axis=-1).mean() > 0.1
