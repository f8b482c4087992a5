"""Whether the cost of a build grows in step with its headers and its outputs."""

import shlex
import uuid
from collections.abc import Callable
from pathlib import Path

from bench.tools import RELCTL, WORK, fresh, heading, medians, pyproject, row, run, write

Contender = Callable[[], float]


def make_project(core: str, files: dict[str, str]) -> Path:
    project = fresh("growth")
    recipe = f"version: 1\ncores:\n  cpu: {{dest: grow/lib, env: {{SALT: x{uuid.uuid4().hex}}}, {core}}}\n"
    write(project, {"pyproject.toml": pyproject("grow"), "release.yaml": recipe, **files})
    return project


def build(project: Path, *flags: str) -> float:
    arguments = ["build", "--engine", "bwrap", "--core", "cpu", *flags]
    return run(RELCTL, *arguments, cwd=project, RELCTL_CACHE_DIR=str(WORK / "cache")).processor_seconds


def with_headers(count: int) -> Path:
    """Three sources that each include every header, each from a folder of its own."""
    includes = "".join(f'#include "../d{n}/h{n}.h"\n' for n in range(count))
    files = {f"d{n}/h{n}.h": f"enum {{ value{n} = {n} }};\n" for n in range(count)}
    files |= {f"csrc/{name}.c": f"{includes}int {name};\n" for name in "abc"}
    return make_project("sources: [csrc/*.c]", files)


def unchanged_headers(count: int) -> tuple[Contender, Contender]:
    """The peer reads every header too, as it must to judge them by content."""
    project = with_headers(count)
    build(project)
    return lambda: build(project), lambda: shell("gcc -M csrc/*.c", project)


def compiled_headers(count: int) -> tuple[Contender, Contender]:
    project = with_headers(count)
    return lambda: build(project, "--no-cache"), lambda: shell("gcc -shared csrc/*.c -o peer.so", project)


def outputs(count: int) -> tuple[Contender, Contender]:
    command = f"mkdir o; $CC -shared -s a.c -o o/libcpu.so; for n in $(seq {count}); do echo $n >o/$n; done"
    project = make_project(f"outputs: ['o/*'], command: {shlex.quote(command)}", {"a.c": "int a;"})
    peer = f"rm -rf o kept; CC=gcc; {command}; cp -r o kept; sha256sum kept/*"
    folder = fresh("growth-peer")
    write(folder, {"a.c": "int a;"})
    return lambda: build(project, "--no-cache"), lambda: shell(peer, folder)


def shell(script: str, folder: Path) -> float:
    return run("sh", "-ec", script, cwd=folder).processor_seconds


CASES = [
    ("headers, nothing changed", unchanged_headers, 300),
    ("headers, compiled", compiled_headers, 300),
    ("outputs", outputs, 1000),
]


def main() -> None:
    heading("case", "sizes", "relctl", "growth", "peer", "its growth")
    for title, prepare, usual in CASES:
        small, large = (medians(*prepare(size), rounds=5) for size in (usual, 10 * usual))
        cells = []
        for before, after in zip(small, large, strict=True):
            cells += [f"{before:.2f} s, {after:.2f} s", f"{after / before:.1f}"]
        row(title, f"{usual:,}, {10 * usual:,}", *cells)
