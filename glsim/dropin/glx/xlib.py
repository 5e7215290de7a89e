"""The few calls that are made on the program's own connection to X."""

import ctypes
from ctypes import POINTER, c_char_p, c_int, c_ulong, c_void_p
from functools import cache

from glsim.errors import NoDisplay

_SCREEN_DEPTH_CLASS_AND_MASKS = 0x7E
_TRUE_COLOR = 4


class VisualInfo(ctypes.Structure):
    _fields_ = (
        ("visual", c_void_p),
        ("id", c_ulong),
        ("screen", c_int),
        ("depth", c_int),
        ("kind", c_int),
        ("red_mask", c_ulong),
        ("green_mask", c_ulong),
        ("blue_mask", c_ulong),
        ("colormap_size", c_int),
        ("bits_per_rgb", c_int),
    )


@cache
def _xlib() -> ctypes.CDLL:
    library = ctypes.CDLL("libX11.so.6")
    library.XGetVisualInfo.restype = c_void_p
    library.XGetVisualInfo.argtypes = c_void_p, ctypes.c_long, POINTER(VisualInfo), POINTER(c_int)
    library.XDisplayString.restype = c_char_p
    return library


def display_name(display: int) -> bytes:
    return bytes(_xlib().XDisplayString(c_void_p(display)))


def default_screen(display: int) -> int:
    return int(_xlib().XDefaultScreen(c_void_p(display)))


def synchronise(display: int) -> None:
    """Waits until the server has done all that the program asked of it."""
    _xlib().XSync(c_void_p(display), False)


def new_visual_info(display: int) -> int:
    """The address of an XVisualInfo with 8 bits each of red, green and blue, for XFree."""
    wanted = VisualInfo(screen=default_screen(display), depth=24, kind=_TRUE_COLOR)
    wanted.red_mask, wanted.green_mask, wanted.blue_mask = 0xFF0000, 0xFF00, 0xFF
    address = _xlib().XGetVisualInfo(display, _SCREEN_DEPTH_CLASS_AND_MASKS, wanted, c_int())
    if not address:
        raise NoDisplay("The X display has no 24-bit colour. For Xvfb, use -screen 0 1920x1080x24.")
    return int(address)


def visual_id(display: int) -> int:
    address = new_visual_info(display)
    number = int(VisualInfo.from_address(address).id)
    _xlib().XFree(c_void_p(address))
    return number


def new_array(values: list[int]) -> int:
    """The address of an array of pointers, for XFree, or 0 if it would be empty."""
    if not values:
        return 0
    kind, allocate = c_void_p * len(values), ctypes.CDLL(None).malloc
    allocate.restype = c_void_p
    address = int(allocate(ctypes.c_size_t(ctypes.sizeof(kind))))
    ctypes.memmove(address, kind(*values), ctypes.sizeof(kind))
    return address
