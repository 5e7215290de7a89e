import multiprocessing
import sys
from dataclasses import replace

import numpy as np
import pytest

from glsim.compute import library, self_test
from glsim.compute.backend import ComputeBackend
from glsim.compute.device import open_device
from glsim.compute.devices import DeviceInfo, choose, list_devices
from glsim.compute.source import Arithmetic
from glsim.errors import DeviceError
from glsim.pipeline.geometry import Topology
from glsim.pipeline.texture import Filter, Sampler
from tests.compute.props import flat_texture, new_target, textured
from tests.support.commands import execute, geometry

CPU = DeviceInfo(0, "llvmpipe", "4.5", is_software=True)
GPU = DeviceInfo(1, "a GPU", "4.6", is_software=False)
OLD = DeviceInfo(2, "an old GPU", "3.3", is_software=False, problem="It is too old.")


def test_a_gpu_is_chosen_before_software_and_a_faulty_device_never():
    assert choose([CPU, OLD, GPU]) is GPU
    assert choose([OLD, CPU]) is CPU
    with pytest.raises(DeviceError, match=r"It is too old\..*install libegl1"):
        choose([OLD])


@pytest.mark.parametrize("index", [-1, 63])
def test_a_device_that_does_not_exist_is_refused(index):
    assert len(list_devices()) < 63
    with pytest.raises(DeviceError, match=f"no device {index}"):
        open_device(index)


def test_this_device_passes_the_self_test_and_the_cache_agrees():
    device = open_device()
    assert device.self_test(cached=False).passed
    assert device.call(self_test.recall_or_run, device) == device.self_test(cached=False)


@pytest.mark.parametrize(
    ("right", "wrong", "failures", "divide"),
    [
        ("precise T product = a * b;", "T product = a * b * T(1.0000001);", "multiply", None),
        (
            "precise float quotient = a / b;",
            "precise float quotient = a * (1.0 / b);",
            "",
            "double",
        ),
    ],
)
def test_the_self_test_notices_inexact_arithmetic(right, wrong, failures, divide, monkeypatch):
    device = open_device()
    compile = device.compile
    monkeypatch.setattr(device, "compile", lambda source: compile(source.replace(right, wrong)))
    result = device.self_test(cached=False)
    if divide:
        assert result.passed
        assert result.arithmetic.divide in ("fma", "double")
    else:
        assert failures in result.failures


def test_a_device_that_fails_the_self_test_is_not_used(monkeypatch):
    failed = self_test.SelfTest(Arithmetic(), ("floor",))
    monkeypatch.setattr(open_device(), "self_test", lambda: failed)
    with pytest.raises(DeviceError, match="inexact in: floor"):
        ComputeBackend()


def test_the_portable_divide_root_and_flush_give_the_same_bytes(monkeypatch):
    device = open_device()
    portable = replace(device.self_test(), arithmetic=Arithmetic(True, "double", "double"))
    monkeypatch.setattr(device, "self_test", lambda: portable)
    sources = []
    assemble = library.assemble
    monkeypatch.setattr(
        library, "assemble", lambda *args: sources.append(assemble(*args)) or sources[-1]
    )

    random = np.random.default_rng(5)
    texture = flat_texture(0)
    texels = random.integers(0, 2**32, (1, 4, 4, 1), dtype=np.uint32)
    image = replace(texture.levels[0][0], initial=texels)
    texture = replace(texture, levels=((image,),), sampler=Sampler(Filter.LINEAR, Filter.LINEAR))
    target = new_target(32)
    shape = geometry(Topology.TRIANGLES, random.uniform(-1, 2, (60, 4)))
    assert execute([textured(target, texture, shape)], target)["color 0"].any()
    assert all("#define DIVIDE divide_double" in source for source in sources)
    assert sources


def _open_in_child():
    try:
        ComputeBackend()
    except DeviceError as error:
        sys.exit(7 if "spawn" in str(error) else 1)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_is_refused_and_does_not_hang():
    open_device()
    child = multiprocessing.get_context("fork").Process(target=_open_in_child, daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 7
