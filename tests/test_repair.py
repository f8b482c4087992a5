"""`repair`: vendoring and retagging."""

import json
import re

import pytest
from artifacts import install, library_needing, make_library, make_wheel, members, python_in
from support import check, in_builder, relctl, run

LINUX = {"platform": "linux_x86_64"}


def repair(wheel, *arguments, status=0, search=""):
    out = wheel.parent / "out"
    result = relctl("repair", wheel, "-w", out, *arguments, status=status, env={"LD_LIBRARY_PATH": search})
    assert (status == 0) == out.exists()
    return next(out.iterdir()) if status == 0 else result


def test_a_chain_is_vendored_under_hashed_names(tmp_path):
    middle = library_needing(
        tmp_path / "libs", "libinner.so.2", "INNER_1", flags=["-Wl,-rpath,$ORIGIN/outside"]
    )
    top = make_library(
        tmp_path / "libtop.so",
        "int answer(void); int top(void) { return answer() + 1; }",
        [middle, "-Wl,-rpath,/build", "-Wl,-rpath,$ORIGIN/kept"],
    )
    repaired = repair(
        make_wheel(tmp_path, {"demo/libtop.so": top}, **LINUX),
        "--plat",
        "manylinux_2_28_x86_64",
        search=middle.parent,
    )
    assert "manylinux_2_28_x86_64" in repaired.name
    vendored = [
        re.sub("-[0-9a-f]{8}", "-HASH", name) for name in members(repaired) if name.startswith("demo.libs")
    ]
    assert vendored == ["demo.libs/libinner-HASH.so.2", "demo.libs/libuser-HASH.so"]
    assert check(repaired).findings() == []
    assert "manylinux" in run("auditwheel", "show", repaired)
    site = install(repaired, tmp_path / "site")
    assert python_in(site, f"import ctypes; print(ctypes.CDLL('{site}/demo/libtop.so').top())") == "8"
    assert (
        run("patchelf", "--print-rpath", site / "demo/libtop.so").strip()
        == "$ORIGIN/kept:$ORIGIN/../demo.libs"
    )
    sbom = json.loads(members(repaired)["demo-1.0.dist-info/sboms/relctl.cdx.json"])
    assert [each["name"] for each in sbom["components"]] == ["libuser.so", "libinner.so.2"]


def test_libgomp_loads_on_glibc_2_28_where_it_is_absent(tmp_path, builder):
    root = builder(None)
    (tmp_path / "omp.c").write_text("#include <omp.h>\nint threads(void) { return omp_get_max_threads(); }")
    in_builder(root, tmp_path, "gcc", "-shared", "-fPIC", "-fopenmp", "omp.c", "-o", "libomp_user.so")
    with pytest.raises(AssertionError, match="libgomp"):
        in_builder(root, tmp_path, "load-library", "./libomp_user.so")
    repaired = repair(
        make_wheel(tmp_path, {"demo/lib.so": tmp_path / "libomp_user.so"}, **LINUX),
        search=root / "opt/builder/lib",
    )
    in_builder(root, install(repaired, tmp_path / "site"), "load-library", "demo/lib.so")


def test_the_driver_and_what_is_excluded_stay_outside(tmp_path):
    files = {
        f"demo/{index}.so": library_needing(tmp_path / str(index), name, symbol=symbol)
        for index, (name, symbol) in enumerate(
            [("libcuda.so.1", "cuInit"), ("libcublas.so.12", "cublasInit")]
        )
    }
    search = f"{tmp_path}/0/outside:{tmp_path}/1/outside"
    repaired = repair(
        make_wheel(tmp_path, files, **LINUX),
        "--exclude",
        "libcublas*",
        "--include",
        "libcuda*",
        search=search,
    )
    assert not any(".libs" in name for name in members(repaired))
    assert check(repaired).artifact["binaries"][1]["search_path"] == [
        "$ORIGIN/../nvidia/cublas/lib",
        "$ORIGIN/../nvidia/cu13/lib",
    ]


def test_the_tag_allows_the_libraries_that_stay_outside(tmp_path):
    wheel = make_wheel(
        tmp_path, {"demo/lib.so": library_needing(tmp_path, "libmvec.so.1", symbol="_ZGVbN2v_sin")}, **LINUX
    )
    assert repair(wheel).name == "demo-1.0-py3-none-manylinux_2_24_x86_64.whl"


def test_gpu_code_survives_patching(tmp_path, cuda_library):
    library = tmp_path / "libprobe.so"
    library.write_bytes(cuda_library("80:sm_80 90:sm_90 90:compute_90").read_bytes())
    run("patchelf", "--add-needed", make_library(tmp_path / "libextra.so").name, library)
    site = install(
        repair(make_wheel(tmp_path, {"demo/lib.so": library}, **LINUX), search=tmp_path), tmp_path / "site"
    )
    assert run("cuobjdump", "-ptx", "-elf", site / "demo/lib.so") == run("cuobjdump", "-ptx", "-elf", library)


def test_what_cannot_be_repaired_leaves_nothing(tmp_path):
    lost = make_wheel(tmp_path / "a", {"demo/lib.so": library_needing(tmp_path / "a", "liblost.so")}, **LINUX)
    assert "LD_LIBRARY_PATH" in repair(lost, status=5).err
    too_new = make_wheel(
        tmp_path / "b", {"demo/lib.so": library_needing(tmp_path / "b", "libc.so.6", "GLIBC_2.34")}, **LINUX
    )
    assert "GLIBC_2.34" in repair(too_new, "--policy", "manylinux_2_28", status=1).out
    assert repair(too_new).name.endswith("-manylinux_2_34_x86_64.whl")
    altered = make_wheel(
        tmp_path / "c",
        {"demo/lib.so": make_library(tmp_path / "libx.so")},
        edit=lambda files: files.update({"demo/__init__.py": b"x"}),
    )
    assert "record" in repair(altered, status=1).out


def test_an_rpath_is_inherited_as_the_loader_would(tmp_path):
    middle = library_needing(tmp_path, "libinner.so")
    make_library(tmp_path / "first/libinner.so", "int needed(void) { return 1; }")
    flags = [
        middle,
        f"-Wl,-rpath,{tmp_path}/first",
        f"-Wl,-rpath,{tmp_path}/outside",
        f"-Wl,-rpath,{tmp_path}",
    ]
    top = make_library(
        tmp_path / "top/libtop.so", "int answer(void); int top(void) { return answer(); }", flags
    )
    site = install(repair(make_wheel(tmp_path, {"demo/libtop.so": top}, **LINUX)), tmp_path / "site")
    assert python_in(site, f"import ctypes; print(ctypes.CDLL('{site}/demo/libtop.so').top())") == "1"


@pytest.mark.parametrize("folder", ["../" * 30 + "{}/escaped", "{}/escaped"])
def test_the_library_folder_stays_inside(tmp_path, folder):
    wheel = make_wheel(tmp_path, {"demo/lib.so": library_needing(tmp_path, "libx.so")}, **LINUX)
    result = repair(wheel, "--lib-dir", folder.format(tmp_path), status=2, search=tmp_path / "outside")
    assert "outside the wheel" in result.err
    assert not (tmp_path / "escaped").exists()


def test_a_wheel_that_cannot_be_rewritten_breaks_a_rule(tmp_path):
    files = {"demo/lib.so": make_library(tmp_path / "libx.so")}
    wheel = make_wheel(tmp_path, files, edit=lambda contents: contents.pop("demo-1.0.dist-info/RECORD"))
    assert "error[record]" in repair(wheel, status=1).out
    wheel.write_bytes(b"junk" + make_wheel(tmp_path, files).read_bytes())
    report = repair(wheel, status=1).out
    assert "error[zip-structure]" in report
    assert "with `relctl repair`" not in report


def test_the_library_that_the_loader_finds_is_the_one_that_ships(tmp_path):
    user = library_needing(tmp_path, "liba.so", flags=[f"-Wl,-rpath,{tmp_path}/outside"])
    other = make_library(tmp_path / "other/liba.so", "int needed(void) { return 2; }")
    for name, inner, copies in ("other", other, 1), ("same", tmp_path / "outside/liba.so", 0):
        repaired = repair(
            make_wheel(tmp_path / name, {"demo/user.so": user, "demo/sub/liba.so": inner}, **LINUX)
        )
        site = install(repaired, tmp_path / name / "site")
        assert python_in(site, f"import ctypes; print(ctypes.CDLL('{site}/demo/user.so').answer())") == "7"
        assert len(list(site.glob("demo.libs/*"))) == copies


def test_a_plugin_comes_with_the_library_that_opens_it(tmp_path):
    make_library(tmp_path / "outside/plugins/libplug.so")
    source = '#include <dlfcn.h>\nint opens(void) { return dlopen("libplug.so", RTLD_NOW) != 0; }'
    host = make_library(tmp_path / "outside/libhost.so", source, ["-Wl,-rpath,$ORIGIN/plugins"])
    user = make_library(tmp_path / "user.so", "int opens(void); int answer(void) { return opens(); }", [host])
    files = {"demo/user.so": user, "demo/by_name.py": b"import ctypes; ctypes.CDLL('libhost.so')"}
    wheel = make_wheel(tmp_path, files, **LINUX)
    result = relctl("repair", wheel, "-w", tmp_path / "out", env={"LD_LIBRARY_PATH": host.parent})
    assert "demo/by_name.py may open libhost.so by that name" in result.err
    site = install(next(tmp_path.glob("out/*.whl")), tmp_path / "site")
    assert python_in(site, f"import ctypes; print(ctypes.CDLL('{site}/demo/user.so').answer())") == "1"
