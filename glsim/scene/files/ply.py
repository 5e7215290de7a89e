"""PLY: faces, edges or points, with colours of their own or a `TextureFile` comment."""

import io
import re

import numpy as np
from trimesh.exchange.ply import load_ply

from glsim.scene.files import meshes
from glsim.scene.files.folder import Folder
from glsim.scene.model import Geometry, ModelError, Part

_KEYWORDS = ("ply", "format", "element", "property")
_EDGES = "glsim_edge"  # under their own name, trimesh would join them into paths, with scipy


def read_ply(data: bytes, folder: Folder) -> list[Part]:
    header, body = _split(data)
    named = re.search(r"^comment\s+TextureFile\s+(.*\S)", header, re.IGNORECASE | re.MULTILINE)
    pixels = folder.image(named[1]) if named else None
    parsed = load_ply(
        io.BytesIO(_without_comments(header, body)),
        fix_texture=pixels is not None,
        skip_materials=True,
    )
    parts = [Part(shape, meshes.plain_material(shape)) for shape in _lines_or_points(parsed)]
    for mesh in meshes.triangle_meshes(parsed).values():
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


def _lines_or_points(parsed: meshes.Mesh) -> list[Geometry]:
    """The edges, or the vertices of a file that has neither edges nor faces."""
    edges = parsed["metadata"]["_ply_raw"].get(_EDGES, {})
    if edges.get("length"):
        indices = np.column_stack([edges["data"][end] for end in ("vertex1", "vertex2")])
    elif "vertices" in parsed and not meshes.triangle_meshes(parsed):
        indices = np.arange(len(parsed["vertices"]))[:, None]
    else:
        return []
    colors = parsed.get("vertex_colors")
    colors = None if colors is None else meshes.to_rgba(colors)
    return [meshes.loose_geometry(indices.astype(np.int64), parsed["vertices"], colors=colors)]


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
    for line in lines:
        if line[:2] == ["element", "edge"]:
            line[1] = _EDGES
        elif line[0] == "property":
            line[-1] = line[-1].removeprefix("diffuse_")  # the colours of multi-view stereo tools
    if ["format", "ascii"] in (line[:2] for line in lines):
        rows = [row for row in body.splitlines() if row.strip()]
        declared = sum(int(line[2]) for line in lines if line[0] == "element")
        if len(rows) < declared:
            raise ModelError(f"it is cut short: it has {len(rows):,} of its {declared:,} rows")
        body = b"\n".join(rows[:declared])
    return "\n".join([*map(" ".join, lines), "end_header\n"]).encode(errors="replace") + body


def _with_a_vertex_per_corner(mesh: meshes.Mesh) -> meshes.Mesh:
    corners = meshes.triangulated(mesh["vertices"], mesh["faces"]).ravel()
    normals = mesh.get("vertex_normals")
    return {
        "faces": np.arange(len(corners)).reshape(-1, 3),
        "vertices": mesh["vertices"][corners],
        "vertex_normals": None if normals is None else normals[corners],
        "vertex_colors": np.repeat(mesh["face_colors"], 3, axis=0),
    }
