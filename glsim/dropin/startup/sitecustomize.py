"""Python imports this before the program, in `glsim run` and in the processes that it starts."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec


def _start() -> None:
    folder = os.path.dirname(__file__)  # noqa: PTH120
    sys.path[:] = [path for path in sys.path if path != folder]
    this = sys.modules.pop(__name__)
    if find_spec(__name__):  # the one that this hides
        import_module(__name__)
    sys.modules.setdefault(__name__, this)
    if find_spec("glsim") is None:
        print(f"glsim: {sys.executable} lacks glsim, and will use the driver.", file=sys.stderr)
        return
    try:
        import_module("glsim").install()
    except Exception as error:  # Python would print it, and go on without glsim
        print(f"glsim: {error}", file=sys.stderr, flush=True)
        os._exit(1)


if __name__ == "sitecustomize":
    _start()
