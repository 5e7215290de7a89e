"""PLY, binary or text, with colours on vertices or faces, or a `TextureFile` comment."""

import io
import re

import numpy as np
from trimesh.exchange.ply import load_ply
from trimesh.geometry import triangulate_quads

from glsim.scene.files import meshes
from glsim.scene.files.folder import Folder
from glsim.scene.model import ModelError, Part

_KEYWORDS = ("ply", "format", "element", "property")


def read_ply(data: bytes, folder: Folder) -> list[Part]:
    header, body = _split(data)
    named = re.search(r"^comment\s+TextureFile\s+(.*\S)", header, re.IGNORECASE | re.MULTILINE)
    pixels = folder.image(named[1]) if named else None
    parsed = load_ply(
        io.BytesIO(_without_comments(header, body)),
        fix_texture=pixels is not None,
        skip_materials=True,
    )
    parts = []
    for mesh in meshes.triangle_meshes(parsed, folder):
        if pixels is not None and (tex_coords := meshes.tex_coords(mesh)) is not None:
            # trimesh has split the vertices along seams, but not their normals and colours.
            shape = meshes.geometry(mesh | {"vertex_normals": None}, tex_coords)
            parts.append(Part(shape, meshes.plain_material(shape, pixels)))
            continue
        if mesh.get("face_colors") is not None:
            mesh = _with_a_vertex_per_corner(mesh)
        colors = mesh.get("vertex_colors")
        shape = meshes.geometry(mesh, colors=None if colors is None else meshes.to_rgba(colors))
        parts.append(Part(shape, meshes.plain_material(shape)))
    return parts


def _split(data: bytes) -> tuple[str, bytes]:
    if not data.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith(b"ply"):
        raise ModelError("it does not start with 'ply'")
    end = re.search(rb"end_header[ \t]*(\r\n|\r|\n)", data)
    if not end:
        raise ModelError("it is cut short: 'end_header' is missing")
    return meshes.text(data[: end.start()]), data[end.end() :]


def _without_comments(header: str, body: bytes) -> bytes:
    """The file in the strict form that trimesh reads."""
    lines = [line for line in map(str.split, header.splitlines()) if line and line[0] in _KEYWORDS]
    if ["format", "ascii"] in (line[:2] for line in lines):
        rows = [row for row in body.splitlines() if row.strip()]
        declared = sum(int(line[2]) for line in lines if line[0] == "element")
        if len(rows) < declared:
            raise ModelError(f"it is cut short: it has {len(rows):,} of its {declared:,} rows")
        body = b"\n".join(rows[:declared])
    return "\n".join([*map(" ".join, lines), "end_header\n"]).encode(errors="replace") + body


def _with_a_vertex_per_corner(mesh: meshes.Mesh) -> meshes.Mesh:
    corners = np.asarray(triangulate_quads(mesh["faces"]), np.int64).ravel()
    normals = mesh.get("vertex_normals")
    return {
        "faces": np.arange(len(corners)).reshape(-1, 3),
        "vertices": mesh["vertices"][corners],
        "vertex_normals": None if normals is None else normals[corners],
        "vertex_colors": np.repeat(mesh["face_colors"], 3, axis=0),
    }
