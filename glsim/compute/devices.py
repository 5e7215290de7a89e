"""The host's OpenGL devices, and which of them glsim prefers."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from glsim.compute.host import Host, NoSuchDevice, create_headless
from glsim.errors import DeviceError

STORAGE_BLOCKS = 16
_MAX_DEVICES = 64
_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader")
_ADVICE = (
    "On Debian or Ubuntu, install libegl1 and libgl1, with your GPU's EGL driver or with "
    "libegl-mesa0 and libgl1-mesa-dri."
)


@dataclass(frozen=True)
class DeviceInfo:
    index: int
    name: str
    version: str
    is_software: bool
    problem: str | None = None  # why glsim cannot use it


def is_software(renderer: str) -> bool:
    return any(word in renderer.lower() for word in _SOFTWARE)


def describe(index: int, host: Host) -> DeviceInfo:
    info = host.context.info
    name = str(info["GL_RENDERER"])
    blocks = info["GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS"]
    return DeviceInfo(
        index,
        name,
        str(info["GL_VERSION"]),
        is_software=is_software(name),
        problem=None
        if blocks >= STORAGE_BLOCKS
        else f"{name} has {blocks} storage blocks, and glsim's kernels need {STORAGE_BLOCKS}.",
    )


def probe_devices() -> Iterator[DeviceInfo]:
    """Opens each device in turn, on a thread that leaves the caller's own context current."""
    with ThreadPoolExecutor(1, "glsim-probe") as thread:
        problem = None
        for index in range(_MAX_DEVICES):
            try:
                yield thread.submit(_probe, index).result()
            except NoSuchDevice:
                return
            except DeviceError as error:
                # A missing library fails in the same words for every index, and ends no list.
                previous, problem = problem, str(error).replace(f"Device {index}", "")
                if problem == previous and "load" in problem:
                    return
                yield DeviceInfo(index, "unknown", "", is_software=False, problem=str(error))


def _probe(index: int) -> DeviceInfo:
    host = Host(partial(create_headless, index))
    try:
        return describe(index, host)
    finally:
        host.release()


def list_devices() -> list[DeviceInfo]:
    return list(probe_devices())


def choose(devices: Iterable[DeviceInfo]) -> DeviceInfo:
    """The first usable GPU, or else the first usable software device."""
    software = None
    problems = []
    for device in devices:
        if device.problem is not None:
            problems.append(device.problem)
        elif not device.is_software:
            return device
        elif software is None:
            software = device
    if software is None:
        raise DeviceError(" ".join([*(problems[:1] or ["There is no OpenGL device."]), _ADVICE]))
    return software
