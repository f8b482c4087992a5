"""Repeats a failed load in a new interpreter, and watches what it looks for on the way.

A failure is excused only by what the process was seen to do, never by the words of its message alone.
Usage, for trial_probe.py: trial_diagnosis.py PLAN TARGET DESCRIPTOR
"""

from __future__ import annotations

import itertools
import json
import os
import re
import sys
from typing import TYPE_CHECKING, Any

from trial_attempt import (
    OWN_FILES,
    PLAN,
    PLAN_FILE,
    Notes,
    in_child,
    installed_library,
    is_own,
    load,
    load_target,
    was_raised,
)
from trial_code import ABOUT_SYSTEM
from trial_guard import guard_of, is_unconditional

if TYPE_CHECKING:
    from trial_attempt import Failure

DRIVER = re.compile(r"libcuda\.so|libnvidia-ml\.so")
GPU_FILES = re.compile(r"(^|[/ ])nvidia-smi\b|^/dev/nvidia|^/proc/driver/nvidia")
COMPILERS = re.compile(r"(^|[/ ])(nvcc|gcc|g\+\+|cc|c\+\+|ninja)($| )")

# A search explains a failure if it was a part of the test that decided on it. An earlier one, whose answer may
# have been kept in a variable, does so only if the failing code also speaks of its subject.
SUBJECTS = {
    "gpu": re.compile("gpu|cuda|device|driver|nvidia|nvml", re.I),
    "compiler": re.compile("nvcc|compiler|cuda|toolkit|ninja", re.I),
}
RUNS_AS_PROGRAM = re.compile(r"argv|argparse|optparse|click|main\(")
LOADER_LOG = f"{os.environ['TMPDIR']}/loader"


def load_watched(target: dict[str, Any], notes: Notes) -> None:
    """Notes each search, and each import, with the size that the loader's log has then."""
    absent: set[str] = set()
    log = os.open(f"{LOADER_LOG}.{os.getpid()}", os.O_RDONLY)
    watching = [True]
    moments = itertools.count()

    lines: dict[tuple[str, int], list[int]] = {}

    def now() -> list[int]:
        return [os.fstat(log).st_size, next(moments)]

    def note_moment(name: str) -> None:
        if watching:
            notes.add(**{name: now()})

    def note_line(frame: Any, event: str, _: object) -> Any:
        if event == "line":
            lines.setdefault((frame.f_code.co_filename, frame.f_lineno), now())
        return note_line if frame.f_code.co_filename in OWN_FILES else None

    def note_path(path: object) -> None:
        for subject, pattern in ("gpu", GPU_FILES), ("compiler", COMPILERS):
            if isinstance(path, (str, os.PathLike)) and pattern.search(str(path)):
                note_moment(subject)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "import":
            note_moment("last_import")
        elif event in ("open", "os.listdir"):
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
    sys.settrace(note_line)
    try:
        load_target(target)
    except BaseException as error:
        sys.settrace(None)
        watching.clear()
        notes.add(is_unconditional=is_unconditional(error))
        if guard := guard_of(error):
            notes.add(guard=guard.text, decision=lines.get((guard.file, guard.line), now()))
        elif was_raised(error):
            notes.add(decision=now())
        raise
    finally:
        watching.clear()


def read_loader_log(log: str) -> tuple[int | None, list[str]]:
    """Where the driver was last asked for, and the libraries that were not found, from glibc's LD_DEBUG=files."""
    asked, starting = None, ""
    missing: dict[str, None] = {}
    for line in re.finditer(".+", log):
        is_question = False
        if found := re.search(r"calling init: (.*)", line[0]):
            starting = found[1]
        elif found := re.search(r"opening file=(\S+)", line[0]):
            is_question, starting = not starting, ""
        elif found := re.search(r"file=(\S+) \[\d+\]; +(needed|dynamically loaded) by (.*) \[", line[0]):
            missing[found[1]] = None
            # Some of NVIDIA's libraries look for the driver as they are loaded, as in every `import torch`.
            is_question = is_own(found[3]) or (found[2] != "needed" and not starting)
        elif found := re.search(r"file=(\S+) \[\d+\]; +generating link map", line[0]):
            missing.pop(found[1], None)
        if found and is_question and DRIVER.search(found[1]):
            asked = line.end()
    return asked, [os.path.basename(name) for name in missing]


def diagnose(target: dict[str, Any]) -> Failure:
    def start(notes: Notes) -> bool:
        notes.add(process=os.getpid())
        os.set_inheritable(notes.descriptor, True)
        command = [sys.executable, __file__, PLAN_FILE, json.dumps(target), str(notes.descriptor)]
        os.execve(sys.executable, command, {**os.environ, "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": LOADER_LOG})

    failure, noted = in_child(start)
    if not failure:
        return {}
    with open(f"{LOADER_LOG}.{noted['process']}", encoding="latin-1") as log:
        asked, missing = read_loader_log(log.read())
    if asked is not None:
        noted["gpu"] = max(noted.get("gpu", []), [asked, 0])
    said = failure.get("texts", "") + re.sub(r'  File ".*', "", failure["output"])
    # An exception gives its own reason. What was printed before it may be any module's remark.
    reason = said
    if "traceback" in failure and not failure["is_exit"]:
        reason = failure["texts"] + re.sub(r'  File ".*', "", failure["traceback"])
    guard = noted.get("guard", "")
    decision = noted.get("decision", noted.get("last_import", []))  # A process that died has told no more.
    for subject, words in SUBJECTS.items():
        is_linked = subject in noted and (noted[subject] > decision or words.search(reason + guard))
        failure[f"asked_for_{subject}"] = bool(is_linked) and not noted.get("is_unconditional")
    library = next((name for name in reversed(missing) if name in said), "")
    code = ""
    if failure.get("failing_file"):
        with open(failure["failing_file"], encoding="latin-1") as file:
            code = file.read().lower()
    return {
        **failure,
        "asked_for_system": bool(ABOUT_SYSTEM.search(guard)),
        "is_program": bool(failure.get("is_exit") and RUNS_AS_PROGRAM.search(code)),
        "missing_library": library,
        "library_is_installed": bool(library and installed_library(library)),
        "absent_package": next(
            (name for name in noted.get("absent_packages", []) if name.lower() in code), ""
        ),
    }


if __name__ == "__main__":
    wanted, answer = json.loads(sys.argv[2]), Notes(int(sys.argv[3]))
    del sys.argv[1:], os.environ["LD_DEBUG"]
    load(lambda: load_watched(wanted, answer), answer, wanted.get("seconds", PLAN["seconds"]))
    os._exit(0)
