"""Fixed function: transform, lighting, fog, texture environments and the alpha test."""

# ruff: noqa: F403

from glsim.gl.fixed.alpha_test import *
from glsim.gl.fixed.fog import *
from glsim.gl.fixed.lights import *
from glsim.gl.fixed.materials import *
from glsim.gl.fixed.matrix_stacks import *
from glsim.gl.fixed.texgen import *
from glsim.gl.fixed.texture_environment import *
from glsim.gl.fixed.transform import *
