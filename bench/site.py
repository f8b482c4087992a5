"""Adding to an index of no wheels, and to one of 1,000."""

import shutil
import sys
from pathlib import Path

from bench.tools import RELCTL, ROOT, fresh, heading, medians, row, run


def wheels(folder: Path, numbers: range) -> Path:
    """Each of 1 MB, over twenty labels."""
    make = (
        "import os, sys, pathlib, artifacts\n"
        "for n in range(*map(int, sys.argv[2:])):\n"
        "    files = {'demo/data': os.urandom(10**6)}\n"
        "    artifacts.make_wheel(pathlib.Path(sys.argv[1]), files, version=f'1.{n // 20}+label{n % 20}')"
    )
    run(sys.executable, "-c", make, folder, str(numbers.start), str(numbers.stop), cwd=ROOT / "tests")
    return folder


def main() -> None:
    work = fresh("site")
    first = run(RELCTL, "index", wheels(work / "old", range(1000)), "--out", work / "full")
    heading("new wheels", "into an empty site", "into one of 1,000")
    row(1000, f"{first.seconds:.2f} s", "")
    for count in (10, 100):
        new = wheels(work / str(count), range(1000, 1000 + count))

        def add(start: str | None, new: Path = new) -> float:
            shutil.rmtree(work / "site", ignore_errors=True)
            if start:
                run("cp", "-al", work / start, work / "site")
            return run(RELCTL, "index", new, "--out", work / "site").seconds

        row(count, *(f"{seconds:.2f} s" for seconds in medians(lambda: add(None), lambda: add("full"))))
    fresh("site")
