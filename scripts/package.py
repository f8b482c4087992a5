"""Usage: package.py FOLDER. Makes relctl's own wheel from build/relctl, with relctl."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from notices import write_notices

RELCTL = Path("build/relctl").resolve()
LIBRARIES = Path(sys.prefix, "lib")
# Boost.Process names these and uses none. ICU alone is larger than all the rest of the wheel.
UNUSED = ("libboost_date_time", "libboost_context", "libboost_regex", "libicu")


def output_of(*command: str | Path) -> str:
    return subprocess.check_output([str(word) for word in command], text=True).strip()


def slim_copies(binary: Path, folder: Path) -> None:
    """Stripped copies of the libraries that `binary` loads from the environment."""
    for name in output_of("patchelf", "--print-needed", binary).split():
        copy = folder / name
        if copy.exists() or not (LIBRARIES / name).exists():
            continue
        output_of("strip", "--strip-unneeded", "-o", copy, LIBRARIES / name)
        needed = output_of("patchelf", "--print-needed", copy).split()
        for unused in (
            each for each in needed if name.startswith("libboost_process") and each.startswith(UNUSED)
        ):
            output_of("patchelf", "--remove-needed", unused, copy)
        slim_copies(copy, folder)


def write_metadata(folder: Path, version: str, libraries: list[str]) -> None:
    licences = write_notices(folder / "licenses", libraries)
    fields = [
        "Metadata-Version: 2.4",
        "Name: relctl",
        f"Version: {version}",
        "Summary: Builds CUDA wheels, and proves before upload that they load where you promise",
        "Description-Content-Type: text/markdown",
        *(f"License-File: {name}" for name in licences),
    ]
    (folder / "METADATA").write_text("\n".join([*fields, "", Path("README.md").read_text()]))
    (folder / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-linux_{os.uname().machine}\n"
    )


def main(out: Path, work: Path) -> None:
    version = output_of(RELCTL, "--version").split()[1]
    tree, data = work / "tree", f"relctl-{version}.data/data"
    program = tree / data / "bin/relctl"
    program.parent.mkdir(parents=True)
    output_of("strip", "-o", program, RELCTL)
    output_of("patchelf", "--remove-rpath", program)
    slim_copies(program, work)
    write_metadata(tree / f"relctl-{version}.dist-info", version, [path.name for path in work.glob("*.so*")])
    output_of("wheel", "pack", "--dest-dir", work, tree)

    os.environ["LD_LIBRARY_PATH"] = str(work)
    # The system's C++ run time is too old, and a slim image may have no zlib.
    included = [f"--include={name}" for name in ("libstdc++.so.6", "libgcc_s.so.1", "libz.so.1")]
    flags = ["--policy=manylinux_2_28", "--only-plat", f"--lib-dir={data}/lib/relctl", *included]
    subprocess.check_call(
        [RELCTL, "repair", next(work.glob("*.whl")), "--out", work / "repaired", *flags], stdout=sys.stderr
    )
    subprocess.check_call([RELCTL, "check", work / "repaired"], stdout=sys.stderr)
    out.mkdir(parents=True, exist_ok=True)
    print(shutil.copy(next(work.glob("repaired/*.whl")), out))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
