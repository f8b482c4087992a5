"""Whether the time and memory of `check` grow in step with the wheel, and `repair` writes ZIP64."""

import base64
import hashlib
import random
import zipfile
from pathlib import Path

from bench.tools import RELCTL, fresh, heading, row, run


def make_wheel(members: int, size: int) -> Path:
    """One small library, and stored members of noise."""
    folder = fresh("scale")
    (folder / "empty.c").write_text("")
    run("gcc", "-shared", "-s", folder / "empty.c", "-o", folder / "lib.so")
    noise = random.Random(1).randbytes(size)
    files = {f"big/{index}": noise for index in range(members)} | {
        "big/lib.so": (folder / "lib.so").read_bytes(),
        "big-1.0.dist-info/METADATA": b"Metadata-Version: 2.4\nName: big\nVersion: 1.0\n",
        "big-1.0.dist-info/WHEEL": b"Wheel-Version: 1.0\nTag: py3-none-linux_x86_64\n",
    }
    hashes = {
        data: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        for data in set(files.values())
    }
    record = "".join(f"{name},sha256={hashes[data]},{len(data)}\n" for name, data in files.items())
    path = folder / "big-1.0-py3-none-linux_x86_64.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
        wheel.writestr("big-1.0.dist-info/RECORD", record + "big-1.0.dist-info/RECORD,,\n")
    return path


def main() -> None:
    heading("wheel", "check", "peak MiB", "once rewritten by `repair`, Python's zipfile finds it")
    for members, size in ((10_000, 1000), (100_000, 1000), (45, 10_000_000), (450, 10_000_000)):
        wheel = make_wheel(members, size)
        result = run(RELCTL, "check", wheel, "--index", "other")
        run(RELCTL, "repair", wheel, "--out", wheel.parent / "out")
        with zipfile.ZipFile(next(wheel.parent.glob("out/*"))) as rewritten:
            verdict = (
                "sound"
                if rewritten.testzip() is None and len(rewritten.namelist()) == members + 4
                else "DAMAGED"
            )
        row(
            f"{members:,} members, {wheel.stat().st_size / 1e6:,.0f} MB",
            f"{result.seconds:.2f} s",
            f"{result.peak_bytes / 2**20:.0f}",
            verdict,
        )
    fresh("scale")
