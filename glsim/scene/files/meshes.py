"""From the meshes that trimesh's parsers return to checked `Geometry`.

The parsers are called directly, because a `trimesh.Trimesh` rounds colours, merges vertices and
makes up normals with BLAS.
"""

from typing import Any

import numpy as np
from trimesh.geometry import triangulate_quads

from glsim.scene.model import Geometry, Material, ModelError, Pixels, Texture
from glsim.scene.normals import creased_normals, face_normals, wound_to_match
from glsim.scene.polygons import folded_quads
from glsim.scene.vectors import Floats, Integers, length, normalized

type Mesh = dict[str, Any]

CLAY = (0.85, 0.83, 0.8, 1.0)  # for a surface that the file gives no colour


def text(data: bytes, subject: str = "it") -> str:
    """With Unix line ends. Bytes that are not UTF-8 survive, since a file name may need them."""
    if b"\0" in data.rstrip(b"\0"):
        raise ModelError(f"{subject} should be UTF-8 text, but it is binary or UTF-16")
    decoded = data.rstrip(b"\0").decode("utf-8-sig", "surrogateescape")
    return decoded.replace("\r\n", "\n").replace("\r", "\n")


def triangle_meshes(parsed: Mesh) -> dict[str, Mesh]:
    """The meshes in a parser's result that have faces, by name."""
    meshes = parsed.get("geometry", {parsed.get("metadata", {}).get("name") or "": parsed})
    return {
        name: mesh
        for name, mesh in meshes.items()
        if mesh.get("faces") is not None and len(mesh["faces"])
    }


def triangulated(positions: Floats, faces: Any) -> Integers:
    """In the order of trimesh's face colours, with each quad cut along a diagonal inside it."""
    if isinstance(faces, np.ndarray) and faces.shape[1:] == (4,):
        _check_indices(faces, len(positions))
        faces = np.where(folded_quads(positions[faces])[:, None], np.roll(faces, 1, axis=1), faces)
    return np.asarray(triangulate_quads(faces), np.int64).reshape(-1, 3)


def to_unit(values: Any) -> Floats:
    """Normalised integers as floats."""
    values = np.asarray(values)
    scale = np.iinfo(values.dtype).max if values.dtype.kind in "iu" else 1
    return np.asarray(values.astype(np.float64) / scale)


def to_rgba(colors: Any) -> Floats:
    values = np.clip(np.nan_to_num(to_unit(colors)), 0.0, 1.0)
    return np.pad(values, ((0, 0), (0, 4 - values.shape[1])), constant_values=1.0)


def geometry(
    mesh: Mesh,
    tex_coords: Floats | None = None,
    colors: Floats | None = None,
    *,
    trust_winding: bool = False,
) -> Geometry:
    """Checks a mesh, and gives it normals if it has no usable ones."""
    positions = np.asarray(mesh["vertices"], np.float64)
    triangles = triangulated(positions, mesh["faces"])
    if not len(triangles):
        raise ModelError("its faces have fewer than three corners")
    kept, triangles = _used_vertices(triangles, positions, tex_coords, colors)
    normals = mesh.get("vertex_normals")
    if normals is not None and np.shape(normals) == positions.shape:
        normals = normalized(np.asarray(normals, np.float64)[kept])
        missing = ~(length(normals) > 0.5)[triangles].all(axis=1)
        # Exporters write zero normals on faces with no area, which does no harm.
        if face_normals(positions[kept], triangles[missing]).any():
            normals = None
    else:
        normals = None
    if normals is None:
        triangles, copied, normals = creased_normals(positions[kept], triangles)
        kept = kept[copied]
    elif not trust_winding:
        triangles = wound_to_match(positions[kept], triangles, normals)
    return Geometry(
        triangles,
        positions[kept],
        normals,
        None if tex_coords is None else tex_coords[kept],
        None if colors is None else colors[kept],
    )


def loose_geometry(
    indices: Integers,
    positions: Floats,
    tex_coords: Floats | None = None,
    colors: Floats | None = None,
) -> Geometry:
    """Checks lines or points. They have no normals of their own, so all get +z."""
    kept, indices = _used_vertices(indices, positions, tex_coords, colors)
    return Geometry(
        indices,
        np.asarray(positions[kept], np.float64),
        np.tile([0.0, 0.0, 1.0], (len(kept), 1)),
        None if tex_coords is None else tex_coords[kept],
        None if colors is None else colors[kept],
    )


def _used_vertices(
    indices: Integers, positions: Floats, *others: Floats | None
) -> tuple[Integers, Integers]:
    """Their numbers, and the indices into them. Unused vertices would spoil the framing."""
    if positions.shape[1:] != (3,):
        raise ModelError("a vertex does not have three coordinates")
    _check_indices(indices, len(positions))
    if any(array is not None and len(array) != len(positions) for array in others):
        raise ModelError("its colours or texture coordinates do not match its vertices in number")
    kept, indices = np.unique(indices, return_inverse=True)
    if not (np.abs(positions[kept]) <= np.finfo(np.float32).max).all():
        raise ModelError("a vertex has a coordinate that is infinite or not a number")
    return kept, indices


def _check_indices(indices: Integers, count: int) -> None:
    for index in (indices.min(), indices.max()):
        if not 0 <= index < count:
            raise ModelError(f"it uses vertex {index}, but there are only {count}")


def tex_coords(mesh: Mesh) -> Floats | None:
    uv = getattr(mesh.get("visual"), "uv", None)
    return np.asarray(uv, np.float64) if uv is not None and np.shape(uv)[1:] == (2,) else None


def plain_material(shape: Geometry, pixels: Pixels | None = None) -> Material:
    """For a mesh whose colour, if it has any, is in its vertices or in one image."""
    if pixels is not None:
        return Material(texture=Texture(pixels))
    return Material(CLAY) if shape.colors is None else Material()
