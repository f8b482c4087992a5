"""What a project's first build finds out early, and how it fails."""

from pathlib import Path

import pytest
from artifacts import make_sdist, make_wheel
from support import KERNEL, PYPROJECT, SETUP_EXTENSION, Project, commit_all
from test_downloads import command_core

from bench import small_torch

SETUP = """
import os, setuptools
setuptools.setup(
    name="demo", version="2.5", package_dir={"": "src"}, packages=["demo"], install_requires=%s,
    ext_modules=[setuptools.Extension("demo.fast", ["csrc/answer.c"])],
)
"""
CUDA_API = """
def unavailable(*_):
    raise RuntimeError("Found no NVIDIA driver on your system")
get_device_capability = current_device = unavailable
def is_available():
    return False
def seen_by_torch():
    from torch import cuda
    return cuda.is_available()
"""


def backend(project, matrix=None, **keys):
    defaults = {"env": {"SALT": project.salt}, **keys}
    recipe = {"version": 1, "matrix": matrix or {"python": "3.12"}, "defaults": defaults, "index": "other"}
    project.write({"release.yaml": str(recipe)})


def error_of(project, status=3):
    return project.build(status=status).err.partition("\nerror: ")[2]


def test_plan_shows_what_the_backend_said_before_it_compiled(project):
    # The cache knows a project by its folder and these files, and outlasts a run of the tests.
    project.write(
        {"pyproject.toml": f"# {project.salt}", "setup.py": SETUP % "['six']", "csrc/answer.c": "#error no"}
    )
    backend(project)
    assert "*-*-cp312" in project.relctl("plan").out
    project.build(status=3)
    shown = project.relctl("plan").out
    assert "demo-2.5-cp312" in shown
    assert "required six" in shown
    project.write({"setup.py": SETUP % "[]"})
    assert "*-*-cp312" in project.relctl("plan").out


@pytest.mark.parametrize("is_static", [True, False])
def test_a_bound_that_excludes_a_cell_stops_the_run_before_it_compiles(project, tmp_path, is_static):
    bound = ["torch<1; python_version < '3'", "torch<2.12"]
    static = PYPROJECT + f"    dependencies = {bound}\n"
    project.write({"pyproject.toml": static if is_static else "", "setup.py": SETUP % bound})
    index = small_torch.make_index(tmp_path / "torches", "13.0", {"2.11": {}, "2.14": {}})
    backend(project, {"python": "3.12", "torch": ["2.11", "2.14"]}, torch_index=index)
    told = project.build(status=2).err
    assert "demo requires torch<2.12, which rules out torch2.14" in told
    assert "running its backend" not in told


def test_the_projects_setuptools_wins_over_that_of_torch(project, tmp_path):
    check = "import setuptools\nassert int(setuptools.__version__.split('.')[0]) < 75"
    settings = PYPROJECT.replace("setuptools>=68", "setuptools>=68,<75")
    project.write({"pyproject.toml": settings, "setup.py": f"{check}\n{SETUP_EXTENSION}"})
    index = small_torch.make_index(
        tmp_path / "torches", "13.0", {"2.14": {}}, "Requires-Dist: setuptools>=77\n"
    )
    backend(project, {"python": "3.12", "torch": "2.14"}, torch_index=index)
    assert "the build uses the project's" in project.build("--core", "*").err


def test_a_requirement_whose_sdist_does_not_build_is_named(project, tmp_path):
    make_sdist(tmp_path, {"setup.py": b"raise SystemExit('no compiler')"}, name="odd_tool-1.0")
    backend(project, pip=["odd-tool"])
    told = project.build(status=5, env={"UV_FIND_LINKS": tmp_path}).err
    assert "the build requires odd-tool==1.0, which has no wheel" in told and "no compiler" in told
    make_wheel(tmp_path, {"odd_tool.py": b""}, platform="any", name="odd_tool")
    project.write({"setup.py": f"import odd_tool\n{SETUP_EXTENSION}"})
    project.build("--core", "*", env={"UV_FIND_LINKS": tmp_path})


def test_a_project_may_require_the_torch_that_builds_it(project, tmp_path):
    project.write(
        {
            "pyproject.toml": "",
            "setup.py": "import torch.version\n"
            + SETUP % "['torch==' + torch.version.__version__[:4] + '.*']",
        }
    )
    index = small_torch.make_index(tmp_path / "torches", "13.0", {"2.11": {}, "2.14": {}})
    backend(project, {"python": "3.12", "torch": ["2.11", "2.14"]}, torch_index=index)
    project.build("--core", "torch2.11", "--core", "torch2.14")


@pytest.mark.parametrize("others", ["", "setuptools.Extension('demo.plain', ['csrc/answer.c'])"])
def test_a_build_with_no_kernel_names_its_switch(project, others):
    setup = f"import os, setuptools\nos.getenv('DEMO_WITH_CUDA', '0') == '1'\nsetuptools.setup(ext_modules=[{others}])"
    project.write({"setup.py": setup, "csrc/kernel.cu": KERNEL})
    backend(project, {"python": "3.12", "cuda": "13.0"})
    told = project.build(status=1 if others else 3).text
    assert 'DEMO_WITH_CUDA in setup.py is off: set `env: {DEMO_WITH_CUDA: "1"}`' in told


@pytest.mark.parametrize("pretends", [False, True])
def test_a_build_that_asks_torch_for_a_gpu_is_told_of_its_targets(project, pretends):
    script = f"""
        import getpass, torch
        assert torch.cuda.get_device_capability(torch.cuda.current_device()) == (9, 0)
        assert torch.cuda.get_device_capability("cuda:1") == (8, 0)
        assert (torch.cuda.is_available(), torch.cuda.seen_by_torch()) == ({pretends}, False)
        assert getpass.getuser()
    """
    project.write(
        {
            "torch/__init__.py": "from . import cuda",
            "torch/cuda.py": CUDA_API,
            "ask.py": script,
            "kernel.cu": KERNEL,
        }
    )
    command = "python ask.py && nvcc $RELCTL_GENCODE -shared -Xcompiler=-fPIC kernel.cu -o libdemo.so"
    command_core(project, command, python="3.12", cuda="13.0", archs="8.0;9.0+PTX", pretend_gpu=pretends)
    project.build("--core", "cpu")


def test_a_failure_is_shown_once_with_its_cells_and_its_own_lines(project):
    noise = "seq 1000; $CC -c csrc/answer.c || { seq 2000 3000; exit 1; }"
    project.write({"csrc/answer.c": "int answer(void) { return undeclared; }"})
    core = {"command": noise, "outputs": ["libdemo.so"]}
    project.recipe({"one": core, "two": core, "other": {**core, "command": "echo another cause; false"}})
    log = project.build(status=3).err
    errors = log.split("\nerror: ")[1:]
    assert len(errors) == 2
    assert "the same failure in two" in errors[0]
    assert "error: 'undeclared' undeclared" in errors[0]
    assert len(errors[0].splitlines()) < 30
    assert "hint" not in errors[0] + errors[1]
    assert log.count("'undeclared' undeclared") == 2


@pytest.mark.parametrize(
    ("command", "hint"),
    [
        ("echo '#include <fftw3.h>' | $CC -E -", "add `fftw` to `packages`"),
        ("$CC csrc/answer.c -shared -lgsl", "add `gsl` to `packages`"),
        ("pkg-config --libs hdf5", "add `hdf5` to `packages`"),
        (
            "echo '#error C++20 or later compatible compiler is required to use ATen.' | $CC -E -",
            "this torch needs C++20",
        ),
        ("cargo build", "add `rust` to `packages`"),
        ("git clone https://example.invalid/dep.git", "list https://example.invalid/dep.git in `downloads`"),
        ("echo '#include \"made.h\"' | $CC -Icsrc -E -", "git ignores csrc/made.h"),
    ],
)
def test_each_cause_has_its_own_hint(tmp_path, command, hint):
    project = Project(tmp_path)
    project.write({".gitignore": "made.h", "csrc/made.h": ""})
    command_core(project, command)
    commit_all(project.root)
    assert hint in error_of(project)


def test_a_build_links_the_driver_as_in_nvidias_images(project):
    project.write(
        {"driver.c": "int cuInit(int); int answer(void) { return cuInit(0); }", "kernel.cu": KERNEL}
    )
    link = "$CC -shared -fPIC driver.c kernel.o -lcuda -o libdemo.so -L$CUDA_HOME/lib64 -lcudart_static -lstdc++ -ldl -lrt -lpthread"
    command_core(
        project, f"nvcc $RELCTL_GENCODE -Xcompiler=-fPIC -c kernel.cu && {link}", cuda="13.0", archs="9.0+PTX"
    )
    project.build("--core", "cpu")
    assert b"libcuda.so.1" in project.core().read_bytes()


def test_programs_find_the_headers_and_libraries_of_packages(project):
    project.write({"main.c": "#include <gmp.h>\nint main(void) { return gmp_version[0] < '6'; }"})
    command = "$CC main.c -lgmp -o main && ./main && $CC -shared -fPIC csrc/answer.c $(pkg-config --cflags gmp) -o libdemo.so"
    command_core(project, command, packages=["gmp"])
    listed = Path.home() / ".conda/environments.txt"
    before = listed.read_text() if listed.exists() else ""
    project.build("--core", "cpu")
    assert project.answer() == 42
    assert "opt/builder" not in (listed.read_text() if listed.exists() else "").removeprefix(before)


@pytest.mark.heavy
def test_fortran_under_meson(project):
    meson = """
        project('demo', 'fortran')
        shared_library('sums', 'sums.f90', install: true, install_dir: import('python').find_installation(pure: false).get_install_dir() / 'demo')
    """
    fortran = "subroutine hello() bind(c)\nprint *, 'hello'\nend subroutine\n"
    settings = PYPROJECT.replace("setuptools>=68", "meson-python").replace("setuptools.build_meta", "mesonpy")
    project.write(
        {
            "pyproject.toml": settings + "    requires-python = '==3.12.*'",
            "meson.build": meson,
            "sums.f90": fortran,
        }
    )
    project.relctl("init", "--force")
    assert "libgfortran" in project.build().out
