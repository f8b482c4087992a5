"""HIP code, judged by clang-offload-bundler. No AMD GPU has run any of it."""

import functools
import json
import struct
import zlib

import pytest
from artifacts import make_library, make_wheel
from other_systems import hip_library, hip_section
from support import check, relctl, run, write

USUAL = "gfx90a gfx942 gfx1100"


@pytest.fixture(scope="module")
def hip(tmp_path_factory):
    return functools.cache(functools.partial(hip_library, tmp_path_factory.mktemp("hip")))


def binary_of(result):
    return result.artifact["binaries"][0]


def with_section(library, content, path):
    write(path.parent, {"new-section": content.ljust(len(hip_section(library)), b"\0")})
    run("objcopy", f"--update-section=.hip_fatbin={path.parent}/new-section", library, path)
    return path


@pytest.mark.parametrize("version", [None, "2", "3"])
def test_the_targets_are_those_that_the_bundler_lists(tmp_path, monkeypatch, version):
    monkeypatch.setenv("COMPRESSED_BUNDLE_FORMAT_VERSION", version or "3")
    library = hip_library(
        tmp_path, "gfx90a:xnack+ gfx942 gfx11-generic", flags=["--offload-compress"] if version else []
    )
    assert hip_section(library).startswith(b"CCOB" + bytes([int(version)]) if version else b"__CLANG")
    listed = run(
        "clang-offload-bundler", "--list", "--type=o", f"--input={library.with_name('section')}"
    ).split()
    binary = binary_of(relctl("inspect", library, "--format=json"))
    assert binary["images"] == {each.partition("amdhsa--")[2]: 1 for each in listed if each.startswith("hip")}
    assert [each["name"] for each in binary["kernels"]] == ["fill0(int*)"]


def test_the_first_format_of_compression(hip, tmp_path):
    plain = hip_section(hip(USUAL))
    packed = b"CCOB" + struct.pack("<HHIQ", 1, 0, len(plain), 0) + zlib.compress(plain)
    library = with_section(hip(USUAL), packed + packed, tmp_path / "libold.so")
    assert binary_of(check(library))["images"] == dict.fromkeys(USUAL.split(), 2)


@pytest.mark.parametrize(
    ("targets", "gpu", "loads"),
    [
        (USUAL, "MI300X", "gfx942"),
        (USUAL, "AMD Instinct MI250X", "gfx90a"),
        (USUAL, "Radeon RX 7900 XTX", "gfx1100"),
        (USUAL, "rx7800xt", None),
        (USUAL, "gfx950", None),
        (USUAL, "gfx942:xnack+", "gfx942"),
        ("gfx90a:xnack+ gfx9-generic gfx11-generic gfx1100", "MI210", None),
        ("gfx90a:xnack+ gfx9-generic gfx11-generic gfx1100", "gfx90a:xnack+", "gfx90a:xnack+"),
        ("gfx90a:xnack+ gfx9-generic gfx11-generic gfx1100", "gfx906", "gfx9-generic"),
        ("gfx90a:xnack+ gfx9-generic gfx11-generic gfx1100", "gfx1100", "gfx1100"),
        ("gfx90a:xnack+ gfx9-generic gfx11-generic gfx1100", "Ryzen AI Max+ 395", "gfx11-generic"),
        ("gfx90a:xnack+ gfx9-generic gfx11-generic gfx1100", "gfx1036", None),
    ],
)
def test_what_a_promised_gpu_loads(hip, targets, gpu, loads):
    result = check(hip(targets), "--gpu", gpu, "--driver", "550")
    assert result.rules() == (set() if loads else {"gpu-coverage"})
    if loads:
        assert loads in relctl("check", hip(targets), "--gpu", gpu, "--format=html").out.split("nobody")[0]
    else:
        assert "--offload-arch=gfx" in result.findings("error")[0]["hint"]


def test_a_file_that_was_left_out_names_its_kernels(hip):
    result = check(hip("gfx90a gfx942", "gfx90a"), "--gpu", "MI300X")
    fit = binary_of(result)["gpus"]["gfx942"]
    assert (result.rules(), fit["grade"], fit["kernels_left_out"]) == ({"gpu-coverage"}, "D", ["fill1(int*)"])


def test_kernels_that_are_each_for_some_processors_are_taken_to_be_picked(tmp_path):
    only = "#if !__HIP_DEVICE_COMPILE__ || __{0}__\n__global__ void on_{0}(int* out) {{{{ *out = 1; }}}}\n#endif\n"
    always = "__global__ void everywhere(int* out) {{ *out = 1; }}\n"
    for source, rules in (
        (only.format("gfx942") + only.format("gfx1100"), set()),
        (always + only.format("gfx1100"), {"gpu-coverage"}),
    ):
        assert (
            check(hip_library(tmp_path, "gfx942 gfx1100", source=source), "--gpu", "MI300X").rules() == rules
        )


def test_rocm_is_left_outside_with_one_warning(hip, tmp_path):
    wheel = make_wheel(tmp_path, {"demo/liba.so": hip(USUAL), "demo/libb.so": hip("gfx90a gfx942", "gfx90a")})
    assert [each["message"] for each in check(wheel).findings()] == [
        "its users must install ROCm themselves, with libamdhip64.so.7"
    ]
    assert check(wheel, "--exclude", "libamdhip64*").findings() == []


def test_a_baseline_shows_a_lost_gpu(hip, tmp_path):
    old = make_wheel(tmp_path / "old", {"demo/liba.so": hip(USUAL)})
    new = make_wheel(tmp_path / "new", {"demo/liba.so": hip("gfx90a gfx942")}, version="1.1")
    (finding,) = check(new, "--baseline", old).findings("error")
    assert "no longer runs on RX 7900 (gfx1100)" in finding["message"]
    assert check(old, "--baseline", new).rules() == set()


def test_each_wheel_of_a_release_answers_for_its_own_vendor(hip, cuda_library, builder, tmp_path):
    cuda = cuda_library("90:sm_90 90:compute_90")
    both = ["--gpu", "H100", "--gpu", "MI300X"]
    alone = [
        make_wheel(tmp_path / "dist", {"demo/liba.so": library}, name=name)
        for name, library in (("demo_rocm", hip(USUAL)), ("demo_cu13", cuda))
    ]
    assert [check(wheel, *both).rules() for wheel in alone] == [{"gpu-coverage"}] * 2
    assert check(tmp_path / "dist", *both).rules() == set()
    assert len(check(tmp_path / "dist", *both, "--gpu", "MI355X").findings("error")) == 1
    assert (
        check(make_wheel(tmp_path, {"demo/liba.so": hip(USUAL), "demo/libb.so": cuda}), *both).rules()
        == set()
    )


def test_code_in_kpack_files_is_unproven(hip, tmp_path):
    library = with_section(hip(USUAL), b"", tmp_path / "libsplit.so")
    assert check(library, "--gpu", "gfx942").rules() == {"gpu-coverage"}
    run("objcopy", f"--add-section=.rocm_kpack_ref={tmp_path}/new-section", library)
    result = check(library, "--gpu", "gfx942")
    assert (result.rules(), "kpack" in " ".join(result.artifact["notes"])) == (set(), True)


@pytest.mark.parametrize(
    "damage", [b"CCOB\3\0\1\0" + b"\xff" * 24, b"__CLANG_OFFLOAD_BUNDLE__" + b"\xff" * 8, b"text"]
)
def test_a_damaged_bundle_never_passes(hip, tmp_path, damage):
    assert check(with_section(hip(USUAL), damage, tmp_path / "libbad.so")).rules() == {"elf-damaged"}


def test_the_index_knows_which_of_amds_gpus_a_wheel_serves(hip, tmp_path):
    make_wheel(tmp_path / "dist", {"demo/liba.so": hip(USUAL)}, version="1.0+rocm7")
    relctl("index", tmp_path / "dist", "--out", tmp_path / "site")
    page = (tmp_path / "site/index.html").read_text()
    data = json.loads(page.partition('id="data">')[2].partition("</script>")[0])
    assert set(data["wheels"][0]["drivers"]) == set(USUAL.split())
    assert ["gfx942", "MI300, MI325 (gfx942)"] in data["gpus"]


@pytest.mark.parametrize(("targets", "status"), [(USUAL, 0), ("gfx90a gfx1100", 1), (None, 1)])
def test_a_recipe_gates_a_commands_hip_code(project, builder, hip, tmp_path, targets, status):
    built = hip(targets) if targets else make_library(tmp_path / "libplain.so")
    core = {"command": "cp built libdemo.so", "outputs": ["libdemo.so"], "dest": "demo"}
    recipe = {"version": 1, "support": {"gpus": ["MI300X"]}, "cores": {"rocm": core}}
    project.write({"built": built.read_bytes(), "release.yaml": json.dumps(recipe)})
    result = project.build("--format=json", status=status)
    assert (result.rules(), len(project.dist)) == (({"gpu-coverage"}, 0) if status else (set(), 1))


def test_a_promise_that_no_core_could_keep_is_refused(project):
    project.cuda(top={"support": {"gpus": ["H100", "gfx942"]}})
    assert "no core could compile HIP" in project.relctl("plan", status=2).err
