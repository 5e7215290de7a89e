"""The Clear command."""

from glsim.compute import bindings, kernels
from glsim.compute.device import Device
from glsim.compute.library import Library
from glsim.compute.source import LINEAR_GROUP
from glsim.compute.storage import Images
from glsim.pipeline.commands import Clear

_EVERY_BIT = 0xFFFF_FFFF


def clear(device: Device, library: Library, images: Images, command: Clear) -> None:
    image, (x, y, width, height), texel, mask = command
    if width == 0 or height == 0:
        return
    if (width, height) == (image.width, image.height) and min(mask) == _EVERY_BIT:
        device.fill(images.surface(image, keep=False), texel)
        return

    words = image.words
    pitch, count = image.width * words, width * words * height * image.depth
    kernel = library.kernel(kernels.fill)
    kernel["extent"] = (width * words, height, count)
    kernel["placing"] = (y * pitch + x * words, pitch, image.height)
    kernel["value"] = texel * (4 // len(texel))
    kernel["mask"] = mask * (4 // len(mask))
    device.bind(bindings.FILLED, images.surface(image))
    device.dispatch(kernel, -(-count // LINEAR_GROUP))
