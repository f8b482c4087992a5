"""`check` against what the dynamic loader does, on the wheels of wheel_faults.py."""

import functools
import hashlib
import json
import os
import subprocess
import sys

import pytest
from artifacts import install, make_wheel, members
from support import check, relctl
from wheel_faults import CASES
from wheel_maker import CU13, MODULE, Case, calls, rpath

# The rule that each faulty wheel must get, with no dependency at hand.
RULES = {
    "undefined-symbol": """source-left-out driver-symbol-too-new linked-without-libstdcxx sibling-not-linked
        vendored-copy-too-old torch-template-left-out""",
    "python-abi": "init-function-misnamed abi3-wrong-suffix abi3-private-symbol built-for-another-python",
    "torch-abi": "torch-unpinned stable-torch-too-old old-string-abi",
    "dependency": """cudart-undeclared nvjitlink-floor-too-low retired-cu13-name torch-undeclared
        cudart-of-another-major path-to-the-old-layout""",
    "opened-library": "dlopen-unversioned nvrtc-without-builtins",
    "openmp": "second-openmp",
    "page-size": "aarch64-small-pages",
    "fast-math": "fast-math-linked",
    "static-tls": "static-tls",
    "isa-level": "march-native",
    "stray-package": "top-level-tests",
    "metadata": "wheels-disagree",
    "rpath": "library-out-of-reach",
    "symlink": "needed-library-is-a-link",
}
RULE_OF = {name: rule for rule, names in RULES.items() for name in names.split()}
# These need another Python, driver, processor or installer to fail, or a machine with no toolkit.
FAIL_ELSEWHERE = {
    "abi3-wrong-suffix",
    "abi3-private-symbol",
    "driver-symbol-too-new",
    "aarch64-small-pages",
    "retired-cu13-name",
    "stable-torch-too-old",
    "nvrtc-without-builtins",
}

pytestmark = pytest.mark.xdist_group("faults")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    @functools.cache
    def make(name):
        folder = tmp_path_factory.mktemp(name)
        CASES[name][0](Case(folder, tmp_path_factory.mktemp("scratch")))
        (folder / "index").mkdir(exist_ok=True)
        return folder

    return make


def judge(made, name, twin, *flags):
    return check(made(name) / twin, *CASES[name][2], *flags)


@pytest.mark.parametrize("name", RULE_OF)
def test_each_fault_gets_its_rule_from_the_tables_alone(made, name):
    faulty, sound = judge(made, name, "faulty"), judge(made, name, "sound")
    assert sound.rules() == set()
    assert not sound.findings(rule=RULE_OF[name])
    assert faulty.findings("error" if CASES[name][1] == "error" else None, RULE_OF[name])


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case[1] != "trial"])
def test_each_fault_with_its_dependencies_at_hand(made, name):
    faulty, sound = (
        judge(made, name, twin, "--find-links", made(name) / "index") for twin in ("faulty", "sound")
    )
    assert sound.status == 0
    assert faulty.status == (1 if CASES[name][1] == "error" else 0)
    assert {each["rule"] for each in faulty.findings()} - {each["rule"] for each in sound.findings()}


@pytest.mark.parametrize(
    "name", [n for n, case in CASES.items() if case[1] == "error" and n not in FAIL_ELSEWHERE]
)
def test_the_loader_agrees(made, name, tmp_path):
    def works(twin, resolution):
        site, wheel = tmp_path / twin / resolution, next((made(name) / twin).glob("*.whl"))
        links = ["--no-index", "--no-cache", "--find-links", made(name) / "index", "--resolution", resolution]
        subprocess.run(
            ["uv", "pip", "install", "-q", "--python", sys.executable, "--target", site, *links, wheel],
            check=True,
            env={"PATH": os.environ["PATH"]},
        )
        command = [sys.executable, "-c", "import demo; assert demo.answer() == 42"]
        return subprocess.run(command, env={"PYTHONPATH": str(site)}, capture_output=True).returncode == 0

    assert works("sound", "lowest") and works("sound", "highest")
    assert not (works("faulty", "lowest") and works("faulty", "highest"))


def test_an_undefined_symbol_has_its_name_and_its_cause(made):
    (finding,) = judge(made, "torch-template-left-out", "faulty").findings("error")
    assert finding["message"] == "nothing defines int launch<float>()"
    assert "template" in finding["hint"]
    assert "link with g++" in judge(made, "linked-without-libstdcxx", "faulty").findings("error")[0]["hint"]


def test_what_a_sibling_may_have_is_unproven_until_it_is_at_hand(made):
    folder = made("sibling-too-old")
    alone = check(folder / "faulty")
    assert alone.status == 0
    assert alone.artifact["unproven"][0]["what"] == "the symbols that it takes from libdemo.so"
    assert "unproven" in relctl("check", folder / "faulty", "--strict", status=1).out
    assert (
        "the lowest versions (libdemo 1.0)"
        in check(folder / "faulty", folder / "index").findings("error")[0]["message"]
    )
    assert relctl("check", folder / "sound", "--find-links", folder / "index", "--strict").status == 0


def test_resolve_binds_against_both_ends_of_the_index(made, tmp_path):
    folder = made("sibling-too-old")
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder / "index"}
    assert check(folder / "faulty", "--resolve", env=offline).rules() == {"undefined-symbol"}
    assert check(folder / "sound", "--resolve", env=offline).artifact["unproven"] == []
    wheel = make_wheel(tmp_path, metadata="Requires-Dist: libdemo>=2\n")
    assert (
        "cannot be installed together"
        in check(wheel, "--resolve", env=offline).findings("error")[0]["message"]
    )


def test_a_toolkit_that_is_left_to_the_system_is_one_warning(tmp_path):
    c = Case(tmp_path, tmp_path)
    c.cudart(13)
    c.library("libcublas.so.13", "int cublasCreate_v2(void) { return 0; }")
    c.wheel(
        "dist",
        {
            MODULE: c.module(
                calls("cudaGetLastError"),
                flags=["-Wl,--no-as-needed", "-l:libcudart.so.13", "-l:libcublas.so.13"],
            )
        },
    )
    (finding,) = check(tmp_path / "dist").findings()
    assert finding["severity"] == "warning"
    assert (
        finding["message"] == "its users must install CUDA themselves, with libcublas.so.13, libcudart.so.13"
    )


def test_a_promised_gpu_needs_a_kernel_or_a_compiler(tmp_path):
    c = Case(tmp_path, tmp_path)
    c.wheel("plain", {MODULE: c.module()})
    assert check(tmp_path / "plain", "--gpu", "H100").rules() == {"gpu-coverage"}
    c.library("libnvrtc.so.13", "int nvrtcVersion(void) { return 0; }")
    module = c.module(calls("nvrtcVersion"), flags=["-l:libnvrtc.so.13", rpath(CU13)])
    c.wheel("jit", {MODULE: module}, requires=["nvidia-cuda-nvrtc>=13,<14"])
    result = check(tmp_path / "jit", "--gpu", "H100")
    assert result.findings() == []
    assert any("compiles at run time" in each["why"] for each in result.artifact["unproven"])


def test_a_baseline_shows_what_changed_when_nothing_was_lost(tmp_path):
    old = make_wheel(tmp_path / "old", metadata="Requires-Dist: a\n")
    new = make_wheel(tmp_path / "new", version="1.1", metadata="Requires-Dist: a\nRequires-Dist: b\n")
    assert "changed: Requires-Dist: gained b" in relctl("check", new, "--baseline", old).out


class TestRepair:
    def repair(self, folder, *flags):
        relctl("repair", folder / "raw", "-w", folder / "dist", *flags, env={"LD_LIBRARY_PATH": folder})
        return next((folder / "dist").glob("*.whl"))

    def answer(self, site):
        code = "import demo; print(demo.answer())"
        return subprocess.check_output(
            [sys.executable, "-c", code], env={"PYTHONPATH": str(site)}, text=True
        ).strip()

    def test_nvrtc_keeps_its_builtins(self, tmp_path):
        c = Case(tmp_path, tmp_path)
        c.library("libnvrtc-builtins.so.13.0", "int header = 1;")
        text = '#include <dlfcn.h>\nint nvrtcVersion(void) { return dlopen("libnvrtc-builtins.so.13.0", RTLD_NOW) ? 0 : 7; }'
        c.library("libnvrtc.so.13", text, flags=["-ldl"])
        c.wheel("raw", {MODULE: c.module(calls("nvrtcVersion"), flags=["-l:libnvrtc.so.13"])})
        assert self.answer(install(self.repair(tmp_path), tmp_path / "site")) == "42"

    def test_torchs_openmp_is_left_and_a_library_that_is_only_named_like_torchs_is_taken(self, tmp_path):
        c = Case(tmp_path, tmp_path)
        c.torch(
            "2.11.0",
            "int unused;",
            {"libgomp.so.1": c.library("libgomp.so.1", "int omp_get_level(void) { return 0; }")},
        )
        c.library("libtorchcodec_core.so", "int decode(void) { return 0; }")
        flags = ["-Wl,--no-as-needed", "-l:libc10.so", "-l:libgomp.so.1", "-ltorchcodec_core"]
        c.wheel("raw", {MODULE: c.module(calls("omp_get_level"), flags=flags)}, requires=["torch==2.11.*"])
        wheel = self.repair(tmp_path)
        assert [name[:28] for name in members(wheel) if ".libs/" in name] == ["demo.libs/libtorchcodec_core"]
        assert self.answer(install(wheel, install(next(tmp_path.glob("index/*")), tmp_path / "site"))) == "42"

    def test_libpython_is_dropped_and_auditwheels_flags_are_taken(self, tmp_path):
        c = Case(tmp_path, tmp_path)
        c.library("libpython3.12.so.1.0", "int unused;")
        c.run(
            "gcc", "-shared", "-o", "libhelper.so", c.compile("int helper(void) { return 0; }", flags=["-g"])
        )
        flags = ["-Wl,--no-as-needed", "-l:libpython3.12.so.1.0", "-lhelper"]
        c.wheel("raw", {MODULE: c.module(calls("helper"), flags=flags)})
        wheel = self.repair(
            tmp_path, "-L", "_libs", "-z", "9", "--strip", "--no-update-tags", "--disable-isa-ext-check"
        )
        assert wheel.name == next(tmp_path.glob("raw/*")).name
        assert check(wheel).findings() == []
        assert self.answer(install(wheel, tmp_path / "site")) == "42"
        (component,) = json.loads(members(wheel)["demo-1.0.dist-info/sboms/relctl.cdx.json"])["components"]
        assert component["bom-ref"].startswith("demo_libs/libhelper-")
        assert (
            component["hashes"][0]["content"]
            == hashlib.sha256(members(wheel)[component["bom-ref"]]).hexdigest()
        )

    def test_a_pure_wheel_passes_through_on_request(self, tmp_path):
        pure = make_wheel(tmp_path / "raw", platform="any")
        assert self.repair(tmp_path, "--allow-pure-python-wheel").read_bytes() == pure.read_bytes()
