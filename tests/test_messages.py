"""A message names the real cause, and its hint can be followed as it is written."""

import fcntl
import re
import shlex
import signal
import subprocess

import pytest
from artifacts import make_wheel
from support import (
    BUILD_LIBRARY,
    CACHE,
    KERNEL,
    PYPROJECT,
    RELCTL,
    as_user,
    check,
    environment,
    processes_with,
    script,
    wait_until,
)


@pytest.mark.parametrize("words", ["out of memory", "error: No space left on device"])
@pytest.mark.parametrize(
    "line", ['int f(void) {{ return g("{}") }}', "#error {}", '_Static_assert(0, "{}");']
)
def test_the_sources_own_words_are_no_diagnosis(project, line, words):
    project.write({"csrc/answer.c": line.format(words)})
    error = project.build(status=3).err
    assert not re.search("lack of memory|disk is full", error)


def test_a_compiler_that_fills_the_disk(project):
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": "$CC -S csrc/answer.c -o /dev/full"}})
    assert "the disk is full" in project.build(status=5).err


def test_each_core_that_fails_is_reported(project):
    project.write({"csrc/answer.c": "wrong"})
    project.recipe({tag: {**BUILD_LIBRARY} for tag in ("noavx", "avx")})
    problems = project.build("--format", "json", status=3).json["error"]["problems"]
    assert [(each["message"].split(":")[0], each["notes"][0]) for each in problems] == [
        ("noavx", "the same failure in avx")
    ]


def test_a_ceiling_in_any_case(project):
    project.write(
        {"csrc/answer.c": "#include <sys/random.h>\nlong answer(char* out) { return getrandom(out, 1, 0); }"}
    )
    project.recipe(ceilings={"glibc": "2.17"})
    assert project.build("--core", "cpu", "--format", "json", status=1).rules() == {"symbol-version"}
    project.recipe(ceilings={"GLIBCX": "3.4"})
    assert "would limit nothing" in project.relctl("plan", status=2).err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("plan --machine arm64", "did you mean `aarch64`"),
        ("--format bogus plan", "bogus"),
        ("check . --gpu ,", "--gpu was given an empty value"),
    ],
)
def test_a_flag_that_would_do_nothing_is_refused(project, arguments, words):
    assert words in project.relctl(*arguments.split(), status=2).err


@pytest.mark.parametrize("rule", ["smoke-test", "core-load"])
def test_verify_heeds_waivers(project, rule):
    if rule == "core-load":
        project.write(
            {"csrc/answer.c": "#include <stdlib.h>\n__attribute__((constructor)) void f(void) { abort(); }"}
        )
    project.recipe(
        verify={"smoke": "true" if rule == "core-load" else "false"},
        waive=[{"rule": rule, "reason": "known"}],
    )
    project.build()
    result = project.relctl(
        "verify", project.dist[0], "--engine", "bwrap", "--format", "json", env={"CUDA_VISIBLE_DEVICES": ""}
    )
    assert rule in result.rules("warning")


@pytest.mark.parametrize(
    ("path", "status"), [("demo/lib/cu13/libdemo.so", 0), ("*/libdemo.so", 0), ("other/*", 2)]
)
def test_a_waiver_by_path_where_the_command_names_the_library(project, path, status):
    project.write({"csrc/kernel.cu": KERNEL})
    project.recipe(
        {"cu13": {**BUILD_LIBRARY, "cuda": "13.0", "archs": "9.0"}},
        support={"gpus": ["A100"]},
        waive=[{"rule": "gpu-coverage", "path": path, "reason": "known"}],
    )
    project.relctl("plan", status=status)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ('waive: [{rule: rpath, reason: "the “old” path"}]', 0),
        ("verify:\n  smoke: |\n    echo ‘hello’", 0),  # noqa: RUF001
        ("index: “other”", 2),
        ("index:\u00a0other", 2),
    ],
)
def test_curly_quotes_are_refused_only_where_they_stand_for_plain_ones(project, line, status):
    recipe = project.root / "release.yaml"
    recipe.write_text(recipe.read_text() + line)
    assert ("curly quote" in project.relctl("plan", status=status).err) == bool(status)


@pytest.mark.parametrize(
    ("key", "hint"), [("exclude", "write one of version, source"), ("sorce", "did you mean `source`?")]
)
def test_only_a_close_word_is_suggested(project, key, hint):
    project.recipe(**{key: "x"})
    assert hint in project.relctl("plan", status=2).err


def test_a_hint_names_the_recipes_key_where_there_is_no_such_flag(project, tmp_path):
    project.write(
        {
            "pyproject.toml": PYPROJECT.replace('version = "1.0"', 'dynamic = ["version"]'),
            "setup.py": "import setuptools; setuptools.setup(version='1.0+local')",
        }
    )
    (finding,) = project.build("--format", "json", status=1).findings("error")
    assert "set `index: other` in the recipe" in finding["hint"]
    project.recipe(index="other")
    project.build()
    assert (
        "pass --index other" in check(make_wheel(tmp_path, version="1.0+local")).findings("error")[0]["hint"]
    )


def test_the_gates_hint_works_as_it_is_written(project):
    (project.root / "release.yaml").rename(project.root / "my recipe.yaml")
    flags = ["--recipe", "my recipe.yaml", "--cores", "kept"]
    (finding,) = project.assemble(*flags, "--format", "json", status=4).findings("error")
    project.relctl(*shlex.split(re.search("`relctl (.*)`", finding["hint"])[1]))
    project.assemble(*flags)


def test_a_glibc_build_under_a_musl_tag(project):
    project.write({"csrc/answer.c": '#include <stdio.h>\nint answer(void) { return puts(""); }'})
    project.recipe(policy="musllinux_1_2")
    findings = project.build("--format", "json", status=1).findings("error", "external-library")
    assert {"musllinux image" in finding["hint"] for finding in findings} == {True}


def test_an_interrupt_says_what_is_lost(project):
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": f"sh -c 'sleep 600; : {project.salt}'"}})
    child = subprocess.Popen(
        [RELCTL, "build", "--engine", "bwrap"],
        cwd=project.root,
        env=environment(),
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until(lambda: processes_with(f"sleep 600; : {project.salt}"))
    child.send_signal(signal.SIGINT)
    assert "will start from the beginning" in child.communicate()[1]


def test_a_cache_that_cannot_be_written(project, tmp_path):
    (tmp_path / "cache").mkdir(0o555)
    private = {"cwd": project.root, "env": {"RELCTL_CACHE_DIR": tmp_path / "cache"}}
    assert as_user("doctor", "--format", "json", **private).json["can_build"] is False
    assert "set RELCTL_CACHE_DIR" in as_user("build", status=2, **private).err


def first_line_with(words, command, **options):
    child = subprocess.Popen(["timeout", "30", *command], stderr=subprocess.PIPE, text=True, **options)
    line = next((line for line in child.stderr if words in line), None)
    child.terminate()
    child.communicate()
    return line


def test_a_wait_for_another_run_is_announced(project, tmp_path):
    project.build("--core", "cpu")
    (tmp_path / "builders").mkdir()
    locks = [(tmp_path / "builders" / path.name).open("w") for path in CACHE.glob("builders/cpu-*.lock")]
    for lock in locks:
        fcntl.flock(lock, fcntl.LOCK_EX)
    command = [RELCTL, "build", "--engine", "bwrap"]
    assert "builders/cpu-" in first_line_with(
        "waiting for another", command, cwd=project.root, env=environment(RELCTL_CACHE_DIR=tmp_path)
    )


def test_a_long_download_is_announced(project, tmp_path):
    """A real download cannot be made slow, so the program that fetches is one that only waits."""
    program = tmp_path / "bin/relctl"
    script(tmp_path / "bin/helpers/micromamba", "sleep 60")
    (tmp_path / "bin/helpers/bwrap").symlink_to(RELCTL.parent / "helpers/bwrap")
    program.write_bytes(RELCTL.read_bytes())
    program.chmod(0o755)
    command = [program, "build", "--engine", "bwrap"]
    assert first_line_with(
        "still fetching", command, cwd=project.root, env=environment(RELCTL_CACHE_DIR=tmp_path / "cache")
    )


@pytest.mark.parametrize("closed", [">&-", "<&- >&- 2>&-"])
def test_closed_streams(project, tmp_path, closed):
    command = ["sh", "-c", f'"$0" build --engine host {closed}', RELCTL]
    assert (
        subprocess.run(
            command, cwd=project.root, env=environment(RELCTL_CACHE_DIR=tmp_path / "cache")
        ).returncode
        == 0
    )
    assert len(project.dist) == 1
    assert {path.read_bytes() for path in tmp_path.glob("cache/**/*lock")} == {b""}
