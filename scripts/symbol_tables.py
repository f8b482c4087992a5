"""Writes policies/glibc.yaml, python.yaml and pypi.yaml again.

It reads conda-forge's builds, and needs `abi3info` and `trove-classifiers` installed.
"""

from __future__ import annotations

import datetime
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import abi3info
from packaging.licenses import _spdx as spdx
from packaging.version import Version
from remote_wheels import wrapped
from trove_classifiers import classifiers

PYTHONS = ["3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.13t", "3.14", "3.14t", "3.15"]
GLIBC = ["libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1", "ld-linux*"]


def exports(package: str, patterns: Iterable[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "prefix")
        create = ["build/helpers/micromamba", "create", "--quiet", "--yes", "--no-deps", "--prefix"]
        subprocess.check_call([*create, prefix, "--override-channels", "-c", "conda-forge", package])
        files = [next(prefix.glob(pattern)) for pattern in patterns]
        listing = subprocess.check_output(["nm", "-D", "--defined-only", "--just-symbols", *files], text=True)
    return listing.split()


def by_version(names: dict[str, Version], indent: int = 2) -> str:
    groups = defaultdict(list)
    for name, version in names.items():
        groups[version].append(name)
    margin = " " * indent
    return "".join(f'{margin}"{each}":\n{wrapped(groups[each], indent + 2)}\n' for each in sorted(groups))


def save(name: str, heading: str, text: str) -> None:
    start = f"{heading}\n# scripts/symbol_tables.py writes this file.\ndate: {datetime.date.today()}\n"
    Path(f"policies/{name}.yaml").write_text(start + text)


def write_glibc() -> None:
    first: dict[str, Version] = {}
    for symbol in exports("sysroot_linux-64", [f"*/sysroot/lib64/{name}" for name in GLIBC]):
        name, _, version = symbol.replace("@@", "@").partition("@GLIBC_")
        if version[:1].isdigit():
            first[name] = min(first.get(name, Version("9")), Version(version))
    heading = (
        "# The symbols of the parts of glibc that every Python has loaded, under the release that added them."
    )
    save("glibc", heading, f"symbols:\n{by_version(first)}")


def write_python() -> None:
    rows = []
    before: set[str] = set()
    for python in PYTHONS:
        release, build = python.rstrip("t"), "*_cp*t" if python.endswith("t") else "*"
        if build == "*" and Version(release) >= Version("3.13"):
            build = "*_cp" + release.replace(".", "")
        names = set(exports(f"python={release}={build}", [f"bin/python{release}"]))
        names = {name for name in names if name.startswith(("Py", "_Py", "PY_"))}
        changes = {"adds": names - before, "drops": before - names}
        rows.append(f'  - python: "{python}"\n')
        rows += [f"    {key}:\n{wrapped(each, 6)}\n" for key, each in changes.items() if each]
        before = names
    items = [*abi3info.FUNCTIONS.values(), *abi3info.DATAS.values()]
    stable = {item.symbol.name: Version(f"{item.added.major}.{item.added.minor}") for item in items}
    heading = (
        "# `exports` has the symbols of each Python's latest patch, as changes to the row before it. `stable` has\n"
        "# CPython's list for abi3, under the release that added each to it."
    )
    save("python", heading, f"exports:\n{''.join(rows)}stable:\n{by_version(stable)}")


def write_pypi() -> None:
    lines = "".join(f"  - {json.dumps(each, ensure_ascii=False)}\n" for each in sorted(classifiers))
    heading = "# The classifiers that PyPI takes, and SPDX's names for licences and their exceptions, in lower case."
    text = f"licences:\n{wrapped(spdx.LICENSES, 2)}\nexceptions:\n{wrapped(spdx.EXCEPTIONS, 2)}\n"
    save("pypi", heading, f"{text}classifiers:\n{lines}")


if __name__ == "__main__":
    write_glibc()
    write_python()
    write_pypi()
