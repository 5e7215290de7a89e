"""Carries an exception from a callback to the Python code that called into C.

It cannot unwind through the C frames between them, and ctypes would print and drop it. So the
callback returns, and the interpreter raises the exception at the caller's next instruction.
"""

import atexit
import os
import signal
import sys
import threading
import traceback
from types import CodeType, FrameType
from typing import NoReturn

CALLBACK_FILE = "<glsim callback>"  # the file name of every function that C calls

_TOOL = 4  # of sys.monitoring, which sets 0, 1, 2 and 5 aside for debuggers and their like
_pending: dict[FrameType, BaseException] = {}


def raise_in_caller(error: BaseException, frame: FrameType | None = None) -> None:
    """`frame` is in a callback. A program with no Python to raise it in ends with status 1."""
    if sys.is_finalizing():  # the device has gone, and nothing is left to draw for
        return
    callback = _outermost_callback(frame or sys._getframe())
    caller = callback and callback.f_back
    if caller is None:
        _die(error)
    if caller not in _pending:  # later failures follow from the first
        _pending[caller] = error
        sys.monitoring.set_local_events(_TOOL, caller.f_code, sys.monitoring.events.INSTRUCTION)


def watch() -> None:
    """Once in a process, before C calls anything."""
    sys.monitoring.use_tool_id(_TOOL, "glsim")
    sys.monitoring.register_callback(_TOOL, sys.monitoring.events.INSTRUCTION, _resume)
    atexit.register(_report_unraised)
    is_main = threading.current_thread() is threading.main_thread()
    if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    outer_hook = sys.unraisablehook

    def hook(event: "sys.UnraisableHookArgs") -> None:
        """A signal's handler may raise as a callback starts, before its `try`."""
        start = event.exc_traceback
        if start and event.exc_value and start.tb_frame.f_code.co_filename == CALLBACK_FILE:
            raise_in_caller(event.exc_value, start.tb_frame)
        else:
            outer_hook(event)

    sys.unraisablehook = hook


def _outermost_callback(frame: FrameType | None) -> FrameType | None:
    found = None
    while frame:
        if frame.f_code.co_filename == CALLBACK_FILE:
            found = frame
        frame = frame.f_back
    return found


def _resume(code: CodeType, offset: int) -> None:
    error = _pending.pop(sys._getframe(1), None)
    if error is not None:
        if all(frame.f_code is not code for frame in list(_pending)):
            sys.monitoring.set_local_events(_TOOL, code, 0)
        raise error


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Ctrl-C lets the C call finish, as it does with a driver. A second one ends the process."""
    callback = _outermost_callback(frame)
    if callback is None:
        raise KeyboardInterrupt
    if callback.f_back is None or callback.f_back in _pending:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
    raise_in_caller(KeyboardInterrupt(), callback)


def _report_unraised() -> None:
    """A main loop in C may never return to its caller."""
    for error in _pending.values():
        _die(error)


def _die(error: BaseException) -> NoReturn:
    traceback.print_exception(error)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(1)
