"""The compiler calls of a project's own build: split into stages, shared, and never stale."""

import json
import os
import shutil
import signal
import subprocess
from collections import Counter

import pytest
import yaml
from support import (
    CACHE,
    RELCTL,
    ROOT,
    commit_all,
    environment,
    git,
    need_engine,
    processes_with,
    run,
    wait_until,
)

NVCC = "$CUDA_HOME/bin/nvcc $RELCTL_GENCODE -Xcompiler=-fPIC"
LINK = "$CC -shared -s *.o -L$CUDA_HOME/lib64 -lcudart_static -lstdc++ -lrt -lpthread -ldl -o libdemo.so"
COMPILE = f"{NVCC} -c csrc/kernel.cu -o kernel.o && $CC -fPIC -c csrc/answer.c && {LINK}"
WHOLE_FILE = {"front end", "compute_90", "sm_90", "fat binary", "host code"}


def kernel(salt, body="*out = 1;"):
    """Stages are shared between projects, so each test has a kernel of its own."""
    return f"""
        __global__ void fill_{salt}(int* out) {{ {body} }}
        extern "C" void launch(int* out) {{ fill_{salt}<<<1, 1>>>(out); }}
    """


def own_build(project, command=COMPILE, **keys):
    project.write(
        {
            "csrc/kernel.cu": kernel(project.salt),
            "csrc/answer.c": f"int answer(void) {{ return 42; }} int {'x' + project.salt};",
        }
    )
    core = {"cuda": "13.0", "archs": "9.0+PTX", "command": command, "outputs": ["libdemo.so"], **keys}
    project.recipe({"cu13": core})


def stages(project, *flags, **options):
    """What ran for each file, beside preprocessors and links."""
    ran = {}
    for stage in project.build("--core", "*", "--format=json", *flags, **options).json["time"]["ran"]:
        if stage["stage"] not in ("preprocessor", "whole", "link"):
            ran.setdefault(os.path.basename(stage["file"]), set()).add(stage["stage"])
    return ran


def test_results_are_those_of_the_plain_compilers(project):
    calls = [
        f"{NVCC} -O3 -lineinfo -gencode=arch=compute_80,code=[sm_80,sm_86] -MD -MF deps -c csrc/kernel.cu -o kernel.o",
        f"{NVCC} -rdc=true -Xfatbin=-compress-all -c 'csrc/a space.cu' -o kernel.o",
        f"{NVCC} -shared csrc/kernel.cu csrc/answer.c -o kernel.o",
        f"{NVCC} -ptx csrc/kernel.cu -o kernel.o".replace("$RELCTL_GENCODE", "-arch=sm_90"),
        "$CXX -g -O2 -Wall -MMD -MP -MF deps -xc++ -c csrc/answer.c -o kernel.o",
        "cat csrc/answer.c | $CC -xc -c - -o kernel.o",
    ]
    # nvcc puts its process number into the name of a file's symbol, so no two plain runs agree on that.
    compare = r"""
        result() {
            rm -f kernel.o; : >deps; sh -c "$1" 2>&1
            case $1 in *nvcc*-ptx*) ;; *nvcc*) objcopy -w -N 'tmpxft*' -N '*.cudafe1.cpp' -N '*link.stub*' -R .note.gnu.build-id kernel.o ;; esac
            sha256sum kernel.o; tr -s ': \\' '\n' <deps | xargs -r realpath -m | sort -u
        }
        while read -r call; do
            (unset RELCTL_CALLS; result "$call") >plain </dev/null
            for pass in cold warm; do
                result "$call" >ours </dev/null
                [ "$(cat ours)" = "$(cat plain)" ] || { echo "$pass: $call"; diff ours plain; exit 1; }
            done
        done <calls
    """
    own_build(project, f"sh -e compare.sh && rm *.o && {COMPILE}")
    project.write({"compare.sh": compare, "calls": "\n".join(calls) + "\n"})
    project.write({"csrc/a space.cu": kernel(project.salt, "int unused; *out = __LINE__;")})
    ran = stages(project)
    assert ran["kernel.cu"] == WHOLE_FILE | {"compute_80", "sm_80", "sm_86"}
    assert ran["a space.cu"] == WHOLE_FILE


@pytest.mark.parametrize(
    ("cuda", "nvcc"),
    [("12.6", f"{NVCC} --threads 4"), ("12.6", f"NVCC_APPEND_FLAGS=-t0 {NVCC}"), ("13.0", f"{NVCC} -t4")],
)
def test_a_call_with_threads_is_split_and_prints_nothing_more(project, cuda, nvcc):
    own_build(project, f"{nvcc} -c csrc/kernel.cu 2>said && [ ! -s said ] && {LINK}", cuda=cuda)
    assert stages(project)["kernel.cu"] == WHOLE_FILE


BUILD_SYSTEMS = {
    "make": {"command": "make"},
    "cmake": {
        "command": "cmake -B out -G Ninja && cmake --build out && cp out/libdemo.so .",
        "python": "3.12",
        "pip": ["cmake"],
    },
    "meson": {
        "command": 'CUFLAGS="$RELCTL_GENCODE" meson setup out && ninja -C out && cp out/libdemo.so .',
        "python": "3.12",
        "pip": ["meson"],
    },
}


@pytest.mark.parametrize("system", BUILD_SYSTEMS)
def test_no_compiler_runs_after_an_edit_of_the_readme(project, system):
    own_build(project, **BUILD_SYSTEMS[system])
    sources = "csrc/kernel.cu csrc/answer.c"
    project.write(
        {
            "Makefile": f"all:\n\t{COMPILE.replace('$', '$$')}\n",
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.24)\nproject(demo C CUDA)\n"
            f"add_library(demo SHARED {sources})\n",
            "meson.build": f"project('demo', 'c', 'cuda')\nshared_library('demo', {sources.split()})\n",
        }
    )
    assert stages(project) == {"kernel.cu": WHOLE_FILE, "answer.c": {"host code"}}
    before = project.core("cu13").read_bytes()
    project.write({"README.md": "New"})
    assert stages(project) == {}
    assert project.core("cu13").read_bytes() == before


def test_only_the_missing_stages_run(project):
    own_build(project, COMPILE + " && git describe --tags --always")
    commit_all(project.root)
    stages(project)
    git(project.root, "tag", "v2")
    assert stages(project) == {}
    own_build(project, archs="8.0;9.0+PTX")
    # The front end sees the list of archs, as __CUDA_ARCH_LIST__.
    assert stages(project)["kernel.cu"] - {"front end"} == {"compute_80", "sm_80", "fat binary", "host code"}
    project.write({"csrc/answer.c": f"int answer(void) {{ return 7; }} int x{project.salt};"})
    assert stages(project) == {"answer.c": {"host code"}}
    assert project.answer("cu13") == 7


def test_no_result_is_stale(project):
    own_build(project, f"{NVCC} -Ifirst -Isecond --options-file flags -c csrc/kernel.cu && {LINK}")
    source = f"""
        #include "value.h"
        #if __has_include("extra.h")
        #include "extra.h"
        #else
        #define EXTRA 0
        #endif
        asm(".section .rodata\\n.hidden blob\\nblob: .incbin \\"blob\\"\\n.text");
        extern "C" const char blob;
        extern "C" int answer() {{ return VALUE + EXTRA + FLAG + blob; }}
        {kernel(project.salt, "*out = VALUE;")}
    """
    edits = [
        (
            1,
            {
                "csrc/kernel.cu": source,
                "second/value.h": "#define VALUE 1",
                "flags": "-DFLAG=0",
                "blob": b"\0",
            },
        ),
        (2, {"second/value.h": "#define VALUE 2"}),
        (3, {"first/value.h": "#define VALUE 3"}),
        (13, {"second/extra.h": "#define EXTRA 10"}),
        (113, {"flags": "-DFLAG=100"}),
        (118, {"blob": b"\5"}),
    ]
    for answer, files in edits:
        project.write(files)
        stages(project)
        assert project.answer("cu13") == answer
    assert "0x3 ;" in run("cuobjdump", "-ptx", project.core("cu13")).replace(", 3;", "0x3 ;")


def test_the_cells_of_a_matrix_compile_a_kernel_once(tmp_path, project):
    folder = shutil.copytree(ROOT / "recipes/cmake-module", tmp_path / "module")
    recipe = {
        "version": 1,
        "matrix": {"python": ["3.12", "3.14t"], "cuda": "13.0"},
        "defaults": {"archs": "9.0+PTX"},
    }
    (folder / "release.yaml").write_text(yaml.safe_dump(recipe))
    with (folder / "csrc/kernels.cu").open("a") as source:
        source.write(kernel(project.salt))
    project.root = folder
    time = project.build("--core", "*", "--format=json", "--jobs=2").json["time"]
    counts = Counter(stage["stage"] for stage in time["ran"] if stage["file"] == "csrc/kernels.cu")
    assert (counts["compute_90"], counts["sm_90"]) == (1, 1)
    assert all(stage["memory"] > 0 and stage["seconds"] > 0 for stage in time["ran"])
    project.write({"src/tinyscale/more.py": ""})
    assert stages(project) == {}


def test_plan_gives_cells_that_share_kernels_one_job(project):
    matrix = {
        "python": ["3.12", "3.13"],
        "torch": ["2.9", "2.10", "2.11", "2.12", "2.13"],
        "cuda": ["12.6", "13.0"],
    }
    project.write({"release.yaml": yaml.safe_dump({"version": 1, "index": "other", "matrix": matrix})})
    plan = project.relctl("plan", "--format=json").json
    jobs = [job["cores"] for job in plan["jobs"]["include"]]
    assert sorted(map(len, jobs)) == [10, 10]
    assert sorted(core for job in jobs for core in job) == sorted(
        row["core"] for row in plan["matrix"]["include"]
    )
    cuda_of = {core["id"]: core["cuda"] for core in plan["cores"]}
    assert all(len({cuda_of[core] for core in job}) == 1 for job in jobs)


def test_a_stopped_build_keeps_its_stages(project):
    pause = '{ [ -e go ] || sh -c "sleep 600; : $SALT"; }'
    own_build(project, COMPILE.replace("&&", f"&& {pause} &&", 1))
    command = [RELCTL, "build", "--engine=bwrap"]
    with subprocess.Popen(
        command, cwd=project.root, env=environment(), stderr=subprocess.PIPE, text=True
    ) as child:
        wait_until(lambda: processes_with(f"sleep 600; : {project.salt}"))
        child.send_signal(signal.SIGINT)
        assert "what it has compiled is kept" in child.communicate()[1]
    project.write({"go": ""})
    assert stages(project) == {"answer.c": {"host code"}}


def with_watcher(action):
    """Runs `action` again and again, with the process numbers of cicc as its arguments."""
    each = 'for each in /proc/[0-9]*; do read -r name <$each/comm && [ $name = cicc ] && set -- "$@" ${each#/proc/}; done'
    watch = f"(while [ ! -e kernel.o ]; do set --; {each}; {action}; done) 2>/dev/null || : &"
    return f"{watch}\n{COMPILE} && [ ! -e crowded ]"


def test_a_stage_that_is_killed_runs_again_alone(project):
    own_build(project, with_watcher("[ $# = 0 ] || { kill -9 $1; break; }"))
    assert "csrc/kernel.cu compute_90 was killed" in project.build("--core", "cu13").err
    assert "sm_90" in run("cuobjdump", "-lelf", project.core("cu13"))
    own_build(project, with_watcher("[ $# = 0 ] || kill -9 $1 || :"))
    assert "memory" in project.build("--core", "cu13", "--no-cache", status=3).err.split("error:")[-1]


def test_stages_that_do_not_fit_in_memory_run_one_at_a_time(project):
    command = with_watcher("[ $# -lt 2 ] || : >crowded")
    own_build(project, command, archs="7.5;8.0;9.0+PTX", memory="900 GB")
    assert "sm_75" in stages(project, "--jobs=3")["kernel.cu"]
    own_build(project, command, archs="7.5;8.0;9.0+PTX", memory="1 MB")
    project.build("--core", "cu13", "--jobs=3", "--no-cache", status=3)


def test_wrong_flags_are_told_at_the_first_compile(project):
    own_build(project, "nvcc -arch=sm_80 -c csrc/kernel.cu && $CC -march=native -c csrc/answer.c && exit 9")
    told = project.build(status=3).err
    assert "compiles csrc/kernel.cu for sm_80 compute_80, but the recipe asks for sm_90 compute_90" in told
    assert "compiles with -march=native" in told


def test_a_target_that_the_recipe_has_is_not_asked_for_again(project):
    own_build(
        project,
        COMPILE.replace("$RELCTL_GENCODE", "-arch=sm_90"),
        archs="8.0+PTX",
        support={"gpus": ["A100"]},
    )
    told = project.build(status=1).out
    assert (
        "no code that runs on A100" in told
        and "see the finding arch-mismatch" in told
        and "add 8.0" not in told
    )


def test_a_compiler_reports_its_own_error_once(project):
    own_build(project)
    project.write({"csrc/kernel.cu": kernel(project.salt, "*out = missing;")})
    [problem] = project.build("--format=json", status=3).json["error"]["problems"]
    assert problem["output"].count('csrc/kernel.cu(2): error: identifier "missing" is undefined') == 1


def test_no_stage_with_a_secret_is_stored(project):
    secret = f"hush{project.salt}"
    command = f'echo "__device__ char word[] = \\"$TOKEN\\";" >word.cu && {NVCC} -c word.cu && rm word.o && {COMPILE}'
    own_build(project, command, pass_env=["TOKEN"])
    stages(project, env={"TOKEN": secret})
    project.write({"README.md": "New"})
    assert stages(project, env={"TOKEN": secret}) == {"word.cu": WHOLE_FILE}
    assert subprocess.run(["grep", "-rqs", secret, CACHE / "blobs", CACHE / "results"]).returncode != 0


def test_tune_and_compress_serve_a_command(project):
    own_build(project, archs="8.0;8.6;9.0+PTX")
    advice = project.relctl("tune", "--engine=bwrap", "--format=json").json["cores"][0]
    assert advice["cheapest"]["archs"] != "8.0;8.6;9.0+PTX"
    assert "86" in json.dumps(advice["cheapest"]["steps"])
    sizes = []
    for keys in ({}, {"compress": "size"}):
        own_build(project, **keys)
        stages(project)
        report = project.relctl("inspect", project.core("cu13"), "--format=json")
        sizes.append(report.artifact["binaries"][0]["image_bytes"]["sm_90"])
    assert sizes[1] < sizes[0] / 2


@pytest.mark.parametrize("engine", ["docker", "podman"])
def test_containers_share_stages_with_bubblewrap(project, engine):
    need_engine(engine)
    own_build(project)
    assert stages(project, engine=engine)["kernel.cu"] == WHOLE_FILE
    project.write({"README.md": "New"})
    assert stages(project) == {}
