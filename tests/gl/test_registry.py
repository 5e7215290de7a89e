import inspect
import re
import subprocess
import sys

import pytest

from glsim import Unsupported, gl
from glsim.gl.registry import COMMANDS
from glsim.state.dispatch import ENTRIES
from tools import generate_registry

FLOATS = {"GLfloat", "GLdouble"}


def c_parameters(name):
    declarations = filter(None, COMMANDS[name].parameters.split(", "))
    return [re.fullmatch(r"(.*?) ?(\w+)", text).groups() for text in declarations]


def test_generated_files_are_current():
    for path, source in generate_registry.generate().items():
        assert path.read_text(encoding="utf-8") == source, "Run tools/generate_registry.py."


def test_parameters_have_the_registrys_names():
    for name in ENTRIES:
        parameters = inspect.signature(getattr(gl, name)).parameters
        assert list(parameters) == [parameter for _, parameter in c_parameters(name)], name


def test_a_parameter_is_converted_only_as_its_c_type_allows():
    for name in ENTRIES:
        annotations = getattr(gl, name).__annotations__
        for c_type, parameter in c_parameters(name):
            if "*" in c_type:
                assert annotations[parameter] not in (int, float), (name, parameter)
            elif c_type in FLOATS:
                assert annotations[parameter] is float, (name, parameter)


def test_every_function_of_the_registry_is_exported_under_its_own_name():
    scope = {}
    exec("from glsim.gl import *", scope)
    del scope["__builtins__"]
    assert [name for name in COMMANDS if scope[name].__name__ != name] == []
    assert [name for name in scope if not re.match("gl[A-Z]|GL", name)] == []


def test_a_function_that_glsim_lacks_says_so():
    for name in COMMANDS.keys() - ENTRIES.keys():
        with pytest.raises(Unsupported, match=f"^{name}: "):
            getattr(gl, name)()


def test_constants_equal_pyopengls():
    from tests.support.mesa import GL

    names = [name for name in gl.__all__ if name.startswith("GL_") and hasattr(GL, name)]
    assert len(names) > 1500
    assert [name for name in names if getattr(gl, name) != getattr(GL, name) % 2**64] == []


def test_importing_loads_no_backend_and_no_large_library():
    code = "import sys, glsim; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"moderngl", "glsim.reference", "glsim.compute", "PIL", "OpenGL", "lark"}
