"""flash-attention's matrix on many machines: a simulation, from the stage times of one real shard."""

import heapq
import json
import math
import statistics
from collections import defaultdict

from bench.machines import job
from bench.own_builds import Project
from bench.public_projects import unpacked_sdist
from bench.tools import WORK, heading, row

# Its release: five Pythons and four torches for each of two CUDAs, with four targets.
MATRIX: dict[str, object] = {
    "python": ["3.10", "3.11", "3.12", "3.13", "3.14"],
    "torch": ["2.9", "2.10", "2.11", "2.12"],
    "cuda": ["12.6", "13.0"],
}
TARGETS = 4
SET_UP_SECONDS = 600  # An assumption: what a hosted job spends on its builder, its torches and its artifacts.
CELL_SECONDS = 60  # Another: the build system's own time in a cell.
BINDINGS_SECONDS = 60  # Another, if they fall to a shard that is not run.
OVERHEAD_SECONDS = 0.5


def finish(seconds: list[float], machines: int) -> float:
    """The longest first, each on the machine that is free first."""
    ends = [0.0] * machines
    for each in sorted(seconds, reverse=True):
        heapq.heapreplace(ends, ends[0] + each)
    return max(ends)


def main() -> None:
    root = unpacked_sdist("flash-attn", "2.8.3")
    variables = {"FLASH_ATTENTION_FORCE_BUILD": "TRUE", "FLASH_ATTN_CUDA_ARCHS": "80", "NVCC_THREADS": "1"}
    keys: dict[str, object] = {
        "archs": "8.0",
        "env": variables,
        "pip": ["packaging", "psutil", "ninja", "wheel"],
    }
    # It asks for C++17, which torch 2.14 no longer allows.
    project = Project(root, {"python": "3.12", "torch": "2.11", "cuda": "13.0"}, keys)
    files = len(list(root.glob("csrc/flash_attn/src/*.cu")))
    ran = job(project, f"--shard=1/{files // 3}", f"--save-stages={WORK}/flash.stages").ran
    (WORK / "flash.json").write_text(json.dumps(ran))
    times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for each in ran:
        if not each["stage"].startswith(("proof", "preprocessor")):
            times[each["file"]][each["stage"].split("_")[0]].append(each["processor_seconds"])
    heading("file, for 8.0", "processor seconds of each stage that ran")
    for file, stages in times.items():
        row(
            file,
            "; ".join(f"{stage} {', '.join(f'{s:.0f}' for s in each)}" for stage, each in stages.items()),
        )
    peak = max(each["memory"] for each in ran)
    sampled = [stages for file, stages in times.items() if file.endswith(".cu")]
    bindings = statistics.mean(times["csrc/flash_attn/flash_api.cpp"]["host code"] or [BINDINGS_SECONDS])

    def chains(stages: dict[str, list[float]], torches: int) -> tuple[list[float], float]:
        """For one file: each target's stages in a row, which workers can run, and all that stays with the build."""
        again = 1 if stages["key of compute"] else torches  # A key is made only where sharing pays.
        keys = torches * statistics.mean(stages["key of compute"] or [0])
        target = again * stages["compute"][0] + stages["sm"][0] + keys
        front_ends = torches * statistics.mean(stages["front end"])
        return [target] * TARGETS + [front_ends], torches * statistics.mean(stages["host code"])

    def work(torches: int) -> list[tuple[list[float], float]]:
        return [chains(sampled[index * len(sampled) // files], torches) for index in range(files)]

    cell = sum(sum(remote) + local for remote, local in work(1)) + bindings
    print(
        f"\nA cell of {files} files and {TARGETS} targets: {cell / 3600:.1f} processor hours. A stage peaks at {peak / 1e9:.1f} GB.\n"
    )
    project.matrix = MATRIX
    project.recipe(compile_time=f"{cell:.0f}s", memory=peak)
    plan = json.loads(project.relctl("plan", "--format=json").out)
    at_once = min(4, math.floor(14.4e9 / peak))
    torch_of = {core["id"]: core["cell"]["torch"] for core in plan["cores"]}
    shards, last_jobs = [], []
    for each in plan["jobs"]["include"]:
        cells, count = len(each["cores"]), max(each["shards"], 1)
        own = [sum(remote) + local for remote, local in work(len({torch_of[core] for core in each["cores"]}))]
        own.append(cells * bindings)
        last_jobs.append(SET_UP_SECONDS + cells * CELL_SECONDS / at_once)
        for shard in range(count):
            share = [s for index, s in enumerate(own) if (index + index // count) % count == shard]
            shards.append(last_jobs[-1] + sum(share) / at_once)
    cells = len(plan["cores"])
    heading(f"{cells} cells, simulated", "hours", "")
    plain = [SET_UP_SECONDS + cell / at_once] * cells
    row(
        "20 runners, a plain job for each cell",
        f"{finish(plain, 20) / 3600:.1f}",
        f"{sum(plain) / 3600:.0f} runner hours",
    )
    ours = finish(shards, 20) + finish(last_jobs, 20)
    row(
        "20 runners, relctl's pipeline",
        f"{ours / 3600:.1f}",
        f"{len(shards)} shards; {sum(shards + last_jobs) / 3600:.0f} runner hours",
    )
    everything = work(4) * 2
    on_workers = finish([s + OVERHEAD_SECONDS * 6 for remote, _ in everything for s in remote], 256)
    here = (sum(local for _, local in everything) + cells * (bindings + CELL_SECONDS)) / 32
    row(
        "256 workers, and 32 processors for relctl",
        f"{(on_workers + here) / 3600:.1f}",
        f"{on_workers / 60:.0f} min there, then {here / 60:.0f} here",
    )
