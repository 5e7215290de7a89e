"""The raster position, pixel rectangles and their transfer, and accumulation."""

# ruff: noqa: F403

from glsim.gl.pixels.accumulation import *
from glsim.gl.pixels.pixel_transfer import *
from glsim.gl.pixels.raster_position import *
from glsim.gl.pixels.rectangles import *
