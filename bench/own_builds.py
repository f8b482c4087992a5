"""Projects that build with their own backend, beside `pip wheel` in the same builder, with and without sccache."""

import json
import re
import shutil
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

from bench.release import CACHE, build
from bench.tools import RELCTL, ROOT, Run, fresh, heading, medians, row, run, write

# Two files of kernels, so that a plain build keeps two processors busy too.
PARTS = ["csrc/part0.cu", "csrc/part1.cu"]


SCCACHE = "sccache==0.16.0"
PIP = "time -p python -m pip wheel --no-build-isolation --no-deps --wheel-dir /tmp/wheel ."


class Project:
    def __init__(self, root: Path, matrix: dict[str, object], defaults: dict[str, object]) -> None:
        self.root, self.matrix, self.defaults = root, matrix, defaults
        self.top: dict[str, object] = {}
        self.recipe()
        self.cells = [core["id"] for core in json.loads(self.relctl("plan", "--format=json").out)["cores"]]
        for cell in self.cells:
            self.shell(cell, ":")  # Makes the toolchains beforehand.

    def start(self) -> str:
        """Shell commands that go before a plain build."""
        return ""

    def recipe(self, **keys: object) -> None:
        recipe = {"version": 1, "index": "other", "matrix": self.matrix, "defaults": self.defaults | keys}
        write(self.root, {"release.yaml": json.dumps(recipe | self.top)})

    def relctl(self, *arguments: str) -> Run:
        return run(RELCTL, *arguments, cwd=self.root, RELCTL_CACHE_DIR=str(CACHE))

    def shell(self, cell: str, script: str) -> Run:
        """The cell's builder, packages and variables, with no relctl between the build and its compilers."""
        enter = 'echo "$1" | "$0" shell --engine bwrap --fresh --core "$2"'
        return run("sh", "-c", enter, RELCTL, script, cell, cwd=self.root, RELCTL_CACHE_DIR=str(CACHE))

    def plain(self, cells: list[str], before: str = "") -> list[float]:
        outputs = [self.shell(cell, self.start() + before + PIP) for cell in cells]
        return [float(re.findall(r"real ([\d.]+)", each.out + each.err)[-1]) for each in outputs]

    def with_sccache(self, *variables: str) -> list[float]:
        """Its storage is a Redis on this machine, as each cell has a file system of its own."""
        run("uv", "pip", "install", "--python", sys.executable, "--target", self.root / "tools", SCCACHE)
        self.recipe(network=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = str(free.getsockname()[1])
        settings = [
            f"SCCACHE_REDIS_ENDPOINT=tcp://127.0.0.1:{port}",
            "SCCACHE_SERVER_UDS=/tmp/sccache",
            *variables,
        ]
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as redis:
            try:
                return self.plain(self.cells, f'export PATH="$PWD/tools/bin:$PATH" {" ".join(settings)}; ')
            finally:
                redis.kill()
                shutil.rmtree(self.root / "tools")
                self.recipe()


class Workload(Project):
    """The CMake sample, with many more kernels."""

    def __init__(self, matrix: dict[str, object], kernels: int) -> None:
        root = shutil.copytree(ROOT / "recipes/cmake-module", fresh("cmake-module"), dirs_exist_ok=True)
        super().__init__(root, matrix, {"archs": "8.0;9.0+PTX"})
        write(self.root, {"csrc/workload.cuh": (ROOT / "bench/workload.cuh").read_text()})
        for index, part in enumerate(PARTS):
            launches = "".join(
                f"fused_steps<{index * 1000 + n}><<<1, 1>>>(field, field, 0);\n"
                for n in range(kernels // len(PARTS))
            )
            code = f'#include <cuda_runtime.h>\n#include "workload.cuh"\nvoid part{index}(float* field) {{\n{launches}}}\n'
            write(self.root, {part: code})
        lists = self.root / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace("csrc/kernels.cu", " ".join(["csrc/kernels.cu", *PARTS])))


def stages_of(result: Run) -> str:
    ran = json.loads(result.out)["time"]["ran"]
    counts = Counter(stage["stage"] for stage in ran if stage["file"] in PARTS)
    return ", ".join(f"{count} {stage}" for stage, count in sorted(counts.items())) or "none"


def compare(workload: Workload, *launchers: str) -> None:
    plain = sum(workload.plain(workload.cells))
    heading("case", "time", "times as fast", "stages of the two files")
    row(f"{len(workload.cells)} plain builds", f"{plain:.1f} s", "", "")
    if launchers:
        cached = sum(workload.with_sccache(*launchers))
        row("with sccache", f"{cached:.1f} s", f"{plain / cached:.2f}", "")

    def report(case: str, result: Run) -> None:
        row(case, f"{result.seconds:.1f} s", f"{plain / result.seconds:.2f}", stages_of(result))

    report("relctl, cold", build(workload.root, "--no-cache"))
    write(workload.root, {"README.md": str(plain)})
    report("a new README", build(workload.root))


def pythons() -> None:
    matrix = {"python": ["3.11", "3.12", "3.13", "3.14", "3.14t"], "cuda": "13.0"}
    workload = Workload(dict(matrix), kernels=480)
    compare(workload, *(f"CMAKE_{language}_COMPILER_LAUNCHER=sccache" for language in ("C", "CXX", "CUDA")))


def one_cell() -> None:
    """With fewer kernels, relctl's own work weighs more."""
    workload = Workload({"python": "3.12", "cuda": "13.0"}, kernels=160)
    plain, ours = medians(
        lambda: workload.plain(["*"])[0], lambda: build(workload.root, "--no-cache").seconds
    )
    workload.recipe(archs="8.0;8.6;9.0+PTX")
    heading("plain", "relctl", "ratio", "stages for one more target")
    row(f"{plain:.1f} s", f"{ours:.1f} s", f"{ours / plain:.2f}", stages_of(build(workload.root)))


def unchanged() -> None:
    project = Path(shutil.copytree(ROOT / "tests/data/example", fresh("example"), dirs_exist_ok=True))

    def release(*flags: str) -> float:
        return run(
            RELCTL, "build", "--engine=bwrap", *flags, cwd=project, RELCTL_CACHE_DIR=str(CACHE)
        ).seconds

    release()
    cold, again = medians(lambda: release("--no-cache"), release)
    heading("cold", "nothing changed", "ratio")
    row(f"{cold:.1f} s", f"{again:.2f} s", f"{cold / again:.0f}")
