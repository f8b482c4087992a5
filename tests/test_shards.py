"""Shards, saved stages and the time limit."""

import io
import shutil
import tarfile
import time

import pytest
from many_machines import SpreadProject, kernel, kernel_stages
from support import DATA, KERNEL, digest


@pytest.fixture
def spread(tmp_path):
    return SpreadProject(tmp_path / "project", files=1, torches=["2.11"])


def shards(project, count):
    return [
        project.on_new_machine(f"--shard={number}/{count}", f"--save-stages=../saved/{number}")
        for number in range(1, count + 1)
    ]


@pytest.mark.heavy
def test_shards_share_out_the_kernels_of_all_cells_and_leave_the_last_job_none(tmp_path):
    project = SpreadProject(tmp_path / "project", files=5)
    needed = kernel_stages(project.on_new_machine())
    alone = project.libraries()
    results = shards(project, 2)
    assert not (project.root / ".relctl/cores").exists()
    first, second = map(kernel_stages, results)
    assert (sorted(first + second), len(first)) == (sorted(needed), 10)
    assert all(each.json["time"]["shared_by_device_code"] > 0 for each in results)

    # The cache of a shard has nothing that would pass for a core.
    project.build("--core=*", env={"RELCTL_CACHE_DIR": project.cache})
    assert project.libraries() == alone

    last = project.on_new_machine("--load-stages=../saved")
    ran = [each for each in last.json["time"]["ran"] if each["stage"] != "preprocessor"]
    assert {(each["file"], each["stage"]) for each in ran} == {
        ("csrc/k4.cu", "fat binary"),
        ("csrc/k4.cu", "host code"),
        ("libdemo.so", "whole"),
    }
    assert project.libraries() == alone


def test_a_core_with_sources_is_sharded_and_gives_the_same_wheel(project):
    project.cuda(KERNEL.replace("fill", "fill" + project.salt), archs="8.0;9.0+PTX")
    project.build("--no-test")
    alone = digest(project.dist[0])
    shutil.rmtree(project.root / "dist")
    for number in (1, 2):
        flags = [f"--shard={number}/2", f"--save-stages=part{number}", "--no-cache", "--format=json"]
        assert len(kernel_stages(project.build(*flags))) == 2
    assert project.dist == []
    last = project.build(
        "--no-cache", "--no-test", "--load-stages=part1", "--load-stages=part2", "--format=json"
    )
    assert (kernel_stages(last), digest(project.dist[0])) == ([], alone)


def test_a_build_that_runs_its_own_programs_is_still_sharded(spread):
    spread.write(
        {"tools/generate.c": 'int puts(const char*);\nint main(void) { puts("#include \\"../model.cu\\""); }'}
    )
    spread.write({"model.cu": kernel("made")})
    generate = "$CC -c tools/generate.c && $CC generate.o -o generate && ./generate >csrc/made.cu"
    spread.configure(command=f"{generate} && make && nm -D libdemo.so | grep launch_made")
    results = shards(spread, 2)
    assert [len(kernel_stages(each)) for each in results] == [4, 4]
    assert "cannot go on with the empty objects" in results[0].err
    assert kernel_stages(spread.on_new_machine("--load-stages=../saved")) == []


def test_a_shard_fails_on_its_own_files_errors_and_on_a_broken_build(spread):
    spread.write({"csrc/wrong.cu": "__global__ void wrong() { undeclared(); }"})
    assert "undeclared" in spread.on_new_machine("--shard=1/1", "--save-stages=../saved", status=3).err
    spread.configure(command="echo no such library; false")
    assert "no such library" in spread.on_new_machine("--shard=1/1", "--save-stages=../saved", status=3).err


def test_a_call_that_cannot_be_cached_is_left_to_the_last_job(spread):
    spread.configure(env={"FLAGS": "--keep"})
    result = spread.on_new_machine("--shard=1/1", "--save-stages=../saved")
    assert "left to the run without --shard, because a flag is not known to be safe: --keep" in result.err
    assert [each["file"] for each in result.json["time"]["ran"]] == ["csrc/answer.c"]


def test_a_missing_cut_or_foreign_file_costs_only_time(spread, tmp_path):
    spread.on_new_machine("--save-stages=../whole")
    alone, whole = spread.libraries(), (tmp_path / "whole").read_bytes()
    line, _, packed = whole.partition(b"\n")
    forged = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(packed)) as old, tarfile.open(fileobj=forged, mode="w") as new:
        for member in (each for each in old if each.isfile()):
            content = old.extractfile(member).read()
            new.addfile(member, io.BytesIO(content if "records/" in member.name else content[::-1]))
    files = {
        "cut": whole[: len(whole) // 3],
        "empty": b"",
        "forged": line + b"\n" + forged.getvalue(),
        "newer": whole.replace(b"format 1", b"format 2"),
        "text": b"hello",
    }
    spread.write({f"../bad/{name}": content for name, content in files.items()})
    sample = DATA / "formats/1/saved.stages"
    result = spread.on_new_machine(
        "--load-stages=../bad", "--load-stages=../absent", f"--load-stages={sample}"
    )
    assert [name for name in files if f"warning: ../bad/{name}: " not in result.err] == []
    assert "upgrade relctl" in result.err
    assert "saved.stages" not in result.err
    assert kernel_stages(result)
    assert spread.libraries() == alone


def test_a_time_limit_stops_in_time_and_the_next_machine_goes_on(spread, tmp_path):
    spread.configure(command="make && { [ -e go ] || sleep 600; }")
    # With the stages at hand, the limit falls into the pause however busy the machine is.
    spread.write({"go": ""})
    spread.on_new_machine("--save-stages=../first")
    (spread.root / "go").unlink()
    start = time.monotonic()
    flags = ["--load-stages=../first", "--save-stages=inside/second", "--time-limit=6s"]
    assert "time limit" in spread.on_new_machine(*flags, status=6).json["error"]["message"]
    assert time.monotonic() - start < 300
    assert spread.libraries() == {}
    spread.configure(command="make && test ! -e inside/second")
    assert kernel_stages(spread.on_new_machine("--load-stages=inside/second", "--time-limit=1h")) == []


def test_what_was_compiled_before_a_failure_is_saved(spread):
    spread.configure(command="make && false")
    spread.on_new_machine("--save-stages=../saved", status=3)
    spread.configure()
    assert kernel_stages(spread.on_new_machine("--load-stages=../saved")) == []


def test_saved_stages_hold_no_secret(spread, tmp_path):
    spread.configure(command="make FLAGS=-DKEY=$KEY", pass_env=["KEY"])
    spread.on_new_machine("--save-stages=../saved", env={"KEY": "k" + spread.salt})
    packed = (tmp_path / "saved").read_bytes().partition(b"\n")[2]
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        contents = [archive.extractfile(each).read() for each in archive if each.isfile()]
    assert contents
    assert not any(spread.salt.encode() in each or b"fill_0" in each for each in contents)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--shard=0/2", "--save-stages=s"], "is not K/N"),
        (["--shard=3/2", "--save-stages=s"], "is not K/N"),
        (["--shard=1/2"], "name that file with --save-stages"),
        (["--save-stages=pyproject.toml"], "is not a file of saved stages"),
        (["--save-stages=csrc"], "is not a file of saved stages"),
        (["--time-limit=soon"], "is not a length of time"),
    ],
)
def test_wrong_flags_are_refused_before_any_work(project, flags, message):
    assert message in project.build(*flags, status=2).err
    assert "demo" in (project.root / "pyproject.toml").read_text()
