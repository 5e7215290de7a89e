"""Wavefront OBJ, with the diffuse colour, texture and opacity from its MTL libraries."""

import io
import re
from functools import cache

from trimesh.exchange.obj import load_obj

from glsim.matrices import Vector
from glsim.scene.files import meshes
from glsim.scene.files.folder import Folder
from glsim.scene.model import Alpha, Material, ModelError, Part, Texture
from glsim.scene.polygons import triangulate

type _Statements = dict[str, str]

_MAP_OPTIONS = re.compile(r"^(?:-\w+ +(?:(?:[-+]?[\d.]+|on|off) +)+)*")
_FIRST_BAD_LINE = re.compile(
    r"^(?:v(?!(?: +[-+.\deE]+){3,}$)|f(?!(?: +-?0*[1-9][-\d/]*){3,}$))(?: .*)?$", re.MULTILINE
)


def read_obj(data: bytes, folder: Folder) -> list[Part]:
    text = _tidied(data)
    if bad := _FIRST_BAD_LINE.search(text):
        line = text.count("\n", 0, bad.start())
        rule = (
            "three numbers, with decimal points"
            if bad[0][0] == "v"
            else "three or more vertices, numbered from 1 up"
        )
        raise ModelError(f"line {line} is {bad[0][:60]!r}, but it needs {rule}")
    if re.search(r"\n(?:l|p|curv|surf) ", text):
        folder.warn(meshes.NOT_SURFACES)
    library = _library(text, folder)
    text, names = _grouped_by_material(_without_concave_faces(_with_absolute_indices(text)))

    @cache
    def material(name: str, has_tex_coords: bool) -> Material | None:
        if library and name and name not in library:
            folder.warn(f"the material {name!r} is in none of its libraries")
        return _material(library[name], folder, has_tex_coords) if name in library else None

    parsed = load_obj(io.StringIO(text), skip_materials=True, split_groups=True)
    for group, mesh in parsed.get("geometry", {}).items():
        mesh["group"] = int(group)
    parts = []
    for mesh in sorted(meshes.triangle_meshes(parsed, folder), key=lambda mesh: mesh["group"]):
        colors = mesh.get("vertex_colors")
        if colors is not None:
            colors = meshes.to_rgba(colors / 255 if colors.max() > 1.5 else colors)
        shape = meshes.geometry(mesh, meshes.tex_coords(mesh), colors)
        found = material(names[mesh["group"]], shape.tex_coords is not None)
        parts.append(Part(shape, found or meshes.plain_material(shape)))
    return parts


def _tidied(data: bytes, subject: str = "it") -> str:
    """Without the tabs, indents and comments that trimesh trips on. A newline starts each line."""
    lines = meshes.text(data, subject).replace("\t", " ").replace("\xa0", " ").split("\n")
    text = "\n".join(f" {line}".partition(" #")[0].strip() for line in lines)
    # A continued line leaves empty lines after it, to keep the numbering.
    return re.sub(
        r"\\\n(?:.*\\\n)*.*",
        lambda rest: rest[0].replace("\\\n", " ").rstrip() + "\n" * rest[0].count("\n"),
        f"\n{text}\n",
    )


def _with_absolute_indices(text: str) -> str:
    """A negative index counts back from its own line, but trimesh counts from the file's end."""
    if not re.search(r"\nf [^\n-]*-", text):
        return text
    counts = {"v": 0, "vt": 0, "vn": 0}

    def absolute(corner: str) -> str:
        indices = corner.split("/")
        for place, (index, count) in enumerate(zip(indices, counts.values(), strict=False)):
            if index.startswith("-"):
                if -int(index) > count:
                    raise ModelError(f"a face counts back by {index[1:]}, past the first vertex")
                indices[place] = str(count + 1 + int(index))
        return "/".join(indices)

    lines = text.split("\n")
    for number, line in enumerate(lines):
        keyword, _, rest = line.partition(" ")
        if keyword in counts:
            counts[keyword] += 1
        elif keyword == "f":
            lines[number] = " ".join(["f", *map(absolute, rest.split())])
    return "\n".join(lines)


def _without_concave_faces(text: str) -> str:
    """trimesh cuts each face into a fan, which would fill the hollows of a concave one."""

    @cache
    def vertices() -> list[Vector]:
        found = re.findall(r"\nv +(\S+) +(\S+) +(\S+)", text)
        return [(float(x), float(y), float(z)) for x, y, z in found]

    def cut(face: re.Match[str]) -> str:
        corners = face[1].split()
        triangles = triangulate([vertices()[int(c.partition("/")[0]) - 1] for c in corners])
        if triangles is None:
            return face[0]
        return "".join(f"\nf {corners[a]} {corners[b]} {corners[c]}" for a, b, c in triangles)

    return re.sub(r"\nf((?: +\S+){5,})", cut, text)


def _grouped_by_material(text: str) -> tuple[str, list[str]]:
    """Replaces the file's groups by numbered ones, and gives the material's name for each.

    trimesh then names each mesh by its number, whether or not the material is to be found.
    """
    numbers = {"": 0}

    def group(statement: re.Match[str]) -> str:
        if statement[1] != "usemtl":
            return ""
        return f"\ng {numbers.setdefault(statement[2].strip(), len(numbers))}"

    text = re.sub(r"\n(usemtl|mtllib|o|g)\b(.*)", group, text)
    return f"g 0{text}", list(numbers)


def _library(text: str, folder: Folder) -> dict[str, _Statements]:
    materials: dict[str, _Statements] = {}
    lists = re.findall(r"\nmtllib +(.*)", text)
    names = (name for names in lists for name in re.split(r"(?i)(?<=\.mtl) +", names))
    for name in dict.fromkeys(names):
        try:
            lines = _tidied(folder.read(name), repr(name)).split("\n")
        except ModelError as error:
            folder.warn(f"its materials are left out, because {error}")
            continue
        statements: _Statements = {}
        for keyword, _, rest in (line.partition(" ") for line in lines):
            if keyword == "newmtl":
                statements = materials[rest.strip()] = {}
            statements[keyword.lower()] = rest.strip()
    return materials


def _material(statements: _Statements, folder: Folder, has_tex_coords: bool) -> Material:
    def numbers(keyword: str, *default: float) -> list[float]:
        try:
            return [float(word) for word in statements.get(keyword, "").split()] or [*default]
        except ValueError:
            folder.warn(
                f"the material {statements['newmtl']!r} has a {keyword} that is not numbers"
            )
            return [*default]

    color = (numbers("kd", *meshes.CLAY) * 3)[:3]
    # Exporters mix up d and Tr, so a wholly invisible surface is taken to be opaque.
    opacity = numbers("d", 1.0 - numbers("tr", 0.0)[0])[0] or 1.0
    pixels = None
    if "map_kd" in statements:
        pixels = folder.image(_MAP_OPTIONS.sub("", statements["map_kd"]))
    if pixels is None or not has_tex_coords:
        return Material((*color, opacity), alpha=Alpha.BLEND if opacity < 1 else Alpha.OPAQUE)
    # Exporters fill in Kd with any grey or black when there is a texture, and viewers ignore it.
    cut_out = Alpha.MASK if pixels[..., 3].min() < 128 <= pixels[..., 3].max() else Alpha.OPAQUE
    return Material(
        (1.0, 1.0, 1.0, opacity), Texture(pixels), Alpha.BLEND if opacity < 1 else cut_out
    )
