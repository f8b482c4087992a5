"""causal-conv1d from its sdist, with its own flags, beside `pip wheel` with and without sccache."""

import hashlib
import json
import os
import re
import shutil
import statistics
import tarfile
import urllib.parse
import urllib.request
import zipfile
from pathlib import Path

from pip._internal.models.index import PyPI

from bench.own_builds import Project
from bench.release import CACHE, build
from bench.tools import fresh, heading, row, write

PYTHONS = ["3.12", "3.13"]
TORCHES = ["2.11", "2.14"]
NVCC = "/usr/local/cuda/bin/nvcc"
ARCHS = os.environ.get("ARCHS", "8.0;9.0;12.0")


def unpacked_sdist(project: str, version: str) -> Path:
    """pip would run its setup.py to download it."""
    page = f"{PyPI.simple_url}/{project}/"
    name = f"{project.replace('-', '_')}-{version}"
    with urllib.request.urlopen(page) as links:
        link = re.findall(rf'href="([^"]*{re.escape(name)}\.tar\.gz)[#"]', links.read().decode())[0]
    folder = fresh(project)
    with (
        urllib.request.urlopen(urllib.parse.urljoin(page, link)) as stream,
        tarfile.open(fileobj=stream, mode="r|gz") as sdist,
    ):
        sdist.extractall(folder, filter="data")
    return folder / name


class CausalConv1d(Project):
    def __init__(self) -> None:
        matrix: dict[str, object] = {"python": PYTHONS, "torch": TORCHES, "cuda": "13.0"}
        keys = {"force_archs": True, "env": {"CAUSAL_CONV1D_FORCE_BUILD": "TRUE"}}
        super().__init__(unpacked_sdist("causal-conv1d", "1.7.0"), matrix, {"archs": ARCHS, **keys})

    def start(self) -> str:
        """The part of relctl's script that forces the targets, and not the part that runs the backend."""
        return 'eval "$(sed \\$d "$HOME/../command.sh")"; '


def forget_results() -> None:
    """--no-cache would also fetch each torch again."""
    for section in ("results", "deflated", "history"):
        shutil.rmtree(CACHE / section, ignore_errors=True)


def hashes(folder: Path) -> dict[str, str]:
    return {wheel.name: hashlib.sha256(wheel.read_bytes()).hexdigest() for wheel in folder.glob("*.whl")}


def cells() -> None:
    """The cells are built one at a time, and then all at once from nothing, with the other torch first."""
    project = CausalConv1d()
    heading("case", "time", "of the first", "processor seconds of the compilers")
    times: list[float] = []

    def timed(case: str, *flags: str) -> None:
        result = build(project.root, *flags)
        times.append(result.seconds)
        busy = sum(stage["processor_seconds"] for stage in json.loads(result.out)["time"]["ran"])
        row(case, f"{result.seconds:.0f} s", f"{result.seconds / times[0]:.3f}", f"{busy:.0f}")

    forget_results()
    for cell in project.cells:
        timed(cell, "--core", cell)
    timed("their wheels")
    grown = hashes(project.root / "dist")
    forget_results()
    project.matrix["torch"] = TORCHES[::-1]
    project.recipe()
    timed("all four, cold")
    same = sum(grown[name] == digest for name, digest in hashes(project.root / "dist").items())
    print(f"\n{same} of {len(grown)} wheels have the same bytes both times.")


def sizes(wheel: Path) -> tuple[int, int]:
    with zipfile.ZipFile(wheel) as archive:
        return wheel.stat().st_size, sum(member.file_size for member in archive.infolist())


def load_milliseconds(wheel: Path, project: CausalConv1d) -> float:
    """Of the module alone, once torch is imported. The median of new processes."""
    site = project.root / "installed"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    code = "import time, torch; t = time.perf_counter(); import causal_conv1d_cuda; print('took', time.perf_counter() - t)"
    loop = f'cd installed; for _ in $(seq 9); do python -c "{code}"; done'
    printed = project.shell(f"torch{TORCHES[0]}-cp312", loop).out
    shutil.rmtree(site)
    return 1000 * statistics.median(map(float, re.findall(r"took (.*)", printed)))


def merged() -> None:
    """After `causal`, this compiles nothing."""
    project = CausalConv1d()
    build(project.root, "--out", "apart")
    apart = sorted((project.root / "apart").glob("*.whl"))
    one = sizes(apart[0])
    heading("wheel", "packed", "installed", "of one", "import")
    row("one of four", *(f"{size / 1e6:.1f} MB" for size in one), "", "")
    project.top = {"wheel": {"merge": ["python", "torch"]}}
    project.recipe()
    build(project.root)
    (wheel,) = (project.root / "dist").glob("*.whl")
    all_four = sizes(wheel)
    times = [load_milliseconds(each, project) for each in (apart[0], wheel)]
    ratios = ", ".join(f"{ours / theirs:.3f}" for ours, theirs in zip(all_four, one, strict=True))
    row(
        "merged",
        *(f"{size / 1e6:.1f} MB" for size in all_four),
        ratios,
        f"{times[1]:.1f} ms, from {times[0]:.1f}",
    )
    each = [(ours - theirs) / (len(apart) - 1) / 1e6 for ours, theirs in zip(all_four, one, strict=True)]
    print(f"\nEach further build adds {each[0]:.2f} MB packed, and {each[1]:.2f} MB installed.")


def plain() -> None:
    project = CausalConv1d()
    heading("cell", "pip wheel")
    for cell in project.cells[: int(os.environ.get("CELLS", "4"))]:
        row(cell, f"{project.plain([cell])[0]:.0f} s")


def sccache() -> None:
    project = CausalConv1d()
    heading("cell", "pip wheel with sccache")
    write(project.root, {"cached-nvcc": f'#!/bin/sh\nexec sccache {NVCC} "$@"\n'})
    (project.root / "cached-nvcc").chmod(0o755)
    # The script that forces the targets runs RELCTL_NVCC. torch 2.14 would put sccache before that script too.
    times = project.with_sccache('RELCTL_NVCC="$PWD/cached-nvcc"', "TORCH_NO_COMPILER_WRAPPER=1")
    for cell, seconds in zip(project.cells, times, strict=True):
        row(cell, f"{seconds:.0f} s")
