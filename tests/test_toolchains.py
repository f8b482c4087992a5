"""aarch64 from this machine, and a toolkit from NVIDIA's wheels."""

import json
import shutil

import pytest
import yaml
from support import KERNEL, ROOT, check, relctl, run, write


def test_aarch64_wheels_from_cross_built_cores(project):
    command = "$RELCTL_MACHINE-conda-linux-gnu-gcc -shared -s -Wl,-z,noexecstack csrc/answer.c -o libdemo.so"
    packages = ["gcc_impl_linux-aarch64=14", "sysroot_linux-aarch64=2.28"]
    project.recipe(
        {"cpu": {"command": command, "outputs": ["libdemo.so"], "cross": True, "packages": packages}},
        machines=["x86_64", "aarch64"],
    )
    project.build()
    arm, x86 = project.dist
    assert [check(each).artifact["binaries"][0]["machine"] for each in (arm, x86)] == ["aarch64", "x86_64"]
    assert arm.name == "demo-1.0-py3-none-manylinux_2_28_aarch64.whl"
    assert check(project.root / "dist", "--recipe", project.root / "release.yaml").rules() == set()
    shutil.copytree(project.core("cpu-x86_64").parent, project.core("cpu-aarch64").parent, dirs_exist_ok=True)
    assert "differs in machine" in project.assemble(status=4).out
    project.recipe(machines=["x86_64", "aarch64"])
    assert "--machine x86_64" in project.build(status=5, engine="host").err


@pytest.mark.heavy
def test_the_cmake_module_for_aarch64_passes_its_tests_under_qemu(tmp_path):
    folder = shutil.copytree(ROOT / "recipes/cmake-module", tmp_path / "project")
    recipe = yaml.safe_load((folder / "release.yaml").read_text())
    recipe["matrix"] = {"python": "3.12", "cuda": "13.0", "machine": "aarch64"}
    # pytest takes long to start under qemu, and would start three times.
    recipe["test"] = {"command": "python -c 'import tinyscale; assert tinyscale.runtime_version() >= 13000'"}
    (folder / "release.yaml").write_text(yaml.safe_dump(recipe))
    with (folder / "CMakeLists.txt").open("a") as text:
        text.write("""
            include(CheckCSourceRuns)
            check_c_source_runs("int main() { return (char)-1 < 0; }" HAS_UNSIGNED_CHAR)
            if(NOT HAS_UNSIGNED_CHAR OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
                message(FATAL_ERROR "this is not aarch64")
            endif()""")
    wheel = relctl("build", "--engine=bwrap", "--format=json", cwd=folder).artifact
    assert wheel["path"] == "dist/tinyscale-1.0-cp312-cp312-manylinux_2_28_aarch64.whl"
    [module] = wheel["binaries"]
    assert (module["path"], module["machine"]) == (
        "tinyscale/_core.cpython-312-aarch64-linux-gnu.so",
        "aarch64",
    )
    assert sorted(module["images"]) == ["compute_90", "sm_80", "sm_90"]
    assert wheel["trials"][0]["passed"] == [
        "2 imports",
        "again on an armv8-a processor without SVE",
        "the tests",
        "the tests on an armv8-a processor without SVE",
    ]
    assert {each["system"] for each in wheel["trials"]} == {"glibc 2.28 under qemu"}


def test_cxx_and_cuda_sources_for_aarch64(project):
    modern = """
        #include <filesystem>
        #include <iostream>
        #include <stdexcept>
        extern "C" int parts() {
            try { throw std::runtime_error(std::filesystem::path("a/bcd").filename()); }
            catch (const std::exception& error) { std::cout << error.what(); return std::string(error.what()).size(); }
        }"""
    project.write({"csrc/modern.cpp": modern})
    load = "import ctypes, demo, os; assert ctypes.CDLL(demo.__path__[0] + '/lib/cu13/libdemo.so').parts() == 3; assert os.uname().machine == 'aarch64'"
    project.cuda(top={"machines": ["aarch64"], "test": {"command": ["python", "-c", load]}})
    assert "the tests" in project.build().out
    assert "GLIBCXX_3.4.3" not in run("readelf", "-V", project.core("cu13"))


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("int missing(void); int answer(void) { return missing(); }", "core-load"),
        (
            '__attribute__((constructor)) void start(void) { asm(".arch armv8.2-a+sve; rdvl x0, 1"); }',
            "isa-level",
        ),
    ],
)
def test_what_fails_only_on_aarch64_stops_the_release(project, code, rule):
    project.write({"csrc/answer.c": code})
    command = {"command": "gcc -shared -fPIC -s csrc/answer.c -o libdemo.so", "outputs": ["libdemo.so"]}
    project.recipe(
        {"cpu": command},
        machines=["aarch64"],
        waive=[{"rule": "undefined-symbol", "reason": "to reach the trial"}],
    )
    assert project.build("--format=json", status=1).rules() == {rule}


def test_a_later_instruction_that_only_the_tests_reach(project):
    project.write({"csrc/answer.c": 'void answer(void) { asm(".arch armv8.2-a+sve; rdvl x0, 1"); }'})
    call = "import ctypes, demo; ctypes.CDLL(demo.__path__[0] + '/lib/cpu/libdemo.so').answer()"
    project.recipe(machines=["aarch64"], test={"command": ["python", "-c", call]})
    assert project.build("--format=json", status=1).rules() == {"isa-level"}


@pytest.mark.heavy
def test_cxx11_under_cuda_12_gets_a_remedy_that_works(project):
    project.write({"csrc/kernel.cu": "#include <vector>\n" + KERNEL.strip()})
    core = {
        "cuda": "12.9",
        "archs": "9.0",
        "outputs": ["libdemo.so"],
        "command": "nvcc -std=c++11 $RELCTL_GENCODE -shared -Xcompiler=-fPIC csrc/kernel.cu -o libdemo.so",
    }
    project.recipe({"cu12": core})
    told = project.build("--core=cu12", status=3).err
    assert ("packages: [gxx=13]" in told, "is not a function" in told.partition("\nerror: ")[2]) == (
        True,
        True,
    )
    project.recipe({"cu12": {**core, "packages": ["gxx=13"]}})
    project.build("--core=cu12")
    assert " 13." in json.loads(project.core("cu12", "build.json").read_text())["toolchain"]["host_compiler"]


def test_a_cuda_that_only_nvidias_wheels_have(project):
    project.cuda("#include <cub/version.cuh>\n" + KERNEL.strip(), cuda="13.5")
    project.build()
    assert check(project.dist[0]).artifact["binaries"][0]["compiler"].startswith("13.5.")


@pytest.mark.heavy
@pytest.mark.parametrize("backend", ["setuptools", "meson"])
def test_other_backends_for_aarch64(tmp_path, backend):
    folder = shutil.copytree(ROOT / "recipes/cmake-module", tmp_path / "project")
    meson = """
        project('tinyscale', 'c', 'cuda')
        python = import('python').find_installation(pure: false)
        python.extension_module('_core', 'csrc/module.c', 'csrc/kernels.cu', subdir: 'tinyscale', install: true)
        python.install_sources('src/tinyscale/__init__.py', subdir: 'tinyscale')"""
    setup = """
        import setuptools, subprocess
        subprocess.check_call("nvcc $RELCTL_GENCODE -Xcompiler=-fPIC -c csrc/kernels.cu -o k.o", shell=True)
        module = setuptools.Extension("tinyscale._core", ["csrc/module.c"], extra_objects=["k.o"],
                                      libraries=["cudart", "stdc++"], library_dirs=["/usr/local/cuda/lib64"])
        setuptools.setup(ext_modules=[module])"""
    needs, module = {
        "meson": ("meson-python", "mesonpy"),
        "setuptools": ("setuptools", "setuptools.build_meta"),
    }[backend]
    project = (
        (folder / "pyproject.toml")
        .read_text()
        .replace("scikit-build-core>=0.10", needs)
        .replace("scikit_build_core.build", module)
    )
    recipe = yaml.safe_load((folder / "release.yaml").read_text())
    recipe["matrix"] = {"python": "3.12", "cuda": "13.0", "machine": "aarch64"}
    write(
        folder,
        {
            "meson.build": meson,
            "setup.py": setup,
            "pyproject.toml": project,
            "release.yaml": yaml.safe_dump(recipe),
        },
    )
    (folder / "CMakeLists.txt").unlink()
    wheel = relctl("build", "--engine=bwrap", "--format=json", cwd=folder).artifact
    assert (wheel["binaries"][0]["machine"], wheel["trials"][0]["passed"][-1]) == (
        "aarch64",
        "the tests on an armv8-a processor without SVE",
    )
