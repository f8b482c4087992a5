"""Timing commands, and printing the results as Markdown."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELCTL = ROOT / "build/relctl"
WORK = ROOT / ".dev/bench"

Word = str | Path


@dataclass
class Run:
    seconds: float
    processor_seconds: float  # With those of its children.
    peak_bytes: int
    out: str
    err: str


def run(*command: Word, cwd: Path | None = None, statuses: Sequence[int] = (0,), **variables: str) -> Run:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=cwd, env={**os.environ, **variables}, stdout=out, stderr=err)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        result = Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, out.read(), err.read())
    if child.returncode not in statuses:
        sys.exit(f"{command} failed:\n{result.out}{result.err}")
    return result


def medians(*contenders: Callable[[], float], rounds: int = 3) -> list[float]:
    """They take turns, so that a change in the machine's speed meets them all."""
    times = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def fresh(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    (WORK / name).mkdir(parents=True)
    return WORK / name


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def pyproject(name: str) -> str:
    return (
        '[build-system]\nrequires = ["setuptools>=68"]\nbuild-backend = "setuptools.build_meta"\n'
        f'[project]\nname = "{name}"\nversion = "1.0"\n[tool.setuptools.package-data]\n"*" = ["lib/*/*.so"]\n'
    )


def download(requirement: str, machine: str = "x86_64", libc: str = "manylinux") -> Path:
    """`libc` may also be `win`, whose machine is `amd64`."""
    folder = WORK / "wheels" / f"{requirement}-{libc}-{machine}"
    manylinux = ["2010", "2014", *(f"_2_{minor}" for minor in range(17, 40))]
    levels = {"manylinux": manylinux, "musllinux": ["_1_2"], "win": [""]}[libc]
    if not any(folder.glob("*.whl")):
        platforms = [f"--platform={libc}{level}_{machine}" for level in levels]
        run(
            sys.executable,
            "-m",
            "pip",
            "download",
            "--no-deps",
            "--only-binary=:all:",
            *platforms,
            "--dest",
            folder,
            requirement,
        )
    return next(folder.glob("*.whl"))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))
