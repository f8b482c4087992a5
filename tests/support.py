"""What the tests share: running relctl, and making projects."""

import functools
import hashlib
import json
import os
import subprocess
import textwrap
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

import bare_machine
import pytest
import yaml

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests/data"
# Another build can be named, to see a new test fail on the last release.
RELCTL = Path(os.environ.get("RELCTL_TEST_PROGRAM", ROOT / "build/relctl"))
# Kept between runs for its builders. Projects are salted, so no test finds another's results.
CACHE = ROOT / ".dev/test-cache"
PLATFORM = "manylinux_2_28_x86_64"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def artifact(self):
        return self.json["artifacts"][0]

    def findings(self, severity=None, rule=None):
        found = self.json["findings"] + [f for each in self.json["artifacts"] for f in each["findings"]]
        return [f for f in found if severity in (None, f["severity"]) and rule in (None, f["rule"])]

    def rules(self, severity="error"):
        return {finding["rule"] for finding in self.findings(severity)}


def environment(**extra):
    return {
        **os.environ,
        "RELCTL_CACHE_DIR": str(CACHE),
        "RELCTL_CACHE_SIZE": "none",
        **{k: str(v) for k, v in extra.items()},
    }


def relctl(*arguments, status=0, cwd=None, env=None, **options):
    command = [RELCTL, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=environment(**env or {}), capture_output=True, text=True, timeout=900, **options
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    return Result(done.returncode, done.stdout, done.stderr)


def check(*arguments, **options):
    result = relctl("check", *arguments, "--format", "json", **{"status": None, **options})
    assert result.status == (1 if result.rules() else 0), result.text
    return result


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def need(condition, what):
    if not condition:
        (pytest.fail if os.environ.get("RELCTL_TEST_NO_SKIPS") else pytest.skip)(f"needs {what}")


def need_program(name, lend=True):
    """Its path. Unless every machine has it, it is on PATH only until the test ends."""
    found = bare_machine.lend(name) if lend else bare_machine.on_machine(name)
    need(found, name)
    return found


@functools.cache
def working_engines():
    """An engine may be installed, and answer, and still be unable to start a container."""
    report = relctl("doctor", "--format", "json", env={"PATH": bare_machine.MACHINES_PATH}).json
    return {each["name"] for each in report["engines"] if each["works"]}


def need_engine(name):
    need(name in working_engines(), name)
    bare_machine.lend(name)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def snapshot(folder):
    ours = {".relctl", "dist"}
    return {
        path: path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not ours & set(path.relative_to(folder).parts)
    }


def git(folder, *arguments):
    return run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *arguments, cwd=folder)


def commit_all(folder):
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Everything")


KERNEL = """
    __global__ void fill(int* out) { *out = 1; }
    extern "C" void launch(int* out) { fill<<<1, 1>>>(out); }
"""
PYPROJECT = """
    [build-system]
    requires = ["setuptools>=68"]
    build-backend = "setuptools.build_meta"
    [project]
    name = "demo"
    version = "1.0"
"""


BUILD_LIBRARY = {"command": "$CC -shared -fPIC -s csrc/answer.c -o libdemo.so", "outputs": ["libdemo.so"]}

BUILD_WHEEL = {
    "python": "3.12",
    "pip": ["setuptools"],
    "command": "python -m pip wheel --no-build-isolation --no-deps --wheel-dir dist .",
    "outputs": ["dist/*.whl"],
    "dest": "demo",
}

SETUP_EXTENSION = (
    "import setuptools; setuptools.setup(ext_modules=[setuptools.Extension('demo.fast', ['csrc/answer.c'])])"
)


class Project:
    """A small package. By default it has one CPU core, whose answer() returns 42."""

    def __init__(self, root):
        self.root = root
        self.salt = uuid.uuid4().hex
        self.write(
            {
                "pyproject.toml": PYPROJECT,
                "src/demo/__init__.py": "",
                "csrc/answer.c": "int answer(void) { return 42; }\n",
            }
        )
        self.recipe()

    def write(self, files):
        write(self.root, files)

    def recipe(self, cores=None, **top):
        defaults = {
            "dest": "demo/lib/{tag}",
            "library": "libdemo.so",
            "sources": ["csrc/*"],
            "env": {"SALT": self.salt},
        }
        recipe = {"version": 1, "defaults": defaults, "cores": cores or {"cpu": {}}, **top}
        self.write({"release.yaml": yaml.safe_dump(recipe, sort_keys=False)})

    def cuda(self, source=KERNEL, top=None, **keys):
        self.write({"csrc/kernel.cu": source})
        self.recipe(
            {"cu13": {"cuda": "13.0", "archs": "9.0+PTX", "sources": ["csrc/*.c*"], **keys}}, **top or {}
        )

    def relctl(self, *arguments, **options):
        return relctl(*arguments, cwd=self.root, **options)

    def build(self, *arguments, engine="bwrap", **options):
        return self.relctl("build", "--engine", engine, *arguments, **options)

    def assemble(self, *arguments, **options):
        return self.relctl("assemble", "--engine", "bwrap", *arguments, **options)

    def core(self, tag="cpu", name="libdemo.so"):
        return self.root / ".relctl/cores" / tag / name

    def answer(self, tag="cpu"):
        return int(
            run(
                "python", "-c", "import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).answer())", self.core(tag)
            )
        )

    @property
    def dist(self):
        return sorted((self.root / "dist").glob("*"))


def in_builder(root, folder, *command):
    """Runs a command on a built-in builder's own glibc 2.28, with no help from relctl."""
    links = [
        word
        for path in root.iterdir()
        if path.is_symlink()
        for word in ("--symlink", path.readlink(), f"/{path.name}")
    ]
    mounts = [
        "--ro-bind",
        root / "opt",
        "/opt",
        "--ro-bind",
        root / "usr",
        "/usr",
        "--bind",
        folder,
        "/build",
    ]
    system = [
        "--proc",
        "/proc",
        "--dev",
        "/dev",
        "--tmpfs",
        "/tmp",
        "--unshare-all",
        "--clearenv",
        "--setenv",
        "PATH",
        "/bin",
    ]
    return run("bwrap", *links, *mounts, *system, "--chdir", "/build", *command)


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] if word.encode() in path.read_bytes() else []
        except OSError:
            continue
    return found


def script(path, text):
    write(path.parent, {path.name: "#!/bin/sh\n" + textwrap.dedent(text)})
    path.chmod(0o755)
    return path


def as_user(*arguments, cwd=None, env=None, status=0):
    """relctl in a user namespace, where it has none of root's power to read and write anything."""
    command = ["unshare", "--map-user=1000", "--map-group=1000", RELCTL, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=environment(**env or {}), capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return Result(done.returncode, done.stdout, done.stderr)


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
