"""One wheel for several Pythons, torches and CUDAs."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from merged_project import OTHER, SAME, MergedProject, torch_index
from support import (
    PLATFORM,
    check,
    in_browser,
    install,
    members,
    metadata_of,
    python_in,
    relctl,
    run,
    write,
)

from bench.small_torch import PADDING

MODULE = "demo/fast.cpython-312-x86_64-linux-gnu.so"
BUILDS = ["torch2.11-cp312", "torch2.11-cp313", "torch2.14-cp312", "torch2.14-cp313"]
LINK = "-Xcompiler=-fPIC -shared -Xlinker=-s -o libdemo.so"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    project = MergedProject(tmp_path_factory.mktemp("merged") / "project")
    project.report = project.build("--format=json")
    (project.wheel,) = project.dist
    return project


@pytest.fixture
def merged(tmp_path):
    return MergedProject(tmp_path / "project")


def environment_with(folder, index, torch):
    run("uv", "venv", "--quiet", "--python", sys.executable, folder)
    python = folder / "bin/python"
    run(
        "uv",
        "pip",
        "install",
        "--quiet",
        "--no-cache",
        "--python",
        python,
        "--index-url",
        index,
        f"torch=={torch}.*",
    )
    return python


def force_into(python, wheel):
    run("uv", "pip", "install", "--quiet", "--no-cache", "--no-deps", "--python", python, wheel)


def gpu_code(files):
    """cuobjdump's listing of each container, whichever file it is in."""
    listings = [run("cuobjdump", "-sass", "-ptx", file) for file in files]
    return sorted(each.strip() for listing in listings for each in re.split("(?m)^Fatbin ", listing)[1:])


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


def info(tree, name):
    return tree / "demo-1.0.dist-info" / name


def copy_of(tree, name):
    """That of the last build that has the file."""
    builds = json.loads(info(tree, "relctl-builds.json").read_text())["builds"]
    return tree / [each["files"][name] for each in builds if name in each["files"]][-1]


@pytest.mark.parametrize(
    ("edit", "rule", "words"),
    [
        (lambda tree: copy_of(tree, MODULE).unlink(), "merged-builds", "is missing"),
        (lambda tree: next(tree.glob("demo.libs/*pick*")).unlink(), "merged-builds", "is missing"),
        (lambda tree: next(tree.glob("demo.libs/*kernels*")).unlink(), "merged-builds", "_kernels_"),
        (
            lambda tree: shutil.copy(copy_of(tree, "demo/libcore.so"), tree / "demo/libcore.so"),
            "merged-builds",
            "not the stub",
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


def test_one_broken_build_stops_the_wheel(merged):
    merged.merge(python="3.12")
    merged.write({"src/demo/__init__.py": "from .version import torch\nassert torch != '2.14', 'broken'"})
    (finding,) = merged.build("--format=json", status=1).findings("error")
    assert finding["message"].endswith("broken (in torch2.14)")
    assert merged.dist == []


def test_a_file_that_cannot_be_picked_stops_the_release(merged):
    write_files = "echo $RELCTL_TORCH >src/demo/a.txt && { [ $RELCTL_TORCH = 2.14 ] || : >src/demo/b.txt; }"
    merged.merge(python="3.12", setup=[write_files])
    said = merged.build(status=4).err
    assert "the builds torch2.11 and torch2.14 differ in demo/a.txt" in said
    assert "the build torch2.11 has demo/b.txt, and torch2.14 does not" in said
    assert merged.dist == []


def test_a_library_that_only_some_builds_have_must_not_mislead_the_package(merged):
    merged.write({"src/demo/later.py": "import ctypes\ndef load(name): return ctypes.CDLL(name)"})
    merged.merge(
        python="3.12", setup=["{ [ $RELCTL_TORCH = 2.14 ] || cp src/demo/libcore.so src/demo/libextra.so; }"]
    )
    assert "would find this one in every build" in merged.build(status=4).err
    merged.merge(python="3.12", setup=["cp src/demo/libcore.so src/demo/libextra_torch$RELCTL_TORCH.so"])
    merged.build()


def test_a_package_meets_its_files_as_it_would_alone(merged):
    """Copies of one soname are one library, globs find no other build, and generated code can be read."""
    hook = "__attribute__((weak)) int hook() { return 7; }"
    merged.write({"csrc/hook.cpp": hook})
    library = "$CC -shared -fPIC -I$PYTHONPATH/torch/include -DCUDA_MAJOR=13 csrc/core.c csrc/hook.cpp -s"
    steps = [
        f"{library} -Wl,-soname,libcore.so.1 -o src/demo/libcore.so",
        "cp src/demo/libcore.so src/demo/libcore.so.1",
        "printf 'class Made:\\n    by = %s\\n' $RELCTL_TORCH >src/demo/made.py",
    ]
    merged.merge(python="3.12", setup=steps)
    use = """
        import ctypes, glob, inspect, os, torch.version, demo

        os.chdir(demo.__path__[0])
        core = ctypes.CDLL("./libcore.so")
        ctypes.c_int.in_dll(core, "torch_minor").value = 42
        import demo.fast, demo.made

        assert (demo.fast.torch_minor, core._Z4hookv()) == (42, 7)
        assert sorted(glob.glob("*core*") + glob.glob("*torch*")) == ["libcore.so", "libcore.so.1"]
        assert inspect.getsource(demo.made.Made).split()[-1] == torch.version.__version__[:4]
        exec(open("version.py").read(), names := {})
        assert names["torch"] == torch.version.__version__[:4]
    """
    merged.write({"use.py": use})
    assert merged.build("--format=json").rules("warning") == {"duplicate-library"}


def test_repair_keeps_a_merged_wheel_working(release, tmp_path):
    relctl("repair", release.wheel, "--strip", "-w", tmp_path / "out")
    python = environment_with(tmp_path / "env", release.index, "2.14")
    force_into(python, next(tmp_path.glob("out/*.whl")))
    assert run(python, release.root / "use.py").split() == ["2.14", "12", "13"]


def test_a_baseline_shows_a_lost_build(release, merged):
    merged.merge(torch="2.14")
    merged.build("--no-test")
    (finding,) = check(merged.dist[0], "--baseline", release.wheel).findings(rule="baseline")
    assert finding["message"] == "it no longer has the builds torch2.11-cp312, torch2.11-cp313"


def test_each_python_requires_its_own_torches(merged):
    merged.merge(torch=["2.11", "2.12"], exclude=[{"python": "3.13", "torch": "2.11"}])
    # The way that torch's own tutorial finds its library.
    glob = (
        "import ctypes, pathlib\n(file,) = pathlib.Path(__file__).parent.glob('fast*.so')\nctypes.CDLL(file)"
    )
    merged.write({"src/demo/__init__.py": glob})
    trials = merged.build("--format=json").artifact["trials"]
    assert {each["build"] for each in trials} == {"torch2.11-cp312", "torch2.12-cp312", "torch2.12-cp313"}
    lines = metadata_of(merged.dist[0]).get_all("Requires-Dist")
    assert [re.sub(";.*python_version ==", "", each) for each in lines if "small" not in each] == [
        'torch>=2.11,<2.13 "3.12"',
        'torch==2.12.* "3.13"',
    ]


def test_cudas_are_picked_by_torch(merged, tmp_path):
    older = torch_index(tmp_path / "older", "12.8")
    overrides = [{"when": {"cuda": "12.9"}, "torch_index": older}]
    merged.merge(["torch", "cuda"], python="3.12", cuda=["12.9", "13.0"], override=overrides)
    report = merged.build("--format=json").artifact
    assert len({each["build"] for each in report["trials"]}) == 4
    assert not any("nvidia" in each for each in metadata_of(merged.dist[0]).get_all("Requires-Dist"))
    assert "from driver 525; 4 others with CUDA 12.9" in relctl("check", merged.dist[0], "--gpu", "H100").out
    python = environment_with(tmp_path / "env", older, "2.14")
    force_into(python, merged.dist[0])
    assert run(python, merged.root / "use.py").split() == ["2.14", "12", "12"]


def library_recipe(project, command, merge, top=None, **matrix):
    core = {"command": command, "outputs": ["libdemo.so"], "dest": "demo", "archs": "9.0+PTX"}
    if "torch" in matrix:
        core["torch_index"] = torch_index(project.root.parent / "index")
    recipe = {"version": 1, "index": "other", "matrix": matrix, "defaults": core, "wheel": {"merge": merge}}
    project.write({"release.yaml": json.dumps({**recipe, **(top or {})})})


def test_with_no_torch_the_loaded_cuda_is_picked_or_else_the_oldest(project, tmp_path):
    project.write({"k.cu": SAME + 'extern "C" int major() { return __CUDACC_VER_MAJOR__; }'})
    library_recipe(project, f"nvcc $RELCTL_GENCODE k.cu {LINK}", ["cuda"], cuda=["13.0", "12.9"])
    assert {each["build"] for each in project.build("--format=json").artifact["trials"]} == {"cu12", "cu13"}
    site = install(project.dist[0], tmp_path / "site")
    write(tmp_path, {"empty.c": ""})
    run("gcc", "-shared", "empty.c", "-o", "libcudart.so.13", cwd=tmp_path)
    ask = f"print(CDLL('{site}/demo/libdemo.so').major())"
    assert python_in(site, f"from ctypes import *; {ask}") == "12"
    assert python_in(site, f"from ctypes import *; {ask}", RELCTL_PICK_CUDA="13.0") == "13"
    assert python_in(site, f"from ctypes import *; CDLL('{tmp_path}/libcudart.so.13'); {ask}") == "13"


def test_an_older_cuda_of_the_wheel_keeps_a_promise_for_the_newer(project):
    project.write({"k.cu": SAME})
    overrides = [{"when": {"cuda": "12.9"}, "archs": "7.0;9.0+PTX"}]
    promise = {"support": {"gpus": ["V100", "H100"]}}
    command = f"nvcc $RELCTL_GENCODE k.cu {LINK}"
    library_recipe(project, command, ["cuda"], promise, cuda=["12.9", "13.0"], override=overrides)
    assert project.build("--format=json").findings() == []
    assert check(project.dist[0], "--gpu", "V100").findings("error") == []
    assert check(project.dist[0], "--gpu", "A100").rules() == {"gpu-coverage"}


def kernel_libraries(wheel):
    return [name for name in members(wheel) if "_kernels_" in name]


TORCH_MINOR = '#include <torch/minor.h>\nextern "C" int torch_minor() { return TORCH_MINOR; }'
TWO_TORCHES = {"python": "3.12", "torch": ["2.11", "2.14"], "cuda": "13.0"}
NVCC = "nvcc $RELCTL_GENCODE -I$PYTHONPATH/torch/include"


@pytest.mark.parametrize(
    "flags", ["-rdc=true", "-Xlinker=--hash-style=sysv,-z,noseparate-code,-z,max-page-size=0x200000"]
)
def test_gpu_code_leaves_the_file_however_it_was_linked(project, tmp_path, flags):
    noise = ", ".join(str(hash((n, n)) % 2**62) for n in range(40000))
    project.write(
        {
            "k.cu": SAME.replace(PADDING, f"__device__ long long padding[] = {{{noise}}};"),
            "t.cpp": TORCH_MINOR,
        }
    )
    library_recipe(
        project,
        f"{NVCC} {flags} k.cu t.cpp {LINK}",
        ["torch"],
        {"support": {"gpus": ["H100"]}},
        **TWO_TORCHES,
    )
    report = project.build("--format=json")
    site = install(project.dist[0], tmp_path / "site")
    (library,) = kernel_libraries(project.dist[0])
    original, copy = project.core("torch2.14"), copy_of(site, "demo/libdemo.so")
    assert gpu_code([site / library]) == gpu_code([original])
    assert copy.stat().st_size < original.stat().st_size - 200_000
    (own,) = report.artifact["builds"][1]["binaries"]
    assert own["gpus"] == check(original).artifact["binaries"][0]["gpus"]
    for change in (["true"], ["strip"], ["patchelf", "--add-rpath", "/" + "x" * 5000]):
        run(*change, copy)
        assert wrapped_containers(copy) == wrapped_containers(original)


def wrapped_containers(library):
    """The hash of what each wrapper points at, once the system's loader has done its work."""
    start, size = re.search(r"nvFatBinSegment +\w+ +(\w+) \w+ (\w+)", run("readelf", "-SW", library)).groups()
    code = f"""if True:
        import ctypes, hashlib
        base = ctypes.c_size_t.from_address(ctypes.CDLL({str(library)!r})._handle).value
        word = lambda address: ctypes.c_size_t.from_address(address).value
        for at in range(base + 0x{start}, base + 0x{start} + 0x{size}, 8):
            if word(at) & 0xFFFFFFFF == 0x466243B1:
                print(hashlib.sha256(ctypes.string_at(word(at + 8), 16 + word(word(at + 8) + 8))).hexdigest())
    """
    hashes = python_in(Path(), code).split()
    assert hashes
    return hashes


def test_gpu_code_that_the_library_reads_itself_stays(project):
    reader = '#include "k.fatbin.c"\nextern "C" const void* image() { return fatbinData; }\n' + TORCH_MINOR
    project.write({"k.cu": SAME, "t.cpp": reader})
    command = f"{NVCC} --keep -c k.cu && {NVCC} -O0 t.cpp {LINK}"
    library_recipe(project, command, ["torch"], **TWO_TORCHES)
    differences = project.build("--format=json").artifact["differences"]
    assert kernel_libraries(project.dist[0]) == []
    assert "the GPU code of demo/libdemo.so, as the library's own code reads it" in [
        each["what"] for each in differences
    ]


def test_pythons_alone_need_no_stub(project):
    module = '#include <Python.h>\nstatic PyModuleDef d = {PyModuleDef_HEAD_INIT, "fast"};\n'
    project.write(
        {"k.cu": SAME, "m.cpp": module + "PyMODINIT_FUNC PyInit_fast() { return PyModuleDef_Init(&d); }"}
    )
    ask = "python -c 'import sysconfig as s; print(s.{})'"
    command = f"""nvcc $RELCTL_GENCODE -I$({ask.format('get_path("include")')}) k.cu m.cpp {LINK} &&
        mv libdemo.so fast$({ask.format('get_config_var("EXT_SUFFIX")')})"""
    core = {"defaults": {"command": command, "outputs": ["fast*.so"], "dest": "demo", "archs": "9.0+PTX"}}
    library_recipe(project, "", "python", core, python=["3.12", "3.14", "3.14t"], cuda="13.0")
    trials = project.build("--format=json").artifact["trials"]
    assert [each["python"] for each in trials] == ["3.12", "3.14", "3.14t"]
    (wheel,) = project.dist
    assert wheel.name == f"demo-1.0-cp312.cp314-cp312.cp314.cp314t-{PLATFORM}.whl"
    assert len([name for name in members(wheel) if name.startswith("demo.libs/")]) == 1


def test_free_threading_and_aarch64_are_picked_too(project):
    project.write({"k.cu": SAME + OTHER, "t.cpp": 'extern "C" const char* python() { return PYTHON; }'})
    use = "import ctypes, demo, sys; f = ctypes.CDLL(demo.__path__[0] + '/libdemo.so').python"
    project.write(
        {
            "use.py": use
            + "; f.restype = ctypes.c_char_p; assert f().decode() == '3.%d' % sys.version_info[1] + sys.abiflags"
        }
    )
    command = f"""{NVCC} -DPYTHON='"'$RELCTL_PYTHON'"' k.cu t.cpp {LINK}"""
    only = [
        {"machine": "aarch64", "python": "3.14*"},
        {"machine": "x86_64", "torch": "2.11"},
        {"machine": "x86_64", "python": "3.12"},
    ]
    cells = {
        **TWO_TORCHES,
        "python": ["3.12", "3.14", "3.14t"],
        "machine": ["x86_64", "aarch64"],
        "exclude": only,
    }
    library_recipe(
        project, command, ["python", "torch"], {"test": {"command": "python {project}/use.py"}}, **cells
    )
    artifacts = project.build("--format=json").json["artifacts"]
    assert [[each["id"] for each in wheel["builds"]] for wheel in artifacts] == [
        ["torch2.14-cp314-x86_64", "torch2.14-cp314t-x86_64"],
        ["torch2.11-cp312-aarch64", "torch2.14-cp312-aarch64"],
    ]
    assert metadata_of(project.dist[0]).get_all("Requires-Dist") == metadata_of(project.dist[1]).get_all(
        "Requires-Dist"
    )
