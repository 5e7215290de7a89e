import contextlib
import json
import os
import re
import socket
from pathlib import Path

import numpy as np
import pytest

from glsim import matrices
from glsim.scene.files import FORMATS, load_model
from glsim.scene.model import Alpha, ModelError, Wrap
from tests.scene import samples
from tests.scene.samples import SQUARE_OBJ, SQUARE_PLY, SQUARE_STL, TEXTURED_OBJ, gltf, write

ASSIMP = Path("/usr/share/assimp/models")
TEXT_FILES = {
    "obj": SQUARE_OBJ,
    "ply": SQUARE_PLY,
    "stl": SQUARE_STL,
    "gltf": json.dumps(gltf(), indent=1),
}
SAVED_AS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "padded": lambda text: text.replace("\n", "  \n\n  "),
    "no final newline": lambda text: text.rstrip(),
}
SQUARE = [((0, 0, 0), (1, 0, 0), (1, 1, 0)), ((0, 0, 0), (1, 1, 0), (0, 1, 0))]


@pytest.fixture
def load(tmp_path):
    def load(name, content, up="y"):
        content = json.dumps(content) if isinstance(content, dict) else content
        return load_model(write(tmp_path, name, content), up)

    return load


def triangles(model):
    """In the world, sorted, and each turned to start at its least corner."""
    found = []
    for part, points in zip(model.parts, model.points(matrices.IDENTITY), strict=True):
        for corners in points[part.geometry.triangles].round(9).tolist():
            found.append(min(tuple(map(tuple, corners[i:] + corners[:i])) for i in range(3)))
    return sorted(found)


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("suffix", TEXT_FILES)
def test_the_way_text_was_saved_changes_nothing(load, suffix, saved_as):
    model = load(f"my modèle.{suffix.upper()}", SAVED_AS[saved_as](TEXT_FILES[suffix]))
    assert triangles(model) == SQUARE
    assert model.warnings == ()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.glb", samples.glb(gltf())),
        ("a.stl", samples.SQUARE_BINARY_STL),
        ("padded.stl", samples.SQUARE_BINARY_STL + bytes(7)),
        ("latin-1.obj", b"# caf\xe9 mtllib none\n" + SQUARE_OBJ.encode()),
        ("comments.obj", SQUARE_OBJ.replace("\n", " # note\n")),
        ("continued.obj", SQUARE_OBJ.replace("f 1 ", "f 1 \\\n")),
        ("relative.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nf -3 -2 -1\nv 0 1 0\nf -4 -2 -1\n"),
        ("unused vertex.obj", SQUARE_OBJ + "v 9 9 9\n"),
        ("latin-1.ply", SQUARE_PLY.replace("element f", "comment é\nelement f").encode("latin-1")),
    ],
)
def test_other_spellings_of_a_square_give_the_square(load, name, content):
    assert triangles(load(name, content)) == SQUARE


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", "", "the file is empty"),
        ("a.fbx", "x", "must end in one of .glb, .gltf, .obj"),
        ("a.obj", "hello\n", "holds no triangles"),
        ("a.obj", "v 0 0 0\nv 1 1 1\nl 1 3\n", "vertex 2, but there are only 2"),
        ("a.obj", SQUARE_OBJ.encode("utf-16"), "UTF-16"),
        ("a.obj", SQUARE_OBJ.replace("v 1 1 0", "v 1,5 1 0"), "line 3 .* decimal points"),
        ("a.obj", SQUARE_OBJ.replace("f 1 2", "f 0 2"), "line 5 .* from 1 up"),
        ("a.obj", SQUARE_OBJ + "f 1 2", "line 7 .* three"),
        ("a.obj", SQUARE_OBJ + "f 1 2 9\n", "does not hold"),
        ("a.obj", SQUARE_OBJ + "f -1 -2 -9\n", "past the first vertex"),
        ("a.obj", SQUARE_OBJ.replace("v 1 1 0", "v 1e99 1 0"), "infinite"),
        ("a.ply", "solid", "does not start with 'ply'"),
        ("a.ply", SQUARE_PLY[:40], "'end_header' is missing"),
        ("a.ply", SQUARE_PLY[:-8], "5 of its 6 rows"),
        ("a.ply", SQUARE_PLY.replace("0 2 3", "0 2 7"), "vertex 7, but there are only 4"),
        ("a.stl", SQUARE_STL[:-30], "'endsolid' is missing"),
        ("a.stl", samples.SQUARE_BINARY_STL[:-9], "need 184 bytes, but it has 175"),
        ("a.glb", samples.glb(gltf())[:-9], "cut short"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.gltf", "{", "valid JSON"),
        ("a.gltf", gltf(asset={"version": "1.0"}), "version 1.0"),
        ("a.gltf", gltf(extensionsRequired=["KHR_draco_mesh_compression"]), "KHR_draco"),
        ("a.gltf", gltf(buffers=[{"uri": "gone.bin", "byteLength": 1}]), "'gone.bin' is not in"),
        ("a.gltf", gltf(nodes=[{"mesh": 0, "children": [0]}]), "its own ancestor"),
        ("a.gltf", gltf(nodes=[{"mesh": 3}]), "does not hold"),
        ("a.gltf", gltf(bufferViews=[{"buffer": 0, "byteLength": 11}] * 3), "past the end"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(load, name, content, cause):
    with pytest.raises(ModelError, match=f"^Cannot load .*{name}: .*{cause}"):
        load(name, content)


def test_only_a_regular_file_is_read(tmp_path):
    os.mkfifo(tmp_path / "pipe.obj")
    for name, cause in {"gone.obj": "no such file", "": "a folder", "pipe.obj": "regular"}.items():
        with pytest.raises(ModelError, match=cause):
            load_model(tmp_path / name)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ("00 50 53 43 41 31 33 23 21 11 13 03", 11),
        ("00 42 04 12", 6),
        ("42 04 12 00", 6),
        ("00 30 33 03 00 11 12 22 21 11", 8),
    ],
    ids=["comb", "dart", "turned dart", "frame"],
)
def test_a_concave_obj_face_keeps_its_hollows(load, outline, area, order):
    corners = outline.split()[::order]
    text = "".join(f"v {x} 7 {z}\n" for x, z in corners)
    face = " ".join(str(number + 1) for number in range(len(corners)))
    a, b, c = np.transpose(triangles(load("a.obj", f"{text}f {face}")), (1, 0, 2))
    areas = np.cross(c - a, b - a)[:, 1] / 2 * order
    assert (areas.min() >= 0, areas.sum()) == (True, area)


def test_a_concave_ply_quad_keeps_its_hollow(load):
    header = SQUARE_PLY.partition("0 0 0")[0].replace("face 2", "face 1")
    model = load("a.ply", header + "0 0 0\n4 2 0\n0 4 0\n1 2 0\n4 0 1 2 3\n")
    assert triangles(model) == [
        ((0, 0, 0), (4, 2, 0), (1, 2, 0)),
        ((0, 4, 0), (1, 2, 0), (4, 2, 0)),
    ]


def corners(part):
    """The primitives of a part of the square, by the numbers of its corners."""
    numbers = [samples.SQUARE.tolist().index(point) for point in part.geometry.positions.tolist()]
    return " ".join("".join(str(numbers[i]) for i in row) for row in part.geometry.indices)


@pytest.mark.parametrize(
    ("mode", "expected"),
    list(enumerate(["0 1 2 3", "01 23", "01 12 23 30", "01 12 23", "012", "012 321", "012 023"])),
)
def test_each_gltf_mode_joins_its_vertices_as_the_spec_says(load, mode, expected):
    document = gltf(meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode}]}])
    model = load("a.gltf", document)
    assert corners(*model.parts) == expected
    assert ["left over" in warning for warning in model.warnings] == [True] * (mode == 4)


OBJ_VERTICES = SQUARE_OBJ.partition("f")[0]
PLY_VERTICES = SQUARE_PLY.partition("3 0 1 2")[0]
PLY_EDGES = "edge 2\nproperty int vertex1\nproperty int vertex2"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.obj", OBJ_VERTICES, ["0 1 2 3"]),
        ("a.obj", OBJ_VERTICES + "f 1 2 3\nl 1/1 2/2 -1\np 4 2\n", ["012", "01 13", "3 1"]),
        ("a.ply", PLY_VERTICES.replace("face 2", "face 0"), ["0 1 2 3"]),
        ("a.ply", re.sub("face 2\n.*", PLY_EDGES, PLY_VERTICES) + "0 2\n3 1\n", ["02 31"]),
    ],
    ids=["obj cloud", "obj mixture", "ply cloud", "ply edges"],
)
def test_points_and_lines_are_read(load, name, content, expected):
    assert list(map(corners, load(name, content).parts)) == expected


def test_a_cloud_keeps_its_colours(load):
    (part,) = load("a.obj", "v 0 0 0 255 0 0\nv 1 0 0 0 0 255\n").parts
    assert part.geometry.colors.tolist() == [[1, 0, 0, 1], [0, 0, 1, 1]]


def test_gltf_accessors_may_be_sparse_or_strided(load):
    more = {"_AT": np.array([[2], [0]], np.uint16), "_TO": np.array([[5, 6, 7]], np.float32)}
    document = gltf(attributes=more)
    document["bufferViews"][0]["byteStride"] = 12
    document["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": 2, "componentType": 5123},
        "values": {"bufferView": 3},
    }
    assert triangles(load("a.gltf", document))[0] == ((0, 0, 0), (1, 0, 0), (5, 6, 7))
    document["bufferViews"][0]["byteStride"] = 24
    document["accessors"][0] = {"bufferView": 0, "count": 2, "type": "VEC3", "componentType": 5126}
    document["meshes"] = [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}]
    assert corners(*load("a.gltf", document).parts) == "0 2"


def test_objects_and_solids_give_their_names_to_nodes(load):
    text = SQUARE_OBJ.replace("f 1 2", "o Car\ng left door\nf 1 2").replace(
        "f 1 3", "o Road\nf 1 3"
    )
    text += "usemtl paint\nf 2 3 4\n"
    model = load("a.obj", text)
    assert [part.node.name for part in model.parts] == ["Car/left door", "Road", "Road"]
    assert len(model.nodes) == 2
    solids = SQUARE_STL.replace("square", "Lid") + SQUARE_STL.upper()
    assert [node.name for node in load("a.stl", solids).nodes] == ["Lid", "SQUARE"]


def test_stl_has_z_up_unless_told_otherwise(load):
    assert triangles(load("a.stl", SQUARE_STL, up=None))[0] == ((0, 0, -1), (0, 0, 0), (1, 0, -1))


@pytest.mark.parametrize(
    "reference", ["maps/a b.png", r".\maps\a b.png", "maps/a%20b.png", "-s 1 1 1 maps/a b.png"]
)
def test_an_obj_texture_is_found_however_its_path_is_spelt(load, tmp_path, reference):
    write(tmp_path, "maps/a b.png", samples.png())
    write(tmp_path, "square.mtl", f"\ufeffnewmtl paint\r\n\tmap_Kd {reference}\r\n")
    (part,) = load("a.obj", TEXTURED_OBJ).parts
    assert (part.material.texture.pixels == samples.QUADRANTS).all()
    assert (part.geometry.tex_coords == part.geometry.positions[:, :2]).all()


def test_each_obj_material_gets_its_own_faces_colour_and_opacity(load, tmp_path):
    write(tmp_path, "a.mtl", "newmtl red\nKd 1 0 0\n")
    write(tmp_path, "b.mtl", "newmtl thin glass\nKd 0 0.5 1\nd 0.25\n")
    text = SQUARE_OBJ.replace("f 1 2", "mtllib a.mtl b.mtl\nusemtl red\ng part\nf 1 2")
    red, glass = load("a.obj", text.replace("f 1 3", "usemtl thin glass\nf 1 3")).parts
    assert (red.material.color, red.material.alpha) == ((1, 0, 0, 1), Alpha.OPAQUE)
    assert (glass.material.color, glass.material.alpha) == ((0, 0.5, 1, 0.25), Alpha.BLEND)
    assert [0, 1, 0] in glass.geometry.positions.tolist()


@pytest.mark.parametrize(
    ("uri", "cause"),
    [
        ("gone.png", "is not in the model's folder"),
        ("../outside.png", "is not in the model's folder"),
        ("link.png", "is not in the model's folder"),
        ("cut.png", "is damaged"),
        ("text.png", "is not an image"),
    ],
)
def test_a_texture_that_cannot_be_used_is_named_and_left_out(load, tmp_path, uri, cause):
    write(tmp_path, "in/cut.png", samples.png()[:60])
    write(tmp_path, "in/text.png", "%!PS-Adobe-3.0 EPSF-3.0")
    (tmp_path / "in/link.png").symlink_to(write(tmp_path, "outside.png", samples.png()))
    model = load("in/a.gltf", samples.textured_gltf(uri))
    (warning,) = model.warnings
    assert f"'{uri}' {cause}" in warning
    assert model.parts[0].material.texture is None


def test_a_missing_material_library_is_named(load):
    (warning,) = load("a.obj", TEXTURED_OBJ).warnings
    assert "'square.mtl'" in warning


def test_a_url_in_a_model_is_never_fetched(load):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/file"
        assert "is a URL" in load("a.gltf", samples.textured_gltf(url)).warnings[0]
        assert "is a URL" in load("a.obj", f"mtllib {url}\n{SQUARE_OBJ}").warnings[0]
        with pytest.raises(ModelError, match="is a URL"):
            load("a.gltf", gltf(buffers=[{"uri": url, "byteLength": 1}]))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_gltf_nodes_compose_and_share_their_mesh(load):
    quarter_turn = [0, 0, 0.5**0.5, 0.5**0.5]
    nodes = [
        {"mesh": 0, "matrix": list(matrices.translation(0, 0, 5)), "children": [1]},
        {"mesh": 0, "translation": [7, 0, 0], "rotation": quarter_turn, "scale": [2, 3, 1]},
    ]
    parent, child = load("a.gltf", gltf(nodes=nodes)).parts
    assert child.geometry is parent.geometry
    assert matrices.transform_point(child.transform, (1, 1, 0)) == pytest.approx((4, 2, 5))


def test_gltf_colours_are_converted_from_linear_light(load):
    material = {"pbrMetallicRoughness": {"baseColorFactor": [0.214041, 0.001, 1, 0.3]}}
    colors = np.tile(np.array([14027, 0, 65535], np.uint16), (4, 1))
    (part,) = load("a.gltf", gltf(material, attributes={"COLOR_0": colors})).parts
    assert part.material.color == pytest.approx((0.5, 0.01292, 1, 0.3), abs=1e-5)
    assert part.geometry.colors[0] == pytest.approx((0.5, 0, 1, 1), abs=1e-4)


def test_gltf_samplers_and_texture_transforms_are_kept(load):
    moved = {"extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "scale": [2, 1]}}}
    (part,) = load("a.gltf", samples.textured_gltf(None, moved, {"wrapT": 33071})).parts
    assert part.material.texture.wrap == (Wrap.REPEAT, Wrap.CLAMP_TO_EDGE)
    assert part.geometry.tex_coords.tolist() == [[0.5, 0], [2.5, 0], [2.5, 1], [0.5, 1]]


@pytest.mark.parametrize(("given", "used"), [((3, 0, 4), (0.6, 0, 0.8)), ((0, 0, 0), (0, 0, 1))])
def test_normals_come_from_the_file_if_they_are_usable(load, given, used):
    normals = np.tile(np.array(given, np.float32), (4, 1))
    (part,) = load("a.gltf", gltf(attributes={"NORMAL": normals})).parts
    assert part.geometry.normals == pytest.approx(np.tile(used, (4, 1)))


def test_ply_faces_keep_their_colours(load):
    channels = "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    text = SQUARE_PLY.replace("end_header", channels + "end_header")
    text = text.replace("3 0 1 2", "3 0 1 2 255 0 0").replace("3 0 2 3", "3 0 2 3 0 0 255")
    shape = load("a.ply", text).parts[0].geometry
    assert shape.colors[shape.triangles].tolist() == [[[1, 0, 0, 1]] * 3, [[0, 0, 1, 1]] * 3]


@pytest.mark.skipif(not ASSIMP.exists(), reason="needs Debian's assimp-testmodels")
def test_each_of_the_assimp_models_loads_or_is_refused_with_a_sentence():
    loaded = {}
    for path in ASSIMP.rglob("*"):
        if path.suffix.lower() in FORMATS:
            with contextlib.suppress(ModelError):
                loaded[path.name] = load_model(path)
    assert len(loaded) >= 60
    assert len(loaded["2CylinderEngine.glb"].parts) == 115
    assert any(part.material.texture for part in loaded["spider.obj"].parts)
