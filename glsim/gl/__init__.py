"""OpenGL's functions and constants, with PyOpenGL's calling habits.

Each module holds one state group: its entry points, its capabilities and its glGet rows.
"""

# ruff: noqa: F403

from typing import TYPE_CHECKING

from glsim.errors import GLError as GLError
from glsim.gl.attributes import *
from glsim.gl.blend import *
from glsim.gl.buffer_mapping import *
from glsim.gl.buffer_ranges import *
from glsim.gl.buffers import *
from glsim.gl.clear import *
from glsim.gl.constants import *
from glsim.gl.control import *
from glsim.gl.debug_labels import *
from glsim.gl.debug_output import *
from glsim.gl.depth import *
from glsim.gl.draw import *
from glsim.gl.fixed import *
from glsim.gl.framebuffers import *
from glsim.gl.get import *
from glsim.gl.immediate import *
from glsim.gl.introspection import *
from glsim.gl.lines import *
from glsim.gl.pixel_store import *
from glsim.gl.pixels import *
from glsim.gl.points import *
from glsim.gl.polygons import *
from glsim.gl.primitives import *
from glsim.gl.program_interfaces import *
from glsim.gl.program_uniforms import *
from glsim.gl.programs import *
from glsim.gl.queries import *
from glsim.gl.read_pixels import *
from glsim.gl.samplers import *
from glsim.gl.shader_objects import *
from glsim.gl.stencil import *
from glsim.gl.sync import *
from glsim.gl.texture_buffers import *
from glsim.gl.texture_compression import *
from glsim.gl.texture_copies import *
from glsim.gl.texture_images import *
from glsim.gl.texture_parameters import *
from glsim.gl.texture_queries import *
from glsim.gl.texture_residency import *
from glsim.gl.textures import *
from glsim.gl.transform_feedback import *
from glsim.gl.types import *
from glsim.gl.uniform_blocks import *
from glsim.gl.uniforms import *
from glsim.gl.vertex_arrays import *
from glsim.gl.vertex_attributes import *
from glsim.gl.viewport import *

if not TYPE_CHECKING:  # a type checker should refuse the functions that glsim lacks
    from glsim.gl.extensions import extension_names
    from glsim.gl.lacking import lacking_functions
    from glsim.gl.typed_images import typed_image_functions

    globals().update(lacking_functions())
    globals().update(extension_names(globals()) | typed_image_functions(globals()))
    __all__ = [name for name in globals() if name.startswith(("gl", "GL"))]
