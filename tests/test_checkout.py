"""A wheel has the version and the members that its backend gives in the checkout, or relctl says why not."""

import os
import re
import shutil
from datetime import UTC, datetime

import pytest
from artifacts import members
from support import (
    BUILD_LIBRARY,
    BUILD_WHEEL,
    PYPROJECT,
    SETUP_EXTENSION,
    Project,
    as_user,
    commit_all,
    git,
    need,
    need_engine,
    need_program,
    run,
    write,
)

SCM = PYPROJECT.replace('version = "1.0"', 'dynamic = ["version"]\n    [tool.setuptools_scm]').replace(
    '"setuptools>=68"', '"setuptools>=68", "setuptools-scm"'
)
DESCRIBE = {
    "command": f"git describe --tags --dirty >described 2>&1; {BUILD_LIBRARY['command']}",
    "outputs": ["libdemo.so", "described"],
}


def assert_same_as_in_checkout(project, tmp_path, folder="."):
    """uv runs the backend in the checkout itself."""
    (wheel,) = project.dist
    run("uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path / "oracle", cwd=project.root / folder)
    (theirs,) = tmp_path.glob("oracle/*.whl")
    assert wheel.name.split("-")[:2] == theirs.name.split("-")[:2]
    assert {
        name: data
        for name, data in members(wheel).items()
        if "/lib/cpu/" not in name and ".dist-info" not in name
    } == {name: data for name, data in members(theirs).items() if ".dist-info" not in name}


def add_submodule(project, tmp_path, path):
    write(tmp_path / "upstream", {"__init__.py": "", "data.txt": "data"})
    commit_all(tmp_path / "upstream")
    git(
        project.root,
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "-q",
        tmp_path / "upstream",
        path,
    )


def commit_and_tag(project):
    commit_all(project.root)
    git(project.root, "tag", "v3.0")


def move_to(project, tmp_path, *command):
    git(project.root, *command, tmp_path / "moved")
    project.root = tmp_path / "moved"


def shared_clone(project, tmp_path):
    commit_and_tag(project)
    git(project.root, "clone", "-q", "--shared", ".", tmp_path / "middle")
    move_to(project, tmp_path, "clone", "-q", "--shared", tmp_path / "middle")


def worktree(project, tmp_path):
    commit_and_tag(project)
    move_to(project, tmp_path, "worktree", "add", "-q")


def lfs(project, tmp_path):
    need_program("git-lfs")
    git(project.root, "lfs", "install", "--local")
    git(project.root, "lfs", "track", "*.bin")
    project.write({"src/demo/weights.bin": bytes(range(256))})
    commit_and_tag(project)


def autocrlf(project, tmp_path):
    commit_and_tag(project)
    move_to(project, tmp_path, "clone", "-q", "--config", "core.autocrlf=true", ".")


def split_index(project, tmp_path):
    commit_and_tag(project)
    git(project.root, "update-index", "--split-index")


def sparse(project, tmp_path):
    project.write({"docs/page.md": "text"})
    commit_and_tag(project)
    git(project.root, "sparse-checkout", "set", "--sparse-index", "src", "csrc")


def submodule(project, tmp_path):
    add_submodule(project, tmp_path, "src/demo/vendored")
    commit_and_tag(project)


def empty_submodule(project, tmp_path):
    add_submodule(project, tmp_path, "third_party/lib")
    commit_and_tag(project)
    move_to(project, tmp_path, "clone", "-q", ".")


def link_out(project, tmp_path):
    write(tmp_path, {"elsewhere/data.txt": "data"})
    (project.root / "data").symlink_to(tmp_path / "elsewhere")
    git(project.root, "init", "-q")
    commit_and_tag(project)


def modified(project, tmp_path):
    commit_and_tag(project)
    project.write({"src/demo/__init__.py": "changed = True"})


LAYOUTS = [
    shared_clone,
    worktree,
    lfs,
    autocrlf,
    split_index,
    sparse,
    submodule,
    empty_submodule,
    link_out,
    modified,
]


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_the_copy_is_the_checkout(project, tmp_path, layout):
    project.write({"pyproject.toml": SCM.replace("_scm]", '_scm]\n    local_scheme = "no-local-version"')})
    project.recipe({"cpu": DESCRIBE})
    git(project.root, "init", "-q")
    layout(project, tmp_path)
    error = project.build().err
    assert project.core("cpu", "described").read_text() == (
        "v3.0-dirty\n" if layout is modified else "v3.0\n"
    )
    assert ("submodule third_party/lib is empty" in error) == (layout is empty_submodule)
    assert_same_as_in_checkout(project, tmp_path)


@pytest.mark.parametrize("engine", ["docker", "podman", "host"])
def test_a_shared_clone_on_other_engines(project, tmp_path, engine):
    if engine != "host":
        need_engine(engine)
    project.recipe({"cpu": DESCRIBE})
    shared_clone(project, tmp_path)
    project.build("--core", "cpu", engine=engine)
    assert project.core("cpu", "described").read_text() == "v3.0\n"


def test_narrowed_inputs_leave_the_tree_clean(project):
    project.recipe({"cpu": {**DESCRIBE, "inputs": [".git", "csrc"]}})
    commit_and_tag(project)
    project.build("--core", "cpu")
    assert project.core("cpu", "described").read_text() == "v3.0\n"


def test_a_submodule_has_its_own_history(project, tmp_path):
    project.recipe(
        {"cpu": {**DESCRIBE, "command": DESCRIBE["command"] + "; git -C sub rev-parse HEAD >described"}}
    )
    git(project.root, "init", "-q")
    add_submodule(project, tmp_path, "sub")
    commit_and_tag(project)
    project.build("--core", "cpu")
    assert project.core("cpu", "described").read_text() == git(tmp_path / "upstream", "rev-parse", "HEAD")


def test_sources_in_a_subfolder_have_the_history(tmp_path):
    project = Project(tmp_path / "repository/python")
    project.write({"pyproject.toml": SCM.replace("_scm]", '_scm]\n    root = ".."'), "../README.md": "text"})
    project.recipe({"cpu": {**DESCRIBE, "command": DESCRIBE["command"].replace("csrc", "/src/csrc")}})
    commit_all(tmp_path / "repository")
    git(project.root, "tag", "v3.0")
    project.build()
    assert project.core("cpu", "described").read_text() == "v3.0\n"
    assert_same_as_in_checkout(project, tmp_path)


def test_a_git_hooks_variables_leave_the_users_index_alone(project):
    project.recipe({"cpu": {**DESCRIBE, "inputs": [".git", "csrc"]}})
    commit_and_tag(project)
    index = (project.root / ".git/index").read_bytes()
    project.build(env={"GIT_DIR": project.root / ".git", "GIT_INDEX_FILE": project.root / ".git/index"})
    assert (project.root / ".git/index").read_bytes() == index
    assert project.core("cpu", "described").read_text() == "v3.0\n"


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({".git/index": ""}, "index file smaller than expected"),
        ({"../configuration": "[user"}, "bad config line"),
        ({".git/HEAD": ""}, ".git is damaged"),
    ],
)
def test_a_git_that_fails_is_no_empty_answer(project, tmp_path, damage, words):
    commit_all(project.root)
    project.write(damage)
    options = {"env": {"GIT_CONFIG_GLOBAL": tmp_path / "configuration"}, "status": 2}
    assert words in project.build(**options).err
    assert words in project.relctl("init", "--recipe", "other.yaml", **options).err
    assert project.dist == []


def test_a_gitignore_that_ignores_everything(project):
    project.write({".gitignore": "*"})
    assert "git ignores pyproject.toml" in project.build(status=2).err
    assert "git ignores" in project.relctl("init", "--recipe", "other.yaml", status=2).err


def test_a_project_that_the_backend_finds_no_name_for(project):
    project.write({"pyproject.toml": "", "setup.py": "import setuptools; setuptools.setup(packages=[])"})
    assert "no name for the project" in project.build(status=3).err


def test_a_package_folder_that_cannot_be_read(project):
    (project.root / "src/demo").chmod(0)
    assert "src/demo" in as_user("build", "--engine", "bwrap", cwd=project.root, status=2).err
    assert project.dist == []


@pytest.mark.parametrize("flags", [["--cores", "src/demo"], ["--out", "src"], ["--out", "."]])
def test_results_among_the_sources(project, flags):
    project.build(*flags)
    assert "from the cache" in project.build(*flags).err
    (wheel,) = project.root.rglob("*.whl")
    assert {name for name in members(wheel) if "dist-info" not in name} == {
        "demo/__init__.py",
        "demo/lib/cpu/core.json",
        "demo/lib/cpu/libdemo.so",
    }


def test_the_results_of_one_build_are_no_sources_of_another(project):
    project.recipe({"cpu": BUILD_LIBRARY})
    project.build("--cores", "first", "--out", "wheelhouse")
    again = project.build("--cores", "second").err
    assert ("from the cache" in again, "running" in again) == (True, False)


@pytest.mark.parametrize(
    ("ignored", "lost"),
    [("lib/", "src/demo/lib/util.py"), ("*_pb2.py", "src/demo/a_pb2.py"), ("demo/", "src/demo/__init__.py")],
)
def test_an_ignored_file_that_the_backend_would_pack(project, tmp_path, ignored, lost):
    project.write({".gitignore": ignored, lost: "x = 1"})
    assert f"would lack {lost}" in project.build(status=2).err
    assert project.dist == []


def test_an_ignored_file_that_the_backend_would_not_pack(project, tmp_path):
    project.write({".gitignore": "*.txt", "src/demo/scratch.txt": "", "src/demo/run.log": ""})
    project.build()
    assert "asking" not in project.build().err
    assert_same_as_in_checkout(project, tmp_path)


def test_a_git_lfs_pointer(project):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
    project.write({"docs/picture.png": pointer})
    assert "only a pointer for docs/picture.png" in project.build().err
    shutil.rmtree(project.root / "dist")
    project.write({"src/demo/table.py": pointer})
    assert "pointer in place of demo/table.py" in project.build(status=2).err
    assert project.dist == []


def test_a_command_that_makes_the_wheel_gets_the_whole_package(project):
    project.write({"setup.py": SETUP_EXTENSION, "src/demo/api.py": ""})
    project.recipe(
        {"cpu": {**BUILD_WHEEL, "inputs": ["csrc", "setup.py", "pyproject.toml", "src/demo/__init__.py"]}}
    )
    project.build()
    assert "demo/api.py" in members(project.dist[0])
    project.write({".gitignore": "api.py"})
    assert "would lack src/demo/api.py" in project.build(status=2).err


@pytest.mark.parametrize("engine", ["bwrap", "remote"])
@pytest.mark.parametrize(("newer", "answer"), [("a.spec", 2), ("b.c", 1)])
def test_make_decides_as_it_does_in_the_checkout(project, engine, newer, answer):
    rules = "libdemo.so: b.c\n\t$(CC) -shared -s b.c -o $@\nb.c: a.spec\n\tcp a.spec b.c\n"
    project.write(
        {
            "Makefile": rules.encode(),
            "a.spec": "int answer(void) { return 2; }",
            "b.c": "int answer(void) { return 1; }",
        }
    )
    for name in ("a.spec", "b.c"):
        os.utime(project.root / name, (0, 1_700_000_000 + (name == newer)))
    keys = {**BUILD_LIBRARY, "command": "make"}
    if engine == "remote":
        need(os.environ.get("RELCTL_TEST_SECOND_DOCKER"), "a second Docker daemon")
        need_engine("docker")
        keys["docker_host"], engine = os.environ["RELCTL_TEST_SECOND_DOCKER"], "docker"
    project.recipe({"cpu": keys})
    project.build("--core", "cpu", engine=engine)
    assert project.answer() == answer


@pytest.mark.parametrize(
    "core", [{}, {**BUILD_WHEEL, "pip": ["setuptools", "setuptools-scm"]}], ids=["backend", "command"]
)
def test_the_version_of_a_modified_tree_and_of_an_override(project, tmp_path, monkeypatch, core):
    project.write(
        {
            "pyproject.toml": SCM,
            "setup.py": SETUP_EXTENSION if core else "import setuptools; setuptools.setup()",
        }
    )
    project.recipe({"cpu": core}, index="other")
    modified(project, tmp_path)
    project.build()
    assert datetime.now(UTC).strftime(".d%Y%m") in project.dist[0].name
    monkeypatch.setenv("SETUPTOOLS_SCM_PRETEND_VERSION", "7.7")
    project.build()
    assert project.dist[1].name.startswith("demo-7.7-")


def test_a_version_that_counts_from_another_branch(project):
    count = "subprocess.getoutput('git rev-list --count base..HEAD')"
    project.write(
        {
            "pyproject.toml": PYPROJECT.replace('version = "1.0"', 'dynamic = ["version"]'),
            "setup.py": f"import setuptools, subprocess; setuptools.setup(version='1.' + {count})",
        }
    )
    project.recipe({"cpu": DESCRIBE})
    commit_and_tag(project)
    git(project.root, "branch", "base")
    git(project.root, "commit", "--allow-empty", "-qm", "Next")
    project.build()
    git(project.root, "branch", "--force", "base")
    project.assemble()
    assert [path.name.split("-")[1] for path in project.dist] == ["1.0", "1.1"]


def test_the_hint_for_an_ignored_file_works_and_a_leftover_only_warns(project):
    data = '    [tool.setuptools.package-data]\n    "*" = ["*.so", "dist/*"]\n'
    project.write(
        {
            "pyproject.toml": PYPROJECT + data,
            ".gitignore": "*.so\ndist/",
            "src/demo/dist/app.js": "",
            "src/demo/old.so": "",
        }
    )
    commit_all(project.root)
    error = project.build(status=2).err
    git(project.root, *re.search("hint: .*`git (.*)`", error)[1].split())
    assert "warning: the wheel lacks src/demo/old.so" in project.build().err
    assert "demo/dist/app.js" in members(project.dist[0])


def test_a_virtual_environment_is_no_source(project):
    run("python", "-m", "venv", "--without-pip", project.root / "env")
    assert "warning" not in project.build().err
