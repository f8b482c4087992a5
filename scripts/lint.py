"""Runs every linter, or with --fix the formatters. Name files to give clang-tidy only those."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Only source files of that folder may include these: they are slow to compile, or may be replaced.
KEPT_INSIDE = {
    "boost/process": "base",
    "boost/asio": "base stages",
    "boost/regex": "base",
    "openssl/": "base",
    "yaml-cpp/": "yaml",
    "LIEF/": "formats/elf formats/pe",
    "zstd.h": "formats/fatbin",
    "lz4.h": "formats/fatbin",
    "archive.h": "formats/tar",
    "libdeflate.h": "formats/zip formats/fatbin",
    "toml++/": "packaging",
    "CLI/": "commands",
    "grpcpp/": "remote",
}

# clang-tidy cannot parse these here: two are parts of GCC's libstdc++, and the rest need torch.
NEED_OTHER_HEADERS = (
    "containers/facets.cpp",
    "containers/stream_init.cpp",
    "kernels/torch/",
    "recipes/torch-",
)


def files(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *patterns]
    return [name for name in subprocess.check_output(command, text=True).splitlines() if Path(name).is_file()]


def passes(*command: str) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, flush=True)
    return done.returncode == 0


def folder_graph() -> dict[str, list[str]]:
    """The folders of src/ in the order of its CMakeLists.txt, each with those that it names."""
    calls = re.findall(r"^add_folder\(\S+ (\S+)(.*?)\)", Path("src/CMakeLists.txt").read_text(), re.M | re.S)
    return {folder: rest.partition("LINKS")[0].split()[1:] for folder, rest in calls}


def layout_faults() -> Iterator[str]:
    graph = folder_graph()
    used: dict[str, set[str]] = {folder: set() for folder in graph}
    for name in files("src/*/*pp"):
        path = Path(*Path(name).parts[2:])
        folder = str(path.parent)
        if folder not in graph:
            yield f"{name}: src/CMakeLists.txt does not name its folder"
            continue
        includes = re.findall(r'^#include ([<"])(.+)[>"]', Path(name).read_text(), re.M)
        has_header = path.suffix == ".cpp" and Path(name).with_suffix(".hpp").exists()
        if has_header and includes[0][1] != str(path.with_suffix(".hpp")):
            yield f"{name}: its first include must be the header of its own name"
        for quote, header in includes:
            if quote == '"':
                used[folder].add(str(Path(header).parent))
            for library, home in KEPT_INSIDE.items():
                if header.startswith(library) and (folder not in home.split() or path.suffix == ".hpp"):
                    yield f"{name}: {header} belongs in a source file of {home}"
    for place, (folder, named) in enumerate(graph.items()):
        for other in sorted((used[folder] - {folder}) ^ set(named)):
            yield f"src/CMakeLists.txt: {folder} " + (
                f"does not use {other}" if other in named else f"must name {other}"
            )
        for other in set(named) - set(list(graph)[:place]):
            yield f"src/CMakeLists.txt: {folder} uses {other}, which must then stand above it"


def layout_is_kept() -> bool:
    faults = list(layout_faults())
    for fault in faults:
        print(fault)
    return not faults


def units_of(names: list[str]) -> list[str]:
    """What the compiler is given for these files: most of a folder is one unit. The largest come first."""
    units = {}
    for entry in json.loads(Path("build/lint/compile_commands.json").read_text()):
        unit = os.path.relpath(entry["file"])
        if "/Unity/" in unit:
            parts = re.findall(r'^#include "(.+)"', Path(unit).read_text(), re.M)
            units.update({os.path.relpath(part): unit for part in parts})
    sizes: Counter[str] = Counter()
    for name in names:
        sizes[units.get(name, name)] += Path(name).stat().st_size
    return [unit for unit, _ in sizes.most_common()]


def tidy(name: str) -> bool:
    prefix = Path(sys.prefix)
    command = ["clang-tidy", "--quiet", f"--extra-arg=-isystem{prefix}/include", name]
    if name.startswith(("src/", "tests/native/", "build/")):
        command.append("--extra-arg=-isystem" + os.path.abspath("build/src/protocols"))
        # RapidCheck's templates use what C++23 deprecates.
        return passes(*command, "-p", "build/lint", "--extra-arg=-Wno-deprecated-declarations")
    flags = [f"-isystem{sysconfig.get_path('include')}", "-std=c11" if name.endswith(".c") else "-std=c++20"]
    if name in ("containers/picker.c", "containers/stub.c"):
        # relctl defines these for each wheel. The files declare Python's functions, and read numbers that it wrote.
        flags += [
            "-DPICK=pick",
            '-DPROJECT=""',
            '-DBUILDS={"", "", "", ""}',
            "-DGOES_BY_TORCH=1",
            '-DCOPIES=""',
        ]
        command.append("--checks=-*-identifier-naming,-*-string-to-number-conversion,-*-use-internal-linkage")
    if name.endswith(".cu"):
        # The host side of CUDA needs only the runtime's headers, and a few declarations of nvcc's.
        cuda = f"-isystem{next(prefix.glob('targets/*/include'))}"
        flags += [
            "-xcuda",
            "--cuda-host-only",
            "-nocudainc",
            "-nocudalib",
            cuda,
            "-includescripts/lint_cuda.h",
        ]
        flags.append("-Wno-unknown-cuda-version")
        command.append("--checks=-misc-use-internal-linkage")  # It takes a .cuh for a source file.
    return passes(*command, "--", *flags)


def main(arguments: list[str]) -> int:
    native = files("*.cpp", "*.hpp", "*.c", "*.h", "*.cu", "*.cuh")
    python = files("*.py")
    if arguments == ["--fix"]:
        commands = [["clang-format", "-i", *native], ["ruff", "check", "--fix-only"], ["ruff", "format"]]
        return 0 if all(passes(*command) for command in commands) else 1

    shell = [name for name in files() if re.match(rb"#!.*\b(ba)?sh\n", Path(name).read_bytes()[:40])]
    typed = [name for name in python if not name.startswith(("tests/", "recipes/"))]
    tidied = arguments or [
        name for name in files("*.cpp", "*.c", "*.cu") if not name.startswith(NEED_OTHER_HEADERS)
    ]
    results = {
        "layout": layout_is_kept(),
        "generated files": passes(sys.executable, "scripts/generate.py", "--check"),
        "clang-format": passes("clang-format", "--dry-run", "--Werror", *native),
        "ruff": passes("ruff", "check") and passes("ruff", "format", "--diff"),
        "mypy": passes("mypy", *typed),
        "shellcheck": passes("shellcheck", *{*shell, *files("*.sh")}),
    }
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results["clang-tidy"] = all(list(pool.map(tidy, units_of(tidied))))
    for name, ok in results.items():
        print(f"{name}: {'clean' if ok else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
