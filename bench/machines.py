"""Shards and a server, counted in processor seconds, since time on one machine says little of many."""

import json
import shutil
import statistics
import sys
from dataclasses import dataclass
from typing import Any

from bench.own_builds import Project, Workload
from bench.public_projects import TORCHES, CausalConv1d, hashes
from bench.release import CACHE
from bench.servers import casd, empty_cache
from bench.tools import RELCTL, ROOT, WORK, fresh, heading, row, run, write

SETUP = """import glob, setuptools
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

flags = {"cxx": ["-O3", "-g0"], "nvcc": ["-O3", "--use_fast_math", "-lineinfo"]}
module = CUDAExtension("load", sorted(glob.glob("csrc/*.c*")), extra_compile_args=flags)
setuptools.setup(name="load", version="1.0", ext_modules=[module], cmdclass={"build_ext": BuildExtension})
"""
BINDINGS = '#include <torch/extension.h>\nPYBIND11_MODULE(load, m) { m.def("one", [] { return torch::ones(1); }); }\n'
FILES = 16


class ManyFiles(Project):
    """Laid out like flash-attention: one file of bindings, and files of kernels that use a little of c10."""

    def __init__(self) -> None:
        root = fresh("many-files")
        files = {"setup.py": SETUP, "csrc/bind.cpp": BINDINGS, "MANIFEST.in": "graft csrc\n"}
        files["pyproject.toml"] = '[build-system]\nrequires = ["setuptools", "torch", "ninja"]\n'
        files["csrc/workload.h"] = (ROOT / "bench/workload.cuh").read_text()
        for index in range(FILES):
            kernels = range(index * 100, index * 100 + 40 + (index * 7 % 5) * 15)
            launches = "".join(f"fused_steps<{n}><<<1, 1>>>(field, field, 0);\n" for n in kernels)
            files[f"csrc/part{index:02}.cu"] = (
                '#include <c10/cuda/CUDAException.h>\n#include "workload.h"\n'
                f"void part{index}(float* field) {{\n{launches}C10_CUDA_KERNEL_LAUNCH_CHECK();\n}}\n"
            )
        write(root, files)
        super().__init__(root, {"python": "3.12", "torch": TORCHES, "cuda": "13.0"}, {"archs": "8.0;9.0"})


@dataclass
class Job:
    seconds: float
    processor_seconds: float
    ran: list[dict[str, Any]]
    wheels: dict[str, str]

    @property
    def kernels(self) -> list[tuple[str, str]]:
        names = [(each["file"], each["stage"]) for each in self.ran]
        return [name for name in names if name[1].startswith(("compute_", "sm_"))]


def job(project: Project, *flags: str) -> Job:
    """On a machine with an empty cache."""
    shutil.rmtree(project.root / "dist", ignore_errors=True)
    cache = empty_cache(fresh("machine") / "cache", CACHE.resolve())
    command = [str(RELCTL), "build", "--engine=bwrap", "--no-test", "--format=json", *flags]
    result = run(
        sys.executable, ROOT / "bench/reaper.py", *command, cwd=project.root, RELCTL_CACHE_DIR=str(cache)
    )
    time = json.loads(result.out)["time"]
    if time["server_faults"]:
        raise RuntimeError(time["server_faults"])
    return Job(result.seconds, result.processor_seconds, time["ran"], hashes(project.root / "dist"))


def through_shards(project: Project, count: int, alone: Job) -> None:
    whole = alone.processor_seconds
    saved = fresh("saved-stages")
    shards = [job(project, f"--shard={k}/{count}", f"--save-stages={saved}/{k}") for k in range(1, count + 1)]
    last = job(project, f"--load-stages={saved}")
    kernels = [stage for shard in shards for stage in shard.kernels]
    seconds = sorted(shard.processor_seconds for shard in shards)
    size = sum(file.stat().st_size for file in saved.iterdir())
    facts = (
        f"{len(kernels)} kernel stages, {len(kernels) - len(set(kernels))} twice; {size / 1e6:.0f} MB saved"
    )
    row(f"{count} shards", f"{seconds[0]:.0f} to {seconds[-1]:.0f}", f"{seconds[-1] / whole:.2f}", facts)
    facts = f"{len(last.kernels)} kernel stages; same bytes: {last.wheels == alone.wheels}"
    row("the last job", f"{last.processor_seconds:.0f}", f"{last.processor_seconds / whole:.2f}", facts)


def through_server(project: Project, alone: Job) -> None:
    whole = alone.processor_seconds
    with casd(WORK / "tools", fresh("server")) as server:
        flag = f"--remote={server.address}?jobs=2"
        first, second = job(project, flag), job(project, flag)
    remote = [each for each in first.ran if "remote_seconds" in each]
    there = sum(each["remote_seconds"] for each in remote)
    facts = f"{len(remote)} stages there, for {there:.0f}"
    for name, each, more in (
        ("with a server", first, facts),
        ("a second machine", second, f"{len(second.kernels)} kernel stages"),
    ):
        same = f"; same bytes: {each.wheels == alone.wheels}"
        row(name, f"{each.processor_seconds:.0f}", f"{each.processor_seconds / whole:.2f}", more + same)


def compare(project: Project, shards: int) -> None:
    job(project, "--shard=99/99", f"--save-stages={fresh('saved-stages')}/0")  # Fetches the tools, uncounted.
    alone = job(project)
    heading("job", "processor seconds", "of one machine's", "")
    compilers = sum(each["processor_seconds"] for each in alone.ran)
    facts = f"{len(alone.kernels)} kernel stages; {compilers:.0f} in compilers; it took {alone.seconds:.0f} s"
    row("one machine, cold", f"{alone.processor_seconds:.0f}", "", facts)
    through_shards(project, shards, alone)
    through_server(project, alone)


def overhead() -> None:
    """One stage at a time, so that none waits for a processor. The first ones also send the toolchain."""
    project = Workload({"python": "3.12", "cuda": "13.0"}, kernels=16)
    with casd(WORK / "tools", fresh("server")) as server:
        ran = job(project, f"--remote={server.address}?jobs=1", "--jobs=1").ran
    remote = [each for each in ran if "remote_seconds" in each]
    beyond = [each["seconds"] - each["processor_seconds"] for each in remote]
    heading("stages", "seconds beyond their tools' own: median", "most")
    row(len(remote), f"{statistics.median(beyond):.2f}", f"{max(beyond):.2f}")


def workload() -> None:
    compare(ManyFiles(), 8)


def causal() -> None:
    compare(CausalConv1d(), 3)
