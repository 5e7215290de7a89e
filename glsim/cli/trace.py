"""`glsim trace`."""

import os
import runpy
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

if TYPE_CHECKING:
    from glsim.debug.events import Event


def trace(
    script: Annotated[Path, Parameter(validator=validators.Path(exists=True, dir_okay=False))],
    /,
    *arguments: str,
    json: bool = False,
    hints: bool = False,
) -> None:
    """Run a Python script, and print each GL call with what it changed.

    Parameters
    ----------
    script
        It makes its own contexts, and all of them are traced.
    arguments
        For the script. Put `--` before them if any starts with a dash.
    json
        Print JSON Lines. What the script prints goes to stderr.
    hints
        Print only the hints about classic mistakes.
    """
    from glsim.cli.messages import say
    from glsim.context import Context
    from glsim.debug.trace import open_tracers

    log = sys.stdout

    def write(event: "Event") -> None:
        if event.kind == "hint" or not hints:
            try:
                with redirect_stdout(log):
                    say(event.json() if json else str(event))
            except BrokenPipeError:  # the reader, such as `head`, has had enough
                os.dup2(os.open(os.devnull, os.O_WRONLY), log.fileno())
                raise SystemExit(1) from None

    saved = Context.default_trace, sys.argv, list(sys.path)
    Context.default_trace, sys.argv = write, [str(script), *arguments]
    sys.path.insert(0, str(script.resolve().parent))
    try:
        with redirect_stdout(sys.stderr if json else log):
            _run(script)
    finally:
        Context.default_trace, sys.argv, sys.path[:] = saved
        for tracer in list(open_tracers):  # of the contexts that the script never closed
            tracer.close()


def _run(script: Path) -> None:
    """As Python would: a failure prints the script's own traceback, and exits with 1."""
    try:
        runpy.run_path(str(script), run_name="__main__")
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(script):
            frames = frames.tb_next
        sys.stdout.flush()
        traceback.print_exception(type(error), error, frames)
        raise SystemExit(1) from None
