"""Experiments that show whether an error of `check` is real. None uses relctl."""

import email
import importlib.resources
import json
import re
import sys
import zipfile
from pathlib import Path
from typing import Any

import pefile

from bench.tools import fresh, run

Finding = dict[str, Any]

# For these, `check` applies a rule of PyPI's, and what the wheel does here proves nothing.
PYPIS_RULES = {"metadata", "filename", "zip-structure", "record", "platform-tag", "exec-stack"}

# As its package would load it, after the package itself has been imported.
LOAD = """
import ctypes, importlib, os, sys
try:
    importlib.import_module(sys.argv[1].split("/")[0].split(".")[0])
except Exception:
    pass
ctypes.CDLL(os.path.join(os.environ["PYTHONPATH"], sys.argv[1]), os.RTLD_NOW)
"""


def auditwheel_policy(wheel: Path) -> dict[str, Any]:
    """Of the oldest level that the wheel claims, or the last before it that auditwheel has."""
    claimed = min(
        int(minor) for minor in re.findall(r"manylinux_2_(\d+)", wheel.name.replace("2014", "_2_17"))
    )
    policies = json.loads(
        (importlib.resources.files("auditwheel.policy") / "manylinux-policy.json").read_text()
    )
    levels = {int(each["name"].split("_")[-1]): each for each in policies if each["name"] != "linux"}
    return dict(levels[max(level for level in levels if level <= claimed)])


def breaks_manylinux(wheel: Path, binary: Path, finding: Finding) -> bool:
    needed = re.findall(r"needs ([^ ,]+)", finding["message"])[0]
    policy = auditwheel_policy(wheel)
    family, _, number = needed.rpartition("_")
    with zipfile.ZipFile(wheel) as archive:
        allowed = policy["lib_whitelist"] + [Path(name).name for name in archive.namelist()]
    is_allowed = needed in allowed or number in policy["symbol_versions"]["x86_64"].get(family, [])
    return needed in run("readelf", "--dynamic", "--version-info", binary).out and not is_allowed


def fails_to_load(wheel: Path, path: str) -> bool:
    """A false pin shows only at one end of its range."""
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read(next(name for name in archive.namelist() if name.endswith("-info/METADATA")))
    requirements = email.message_from_bytes(metadata).get_all("Requires-Dist", [])
    for end in ("highest", "lowest-direct"):
        site = fresh("site")
        install = [
            "uv",
            "pip",
            "install",
            "--python",
            sys.executable,
            f"--resolution={end}",
            "--target",
            str(site),
        ]
        floors = [each for each in requirements if ">=" in each]
        if "error" in run(*install, wheel, *floors, statuses=(0, 1, 2)).err:
            return True
        # Without the loader's cache, a toolkit on this machine is not found.
        python = ["/lib64/ld-linux-x86-64.so.2", "--inhibit-cache", sys.executable]
        if (
            "Error"
            in run(*python, "-c", LOAD, path, statuses=(0, 1), PYTHONPATH=str(site), LD_LIBRARY_PATH="").err
        ):
            return True
    return False


def pefile_agrees(wheel: Path, binary: Path, finding: Finding) -> bool:
    named = re.findall(r"\S+\.dll", finding["message"])[0]
    user = pefile.PE(binary, fast_load=True)
    user.parse_data_directories([pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]])
    if Path(named).name.lower() not in [each.dll.decode().lower() for each in user.DIRECTORY_ENTRY_IMPORT]:
        return False
    with zipfile.ZipFile(wheel) as archive:
        if finding["rule"] != "cxx-runtime":
            return named not in [Path(name).name.lower() for name in archive.namelist()]
        shipped = pefile.PE(data=archive.read(named)).VS_FIXEDFILEINFO[0].FileVersionMS & 0xFFFF
    return bool(shipped < user.OPTIONAL_HEADER.MinorLinkerVersion)


def confirm(wheel: Path, finding: Finding) -> str:
    """What showed it to be real, or else "NOT SHOWN"."""
    if finding["rule"] in PYPIS_RULES:
        return "by PyPI's rule"
    with zipfile.ZipFile(wheel) as archive:
        binary = Path(archive.extract(finding["path"], fresh("member")))
    if "-win" in wheel.name:
        oracle, is_real = "by pefile", pefile_agrees(wheel, binary, finding)
    elif finding["rule"] in ("external-library", "symbol-version"):
        oracle, is_real = "by readelf and auditwheel's policy", breaks_manylinux(wheel, binary, finding)
    else:
        oracle, is_real = "it does not load", fails_to_load(wheel, finding["path"])
    return oracle if is_real else "NOT SHOWN"
