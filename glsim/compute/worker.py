"""A thread that runs functions for other threads."""

import atexit
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from glsim.errors import DeviceError


class Worker:
    """An executor stops when the main thread does, before other threads and `atexit` have drawn."""

    def __init__(self, name: str) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()
        atexit.register(self._wait)

    def call[Result](self, job: Callable[[], Result]) -> Result:
        if sys.is_finalizing() or not self._thread.is_alive():
            raise DeviceError("The device is closed.")
        future: Future[Result] = Future()
        self._jobs.put((future, job))
        return future.result()

    def _wait(self) -> None:
        """For a job that Ctrl-C left running: the driver must not be unloaded under it."""
        if self._thread.is_alive():
            self.call(lambda: None)

    def stop(self) -> None:
        self._jobs.put(None)
        self._thread.join()

    def _work(self) -> None:
        while item := self._jobs.get():
            try:
                item[0].set_result(item[1]())
            except BaseException as error:
                item[0].set_exception(error)
            del item  # it would keep the job's arguments and result alive
