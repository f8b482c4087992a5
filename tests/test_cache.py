"""The cache compiles nothing twice, and is never stale."""

import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from artifacts import record_hash
from support import CACHE, RELCTL, Project, commit_all, digest, environment, git, relctl, run


def compiled(result):
    return sorted(set(re.findall(r"(\w+): \[\d+/\d+\] (csrc/\S+)", result.err)))


def test_only_what_changed_is_done_again(project, tmp_path):
    project.cuda()
    project.write({"csrc/answer.c": f"int x{project.salt}; int answer(void) {{ return 42; }}"})
    project.recipe({"cu12": {"cuda": "12.9", "archs": "9.0"}, "cu13": {"cuda": "13.0", "archs": "9.0"}})
    assert len(compiled(project.build())) == 4
    wheel = digest(project.dist[0])

    clone = shutil.copytree(
        project.root,
        tmp_path / "clone",
        ignore=shutil.ignore_patterns(".relctl", "dist"),
        copy_function=shutil.copy,
    )
    again = relctl("build", "--engine", "bwrap", cwd=clone)
    assert not re.search(r"\[\d+/\d+\]|compressed its library|running", again.err)
    assert digest(next(clone.glob("dist/*"))) == wheel

    project.write({"src/demo/new.py": "x = 1\n"})
    python_only = project.build()
    assert not re.search(r"\[\d+/\d+\]|compressed its library", python_only.err)
    assert digest(project.dist[0]) != wheel

    project.write({"csrc/answer.c": f"int x{project.salt}; int answer(void) {{ return 43; }}"})
    one_source = project.build()
    assert compiled(one_source) == [("cu12", "csrc/answer.c"), ("cu13", "csrc/answer.c")]
    assert "csrc/answer.c changed" in one_source.err


def test_edits_that_only_one_target_or_the_host_sees(project):
    source = """
        #if __CUDA_ARCH__ >= 900
        #include "hopper.h"
        #endif
        __global__ void fill(int* out) {
        #if __CUDA_ARCH__ >= 900
            *out = FROM_HEADER + 1000;
        #endif
        }
        extern "C" int answer() { if (getenv("X")) fill<<<1, 1>>>(0); return 1; }
    """
    (project.root / "csrc/answer.c").unlink()

    def ptx_after(text, header):
        project.write({"csrc/hopper.h": f"#define FROM_HEADER {header}\n"})
        project.cuda(text, archs="8.0;9.0+PTX")
        project.build("--core", "cu13")
        return run("cuobjdump", "-ptx", project.core("cu13"))

    assert "1111" in ptx_after(source, 111)
    assert "1222" in ptx_after(source, 222)
    assert "5222" in ptx_after(source.replace("1000", "5000"), 222)
    ptx_after(source.replace("return 1", "return 2"), 222)
    assert project.answer("cu13") == 2


@pytest.mark.parametrize(
    ("change", "answer", "reason"),
    [
        ({"first/value.h": "#define VALUE 2"}, 2, "first/value.h is new"),
        ({"csrc/value.h": "#define VALUE 3"}, 3, "csrc/value.h is new"),
        ({"first/limits.h": "#undef VALUE\n#define VALUE 4"}, 4, "first/limits.h is new"),
        ({"second/optional.h": ""}, 5, "second/optional.h is new"),
        ({"second/value.h": "#define VALUE 6"}, 6, "second/value.h changed"),
        ({"flags.txt": "-DEXTRA=6"}, 7, "flags.txt changed"),
    ],
)
def test_shadowing_and_edits_that_keep_size_and_time(project, change, answer, reason):
    source = """
        #include "value.h"
        #include <limits.h>
        #if __has_include("optional.h")
        #define VALUE 5
        #endif
        int answer(void) { return VALUE + EXTRA; }
    """
    project.write({"first/unrelated.h": ""})
    project.write({"csrc/answer.c": source, "second/value.h": "#define VALUE 1", "flags.txt": "-DEXTRA=0"})
    project.recipe(
        {"cpu": {"sources": ["csrc/*.c"], "include_dirs": ["first", "second"], "c_flags": ["@flags.txt"]}}
    )
    project.build("--core", "cpu")
    assert project.answer() == 1
    times = {path: path.stat() for path in project.root.rglob("*")}
    project.write(change)
    for path, status in times.items():
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert reason in project.build("--core", "cpu").err
    assert project.answer() == answer


def test_a_static_library_of_the_project_is_an_input(project):
    project.write({"csrc/answer.c": "int inner(void); int answer(void) { return inner(); }"})
    project.recipe({"cpu": {"libraries": ["inner"], "library_dirs": ["."]}})
    for value in (1, 2):
        run(
            "gcc",
            "-c",
            "-fPIC",
            "-xc",
            "-",
            "-o",
            "inner.o",
            input=f"int inner(void) {{ return {value}; }}",
            cwd=project.root,
        )
        run("ar", "rcs", "libinner.a", "inner.o", cwd=project.root)
        project.build("--core", "cpu")
        assert project.answer() == value


def test_passed_variables_are_part_of_the_key(project):
    command = 'echo "int answer(void) { return $NUMBER; }" | $CC -shared -xc - -o libdemo.so'
    project.recipe({"cpu": {"command": command, "outputs": ["libdemo.so"], "pass_env": ["NUMBER"]}})
    for number, words in ((1, "nothing is cached"), (2, "variables changed"), (1, "from the cache")):
        assert words in project.build("--core", "cpu", env={"NUMBER": number}).err
        assert project.answer() == number


def test_a_damaged_entry_is_built_again(project):
    project.write(
        {"csrc/answer.c": f'const char salt[400000] = "{project.salt}"; int answer(void) {{ return 42; }}'}
    )
    project.recipe({"cpu": {"debug": "keep"}})  # The cached library is then the one that ships.
    project.build()
    wheel = digest(project.dist[0])
    blob = json.loads(project.core("cpu", "core.json").read_text())["sha256"]
    deflated = CACHE / "deflated" / record_hash(project.core().read_bytes())[7:]
    for path in (CACHE / "blobs" / blob, deflated):
        path.write_bytes(path.read_bytes()[:-20] + bytes(20 * [1]))
    assert "gone or damaged" in project.build().err
    assert digest(project.dist[0]) == wheel


def test_two_runs_at_once(project):
    project.cuda()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: project.build(), range(2)))
    (wheel,) = project.dist
    project.relctl("check", wheel, "--recipe", "release.yaml")


@pytest.mark.heavy
def test_cache_shows_and_prunes_and_a_broken_builder_is_made_again(tmp_path):
    project = Project(tmp_path / "project")
    private = {"env": {"RELCTL_CACHE_DIR": tmp_path / "cache"}}

    def entries(*arguments):
        return {
            each["name"]: each["entries"]
            for each in relctl("cache", *arguments, "--format", "json", **private).json["sections"]
        }

    project.build("--core", "cpu", **private)
    assert entries("prune", "--older-than", "1")["compiled results"] > 0
    pruned = entries("prune")
    assert (pruned["compiled results"], pruned["builders"] > 0) == (0, True)
    next(tmp_path.glob("cache/builders/*/root/opt/builder/libexec/gcc/*/*/cc1")).unlink()
    assert "making the built-in builder" in project.build("--core", "cpu", **private).err
    assert set(entries("prune", "--all").values()) == {0}


def test_one_job_budget_covers_all_cores(project):
    """Each step's compiler notes when it runs. With one job, no two overlap, whichever core they are of."""
    project.write(
        {f"csrc/{name}.c": f"int {name};" for name in "ab"}
        | {"slow": '#!/bin/sh\necho start $(date +%s%N) >&2; sleep .2; echo end $(date +%s%N) >&2; exec "$@"'}
    )
    (project.root / "slow").chmod(0o755)
    project.recipe({tag: {"c_flags": ["-wrapper", "/src/slow", f"-D{tag}"]} for tag in ("one", "two")})
    for jobs in (1, 3):
        output = project.build("--core", "one", "--core", "two", "--no-cache", "--jobs", jobs).err
        running, most = 0, 0
        for _, event in sorted(
            (int(time), event) for event, time in re.findall(r": (start|end) (\d+)", output)
        ):
            running += 1 if event == "start" else -1
            most = max(most, running)
        assert most == jobs


@pytest.mark.parametrize(("support", "floor"), [({}, 525), ({"driver": 535}, 525), ({"driver": 550}, 550)])
def test_compression_never_raises_the_floor_unasked(project, support, floor):
    project.cuda(cuda="12.9", support=support)
    assert (
        project.build("--core", "cu13", "--format", "json").artifact["binaries"][0]["gpus"]["9.0"][
            "min_driver"
        ]
        == floor
    )


def test_tune_advises_on_evidence(project):
    source = "".join(f"__global__ void plain{n}(int* out) {{ *out = {n}; }}\n" for n in range(4))
    project.cuda(
        source
        + "__global__ void special(int* out) { int arch = 0;\n#if __CUDA_ARCH__ >= 860\narch = 7;\n#endif\n*out = arch; }",
        archs="7.5;8.0;8.6;8.9;9.0+PTX",
    )
    recipe = (project.root / "release.yaml").read_text()
    (advice,) = project.relctl("tune", "--engine", "bwrap", "--format", "json").json["cores"]
    assert "sm_89" not in advice["same_code"]["targets"]
    assert advice["same_code"]["changed_kernels"] == {}
    assert "compute_86:sm_86" in advice["same_code"]["archs"]
    assert advice["cheapest"]["changed_kernels"] == {"sm_86": ["special(int*)"]}
    assert advice["cheapest"]["seconds_saved"] > advice["same_code"]["seconds_saved"] > 0
    assert (project.root / "release.yaml").read_text() == recipe
    built = project.build("--core", "cu13", "--archs", advice["cheapest"]["archs"], "--format", "json")
    assert {
        built.artifact["binaries"][0]["gpus"][gpu]["grade"] for gpu in ("7.5", "8.0", "8.6", "8.9", "9.0")
    } == {"A"}


def test_the_date_matters_only_to_a_source_that_names_it(project):
    project.write({"csrc/dated.c": f"int x{project.salt}; const char* date(void) {{ return __DATE__; }}"})
    project.build("--core", "cpu", env={"SOURCE_DATE_EPOCH": 1700000000})
    assert compiled(project.build("--core", "cpu", env={"SOURCE_DATE_EPOCH": 1800000000})) == [
        ("cpu", "csrc/dated.c")
    ]
    assert b"Jan 15 2027" in project.core().read_bytes()


def test_a_file_that_the_assembler_embeds(project):
    source = 'asm(".data\\nbyte: .incbin \\"byte.bin\\"\\n.text");\nextern char byte __attribute__((visibility("hidden")));\nint answer(void) { return byte; }'
    for value in (1, 2):
        project.write({"csrc/answer.c": source, "byte.bin": bytes([value])})
        project.build("--core", "cpu")
        assert project.answer() == value


def test_a_new_tag_runs_the_backend_again(project):
    commit_all(project.root)
    git(project.root, "tag", "-am", "annotated", "nightly")
    project.build()
    git(project.root, "tag", "v2.0")
    assert "running setuptools" in project.build().err


@pytest.mark.parametrize(("limit", "value"), [("memory.max", 3 << 30), ("cpu.max", "100000 100000")])
def test_the_job_budget_heeds_the_cgroup(limit, value):
    """Making a real cgroup takes rights that a test may lack, so its files are laid over the real ones."""
    script = f'mount -t tmpfs none /sys/fs/cgroup; echo {value} >/sys/fs/cgroup/{limit}; PATH=/absent "$0" doctor --format json'
    assert json.loads(run("unshare", "-rm", "sh", "-ec", script, RELCTL, env=environment()))["jobs"] == 1
