"""The turntable video: H.264 in MP4, which browsers and players all take."""

import io
from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from PIL import Image

FRAMES_PER_SECOND = 30


def encode_video(images: Iterable[Path], width: int, height: int) -> bytes:
    padding = (0, height % 2), (0, width % 2), (0, 0)  # the format has colour for pairs of pixels
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", FRAMES_PER_SECOND, {"crf": "18"})
        codec = stream.cctx
        codec.width, codec.height = width + width % 2, height + height % 2
        codec.pix_fmt = "yuv420p"
        # Without these tags, a player guesses the colours from the picture's size.
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1
        for path in images:
            with Image.open(path) as image:
                pixels = np.pad(np.asarray(image.convert("RGB")), padding, "edge")
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(
                format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
            )
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return file.getvalue()
