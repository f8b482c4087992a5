"""Imports an installed wheel's packages and opens its binaries, each in a process of its own.

Usage: trial_probe.py TARGETS.json. It prints one JSON object for each target, and src/trial/imports.cpp judges
them. It runs under every Python from 3.8 on.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib
import json
import os
import re
import signal
import sys
import sysconfig
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

SITE = Path(sysconfig.get_path("platlib"))
PLAN = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
REPORT = os.fdopen(os.dup(1), "w", buffering=1)
MISSING_LIBRARY = re.compile(r"([\w.+-]+): cannot open shared object file")
MISSING_FOR_PATHFINDER = re.compile(r"No such file: (lib[\w.+-]+)")  # NVIDIA's cuda.pathfinder says so.

if TYPE_CHECKING:
    Failure = dict[str, Any]  # Empty for a pass.


def place_of(path: str) -> Path:
    return Path(sys.prefix + path) if path.startswith("/") else SITE / path


@functools.lru_cache(maxsize=None)
def owners() -> dict[str, str]:
    """The distribution that each installed file came with."""
    found = {}
    for record in SITE.glob("*.dist-info/RECORD"):
        for line in record.read_text(encoding="utf-8").splitlines():
            found[os.path.normpath(SITE / line.split(",")[0])] = record.parent.stem.replace("-", " ", 1)
    return found


def dependency_with(file: str) -> str:
    file = os.path.normpath(file)
    return "" if file in own_files() else owners().get(file, "")


@functools.lru_cache(maxsize=None)
def own_files() -> set[str]:
    return {os.path.normpath(place_of(path)) for path in PLAN["files"]}


@functools.lru_cache(maxsize=None)
def own_code() -> str:
    return "".join(Path(file).read_text("latin-1") for file in own_files() if file.endswith(".py"))


def installed_library(name: str) -> str | None:
    return next((file for file in owners() if os.path.basename(file) == name), None)


def describe(error: BaseException) -> Failure:
    """A package often wraps the loader's message in one of its own, so the whole chain is searched."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    texts = [f"{type(each).__name__}: {each}".strip() for each in chain]
    from_loader = [text for text in texts if "undefined symbol" in text or MISSING_LIBRARY.search(text)]
    message = from_loader[-1] if from_loader else texts[0]
    missing = MISSING_LIBRARY.search(message) or MISSING_FOR_PATHFINDER.search(message)
    # The first module of a dependency that was entered, and never left.
    module, dependency = "", ""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if os.path.normpath(frame.f_code.co_filename) in own_files():
            module, dependency = "", ""
        elif not dependency and frame.f_code.co_name == "<module>":
            module, dependency = frame.f_globals["__name__"], dependency_with(frame.f_code.co_filename)
    return {
        "message": message.replace(f"{SITE}/", ""),
        "missing_library": missing[1] if missing else "",
        "library_is_installed": bool(missing and installed_library(missing[1])),
        "missing_module": (error.name or "") if isinstance(error, ModuleNotFoundError) else "",
        "dependency": dependency,
        "dependency_module": module if dependency else "",
    }


def attempt(action: Callable[[], object], afterwards: Callable[[], object] = dict) -> Failure:
    """Runs both in a child, which may crash. `afterwards` runs only if `action` passed."""
    with tempfile.TemporaryFile("w+") as answer, tempfile.TemporaryFile("w+", errors="replace") as output:
        child = os.fork()
        if child == 0:
            try:
                os.dup2(output.fileno(), 1)
                os.dup2(output.fileno(), 2)
                signal.alarm(PLAN["seconds"])
                try:
                    action()
                    failure = {}
                except BaseException as error:
                    traceback.print_exc()
                    failure = describe(error)
                signal.alarm(0)
                json.dump(failure, answer)
                answer.flush()
                sys.stderr.flush()
                if not failure:
                    afterwards()
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        answer.seek(0)
        output.seek(0)
        text, printed = answer.read(), output.read()
    failure = json.loads(text) if text else describe_ending(status, printed)
    return {**failure, "output": printed[-4000:]} if failure else {}


def describe_ending(status: int, printed: str) -> Failure:
    if illegal := re.search("^illegal instruction in (.*)", printed, re.M):  # From trial_emulated.py.
        return {
            "message": illegal[0].replace(f"{SITE}/", ""),
            "is_illegal_instruction": True,
            "dependency": dependency_with(illegal[1]),
        }
    if not os.WIFSIGNALED(status):
        return {"message": f"it ended the process, with status {os.WEXITSTATUS(status)}"}
    number = os.WTERMSIG(status)
    if number == signal.SIGALRM:
        return {"message": f"it had not ended after {PLAN['seconds']} s", "timed_out": True}
    return {
        "message": f"the process was killed: {signal.strsignal(number)}",
        "is_illegal_instruction": number == signal.SIGILL,
    }


def with_preloading(action: Callable[[], object]) -> None:
    """Loads first what the wheel's own code shows that it would, before it came to this binary."""
    loaded = set()
    while True:
        try:
            action()
            return
        except (ImportError, OSError) as error:
            missing = MISSING_LIBRARY.search(str(error))
            needed = missing[1] if missing else "undefined symbol" in str(error) and "siblings"
            if not needed or needed in loaded or not preload(needed):
                raise
            loaded.add(needed)


def preload(name: str) -> bool:
    if name == "siblings":
        for path in PLAN["shared_libraries"]:
            if not attempt(functools.partial(ctypes.CDLL, str(place_of(path)))):
                ctypes.CDLL(str(place_of(path)), os.RTLD_GLOBAL)
        return True
    file = installed_library(name)
    if file and Path(file).parent == SITE / "torch/lib":
        return bool(importlib.import_module("torch"))
    stem = re.sub(r"^lib|\.so.*", "", name)
    if not file or not PLAN["opens_libraries"] or stem not in own_code():
        return False
    with_preloading(functools.partial(ctypes.CDLL, file, os.RTLD_GLOBAL))
    return True


def open_binary(binary: dict[str, Any], *, as_module: bool) -> Failure:
    file = str(place_of(binary["path"]))
    if not as_module:
        return attempt(lambda: with_preloading(lambda: ctypes.CDLL(file, os.RTLD_NOW)))
    if getattr(sys.modules.get(binary["module"]), "__file__", None) == file:
        return {}
    return attempt(lambda: with_preloading(lambda: importlib.import_module(binary["module"])))


def report(target: str, failure: Failure) -> None:
    print(json.dumps({"target": target, "failure": failure}), file=REPORT)


def try_binaries(binaries: list[dict[str, Any]], *, package_works: bool) -> None:
    for binary in binaries:
        failure = open_binary(binary, as_module=package_works and bool(binary["module"]))
        # Builds of one module for several processors or toolkits cannot all be imported into one process.
        if "already registered" in failure.get("message", ""):
            failure = open_binary(binary, as_module=False)
        report(binary["path"], failure)


def try_modules_of_package(binaries: list[dict[str, Any]]) -> None:
    """Imports are slow under an emulator, and only crashes matter there: one process will do, if it lives."""

    def import_all() -> None:
        for binary in binaries:
            with contextlib.suppress(Exception):
                importlib.import_module(binary["module"])

    try_each = functools.partial(try_binaries, binaries, package_works=True)
    if not PLAN["is_emulated"] or attempt(import_all, try_each):
        try_each()


def try_package(name: str, binaries: list[dict[str, Any]]) -> None:
    failure = attempt(lambda: importlib.import_module(name), lambda: try_modules_of_package(binaries))
    if module := failure.get("dependency_module"):
        failure["dependency_fails_alone"] = bool(attempt(lambda: importlib.import_module(module)))
    report(name, failure)
    if failure:
        try_binaries(binaries, package_works=False)


def find_command(module: str, attributes: str) -> None:
    """Only what the wheel itself lacks counts: a command may need an extra, or run as it is imported."""
    try:
        found = importlib.import_module(module)
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and f"{module}.".startswith(f"{error.name}."):
            raise
        return
    functools.reduce(getattr, filter(None, attributes.split(".")), found)


for package in PLAN["packages"]:
    try_package(package["name"], package["binaries"])
try_binaries(PLAN["other_binaries"], package_works=True)
for command, (module, attributes) in PLAN["commands"].items():
    report(command, attempt(functools.partial(find_command, module, attributes)))
