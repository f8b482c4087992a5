"""The trial: each wheel is installed, imported and tested before it is released."""

import re
import sys
from pathlib import Path

import pytest
from artifacts import install, make_library
from support import PYPROJECT, need_engine, run
from trials import FAKE_DRIVER, NO_GPU, dependency, pure, release, unproven, verify
from wheel_faults import CASES
from wheel_maker import AFTER_TORCH, BINDING, CU13, MODULE, PLATFORM, calls, defines, rpath

ANSWER = "python -c 'import demo; assert demo.answer() == 42'"


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("march-native", "isa-level"),
        ("static-tls", "static-tls import"),
        ("jit-source-left-out", "test"),
        ("readme-does-not-render", "metadata"),
        ("sibling-too-old", "import"),
    ],
)
def test_a_fault_that_shows_only_when_it_is_run(c, name, rule):
    CASES[name][0](c)
    (found,) = verify(c, "faulty", "--command", ANSWER, status=1).rules()
    assert found in rule.split()
    assert "the command" in verify(c, "sound", "--command", ANSWER).artifact["trials"][0]["passed"]


@pytest.mark.parametrize(
    "name", ["source-left-out", "torch-template-left-out", "sibling-not-linked", "library-out-of-reach"]
)
def test_the_trial_finds_what_check_was_told_to_overlook(c, name):
    CASES[name][0](c)
    waivers = "".join(
        f"  - {{rule: {rule}, reason: test}}\n" for rule in ("undefined-symbol", "rpath", "platform-tag")
    )
    (c.out / "pyproject.toml").write_text(PYPROJECT)
    (c.out / "release.yaml").write_text(f"version: 1\nmatrix: {{python: '3.12'}}\nwaive:\n{waivers}")
    assert verify(c, "faulty", status=1).rules() <= {"import", "core-load"}
    assert verify(c, "sound").artifact["trials"]


def test_both_ends_of_the_pins(c):
    for version, code in ("1.0", ""), ("2.0", "new = 1"), ("3.0", "new = 1"), ("4.0", ""):
        dependency(c, "helper", version, code)
    for folder, pin in {"floor": ">=1,<4", "ceiling": ">=2", "sound": ">=2,<4", "no-floor": "<4"}.items():
        pure(c, folder, "from helper import new", requires=["helper" + pin])
    (finding,) = verify(c, "floor", status=1).findings()
    assert "lowest" in finding["message"] and "helper 1.0" in finding["hint"]
    assert "cannot import name 'new'" in verify(c, "ceiling", status=1).findings()[0]["message"]
    for folder, versions in {"sound": ["3.0", "2.0"], "no-floor": ["3.0"]}.items():
        assert [each["packages"]["helper"] for each in verify(c, folder).artifact["trials"]] == versions


def test_a_supplier_of_native_code_gets_its_floor_though_none_is_stated(c):
    for version, symbols in ("1.0", ["first"]), ("1.1", ["later"]):
        c.stand_in("libdemo", version, {"libdemo/libdemo.so": c.library("libdemo.so", defines(*symbols))})
    c.wheel(
        "dist", {MODULE: c.module(calls("later"), flags=["-ldemo", rpath("libdemo")])}, requires=["libdemo"]
    )
    assert "undefined symbol: later" in verify(c, "dist", status=1).findings("error")[0]["message"]


def test_an_old_dependency_that_is_broken_by_itself_is_no_fault_of_the_wheel(c):
    dependency(c, "helper", "1.0", "import imp")
    dependency(c, "helper", "2.0")
    pure(c, "dist", "import helper", requires=["helper>=1"])
    assert "helper 1.0 does not import by itself" in unproven(verify(c, "dist"))


def test_a_dependency_that_was_built_again_is_installed_again(c):
    pure(c, "dist", "import helper", requires=["helper"])
    dependency(c, "helper", "1.0")
    verify(c, "dist")
    dependency(c, "helper", "1.0", "raise RuntimeError")
    assert verify(c, "dist", status=1).rules() == {"import"}


@pytest.mark.parametrize(
    ("target", "status"), [("demo:main", 0), ("demo.cli:main", 1), ("demo:mian", 1), ("demo.gui:main", 1)]
)
def test_each_command_leads_to_a_function(c, target, status):
    files = {
        "demo/__init__.py": "def main(): pass",
        "demo/gui.py": "import of_an_extra",
        "demo-1.0.dist-info/entry_points.txt": f"[console_scripts]\ndemo = {target}\n",
    }
    c.wheel("dist", files, "py3-none-any")
    assert verify(c, "dist", status=status).rules() == ({"import"} if status else set())


def test_the_oldest_python_and_a_field_that_twine_drops(c):
    pure(c, "dist", "", fields=["Requires-Python: <3.9", "License-File: LICENSE"])
    assert verify(c, "dist").artifact["trials"][0]["python"] == "3.8"


@pytest.mark.parametrize("engine", ["bwrap", "docker", "podman"])
def test_nothing_of_this_machine_is_in_sight(c, engine):
    need_engine(engine)
    c.wheel("dist", {MODULE: c.module()})
    code = """
import ctypes, os, shutil, importlib.util
assert os.stat(shutil.__file__).st_mtime > 0, 'its bytecode is stale'
assert os.confstr('CS_GNU_LIBC_VERSION') == 'glibc 2.28'
assert not any(map(shutil.which, ['gcc', 'cc', 'nvcc', 'ld'])) and 'PIP_NO_INDEX' not in os.environ
assert not any(map(importlib.util.find_spec, ['pytest', 'setuptools', 'packaging']))
assert not hasattr(ctypes.CDLL('libstdc++.so.6'), '_ZSt28__throw_bad_array_new_lengthv')
try: ctypes.CDLL('libgomp.so.1'); assert False
except OSError: pass
"""
    result = verify(
        c, "dist", "--no-cache", "--command", f'python -c "{code}" && ! test -e {c.out}', engine=engine
    )
    assert result.artifact["trials"][0]["passed"] == [
        "2 imports",
        "again on an x86-64 processor without SSE4",
        "the command",
        "the command on an x86-64 processor without SSE4",
    ]


def test_abi3_is_tried_under_the_oldest_python_and_the_newest(c):
    module = c.module(binding="#define Py_LIMITED_API 0x030c0000" + BINDING)
    files = {"demo/_core.abi3.so": module, "demo/__init__.py": "import cgi"}
    c.wheel("dist", files, f"cp312-abi3-{PLATFORM}", fields=["Requires-Python: <3.14"])
    result = verify(c, "dist", status=1)
    assert [each["python"] for each in result.artifact["trials"]] == ["3.12", "3.13"]
    assert "under Python 3.13" in result.findings("error")[0]["message"]


def test_a_module_that_its_package_does_not_import_is_imported(c):
    binding = BINDING.replace(
        "return PyModule_Create",
        'PyObject *gone = PyImport_ImportModule("gone"); return !gone ? 0 : PyModule_Create',
    )
    c.wheel("dist", {"demo/__init__.py": "", MODULE: c.module(binding=binding)})
    (finding,) = verify(c, "dist", status=1).findings("error")
    assert finding["path"] == MODULE and "gone" in finding["hint"]


def test_a_missing_module_whose_error_a_binary_replaces_is_named(c):
    start = """if (!PyImport_ImportModule("absent")) {
        PyErr_Print(); PyErr_SetString(PyExc_ImportError, "its core failed to import"); return 0; }
        return PyModule_Create"""
    c.wheel("dist", {MODULE: c.module(binding=BINDING.replace("return PyModule_Create", start))})
    (finding,) = verify(c, "dist", status=1).findings("error")
    assert (finding["rule"], "the package that provides absent" in finding["hint"]) == ("import", True)


def test_the_stub_describes_its_errors_as_a_driver_does(c):
    c.driver("cuInit", "cuGetErrorString")
    code = """#include <string.h>
        int cuInit(int), cuGetErrorString(int, const char**), length;
        __attribute__((constructor)) void start(void) {
            const char* text = 0; cuGetErrorString(cuInit(0), &text); length = strlen(text); }
        int compute(void) { return 42; }"""
    c.wheel("dist", {MODULE: c.module(code, flags=["-l:libcuda.so.1"])})
    assert verify(c, "dist").json["cores"][0]["load"]["result"] == "passed"


def test_a_wheel_that_links_the_driver_gets_a_stub(c):
    c.driver("cuInit")
    c.wheel("dist", {MODULE: c.module(calls("cuInit"), flags=["-l:libcuda.so.1"])})
    result = verify(c, "dist")
    assert result.json["cores"][0]["load"]["result"] == "passed" and unproven(result) == ""


def test_a_library_is_left_to_the_system_or_missing_or_out_of_reach(c):
    c.cudart(13)
    c.library("libcublas.so.13", defines("cublasCreate_v2"))
    opens = "import ctypes\ndef load(): return ctypes.CDLL(__path__[0] + '/libcore.so')"

    def make(folder, symbol, flags, requires):
        core = c.library("libcore.so", calls(symbol), flags=flags)
        c.wheel(folder, {"demo/__init__.py": opens, "demo/libcore.so": core}, requires=requires)

    make("system", "cublasCreate_v2", ["-l:libcublas.so.13"], [])
    make("missing", "cublasCreate_v2", ["-l:libcublas.so.13"], ["nvidia-cuda-runtime>=13"])
    make("unreached", "cudaGetLastError", ["-l:libcudart.so.13"], ["nvidia-cuda-runtime>=13"])
    make("sound", "cudaGetLastError", ["-l:libcudart.so.13", rpath(CU13)], ["nvidia-cuda-runtime>=13"])
    assert "leaves libcublas.so.13 to the user's system" in unproven(verify(c, "system"))
    assert "libcublas.so.13: cannot open" in verify(c, "missing", status=1).findings("error")[0]["message"]
    assert "search path" in verify(c, "unreached", status=1).findings("error")[0]["hint"]
    assert unproven(verify(c, "sound")) == ""


def test_a_toolkit_library_that_is_opened_by_name(c):
    c.cudart(13)
    opens = "import ctypes\ntry: ctypes.CDLL('{0}')\nexcept OSError: raise ImportError('No such file: {0}') from None"
    for folder, library in (
        ("brought", "libcudart.so.13"),
        ("toolkit", "libcublasLt.so.12"),
        ("own", "libhelp.so.1"),
    ):
        pure(c, folder, opens.format(library))
    assert verify(c, "brought").artifact["verdict"] == "passed"
    assert (
        "leaves libcublasLt.so.12 to the user's system"
        in verify(c, "toolkit", status=5).findings()[0]["message"]
    )
    assert verify(c, "own", status=1).rules() == {"import"}


def test_only_a_second_package_may_need_an_extra(c):
    dependency(c, "my_helper", "1.0")
    extra = {"requires": ['my-helper; extra == "all"'], "fields": ["Provides-Extra: all"]}
    pure(c, "first", "import my_helper", **extra)
    c.wheel(
        "second", {"demo/__init__.py": "", "adapter/__init__.py": "import my_helper"}, "py3-none-any", **extra
    )
    assert verify(c, "first", status=1).rules() == {"import"}
    result = verify(c, "second", "--command", "python -c 'import demo'")
    assert "comes with an extra" in result.artifact["trials"][0]["optional_modules"]["adapter"]
    assert "the command" in result.artifact["trials"][0]["passed"]


def test_whose_code_needed_a_later_processor(c):
    def starts_with(instruction):
        return (
            f'__attribute__((constructor)) static void f(void) {{ __asm__("{instruction}"); }}\n'
            + defines("compute")
        )

    files = {"fast/__init__.py": "import ctypes; ctypes.CDLL(__path__[0] + '/libfast.so')"}
    c.stand_in(
        "fast",
        "1.0",
        files | {"fast/libfast.so": c.library("libfast.so", starts_with("pshufb %xmm0, %xmm0"))},
    )
    init = {"demo/__init__.py": "import fast\nfrom . import _core"}
    c.wheel("theirs", init | {MODULE: c.module()}, requires=["fast"])
    c.wheel("ours", init | {MODULE: c.module(starts_with("vzeroupper"))}, requires=["fast"])
    result = verify(c, "theirs")
    assert "fast 1.0 itself needs a newer processor" in unproven(result)
    assert "again on an x86-64-v2 processor without AVX" in result.artifact["trials"][0]["passed"]
    (finding,) = verify(c, "ours", status=1).findings("error")
    assert finding["rule"] == "isa-level" and MODULE in finding["message"]
    assert verify(c, "ours", "--cpu", "x86-64-v3").findings() == []


def test_many_wheels_and_one_that_is_for_another_machine(c):
    pure(c, "dist", "import plugin", requires=["plugin"])
    c.wheel("dist", {"plugin.py": ""}, "py3-none-any", "plugin")
    c.wheel("dist", {}, "cp312-cp312-macosx_11_0_arm64")
    by_name = {Path(each["path"]).name: each for each in verify(c, "dist").json["artifacts"]}
    assert by_name["demo-1.0-py3-none-any.whl"]["trials"][0]["packages"] == {"demo": "1.0", "plugin": "1.0"}
    assert "it is for macosx" in "".join(by_name["demo-1.0-cp312-cp312-macosx_11_0_arm64.whl"]["notes"])


def test_a_command_cannot_change_the_python_that_lends_its_packages(c):
    run(sys.executable, "-m", "venv", c.out / "host")
    dependency(c, "helper", "1.0")
    pure(c, "dist", "import pip")
    command = f"pip install --no-index -f {c.out}/index helper && python -c 'import helper'"
    flags = ["--borrow-packages", "--python", c.out / "host/bin/python", "--command", command]
    result = verify(c, "dist", *flags, PATH=f"{c.out}/host/bin:/usr/bin:/bin")
    assert result.artifact["trials"][0]["versions"] == "borrowed"
    assert list((c.out / "host").rglob("helper*/")) == []


def test_packages_that_the_lender_has_by_a_pth_file(c):
    run(sys.executable, "-m", "venv", "--without-pip", c.out / "host")
    c.torch("2.11.0", 'extern "C" int of_torch() { return 0; }')
    files = {"demo/__init__.py": AFTER_TORCH, MODULE: c.module(calls("of_torch"), flags=["-l:libc10.so"])}
    c.wheel("dist", files, requires=["torch==2.11.*"])
    flags = ["--borrow-packages", "--python", c.out / "host/bin/python"]
    assert "borrowed has no torch" in verify(c, "dist", *flags, status=5).findings("error")[0]["message"]
    other = install(next(c.out.glob("index/torch*")), c.out / "dist-packages")
    next(c.out.glob("host/lib/*/site-packages")).joinpath("more.pth").write_text(str(other))
    assert "2 imports" in verify(c, "dist", *flags).artifact["trials"][0]["passed"]


def test_a_borrowed_command_runs_with_the_wheel_and_not_with_the_lenders_copy(c):
    run("uv", "venv", "--python", sys.executable, c.out / "host")
    files = {
        "tool.py": "def main():\n    import demo\n    return demo.STATUS",
        "tool-1.0.dist-info/entry_points.txt": "[console_scripts]\ntool = tool:main\n",
    }
    c.wheel("lent", files, "py3-none-any", "tool")
    pure(c, "lent", "STATUS = 0")
    run("uv", "pip", "install", "--python", c.out / "host/bin/python", *c.out.glob("lent/*"))
    flags = ["--borrow-packages", "--python", c.out / "host/bin/python", "--command", "tool"]
    for status in 0, 1:
        pure(c, "dist", f"STATUS = {status}")
        verify(c, "dist", *flags, status=status, PATH=f"{c.out}/host/bin:/usr/bin:/bin")


def test_a_module_that_only_its_neighbour_can_import(c):
    binding = """
        #include <Python.h>
        static int start(PyObject *module) {
            return PyImport_ImportModule("demo.front") ? PyModule_AddIntConstant(module, "answer", 42) : -1;
        }
        static PyModuleDef_Slot slots[] = {{Py_mod_exec, start}, {0}};
        static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_core", 0, 0, 0, slots};
        PyMODINIT_FUNC PyInit__core(void) { return PyModuleDef_Init(&definition); }
    """
    files = {"demo/__init__.py": "", "demo/front.py": "from ._core import answer"}
    c.wheel("dist", {**files, MODULE: c.module(binding=binding)})
    assert verify(c, "dist").artifact["verdict"] == "passed"


class TestRelease:
    @pytest.mark.parametrize("code", ["import numpy", "import os; os.abort()", "import sys; sys.exit(0)"])
    def test_a_package_that_cannot_be_imported_stops_it(self, project, code):
        project.write({"src/demo/__init__.py": code})
        assert release(project, status=1).rules() == {"import"}
        assert project.dist == []
        assert "--no-test was given" in unproven(release(project, "--no-test"))

    def test_the_tests_see_the_installed_package_and_run_again_when_they_change(self, project):
        test = "import demo\ndef test_it(): assert 'site-packages' in demo.__file__ and {}"
        project.write(
            {"demo/__init__.py": "", "tests/__init__.py": "", "tests/test_it.py": test.format(True)}
        )
        project.write(
            {"pyproject.toml": PYPROJECT + "[tool.setuptools]\npackages = ['demo']\npackage-dir = {'' = '.'}"}
        )
        project.recipe(test={"requires": ["pytest"], "command": "pytest {project}/tests"})
        assert "the tests" in release(project).artifact["trials"][0]["passed"]
        again = release(project)
        assert again.artifact["trials"][0]["cached"] and "trying" not in again.err
        project.write({"tests/test_it.py": test.format("print('line\\n' * 100 + 'the ' + 'end')")})
        (finding,) = release(project, status=1).findings("error")
        log = Path(re.search("log is (.*)", finding["hint"])[1]).read_text()
        assert "the end" in finding["output"] and finding["output"].count("line\n") < 100 <= log.count(
            "line\n"
        )

    def test_what_the_tests_require_is_not_there_for_the_imports(self, project):
        project.write({"src/demo/__init__.py": "import pytest"})
        project.recipe(test={"requires": ["pytest"], "command": "true"})
        assert release(project, status=1).rules() == {"import"}

    def test_the_time_limit(self, project):
        project.recipe(test={"command": "sleep 100", "timeout": "1 s"})
        assert "ran out of time" in release(project, status=1).findings("error")[0]["message"]

    def test_a_dependency_that_no_index_has(self, project):
        project.write({"pyproject.toml": PYPROJECT + "dependencies = ['six==1.61.0']"})
        assert release(project, status=1).rules() == {"dependency"}
        assert project.dist == []

    def test_a_file_that_the_wheel_lacks(self, project):
        files = ["kernel.cu", "table.json", "notes.txt", "compiled.cuh"]
        project.write(
            {f"src/demo/{name}": "" for name in files} | {"src/demo/__init__.py": "NAME = 'table.json'"}
        )
        project.write({"csrc/answer.c": '#include "../src/demo/compiled.cuh"\nint answer;'})
        found = {each["path"] for each in release(project).findings("warning", "left-out")}
        assert found == {"src/demo/kernel.cu", "src/demo/table.json"}

    def test_files_that_are_shipped_through_a_link_are_not_left_out(self, project):
        packages = '[tool.setuptools]\npackages = ["demo", "demo.parts", "demo.parts.inner", "parts"]\n'
        data = '[tool.setuptools.package-data]\n"demo.parts" = ["*.cu"]\n'
        empty = [
            "demo/__init__.py",
            "parts/__init__.py",
            "parts/inner/__init__.py",
            "parts/kernel.cu",
            "parts/lost.cuh",
        ]
        (project.root / "src").rename(project.root.parent / "unused")
        project.write(
            {"pyproject.toml": PYPROJECT.partition("[tool")[0] + packages + data, **dict.fromkeys(empty, "")}
        )
        (project.root / "demo/parts").symlink_to("../parts")
        found = {each["path"] for each in release(project).findings("warning", "left-out")}
        assert found == {"parts/lost.cuh"}


@pytest.mark.parametrize(
    ("cuda", "major", "smoke", "status", "words"),
    [
        (13000, 9, "true", 0, "predicted A, observed A"),
        (13000, 10, "test $CUDA_DISABLE_PTX_JIT = 0", 0, "predicted B, observed B"),
        (13000, 10, "true", 1, "should have grade B"),
        (13000, 9, "exit 1", 1, "failed the smoke command on"),
        (13000, 9, "test $CUDA_FORCE_PTX_JIT = 1", 1, "deny:"),
        (13000, 9, "test $CUDA_FORCE_PTX_JIT = 0", 1, "fails from PTX"),
        (13000, 8, "exit 1", 5, "no core could run"),
        (12040, 9, "true", 5, "no core could run"),
    ],
)
def test_grades_on_a_fake_gpu(project, tmp_path, cuda, major, smoke, status, words):
    """The smoke command plays the kernels. The core is the same in each, so it is compiled once."""
    project.salt = "fake-gpu"
    project.cuda(top={"verify": {"smoke": smoke}})
    project.build(env=NO_GPU)
    driver = make_library(tmp_path / "driver/libcuda.so.1", FAKE_DRIVER % (cuda, major))
    flags = ["--engine", "bwrap", "--require-gpu"]
    assert (
        words
        in project.relctl(
            "verify", "dist", *flags, status=status, env={"LD_LIBRARY_PATH": driver.parent}
        ).text
    )


def test_the_tests_run_beside_a_gpu_and_without_one_the_smoke_command_is_unproven(project, tmp_path):
    project.salt = "fake-gpu"
    sees_driver = "python -c \"import demo, ctypes; print(ctypes.CDLL('libcuda.so.1').cuDeviceGet)\""
    project.cuda(top={"test": {"command": sees_driver}})
    driver = {
        "LD_LIBRARY_PATH": make_library(tmp_path / "driver/libcuda.so.1", FAKE_DRIVER % (13000, 9)).parent
    }
    assert "the tests with the GPU" in project.build(env=driver).out
    result = project.relctl(
        "verify", "dist", "--engine", "bwrap", "--require-gpu", "--format", "json", env=driver
    )
    assert result.json["tested_gpus"] == ["Fake (9.0)"]
    project.cuda(top={"verify": {"smoke": "exit 1"}})
    text = project.relctl("verify", "dist", "--engine", "bwrap", env=NO_GPU).out
    assert "unproven: that cu13 passes the smoke command, because there is no GPU" in text
