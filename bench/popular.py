"""`check` on popular wheels. Each that gets an error is installed and tried, to see whether the error is real."""

import collections
import email
import json
import sys
import zipfile
from pathlib import Path
from typing import Any

from bench.tools import RELCTL, ROOT, download, fresh, heading, row, run

# For these, `check` applies a rule of PyPI's or of manylinux's, and what the wheel does here proves nothing.
OTHERS_RULES = {
    "metadata",
    "filename",
    "zip-structure",
    "record",
    "platform-tag",
    "symbol-version",
    "exec-stack",
    "external-library",
}

# As its package would load it, after the package itself has been imported.
LOAD = """
import ctypes, importlib, os, sys
try:
    importlib.import_module(sys.argv[1].split("/")[0].split(".")[0])
except Exception:
    pass
ctypes.CDLL(os.path.join(os.environ["PYTHONPATH"], sys.argv[1]), os.RTLD_NOW)
"""


def names() -> tuple[list[str], list[str]]:
    general, cuda = (ROOT / "bench/popular.txt").read_text().partition("\n")[2].split("# CUDA")
    return general.split(), cuda.split()


def confirm(wheel: Path, findings: list[dict[str, Any]]) -> str:
    paths = {each["path"] for each in findings if each["rule"] not in OTHERS_RULES}
    if not paths:
        return "by PyPI's or manylinux's rule"
    # A false pin shows only at its lower end.
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read(next(name for name in archive.namelist() if name.endswith("-info/METADATA")))
    floors = [
        each for each in email.message_from_bytes(metadata).get_all("Requires-Dist", []) if ">=" in each
    ]
    site = fresh("site")
    install = ["uv", "pip", "install", "--python", sys.executable, "--resolution=lowest-direct"]
    if "error" in run(*install, "--target", site, wheel, *floors, statuses=(0, 1, 2)).err:
        return "it does not install"
    loads = [
        path
        for path in paths
        if "Error" not in run(sys.executable, "-c", LOAD, path, statuses=(0, 1), PYTHONPATH=str(site)).err
    ]
    return f"{len(paths) - len(loads)} of {len(paths)} do not load" + "".join(
        f"; {path} does" for path in loads[:2]
    )


def main() -> None:
    general, cuda = names()
    heading("wheel", "errors", "confirmed")
    passed = 0
    for name in general + cuda:
        wheel = download(name)
        result = run(RELCTL, "check", wheel, "--max-size", "2GB", "--format", "json", statuses=(0, 1))
        errors = [
            each for each in json.loads(result.out)["artifacts"][0]["findings"] if each["severity"] == "error"
        ]
        passed += not errors
        if errors:
            counts = collections.Counter(each["rule"] for each in errors)
            rules = ", ".join(f"{count} `{rule}`" for rule, count in sorted(counts.items()))
            row(" ".join(wheel.name.split("-")[:2]), rules, confirm(wheel, errors))
    print(f"\n{passed} of {len(general + cuda)} pass. {len(cuda)} have to do with CUDA.")
