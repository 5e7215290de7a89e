"""The library through which a compiled program reaches glsim. It is built on first use."""

import atexit
import ctypes
import os
import platform
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from glsim import disk_cache
from glsim.dropin import libraries
from glsim.errors import Error

_FIRST, *_OTHERS = *libraries.GL_NAMES, *libraries.EGL_NAMES


def environment() -> dict[str, str]:
    """The variables under which a program that asks for OpenGL's libraries gets this one."""
    from glsim.compute.host import DRIVER_VARIABLE, find_driver

    folder = str(_built(libraries.symbols()))
    if ":" in folder or ";" in folder:
        raise Error(f"The loader cannot search {folder}. Set GLSIM_CACHE_DIR to a plainer path.")
    return {
        "LD_LIBRARY_PATH": ":".join(filter(None, [folder, os.environ.get("LD_LIBRARY_PATH")])),
        "GLSIM_PYTHON": sys.executable,
        "GLSIM_LIBPYTHON": str(_shared_python()),
        DRIVER_VARIABLE: find_driver(),
    }


def loaded() -> ctypes.CDLL | None:
    """The library, if it is what this process knows as libGL."""
    with suppress(OSError):
        library = ctypes.CDLL(_FIRST, os.RTLD_NOLOAD)
        if hasattr(library, "glsim_glFlush"):
            return library
    return None


def fill(library: ctypes.CDLL, symbols: Mapping[str, int]) -> None:
    for name, address in symbols.items():
        ctypes.c_size_t.in_dll(library, f"glsim_{name}").value = address


def start() -> None:
    """library.c calls this as it is loaded, and `finish` as the program exits."""
    libraries.load()


def finish() -> None:
    atexit._run_exitfuncs()
    sys.stdout.flush()


def _shared_python() -> Path:
    """A statically linked Python often has one beside it too."""
    name = f"libpython{sysconfig.get_config_var('LDVERSION')}.so.1.0"
    for folder in (sysconfig.get_config_var("LIBDIR"), Path(sys.base_prefix, "lib")):
        if (path := Path(folder, name)).exists():
            return path
    package = f"libpython{sysconfig.get_python_version()}"
    raise Error(f"A compiled program needs {name}. On Debian, apt install {package}.")


def _built(names: Iterable[str]) -> Path:
    source = files(__package__).joinpath("library.c").read_text()
    header = "".join(f"FORWARD({name})\n" for name in sorted(names))
    key = disk_cache.key_of(source, header, platform.machine(), _FIRST, *_OTHERS)
    folder = disk_cache.folder().absolute() / f"native-{key[:16]}"
    if (folder / _FIRST).exists():
        return folder
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name in _OTHERS:  # the loader loads one file once, whatever it is called
        with suppress(FileExistsError):
            (folder / name).symlink_to(_FIRST)
    with tempfile.TemporaryDirectory(dir=folder) as drafts:
        Path(drafts, "library.c").write_text(source)
        Path(drafts, "functions.h").write_text(header)
        _compile(drafts)
        Path(drafts, _FIRST).replace(folder / _FIRST)
    return folder


def _compile(folder: str) -> None:
    compiler = shlex.split(os.environ.get("CC") or "cc")
    options = ["-std=gnu11", "-shared", "-fPIC", f"-Wl,-Bsymbolic,-z,nodelete,-soname,{_FIRST}"]
    command = [*compiler, *options, "library.c", "-o", _FIRST, "-ldl"]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        advice = "Install one, or name one in CC."
        raise Error(f"A compiled program needs the C compiler `{compiler[0]}`. {advice}") from None
    if done.returncode:
        raise Error(f"{compiler[0]} could not build the library for programs: {done.stderr}")
