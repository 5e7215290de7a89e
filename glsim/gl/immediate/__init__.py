"""Vertices given one at a time, display lists, evaluators, selection and feedback."""

# ruff: noqa: F403

from glsim.gl.immediate.blocks import *
from glsim.gl.immediate.client_arrays import *
from glsim.gl.immediate.current import *
from glsim.gl.immediate.evaluators import *
from glsim.gl.immediate.lists import *
from glsim.gl.immediate.maps import *
from glsim.gl.immediate.per_vertex import *
from glsim.gl.immediate.render_mode import *
from glsim.gl.immediate.shorthands import *
