"""Runs every linter, or with --fix the formatters. Name files to give clang-tidy only those."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# Each folder of src/ may include only from the rows before its own.
LAYERS = [
    ["base"],
    ["cache", "config"],
    ["cuda"],
    ["binary", "archive"],
    ["wheel"],
    ["policy"],
    ["recipe"],
    ["engine"],
    ["vendor", "check", "sources"],
    ["build"],
    ["release"],
    ["repair", "verify", "tune"],
    ["setup"],
    ["report"],
    ["cli"],
]
KEPT_INSIDE = {
    "boost/process": "base",
    "openssl/": "base",
    "yaml-cpp/": "config",
    "LIEF/": "binary",
    "zstd.h": "binary",
    "lz4.h": "binary",
    "archive.h": "archive",
    "libdeflate.h": "archive",
    "toml++/": "recipe",
    "CLI/": "cli",
}


# clang-tidy cannot parse these here: two are parts of GCC's libstdc++, and one needs torch.
NEED_OTHER_HEADERS = {"containers/facets.cpp", "containers/stream_init.cpp", "kernels/torch/binding.cu"}


def files(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *patterns]
    return [name for name in subprocess.check_output(command, text=True).splitlines() if Path(name).is_file()]


def passes(*command: str) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout, flush=True)
    return done.returncode == 0


def includes_point_one_way() -> bool:
    rank = {folder: row for row, folders in enumerate(LAYERS) for folder in folders}
    faults = []
    for name in files("src/*/*pp"):
        folder = Path(name).parent.name
        for quote, header in re.findall(r'^#include ([<"])(.+)[>"]', Path(name).read_text(), re.MULTILINE):
            other = header.split("/")[0]
            if quote == '"' and other != folder and rank[other] >= rank[folder]:
                faults.append(f"{name}: {folder} may not include {header}")
            for library, home in KEPT_INSIDE.items():
                if header.startswith(library) and (folder != home or name.endswith(".hpp")):
                    faults.append(f"{name}: {header} belongs in a source file of {home}")
    print(*faults, sep="\n", end="\n" if faults else "")
    return not faults


def tidy(name: str) -> bool:
    prefix = Path(sys.prefix)
    command = ["clang-tidy", "--quiet", f"--extra-arg=-isystem{prefix}/include", name]
    if name.startswith(("src/", "tests/native/")):
        return passes(*command, "-p", "build/lint")
    flags = [f"-isystem{sysconfig.get_path('include')}", "-std=c11" if name.endswith(".c") else "-std=c++20"]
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
    typed = [name for name in python if not name.startswith("tests/")]
    tidied = arguments or [name for name in files("*.cpp", "*.c", "*.cu") if name not in NEED_OTHER_HEADERS]
    results = {
        "includes": includes_point_one_way(),
        "clang-format": passes("clang-format", "--dry-run", "--Werror", *native),
        "ruff": passes("ruff", "check") and passes("ruff", "format", "--diff"),
        "mypy": passes("mypy", *typed),
        "shellcheck": passes("shellcheck", *shell),
    }
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results["clang-tidy"] = all(list(pool.map(tidy, tidied)))
    for name, ok in results.items():
        print(f"{name}: {'clean' if ok else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
