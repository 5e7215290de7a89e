"""Texels as pictures: RGBA bytes, top row first."""

import io

import numpy as np
from numpy.typing import NDArray

from glsim.pipeline import formats
from glsim.pipeline.storage import Layout, Words

type Picture = NDArray[np.uint8]

_DIFFERENT = (255, 0, 200, 255)
# From black through blue and red to white, so that a larger count is always brighter.
_HEAT = np.array(
    [
        (0, 0, 0, 255),
        (34, 42, 120, 255),
        (96, 48, 164, 255),
        (160, 52, 150, 255),
        (216, 70, 104, 255),
        (244, 114, 62, 255),
        (252, 166, 54, 255),
        (250, 218, 96, 255),
        (255, 255, 255, 255),
    ],
    np.uint8,
)


def picture_of(texels: Words, layout: Layout) -> Picture:
    """Resolved as by a blit. Layers are stacked, the first at the bottom. An integer is a heat
    colour, which is white from 8."""
    samples = texels.reshape(-1, texels.shape[2], texels.shape[3] // layout.words, layout.words)[
        ::-1
    ]
    rows = samples[:, :, 0]
    if layout.holds_integers:
        return _HEAT[np.minimum(rows[..., 0], len(_HEAT) - 1)]
    if layout in (Layout.DEPTH24, Layout.DEPTH32F):
        return _depth_picture(depths_of(rows, layout)[..., 0])
    if layout.words == 1 and samples.shape[2] == 1:
        return formats.texels_to_bytes(rows)
    return formats.texels_to_bytes(formats.to_texels(_mean(samples, layout), Layout.UNORM8))


def _mean(samples: Words, layout: Layout) -> formats.Numbers:
    """With the arithmetic of shaders/pixels/blit.frag, so that a picture is the context's."""
    if layout.words == 1:
        colors = formats.texels_to_bytes(samples) * (np.float32(1) / np.float32(255))
    else:
        colors = samples.view(np.float32)
    with np.errstate(all="ignore"):
        colors = colors / np.float32(samples.shape[2])
        while colors.shape[2] > 1:
            colors = colors[:, :, ::2] + colors[:, :, 1::2]
    return np.asarray(colors[:, :, 0], np.float64)


def depths_of(texels: Words, layout: Layout) -> formats.Numbers:
    return formats.from_texels(texels, layout if layout is Layout.DEPTH24 else Layout.FLOAT32)


def _depth_picture(depth: formats.Numbers) -> Picture:
    """Stretched over the range in use, with the nearest white and the far plane black."""
    used = depth < 1
    near, far = float(depth.min()), float(depth.max(initial=0, where=used))
    grey = np.where(used, 255 - 215 * (depth - near) / max(far - near, 2**-24), 0)
    return opaque(np.repeat(grey[..., None], 4, axis=-1).astype(np.uint8))


def opaque(picture: Picture) -> Picture:
    return picture | np.array([0, 0, 0, 255], np.uint8)


def differing(actual: Words, expected: Words) -> NDArray[np.bool_]:
    """In the shape of their pictures."""
    differs: NDArray[np.bool_] = (actual != expected).any(axis=-1)
    return differs.reshape(-1, differs.shape[-1])[::-1]


def difference(expected: Picture, differs: NDArray[np.bool_]) -> Picture:
    """Magenta where they differ, over a dim grey copy of the picture."""
    grey = expected[..., :3].sum(axis=-1, keepdims=True) // 9
    return opaque(np.where(differs[..., None], _DIFFERENT, grey).astype(np.uint8))


def png(picture: Picture) -> bytes:
    from PIL import Image as Pillow

    encoded = io.BytesIO()
    Pillow.fromarray(picture).save(encoded, "PNG")
    return encoded.getvalue()
