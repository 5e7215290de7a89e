"""Workers on a Ray cluster: one for each GPU or, where it has none, one for each node."""

import logging
import os
import socket
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

# Under `uv run`, Ray would otherwise upload the working folder, with every model in it.
os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from glsim.cli.job.gpus import assigned_device
from glsim.cli.job.store import version
from glsim.cli.job.tasks import Failed, Outcome, Task
from glsim.cli.job.worker import Worker
from glsim.cli.messages import complain, say
from glsim.context import BackendName
from glsim.errors import Error

ATTEMPTS = 3  # of a task whose workers die, and of a worker that dies as it starts
_CONNECT_SECONDS = 10


class _Remote:
    """It starts in a method, where a failure comes back as itself and not as a death."""

    def start(self, backend: BackendName | None, has_gpu: bool, expected: str) -> str:
        if version() != expected:
            raise Error(f"Its node has glsim {version()}, but this one has {expected}.")
        self._worker = Worker(backend, assigned_device() if has_gpu else None)
        return f"{self._worker.name}, in process {os.getpid()} of {socket.gethostname()}"

    def run(self, task: Task) -> Outcome:
        return self._worker.run(task)


@dataclass(frozen=True)
class _Call:
    """What a worker is doing: a task, or else starting."""

    actor: Any
    place: dict[str, Any]  # Ray's options for the actor, and for any that replaces it
    task: Task | None = None
    attempt: int = 1


class Cluster:
    """Workers take tasks as they come free, so one that never gets its GPU holds nothing up."""

    def __init__(self, address: str, backend: BackendName | None) -> None:
        self._backend = backend
        self._calls: dict[Any, _Call] = {}
        self._idle: list[_Call] = []
        self._waiting: deque[tuple[Task, int]] = deque()
        _connect(address)
        places = _places(use_gpus=backend != "reference")
        self.name = f"{len(places)} Ray worker{'s' * (len(places) != 1)}"
        for place in places:
            self._start(place)

    def run_all(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        """In the order that they finish."""
        fresh = iter(tasks)
        self._assign(fresh)
        while self._waiting or any(call.task for call in self._calls.values()):
            if not self._calls:
                raise Error("No worker of the Ray cluster could start.")
            (ready,), _ = ray.wait(list(self._calls))
            finished = self._collect(ready)
            self._assign(fresh)  # first, so that the worker draws while its files are written
            if finished:
                yield finished

    def close(self) -> None:
        """The workers end with the connection. The cluster stays."""
        ray.shutdown()

    def _start(self, place: dict[str, Any], attempt: int = 1) -> None:
        actor: Any = ray.remote(_Remote).options(**place).remote()
        started = actor.start.remote(self._backend, "num_gpus" in place, version())
        self._calls[started] = _Call(actor, place, attempt=attempt)

    def _assign(self, fresh: Iterator[Task]) -> None:
        """It leaves a task waiting whenever there is one, so an empty queue means the end."""
        while True:
            if not self._waiting and (task := next(fresh, None)):
                self._waiting.append((task, 1))
            if not (self._waiting and self._idle):
                return
            task, attempt = self._waiting.popleft()
            call = replace(self._idle.pop(), task=task, attempt=attempt)
            anywhere = replace(task, model=task.model.absolute())
            self._calls[call.actor.run.remote(anywhere)] = call

    def _collect(self, ready: Any) -> tuple[Task, Outcome] | None:
        call = self._calls.pop(ready)
        try:
            result = ray.get(ready)
        except RayTaskError as error:
            if call.task:
                raise error.cause from None
            complain(f"A Ray worker cannot start. {error.cause}")
            ray.kill(call.actor)
            return None
        except RayError as error:  # its process or its node is gone, perhaps with the result
            return self._replace(call, error)
        self._idle.append(call)
        if call.task:
            return call.task, result
        say(f"Ray worker: {result}")
        return None

    def _replace(self, call: _Call, error: RayError) -> tuple[Task, Outcome] | None:
        ray.kill(call.actor)
        if not call.task:
            if call.attempt < ATTEMPTS:
                self._start(call.place, call.attempt + 1)
            else:
                cause = str(error).strip().splitlines()[-1]
                complain(f"A Ray worker cannot start. Is glsim installed on each node? {cause}")
            return None
        self._start(call.place)
        if call.attempt == ATTEMPTS:
            cause = f"{ATTEMPTS} workers died while they drew it"
            return call.task, Failed(f"Cannot draw {call.task.model}: {cause}.")
        complain(f"A Ray worker died while it drew {call.task.model}. Another takes over.")
        self._waiting.append((call.task, call.attempt + 1))
        return None


def _connect(address: str) -> None:
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        if parts.port:  # Ray would wait minutes for a port where nothing listens
            socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, RayError) as error:
        raise Error(f"Cannot join the Ray cluster at {address!r}: {error}") from error


def _places(*, use_gpus: bool) -> list[dict[str, Any]]:
    """llvmpipe uses all of a node's cores, so a node without GPUs is one device."""
    if use_gpus and (gpus := int(ray.cluster_resources().get("GPU", 0))):
        return [{"num_gpus": 1, "num_cpus": 0}] * gpus
    known = ray.nodes()  # type: ignore[no-untyped-call]
    nodes = [node for node in known if node["Alive"] and node["Resources"].get("CPU")]
    if not nodes:
        raise Error("The Ray cluster has no node with a GPU or a CPU.")
    return [
        {"num_cpus": 0, "scheduling_strategy": NodeAffinitySchedulingStrategy(node["NodeID"], True)}
        for node in nodes
    ]
