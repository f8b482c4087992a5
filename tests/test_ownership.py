"""relctl deletes or replaces only what carries its mark."""

import json
import sys

import pytest
from artifacts import make_library, members
from support import PYPROJECT, relctl, run, snapshot, write

SECTIONS = [
    "blobs",
    "results",
    "history",
    "loads",
    "deflated",
    "work",
    "builders",
    "probes",
    "python",
    "tools",
]


def test_a_cache_folder_that_holds_the_users_files(project, tmp_path):
    cache = tmp_path / "cache"
    names = ["thesis/one.txt", "notes.txt", "run-0123456789ab/data", "a" * 64, "git/bin/git", "locked/lock"]
    write(cache, {f"{section}/{name}": "mine" for section in SECTIONS for name in names})
    before = snapshot(cache)
    private = {"env": {"RELCTL_CACHE_DIR": cache}}
    project.relctl("doctor", **private)
    project.relctl("init", "--recipe", "other.yaml", **private)
    project.build(engine="host", **private)
    assert project.relctl("cache", "prune", "--all", "--format", "json", **private).json["freed_bytes"] > 0
    after = snapshot(cache)
    assert {path: data for path, data in after.items() if data} == before


def test_a_helper_is_not_fetched_over_a_folder_of_the_users(project, tmp_path):
    write(tmp_path, {"cache/tools/sccache/mine.txt": "mine"})
    project.recipe({"cpu": {"launcher": "sccache"}})
    error = project.build(engine="host", env={"RELCTL_CACHE_DIR": tmp_path / "cache"}, status=2).err
    assert "tools/sccache is in the way" in error
    assert (tmp_path / "cache/tools/sccache/mine.txt").read_text() == "mine"


def test_all_of_the_cache_is_counted_and_pruned(project, tmp_path):
    cache = tmp_path / "cache"
    private = {"env": {"RELCTL_CACHE_DIR": cache}}
    project.write({"csrc/big.c": "const char big[400000] = {1};"})
    project.build("--no-test", **private)
    counted = sum(each["bytes"] for each in relctl("cache", "--format", "json", **private).json["sections"])
    assert counted == pytest.approx(int(run("du", "-sB1", cache).split()[0]), rel=0.01)
    relctl("cache", "prune", "--all", **private)
    assert [path for path in cache.rglob("*") if path.is_file() and not path.name.endswith("lock")] == []


def test_a_cache_inside_the_project_is_no_source(project):
    project.write({"python/helper.py": "", "MANIFEST.in": "graft python\ngraft work\ngraft blobs"})
    project.recipe(wheel={"sdist": True})
    project.build(engine="host", env={"RELCTL_CACHE_DIR": project.root})
    names = run("tar", "tf", project.dist[1]).split()
    assert [name for name in names if name.split("/")[1] in SECTIONS and name[-1] != "/"] == [
        "demo-1.0/python/helper.py"
    ]


@pytest.mark.parametrize("name", ["libmine.so", "core.json", "build.json"])
def test_a_folder_that_only_looks_like_a_cores(project, name):
    path = project.root / "lib/cpu" / name
    make_library(path) if name.endswith(".so") else project.write({path: '{"settings_sha256": 1}'})
    before = snapshot(project.root)
    assert "lib/cpu is in the way" in project.build("--core", "cpu", "--cores", "lib", status=2).err
    assert snapshot(project.root) == before


def test_what_the_user_puts_into_a_cores_folder_stays(project):
    project.recipe({"cpu": {"library": "libold.so"}})
    project.build("--core", "cpu")
    project.write({".relctl/cores/cpu/notes/mine.txt": "mine", ".relctl/.gitignore": "*\n!keep\n"})
    project.recipe()
    project.build()
    assert sorted(path.name for path in project.core().parent.iterdir()) == [
        "build.json",
        "core.json",
        "libdemo.so",
        "notes",
        "relctl-debug",
    ]
    assert project.core("cpu", "notes/mine.txt").read_text() == "mine"
    assert (project.root / ".relctl/.gitignore").read_text() == "*\n!keep\n"
    assert not any("mine" in name for name in members(project.dist[0]))


@pytest.mark.parametrize("member", ["_loader.py", "lib/cpu/core.json"])
def test_a_file_of_the_package_is_not_replaced_in_the_wheel(project, member):
    data = '    [tool.setuptools.package-data]\n    "*" = ["*.json"]\n'
    project.write({f"src/demo/{member}": "{}", "pyproject.toml": PYPROJECT + data})
    project.recipe(wheel={"loader": "demo/_loader.py"})
    assert f"has its own demo/{member}" in project.build(status=2).err
    assert project.dist == []


def test_in_place_replaces_only_its_own_copies(project):
    project.write({"src/demo/lib/cpu/libdemo.so": "mine", "src/demo/lib/cpu/.gitignore": b"*.tmp\r\n"})
    assert "libdemo.so is in the way" in project.build("--core", "cpu", "--in-place", status=2).err
    folder = project.root / "src/demo/lib/cpu"
    assert (folder / "libdemo.so").read_text() == "mine"
    (folder / "libdemo.so").unlink()
    for answer in (1, 2):
        project.write({"csrc/answer.c": f"int answer(void) {{ return {answer}; }}"})
        project.build("--core", "cpu", "--in-place")
        assert (folder / "libdemo.so").read_bytes() == project.core().read_bytes()
    assert (folder / ".gitignore").read_bytes().startswith(b"*.tmp\r\n")
    project.build()


def test_another_programs_manifest_stays(project):
    text = json.dumps({"tools": {"relctl": "0.1.0"}})
    project.write({"cores/manifest.json": text})
    assert "another program's" in project.build("--cores", "cores").err
    assert (project.root / "cores/manifest.json").read_text() == text


@pytest.mark.parametrize("pip", ["pip", "pip3.12"])
def test_a_smoke_command_installs_into_the_new_environment(project, tmp_path, pip):
    run(sys.executable, "-m", "venv", tmp_path / "host")
    project.recipe(verify={"smoke": f"{pip} install --quiet six && python -c 'import six'"})
    project.build()
    path = f"{tmp_path}/host/bin:/usr/bin:/bin"
    project.relctl("verify", project.dist[0], "--engine", "bwrap", env={"PATH": path})
    assert list((tmp_path / "host").rglob("site-packages/six*")) == []
