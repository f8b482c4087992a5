"""A merged wheel for two Pythons and two torches: installing it, loading it, and judging it."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from artifacts import install, metadata_of, python_in
from browser import in_browser
from merged_project import (
    MergedProject,
    copy_of,
    environment_with,
    force_into,
    gpu_code,
    info,
)
from support import PLATFORM, check, relctl, run, write

MODULE = "demo/fast.cpython-312-x86_64-linux-gnu.so"
BUILDS = ["torch2.11-cp312", "torch2.11-cp313", "torch2.14-cp312", "torch2.14-cp313"]


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    project = MergedProject(tmp_path_factory.mktemp("merged") / "project")
    project.report = project.build("--format=json")
    (project.wheel,) = project.dist
    return project


def edited(wheel, folder, edit):
    run("wheel", "unpack", wheel, "--dest", folder)
    (tree,) = folder.iterdir()
    edit(tree)
    run("wheel", "pack", tree, "--dest-dir", folder)
    return next(folder.glob("*.whl"))


def replace_in(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_one_wheel_has_the_plain_name_and_just_its_torches(release):
    assert release.wheel.name == f"demo-1.0-cp312.cp313-cp312.cp313-{PLATFORM}.whl"
    assert metadata_of(release.wheel).get_all("Requires-Dist") == ["torch>=2.11,<2.15,!=2.12.*,!=2.13.*"]
    assert release.report.findings() == []
    assert check(release.wheel, "--gpu", "H100").findings() == []
    assert check("dist", "--recipe", "release.yaml", cwd=release.root).findings() == []
    shown = run("auditwheel", "show", release.wheel)
    assert re.search(r'following platform tag:\s+"manylinux_2_(5|12|17|24|27|28)_', shown), shown


def test_each_build_is_tried_with_its_own_python_and_torch(release):
    for report in (
        release.report,
        release.relctl("verify", "dist", "--recipe=release.yaml", "--format=json"),
    ):
        tried = {
            (each["build"], each["python"], each["packages"]["torch"][:4])
            for each in report.artifact["trials"]
            if any(step.startswith("the ") for step in each["passed"])
        }
        assert tried == {(build, "3." + build[-2:], build[5:9]) for build in BUILDS}


@pytest.mark.parametrize("torch", ["2.11", "2.14"])
@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_installers_keep_the_users_torch(release, tmp_path, installer, torch):
    python = environment_with(tmp_path / "env", release.index, torch)
    pip = [sys.executable, "-m", "pip", "--python", python, "install"]
    command = pip if installer == "pip" else ["uv", "pip", "install", "--no-cache", "--python", python]
    run(*command, "--index-url", release.index, "--find-links", release.wheel.parent, "demo")
    before = sorted(tmp_path.rglob("*"))
    assert run(python, "-B", release.root / "use.py").split() == [torch, "12", "13"]
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("import demo.fast", "ImportError"),
        ("import demo.version", "ImportError"),
        ("ctypes.CDLL(demo.__path__[0] + '/libcore.so')", "OSError"),
    ],
)
def test_a_torch_that_it_lacks_is_named(release, tmp_path, statement, error):
    python = environment_with(tmp_path / "env", release.index, "2.12")
    force_into(python, release.wheel)
    code = f"import ctypes, demo\ntry: {statement}\nexcept {error} as error: print(error)"
    said = run(python, "-c", code)
    assert "no build for torch 2.12.0+small" in said
    assert "builds for torch 2.11 with CUDA 13, torch 2.14 with CUDA 13." in said


def test_with_no_torch_it_says_so(release, tmp_path):
    site = install(release.wheel, tmp_path / "site")
    assert "found no torch" in python_in(
        site, "try: import demo.fast\nexcept ImportError as error: print(error)"
    )


def test_the_torch_that_is_loaded_counts_and_not_the_one_beside_it(release, tmp_path):
    python = environment_with(tmp_path / "env", release.index, "2.11")
    force_into(python, release.wheel)
    other = tmp_path / "other"
    with zipfile.ZipFile(next(release.root.parent.glob("index/torch/torch-2.14*"))) as torch:
        torch.extractall(other)
    write(
        other,
        {"c10.c": "", "torch/__init__.py": "import ctypes; ctypes.CDLL(__path__[0] + '/lib/libc10.so')"},
    )
    (other / "torch/lib").mkdir()
    run("gcc", "-shared", other / "c10.c", "-o", other / "torch/lib/libc10.so")
    variables = {**os.environ, "PYTHONPATH": str(other)}
    assert run(python, release.root / "use.py", env=variables).split()[0] == "2.14"
    assert run(python, "-c", "import demo.version as it; print(it.torch)", env=variables).strip() == "2.14"


def test_another_library_can_link_with_a_stub(release, tmp_path):
    python = environment_with(tmp_path / "env", release.index, "2.14")
    force_into(python, release.wheel)
    (folder,) = tmp_path.glob("env/lib/*/site-packages/demo")
    write(tmp_path, {"user.c": "int cuda_major(void); int ask(void) { return cuda_major(); }"})
    link = ["-L", folder, "-lcore", f"-Wl,-rpath,{folder}"]
    run("gcc", "-shared", "-fPIC", "user.c", *link, "-o", "user.so", cwd=tmp_path)
    assert run(python, "-c", "import ctypes; print(ctypes.CDLL('./user.so').ask())", cwd=tmp_path) == "13\n"


def test_gpu_code_is_stored_once_and_each_module_has_its_own(release, tmp_path):
    site = install(release.wheel, tmp_path / "site")
    libraries = sorted(site.glob("demo.libs/*_kernels_*"))
    kernels = [
        re.findall(r"Function : _Z\d+([a-z]+)P", run("cuobjdump", "-sass", each)) for each in libraries
    ]
    assert sorted(kernels) == [["other"], ["other"], ["same"]]
    for build in release.report.artifact["builds"]:
        ((name, stored),) = [each for each in build["files"].items() if "fast" in each[0]]
        listed = subprocess.run(
            ["readelf", "-lSdrsVW", site / stored], capture_output=True, text=True, check=True
        )
        assert (listed.stderr, ".nv_fatbin" in listed.stdout) == ("", False)
        own = [each for each in libraries if f"[{each.name}]" in listed.stdout]
        assert gpu_code(own) == gpu_code([release.core(build["id"], name)])


def test_the_report_says_what_differs_and_who_uses_what(release):
    differences = {each["what"]: each for each in release.report.artifact["differences"]}
    assert {what: each["copies"] for what, each in differences.items()} == {
        "demo/fast.*.so": 4,
        "demo/libcore.so": 2,
        "demo/version.py": 2,
        "the CUDA 13.0 code of other.cu, in demo/fast.*.so": 2,
    }
    assert all(each["extra_bytes"] > 0 for each in differences.values())
    text = relctl("inspect", release.wheel).out
    assert f"the GPU code of {MODULE}" in text
    assert "same(long long*, int)" in text
    inspected = relctl("inspect", release.wheel, "--format=json").artifact
    (module,) = [each for each in inspected["builds"][0]["binaries"] if each["path"] == MODULE]
    assert module["images"] == {"sm_90": 2, "compute_90": 2}


def test_gpu_rules_name_the_module(release):
    assert {
        each["path"] for each in check(release.wheel, "--gpu", "T4").findings("error", "gpu-coverage")
    } == {
        MODULE,
        MODULE.replace("312", "313"),
    }


def test_the_same_cores_give_the_same_wheel(release, tmp_path):
    release.assemble("--no-test", "--no-cache", "--out", tmp_path)
    assert (tmp_path / release.wheel.name).read_bytes() == release.wheel.read_bytes()


@pytest.mark.parametrize(
    ("edit", "rule", "words"),
    [
        (lambda tree: copy_of(tree, MODULE).unlink(), "merged-builds", "is missing"),
        (lambda tree: next(tree.glob("demo.libs/*pick*")).unlink(), "merged-builds", "is missing"),
        (lambda tree: next(tree.glob("demo.libs/*kernels*")).unlink(), "merged-builds", "_kernels_"),
        (
            lambda tree: shutil.copy(copy_of(tree, "demo/libcore.so"), tree / "demo/libcore.so"),
            "merged-builds",
            "relctl's stub",
        ),
        (
            lambda tree: replace_in(info(tree, "METADATA"), ",!=2.12.*", ""),
            "merged-builds",
            "allows torch 2.12",
        ),
        (
            lambda tree: replace_in(info(tree, "METADATA"), "Dist: torch", "Dist: other"),
            "merged-builds",
            "does not require",
        ),
        (
            lambda tree: replace_in(info(tree, "WHEEL"), "cp313-cp313", "cp314-cp314"),
            "merged-builds",
            "tagged cp314",
        ),
        (lambda tree: info(tree, "relctl-builds.json").write_text("{}"), "merged-builds", "format"),
    ],
)
def test_check_refuses_a_merged_wheel_that_was_edited(release, tmp_path, edit, rule, words):
    findings = check(edited(release.wheel, tmp_path, edit)).findings("error", rule)
    assert any(words in each["message"] for each in findings), findings


def test_a_merged_wheel_follows_separate_ones_and_itself(release, tmp_path):
    recipe = json.loads((release.root / "release.yaml").read_text())
    del recipe["wheel"]
    write(tmp_path, {"apart.yaml": json.dumps({**recipe, "source": str(release.root)})})
    cores = shutil.copytree(release.root / ".relctl/cores", tmp_path / "cores")
    relctl("assemble", "--recipe=apart.yaml", "--cores", cores, "--no-test", "--engine=bwrap", cwd=tmp_path)
    for baseline in (min(tmp_path.glob("dist/*")), release.wheel):
        assert check(release.wheel, "--baseline", baseline).findings("error") == []


def test_the_page_of_an_index_offers_each_build(release, tmp_path):
    for _ in range(2):
        relctl("index", release.wheel, "--out", tmp_path / "site")
    script = """
        const texts = selector => [...page.querySelectorAll(selector)].map(each => each.textContent);
        return ['[name=python] option', '[name=torch] option', 'pre', 'td a', '#answer'].map(texts)"""
    pythons, torches, commands, wheels, answer = in_browser(
        "site/index.html#python=3.13&gpu=9.0", script, tmp_path
    )
    assert (pythons, torches, wheels) == (["3.12", "3.13"], ["2.14", "2.11"], [release.wheel.name])
    assert commands[0].startswith("pip install demo==1.0 ")
    assert "driver 580" in answer[0]


def test_borrowed_packages_try_the_build_that_fits(release, tmp_path):
    def verify(torch, status):
        python = environment_with(tmp_path / torch, release.index, torch)
        return relctl(
            "verify", release.wheel, "--borrow-packages", "--python", python, "--format=json", status=status
        )

    assert [each["build"] for each in verify("2.14", 0).artifact["trials"]] == ["torch2.14-cp312"]
    assert "torch 2.12" in verify("2.12", 5).findings("error", "untried")[0]["message"]


def test_repair_keeps_a_merged_wheel_working(release, tmp_path):
    relctl("repair", release.wheel, "--strip", "-w", tmp_path / "out")
    python = environment_with(tmp_path / "env", release.index, "2.14")
    force_into(python, next(tmp_path.glob("out/*.whl")))
    assert run(python, release.root / "use.py").split() == ["2.14", "12", "13"]


def test_a_baseline_shows_a_lost_build(release, tmp_path):
    merged = MergedProject(tmp_path / "project")
    merged.merge(torch="2.14")
    merged.build("--no-test")
    (finding,) = check(merged.dist[0], "--baseline", release.wheel).findings(rule="baseline")
    assert finding["message"] == "it no longer has the builds torch2.11-cp312, torch2.11-cp313"
