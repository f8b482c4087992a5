"""HIP libraries and Windows DLLs, which clang and lld make with none of ROCm's or Microsoft's files."""

import struct
import tempfile
from pathlib import Path

from artifacts import make_library
from support import run, write

HIP_PRELUDE = """
struct dim3 { unsigned x, y, z; dim3(unsigned a = 1) : x(a), y(1), z(1) {} };
extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long = 0, void* = 0);
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
#define __global__ __attribute__((global))
"""
HIP_RUNTIME = "__hipPushCallConfiguration __hipPopCallConfiguration __hipRegisterFatBinary __hipUnregisterFatBinary __hipRegisterFunction hipLaunchKernel"


def hip_library(folder, *units, flags=(), source="__global__ void fill{}(int* out) {{ *out = 1; }}"):
    """Each unit is the targets of one source file."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    stubs = "".join(f"void {name}(void) {{}}" for name in HIP_RUNTIME.split())
    runtime = make_library(folder / "libamdhip64.so.7", stubs, ["-Wl,-soname,libamdhip64.so.7"])
    for index, targets in enumerate(units):
        write(folder, {f"{index}.hip": HIP_PRELUDE + source.format(index)})
        archs = [f"--offload-arch={each}" for each in targets.split()]
        options = [
            "-nogpuinc",
            "-nogpulib",
            "-fhip-new-launch-api",
            "--no-offload-new-driver",
            "-fPIC",
            "-O1",
        ]
        run("clang++", "-x", "hip", *options, *archs, *flags, "-c", f"{index}.hip", cwd=folder)
    run("gcc", "-shared", "-s", *sorted(folder.glob("*.o")), runtime, "-o", folder / "libkernels.so")
    run("patchelf", "--remove-rpath", folder / "libkernels.so")
    return folder / "libkernels.so"


def hip_section(library):
    run("objcopy", "-O", "binary", "--only-section=.hip_fatbin", library, library.with_name("section"))
    return library.with_name("section").read_bytes()


def make_dll(folder, name, exports=("own",), imports=None, delayed=(), machine="x86_64", linker=None):
    """`imports` has the functions that it takes from each DLL."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    wanted = [each for functions in (imports or {}).values() for each in functions]
    source = "".join(f"__declspec(dllimport) void {each}(void);\n" for each in wanted)
    source += "".join(f"__declspec(dllexport) void {each}(void) {{}}\n" for each in exports)
    source += f"void __delayLoadHelper2(void) {{ {''.join(f'{each}();' for each in wanted)} }}\n"
    write(folder, {"unit.c": source})
    run("clang", f"--target={machine}-pc-windows-msvc", "-c", "unit.c", "-o", "unit.obj", cwd=folder)
    flags = ["/machine:" + {"x86_64": "x64", "aarch64": "arm64"}[machine]]
    libraries = []
    for index, (dll, functions) in enumerate((imports or {}).items()):
        write(folder, {"lib.def": f"LIBRARY {dll}\nEXPORTS\n" + "\n".join(functions)})
        libraries.append(f"{index}.lib")
        run("lld-link", "/lib", *flags, "/def:lib.def", f"/out:{index}.lib", cwd=folder)
    flags += ["/dll", "/noentry", "/nodefaultlib", "/opt:noref", *(f"/delayload:{each}" for each in delayed)]
    run("lld-link", *flags, "unit.obj", *libraries, f"/out:{name}", cwd=folder)
    content = bytearray((folder / name).read_bytes())
    if linker:
        struct.pack_into("BB", content, struct.unpack_from("<I", content, 0x3C)[0] + 26, *linker)
    return bytes(content)
