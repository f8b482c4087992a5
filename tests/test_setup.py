"""`init` and `doctor`."""

import shutil

import pytest
from support import ROOT, relctl


@pytest.mark.parametrize("removed", [[], ["CMakeLists.txt"]], ids=["cmake", "sources"])
def test_init_writes_a_recipe_that_plans(tmp_path, removed):
    folder = shutil.copytree(
        ROOT / "kernels",
        tmp_path / "kernels",
        ignore=shutil.ignore_patterns("torch", "module", "cpu", "linked", *removed),
    )
    relctl("init", cwd=folder)
    cores = relctl("plan", "--format", "json", cwd=folder).json["cores"]
    assert [(core["dest"], "command" in core) for core in cores] == [
        (f"wavelab/lib/{tag}", not removed) for tag in ("cu12", "cu13")
    ]
    assert "exists already" in relctl("init", cwd=folder, status=2).err
    relctl("build", "--engine", "bwrap", "--core", "cu13", "--archs", "9.0", cwd=folder)


def test_doctor(builder, tmp_path):
    home = builder("12.9") / "opt/builder"
    report = relctl(
        "doctor", "--cuda-home", home, "--format", "json", env={"DOCKER_HOST": f"unix://{tmp_path}/absent"}
    ).json
    assert (
        report["toolkits"][0].items()
        >= {"path": str(home), "version": "12.9.86", "nvlink": True, "fatbinary": True, "bin2c": True}.items()
    )
    docker, _, bwrap = report["engines"]
    assert (docker["works"], bwrap["works"], report["can_build"]) == (False, True, True)
    assert docker["hint"]
