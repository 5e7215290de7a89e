"""Any device that passes these gives the bytes that every other one does."""

from pathlib import Path

import pytest

from tests.pipeline.scenes import SCENES, digest
from tests.support.commands import VARIANTS, compute_backend

_LINES = Path(__file__).with_name("hashes.txt").read_text().splitlines()
HASHES = {name: hash_ for hash_, name in map(str.split, _LINES)}


@pytest.mark.parametrize("scene", SCENES)
def test_the_reference_gives_the_listed_bytes(scene):
    assert digest(scene, "reference") == HASHES[scene.__name__]


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_compute_backend_gives_the_listed_bytes(variant, scene):
    with compute_backend(**VARIANTS[variant]) as backend:
        assert digest(scene, backend) == HASHES[scene.__name__]
