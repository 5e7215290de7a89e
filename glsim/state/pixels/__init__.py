"""The raster position, pixel transfer and the accumulation buffer."""
