"""Kernels that only trap or return. On an H200, the traps here gave error 719 and the assertions 710."""

import pytest
from support import check, in_builder, write

EVERY_KIND = {
    "works": "*x = 1;",
    "checks": "assert(*x > 0);",
    "waits": "for (long start = clock64(); clock64() < start + 99;) {}",
    "traps": "__trap();",
    "asserts": "assert(0);",
    "tells": 'if (threadIdx.x == 0) printf("not for %d", __CUDA_ARCH__); __trap();',
    "stores": "assert(0); *x = 1;",
    "bounded": "if (blockIdx.x * blockDim.x + threadIdx.x > 9) return; __trap();",
    "returns": "",
    "prints": 'printf("not for this GPU");',
}


def kernel(name, works_if="1", otherwise="__trap();"):
    return f"__global__ void {name}(float* x) {{\n#if {works_if}\n*x = 1;\n#elif __CUDA_ARCH__\n{otherwise}\n#endif\n}}\n"


@pytest.fixture
def library(builder, tmp_path):
    def build(source, targets, *flags):
        write(tmp_path, {"k.cu": "#include <cassert>\n#include <cstdio>\n" + source})
        gencode = [f"-gencode=arch=compute_{each.replace(':', ',code=')}" for each in targets.split()]
        in_builder(
            builder("13.0"),
            tmp_path,
            "nvcc",
            "-shared",
            "-Xcompiler=-fPIC",
            *gencode,
            *flags,
            "k.cu",
            "-o",
            "libk.so",
        )
        return tmp_path / "libk.so"

    return build


def fit(result, gpu):
    found = result.artifact["binaries"][0]["gpus"][gpu]
    return found["grade"], {name.partition("(")[0] for name in found.get("kernels_left_out", [])}


def test_each_kind_of_body_in_machine_code_and_in_ptx(library):
    source = "".join(kernel(name, "__CUDA_ARCH__ == 890", body) for name, body in EVERY_KIND.items())
    source += "__global__ void empty_everywhere() {}"
    built = library(source, "75:sm_75 80:compute_80 89:sm_89 90:sm_90 120:sm_120", "-lineinfo")
    result = check(built, "--gpu", "L4")
    assert (result.rules(), fit(result, "8.9")[1]) == (set(), set())
    for gpu in ("7.5", "8.0", "9.0", "12.0"):
        assert fit(result, gpu) == (
            "D",
            {"traps", "asserts", "tells", "stores", "bounded", "returns", "prints"},
        ), gpu
    assert check(built, "--gpu", "A100").rules() == {"gpu-coverage"}
    assert "it was compiled for T4" in check(built).findings("warning", "gpu-coverage")[0]["message"]


def test_a_kernel_for_sm90a_that_was_compiled_for_sm90(library):
    source = kernel("twice", "defined(__CUDA_ARCH_FEAT_SM90_ALL)") + "__global__ void empty() {}"
    result = check(library(source, "90:sm_90 90:compute_90"), "--gpu", "H100")
    (finding,) = result.findings("error", "gpu-coverage")
    assert (fit(result, "9.0"), "build for 9.0a" in finding["hint"]) == (("F", {"twice"}), True)
    assert check(library(source, "90a:sm_90a"), "--gpu", "H100").rules() == set()


ASKS = "int ask() { int major; cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0); return major; }"
TEMPLATE = """template <int Size> __global__ void tile(float* x) { if (Size > 128) __trap(); *x = Size; }
    void launch(float* x) { tile<64><<<1, 1>>>(x); tile<256><<<1, 1>>>(x); }"""
LATE = "__CUDA_ARCH__ >= 900"


@pytest.mark.parametrize(
    ("source", "is_picked"),
    [
        (kernel("any") + kernel("fast", LATE), False),
        (kernel("any") + kernel("fast", LATE) + ASKS, True),
        (kernel("any") + kernel("fast_sm90", LATE), True),
        (kernel("slow", "__CUDA_ARCH__ < 900") + kernel("fast", LATE), True),
        (kernel("any") + kernel("fast_sm80", LATE) + ASKS, False),
        (kernel("fast_sm90", LATE) + ASKS, False),
        (TEMPLATE, True),
    ],
    ids=["no-sign", "asks", "named", "counterpart", "named-for-this-gpu", "nothing-works", "instance"],
)
def test_a_library_that_picks_by_gpu_is_told_from_a_broken_one(library, source, is_picked):
    result = check(library(source, "80:sm_80 90:sm_90", "-cudart=shared"), "--gpu", "A100")
    assert result.rules() == (set() if is_picked else {"gpu-coverage"})
    assert (
        any("launches only kernels that work on the GPU" in each for each in result.artifact["notes"])
        == is_picked
    )


def test_ptx_with_the_line_ends_of_windows(library):
    built = library(kernel("late", LATE), "80:compute_80", "--no-compress")
    content = built.read_bytes()
    end = content.index(b"\n}\n", content.index(b"trap;"))
    assert content[end - 1 : end + 4] == b"\n\n}\n\n"
    built.write_bytes(content[: end - 1] + b"\r\n}\r\n" + content[end + 4 :])
    assert check(built, "--gpu", "A100").rules() == {"gpu-coverage"}
