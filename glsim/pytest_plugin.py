"""The pytest plug-in, for users' own image tests.

pytest imports this in every run where glsim is installed, so glsim itself is imported only when a
fixture is used, and every name here starts with `glsim`.
"""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pytest

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from glsim.context import Context

_CONTEXT = pytest.StashKey["Context"]()
_LONGEST_NAME = 100


class Golden(Protocol):
    def __call__(self, image: "Context | ArrayLike", name: str = "") -> None: ...


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("glsim")
    group.addoption(
        "--glsim-update", action="store_true", help="write golden images that are missing or differ"
    )
    group.addoption(
        "--glsim-backend",
        choices=["checked", "compute", "reference"],
        default="checked",
        help="what draws for the glsim_context fixture (default: checked)",
    )
    group.addoption(
        "--glsim-failures",
        type=Path,
        metavar="FOLDER",
        help="where a failure leaves its images and its page (default: glsim-failures)",
    )


def pytest_configure(config: pytest.Config) -> None:
    marker = "glsim(width=256, height=256, **options): the Context of the glsim_context fixture"
    config.addinivalue_line("markers", marker)


@pytest.fixture
def glsim_context(request: pytest.FixtureRequest) -> Iterator["Context"]:
    """A current `glsim.Context`, in which each backend checks the other."""
    from glsim.context import Context
    from glsim.debug.watch import Observer, attach

    def make(width: int = 256, height: int = 256, **options: Any) -> Context:
        backend = request.config.getoption("--glsim-backend")
        return Context(width, height, **{"backend": backend, **options})

    marker = request.node.get_closest_marker("glsim")
    with make(*marker.args, **marker.kwargs) if marker else make() as context:
        attach(context.state, Observer())  # so that a Mismatch names its line
        request.node.stash[_CONTEXT] = context
        yield context


@pytest.fixture
def glsim_golden(request: pytest.FixtureRequest) -> Golden:
    """`glsim_golden(context or image, name="")` asserts that it equals a saved PNG, exactly."""
    from glsim.context import Context
    from glsim.debug import golden

    item, uses = request.node, Counter[str]()

    def check(image: "Context | ArrayLike", name: str = "") -> None:
        __tracebackhide__ = True
        actual = image.color() if isinstance(image, Context) else golden.to_picture(image)
        uses[name] += 1
        number = str(uses[name]) if uses[name] > 1 else ""
        stem = _file_name("-".join(filter(None, (_test_name(item), name, number))))
        path = item.path.parent / "golden" / item.path.stem / f"{stem}.png"
        if request.config.getoption("--glsim-update"):
            if golden.find_fault(actual, path, None):
                golden.write_golden(actual, path)
        elif fault := golden.find_fault(actual, path, folder := _evidence(item, stem)):
            advice = "If the new image is right, run pytest --glsim-update."
            raise AssertionError(f"{fault}\nSee {folder / 'report.html'}\n{advice}")

    return check


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    """Commands that the test never read are checked now, so that a difference is its failure."""
    yield
    if (context := item.stash.get(_CONTEXT, None)) and context._state:
        context.state.queue.flush()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    module = sys.modules.get("glsim.debug.mismatch")
    raised: Any = call.excinfo and call.excinfo.value
    if report.failed and module and isinstance(raised, module.Mismatch):
        from glsim.debug.golden import leave_mismatch

        folder = _evidence(item, _file_name(f"{_test_name(item)}-mismatch"))
        try:
            leave_mismatch(raised, folder)
            report.sections.append(("glsim", f"See {folder / 'report.html'}"))
        except OSError as error:  # raising here would end the whole run
            report.sections.append(("glsim", f"The page could not be written: {error}"))
    return report


def _test_name(item: pytest.Item) -> str:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return ".".join([*classes, item.name])


def _evidence(item: pytest.Item, stem: str) -> Path:
    config = item.config
    root: Path = config.getoption("--glsim-failures") or config.rootpath / "glsim-failures"
    module = item.nodeid.partition("::")[0].removesuffix(".py").replace("/", ".")
    return config.invocation_params.dir / root / _file_name(module or item.path.stem) / stem


def _file_name(text: str) -> str:
    """Legal everywhere. A name that had to change gets a hash, so that no two collide."""
    safe = re.sub(r"[^A-Za-z0-9_.,=+\[\]-]|^\.|\.$", "_", text)[:_LONGEST_NAME]
    if safe == text:
        return text
    return f"{safe}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}"
