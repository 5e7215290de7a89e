"""Vertices given one at a time, display lists, evaluators, selection and feedback."""

# ruff: noqa: F403

from glsim.gl.immediate.blocks import *
from glsim.gl.immediate.per_vertex import *
