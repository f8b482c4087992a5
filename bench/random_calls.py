"""Random compiler calls, to compare what relctl gives for each with what the plain compiler gives.

A call is one choice for each of many aspects: a flag, a macro, a header, a variable. Each call of a walk differs
from the one before in a single aspect, so the cache always holds a result that is nearly right.
"""

import json
import random
import shlex
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.tools import write

Choices = dict[str, str]

COMMON = {
    "optimisation": ["-O0", "-O2"],
    "debugging": ["", "-g"],
    "macro": ["-DPACK=1", "-DPACK=8"],
    "search path": [
        "-Ifirst -Isecond",
        "-Isecond -Ifirst",
        "-Ifirst -isystem second",
        "-Ispare -Ifirst -Isecond",
        "-Iabsent -Ifirst -Isecond",
    ],
    "depfile": ["", "-MD -MF deps", "-MMD -MP -MF deps", "-MD -MF deps -MT 'unit.o deps'"],
    "object": ["unit.o", "out/1.o", "out/2.o"],
    "pragma": ["", "#pragma pack(PACK)", "#pragma pack(2)", "#pragma GCC visibility push(hidden)"],
    "comment": ["", "// One more line.\n"],
    "header": ["1", "2", "3"],
    "shadow": ["", "first/value.h", "spare/value.h", "value.h"],
    "optional header": ["", "second/extra.h"],
    "link": ["one", "two"],
    "blob": ["a", "b"],
    "folder": ["here", "there"],
    "variable": ["", "CPATH=more", "LC_ALL=C.UTF-8", "UNRELATED=1"],
    "time": ["1000000000", "1500000000"],
    "date": ['""', "__DATE__"],
}
HOST = {
    **COMMON,
    "warnings": ["", "-Wall", "-w"],
    "code": ["", "-fPIC", "-funsigned-char", "-ffast-math", "-frounding-math", "-include forced.h"],
    "pragma": [*COMMON["pragma"], '#pragma GCC optimize("fast-math")'],
    "redefinition": ["", "-DLIMIT=8"],
    "system folder": ["", "-isystem first", "-isystem spare", "-idirafter spare"],
    "Python": ["", "-Ipython3.12", "-Ipython3.13"],
    "Python's header": ["", "python3.12/extra.h", "python3.13/extra.h"],
}
DEVICE = {
    **COMMON,
    "debugging": ["", "-lineinfo"],
    "targets": ["-arch=sm_80", "-gencode=arch=compute_80,code=[sm_80,sm_86]", "-arch=sm_90"],
    "code": [
        "",
        "--use_fast_math",
        "-Xptxas=-v",
        "-maxrregcount=32",
        "-rdc=true",
        "-Xcompiler=-funsigned-char",
    ],
    "pragma": ["", "#pragma pack(2)", "#pragma nv_diag_suppress 177"],
    "variable": ["", "CPATH=more", "NVCC_APPEND_FLAGS=-DMORE=5"],
}

# Each of these is tried for one call. Most make it fail, write another file, or run whole.
ODD_FOR_HOST = [
    "-Werror -DLIMIT=8",
    "-DBROKEN",
    "-save-temps",
    "-fstack-usage",
    "-gsplit-dwarf -g",
    "@options",
    "-v -o /absent/unit.o",
    "-H",
    "-S",
    "-Wp,-MD,other-deps",
    "-fdiagnostics-color=always -Wall",
    "-ffile-prefix-map=/tmp=/moved -g",
    "-march=native",
]
ODD_FOR_DEVICE = [
    "-DBROKEN",
    "--keep",
    "--options-file options",
    "-std=c++20 -std=c++17",
    "-Xcompiler=-fstack-usage",
    "-Werror all-warnings",
    "-t2 -gencode=arch=compute_86,code=sm_86",
    "-G",
]

SOURCE = """{comment}#include "value.h"
#include <choice/linked.h>
#if __has_include(<extra.h>)
#include <extra.h>
#endif
#if __has_include(<more.h>)
#include <more.h>
#endif
#ifndef MORE
#define MORE 0
#endif
#ifdef BROKEN
int broken = missing;
#endif
{pragma}
#define LIMIT 4
struct Mixed {{ char small; long large; }};
__asm__(".section .rodata\\n.incbin \\"blob\\"\\n.text");
const char* built_{salt} = {date};
int line = __LINE__;
#ifdef __FAST_MATH__
int is_fast = 1;
#endif
float answer(char letter, float number) {{ return letter + number / (VALUE + LINKED + MORE + sizeof(struct Mixed)); }}
#ifdef __CUDACC__
__global__ void kernel_{salt}(float* out) {{ int unused; *out = sinf(*out) / (VALUE + LINKED + MORE + PACK + sizeof(Mixed)); }}
#endif
"""

# It masks what no two plain runs agree on, times and the names of temporary files, and the compiler's own path.
RUNNER = r"""
for call in calls/*; do
    for way in plain cold warm; do
        rm -rf /tmp/here /tmp/there
        cp -a "$call/files" "/tmp/$(cat "$call/folder")"
        (
            script=$PWD/$call/run
            cd "/tmp/$(cat "$call/folder")"
            if [ $way = plain ]; then unset RELCTL_CALLS LD_PRELOAD; fi
            status=0
            sh "$script" >/tmp/printed 2>/tmp/warned </dev/null || status=$?
            echo "status $status"
            sed 's/^/printed: /' /tmp/printed
            sed -e 's/^/warned: /' -e '/Compile time = \|COLLECT_GCC=/d' -e 's|/tmp/cc[[:alnum:]]*|TEMPORARY|g' /tmp/warned
            if [ -e unit.cu ]; then find . -name '*.o' -exec objcopy -w -N 'tmpxft*' -N '*.cudafe1.cpp' {} ';'; fi
            if [ -e unit.cu ]; then find . -name '*.su' -exec sed -i /tmpxft/d {} +; fi
            find . -type f -exec sha256sum {} + | sed -E 's/^.*tmpxft_.*(\.[a-z]+)$/TEMPORARY\1/' | sort -k2
        ) >"results/${call#calls/}.$way"
    done
done
# A core must have a library, and with `cuda` a kernel.
echo '__global__ void kernel() {}' >kernel.cu
if [ -n "$RELCTL_GENCODE" ]; then nvcc $RELCTL_GENCODE -shared -Xcompiler=-fPIC kernel.cu -o results/libdemo.so; fi
[ -e results/libdemo.so ] || $CC -shared -xc /dev/null -o results/libdemo.so
"""


@dataclass
class Compiler:
    command: str
    source: str
    aspects: dict[str, list[str]]
    odd_flags: list[str]
    keys: dict[str, object]  # Of the recipe.


def nvcc(cuda: str, seed: str) -> Compiler:
    return Compiler(f"nvcc {seed}", "unit.cu", DEVICE, ODD_FOR_DEVICE, {"cuda": cuda, "archs": "9.0"})


COMPILERS = {
    "gcc": Compiler("gcc", "unit.c", HOST, ODD_FOR_HOST, {}),
    "g++": Compiler("g++", "unit.cpp", HOST, ODD_FOR_HOST, {}),
    "clang": Compiler("clang++", "unit.cpp", HOST, ODD_FOR_HOST, {"packages": ["clangxx=22"]}),
    # relctl gives nvcc a seed where the call has none, so the plain one needs it too.
    "nvcc 13": nvcc("13.0", "--frandom-seed=fixed"),
    "nvcc 12": nvcc("12.6", ""),
}

# The calls that `./dev test` makes, with seed 1.
QUICK = {"gcc": 150, "clang": 50, "nvcc 13": 22}


def walk(compiler: Compiler, seed: int) -> Iterator[Choices]:
    chance = random.Random(seed)
    choices = {aspect: chance.choice(options) for aspect, options in compiler.aspects.items()}
    odd_flags = chance.sample(compiler.odd_flags, len(compiler.odd_flags))
    while True:
        for aspect in chance.sample(sorted(choices), len(choices)):
            choices[aspect] = chance.choice(
                [each for each in compiler.aspects[aspect] if each != choices[aspect]]
            )
            yield dict(choices)
            if chance.random() < 0.2:
                odd_flags.append(odd_flags.pop(0))
                yield {**choices, "odd": odd_flags[-1]}


def command_of(compiler: Compiler, choices: Choices) -> str:
    aspects = ["optimisation", "debugging", "targets", "warnings", "code", "macro", "redefinition"]
    aspects += ["search path", "system folder", "Python", "depfile", "odd"]
    flags = [choices.get(each, "") for each in aspects]
    start = f"SOURCE_DATE_EPOCH={choices['time']} {choices['variable']} {compiler.command}"
    return shlex.join(shlex.split(f"{start} {' '.join(flags)} -c {compiler.source} -o {choices['object']}"))


def write_call(folder: Path, compiler: Compiler, choices: Choices, salt: str) -> None:
    files = {
        compiler.source: SOURCE.format(salt=salt, **choices),
        "second/value.h": f"#define VALUE {choices['header']}\nstatic int unused_in_header;\n",
        "first/one/linked.h": "#define LINKED 10\nstatic int unused_in_link;\n",
        "first/two/linked.h": "#define LINKED 20\nstatic int unused_in_link;\n",
        "more/more.h": "#define MORE 100\n",
        "forced.h": "int forced;\n",
        "options": f"-DMORE={choices['header']}\n",
        "blob": choices["blob"],
        "python3.12/patchlevel.h": "int minor_version = 12;\n",
        "python3.13/patchlevel.h": "int minor_version = 13;\n",
        "spare/empty": "",
        "out/empty": "",
    }
    if choices["shadow"]:
        files[choices["shadow"]] = "#define VALUE 7\n"
    if choices["optional header"]:
        files[choices["optional header"]] = "int extra;\n"
    if choices.get("Python's header"):
        files[choices["Python's header"]] = '#include "patchlevel.h"\n'
    write(folder / "files", files)
    (folder / "files/first/choice").symlink_to(choices["link"])
    write(folder, {"folder": choices["folder"], "run": command_of(compiler, choices)})


def write_project(root: Path, name: str, seed: int, count: int) -> None:
    """Its one core, `calls`, makes each call three times: plain, and through relctl cold and warm."""
    compiler, salt = COMPILERS[name], uuid.uuid4().hex
    for number, choices in zip(range(count), walk(compiler, seed), strict=False):
        write_call(root / f"calls/{number:04}", compiler, choices, salt)
    core = {
        "command": "mkdir results && sh -e run.sh",
        "outputs": ["results"],
        "dest": "demo",
        **compiler.keys,
    }
    recipe = {"version": 1, "cores": {"calls": core}}
    write(root, {"run.sh": RUNNER, "release.yaml": json.dumps(recipe)})


def differences(root: Path) -> list[str]:
    found = []
    for call in sorted((root / "calls").iterdir()):
        plain, cold, warm = (
            (root / f".relctl/cores/calls/results/{call.name}.{way}").read_text().splitlines()
            for way in ("plain", "cold", "warm")
        )
        for way, ours in ("cold", cold), ("warm", warm):
            if ours != plain:
                lines = [f"  {'-' if line in plain else '+'} {line}" for line in sorted({*plain} ^ {*ours})]
                found.append("\n".join([f"{call.name}, {way}: {(call / 'run').read_text()}", *lines]))
    return found
