"""The display, the device, and the strings that describe them."""

import ctypes

from glsim.dropin.callbacks import address_of_text
from glsim.dropin.egl import constants as e
from glsim.dropin.egl.calls import (
    BOOLEAN,
    DEVICE,
    DISPLAY,
    INT,
    POINTER,
    Refusal,
    export,
    find,
    write_handles,
    write_int,
)
from glsim.dropin.libraries import proc_address

_CLIENT_STRINGS = {
    e.EGL_VERSION: b"1.5 glsim",
    e.EGL_EXTENSIONS: b"EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration "
    b"EGL_EXT_device_query EGL_EXT_platform_base EGL_EXT_platform_device "
    b"EGL_KHR_client_get_all_proc_addresses EGL_MESA_platform_surfaceless",
}
_DISPLAY_STRINGS = {
    **_CLIENT_STRINGS,
    e.EGL_VENDOR: b"glsim",
    e.EGL_CLIENT_APIS: b"OpenGL",
    e.EGL_EXTENSIONS: b"EGL_KHR_create_context EGL_KHR_get_all_proc_addresses "
    b"EGL_KHR_no_config_context EGL_KHR_surfaceless_context",
}

initialized: set[int] = set()


def check_display(display: int, ready: bool = True) -> None:
    if display != DISPLAY:
        raise Refusal(e.EGL_BAD_DISPLAY)
    if ready and display not in initialized:
        raise Refusal(e.EGL_NOT_INITIALIZED)


@export(POINTER, ctypes.c_char_p)
def eglGetProcAddress(name: bytes | None) -> int:
    return proc_address(name)


@export(POINTER, POINTER)
def eglGetDisplay(native: int) -> int:
    return DISPLAY


@export(POINTER, INT, POINTER, POINTER, alias="EXT")
def eglGetPlatformDisplay(platform: int, native: int, attributes: int) -> int:
    natives = {e.EGL_PLATFORM_DEVICE_EXT: DEVICE, e.EGL_PLATFORM_SURFACELESS_MESA: 0}
    if natives.get(platform) != native:
        raise Refusal(e.EGL_BAD_PARAMETER)
    return DISPLAY


@export(BOOLEAN, POINTER, POINTER, POINTER)
def eglInitialize(display: int, major: int, minor: int) -> bool:
    check_display(display, ready=False)
    initialized.add(display)
    for address, value in ((major, 1), (minor, 5)):
        if address:
            write_int(address, value)
    return True


@export(POINTER, POINTER, INT)
def eglQueryString(display: int, name: int) -> int:
    if display or name not in _CLIENT_STRINGS:
        check_display(display)
    strings = _DISPLAY_STRINGS if display else _CLIENT_STRINGS
    return address_of_text(find(strings, name, e.EGL_BAD_PARAMETER))


@export(BOOLEAN, INT)
def eglBindAPI(api: int) -> bool:
    if api != e.EGL_OPENGL_API:
        raise Refusal(e.EGL_BAD_PARAMETER)
    return True


@export(INT)
def eglQueryAPI() -> int:
    return e.EGL_OPENGL_API


@export(BOOLEAN, INT, POINTER, POINTER)
def eglQueryDevicesEXT(room: int, devices: int, count: int) -> bool:
    if devices and room < 1:
        raise Refusal(e.EGL_BAD_PARAMETER)
    return write_handles([DEVICE], devices, room, count)


@export(POINTER, POINTER, INT)
def eglQueryDeviceStringEXT(device: int, name: int) -> int:
    strings = find({DEVICE: {e.EGL_EXTENSIONS: b""}}, device, e.EGL_BAD_DEVICE_EXT)
    return address_of_text(find(strings, name, e.EGL_BAD_PARAMETER))


@export(BOOLEAN, POINTER, INT, POINTER)
def eglQueryDeviceAttribEXT(device: int, attribute: int, value: int) -> bool:
    """Only further extensions give a device attributes."""
    raise Refusal(e.EGL_BAD_ATTRIBUTE if device == DEVICE else e.EGL_BAD_DEVICE_EXT)


@export(BOOLEAN, POINTER, INT, POINTER)
def eglQueryDisplayAttribEXT(display: int, attribute: int, value: int) -> bool:
    check_display(display)
    device = find({e.EGL_DEVICE_EXT: DEVICE}, attribute, e.EGL_BAD_ATTRIBUTE)
    if not value:
        raise Refusal(e.EGL_BAD_PARAMETER)
    POINTER.from_address(value).value = device
    return True
