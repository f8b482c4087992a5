"""The cache keys on what a compiler really read, and keeps nothing that it could not trace."""

import random
import shutil
import subprocess

import pytest
from support import (
    BUILD_LIBRARY,
    RELCTL,
    ROOT,
    digest,
    environment,
    need_engine,
    processes_with,
    script,
    wait_until,
)

INCLUDES_V = "#include <v.h>\nint answer(void) { return V; }"
ONE, TWO = "#define V 1", "#define V 2"
SEARCH = "-Ii -Ij"

CASES = {
    "-MMD": ({"c_flags": ["-MMD", "-isystem", "j"]}, {}, {"j/v.h": TWO}),
    "response file": ({"c_flags": ["@flags"]}, {"flags": SEARCH}, {"i/v.h": TWO}),
    "CPATH": ({"env": {"CPATH": "i:j"}}, {}, {"i/v.h": TWO}),
    "nested response file": (
        {"c_flags": ["@outer"]},
        {"outer": "@inner", "inner": "-Ij", "k/v.h": TWO},
        {"inner": "-Ik"},
    ),
    "__has_include of a macro": (
        {"include_dirs": ["j"], "defines": ['H="late.h"']},
        {"j/v.h": "#if __has_include(H)\n#define V 2\n#else\n#define V 1\n#endif"},
        {"j/late.h": ""},
    ),
    "specs": ({"c_flags": ["-specs=my.specs"]}, {"my.specs": "*cpp:\n+ -Ij\n\n"}, {"j/v.h": TWO}),
    "a folder becomes a header": ({"include_dirs": ["i", "j"]}, {"i/v.h/empty": ""}, {"i/v.h": TWO}),
}


def build_then_change(project, keys, change, tag="cpu", engine="bwrap"):
    project.recipe({tag: {**keys, "env": {"SALT": project.salt, **keys.get("env", {})}}})
    project.build("--core", tag, engine=engine)
    assert "from the cache" in project.build("--core", tag, engine=engine).err
    assert project.answer(tag) == 1
    for name in change:
        shutil.rmtree(project.root / name, ignore_errors=True)
    project.write(change)
    project.assemble(status=4)
    project.build("--core", tag, engine=engine)
    assert project.answer(tag) == 2


@pytest.mark.parametrize("case", CASES)
def test_what_no_list_of_headers_names(project, case):
    keys, files, change = CASES[case]
    project.write({"csrc/answer.c": INCLUDES_V, "j/v.h": ONE, "i/unrelated.h": "", **files})
    build_then_change(project, keys, change)


@pytest.mark.parametrize("engine", ["docker", "podman", "host"])
def test_every_engine_traces(project, engine):
    if engine != "host":
        need_engine(engine)
    keys, files, change = CASES["response file"]
    project.write({"csrc/answer.c": INCLUDES_V, "j/v.h": ONE, **files})
    build_then_change(project, keys, change, engine=engine)


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        (["-Xcompiler=-MMD", "-isystem", "j"], {"j/v.h": TWO}),
        (["--options-file", "options"], {"i/v.h": TWO}),
        (["--options-file", "outer"], {"options": "-Ik"}),
    ],
)
def test_the_same_through_nvcc(project, flags, change):
    source = '#include <v.h>\n__global__ void k() {}\nextern "C" int answer() { if (getenv("X")) k<<<1, 1>>>(); return V; }'
    project.write(
        {"gpu/a.cu": source, "j/v.h": ONE, "k/v.h": TWO, "options": SEARCH, "outer": "--options-file options"}
    )
    keys = {"cuda": "13.0", "archs": "9.0", "sources": ["gpu/a.cu"], "nvcc_flags": flags}
    build_then_change(project, keys, change, tag="cu13")


@pytest.mark.parametrize("change", ["delete", "add", "swap"])
def test_sources_that_change_under_the_compiler(project, change):
    """The assembler waits, so the change comes after the headers were read and before the step ends."""
    project.write({"csrc/answer.c": INCLUDES_V, "j/v.h": ONE, "i/unrelated.h": "", "k/v.h": TWO})
    script(project.root / "slow", f'[ "${{1##*/}}" != as ] || sh -c "sleep 1.5; : {project.salt}"\nexec "$@"')
    project.recipe({"cpu": {"include_dirs": ["i", "j", "k"], "c_flags": ["-wrapper", "./slow"]}})
    command = [RELCTL, "build", "--engine", "bwrap", "--core", "cpu"]
    child = subprocess.Popen(command, cwd=project.root, env=environment(), stderr=subprocess.PIPE, text=True)
    wait_until(lambda: processes_with(f"sleep 1.5; : {project.salt}"))
    if change == "delete":
        (project.root / "j/v.h").unlink()
    elif change == "add":
        project.write({"i/v.h": TWO})
    else:
        (project.root / "j").rename(project.root / "old")
        (project.root / "k").rename(project.root / "j")
    assert "changed while it was being built" in child.communicate()[1]
    assert child.returncode == 3
    project.build("--core", "cpu")
    assert project.answer() == 2


def test_a_command_with_the_network_is_never_cached(project):
    project.recipe({"cpu": BUILD_LIBRARY})
    project.build("--core", "cpu")
    project.recipe({"cpu": {**BUILD_LIBRARY, "network": True}})
    assert "differs in network" in project.assemble(status=4).out
    for _ in range(2):
        assert "`network: true` is never cached" in project.build("--core", "cpu").err


def test_the_hosts_own_headers_count(project, tmp_path):
    project.write({"csrc/answer.c": INCLUDES_V, "../i/unrelated.h": "", "../j/v.h": ONE})
    variables = {"CPATH": f"{tmp_path}/i:{tmp_path}/j"}
    for answer in (1, 2):
        project.build("--core", "cpu", engine="host", env=variables)
        assert project.answer() == answer
        project.write({"../i/v.h": TWO})


@pytest.mark.parametrize(
    ("keys", "words", "status"),
    [
        ({"c_flags": ["-march=native"]}, "depends on the machine", 1),
        ({"defines": ["WHEN=__TIMESTAMP__"]}, "time of a file", 0),
    ],
)
def test_what_comes_from_no_file_is_not_cached(project, keys, words, status):
    project.recipe({"cpu": keys})
    for _ in range(2):
        assert words in project.build("--core", "cpu", status=status).err


def test_where_tracing_is_not_allowed_nothing_is_cached(project, tmp_path):
    """A process has one tracer at most, so under another, relctl's own cannot attach."""
    tracer = tmp_path / "trace"
    subprocess.run(["gcc", ROOT / "containers/trace.c", "-o", tracer], check=True)
    command = [tracer, tmp_path / "log", RELCTL, "build", "--engine", "bwrap", "--core", "cpu"]
    done = subprocess.run(command, cwd=project.root, env=environment(), capture_output=True, text=True)
    assert (done.returncode, "could not be traced" in done.stderr) == (0, True), done.stderr
    project.assemble()
    project.write({"any.h": ""})
    project.assemble(status=4)
    assert "compiling, because nothing is cached" in project.build("--core", "cpu").err


class RandomTree:
    """Three sources that take their values from whichever headers the flags and the tree lead to."""

    FOLDERS = ("a", "b", "c", "csrc")

    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.flags, self.variables = ["@outer"], {}
        project.write({"outer": "@inner", "inner": "", "data.bin": b"\1"})
        for name in "xyz":
            project.write({f"last/{name}.h": f"#define {name.upper()} 0\n"})
        project.write(
            {
                "csrc/answer.c": '#include "x.h"\n#include <y.h>\nint answer(void) { return X * 1000 + Y; }',
                "csrc/probe.c": "#define H <maybe.h>\n#include <z.h>\n#if __has_include(H)\nint found = Z + 1;\n#endif\nint z = Z;",
                "csrc/data.c": 'asm(".data\\n.incbin \\"data.bin\\"");',
            }
        )

    def search_flags(self):
        folders = self.random.sample(self.FOLDERS[:3], self.random.randint(0, 3))
        return [self.random.choice(["-I", "-isystem", "-iquote", "-idirafter"]) + each for each in folders]

    def edit(self):
        pick, root = self.random.choice, self.project.root
        name = pick(["x", "y", "z", "maybe"])
        header = root / pick(self.FOLDERS) / f"{name}.h"
        present = sorted(path for folder in self.FOLDERS for path in root.glob(f"{folder}/*.h"))
        kind = pick(
            ["write", "write", "write", "delete", "link", "swap", "response", "flags", "CPATH", "data"]
        )
        if kind == "write":
            header.unlink(missing_ok=True)
            self.project.write({header: f"#define {name.upper()} {self.random.randint(1, 9)}\n"})
        elif kind == "delete" and present:
            pick(present).unlink()
        elif kind == "link" and name != "maybe":
            header.parent.mkdir(exist_ok=True)
            header.unlink(missing_ok=True)
            header.symlink_to(f"../last/{name}.h")
        elif kind == "swap":
            first, second = (root / each for each in self.random.sample(self.FOLDERS[:3], 2))
            for source, target in ((first, root / "spare"), (second, first), (root / "spare", second)):
                if source.exists():
                    source.rename(target)
        elif kind == "response":
            self.project.write({"inner": " ".join(self.search_flags())})
        elif kind == "flags":
            self.flags = ["@outer", *self.search_flags(), *pick([[], ["-MMD"], ["-O1"]])]
        elif kind == "CPATH":
            self.variables = {"CPATH": ":".join(self.random.sample(self.FOLDERS[:3], 2))}
        else:
            self.project.write({"data.bin": self.random.randbytes(1)})
        keys = {
            "c_flags": [*self.flags, "-idirafter", "last"],
            "env": {"SALT": self.project.salt, **self.variables},
        }
        self.project.recipe({"cpu": {"sources": ["csrc/*.c"], **keys}})
        return kind


@pytest.mark.parametrize(
    "seed", [0, pytest.param(1, marks=pytest.mark.heavy), pytest.param(2, marks=pytest.mark.heavy)]
)
def test_after_random_edits_the_cached_build_equals_a_clean_one(project, seed):
    tree, edits, hits = RandomTree(project, seed), [], 0
    for _ in range(20):
        edits.append(tree.edit())
        hits += "csrc/data.c (" not in project.build("--core", "cpu").err
        cached = digest(project.core())
        project.build("--core", "cpu", "--no-cache")
        assert digest(project.core()) == cached, edits
    assert hits > 0


def test_a_core_that_times_out_gives_back_only_its_own_slots(project):
    project.write({f"csrc/{name}.c": f"int {name};" for name in "abcdefgh"} | {"hang/z.c": ""})
    script(
        project.root / "slow", 'echo start $(date +%s%N) >&2; sleep .4; echo end $(date +%s%N) >&2; exec "$@"'
    )
    script(project.root / "forever", "sleep 600")
    project.recipe(
        {
            "stuck": {"sources": ["hang/z.c"], "c_flags": ["-wrapper", "./forever"], "timeout": "1s"},
            "busy": {"c_flags": ["-wrapper", "./slow"]},
            "busier": {"c_flags": ["-wrapper", "./slow", "-O1"]},
        }
    )
    lines = project.build("--jobs", "2", status=3).err.splitlines()
    events = sorted(
        (int(line.split()[2]), line.split()[1]) for line in lines if ": start " in line or ": end " in line
    )
    running = [0]
    for _, event in events:
        running.append(running[-1] + (1 if event == "start" else -1))
    assert max(running) == 2
