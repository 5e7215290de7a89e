"""Small model files, made on the spot."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

# A unit square in the plane z = 0, facing +z.
SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], np.float32)
SQUARE_TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]], np.uint16)
SQUARE_OBJ = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n"
TEXTURED_OBJ = """\
mtllib square.mtl
v 0 0 0
v 1 0 0
v 1 1 0
v 0 1 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl paint
f 1/1 2/2 3/3 4/4
"""
SQUARE_PLY = """\
ply
format ascii 1.0
element vertex 4
property float x
property float y
property float z
element face 2
property list uchar int vertex_indices
end_header
0 0 0
1 0 0
1 1 0
0 1 0
3 0 1 2
3 0 2 3
"""
SQUARE_STL = "solid square\n{}endsolid square\n".format(
    "".join(
        "facet normal 0 0 1\nouter loop\n"
        + "".join(f"vertex {x} {y} {z}\n" for x, y, z in corners)
        + "endloop\nendfacet\n"
        for corners in SQUARE[SQUARE_TRIANGLES]
    )
)
SQUARE_BINARY_STL = b"solid, though binary".ljust(80) + struct.pack("<I", 2)
for corners in SQUARE[SQUARE_TRIANGLES]:
    SQUARE_BINARY_STL += bytes(12) + corners.tobytes() + bytes(2)

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255,) * 4
QUADRANTS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8).repeat(8, 0).repeat(8, 1)


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def png(pixels=QUADRANTS):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def gltf(material=None, nodes=({"mesh": 0},), roots=(0,), attributes=None, **more):
    """A document with the square as mesh 0. Its texture coordinates show an image upright."""
    tex_coords = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], np.float32)
    arrays = {"POSITION": SQUARE, "TEXCOORD_0": tex_coords, **(attributes or {})}
    data, views, accessors = b"", [], []
    for array in (*arrays.values(), SQUARE_TRIANGLES.reshape(-1, 1)):
        accessors.append(
            {
                "bufferView": len(views),
                "count": len(array),
                "type": ["SCALAR", "VEC2", "VEC3", "VEC4"][array.shape[1] - 1],
                "componentType": {"uint8": 5121, "uint16": 5123, "float32": 5126}[array.dtype.name],
            }
        )
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        data += array.tobytes()
    primitive = {"attributes": {name: i for i, name in enumerate(arrays)}, "indices": len(arrays)}
    return {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data_uri(data), "byteLength": len(data)}],
        "bufferViews": views,
        "accessors": accessors,
        "meshes": [{"primitives": [primitive | ({"material": 0} if material else {})]}],
        "materials": [material] if material else [],
        "nodes": list(nodes),
        "scenes": [{"nodes": list(roots)}],
    } | more


def textured_gltf(uri=None, reference=None, sampler=None):
    return gltf(
        {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0} | (reference or {})}},
        textures=[{"source": 0, "sampler": 0}],
        samplers=[sampler or {}],
        images=[{"uri": uri or data_uri(png())}],
    )


def glb(document):
    (buffer,) = document["buffers"]
    data = base64.b64decode(buffer["uri"].partition(",")[2])
    text = json.dumps(document | {"buffers": [{"byteLength": len(data)}]}).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def contents(folder):
    """The bytes of every file below a folder, by its path from there."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
