"""From the meshes that trimesh's parsers return to checked `Geometry`.

The parsers are called directly, because a `trimesh.Trimesh` rounds colours, merges vertices and
makes up normals with BLAS.
"""

from typing import Any

import numpy as np
from trimesh.geometry import triangulate_quads

from glsim.scene.files.folder import Folder
from glsim.scene.model import Geometry, Material, ModelError, Pixels, Texture
from glsim.scene.normals import creased_normals, face_normals, wound_to_match
from glsim.scene.vectors import Floats, length, normalized

type Mesh = dict[str, Any]

NOT_SURFACES = "its points, lines and curves are not drawn"
CLAY = (0.85, 0.83, 0.8, 1.0)  # for a surface that the file gives no colour


def text(data: bytes, subject: str = "it") -> str:
    """With Unix line ends. Bytes that are not UTF-8 survive, since a file name may need them."""
    if b"\0" in data.rstrip(b"\0"):
        raise ModelError(f"{subject} should be UTF-8 text, but it is binary or UTF-16")
    decoded = data.rstrip(b"\0").decode("utf-8-sig", "surrogateescape")
    return decoded.replace("\r\n", "\n").replace("\r", "\n")


def triangle_meshes(parsed: Mesh, folder: Folder) -> list[Mesh]:
    """The meshes in a parser's result."""
    meshes = list(parsed["geometry"].values()) if "geometry" in parsed else [parsed]
    if any(mesh.get("faces") is None for mesh in meshes):
        folder.warn(NOT_SURFACES)
    return [mesh for mesh in meshes if mesh.get("faces") is not None and len(mesh["faces"])]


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
    triangles = np.asarray(triangulate_quads(mesh["faces"]), np.int64).reshape(-1, 3)
    if positions.shape[1:] != (3,):
        raise ModelError("a vertex does not have three coordinates")
    if not len(triangles):
        raise ModelError("its faces have fewer than three corners")
    for index in (triangles.min(), triangles.max()):
        if not 0 <= index < len(positions):
            raise ModelError(f"a face uses vertex {index}, but there are only {len(positions)}")
    normals = mesh.get("vertex_normals")
    if any(array is not None and len(array) != len(positions) for array in (tex_coords, colors)):
        raise ModelError("its colours or texture coordinates do not match its vertices in number")

    # Vertices that no face uses would spoil the framing.
    kept, triangles = np.unique(triangles, return_inverse=True)
    if not (np.abs(positions[kept]) <= np.finfo(np.float32).max).all():
        raise ModelError("a vertex has a coordinate that is infinite or not a number")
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


def tex_coords(mesh: Mesh) -> Floats | None:
    uv = getattr(mesh.get("visual"), "uv", None)
    return np.asarray(uv, np.float64) if uv is not None and np.shape(uv)[1:] == (2,) else None


def plain_material(shape: Geometry, pixels: Pixels | None = None) -> Material:
    """For a mesh whose colour, if it has any, is in its vertices or in one image."""
    if pixels is not None:
        return Material(texture=Texture(pixels))
    return Material(CLAY) if shape.colors is None else Material()
