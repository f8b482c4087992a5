"""Wheels that import, and fail once they are used. Each has a sound twin."""

import pytest
from artifacts import make_library
from support import PYPROJECT
from trials import dependency, only_error, pure, release, unproven, verify
from wheel_maker import BINDING, MODULE, PLATFORM, calls, defines, rpath

SECOND = MODULE.replace("_core", "_second")


def second_module(c, start):
    """demo._second, which runs `start` as it is imported."""
    binding = BINDING.replace("_core", "_second").replace("{ return PyModule", f"{{ {start} return PyModule")
    return c.module(binding=binding)


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({"engine.py": "from demo.blocks.table import OFFSET"}, "import"),
        ({"engine.py": "from . import _C"}, "import"),
        ({"deep/er/engine.py": "from ...blocks import table"}, "import"),
        ({"_private.py": "undefined_name"}, "import"),
        ({"engine.py": "from os.path import gone"}, "import"),
        ({"engine.py": "raise RuntimeError('broken')"}, "import"),
        ({"engine.py": "import os; os.abort()"}, "import"),
        ({"engine.py": "import imp"}, "import"),
        ({"engine.py": "open(__file__ + '.json')"}, "import"),
        ({"engine.py": "def run(:"}, "import"),
        ({"a.py": "from .b import B\nA = 1", "b.py": "B = 1\nfrom .a import A"}, "import"),
        ({"engine.py": "def run():\n    from .blocks import table"}, "left-out"),
        ({"engine.py": "class A:\n    def run(self):\n        import demo.blocks.table"}, "left-out"),
        ({"engine.py": "def run():\n    from . import blocks"}, "left-out"),
        ({"__main__.py": "from .cli import main"}, "left-out"),
        ({"engine.py": "def run():\n    try: from .blocks import table\n    finally: pass"}, "left-out"),
        (
            {"engine.py": "import importlib\ndef run():\n    return importlib.import_module('demo.blocks')"},
            "left-out",
        ),
        (
            {"engine.py": "try: from ._io import x\nexcept ImportError: raise ImportError('not built')"},
            "import",
        ),
        ({"sliding_windows.py": "from ._gone import x"}, "import"),
        ({"sliding_windows.py": "from collections import Mapping"}, "import"),
        ({"templates/__init__.py": "from .base import T"}, "import"),
        ({"engine.py": "import annotationlib"}, "import"),
        ({"engine.py": "import sys\nif __file__: sys.exit('the table is missing')"}, "import"),
        ({"engine.py": "def run():\n    from .util import gone", "util.py": ""}, "import"),
    ],
)
def test_a_module_that_the_package_does_not_import(c, files, rule):
    pure(c, "dist", "", {f"demo/{name}": code for name, code in files.items()})
    assert only_error(verify(c, "dist", status=1))["rule"] == rule


def test_modules_that_are_not_meant_to_work_here(c):
    modules = {
        "plot.py": "import matplotlib.pyplot",
        "wrapped.py": "try: import jax\nexcept ImportError as e: raise RuntimeError('install jax') from e",
        "soft.py": "try: import torch\nexcept ImportError: torch = None\nclass Layer(torch.nn.Module): pass",
        "backend_win32.py": "import ctypes; ctypes.windll",
        "_posix_or_not.py": "from . import _native_for_others",
        "_console.py": "import sys\nassert sys.platform == 'win32'",
        "queues.py": "import select; select.KQ_FILTER_VNODE",
        "_before_await.py": "import asyncio; asyncio.coroutine",
        "_types.py": "from numbers import _OnlyInStubs",
        "kernels/template.py": "TILE = filled_in_later",
        "moved.py": "raise ImportError('use demo.plot')",
        "tool.py": "import argparse; p = argparse.ArgumentParser(); p.add_argument('file'); p.parse_args()",
    }
    unread = {
        "tests/test_it.py": "print 'no'",
        "templates/{{name}}.py": "{% if x %}",
        "__main__.py": "import os; os.abort()",
        "lazy.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING: from ._types import T\n"
        "def fast():\n    try: from . import _speedups\n    except ImportError: pass\n"
        "def alias():\n    from demo.virtual import sep",
    }
    init = "import os, sys\nsys.modules['demo.virtual'] = os\nif sys.platform == 'other': from . import _posix_or_not"
    init += "\nif sys.version_info < (3, 5): from . import _before_await"
    pure(c, "dist", init, {f"demo/{name}": code for name, code in (modules | unread).items()})
    result = verify(c, "dist", "--strict")
    assert result.artifact["trials"][0]["optional_modules"].keys() == {f"demo/{name}" for name in modules}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("demo-1.0.dist-info/entry_points.txt", "[pytest11]\ndemo = demo.%s\n"),
        ("demo-1.0.data/scripts/demo", "#!python\nimport demo.%s\n"),
        ("demo.pth", "import demo.%s\n"),
    ],
)
def test_what_other_files_import(c, path, text):
    for twin, module in ("faulty", "gone"), ("sound", "hook"):
        pure(c, twin, "", {"demo/hook.py": "", path: text % module})
    assert only_error(verify(c, "faulty", status=1))["path"] == path
    verify(c, "sound")


def test_an_import_under_if_of_a_subpackage_that_was_not_packed(project):
    code = "def load(kind='disk'):\n    if kind == 'disk':\n        from .store import X"
    project.write({"src/demo/__init__.py": code})
    release(project)
    packages = '    [tool.setuptools]\n    packages = ["demo"]\n    package-dir = {"" = "src"}\n'
    project.write({"src/demo/store/__init__.py": "X = 1", "pyproject.toml": PYPROJECT + packages})
    assert only_error(release(project, status=1))["rule"] == "left-out"


def test_a_library_whose_twin_for_cuda_the_package_loads(c):
    """As torch does, the second to register ends the process."""
    source = """
        #include <stdlib.h>
        __attribute__((constructor)) static void once(void) { if (getenv("ONCE")) abort(); setenv("ONCE", "", 1); }
    """
    library = make_library(c.out / "ops.so", source).read_bytes()
    init = "import ctypes; ctypes.CDLL(__path__[0] + '/_ops_cuda.so')"
    for folder, name in ("twin", "_ops_cpu.so"), ("other", "_more.so"):
        c.wheel(folder, {"demo/_ops_cuda.so": library, f"demo/{name}": library, "demo/__init__.py": init})
    verify(c, "twin")
    assert only_error(verify(c, "other", status=1))["path"] == "demo/_more.so"


def test_an_extension_that_its_package_loads_under_another_name(c):
    binding = BINDING.replace(
        "{ return PyModule",
        '{ if (!PySys_GetObject("by_package")) return PyErr_Format(PyExc_ImportError, "no"); return PyModule',
    )
    init = """import importlib, sys
sys.by_package = True
sys.path.insert(0, __path__[0])
native = importlib.import_module("_core")
del sys.path[0], sys.by_package"""
    c.wheel("dist", {MODULE: c.module(binding=binding), "demo/__init__.py": init})
    verify(c, "dist")


def test_an_extra_that_names_one_that_is_not_there(c):
    fields = ["Provides-Extra: plots", "Provides-Extra: all"]
    pure(c, "dist", "", requires=['demo[plot]; extra == "all"'], fields=fields)
    assert only_error(verify(c, "dist", status=1))["path"] == "[plot]"


def test_code_that_its_oldest_python_cannot_parse(c):
    for folder, floor in ("faulty", "3.9"), ("sound", "3.10"):
        pure(c, folder, "match 1:\n    case 1: pass", fields=[f"Requires-Python: >={floor}"])
    assert "does not parse under Python 3.9" in only_error(verify(c, "faulty", status=1))["message"]
    verify(c, "sound")


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("import gone", 1),
        ("undefined_name", 1),
        ("main = 5", 1),
        ("def main(argv): pass", 1),
        ("def main():\n    import gone", 1),
        ("def main(argv=None):\n    if argv: import gone", 0),
        ("import yaml_of_extra\ndef main(): pass", 0),
    ],
)
def test_a_commands_module(c, code, status):
    c.wheel("index", {"yaml_of_extra.py": ""}, "py3-none-any", "unlike-its-module")
    files = {
        "demo/cli.py": code,
        "demo-1.0.dist-info/entry_points.txt": "[console_scripts]\ndemo = demo.cli:main\n",
    }
    pure(c, "dist", "", files, requires=['unlike-its-module; extra == "cli"'], fields=["Provides-Extra: cli"])
    assert verify(c, "dist", status=status).rules() == ({"import"} if status else set())


@pytest.mark.parametrize(
    "start",
    [
        'if (!PyImport_ImportModule("gone")) return 0;',
        'PyErr_SetString(PyExc_ImportError, "type is already registered"); return 0;',
    ],
)
def test_a_second_extension_module(c, start):
    dependency(c, "plots", "1.0")
    files = {MODULE: c.module(), SECOND: second_module(c, start)}
    c.wheel("dist", files, requires=['plots; extra == "plots"'], fields=["Provides-Extra: plots"])
    assert only_error(verify(c, "dist", status=1))["path"] == SECOND


def test_modules_that_work_only_apart(c):
    registers = "import demo\nassert not demo.taken, 'registered twice'\ndemo.taken = True"
    modules = {"demo/a.py": registers, "demo/b.py": registers}
    pure(c, "faulty", "taken = False", modules)
    chooses = "taken = False\ndef backend(x):\n    if x: from . import a\n    else: from . import b"
    pure(c, "sound", chooses, modules)
    assert "fails after the wheel's other modules" in only_error(verify(c, "faulty", status=1))["message"]
    verify(c, "sound")


@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        ("import sys; assert 'helper' not in sys.modules", "", "fails after its dependencies"),
        ("", "import sys; assert 'demo' not in sys.modules", "`import helper` works alone"),
    ],
)
def test_both_orders_of_the_wheel_and_its_dependency(c, ours, theirs, words):
    dependency(c, "helper", "1.0", theirs)
    pure(c, "dist", ours, requires=["helper"])
    assert words in only_error(verify(c, "dist", status=1))["message"]


@pytest.mark.parametrize("is_imported", [True, False])
def test_a_crash_as_the_interpreter_ends(c, is_imported):
    held = "static PyObject *held;\n__attribute__((destructor)) static void release(void) { %s }\nint compute"
    for twin, body in ("faulty", "Py_XDECREF(held);"), ("sound", "if (Py_IsInitialized()) Py_XDECREF(held);"):
        binding = BINDING.replace("int compute", held % body, 1)
        files = {
            MODULE: c.module(
                binding=binding.replace("{ return PyModule", "{ held = PyDict_New(); return PyModule")
            )
        }
        c.wheel(twin, files if is_imported else files | {"demo/__init__.py": "", "demo/other.py": ""})
    message = only_error(verify(c, "faulty", status=1))["message"]
    assert (
        f"after `import {'demo' if is_imported else 'demo._core'}`, Python crashes or hangs as it exits"
        in message
    )
    verify(c, "sound")


def test_an_import_that_warns(c):
    old_api = BINDING.replace("PyModule_Create(&definition)", "PyModule_Create2(&definition, 1000)")
    c.wheel("faulty", {MODULE: c.module(binding=old_api)})
    finding = only_error(verify(c, "faulty", status=1))
    assert (finding["rule"], finding["path"]) == ("import-warning", MODULE)
    dependency(c, "helper", "1.0", "import warnings; warnings.warn('not ours')")
    code = "import helper, warnings; warnings.warn('old', DeprecationWarning); warnings.warn('no fast path')"
    pure(c, "noisy", code, requires=["helper"])
    (warning,) = verify(c, "noisy").findings("warning")
    assert "no fast path" in warning["message"]


def test_an_extra_that_cannot_be_installed(c):
    dependency(c, "frames", "0.0.1")
    dependency(c, "frames_cu13", "2.0")
    fields = ["Provides-Extra: gpu", "Provides-Extra: old", "Provides-Extra: all"]
    for twin, name in ("faulty", "frames"), ("sound", "frames-cu13"):
        # Two extras need not go together.
        requires = [f'{name}==2.*; extra == "gpu"', 'frames<1; extra == "old"', 'demo[old]; extra == "all"']
        pure(c, twin, "", requires=requires, fields=fields)
    assert only_error(verify(c, "faulty", status=1))["path"] == "[gpu]"
    verify(c, "sound", "--strict")


def test_one_path_in_two_wheels(c):
    for twin in "faulty", "sound":
        pure(c, twin, "", requires=["demo-cu12==1.0", "demo-cu13==1.0"])
        for major in 12, 13:
            path = "demo_ops/libops.so" if twin == "faulty" else f"demo_cu{major}/libops.so"
            library = c.library("libops.so", f"int major(void) {{ return {major}; }}")
            files = {path: library, "tests/data.txt": str(major), "space/__init__.py": f"# {major}"}
            c.wheel(twin, files, f"py3-none-{PLATFORM}", f"demo-cu{major}")
    assert only_error(verify(c, "faulty", status=1))["path"] == "demo_ops/libops.so"
    verify(c, "sound")


def test_one_library_name_in_two_wheels(c):
    c.stand_in("helper", "1.0", {"helper/libutil2.so": c.library("libutil2.so", defines("theirs", "ours"))})
    for twin, name in ("faulty", "libutil2.so"), ("sound", "libdemo_util.so"):
        library = c.library(name, defines("ours"))
        module = c.module(calls("ours"), flags=[f"-l:{name}", rpath("demo")])
        c.wheel(twin, {MODULE: module, f"demo/{name}": library}, requires=["helper"])
    assert only_error(verify(c, "faulty", status=1))["rule"] == "clash"
    verify(c, "sound")


def test_a_header_that_a_shipped_kernel_includes(c):
    c.wheel("index", {"helper/include/lib/theirs.h": ""}, "py3-none-any", "helper")
    files = {
        "demo/jit/scale.cu": '#include "tile.cuh"\n#include "cuda_fp16.h"\n#include "lib/theirs.h"\n// #include "old.h"',
        "demo/jit/tile.cuh": '#ifndef TILE\n#define TILE\n#include "detail/factor.hpp"\n#if DEBUG\n#include "debug.h"\n#endif\n#endif',
    }
    pure(c, "faulty", "KERNEL = 'jit/scale.cu'", files, requires=["helper"])
    pure(
        c, "sound", "KERNEL = 'jit/scale.cu'", files | {"demo/jit/detail/factor.hpp": ""}, requires=["helper"]
    )
    finding = only_error(verify(c, "faulty", status=1))
    assert finding["path"] == "demo/jit/tile.cuh" and "detail/factor.hpp" in finding["message"]
    verify(c, "sound")


def test_the_newest_dependency_is_tried_though_it_needs_a_newer_glibc(c):
    dependency(c, "helper", "1.0", "old = 1")
    c.stand_in("helper", "2.0", {"helper/__init__.py": ""})
    c.wheel(
        "dist",
        {"demo/__init__.py": "from helper import old"},
        "py3-none-manylinux_2_17_x86_64",
        requires=["helper"],
    )
    result = verify(c, "dist", status=1)
    assert [(each["system"], each["packages"]["helper"]) for each in result.artifact["trials"]] == [
        ("glibc 2.17", "1.0"),
        ("glibc 2.28", "2.0"),
    ]


def test_a_library_that_manylinux_promises_is_brought(c):
    c.library("libICE.so.6", defines("IceSetErrorHandler"))
    c.wheel("dist", {MODULE: c.module(calls("IceSetErrorHandler"), flags=["-l:libICE.so.6"])})
    assert "2 imports" in verify(c, "dist", "--strict").artifact["trials"][0]["passed"]


def test_abi3_goes_as_far_as_its_dependencies_do(c):
    c.wheel("index", {"helper.py": ""}, f"cp312-cp312-{PLATFORM}", "helper")
    module = c.module(binding="#define Py_LIMITED_API 0x030c0000" + BINDING)
    c.wheel(
        "dist",
        {"demo/_core.abi3.so": module},
        f"cp312-abi3-{PLATFORM}",
        requires=["helper"],
        fields=["Requires-Python: <3.14"],
    )
    assert "under Python 3.13, because its dependencies have no wheels" in unproven(verify(c, "dist"))


class TestRelease:
    @pytest.mark.parametrize(
        "finder", ["packages = ['demo']", "packages.find = {where = ['src'], namespaces = false}"]
    )
    def test_a_subpackage_that_was_not_packed(self, project, finder):
        settings = f"[tool.setuptools]\npackage-dir = {{'' = 'src'}}\n{finder}"
        project.write({"pyproject.toml": PYPROJECT + settings, "src/demo/_blocks/table.py": ""})
        project.write({"src/demo/__init__.py": "try: from . import engine\nexcept ImportError: pass"})
        project.write({"src/demo/engine.py": "from demo._blocks import table"})
        assert "lacks src/demo/_blocks/table.py" in only_error(release(project, status=1))["hint"]
        assert project.dist == []

    def test_a_package_beside_it_that_was_not_packed(self, project):
        settings = "[tool.setuptools]\npackage-dir = {'' = 'src'}\npackages = ['demo']"
        project.write({"pyproject.toml": PYPROJECT + settings, "src/shared/__init__.py": ""})
        project.write({"src/demo/engine.py": "import shared", "src/demo/unused/__init__.py": ""})
        result = release(project, status=1)
        assert "lacks src/shared/__init__.py" in only_error(result)["hint"]
        assert [each["path"] for each in result.findings("warning")] == ["src/demo/unused/__init__.py"]

    def test_data_that_the_code_opens_at_its_first_call(self, project):
        code = (
            "import pathlib\ndef table(): return pathlib.Path(__file__).with_name('table.json').read_text()"
        )
        project.write({"src/demo/__init__.py": code, "src/demo/table.json": "{}"})
        assert only_error(release(project, status=1))["path"] == "src/demo/table.json"
