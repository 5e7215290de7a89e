"""STL, binary or text. Its facet normals are ignored, since so many exporters get them wrong."""

import io

from trimesh.exchange.stl import load_stl

from glsim.scene.files import meshes
from glsim.scene.files.folder import Folder
from glsim.scene.model import Material, ModelError, Node, Part

_HEADER_BYTES = 84
_TRIANGLE_BYTES = 50


def read_stl(data: bytes, folder: Folder) -> list[Part]:
    parsed = load_stl(io.BytesIO(_binary(data) if b"\0" in data else _text(data)))
    return [
        Part(meshes.geometry(mesh), Material(meshes.CLAY), node=Node(number, name))
        for number, (name, mesh) in enumerate(meshes.triangle_meshes(parsed).items())
    ]


def _binary(data: bytes) -> bytes:
    """Without the padding that some exporters add."""
    count = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    size = _HEADER_BYTES + count * _TRIANGLE_BYTES
    if len(data) < size:
        raise ModelError(f"its {count:,} triangles need {size:,} bytes, but it has {len(data):,}")
    return data[:size]


def _text(data: bytes) -> bytes:
    text = meshes.text(data)
    lower = text.lower()
    if not lower.lstrip().startswith("solid"):
        raise ModelError("it does not start with 'solid', as an STL file in text must")
    if "endsolid" not in lower[lower.rfind("endfacet") + 1 :]:
        raise ModelError("it is cut short: 'endsolid' is missing")
    return text.encode(errors="replace")
