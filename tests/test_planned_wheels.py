"""The assembler writes the wheels that the plan names, or nothing."""

import email
import tarfile

import pytest
from artifacts import make_wheel, members, metadata_of
from packaging.requirements import Requirement
from support import (
    BUILD_LIBRARY,
    BUILD_WHEEL,
    PLATFORM,
    PYPROJECT,
    SETUP_EXTENSION,
    check,
    commit_all,
    git,
    run,
)

ABORT = "#include <stdlib.h>\n__attribute__((constructor)) static void start(void) { abort(); }"


def planned(project):
    return [wheel["filename"] for wheel in project.relctl("plan", "--format", "json").json["wheels"]]


def test_a_wheel_for_each_python_that_is_listed(project):
    project.recipe(wheel={"python": ["3.11", "3.12"]})
    project.build()
    assert [path.name for path in project.dist] == [
        f"demo-1.0-{tag}-{tag}-{PLATFORM}.whl" for tag in ("cp311", "cp312")
    ]
    assert planned(project) == [path.name for path in project.dist]
    project.dist[0].unlink()
    assert check("dist", "--recipe", "release.yaml", cwd=project.root).rules() == {"core-missing"}


def test_what_only_the_backend_knows_is_a_star(project):
    project.write({"pyproject.toml": PYPROJECT.replace('version = "1.0"', 'dynamic = ["version"]')})
    project.recipe({"a": {}}, wheel={"split": "local"}, index="other")
    assert planned(project) == [f"demo-*+a-py3-none-{PLATFORM}.whl"]


def test_a_backend_that_gives_two_pythons_one_abi3_wheel(project):
    options = "options={'bdist_wheel': {'py_limited_api': 'cp39'}}"
    project.write({"setup.py": SETUP_EXTENSION.replace("])])", f"], py_limited_api=True)], {options})")})
    project.recipe(wheel={"python": ["3.11", "3.12"]})
    assert "set `wheel.abi3`" in project.build(status=2).err
    assert project.dist == []


def test_two_variants_with_one_name(project):
    project.recipe({"cu12.9": {}, "cu12_9": {}}, wheel={"split": "local"}, index="other")
    assert "both give the wheel demo-1.0+cu12.9-" in project.relctl("plan", status=2).err


def test_require_any_names_what_it_leaves_out(project):
    cores = {"one": {}, "two": {}, "three": {}, "shared": {"variant": "all"}}
    project.recipe(cores, require="any", wheel={"split": "suffix"})
    project.build("--core", "shared")
    project.assemble(status=4)
    project.build("--core", "two")
    report = project.assemble().out
    assert [path.name for path in project.dist] == [f"demo_two-1.0-py3-none-{PLATFORM}.whl"]
    for name in ("one", "three"):
        assert f"demo_{name}-1.0-py3-none-{PLATFORM}.whl was not written" in report


@pytest.mark.parametrize("keys", [{"dest": "demo/.libs"}, {"library": "libdemo-20261225.so"}])
def test_a_core_is_no_vendored_copy_whatever_its_name(project, keys):
    project.cuda(**keys)
    project.build()
    assert check("dist", "--recipe", "release.yaml", cwd=project.root).rules() == set()
    project.write({"csrc/answer.c": ABORT})
    assert project.build("--format", "json", status=1).rules() == {"core-load"}


def test_the_gate_sees_a_header_that_shadows_another(project):
    project.write({"csrc/answer.c": "#include <v.h>\nint answer(void) { return V; }", "j/v.h": "#define V 1"})
    project.recipe({"cpu": {"include_dirs": ["i", "j"]}})
    project.build("--core", "cpu")
    project.write({"README.md": "", "j/other.h": ""})
    project.assemble()
    project.write({"i/v.h": "#define V 2"})
    assert "i is new" in project.assemble(status=4).out


@pytest.mark.parametrize("asks_git", [False, True])
def test_the_gate_and_the_cache_agree_on_a_new_tag(project, asks_git):
    command = ("git describe --tags; " if asks_git else "") + BUILD_LIBRARY["command"]
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": command}})
    commit_all(project.root)
    git(project.root, "tag", "v2.0")
    project.build("--core", "cpu")
    git(project.root, "commit", "--allow-empty", "-qm", "Next")
    git(project.root, "tag", "v3.0")
    assert ("git's history changed" in project.assemble(status=4 if asks_git else 0).out) == asks_git
    assert ("running its command" in project.build("--core", "cpu").err) == asks_git


def test_the_gate_sees_any_new_file_of_a_command(project):
    project.recipe({"cpu": BUILD_LIBRARY})
    project.build("--core", "cpu")
    project.write({"flags.cmake": ""})
    assert "flags.cmake is new" in project.assemble(status=4).out


def test_two_versions_in_one_folder(project):
    project.build()
    project.write({"pyproject.toml": PYPROJECT.replace("1.0", "1.1")})
    assert "also holds demo-1.0-" in project.build().out
    assert len(project.dist) == 2
    assert check("dist", "--recipe", "release.yaml", cwd=project.root).rules() == {"filename"}


def test_every_file_of_a_version_states_the_same_dependencies(project, tmp_path):
    requires = ["cublas", "old; python_version < '3.5' or os_name == 'nt'"]
    project.recipe({"cpu": {"requires": requires}}, wheel={"pure": True, "sdist": True})
    project.build("--no-test")
    pure, native, sdist = project.dist
    with tarfile.open(sdist) as archive:
        info = email.message_from_bytes(archive.extractfile("demo-1.0/PKG-INFO").read())
    stated = metadata_of(native).get_all("Requires-Dist")
    assert metadata_of(pure).get_all("Requires-Dist") == info.get_all("Requires-Dist") == stated
    assert "requires-dist" in info.get_all("Dynamic")
    for system, needed in (("linux", [True, False]), ("darwin", [False, False])):
        assert [Requirement(text).marker.evaluate({"sys_platform": system}) for text in stated] == needed
    run("twine", "check", *project.dist)

    for name in ("cublas", "old"):
        make_wheel(project.root / "dist", name=name, platform="any")
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "user"\nversion = "1"\nrequires-python = ">=3.12"\ndependencies = ["demo"]'
    )
    run(
        "uv",
        "sync",
        "--quiet",
        "--no-index",
        "--find-links",
        project.root / "dist",
        "--python",
        "3.12",
        cwd=tmp_path,
    )
    assert list(tmp_path.glob(".venv/lib/*/site-packages/cublas-*"))


def test_processors_that_are_released_apart_state_the_same_dependencies(project):
    project.recipe({"cpu": {"requires": ["blas-{machine}", "both"]}}, machines=["x86_64", "aarch64"])
    project.build("--machine", "x86_64", "--no-test")
    assert metadata_of(project.dist[0]).get_all("Requires-Dist") == [
        'blas-x86_64; sys_platform == "linux" and platform_machine == "x86_64"',
        "both",
        'blas-aarch64; sys_platform == "linux" and platform_machine == "aarch64"',
    ]


@pytest.mark.parametrize("module", ["$RELCTL_TAG", "both"])
def test_cores_that_each_make_a_wheel(project, module):
    setup = SETUP_EXTENSION.replace("'demo.fast'", 'f\'demo.{__import__("os").environ["RELCTL_TAG"]}.fast\'')
    project.write({"setup.py": setup})
    command = f"echo \"tag = '$RELCTL_TAG'\" >src/demo/of_{module}.py; {BUILD_WHEEL['command']}"
    project.recipe({tag: {**BUILD_WHEEL, "command": command, "dest": "demo/{tag}"} for tag in ("one", "two")})
    if module == "both":
        assert "differ in demo/of_both.py" in project.build(status=4).err
        assert project.dist == []
    else:
        project.build()
        assert {"demo/of_one.py", "demo/of_two.py"} < set(members(project.dist[0]))
