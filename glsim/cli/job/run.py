"""Plans a job, hands out its tasks, writes what comes back, and reports."""

import importlib.util
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from glsim.cli.job.inputs import find_models
from glsim.cli.job.store import Occupied, Store, writing
from glsim.cli.job.tasks import VIDEO, Failed, Look, Outcome, Task, Wanted, image_name, tasks_for
from glsim.cli.job.worker import Worker
from glsim.cli.messages import complain, say
from glsim.cli.output import check_output
from glsim.context import BackendName
from glsim.errors import Error
from glsim.whole_files import check_writable, write_whole


class _Workers(Protocol):
    name: str

    def run_all(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Job:
    look: Look
    wanted: Wanted
    overwrite: bool
    backend: BackendName | None
    device: int | None
    ray: str | None

    def __post_init__(self) -> None:
        if self.wanted.video:
            require("A video", "av", extra="video")
        if self.ray is not None:
            require("--ray", "ray", extra="ray")

    def fill_folder(self, inputs: Sequence[Path], output: Path) -> None:
        models = find_models(inputs)
        with writing():
            existing = next(path for path in (output, *output.parents) if path.exists())
            if not existing.is_dir():
                raise Error(f"Cannot write into {output}: {existing} is not a folder.")
            check_writable(existing / "probe")
        run = self._run({output / name: path for name, path in models.items()})
        done, total = len(models) - len(run.failures), len(models)
        kept = f", and kept {_count(run.kept, 'view')} from before" if run.kept else ""
        if done:
            say(f"{output} has {_count(done, 'model')}. Drew {_count(run.drawn, 'view')}{kept}.")
        if run.failures:
            heading = f"{len(run.failures):,} of {_count(total, 'model')} failed:"
            raise Error(
                "\n  ".join([heading, *(run.failures[path] for path in sorted(run.failures))])
            )

    def make_video(self, model: Path, output: Path) -> None:
        check_output(output, [".mp4"])
        with writing(), TemporaryDirectory(prefix="glsim-") as folder:
            if failures := self._run({Path(folder): model}).failures:
                raise Error(failures[model])
            write_whole(output, Path(folder, VIDEO).read_bytes())
        say(f"Wrote {output}")

    def workers(self) -> _Workers:
        if self.ray is None:
            return Worker(self.backend, self.device)
        from glsim.cli.job.cluster import Cluster

        return Cluster(self.ray, self.backend)

    def _run(self, models: Mapping[Path, Path]) -> "_Run":
        console = Console(stderr=True)
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(
            *columns,
            console=console,
            transient=True,
            disable=not console.is_terminal,
            redirect_stdout=Console().is_terminal,
        ) as progress:
            run = _Run(self, progress, len(models))
            tasks = run.tasks(models)
            if first := next(tasks, None):  # a finished job needs no device and no cluster
                with closing(self.workers()) as workers:
                    say(f"Drawing with {workers.name}")
                    for task, outcome in workers.run_all(chain([first], tasks)):
                        run.receive(task, outcome)
        return run


class _Run:
    """Models are planned one at a time as workers ask, so drawing starts at once."""

    def __init__(self, job: Job, progress: Progress, models: int) -> None:
        self._job = job
        self._progress = progress
        self._bar = progress.add_task("Views", total=models * job.look.views)
        self._stores: dict[Path, Store] = {}  # of the models in hand
        self.failures: dict[Path, str] = {}
        self.drawn = self.kept = 0

    def tasks(self, models: Mapping[Path, Path]) -> Iterator[Task]:
        look, wanted = self._job.look, self._job.wanted
        for folder, model in models.items():
            try:
                store = Store(folder, model, look, wanted, overwrite=self._job.overwrite)
            except Occupied as error:
                self.failures[model] = str(error)
                self._advance(look.views)
                continue
            self._stores[model] = store
            tasks = tasks_for(model, look, wanted, store.missing)
            kept = look.views - sum(len(task.views) for task in tasks)
            self.kept += kept
            self._advance(kept)
            if not tasks:
                self._finish(model)
            for task in tasks:
                if model in self.failures:
                    self._advance(len(task.views))
                else:
                    yield task

    def receive(self, task: Task, outcome: Outcome) -> None:
        self._advance(len(task.views))
        if task.model in self.failures:
            return
        if isinstance(outcome, Failed):
            self._fail(task.model, outcome.message)
            return
        store = self._stores[task.model]
        try:
            store.note(outcome.sources, outcome.warnings)
        except Occupied as error:
            self._fail(task.model, str(error))
            return
        store.write(outcome.files)
        self.drawn += len(task.views)
        if store.missing <= {VIDEO}:
            self._finish(task.model)

    def _finish(self, model: Path) -> None:
        store, look = self._stores.pop(model), self._job.look
        for warning in store.warnings:
            complain(f"Warning about {model}: {warning}.")
        if store.missing:
            from glsim.cli.job.video import encode_video

            images = (store.folder / image_name("color", view) for view in range(look.views))
            try:
                store.write({VIDEO: encode_video(images, look.width, look.height)})
            except (OSError, ValueError) as error:
                self.failures[model] = f"Cannot make {store.folder / VIDEO}: {error}."

    def _fail(self, model: Path, message: str) -> None:
        self.failures[model] = message
        del self._stores[model]

    def _advance(self, views: int) -> None:
        self._progress.advance(self._bar, views)


def require(subject: str, module: str, *, extra: str) -> None:
    if not importlib.util.find_spec(module):
        raise Error(f"{subject} needs the `{extra}` extra: pip install 'glsim[{extra}]'")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
