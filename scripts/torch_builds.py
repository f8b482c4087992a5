"""Usage: torch_builds.py INDEX_URL. Writes policies/torch.yaml again, from torch's wheels on PyPI."""

from __future__ import annotations

import datetime
import re
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.utils import parse_wheel_filename
from packaging.version import Version
from remote_wheels import linux_wheels, open_wheel, wrapped

# The CUDAs on PyTorch's own index, for x86_64 and for aarch64, as its release notes give them.
OWN_INDEX = {
    "2.4": ("11.8 12.1 12.4", "12.4"),
    "2.5": ("11.8 12.1 12.4", "12.4"),
    "2.6": ("11.8 12.4 12.6", "12.6"),
    "2.7": ("11.8 12.6 12.8", "12.8"),
    "2.8": ("12.6 12.8 12.9", "12.9"),
    "2.9": ("12.6 12.8 13.0",) * 2,
    "2.10": ("12.6 12.8 13.0",) * 2,
    "2.11": ("12.6 12.8 12.9 13.0",) * 2,
    "2.12": ("12.6 13.0 13.2",) * 2,
    "2.13": ("12.6 13.0 13.2",) * 2,
    "2.14": ("12.6 13.0 13.2",) * 2,
}
MACHINES = ("x86_64", "aarch64")

HEADING = """\
# torch's builds for Linux, as scripts/torch_builds.py found them. For each processor, `pypi` has the CUDA
# of the build on PyPI, where that has one, and `own_index` those on PyTorch's index.
#
# `stable_functions` lists torch's stable C functions under the release that added them. Those of 2.9 are
# left out.
"""


def cuda_of(url: str) -> str | None:
    with open_wheel(url) as wheel:
        found = re.search(r"^cuda.*= '(.+)'", wheel.read("torch/version.py").decode(), re.M)
    return found[1] if found else None


def describe(release: str, wheels: dict[str, str]) -> str:
    abis = {file.split("-")[-2].removeprefix("cp3") for file in wheels}
    pythons = " ".join(f"3.{abi}" for abi in sorted(abis, key=lambda abi: (int(abi.rstrip("t")), abi)))
    pypi = []
    for machine in MACHINES:
        if cuda := cuda_of(next(url for file, url in wheels.items() if machine in file)):
            pypi.append(f'{machine}: "{cuda}"')
    own = [f'{machine}: "{cudas}"' for machine, cudas in zip(MACHINES, OWN_INDEX.get(release, ()))]
    return (
        f'  - torch: "{release}"\n    pythons: {pythons}\n'
        f"    pypi: {{{', '.join(pypi)}}}\n    own_index: {{{', '.join(own)}}}\n"
    )


def stable_functions(url: str) -> dict[Version, set[str]]:
    """The headers declare each later function under a condition that names its release."""
    added: dict[Version, set[str]] = defaultdict(set)
    with open_wheel(url) as wheel:
        for header in filter(re.compile(r"/(c|generated)/\w*shim\w*\.h$").search, wheel.namelist()):
            conditions = [Version("2.9")]
            text = re.sub(r"//.*|/\*(?s:.*?)\*/", "", wheel.read(header).decode())
            for found in re.finditer(r"^#if.*|^#endif|\b((?:aoti_)?torch_\w+)\(", text, re.M):
                if found[1]:
                    added[max(conditions)].add(found[1])
                elif found[0] == "#endif":
                    conditions.pop()
                else:
                    release = re.search(r">= TORCH_VERSION_(\d+)_(\d+)", found[0])
                    conditions.append(Version(f"{release[1]}.{release[2]}" if release else "2.9"))
    del added[Version("2.9")]
    return added


def main(index: str) -> None:
    releases: dict[Version, dict[str, str]] = defaultdict(dict)
    for file, url in linux_wheels(index, "torch").items():
        version = parse_wheel_filename(file)[1]
        if version >= Version("2.4") and not version.is_prerelease:
            releases[Version(f"{version.major}.{version.minor}")][file] = url
    with ThreadPoolExecutor(8) as pool:
        rows = pool.map(lambda release: describe(str(release), releases[release]), sorted(releases))
    added = stable_functions(next(url for file, url in releases[max(releases)].items() if "x86_64" in file))
    functions = [f'  "{release}":\n{wrapped(names, 4)}\n' for release, names in sorted(added.items())]
    Path("policies/torch.yaml").write_text(
        f"{HEADING}date: {datetime.date.today()}\nreleases:\n{''.join(rows)}"
        f"stable_functions:\n{''.join(functions)}"
    )


if __name__ == "__main__":
    main(sys.argv[1])
