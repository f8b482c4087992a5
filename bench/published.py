"""`check` on published wheels, beside auditwheel's level and cuobjdump's counts."""

import collections
import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

from bench.tools import RELCTL, ROOT, WORK, download, fresh, heading, row, run

WHEELS = [
    ("sweep-solver==0.3.5",),
    ("bitsandbytes==0.50.2",),
    ("bitsandbytes==0.50.2", "aarch64"),
    ("cupy-cuda12x==14.3.0",),
    ("cupy-cuda13x==14.2.0",),
    ("xgboost==3.4.1",),
    ("cuda-core==1.3.1",),
    ("torch==2.16.0",),
    ("torchvision==0.29.2",),
    ("nvidia-cufft-cu12==11.4.1.4",),
    ("nvidia-curand==10.4.0.35",),
    ("nvidia-cusparse==12.6.3.3",),
    ("nvidia-nvjitlink==13.0.88",),
    ("numpy==2.5.5",),
    ("numpy==2.5.5", "aarch64"),
    ("numpy==2.5.5", "x86_64", "musllinux"),
    ("scipy==1.18.1",),
]

# `auditwheel show` folds other things into its tag. This asks for its verdict on symbol versions alone.
AUDITWHEEL = """
import pathlib, sys
from auditwheel.wheel_abi import analyze_wheel_abi
from auditwheel.wheeltools import get_wheel_architecture, get_wheel_libc
wheel = pathlib.Path(sys.argv[1])
kinds = get_wheel_libc(wheel.name), get_wheel_architecture(wheel.name)
print(analyze_wheel_abi(*kinds, wheel, frozenset(), disable_isa_ext_check=True, allow_graft=False).sym_policy.name)
"""


def listing(file: str) -> str:
    """cuobjdump 13 gives up on some cubins of CUDA 12, which that release's own can read."""
    flags = ["--all-fatbin", "-lelf", "-lptx", file]
    newest = run("cuobjdump", *flags, statuses=(0, 1, 255))
    if "fatal" not in newest.err:
        return newest.out
    older = WORK / "cuda-12"
    if not older.exists():
        run(
            ROOT / "build/helpers/micromamba",
            "create",
            "-y",
            "-p",
            older,
            "-c",
            "conda-forge",
            "cuda-cuobjdump=12.9",
        )
    return run(older / "bin/cuobjdump", *flags).out


def counts_agree(wheel: Path, binaries: list[dict[str, Any]]) -> str:
    total = 0
    for binary in (each for each in binaries if each["images"]):
        with zipfile.ZipFile(wheel) as archive:
            file = archive.extract(binary["path"], fresh("member"))
        listed = re.findall(r"sm_(\d+a?)f?\.(cubin|ptx)$", listing(file), re.M)
        theirs = collections.Counter(
            ("sm_" if kind == "cubin" else "compute_") + arch for arch, kind in listed
        )
        # cuobjdump lists family code under the plain name, and LTO IR not at all.
        ours: collections.Counter[str] = collections.Counter()
        for target, count in binary["images"].items():
            ours[target.removesuffix("f")] += 0 if target.startswith("lto") else count
        if +ours != theirs:
            return f"differ in {binary['path']}: {dict(ours - theirs)} against {dict(theirs - ours)}"
        total += theirs.total()
    return f"{total}, equal" if total else "none"


def main() -> None:
    heading(
        "wheel",
        "level",
        "auditwheel's",
        "images, and cuobjdump's",
        "errors",
        "time",
        "ratio to auditwheel",
        "peak MiB",
    )
    for name in WHEELS:
        wheel = download(*name)
        ours = run(RELCTL, "check", wheel, "--max-size", "1GB", "--format", "json", statuses=(0, 1))
        theirs = run(sys.executable, "-c", AUDITWHEEL, wheel, statuses=(0, 1))
        artifact = json.loads(ours.out)["artifacts"][0]
        level = artifact["platform"]["computed"]
        errors = collections.Counter(
            each["rule"] for each in artifact["findings"] if each["severity"] == "error"
        )
        row(
            " ".join(name).replace("==", " "),
            re.sub("manylinux_|_x86_64|_aarch64", "", level),
            "equal" if theirs.out.strip() == level else theirs.out.strip() or "no verdict",
            counts_agree(wheel, artifact["binaries"]),
            ", ".join(f"{count} `{rule}`" for rule, count in sorted(errors.items())) or "none",
            f"{ours.seconds:.2f} s",
            f"{theirs.seconds / ours.seconds:.1f}",
            f"{ours.peak_bytes / 2**20:.0f}",
        )
