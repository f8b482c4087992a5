"""One year of a project, by the commands of docs/years.md, with stand-ins for torch."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from artifacts import make_wheel, members
from merged_project import environment_with, torch_index
from support import CACHE, KERNEL, RELCTL, ROOT, digest, environment, git, need_program, relctl, run, write

from bench.servers import empty_cache

FILES = {
    "pyproject.toml": """
        [build-system]
        requires = ["setuptools>=68", "relctl_stamp"]
        build-backend = "setuptools.build_meta"
        [project]
        name = "demo"
        version = "1.0"
    """,
    "setup.py": """
        import os, sys, setuptools, relctl_stamp as stamp, torch

        if "bdist_wheel" in sys.argv:
            assert os.system("nvcc $RELCTL_GENCODE -Xcompiler=-fPIC -c csrc/kernel.cu -o kernel.o") == 0
        module = setuptools.Extension(
            "demo.fast",
            ["csrc/fast.c"],
            define_macros=[("STAMP", stamp.number)],
            include_dirs=[torch.__path__[0] + "/include"],
            extra_objects=["kernel.o"],
            libraries=["cudart_static", "stdc++", "rt", "pthread", "dl"],
            library_dirs=[os.environ["CUDA_HOME"] + "/lib64"],
        )
        setuptools.setup(ext_modules=[module])
    """,
    "csrc/fast.c": """\
        #include <Python.h>
        #include <torch/minor.h>
        void crash(int* nowhere) { *nowhere = 1; }
        static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fast"};
        PyMODINIT_FUNC PyInit_fast(void) {
            PyObject* module = PyModule_Create(&definition);
            PyModule_AddIntConstant(module, "made_with", TORCH_MINOR * 100 + STAMP);
            return module;
        }
    """,
    "csrc/kernel.cu": KERNEL,
    "src/demo/__init__.py": "",
}


class Year:
    def __init__(self, folder):
        self.folder, self.root = folder, folder / "demo"
        write(self.root, FILES)
        git(self.root, "init", "-q")
        self.torches = torch_index(folder / "torches")
        self.machines = 0
        self.new_machine()

    def new_machine(self):
        self.machines += 1
        self.cache = empty_cache(self.folder / f"cache-{self.machines}", CACHE)
        (self.cache / "python").unlink()

    def publish_stamp(self, number):
        code = {"relctl_stamp.py": f"number = '{number}'".encode()}
        make_wheel(self.folder / "links", code, platform="any", name="relctl_stamp", version=f"{number}.0")

    def shell(self, text):
        author = {
            f"GIT_{role}_{key}": "test@example.org"
            for role in ("AUTHOR", "COMMITTER")
            for key in ("NAME", "EMAIL")
        }
        variables = environment(
            **author,
            PATH=f"{RELCTL.parent}:{self.folder}/user/bin:{os.environ['PATH']}",
            RELCTL_CACHE_DIR=self.cache,
            UV_INDEX=self.torches,
            UV_FIND_LINKS=self.folder / "links",
        )
        done = subprocess.run(
            ["bash", "-ec", text], cwd=self.root, env=variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def follow(self, heading):
        section = re.search(rf"(?ms)^## {heading}\n.*?(?=^## |\Z)", (ROOT / "docs/years.md").read_text())[0]
        for recipe in re.findall(r"(?s)```yaml\n(.*?)```", section):
            write(self.root, {"release.yaml": recipe})
        printed = self.shell("".join(re.findall(r"(?s)```sh\n(.*?)```", section)))
        assert "warning" not in printed or "gdb" in section
        return printed

    def user_gets(self, torch, installer="uv"):
        """The version, and the minor release of torch and the stamp that its module was built with."""
        shutil.rmtree(self.folder / "user", ignore_errors=True)
        self.python = environment_with(self.folder / "user", self.torches, torch)
        install = (
            ["uv", "pip", "install", "--python"]
            if installer == "uv"
            else [sys.executable, "-m", "pip", "--python"]
        )
        words = [*install, self.python, *([] if installer == "uv" else ["install"]), "--no-cache-dir"]
        run(*words, "--index-url", (self.folder / "site/simple").as_uri(), "demo")
        code = "import importlib.metadata as m, demo.fast; print(m.version('demo'), *divmod(demo.fast.made_with, 100))"
        return run(self.python, "-c", code).strip()


@pytest.mark.heavy
def test_a_year(tmp_path):
    need_program("gdb")
    year = Year(tmp_path)
    year.publish_stamp(1)
    assert "cuda-cudart-static" in year.follow("Lock the tools")
    [first] = tmp_path.glob("dist/1.0/*")
    assert "://" not in (year.root / "release.lock").read_text()
    assert any(name.endswith("/LICENSE") and "licenses/cuda-cudart-static" in name for name in members(first))

    year.publish_stamp(2)
    year.new_machine()
    printed = year.follow("A new torch")
    assert re.findall(r"(\S+): built in", printed) == ["torch2.14"]
    assert printed.index("torch2.12 finds all of its symbols in torch 2.14") < printed.index(
        "torch2.14: running"
    )
    assert [each.name.split("-")[1:3] for each in tmp_path.glob("dist/1.0-1/*")] == [["1.0", "1"]]
    assert [year.user_gets("2.14"), year.user_gets("2.11", "pip")] == ["1.0 14 1", "1.0 11 1"]
    # A wheel that drops a torch must not hide the one that has it.
    year.shell("sed -i 's/\"2.11\", //' release.yaml; cp -r ../kept/1.0 ../kept/fewer")
    year.shell("relctl assemble --no-test --revision 2 --cores ../kept/fewer --out ../fewer; git checkout .")
    assert (
        "has no build for Python 3.12, torch==2.11"
        in relctl("index", "fewer", "--out=site", cwd=tmp_path, status=2).err
    )

    year.follow("The next version")
    assert year.user_gets("2.14") == "1.1 14 2"
    write(tmp_path, {"report.py": "import ctypes, demo.fast; ctypes.CDLL(demo.fast.__file__).crash(None)"})
    assert "#0  crash () at csrc/fast.c:3" in year.follow("A crash")
    asked = ["check", "--installed=demo", "--python", year.python, "--gpu=H100", "--driver=570"]
    shown = re.search(r"(?s)--gpu local\n(.*?)```", (ROOT / "docs/years.md").read_text())[1]
    assert relctl(*asked, status=1).out.replace("+small", "") == shown
    for pattern in ("relctl-*.bin", "fast*.so"):
        lost = next((tmp_path / "user").rglob(pattern))
        lost.rename(tmp_path / "lost")
        assert f"{lost.name} is missing" in relctl(*asked, status=1).err
        (tmp_path / "lost").rename(lost)

    year.follow("Withdraw a release")
    year.shell("relctl index ../dist/1.1 --out ../site")
    assert [year.user_gets("2.14"), year.user_gets("2.14", "pip")] == ["1.0 14 1"] * 2

    year.new_machine()
    year.follow("Patch an old version")
    assert year.user_gets("2.12") == "1.0.1 12 1"

    year.follow("Nightlies")
    assert [
        bool(re.match(r"demo-1\.1\.dev\d{8}-", each.name))
        for each in tmp_path.glob("nightly/simple/demo/*.whl")
    ] == [True]

    # The manifest alone is enough to make 1.0 again.
    manifest = json.loads((tmp_path / "kept/1.0.1/manifest.json").read_text())
    assert manifest["lock"] == json.loads(git(year.root, "show", "v1.0:release.lock"))
    year.shell("git switch --detach v1.0; rm release.lock; relctl lock --from ../kept/1.0.1/manifest.json")
    year.shell("relctl build --no-test --out ../again")
    assert digest(tmp_path / "again" / first.name) == digest(first)
