"""Names, versions and homes other than the project's own."""

import json

import pytest
from artifacts import make_wheel, members
from merged_project import MergedProject
from support import SETUP_EXTENSION, check, git, run


def names(project):
    return [path.name.removesuffix("-manylinux_2_28_x86_64.whl") for path in project.dist]


@pytest.mark.quick
def test_labels_that_users_have_already(project):
    matrix = {"python": "3.12", "torch": "2.8", "cuda": "12.6", "cxx11abi": "TRUE"}
    wheel = {"label": "pt{torch_nodot}cu{cuda_nodot}cxx11abi{cxx11abi}", "keep_case": True}
    project.write(
        {"release.yaml": json.dumps({"version": 1, "index": "other", "matrix": matrix, "wheel": wheel})}
    )
    assert "demo-1.0+pt28cu126cxx11abiTRUE-cp312" in project.relctl("plan").out


def test_a_file_name_keeps_its_case_and_installs(project, tmp_path):
    project.recipe({"abiTRUE": {}}, index="other", wheel={"split": "local", "keep_case": True})
    assert "warning" not in project.build().text
    assert names(project) == ["demo-1.0+abiTRUE-py3-none"]
    project.relctl(
        "index",
        "dist",
        "--out",
        tmp_path / "site",
        "--recipe=release.yaml",
        "--links-page=torch-2.8+cu126.html",
    )
    for installer in (["uv", "pip"], ["python", "-m", "pip"]):
        links = ["--no-index", "--find-links", tmp_path / "site/torch-2.8+cu126.html"]
        run(*installer, "install", "--target", tmp_path / installer[0], *links, "demo==1.0+abiTRUE")
        assert (tmp_path / installer[0] / "demo/lib/abiTRUE/libdemo.so").exists()


@pytest.mark.parametrize(
    ("index", "flags", "name"),
    [
        ("pypi", ["--revision=2"], "demo-1.0.post2-py3-none"),
        ("other", ["--revision=2"], "demo-1.0-2-py3-none"),
        ("pypi", ["--nightly"], "demo-1.0.dev20270131-py3-none"),
    ],
)
def test_a_revision_and_a_nightly(project, index, flags, name):
    project.recipe(index=index, wheel={"sdist": True})
    date = {"SOURCE_DATE_EPOCH": 1801400000}
    assert name in project.relctl("plan", *flags, env=date).out
    project.build(*flags, env=date)
    assert names(project) == [name]
    assert check(*project.dist).findings() == []


def test_a_merged_wheel_needs_its_stored_cores_unless_it_is_trimmed(tmp_path):
    project = MergedProject(tmp_path / "project")
    project.merge(python="3.12", axes=["torch"])
    result = project.build("--only=torch=2.14", status=4)
    assert "the core torch2.11 is not in" in result.out
    assert "running" not in result.err
    assert "torch==2.14.*" in project.relctl("plan", "--only=torch=2.14", "--trim").out
    assert "2 builds, merged" in project.relctl("plan", "--only=torch=2.11,2.14", "--trim").out


def test_an_edit_of_the_recipe_voids_only_a_core_that_it_changes_or_that_read_it(project):
    def recipe(command, **top):
        core = {
            "command": f"{command}; $CC -shared -fPIC csrc/answer.c -o libdemo.so",
            "outputs": ["libdemo.so"],
        }
        project.recipe({"cpu": core}, **top)

    for command, status in ((":", 0), ("cat release.yaml", 4)):
        recipe(command)
        project.build("--core=cpu")
        recipe(command, limits={"wheel": "50 MB"})
        project.assemble("--no-test", status=status)


def test_the_sdist_and_a_pure_wheel_go_to_pypi_with_their_own_variables(project):
    setup = SETUP_EXTENSION.replace(
        "ext_modules=", "ext_modules=[] if __import__('os').getenv('PLAIN') else "
    )
    project.write({"setup.py": setup, "csrc/answer.c": "void* PyInit_fast(void) { return 0; }"})
    plain = {"index": "pypi", "env": {"PLAIN": "1"}}
    wheel = {"label": "fast", "sdist": plain, "pure": plain}
    project.write(
        {
            "release.yaml": json.dumps(
                {"version": 1, "index": "other", "matrix": {"python": "3.12"}, "wheel": wheel}
            )
        }
    )
    project.build("--no-test")
    files = json.loads((project.root / ".relctl/cores/manifest.json").read_text())["files"]
    assert {each["name"].split("-cp")[0]: each["index"] for each in files} == {
        "demo-1.0+fast": "other",
        "demo-1.0-py3-none-any.whl": "pypi",
        "demo-1.0.tar.gz": "pypi",
    }
    (project.root / "dist/demo-1.0.tar.gz").unlink()
    assert (
        "sdist is not here"
        in project.relctl("check", "dist", "--recipe=release.yaml", "--tag=v1.0", status=1).out
    )


def torch_with(folder, version, functions):
    """A stand-in that has a libc10, with these functions in its namespace."""
    code = "namespace c10 {" + "".join(f"int {name}() {{ return 1; }}" for name in functions) + "}"
    library = folder / f"libc10-{version}.so"
    folder.mkdir(exist_ok=True)
    run(
        "g++",
        "-shared",
        "-fPIC",
        "-nostdlib",
        "-Wl,-soname,libc10.so",
        "-xc++",
        "-",
        "-o",
        library,
        input=code,
    )
    files = {
        "torch/__init__.py": b"",
        "torch/version.py": f"__version__ = '{version}'".encode(),
        "torch/lib/libc10.so": library,
    }
    make_wheel(folder / "torch", files, name="torch", version=version)
    links = "".join(f'<a href="{each.name}">{each.name}</a>' for each in folder.glob("torch/*.whl"))
    (folder / "torch/index.html").write_text(links)


def test_a_nightly_of_torch_is_pinned_and_an_old_build_is_held_against_it(project, tmp_path):
    index = tmp_path / "index"
    torch_with(index, "2.14.0", ["old", "both"])
    torch_with(index, "2.15.0.dev20270131", ["both"])
    project.write({"use.cpp": "namespace c10 { int old(), both(); }\nint use() { return c10::USED(); }"})
    command = "$CXX -shared -fPIC use.cpp -DUSED=$USED -L$PYTHONPATH/torch/lib -lc10 -o libdemo.so"
    core = {
        "command": command,
        "outputs": ["libdemo.so"],
        "dest": "demo",
        "torch_index": index.as_uri(),
        "env": {"USED": "both"},
    }
    matrix = {
        "python": "3.12",
        "torch": ["2.14", "2.15"],
        "override": [{"when": {"torch": "2.14"}, "env": {"USED": "old"}}],
    }
    project.write(
        {"release.yaml": json.dumps({"version": 1, "index": "other", "matrix": matrix, "defaults": core})}
    )
    project.build("--only=torch=2.14", "--no-test")
    result = project.build("--only=torch=2.15")
    assert "torch2.14 cannot load with torch 2.15, which lacks 1 symbol, such as c10::old()" in result.err
    old, new = project.dist
    assert (
        b"Requires-Dist: torch==2.15.0.dev20270131\n" in members(new)["demo-1.0+torch2.15.dist-info/METADATA"]
    )

    run("uv", "venv", "--python", "3.12", tmp_path / "user")
    python = tmp_path / "user/bin/python"

    def judged(*wheels, status):
        run("uv", "pip", "install", "--no-cache", "--no-deps", "--python", python, *wheels)
        return project.relctl("check", "--installed=Demo", "--python", python, status=status).out

    stable, nightly = sorted(index.glob("torch/*.whl"))
    assert "hint: pip install 'torch==2.14.*'" in judged(old, status=1)
    assert "torch 2.14.0, for no CUDA: it fits the package" in judged(stable, status=0)
    assert "or install a build of demo for your torch" in judged(nightly, status=1)
    torch_with(tmp_path / "patched", "2.14.1", ["both"])
    assert "lacks 1 symbol that the package uses" in judged(*tmp_path.glob("patched/torch/*.whl"), status=1)
    assert (
        "is not installed" in project.relctl("check", "--installed=absent", "--python", python, status=2).err
    )


def test_wheels_that_are_added_to_a_version_keep_the_record_of_the_others(project):
    core = {"dest": "demo", "library": "libdemo.so", "sources": ["csrc/*"]}
    recipe = {"version": 1, "index": "other", "matrix": {"flavour": ["a", "b"]}, "defaults": core}
    project.write({"release.yaml": json.dumps(recipe)})
    git(project.root, "init", "-q")
    for flavour, answer in (("a", 1), ("b", 2)):
        project.write({"csrc/answer.c": f"int answer(void) {{ return {answer}; }}", ".gitignore": "/dist"})
        git(project.root, "add", ".")
        git(project.root, "commit", "-qm", flavour)
        result = project.build(f"--only=flavour={flavour}", "--no-test")
    assert "made from other sources, since csrc/answer.c changed" in result.err
    manifest = json.loads((project.root / ".relctl/cores/manifest.json").read_text())
    assert [
        [core["cell"]["flavour"] for core in part["cores"]] for part in [*manifest["earlier"], manifest]
    ] == [["a"], ["b"]]
