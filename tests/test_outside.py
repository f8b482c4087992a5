"""What relctl assumes of toolkits, images, engines and the driver."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from artifacts import install, make_library, python_in
from bare_machine import lend
from support import (
    BUILD_LIBRARY,
    KERNEL,
    RELCTL,
    environment,
    need_engine,
    processes_with,
    run,
    script,
    wait_until,
)


def test_cuda_12_4_in_the_built_in_builder(project):
    project.cuda(cuda="12.4")
    project.build("--core", "cu13")
    assert json.loads(project.core("cu13", "core.json").read_text())["compiler"].startswith("12.4.")


def test_the_plan_says_that_cuda_11_needs_an_image(project):
    project.cuda(cuda="11.8")
    assert "built-in builder has CUDA 12 and later" in project.relctl("plan").err
    assert "name an `image`" in project.build(status=2).err


def with_own_bwrap(tmp_path, text):
    """A copy of relctl whose own bwrap is a script."""
    script(tmp_path / "bin/helpers/bwrap", text)
    (tmp_path / "bin/helpers/micromamba").symlink_to(RELCTL.parent / "helpers/micromamba")
    return shutil.copy(RELCTL, tmp_path / "bin")


DENIED = "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"


def test_the_systems_bwrap_is_tried_where_our_own_is_denied(project, tmp_path):
    """AppArmor cannot be switched on here, so a script refuses as it would."""
    program = with_own_bwrap(tmp_path, DENIED)
    run(program, "build", "--engine", "bwrap", "--core", "cpu", cwd=project.root, env=environment())
    assert project.answer() == 42


def test_apparmor_is_named_where_it_restricts_namespaces(tmp_path):
    program = with_own_bwrap(tmp_path, DENIED)
    commands = """
        [ ! -e /usr/bin/bwrap ] || mount --bind "${0%/*}/helpers/bwrap" /usr/bin/bwrap
        mount -t tmpfs none /proc/sys/kernel; echo 1 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns
        PATH=/absent "$0" doctor --format json
    """
    bwrap = json.loads(run("unshare", "-rm", "sh", "-ec", commands, program, env=environment()))["engines"][2]
    assert "AppArmor" in bwrap["problem"]
    assert "/usr/bin/bwrap" in bwrap["hint"]


def test_a_cmake_that_does_not_know_cudaarchs(project, tmp_path, builder):
    """PyTorch's images have CMake 3.18. Kitware's own build of it is on PyPI."""
    run(
        "uv",
        "pip",
        "install",
        "--quiet",
        "--python",
        shutil.which("python"),
        "--target",
        tmp_path / "old",
        "cmake==3.18.4.post1",
    )
    lists = "cmake_minimum_required(VERSION 3.18)\nproject(demo CUDA)\nadd_library(demo SHARED kernel.cu)"
    project.write({"kernel.cu": KERNEL, "CMakeLists.txt": lists})
    command = "cmake --version; cmake -S . -B build -G Ninja; cmake --build build"
    project.recipe(
        {
            "cu12": {
                "cuda": "12.9",
                "archs": "8.0;9.0+PTX",
                "command": command,
                "outputs": ["build/libdemo.so"],
            }
        }
    )
    path = f"{tmp_path}/old/cmake/data/bin:{os.environ['PATH']}"
    home = builder("12.9") / "opt/builder"
    result = project.build("--core", "cu12", "--cuda-home", home, engine="host", env={"PATH": path})
    assert "cmake version 3.18" in result.err
    assert json.loads(project.core("cu12", "core.json").read_text())["archs"] == ["80", "90"]


def test_a_bare_pip_is_that_of_the_cores_python(project, tmp_path):
    script(tmp_path / "bin/pip", "echo pip of another Python")
    project.recipe(
        {"cpu": {**BUILD_LIBRARY, "python": "3.12", "command": "pip --version; " + BUILD_LIBRARY["command"]}}
    )
    assert (
        "(python 3.12)"
        in project.build(
            "--core", "cpu", engine="host", env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
        ).err
    )


def test_the_host_engine_keeps_what_images_set(project):
    project.recipe(
        {"cpu": {"command": "env >seen; " + BUILD_LIBRARY["command"], "outputs": ["libdemo.so", "seen"]}}
    )
    variables = {"LIBRARY_PATH": "/stubs", "PKG_CONFIG_PATH": "/pkgconfig", "SSL_CERT_FILE": "/certs.pem"}
    project.build("--core", "cpu", engine="host", env=variables)
    assert {f"{name}={value}" for name, value in variables.items()} < set(
        project.core("cpu", "seen").read_text().splitlines()
    )


@pytest.mark.parametrize("folder", ["plain", "with, comma"])
def test_only_what_podman_3_4_knows_is_used(project, tmp_path, folder):
    """Debian has no Podman 3.4, so a script refuses what that lacks and hands the rest to the real one."""
    need_engine("podman")
    lacks = """for word; do case $word in --time=* | --mount=*'"'*) echo "unknown: $word" >&2; exit 125;; esac; done"""
    script(tmp_path / "bin/podman", f'{lacks}\nexec {shutil.which("podman")} "$@"')
    project.root = project.root.rename(tmp_path / folder)
    script(project.root / "slow", f"sh -c 'sleep 600; : {project.salt}'")
    project.recipe({"cpu": {"c_flags": ["-wrapper", "./slow"]}})
    variables = environment(PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
    child = subprocess.Popen([RELCTL, "build", "--engine", "podman"], cwd=project.root, env=variables)
    wait_until(lambda: child.poll() is not None or processes_with(f"sleep 600; : {project.salt}"))
    child.send_signal(signal.SIGINT)
    assert child.wait() == 128 + signal.SIGINT
    assert f"relctl-{child.pid}-" not in run("podman", "ps", "--all")


def test_torch_is_given_no_family_target(project):
    command = 'echo "list: $TORCH_CUDA_ARCH_LIST."; false'
    project.recipe({"cu13": {**BUILD_LIBRARY, "cuda": "13.0", "archs": "9.0a;10.0f", "command": command}})
    assert project.relctl("plan", "--format", "json").json["cores"][0]["archs"]["torch"] is None
    assert "list: 9.0a;10.0." in project.build(status=3).err


@pytest.mark.parametrize(
    ("name", "capability"),
    [
        ("NVIDIA GeForce RTX 2050", "8.6"),
        ("NVIDIA GeForce RTX 2060", "7.5"),
        ("NVIDIA GeForce RTX 4090 D", "8.9"),
        ("RTX 4090D", "8.9"),
        ("NVIDIA RTX 5880 Ada Generation", "8.9"),
        ("NVIDIA A100X", "8.0"),
    ],
)
def test_gpus_by_name(project, name, capability):
    project.cuda(archs="7.5+PTX", top={"support": {"gpus": [name]}})
    assert project.relctl("plan", "--format", "json").json["support"]["gpus"] == [capability]


# CI has no GPU. Like NVIDIA's driver, this one reads CUDA_VISIBLE_DEVICES once, and fails in a forked child.
DRIVER = """
    #include <stdlib.h>
    #include <string.h>
    #include <unistd.h>
    static int started_in, count;
    int cuInit(int flags) {
        const char* visible = getenv("CUDA_VISIBLE_DEVICES");
        if (!started_in) started_in = getpid(), count = !visible || *visible;
        return started_in != getpid() ? 3 : (count ? 0 : 100);
    }
    int cuDriverGetVersion(int* version) { *version = 13000; return 0; }
    int cuDeviceGetCount(int* out) { *out = count; return started_in == getpid() && count ? 0 : 3; }
    int cuDeviceGet(int* device, int index) { *device = index; return 0; }
    int cuDeviceGetName(char* name, int size, int device) { strcpy(name, "H100"); return 0; }
    int cuDeviceGetAttribute(int* value, int which, int device) { *value = which == 75 ? 9 : 0; return 0; }
"""
AFTER_THE_LOADER = """
import ctypes, os
from demo import _loader
print(_loader.select().tag)
cuda = ctypes.CDLL("libcuda.so.1")
if os.fork() == 0:
    os._exit(cuda.cuInit(0))
print(os.waitstatus_to_exitcode(os.wait()[1]))
os.environ["CUDA_VISIBLE_DEVICES"] = ""
print(cuda.cuInit(0))
"""


@pytest.mark.parametrize("driver", ["fake", pytest.param("real", marks=pytest.mark.gpu)])
def test_the_loader_leaves_the_process_as_it_found_it(project, tmp_path, driver):
    if driver == "real" and not lend("nvidia-smi"):
        pytest.skip("needs a GPU")
    project.cuda(archs="7.5+PTX", top={"wheel": {"loader": "demo/_loader.py"}})
    project.build()
    site = install(project.dist[0], tmp_path / "site")
    variables = {}
    if driver == "fake":
        variables["LD_LIBRARY_PATH"] = str(make_library(tmp_path / "driver/libcuda.so.1", DRIVER).parent)
    assert python_in(site, AFTER_THE_LOADER, **variables).split() == ["cu13", "0", "100"]
