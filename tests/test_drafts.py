"""What `relctl init` finds in a project's switches, workflows, targets, folders and libraries."""

import pytest
from support import KERNEL, PYPROJECT, SETUP_EXTENSION, commit_all, relctl, write
from test_init import init

SCIKIT_BUILD = PYPROJECT.replace("setuptools>=68", "scikit-build-core").replace(
    "setuptools.build_meta", "scikit_build_core.build"
)
TORCH = "from torch.utils.cpp_extension import CUDAExtension\nsetup(ext_modules=[CUDAExtension('a', [])])\n"
WORKFLOW = """
    jobs:
      test:
        strategy: {matrix: {torch: ["2.4", "2.5", "2.6", "2.7", "2.8", "2.9", "2.10"]}}
      wheels:
        strategy:
          matrix:
            python-version: ["3.11", "3.12"]
            torch-version: [1.13.1, 2.9.1, 2.10.0]
            cuda-version: [cpu, cu118, cu126, cu128, cu130]
        steps:
          - run: export TORCH_CUDA_ARCH_LIST="7.0;8.0;9.0+PTX"
"""


def draft(folder, files):
    write(folder, {"pyproject.toml": PYPROJECT, "csrc/kernel.cu": KERNEL, **files})
    return init(folder)


@pytest.mark.parametrize(
    ("code", "env"),
    [
        ('os.getenv("DEMO_KEEP_CUDA_BUILD", "FALSE") == "TRUE"', {"DEMO_KEEP_CUDA_BUILD": "TRUE"}),
        ('int(os.environ.get("BUILD_EXT", "0")) == 1', {"BUILD_EXT": "1"}),
        ('env_flag("DEMO_USE_GPU").lower() in ("yes", "y")', {"DEMO_USE_GPU": "yes"}),
        ('os.getenv("USE_CUDA", "1") == "1"', None),
        ('os.getenv("BUILD_NO_CUDA"), os.getenv("FORCE_ONLY_CUDA"), os.getenv("CUDA_VERSION")', None),
        ('os.environ["USE_CUDA"] = "0"', None),
        ('# os.getenv("USE_CUDA")', None),
    ],
)
def test_a_variable_that_turns_cuda_on(tmp_path, code, env):
    recipe, _ = draft(tmp_path, {"setup.py": f"{SETUP_EXTENSION}\n{code}\n"})
    assert recipe["defaults"].get("env") == env


@pytest.mark.parametrize(
    ("cmake", "defines"),
    [
        ('option(USE_GPU "OpenCL" OFF)\noption(USE_CUDA "CUDA (fast)" OFF)', {"USE_CUDA": "ON"}),
        ('OPTION(\n  DEMO_CUDA_BACKEND\n  "With no default")', {"DEMO_CUDA_BACKEND": "ON"}),
        ('set(COMPUTE_BACKEND "cpu" CACHE STRING "One of (cpu, cuda, hip)")', {"COMPUTE_BACKEND": "cuda"}),
        ('set(WITH_CUDA OFF CACHE BOOL "")', {"WITH_CUDA": "ON"}),
        ('option(USE_CUDA "" ON)\noption(USE_CUDA_LTO "" OFF)\noption(TESTS_WITH_CUDA "" OFF)', {}),
        ('option(DEMO_NATIVE "-march=native" ${DEFAULT})', {"DEMO_NATIVE": "OFF"}),
    ],
)
def test_an_option_of_cmake(tmp_path, cmake, defines):
    recipe, notes = draft(tmp_path, {"pyproject.toml": SCIKIT_BUILD, "CMakeLists.txt": cmake})
    settings = {f"cmake.define.{name}": value for name, value in defines.items()}
    assert recipe["defaults"].get("config_settings", {}) == settings
    assert all(name in notes for name in defines)


@pytest.mark.parametrize(
    ("code", "pip"),
    [
        ("import os, numpy as np\nfrom Cython.Build import cythonize", ["cython", "numpy"]),
        ("\ufeffimport os; import numpy\r\nimport cffi\r", ["cffi", "numpy"]),
        ("import pybind11.setup_helpers", None),
        ("try:\n    import numpy\nexcept ImportError:\n    pass\nimport versioneer  # not, numpy", None),
    ],
)
def test_what_setup_py_imports_and_the_project_does_not_require(tmp_path, code, pip):
    settings = PYPROJECT.replace('"setuptools>=68"', '"setuptools>=68", "PyBind11>=2"')
    recipe, _ = draft(tmp_path, {"pyproject.toml": settings, "setup.py": f"{code}\n{SETUP_EXTENSION}"})
    assert recipe["defaults"].get("pip") == pip


@pytest.mark.parametrize(
    ("flags", "newest"),
    [
        ('["-O3", "-std=c++17"]', "2.13"),
        ('["-std=c++20" if new else "-std=c++17"]', "2.14"),
        ('["-std=c++17", "-fsycl"]', "2.14"),
        ('[]\nif HIP_BUILD:\n\n    flags = ["-std=c++17"]', "2.14"),
        ('[]\nif HIP_BUILD:\n    pass\nelse:\n    flags = ["-std=c++17"]', "2.13"),
        ('[]  # "-std=c++17"', "2.14"),
    ],
)
def test_no_torch_needs_a_later_standard_than_the_builds(tmp_path, flags, newest):
    recipe, notes = draft(tmp_path, {"setup.py": f"{TORCH}flags = {flags}\n"})
    assert recipe["matrix"]["torch"][-1] == newest
    assert ("they need C++20" in notes) == (newest == "2.13")


def test_an_option_of_meson(tmp_path):
    files = {
        "pyproject.toml": PYPROJECT.replace("setuptools.build_meta", "mesonpy"),
        "meson.options": "option('cuda', type: 'feature', value: 'disabled')",
        "meson.build": "project('demo', 'c', 'fortran')\ndependency('fftw3')\ndependency('gsl', required: false)",
    }
    defaults = draft(tmp_path, files)[0]["defaults"]
    assert defaults["config_settings"] == {"setup-args": "-Dcuda=enabled"}
    assert defaults["packages"] == ["fftw", "gfortran"]


def test_cmake_that_setup_py_does_not_run_is_not_read(tmp_path):
    files = {
        "setup.py": SETUP_EXTENSION,
        "CMakeLists.txt": 'option(WITH_CUDA "" OFF)\nfind_package(GSL REQUIRED)',
    }
    assert draft(tmp_path, files)[0]["defaults"] == {"backend": True}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_workflows_matrix_and_targets(tmp_path, newline):
    workflow = WORKFLOW.replace("\n", newline).encode()
    recipe, notes = draft(tmp_path, {"setup.py": TORCH, ".github/workflows/ci.yml": workflow})
    assert recipe["matrix"] == {
        "python": ["3.11", "3.12"],
        "cuda": ["12.8", "13.0"],
        "torch": ["2.9", "2.10"],
        "override": [{"when": {"cuda": "12.8"}, "archs": "7.0;8.0;9.0+PTX"}],
    }
    assert recipe["defaults"]["archs"] == "8.0;9.0+PTX"
    assert "11.8, 12.6" in notes


def test_a_bound_in_a_file_of_requirements(tmp_path):
    files = {
        "pyproject.toml": "",
        "setup.py": TORCH + "read('deps/requirements.txt')",
        "deps/requirements.txt": b"numpy\r\ntorch>=2.2.0,<=2.5.1\r\ntorchvision>=0.20\r\n",
    }
    matrix = draft(tmp_path, files)[0]["matrix"]
    assert (matrix["torch"], matrix["cuda"]) == (["2.4", "2.5"], ["12.4"])


@pytest.mark.parametrize(
    ("code", "keys"),
    [
        ('["arch=compute_80,code=sm_80", "arch=compute_90a,code=sm_90a"]', {"archs": "8.0;9.0a"}),
        ('[f"arch=compute_{n},code=sm_{n}" for n in ("89", "120a")]', {"archs": "8.9;12.0a"}),
        ('[Ext(name=f"demo._{arch}_C", flags=f"arch=compute_{arch}") for arch in archs]', {}),
        (
            '["arch=compute_80,code=sm_80", "arch=compute_90,code=sm_90"]',
            {"archs": "8.0;9.0+PTX", "force_archs": True},
        ),
        ('["-arch=sm_75"]', {"force_archs": True}),
        ("if torch.cuda.is_available(): pass", {"pretend_gpu": True}),
        ("if torch.cuda.is_available() or os.getenv('FORCE_CUDA'): pass", {}),
    ],
)
def test_targets_are_replaced_only_where_no_care_went_into_them(tmp_path, code, keys):
    assert draft(tmp_path, {"setup.py": TORCH + code})[0]["defaults"] == {"backend": True, **keys}


@pytest.mark.parametrize("start", [".", "python"])
def test_a_package_in_a_subfolder(tmp_path, start):
    files = {
        "pyproject.toml": "[tool.ruff]\n",
        "CMakeLists.txt": 'option(USE_CUDA "" OFF)',
        "src/kernel.cu": KERNEL,
        "python/pyproject.toml": SCIKIT_BUILD,
    }
    write(tmp_path, files)
    commit_all(tmp_path)
    recipe, _ = init(tmp_path / start)
    assert (recipe.get("source", "."), recipe["wheel"]["project"]) == (
        {".": ".", "python": ".."}[start],
        "python",
    )
    assert recipe["defaults"]["config_settings"] == {"cmake.define.USE_CUDA": "ON", "cmake.source-dir": ".."}


def test_a_package_that_stands_alone_keeps_its_own_folder(tmp_path):
    setup = SETUP_EXTENSION + "\nhome = os.path.dirname(os.path.dirname(nvcc))"
    write(tmp_path / "demo", {"setup.py": setup, "csrc/kernel.cu": KERNEL})
    commit_all(tmp_path)
    assert "source" not in init(tmp_path / "demo")[0]


def test_targets_in_a_property_or_in_a_variable_of_its_own(tmp_path):
    cmake = "set_property(TARGET demo PROPERTY CUDA_ARCHITECTURES all-major)"
    assert draft(tmp_path / "a", {"pyproject.toml": SCIKIT_BUILD, "CMakeLists.txt": cmake})[0]["defaults"][
        "force_archs"
    ]
    assert (
        "takes its targets from DEMO_CUDA_ARCH"
        in draft(tmp_path / "b", {"setup.py": TORCH + "os.getenv('DEMO_CUDA_ARCH')"})[1]
    )


def test_of_several_packages_none_is_guessed(tmp_path):
    write(tmp_path, {"a/pyproject.toml": SCIKIT_BUILD, "b/pyproject.toml": SCIKIT_BUILD})
    assert "several Python projects: a, b" in relctl("init", cwd=tmp_path, status=2).err


def test_cuda_sources_are_never_left_out_in_silence(tmp_path):
    write(tmp_path, {"pyproject.toml": PYPROJECT, "setup.py": SETUP_EXTENSION, "third_party/x/a.cu": KERNEL})
    recipe, notes = init(tmp_path)
    assert "cuda" not in recipe["matrix"]
    assert "builds no CUDA code" in notes


def test_libraries_and_downloads_that_every_build_needs(tmp_path):
    files = {
        "pyproject.toml": SCIKIT_BUILD
        + '[tool.cibuildwheel]\nbefore-all = "dnf -y install zlib-devel"'.replace("\n", "\n    "),
        "CMakeLists.txt": """
            find_package(Odd REQUIRED)
            include(cmake/deps.cmake)
            if(WITH_IMAGES)
              find_package(PNG REQUIRED)
            endif()""",
        "cmake/deps.cmake": "pkg_check_modules(F REQUIRED IMPORTED_TARGET fftw3f)\nFetchContent_MakeAvailable(fmt)",
    }
    recipe, notes = draft(tmp_path, files)
    assert (recipe["defaults"]["packages"], recipe["defaults"]["network"]) == (["fftw", "zlib"], True)
    assert "asks for Odd" in notes
    assert "cmake/deps.cmake downloads" in notes


def test_rust(tmp_path):
    files = {"pyproject.toml": PYPROJECT.replace("setuptools.build_meta", "maturin"), "Cargo.lock": ""}
    defaults = draft(tmp_path, files)[0]["defaults"]
    assert (defaults["packages"], defaults["downloads"]) == (["rust"], [{"cargo": "Cargo.lock"}])
