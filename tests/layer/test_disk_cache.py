import os
import subprocess
import sys

import pytest

import glsim
from glsim import disk_cache

KEY, OTHER = disk_cache.key_of("one"), disk_cache.key_of("another")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GLSIM_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def size_of(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


def test_every_cut_and_every_flipped_bit_is_a_miss_that_a_store_mends(folder):
    disk_cache.store(KEY, [1, "two"])
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    cuts = [whole[:length] for length in range(len(whole))]
    flips = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(len(whole))]
    for damaged in cuts + flips:
        path.write_bytes(damaged)
        assert disk_cache.load(KEY) is None
    disk_cache.store(KEY, [1, "two"])
    assert disk_cache.load(KEY) == [1, "two"]


def test_an_entry_under_another_name_is_a_miss(folder):
    disk_cache.store(KEY, 1)
    (path,) = folder.iterdir()
    path.rename(path.with_stem(OTHER))
    assert disk_cache.load(OTHER) is None


def test_the_size_is_bounded_and_what_is_in_use_stays(folder, monkeypatch):
    monkeypatch.setenv("GLSIM_CACHE_MB", "1")
    disk_cache.store(KEY, "in use")
    for number in range(100):
        key = disk_cache.key_of(str(number))
        disk_cache.store(key, os.urandom(30_000).hex())
        os.utime(folder / f"{key}.entry", (number, number))
        assert disk_cache.load(KEY) == "in use"
        assert size_of(folder) <= 1 << 20
    assert size_of(folder) > 1 << 19
    assert disk_cache.load(disk_cache.key_of("0")) is None
    assert disk_cache.load(key) is not None
    disk_cache.store(OTHER, os.urandom(1 << 20).hex())
    assert disk_cache.load(OTHER) is None


def test_trimming_takes_what_a_killed_writer_left_and_none_of_the_users_files(folder, monkeypatch):
    monkeypatch.setenv("GLSIM_CACHE_MB", "1")
    folder.mkdir()
    for name in (".0123456789abcdef.partial", "diary.entry", "1.entry", "notes.txt"):
        (folder / name).write_bytes(bytes(2 << 20))
    disk_cache.store(KEY, 1)
    kept = {path.name for path in folder.iterdir()}
    assert kept == {"diary.entry", "1.entry", "notes.txt", f"{KEY}.entry"}


def test_a_limit_of_zero_turns_it_off(folder, monkeypatch):
    disk_cache.store(KEY, 1)
    monkeypatch.setenv("GLSIM_CACHE_MB", "0")
    disk_cache.store(OTHER, 2)
    assert disk_cache.load(KEY) is None
    assert len(list(folder.iterdir())) == 1


def test_a_limit_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("GLSIM_CACHE_MB", "1G")
    with pytest.raises(glsim.Error, match="GLSIM_CACHE_MB is '1G'"):
        disk_cache.load(KEY)


def test_a_folder_that_cannot_be_made_costs_nothing_but_time(folder):
    folder.write_text("a file is in the way")
    disk_cache.store(KEY, 1)
    assert disk_cache.load(KEY) is None


def test_processes_that_write_read_and_trim_at_once_see_only_whole_entries(folder, monkeypatch):
    monkeypatch.setenv("GLSIM_CACHE_MB", "1")
    worker = """if True:
        import random, sys
        from glsim import disk_cache
        values = [random.Random(n).randbytes(20_000).hex() for n in range(80)]
        sys.stdin.read()
        hits = 0
        for n in random.Random(sys.argv[1]).choices(range(80), k=300):
            found = disk_cache.load(disk_cache.key_of(str(n)))
            assert found in (None, values[n])
            hits += found is not None
            disk_cache.store(disk_cache.key_of(str(n)), values[n])
        assert hits > 50
    """
    commands = [[sys.executable, "-c", worker, str(seed)] for seed in range(3)]
    workers = [subprocess.Popen(command, stdin=subprocess.PIPE) for command in commands]
    for each in workers:
        each.stdin.close()
    assert [each.wait(60) for each in workers] == [0, 0, 0]
    assert {path.suffix for path in folder.iterdir()} == {".entry"}
    assert size_of(folder) <= (1 << 20) * (1 + 2 / 8)
