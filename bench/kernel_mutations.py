"""Changes to a kernel, one at a time, each compiled by relctl and by plain nvcc.

All go through one cache, so a change that the key of device code overlooks gets the PTX of an earlier one.
Every header also has other unused code and line numbers than the last, as another torch would.
"""

import json
import re
import tarfile
import uuid
from dataclasses import dataclass
from pathlib import Path

from bench.small_torch import PADDING, make_index
from bench.tools import run, write

# Each word that starts with @ is a macro, which a mutation defines.
CODE = """
@BEFORE
struct @STRUCT Pair { @MEMBER float x; @FIELD y; };
@AFTER
struct Big { float values[24]; };
enum Mode @ENUM_BASE { slow, fast = @ENUMERATOR };
typedef float @TYPEDEF Real;
@VARIABLE int table[4] = {1, 2, @INITIALISER, 4};
@UNUSED
constexpr int steps = @CONSTEXPR;
@CALLEE __noinline__ __device__ int* find(int* list, int n) { while (*list != n) ++list; return list; }
@GETTER __noinline__ __device__ int peek(const int* list) { return list[*list]; }
@FUNCTION __device__ float total(const Real* @PARAMETER in, float* @PARAMETER out, int n) {
    float sum = 0;
    @LOOP
    for (@INDEX i = 0; i < n; ++i) { out[i] = in[i] * @FLOAT; sum += in[i]; }
    return sum;
}
template <int size> @TEMPLATE
__global__ void @KERNEL kernel(float* @POINTER out, const float* @POINTER in, Pair* pairs, int* list,
                               const @ARGUMENT Big big, int n) {
    @SHARED __shared__ float tile[@TILE];
    @LOCAL float kept = in[0];
    @STATEMENT
    tile[threadIdx.x % 8] = big.values[n];
    __syncthreads();
    if (@CONDITION) @BRANCH { out[1] = total(in, out + 4, n) + total(in, out + 9, steps); }
    pairs[n] = pairs[n + 1];
    out[2] = tile[n % 4] + in[0] + kept + table[2] + table[n] + n / 16 + sizeof(Mode) * fast + (n << 30 >> 30);
    out[3] = (find(list, n) ? peek(list) + peek(list) : 0) + @EXPRESSION;
    printf(@TEXT, size);
}
template __global__ void kernel<@INSTANCE>(float* @POINTER, const float* @POINTER, Pair*, int*, const @ARGUMENT Big, int);
"""


def attributes(names: str) -> list[str]:
    return [f"__attribute__(({name}))" for name in names.split()]


def pragmas(*texts: str) -> list[str]:
    return [f'_Pragma("{text}")' for text in texts]


# The first value of each is the usual one.
VALUES = {
    "POINTER": ["", "__restrict__"],
    "PARAMETER": ["", "__restrict__"],
    "ARGUMENT": ["", "__grid_constant__"],
    "KERNEL": [
        *["", "__launch_bounds__(64)", "__launch_bounds__(64, 2)", "__launch_bounds__(64, 2, 4)"],
        *["__maxnreg__(32)", "__cluster_dims__(2, 1, 1)", "__block_size__((64, 1, 1))"],
    ],
    "TEMPLATE": ["", "static", *attributes('flatten cold visibility("default") optimize("O0")')],
    "FUNCTION": [
        *[
            "",
            "__noinline__",
            "__forceinline__",
            "__inline_hint__",
            "inline",
            "inline __attribute__((hot))",
            "static",
            "__host__",
        ],
        *[
            "__noinline__ __local_maxnreg__(24)",
            *attributes("used cold hot weak nothrow aligned(64) nonnull"),
        ],
    ],
    "CALLEE": ["", *attributes("returns_nonnull malloc assume_aligned(16) noreturn alloc_size(2)")],
    "GETTER": [
        "",
        "__nv_pure__",
        "[[gnu::const]]",
        *attributes("pure const"),
        *pragmas("nv_abi preserve_n_data(8)"),
    ],
    "LOOP": [
        "",
        *pragmas("unroll", "unroll 1", "unroll 2", "unroll 8", "nounroll", "GCC ivdep", "GCC unroll 2"),
    ],
    "INDEX": ["int", "unsigned", "long"],
    "FLOAT": ["0.1f", "0.10000001f", "0.1", "-0.0f", "0.0f"],
    "BEFORE": ["", *pragmas("pack(1)", "pack(2)", "GCC visibility push(hidden)", "STDC FP_CONTRACT OFF")],
    "AFTER": ["", 'ON_DEVICE(asm(".global .u32 by_hand;");)'],
    "STRUCT": ["", "__align__(8)", "alignas(16)", *attributes("packed may_alias")],
    "MEMBER": ["", "volatile", "mutable", "alignas(8)"],
    "FIELD": ["float", "int", "short"],
    "ENUM_BASE": ["", ": char"],
    "ENUMERATOR": ["1", "2"],
    "TYPEDEF": ["", "volatile", *attributes("aligned(1) aligned(16) may_alias")],
    "VARIABLE": [
        *["__device__", "__constant__", "__device__ const", "__device__ constexpr", "__device__ volatile"],
        *["__managed__", "static __device__", "__device__ __align__(16)"],
    ],
    "INITIALISER": ["3", "5"],
    "UNUSED": [
        *["", "__device__ int spare = 1;", "__device__ int spare = 2;", "__constant__ int spare = 1;"],
        *["static __device__ const int spare = 1;", "__device__ int spare() { return 1; }"],
        *["__device__ int spare() { return 2; }", "__global__ void spare() {}"],
    ],
    "CONSTEXPR": ["3", "4"],
    "SHARED": ["", "__align__(16)", "volatile"],
    "TILE": ["8", "9"],
    "LOCAL": ["", "volatile", "const"],
    "STATEMENT": [
        *["", "__builtin_assume(n > 0);", "__builtin_assume(n > 8);", "[[assume(n > 0)]];"],
        *["if (n < 0) __builtin_unreachable();", "__builtin_assume(__isGlobal(list));", "assert(n > 0);"],
        *[f"pairs = (Pair*)__builtin_assume_aligned(pairs, {size});" for size in (4, 16)],
        *['asm("" ::: "memory");', 'asm volatile("");', 'asm("" : "+r"(n));', 'asm volatile("" : "+r"(n));'],
    ],
    "CONDITION": ["n > 7", "__builtin_expect(n > 7, 0)", "__builtin_expect(n > 7, 1)"],
    "BRANCH": ["", "[[likely]]", "[[unlikely]]"],
    "EXPRESSION": [
        "0",
        "__ldg(in)",
        "__ldcs(in)",
        "sinf(kept)",
        "__sinf(kept)",
        "__cplusplus",
        "__builtin_LINE()",
    ],
    "TEXT": ['"%d"', '"%d "'],
    "INSTANCE": ["1", "2"],
}

Mutation = tuple[str, str]
NO_CHANGE: Mutation = ("", "")
ALL = [(name, value) for name, values in VALUES.items() for value in values[1:]]
# Each escapes a part of the key.
QUICK = [
    ("POINTER", "__restrict__"),
    ("ARGUMENT", "__grid_constant__"),
    ("KERNEL", "__maxnreg__(32)"),
    ("LOOP", '_Pragma("unroll 1")'),
    ("STATEMENT", "__builtin_assume(n > 0);"),
    ("FUNCTION", "__forceinline__"),
    ("FUNCTION", "inline __attribute__((hot))"),
    ("BRANCH", "[[unlikely]]"),
    ("UNUSED", "__device__ int spare = 1;"),
    ("UNUSED", "__device__ int spare = 2;"),
]

FLAGS = [
    "-rdc=true -fmad=false -maxrregcount=64 -w",
    "",
    "-lineinfo --use_fast_math --expt-relaxed-constexpr --extended-lambda",
]

# The special functions of <cmath> would be a third of each parse.
QUICKER = "-D_GLIBCXX_BITS_SPECFUN_H"

RUNNER = """
mkdir -p results /tmp/site-packages
for header in headers/*; do
    name=results/${header#headers/}
    cp $header /tmp/site-packages/dependency.h
    call="nvcc $FLAGS $(sed -n '1s|^//||p' $header) -I/tmp/site-packages unit.cu"
    (unset RELCTL_CALLS; $call -fatbin -o $name.plain 2>/dev/null) &
    $call -c -o $name.ours 2>/dev/null || :
    wait
done
python -m tarfile -c results.tar results
echo '__global__ void kernel() {}' >kernel.cu
nvcc $RELCTL_GENCODE -shared -Xcompiler=-fPIC kernel.cu -o libdemo.so
"""


@dataclass
class Setting:
    cuda: str
    archs: list[int]
    flags: str
    is_in_header: bool  # Otherwise the code is the project's, and the header has only the macros.


def header_text(number: int, mutation: Mutation, setting: Setting) -> str:
    values = {name: choices[0] for name, choices in VALUES.items()} | dict([mutation] if mutation[0] else [])
    lines = [f"//-std=c++{20 if number % 2 else 17}", "#include <cassert>", "#include <cstdio>"]
    lines += ["#ifdef __CUDA_ARCH__", "#define ON_DEVICE(x) x", "#else", "#define ON_DEVICE(x)", "#endif"]
    for each in range(number % 5):
        lines.append(
            f'struct Unused{each} {{ virtual ~Unused{each}() {{ assert(!"{each}"); }} }} unused{each};'
        )
    lines += [f"#define THE_{name} {value}" for name, value in values.items()]
    return "\n".join(lines) + (CODE.replace("@", "THE_") if setting.is_in_header else "\n")


def write_project(root: Path, setting: Setting, mutations: list[Mutation]) -> list[Mutation]:
    """Returns what each header holds. Two have no change, and the second of them must be shared."""
    steps = [NO_CHANGE, *mutations, NO_CHANGE]
    source = f"int first_{uuid.uuid4().hex} = 1;\n#include <dependency.h>\n{PADDING}"
    seed = "--frandom-seed=fixed" if tuple(map(int, setting.cuda.split("."))) >= (12, 9) else ""
    targets = " ".join(f"-gencode=arch=compute_{arch},code=compute_{arch}" for arch in setting.archs)
    core = {
        "command": "sh -e run.sh",
        "outputs": ["results.tar", "libdemo.so"],
        "dest": "demo",
        "archs": "9.0",
        "share_kernels": "unchecked",  # So that all are compared, and not only the cheapest.
        "env": {"FLAGS": f"{setting.flags} {seed} {targets} {QUICKER}"},
        "torch_index": make_index(root / "index" / setting.cuda, setting.cuda, {"2.11": {}}),
    }
    recipe = {
        "version": 1,
        "index": "other",
        "matrix": {"python": "3.12", "torch": "2.11", "cuda": setting.cuda},
        "defaults": core,
        "tables": {"toolkits": [{"cuda": setting.cuda, "shares_kernels": True}]},
    }
    write(
        root,
        {f"headers/{number:03}": header_text(number, each, setting) for number, each in enumerate(steps)},
    )
    write(
        root,
        {
            "unit.cu": source + ("" if setting.is_in_header else CODE.replace("@", "THE_")),
            "run.sh": RUNNER,
            "release.yaml": json.dumps(recipe),
        },
    )
    return steps


def comparable_ptx(file: Path) -> str | None:
    """As cuobjdump shows it, without what the manual says that relctl changes."""
    if not file.exists():
        return None
    modules = run("cuobjdump", "-ptx", file).out.split("Fatbin ptx code:")[1:]
    return "".join(comparable_module(module[module.index(".version") :]) for module in modules)


def comparable_module(ptx: str) -> str:
    files = dict(re.findall(r'\.file\s+(\d+) "([^"]*)"', ptx))

    def position(match: re.Match[str]) -> str:
        path = files[match[2]]
        return f"{match[1]} dependency" if "dependency" in path else f"{match[1]} {path} {match[3]}"

    numbers: dict[str, int] = {}
    ptx = re.sub(r"(\.loc|inlined_at)\s+(\d+) (\d+ \d+)", position, re.sub(r"\s*\.file\s.*", "", ptx))
    ptx = re.sub(r"\.loc dependency.*\n", "", ptx)
    variables = r"(?m)^\.global .*\n"
    names = r"\$str(\$\d+)?|__unnamed_\d+"
    code, listed = re.sub(variables, "", ptx), re.findall(variables, ptx)

    def number(name: re.Match[str]) -> str:
        return str(numbers.setdefault(name[0], len(numbers)))

    code, *listed = (re.sub(names, number, text) for text in [code, *listed])
    return code + "".join(sorted(listed))


@dataclass
class Outcome:
    compiled: int
    distinct: int
    wrong: list[Mutation]


def outcome_of(root: Path, steps: list[Mutation]) -> Outcome:
    with tarfile.open(next(root.glob(".relctl/cores/*/results.tar"))) as archive:
        archive.extractall(root, filter="data")
    plain, ours = (
        [comparable_ptx(root / f"results/{number:03}.{way}") for number in range(len(steps))]
        for way in ("plain", "ours")
    )
    compiled = [ptx for ptx in plain if ptx is not None]
    wrong = [step for step, one, other in zip(steps, plain, ours, strict=True) if one != other]
    return Outcome(len(compiled), len(set(compiled)), wrong)
