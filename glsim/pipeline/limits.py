"""The sizes that the backends' arithmetic is built for."""

MAX_TARGET_SIZE = 16384  # of a target, a viewport or a texture, in each direction
MAX_POINT_SIZE = 255  # and line width
MAX_BUFFER_BYTES = 2**31 - 1
MAX_COLOR_TARGETS = 8
SUBPIXEL_BITS = 8
MAX_SAMPLES = 4
SAMPLE_POSITIONS = ((96, 32), (224, 96), (32, 160), (160, 224))  # in a pixel, on the subpixel grid
MAX_ANISOTROPY = 16
