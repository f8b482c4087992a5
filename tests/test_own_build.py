"""Cores that a project's own command builds."""

import json
import socket
import subprocess

import pytest
from artifacts import make_library, make_wheel, members
from support import KERNEL, PLATFORM, RELCTL, environment, need_engine, snapshot

BUILD_C = "$CC -shared -fPIC csrc/answer.c -o libdemo.so"


@pytest.mark.parametrize("engine", ["docker", "podman", "bwrap"])
def test_what_a_command_gets(project, engine):
    need_engine(engine)
    command = """
        env >variables.txt; pwd >>variables.txt; grep : /proc/net/dev | cut -d: -f1 | tr -s ' \\n' ' ' >>variables.txt
        rm pyproject.toml
        echo '{"mine": true, "archs": ["wrong"], "abi": 7}' >core.json
        $CUDACXX -shared -Xcompiler=-fPIC $RELCTL_GENCODE csrc/kernel.cu -o libdemo.so
    """
    project.write({"csrc/kernel.cu": KERNEL})
    project.recipe(
        {
            "cu13": {
                "cuda": "13.0",
                "archs": "8.0;9.0+PTX",
                "command": command,
                "outputs": ["*.so", "variables.txt"],
                "pass_env": ["PASSED"],
            }
        }
    )
    before = snapshot(project.root)
    project.build(
        "--core", "cu13", "--jobs", "3", "--no-cache", engine=engine, env={"PASSED": "a b", "HIDDEN": "x"}
    )
    *lines, folder, interfaces = project.core("cu13", "variables.txt").read_text().splitlines()
    seen = dict(line.split("=", 1) for line in lines)
    expected = {
        "CUDAARCHS": "80-real;90",
        "TORCH_CUDA_ARCH_LIST": "8.0;9.0+PTX",
        "FORCE_CUDA": "1",
        "MAX_JOBS": "3",
        "CMAKE_BUILD_PARALLEL_LEVEL": "3",
        "RELCTL_TAG": "cu13",
        "PASSED": "a b",
    }
    assert {name: seen[name] for name in expected} == expected
    assert {"CUDA_HOME", "CC", "CXX", "CUDAHOSTCXX", "SOURCE_DATE_EPOCH"} <= set(seen)
    assert ("HIDDEN" in seen, folder) == (False, "/src")
    # The kernel gives every network namespace these tunnels, if it has them at all.
    assert set(interfaces.split()) - {"sit0", "tunl0", "ip6tnl0", "gre0", "gretap0", "erspan0"} == {"lo"}
    assert seen.get("NVIDIA_VISIBLE_DEVICES") == (None if engine == "bwrap" else "void")
    sidecar = json.loads(project.core("cu13", "core.json").read_text())
    assert (sidecar["mine"], sidecar["abi"], sidecar["archs"]) == (True, 7, ["80", "90"])
    assert snapshot(project.root) == before


@pytest.mark.parametrize(
    ("keys", "status", "words"),
    [
        ({"command": "true"}, 3, "left no libdemo.so"),
        ({"command": "ln -s /etc/passwd libdemo.so"}, 3, "is a link"),
        ({"command": ["sh", "-c", "echo no luck; exit 9"]}, 3, "no luck"),
        (
            {
                "cuda": "13.0",
                "archs": "9.0",
                "command": "nvcc -shared -Xcompiler=-fPIC -arch=sm_80 csrc/kernel.cu -o libdemo.so",
            },
            1,
            "ignored the arch list",
        ),
        (
            {"command": BUILD_C + "; echo $API_TOKEN >>libdemo.so", "pass_env": ["API_TOKEN"]},
            3,
            "holds the value of API_TOKEN",
        ),
    ],
)
def test_a_command_that_does_not_deliver(project, keys, status, words):
    project.write({"csrc/kernel.cu": KERNEL, "libdemo.so": b"\x7fELF, from an earlier build by hand"})
    project.recipe({"one": {"outputs": ["libdemo.so"], **keys}})
    assert words in project.build(status=status, env={"API_TOKEN": "open-sesame"}).text
    assert project.dist == []


@pytest.mark.parametrize(
    ("version", "cuda", "words"),
    [("2.9.0+cu128", "12.8", "built for CUDA 12.8"), ("2.3.1", "13.0", "older than 2.4")],
)
def test_a_torch_that_does_not_fit_is_refused_before_compiling(project, tmp_path, version, cuda, words):
    """Real builds of torch take gigabytes, and the check reads only these two values."""
    module = (
        f"import types; __version__ = '{version}'; version = types.SimpleNamespace(cuda='{cuda}')".encode()
    )
    wheel = make_wheel(tmp_path, {"torch/__init__.py": module}, name="torch", platform="any")
    keys = {"cuda": "13.0", "python": "3.12", "torch": ">=2.4", "pip": [f"torch @ {wheel.as_uri()}"]}
    project.recipe({"cu13": {**keys, "command": "echo compiling now", "outputs": ["libdemo.so"]}})
    error = project.build(status=2).err
    assert words in error
    assert "compiling now" not in error


@pytest.mark.parametrize("engine", ["docker", "podman", "bwrap"])
@pytest.mark.parametrize("network", [False, True])
def test_a_command_reaches_the_network_only_if_asked(project, engine, network):
    need_engine(engine)
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"bash -c ': </dev/tcp/127.0.0.1/{server.getsockname()[1]}'"
        project.recipe(
            {"cpu": {"command": f"{connect}; {BUILD_C}", "outputs": ["libdemo.so"], "network": network}}
        )
        result = project.build("--core", "cpu", engine=engine, status=0 if network else 3)
    assert ("Connection refused" in result.err or "unreachable" in result.err) != network


def test_a_command_may_make_the_whole_wheel(project):
    project.write(
        {
            "setup.py": "import setuptools; setuptools.setup(ext_modules=[setuptools.Extension('demo.fast', ['csrc/answer.c'])])"
        }
    )
    command = "python -m pip wheel --no-build-isolation --no-deps --wheel-dir dist ."
    project.recipe(
        {
            "cpu": {
                "python": "3.12",
                "pip": ["setuptools"],
                "command": command,
                "outputs": ["dist/*.whl"],
                "dest": "demo",
            }
        }
    )
    result = project.build("--format", "json")
    assert result.rules("warning") <= {"debug-info"}
    assert project.dist[0].name == f"demo-1.0-cp312-cp312-{PLATFORM}.whl"
    assert {"demo/__init__.py", "demo/core.json", "demo/fast.cpython-312-x86_64-linux-gnu.so"} < set(
        members(project.dist[0])
    )


TWO_LIBRARIES = """
    mkdir build; echo 'int inner(void) { return 7; }' | $CC -shared -xc - -o build/libinner.so
    echo 'int inner(void); int answer(void) { return inner(); }' | $CC -shared -xc - -Lbuild -linner -Wl,-rpath,$PWD/build -o build/libdemo.so
"""


@pytest.mark.parametrize(
    "keys",
    [{"outputs": ["build/*.so"]}, {"outputs": ["build/libdemo.so"], "vendor": ["libinner.so"]}],
    ids=["shipped", "vendored"],
)
def test_a_library_of_the_same_build_is_found_also_from_the_cache(project, keys):
    project.recipe({"cpu": {"command": TWO_LIBRARIES, "library": "libdemo.so", **keys}})
    for words in ("running its command", "from the cache"):
        assert words in project.build("--core", "cpu").err
        assert project.answer() == 7


def test_what_counts_as_a_commands_source(project):
    project.recipe({"cpu": {"command": BUILD_C, "outputs": ["libdemo.so"]}})
    with open(project.root / "output.txt", "w") as log:
        command = [RELCTL, "build", "--engine", "bwrap", "--core", "cpu", "--in-place"]
        subprocess.run(command, cwd=project.root, env=environment(), stdout=log, stderr=log, check=True)
    project.assemble()
    project.write({"csrc/new.c": ""})
    assert "csrc/new.c" in project.assemble(status=4).out


def test_a_stale_output_in_the_sources_is_named(project):
    make_library(project.root / "libdemo.so")
    project.recipe({"cpu": {"command": "true", "outputs": ["**/*.so"]}})
    assert "libdemo.so was among the sources" in project.build(status=3).err
