"""`check` on native code: each way in which released wheels break."""

import ctypes
import json
import struct
import zipfile
from importlib import resources

import pytest
from artifacts import library_needing, make_library, make_wheel
from support import check, run

from bench.hostile import DT_NEEDED, DT_STRTAB, DT_VERNEEDNUM, elf


def wheel_of(tmp_path, library, name="demo/libdemo.so", **options):
    return make_wheel(tmp_path, {name: library}, **options)


def test_a_new_libstdcxx(tmp_path):
    source = "#include <condition_variable>\nvoid f(std::condition_variable& c, std::unique_lock<std::mutex>& l) { c.wait(l); }"
    wheel = wheel_of(tmp_path, make_library(tmp_path / "libx.so", source))
    result = check(wheel)
    (finding,) = result.findings("error")
    assert "GLIBCXX_3.4.30 for std::condition_variable::wait" in finding["message"]
    assert result.artifact["platform"]["computed"] == "manylinux_2_35_x86_64"
    assert "manylinux_2_35_x86_64" in run("auditwheel", "show", wheel)


@pytest.mark.parametrize(
    ("soname", "version", "computed"),
    [
        ("libc.so.6", "GLIBC_2.28", "manylinux_2_28"),
        ("libc.so.6", "GLIBC_2.34", "manylinux_2_34"),
        ("libc.so.6", "GLIBC_ABI_DT_RELR", "manylinux_2_36"),
        ("libc.so.6", "GLIBC_PRIVATE", "linux"),
        ("libgcc_s.so.1", "GCC_12.0.0", "manylinux_2_35"),
        ("libz.so.1", "ZLIB_1.2.9", "manylinux_2_27"),
    ],
)
def test_versions_are_members_of_a_set(tmp_path, soname, version, computed):
    result = check(
        wheel_of(tmp_path, library_needing(tmp_path, soname, version), name="demo/not-called-so.bin")
    )
    assert result.artifact["platform"]["computed"] == f"{computed}_x86_64"
    assert result.rules() == (
        set() if computed in ("manylinux_2_27", "manylinux_2_28") else {"symbol-version"}
    )


def with_machine(library, number):
    data = library.read_bytes()
    return data[:18] + struct.pack("<H", number) + data[20:]


@pytest.mark.parametrize(
    ("machine", "number"), [("x86_64", 62), ("aarch64", 183), ("ppc64le", 21), ("riscv64", 243)]
)
def test_every_level_agrees_with_auditwheels_table(tmp_path, machine, number):
    policies = json.loads((resources.files("auditwheel") / "policy/manylinux-policy.json").read_text())
    seen, expected = set(), {}
    for policy in sorted(policies, key=lambda each: -each["priority"]):
        families = policy["symbol_versions"].get(machine, {})
        new = {f"{family}_{each}" for family, versions in families.items() for each in versions} - seen
        seen |= new
        for version in sorted(new)[-2:]:
            expected[version] = f"{policy['name']}_{machine}"
    for version in expected:
        (tmp_path / f"{version}.so").write_bytes(
            with_machine(library_needing(tmp_path / "made", "libc.so.6", version), number)
        )
    artifacts = check(tmp_path).json["artifacts"]
    assert {each["binaries"][0]["path"][:-3]: each["platform"]["computed"] for each in artifacts} == expected


def test_a_binary_that_record_omits_is_still_judged(tmp_path):
    library = library_needing(tmp_path, "libc.so.6", "GLIBC_2.34").read_bytes()
    assert check(
        make_wheel(tmp_path, edit=lambda contents: contents.update({"demo/x": library}))
    ).rules() == {"record", "symbol-version"}


def test_forbidden_symbols_unless_weak(tmp_path):
    assert check(
        wheel_of(tmp_path, library_needing(tmp_path, "libz.so.1", symbol="inflate_fast"))
    ).rules() == {"symbol-version"}
    source = "__attribute__((weak)) int inflate_fast(void); int f(void) { return inflate_fast(); }"
    weak = make_library(
        tmp_path / "libweak.so", source, ["-Wl,--no-as-needed", tmp_path / "outside/libz.so.1"]
    )
    assert check(wheel_of(tmp_path, weak)).rules() == set()


def test_musl(tmp_path):
    musl = library_needing(tmp_path / "a", "libc.musl-x86_64.so.1")
    assert check(wheel_of(tmp_path, musl, platform="musllinux_1_2_x86_64")).findings() == []
    assert check(wheel_of(tmp_path, musl)).rules() == {"external-library"}
    glibc = library_needing(tmp_path / "b", "libc.so.6", "GLIBC_2.17")
    assert check(wheel_of(tmp_path, glibc, platform="musllinux_1_2_x86_64")).rules() == {
        "external-library",
        "symbol-version",
    }


@pytest.mark.parametrize(
    ("flag", "rule"), [("-Wl,-z,execstack", "exec-stack"), ("-Wl,-z,x86-64-v3", "isa-level")]
)
def test_what_the_loader_refuses(tmp_path, flag, rule):
    assert check(wheel_of(tmp_path, make_library(tmp_path / "libx.so", flags=[flag]))).rules() == {rule}


HASHED = "libinner-1a2b3c4d.so"


@pytest.mark.parametrize(
    ("soname", "inside", "path", "errors", "warnings"),
    [
        ("libfoo.so.1", None, None, {"external-library"}, set()),
        ("libcuda.so.1", None, None, set(), set()),
        ("libcublas.so.12", None, "$ORIGIN/../nvidia/cublas/lib", {"dependency"}, set()),
        ("libcublas.so.12", None, "/usr/local/cuda/lib64", set(), {"external-library", "rpath"}),
        ("libcublas.so.12", None, "/../nvidia/lib", {"rpath"}, {"external-library"}),
        ("libtorch_cpu.so", None, "/build/lib", set(), {"dependency", "rpath"}),
        ("libfoo.so.1", None, "/build/lib", {"external-library", "rpath"}, set()),
        (HASHED, "demo.libs", "$ORIGIN/../demo.libs", set(), set()),
        (HASHED, "demo.libs", HASHED, {"rpath"}, {"rpath"}),
        ("libinner.so", "demo/lib", None, set(), {"rpath"}),
        ("libinner.so", "demo/lib", "/build/lib", {"rpath"}, {"rpath"}),
        ("libcuda.so.1", "demo/stubs", None, set(), set()),
        ("libcuda.so.1", "demo/stubs", "$ORIGIN/stubs", {"driver-library"}, set()),
        ("libcuda-1a2b3c4d.so.1", "demo.libs", "$ORIGIN/../demo.libs", {"driver-library"}, set()),
    ],
)
def test_where_needed_libraries_are_found(tmp_path, soname, inside, path, errors, warnings):
    symbol = {"libcuda.so.1": "cuInit", "libcublas.so.12": "cublasCreate_v2"}.get(soname, "needed")
    flags = [f"-Wl,-rpath,{path}"] if path else []
    files = {"demo/libdemo.so": library_needing(tmp_path, soname, symbol=symbol, flags=flags)}
    if inside:
        files[f"{inside}/{soname}"] = tmp_path / "outside" / soname
    # That the library is on this machine's search path must not matter.
    result = check(make_wheel(tmp_path, files), env={"LD_LIBRARY_PATH": tmp_path / "outside"})
    assert (result.rules(), result.rules("warning")) == (errors, warnings)


def test_an_rpath_is_inherited_and_exclude_accepts(tmp_path):
    middle = library_needing(tmp_path, HASHED)
    top = make_library(
        tmp_path / "libtop.so", flags=["-Wl,--no-as-needed", middle, "-Wl,-rpath,$ORIGIN/../demo.libs"]
    )
    files = {
        "demo/libtop.so": top,
        "demo.libs/libuser.so": middle,
        f"demo.libs/{HASHED}": tmp_path / "outside" / HASHED,
    }
    assert check(make_wheel(tmp_path, files)).findings() == []
    assert check(wheel_of(tmp_path, middle), "--exclude", "libinner-*").findings() == []


def test_leftovers_in_published_wheels_only_warn(tmp_path):
    """As in torch, which carries an unused libgfortran, and torchvision, which has a second libcudart."""
    files = {
        "demo/libgfortran.so.5": library_needing(tmp_path / "a", "libquadmath.so.0"),
        "demo/libdemo.so": library_needing(tmp_path / "b", "libcudart.so.13"),
        "demo.libs/libcudart.3eda8113.so.13": tmp_path / "b/outside/libcudart.so.13",
    }
    result = check(make_wheel(tmp_path, files))
    assert (result.rules(), result.rules("warning")) == (set(), {"external-library", "rpath"})


def test_versions_from_a_vendored_library_do_not_count(tmp_path):
    library = library_needing(
        tmp_path, "libstdc++-1a2b3c4d.so.6", "GLIBCXX_3.4.33", flags=["-Wl,-rpath,$ORIGIN"]
    )
    files = {
        "demo/libdemo.so": library,
        "demo/libstdc++-1a2b3c4d.so.6": next((tmp_path / "outside").iterdir()),
    }
    assert check(make_wheel(tmp_path, files)).findings() == []


def misaligned(data):
    headers = (64 + 56 * index for index in range(struct.unpack_from("<H", data, 56)[0]))
    last_load = [at for at in headers if data[at : at + 4] == b"\1\0\0\0"][-1]
    address = struct.unpack_from("<Q", data, last_load + 16)[0]
    return data[: last_load + 16] + struct.pack("<Q", address + 8) + data[last_load + 24 :]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data[:-1], lambda data: data[:20], misaligned],
)
def test_damage(tmp_path, damage):
    assert check(wheel_of(tmp_path, damage(make_library(tmp_path / "libx.so").read_bytes()))).rules() == {
        "elf-damaged"
    }


def test_a_version_need_from_a_library_that_is_not_needed(tmp_path):
    library = library_needing(tmp_path, "libm.so.6", "GLIBC_2.17")
    run("patchelf", "--remove-needed", "libm.so.6", library)
    assert check(wheel_of(tmp_path, library)).rules() == {"elf-damaged"}


def with_dynamic_value(data, tag, value):
    at = data.rindex(struct.pack("<Q", tag)) + 8
    return data[:at] + struct.pack("<Q", value) + data[at + 8 :]


def test_a_version_need_cannot_hide_behind_a_count(tmp_path):
    other = library_needing(tmp_path, "libm.so.6", "GLIBC_2.99").parent / "outside/libm.so.6"
    source = 'int needed(void), puts(const char*); int answer(void) { return needed() + puts(""); }'
    library = make_library(tmp_path / "libx.so", source, [other])
    assert check(library, "--policy", "manylinux_2_28").rules() == {"symbol-version"}
    for count in (0, 1):
        library.write_bytes(with_dynamic_value(library.read_bytes(), DT_VERNEEDNUM, count))
        with pytest.raises(OSError, match=r"GLIBC_2\.99"):
            ctypes.CDLL(library)
        assert check(library, "--policy", "manylinux_2_28").rules() == {"elf-damaged"}


def test_a_dynamic_table_that_can_be_read_two_ways(tmp_path):
    library = tmp_path / "libx.so"
    library.write_bytes(elf([(DT_NEEDED, 1)], b"\0libc.so.6\0"))
    assert check(library).artifact["binaries"][0]["needed"] == ["libc.so.6"]
    library.write_bytes(elf([(DT_NEEDED, 1), (DT_STRTAB, b"\0libhidden.so\0")], b"\0libc.so.6\0"))
    assert "two places" in check(library).findings("error", "elf-damaged")[0]["message"]


def test_processors(tmp_path):
    library = make_library(tmp_path / "libx.so")
    assert check(wheel_of(tmp_path, with_machine(library, 183))).rules() == {"platform-tag"}
    assert check(wheel_of(tmp_path, library, platform="any")).rules() == {"platform-tag"}
    assert (
        check(
            wheel_of(tmp_path, with_machine(library, 190), name="demo/loose.cubin", platform="any")
        ).findings()
        == []
    )


def test_what_only_warns(tmp_path):
    static = make_library(
        tmp_path / "libstatic.so",
        '#include <stdexcept>\nvoid f() { throw std::runtime_error("x"); }',
        ["-static-libstdc++"],
    )
    run("gcc", "-g", "-xc", "-", "-o", tmp_path / "tool", input="int main(void) { return 0; }")
    run("patchelf", "--remove-rpath", tmp_path / "tool")
    assert "debug-info" not in check(tmp_path / "tool").rules("warning")
    (tmp_path / "large").write_bytes(bytes(1_000_000))
    run("objcopy", f"--add-section=.debug_macro={tmp_path}/large", tmp_path / "tool")
    wheel = make_wheel(
        tmp_path,
        {
            "demo/liba.so": static,
            "demo/liba.so.1": static,
            "demo/tool": tmp_path / "tool",
            "demo/link": b"tool",
        },
    )
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.getinfo("demo/link").external_attr = 0o120777 << 16
        archive.comment = b""
    result = check(wheel)
    assert result.rules() == set()
    assert result.rules("warning") == {
        "static-libstdcxx",
        "duplicate-library",
        "debug-info",
        "exec-bit",
        "symlink",
    }


def test_a_bare_library_is_held_to_a_policy_on_request(tmp_path):
    library = library_needing(tmp_path, "libc.so.6", "GLIBC_2.34")
    assert check(library).rules() == set()
    assert check(library, "--policy", "manylinux_2_28").rules() == {"symbol-version"}


def test_ceilings_and_waivers(project, tmp_path):
    wheel = wheel_of(tmp_path, library_needing(tmp_path, "libgomp.so.1", "GOMP_5.1"))
    settings = {"require": "none", "ceilings": {"GOMP": "5.0"}, "wheel": {"external": ["libgomp.so.*"]}}
    project.recipe(**settings)
    assert check(wheel, "--recipe", project.root / "release.yaml").rules() == {"symbol-version"}
    project.recipe(
        **settings, waive=[{"rule": "symbol-version", "path": "demo/*", "reason": "our own libgomp"}]
    )
    (finding,) = check(wheel, "--recipe", project.root / "release.yaml").findings()
    assert (finding["severity"], finding["waived"]) == ("warning", "our own libgomp")
