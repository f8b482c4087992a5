"""A project's own build, each shape of wheel, and the recipes that show them."""

import email
import json
import random
import shutil
import subprocess
import tarfile

import pytest
from support import (
    KERNEL,
    PYPROJECT,
    RELCTL,
    ROOT,
    check,
    environment,
    install,
    make_wheel,
    members,
    need_engine,
    python_in,
    relctl,
    run,
    snapshot,
)

BUILD_C = "$CC -shared -fPIC csrc/answer.c -o libdemo.so"
X86 = "manylinux_2_28_x86_64"


def release(name, folder):
    recipe = ROOT / f"recipes/{name}.yaml"
    result = relctl(
        "build",
        "--recipe",
        recipe,
        "--engine",
        "bwrap",
        "--out",
        folder / "dist",
        "--cores",
        folder / "cores",
        "--format",
        "json",
    )
    assert result.findings("error") == []
    assert check(folder / "dist", "--recipe", recipe).rules() == set()
    return sorted((folder / "dist").iterdir())


def metadata_of(wheel):
    return next(
        email.message_from_bytes(data) for name, data in members(wheel).items() if name.endswith("/METADATA")
    )


@pytest.mark.parametrize("name", ["release", "cmake", "device-link"])
def test_recipes_with_one_wheel(tmp_path, name):
    (wheel,) = release(name, tmp_path)
    result = check(wheel, "--gpu", "H100")
    assert result.rules("warning") == set()
    assert {binary["gpus"]["9.0"]["grade"] for binary in result.artifact["binaries"]} == {"A"}


def test_one_folder_with_a_cpu_core_an_sdist_and_a_pure_wheel(tmp_path):
    pure, wheel, sdist = release("one-folder", tmp_path)
    assert "12 of 12" in python_in(
        install(wheel, tmp_path / "site"), "from wavelab import selftest; selftest.main()"
    )
    assert {"wavelab/lib/cpu.json", "wavelab/lib/cu13.json"} < set(members(wheel))
    assert (
        json.loads(members(wheel)["wavelab-1.0.0.dist-info/sboms/relctl.cdx.json"])["components"][0]["name"]
        == "libgomp.so.1"
    )
    assert pure.name.endswith("py3-none-any.whl")
    assert "wavelab/_sources/csrc/stencil.cuh" in members(pure)
    with tarfile.open(sdist) as archive:
        assert not any(".so" in name for name in archive.getnames())
    run("twine", "check", pure, wheel, sdist)


def test_a_wheel_for_each_core_by_suffix(tmp_path):
    old, new = release("name-suffix", tmp_path)
    assert (old.name, new.name) == tuple(
        f"wavelab_{tag}-1.0.0-py3-none-{X86}.whl" for tag in ("cu12", "cu13")
    )
    assert (metadata_of(old)["Name"], metadata_of(old).get_all("Requires-Dist")) == (
        "wavelab-cu12",
        ["nvidia-cuda-runtime-cu12>=12.9"],
    )
    assert json.loads(members(new)["wavelab/lib/core.json"])["cuda"] == "13.0"
    install(new, tmp_path / "site")
    old.unlink()
    assert check(tmp_path / "dist", "--recipe", ROOT / "recipes/name-suffix.yaml").rules() == {"core-missing"}


def test_abi3_wheels_by_local_version(tmp_path):
    wheels = release("local-version", tmp_path)
    assert [wheel.name for wheel in wheels] == [
        f"wavelab-1.0.0+{tag}-cp39-abi3-{X86}.whl" for tag in ("cu129", "cu130")
    ]
    assert (
        python_in(install(wheels[0], tmp_path / "site"), "from wavelab.native import about; print(about.abi)")
        == "1"
    )


def test_a_wheel_for_each_python_with_trees_of_modules(tmp_path):
    wheels = release("python-modules", tmp_path)
    assert [wheel.name for wheel in wheels] == [
        f"wavelab-1.0.0-{tag}-{tag}-{X86}.whl" for tag in ("cp311", "cp312")
    ]
    code = "import wavelab.cu12.native.about as a, wavelab.cu13.native as n; print(a.abi, n.__doc__)"
    assert python_in(install(wheels[1], tmp_path / "site"), code) == "1 Built for cu13."


@pytest.mark.parametrize("engine", ["docker", "podman", "bwrap"])
def test_what_a_command_gets(project, engine):
    need_engine(engine)
    command = """
        env >variables.txt; pwd >>variables.txt; grep -c eth /proc/net/dev >>variables.txt || :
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
    assert ("HIDDEN" in seen, folder, interfaces) == (False, "/src", "0")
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
    assert project.dist[0].name == f"demo-1.0-cp312-cp312-{X86}.whl"
    assert {"demo/__init__.py", "demo/core.json", "demo/fast.cpython-312-x86_64-linux-gnu.so"} < set(
        members(project.dist[0])
    )


BACKENDS = {
    "hatchling": ("hatchling.build", {}),
    "scikit-build-core": (
        "scikit_build_core.build",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(demo NONE)\ninstall(FILES src/demo/lib/cpu/core.json DESTINATION demo RENAME seen.json)"
        },
    ),
}


@pytest.mark.parametrize("requirement", BACKENDS)
def test_other_backends_and_cores_in_the_tree(project, tmp_path, requirement):
    backend, files = BACKENDS[requirement]
    project.write(
        {
            "pyproject.toml": PYPROJECT.replace("setuptools>=68", requirement).replace(
                "setuptools.build_meta", backend
            ),
            **files,
        }
    )
    project.recipe(wheel={"cores_in": "src"})
    project.build()
    assert {"demo/__init__.py", "demo/lib/cpu/libdemo.so", *(["demo/seen.json"] if files else [])} < set(
        members(project.dist[0])
    )
    assert not (project.root / "src/demo/lib").exists()


def test_a_claimed_extension_does_not_tie_the_wheel_to_one_python(project):
    project.write(
        {
            "setup.py": "import setuptools as s\ns.setup(distclass=type('D', (s.Distribution,), {'has_ext_modules': lambda _: True}))"
        }
    )
    project.build()
    assert project.dist[0].name == f"demo-1.0-py3-none-{X86}.whl"


def test_a_release_is_all_or_nothing(project):
    project.write(
        {"big/data.c": "const char noise[] = {" + ",".join(map(str, random.randbytes(30000))) + "};"}
    )
    project.recipe(
        {"small": {}, "large": {"sources": ["big/*.c"]}}, wheel={"split": "suffix"}, limits={"wheel": "20 kB"}
    )
    result = project.build("--format", "json", status=1)
    assert sorted(each["ok"] for each in result.json["artifacts"]) == [False, True]
    assert project.dist == []


def test_sidecars_can_be_extended_or_left_out(project):
    project.recipe(
        {
            "one": {"sidecar": {"name": "one.json", "entries": {"level": 2, "tag_again": "{tag}"}}},
            "two": {"sidecar": False},
        }
    )
    project.build()
    files = members(project.dist[0])
    assert [name for name in files if name.endswith(".json")] == ["demo/lib/one/one.json"]
    assert json.loads(files["demo/lib/one/one.json"]).items() >= {"level": 2, "tag_again": "one"}.items()


def test_a_group_for_one_gpu_beside_a_plain_path(project):
    project.write({"hopper/fast.cu": '__global__ void fast() { asm volatile("wgmma.fence.sync.aligned;"); }'})
    project.cuda(
        archs="8.0;9.0+PTX",
        groups=[{"sources": ["hopper/*.cu"], "archs": "9.0a"}],
        support={"gpus": ["A100", "H100"]},
    )
    result = project.build("--format", "json")
    assert result.rules("warning") <= {"compiler-advisory"}
    assert result.artifact["binaries"][0]["gpus"]["9.0"]["loads"] == ["sm_90", "sm_90a"]
    assert check(project.dist[0], "--gpu", "A100").rules() == {"gpu-coverage"}


def test_the_source_audit(project):
    project.write(
        {
            "csrc/old.cuh": """\
                // __ballot(1) in a comment is fine
                #ifdef NEVER
                int a = __shfl_down(1, 1) + __shfl_down_sync(~0, 1, 1);
                __device__ void race(volatile float* s, int t) {
                    s[t] += s[t + 2];
                    s[t] += s[t + 1];
                }
                __device__ void sound(volatile float* s, int t) { s[t] += s[t + 2]; __syncwarp(); s[t] += s[t + 1]; __syncwarp(); }
                #if __CUDA_ARCH__ == 900
                asm("wgmma.fence.sync.aligned;");
                #else
                plain();
                #endif
                asm("tcgen05.fence::before_thread_sync;");
                #endif
            """
        }
    )
    project.cuda('#include "old.cuh"\n' + KERNEL, sources=["csrc/*.cu"], support={"gpus": ["H100", "B200"]})
    found = project.build("--core", "cu13", "--format", "json").findings("warning", "source-audit")
    assert [each["message"].split(" ")[:2] for each in found] == [
        ["csrc/old.cuh:3:", "__shfl_down"],
        ["csrc/old.cuh:6:", "volatile"],
        ["csrc/old.cuh:14:", "tcgen05"],
    ]


@pytest.mark.parametrize("removed", [[], ["CMakeLists.txt"]], ids=["cmake", "sources"])
def test_init_writes_a_recipe_that_plans(tmp_path, removed):
    folder = shutil.copytree(
        ROOT / "kernels",
        tmp_path / "kernels",
        ignore=shutil.ignore_patterns("torch", "module", "cpu", "linked", *removed),
    )
    relctl("init", cwd=folder)
    cores = relctl("plan", "--format", "json", cwd=folder).json["cores"]
    assert [(core["dest"], "command" in core) for core in cores] == [
        (f"wavelab/lib/{tag}", not removed) for tag in ("cu12", "cu13")
    ]
    assert "exists already" in relctl("init", cwd=folder, status=2).err
    relctl("build", "--engine", "bwrap", "--core", "cu13", "--archs", "9.0", cwd=folder)


def test_doctor(builder, tmp_path):
    home = builder("12.9") / "opt/builder"
    report = relctl(
        "doctor", "--cuda-home", home, "--format", "json", env={"DOCKER_HOST": f"unix://{tmp_path}/absent"}
    ).json
    assert (
        report["toolkits"][0].items()
        >= {"path": str(home), "version": "12.9.86", "nvlink": True, "fatbinary": True, "bin2c": True}.items()
    )
    docker, _, bwrap = report["engines"]
    assert (docker["works"], bwrap["works"], report["can_build"]) == (False, True, True)
    assert docker["hint"]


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
