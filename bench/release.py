"""A whole release, beside the script that maintainers write: ninja for each core, then `python -m build`."""

import heapq
import json
import os
import shutil
import sys
from pathlib import Path

from bench.tools import RELCTL, ROOT, WORK, Run, fresh, heading, medians, pyproject, row, run, write

# Kernels in each file. As in real projects, one file is much the longest.
FILES = [72, 32, 24, 14, 9, 5]
CORES = {"cu12": "12.9", "cu13": "13.0"}
PROMISED = ["7.5", "8.0", "8.6", "8.9", "9.0"]
CACHE = WORK / "cache"


def recipe(settings: str = "compress: default", archs: dict[str, str] | None = None) -> str:
    cores = {tag: {"cuda": cuda, **({"archs": archs[tag]} if archs else {})} for tag, cuda in CORES.items()}
    shared = "sources: [csrc/*.cu], nvcc_flags: [-O3], library: libload.so, dest: 'load/lib/{tag}'"
    return f"version: 1\nsupport: {{gpus: {PROMISED}}}\ndefaults: {{{shared}, {settings}}}\ncores: {json.dumps(cores)}\n"


def make_project() -> Path:
    project = fresh("release")
    files = {"pyproject.toml": pyproject("load"), "src/load/__init__.py": "", "release.yaml": recipe()}
    files["csrc/workload.cuh"] = (ROOT / "bench/workload.cuh").read_text()
    for index, count in enumerate(FILES):
        launches = "".join(
            f"    fused_steps<{index * 100 + n}><<<1, 1>>>(field, field, 0);\n" for n in range(count)
        )
        files[f"csrc/part{index}.cu"] = (
            f'#include "workload.cuh"\nextern "C" void part{index}(float* field) {{\n{launches}}}\n'
        )
    write(project, files)
    return project


def relctl(project: Path, *arguments: str) -> Run:
    return run(RELCTL, *arguments, "--format", "json", cwd=project, RELCTL_CACHE_DIR=str(CACHE))


def build(project: Path, *arguments: str) -> Run:
    return relctl(project, "build", "--engine", "bwrap", "--no-test", *arguments)


def baseline(project: Path) -> float:
    """The same builders and flags, entered with bubblewrap directly."""
    copy = fresh("baseline")
    shutil.copytree(project, copy, ignore=shutil.ignore_patterns(".relctl", "dist"), dirs_exist_ok=True)
    seconds = 0.0
    for core in json.loads(relctl(project, "plan").out)["cores"]:
        objects = {f"{core['id']}/{Path(source).stem}.o": source for source in core["sources"]}
        graph = [
            f"rule nvcc\n  command = nvcc -Xcompiler=-fPIC -O3 {core['archs']['nvcc']} -MD -MF $out.d -c $in -o $out",
            "rule link\n  command = g++ -shared -s $in -L/usr/local/cuda/lib64 -lcudart_static -lrt -lpthread -ldl -o $out",
            *(f"build {name}: nvcc {source}" for name, source in objects.items()),
            f"build src/{core['dest']}/libload.so: link {' '.join(objects)}",
        ]
        write(copy, {"build.ninja": "\n".join(graph) + "\n"})
        root = next(CACHE.glob(f"builders/cuda-{core['cuda']}-*/root"))
        system = [
            "--ro-bind",
            str(root),
            "/",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            "--tmpfs",
            "/tmp",
            "--setenv",
            "PATH",
            "/bin",
        ]
        seconds += run(
            "bwrap",
            *system,
            "--bind",
            copy,
            "/src",
            "--chdir",
            "/src",
            "ninja",
            f"-j{len(os.sched_getaffinity(0))}",
        ).seconds
    return seconds + run(sys.executable, "-m", "build", "--wheel", cwd=copy).seconds


def gpu_bytes(folder: Path) -> int:
    report = json.loads(run(RELCTL, "inspect", folder, "--format", "json").out)
    return sum(sum(binary["image_bytes"].values()) for binary in report["artifacts"][0]["binaries"])


def compiled(result: Run) -> int:
    return sum(stage["stage"] == "host code" for stage in json.loads(result.out)["time"]["ran"])


def simulate(steps: dict[str, tuple[float, list[str]]], processors: int) -> float:
    """List scheduling: a free processor takes the first step that is ready."""
    waiting, done, now = dict(steps), set[str](), 0.0
    running: list[tuple[float, str]] = []
    while waiting or running:
        ready = [name for name, (_, after) in waiting.items() if done.issuperset(after)]
        for name in ready[: processors - len(running)]:
            heapq.heappush(running, (now + waiting.pop(name)[0], name))
        now, name = heapq.heappop(running)
        done.add(name)
    return now


def schedules(result: Run) -> None:
    """From each stage's measured time. The baseline runs a file's stages in a row, and a core at a time."""
    times: dict[str, dict[str, dict[str, float]]] = {}
    for ran in json.loads(result.out)["time"]["ran"]:
        times.setdefault(ran["core"], {}).setdefault(ran["file"], {})[ran["stage"]] = ran["seconds"]
    ours: dict[str, tuple[float, list[str]]] = {}
    theirs: dict[str, tuple[float, list[str]]] = {}
    earlier: list[str] = []
    for tag, files in times.items():
        link = files.pop("libload.so")["link"]
        for source, stages in files.items():
            unit = f"{tag} {source} "
            after = {stage: [stage.replace("sm", "compute")] for stage in stages if stage.startswith("sm")}
            after["fat binary"] = [stage for stage in stages if stage.startswith(("sm", "compute"))]
            after["host code"] = ["front end", "fat binary"]
            for stage, seconds in stages.items():
                ours[unit + stage] = (
                    seconds,
                    [unit + each for each in after.get(stage, []) if each in stages],
                )
            theirs[unit] = (sum(stages.values()), earlier)
        ours[tag] = (link, [f"{tag} {source} host code" for source in files])
        theirs[tag] = (link, [f"{tag} {source} " for source in files])
        earlier = [tag]
    print()
    heading("processors, simulated", "baseline", "relctl", "ratio")
    for processors in (2, 16, 64):
        slow, fast = simulate(theirs, processors), simulate(ours, processors)
        row(processors, f"{slow:.1f} s", f"{fast:.1f} s", f"{slow / fast:.1f}")


def incremental(project: Path, cold: float) -> None:
    clone = fresh("release-clone")
    shutil.copytree(project, clone, ignore=shutil.ignore_patterns(".relctl", "dist"), dirs_exist_ok=True)
    edits = {
        "nothing changed": (project, {}),
        "a fresh clone": (clone, {}),
        "only Python changed": (clone, {"src/load/__init__.py": f"# {cold}"}),
        "one source changed": (
            clone,
            {"csrc/part5.cu": (clone / "csrc/part5.cu").read_text() + f"double changed = {cold};"},
        ),
    }
    for case, (folder, files) in edits.items():
        write(folder, files)
        result = build(folder)
        work = f"{compiled(result)} compiled, {result.err.count(': compressed its library')} deflated"
        row(case, f"{result.seconds:.2f} s", f"{cold / result.seconds:.0f} times as fast as cold; {work}")


def main() -> None:
    project = make_project()
    # Toolchains are made beforehand, as the baseline's are.
    write(
        project,
        {
            "csrc/tiny/kernel.cu": "__global__ void k() {}",
            "warm.yaml": recipe().replace("csrc/*", "csrc/tiny/*"),
        },
    )
    build(project, "--recipe", "warm.yaml")
    runs = []

    def build_cold() -> float:
        runs.append(build(project, "--no-cache"))
        return runs[-1].seconds

    slow, cold = medians(lambda: baseline(project), build_cold)
    heading("case", "time", "result")
    row("the baseline, cold", f"{slow:.1f} s", "")
    row("cold, same flags", f"{cold:.1f} s", f"{cold / slow:.2f} of the baseline's time")
    incremental(project, cold)

    advice = json.loads(relctl(project, "tune", "--engine", "bwrap").out)["cores"]
    write(project, {"release.yaml": recipe(archs={core["id"]: core["cheapest"]["archs"] for core in advice})})
    tuned = build(project, "--no-cache")
    grades = {
        binary["gpus"][gpu]["grade"]
        for binary in json.loads(tuned.out)["artifacts"][0]["binaries"]
        for gpu in PROMISED
    }
    row(
        "cold, with the list from `tune`",
        f"{tuned.seconds:.1f} s",
        f"{slow / tuned.seconds:.2f} times as fast as the baseline; grades: {', '.join(grades)}",
    )

    write(project, {"release.yaml": recipe("support: {gpus: [H100], driver: 550}")})
    small = build(project, "--no-cache")
    row(
        "cold, driver 550 promised",
        f"{small.seconds:.1f} s",
        f"{gpu_bytes(project / 'dist') / gpu_bytes(WORK / 'baseline/dist'):.2f} of the baseline's GPU bytes",
    )
    schedules(runs[-1])
    print(
        "\nThe lists from `tune`:",
        *(f"{core['id']}: {core['cheapest']['archs']}" for core in advice),
        sep="\n",
    )
