"""After any fault: nothing partial in dist/, nothing left running, and a next run that succeeds."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import RELCTL, digest, environment, need_engine, processes_with, run, snapshot, wait_until


def hang_in(project, stage):
    """Makes one stage wait for ever, in a process that the project's salt identifies."""
    wait = f"sh -c 'sleep 600; : {project.salt}'"
    if stage == "compile":
        project.write(
            {
                "csrc/answer.c": f"int x{project.salt}; int answer(void) {{ return 42; }}",
                "csrc/z.cpp": "int z;",
                "slow": f'#!/bin/sh\n[ -e /src/go ] || [ -e go ] || {wait}\nexec "$@"',
            }
        )
        (project.root / "slow").chmod(0o755)
        project.recipe({"cpu": {"sources": ["csrc/*"], "cxx_flags": ["-wrapper", "./slow"]}})
    elif stage == "command":
        project.recipe(
            {
                "cpu": {
                    "command": f"[ -e go ] || {wait}; $CC -shared csrc/answer.c -o libdemo.so",
                    "outputs": ["libdemo.so"],
                }
            }
        )
    elif stage == "load":
        hang = f'__attribute__((constructor)) void hang(void) {{ system("{wait}"); }}'
        project.write({"csrc/z.c": f'#include <stdlib.h>\n#if !__has_include("../go")\n{hang}\n#endif\n'})
    else:
        project.write(
            {
                "setup.py": f"import os, setuptools\nos.path.exists('go') or os.system({wait!r})\nsetuptools.setup()"
            }
        )


@pytest.mark.parametrize(
    ("stage", "engine", "number"),
    [
        ("compile", "bwrap", signal.SIGINT),
        ("compile", "docker", signal.SIGTERM),
        ("compile", "host", signal.SIGKILL),
        ("command", "podman", signal.SIGINT),
        ("command", "docker", signal.SIGKILL),
        ("command", "host", signal.SIGTERM),
        ("backend", "bwrap", signal.SIGKILL),
        ("backend", "bwrap", signal.SIGTERM),
        ("load", "bwrap", signal.SIGINT),
        ("load", "bwrap", signal.SIGKILL),
    ],
)
def test_signals(project, stage, engine, number):
    if engine != "host":
        need_engine(engine)
    hang_in(project, stage)
    project.write({"dist/earlier.whl": b"earlier"})
    before = snapshot(project.root)
    command = [RELCTL, "build", "--engine", engine, "--jobs", "2", "--format", "json"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    child = subprocess.Popen(command, cwd=project.root, env=environment(), text=True, **streams)
    wait_until(lambda: processes_with(f"sleep 600; : {project.salt}"))
    assert stage != "compile" or any("csrc/answer.c" in line for line in child.stderr)
    time.sleep(0.3)
    child.send_signal(number)
    output = child.communicate(timeout=120)[0]
    if number != signal.SIGKILL:
        assert (child.returncode, json.loads(output)["error"]["message"]) == (128 + number, "interrupted")
    assert [path.read_bytes() for path in project.dist] == [b"earlier"]
    assert snapshot(project.root) == before

    project.write({"go": ""})
    again = project.build(engine=engine)
    wait_until(lambda: not processes_with(f"sleep 600; : {project.salt}"))
    if engine in ("docker", "podman"):
        assert f"relctl-{child.pid}-" not in run(engine, "ps", "--all")
    if stage == "compile":
        assert re.findall(r"\] (csrc/\S+)", again.err) == ["csrc/z.cpp"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_after_each_step_of_assembling(project, number):
    """The program is stopped at the line that ends one step, so the signal lands before the next has ended."""
    project.write(
        {"csrc/big.c": 'asm(".section .rodata\\n.incbin \\"noise\\"");', "noise": os.urandom(20 << 20)}
    )
    project.build()
    (whole,) = map(digest, project.dist)
    command = [RELCTL, "assemble", "--engine", "bwrap", "--no-cache"]
    for words in ("engine:", "running", "packed", "compressed its library"):
        shutil.rmtree(project.root / "dist", ignore_errors=True)
        child = subprocess.Popen(
            command, cwd=project.root, env=environment(), stderr=subprocess.PIPE, text=True
        )
        assert any(words in line for line in child.stderr)
        for each in (signal.SIGSTOP, number, signal.SIGCONT):
            child.send_signal(each)
        child.communicate(timeout=120)
        assert child.returncode == (-number if number == signal.SIGKILL else 128 + number)
        assert project.dist == []
    project.assemble()
    assert [digest(path) for path in project.dist] == [whole]


@pytest.mark.parametrize("stage", ["compile", "command", "backend"])
def test_a_timeout(project, stage):
    hang_in(project, stage)
    recipe = project.root / "release.yaml"
    recipe.write_text(
        recipe.read_text().replace(
            "defaults:",
            "wheel: {timeout: 2s}\ndefaults:" if stage == "backend" else "defaults:\n  timeout: 2s",
        )
    )
    assert "timeout of 2 s" in project.build(status=3).err
    wait_until(lambda: not processes_with(f"sleep 600; : {project.salt}"))


def test_a_compiler_that_is_killed_is_put_down_to_memory(project):
    project.write({"killed": "#!/bin/sh\nkill -9 $$"})
    (project.root / "killed").chmod(0o755)
    project.recipe({"cpu": {"c_flags": ["-wrapper", "./killed"]}})
    error = project.build(status=3).err
    assert "lack of memory" in error
    assert "--jobs" in error


def test_a_full_disk(project):
    project.write({"src/demo/data.py": "#" + "".join(map(str, range(30000)))})
    project.build("--core", "cpu")
    script = 'mkdir dist; mount -t tmpfs -o size=16k none dist; echo earlier >dist/earlier.whl; "$0" build --engine bwrap; echo "status $?"; ls -A dist'
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, RELCTL],
        cwd=project.root,
        env=environment(),
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["status", "5", "earlier.whl"]
    assert "No space left" in done.stderr
    project.build()


def test_a_cores_folder_never_replaces_other_files(project):
    project.recipe({"src": {}})
    assert "is in the way" in project.build("--cores", ".", status=2).err
    assert (project.root / "src/demo/__init__.py").exists()


def test_links_do_not_reach_out_of_the_project(project, tmp_path):
    (tmp_path / "private.py").write_text("private")
    (project.root / "src/demo/leak.py").symlink_to(tmp_path / "private.py")
    assert "would lack src/demo/leak.py" in project.build(engine="host", status=2).err
    assert project.dist == []
    (project.root / "csrc/leak.c").symlink_to(tmp_path / "private.py")
    assert "leads out of" in project.build(status=2).err


def test_a_file_that_is_cut_while_it_is_read(tmp_path):
    library = tmp_path / "libdemo.so"
    library.touch()
    os.truncate(library, 2 << 30)
    child = subprocess.Popen([RELCTL, "check", library], stderr=subprocess.PIPE, text=True)
    # It is mapped once to tell its kind, and again while it is copied.
    wait_until(lambda: Path(f"/proc/{child.pid}/maps").read_text().count(str(library)) > 1)
    os.truncate(library, 0)
    assert "cut short" in child.communicate()[1]
    assert child.returncode == 2
