"""A release across machines: remote daemons, and the manifest."""

import contextlib
import json
import os
import re
import socket
import subprocess
import threading

import pytest
from artifacts import members
from support import (
    RELCTL,
    commit_all,
    digest,
    environment,
    git,
    need,
    need_engine,
    processes_with,
    run,
    wait_until,
)


@contextlib.contextmanager
def tcp_door(address):
    """Forwards a loopback port to a daemon's socket, until the returned function cuts the line."""
    listener = socket.create_server(("127.0.0.1", 0))
    opened = [listener]

    def pump(source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 20):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def serve():
        with contextlib.suppress(OSError):
            while True:
                client, daemon = listener.accept()[0], socket.socket(socket.AF_UNIX)
                daemon.connect(address.removeprefix("unix://"))
                opened.extend([client, daemon])
                for pair in ((client, daemon), (daemon, client)):
                    threading.Thread(target=pump, args=pair, daemon=True).start()

    def cut():
        for each in opened:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    threading.Thread(target=serve, daemon=True).start()
    yield f"tcp://127.0.0.1:{listener.getsockname()[1]}", cut
    cut()


@pytest.fixture
def second_docker():
    need_engine("docker")
    need(os.environ.get("RELCTL_TEST_SECOND_DOCKER"), "a second Docker daemon; see .ci/start-engines")
    return os.environ["RELCTL_TEST_SECOND_DOCKER"]


@pytest.mark.xdist_group("remote")
def test_cores_on_two_daemons_give_the_same_wheel(project, second_docker):
    command = {"command": "$CC -shared -s csrc/answer.c -o libdemo.so", "outputs": ["libdemo.so"]}
    project.recipe({"near": {}, "far": {}, "own": command})
    project.build()
    wheel = digest(project.dist[0])
    with tcp_door(second_docker) as (address, _):
        project.recipe(
            {"near": {}, "far": {"docker_host": address}, "own": {**command, "docker_host": second_docker}}
        )
        assert f"docker at {address}" in project.build("--no-cache", engine="docker").err
    assert digest(project.dist[0]) == wheel


@pytest.mark.xdist_group("remote")
def test_a_host_that_dies_fails_only_its_core(project, second_docker):
    with tcp_door(second_docker) as (address, cut):
        hang = f"sh -c 'sleep 600; : {project.salt}'"
        project.recipe(
            {"near": {}, "far": {"docker_host": address, "command": hang, "outputs": ["libdemo.so"]}}
        )
        child = subprocess.Popen(
            [RELCTL, "build"], cwd=project.root, env=environment(), stderr=subprocess.PIPE, text=True
        )
        wait_until(lambda: processes_with(f"sleep 600; : {project.salt}"))
        cut()
        error = child.communicate(timeout=120)[1]
    assert child.returncode == 5
    assert f"far: docker at {address} stopped" in error
    assert (project.answer("near"), project.dist) == (42, [])
    project.recipe({"far": {"docker_host": second_docker}})
    project.build("--core", "far", engine="docker")
    assert not processes_with(f"sleep 600; : {project.salt}")


def test_the_manifest_names_everything_and_no_secret(project):
    secret = "open-sesame-" + project.salt
    project.recipe(
        {
            "cpu": {
                "command": "echo $API_TOKEN; $CC -shared -s csrc/answer.c -o libdemo.so; [ ! -e stop ]",
                "outputs": ["libdemo.so"],
                "pass_env": ["API_TOKEN"],
            }
        }
    )
    commit_all(project.root)
    result = project.build(env={"API_TOKEN": secret})
    manifest = json.loads((project.root / ".relctl/cores/manifest.json").read_text())
    assert manifest["source"]["revision"] == git(project.root, "rev-parse", "HEAD").strip()
    assert manifest["recipe"]["sha256"] == run("sha256sum", project.root / "release.yaml").split()[0]
    assert manifest["files"][0]["sha256"] == run("sha256sum", project.dist[0]).split()[0]
    assert manifest["files"][0]["check"]["ok"]
    assert re.search(r"14\.\d+\.\d+", manifest["cores"][0]["toolchain"]["host_compiler"])

    project.write({"stop": ""})
    failed = project.build(env={"API_TOKEN": secret}, status=3)
    kept = project.root / re.search("log: (.*)/build.log", failed.err)[1]
    stored = [
        path.read_bytes()
        for folder in (kept, project.root / ".relctl")
        for path in folder.rglob("*")
        if path.is_file()
    ]
    assert "***" in result.err
    assert not any(
        secret.encode() in data
        for data in [*stored, *members(project.dist[0]).values(), (result.text + failed.text).encode()]
    )
