"""Stages on real servers of the Remote Execution API, which these tests start on this machine."""

import concurrent.futures
import contextlib
import ctypes
import json
import os
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from many_machines import TOOLS, SpreadProject, kernel_stages
from support import KERNEL, need_program, processes_with, run, script, wait_until, write

from bench.servers import casd


@pytest.fixture
def spread(tmp_path):
    return SpreadProject(tmp_path / "project", files=1, torches=["2.11"])


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """What one machine makes of that project."""
    project = SpreadProject(tmp_path_factory.mktemp("alone") / "project", files=1, torches=["2.11"])
    project.on_new_machine()
    return project.libraries()


@pytest.fixture
def server(tmp_path):
    with casd(TOOLS, tmp_path / "store") as started:
        yield started


def faults(result):
    return " ".join(each["fault"] for each in result.json["time"]["server_faults"])


def remote_stages(result):
    return {each["stage"] for each in result.json["time"]["ran"] if "remote_seconds" in each}


ALL_REMOTE = {
    "front end",
    "compute_80",
    "compute_90",
    "sm_80",
    "sm_90",
    "key of compute_80",
    "key of compute_90",
    "host code",
}


def blobs(server):
    return [path for path in server.store.glob("cas/objects/*/*") if path.stat().st_size]


def test_a_server_compiles_the_same_bytes_and_a_second_machine_compiles_nothing(tmp_path, server):
    project = SpreadProject(tmp_path / "project", files=1)
    project.on_new_machine()
    alone = project.libraries()
    first = project.on_new_machine("--remote", server.address)
    assert (faults(first), remote_stages(first) - {"proof of compute_80", "proof of compute_90"}) == (
        "",
        ALL_REMOTE,
    )
    assert all(each["memory"] > 0 for each in first.json["time"]["ran"])
    assert project.libraries() == alone
    # Whichever cell compiled the kernels, the other finds them too.
    project.torches.reverse()
    project.configure()
    second = project.on_new_machine("--remote", server.address)
    assert {each["stage"] for each in second.json["time"]["ran"]} <= {"preprocessor", "whole"}
    assert project.libraries() == alone


@pytest.mark.parametrize(("cuda", "flags"), [("12.9", ["-rdc=true"]), ("13.0", ["-lineinfo"]), ("13.5", [])])
def test_each_toolkit_gives_its_own_bytes_and_warnings(project, server, cuda, flags):
    source = KERNEL.replace("*out = 1;", "int unused; *out = 1;")
    project.cuda(
        source, cuda=cuda, nvcc_flags=[each for each in flags if "rdc" not in each], rdc="-rdc=true" in flags
    )
    project.build("--core=*", "--no-cache")
    alone = project.core("cu13").read_bytes()
    result = project.build("--core=*", "--no-cache", "--remote", server.address, "--format=json")
    assert (faults(result), project.core("cu13").read_bytes()) == ("", alone)
    assert {"front end", "compute_90"} <= remote_stages(result)
    assert 'variable "unused" was declared' in result.err


LARGE = "#include <regex>\n"
TWIN = "#pragma once\n+1\n"
SUM = LARGE + 'int sum = 0\n#include "one/twin.h"\n#include "two/twin.h"\n#include "three/twin.h"\n;\n'


def test_host_code_gives_its_own_bytes_and_warnings(project, server):
    sources = {
        "twins.cpp": SUM,
        "warns.cpp": LARGE + '#include "linked/empty.h"\nstatic int unused;\n',
        "small.cpp": "int small;\n",
        "stamped.cpp": LARGE + "const char* stamp = __TIMESTAMP__;\n",
        "commented.cpp": LARGE + '#include "key.h"\n',
    }
    twins = {f"{name}/twin.h": TWIN for name in ("one", "two", "three")}
    project.write({f"csrc/{name}": text for name, text in {**sources, **twins, "one/empty.h": ""}.items()})
    command = """
        cd csrc && ln -s $PWD/one linked && echo "// $KEY" >key.h
        touch -d 2020-01-01 one/* three/* stamped.cpp && touch -d 2021-01-01 two/*
        for each in *.cpp; do $CXX -fPIC -g -Wall -MD -c $each; done && $CXX -shared *.o -o ../libdemo.so
    """
    core = {
        "command": command,
        "outputs": ["libdemo.so"],
        "dest": "demo",
        "pass_env": ["KEY"],
        "debug": "keep",
    }
    project.write({"release.yaml": json.dumps({"version": 1, "cores": {"cpu": core}})})
    flags, secret = ["--core=*", "--no-cache", "--format=json"], "s" + project.salt
    project.build(*flags, env={"KEY": secret})
    library = project.core()
    alone = library.read_bytes()
    assert ctypes.c_int.in_dll(ctypes.CDLL(library), "sum").value == 2
    result = project.build(*flags, "--remote", server.address, env={"KEY": secret})
    assert (faults(result), library.read_bytes()) == ("", alone)
    ran = result.json["time"]["ran"]
    assert {each["file"] for each in ran if "remote_seconds" in each} == {"csrc/twins.cpp", "csrc/warns.cpp"}
    assert "defined but not used" in result.err
    assert not any(secret.encode() in blob.read_bytes() for blob in blobs(server))


def test_host_code_from_a_server_is_compiled_again_for_other_kernels(project, server):
    # The host compiler's command and source are the same for both. Only the fat binary that it includes differs.
    for level in "03":
        project.cuda(KERNEL, nvcc_flags=[f"-Xptxas=-O{level}", f"-DSALT={project.salt}"])
        project.build("--core=*", "--remote", server.address)
    through_server = project.core("cu13").read_bytes()
    project.build("--core=*", "--no-cache")
    assert project.core("cu13").read_bytes() == through_server


def test_a_compilers_error_is_its_own(spread, server):
    spread.write({"csrc/wrong.cu": "__global__ void wrong() { undeclared(); }"})
    result = spread.on_new_machine("--remote", server.address, status=3)
    assert 'identifier "undeclared" is undefined' in result.err
    assert "the build goes on" not in result.err


def test_a_server_that_is_absent_hung_or_only_a_cache_leaves_the_work_to_another(
    spread, server, tmp_path, alone
):
    with (
        casd(TOOLS, tmp_path / "cache-only", executes=False) as cache,
        casd(TOOLS, tmp_path / "hung") as hung,
    ):
        hung.process.send_signal(signal.SIGSTOP)
        addresses = [f"unix:{tmp_path}/absent", f"{hung.address}?wait=1s", cache.address, server.address]
        result = spread.on_new_machine(*(f"--remote={each}" for each in addresses))
    assert [each["server"] for each in result.json["time"]["server_faults"]] == [addresses[0], hung.address]
    assert "cannot be reached" in faults(result)
    assert "did not answer" in faults(result)
    assert (remote_stages(result), spread.libraries()) == (ALL_REMOTE, alone)


@pytest.mark.parametrize("lost", ["server", "worker"])
def test_what_is_lost_in_the_middle_of_a_stage_is_done_again(spread, server, alone, lost):
    def own_tools():
        for path in processes_with("relctl-action/enter"):
            with contextlib.suppress(OSError):
                if str(server.store) in (path.parent / "mountinfo").read_text():
                    yield int(path.parent.name)

    with concurrent.futures.ThreadPoolExecutor() as threads:
        building = threads.submit(spread.on_new_machine, "--remote", server.address)
        while not building.done():
            for pid in own_tools():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(server.process.pid if lost == "server" else pid, signal.SIGKILL)
    assert ("cannot be reached" if lost == "server" else "worker") in faults(building.result())
    assert spread.libraries() == alone


def test_an_error_status_with_exit_code_0_is_a_fault(spread, tmp_path, alone):
    # With a relative path for its store, casd cannot stage an action.
    with casd(TOOLS, Path(os.path.relpath(tmp_path / "store", TOOLS))) as broken:
        result = spread.on_new_machine("--remote", broken.address)
    assert "error status" in faults(result)
    assert "the build goes on" in result.err
    assert spread.libraries() == alone


def test_a_file_with_a_wrong_digest_is_not_used(spread, server, alone):
    spread.on_new_machine("--remote", server.address)
    for blob in blobs(server):
        if b".nv.info._Z6fill" in (content := blob.read_bytes()):
            blob.chmod(0o644)
            blob.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
    result = spread.on_new_machine("--remote", server.address)
    assert "wrong digest" in faults(result)
    assert spread.libraries() == alone


def test_the_result_of_another_action_is_not_used(spread, tmp_path, alone):
    with casd(TOOLS, tmp_path / "store") as server:
        spread.on_new_machine("--remote", server.address)
    entries = {
        path: path.read_bytes() for path in server.store.glob("actioncache/objects/**/*") if path.is_file()
    }
    results = [path for path, content in entries.items() if b"relctl-action" in content]
    for path in entries:
        path.unlink()
    for path, other in zip(results, results[1:] + results[:1], strict=True):
        path.write_bytes(entries[other])
    with casd(TOOLS, tmp_path / "store") as server:
        assert "another action" in faults(spread.on_new_machine("--remote", server.address))
    assert spread.libraries() == alone


def test_secrets_are_never_sent(spread, server):
    secret = "s" + spread.salt
    hide = 'echo "__device__ char key[] = \\"$KEY\\";" >>csrc/k0.cu'
    spread.write({"csrc/open.cu": KERNEL})
    spread.configure(command=f"{hide} && make csrc/k0.o && rm csrc/k0.* && make", pass_env=["KEY"])
    result = spread.on_new_machine("--remote", server.address, env={"KEY": secret})
    ran = result.json["time"]["ran"]
    assert {each["file"] for each in ran if "remote_seconds" in each} == {"csrc/open.cu"}
    assert not any(
        secret.encode() in (content := blob.read_bytes()) or b"fill_0" in content for blob in blobs(server)
    )


def test_the_queue_keeps_to_a_servers_memory(spread, tmp_path):
    log = tmp_path / "log"
    with casd(TOOLS, tmp_path / "store") as plain:
        real = next(word for word in plain.process.args if "--buildbox-run" in word).partition("=")[2]
    runner = script(
        tmp_path / "runner",
        f'[ "$1" != --capabilities ] || exec {real} "$@"\necho start >>{log}; sleep 0.2; {real} "$@"; echo end >>{log}',
    )
    spread.configure(memory="3 GB")
    with casd(TOOLS, tmp_path / "store", f"--buildbox-run={runner}", "--jobs=8", executes=False) as server:
        result = spread.on_new_machine("--remote", f"{server.address}?memory=5GB")
    assert remote_stages(result) == ALL_REMOTE
    assert log.read_text().split() == ["start", "end"] * len(ALL_REMOTE)


NGINX = """
    daemon off; master_process off; pid pid; error_log stderr crit; events {{}}
    http {{
        access_log off; client_max_body_size 0; client_body_temp_path temp; proxy_temp_path temp;
        fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
        server {{
            listen 127.0.0.1:{port} ssl http2;
            ssl_certificate certificate; ssl_certificate_key key;
            if ($http_authorization != "Bearer {token}") {{ return 401; }}
            location ~ UpdateActionResult {{ return 403; }}
            location / {{ grpc_pass {address}; }}
        }}
    }}
"""


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_tls_and_a_token_before_a_server_that_only_its_workers_write_to(spread, server, tmp_path, alone):
    nginx, token = need_program("nginx", lend=False), "t" + spread.salt
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    write(tmp_path, {"nginx.conf": NGINX.format(port=port, token=token, address=server.address)})
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-nodes"]
    run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        *subject,
        "-keyout",
        "key",
        "-out",
        "certificate",
        cwd=tmp_path,
    )
    login = {"RELCTL_REMOTE_TOKEN": token + "\n", "RELCTL_REMOTE_CA": tmp_path / "certificate"}

    def build(**changes):
        variables = {**login, "no_grpc_proxy": "127.0.0.1", **changes}
        result = spread.on_new_machine(f"--remote=grpcs://127.0.0.1:{port}", env=variables)
        assert token not in result.text
        assert spread.libraries() == alone
        return result

    with subprocess.Popen([nginx, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]) as proxy:
        try:
            wait_until(lambda: answers(port))
            assert "cannot be reached" in faults(build(RELCTL_REMOTE_CA=""))
            assert "refused the login" in faults(build(RELCTL_REMOTE_TOKEN="wrong"))
            assert blobs(server) == []
            first = build()
            assert remote_stages(first) == ALL_REMOTE
            assert "takes no results from clients" in faults(first)
            assert kernel_stages(build()) == []
        finally:
            proxy.terminate()


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("builds.example.org:443", "must start with grpc://"),
        ("grpcs://me:hunter22@builds.example.org", "put the token in RELCTL_REMOTE_TOKEN"),
        ("grpc://builds.example.org", "in the clear"),
        ("unix:socket?job=4", "did you mean `jobs`"),
    ],
)
def test_a_wrong_address_is_refused_before_any_connection(project, address, message):
    result = project.build("--remote", address, env={"RELCTL_REMOTE_TOKEN": "hunter22"}, status=2)
    assert message in result.err
    assert "hunter22" not in result.text
