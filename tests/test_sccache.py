"""Stages past one machine: sccache's storage, and a cluster of sccache-dist."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import urllib.request

import pytest
from support import ROOT, check, need, need_program, relctl, run, wait_until, write
from test_stages import COMPILE, own_build


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def hits_and_misses(done):
    return tuple(map(int, re.search(r"had (\d+) hits and (\d+) misses", done.err).groups()))


@pytest.mark.parametrize("kind", ["sources", "command"])
def test_code_is_shared_through_redis(project, tmp_path, kind):
    need_program("redis-server")
    port = str(free_port())
    keys = {"launcher": "sccache", "network": True, "pass_env": ["SCCACHE_REDIS_ENDPOINT"]}
    project.cuda(**keys) if kind == "sources" else own_build(project, **keys)
    with running("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", cwd=tmp_path):
        # Each container starts with nothing of its own, and --no-cache hides relctl's results.
        variables = {"SCCACHE_REDIS_ENDPOINT": f"tcp://127.0.0.1:{port}"}
        runs = [project.build("--no-cache", "--no-test", env=variables) for _ in range(2)]
    (first_hits, first_misses), (hits, misses) = map(hits_and_misses, runs)
    assert (first_hits, misses) == (0, 0)
    assert first_misses >= hits >= 2
    assert check(project.dist[0], "--recipe", project.root / "release.yaml").findings() == []


@pytest.mark.parametrize("passed", [[], ["SCCACHE_DIR"]])
def test_its_disk_cache_outlasts_a_build(project, tmp_path, passed):
    folder = tmp_path / "sccache"
    project.cuda(launcher="sccache", pass_env=passed)
    for _ in range(2):
        done = project.build("--core", "cu13", env={"SCCACHE_DIR": str(folder)})
    hits, misses = hits_and_misses(done)
    assert (hits >= 2, misses) == (True, 0)
    assert any(folder.glob("*/*/*")) == bool(passed)


@pytest.fixture
def cluster(tmp_path):
    """The variables that lead to a scheduler, and its two workers by address."""
    need(os.getuid() == 0, "root, as sccache-dist mounts overlays")
    run("uv", "pip", "install", "-q", "--python", sys.executable, "--target", tmp_path, "sccache==0.16.0")
    address = f"127.0.0.1:{free_port()}"
    settings = {
        "scheduler": f"""
            public_addr = "{address}"
            client_auth = {{type = "token", token = "for-clients"}}
            server_auth = {{type = "token", token = "for-workers"}}
        """
    }
    for worker in (f"127.0.0.1:{free_port()}" for _ in range(2)):
        folder = tmp_path / worker.partition(":")[2]
        settings[worker] = f"""
            cache_dir = "{folder}/tools"
            public_addr = "{worker}"
            scheduler_url = "http://{address}"
            builder = {{type = "overlay", build_dir = "{folder}/build", bwrap_path = "{shutil.which("bwrap")}"}}
            scheduler_auth = {{type = "token", token = "for-workers"}}
        """
        folder.mkdir()
    write(tmp_path, {f"{name}.toml": text for name, text in settings.items()})

    def worker_count():
        request = urllib.request.Request(
            f"http://{address}/api/v1/scheduler/status", headers={"Accept": "application/json"}
        )
        with (
            contextlib.suppress(OSError),
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer,
        ):
            return json.load(answer)["num_servers"]

    with contextlib.ExitStack() as stack:
        processes = {}
        for name in settings:
            role = "scheduler" if name == "scheduler" else "server"
            command = [tmp_path / "bin/sccache-dist", role, "--config", tmp_path / f"{name}.toml"]
            processes[name] = stack.enter_context(running(*command, env={"SCCACHE_NO_DAEMON": "1"}))
            wait_until(lambda: worker_count() == len(processes) - 1)
        del processes["scheduler"]
        yield (
            {"SCCACHE_DIST_SCHEDULER_URL": f"http://{address}", "SCCACHE_DIST_AUTH_TOKEN": "for-clients"},
            processes,
        )


@pytest.mark.heavy
def test_two_workers_compile_and_one_may_be_lost(project, cluster):
    variables, workers = cluster
    own_build(project, COMPILE, archs="7.5;8.0;8.6;9.0+PTX")
    project.build("--core", "cu13")
    expected = run("cuobjdump", "-ptx", "-lelf", project.core("cu13")).count("sm_")
    own_build(
        project,
        COMPILE,
        archs="7.5;8.0;8.6;9.0+PTX",
        launcher="sccache",
        network=True,
        pass_env=list(variables),
    )

    def summary():
        told = project.build("--core", "cu13", env=variables).err
        assert run("cuobjdump", "-ptx", "-lelf", project.core("cu13")).count("sm_") == expected
        assert project.answer("cu13") == 42
        return re.search("sccache had.*", told)[0]

    first = summary()
    assert "no worker could" not in first
    # The scheduler fills one worker before the next, so the one that is lost is one that had work.
    lost, kept = sorted(workers, key=lambda address: f"on {address}" not in first)
    assert f"on {lost}" in first
    workers[lost].kill()
    second = summary()
    assert (f"on {kept}" in second, f"on {lost}" in second) == (True, False), second


@pytest.mark.heavy
def test_a_torch_extension_is_compiled_by_the_workers(tmp_path, cluster):
    variables, _ = cluster
    folder = shutil.copytree(ROOT / "recipes/torch-extension", tmp_path / "project")
    keys = {"archs": "9.0+PTX", "launcher": "sccache", "network": True, "pass_env": list(variables)}
    recipe = {"version": 1, "matrix": {"torch": "2.11", "cuda": "13.0"}, "defaults": keys}
    write(folder, {"release.yaml": json.dumps(recipe)})
    told = relctl("build", "--engine=bwrap", "--no-test", cwd=folder, env=variables).err
    summary = re.search("sccache had.*", told)[0]
    assert sum(map(int, re.findall(r"(\d+) on ", summary))) >= 4, summary
    assert "no worker could" not in summary
