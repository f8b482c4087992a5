"""A step of the trial that did not run stops the release."""

import http.server
import json
import os
import shutil
import subprocess
import sys
import threading

import pytest
import yaml
from artifacts import make_library
from browser import serving
from support import CACHE, PYPROJECT, RELCTL, environment, need_engine, need_program, relctl, run
from trials import (
    ASKS_FOR_GPU,
    FAKE_DRIVER,
    NO_GPU,
    as_index,
    dependency,
    helper_sdist,
    only_error,
    pure,
    release,
    unproven,
    verify,
)
from wheel_maker import MODULE, defines

BROKEN = "raise RuntimeError('broken')"
ONLINE = {"PIP_NO_INDEX": 0, "PIP_FIND_LINKS": "", "UV_HTTP_RETRIES": 0}


def with_recipe(c, **top):
    (c.out / "pyproject.toml").write_text(PYPROJECT)
    recipe = {"version": 1, "matrix": {"python": "3.12"}, "require": "none", **top}
    (c.out / "release.yaml").write_text(yaml.safe_dump(recipe))


@pytest.fixture(params=[503, 403, "refused"])
def failing_index(request):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(request.param)

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        if request.param == "refused":
            server.server_close()
        else:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://me:madeup-login@127.0.0.1:{server.server_port}/madeup-path/simple"
        if request.param != "refused":
            server.shutdown()


def test_an_index_that_fails(c, failing_index):
    pure(c, "dist", BROKEN, requires=["helper"])
    result = verify(c, "dist", status=5, PIP_INDEX_URL=failing_index, **ONLINE)
    assert (only_error(result)["rule"], only_error(result)["path"]) == ("untried", "install")
    assert "madeup" not in result.text


@pytest.mark.parametrize(
    "requirements", [["helper==1.61"], ["absent"], ["old"], ["other", "helper>=2"], ["helper>=2,<1"]]
)
def test_requirements_that_cannot_be_met(c, requirements):
    dependency(c, "helper", "1.0")
    dependency(c, "helper", "2.0")
    helper_sdist(c.out / "index", "1.5", metadata_version="2.2")  # uv then speaks of "no usable wheels".
    dependency(c, "other", "1.0", requires=["helper<2"])
    c.wheel("index", {"old.py": ""}, "cp39-cp39-manylinux_2_28_x86_64", "old")
    pure(c, "dist", BROKEN, requires=requirements)
    assert verify(c, "dist", status=1).rules() == {"dependency"}


@pytest.mark.parametrize("engine", ["bwrap", "docker", "podman"])
def test_a_dependency_with_only_an_sdist_is_built_in_a_builder(c, engine):
    need_engine(engine)
    dependency(c, "helper", "1.0")  # pip would not fall back on this.
    compiles = "subprocess.run('echo int answer = 42\\\\; | gcc -shared -xc - -o helper_lib.so', shell=True, check=True)"
    helper_sdist(c.out / "index", "2.0", f"assert not pathlib.Path('{c.out}').exists(); {compiles}")
    uses = (
        "import ctypes, helper; ctypes.c_int.in_dll(ctypes.CDLL(helper.__file__[:-3] + '_lib.so'), 'answer')"
    )
    pure(c, "sound", uses, requires=["helper"])
    pure(c, "faulty", BROKEN, requires=["helper"])
    assert verify(c, "sound", engine=engine).artifact["trials"][0]["packages"]["helper"] == "2.0"
    assert verify(c, "faulty", status=1, engine=engine).rules() == {"import"}


@pytest.mark.parametrize("metadata_version", ["2.1", "2.2"])
def test_an_sdist_that_does_not_build(c, metadata_version):
    helper_sdist(c.out / "index", "1.0", "raise SystemExit('mpi.h is missing')", metadata_version)
    pure(c, "dist", "", requires=["helper"])
    finding = only_error(verify(c, "dist", status=1))
    assert finding["rule"] == "dependency" and "mpi.h is missing" in finding["output"]


def test_a_published_sdist(c):
    pure(c, "dist", "import contexttimer", requires=["contexttimer"])
    assert "contexttimer" in verify(c, "dist", PIP_NO_INDEX=0).artifact["trials"][0]["packages"]


def test_assemble_with_no_engine_and_the_two_ways_past(project):
    project.write({"src/demo/__init__.py": BROKEN})
    project.write(
        {
            "csrc/a.c": "int a;",
            "setup.py": "from setuptools import *\nsetup(ext_modules=[Extension('demo.a', ['csrc/a.c'])])",
        }
    )
    recipe = {"version": 1, "matrix": {"python": "3.12"}, "defaults": {"env": {"SALT": project.salt}}}
    for waivers, status in ([], 5), ([{"rule": "untried", "path": "install", "reason": "no engine"}], 0):
        project.write({"release.yaml": yaml.safe_dump({**recipe, "waive": waivers})})
        project.build("--core", "main")
        result = project.relctl(
            "assemble", "--engine", "podman", status=status, env={"PATH": sys.prefix + "/bin"}
        )
        assert bool(project.dist) == (status == 0)
        assert ("passed, 1 warning, not tried" if waivers else "podman is not installed") in result.out
    assert "passed, not tried" in project.assemble("--no-test").out


def test_a_full_disk(c, tmp_path):
    need_program("unshare")
    pure(c, "dist", BROKEN, {"demo/data": os.urandom(4 << 20)})
    verify(c, "dist", status=1)
    small = tmp_path / "cache"
    small.mkdir()
    for section in "builders", "tools", "loads":
        (small / section).symlink_to(CACHE / section)
    script = 'mkdir "$0/work" && mount -t tmpfs -o size=2m none "$0/work" && exec "$@"'
    command = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        script,
        small,
        RELCTL,
        "verify",
        c.out / "dist",
        "--engine",
        "bwrap",
    ]
    done = subprocess.run(
        command, env=environment(RELCTL_CACHE_DIR=small), capture_output=True, text=True, cwd=c.out
    )
    assert done.returncode == 5 and "error[untried]" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize(
    "code",
    [
        "gpu_count()  # needs a GPU",
        "from os import find_nvcc",
        "raise RuntimeError('No CUDA GPUs are available')",
        "raise ImportError('libcublas.so.12: cannot open shared object file')",
        ASKS_FOR_GPU + "count = gpu_count()",
        ASKS_FOR_GPU + "import decimal\nraise RuntimeError('the table is too short')",
        ASKS_FOR_GPU
        + "print('no GPU, so using the CPU')\nif __name__:\n    raise RuntimeError('registered twice')",
        "import sys\n" + ASKS_FOR_GPU + "sys.exit('table.json is missing')",
        ASKS_FOR_GPU + "raise RuntimeError('the CUDA kernels are missing')",
        ASKS_FOR_GPU + "try: from . import _gone\nexcept ImportError: raise RuntimeError('no GPU')",
        ASKS_FOR_GPU + "open(__path__[0] + '/gpus.json')",
        ASKS_FOR_GPU + "assert __name__ == 'other', 'the extension is out of date'",
        ASKS_FOR_GPU + "if __name__:\n    raise RuntimeError('tables.bin is missing')",
        "import json\n" + ASKS_FOR_GPU + "json.loads('{')",
        ASKS_FOR_GPU + "assert has_gpu\nimport undeclared",
    ],
)
def test_no_message_is_an_excuse(c, code):
    pure(c, "dist", code)
    assert verify(c, "dist", status=1).rules() == {"import"}


def test_the_report_counts_failed_imports_and_says_why_a_module_is_optional(c):
    pure(c, "dist", "", {"demo/plot.py": "import absent", "demo/bad.py": "1 / 0"})
    text = relctl("verify", c.out / "dist", "--engine", "bwrap", cwd=c.out, env=NO_GPU, status=1).out
    assert "installed, only 1 of 2 imports; taken to be optional: demo/plot.py (it needs absent)" in text


def test_a_missing_module_is_found_though_the_package_needs_a_gpu(c):
    pure(c, "dist", ASKS_FOR_GPU + "assert has_gpu", {"demo/io.py": "from ._gone import x"})
    assert only_error(verify(c, "dist", status=1))["path"] == "demo/io.py"


def test_a_dependency_that_looks_for_the_driver_as_it_loads_is_no_excuse(c):
    looks = '#include <dlfcn.h>\n__attribute__((constructor)) static void f(void) { dlopen("libcuda.so.1", RTLD_NOW); }'
    files = {"blas/__init__.py": "import ctypes; ctypes.CDLL(__path__[0] + '/libblas.so')"}
    c.stand_in("blas", "1.0", files | {"blas/libblas.so": c.library("libblas.so", looks, flags=["-ldl"])})
    pure(c, "dist", "import blas\n" + BROKEN, requires=["blas"])
    assert verify(c, "dist", status=1).rules() == {"import"}


@pytest.mark.parametrize(
    "code",
    [
        ASKS_FOR_GPU + "if not has_gpu:\n    raise RuntimeError('nein')",
        ASKS_FOR_GPU + "import decimal\nassert has_gpu",
        "import shutil\nif not shutil.which('nvidia-smi'): raise SystemExit('nein')",
        ASKS_FOR_GPU
        + "ok = has_gpu\nimport decimal\nif not ok:\n    print('this needs a GPU')\n    raise SystemExit(1)",
        "import subprocess; subprocess.run(['nvidia-smi'])",
        "import os\nfound = os.path.exists('/dev/nv' + 'idia0')\nif not found:\n    raise OSError('nein')",
        "import os, sys\ndef stop(): sys.exit(3)\nif not os.path.exists('/dev/nv' + 'idia0'): stop()",
    ],
)
def test_what_needs_a_gpu_is_unproven_in_every_format_and_never_cached(c, code):
    pure(c, "dist", code)
    for _ in range(2):
        result = verify(c, "dist", "--command", "false")
        assert result.artifact["verdict"] == "passed, unproven without a GPU"
        assert "its tests pass" in unproven(result) and not result.artifact["trials"][0]["cached"]
    arguments = ["verify", c.out / "dist", "--engine", "bwrap"]
    assert "passed, unproven without a GPU" in relctl(*arguments, cwd=c.out, env=NO_GPU).out.splitlines()[0]
    strict = relctl(*arguments, "--strict", cwd=c.out, env=NO_GPU, status=1).out
    assert "failed, unproven without a GPU" in strict and "passed" not in strict


def test_the_log_and_the_page_of_a_release_say_what_is_unproven(project, tmp_path):
    project.write({"src/demo/__init__.py": ASKS_FOR_GPU + "assert has_gpu"})
    summary = tmp_path / "summary.md"
    log = project.build("--format", "github", env={**NO_GPU, "GITHUB_STEP_SUMMARY": summary}).out
    assert "passed, unproven without a GPU" in log and "unproven: that demo can be loaded" in log
    assert "passed, unproven without a GPU" in summary.read_text()
    assert (
        "passed, 1 with something unproven</span></h1>" in project.build("--format", "html", env=NO_GPU).out
    )


def test_beside_a_gpu_such_an_import_is_settled(c, tmp_path):
    driver = {
        "LD_LIBRARY_PATH": make_library(tmp_path / "driver/libcuda.so.1", FAKE_DRIVER % (13000, 9)).parent
    }
    pure(c, "sound", ASKS_FOR_GPU + "assert has_gpu")
    pure(c, "faulty", ASKS_FOR_GPU + BROKEN)
    assert verify(c, "sound", **driver).artifact["verdict"] == "passed"
    assert verify(c, "faulty", status=1, **driver).rules() == {"import"}


def test_require_gpu_asks_it_of_every_wheel(c, tmp_path, cuda_library):
    for name, targets in ("demo", "90:sm_90"), ("other", "80:sm_80"):
        files = {f"{name}/__init__.py": "", f"{name}/libprobe.so": cuda_library(targets).read_bytes()}
        c.wheel("dist", files, "py3-none-manylinux_2_28_x86_64", name)
    driver = {
        "LD_LIBRARY_PATH": make_library(tmp_path / "driver/libcuda.so.1", FAKE_DRIVER % (13000, 9)).parent
    }
    result = verify(c, "dist", "--require-gpu", "--command", "true", status=5, **driver)
    assert "no core of other-1.0" in result.err


def test_tests_that_could_not_be_installed_are_no_pass(c):
    pure(c, "dist", f"# {c.out}")
    with_recipe(c, test={"requires": ["runner"], "command": "false"})
    with serving(c.out / "index") as (address, _):
        pass
    verify(c, "dist", status=5, PIP_INDEX_URL=address, **ONLINE)
    assert verify(c, "dist", status=1).rules() == {"test"}
    dependency(c, "runner", "1.0")
    assert "failed with status 1" in only_error(verify(c, "dist", status=1))["message"]


def test_a_waived_failure_does_not_spare_the_tests(c):
    pure(c, "dist", "", {"demo/old.py": BROKEN})
    with_recipe(
        c, test={"command": "false"}, waive=[{"rule": "import", "path": "demo/old.py", "reason": "dead"}]
    )
    assert verify(c, "dist", status=1).rules() == {"test"}


def test_a_pass_belongs_to_the_program_that_gave_it(c, tmp_path):
    pure(c, "dist", f"# {c.out}")
    other = shutil.copy(RELCTL, tmp_path / "relctl")
    (tmp_path / "helpers").symlink_to(RELCTL.parent / "helpers")
    with open(other, "ab") as program:
        program.write(b"another build")

    def was_cached(program):
        command = [program, "verify", c.out / "dist", "--engine", "bwrap", "--format", "json"]
        answer = subprocess.run(command, env=environment(), cwd=c.out, capture_output=True, check=True).stdout
        return json.loads(answer)["artifacts"][0]["trials"][0]["cached"]

    assert [was_cached(each) for each in (RELCTL, RELCTL, other)] == [False, True, False]


def test_the_oldest_processor_with_no_qemu_installed(c, tmp_path):
    need_program("apt-get")
    avx = '__attribute__((constructor)) static void f(void) { __asm__("vzeroupper"); }\n' + defines("compute")
    c.wheel("dist", {MODULE: c.module(avx)})
    assert not shutil.which("qemu-x86_64")
    assert only_error(verify(c, "dist", status=1))["rule"] == "isa-level"
    without = tmp_path / "cache"
    (without / "tools").mkdir(parents=True)
    (without / "builders").symlink_to(CACHE / "builders")
    (without / "loads").symlink_to(CACHE / "loads")
    finding = only_error(verify(c, "dist", status=5, RELCTL_CACHE_DIR=without, PATH=sys.prefix + "/bin"))
    assert (finding["path"], "qemu-user" in finding["hint"]) == ("oldest-processor", True)


def test_the_machines_own_qemu_is_used(c, tmp_path):
    qemu = need_program("qemu-x86_64", lend=False)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/qemu-x86_64").symlink_to(qemu)
    c.wheel("dist", {MODULE: c.module()})
    result = verify(c, "dist", "--no-cache", PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
    assert "again on an x86-64 processor without SSE4" in result.artifact["trials"][0]["passed"]


def test_a_wheel_for_another_machine_is_never_called_tried(c):
    c.wheel("alone", {}, "cp312-cp312-macosx_11_0_arm64")
    assert verify(c, "alone", status=5).rules() == {"untried"}


def test_a_package_that_needs_what_only_its_users_have(c):
    c.library("libmpi.so.40", defines("MPI_Init"))
    source = "int MPI_Init(void);\nint compute(void) { return 42 + MPI_Init(); }"
    c.wheel("dist", {MODULE: c.module(source, flags=["-l:libmpi.so.40"])})
    with_recipe(c, wheel={"external": ["libmpi.so.*"]})
    finding = only_error(verify(c, "dist", status=5))
    assert finding["path"] == "import" and "libmpi.so.40" in finding["message"]


def test_a_toolkit_that_is_left_to_users_comes_from_nvidias_wheels(c):
    c.cudart(13)
    source = "int cudaGetLastError(void);\nint compute(void) { return 42 + cudaGetLastError(); }"
    module = c.module(source, flags=["-l:libcudart.so.13"])
    c.wheel("sound", {MODULE: module})
    c.wheel("faulty", {MODULE: module, "demo/__init__.py": "from ._core import anwser"})
    assert "2 imports" in verify(c, "sound").artifact["trials"][0]["passed"]
    assert verify(c, "faulty", status=1).rules() == {"import"}


@pytest.mark.parametrize("setting", ["PIP_EXTRA_INDEX_URL", "UV_INDEX", "uv.toml", "PIP_FIND_LINKS"])
def test_a_wheel_for_pypi_gets_only_what_pypi_has(c, setting):
    c.wheel("private", {"inhouse.py": ""}, "py3-none-any", "inhouse")
    c.wheel("public", {"helper.py": ""}, "py3-none-any", "helper")
    pure(c, "dist", "import inhouse, helper", requires=["inhouse", "helper"])
    with serving(c.out) as (address, _):
        private, public = (f"{address}/{name}{as_index(c.out / name)}" for name in ("private", "public"))
        variables = ONLINE | {"PIP_INDEX_URL": public}
        if setting == "uv.toml":
            (c.out / "uv").mkdir()
            indexes = f"[[index]]\nurl = '{private}'\n[[index]]\nurl = '{public}'\ndefault = true\n"
            (c.out / "uv/uv.toml").write_text(indexes)
            variables = ONLINE | {"XDG_CONFIG_HOME": c.out}
        else:
            variables[setting] = c.out / "private" if setting == "PIP_FIND_LINKS" else private
        with_recipe(c, index="other")
        verify(c, "dist", **variables)
        with_recipe(c, index="pypi")
        assert "inhouse was not found" in only_error(verify(c, "dist", status=1, **variables))["message"]
        verify(c, "dist", "--find-links", c.out / "private", **variables)


@pytest.mark.parametrize(
    ("engine", "size"), [("bwrap", 1), ("bwrap", 9 << 20), ("docker", 9 << 20), ("host", 9 << 20)]
)
def test_a_test_cannot_change_the_store(c, engine, size):
    if engine != "host":
        need_engine(engine)
    name = f"dep{os.urandom(4).hex()}"
    dependency(c, name, "1.0", "#" * size + "\n")
    pure(c, "first", f"import {name}", requires=[name])
    pure(c, "second", f"from {name} import NEW", requires=[name])
    alters = f"python -c \"import {name}; open({name}.__file__, 'a').write('NEW = 2')\" || true"
    with serving(c.out / "index") as (address, _):
        variables = ONLINE | {"PIP_INDEX_URL": address + as_index(c.out / "index")}
        flags = ["--engine", engine, "--no-cache"]
        relctl("verify", "first", *flags, "--command", alters, cwd=c.out, env=variables)
        relctl("verify", "second", *flags, cwd=c.out, env=variables, status=1)


def test_a_test_that_prints_without_end(project):
    project.recipe(test={"command": "yes " + "x" * 999, "timeout": "3 s"})
    release(project, "--no-test")
    # A child of this process would start with its peak.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss << 10)"
    )
    command = [sys.executable, "-c", measure, RELCTL, "build", "--engine", "bwrap"]
    said = run(*command, cwd=project.root, env=environment())
    peak = int(said.split()[-1])
    assert "ran out of time" in said and len(said) < 10000 and peak < 400 << 20
    assert os.path.getsize(said.split("log is ")[1].split()[0]) < 9 << 20
