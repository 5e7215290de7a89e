import array

import numpy as np
import pytest

import glsim
from glsim import Mesh, Shader, VertexAttribute, gl, pack_color
from glsim.errors import NoContext
from tests.layer import props
from tests.support import drawing, harness

PRIMITIVES = "points lines line_loop line_strip triangles triangle_strip triangle_fan".split()  # noqa: SIM905
ORDER = np.random.default_rng(3).permutation(30)

# As floats: signalling and quiet NaNs of each sign, both infinities, denormals and −0.
AWKWARD_COLORS = [
    *((1, 2, 0x83, 0xFF), (1, 0, 0x80, 0x7F), (255, 255, 255, 255), (0, 0, 0xC0, 0x7F)),
    *((0, 0, 0x80, 0xFF), (0, 0, 0x80, 0x7F), (9, 8, 7, 0), (9, 8, 7, 0x80), (0, 0, 0, 0x80)),
]


def flat(color):
    packed = pack_color(*np.divide(color, 255))
    return [number for corner in props.CORNERS.tolist() for number in (*corner, packed)]


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("primitive", PRIMITIVES)
def test_each_primitive_draws_the_bytes_of_its_gl_call(primitive, indexed):
    def by_mesh(gl):
        mesh = Mesh(*props.LAYOUT, max_vertices=30, max_indices=30 * indexed)
        mesh.set_vertices(dict(zip(("position", "color"), props.scatter(), strict=True)))
        if indexed:
            mesh.set_indices(ORDER)
        mesh.render(props.tinted(), primitive, 5, 13)

    def by_calls(gl):
        props.set_up_scatter(gl)
        mode = getattr(gl, f"GL_{primitive.upper()}")
        if indexed:
            gl.glDrawElements(mode, 13, gl.GL_UNSIGNED_INT, ORDER[5:])
        else:
            gl.glDrawArrays(mode, 5, 13)

    props.assert_same(harness.render(by_mesh), harness.render(by_calls))


@pytest.mark.parametrize(
    "container",
    [
        list,
        tuple,
        lambda floats: np.array(floats, np.float32),
        lambda floats: np.array(floats, np.float32).astype(">f4"),
        lambda floats: np.array(floats, np.float32).reshape(4, 4)[::-1],
        lambda floats: [floats[start : start + 4] for start in range(0, 16, 4)],
        lambda floats: list(np.array(floats, np.float32).reshape(4, 4)),
    ],
)
def test_a_packed_colour_arrives_with_every_bit(context, container):
    mesh, shader = Mesh(*props.LAYOUT, max_vertices=4), props.tinted()
    for color in AWKWARD_COLORS:
        mesh.set_vertices(container(flat(color)))
        mesh.render(shader, gl.GL_TRIANGLE_STRIP)
        assert (context.color() == color).all()


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize(
    "container", [np.array, lambda floats: array.array("f", floats), lambda f: [*map(float, f)]]
)
def test_a_colour_that_may_have_been_damaged_is_refused(container):
    with pytest.raises(ValueError, match="`color` of vertex 0 is a NaN that has been a 64-bit"):
        Mesh(*props.LAYOUT, max_vertices=4).set_vertices(container(flat(AWKWARD_COLORS[0])))


def test_pack_color_rounds_each_channel_to_a_byte_with_red_first():
    assert pack_color(1, 0.5, 0.1).tobytes() == bytes([255, 128, 26, 255])
    with pytest.raises(ValueError, match="from 0 to 1"):
        pack_color(255, 0, 0)


def test_arrays_come_by_name_in_any_order_in_memory(context):
    records = np.zeros(4, [("color", "f8", 4), ("position", "i2", 3)])
    records["position"], records["color"] = props.CORNERS, (1, 0.2, 0.4, 0.6)
    mesh = Mesh(*props.LAYOUT, max_vertices=4)
    for vertices in (
        records,
        {name: np.asfortranarray(records[name]) for name in ("color", "position")},
    ):
        mesh.set_vertices(vertices)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        mesh.render(props.tinted(), "triangle_strip")
        assert (context.color() == (255, 51, 102, 153)).all()


@pytest.mark.parametrize(
    ("attribute", "value", "expected"),
    [
        (VertexAttribute("color", 3, "unsigned_byte", True), (10, 20, 30), (10, 20, 30, 255)),
        (VertexAttribute("color", 3, "short", True), (1.0, 0.2, -1.0), (255, 51, 0, 255)),
        (VertexAttribute("color", 1, gl.GL_HALF_FLOAT), [0.25] * 4, (64, 0, 0, 255)),
        (VertexAttribute("color", 2, "int"), (0, 1), (0, 255, 0, 255)),
    ],
)
def test_an_attribute_of_any_size_leaves_the_next_one_in_place(context, attribute, value, expected):
    mesh = Mesh(attribute, VertexAttribute.position3, max_vertices=4)
    mesh.set_vertices(position=props.CORNERS, color=value)
    mesh.render(props.tinted(), "triangle_strip")
    assert (context.color() == expected).all()


def test_an_integer_input_gets_every_bit_and_each_instance_its_number():
    vertex = """#version 330
        in vec2 position; in uint id; out vec4 value;
        void main() {
            gl_Position = vec4(position.x + float(gl_InstanceID), position.y, 0, 1);
            value = vec4(id == 4294967293u, gl_InstanceID, 0, 1);
        }"""
    mesh = Mesh(VertexAttribute.position, VertexAttribute("id", 1, "unsigned_int"), max_vertices=1)
    mesh.set_vertices(position=[(-0.5, 0)], id=[2**32 - 3])
    with glsim.Context(2, 1, backend="reference") as context:
        mesh.render(Shader(vertex, drawing.FRAGMENT), "points", instances=2)
        assert context.color().tolist() == [[[255, 0, 0, 255], [255, 255, 0, 255]]]


@pytest.mark.parametrize(("count", "dtype"), [(65536, np.uint16), (65537, np.uint32)])
def test_indices_are_as_wide_as_the_last_vertex_needs(context, count, dtype):
    mesh, positions = Mesh(*props.LAYOUT, max_vertices=count, max_indices=4), np.zeros((count, 3))
    positions[-4:] = props.CORNERS
    mesh.set_vertices(position=positions, color=(1, 2, 3, 4))
    mesh.set_indices(range(count - 4, count))
    mesh.render(props.tinted(), "triangle_strip")
    assert mesh.index_type == dtype
    assert (context.color() == (1, 2, 3, 4)).all()


def test_a_waiting_draw_keeps_the_vertices_and_uniforms_that_it_had(context):
    mesh, shader, color = props.screen(), props.tinted(), np.zeros(4, np.uint8)
    for x in range(4):
        color[:] = 10 * x
        mesh.set_vertices(position=props.CORNERS, color=color)
        shader["tint"] = (1, 1, x % 2, 1)
        gl.glViewport(x, 0, 1, 4)
        mesh.render(shader)
    assert context.color()[0, :, 1:3].tolist() == [[0, 0], [10, 10], [20, 0], [30, 30]]


def test_vertices_go_to_the_device_once():
    with glsim.Context(4, 4, backend="compute") as context:
        mesh, shader = props.screen(), props.tinted()
        for _ in range(3):
            mesh.render(shader)
            assert context.statistics.uploaded_bytes == 4 * 16 + 6 * 2


def test_objects_serve_any_context():
    mesh, shader = props.screen((1, 2, 3, 4)), props.tinted()
    with pytest.raises(NoContext, match=r"Mesh\.render needs a current context"):
        mesh.render(shader)
    for backend in ("reference", "compute"):
        with glsim.Context(2, 2, backend=backend, profile="core") as context:
            mesh.render(shader)
            assert (context.color() == (1, 2, 3, 4)).all()


def test_an_empty_range_draws_nothing(context):
    mesh, shader = props.screen(), props.tinted()
    mesh.render(shader, first=6)
    mesh.render(shader, instances=0)
    mesh.set_indices([])
    mesh.render(shader)
    mesh.set_vertices([])
    mesh.render(shader)
    assert context.statistics.draws == 0


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m: m.set_vertices([0.0] * 20), "5 vertices, but `max_vertices` is 4"),
        (lambda m: m.set_vertices([0.0] * 15), "15 floats, but a vertex takes 4 floats"),
        (lambda m: m.set_vertices(np.zeros((4, 3))), r"shape \(4, 3\), but a vertex takes 4"),
        (lambda m: m.set_vertices([[0.0] * 4, [0.0]]), "rows of different lengths"),
        (lambda m: m.set_vertices([0, 0, 0, 0xFF0000FF]), "only integers, but `color` is packed"),
        (lambda m: m.set_vertices(["0"] * 4), "`vertices` must be numbers"),
        (lambda m: m.set_vertices(), "either one sequence"),
        (lambda m: m.set_vertices(position=props.CORNERS), "The arrays are position, but"),
        (lambda m: m.set_vertices(position=[(0, 0)], color=[0] * 4), r"`position` .* \(n, 3\)"),
        (lambda m: m.set_vertices(position=[0] * 3, color=[256] * 4), "`color` holds 256"),
        (lambda m: m.set_vertices(position=[0] * 3, color=[255.0] * 4), "floats go from 0 to 1"),
        (
            lambda m: m.set_vertices(position=props.CORNERS, color=[[0] * 4] * 3),
            "`position` has 4, `color` has 3",
        ),
        (lambda m: m.set_indices([0] * 7), "7 indices, but `max_indices` is 6"),
        (lambda m: m.set_indices([0, 1, 4]), r"`indices\[2\]` is 4, .* `max_vertices` is 4"),
        (lambda m: m.set_indices([0, -1]), r"`indices\[1\]` is -1"),
        (lambda m: m.set_indices([65536]), r"`indices\[0\]` is 65,536"),
        (lambda m: m.set_indices([0.5]), "`indices` must be integers"),
        (lambda m: m.render(props.tinted(), "quads"), "`primitive` is 'quads', but must be one"),
        (lambda m: m.render(props.tinted(), gl.GL_QUADS), "`primitive` is 7"),
        (lambda m: m.render(props.tinted(), first=4, count=3), "the mesh has 6 indices"),
        (lambda m: m.render(props.tinted(), first=-1), "`first` is -1"),
        (lambda m: m.render(props.tinted(), count=1.5), "`count` must be an integer"),
        (lambda m: m.render(), "unless a pipeline is bound"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(context, mistake, message):
    mesh = props.screen((1, 2, 3, 4))
    with pytest.raises((ValueError, TypeError), match=message):
        mistake(mesh)
    assert context.statistics.draws == 0
    mesh.render(props.tinted())
    assert (context.color() == (1, 2, 3, 4)).all()


def test_an_index_past_the_present_vertices_is_refused_when_it_is_drawn(context):
    mesh, shader = props.screen(), props.tinted()
    mesh.render(shader)
    mesh.set_vertices(position=props.CORNERS[:3], color=(0, 0, 0, 0))
    mesh.render(shader, count=3)
    with pytest.raises(ValueError, match=r"`indices\[5\]` is 3, .* number of vertices is 3"):
        mesh.render(shader, first=3)


def test_a_mesh_that_was_never_filled_says_what_it_lacks(context):
    mesh = Mesh(*props.LAYOUT, max_vertices=4, max_indices=6)
    with pytest.raises(ValueError, match="set_vertices"):
        mesh.render(props.tinted())
    mesh.set_vertices(flat((0, 0, 0, 0)))
    with pytest.raises(ValueError, match="set_indices"):
        mesh.render(props.tinted())


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Mesh(max_vertices=1), "0 attributes"),
        (lambda: Mesh(props.LAYOUT, max_vertices=1), "no VertexAttribute"),
        (lambda: Mesh(*props.LAYOUT, VertexAttribute.position, max_vertices=1), "two attributes"),
        (lambda: Mesh(*props.LAYOUT, max_vertices=2**27), "`max_vertices` is 134,217,728"),
        (lambda: VertexAttribute("a", 5), "`components` is 5"),
        (lambda: VertexAttribute("a", 1, "float", True), "`normalized` is for integers"),
        (lambda: VertexAttribute("a", 1, "real"), "`type` is 'real'"),
    ],
)
def test_a_bad_layout_is_refused(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()
