"""Usage: nvidia_wheels.py INDEX_URL. Writes policies/nvidia.yaml again, from NVIDIA's wheels on that index.

Most libraries have their symbols near the start, and only that much of each is fetched.
"""

from __future__ import annotations

import datetime
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from packaging.utils import parse_wheel_filename
from packaging.version import Version
from remote_wheels import linux_wheels, open_wheel, wrapped

# Each wheel's name, and how its public symbols start.
PARTS = {
    "cuda-runtime": "cuda",
    "cublas": "cublas",
    "cufft": "cufft|fftw",
    "curand": "curand",
    "cusolver": "cusolver",
    "cusparse": "cusparse",
    "cuda-nvrtc": "nvrtc",
    "nvjitlink": "nvJitLink",
    "nvfatbin": "nvFatbin",
    "cuda-cupti": "cupti",
    "cufile": "cuFile",
    "nvjpeg": "nvjpeg",
    "npp": "npp",
    "cudnn": "cudnn",
    "nccl": "nccl",
}
KEEP_THEIR_SUFFIX = {"cudnn", "nccl"}
NAMES = b"\0" + bytes(range(0x21, 0x7F))

HEADING = """\
# NVIDIA's wheels for x86_64, as scripts/nvidia_wheels.py read them. `adds` lists each C symbol under the
# release from which every later one has it, unless that is the first. `driver` lists the driver's functions
# under the CUDA release whose cuda.h first has them, from 11.8 on.
"""


def symbol_names(library: IO[bytes]) -> list[str]:
    """The dynamic string table: the run of names that holds glibc's first version and its library.

    The ELF headers would say where it is only once nearly all of the file has been fetched.
    """
    window = b""
    while True:
        block = library.read(1 << 20)
        window = window[-(2 << 20) :] + block
        for found in re.finditer(rb"\0GLIBC_2\.2\.5\0", window):
            start = len(window[: found.start()].rstrip(NAMES))
            end = len(window) - len(window[found.end() :].lstrip(NAMES))
            names = window[start:end].decode().split("\0")
            if "libc.so.6" in names and (end < len(window) or not block):
                return names
        if not block:
            raise ValueError(f"{library.name} has no table of names")


def read_wheel(url: str, prefix: str) -> tuple[list[str], set[str]]:
    with open_wheel(url) as wheel:
        libraries = [name for name in wheel.namelist() if re.search(r"/lib/lib\w+\.so\.\d+$", name)]
        # libcudnn has all of cuDNN's functions, and passes each call on to one of the others.
        public = [name for name in libraries if "libcudnn_" not in name]
        names = {name for library in public for name in symbol_names(wheel.open(library))}
    # The table stores ncclSend as the end of pncclSend.
    symbols = {found[1] for name in names if (found := re.fullmatch(rf"p?(_*(?:{prefix})\w+)", name))}
    if not symbols:
        raise ValueError(f"no symbol was found in {url}")
    return libraries, symbols


def releases(index: str, name: str) -> dict[Version, str]:
    """Those of the newest major version: another has other names for its libraries."""
    wheels = linux_wheels(index, name)
    found = {parse_wheel_filename(file)[1]: url for file, url in wheels.items() if "x86_64" in file}
    final = sorted(version for version in found if not version.is_prerelease)
    return {version: found[version] for version in final if version.major == final[-1].major}


def describe(index: str, part: str, cuda: int) -> str:
    name = f"nvidia-{part}" + (f"-cu{cuda}" if cuda == 12 or part in KEEP_THEIR_SUFFIX else "")
    urls = releases(index, name)
    with ThreadPoolExecutor(8) as pool:
        wheels = list(pool.map(lambda url: read_wheel(url, PARTS[part]), urls.values()))
    print(name, len(wheels), "releases", file=sys.stderr)
    libraries, lasting = wheels[-1]
    adds: list[str] = []
    for version, (_, before) in reversed(list(zip(list(urls)[1:], wheels))):
        if new := lasting - before:
            adds.insert(0, f'      "{version}":\n{wrapped(new, 8)}\n')
        lasting &= before
    return (
        f"  - name: {name}\n    cuda: {cuda}\n    folder: {libraries[0].rpartition('/')[0]}\n"
        f"    libraries: [{', '.join(sorted(Path(each).name for each in libraries))}]\n"
        f"    releases: {' '.join(map(str, urls))}\n    adds:\n{''.join(adds)}"
    )


def driver_functions(index: str) -> str:
    urls: dict[Version, str] = {}
    for name in ("nvidia-cuda-runtime-cu11", "nvidia-cuda-runtime-cu12", "nvidia-cuda-runtime"):
        urls |= releases(index, name)
    known: set[str] = set()
    added: dict[str, set[str]] = {}
    for version, url in urls.items():
        with open_wheel(url) as wheel:
            header = wheel.read(next(name for name in wheel.namelist() if name.endswith("/cuda.h"))).decode()
        names = set(re.findall(r"\bcu[A-Z]\w+", re.sub(r"//.*|/\*(?s:.*?)\*/", "", header)))
        if version >= Version("11.8") and names - known:
            added.setdefault(f"{version.major}.{version.minor}", set()).update(names - known)
        known |= names
    return "".join(f'  "{release}":\n{wrapped(names, 4)}\n' for release, names in added.items())


def write(rows: list[str], driver: str) -> None:
    text = f"{HEADING}date: {datetime.date.today()}\nwheels:\n{''.join(rows)}driver:\n{driver}"
    Path("policies/nvidia.yaml").write_text(text)


if __name__ == "__main__":
    write(
        [describe(sys.argv[1], part, cuda) for cuda in (12, 13) for part in PARTS],
        driver_functions(sys.argv[1]),
    )
