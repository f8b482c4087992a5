"""Seeds for the targets of native/fuzz.cpp. `./dev test` runs each seed once; `./dev fuzz` fuzzes from them."""

import gzip
import io
import json
import os
import re
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest
from artifacts import (
    concatenated_library,
    dll_of,
    library_needing,
    make_library,
    make_sdist,
    make_variant,
    make_wheel,
    members,
    variant_json,
)
from other_systems import hip_library, hip_section, make_dll
from support import DATA, ROOT, in_builder, relctl, run, write

SECONDS = os.environ.get("RELCTL_FUZZ_SECONDS")
BUILD = ROOT / ("build/fuzz" if SECONDS else "build")
# Without these, padding would take most of a library, and so most of the fuzzer's changes.
COMPACT = ["-Wl,-z,noseparate-code", "-Wl,-z,norelro", "-Wl,-z,max-page-size=16"]
METADATA = """\
Summary: A demo
Requires-Python: >=3.9, !=3.9.1.*
Requires-Dist: numpy[a,b] (>=1.2rc1,~=1.3) ; python_version < "3.12" and (extra == 'x' or os_name != "nt")
Requires-Dist: other @ https://example.org/other.whl
Provides-Extra: x
Dynamic: summary
License-Expression: (MIT OR GPL-2.0+) AND Apache-2.0 WITH LLVM-exception
License-File: LICENSE
Classifier: Environment :: GPU :: NVIDIA CUDA :: 12 :: 12.9
Project-URL: Home, https://example.org
Author-email: a@example.org
Description-Content-Type: text/markdown
"""


def zip_seeds(folder, cuda_library):
    wheel = make_wheel(folder, {"demo/data.json": b"{}" * 40})
    yield wheel.read_bytes()
    contents = members(wheel)
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.comment = b"comment"
        archive.mkdir("demo")
        for name, data in contents.items():
            with archive.open(name, "w", force_zip64=True) as member:
                member.write(data)
    yield wheel.read_bytes()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)  # Gives the ZIP64 end records.
        yield make_wheel(
            folder, {"demo/lib.so": library_needing(folder, "liba.so", flags=COMPACT)}
        ).read_bytes()
    yield subprocess.check_output(["bsdtar", "--format=zip", "-cf-", "versions.map"], cwd=folder)


def sdist_seeds(folder, cuda_library):
    yield gzip.decompress(make_sdist(folder, {"LICENSE": b"text", "é" * 80: b""}).read_bytes())[:5120]
    for form in (tarfile.GNU_FORMAT, tarfile.PAX_FORMAT):
        with tarfile.open(folder / "links.tar", "w", format=form) as archive:
            for kind in (tarfile.DIRTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE):
                info = tarfile.TarInfo(f"demo-1.0/{kind.decode()}")
                info.type, info.linkname = kind, "../" * 40 if kind == tarfile.SYMTYPE else "demo-1.0/5"
                archive.addfile(info)
        yield (folder / "links.tar").read_bytes()[:4096]


def metadata_seeds(folder, cuda_library):
    scripts = {"demo-1.0.dist-info/entry_points.txt": b"[console_scripts]\nok = a:b\n  more\n# comment\n"}
    for platform in ("manylinux2014_x86_64.musllinux_1_2_aarch64", "macosx_11_0_arm64", "any"):
        wheel = make_wheel(folder, scripts, platform, metadata=METADATA)
        texts = [data for name, data in sorted(members(wheel).items()) if ".dist-info" in name]
        yield b"\f".join([wheel.name.encode(), *texts])


def elf_seeds(folder, cuda_library):
    yield library_needing(
        folder, "libstdc++.so.6", "GLIBCXX_3.4.30", "_ZNSt6thread4joinEv", COMPACT
    ).read_bytes()
    source = 'int puts(const char*); int answer(void) { return puts(""); }'
    write(folder, {"own.map": "V1 { global: answer; }; V2 { local: *; } V1;"})
    for flags in (["-Wl,--hash-style=sysv", "-Wl,-z,x86-64-v3"], [f"-Wl,--version-script={folder}/own.map"]):
        library = make_library(folder / "liba.so", source, [*COMPACT, "-Wl,-rpath,$ORIGIN/..:/opt", *flags])
        yield library.read_bytes()
    yield library.read_bytes()[:40] + bytes(8) + library.read_bytes()[48:]  # No section headers.
    for bits in ("-m32", "-m64"):
        bare = [*COMPACT, bits, "-nostdlib", "-shared", "-fPIC", "-s", "-xc", "-", "-o", folder / "bare.so"]
        run("gcc", *bare, input=source)
        yield (folder / "bare.so").read_bytes()
    yield cuda_library("90:sm_90", flags="-rdc=true -cudart=none -Xlinker=-s,-z,noseparate-code").read_bytes()


def dll_seeds(folder, cuda_library):
    folder.mkdir(exist_ok=True)
    yield dll_of(cuda_library("90:sm_90 90:compute_90"), folder)
    yield make_dll(folder, "demo.dll", ["own"], {"helper.dll": ["help"]}, delayed=["helper.dll"])


def hip_seeds(folder, _):
    for flags in ([], ["--offload-compress"]):
        yield hip_section(hip_library(folder, "gfx90a:xnack+ gfx11-generic", flags=flags))


def module_seeds(folder, cuda_library):
    requirements = b"""Requires-Dist: torch>=2.9,!=2.10.*; python_version < "3.14" or extra == 'a'
Requires-Dist: nvidia-cuda-runtime~=13.0
Requires-Dist: nvidia-cublas-cu13[a]==1!13.0rc1.post2.dev3+local
\f"""
    source = """
        #include <string>
        namespace c10 { int check(const std::string&); }
        static __thread char cache[600];
        extern "C" int torch_from_blob(), cudaFree(), PyLong_AsLong(), dlopen(const char*);
        extern "C" int PyInit__core() {
            return c10::check({}) + torch_from_blob() + cudaFree() + PyLong_AsLong() + dlopen("libcudart.so") + cache[1]++;
        }
    """
    needs = [make_library(folder / name) for name in ("libc10.so", "libcudart.so.13", "libcuda.so.1")]
    flags = [*COMPACT, "-O2", "-ftls-model=initial-exec", "-mdaz-ftz", "-Wl,--no-as-needed", *needs]
    yield (
        requirements
        + make_library(
            folder / "_core.so", source, [*flags, "-Wl,-rpath,$ORIGIN/../nvidia/cu13/lib"]
        ).read_bytes()
    )


def fatbin_seeds(folder, cuda_library):
    for library in (
        cuda_library("75:sm_75 90:compute_90", flags="--no-compress"),
        cuda_library("90a:sm_90a 100f:sm_100f 90:compute_90 | 80:sm_80"),
        cuda_library("70:sm_70 70:compute_70", cuda="12.9"),
    ):
        run("objcopy", "-Obinary", "--only-section=.nv_fatbin", library, folder / "section")
        yield (folder / "section").read_bytes()
    run("objcopy", "-Obinary", "--only-section=.nv_fatbin", concatenated_library(folder), folder / "section")
    yield (folder / "section").read_bytes()


def archs_seeds(folder, cuda_library):
    yield from [
        b"7.5;8.0 9.0a,12.0 +PTX",
        b"Ampere;Blackwell+Tegra;hopper+ptx",
        b"80-real;90-virtual;103f;all-major",
        b"compute_80:sm_80,sm_86;lto_90 compute_100f: sm_103",
        b"-gencode arch=compute_90,code=[sm_90,compute_90] --generate-code=arch=compute_80,code=lto_80",
        b"-arch=sm_90a",
        b"--gpu-architecture compute_80 -code sm_80,sm_86",
    ]


def recipe_seeds(folder, cuda_library):
    for path in [*(ROOT / "recipes").rglob("*.yaml"), DATA / "example/release.yaml"]:
        yield re.sub(rb"(?m)^(source:|\s*#).*\n", b"", path.read_bytes())
    for page in re.findall(r"```yaml\n(.*?)```", "".join(map(Path.read_text, ROOT.glob("docs/*.md"))), re.S):
        if "version: 1" in page:
            yield page.encode()
    yield b"""\
version: 1
machines: [x86_64, aarch64]
x-cuda: &cuda {cuda: "14.0", sources: csrc/**, dest: "demo/{tag}{{x}}", sidecar: {entries: {a: [1, true]}}}
tables:
  toolkits: [{cuda: "14.0", ptx: "10.0", cubin_driver: 700, adds: 130, drops: 75, recommended: 13.0+PTX}]
  gpus: [{capability: "13.0", names: ["X#00"], driver: 700, tegra: no, formerly: "12.9"}]
  advisories: [{compilers: [14.0.1], arch: sm_130, report: wrong}]
support: {gpus: X100, driver: 700}
cores:
  a: {<<: *cuda, python: [3.12, cp313], timeout: 2h, groups: [{sources: csrc/*.cu, defines: {A: 1}}]}
require: [a-cp312-x86_64]
ceilings: {GLIBC: "2.17"}
limits: {core: 1.5 MB}
deny: [{cuda: ">=13.0, <13.2", arch: sm_103}]
waive: [{rule: ptx-count, path: "*", reason: fine}]
"""
    yield "version: 1\r\ncores: {cpu: {sources: csrc/*.cpp, dest: é}}".encode("utf-16")


def trace_seeds(folder, cuda_library):
    run("gcc", ROOT / "containers/trace.c", "-o", folder / "trace")
    run(folder / "trace", "log", "sh", "-c", "ls . >listing; cat absent log || :", cwd=folder)
    yield (folder / "log").read_bytes()


def call_seeds(folder, builder):
    yield b"-O2 -I include -DA=1 -MD -MT a.o -MF a.d -x c++ -c a.cc -o a.o"
    write(folder, {"a.cu": "", "b.c": ""})
    for call in (
        "-arch=all-major -MD -MF a.d -c a.cu -o a.o",
        "-arch=sm_90 -rdc=true -shared a.cu b.c -o a.so",
    ):
        ask = f"nvcc {call} --dryrun --keep --keep-dir /tmp 2>&1"
        listing = in_builder(builder("13.0"), folder, "sh", "-c", ask)
        yield f"{call}\n{listing.replace('/tmp/', '/proc/self/fd/9/')}".encode()


def kernel_seeds(folder, builder):
    source = 'struct S { int a; }; __global__ void k(float* x) { if (*x) [[likely]] printf("%d", S{1}.a); }'
    write(folder, {"a.cu": "#include <cstdio>\n" + source})
    show = "nvcc -lineinfo -c --keep --keep-dir /tmp a.cu -o /tmp/a.o && cat /tmp/a."
    for suffix in ("ptx", "cudafe1.gpu"):
        yield in_builder(builder("13.0"), folder, "sh", "-c", show + suffix).encode()
    yield b'# 1 "/include/python3.12/Python.h" 1\nstruct _object;\n# 2 "a.cu" 2\nint a;\n'


def variant_seeds(folder, cuda_library):
    yield json.dumps(variant_json("cu13", sm_arch=["90_real"], cuda_version_lower_bound=["13.0"])).encode()


def builds_seeds(folder, cuda_library):
    yield (DATA / "formats/1/relctl-builds.json").read_bytes()


def catalog_seeds(folder, cuda_library):
    plain = make_wheel(folder / "dist", {"demo/libk.so": cuda_library("90:sm_90")}, version="1.0+cu13")
    relctl("index", plain, make_variant(folder / "dist", "null", {}), "--out", folder / "site")
    yield (folder / "site/relctl-index.json").read_bytes()


def stages_seeds(folder, cuda_library):
    line, _, packed = (DATA / "formats/1/saved.stages").read_bytes().partition(b"\n")
    yield line + b"\n" + gzip.decompress(packed)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        yield from (archive.extractfile(each).read() for each in archive if "records/" in each.name)


def lock_seeds(folder, cuda_library):
    yield (DATA / "formats/1/release.lock").read_bytes()


def address_seeds(folder, cuda_library):
    yield b"grpcs://builds.example.org:443/main?jobs=64&memory=200GB&wait=5min&platform.OSFamily=linux"
    yield b"grpc://[::1]"
    yield b"unix:/run/server?instance=main"


def survey_seeds(folder, cuda_library):
    yield (ROOT / "recipes/torch-extension/setup.py").read_bytes()
    yield b'option(USE_CUDA "" OFF)\nfind_package(GSL REQUIRED)\nset(CMAKE_CUDA_ARCHITECTURES 80 90)\n'
    yield b"jobs: {wheels: {strategy: {matrix: {cuda: [cu128], torch: [2.8.0]}}}, a: nvcc}\n"


def dictionary():
    """yaml-cpp is not instrumented, so the fuzzer would be slow to find the keys."""
    keys = set(re.findall(r'"(\w+)":', (ROOT / "recipes/schema.json").read_text()))
    return "".join(
        f'"{word}"\n' for word in [*(f"{key}: " for key in sorted(keys)), "&a ", "*a", "<<: ", "---"]
    )


@pytest.mark.parametrize(
    "target",
    [
        "builds",
        "elf",
        "fatbin",
        "recipe",
        "zip",
        "archs",
        "metadata",
        "sdist",
        "trace",
        "dll",
        "hip",
        "module",
        "call",
        "variant",
        "catalog",
        "kernel",
        "stages",
        "address",
        "lock",
        "survey",
    ],
)
def test_reader(target, tmp_path, example, cuda_library, builder):
    (tmp_path / "work").mkdir()
    seeds = globals()[f"{target}_seeds"](
        tmp_path / "work", builder if target in ("call", "kernel") else cuda_library
    )
    write(tmp_path / "seeds", {str(number): seed for number, seed in enumerate(seeds)})
    arguments = sorted((tmp_path / "seeds").iterdir())
    if SECONDS:
        corpus = BUILD / "corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        arguments = [corpus, tmp_path / "seeds", f"-max_total_time={SECONDS}", f"-artifact_prefix={corpus}-"]
        # Twice the limits on bad input are left for the sanitizers.
        arguments += [
            "-timeout=4",
            "-malloc_limit_mb=256",
            "-print_final_stats=1",
            "-print_funcs=0",
            "-len_control=0",
        ]
        if target == "recipe":
            write(tmp_path, {"dictionary": dictionary()})
            arguments.append(f"-dict={tmp_path}/dictionary")
    done = subprocess.run(
        [BUILD / "tests/native/fuzz", *arguments],
        cwd=example,
        env={**os.environ, "RELCTL_FUZZ_TARGET": target, "ASAN_OPTIONS": "allow_addr2line=1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stdout[-8000:]
    if SECONDS:
        assert int(re.search(r"Done (\d+) runs", done.stdout)[1]) > 1000
    else:
        assert set(done.stdout.split()) == {"taken"}, done.stdout
        write(tmp_path, {"noise": b"\x01 noise"})
        variables = {**os.environ, "RELCTL_FUZZ_TARGET": target}
        assert run(BUILD / "tests/native/fuzz", tmp_path / "noise", cwd=example, env=variables) == "refused\n"
    print(*re.findall(r"(?m)^(?:#\d+\s+DONE|Done|stat::peak).*", done.stdout), sep="\n")
