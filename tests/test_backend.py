"""Cores that the project's own PEP 517 backend compiles."""

import json
import shutil
import sys
import tarfile
import zipfile

import pytest
import yaml
from artifacts import install, make_library, make_wheel, members, metadata_of, python_in
from support import (
    CACHE,
    KERNEL,
    PLATFORM,
    PYPROJECT,
    ROOT,
    SETUP_EXTENSION,
    check,
    commit_all,
    git,
    need_engine,
    relctl,
    run,
)

MODULE = """
    #include <Python.h>
    int answer(void);
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fast"};
    PyMODINIT_FUNC PyInit_fast(void) {
        PyObject* module = PyModule_Create(&definition);
        PyModule_AddIntConstant(module, "answer", answer());
        return module;
    }
"""


def recipe(project, matrix=None, top=None, **keys):
    keys["env"] = {"SALT": project.salt, **keys.get("env", {})}
    text = {"version": 1, "matrix": matrix or {"python": "3.12"}, "defaults": keys, **(top or {})}
    project.write({"release.yaml": yaml.safe_dump(text)})


def extension(project, arguments="", setup=""):
    module = f"setuptools.Extension('demo.fast', ['csrc/module.c', 'csrc/answer.c'], {arguments})"
    code = f"import setuptools\nsetuptools.setup(ext_modules=[{module}], {setup})"
    project.write({"csrc/module.c": MODULE, "setup.py": code})


def with_backend(project, requirement, backend, more=""):
    text = PYPROJECT.replace("setuptools>=68", requirement).replace("setuptools.build_meta", backend)
    project.write({"pyproject.toml": text + more})


def answer(wheel, folder):
    return python_in(install(wheel, folder), "from demo import fast; print(fast.answer)")


def requirements(wheel):
    return metadata_of(wheel).get_all("Requires-Dist", [])


def search_path(wheel, folder):
    with zipfile.ZipFile(wheel) as archive:
        module = archive.extract(next(name for name in archive.namelist() if name.endswith(".so")), folder)
    return run("patchelf", "--print-rpath", module).strip()


def test_a_plain_extension_from_two_lines(project, tmp_path):
    extension(project)
    project.write({"release.yaml": f"version: 1\nmatrix: {{python: ['3.12', 3.14t]}}\n# {project.salt}\n"})
    project.build()
    usual, threaded = project.dist
    assert (usual.name, threaded.name) == (
        f"demo-1.0-cp312-cp312-{PLATFORM}.whl",
        f"demo-1.0-cp314-cp314t-{PLATFORM}.whl",
    )
    assert "demo/fast.cpython-314t-x86_64-linux-gnu.so" in members(threaded)
    assert not any(name.endswith(".json") for name in members(usual))
    assert answer(usual, tmp_path / "site") == "42"
    assert "manylinux" in run("auditwheel", "show", usual)
    assert check("dist", "--recipe", "release.yaml", cwd=project.root).rules() == set()
    assert project.build().err.count("up to date") == 2
    project.write({"csrc/answer.c": "int answer(void) { return 7; }"})
    assert "csrc/answer.c changed" in project.assemble(status=4).out


@pytest.mark.heavy
def test_the_cmake_example_requires_the_runtime_that_it_links(tmp_path):
    folder = shutil.copytree(ROOT / "recipes/cmake-module", tmp_path / "project")
    relctl("build", "--engine", "bwrap", "--no-test", cwd=folder)  # The tutorial's test has the trial.
    planned = relctl("plan", "--format", "json", cwd=folder).json["wheels"]
    wheels = sorted(folder.glob("dist/*"))
    assert [wheel.name for wheel in wheels] == [wheel["filename"] for wheel in planned]
    assert check("dist", "--recipe", "release.yaml", cwd=folder).findings() == []
    for wheel, name, major in (
        (wheels[0], "nvidia-cuda-runtime-cu12", 12),
        (wheels[2], "nvidia-cuda-runtime", 13),
    ):
        (requirement,) = requirements(wheel)
        assert requirement.startswith(f"{name}>={major}.")
        # With the oldest runtime that it allows, and nothing else, every symbol binds.
        site = tmp_path / name
        run(
            "uv", "pip", "install", "--python", sys.executable, "--resolution=lowest", "--target", site, wheel
        )
        version = python_in(site, "import tinyscale; print(tinyscale.runtime_version())", LD_BIND_NOW="1")
        assert int(version) // 1000 == major
    assert search_path(wheels[2], tmp_path) == "$ORIGIN/../nvidia/cu13/lib"
    core = json.loads((folder / ".relctl/cores/manifest.json").read_text())["cores"][0]
    assert core["cell"] == {"python": "3.12", "cuda": "12.9", "machine": "x86_64"}
    assert core["requires"][0]["requirement"] == requirements(wheels[0])[0]
    assert "scikit_build_core" in core["python_packages"]


def test_meson_python_gets_the_targets(project, tmp_path):
    with_backend(project, "meson-python", "mesonpy")
    project.write(
        {
            "csrc/module.c": MODULE,
            "csrc/kernel.cu": KERNEL,
            "meson.build": """
                project('demo', 'c', 'cpp', 'cuda')
                python = import('python').find_installation(pure: false)
                python.extension_module('fast', 'csrc/module.c', 'csrc/answer.c', 'csrc/kernel.cu',
                                        subdir: 'demo', install: true)
                python.install_sources('src/demo/__init__.py', subdir: 'demo')
            """,
        }
    )
    recipe(project, {"python": "3.12", "cuda": "13.0"}, archs="9.0+PTX")
    project.build()
    assert set(check(project.dist[0]).artifact["binaries"][0]["images"]) == {"sm_90", "compute_90"}
    assert answer(project.dist[0], tmp_path / "site") == "42"


@pytest.mark.heavy
def test_a_hatchling_hook_whose_targets_are_replaced_and_whose_library_is_brought(project):
    with_backend(
        project, "hatchling", "hatchling.build", "    [tool.hatch.build.targets.wheel.hooks.custom]\n"
    )
    project.write(
        {
            "csrc/kernel.cu": f"""
                #include <nvrtc.h>
                #include <cuda_runtime_api.h>
                {KERNEL}
                extern "C" int late(int* a) {{ return nvrtcVersion(a, a) + cudaStreamGetDevice(0, a); }}
            """,
            "hatch_build.py": """
                import os, subprocess
                from hatchling.builders.hooks.plugin.interface import BuildHookInterface

                class Hook(BuildHookInterface):
                    def initialize(self, version, data):
                        flags = "-gencode arch=compute_35,code=sm_35 -shared -Xcompiler=-fPIC -cudart=shared"
                        nvcc = os.environ["CUDA_HOME"] + "/bin/nvcc"
                        subprocess.check_call([nvcc, *flags.split(), "csrc/kernel.cu", "-lnvrtc", "-o", "k.so"])
                        data.update(infer_tag=True, pure_python=False, force_include={"k.so": "demo/k.so"})
            """,
        }
    )
    matrix = {"python": "3.12", "cuda": "12.9"}
    recipe(project, matrix, archs="9.0+PTX")
    assert "set `force_archs: true`" in project.build(status=3).err
    recipe(project, matrix, archs="9.0+PTX", force_archs=True)
    project.build()
    runtime, nvrtc = requirements(project.dist[0])
    assert runtime == "nvidia-cuda-runtime-cu12>=12.8.57,<13"
    assert nvrtc.startswith("nvidia-cuda-nvrtc-cu12>=12.0.")
    assert set(check(project.dist[0]).artifact["binaries"][0]["images"]) == {"sm_90", "compute_90"}

    own = {"archs": "9.0+PTX", "force_archs": True, "requires": ["nvidia-cuda-nvrtc-cu12==12.9.*"]}
    recipe(project, matrix, vendor=["*", "libcudart.so.*"], **own)
    project.build()
    assert requirements(project.dist[0]) == ["nvidia-cuda-nvrtc-cu12==12.9.*"]
    assert any(name.startswith("demo.libs/libcudart-") for name in members(project.dist[0]))


def test_what_the_level_does_not_allow_is_vendored(project, tmp_path):
    project.write(
        {
            "csrc/answer.c": "int omp_get_num_threads(void), own(void);\n"
            "int answer(void) { return omp_get_num_threads() + own(); }"
        }
    )
    extension(project, "libraries=['gomp', 'own'], library_dirs=['made']")
    setup = "mkdir -p made; echo 'int own(void) { return 4; }' | $CC -shared -fPIC -xc - -o made/libown.so"
    recipe(project, {"python": "3.12", "kind": ["a", "b"], "exclude": {"kind": "b"}}, setup=setup)
    project.build()
    (wheel,) = project.dist
    assert sorted(name[:16] for name in members(wheel) if ".libs/" in name) == [
        "demo.libs/libgom",
        "demo.libs/libown",
    ]
    assert answer(wheel, tmp_path / "site") == "5"


def test_an_sdist_that_lacks_a_file_cannot_ship(project, tmp_path):
    extension(project)
    project.write(
        {
            "csrc/value.h": "#define VALUE 9",
            "csrc/answer.c": '#include "value.h"\nint answer(void) { return VALUE; }',
        }
    )
    recipe(project, top={"wheel": {"sdist": True}})
    result = project.build(status=3)
    assert "value.h: No such file" in result.err
    assert "built from the sdist" in result.err
    assert project.dist == []
    project.write({"MANIFEST.in": "include csrc/*.h"})
    project.build()
    wheel, sdist = project.dist
    with tarfile.open(sdist) as archive:
        assert "demo-1.0/csrc/value.h" in archive.getnames()
    assert answer(wheel, tmp_path / "site") == "9"
    run("twine", "check", wheel, sdist)


def test_an_sdist_that_lacks_what_a_build_does_without(project):
    extension(project)
    project.write({"csrc/more.c": "int more(void) { return 1; }", "MANIFEST.in": "exclude csrc/more.c"})
    recipe(project, top={"wheel": {"sdist": True}})
    result = project.build(status=1)
    assert "an sdist that lacks csrc/more.c" in result.out + result.err and project.dist == []
    recipe(
        project,
        top={
            "wheel": {"sdist": True},
            "waive": [{"rule": "left-out", "path": "csrc/more.c", "reason": "unused"}],
        },
    )
    project.build()


def test_meson_packs_the_last_commit_so_an_edit_stops_the_release(project):
    with_backend(project, "meson-python", "mesonpy")
    script = """
        project('demo', 'c')
        python = import('python').find_installation(pure: false)
        python.extension_module('fast', 'csrc/module.c', 'csrc/answer.c', subdir: 'demo', install: true)
    """
    project.write({"csrc/module.c": MODULE, "meson.build": script})
    recipe(project, top={"wheel": {"sdist": True}})
    commit_all(project.root)
    project.write({"csrc/answer.c": "int answer(void) { return 7; }"})
    assert "the last commit's csrc/answer.c" in project.build(status=3).err and project.dist == []


def test_a_package_that_looks_up_the_name_that_its_wheel_has_lost(project):
    extension(project)
    project.write({"src/demo/__init__.py": "from importlib.metadata import version\nversion('demo')"})
    recipe(project, top={"wheel": {"split": "suffix", "label": "cpu"}})
    assert "looks up the distribution demo, and this wheel is demo-cpu" in project.build(status=1).err


def test_tests_cannot_pass_on_a_module_that_the_wheel_lacks(project):
    project.write(
        {
            "src/demo/__init__.py": "def help():\n    import helper",
            "src/helper.py": "",
            "csrc/module.c": MODULE,
            "pyproject.toml": PYPROJECT.partition("[tool.")[0],
        }
    )
    shutil.rmtree(project.root / "demo", ignore_errors=True)
    extension(project, setup="package_dir={'': 'src'}, packages=['demo']")
    recipe(
        project, top={"test": {"command": "PYTHONPATH={project}/src python -c 'import demo; demo.help()'"}}
    )
    result = project.build("--format", "json", status=1)
    assert (result.rules(), result.rules("warning")) == ({"test"}, {"left-out"})
    recipe(project, top={"test": {"command": "true", "requires": ["packaging>=999"]}})
    assert "correct `test.requires`" in project.build(status=1).out


def test_an_extension_that_was_quietly_left_out_stops_the_release(project):
    extension(project, "optional=True")
    project.write({"csrc/answer.c": "not C"})
    recipe(project)
    assert "a wheel with no native code" in project.build(status=3).err


def test_a_cuda_cell_with_no_kernels_stops_the_release(project):
    extension(project)
    recipe(project, {"python": "3.12", "cuda": "13.0"})
    assert "has no kernel at all" in project.build(status=1).out


def test_an_abi3_wheel_must_be_one(project):
    extension(project)
    recipe(project, {"python": ["3.12", "3.13"]}, {"wheel": {"abi3": "3.12"}})
    assert "is for one Python only" in project.build(status=2).err
    extension(project, "py_limited_api=True, define_macros=[('Py_LIMITED_API', '0x030c0000')]")
    assert project.build().err.count("running its backend") == 1
    assert [wheel.name for wheel in project.dist] == [f"demo-1.0-cp312-abi3-{PLATFORM}.whl"]
    assert check("dist", "--recipe", "release.yaml", cwd=project.root).rules() == set()


def test_an_untagged_commit_builds_and_is_not_for_upload(project):
    text = PYPROJECT.replace('version = "1.0"', 'dynamic = ["version"]').replace(
        '68"', '68", "setuptools-scm"'
    )
    project.write({"pyproject.toml": text + "    [tool.setuptools_scm]\n", "setup.py": SETUP_EXTENSION})
    recipe(project)
    commit_all(project.root)
    git(project.root, "tag", "v1.0")
    git(project.root, "commit", "--allow-empty", "-qm", "Later")
    result = project.build("--format", "json")
    assert "local version 1.1.dev1+g" in result.findings("warning", "filename")[0]["message"]
    assert check("dist", "--recipe", "release.yaml", cwd=project.root).rules() == {"filename"}


@pytest.mark.parametrize("engine", ["bwrap", "docker"])
def test_a_shell_in_a_failed_build(project, engine):
    need_engine(engine)
    extension(project)
    recipe(project, setup="echo left >behind; test -e mended")
    fresh = project.relctl("shell", "--engine", engine, input="ls; python -V; exit 7", status=7)
    assert "Python 3.12" in fresh.out
    assert "behind" not in fresh.out
    assert "relctl shell --core main" in project.build(engine=engine, status=3).err
    commands = "cat behind; touch mended; sh -e /build/command.sh >/dev/null 2>&1; ls /build/out"
    assert project.relctl("shell", input=commands).out.split() == [
        "left",
        "demo-1.0-cp312-cp312-linux_x86_64.whl",
    ]
    assert not (project.root / "mended").exists()


@pytest.fixture
def torch_index(tmp_path):
    """An index with a small stand-in for torch 2.11, built for CUDA 13."""
    source = """
        namespace c10 { int unstable() { return 1; } }
        extern "C" int aoti_torch_get_dim() { return c10::unstable(); }
        extern "C" int torch_from_blob() { return 3; }
    """
    files = {
        "torch/__init__.py": b"",
        "torch/version.py": b"cuda: str = '13.0'\n",
        "torch/lib/libtorch_cpu.so": make_library(tmp_path / "libtorch_cpu.so", source),
    }
    wheel = make_wheel(tmp_path / "index/torch", files, name="torch", version="2.11.0+test")
    (wheel.parent / "index.html").write_text(f'<a href="{wheel.name}">{wheel.name}</a>')
    return wheel


@pytest.mark.parametrize(
    ("function", "pin"),
    [
        ("_ZN3c108unstableEv", "torch==2.11.*"),
        ("aoti_torch_get_dim", "torch>=2.9"),
        ("torch_from_blob", "torch>=2.11"),
    ],
)
def test_torch_is_pinned_by_what_the_module_imports(project, torch_index, tmp_path, function, pin):
    project.write(
        {
            "csrc/answer.c": f"int {function}(void); int answer(void) {{ return {function}(); }}",
            "pyproject.toml": PYPROJECT + '    dependencies = ["torch"]\n',
        }
    )
    extension(project, "libraries=['torch_cpu'], library_dirs=[__import__('torch').__path__[0] + '/lib']")
    # That drops the project's own requirement, and never the pin.
    top = {"index": "other", "wheel": {"drop_requires": ["torch"] if "==" in pin else []}}
    recipe(project, {"python": "3.12", "torch": "2.11"}, top, torch_index=torch_index.parents[1].as_uri())
    project.build()
    assert requirements(project.dist[0]) == [pin]
    assert int(answer(project.dist[0], install(torch_index, tmp_path / "site"))) > 0


def test_a_torch_for_another_cuda_is_refused_before_the_build(project, torch_index):
    extension(project)
    recipe(
        project,
        {"python": "3.12", "torch": "2.11", "cuda": "12.9"},
        {"index": "other"},
        torch_index=torch_index.parents[1].as_uri(),
    )
    result = project.build(status=2)
    assert "its torch was built for CUDA 13.0, but the toolkit is CUDA 12.9" in result.err
    assert "running its backend" not in result.err


def test_packages_come_by_pips_configuration_and_are_stored_once(project, tmp_path):
    name = f"big{project.salt}"
    make_wheel(tmp_path / "links", {f"{name}/data": name.encode()}, platform="any", name=name)
    extension(project)
    recipe(project, {"python": ["3.12", "3.14t"]}, pip=[name])
    assert f"could not install {name}" in project.build(env={"PIP_NO_INDEX": "1"}, status=5).err
    (tmp_path / "pip.conf").write_text(f"[install]\nfind-links =\n  /absent\n  {tmp_path}/links\n")
    project.build(env={"PIP_CONFIG_FILE": tmp_path / "pip.conf", "PIP_FIND_LINKS": ""})
    copies = list(CACHE.glob(f"python/*/{name}/data"))
    assert (len(copies), len({copy.stat().st_ino for copy in copies})) == (2, 1)


@pytest.mark.heavy
def test_the_torch_example(tmp_path):
    folder = shutil.copytree(ROOT / "recipes/torch-extension", tmp_path / "project")
    relctl("build", "--engine", "bwrap", cwd=folder)
    wheels = sorted(folder.glob("dist/*"))
    assert [requirements(wheel)[-1] for wheel in wheels] == ["torch==2.11.*"] * 2 + ["torch==2.14.*"] * 2
    site = tmp_path / "site"
    run("uv", "pip", "install", "--python", sys.executable, "--target", site, wheels[0])
    assert python_in(site, "import tinyconv; print(tinyconv.convolve.__name__)") == "convolve"
