"""The stages between the vertex shader and the rasterizer. They are written once, on the host."""
