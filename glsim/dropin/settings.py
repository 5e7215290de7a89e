"""What `install` was asked for. It travels to child processes in one environment variable."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

VARIABLE = "GLSIM_INSTALL"

_STARTUP = str(Path(__file__).with_name("startup"))


@dataclass
class Settings:
    backend: Literal["compute", "reference", "checked"] | None = None
    device: int | None = None
    trace: bool = False
    any_version: bool = False

    def check(self) -> None:
        """The backend opens with the first context, which is too late for a clear error."""
        if self.backend not in (None, "compute", "reference", "checked"):
            names = "'compute', 'reference' or 'checked'"
            raise ValueError(f"`backend` is {self.backend!r}, but must be {names}.")
        if self.device is not None and self.backend == "reference":
            raise ValueError("The reference backend takes no device.")

    def export(self) -> None:
        """From now on, each Python process that this one starts installs glsim too."""
        os.environ[VARIABLE] = json.dumps(asdict(self))
        paths = os.environ.get("PYTHONPATH", "")
        if _STARTUP not in paths.split(os.pathsep):
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, (_STARTUP, paths)))


settings = Settings(**json.loads(os.environ.get(VARIABLE, "{}")))
