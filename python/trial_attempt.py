"""Loads one part of an installed wheel in a child process, and describes how that failed.

It is a part of trial_probe.py, and src/3-check/trial/probe.hpp explains the fields of a failure.
"""

from __future__ import annotations

import ctypes
import functools
import gc
import importlib
import json
import opcode
import os
import re
import select
import signal
import sys
import sysconfig
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Failure = dict[str, Any]  # Empty for a pass.
    Binary = dict[str, Any]

SITE = sysconfig.get_path("platlib")
PLAN_FILE = sys.argv[1]
with open(PLAN_FILE, encoding="utf-8") as plan_text:
    PLAN = json.load(plan_text)

MISSING_LIBRARY = re.compile(r"([\w.+-]+): cannot open shared object file")
FROM_LOADER = re.compile("undefined symbol|cannot open shared object file|version `.*' not found")
# What the interpreter says of a name that these modules have only on some systems.
OF_OTHER_SYSTEM = re.compile(
    r"module '(ctypes|select)' has no attribute|cannot import name '\w+' from '(ctypes|select)'"
)
SECONDS_TO_EXIT = 60
KEPT_OUTPUT = 4000

# Unless a `raise` statement makes them, these come from a fault in the code.
FAULTS = (
    ArithmeticError,
    AttributeError,
    ImportError,
    LookupError,
    NameError,
    OSError,
    RecursionError,
    SyntaxError,
    SystemError,
    TypeError,
    ValueError,
)


def place_of(path: str) -> str:
    return os.path.normpath(sys.prefix + path if path.startswith("/") else f"{SITE}/{path}")


OWN_FILES = {place_of(path) for path in PLAN["files"]}


@functools.lru_cache(maxsize=None)
def owners() -> dict[str, str]:
    """The distribution that each installed file came with."""
    found = {}
    for folder in os.listdir(SITE):
        if folder.endswith(".dist-info") and os.path.exists(f"{SITE}/{folder}/RECORD"):
            with open(f"{SITE}/{folder}/RECORD", encoding="utf-8") as record:
                for line in record:
                    found[place_of(line.split(",")[0])] = folder[: -len(".dist-info")].replace("-", " ", 1)
    return found


def is_own(file: str) -> bool:
    return os.path.normpath(file) in OWN_FILES


def dependency_with(file: str) -> str:
    return "" if is_own(file) else owners().get(os.path.normpath(file), "")


def installed_library(name: str) -> str | None:
    return next((file for file in owners() if os.path.basename(file) == name), None)


def was_raised(error: BaseException) -> bool:
    """Whether a `raise` or an `assert` made it, and not the interpreter or native code."""
    entry = error.__traceback__
    while entry and entry.tb_next:
        entry = entry.tb_next
    if not entry or entry.tb_frame.f_code.co_filename.startswith("<frozen"):
        return False
    instruction = entry.tb_frame.f_code.co_code[entry.tb_lasti :][:1]
    return instruction == bytes([opcode.opmap["RAISE_VARARGS"]])


def absent_module(error: BaseException) -> str:
    if not isinstance(error, ImportError) or not error.name or was_raised(error):
        return ""
    if isinstance(error, ModuleNotFoundError):
        return error.name
    # `from package import name` cannot tell a missing module from a missing attribute.
    name = re.match(r"cannot import name '(\w+)' from (partially initialized module )?'", str(error))
    folders = getattr(sys.modules.get(error.name), "__path__", [])
    if not name or not folders:
        return ""
    is_there = any(file.split(".")[0] == name[1] for folder in folders for file in os.listdir(folder))
    return "" if is_there else f"{error.name}.{name[1]}"


def home_of(module: str) -> str:
    """Where a module that is missing should have been: in the wheel, in a dependency, in Python, or elsewhere."""
    parent = sys.modules.get(module.rpartition(".")[0])
    if file := getattr(parent, "__file__", None):
        if not is_own(file) and not dependency_with(file):
            return "python"
        return "wheel" if is_own(file) else "dependency"
    is_inside = any(module.startswith(f"{name}.") for name in PLAN["roots"])
    return "wheel" if is_inside else ""


def describe(error: BaseException) -> Failure:
    """A package often wraps the cause in an error of its own, so the whole chain is searched."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    # NumPy's import_array() prints the error that it met, and raises one of its own with no chain.
    printed = getattr(sys, "last_value", None)
    is_replacement = isinstance(chain[-1], ImportError) and not chain[-1].name and not was_raised(chain[-1])
    if is_replacement and isinstance(printed, ModuleNotFoundError):
        chain[-1] = printed
    texts = [f"{type(each).__name__}: {each}".strip() for each in chain]
    from_loader = [text for text in texts if FROM_LOADER.search(text)]
    faults = [each for each in chain if isinstance(each, FAULTS) and not was_raised(each)]
    missing = absent_module(faults[0]) if faults else ""
    # The first module of a dependency that was entered, and never left.
    module, dependency, file = "", "", ""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if is_own(frame.f_code.co_filename):
            module, dependency, file = "", "", frame.f_code.co_filename
        elif not dependency and frame.f_code.co_name == "<module>":
            module, dependency = (
                frame.f_globals.get("__name__", ""),
                dependency_with(frame.f_code.co_filename),
            )
    message = from_loader[-1] if from_loader else texts[chain.index(faults[0]) if missing else 0]
    return {
        "message": message.replace(f"{SITE}/", "")[:KEPT_OUTPUT],
        "texts": "\n".join(texts)[:KEPT_OUTPUT],
        "failing_file": file,
        "is_refusal": all(getattr(each, "filename", None) in ("nvidia-smi", "nvcc") for each in faults),
        "is_import_error": isinstance(error, ImportError),
        "is_from_loader": bool(from_loader),
        "is_exit": isinstance(error, SystemExit),
        "lacks_system_call": bool(faults and OF_OTHER_SYSTEM.match(str(faults[0]))),
        "error_number": getattr(faults[0], "errno", None) or 0 if faults else 0,
        "missing_module": missing,
        "missing_from": home_of(missing) if missing else "",
        "dependency": dependency,
        "dependency_module": module if dependency else "",
    }


def describe_ending(status: int, printed: str) -> Failure:
    if illegal := re.search("^illegal instruction in (.*)", printed, re.M):  # From trial_emulated.py.
        return {
            "message": illegal[0].replace(f"{SITE}/", ""),
            "is_illegal_instruction": True,
            "dependency": dependency_with(illegal[1]),
        }
    if not os.WIFSIGNALED(status):
        return {"message": f"it ended the process, with status {os.WEXITSTATUS(status)}", "is_refusal": True}
    number = os.WTERMSIG(status)
    if number == signal.SIGALRM:
        return {"message": "it ran out of time", "timed_out": True}
    return {
        "message": f"the process was killed: {signal.strsignal(number)}",
        "is_illegal_instruction": number == signal.SIGILL,
        "is_refusal": number == signal.SIGABRT,
    }


class Notes:
    """JSON objects that outlive the process that wrote them, however it ends."""

    def __init__(self, descriptor: int | None = None) -> None:
        if descriptor is None:
            path = f"{os.environ['TMPDIR']}/notes-{os.urandom(8).hex()}"
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND)
            os.unlink(path)
        self.descriptor = descriptor

    def add(self, **fields: object) -> None:
        os.write(self.descriptor, json.dumps(fields).encode() + b"\n")

    def read(self) -> list[dict[str, Any]]:
        text = os.pread(self.descriptor, os.fstat(self.descriptor).st_size, 0)
        return [json.loads(line) for line in text.splitlines()]


def set_time_limit(seconds: int) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(seconds)


def load(action: Callable[[], object], notes: Notes, seconds: int) -> bool:
    set_time_limit(seconds)
    process = os.getpid()
    try:
        action()
        failure = {}
    except BaseException as error:
        lines = traceback.format_exception(type(error), error, error.__traceback__)
        shown = [
            line
            for line in lines
            if not re.match(r'  File "(<frozen |.*/(trial_\w+|importlib/__init__)\.py")', line)
        ]
        text = "".join(shown).replace(f"{SITE}/", "")
        os.write(2, text.encode(errors="replace"))
        failure = {**describe(error), "traceback": text[-KEPT_OUTPUT:]}
    if os.getpid() != process:
        os._exit(0)  # The module has forked.
    signal.alarm(0)
    notes.add(failure=failure)
    return not failure


def wait_for(child: int, output: int) -> tuple[int, str]:
    """Its status, and the end of what it printed. A process that it leaves behind may hold the pipe open."""
    printed = b""
    while True:
        is_ready = select.select([output], [], [], 0.2)[0]
        more = os.read(output, 1 << 16) if is_ready else b""
        printed = (printed + more)[-KEPT_OUTPUT:]
        if not more:
            ended, status = os.waitpid(child, 0 if is_ready else os.WNOHANG)
            if ended:
                return status, printed.decode(errors="replace")


def in_child(work: Callable[[Notes], bool]) -> tuple[Failure, dict[str, Any]]:
    """The failure, and all that `work` noted. If it returns True, the interpreter then ends as a script's does."""
    notes = Notes()
    output, child_output = os.pipe()
    child = os.fork()
    if child == 0:
        ends_normally = False
        try:
            os.dup2(child_output, 1)
            os.dup2(child_output, 2)
            ends_normally = work(notes)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
            os._exit(1)
        if not ends_normally:
            os._exit(0)
        set_time_limit(SECONDS_TO_EXIT)
        sys.exit(0)
    os.close(child_output)
    status, printed = wait_for(child, output)
    noted = {name: value for note in notes.read() for name, value in note.items()}
    os.close(output)
    os.close(notes.descriptor)
    failure = noted.get("failure") or {}
    if "failure" not in noted or (status and not failure):
        failure = {**describe_ending(status, printed), "is_at_exit": "failure" in noted}
    return ({**failure, "output": printed} if failure else {}), noted


def attempt(action: Callable[[], object], *, ends_normally: bool = False) -> Failure:
    return in_child(lambda notes: load(action, notes, PLAN["seconds"]) and ends_normally)[0]


@functools.lru_cache(maxsize=None)
def own_code() -> str:
    texts = []
    for file in OWN_FILES:
        if file.endswith(".py"):
            with open(file, encoding="latin-1") as code:
                texts.append(code.read())
    return "".join(texts)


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
            if not attempt(functools.partial(ctypes.CDLL, place_of(path))):
                ctypes.CDLL(place_of(path), os.RTLD_GLOBAL)
        return True
    file = installed_library(name)
    if file and os.path.dirname(file) == f"{SITE}/torch/lib":
        return bool(importlib.import_module("torch"))
    stem = re.sub(r"^lib|\.so.*", "", name)
    if not file or not PLAN["opens_libraries"] or stem not in own_code():
        return False
    with_preloading(functools.partial(ctypes.CDLL, file, os.RTLD_GLOBAL))
    return True


def import_extension(module: str, path: str) -> None:
    try:
        with_preloading(lambda: importlib.import_module(module))
    except ImportError:
        # Its package may have loaded it under another name, as OpenCV does.
        modules = (each for each in gc.get_objects() if type(each) is type(sys))
        if not any(
            vars(each).get("__file__") == place_of(path) and each.__name__ != module for each in modules
        ):
            raise


def check_command(function: Any, name: str) -> None:
    if not callable(function):
        raise TypeError(f"{name} is not a function")
    if type(function) is type(check_command):
        needed = function.__code__.co_argcount - len(function.__defaults__ or ())
        if needed > 0:
            raise TypeError(f"{name} needs an argument, and a command is called with none")


def load_target(target: dict[str, Any]) -> None:
    """A target has a `module` to import, a `binary` to open after it, or a command's `attributes`."""
    module, binary = target.get("module"), target.get("binary")
    if target.get("is_extension"):
        import_extension(target["module"], target["path"])
        return
    found = importlib.import_module(module) if module else None
    if binary:
        with_preloading(lambda: ctypes.CDLL(place_of(binary), os.RTLD_NOW))
    if "attributes" in target:
        function = functools.reduce(getattr, filter(None, target["attributes"].split(".")), found)
        check_command(function, f"{module}:{target['attributes']}")
        for name in target["imports"]:
            importlib.import_module(name)
