"""OpenGL in Python and compute shaders, with the same bytes on every device."""

from importlib import import_module
from typing import TYPE_CHECKING

from glsim.errors import DeviceError, Error, GLError, OutOfMemory, Unsupported

# pytest imports this package for its plug-in in every run, so these wait until they are used.
_HOMES = {
    "BlendEquation": "glsim.pipeline.state",
    "BlendFactor": "glsim.pipeline.state",
    "BlendState": "glsim.pipeline.state",
    "Camera": "glsim.scene.camera",
    "Compare": "glsim.pipeline.state",
    "Context": "glsim.context",
    "DepthStencilState": "glsim.pipeline.state",
    "Faces": "glsim.pipeline.state",
    "LogicOp": "glsim.pipeline.state",
    "Mesh": "glsim.scene.meshes.mesh",
    "Mismatch": "glsim.debug.mismatch",
    "Pipeline": "glsim.scene.meshes.pipeline",
    "PointShape": "glsim.pipeline.state",
    "PolygonMode": "glsim.pipeline.state",
    "RasterState": "glsim.pipeline.state",
    "Scene": "glsim.scene.views.scene",
    "Shader": "glsim.scene.meshes.shader",
    "StencilFace": "glsim.pipeline.state",
    "StencilOp": "glsim.pipeline.state",
    "Texture": "glsim.scene.meshes.texture",
    "VertexAttribute": "glsim.scene.meshes.layout",
    "Views": "glsim.scene.views.results",
    "Window": "glsim.viewer.window",
    "install": "glsim.dropin.installation",
    "pack_color": "glsim.scene.meshes.vertices",
}

if TYPE_CHECKING:
    from glsim import gl
    from glsim.context import Context
    from glsim.debug.mismatch import Mismatch
    from glsim.dropin.installation import install
    from glsim.pipeline.state import (
        BlendEquation,
        BlendFactor,
        BlendState,
        Compare,
        DepthStencilState,
        Faces,
        LogicOp,
        PointShape,
        PolygonMode,
        RasterState,
        StencilFace,
        StencilOp,
    )
    from glsim.scene.camera import Camera
    from glsim.scene.meshes.layout import VertexAttribute
    from glsim.scene.meshes.mesh import Mesh
    from glsim.scene.meshes.pipeline import Pipeline
    from glsim.scene.meshes.shader import Shader
    from glsim.scene.meshes.texture import Texture
    from glsim.scene.meshes.vertices import pack_color
    from glsim.scene.views.results import Views
    from glsim.scene.views.scene import Scene
    from glsim.viewer.window import Window
else:

    def __getattr__(name: str) -> object:
        if name == "gl":
            return import_module("glsim.gl")
        if name not in _HOMES:
            raise AttributeError(f"module 'glsim' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "BlendEquation",
    "BlendFactor",
    "BlendState",
    "Camera",
    "Compare",
    "Context",
    "DepthStencilState",
    "DeviceError",
    "Error",
    "Faces",
    "GLError",
    "LogicOp",
    "Mesh",
    "Mismatch",
    "OutOfMemory",
    "Pipeline",
    "PointShape",
    "PolygonMode",
    "RasterState",
    "Scene",
    "Shader",
    "StencilFace",
    "StencilOp",
    "Texture",
    "Unsupported",
    "VertexAttribute",
    "Views",
    "Window",
    "gl",
    "install",
    "pack_color",
]
