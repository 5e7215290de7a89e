"""The material libraries of an OBJ file: diffuse colour, texture and opacity."""

import re

from glsim.scene.files import meshes
from glsim.scene.files.folder import Folder
from glsim.scene.model import Alpha, Material, ModelError, Texture

type Statements = dict[str, str]

_MAP_OPTIONS = re.compile(r"^(?:-\w+ +(?:(?:[-+]?[\d.]+|on|off) +)+)*")


def tidied(data: bytes, subject: str = "it") -> str:
    """Without the tabs, indents and comments that trimesh trips on. A newline starts each line."""
    lines = meshes.text(data, subject).replace("\t", " ").replace("\xa0", " ").split("\n")
    text = "\n".join(f" {line}".partition(" #")[0].strip() for line in lines)
    # A continued line leaves empty lines after it, to keep the numbering.
    return re.sub(
        r"\\\n(?:.*\\\n)*.*",
        lambda rest: rest[0].replace("\\\n", " ").rstrip() + "\n" * rest[0].count("\n"),
        f"\n{text}\n",
    )


def read_libraries(text: str, folder: Folder) -> dict[str, Statements]:
    materials: dict[str, Statements] = {}
    lists = re.findall(r"\nmtllib +(.*)", text)
    names = (name for names in lists for name in re.split(r"(?i)(?<=\.mtl) +", names))
    for name in dict.fromkeys(names):
        try:
            lines = tidied(folder.read(name), repr(name)).split("\n")
        except ModelError as error:
            folder.warn(f"its materials are left out, because {error}")
            continue
        statements: Statements = {}
        for keyword, _, rest in (line.partition(" ") for line in lines):
            if keyword == "newmtl":
                statements = materials[rest.strip()] = {}
            statements[keyword.lower()] = rest.strip()
    return materials


def to_material(statements: Statements, folder: Folder, has_tex_coords: bool) -> Material:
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
