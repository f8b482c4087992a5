"""Wheel variants, a second home on PyPI, and parts of a release."""

import json
import os
import sys

import pytest
import yaml
from artifacts import make_wheel, members, metadata_of
from browser import serving
from support import KERNEL, check, environment, run


def test_uv_picks_the_variant_for_each_driver_and_gpu(project, tmp_path):
    project.write({"csrc/kernel.cu": KERNEL})
    cores = {
        "cu12": {"cuda": "12.9", "archs": "7.0;8.0;9.0+PTX", "requires": ["six"]},
        "cu13": {"cuda": "13.0", "archs": "8.6;9.0+PTX", "requires": ["idna"]},
        "cpu": {"sources": ["csrc/*.c"]},
    }
    project.recipe(cores, index="other", wheel={"split": "variant", "pypi": "cu12"})
    report = project.build("--format=json").json
    assert all(each["trials"] for each in report["artifacts"])
    cu12, cu13, null, plain = project.dist
    assert [each.stem.rpartition("x86_64")[2] for each in project.dist] == ["-cu12", "-cu13", "-null", ""]
    assert json.loads(members(cu13)["demo-1.0.dist-info/variant.json"])["variants"] == {
        "cu13": {
            "nvidia": {
                "cuda_version_lower_bound": ["13.0"],
                "sm_arch": ["100_virtual", "120_virtual", "86_real", "90_real"],
            }
        }
    }
    assert [metadata_of(each)["Requires-Dist"] for each in (cu12, cu13, null, plain)] == [
        "six",
        "idna",
        None,
        "six",
    ]
    assert check(project.root / "dist", "--recipe", project.root / "release.yaml").findings() == []
    project.relctl("index", "dist", "--recipe", "release.yaml", "--out", tmp_path / "site")
    run("uv", "pip", "install", "--python", sys.executable, "--target", tmp_path / "uv", "uv==0.13.15")
    cases = [
        ("12.4", "9.0", "cu12", "six"),
        ("13.0", "9.0", "cu13", "idna"),
        ("13.0", "7.0", "cu12", "six"),
        ("13.2", "12.0", "cu13", "idna"),
        ("11.8", "8.0", "cpu", None),
    ]
    with serving(tmp_path / "site") as (address, _):
        for driver, gpu, core, needed in cases:
            target = tmp_path / f"{driver}-{gpu}"
            forced = {
                "NV_VARIANT_PROVIDER_FORCE_CUDA_DRIVER_VERSION": driver,
                "NV_VARIANT_PROVIDER_FORCE_SM_ARCH": gpu,
            }
            flags = [
                "--preview-features=wheel-variants",
                "--index",
                f"{address}/simple",
                "--python",
                sys.executable,
                "--target",
                target,
            ]
            run(
                tmp_path / "uv/bin/uv",
                "pip",
                "install",
                "demo",
                *flags,
                env=environment(**forced, NO_PROXY="127.0.0.1", UV_CACHE_DIR=tmp_path / "cache"),
            )
            assert os.listdir(target / "demo/lib") == [core]
            assert {path.name.split("-")[0] for path in target.glob("*.dist-info")} - {"demo"} == {needed} - {
                None
            }


def test_variants_that_no_installer_can_tell_apart_are_refused(project):
    project.write({"csrc/kernel.cu": KERNEL})
    core = {"cuda": "13.0", "archs": "9.0"}
    project.recipe({"small": core, "fast": dict(core)}, index="other", wheel={"split": "variant"})
    assert "have the same properties" in project.build("--no-test", status=1).out
    assert project.dist == []


@pytest.mark.parametrize(
    ("top", "message"),
    [
        ({"wheel": {"split": "variant"}}, "PyPI does not take wheel variants"),
        ({"wheel": {"pypi": "cuda=11"}}, "chooses no wheel"),
        (
            {"wheel": {"pypi": "torch=2.11"}, "matrix": {"cuda": ["13.0", "13.1"], "torch": "2.11"}},
            "only one can have the plain name",
        ),
        (
            {
                "index": "other",
                "wheel": {"pypi": "cuda=12"},
                "matrix": {"cuda": ["12.9", "13.0"], "torch": "2.11"},
            },
            "whose torch is for another CUDA",
        ),
    ],
)
def test_a_wrong_home_is_a_wrong_recipe(project, top, message):
    project.write(
        {"release.yaml": yaml.safe_dump({"version": 1, "matrix": {"cuda": ["12.9", "13.0"]}, **top})}
    )
    assert message in project.relctl("plan", status=2).err


def test_a_sample_has_the_first_and_the_last_wheel_of_each_processor(project):
    matrix = {"python": ["3.11", "3.12", "3.13"], "cuda": ["12.9", "13.0"], "machine": ["x86_64", "aarch64"]}
    project.write({"release.yaml": yaml.safe_dump({"version": 1, "matrix": matrix})})
    cores = [each["id"] for each in project.relctl("plan", "--sample", "--format=json").json["cores"]]
    assert sorted(cores) == [
        f"{cell}-{machine}" for cell in ("cu12-cp311", "cu13-cp313") for machine in ("aarch64", "x86_64")
    ]


def test_only_releases_the_cells_that_have_a_given_value_on_each_axis(project):
    matrix = {"python": ["3.11", "3.12", "3.13"], "cuda": ["12.9", "13.0"]}
    project.write({"release.yaml": yaml.safe_dump({"version": 1, "matrix": matrix})})

    def plan(*names, status=0):
        return project.relctl("plan", *(f"--only={name}" for name in names), "--format=json", status=status)

    chosen = plan("python=3.11", "cuda=13,python=3.13").json
    assert [each["id"] for each in chosen["cores"]] == ["cu13-cp311", "cu13-cp313"]
    assert all(each["filename"].startswith("demo_cu13-") for each in chosen["wheels"])
    assert "no cell of the recipe has `python=3.1`" in plan("python=3.11,python=3.1", status=2).err
    assert "no wheel of the plan" in plan("cu12,cuda=13", status=2).err


def test_a_tag_must_be_that_of_the_version(project, tmp_path):
    wheel = make_wheel(tmp_path, version="1.0+cu12")
    for tag, status in (("v1.0", 0), ("v1.0.0", 0), ("v1.1", 1), ("v1.0rc1", 1), ("vnext", 1)):
        for command in (["plan"], ["check", wheel, "--index=other"]):
            result = project.relctl(*command, "--tag", tag, status=status)
            assert (f"the tag is {tag}, but the version is 1.0" in result.err) == bool(status)
