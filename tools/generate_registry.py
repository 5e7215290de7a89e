"""Writes OpenGL's constants and registry, and EGL's constants, from the Khronos XML in glad.

Run it as `python tools/generate_registry.py`.
"""

from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

PACKAGE = Path(__file__).parent.parent / "glsim" / "gl"

# The extensions whose names differ from those that OpenGL gave their features. Old programs look
# for them, and the compatibility profile claims them all.
EXTENSIONS = {
    "ARB": "color_buffer_float compatibility depth_texture draw_buffers draw_instanced "
    "half_float_pixel instanced_arrays multisample multitexture occlusion_query "
    "pixel_buffer_object point_parameters point_sprite shadow texture_border_clamp "
    "texture_compression texture_cube_map texture_env_add texture_env_combine texture_env_crossbar "
    "texture_env_dot3 texture_float texture_mirrored_repeat texture_non_power_of_two "
    "texture_rectangle transpose_matrix vertex_buffer_object window_pos "
    "shader_objects shading_language_100 vertex_shader fragment_shader",
    "EXT": "abgr bgra blend_color blend_equation_separate blend_func_separate blend_minmax "
    "blend_subtract copy_texture draw_buffers2 draw_range_elements fog_coord framebuffer_blit "
    "framebuffer_multisample framebuffer_object framebuffer_sRGB multi_draw_arrays "
    "packed_depth_stencil packed_float packed_pixels pixel_buffer_object point_parameters "
    "provoking_vertex rescale_normal secondary_color separate_specular_color shadow_funcs "
    "stencil_wrap subtexture texture texture3D texture_array texture_compression_rgtc "
    "texture_env_add texture_env_combine texture_filter_anisotropic texture_integer "
    "texture_lod_bias texture_object texture_sRGB texture_shared_exponent texture_swizzle "
    "timer_query vertex_array_bgra",
    "NV": "blend_square texgen_reflection",
    "SGIS": "generate_mipmap texture_edge_clamp texture_lod",
}

# Extensions with enums that glsim uses, but that no version took up.
FURTHER_ENUMS = (
    "GL_ARB_color_buffer_float",
    "GL_ARB_shader_objects",
    "GL_ARB_texture_buffer_object",
    "GL_ARB_texture_float",
    "GL_EXT_abgr",
    "GL_EXT_framebuffer_sRGB",
    "GL_EXT_packed_float",
    "GL_EXT_texture_integer",
)

# The same for functions, each with the version that took up the rest of its extension.
FURTHER_COMMANDS = {
    "glClearColorIiEXT": "3.0",
    "glClearColorIuiEXT": "3.0",
    "glDeleteObjectARB": "2.0",
    "glGetAttachedObjectsARB": "2.0",
    "glGetHandleARB": "2.0",
    "glGetInfoLogARB": "2.0",
    "glGetObjectParameterfvARB": "2.0",
    "glGetObjectParameterivARB": "2.0",
}

# The registry keeps these apart from their core functions, for rules that only core contexts have.
UNDECLARED_ALIASES = (
    "glAreTexturesResidentEXT",
    "glBindFramebufferEXT",
    "glBindRenderbufferEXT",
    "glDeleteTexturesEXT",
    "glGenTexturesEXT",
    "glIsTextureEXT",
)

EGL_EXTENSIONS = (
    "EGL_EXT_device_base",
    "EGL_EXT_platform_device",
    "EGL_KHR_create_context",
    "EGL_MESA_platform_surfaceless",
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
    names = [*first_versions(registry, "enum")]
    for extension in FURTHER_ENUMS:
        items = registry.iterfind(f"extensions/extension[@name='{extension}']/require/enum")
        names += [item.attrib["name"] for item in items]
    lines += [f"{name} = {enums[name].attrib['value']}" for name in dict.fromkeys(names)]
    return "\n".join(lines) + "\n"


def command_lines(registry: Element) -> list[str]:
    versions = first_versions(registry, "command") | FURTHER_COMMANDS
    removed = {item.get("name") for item in registry.iterfind("feature[@api='gl']/remove/command")}
    removed.update(FURTHER_COMMANDS)
    removed.remove("glGetPointerv")  # KHR_debug brings it back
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


def legacy_line(registry: Element) -> str:
    """An enum counts as removed only if every name of its value was."""
    enums, versions = enums_by_name(registry), first_versions(registry, "enum")
    removed = {item.get("name") for item in registry.iterfind("feature[@api='gl']/remove/enum")}
    values = {enums[name].attrib["value"] for name in versions}
    values -= {enums[name].attrib["value"] for name in versions.keys() - removed}
    return f"COMPATIBILITY_ENUMS = frozenset({{{', '.join(sorted(values))}}})"


def extension_lines(registry: Element) -> list[str]:
    """For each extension, its enums' values, and the core function that each function became."""
    enums, lines = enums_by_name(registry), []
    aliases = {
        command.findtext("proto/name"): alias.attrib["name"]
        for command in registry.iterfind("commands/command")
        for alias in command.iterfind("alias")
    } | {name: name for name in FURTHER_COMMANDS}
    for vendor, names in EXTENSIONS.items():
        for name in (f"GL_{vendor}_{name}" for name in names.split()):
            items = registry.findall(f"extensions/extension[@name='{name}']/require/*")
            meanings = {
                item.attrib["name"]: enums[item.attrib["name"]].attrib["value"]
                if item.tag == "enum"
                else repr(
                    aliases.get(item.attrib["name"], item.attrib["name"].removesuffix(vendor))
                )
                for item in items
                if item.tag != "type"
            }
            pairs = ", ".join(f"{key!r}: {meaning}" for key, meaning in meanings.items())
            lines.append(f"    {name!r}: {{{pairs}}},")
    return lines


def alias_lines(registry: Element) -> list[str]:
    """The core function behind each suffixed name that means the same."""
    versions, lines = first_versions(registry, "command"), []
    desktop = {
        item.attrib["name"]
        for extension in registry.iterfind("extensions/extension")
        if "gl" in extension.attrib["supported"].split("|")
        for item in extension.iterfind("require/command")
    }
    for command in registry.iterfind("commands/command"):
        name, alias = command.findtext("proto/name", ""), command.find("alias")
        if name in desktop and name.endswith(("ARB", "EXT")):
            core = name[:-3] if name in UNDECLARED_ALIASES else None
            core = core if alias is None else alias.attrib["name"]
            if core in versions:
                lines.append(f"    {name!r}: {core!r},")
    return lines


def registry_source(registry: Element) -> str:
    lines = [
        HEADER.format("Desktop OpenGL's commands, and the names that extensions have for them.")
        + COMMAND_CLASS,
        "COMMANDS = {",
        *command_lines(registry),
        "}\n\nEXTENSION_NAMES: dict[str, dict[str, int | str]] = {",
        *extension_lines(registry),
        "}\n\nALIASES = {",
        *alias_lines(registry),
        "}\n",
        legacy_line(registry),
    ]
    return "\n".join(lines) + "\n"


def egl_source(registry: Element) -> str:
    """Values that are casts, such as EGL_NO_CONTEXT, are left out."""
    values = {enum.get("name"): enum.attrib["value"] for enum in registry.iterfind("enums/enum")}
    items = registry.findall("feature/require/enum")
    for extension in EGL_EXTENSIONS:
        items += registry.findall(f"extensions/extension[@name='{extension}']/require/enum")
    names = dict.fromkeys(item.attrib["name"] for item in items)
    lines = [f"{name} = {values[name]}" for name in names if "CAST" not in values[name]]
    header = HEADER.format("The constants of EGL.").replace("gl.xml", "egl.xml")
    return "\n".join([header, *lines]) + "\n"


def load(name: str = "gl.xml") -> Element:
    return ElementTree.fromstring((files("glad") / "files" / name).read_bytes())


def generate() -> dict[Path, str]:
    registry = load()
    return {
        PACKAGE / "constants.py": constants_source(registry),
        PACKAGE / "registry.py": registry_source(registry),
        PACKAGE.parent / "dropin" / "egl" / "constants.py": egl_source(load("egl.xml")),
    }


if __name__ == "__main__":
    for path, source in generate().items():
        path.write_text(source, encoding="utf-8")
