"""The cache keeps itself within a size."""

import fcntl
import os
import sys
import time

import pytest
from artifacts import make_wheel
from support import BUILD_LIBRARY, run


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def fetches(project, tmp_path, cache):
    """Builds with a package of 4 MB, and says whether that had to be fetched."""

    for name in (f"{each}_{project.salt}" for each in ("first", "second", "third")):
        make_wheel(tmp_path / "index", {f"{name}/data": os.urandom(4_000_000)}, name=name)

    def build(name, size="10 MB"):
        name = f"{name}_{project.salt}"
        keys = {"python": f"3.{sys.version_info.minor}", "pip": [name]}
        command = f"python -c 'import {name}' && {BUILD_LIBRARY['command']}"
        project.recipe({"cpu": {**BUILD_LIBRARY, **keys, "command": command}})
        variables = {
            "RELCTL_CACHE_DIR": cache,
            "RELCTL_CACHE_SIZE": size,
            "UV_FIND_LINKS": tmp_path / "index",
        }
        told = project.build("--core", "cpu", engine="host", env=variables).err
        time.sleep(2.1)  # Use is told apart by whole seconds.
        return f"fetching {name}" in told

    return build


def megabytes(folder):
    return int(run("du", "-sB1", folder).split()[0]) / 1e6


def test_the_least_recently_used_goes_first(fetches, cache):
    assert [fetches(name) for name in ("first", "second", "first", "third")] == [True, True, False, True]
    assert 8 < megabytes(cache) < 10
    assert [fetches(name) for name in ("first", "second")] == [False, True]


def test_nothing_goes_that_a_build_uses(fetches, cache):
    fetches("first", "1 MB")
    assert not fetches("first", "1 MB")
    (cache / "mine").write_text("The user's own")
    with (cache / "in-use.lock").open() as other_build:
        fcntl.flock(other_build, fcntl.LOCK_SH)
        fetches("second", "1 MB")
        assert megabytes(cache) > 8
    fetches("second", "1 MB")
    assert megabytes(cache) < 5
    assert (cache / "mine").exists()


def test_results_alone_do_not_outgrow_it(project, cache):
    variables = {"RELCTL_CACHE_DIR": cache, "RELCTL_CACHE_SIZE": "100 MB"}
    project.write({"csrc/big.c": 'asm(".section .rodata\\n.incbin \\"noise\\"");'})
    project.recipe({"cpu": {"debug": "keep"}})
    for _ in range(4):
        project.write({"noise": os.urandom(20_000_000)})
        project.build("--core", "cpu", engine="host", env=variables)
        time.sleep(1.1)
    assert 40 < megabytes(cache) < 102


def test_a_wrong_size_is_refused_before_any_work(project):
    told = project.build(env={"RELCTL_CACHE_SIZE": "20G B"}, status=2).err
    assert "RELCTL_CACHE_SIZE" in told
    assert "compiling" not in told
