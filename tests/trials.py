"""What the tests of trials share."""

import io
import tarfile

from support import relctl

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}

ASKS_FOR_GPU = """
import ctypes
try:
    has_gpu = ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
except OSError:
    has_gpu = False
"""

FAKE_DRIVER = """
#include <string.h>
int cuDriverGetVersion(int* version) { *version = %d; return 0; }
int cuInit(unsigned flags) { return 0; }
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGet(int* device, int index) { *device = 0; return 0; }
int cuDeviceGetName(char* name, int size, int device) { strcpy(name, "Fake"); return 0; }
int cuDeviceGetAttribute(int* value, int which, int device) { *value = which == 75 ? %d : 0; return 0; }
"""

# It needs nothing from an index.
BACKEND = """
import pathlib, subprocess, sysconfig, zipfile
def build_wheel(folder, *_, **__):
    %s
    name = "helper-%s-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        info = "-".join(name.split("-")[:2]) + ".dist-info/"
        for file in pathlib.Path().glob("helper*"):
            wheel.write(file)
        wheel.writestr(info + "METADATA", pathlib.Path("PKG-INFO").read_text())
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(info + "RECORD", "")
    return name
"""


def verify(c, folder, *flags, status=0, engine="bwrap", **variables):
    """Only the stand-ins can be installed."""
    arguments = [c.out / folder, "--engine", engine, "--find-links", c.out / "index", "--format", "json"]
    return relctl(
        "verify", *arguments, *flags, status=status, cwd=c.out, env={"PIP_NO_INDEX": 1, **NO_GPU, **variables}
    )


def release(project, *flags, status=0, **variables):
    return project.build("--format", "json", *flags, status=status, env={**NO_GPU, **variables})


def unproven(result):
    return "\n".join(result.artifact["notes"])


def only_error(result):
    (finding,) = result.findings("error")
    return finding


def pure(c, folder, code, files=None, **keys):
    c.wheel(folder, {"demo/__init__.py": code, **(files or {})}, "py3-none-any", **keys)


def dependency(c, name, version, code="", **keys):
    c.wheel("index", {f"{name}/__init__.py": code}, "py3-none-any", name, version, **keys)


def helper_sdist(folder, version, building="pass", metadata_version="2.1"):
    """`building` is a statement of its backend. Before metadata 2.2, only a build tells what it requires."""
    files = {
        "PKG-INFO": f"Metadata-Version: {metadata_version}\nName: helper\nVersion: {version}\n",
        "pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
        "backend.py": BACKEND % (building, version),
        "helper.py": "",
    }
    with tarfile.open(folder / f"helper-{version}.tar.gz", "w:gz") as sdist:
        for name, text in files.items():
            member = tarfile.TarInfo(f"helper-{version}/{name}")
            member.size, member.mtime = len(text), 1700000000
            sdist.addfile(member, io.BytesIO(text.encode()))


def as_index(folder):
    """Lays the wheels and sdists of a folder out as an index, beside them. Returns its path below the folder."""
    for file in [*folder.glob("*.whl"), *folder.glob("*.tar.gz")]:
        page = folder / "simple" / file.name.split("-")[0].replace("_", "-") / "index.html"
        page.parent.mkdir(parents=True, exist_ok=True)
        with page.open("a") as links:
            links.write(f'<a href="../../{file.name}">{file.name}</a>\n')
    return "/simple"
