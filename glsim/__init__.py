"""OpenGL in Python and compute shaders, with the same bytes on every device."""
