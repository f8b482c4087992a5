"""The compile engine beside the plain compiler: what a call costs, and whether it gives the same."""

import json
import os
import re
import shlex
import statistics
import sys
from pathlib import Path

from bench import kernel_mutations, random_calls
from bench.kernel_mutations import Mutation, Outcome, Setting
from bench.release import CACHE
from bench.tools import RELCTL, ROOT, Run, fresh, heading, row, run, write

# Each takes a part out of the key, or out of what is checked beside it: a file, its text, and the replacement.
FAULTS = {
    "the variables": (
        "tool_runner",
        r'(?s)\{"variables", variables_\}(.*)key\["search folders"\] = [^;]*',
        r'{"variables", 0}\1(void)0',
    ),
    "the macros": (
        "gcc",
        r"command\.key \+= (?=.* <folder>)",
        "if (flag.role != FlagRole::macro) command.key += ",
    ),
    "the other flags": (
        "gcc",
        r"command\.key \+= (?=.* <folder>)",
        "if (flag.role != FlagRole::plain) command.key += ",
    ),
    "the files' content": ("stage_inputs", r"return seen\.content\.hash;", 'return "file";'),
    "the files that were absent": ("stage_inputs", r"now != then\)", 'now != then && then != "-")'),
    "the search folders": (
        "stage_inputs",
        r"inputs\.answers\[\{Question::search_folder, number\}\] = given;",
        "",
    ),
    "the date": ("stage_inputs", r'ask\(Question::time, ""\);', "{}"),
    "the working folder": ("stage_inputs", r'ask\(Question::working_folder, ""\);', "{}"),
    "the list of safe flags": ("flags", r"flag\.role == FlagRole::unknown", "false"),
    "nvcc's preprocessed text": ("tool_runner", r'\{"preprocessed", preprocessed\}', '{"preprocessed", 0}'),
    "nvcc's earlier stages": ("tool_runner", r"is_hashed \?", "false ?"),
}
KEY_OF_DEVICE_CODE = {
    "the device code": r"code->hash \+ ",
    "the unoptimised PTX": r"sha256\(ptx\) \+ ",
}


def build(project: Path, program: Path = RELCTL) -> Run:
    flags = ["--core=*", "--engine=bwrap", "--format=json"]
    return run(program, "build", *flags, cwd=project, RELCTL_CACHE_DIR=str(CACHE))


def overhead() -> None:
    """Each call is made plain, cold and warm in turn, within one job."""
    project = fresh("overhead")
    script = """
        for number in $(seq 200); do
            echo "int f${number}_$$_$(date +%N)() { return 1; }" >unit.cpp
            for way in plain cold warm; do (
                if [ $way = plain ]; then unset RELCTL_CALLS LD_PRELOAD; fi
                rm -f unit.o
                start=$EPOCHREALTIME; $CXX -O2 -fPIC -c unit.cpp; echo $way $start $EPOCHREALTIME >>times
            ) done
        done
        $CXX -shared unit.o -o libunit.so
    """
    core = {"command": "bash -e run.sh", "outputs": ["libunit.so", "times"], "dest": "demo"}
    write(project, {"run.sh": script, "release.yaml": json.dumps({"version": 1, "cores": {"cpu": core}})})
    run(
        RELCTL,
        "build",
        "--core=cpu",
        "--engine=bwrap",
        "--no-cache",
        cwd=project,
        RELCTL_CACHE_DIR=str(CACHE),
    )
    lines = [line.split() for line in (project / ".relctl/cores/cpu/times").read_text().splitlines()]
    plain, cold, warm = (
        1000 * statistics.median(float(end) - float(start) for way, start, end in lines if way == wanted)
        for wanted in ("plain", "cold", "warm")
    )
    heading("plain", "cold", "overhead", "ratio", "warm")
    row(
        f"{plain:.1f} ms", f"{cold:.1f} ms", f"{cold - plain:.1f} ms", f"{cold / plain:.2f}", f"{warm:.1f} ms"
    )


def compare(compiler: str, seed: int, count: int, program: Path = RELCTL) -> tuple[list[str], int]:
    project = fresh("differential")
    random_calls.write_project(project, compiler, seed, count)
    reused = json.loads(build(project, program).out)["time"]["reused"]
    return random_calls.differences(project), reused


def differential() -> None:
    heading("compiler", "calls", "stages from the cache", "differences")
    for seed, compiler in enumerate(random_calls.COMPILERS, 2):
        count = 100 if compiler.startswith("nvcc") else 1000
        found, reused = compare(compiler, seed, count)
        row(compiler, count, reused, len(found))
        print(*found[:5], sep="\n", end="", file=sys.stderr)


def mutate(setting: Setting, changes: list[Mutation], program: Path = RELCTL) -> tuple[Outcome, int]:
    project = fresh("mutations-" + setting.cuda)
    steps = kernel_mutations.write_project(project, setting, changes)
    shared = json.loads(build(project, program).out)["time"]["shared_by_device_code"]
    return kernel_mutations.outcome_of(project, steps), shared


def mutations() -> None:
    """From CUDA 12.8 on, the targets from 10.0 have an optimiser of their own. CUDAS chooses the toolkits."""
    heading("CUDA", "targets", "flags", "code in", "compiled", "distinct PTX", "stages shared", "wrong")
    for cuda in os.environ.get("CUDAS", "12.6 12.8 13.0").split():
        turn = int(cuda.replace(".", "")) // 2
        archs = [90, 120] if cuda >= "12.8" else [90]
        setting = Setting(cuda, archs, kernel_mutations.FLAGS[turn % 3], is_in_header=turn % 2 == 1)
        outcome, shared = mutate(setting, kernel_mutations.ALL)
        place = "a header" if setting.is_in_header else "the source"
        row(cuda, archs, setting.flags, place, outcome.compiled, outcome.distinct, shared, outcome.wrong)


def with_fault(name: str, pattern: str, replacement: str) -> Path:
    """relctl, linked with a changed copy of one file in front of its own."""
    folder = fresh("faulty")
    source = next(ROOT.glob(f"src/2-build/*/{name}.cpp"))
    text, count = re.subn(pattern, replacement, source.read_text())
    if count != 1:
        sys.exit(f"{name}.cpp has {count} places like {pattern}")
    write(folder, {"changed.cpp": text})
    *commands, link = run("ninja", "-C", RELCTL.parent, "-t", "commands", "relctl").out.splitlines()
    unit = next(
        each for each in commands if f" -MT src/CMakeFiles/relctl_{source.parent.name}.dir/Unity" in each
    )
    compiler, *flags = shlex.split(unit.partition(" -MD ")[0])
    run(compiler, *flags, "-O0", "-w", "-c", "changed.cpp", cwd=folder)
    first = f" {folder}/changed.o -Wl,--allow-multiple-definition -o {folder}/relctl "
    run(
        "sh",
        "-c",
        re.sub(r"\S*--dependency-file=\S+", "", link.replace(" -o relctl ", first)),
        cwd=RELCTL.parent,
    )
    (folder / "helpers").symlink_to(RELCTL.parent / "helpers")
    return folder / "relctl"


def faults() -> None:
    """Whether the walks that `./dev test` runs would notice a key that lacks a part."""
    heading("left out", "results that differ")
    for part, fault in FAULTS.items():
        compiler = "nvcc 13" if part.startswith("nvcc") else "gcc"
        row(part, len(compare(compiler, 1, random_calls.QUICK[compiler], with_fault(*fault))[0]))
    for part, term in KEY_OF_DEVICE_CODE.items():
        setting = Setting("13.0", [90], "", is_in_header=True)
        row(part, len(mutate(setting, kernel_mutations.QUICK, with_fault("ptx_sharing", term, ""))[0].wrong))
