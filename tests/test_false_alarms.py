"""Sound wheels that look faulty, each beside a twin that `check` must report."""

import ctypes
import struct
import sys
import sysconfig

import pytest
from artifacts import library_needing, make_library, make_wheel
from support import ROOT, check, run

from bench.servers import installed

INIT = "void* PyInit__core(void) { return 0; }"


def messages(result):
    return [each["message"] for each in result.findings()]


def test_a_dependency_may_fill_in_what_the_stable_abi_lacks(c):
    filler = c.library("libfiller.so", "void* PyMethod_Function(void* method) { return method; }")
    (c.scratch / "libfiller.so").write_bytes(filler)
    source = "void* PyMethod_Function(void*); void* PyInit__core(void) { return PyMethod_Function(0); }"
    tag = "cp310-abi3-manylinux_2_28_x86_64"
    c.wheel("index", {"filler/libfiller.so": filler}, tag, "filler")
    for twin, flags in (("sound", [c.scratch / "libfiller.so"]), ("faulty", [])):
        module = make_library(c.scratch / "_core.so", source, flags).read_bytes()
        c.wheel(twin, {"demo/_core.abi3.so": module}, tag, requires=["filler==1.0"])
    assert check(c.out / "faulty").rules() == {"python-abi"}
    assert check(c.out / "sound").rules() == set()
    result = check(c.out / "sound", "--find-links", c.out / "index")
    assert (result.rules(), result.artifact["notes"]) == (set(), [])


@pytest.mark.parametrize(
    ("level", "isa", "rules"), [(28, 2, {"isa-level"}), (34, 2, set()), (34, 3, {"isa-level"})]
)
def test_a_level_has_the_processor_of_its_system(tmp_path, level, isa, rules):
    library = make_library(tmp_path / "libx.so", flags=[f"-Wl,-z,x86-64-v{isa}"])
    assert (
        check(make_wheel(tmp_path, {"demo/libx.so": library}, f"manylinux_2_{level}_x86_64")).rules() == rules
    )


def test_a_plug_in_finds_what_the_module_has_loaded(tmp_path):
    plug_in = library_needing(tmp_path, "libcommon-0123abcd.so")
    common = tmp_path / "outside/libcommon-0123abcd.so"
    files = {"demo/plugins/libplug.so": plug_in, f"demo.libs/{common.name}": common}
    for flags, rules in (
        (["-Wl,--no-as-needed", "-Wl,-rpath,$ORIGIN/../demo.libs", common], set()),
        ([], {"rpath"}),
    ):
        module = make_library(tmp_path / "_core.so", INIT, flags)
        assert check(make_wheel(tmp_path, {**files, "demo/_core.so": module})).rules() == rules


@pytest.mark.parametrize("has_zeroed_tail", [False, True])
def test_a_dynamic_table_in_the_rest_of_a_page(tmp_path, has_zeroed_tail):
    """glibc's own loader says whether it is sound."""
    library = make_library(tmp_path / "libx.so", flags=["-nostdlib", "-Wl,-z,norelro"])
    content = bytearray(library.read_bytes())
    headers = [64 + 56 * index for index in range(struct.unpack_from("<H", content, 56)[0])]
    last = [at for at in headers if struct.unpack_from("<I", content, at)[0] == 1][-1]
    whole = struct.unpack_from("<Q", content, last + 32)[0]
    struct.pack_into("<QQ", content, last + 32, 8, whole if has_zeroed_tail else 8)
    library.write_bytes(content)
    assert check(library).rules() == ({"elf-damaged"} if has_zeroed_tail else set())
    if not has_zeroed_tail:
        assert ctypes.CDLL(library).answer() == 42


def test_ptx_that_is_embedded_as_text_is_unproven(tmp_path):
    ptx = r".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry add() { ret; }"
    for text, rules in ((ptx, set()), ("other", {"gpu-coverage"})):
        library = make_library(tmp_path / "libx.so", f'const char text[] = "{text}";')
        result = check(make_wheel(tmp_path, {"demo/libx.so": library}), "--gpu", "A100")
        assert (result.rules(), "PTX as text" in str(result.artifact["notes"])) == (rules, not rules)


def test_a_folder_of_libraries_needs_kernels_in_only_one(cuda_library, tmp_path):
    make_library(tmp_path / "libcpu.so")
    assert check(tmp_path, "--gpu", "H100").rules() == {"gpu-coverage"}
    (tmp_path / "libgpu.so").write_bytes(cuda_library("90:sm_90 90:compute_90").read_bytes())
    assert check(tmp_path, "--gpu", "H100").rules() == set()


def test_one_cause_is_one_finding(tmp_path):
    library = library_needing(tmp_path, "liblost.so.1").read_bytes()
    wheel = make_wheel(tmp_path, {f"demo/lib{name}.so": library + name.encode() for name in "abcd"})
    (finding,) = check(wheel).findings()
    assert (finding["path"], finding["other_paths"]) == (
        "demo/liba.so",
        [f"demo/lib{name}.so" for name in "bcd"],
    )
    assert finding["message"].endswith("(likewise libb.so, libc.so and 1 more)")


def test_a_library_is_not_put_on_a_dependency_by_name(tmp_path):
    files = {
        f"demo/lib{name}.so": library_needing(tmp_path, f"lib{name}dep.so").read_bytes() for name in "ab"
    }
    assert messages(check(make_wheel(tmp_path, files, metadata="Requires-Dist: torch\n"))) == [
        "a dependency or the system must have libadep.so, libbdep.so, as the wheel does not"
    ]


def test_avx_is_sound_where_another_library_is_asked_for_it(tmp_path):
    work = "typedef float v __attribute__((vector_size(32))); void other(void); void f(v* a) { *a += *a; other(); }"
    asking = "int aws_cpu_has_feature(int); int ask(void) { return aws_cpu_has_feature(1); }"
    for source, warns in ((work, True), (work + asking, False)):
        library = make_library(tmp_path / "libx.so", source, ["-O2", "-mavx"])
        assert ("isa-level" in check(library).rules("warning")) == warns


def test_a_class_that_another_pybind11_binds(c):
    def module(name, version, body):
        headers = installed(f"pybind11=={version}", ROOT / ".dev/test-tools") / "pybind11/include"
        source = f"#include <pybind11/pybind11.h>\nstruct Crate {{}};\nnamespace py = ::pybind11;\nPYBIND11_MODULE({name}, m) {{ {body} }}"
        flags = ["-O0", "-fvisibility=hidden", f"-I{headers}", f"-I{sysconfig.get_paths()['include']}"]
        return make_library(c.scratch / version / f"{name}.so", source, flags).read_bytes()

    crates = module("crates", "3.0.1", 'pybind11::class_<Crate>(m, "Crate").def(pybind11::init<>());')
    tag = "cp312-cp312-manylinux_2_39_x86_64"
    c.wheel("index", {"crates.so": crates}, tag, "crates")
    for version, works in (("2.13.6", False), ("3.0.1", True)):
        user = module("_core", version, 'm.def("take", [](const Crate&) {});')
        c.wheel(version, {"demo/_core.so": user}, tag, requires=["crates"])
        assert (
            "pybind11-abi" in check(c.out / version, "--find-links", c.out / "index").rules("warning")
        ) != works
        use = "import crates, _core\ntry: _core.take(crates.Crate())\nexcept TypeError: print('refused')"
        paths = {"PYTHONPATH": f"{c.scratch / version}:{c.scratch / '3.0.1'}"}
        assert (run(sys.executable, "-c", use, env=paths) == "") == works
