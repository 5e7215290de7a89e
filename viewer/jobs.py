"""Slow work, kept off the window's loop."""

import threading
from collections.abc import Callable
from time import perf_counter

import glfw


class Job[Result]:
    """One piece of work at a time. A request replaces any that waits, and outdates what runs.

    Its thread is a daemon, so closing the window never waits for the reference.
    """

    def __init__(self) -> None:
        self.result: Result | None = None
        self.error: str | None = None
        self.seconds = 0.0  # that the result took
        self.version = 0  # grows whenever the result or the error changes
        self._wanted: Callable[[], Result] | None = None
        self._is_working = False
        self._lock = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return self._wanted is not None

    def request(self, work: Callable[[], Result]) -> None:
        """The last result stays until this one is ready."""
        with self._lock:
            self._wanted = work
            if not self._is_working:
                self._is_working = True
                threading.Thread(target=self._work, name="glsim-job", daemon=True).start()

    def clear(self) -> None:
        with self._lock:
            self.version += self.result is not None or self.error is not None
            self._wanted = self.result = self.error = None

    def _work(self) -> None:
        while work := self._next():
            started, result, error = perf_counter(), None, None
            try:
                result = work()
            except Exception as failure:  # the panel shows it, as this thread has no caller
                error = str(failure) or type(failure).__name__
            with self._lock:
                if self._wanted is work:
                    self.result, self.error, self.seconds = result, error, perf_counter() - started
                    self.version += 1
                    self._wanted = None
                    glfw.post_empty_event()

    def _next(self) -> Callable[[], Result] | None:
        with self._lock:
            self._is_working = self._wanted is not None
            return self._wanted
