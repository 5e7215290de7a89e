import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from glsim.cli import main
from glsim.cli.job.gpus import egl_uuids, match_device
from glsim.compute.devices import DeviceInfo, list_devices
from glsim.errors import DeviceError
from tests.cli import local_cluster
from tests.scene import samples

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs EGL and Ray's clusters")

JOB = ["render", "models", "--size", "24x16", "--views", "66", "--depth", "--segmentation"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


@pytest.fixture
def cluster():
    pytest.importorskip("ray")
    with tempfile.TemporaryDirectory() as folder:  # pytest's are too long for a socket's path
        env = local_cluster.environment(folder)
        with subprocess.Popen([sys.executable, local_cluster.__file__], env=env, **PIPES) as server:
            address = server.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield SimpleNamespace(address=address, env=env, server=server)


@contextmanager
def running(arguments, env):
    command = [sys.executable, "-m", "glsim", *arguments]
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, **PIPES) as job:
        try:
            yield job
        finally:
            job.kill()


def test_a_cluster_that_loses_a_worker_writes_the_files_of_one_process(
    cluster, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for number in range(12):
        text = samples.SQUARE_OBJ.replace("v 1 1 0", f"v 1 1 {number / 10}")
        samples.write(tmp_path, f"models/{number}.obj", text)
    samples.write(tmp_path, "models/bad.obj", "hello")

    with running([*JOB, "-o", "spread", "--ray", cluster.address], cluster.env) as job:
        assert job.stdout.readline() == "Drawing with 2 Ray workers\n"
        worker = int(re.search(r"in process (\d+)", job.stdout.readline())[1])
        while job.poll() is None and not any(tmp_path.glob("spread/*/color/*.png")):
            time.sleep(0.01)
        os.kill(worker, signal.SIGKILL)
        errors = job.communicate(timeout=100)[1]
    assert "A Ray worker died while it drew" in errors
    assert re.search(r"1 of 13 models failed:\n.*bad.obj: it holds no triangles", errors)
    assert job.returncode == main([*JOB, "-o", "alone"]) == 1
    alone = samples.contents(tmp_path / "alone")
    assert len(alone) == 12 * (66 * 3 + 3)
    assert samples.contents(tmp_path / "spread") == alone

    # A node that claims GPUs gets a worker for each, and none of them draws on the CPU instead.
    if all(device.is_software for device in list_devices()):
        print(2, file=cluster.server.stdin, flush=True)
        assert cluster.server.stdout.readline() == "added\n"
        with running([*JOB, "-o", "none", "--ray", cluster.address], cluster.env) as job:
            errors = job.communicate(timeout=100)[1]
        assert errors.count("EGL shows no usable GPU") == 2
        assert (job.returncode, "No worker of the Ray cluster" in errors) == (1, True)


def test_an_address_where_nothing_listens_is_refused_at_once(tmp_path):
    pytest.importorskip("ray")
    model = samples.write(tmp_path, "a.obj", samples.SQUARE_OBJ)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        arguments = ["render", model, "-o", tmp_path / "out", "--ray", address]
        with running(arguments, local_cluster.environment(str(tmp_path))) as job:
            assert f"Cannot join the Ray cluster at '{address}'" in job.communicate(timeout=60)[1]


CPU = DeviceInfo(2, "llvmpipe", "4.5", is_software=True)
GPUS = [DeviceInfo(index, "H100", "4.6", is_software=False) for index in range(2)]


def test_a_worker_takes_the_egl_device_with_the_uuid_of_its_cuda_gpu():
    assert match_device([*GPUS, CPU], [b"b", b"a", None], b"a") == 1
    assert match_device([GPUS[0], CPU], [None, None, None], None) == 0


@pytest.mark.parametrize(
    ("devices", "wanted"), [(GPUS, None), (GPUS, b"c"), (GPUS[:1], b"a"), ([CPU], b"a")]
)
def test_a_worker_never_guesses_its_gpu(devices, wanted):
    with pytest.raises(DeviceError):
        match_device(devices, [b"b", b"a", None], wanted)


def test_each_listed_device_has_a_place_among_the_uuids():
    assert len(egl_uuids()) == len(list_devices())
