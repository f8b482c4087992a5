"""What the tests share: running relctl, and making projects, libraries and wheels."""

import base64
import contextlib
import email
import functools
import hashlib
import html
import http.server
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import textwrap
import threading
import time
import urllib.parse
import uuid
import zipfile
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


def members(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def record_hash(content, algorithm="sha256"):
    digest = hashlib.new(algorithm, content).digest()
    return f"{algorithm}={base64.urlsafe_b64encode(digest).rstrip(b'=').decode()}"


def make_wheel(folder, files=None, platform=PLATFORM, name="demo", version="1.0", metadata="", edit=None):
    """`edit` changes the members after RECORD has been written."""
    info = f"{name}-{version}.dist-info"
    contents = {
        "demo/__init__.py": b"",
        f"{info}/METADATA": f"Metadata-Version: 2.4\nName: {name}\nVersion: {version}\n{metadata}".encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-{platform}\n".encode(),
        **{
            path: data.read_bytes() if isinstance(data, Path) else data
            for path, data in (files or {}).items()
        },
    }
    rows = "".join(
        f'"{path.replace('"', '""')}",{record_hash(data)},{len(data)}\n' for path, data in contents.items()
    )
    contents[f"{info}/RECORD"] = f"{rows}{info}/RECORD,,\n".encode()
    if edit:
        edit(contents)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{version}-py3-none-{platform}.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in contents.items():
            # A fixed date, so that a wheel that is made twice has the same bytes.
            entry = zipfile.ZipInfo(member, (2020, 1, 1, 0, 0, 0))
            entry.external_attr = 0o600 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def variant_json(label, **features):
    provider = {
        "requires": ["nvidia-variant-provider>=0.0.1,<1"],
        "plugin-api": "nvidia_variant_provider.plugin:NvidiaVariantPlugin",
    }

    return {
        "$schema": "https://variants-schema.wheelnext.dev/peps/850/v0.2.0.json",
        "default-priorities": {"namespace": ["nvidia"]},
        "providers": {"nvidia": provider},
        "variants": {label: {"nvidia": features} if features else {}},
    }


def make_variant(folder, label, files, metadata="", **features):
    described = {"demo-1.0.dist-info/variant.json": json.dumps(variant_json(label, **features)).encode()}
    wheel = make_wheel(folder, {**described, **files}, metadata=metadata)
    return wheel.rename(wheel.with_stem(f"{wheel.stem}-{label}"))


@contextlib.contextmanager
def serving(folder):
    """Over HTTP on loopback. Yields the address, and the list of the paths that are asked for."""
    asked = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=folder)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def in_browser(page, script, scratch):
    """What a function's body returns, given the loaded `page`. A frame lets it in, whatever the page allows."""
    need_program("chromium")
    run_it = f"document.body.textContent = encodeURIComponent(JSON.stringify((page => {{{script}}})(this.contentDocument)))"
    write(
        scratch,
        {
            "probe.html": f'<iframe src="{html.escape(page)}" width="1000" onload="{html.escape(run_it)}"></iframe>'
        },
    )
    flags = [
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        "--disable-background-networking",
    ]
    dump = run(
        "chromium",
        *flags,
        f"--user-data-dir={scratch}/profile",
        "--dump-dom",
        (scratch / "probe.html").as_uri(),
    )
    return json.loads(urllib.parse.unquote(re.search(r"<body>(.*)</body>", dump, re.S)[1]))


def make_sdist(folder, files, name="demo-1.0"):
    path = folder / f"{name}.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        for member, data in {
            "PKG-INFO": b"Metadata-Version: 2.4\nName: demo\nVersion: 1.0\nLicense-File: LICENSE\n",
            **files,
        }.items():
            info = tarfile.TarInfo(f"{name}/{member}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path


def make_library(path, source="int answer(void) { return 42; }", flags=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    language = "c++" if "::" in source else "c"

    compiler = "g++" if language == "c++" else "gcc"
    run(
        compiler,
        "-shared",
        "-fPIC",
        "-s",
        f"-x{language}",
        "-",
        "-xnone",
        "-o",
        path,
        f"-Wl,-soname,{path.name}",
        *flags,
        input=source,
    )
    # The environment's compiler adds a search path of its own.
    wanted = [flag.removeprefix("-Wl,-rpath,") for flag in map(str, flags) if flag.startswith("-Wl,-rpath,")]
    run(
        "patchelf",
        *(["--force-rpath", "--set-rpath", ":".join(wanted)] if wanted else ["--remove-rpath"]),
        path,
    )
    return path


def library_needing(folder, soname, version=None, symbol="needed", flags=()):
    """A library that calls `symbol` of another, which is left in folder/outside."""
    write(folder, {"versions.map": f"{version} {{ global: {symbol}; }};"})
    versioned = [f"-Wl,--version-script={folder}/versions.map"] if version else []
    other = make_library(
        folder / "outside" / soname, f"int {symbol}(void) {{ return 7; }}", ["-nostdlib", *versioned]
    )
    source = f"int {symbol}(void); int answer(void) {{ return {symbol}(); }}"
    return make_library(folder / "libuser.so", source, ["-nostdlib", other, *flags])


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


def install(wheel, folder):
    run(
        "uv",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--python",
        shutil.which("python"),
        "--target",
        folder,
        wheel,
    )
    return folder


def python_in(site, code, **variables):
    return run("python", "-c", code, env={**os.environ, "PYTHONPATH": str(site), **variables}).strip()


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [path] if word.encode() in path.read_bytes() else []
        except OSError:
            continue
    return found


def metadata_of(wheel):
    return next(
        email.message_from_bytes(data) for name, data in members(wheel).items() if name.endswith("/METADATA")
    )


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


def dll_of(library, folder):
    """A Windows DLL with the library's GPU code, as binutils links one."""
    run("objcopy", "-O", "binary", "--only-section=.nv_fatbin", library, folder / "code")
    section = "--rename-section=.data=.nv_fatb,alloc,load,readonly,data,contents"
    run("objcopy", "-I", "binary", "-O", "pei-x86-64", section, folder / "code", folder / "core.dll")
    return (folder / "core.dll").read_bytes()


def concatenated_library(folder):
    """A library from the newest nvcc, which only NVIDIA's own wheels have."""
    parts = [f"nvidia-{name}==13.5.*" for name in ("cuda-nvcc", "nvvm", "cuda-crt", "cuda-runtime")]
    run(
        "uv", "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", folder, *parts
    )
    targets = [f"-gencode=arch=compute_{each},code=sm_{each}" for each in ("80", "90", "100", "120", "120a")]
    home = folder / "nvidia/cu13"
    flags = [
        "--concat",
        "-shared",
        "-Xcompiler=-fPIC",
        "-DUNIT=0",
        f"-L{home}/lib",
        "-gencode=arch=compute_90,code=compute_90",
    ]
    run(home / "bin/nvcc", *flags, *targets, DATA / "probe.cu", "-o", folder / "libprobe.so")
    return folder / "libprobe.so"
