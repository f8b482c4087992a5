"""Repeats a failed load in a new interpreter, and watches what it looks for on the way.

A failure is excused only by what the process was seen to do, never by the words of its message.
Usage, for trial_probe.py: trial_diagnosis.py PLAN TARGET DESCRIPTOR
"""

from __future__ import annotations

import json
import os
import re
import sys
from typing import TYPE_CHECKING, Any

from trial_attempt import PLAN, PLAN_FILE, Notes, in_child, installed_library, is_own, load, load_target

if TYPE_CHECKING:
    from trial_attempt import Failure

DRIVER = re.compile(r"libcuda\.so|libnvidia-ml\.so")
SOUGHT = {
    "asked_for_gpu": re.compile(r"(^|[/ ])nvidia-smi\b|^/dev/nvidia|^/proc/driver/nvidia"),
    "asked_for_compiler": re.compile(r"(^|[/ ])(nvcc|gcc|g\+\+|cc|c\+\+|ninja)($| )"),
}


def watch(notes: Notes) -> None:
    absent: set[str] = set()

    def note_path(path: object) -> None:
        for name, pattern in SOUGHT.items():
            if isinstance(path, (str, os.PathLike)) and pattern.search(str(path)):
                notes.add(**{name: True})

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir"):
            note_path(arguments[0])
        elif event in ("subprocess.Popen", "os.system"):
            command = arguments[-1 if event == "os.system" else 1]
            for word in command if isinstance(command, (list, tuple)) else [command]:
                note_path(os.fsdecode(word))

    def stat(path: Any, *, original: Any = os.stat, **options: Any) -> Any:
        note_path(path)
        return original(path, **options)

    class LastFinder:
        @staticmethod
        def find_spec(name: str, *_: object) -> None:
            frame: Any = sys._getframe(1)
            while frame and "importlib" in frame.f_code.co_filename:
                frame = frame.f_back
            if frame and is_own(frame.f_code.co_filename) and "." not in name:
                absent.add(name)
                notes.add(absent_packages=sorted(absent))

    sys.addaudithook(audit)
    os.stat = stat
    sys.meta_path.append(LastFinder)


def read_loader_log(lines: list[str]) -> tuple[bool, list[str]]:
    """Whether the driver was asked for, and the libraries that were not found, from glibc's LD_DEBUG=files."""
    asked, starting = False, ""
    missing: dict[str, None] = {}
    for line in lines:
        if found := re.search(r"calling init: (.*)", line):
            starting = found[1]
        elif found := re.search(r"opening file=(\S+)", line):
            asked = asked or (not starting and bool(DRIVER.search(found[1])))
            starting = ""
        elif found := re.search(r"file=(\S+) \[\d+\]; +(needed|dynamically loaded) by (.*) \[", line):
            missing[found[1]] = None
            # Some of NVIDIA's libraries look for the driver as they are loaded, as in every `import torch`.
            is_question = is_own(found[3]) or (found[2] != "needed" and not starting)
            asked = asked or (is_question and bool(DRIVER.search(found[1])))
        elif found := re.search(r"file=(\S+) \[\d+\]; +generating link map", line):
            missing.pop(found[1], None)
    return asked, [os.path.basename(name) for name in missing]


def diagnose(target: dict[str, Any]) -> Failure:
    log = f"{os.environ['TMPDIR']}/loader"

    def start(notes: Notes) -> bool:
        notes.add(process=os.getpid())
        os.set_inheritable(notes.descriptor, True)
        command = [sys.executable, __file__, PLAN_FILE, json.dumps(target), str(notes.descriptor)]
        os.execve(sys.executable, command, {**os.environ, "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": log})

    failure, noted = in_child(start)
    if not failure:
        return {}
    with open(f"{log}.{noted['process']}", encoding="utf-8", errors="replace") as lines:
        asked, missing = read_loader_log(lines.read().splitlines())
    texts = failure.get("texts", "") + failure["output"]
    library = next((name for name in reversed(missing) if name in texts), "")
    code = ""
    if failure.get("failing_file"):
        with open(failure["failing_file"], encoding="latin-1") as file:
            code = file.read().lower()
    return {
        **failure,
        "asked_for_gpu": asked or noted.get("asked_for_gpu", False),
        "asked_for_compiler": noted.get("asked_for_compiler", False),
        "missing_library": library,
        "library_is_installed": bool(library and installed_library(library)),
        "absent_package": next(
            (name for name in noted.get("absent_packages", []) if name.lower() in code), ""
        ),
    }


if __name__ == "__main__":
    wanted, answer = json.loads(sys.argv[2]), Notes(int(sys.argv[3]))
    del sys.argv[1:], os.environ["LD_DEBUG"]
    watch(answer)
    load(lambda: load_target(wanted), answer, wanted.get("seconds", PLAN["seconds"]))
    os._exit(0)
