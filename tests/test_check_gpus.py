"""`check` and `inspect` on GPU code, held to what a real GPU did and to cuobjdump."""

import collections
import csv
import json
import re
import struct

import pytest
from artifacts import concatenated_library, dll_of, make_wheel, members
from browser import in_browser
from support import DATA, check, in_builder, relctl, run

OBSERVED = list(
    csv.DictReader((line for line in (DATA / "gpu-observed.tsv").open() if line[0] != "#"), delimiter="\t")
)
PLAIN = "80:sm_80 90:sm_90 90:compute_90"


def binary_of(result):
    return result.artifact["binaries"][0]


@pytest.mark.parametrize("row", OBSERVED, ids=[row["case"] for row in OBSERVED])
def test_every_observed_row_is_predicted(cuda_library, row):
    library = cuda_library(row["units"], row["cuda"], row["flags"].replace("(none)", ""), row["link"])
    result = check(library, "--gpu", "H200", "--driver", "580.178.04")
    fit = binary_of(result)["gpus"]["9.0"]
    observed = [int(each) for each in row["observed"].split()]
    assert result.rules() == (set() if min(observed) > 0 else {"gpu-coverage"})
    # The driver's own linker is too old for the second, as the row after it shows.
    if observed == [-222] or row["case"] == "rdc-link-omits-the-gpu":
        assert fit["min_driver"] > 580
    elif min(observed) < 0:
        assert fit["grade"] == ("D" if max(observed) > 0 else "F")
    else:
        # The probe returns the stage-1 arch of the code that ran.
        stages = dict(reversed(each.split(":")) for each in row["units"].split())
        (loaded,) = fit["loads"]
        assert int(stages[loaded].rstrip("a")) * 100 + stages[loaded].endswith("a") == observed[0]
        assert loaded.startswith("sm_") == (fit["grade"] != "B")

    listing = run("cuobjdump", "--all-fatbin", "-lelf", "-lptx", library)
    counts = collections.Counter(
        ("sm_" if kind == "cubin" else "compute_") + arch
        for arch, kind in re.findall(r"sm_(\w+)\.(cubin|ptx)", listing)
    )
    assert binary_of(result)["images"] == counts


@pytest.mark.parametrize(
    ("units", "gpu", "grade", "loads"),
    [
        (PLAIN, "8.9", "A", ["sm_80"]),
        (PLAIN, "8.7", "F", []),
        (PLAIN, "12.0", "B", ["compute_90"]),
        ("100f:sm_100", "10.3", "C", ["sm_100f"]),
        ("100f:sm_100", "12.0", "F", []),
        ("100a:sm_100a 100a:compute_100a", "10.0", "C", ["sm_100a"]),
        ("100a:sm_100a 100a:compute_100a", "10.3", "F", []),
    ],
)
def test_grades(cuda_library, units, gpu, grade, loads):
    fit = binary_of(check(cuda_library(units)))["gpus"][gpu]
    assert (fit["grade"], fit["loads"]) == (grade, loads)


def test_a_gap_names_its_kernels_and_the_flags_that_mend_it(cuda_library):
    result = check(cuda_library("90:sm_90 | 80:sm_80", link="90:sm_90"), "--gpu", "NVIDIA H100 80GB HBM3")
    (finding,) = result.findings("error")
    assert "report1(int*)" in finding["message"]
    assert "report0" not in finding["message"]
    assert "-gencode arch=compute_90,code=sm_90" in finding["hint"]


def test_the_driver_links_again_from_the_inputs_that_fit(cuda_library):
    """As an H100 with driver 580 did: the first file's kernel ran, and the second's was not found."""
    library = cuda_library("80:sm_80 80:compute_80 | 80:sm_80", flags="-rdc=true")
    fit = binary_of(check(library))["gpus"]["9.0"]
    assert (fit["grade"], fit["loads"], fit["kernels_left_out"]) == ("D", ["compute_80"], ["report1(int*)"])


def test_compression_raises_the_driver_floor(cuda_library):
    packed = cuda_library("90:sm_90 90:compute_90", "12.9", "--compress-mode=size -Xfatbin=-compress-all")
    for promise in (["--gpu", "H100"], []):
        assert "zstd" in check(packed, *promise, "--driver", "535").findings("error")[0]["message"]
    assert check(cuda_library(PLAIN, "12.9"), "--driver", "535").rules() == set()


def test_a_binary_is_excused_only_by_another(cuda_library, tmp_path):
    old, new = cuda_library("70:sm_70 90:sm_90 90:compute_90", "12.9"), cuda_library(PLAIN)
    both = make_wheel(tmp_path / "both", {"demo/cu12/lib.so": old, "demo/cu13/lib.so": new})
    assert check(both, "--gpu", "V100", "--gpu", "H100", "--driver", "570").rules() == set()
    assert [each["path"] for each in check(both, "--gpu", "T4").findings("error")] == ["demo/cu13/lib.so"]
    assert check(make_wheel(tmp_path, {"demo/cu13/lib.so": new}), "--gpu", "V100").rules() == {"gpu-coverage"}


@pytest.mark.parametrize(
    ("units", "warnings"),
    [
        (PLAIN, set()),
        ("90:sm_90", {"ptx-count"}),
        ("80:compute_80 90:sm_90", {"ptx-count"}),
        ("90a:sm_90a 90:compute_90", {"compiler-advisory"}),
    ],
)
def test_warnings(cuda_library, units, warnings):
    assert check(cuda_library(units)).rules("warning") - {"debug-info"} == warnings


def test_unknown_code_counts_as_none(cuda_library, tmp_path):
    data = cuda_library("90:compute_90").read_bytes()
    (tmp_path / "libfuture.so").write_bytes(
        data.replace(struct.pack("<HHI", 0, 9, 90), struct.pack("<HHI", 0, 19, 90))
    )
    result = check(tmp_path / "libfuture.so", "--gpu", "H100")
    assert result.rules() == {"gpu-coverage"}
    assert "unknown-gpu-code" in result.rules("warning")


@pytest.mark.parametrize(
    ("now", "words"),
    [
        (("90:sm_90 90:compute_90", "12.9"), "the baseline had sm_80"),
        ((PLAIN, "13.0"), "from 525 to 580"),
        (None, "this core"),
    ],
)
def test_baseline(cuda_library, tmp_path, now, words):
    old = make_wheel(tmp_path, {"demo/lib.so": cuda_library(PLAIN, "12.9")}, version="0.9")
    new = make_wheel(tmp_path, {"demo/lib.so": cuda_library(*now)} if now else {})
    assert any(
        words in each["message"] for each in check(new, "--baseline", old).findings("error", "baseline")
    )
    assert check(old, "--baseline", old).findings(rule="baseline") == []


def test_baseline_of_symbols_glibc_and_size(cuda_library, tmp_path):
    old = make_wheel(
        tmp_path, {"demo/lib.so": cuda_library("90:sm_90 | 80:sm_80", link="90:sm_90")}, version="0.9"
    )
    files = {"demo/lib.so": cuda_library(PLAIN), "demo/copy": cuda_library(PLAIN).read_bytes()[4:]}
    new = make_wheel(tmp_path, files, platform="manylinux_2_34_x86_64")
    messages = " ".join(each["message"] for each in check(new, "--baseline", old).findings(rule="baseline"))
    for words in ("exports probe1", "from 2.28 to 2.34", "grew"):
        assert words in messages


def repacked(example_release, folder, change):
    files = {
        name: data
        for name, data in members(next(example_release.glob("dist/*"))).items()
        if "dist-info" not in name
    }
    change(files)
    return check(make_wheel(folder, files, name="tinywave"), "--recipe", example_release / "release.yaml")


def test_a_wheel_is_held_to_its_recipe(example_release, cuda_library, tmp_path):
    library, sidecar = "tinywave/lib/cu13/libtinywave_core.so", "tinywave/lib/cu13/core.json"

    def lie(files):
        files[sidecar] = json.dumps({**json.loads(files[sidecar]), "archs": ["75"]}).encode()

    assert repacked(example_release, tmp_path, lambda files: None).findings() == []
    assert repacked(example_release, tmp_path, lambda files: files.pop(library)).rules() == {"core-missing"}
    assert repacked(example_release, tmp_path, lambda files: files.pop(sidecar)).rules() == {"core-sidecar"}
    assert repacked(example_release, tmp_path, lie).rules() == {"core-sidecar"}
    swapped = repacked(
        example_release, tmp_path, lambda files: files.update({library: cuda_library("90:sm_90")})
    )
    assert swapped.rules() == {"core-sidecar", "arch-mismatch", "gpu-coverage"}


def test_deny_matches_the_full_compiler_version(cuda_library, project):
    for cuda, rules in (("==13.0.88", {"arch-denied"}), ("==13.0.48", set())):
        project.recipe(deny=[{"cuda": cuda, "arch": "sm_90", "reason": "wrong sums"}])
        assert check(cuda_library(PLAIN), "--recipe", project.root / "release.yaml").rules() == rules


def test_inspect_names_kernels_compiled_twice(builder, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.cu").write_text(
            f"template <int> __global__ void shared_kernel() {{}}\nvoid {name}() {{ shared_kernel<1><<<1, 1>>>(); }}"
        )
    in_builder(
        builder("13.0"),
        tmp_path,
        "nvcc",
        "-shared",
        "-Xcompiler=-fPIC",
        "-arch=sm_90",
        "a.cu",
        "b.cu",
        "-o",
        "lib.so",
    )
    binary = binary_of(relctl("inspect", tmp_path / "lib.so", "--format", "json"))
    assert [(each["name"], each["copies"]) for each in binary["kernels"]] == [("void shared_kernel<1>()", 2)]
    assert set(binary["image_bytes"]) == {"sm_90", "compute_90"}
    assert "compiled 2 times" in relctl("inspect", tmp_path / "lib.so").out


HOSTILE = "demo/<img src=x onerror=document.title='broken'>|%0A\n::error::x.so"


def test_github_annotations_and_summary(cuda_library, tmp_path):
    wheel = make_wheel(tmp_path, {HOSTILE: cuda_library(PLAIN)})
    result = relctl(
        "check",
        wheel,
        "--gpu",
        "T4",
        "--format",
        "github",
        status=1,
        env={"GITHUB_STEP_SUMMARY": tmp_path / "summary"},
    )
    commands = [line for line in result.out.splitlines() if "::" in line]
    assert all(
        re.fullmatch(r"::(error|warning) title=relctl [a-z-]+::[^:].*", line) and line.count("::") == 2
        for line in commands
    )
    assert any("gpu-coverage" in line for line in commands)
    summary = (tmp_path / "summary").read_text()
    assert "| F (broken) |" in summary
    assert "<img" not in summary


def test_the_html_page_in_a_browser(cuda_library, tmp_path):
    wheel = make_wheel(tmp_path, {HOSTILE: cuda_library(PLAIN)})
    promises = ["--gpu=H100", "--gpu=B200", "--driver=580", "--gpu=T4"]
    page = relctl("check", wheel, *promises, "--format", "html", status=1).out
    assert not re.search(r"<(script|link|img)|https?:", page)
    (tmp_path / "report.html").write_text(page)
    script = """
        const all = selector => [...page.querySelectorAll(selector)];
        const colour = cell => getComputedStyle(cell).backgroundColor;
        const shown = all('.matrix td').filter(cell => cell.checkVisibility()).map(cell => cell.className);
        all('details').forEach(each => each.open = true);
        return {heading: all('h1')[0].textContent, shown, bars: all('.bar').map(bar => bar.offsetWidth),
                red: all('.matrix td').filter(cell => colour(cell) == colour(all('.failed')[0])).map(cell => cell.parentElement.textContent)}"""
    seen = in_browser("report.html", script, tmp_path)
    assert (seen["heading"], seen["shown"]) == ("relctl failed", ["broken", "kept", "kept"])
    assert ["T4" in row for row in seen["red"]] == [True]
    assert seen["bars"][0] > 100 > seen["bars"][1] > 0


def test_red_means_a_broken_promise_whatever_the_grade(cuda_library, tmp_path):
    wheel = make_wheel(tmp_path, {"demo/libk.so": cuda_library(PLAIN)})
    page = relctl("check", wheel, "--gpu=H100", "--driver=535", "--format=html", status=1).out
    assert re.findall(r'<td class="(\w+)">([A-F])', page) == [("broken", "A")]
    assert (
        "passed"
        not in relctl("inspect", wheel).out
        + relctl("inspect", wheel, "--format=html").out.partition("<body>")[2]
    )
    assert len(relctl("check", wheel, "--gpu=H100").out.splitlines()) == 3


def test_code_that_is_picked_by_gpu_does_not_narrow_the_summary(project):
    project.write({"special/hopper.cu": "__global__ void hopper() {}"})
    project.cuda(archs="8.0;9.0", groups=[{"sources": ["special/*"], "archs": "9.0a"}])
    assert "GPUs: 8.0 8.6 8.9 9.0 with driver 580 or later" in project.build("--no-test").out


def test_a_kernel_that_only_some_targets_have(builder, tmp_path):
    (tmp_path / "k.cu").write_text(
        "__global__ void all() {}\n#if !__CUDA_ARCH__ || __CUDA_ARCH__ >= 900\n__global__ void late() {}\n#endif\n"
    )
    targets = ["-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90,code=[sm_90,compute_90]"]
    in_builder(
        builder("13.0"), tmp_path, "nvcc", "-shared", "-Xcompiler=-fPIC", *targets, "k.cu", "-o", "lib.so"
    )
    fits = binary_of(check(tmp_path / "lib.so"))["gpus"]
    assert (fits["8.0"]["grade"], fits["8.0"]["kernels_left_out"], fits["9.0"]["grade"]) == (
        "D",
        ["late()"],
        "A",
    )


def test_a_damaged_cubin_and_stripped_section_headers(cuda_library, tmp_path):
    data = cuda_library(PLAIN).read_bytes()
    last_cubin = data.rindex(b"\x7fELF\x02\x01\x01\x41")
    (tmp_path / "libbad.so").write_bytes(data[:last_cubin] + bytes(64) + data[last_cubin + 64 :])
    assert check(tmp_path / "libbad.so", "--gpu", "H100").rules() == {"elf-damaged"}
    relctl("check", cuda_library(PLAIN), "--baseline", tmp_path / "libbad.so", status=2)
    (tmp_path / "libbare.so").write_bytes(data[:40] + bytes(8) + data[48:60] + bytes(4) + data[64:])
    assert check(tmp_path / "libbare.so", "--gpu", "H100").rules() == set()
    assert check(tmp_path / "libbare.so", "--gpu", "T4").rules() == {"gpu-coverage"}


def test_concatenated_entries_are_read_and_need_a_new_driver(tmp_path):
    result = check(concatenated_library(tmp_path), "--gpu", "H100", "--driver", "580")
    binary = binary_of(result)
    assert binary["compiler"].startswith("13.5.")
    assert set(binary["images"]) == {"sm_80", "sm_90", "sm_100", "sm_120", "sm_120a", "compute_90"}
    assert (binary["gpus"]["9.0"]["grade"], binary["gpus"]["9.0"]["min_driver"]) == ("A", 615)
    assert "without --concat" in result.findings("error", "gpu-coverage")[0]["hint"]
    assert not result.findings(rule="unknown-gpu-code")


def test_the_gpu_code_of_a_windows_dll(cuda_library, tmp_path):
    wheel = make_wheel(
        tmp_path, {"demo/core.dll": dll_of(cuda_library("90:sm_90 90:compute_90"), tmp_path)}, "win_amd64"
    )
    assert binary_of(check(wheel, "--gpu", "H100"))["images"]["compute_90"] == 1
    assert check(wheel, "--gpu", "H100").rules() == set()
    assert check(wheel, "--gpu", "A100").rules() == {"gpu-coverage"}
