"""glTF 2, as JSON or GLB. trimesh decodes the meshes.

Nodes and materials are read here, because trimesh multiplies matrices with BLAS, rounds colours
to 8 bits and drops samplers.
"""

import base64
import io
import json
import math
import struct
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from trimesh.exchange.gltf import load_gltf

from glsim import matrices
from glsim.matrices import Matrix
from glsim.scene.files import meshes
from glsim.scene.files.folder import Folder
from glsim.scene.model import Alpha, Geometry, Material, ModelError, Part, Texture, Wrap
from glsim.scene.vectors import Floats

type _Json = dict[str, Any]

# Required extensions that a picture of base colours can honour, or can do without.
_HARMLESS = ("KHR_materials_", "KHR_lights_", "KHR_texture_transform", "EXT_texture_webp")
_TRIANGLE_MODES = (4, 5)  # separate, and in a strip
_MAX_ELEMENTS = 2**27  # of an accessor, which needs no bytes in the file to claim them


def read_gltf(data: bytes, folder: Folder) -> list[Part]:
    document = _Document(data, folder)
    primitives = cache(document.primitives)
    return [
        Part(shape, material, transform)
        for mesh, transform in _placed_meshes(document.json)
        for shape, material in primitives(mesh)
    ]


class _Document:
    def __init__(self, data: bytes, folder: Folder) -> None:
        self._folder = folder
        source, self._binary_chunk = _chunks(data) if data.startswith(b"glTF") else (data, b"")
        self.json = _parse(source)
        self._buffers = [self._buffer(buffer) for buffer in self.json.get("buffers", [])]
        self._texture = cache(self._read_texture)
        self._meshes = self._decode_meshes()

    def primitives(self, mesh: int) -> list[tuple[Geometry, Material]]:
        found = []
        for number, primitive in enumerate(self.json["meshes"][mesh]["primitives"]):
            if decoded := self._meshes.get(f"{mesh}/{number}"):
                found.append(self._primitive(primitive, decoded))
        return found

    def _buffer(self, buffer: _Json) -> bytes:
        uri = buffer.get("uri")
        try:
            data = self._binary_chunk if uri is None else _embedded(uri) or self._folder.read(uri)
        except ModelError as error:
            raise ModelError(f"the buffer {error}") from error
        if len(data) < buffer["byteLength"]:
            raise ModelError(f"a buffer has {len(data):,} of its {buffer['byteLength']:,} bytes")
        return data

    def _decode_meshes(self) -> dict[str, meshes.Mesh]:
        """Shows trimesh each primitive as a mesh, named "mesh/primitive"."""
        accessors = self.json.get("accessors", [])
        if any(accessor["count"] > _MAX_ELEMENTS for accessor in accessors):
            raise ModelError(f"an accessor has more than {_MAX_ELEMENTS:,} elements")
        singles = [
            {"name": f"{index}/{number}", "primitives": [self._for_trimesh(primitive)]}
            for index, mesh in enumerate(self.json.get("meshes", []))
            for number, primitive in enumerate(mesh["primitives"])
            if self._can_draw(primitive)
        ]
        buffers = {str(index): data for index, data in enumerate(self._buffers)}
        reduced = {
            "accessors": accessors,
            "bufferViews": self.json.get("bufferViews", []),
            "buffers": [{"uri": name} for name in buffers],
            "meshes": singles,
        }
        parsed = load_gltf(io.StringIO(json.dumps(reduced)), buffers, skip_materials=True)
        return {name: mesh for name, mesh in parsed["geometry"].items() if len(mesh["faces"])}

    def _can_draw(self, primitive: _Json) -> bool:
        if primitive.get("mode", 4) not in _TRIANGLE_MODES:
            self._folder.warn("its points, lines and triangle fans are not drawn")
            return False
        if any("sparse" in self.json["accessors"][i] for i in primitive["attributes"].values()):
            self._folder.warn("the changes that its sparse accessors make are not applied")
        if "JOINTS_0" in primitive["attributes"]:
            self._folder.warn("its skins are drawn without their joints' poses")
        return "POSITION" in primitive["attributes"]

    def _for_trimesh(self, primitive: _Json) -> _Json:
        """trimesh leaves an attribute as it is only if its name starts with an underscore."""
        attributes = primitive["attributes"]
        kept = {key: primitive[key] for key in ("indices", "mode") if key in primitive}
        renamed = {f"_{name}": accessor for name, accessor in attributes.items()}
        return kept | {"attributes": renamed | {"POSITION": attributes["POSITION"]}}

    def _primitive(self, primitive: _Json, mesh: meshes.Mesh) -> tuple[Geometry, Material]:
        attributes = mesh["vertex_attributes"]
        source = self.json["materials"][primitive["material"]] if "material" in primitive else {}
        factor, reference = _base_color(source)
        texture = self._texture(reference["index"]) if reference else None
        tex_coords = _tex_coords(attributes, reference) if reference and texture else None
        colors = _to_srgb(attributes["_COLOR_0"]) if "_COLOR_0" in attributes else None
        mesh = mesh | {"vertex_normals": attributes.get("_NORMAL")}
        shape = meshes.geometry(mesh, tex_coords, colors, trust_winding=True)
        if not source:
            return shape, meshes.plain_material(shape)
        material = Material(
            tuple(_to_srgb(np.array([factor], np.float64))[0].tolist()),
            alpha=Alpha(source.get("alphaMode", "OPAQUE")),
            alpha_cutoff=float(source.get("alphaCutoff", 0.5)),
            double_sided=bool(source.get("doubleSided")),
        )
        return shape, material if tex_coords is None else replace(material, texture=texture)

    def _read_texture(self, index: int) -> Texture | None:
        texture = self.json["textures"][index]
        number = _extension(texture, "EXT_texture_webp").get("source", texture.get("source"))
        if number is None:
            self._folder.warn(f"texture {index} has no image of a kind that glsim reads")
            return None
        image = self.json["images"][number]
        data: bytes | None
        if "bufferView" in image:
            view = self.json["bufferViews"][image["bufferView"]]
            start = view.get("byteOffset", 0)
            data = self._buffers[view["buffer"]][start : start + view["byteLength"]]
        else:
            data = _embedded(image["uri"])
        pixels = self._folder.image(image["uri"] if data is None else f"image {number}", data)
        sampler = self.json["samplers"][texture["sampler"]] if "sampler" in texture else {}
        s, t = (Wrap(sampler.get(key, Wrap.REPEAT)) for key in ("wrapS", "wrapT"))
        return None if pixels is None else Texture(pixels, (s, t))


def _chunks(data: bytes) -> tuple[bytes, bytes]:
    """The JSON and the binary chunk of a GLB file."""
    if len(data) < 20:
        raise ModelError("it is cut short, within its header")
    version, size, json_size = struct.unpack_from("<III", data, 4)
    _check_version(str(version))
    if len(data) < size:
        raise ModelError(f"it is cut short: it has {len(data):,} of its {size:,} bytes")
    return data[20 : 20 + json_size], data[28 + json_size : size]


def _parse(source: bytes) -> _Json:
    try:
        document = json.loads(source.rstrip(b"\0").decode("utf-8-sig", "surrogateescape"))
    except json.JSONDecodeError as error:
        raise ModelError(f"it is neither GLB nor valid JSON ({error})") from error
    if not isinstance(document, dict):
        raise ModelError("its JSON is not an object")
    _check_version(str(document.get("asset", {}).get("version", "1")))
    for extension in document.get("extensionsRequired", []):
        if not extension.startswith(_HARMLESS):
            raise ModelError(f"it needs the extension {extension!r}, which glsim lacks")
    return document


def _check_version(version: str) -> None:
    if version.partition(".")[0] != "2":
        raise ModelError(f"it is glTF version {version}, and glsim reads only version 2")


def _embedded(uri: str) -> bytes | None:
    return base64.b64decode(uri.partition(",")[2]) if uri.startswith("data:") else None


def _extension(owner: _Json, name: str) -> _Json:
    extension: _Json = owner.get("extensions", {}).get(name, {})
    return extension


def _placed_meshes(document: _Json) -> Iterator[tuple[int, Matrix]]:
    """Each use of a mesh in the default scene. A file with no scene shows each mesh once."""
    if not document.get("scenes"):
        yield from ((mesh, matrices.IDENTITY) for mesh in range(len(document.get("meshes", []))))
        return
    roots = document["scenes"][document.get("scene", 0)].get("nodes", [])
    pending, seen = [(index, matrices.IDENTITY) for index in reversed(roots)], set()
    while pending:
        index, parent = pending.pop()
        if index in seen:
            raise ModelError(f"node {index} is its own ancestor, or has two parents")
        seen.add(index)
        node = document["nodes"][index]
        transform = matrices.multiply(parent, _local_transform(node))
        if not all(abs(entry) < 2.0**128 for entry in transform):
            raise ModelError(f"node {index} has a transform that is infinite or not a number")
        if "mesh" in node:
            yield node["mesh"], transform
        pending += [(child, transform) for child in reversed(node.get("children", []))]


def _local_transform(node: _Json) -> Matrix:
    if "matrix" in node:
        return tuple(map(float, node["matrix"]))
    return matrices.multiply(
        matrices.translation(*node.get("translation", (0, 0, 0))),
        matrices.from_quaternion(*node.get("rotation", (0, 0, 0, 1))),
        matrices.scaling(*node.get("scale", (1, 1, 1))),
    )


def _base_color(material: _Json) -> tuple[list[float], _Json | None]:
    """The factor, and the reference to a texture."""
    white = [1.0, 1.0, 1.0, 1.0]
    if glossy := _extension(material, "KHR_materials_pbrSpecularGlossiness"):
        return glossy.get("diffuseFactor", white), glossy.get("diffuseTexture")
    metallic = material.get("pbrMetallicRoughness", {})
    return metallic.get("baseColorFactor", white), metallic.get("baseColorTexture")


def _tex_coords(attributes: _Json, reference: _Json) -> Floats | None:
    transform = _extension(reference, "KHR_texture_transform")
    values = attributes.get(f"_TEXCOORD_{transform.get('texCoord', reference.get('texCoord', 0))}")
    if values is None:
        return None
    u, v = (meshes.to_unit(values) * transform.get("scale", (1, 1))).T
    sine, cosine = matrices.sin_cos(math.degrees(transform.get("rotation", 0)))
    offset_u, offset_v = transform.get("offset", (0, 0))
    # glTF's v runs down the image.
    return np.stack([cosine * u + sine * v + offset_u, 1 - (cosine * v - sine * u + offset_v)], -1)


def _to_srgb(colors: Any) -> Floats:
    """From linear colours. The power 5/12 is a product of square roots, to keep libm out."""
    rgba = meshes.to_rgba(colors)
    linear = root = rgba[:, :3]
    power = np.ones_like(linear)
    for bit in f"{(5 << 24) // 12:024b}":
        root = np.sqrt(root)
        power = power * root if bit == "1" else power
    rgba[:, :3] = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * power - 0.055)
    return rgba
