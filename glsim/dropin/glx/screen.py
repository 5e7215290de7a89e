"""Puts pictures into the program's X windows.

It has a connection of its own, through xcb. That one is safe in any thread, outlives the
program's, and reports a vanished window where Xlib would end the process.
"""

import ctypes
from ctypes import POINTER, c_char_p, c_int16, c_uint8, c_uint16, c_uint32, c_void_p
from functools import cache

import numpy as np
from numpy.typing import NDArray

from glsim.errors import NoDisplay

_Z_PIXMAP = 2
_REQUEST_BYTES = 0xFFFF * 4 - 32  # the pixels that fit in a request of the core protocol


class _Geometry(ctypes.Structure):
    _fields_ = (
        ("response", c_uint8),
        ("depth", c_uint8),
        ("unread", c_uint8 * 14),
        ("width", c_uint16),
        ("height", c_uint16),
    )


_ID = _COOKIE = c_uint32
_SIZE, _PLACE = (c_uint16, c_uint16), (c_int16, c_int16)
_PIXELS = c_uint8, c_uint8, c_uint32, c_void_p  # padding, depth, bytes, address
# The result, and the parameters after the connection.
_FUNCTIONS = {
    "connection_has_error": (ctypes.c_int, ()),
    "generate_id": (_ID, ()),
    "get_geometry": (_COOKIE, (_ID,)),
    "get_geometry_reply": (POINTER(_Geometry), (_COOKIE, POINTER(c_void_p))),
    "create_gc": (_COOKIE, (_ID, _ID, c_uint32, c_void_p)),
    "free_gc": (_COOKIE, (_ID,)),
    "put_image": (_COOKIE, (c_uint8, _ID, _ID, *_SIZE, *_PLACE, *_PIXELS)),
    "clear_area": (_COOKIE, (c_uint8, _ID, *_PLACE, *_SIZE)),
    "poll_for_event": (c_void_p, ()),
    "flush": (ctypes.c_int, ()),
}


class Screen:
    def __init__(self, name: bytes) -> None:
        self._xcb, self._free = ctypes.CDLL("libxcb.so.1"), ctypes.CDLL(None).free
        self._free.argtypes = (c_void_p,)
        for short, (result, parameters) in _FUNCTIONS.items():
            function = getattr(self._xcb, f"xcb_{short}")
            function.restype, function.argtypes = result, (c_void_p, *parameters)
        self._xcb.xcb_connect.restype = c_void_p
        self._connection = self._xcb.xcb_connect(c_char_p(name), None)
        if self._xcb.xcb_connection_has_error(self._connection):
            raise NoDisplay(f"The X display {name.decode()} refused a second connection.")
        self._graphics = self._xcb.xcb_generate_id(self._connection)

    def measure(self, window: int) -> tuple[int, int, int] | None:
        """Width, height and depth, or None if there is no such window."""
        xcb, connection, error = self._xcb, self._connection, c_void_p()
        cookie = xcb.xcb_get_geometry(connection, window)
        reply = xcb.xcb_get_geometry_reply(connection, cookie, error)
        geometry = (reply[0].width, reply[0].height, reply[0].depth) if reply else None
        self._free(reply)
        self._free(error)
        return geometry

    def show(self, window: int, depth: int, rgba: NDArray[np.uint8]) -> None:
        xcb, connection, graphics = self._xcb, self._connection, self._graphics
        pixels = rgba.take([2, 1, 0, 3], axis=2)
        height, width = pixels.shape[:2]
        rows = _REQUEST_BYTES // (4 * width)
        xcb.xcb_create_gc(connection, graphics, window, 0, None)
        for top in range(0, height, rows):
            strip = pixels[top : top + rows]
            place = width, len(strip), 0, top
            data = 0, depth, strip.nbytes, strip.ctypes.data
            xcb.xcb_put_image(connection, _Z_PIXMAP, window, graphics, *place, *data)
        xcb.xcb_free_gc(connection, graphics)
        xcb.xcb_flush(connection)
        while error := xcb.xcb_poll_for_event(connection):  # the window has just gone
            self._free(error)

    def ask_for_redraw(self, window: int) -> None:
        self._xcb.xcb_clear_area(self._connection, True, window, 0, 0, 0, 0)
        self._xcb.xcb_flush(self._connection)


@cache
def screen_named(name: bytes) -> Screen:
    return Screen(name)
