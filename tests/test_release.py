"""From a recipe to a wheel, judged by auditwheel, cuobjdump, pip, uv and twine."""

import hashlib
import json
import os
import pty
import re
import subprocess
import sys
import zipfile

import pytest
from artifacts import install, members, python_in
from support import (
    PYPROJECT,
    RELCTL,
    commit_all,
    digest,
    environment,
    git,
    in_builder,
    need,
    need_engine,
    need_program,
    relctl,
    run,
    snapshot,
)

WHEEL = "tinywave-1.0.0-py3-none-manylinux_2_28_x86_64.whl"
TARGETS = {"cu12": (["70", "80", "90"], ["90"]), "cu13": (["80", "90", "120"], ["120"])}


def test_the_example_satisfies_every_oracle(example_release, builder, tmp_path):
    (wheel,) = (example_release / "dist").iterdir()
    assert wheel.name == WHEEL
    assert int(re.search(r'"manylinux_2_(\d+)_x86_64"', run("auditwheel", "show", wheel))[1]) <= 28
    run("twine", "check", wheel)
    with zipfile.ZipFile(wheel) as archive:
        assert not any(info.flag_bits & 8 for info in archive.infolist())
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target", tmp_path / "pip", wheel)
    for site in (tmp_path / "pip", install(wheel, tmp_path / "uv")):
        assert (
            python_in(
                site, "import tinywave; print([tinywave.load(t).tinywave_abi() for t in ('cu12', 'cu13')])"
            )
            == "[1, 1]"
        )

    for tag, (archs, ptx) in TARGETS.items():
        library = tmp_path / f"uv/tinywave/lib/{tag}/libtinywave_core.so"
        in_builder(builder(None), library.parent, "load-library", f"./{library.name}")
        assert re.findall(r"sm_(\d+)\.cubin", run("cuobjdump", "-lelf", library)) == archs
        assert re.findall(r"sm_(\d+)\.ptx", run("cuobjdump", "-lptx", library)) == ptx
        assert not re.search("PATH|cudart|symtab", run("readelf", "-dS", library))
        sidecar = json.loads(library.with_name("core.json").read_text())
        expected = {"format": 1, "abi": 1, "archs": archs, "ptx": ptx, "flags": ["-O3"]}
        assert {key: sidecar[key] for key in expected} == expected
        assert sidecar["sha256"] == hashlib.sha256(library.read_bytes()).hexdigest()


@pytest.mark.parametrize("engine", ["docker", "podman", "bwrap"])
def test_every_engine_gives_the_same_bytes(example, example_release, engine):
    need_engine(engine)
    folder = example.rename(example.with_name('other, "odd" $place: é'))
    before = snapshot(folder)
    variables = {"TZ": "Asia/Tokyo", "LANG": "C"}
    relctl("build", "--engine", engine, "--no-cache", "--jobs", "3", cwd=folder, env=variables, umask=0o077)
    assert digest(folder / "dist" / WHEEL) == digest(example_release / "dist" / WHEEL)
    assert snapshot(folder) == before


def test_source_date_epoch_and_a_file_that_exports_nothing(project):
    project.cuda(
        'namespace { __global__ void hidden() {} struct S { S() { if (getenv("X")) hidden<<<1, 1>>>(); } } s; }'
    )
    wheels = []
    for jobs in "12":
        project.build("--no-cache", "--jobs", jobs, env={"SOURCE_DATE_EPOCH": 1700000000})
        wheels.append(digest(project.dist[0]))
    assert wheels[0] == wheels[1]
    assert {info.date_time for info in zipfile.ZipFile(project.dist[0]).infolist()} == {
        (2023, 11, 14, 22, 13, 20)
    }


def test_auto_says_which_engine_it_took(project, tmp_path):
    assert (
        "engine: bwrap (chosen by auto)"
        in project.build("--core", "cpu", engine="auto", env={"PATH": tmp_path}).err
    )
    assert "docker is not installed" in project.build(engine="docker", env={"PATH": tmp_path}, status=5).err


def test_the_host_compiler_is_refused_for_its_glibc(example, builder):
    need(
        os.path.exists("/usr/bin/g++")
        and tuple(map(int, os.confstr("CS_GNU_LIBC_VERSION").split()[1].split("."))) >= (2, 34),
        "g++ on glibc 2.34",
    )
    homes = [word for cuda in ("12.9", "13.0") for word in ("--cuda-home", builder(cuda) / "opt/builder")]
    host = {"cwd": example, "env": {"CXX": "/usr/bin/g++", "CC": "/usr/bin/gcc"}}
    result = relctl("build", "--engine", "host", *homes, "--format", "json", status=1, **host)
    assert any(
        "GLIBC_2.34" in each["message"] and "dlopen" in each["message"]
        for each in result.findings("error", "symbol-version")
    )
    assert not (example / "dist").exists()
    assert "cu13 needs CUDA 13.0" in relctl("build", "--engine", "host", *homes[:2], status=5, **host).err


def test_the_host_engine_releases_with_a_fitting_compiler(project):
    project.build(engine="host")
    assert "demo/lib/cpu/libdemo.so" in members(project.dist[0])


def test_a_compile_error_shows_the_message_the_log_and_a_way_to_repeat(project):
    project.write({"bad/broken.cu": "__global__ void f() { undeclared(); }"})
    project.recipe({"cu13": {"cuda": "13.0", "archs": "9.0", "sources": ["bad/*.cu"]}, "cpu": {}})
    error = project.build(status=3).err
    assert '"undeclared" is undefined' in error
    with open(re.search("log: (.*)", error)[1]) as log:
        assert "undeclared" in log.read()
    again = subprocess.run(re.search("repeat: (.*)", error)[1], shell=True, capture_output=True, text=True)
    assert again.returncode != 0
    assert '"undeclared" is undefined' in again.stdout + again.stderr
    assert project.answer() == 42
    assert project.dist == []


def test_an_unresolved_symbol_fails_the_link(project):
    project.write({"csrc/answer.c": "int absent(void); int answer(void) { return absent(); }"})
    assert "undefined reference to `absent'" in project.build(status=3).err


@pytest.mark.parametrize("limit", ["core", "wheel"])
def test_a_limit_stops_the_wheel(project, limit):
    project.recipe(limits={limit: "1 kB"})
    assert project.build("--format", "json", status=1).rules() == {"size-limit"}
    assert project.dist == []


def test_assemble_reports_together_all_that_is_wrong(project):
    tags = ["missing", "altered", "resourced", "reconfigured", "newer", "sound"]
    project.write({"other/answer.c": "int answer(void) { return 1; }"})
    cores = {tag: {} for tag in tags} | {"resourced": {"sources": ["other/*.c"]}}
    project.recipe(cores)
    project.build(*(word for tag in tags[1:] for word in ("--core", tag)))
    project.core("altered").write_bytes(project.core("altered").read_bytes() + b"\0")
    project.write({"other/answer.c": "int answer(void) { return 2; }"})
    record = project.core("newer", "build.json")
    record.write_text(json.dumps({**json.loads(record.read_text()), "format": 2}))
    project.recipe(cores | {"reconfigured": {"c_flags": ["-O1"]}})
    messages = {
        each["path"]: each["message"]
        for each in project.assemble("--format", "json", status=4).findings("error")
    }
    assert list(messages) == tags[:5]
    for tag, words in zip(
        tags, ["is not in", "libdemo.so", "other/answer.c", "c_flags", "upgrade relctl"], strict=False
    ):
        assert words in messages[tag]
    assert project.dist == []


def test_require_any_packs_what_is_there(project):
    project.recipe({"one": {}, "two": {}}, require="any")
    project.assemble(status=4)
    project.build("--core", "two")
    project.write({".relctl/cores/stranger/libdemo.so": b"x"})
    project.assemble()
    assert [name for name in members(project.dist[0]) if "/lib/" in name] == [
        "demo/lib/two/core.json",
        "demo/lib/two/libdemo.so",
    ]


def test_a_trial_core_goes_in_place_but_not_into_a_wheel(project):
    project.cuda(top={"support": {"gpus": ["H100"]}})
    project.build("--core", "cu13", "--archs", "80-real", "--in-place")
    assert json.loads((project.root / "src/demo/lib/cu13/core.json").read_text())["archs"] == ["80"]
    assert "--archs" in project.assemble(status=4).out


def test_defines_libraries_and_awkward_names_stay_text(project):
    text = "a,b $HOME `id` 'q' \\\\ ; ninja: $in"
    project.write(
        {
            "my inc,$x/it's.h": "#define FROM_HEADER 3\n",
            "csrc/a $b `id`,c:'d.cu": '#include "it\'s.h"\n__global__ void k() {}\nextern "C" const char* text() { k<<<FROM_HEADER, 1>>>(); return TEXT; }',
            "csrc/-x y.cpp": '#include <cuda_runtime.h>\nextern "C" const char* same() { return TEXT; }',
            "exports.map": "{ global: text; same; local: *; };",
        }
    )
    project.cuda(
        defines=[f'TEXT="{text}"'],
        include_dirs=["my inc,$x"],
        libraries=["m"],
        link_flags=["-Wl,--version-script=exports.map"],
    )
    project.build("--core", "cu13")
    code = "import ctypes, sys\nc = ctypes.CDLL(sys.argv[1])\nfor f in c.text, c.same: f.restype = ctypes.c_char_p; print(f().decode())\nprint(hasattr(c, 'answer'))"
    assert run("python", "-c", code, project.core("cu13")).splitlines() == [
        text.replace("\\\\", "\\")
    ] * 2 + ["False"]


def test_the_backend_sees_git_but_no_network_and_no_cuda(project):
    project.write(
        {
            "pyproject.toml": PYPROJECT.replace(
                'version = "1.0"', 'dynamic = ["version"]\n    [tool.setuptools_scm]'
            ).replace('"setuptools>=68"', '"setuptools>=68", "setuptools-scm"'),
            "setup.py": """
                import shutil, socket, setuptools
                assert [name for _, name in socket.if_nameindex() if not name.startswith(("lo", "sit", "tunl", "ip6"))] == []
                assert not shutil.which("nvcc") and "hidden" not in open(".git/config").read()
                setuptools.setup()
            """,
        }
    )
    commit_all(project.root)
    git(project.root, "tag", "v2.5")
    git(project.root, "config", "http.extraheader", "hidden")
    project.build()
    assert project.dist[0].name.startswith("demo-2.5-")
    assert git(project.root, "status", "--porcelain") == "?? dist/\n"


def test_native_files_of_the_backend_are_gated_too(project):
    extension = 'setuptools.Extension("demo.extra", ["csrc/answer.c"], extra_link_args=["-Wl,-z,execstack"])'
    project.write({"setup.py": f"import setuptools; setuptools.setup(ext_modules=[{extension}])"})
    assert project.build("--format", "json", status=1).rules() == {"exec-stack"}
    project.write({"setup.py": "raise SystemExit('it broke')"})
    assert "it broke" in project.build(status=3).err
    assert project.dist == []


def test_a_core_that_does_not_load_is_refused(project):
    project.write(
        {
            "csrc/answer.c": "#include <stdlib.h>\n__attribute__((constructor)) static void start(void) { abort(); }"
        }
    )
    assert project.build("--format", "json", status=1).rules() == {"core-load"}


def test_progress_is_live_on_a_terminal_and_plain_in_ci(project):
    def on_terminal(**variables):
        ours, theirs = pty.openpty()
        command = [RELCTL, "build", "--engine", "bwrap", "--core", "cpu", "--no-cache"]
        subprocess.run(
            command,
            cwd=project.root,
            env=environment(TERM="xterm", **variables),
            stdout=theirs,
            stderr=theirs,
            check=True,
        )
        output = os.read(ours, 65536).decode()
        os.close(ours), os.close(theirs)
        return output

    assert re.search("\r\x1b\\[K.*\\[1/2\\].*\x1b\\[1;32m", on_terminal(CI="", NO_COLOR=""), re.S)
    assert "\x1b" not in on_terminal(CI="true", NO_COLOR="1")


def test_help_has_an_example_for_each_command():
    commands = re.findall(r"^  (\w+)  +[A-Z]", relctl("--help").out, re.M)
    assert {
        "build",
        "assemble",
        "plan",
        "check",
        "inspect",
        "repair",
        "verify",
        "tune",
        "init",
        "doctor",
        "cache",
    } <= set(commands)
    for command in commands:
        assert f"Example: relctl {command} " in relctl(command, "--help").out
    assert re.fullmatch(r"relctl \d+\.\d+\.\d+\n", relctl("--version").out)
    assert "--nonsense" in relctl("plan", "--nonsense", "--format", "json", status=2).json["error"]["message"]


def test_an_ordinary_user_gets_the_same_wheel(example, example_release, tmp_path):
    """In a user namespace, relctl is user 1000, with none of root's powers."""
    need_program("unshare")
    run(
        "unshare",
        "--map-user=1000",
        "--map-group=1000",
        RELCTL,
        "build",
        "--engine",
        "bwrap",
        "--no-cache",
        cwd=example,
        env=environment(),
    )
    assert digest(example / "dist" / WHEEL) == digest(example_release / "dist" / WHEEL)
