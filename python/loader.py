"""Finds and opens the native core that fits this machine. relctl generates this module.

The order is: the override variable; the core of torch's CUDA major, if torch has been imported,
or else the newest core that the driver and the GPU can run; a CPU core, by priority; and a build
with the local nvcc, if the package ships its sources. Nothing here starts CUDA in your process.
"""

from __future__ import annotations

import ctypes
import fcntl
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

__all__ = ["Core", "CoreUnavailable", "is_available", "load", "select"]

_CONFIG: dict[str, Any] = json.loads("{}")
_HERE = Path(__file__).resolve().parent
_DRIVER = "libcuda.so.1"


class CoreUnavailable(ImportError):
    """No core can run here. The message says what each needs."""


class Core(NamedTuple):
    tag: str
    library: Path
    cuda: str | None


class _Gpu(NamedTuple):
    name: str
    capability: int  # 90 for 9.0


class _Machine(NamedTuple):
    driver: int  # Its branch, or 0 where there is none.
    gpus: list[_Gpu]
    torch_cuda: int | None


def _driver_branch(cuda_version: int) -> int:
    """A driver reports the newest CUDA that it runs, which also holds for compatibility packages."""
    return int(max([1, *(branch for cuda, branch in _CONFIG["drivers"] if cuda <= cuda_version)]))


def _ask_driver(cuda: ctypes.CDLL) -> list[Any]:
    """The driver's CUDA version and the visible GPUs. This starts CUDA in the calling process."""
    version, count = ctypes.c_int(), ctypes.c_int()
    cuda.cuDriverGetVersion(ctypes.byref(version))
    if cuda.cuInit(0) == 0:
        cuda.cuDeviceGetCount(ctypes.byref(count))
    gpus = []
    for index in range(count.value):
        device, high, low = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
        name = ctypes.create_string_buffer(256)
        cuda.cuDeviceGet(ctypes.byref(device), index)
        cuda.cuDeviceGetName(name, len(name), device)
        cuda.cuDeviceGetAttribute(ctypes.byref(high), 75, device)
        cuda.cuDeviceGetAttribute(ctypes.byref(low), 76, device)
        gpus.append([name.value.decode(errors="replace"), high.value * 10 + low.value])
    return [version.value, gpus]


@functools.lru_cache(maxsize=None)
def _ask_in_child(settings: tuple[tuple[str, str], ...]) -> Any:
    """Runs this file as a program, once for each set of CUDA's variables. None if that is not possible."""
    # In a frozen or embedding program, sys.executable would start the application again.
    if getattr(sys, "frozen", False) or not Path(sys.executable or "").name.startswith(("python", "pypy")):
        return None
    try:
        answer = subprocess.run(
            [sys.executable, "-I", "-S", __file__], stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
        return json.loads(answer.stdout.splitlines()[-1])
    except (OSError, subprocess.CalledProcessError, ValueError, IndexError):
        return None


def _probe() -> _Machine:
    torch_cuda = getattr(getattr(sys.modules.get("torch"), "version", None), "cuda", None)
    major = int(torch_cuda.split(".")[0]) if torch_cuda else None
    try:
        cuda = ctypes.CDLL(_DRIVER)
    except OSError:
        return _Machine(0, [], major)
    # Once CUDA has started in a process, its forked children cannot use it, and CUDA_VISIBLE_DEVICES is
    # fixed. So another process asks, unless the caller has started it already.
    has_started = cuda.cuDeviceGetCount(ctypes.byref(ctypes.c_int())) == 0
    settings = tuple(sorted(item for item in os.environ.items() if item[0].startswith("CUDA_")))
    version, gpus = (None if has_started else _ask_in_child(settings)) or _ask_driver(cuda)
    return _Machine(_driver_branch(version), [_Gpu(*gpu) for gpu in gpus], major)


def _runs_on(code: dict[str, Any], capability: int) -> bool:
    number, variant = code["number"], code["variant"]
    if capability in (number, _CONFIG["renamed"].get(str(number))):
        return True
    if number > capability or variant == "a":
        return False
    if not code["native"] and not variant:
        return True
    return bool(number // 10 == capability // 10 and not {number, capability} & set(_CONFIG["tegra"]))


def _floor_of(containers: list[list[dict[str, Any]]], capability: int) -> int | None:
    """The driver that loading all of these needs, or None if one has nothing for the GPU."""
    floor = 0
    for entries in containers:
        usable = [code for code in entries if _runs_on(code, capability)]
        if not usable:
            return None
        best = max(usable, key=lambda c: (c["native"], c["number"], ["", "f", "a"].index(c["variant"])))
        if not best["whole"]:
            return None
        floor = max(floor, best["driver"])
    return floor


def _driver_needed(core: dict[str, Any], capability: int) -> int | None:
    floors = [_CONFIG["first_drivers"].get(str(capability), 0)]
    for group in core["groups"]:
        floor = _floor_of([group["code"]], capability)
        if floor is None and group["relink"]:
            floor = _floor_of(group["relink"], capability)
        if floor is None:
            return None
        floors.append(floor)
    return int(max(floors))


def _objection(core: dict[str, Any], machine: _Machine, gpus: list[_Gpu]) -> str | None:
    major = int(core["cuda"].split(".")[0])
    if machine.torch_cuda not in (None, major):
        return f"is for CUDA {major}, and torch uses CUDA {machine.torch_cuda}"
    if not gpus:
        return f"needs an NVIDIA GPU and driver {core['driver']} or later ({core['targets']})"
    for gpu in gpus:
        needed = _driver_needed(core, gpu.capability)
        if needed is None:
            return f"has no code for {gpu.name} ({core['targets']})"
        if needed > machine.driver:
            return f"needs driver {needed} on {gpu.name}"
    return None


def _candidates(machine: _Machine, reasons: dict[str, str]) -> Iterator[dict[str, Any]]:
    cuda_cores = [core for core in _CONFIG["cores"] if core["cuda"]]
    cuda_cores.sort(key=lambda c: ([int(n) for n in c["cuda"].split(".")], c["priority"]), reverse=True)
    # A core for every visible GPU is best; one for the first is still useful.
    for gpus in (machine.gpus, machine.gpus[:1]):
        for core in cuda_cores:
            objection = _objection(core, machine, gpus)
            if objection is None:
                yield core
            else:
                reasons[core["tag"]] = objection
    yield from sorted((c for c in _CONFIG["cores"] if not c["cuda"]), key=lambda c: -c["priority"])


def _preload(core: dict[str, Any]) -> None:
    """Opens libraries from nvidia-* wheels, which are on no search path of the system."""
    for name, folders in core["preload"].items():
        places = (Path(top, "nvidia", folder, name) for top in sys.path for folder in folders)
        found = next((place for place in places if place.is_file()), None)
        if found:
            ctypes.CDLL(str(found), mode=ctypes.RTLD_GLOBAL)


def _check_abi(actual: object, wanted: int | None) -> None:
    if wanted is not None and actual != wanted:
        raise OSError(f"has ABI {actual}, and {wanted} is needed: reinstall the package")


def _prepare(core: dict[str, Any], abi: int | None) -> Core:
    """Raises OSError if the core is not usable."""
    library = Path(os.path.normpath(_HERE / core["library"]))
    if not library.is_file():
        raise OSError(f"is missing its file {library}: reinstall the package")
    try:
        sidecar = json.loads((_HERE / core["sidecar"]).read_bytes()) if core["sidecar"] else core
    except ValueError as error:
        raise OSError("has a damaged sidecar: reinstall the package") from error
    _check_abi(sidecar.get("abi"), core["abi"] if abi is None else abi)
    _preload(core)
    return Core(core["tag"], library, core["cuda"])


def _run(command: list[str]) -> str:
    sources = _HERE / _CONFIG["build"]["folder"]
    done = subprocess.run(command, cwd=sources, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise OSError(f"failed: {' '.join(command)}\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout


def _local_targets(nvcc: str, gpus: list[_Gpu]) -> list[str]:
    offered = [int(number) for number in re.findall(r"compute_(\d+)", _run([nvcc, "--list-gpu-arch"]))]
    flags = []
    for capability in sorted({gpu.capability for gpu in gpus}):
        nearest = max((number for number in offered if number <= capability), default=None)
        if nearest is None:
            raise OSError(f"needs an older nvcc than {nvcc} for compute capability {capability / 10}")
        kind = "sm" if nearest == capability else "compute"
        flags.append(f"-gencode=arch=compute_{nearest},code={kind}_{nearest}")
    return flags


def _compile(nvcc: str, targets: list[str], library: Path) -> None:
    build = _CONFIG["build"]
    with tempfile.TemporaryDirectory(dir=library.parent) as scratch:
        objects = [f"{scratch}/{index}.o" for index in range(len(build["units"]))]
        for unit, output in zip(build["units"], objects):
            _run([nvcc, *(unit["targets"] or targets), *unit["flags"], "-c", unit["source"], "-o", output])
        _run([nvcc, "-shared", *targets, *objects, *build["link"], "-o", f"{scratch}/library"])
        os.replace(f"{scratch}/library", library)


def _build_locally(machine: _Machine, abi: int | None) -> Core:
    """Builds once for each source, nvcc and set of GPUs, whatever number of processes ask."""
    build = _CONFIG["build"]
    _check_abi(build["abi"], abi)
    homes = filter(None, [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH")])
    places = [*(f"{home}/bin/nvcc" for home in homes), "nvcc", "/usr/local/cuda/bin/nvcc"]
    nvcc = next(filter(None, map(shutil.which, places)), None)
    if nvcc is None or not machine.gpus:
        raise OSError("needs an NVIDIA GPU, and nvcc on PATH or under CUDA_HOME")
    version = _run([nvcc, "--version"])
    cuda = version.partition("release ")[2].partition(",")[0]
    needed = _CONFIG["major_drivers"].get(cuda.partition(".")[0], 0)
    if needed > machine.driver:
        raise OSError(f"with CUDA {cuda} ({nvcc}) needs driver {needed}")
    targets = _local_targets(nvcc, machine.gpus)
    key = hashlib.sha256(json.dumps([build, version, targets]).encode()).hexdigest()[:16]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", _CONFIG["package"], key)
    library = cache / build["library"]
    if not library.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with open(cache / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not library.exists():
                print(f"{_CONFIG['package']}: compiling for this GPU, once", file=sys.stderr)
                _compile(nvcc, targets, library)
    return Core("local", library, cuda)


def _explain(machine: _Machine, reasons: dict[str, str]) -> str:
    gpus = ", ".join(f"{gpu.name} (compute capability {gpu.capability / 10})" for gpu in machine.gpus)
    lines = [
        f"no core of {_CONFIG['package']} can run here.",
        f"  GPU: {gpus or 'none found'}",
        f"  driver: {machine.driver or 'none found'}",
        *(f"  {tag} {reason}" for tag, reason in reasons.items()),
        "Install or update the NVIDIA driver, or install a build for this GPU and torch. "
        f"{_CONFIG['variable']}=<tag> forces a core.",
    ]
    return "\n".join(lines)


def _choose(abi: int | None, must_open: bool) -> Core:
    machine = _probe()
    reasons: dict[str, str] = {}
    forced = os.environ.get(_CONFIG["variable"])
    tags = [core["tag"] for core in _CONFIG["cores"]] + (["local"] if _CONFIG["build"] else [])
    if forced and forced not in tags:
        raise CoreUnavailable(f"{_CONFIG['variable']} is {forced}, but the cores are {', '.join(tags)}")
    cores = [c for c in _CONFIG["cores"] if c["tag"] == forced] if forced else _candidates(machine, reasons)
    local = [None] if _CONFIG["build"] and forced in (None, "", "local") else []
    for core in [*cores, *local]:
        try:
            chosen = _prepare(core, abi) if core else _build_locally(machine, abi)
            if must_open:
                ctypes.CDLL(str(chosen.library))
            return chosen
        except OSError as error:
            reasons[core["tag"] if core else "a local build"] = str(error)
    raise CoreUnavailable(_explain(machine, reasons))


def select(abi: int | None = None) -> Core:
    """The core to use, not yet opened: for one that holds Python modules."""
    return _choose(abi, must_open=False)


def load(abi: int | None = None) -> ctypes.CDLL:
    """Opens the best core. `abi` is the number that the calling code was written for."""
    return ctypes.CDLL(str(_choose(abi, must_open=True).library))


def is_available(abi: int | None = None) -> bool:
    """Whether load() would succeed. Like load(), it builds the sources if nothing else fits."""
    try:
        _choose(abi, must_open=True)
    except CoreUnavailable:
        return False
    return True


if __name__ == "__main__":
    print(json.dumps(_ask_driver(ctypes.CDLL(_DRIVER))))
