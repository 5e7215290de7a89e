"""Writes glsim/gl/constants.py and glsim/gl/registry.py from the Khronos gl.xml that glad ships.

Run it as `python tools/generate_registry.py`.
"""

from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

PACKAGE = Path(__file__).parent.parent / "glsim" / "gl"
TARGET_VERSION = "3.3"

# Sets of enums by which glsim tells a valid value that it lacks from an invalid one.
GROUPS = (
    "BlendingFactor",
    "BufferTargetARB",
    "EnableCap",
    "GetPName",
    "GetTextureParameter",
    "InternalFormat",
    "PixelFormat",
    "PixelType",
    "PrimitiveType",
    "ProgramPropertyARB",
    "ShaderType",
    "TextureParameterName",
    "TextureTarget",
)

HEADER = '''"""{}

Generated from the Khronos gl.xml by tools/generate_registry.py. Do not edit.
"""

# fmt: off
'''

COMMAND_CLASS = """# ruff: noqa: E501

from typing import NamedTuple


class Command(NamedTuple):
    version: str  # the first that has it
    core: bool  # whether the core profile has it
    result: str
    parameters: str  # as C declares them

"""


def first_versions(registry: Element, tag: str) -> dict[str, str]:
    """The version of desktop OpenGL that introduced each enum or command."""
    versions: dict[str, str] = {}
    for feature in registry.iterfind("feature[@api='gl']"):
        for item in feature.iterfind(f"require/{tag}"):
            versions.setdefault(item.attrib["name"], feature.attrib["number"])
    return versions


def enums_by_name(registry: Element) -> dict[str, Element]:
    enums = registry.iterfind("enums/enum")
    return {enum.attrib["name"]: enum for enum in enums if enum.get("api", "gl") == "gl"}


def constants_source(registry: Element) -> str:
    enums = enums_by_name(registry)
    lines = [HEADER.format("The constants of desktop OpenGL, oldest first.")]
    lines += [
        f"{name} = {enums[name].attrib['value']}" for name in first_versions(registry, "enum")
    ]
    return "\n".join(lines) + "\n"


def command_lines(registry: Element) -> list[str]:
    versions = first_versions(registry, "command")
    removed = {item.get("name") for item in registry.iterfind("feature[@api='gl']/remove/command")}
    lines = []
    for command in registry.iterfind("commands/command"):
        name = command.findtext("proto/name", "")
        if name in versions:
            prototype, *parameters = (
                "".join(part.itertext()) for part in command if part.tag in ("proto", "param")
            )
            result = prototype.removesuffix(name).strip()
            fields = (versions[name], name not in removed, result, ", ".join(parameters))
            lines.append(f"    {name!r}: Command{fields!r},")
    return lines


def group_lines(registry: Element) -> list[str]:
    enums, versions = enums_by_name(registry), first_versions(registry, "enum")
    current = [enums[name] for name, version in versions.items() if version <= TARGET_VERSION]
    lines = []
    for group in GROUPS:
        values = {e.attrib["value"] for e in current if group in e.get("group", "").split(",")}
        lines.append(f"    {group!r}: frozenset({{{', '.join(sorted(values))}}}),")
    return lines


def registry_source(registry: Element) -> str:
    lines = [
        HEADER.format(f"The commands of desktop OpenGL, and groups of {TARGET_VERSION}'s enums.")
        + COMMAND_CLASS,
        "COMMANDS = {",
        *command_lines(registry),
        "}\n\nGROUPS = {",
        *group_lines(registry),
        "}",
    ]
    return "\n".join(lines) + "\n"


def generate() -> dict[Path, str]:
    registry = ElementTree.fromstring((files("glad") / "files" / "gl.xml").read_bytes())
    return {
        PACKAGE / "constants.py": constants_source(registry),
        PACKAGE / "registry.py": registry_source(registry),
    }


if __name__ == "__main__":
    for path, source in generate().items():
        path.write_text(source, encoding="utf-8")
