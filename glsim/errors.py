"""The exceptions that every layer may raise."""


class Error(Exception):
    """The base of glsim's exceptions. The message is a sentence that a user can act on."""


class Unsupported(Error):
    """The request is valid OpenGL, but glsim does not implement it."""


class DeviceError(Error):
    """The host's OpenGL is missing, too old, inexact or broken."""


class OutOfMemory(Error):
    """The device cannot hold what a command needs."""
