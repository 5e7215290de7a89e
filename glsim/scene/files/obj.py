"""Wavefront OBJ: a part for each pair of an object and a material."""

import io
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

import numpy as np
from trimesh.exchange.obj import load_obj

from glsim.scene.files import meshes
from glsim.scene.files.folder import Folder
from glsim.scene.files.mtl import read_libraries, tidied, to_material
from glsim.scene.model import Geometry, Material, ModelError, Node, Part
from glsim.scene.polygons import folded_quads, triangulate
from glsim.scene.vectors import Floats

MAX_OBJECTS = 4096  # trimesh goes through all the vertices for each one

_FIRST_BAD_LINE = re.compile(
    r"^(?:v(?!(?: +[-+.\deE]+){3,}$)|f(?!(?: +-?0*[1-9][-\d/]*){3,}$))(?: .*)?$", re.MULTILINE
)
_QUAD = re.compile(r"\nf" + r" +(\d+)(?:/\S*)?" * 4 + r"(?=\n)")


def read_obj(data: bytes, folder: Folder) -> list[Part]:
    text = tidied(data)
    if bad := _FIRST_BAD_LINE.search(text):
        line = text.count("\n", 0, bad.start())
        rule = (
            "three numbers, with decimal points"
            if bad[0][0] == "v"
            else "three or more vertices, numbered from 1 up"
        )
        raise ModelError(f"line {line} is {bad[0][:60]!r}, but it needs {rule}")
    if re.search(r"\n(?:curv|surf) ", text):
        folder.warn("its free-form curves and surfaces are not drawn")
    library = read_libraries(text, folder)
    positions = cache(partial(_columns, text, 0))
    text = _without_concave_faces(_with_absolute_indices(text), positions)
    text, groups = _grouped(text, by_object=True)

    @cache
    def material(name: str, has_tex_coords: bool) -> Material | None:
        if library and name and name not in library:
            folder.warn(f"the material {name!r} is in none of its libraries")
        return to_material(library[name], folder, has_tex_coords) if name in library else None

    parts, nodes = [], dict[str, Node]()
    shapes = _surfaces(text) + _lines_and_points(text, positions)
    for group, shape in sorted(shapes, key=lambda found: found[0]):
        name, material_name = groups[group]
        found = material(material_name, shape.tex_coords is not None)
        name = name or material_name
        node = nodes.setdefault(name, Node(len(nodes), name))
        parts.append(Part(shape, found or meshes.plain_material(shape), node=node))
    return parts


def _surfaces(text: str) -> list[tuple[int, Geometry]]:
    if "\nf " not in text:
        return []
    parsed = load_obj(io.StringIO(text), skip_materials=True, split_groups=True)
    shapes = []
    for group, mesh in meshes.triangle_meshes(parsed).items():
        colors = _rgba(mesh.get("vertex_colors"))
        shapes.append((int(group), meshes.geometry(mesh, meshes.tex_coords(mesh), colors)))
    return shapes


def _lines_and_points(text: str, positions: Callable[[], Floats]) -> list[tuple[int, Geometry]]:
    """Which trimesh skips. A file of vertices alone is a cloud of points."""
    found = defaultdict[tuple[int, str], list[tuple[int, ...]]](list)
    group = 0
    for keyword, rest in re.findall(r"\n([glp]) (.*)", text):
        numbers = [int(corner.partition("/")[0]) for corner in rest.split()]
        if keyword == "g":
            group = numbers[0]
        else:
            found[group, keyword] += pairwise(numbers) if keyword == "l" else zip(numbers)
    indices = [(group, np.array(rows) - 1) for (group, _), rows in found.items() if rows]
    if not indices and "\nf " not in text and len(positions()):
        indices = [(0, np.arange(len(positions()))[:, None])]
    if not indices:
        return []
    colors = _columns(text, 3)
    rgba = _rgba(colors) if len(colors) == len(positions()) > 0 else None
    return [(group, meshes.loose_geometry(i, positions(), colors=rgba)) for group, i in indices]


def _columns(text: str, skipped: int) -> Floats:
    """Three numbers of each vertex that has them: its position, or the colour after that."""
    rows = re.findall(rf"\nv(?: +\S+){{{skipped}}}((?: +\S+){{3}})", text)
    return np.fromstring("".join(rows), sep=" ").reshape(-1, 3)


def _rgba(colors: Floats | None) -> Floats | None:
    if colors is None:
        return None
    return meshes.to_rgba(colors / 255 if colors.max() > 1.5 else colors)


def _with_absolute_indices(text: str) -> str:
    """A negative index counts back from its own line, but trimesh counts from the file's end."""
    if not re.search(r"\n[flp] [^\n-]*-", text):
        return text
    counts = {"v": 0, "vt": 0, "vn": 0}

    def absolute(corner: str) -> str:
        indices = corner.split("/")
        for place, (index, count) in enumerate(zip(indices, counts.values(), strict=False)):
            if index.startswith("-"):
                if -int(index) > count:
                    raise ModelError(f"an index counts back by {index[1:]}, past the first vertex")
                indices[place] = str(count + 1 + int(index))
        return "/".join(indices)

    lines = text.split("\n")
    for number, line in enumerate(lines):
        keyword, _, rest = line.partition(" ")
        if keyword in counts:
            counts[keyword] += 1
        elif keyword in ("f", "l", "p"):
            lines[number] = " ".join([keyword, *map(absolute, rest.split())])
    return "\n".join(lines)


def _without_concave_faces(text: str, positions: Callable[[], Floats]) -> str:
    """trimesh cuts each face into a fan, which would fill the hollows of a concave one."""

    def cut(face: re.Match[str]) -> str:
        corners = face[0].split()[1:]
        points = positions()[[int(corner.partition("/")[0]) - 1 for corner in corners]]
        triangles = triangulate(list(map(tuple, points.tolist())))
        if triangles is None:
            return face[0]
        return "".join(f"\nf {corners[a]} {corners[b]} {corners[c]}" for a, b, c in triangles)

    # Quads come by the million, so they are tested all at once.
    if quads := _QUAD.findall(text):
        folded = folded_quads(positions()[np.array(quads, np.int64) - 1])
        if folded.any():
            verdicts = iter(folded)
            text = _QUAD.sub(lambda face: cut(face) if next(verdicts) else face[0], text)
    return re.sub(r"\nf(?: +\S+){5,}", cut, text)


def _grouped(text: str, *, by_object: bool) -> tuple[str, list[tuple[str, str]]]:
    """Replaces the file's groups by numbered ones, and gives each one's object and material.

    trimesh then names each mesh by its number, whether or not the material is to be found.
    """
    numbers = {("", ""): 0}
    names = {"o": "", "g": "", "usemtl": ""}

    def group(statement: re.Match[str]) -> str:
        if statement[1] == "o":
            names["g"] = ""
        names[statement[1]] = statement[2].strip()
        name = "/".join(dict.fromkeys(filter(None, (names["o"], names["g"])))) if by_object else ""
        return f"\ng {numbers.setdefault((name, names['usemtl']), len(numbers))}"

    grouped = re.sub(r"\n(usemtl|mtllib|o|g)\b(.*)", group, text)
    if len({name for name, _ in numbers}) > MAX_OBJECTS + 1:
        return _grouped(text, by_object=False)
    return f"g 0{grouped}", list(numbers)
