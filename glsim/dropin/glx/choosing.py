"""What GLX offers, and the functions with which a program chooses a configuration."""

from ctypes import POINTER, c_char_p, c_int, c_size_t
from typing import Any

from glsim.dropin.callbacks import Exports, address_of_text
from glsim.dropin.glx import xlib
from glsim.dropin.glx.configs import CONFIGS, FLAGS, USUAL, Attribute, Config, matching
from glsim.dropin.libraries import proc_address

EXPORTS = Exports()
HANDLE, INTS = c_size_t, POINTER(c_int)  # a handle is a pointer or an X resource
BAD_ATTRIBUTE = 2

type Ints = Any

_EXTENSIONS = (
    b"GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_get_proc_address "
    b"GLX_ARB_multisample GLX_MESA_swap_control"
)
_STRINGS = {1: b"glsim", 2: b"1.4 glsim", 3: _EXTENSIONS}  # vendor, version, extensions
_FIRST_ERROR, _FIRST_EVENT = 240, 120  # never sent, so past those of real extensions

# Every configuration has the same X visual, so an XVisualInfo is known by its address.
_configs_of_visuals: dict[int, Config] = {}


def config_of_visual(visual: int) -> Config:
    return _configs_of_visuals.get(visual, USUAL)


def read_attributes(values: Ints, flags: frozenset[int] = frozenset()) -> dict[int, int]:
    """Pairs of name and value, up to a zero. A flag stands alone."""
    found, index = {}, 0
    while values and (name := values[index]):
        found[name] = 1 if name in flags else values[index + 1]
        index += 1 if name in flags else 2
    return found


def _give(*outputs: tuple[Ints, int]) -> bool:
    for pointer, value in outputs:
        if pointer:
            pointer[0] = value
    return True


@EXPORTS.add(c_int, HANDLE, INTS, INTS)
def glXQueryExtension(display: int, error: Ints, event: Ints) -> bool:
    return _give((error, _FIRST_ERROR), (event, _FIRST_EVENT))


@EXPORTS.add(c_int, HANDLE, INTS, INTS)
def glXQueryVersion(display: int, major: Ints, minor: Ints) -> bool:
    return _give((major, 1), (minor, 4))


@EXPORTS.add(HANDLE, HANDLE, c_int)
def glXQueryExtensionsString(display: int, screen: int) -> int:
    return address_of_text(_EXTENSIONS)


@EXPORTS.add(HANDLE, HANDLE, c_int)
def glXGetClientString(display: int, name: int) -> int:
    return address_of_text(_STRINGS[name]) if name in _STRINGS else 0


@EXPORTS.add(HANDLE, HANDLE, c_int, c_int)
def glXQueryServerString(display: int, screen: int, name: int) -> int:
    return glXGetClientString(display, name)


@EXPORTS.add(HANDLE, c_char_p)
def glXGetProcAddress(name: bytes | None) -> int:
    return proc_address(name)


EXPORTS["glXGetProcAddressARB"] = EXPORTS["glXGetProcAddress"]


@EXPORTS.add(HANDLE, HANDLE, c_int, INTS, INTS)
def glXChooseFBConfig(display: int, screen: int, attributes: Ints, count: Ints) -> int:
    handles = [config.handle for config in matching(read_attributes(attributes))]
    _give((count, len(handles)))
    return xlib.new_array(handles)


@EXPORTS.add(HANDLE, HANDLE, c_int, INTS)
def glXGetFBConfigs(display: int, screen: int, count: Ints) -> int:
    return glXChooseFBConfig(display, screen, None, count)


@EXPORTS.add(c_int, HANDLE, HANDLE, c_int, INTS)
def glXGetFBConfigAttrib(display: int, config: int, name: int, value: Ints) -> int:
    known = CONFIGS[config].attributes if config in CONFIGS else {}
    if known and name in (Attribute.VISUAL_ID, Attribute.SCREEN):
        known[name] = (xlib.default_screen if name == Attribute.SCREEN else xlib.visual_id)(display)
    if name not in known:
        return BAD_ATTRIBUTE
    _give((value, known[name]))
    return 0


@EXPORTS.add(HANDLE, HANDLE, HANDLE)
def glXGetVisualFromFBConfig(display: int, config: int) -> int:
    if config not in CONFIGS:
        return 0
    visual = xlib.new_visual_info(display)
    _configs_of_visuals[visual] = CONFIGS[config]
    return visual


@EXPORTS.add(HANDLE, HANDLE, c_int, INTS)
def glXChooseVisual(display: int, screen: int, attributes: Ints) -> int:
    """Unlike glXChooseFBConfig, it takes a flag that is left out as refused."""
    refused: dict[int, int] = {Attribute.RGBA: 0, Attribute.DOUBLEBUFFER: 0}
    found = matching(refused | read_attributes(attributes, FLAGS))
    return glXGetVisualFromFBConfig(display, found[0].handle) if found else 0


@EXPORTS.add(c_int, HANDLE, HANDLE, c_int, INTS)
def glXGetConfig(display: int, visual: int, name: int, value: Ints) -> int:
    return glXGetFBConfigAttrib(display, config_of_visual(visual).handle, name, value)
