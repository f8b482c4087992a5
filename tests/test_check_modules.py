"""Files that are meant to be modules, and what they lean on. Python's own import is the oracle."""

import os
import subprocess
import sys

import pytest
from artifacts import install
from support import check, run
from wheel_maker import CU13, MODULE, PLATFORM, Case, calls, defines, rpath


@pytest.fixture
def c(tmp_path):
    return Case(tmp_path, tmp_path)


def imports(folder):
    site = install(next(folder.glob("*.whl")), folder.parent / f"site-{folder.name}")
    done = subprocess.run(
        [sys.executable, "-c", "import demo"],
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
    )
    return done.returncode == 0


@pytest.mark.parametrize("content", ["empty", "pointer", "debug"])
def test_a_module_that_is_no_library(c, content):
    c.out.joinpath("whole.so").write_bytes(c.module())
    run("objcopy", "--only-keep-debug", c.out / "whole.so", c.out / "debug.so")
    files = {
        "empty": b"",
        "pointer": b"version https://git-lfs.github.com/spec/v1\n",
        "debug": (c.out / "debug.so").read_bytes(),
    }
    c.wheel("dist", {MODULE: files[content]})
    assert not imports(c.out / "dist")
    assert check(c.out / "dist").rules() == {"python-abi"}


@pytest.mark.parametrize(
    "name",
    [
        "_core.cpython-312-aarch64-linux-gnu.so",
        "_core.cpython-312-x86_64-linux-musl.so",
        "_core.pyd",
        "_core.so.1",
        "lib_core.so",
    ],
)
def test_a_name_that_import_does_not_look_for(c, name):
    module = c.module()
    c.wheel("alone", {f"demo/{name}": module})
    c.wheel("beside", {f"demo/{name}": module, MODULE: module})
    assert not imports(c.out / "alone") and imports(c.out / "beside")
    assert check(c.out / "alone").rules() == {"python-abi"}
    assert check(c.out / "beside").rules() == set()


@pytest.mark.parametrize(("abi", "fields"), [("cp312m", []), ("cp312", ["Requires-Python: >=3.13"])])
def test_tags_that_no_python_takes(c, abi, fields):
    c.wheel("dist", {MODULE: c.module()}, f"cp312-{abi}-{PLATFORM}", fields=fields)
    pip = [sys.executable, "-m", "pip", "install", "--dry-run", "--no-index", *c.out.glob("dist/*")]
    assert subprocess.run(pip, capture_output=True).returncode != 0
    assert check(c.out / "dist").rules() == {"python-abi"}


def test_a_link_that_became_a_text_file(c):
    library = c.library("libhelp.so.1", defines("help"))
    module = c.module(calls("help"), flags=["-l:libhelp.so.1", rpath("demo")])
    c.wheel("dist", {MODULE: module, "demo/libhelp.so.1": "libhelp.so.1.0", "demo/libhelp.so.1.0": library})
    assert not imports(c.out / "dist")
    assert "is no library" in check(c.out / "dist").findings("error")[0]["message"]


def test_what_only_a_preload_could_supply(c):
    library = c.library("libhelp.so", defines("help"))
    files = {MODULE: c.module(calls("help")), "demo/libhelp.so": library}
    c.wheel("comment", {**files, "demo/load.py": "# We once used RTLD_GLOBAL."})
    c.wheel("code", {**files, "demo/load.py": "import os; MODE = os.RTLD_GLOBAL"})
    assert check(c.out / "comment").rules() == {"undefined-symbol"}
    assert "finds help" in check(c.out / "code").artifact["unproven"][0]["what"]


def test_avx_with_only_narrow_vectors(c):
    source = "typedef int V __attribute__((vector_size(16))); void set(V *p) { *p = (V){1, 2, 3, 4}; }"
    for name, flags in ("plain", []), ("avx", ["-mavx"]):
        c.wheel(
            name,
            {MODULE: c.module(), "demo/libset.so": c.library("libset.so", source, cflags=["-O2", *flags])},
        )
        assert ("isa-level" in check(c.out / name).rules("warning")) == bool(flags)


def test_a_runtime_that_a_module_needs_through_a_library(c):
    c.cudart(13)
    for name, folder in ("sound", CU13), ("faulty", "nvidia/cuda_runtime/lib"):
        code = calls("cudaGetLastError").replace("compute", "help")
        library = c.library("libhelp.so", code, flags=["-l:libcudart.so.13", rpath(folder)])
        module = c.module(calls("help"), flags=["-l:libhelp.so", rpath("demo")])
        files = {MODULE: module, "demo/libhelp.so": library}
        c.wheel(name, files, requires=["nvidia-cuda-runtime>=13,<14"])
        c.wheel(f"{name}-both", files, requires=["nvidia-cuda-runtime>=13,<14", "nvidia-cuda-runtime-cu12"])
    assert check(c.out / "faulty").rules() == {"dependency"}
    assert check(c.out / "sound").findings() == []
    (warning,) = check(c.out / "sound-both").findings()
    assert "nvidia-cuda-runtime-cu12 beside" in warning["message"]
