"""A project whose builds differ in all the ways that real ones do, for torches that are only stand-ins."""

import json
import re
import sys

from support import Project, run

from bench.small_torch import PADDING, make_index

SETUP = """
    import os, pathlib, setuptools, torch.version

    pathlib.Path("src/demo/version.py").write_text(f'"The build."\\ntorch = {torch.version.__version__[:4]!r}\\n')
    module = setuptools.Extension(
        "demo.fast",
        ["csrc/fast.c"],
        extra_objects=["same.o", "other.o"],
        libraries=["core", "cudart_static", "stdc++", "rt", "pthread", "dl"],
        library_dirs=["src/demo", os.environ["CUDA_HOME"] + "/lib64"],
        extra_link_args=["-s", "-Wl,-rpath,$ORIGIN"],
    )
    setuptools.setup(
        ext_modules=[module],
        package_data={"demo": ["*.so*", "*.txt"]},
        version="1.0+torch" + torch.version.__version__[:4],
        install_requires=["torch==" + torch.version.__version__],
    )
"""
PYPROJECT = """
    [build-system]
    requires = ["setuptools>=68"]
    build-backend = "setuptools.build_meta"
    [project]
    name = "demo"
    dynamic = ["version", "dependencies"]
"""
MODULE = """
    #include <Python.h>
    extern int torch_minor;
    static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fast"};
    PyMODINIT_FUNC PyInit_fast(void) {
        PyObject* module = PyModule_Create(&definition);
        PyModule_AddIntConstant(module, "torch_minor", torch_minor);
        PyModule_AddIntConstant(module, "python_minor", PY_MINOR_VERSION);
        return module;
    }
"""
# Its constructor stands for the registration of a torch's operators.
LIBRARY = """
    #include <stdlib.h>
    #include <torch/minor.h>
    int torch_minor = TORCH_MINOR;
    int cuda_major(void) { return CUDA_MAJOR; }
    __attribute__((constructor)) static void registered(void) { setenv("REGISTERED", TORCH_TEXT, 1); }
"""
SAME = f"""
    __global__ void same(long long* out, int at);
    {PADDING}
    __global__ void same(long long* out, int at) {{ *out = padding[at]; }}
    extern "C" void launch_same(long long* out) {{ same<<<1, 1>>>(out, 1); }}
"""
OTHER = """
    #include <torch/minor.h>
    __global__ void other(int* out) { *out = TORCH_MINOR; }
    extern "C" void launch_other(int* out) { other<<<1, 1>>>(out); }
"""
# What each build must give, whichever way it is reached.
USE = """
    import ctypes, os, sys, torch.version
    import demo.fast, demo.version

    release = torch.version.__version__[:4]
    core = ctypes.CDLL(os.path.join(demo.__path__[0], "libcore.so"))
    getenv = ctypes.CDLL(None).getenv
    getenv.restype = ctypes.c_char_p
    assert (demo.version.torch, demo.version.__doc__) == (release, "The build.")
    assert getenv(b"REGISTERED").decode() == release
    assert demo.fast.torch_minor == ctypes.c_int.in_dll(core, "torch_minor").value == int(release[2:])
    assert demo.fast.python_minor == sys.version_info[1]
    assert core.cuda_major() == int(torch.version.cuda[:2])
    print(release, demo.fast.python_minor, core.cuda_major())
"""
INCLUDE = "-I$PYTHONPATH/torch/include"
COMPILE = [
    f"nvcc $RELCTL_GENCODE -Xcompiler=-fPIC -lineinfo {INCLUDE} -c csrc/same.cu csrc/other.cu",
    f"$CC -shared -fPIC -s {INCLUDE} -DCUDA_MAJOR=${{RELCTL_CUDA%.*}} csrc/core.c -o src/demo/libcore.so",
]


def torch_index(folder, cuda="13.0", releases=("2.11", "2.12", "2.14", "2.15")):
    header = '#define TORCH_MINOR {}\n#define TORCH_TEXT "{}"\n'
    return make_index(
        folder, cuda, {each: {"torch/minor.h": header.format(each[2:], each)} for each in releases}
    )


class MergedProject(Project):
    def __init__(self, root):
        super().__init__(root)
        self.index = torch_index(root.parent / "index")
        self.write(
            {
                "pyproject.toml": PYPROJECT,
                "setup.py": SETUP,
                "csrc/fast.c": MODULE,
                "csrc/core.c": LIBRARY,
                "csrc/same.cu": SAME,
                "csrc/other.cu": OTHER,
                "use.py": USE,
            }
        )
        self.merge()

    def merge(self, axes=("python", "torch"), setup=(), **matrix):
        cells = {"python": ["3.12", "3.13"], "torch": ["2.11", "2.14"], "cuda": "13.0", **matrix}
        core = {"archs": "9.0+PTX", "torch_index": self.index, "setup": " && ".join([*COMPILE, *setup])}
        recipe = {
            "version": 1,
            "index": "other",
            "support": {"gpus": ["H100"]},
            "matrix": cells,
            "defaults": core,
            "wheel": {"merge": list(axes)},
            "test": {"command": "python {project}/use.py"},
        }
        self.write({"release.yaml": json.dumps(recipe)})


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


def info(tree, name):
    return tree / "demo-1.0.dist-info" / name


def copy_of(tree, name):
    """That of the last build that has the file."""
    builds = json.loads(info(tree, "relctl-builds.json").read_text())["builds"]
    return tree / [each["files"][name] for each in builds if name in each["files"]][-1]
