"""Each shape of wheel, and the recipes that show them."""

import json
import random
import tarfile

import pytest
from artifacts import install, members, metadata_of, python_in
from support import KERNEL, PLATFORM, PYPROJECT, ROOT, check, relctl, run


def release(name, folder):
    recipe = ROOT / f"recipes/{name}.yaml"
    result = relctl(
        "build",
        "--recipe",
        recipe,
        "--engine",
        "bwrap",
        "--out",
        folder / "dist",
        "--cores",
        folder / "cores",
        "--format",
        "json",
    )
    assert result.findings("error") == []
    assert check(folder / "dist", "--recipe", recipe).rules() == set()
    planned = relctl("plan", "--recipe", recipe, "--format", "json").json["wheels"]
    assert {wheel["filename"] for wheel in planned} == {path.name for path in folder.glob("dist/*.whl")}
    return sorted((folder / "dist").iterdir())


@pytest.mark.parametrize(
    "name",
    [
        "release",
        pytest.param("cmake", marks=pytest.mark.heavy),
        pytest.param("device-link", marks=pytest.mark.heavy),
    ],
)
def test_recipes_with_one_wheel(tmp_path, name):
    (wheel,) = release(name, tmp_path)
    result = check(wheel, "--gpu", "H100")
    assert result.rules("warning") == set()
    assert {binary["gpus"]["9.0"]["grade"] for binary in result.artifact["binaries"]} == {"A"}


def test_one_folder_with_a_cpu_core_an_sdist_and_a_pure_wheel(tmp_path):
    pure, wheel, sdist = release("one-folder", tmp_path)
    assert "12 of 12" in python_in(
        install(wheel, tmp_path / "site"), "from wavelab import selftest; selftest.main()"
    )
    assert {"wavelab/lib/cpu.json", "wavelab/lib/cu13.json"} < set(members(wheel))
    assert (
        json.loads(members(wheel)["wavelab-1.0.0.dist-info/sboms/relctl.cdx.json"])["components"][0]["name"]
        == "libgomp.so.1"
    )
    assert pure.name.endswith("py3-none-any.whl")
    assert "wavelab/_sources/csrc/stencil.cuh" in members(pure)
    with tarfile.open(sdist) as archive:
        assert not any(".so" in name for name in archive.getnames())
    run("twine", "check", pure, wheel, sdist)


def test_a_wheel_for_each_core_by_suffix(tmp_path):
    old, new = release("name-suffix", tmp_path)
    assert (old.name, new.name) == tuple(
        f"wavelab_{tag}-1.0.0-py3-none-{PLATFORM}.whl" for tag in ("cu12", "cu13")
    )
    assert (metadata_of(old)["Name"], metadata_of(old).get_all("Requires-Dist")) == (
        "wavelab-cu12",
        ["nvidia-cuda-runtime-cu12>=12.9"],
    )
    assert json.loads(members(new)["wavelab/lib/core.json"])["cuda"] == "13.0"
    install(new, tmp_path / "site")
    old.unlink()
    assert check(tmp_path / "dist", "--recipe", ROOT / "recipes/name-suffix.yaml").rules() == {"core-missing"}


@pytest.mark.heavy
def test_abi3_wheels_by_local_version(tmp_path):
    wheels = release("local-version", tmp_path)
    assert [wheel.name for wheel in wheels] == [
        f"wavelab-1.0.0+{tag}-cp39-abi3-{PLATFORM}.whl" for tag in ("cu129", "cu130")
    ]
    assert (
        python_in(install(wheels[0], tmp_path / "site"), "from wavelab.native import about; print(about.abi)")
        == "1"
    )


@pytest.mark.heavy
def test_a_wheel_for_each_python_with_trees_of_modules(tmp_path):
    wheels = release("python-modules", tmp_path)
    assert [wheel.name for wheel in wheels] == [
        f"wavelab-1.0.0-{tag}-{tag}-{PLATFORM}.whl" for tag in ("cp311", "cp312")
    ]
    code = "import wavelab.cu12.native.about as a, wavelab.cu13.native as n; print(a.abi, n.__doc__)"
    assert python_in(install(wheels[1], tmp_path / "site"), code) == "1 Built for cu13."


BACKENDS = {
    "hatchling": ("hatchling.build", {}),
    "scikit-build-core": (
        "scikit_build_core.build",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(demo NONE)\ninstall(FILES src/demo/lib/cpu/core.json DESTINATION demo RENAME seen.json)"
        },
    ),
}


@pytest.mark.parametrize("requirement", BACKENDS)
def test_other_backends_and_cores_in_the_tree(project, tmp_path, requirement):
    backend, files = BACKENDS[requirement]
    project.write(
        {
            "pyproject.toml": PYPROJECT.replace("setuptools>=68", requirement).replace(
                "setuptools.build_meta", backend
            ),
            **files,
        }
    )
    project.recipe(wheel={"cores_in": "src"})
    project.build()
    assert {"demo/__init__.py", "demo/lib/cpu/libdemo.so", *(["demo/seen.json"] if files else [])} < set(
        members(project.dist[0])
    )
    assert not (project.root / "src/demo/lib").exists()


def test_a_claimed_extension_does_not_tie_the_wheel_to_one_python(project):
    project.write(
        {
            "setup.py": "import setuptools as s\ns.setup(distclass=type('D', (s.Distribution,), {'has_ext_modules': lambda _: True}))"
        }
    )
    project.build()
    assert project.dist[0].name == f"demo-1.0-py3-none-{PLATFORM}.whl"


def test_a_release_is_all_or_nothing(project):
    project.write(
        {"big/data.c": "const char noise[] = {" + ",".join(map(str, random.randbytes(30000))) + "};"}
    )
    project.recipe(
        {"small": {}, "large": {"sources": ["big/*.c"]}}, wheel={"split": "suffix"}, limits={"wheel": "20 kB"}
    )
    result = project.build("--format", "json", status=1)
    assert sorted(each["ok"] for each in result.json["artifacts"]) == [False, True]
    assert project.dist == []


def test_sidecars_can_be_extended_or_left_out(project):
    project.recipe(
        {
            "one": {"sidecar": {"name": "one.json", "entries": {"level": 2, "tag_again": "{tag}"}}},
            "two": {"sidecar": False},
        }
    )
    project.build()
    files = members(project.dist[0])
    assert [name for name in files if name.endswith(".json")] == ["demo/lib/one/one.json"]
    assert json.loads(files["demo/lib/one/one.json"]).items() >= {"level": 2, "tag_again": "one"}.items()


def test_a_group_for_one_gpu_beside_a_plain_path(project):
    project.write({"hopper/fast.cu": '__global__ void fast() { asm volatile("wgmma.fence.sync.aligned;"); }'})
    project.cuda(
        archs="8.0;9.0+PTX",
        groups=[{"sources": ["hopper/*.cu"], "archs": "9.0a"}],
        support={"gpus": ["A100", "H100"]},
    )
    result = project.build("--format", "json")
    assert result.rules("warning") <= {"compiler-advisory"}
    assert result.artifact["binaries"][0]["gpus"]["9.0"]["loads"] == ["sm_90", "sm_90a"]
    assert check(project.dist[0], "--gpu", "A100").rules() == {"gpu-coverage"}


def test_the_source_audit(project):
    project.write(
        {
            "csrc/old.cuh": """\
                // __ballot(1) in a comment is fine
                #ifdef NEVER
                int a = __shfl_down(1, 1) + __shfl_down_sync(~0, 1, 1);
                __device__ void race(volatile float* s, int t) {
                    s[t] += s[t + 2];
                    s[t] += s[t + 1];
                }
                __device__ void sound(volatile float* s, int t) { s[t] += s[t + 2]; __syncwarp(); s[t] += s[t + 1]; __syncwarp(); }
                #if __CUDA_ARCH__ == 900
                asm("wgmma.fence.sync.aligned;");
                #else
                plain();
                #endif
                asm("tcgen05.fence::before_thread_sync;");
                #endif
            """
        }
    )
    project.cuda('#include "old.cuh"\n' + KERNEL, sources=["csrc/*.cu"], support={"gpus": ["H100", "B200"]})
    found = project.build("--core", "cu13", "--format", "json").findings("warning", "source-audit")
    assert [each["message"].split(" ")[:2] for each in found] == [
        ["csrc/old.cuh:3:", "__shfl_down"],
        ["csrc/old.cuh:6:", "volatile"],
        ["csrc/old.cuh:14:", "tcgen05"],
    ]


def test_a_flat_layout_that_setuptools_refuses_gets_its_remedy(project):
    (project.root / "src/demo").rename(project.root / "demo")
    (project.root / "src").rmdir()
    assert "[tool.setuptools.packages.find]" in project.build(status=3).err
    project.write({"pyproject.toml": PYPROJECT + '    [tool.setuptools]\n    packages = ["demo"]\n'})
    project.build()
    assert "demo/__init__.py" in members(project.dist[0])
