"""Cells with other torches and Pythons compile a kernel once, and get the bytes that they would alone."""

import hashlib
import json
import re

import pytest
from support import CACHE, relctl, run

from bench import kernel_mutations
from bench.small_torch import PADDING, make_index

OLD_HEADER = """
__device__ inline float twice(float x) {
    assert(x > 0);
    return x * 2;
}
"""
NEW_HEADER = """
static struct Added { virtual ~Added() { assert(!"unused"); } } added;

__device__ inline float twice(float x) {
    assert(x > 0);
    return x * 2;
}
"""
# assert() holds its line and its file, so the headers agree on those.
ASSERT = '#include <cassert>\n#undef assert\n#define assert(x) if (!(x)) __assert_fail(#x, "", 0, "")\n'

NVCC = "nvcc $RELCTL_GENCODE -Xcompiler=-fPIC -I$PYTHONPATH/torch/include -I/opt/builder/include/python$RELCTL_PYTHON"
LINK = "$CC -shared -s *.o -L$CUDA_HOME/lib64 -lcudart_static -lstdc++ -lrt -lpthread -ldl -o libdemo.so"


def kernel(salt, body="*out = twice(*out);", start="#include <c10/twice.h>"):
    return f"""{start}
        __global__ void fill_{salt}(float* out) {{
            {body}
        }}
        extern "C" void launch_{salt}(float* out) {{ fill_{salt}<<<1, 1>>>(out); }}
        {PADDING.replace("padding", "padding_" + salt)}
    """


def matrix(project, flags="-lineinfo", new_header=NEW_HEADER, axes=None, command=None, **keys):
    headers = {"2.11": {"c10/twice.h": ASSERT + OLD_HEADER}, "2.14": {"c10/twice.h": ASSERT + new_header}}
    index = project.root.parent / f"index-{project.salt}"
    if not index.exists():
        make_index(index, "13.0", headers)
        project.write({"csrc/kernel.cu": kernel(project.salt)})
    core = {
        "command": command or f"{NVCC} {flags} -c csrc/*.cu && {LINK}",
        "outputs": ["libdemo.so"],
        "dest": "demo",
        "archs": "9.0+PTX",
        "torch_index": index.as_uri(),
        **keys,
    }
    cells = {"python": "3.12", "torch": ["2.11", "2.14"], "cuda": "13.0", **(axes or {})}
    project.write(
        {"release.yaml": json.dumps({"version": 1, "index": "other", "matrix": cells, "defaults": core})}
    )


def build(project, core, *flags):
    """What ran, by the stage's name."""
    ran = project.build("--core", core, "--format=json", *flags).json["time"]["ran"]
    return {each["stage"]: each for each in ran if each["stage"] not in ("preprocessor", "whole")}


def own_lines(project, core):
    """Each instruction, with the lines of the project that it is put down to."""
    run("cuobjdump", "-xelf", "all", project.core(core), cwd=project.root)
    (cubin,) = project.root.glob("*.cubin")
    listing = run("nvdisasm", "-c", "-gi", cubin)
    cubin.unlink()
    return re.findall(r'kernel\.cu", line \d+|/\*[0-9a-f]{4}\*/.*', listing), listing


def test_a_second_torch_compiles_no_kernel_but_one_as_a_proof(project):
    matrix(project, "-lineinfo $([ $RELCTL_TORCH = 2.11 ] || echo -std=c++20)")
    project.write(
        {
            "csrc/slow.cu": kernel(
                "slow" + project.salt, "*out = twice(*out);" + "*out = tan(*out * 1.1);" * 40
            )
        }
    )
    build(project, "torch2.11")
    ran = build(project, "torch2.14")
    assert set(ran) == {"front end", "key of compute_90", "proof of compute_90", "host code"}
    assert ran["proof of compute_90"]["file"] == "csrc/kernel.cu"
    assert ran["front end"]["not_shared"] == {"reason": "header", "subject": "c10/twice.h"}
    assert 0 < ran["front end"]["processor_seconds"] <= ran["front end"]["seconds"] + 0.1
    shared = project.core("torch2.14").read_bytes()

    project.write({"README.md": "new"})
    assert build(project, "torch2.14") == {}
    # The sources have other time stamps now.
    (project.root / "csrc/kernel.cu").touch()
    assert "compute_90" in build(project, "torch2.14", "--no-cache")
    assert project.core("torch2.14").read_bytes() == shared


def test_shared_ptx_comes_with_the_cells_own_warnings(project):
    matrix(project, command=f"{NVCC} -c csrc/more.cu 2>warned && {LINK}", outputs=["libdemo.so", "warned"])
    start = "#include <c10/twice.h>\n__forceinline__ __device__ void f() { int unused; }"
    project.write({"csrc/more.cu": kernel(project.salt, "f();", start)})
    build(project, "torch2.11")
    assert "compute_90" not in build(project, "torch2.14")
    warned = project.core("torch2.14", "warned").read_text()
    assert "always_inline" in warned
    assert warned == project.core("torch2.11", "warned").read_text()


def test_line_info_keeps_the_projects_lines(project):
    listings = {}
    for choice in ("project", "all", "none"):
        matrix(project, line_info=choice)
        build(project, "torch2.11")
        listings[choice] = own_lines(project, "torch2.11")
    assert listings["project"][0] == listings["all"][0]
    assert 'kernel.cu", line 3' in listings["project"][0]
    assert '"<dependency>", line 1' in listings["project"][1]
    assert "twice.h" not in listings["project"][1]
    assert 'twice.h", line 7' in listings["all"][1]
    assert ", line" not in listings["none"][1]

    matrix(project, line_info="all")
    assert build(project, "torch2.14")["sm_90"]["not_shared"]["reason"] == "line-info"


def test_other_device_code_is_compiled_and_its_header_named(project):
    matrix(project, new_header=NEW_HEADER.replace("x * 2", "x * 3"))
    result = project.build("--core", "*")
    summary = result.out + result.err
    assert "not shared" in summary
    assert "the kernels use code that differs, from c10/twice.h" in summary
    old, new = (run("cuobjdump", "-ptx", project.core(core)) for core in ("torch2.11", "torch2.14"))
    assert ("0f40400000" in old, "0f40400000" in new) == (False, True)


def test_a_hint_that_the_key_cannot_see_is_compiled_in_each_cell(project):
    matrix(project, "-std=c++20")
    body = "if constexpr (sizeof(twice(1)) == 4) { if (*out) [[likely]] *out = 2; }"
    project.write({"csrc/kernel.cu": kernel(project.salt, body)})
    build(project, "torch2.11")
    ran = build(project, "torch2.14")
    assert ran["compute_90"]["not_shared"] == {"reason": "attribute", "subject": "likely"}
    assert "key of compute_90" not in ran


def test_an_edit_is_never_found_by_its_device_code(project):
    matrix(project, "")
    build(project, "torch2.11")
    project.write({"csrc/kernel.cu": kernel(project.salt) + "int on_the_host;"})
    assert "compute_90" in build(project, "torch2.11")


@pytest.mark.parametrize(
    ("flags", "keys"),
    [("-G", {}), ("-Xcicc -O1", {}), ("", {"share_kernels": "never"})],
)
def test_there_is_no_such_key_where_it_was_not_tested(project, flags, keys):
    matrix(project, flags, **keys)
    assert {"compute_90", "key of compute_90"} & set(build(project, "torch2.11")) == {"compute_90"}


def test_there_is_no_such_key_where_it_would_not_pay(project):
    matrix(project, new_header=OLD_HEADER.replace("\n", " "))
    project.write({"csrc/kernel.cu": kernel(project.salt).partition("#define TIMES")[0]})
    assert "key of compute_90" not in build(project, "torch2.11")
    assert set(build(project, "torch2.14")) == {"front end", "compute_90", "host code"}


def spoil_shared_ptx(salt):
    """No change is known that escapes the key, so this alters what was stored under it."""
    blobs = (file.read_bytes() for file in newest(CACHE / "blobs"))
    right = next(blob for blob in blobs if blob.startswith(b"//") and f"fill_{salt}".encode() in blob)
    wrong = right.replace(b"add.f32", b"sub.f32")
    assert wrong != right
    (CACHE / "blobs" / sha256(wrong).decode()).write_bytes(wrong)
    for file in (file for folder in newest(CACHE / "results") for file in folder.iterdir()):
        if sha256(right) in (stored := file.read_bytes().partition(b" ")[2]):
            stored = stored.replace(sha256(right), sha256(wrong))
            file.write_bytes(sha256(stored) + b" " + stored)


def newest(folder):
    return sorted(folder.glob("[0-9a-f]*"), key=lambda path: -path.stat().st_mtime)[:200]


def sha256(content):
    return hashlib.sha256(content).hexdigest().encode()


def test_the_proof_runs_though_the_build_has_deleted_its_sources(project):
    inside = f"mkdir out; cp csrc/kernel.cu out; (cd out; {NVCC} -lineinfo -c kernel.cu -o ../kernel.o)"
    matrix(project, command=f"{inside}; rm -r out; {LINK}")
    build(project, "torch2.11")
    assert "proof of compute_90" in build(project, "torch2.14")


def test_a_proof_that_fails_stops_every_build_until_sharing_is_off(project):
    matrix(project)
    build(project, "torch2.11")
    spoil_shared_ptx(project.salt)
    for _ in range(2):
        error = project.build("--core", "torch2.14", status=3).err
        assert (
            "kernel.cu reused another cell's PTX for compute_90, but a full compile gives different PTX"
            in error
        )
    matrix(project, share_kernels="never")
    build(project, "torch2.14")
    assert "sub.f32" not in run("cuobjdump", "-ptx", project.core("torch2.14"))


def test_a_second_python_compiles_no_kernel_unless_it_names_python(project):
    matrix(project, "", axes={"python": ["3.12", "3.13"], "torch": "2.11"})
    bodies = {"free": "*out = 1;", "macro": "*out = PY_MINOR_VERSION;", "type": "*out = sizeof(_typeobject);"}
    for name, body in bodies.items():
        source = kernel(name + project.salt, body, "#include <Python.h>").partition("#define TIMES")[0]
        project.write({f"csrc/{name}.cu": source})
    build(project, "main-cp312")
    ran = project.build("--core", "main-cp313", "--format=json").json["time"]["ran"]
    assert {each["file"] for each in ran if each["stage"] == "compute_90"} == {
        "csrc/macro.cu",
        "csrc/type.cu",
    }
    causes = {each["not_shared"]["subject"] for each in ran if each["stage"] == "front end"}
    assert causes == {"Python.h"}
    assert not [each for each in ran if each["file"] == "csrc/kernel.cu"]
    shared = project.core("main-cp313").read_bytes()
    build(project, "main-cp313", "--no-cache")
    assert project.core("main-cp313").read_bytes() == shared


def test_setuptools_compiles_a_file_without_python_once(project):
    setup = "import setuptools as s; s.setup(ext_modules=[s.Extension('demo.a', ['csrc/answer.c', 'csrc/flag.c'])])"
    project.write(
        {
            "setup.py": setup,
            "csrc/answer.c": f"int answer_{project.salt};",
            "csrc/flag.c": f'#include <Python.h>\nvoid* PyInit_a(void) {{ return "{project.salt}"; }}',
            "release.yaml": "version: 1\nmatrix: {python: ['3.12', '3.13']}",
        }
    )
    ran = project.build("--core", "*", "--format=json").json["time"]["ran"]
    files = sorted(each["file"] for each in ran if each["stage"] == "host code")
    assert files == ["csrc/answer.c", "csrc/flag.c", "csrc/flag.c"]


def test_the_summary_names_a_flag_that_differs(project):
    matrix(project, "-DRELEASE=$RELCTL_PYTHON", axes={"python": ["3.12", "3.13"], "torch": "2.11"})
    project.write({"csrc/kernel.cu": kernel(project.salt, "*out = RELEASE;")})
    build(project, "main-cp312")
    assert build(project, "main-cp313")["compute_90"]["not_shared"] == {
        "reason": "flag",
        "subject": "-DRELEASE=3.13",
    }


def test_the_summary_does_not_blame_a_flag_that_relctl_added(project):
    matrix(project, "-rdc=true -DUNUSED=$RELCTL_PYTHON", axes={"python": ["3.12", "3.13"], "torch": "2.11"})
    recipe = project.root / "release.yaml"
    recipe.write_text(
        recipe.read_text().replace("$CC -shared -s", "nvcc $RELCTL_GENCODE -Xcompiler=-fPIC -shared")
    )
    build(project, "main-cp312")
    assert build(project, "main-cp313")["compute_90"]["not_shared"]["reason"] == "relocatable"


@pytest.mark.parametrize(
    "setting",
    [
        kernel_mutations.Setting("13.0", [90], kernel_mutations.FLAGS[2], is_in_header=True),
        pytest.param(
            kernel_mutations.Setting("12.9", [120], "", is_in_header=False), marks=pytest.mark.heavy
        ),
    ],
    ids=["13", "12"],
)
def test_no_mutation_escapes_the_key(tmp_path, setting):
    steps = kernel_mutations.write_project(tmp_path, setting, kernel_mutations.QUICK)
    report = relctl("build", "--core=*", "--engine=bwrap", "--format=json", cwd=tmp_path)
    outcome = kernel_mutations.outcome_of(tmp_path, steps)
    assert (outcome.compiled, outcome.wrong) == (len(steps), [])
    assert report.json["time"]["shared_by_device_code"] >= 1
