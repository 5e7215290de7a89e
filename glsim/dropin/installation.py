"""`glsim.install`."""

from dataclasses import replace
from typing import Literal

from glsim.dropin import libraries
from glsim.dropin.settings import settings
from glsim.errors import Error


def install(
    *,
    backend: Literal["compute", "reference", "checked"] | None = None,
    device: int | None = None,
    trace: bool | None = None,
    any_version: bool | None = None,
) -> None:
    """Sends every OpenGL call of this process, and of the Python processes it starts, to glsim.

    Call it before anything loads OpenGL. `backend`, `device` and `trace` are as for `Context`.
    With `any_version`, a program that asks for more than OpenGL 3.3 gets 3.3, not a refusal.
    Calling it again is harmless, and an option that is left out stays as it was.
    """
    options = {"backend": backend, "device": device, "trace": trace, "any_version": any_version}
    wanted = replace(settings)
    vars(wanted).update({name: value for name, value in options.items() if value is not None})
    wanted.check()
    libraries.load()
    from glsim.dropin.contexts import backend_is_open

    if backend_is_open() and (wanted.backend, wanted.device) != (settings.backend, settings.device):
        raise Error("A context has been made, so the backend and the device can no longer change.")
    vars(settings).update(vars(wanted))
    settings.export()
