"""The exceptions that every layer may raise."""

from typing import ClassVar


class Error(Exception):
    """The base of glsim's exceptions. The message is a sentence that a user can act on."""


class CallError(Error):
    """A request that was refused. The entry point that it came through fills in `function`."""

    function: str | None = None

    @property
    def reason(self) -> str:
        return super().__str__()

    def __str__(self) -> str:
        return f"{self.function}: {self.reason}" if self.function else self.reason


class Unsupported(CallError):
    """The request is valid OpenGL, but glsim does not implement it."""


class ArgumentError(CallError, TypeError):
    """An argument cannot be converted to the C type that the function takes."""


class NoContext(CallError):
    """The calling thread has no context that it may use."""


class GLError(CallError):
    """An error that the OpenGL specification defines. The call changed nothing."""

    code: ClassVar[int]  # as glGetError gives it
    code_name: ClassVar[str]

    def __str__(self) -> str:
        place = f" in {self.function}" if self.function else ""
        return f"{self.code_name}{place}: {self.reason}"


class InvalidEnum(GLError):
    code, code_name = 0x0500, "GL_INVALID_ENUM"


class InvalidValue(GLError):
    code, code_name = 0x0501, "GL_INVALID_VALUE"


class InvalidOperation(GLError):
    code, code_name = 0x0502, "GL_INVALID_OPERATION"


class StackOverflow(GLError):
    code, code_name = 0x0503, "GL_STACK_OVERFLOW"


class StackUnderflow(GLError):
    code, code_name = 0x0504, "GL_STACK_UNDERFLOW"


class InvalidFramebufferOperation(GLError):
    code, code_name = 0x0506, "GL_INVALID_FRAMEBUFFER_OPERATION"


class DeviceError(Error):
    """The host's OpenGL is missing, too old, inexact or broken."""


class NoDisplay(DeviceError):
    """A window was asked for, and there is nowhere to open it."""


class OutOfMemory(Error):
    """The device cannot hold what a command needs."""
