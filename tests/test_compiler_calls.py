"""Compiler calls of unusual kinds: each gives what it gives without relctl, and does not disturb its build."""

import os
import resource
import subprocess

import pytest
from support import CACHE, RELCTL, environment, run
from test_stages import COMPILE, LINK, NVCC, WHOLE_FILE, kernel, own_build, stages

LINK_C = "$CC -shared *.o -o libdemo.so"


def command_core(project, command, source="int answer(void) { return 42; }", **keys):
    project.write({"csrc/answer.c": f"{source}\nint x{project.salt};\n"})
    project.recipe({"cpu": {"command": command, "outputs": ["libdemo.so"], **keys}})


def reasons(project, *flags):
    ran = project.build("--core", "*", "--format=json", *flags).json["time"]["ran"]
    return {tuple(each["not_cached"].values()) for each in ran if each.get("not_cached")} - {("links", "")}


def test_a_program_with_a_sanitizer_runs(project):
    check = "$CC -fsanitize=address check.c -o check -Wl,-rpath,/opt/builder/lib && ./check"
    command_core(
        project, f"{check} && $CC -fPIC -c csrc/answer.c && {LINK_C}", env={"ASAN_OPTIONS": "detect_leaks=0"}
    )
    project.write({"check.c": "int main(void) { return 0; }"})
    project.build("--core", "cpu")
    assert project.answer() == 42


def test_a_wrapper_of_the_host_compiler_keeps_its_variables(project):
    own_build(
        project, f"{NVCC} -ccbin $PWD/host-g++ -c csrc/kernel.cu && {LINK}", env={"HOST_FLAGS": "-DVALUE=7"}
    )
    project.write({"host-g++": '#!/bin/sh\nexec g++ $HOST_FLAGS "$@"\n'})
    project.write({"csrc/kernel.cu": kernel(project.salt) + 'extern "C" int answer() { return VALUE; }'})
    (project.root / "host-g++").chmod(0o755)
    assert reasons(project) == {("unknown-program", "host-g++")}
    assert project.answer("cu13") == 7


def test_a_program_that_only_has_a_compilers_name_runs_whole(project):
    impostor = (
        '#include <stdlib.h>\nint main(void) { return system("gcc -fPIC -DVALUE=$VALUE -c csrc/answer.c"); }'
    )
    for value in 1, 2:
        command = f"$CC impostor.c -o my-gcc && VALUE={value} ./my-gcc -c csrc/answer.c && {LINK_C}"
        command_core(project, command, "int answer(void) { return VALUE; }")
        project.write({"impostor.c": impostor})
        assert reasons(project) == {("unknown-program", "my-gcc")}
        assert project.answer() == value


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("$CC -fstack-usage", ("unknown-flag", "-fstack-usage")),
        ("$CC -mtune=native", ("native-flag", "-mtune=native")),
        ("DEPENDENCIES_OUTPUT=deps $CC", ("variable", "DEPENDENCIES_OUTPUT")),
        ("$CC -DWHEN=__TIMESTAMP__", ("clock", "__TIMESTAMP__")),
    ],
)
def test_a_call_that_is_not_cached_says_why(project, start, reason):
    command_core(project, f"{start} -fPIC -c csrc/answer.c && {LINK_C}")
    assert reasons(project) == {reason}
    assert (
        reason[1] in project.build("--core", "cpu", "--no-cache").text.split("1 call not cached, because")[1]
    )


def test_clang_expands_a_macro_in_a_pragma(project):
    source = (
        "#pragma pack(PACK)\nstruct S { char c; long l; };\nint answer(void) { return sizeof(struct S); }"
    )
    for pack, size in (1, 9), (8, 16):
        command = f"clang -fPIC -DPACK={pack} -c csrc/answer.c && {LINK_C}"
        command_core(project, command, source, packages=["clangxx=22"])
        project.build("--core", "cpu")
        assert project.answer() == size


@pytest.mark.parametrize(
    "folder", ["/dev/shm/build", r"$(printf '/tmp/caf\351')"], ids=["shared memory", "not UTF-8"]
)
def test_a_header_is_followed_wherever_it_lies(project, folder):
    def compiles(value):
        header = f"mkdir {folder} && echo '#define VALUE {value}' >{folder}/config.h"
        command = f"{header} && $CC -fPIC -I{folder} -c csrc/answer.c && {LINK_C}"
        command_core(project, command, '#include "config.h"\nint answer(void) { return VALUE; }')
        project.write({"README": os.urandom(8).hex()})
        ran = stages(project)
        assert project.answer() == value
        return ran != {}

    assert [compiles(value) for value in (1, 2, 1)] == [True, True, False]


def test_a_search_folder_that_the_compiler_skipped_stands_for_no_other(project):
    source = "#include <stddef.h>\n#ifndef VALUE\n#define VALUE 1\n#endif\nint answer(void) { return VALUE; }"
    project.write({"spare/other.h": "", "mine/stddef.h": "#define VALUE 2\n"})
    for folder, value in ("spare", 1), ("mine", 2):
        command_core(project, f"$CC -fPIC -idirafter spare -I{folder} -c csrc/answer.c && {LINK_C}", source)
        project.build("--core", "cpu")
        assert project.answer() == value


def test_copies_of_a_header_are_one_only_while_their_times_agree(project):
    project.write({f"csrc/{name}.h": "#pragma once\n+ 1\n" for name in "ab"})
    source = 'int answer(void) { return 0\n#include "a.h"\n#include "b.h"\n; }'
    for time, value in (1000, 1), (2000, 2):
        touch = f"touch -d @1000 csrc/a.h && touch -d @{time} csrc/b.h"
        command_core(project, f"{touch} && $CC -fPIC -c csrc/answer.c && {LINK_C}", source)
        project.build("--core", "cpu")
        assert project.answer() == value


def test_a_date_is_followed_though_its_macro_is_pasted_together(project):
    source = "#define PASTE(a, b) a##b\nconst char* date = PASTE(__DA, TE__);\nint answer(void) { return date[10] - '0'; }"
    for time, year in (1000000000, 2001), (1500000000, 2017):
        command_core(project, f"SOURCE_DATE_EPOCH={time} $CC -fPIC -c csrc/answer.c && {LINK_C}", source)
        project.build("--core", "cpu")
        assert project.answer() == year % 10


@pytest.mark.parametrize(
    ("source", "before", "call"),
    [
        ('#pragma GCC dependency "p.h"', ":", "$CC -Werror"),
        ("", "clang -fPIC -c -xc-header csrc/p.h -o csrc/p.h.pch", "clang -include csrc/p.h"),
    ],
    ids=["pragma", "precompiled"],
)
def test_an_error_that_only_a_files_time_causes(project, source, before, call):
    project.write({"csrc/p.h": "int p;"})
    call += " -fPIC -c csrc/answer.c"
    command = (
        f"touch -d @1 csrc/p.h && {before} && {call} && {LINK_C} && touch -d tomorrow csrc/p.h && ! {call}"
    )
    command_core(project, command, f"{source}\nint answer(void) {{ return 42; }}", packages=["clangxx=22"])
    assert {name for name, _ in reasons(project)} >= {"clock"}


def test_a_source_is_not_overwritten_by_its_object(project):
    command_core(
        project, f"! $CC -c csrc/answer.c -o ./csrc/answer.c && $CC -fPIC -c csrc/answer.c && {LINK_C}"
    )
    project.build("--core", "cpu")
    assert project.answer() == 42


def test_a_macro_that_only_causes_an_error_is_not_served_from_the_cache(project):
    for macro, status in ("", 0), ("-DLIMIT=8", 3):
        command_core(project, f"$CC -Werror -fPIC {macro} -c csrc/answer.c && {LINK_C}", "#define LIMIT 4")
        project.build("--core", "cpu", status=status)


def test_a_call_that_compiles_and_links_is_split(project):
    own_build(project, f"{NVCC} -shared csrc/kernel.cu -o libdemo.so")
    assert stages(project) == {"kernel.cu": WHOLE_FILE}


def test_nvccs_own_warning_and_depfile_are_kept(project):
    call = f"{NVCC} -std=c++20 -std=c++17 -MMD -MT 'k.o k.d' -MF k.d -c csrc/kernel.cu 2>said"
    own_build(project, f"{call} && {LINK}", outputs=["libdemo.so", "said", "k.d"])
    assert stages(project) == {"kernel.cu": WHOLE_FILE}
    assert "incompatible redefinition" in project.core("cu13", "said").read_text()
    assert project.core("cu13", "k.d").read_text().startswith("k.o k.d : csrc/kernel.cu")


@pytest.mark.parametrize("cuda", ["12.6", "13.0"])
def test_objects_of_one_source_with_no_symbol_link_together(project, cuda):
    each = f"for size in 64 128 256; do {NVCC} -rdc=true -DSIZE=$size -c csrc/kernel.cu -o $size.o; done"
    own_build(project, f"{each} && {NVCC} -shared *.o -o libdemo.so", cuda=cuda)
    project.write({"csrc/kernel.cu": f"#if SIZE == 64\n{kernel(project.salt)}\n#endif\n"})
    project.build("--core", "cu13")
    assert "sm_90" in run("cuobjdump", "-lelf", project.core("cu13"))


def test_an_own_build_has_the_same_bytes_cold_and_warm(project):
    # With no external symbol, as with TORCH_LIBRARY, nvcc names a module by its process number.
    source = (
        f"static __global__ void k{project.salt}() {{}}\nstatic int once = (k{project.salt}<<<1, 1>>>(), 0);"
    )
    own_build(project, f"for _ in $(cat delay); do /bin/true; done; {NVCC} -c csrc/kernel.cu && {LINK}")
    results = set()
    for delay, flags in ("", []), ("a b", ["--no-cache"]), ("a b c", []):
        project.write({"csrc/kernel.cu": source, "delay": delay})
        stages(project, *flags)
        results.add(project.core("cu13").read_bytes())
    assert len(results) == 1


def test_a_cubin_that_a_full_disk_cut_is_not_stored(project):
    # ptxas exits with 0 when it cannot write all of it.
    own_build(project)
    project.write(
        {
            "csrc/kernel.cu": "__device__ char table[1 << 24] = {1};"
            + kernel(project.salt, "*out = table[*out];")
        }
    )
    squeezed = f'mount -t tmpfs -o size=12m none {CACHE}/work && exec "$0" build --core cu13 --engine bwrap'
    (CACHE / "work").mkdir(parents=True, exist_ok=True)
    command = ["unshare", "-rm", "sh", "-c", squeezed, RELCTL]
    done = subprocess.run(command, cwd=project.root, env=environment(), capture_output=True, text=True)
    assert done.returncode != 0
    assert "No space left" in done.stderr
    assert stages(project)["kernel.cu"] == {"sm_90", "fat binary", "host code"}
    run("cuobjdump", "-xelf", "all", project.core("cu13"), cwd=project.root)
    assert max(cubin.stat().st_size for cubin in project.root.glob("*.cubin")) > 1 << 24


def test_make_may_start_every_compiler_at_once(project):
    command_core(project, "make -j")
    project.write({f"f{n}.c": f"int f{n}_{project.salt};" for n in range(300)})
    rules = "libdemo.so: $(patsubst %.c,%.o,$(wildcard *.c)); $(CC) -shared $^ -o $@\n%.o: %.c; $(CC) -c $<\n"
    project.write({"Makefile": rules})
    assert (
        len(stages(project, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (512, 512)))) == 300
    )


def test_a_compiler_says_itself_that_it_ran_out_of_memory(project):
    command_core(project, "ulimit -v 150000; $CXX -c large.cpp")
    project.write(
        {"large.cpp": "#include <regex>\nbool f(char* s) { return std::regex_match(s, std::regex(s)); }"}
    )
    told = project.build("--core", "cpu", status=3).err
    assert "memory exhausted" in told or "cc1plus: out of memory" in told
    assert "signal 9" not in told


def test_a_stage_is_stored_though_its_compiler_is_linked_meanwhile(project, builder):
    program = next(builder("13.0").glob("**/cicc")).resolve()
    link = CACHE / f"link-{project.salt}"
    own_build(project, COMPILE)
    with subprocess.Popen(
        ["sh", "-c", 'while :; do ln "$0" "$1"; rm "$1"; sleep 0.02; done', program, link]
    ) as linking:
        try:
            assert reasons(project) == set()
        finally:
            linking.kill()
    link.unlink(missing_ok=True)
    project.write({"README": ""})
    assert stages(project) == {}


def test_one_more_target_of_a_core_with_sources_compiles_only_that(project):
    project.cuda(kernel(project.salt))
    assert stages(project)["kernel.cu"] == WHOLE_FILE
    project.cuda(kernel(project.salt), archs="8.0;9.0+PTX")
    assert stages(project) == {"kernel.cu": {"front end", "compute_80", "sm_80", "fat binary", "host code"}}
