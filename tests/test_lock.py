"""release.lock: the tools, and the names."""

import json
import shutil

import pytest
import yaml
from artifacts import make_wheel
from support import CACHE, DATA, SETUP_EXTENSION, digest, need_engine, run

from bench.servers import empty_cache


def lock(project, *flags, **options):
    project.relctl("lock", "--engine=bwrap", *flags, **options)
    return json.loads((project.root / "release.lock").read_text())


def pins(document, name):
    return sorted(
        {pin.split("=")[1] or pin.split("==")[1] for pin in document["sha256"] if pin.startswith(name + "=")}
    )


@pytest.mark.heavy
def test_a_changed_recipe_keeps_what_still_fits_and_other_tools_void_a_core(project):
    project.recipe({"cpu": {"packages": ["libgfortran5", "zlib=1.2.13"]}})
    assert pins(lock(project), "zlib") == ["1.2.13"]
    project.recipe({"cpu": {"packages": ["libgfortran5", "zlib"]}})
    assert "release.lock lacks a builder" in project.build("--no-test").err
    assert pins(lock(project), "zlib") == ["1.2.13"]
    project.assemble("--no-test")
    assert pins(lock(project, "--upgrade"), "zlib") != ["1.2.13"]
    assert "was built with other tools: release.lock has" in project.assemble(status=4).out


@pytest.mark.heavy
def test_a_lock_has_what_the_backend_asks_for_and_holds_each_file_to_its_hash(project, tmp_path):
    links = tmp_path / "links"
    make_wheel(links, {"relctl_stamp.py": b"number = 1"}, platform="any", name="relctl_stamp")
    setup = SETUP_EXTENSION.replace("setup(", "setup(setup_requires=['relctl_stamp'], ")
    project.write({"setup.py": setup, "release.yaml": "version: 1\nmatrix: {python: '3.12'}\n"})
    project.write({"csrc/answer.c": "void* PyInit_fast(void) { return 0; }"})
    machine = {"UV_FIND_LINKS": links, "RELCTL_CACHE_DIR": CACHE}
    document = lock(project, env=machine)
    assert pins(document, "relctl-stamp") == ["1.0"]
    assert "lacks" not in project.build("--no-test", env=machine).err
    first = digest(project.dist[0])

    make_wheel(links, {"relctl_stamp.py": b"number = 2"}, platform="any", name="relctl_stamp", version="2.0")
    machine["RELCTL_CACHE_DIR"] = tmp_path / "nothing"
    project.build("--no-test", env=machine)
    manifest = json.loads((project.root / ".relctl/cores/manifest.json").read_text())
    assert (digest(project.dist[0]), manifest["lock"]) == (first, document)

    make_wheel(links, {"relctl_stamp.py": b"number = 3"}, platform="any", name="relctl_stamp")
    shutil.rmtree(tmp_path / "nothing/python")
    shutil.rmtree(tmp_path / "nothing/results")
    assert "not the locked one" in project.build("--no-test", env=machine, status=5).err

    document["sha256"][next(pin for pin in document["sha256"] if pin.startswith("make="))] = ["0" * 64]
    project.write({"release.lock": json.dumps(document)})
    assert "with another hash" in project.build("--no-test", env=machine, status=5).err


def test_a_locked_image_is_used_after_its_name_has_moved(project, builder):
    need_engine("docker")
    project.build("--core=cpu", engine="docker")
    image = json.loads((project.core().parent / "build.json").read_text())["toolchain"]["image_digest"]
    name = f"localhost/moving-{project.salt}:latest"
    run("docker", "tag", f"localhost/relctl-builder:{image[:16]}", name)
    project.recipe({"cpu": {"image": name}})
    project.relctl("lock", "--engine=docker")
    run("docker", "rmi", name)
    assert "pulling" not in project.build("--core=cpu", engine="docker").err
    text = (project.root / "release.lock").read_text()
    project.write({"release.lock": text.replace(json.loads(text)["sha256"][name][0], "0" * 64)})
    assert (
        "does not have the image that was locked"
        in project.build("--core=cpu", engine="docker", status=5).err
    )


def plan_names(project, matrix, status=0, **top):
    recipe = {"version": 1, "index": "other", "matrix": {"python": "3.12", **matrix}, **top}
    project.write({"release.yaml": json.dumps(recipe)})
    result = project.relctl("plan", "--format=json", status=status).json
    return result["error"] if status else {each["filename"] for each in result["wheels"]}


def lock_names(project, labels, split="local"):
    names = [
        {"core": "main", "cell": cell, "label": label, "split": split if label else ""}
        for cell, label in labels
    ]
    project.write({"release.lock": json.dumps({"format": 1, "names": names, "sets": [], "sha256": {}})})


@pytest.mark.quick
@pytest.mark.parametrize(
    ("before", "labels", "after"),
    [
        ({"cuda": ["12.9", "13.0"]}, ["cu12", "cu13"], {"cuda": ["12.9", "13.0", "13.2"]}),
        ({"cuda": ["12.9", "13.0"]}, ["cu12", "cu13"], {"cuda": ["13.0"]}),
        ({"cuda": ["13.0"]}, [""], {"cuda": ["12.9", "13.0"]}),
        ({"cuda": ["12.9", "13.0"]}, ["cu12", "cu13"], {"cuda": ["12.9", "13.0"], "flavour": ["a", "b"]}),
    ],
)
def test_a_matrix_that_would_rename_a_wheel_is_told_how_to_keep_the_name(project, before, labels, after):
    old = plan_names(project, before)
    lock_names(project, [({"cuda": cuda}, label) for cuda, label in zip(before["cuda"], labels, strict=True)])
    assert plan_names(project, before) == old
    error = plan_names(project, after, status=2)
    assert "where release.lock has" in error["message"]
    wheel, overrides = {}, []
    for place, _, text in (note.partition(": ") for note in error["notes"]):
        wheel.update(yaml.safe_load(text)) if "wheel" in place else overrides.extend(yaml.safe_load(text))
    names = plan_names(project, {**after, "override": overrides}, wheel=wheel)
    assert len(names & old) == len(set(before["cuda"]) & set(after["cuda"]))


@pytest.mark.quick
def test_another_index_would_rename_the_project(project):
    lock_names(project, [({"cuda": "13.0"}, "cu13")], split="suffix")
    assert plan_names(project, {"cuda": ["12.9", "13.0"]}, status=2)["notes"] == [
        "under `wheel`: split: suffix"
    ]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:100], "cannot be read"),
        (lambda text: text.replace('"format": 1', '"format": 9'), "upgrade relctl"),
        (lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1), "merge conflict"),
        (lambda text: text.replace('"make=', '"--make='), "is damaged"),
        (lambda text: "\ufeff" + text.replace("\n", "\r\n"), None),
    ],
)
def test_a_lock_as_it_was_saved(project, change, message):
    project.write({"release.lock": change((DATA / "formats/1/release.lock").read_text()).encode()})
    assert (message or "") in project.relctl("plan", status=2 if message else 0).err


def test_a_locked_release_needs_no_network(project, tmp_path):
    lock(project)
    project.build()
    first = digest(project.dist[0])
    nowhere = {"MAMBA_OFFLINE": "true", "CONDA_PKGS_DIRS": tmp_path / "no-packages"}
    project.build(
        env={**nowhere, "UV_OFFLINE": "1", "RELCTL_CACHE_DIR": empty_cache(tmp_path / "copied", CACHE)}
    )
    assert digest(project.dist[0]) == first
