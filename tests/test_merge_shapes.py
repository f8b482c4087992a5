"""Merging builds that differ in other ways, or that were linked in other ways."""

import json
import re
from pathlib import Path

import pytest
from artifacts import install, members, metadata_of, python_in
from browser import in_browser
from merged_project import (
    OTHER,
    SAME,
    MergedProject,
    copy_of,
    environment_with,
    force_into,
    gpu_code,
    torch_index,
)
from support import PLATFORM, check, relctl, run, write

from bench.small_torch import PADDING

LINK = "-Xcompiler=-fPIC -shared -Xlinker=-s -o libdemo.so"


@pytest.fixture
def merged(tmp_path):
    return MergedProject(tmp_path / "project")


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
    assert "would find this one whichever build it uses" in merged.build(status=4).err
    (merged.root / "src/demo/later.py").unlink()
    merged.build()


def test_a_package_that_opens_a_whole_folder_is_refused(project):
    opener = "import ctypes, pathlib\ndef load(): return [ctypes.CDLL(p) for p in pathlib.Path(__path__[0], 'lib').iterdir()]"
    project.write({"src/demo/__init__.py": opener, "t.c": "const char* python = PYTHON;"})
    command = """$CC -shared -fPIC -s -DPYTHON='"'$RELCTL_PYTHON'"' t.c -o libdemo.so"""
    top = {
        "defaults": {"command": command, "outputs": ["libdemo.so"], "dest": "demo/lib"},
        "verify": {"smoke": "python -c \"import ctypes; ctypes.CDLL('$RELCTL_CORE_LIBRARY').python\""},
    }
    library_recipe(project, "", "python", top, python=["3.12", "3.13"])
    assert "would load every build" in project.build(status=4).err
    project.write({"src/demo/__init__.py": opener.replace("iterdir()", "glob('*.so')")})
    project.build()
    cores = project.relctl("verify", "dist", "--recipe=release.yaml", "--format=json").json["cores"]
    assert [(each["tag"], each["load"]["result"], each["native"]["result"]) for each in cores] == [
        (build, "passed", "passed") for build in ("main-cp312", "main-cp313")
    ]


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
    assert (
        "for CUDA 12.9: 9.0 with driver 525 or later; 4 more, not promised"
        in relctl("check", merged.dist[0], "--gpu", "H100").out
    )
    python = environment_with(tmp_path / "env", older, "2.14")
    force_into(python, merged.dist[0])
    assert run(python, merged.root / "use.py").split() == ["2.14", "12", "12"]


def library_recipe(project, command, merge, top=None, **matrix):
    core = {"command": command, "outputs": ["libdemo.so"], "dest": "demo", "archs": "9.0+PTX"}
    if "torch" in matrix:
        core["torch_index"] = torch_index(project.root.parent / "index")
    recipe = {"version": 1, "index": "other", "matrix": matrix, "defaults": core, "wheel": {"merge": merge}}
    project.write({"release.yaml": json.dumps({**recipe, **(top or {})})})


@pytest.mark.heavy
def test_with_no_torch_the_loaded_cuda_is_picked_or_else_the_oldest(project, tmp_path):
    project.write({"k.cu": SAME + 'extern "C" int major() { return __CUDACC_VER_MAJOR__; }'})
    library_recipe(
        project, f"nvcc $RELCTL_GENCODE --cudart=shared k.cu {LINK}", ["cuda"], cuda=["13.0", "12.9"]
    )
    report = project.build("--format=json")
    assert (report.findings(), {each["build"] for each in report.artifact["trials"]}) == (
        [],
        {"cu12", "cu13"},
    )
    library_recipe(project, f"nvcc $RELCTL_GENCODE k.cu {LINK}", ["cuda"], cuda=["13.0", "12.9"])
    project.build()
    site = install(project.dist[0], tmp_path / "site")
    write(tmp_path, {"empty.c": ""})
    run("gcc", "-shared", "empty.c", "-o", "libcudart.so.13", cwd=tmp_path)
    ask = f"print(CDLL('{site}/demo/libdemo.so').major())"
    assert python_in(site, f"from ctypes import *; {ask}") == "12"
    assert python_in(site, f"from ctypes import *; {ask}", RELCTL_PICK_CUDA="13.0") == "13"
    closed = f"import _ctypes; _ctypes.dlclose(CDLL('{site}/demo/libdemo.so')._handle); CDLL('{tmp_path}/libcudart.so.13')"
    assert python_in(site, f"from ctypes import *; {closed}; {ask}") == "12"
    relctl("index", "dist", "--out", tmp_path / "index", cwd=project.root)
    for cuda, is_default in ("12.9", True), ("13.0", False):
        answer = in_browser(
            f"index/index.html#cuda={cuda}", "return page.querySelector('#answer').textContent", tmp_path
        )
        assert ("RELCTL_PICK_CUDA=13.0" not in answer) == is_default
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


@pytest.mark.heavy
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


@pytest.mark.heavy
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
