"""A view has the bytes of the same calls made alone, however the views are grouped."""

import numpy as np
import pytest

import glsim
from glsim.scene.views import scene as scene_module
from tests.support import drawing, harness
from tests.views import props
from tests.views.props import ALL, circling, clear, set_uniforms, solid, tumbling, wall

COUNT = 5


def still_life(gl, label=lambda label: None, pose=None):
    gl.glClearColor(0.1, 0.2, 0.3, 1)
    clear(gl)
    label(1)
    set_uniforms(gl, model=np.eye(4))
    solid(gl)
    label(3)
    set_uniforms(gl, model=np.eye(4) if pose is None else pose)
    solid(gl)
    label(0)
    set_uniforms(gl, model=np.eye(4))
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
    gl.glDepthMask(False)
    wall(gl, 0.2, (1, 0, 0, 0.5), -2, 2, -2, 0)
    gl.glDepthMask(True)
    gl.glDisable(gl.GL_BLEND)


@pytest.fixture
def scene(gl):
    with glsim.Scene() as scene:
        still_life(gl, scene.label)
    return scene


@pytest.fixture
def values():
    tints = np.linspace((1, 0.5, 1, 1), (0.5, 1, 0.7, 1), COUNT)
    return {"view": circling(COUNT).view, ("model", 3): tumbling(COUNT), "tint": tints}


@pytest.mark.parametrize("outputs", ["color", ALL])
def test_each_view_has_the_bytes_of_that_view_drawn_alone(gl, context, scene, values, outputs):
    views = scene.render(values, outputs)
    assert len({picture.tobytes() for picture in views.color}) == COUNT
    for picture, view, pose, tint in zip(views.color, *values.values(), strict=True):
        set_uniforms(gl, view=view, tint=tint)
        still_life(gl, pose=pose)
        assert np.array_equal(picture, context.color())


def test_results_are_contiguous_arrays_that_dlpack_shares(scene, values):
    views = scene.render(values, ALL)
    width, height = props.SIZE
    for name, dtype, *channels in (("color", "u1", 4), ("depth", "f4"), ("segmentation", "i4")):
        array = getattr(views, name)
        assert (array.shape, array.dtype) == ((COUNT, height, width, *channels), dtype)
        assert array.flags.c_contiguous
        assert np.shares_memory(np.from_dlpack(array), array)


def test_chunks_and_passes_change_nothing(scene, values, monkeypatch):
    whole = scene.render(values, ALL)
    monkeypatch.setattr(scene_module, "IMAGE_BYTES", 2 * whole.color[0].nbytes)
    for size, lengths in ((None, [2, 2, 1]), (3, [3, 2]), (9, [5])):
        chunks = list(scene.render_chunks(values, ALL, size=size))
        assert list(map(len, chunks)) == lengths
        for chunk in chunks:
            for name in ALL:
                assert np.array_equal(getattr(chunk, name), getattr(whole, name)[chunk.indices])


def test_a_trillion_views_take_only_the_memory_of_a_chunk(scene):
    view = np.broadcast_to(circling(1).view, (10**12, 4, 4))
    chunks = scene.render_chunks({"view": view}, size=2)
    assert [next(chunks).indices for _ in range(2)] == [range(2), range(2, 4)]


def test_a_later_render_leaves_earlier_results_alone(scene, values):
    first = scene.render(values).color
    kept = first.copy()
    assert not np.array_equal(scene.render(values | {"tint": np.zeros(4)}).color, kept)
    assert np.array_equal(first, kept)
    assert np.array_equal(scene.render(values).color, kept)


def test_views_share_their_dispatches():
    with glsim.Context(16, 16, backend="compute") as context:
        gl = glsim.gl
        drawing.use_program(gl, props.VERTEX)
        gl.glEnable(gl.GL_DEPTH_TEST)
        with glsim.Scene() as scene:
            solid(gl)
        costs = []
        for count in (16, 1024):
            camera, before = circling(count), context.statistics.dispatches
            views = scene.render({"view": camera.view, "projection": camera.projection}, ALL)
            assert views.color.any(axis=(1, 2, 3)).all()
            costs.append(context.statistics.dispatches - before)
        assert 0 < costs[0] == costs[1]


def test_no_varying_value_gives_one_view_and_an_empty_one_gives_none(scene):
    assert len(scene.render().color) == len(scene.render({"view": np.eye(4)}).color) == 1
    assert scene.render({"view": np.zeros((0, 4, 4))}, ALL).depth.shape == (0, 24, 32)
    assert list(scene.render_chunks({"view": np.zeros((0, 4, 4))})) == []


def test_a_flat_matrix_is_in_opengls_order(scene, values):
    flat = values["view"].mT.reshape(COUNT, 16)
    expected = scene.render({"view": values["view"]}).color
    assert np.array_equal(scene.render({"view": flat}).color, expected)
    assert np.array_equal(scene.render({"view": tuple(flat[1])}).color[0], expected[1])


def test_a_labelled_key_overrides_a_plain_one(gl):
    with glsim.Scene() as scene:
        wall(gl, -2, right=0)
        scene.label(np.int64(7))
        wall(gl, -2, left=0)
    color = scene.render({("tint", 7): (0, 1, 0, 1), "tint": (1, 0, 0, 1)}).color[0]
    assert (color[:, :16] == (255, 0, 0, 255)).all()
    assert (color[:, 16:] == (0, 255, 0, 255)).all()


def test_each_view_starts_afresh_with_its_own_stencil(gl):
    gl.glEnable(gl.GL_STENCIL_TEST)
    gl.glStencilFunc(gl.GL_EQUAL, 0, 0xFF)
    gl.glStencilOp(gl.GL_INCR, gl.GL_INCR, gl.GL_INCR)
    with glsim.Scene() as scene:
        wall(gl, -3, (1, 0, 0, 1), right=0)
        wall(gl, -2, (0, 1, 0, 1), top=0)
    for _ in range(2):
        color = scene.render({"tint": np.ones((2, 4))}).color
        assert (color[:, :, :16] == (255, 0, 0, 255)).all()
        assert (color[:, 12:, 16:] == (0, 255, 0, 255)).all()
        assert not color[:, :12, 16:].any()


KINDS = """
struct Lamp { float power; ivec2 cell; };
uniform Lamp lamps[2];
uniform mat2x3 skew;
uniform float weights[3];
uniform uint mask;
uniform bool on;
"""


@pytest.fixture
def kinds(gl):
    body = """color = vec4(
        lamps[1].power + float(lamps[1].cell.y), skew[1][2] - skew[0][1],
        weights[0] + weights[2], on ? float(mask >> 24) : 0.0) / 255.0;"""
    drawing.use_program(gl, fragment=drawing.fragment(body, KINDS))
    with glsim.Scene() as scene:
        drawing.draw(gl)
    return scene


def test_every_kind_of_uniform_takes_its_own_shape(kinds):
    values = {
        "lamps[1].power": [10, 20.0],
        "lamps[1].cell": [[99, -1], [99, 2]],
        "skew": [[99, 99], [2, 99], [99, 9]],
        "weights[2]": [100, 200],
        "weights": [[1, 99, 99], [2, 99, 99]],
        "mask": 0xF000_0000,
        "on": [0.5, 0],
    }
    assert kinds.render(values).color[:, 0, 0].tolist() == [[9, 7, 101, 240], [22, 7, 202, 0]]


def test_an_integer_uniform_refuses_what_it_cannot_hold(kinds):
    with pytest.raises(TypeError, match="'mask' holds floats"):
        kinds.render({"mask": [1.5]})
    with pytest.raises(ValueError, match=r"'mask' has a number outside 0\.\.4294967295"):
        kinds.render({"mask": [1, -1]})


def test_a_sampler_is_refused_by_name(gl):
    drawing.use_program(gl, fragment=drawing.TEXTURED)
    with glsim.Scene() as scene:
        drawing.draw(gl)
    with pytest.raises(ValueError, match="'image' is a sampler"):
        scene.render({"image": [0, 1]})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"values": {"veiw": np.eye(4)}}, "'veiw' is not an active.*model, projection, tint, view"),
        ({"values": {("model", 2): np.eye(4)}}, r"\('model', 2\) names a label.*0, 1, 3"),
        ({"values": {("pose", 3): np.eye(4)}}, "not an active uniform of any draw with label 3"),
        ({"values": {"view": np.ones((5, 12))}}, r"'view' has the shape \(5, 12\).*\(N, 4, 4\)"),
        ({"values": {"tint": 1.0}}, r"'tint' has the shape \(\)"),
        (
            {"values": {"tint": np.ones((1, 4)), "view": np.ones((3, 4, 4))}},
            "3 views.*'tint' has 1",
        ),
        ({"values": {"view": "front"}}, "'view' is a str"),
        ({"values": {"tint": [[1, 2], [3]]}}, "'tint' is not an array"),
        ({"values": {3: np.eye(4)}}, "The key 3"),
        ({"values": np.ones((2, 4, 4))}, "must map names to arrays"),
        ({"depth_projection": np.eye(3)}, "`depth_projection` has the shape"),
        ({"outputs": ("color", "normals")}, "`outputs` is"),
        ({"outputs": ()}, "`outputs` is"),
        ({"to": "gpu"}, "`to` is 'gpu'"),
        ({"size": 0}, "`size` is 0"),
    ],
)
def test_a_bad_argument_is_refused_by_name_before_any_chunk(scene, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        scene.render_chunks(**arguments)


def test_an_output_that_was_not_asked_for_says_so(scene):
    with pytest.raises(AttributeError, match="add 'depth' to `outputs`"):
        _ = scene.render().depth


def test_members_of_a_uniform_block_are_keys(gl):
    block = (
        "layout(std140) uniform Block { float kept, levels[2]; layout(row_major) mat3 a; mat3 b; };"
    )
    body = "color = vec4(kept, levels[1], a[2][1], b[2][1]) / 255.0;"
    drawing.use_program(gl, fragment=drawing.fragment(body, block))
    buffer = drawing.upload(gl, gl.GL_UNIFORM_BUFFER, np.full(36, 7, np.float32))
    gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, 0, buffer)
    with glsim.Scene() as scene:
        drawing.draw(gl)
    matrices = np.arange(18).reshape(2, 3, 3)
    color = scene.render({"levels": [[1, 2], [3, 4]], "a": matrices, "b": 2 * matrices}).color
    assert color[:, 0, 0].tolist() == [[7, 2, 5, 10], [7, 4, 14, 28]]


def test_multisampled_views_have_the_bytes_of_each_drawn_alone():
    camera, poses = circling(3), tumbling(3)
    with glsim.Context(*props.SIZE, backend=harness.default_backend, samples=4) as context:
        gl = glsim.gl
        drawing.use_program(gl, props.VERTEX)
        gl.glEnable(gl.GL_DEPTH_TEST)
        set_uniforms(gl, projection=camera.projection)
        with glsim.Scene() as scene:
            still_life(gl, scene.label)
        views = scene.render({"view": camera.view, ("model", 3): poses}, ALL)
        assert np.unique(views.segmentation).tolist() == [0, 1, 3]
        for i in range(3):
            set_uniforms(gl, view=camera.view[i])
            still_life(gl, pose=poses[i])
            assert np.array_equal(views.color[i], context.color())
            assert np.array_equal(views.depth[i] > 0, context.depth() < 1)
        assert np.array_equal(views.depth > 0, views.segmentation > 0)
        assert np.abs(views.depth[views.depth > 0] - 4).max() < 1.8
