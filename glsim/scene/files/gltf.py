"""glTF 2, as JSON or GLB.

trimesh is no help here: it multiplies matrices with BLAS, rounds colours to 8 bits, and drops
samplers, sparse accessors and three of the primitive modes.
"""

import base64
import json
import math
import struct
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from glsim import matrices
from glsim.matrices import Matrix
from glsim.scene.files import meshes
from glsim.scene.files.accessors import PRIMITIVE_MODES, Json, read_accessor
from glsim.scene.files.folder import Folder
from glsim.scene.model import Alpha, Geometry, Material, ModelError, Node, Part, Texture, Wrap
from glsim.scene.vectors import Floats, Integers

# Required extensions that a picture of base colours can honour, or can do without.
_HARMLESS = ("KHR_materials_", "KHR_lights_", "KHR_texture_transform", "EXT_texture_webp")


def read_gltf(data: bytes, folder: Folder) -> list[Part]:
    document = _Document(data, folder)
    primitives = cache(document.primitives)
    return [
        Part(shape, material, transform, node)
        for mesh, transform, node in _placed_meshes(document.json)
        for shape, material in primitives(mesh)
    ]


class _Document:
    def __init__(self, data: bytes, folder: Folder) -> None:
        self._folder = folder
        source, self._binary_chunk = _chunks(data) if data.startswith(b"glTF") else (data, b"")
        self.json = _parse(source)
        self._buffers = [self._buffer(buffer) for buffer in self.json.get("buffers", [])]
        self._texture = cache(self._read_texture)
        self._accessor = cache(partial(read_accessor, self.json, self._buffers))

    def primitives(self, mesh: int) -> list[tuple[Geometry, Material]]:
        found = []
        for primitive in self.json["meshes"][mesh]["primitives"]:
            if "POSITION" in primitive["attributes"] and len(indices := self._indices(primitive)):
                found.append(self._primitive(primitive, indices))
        return found

    def _buffer(self, buffer: Json) -> bytes:
        uri = buffer.get("uri")
        try:
            data = self._binary_chunk if uri is None else _embedded(uri) or self._folder.read(uri)
        except ModelError as error:
            raise ModelError(f"the buffer {error}") from error
        if len(data) < buffer["byteLength"]:
            raise ModelError(f"a buffer has {len(data):,} of its {buffer['byteLength']:,} bytes")
        return data

    def _indices(self, primitive: Json) -> Integers:
        if "indices" in primitive:
            indices = self._accessor(primitive["indices"])[:, 0].astype(np.int64)
        else:
            indices = np.arange(len(self._accessor(primitive["attributes"]["POSITION"])))
        rows = PRIMITIVE_MODES[primitive.get("mode", 4)](indices)
        if rows.size < len(indices):
            self._folder.warn("a primitive has vertices left over, too few for a line or triangle")
        return rows

    def _primitive(self, primitive: Json, indices: Integers) -> tuple[Geometry, Material]:
        attributes = {
            name: self._accessor(number)
            for name, number in primitive["attributes"].items()
            if name.startswith(("POSITION", "NORMAL", "TEXCOORD_", "COLOR_0"))
        }
        if "JOINTS_0" in primitive["attributes"]:
            self._folder.warn("its skins are drawn without their joints' poses")
        source = self.json["materials"][primitive["material"]] if "material" in primitive else {}
        factor, reference = _base_color(source)
        texture = self._texture(reference["index"]) if reference else None
        tex_coords = _tex_coords(attributes, reference) if reference and texture else None
        colors = _to_srgb(attributes["COLOR_0"]) if "COLOR_0" in attributes else None
        positions, normals = attributes["POSITION"], attributes.get("NORMAL")
        if indices.shape[1] == 3:
            mesh = {"vertices": positions, "faces": indices, "vertex_normals": normals}
            shape = meshes.geometry(mesh, tex_coords, colors, trust_winding=True)
        else:
            shape = meshes.loose_geometry(indices, positions, tex_coords, colors)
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


def _parse(source: bytes) -> Json:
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


def _extension(owner: Json, name: str) -> Json:
    extension: Json = owner.get("extensions", {}).get(name, {})
    return extension


def _placed_meshes(document: Json) -> Iterator[tuple[int, Matrix, Node]]:
    """Each use of a mesh in the default scene. A file with no scene shows each mesh once."""
    if not document.get("scenes"):
        for index, mesh in enumerate(document.get("meshes", [])):
            yield index, matrices.IDENTITY, Node(index, str(mesh.get("name") or f"mesh {index}"))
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
            name = node.get("name") or document["meshes"][node["mesh"]].get("name")
            yield node["mesh"], transform, Node(index, str(name or f"node {index}"))
        pending += [(child, transform) for child in reversed(node.get("children", []))]


def _local_transform(node: Json) -> Matrix:
    if "matrix" in node:
        return tuple(map(float, node["matrix"]))
    return matrices.multiply(
        matrices.translation(*node.get("translation", (0, 0, 0))),
        matrices.from_quaternion(*node.get("rotation", (0, 0, 0, 1))),
        matrices.scaling(*node.get("scale", (1, 1, 1))),
    )


def _base_color(material: Json) -> tuple[list[float], Json | None]:
    """The factor, and the reference to a texture."""
    white = [1.0, 1.0, 1.0, 1.0]
    if glossy := _extension(material, "KHR_materials_pbrSpecularGlossiness"):
        return glossy.get("diffuseFactor", white), glossy.get("diffuseTexture")
    metallic = material.get("pbrMetallicRoughness", {})
    return metallic.get("baseColorFactor", white), metallic.get("baseColorTexture")


def _tex_coords(attributes: Json, reference: Json) -> Floats | None:
    transform = _extension(reference, "KHR_texture_transform")
    values = attributes.get(f"TEXCOORD_{transform.get('texCoord', reference.get('texCoord', 0))}")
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
