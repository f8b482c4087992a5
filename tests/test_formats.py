"""What users have stored must open in every later release. Never edit the samples in data/formats."""

import json
import shutil

import pytest
from artifacts import make_library, make_wheel, members
from support import DATA, check, digest, relctl

SAMPLES = DATA / "formats/1"


@pytest.fixture
def stored(tmp_path):
    """A project with its core folder. The library is made now, so its hash is filled in."""
    project = shutil.copytree(SAMPLES / "project", tmp_path / "project")
    core = project / "cores/cpu"
    library = make_library(core / "libdemo.so")
    for name in ("core.json", "build.json"):
        text = (core / name).read_text().replace("LIBRARY_SHA256", digest(library))
        (core / name).write_text(text.replace("SIDECAR_SHA256", digest(core / "core.json")))
    return project


def assert_keeps(old, new, place="top"):
    """Everything of the old document is still there, with its type."""
    assert type(old) is type(new), place
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place}.{key}"
            assert_keeps(value, new[key], f"{place}.{key}")
    elif isinstance(old, list) and old:
        assert_keeps(old[0], new[0], place)


def sample(name):
    return json.loads((SAMPLES / name).read_text())


def test_a_stored_recipe_and_core_still_assemble(stored):
    report = relctl("assemble", "--engine", "bwrap", "--cores", "cores", "--format", "json", cwd=stored).json
    (wheel,) = (stored / "dist").iterdir()
    assert members(wheel)["demo/lib/cpu/core.json"] == (stored / "cores/cpu/core.json").read_bytes()
    assert_keeps(sample("assemble.json"), report)
    assert_keeps(sample("manifest.json"), json.loads((stored / "cores/manifest.json").read_text()))
    assert_keeps(sample("plan.json"), relctl("plan", "--format", "json", cwd=stored).json)


def test_the_report_of_check_keeps_its_keys(cuda_library):
    assert_keeps(sample("check.json"), check(cuda_library("90:sm_90"), "--gpu", "A100").json)


def test_a_published_merged_wheel_is_still_read(tmp_path):
    files = {
        "demo-1.0.dist-info/relctl-builds.json": SAMPLES / "relctl-builds.json",
        "demo.libs/librelctl_pick.so": make_library(tmp_path / "picker.so"),
        "demo/a.py": b"",
        "demo/b.source": b"",
    }
    result = check(make_wheel(tmp_path, files, metadata="Requires-Dist: torch>=2.11,<2.13\n"))
    assert (result.rules(), [each["torch"] for each in result.artifact["builds"]]) == (
        set(),
        ["2.11", "2.12"],
    )


@pytest.mark.parametrize("name", ["core.json", "build.json"])
def test_a_newer_format_asks_for_an_upgrade(stored, name):
    path = stored / "cores/cpu" / name
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": 2}))
    assert "upgrade relctl" in relctl("assemble", "--cores", "cores", cwd=stored, status=4).out
