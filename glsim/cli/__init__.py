"""The `glsim` command. Each subcommand is a module, which imports what is slow only as it runs."""

import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from glsim.cli.demo import demo
from glsim.cli.info import info
from glsim.cli.messages import complain, explain
from glsim.cli.options import Misuse
from glsim.cli.render import render
from glsim.cli.run import mark_command, run
from glsim.cli.trace import trace
from glsim.cli.view import view

FAILED = 1
MISUSED = 2
INTERRUPTED = 130

app = App(
    name="glsim",
    help="OpenGL in Python and compute shaders, with the same bytes on every device.",
    default_parameter=Parameter(negative=()),
    exit_on_error=False,
    print_error=False,
    suppress_keyboard_interrupt=False,
    result_action="return_value",
)
for command in (demo, render, view, run, trace, info):
    app.command(command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. A failure is a sentence on stderr."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments[:1] == ["run"]:
        arguments[1:] = mark_command(arguments[1:])
    try:
        app(arguments)
    except (CycloptsError, Misuse) as error:
        complain(f"{error} See glsim --help.")
        return MISUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        complain(explain(error))
        return FAILED
    return 0
