"""Gives the tests the PATH of a bare machine, however much this one has installed.

A test that uses any other program must ask for it with `need_program()`. One that forgets then fails everywhere,
and not only for a newcomer.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# pytest-xdist's workers inherit the PATH that is made here.
MACHINES_PATH = os.environ.setdefault("RELCTL_TEST_MACHINES_PATH", os.environ["PATH"])


def on_machine(program):
    return shutil.which(program, path=MACHINES_PATH)


def required_programs():
    """Those of the packages that every Debian or Ubuntu has. Elsewhere, nothing tells which those are."""

    def query(*arguments):
        return subprocess.check_output([on_machine("dpkg-query"), *arguments], text=True).splitlines()

    if not on_machine("dpkg-query"):
        return None
    rows = map(str.split, query("--show", "--showformat=${Package} ${Priority} ${Essential}\n"))
    packages = [name for name, *facts in rows if {"required", "yes"} & set(facts) or name in ("apt", "gpgv")]
    files = map(Path, query("--listfiles", *packages))
    return {file.name: file for file in files if file.parent.name in ("bin", "sbin")} | {
        "awk": on_machine("awk")
    }


def enter(folder):
    """Leaves on PATH the environment of ./dev, the required programs, and `folder`/lent."""
    (folder / "lent").mkdir()
    programs = required_programs()
    if programs is None:
        return
    (folder / "required").mkdir()
    for name, file in programs.items():
        (folder / "required" / name).symlink_to(file)
    os.environ["PATH"] = f"{Path(sys.prefix, 'bin')}:{folder}/lent:{folder}/required"


def lend(program):
    """Puts it on PATH until the test ends. What it starts in turn is the machine's business."""
    folders = [Path(each) for each in os.environ["PATH"].split(":") if each.endswith("/lent")]
    if folders and on_machine(program) and not shutil.which(program):
        wrapper = folders[0] / program
        wrapper.write_text(
            f'#!/bin/sh\nPATH=$PATH:{shlex.quote(MACHINES_PATH)} exec {shlex.quote(on_machine(program))} "$@"\n'
        )
        wrapper.chmod(0o755)
    return shutil.which(program)
