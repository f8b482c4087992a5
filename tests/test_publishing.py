"""Wheel variants, a second home on PyPI, and the pipeline that `init` writes."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import yaml
from support import (
    KERNEL,
    RELCTL,
    ROOT,
    check,
    commit_all,
    digest,
    environment,
    git,
    members,
    metadata_of,
    need_program,
    run,
    script,
    serving,
)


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


class Pipeline:
    """Runs a workflow's shell steps as written, each job in a clone of its own, but for those that install."""

    def __init__(self, project, folder):
        need_program("jq")
        project.relctl("init", "--ci", "github", "--package", "relctl @ https://example.org/relctl.whl")
        run("actionlint", cwd=project.root)
        self.workflow = yaml.safe_load((project.root / ".github/workflows/release.yml").read_text())
        self.project, self.folder, self.count = project, folder, 0
        script(
            folder / "tools/gh",
            f'[ "$2" != upload ] || {{ mkdir -p {folder}/assets/$3 && cp "$RUNNER_TEMP"/dist/* {folder}/assets/$3; }}',
        )
        (folder / "tools/relctl").symlink_to(RELCTL)

    def job(self, name, **variables):
        self.count += 1
        machine, store = self.folder / f"{name}-{self.count}", self.folder / "store"
        run("git", "clone", "-q", self.project.root, machine / "work")
        variables = environment(
            **{"RECIPE": self.workflow["env"]["RECIPE"], "SAMPLE": "", **variables},
            PATH=f"{self.folder}/tools:{os.environ['PATH']}",
            RUNNER_TEMP=machine,
            GITHUB_OUTPUT=machine / "output",
            GITHUB_STEP_SUMMARY=machine / "summary",
        )
        for step in self.workflow["jobs"][name]["steps"]:
            inputs = step.get("with", {})
            if "-artifact@" in step.get("uses", "") and "pages" not in step["uses"]:
                place = machine / "work" / inputs["path"].replace("${{ runner.temp }}", str(machine))
                kept = store / inputs.get("name", "core").split("-")[0]
                source, target = (kept, place) if "download" in step["uses"] else (place, kept)
                # Like GitHub's, the store keeps no modes or times.
                if source.is_file():
                    kept.mkdir(exist_ok=True)
                    shutil.copyfile(source, kept / source.name)
                elif source.exists():
                    shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
            elif (
                "run" in step
                and not re.search("pipx|sudo", step["run"])
                and not ("if" in step and variables["SAMPLE"])
            ):
                # Pruning would wait for the other tests that share this cache.
                text = step["run"].replace("cache prune --max-size 2GB", "cache")
                done = subprocess.run(
                    ["bash", "-ec", text], cwd=machine / "work", env=variables, capture_output=True, text=True
                )
                assert done.returncode == 0 or variables.get("MAY_FAIL"), done.stdout + done.stderr
        return machine

    def release(self, **variables):
        shutil.rmtree(self.folder / "store", ignore_errors=True)
        rows = json.loads((self.job("plan", **variables) / "output").read_text().removeprefix("matrix="))[
            "include"
        ]
        for row in rows:
            self.job(
                "core", CORES=json.dumps(row["cores"]), MAY_FAIL="" if row["required"] else "yes", **variables
            )
        return self.job("assemble", **variables)


def test_the_pipeline_for_pypi(project, tmp_path):
    project.recipe({"one": {}, "two": {}, "spare": {"c_flags": ["-fno-such-flag"]}}, require=["one", "two"])
    commit_all(project.root)
    pipeline = Pipeline(project, tmp_path)
    jobs = pipeline.workflow["jobs"]
    assert list(jobs) == ["plan", "core", "assemble", "gpu", "upload"]
    assert jobs["core"]["continue-on-error"] == "${{ !matrix.required }}"
    assert jobs["upload"]["permissions"] == {"id-token": "write"}
    assert pipeline.workflow["env"]["RELCTL_PACKAGE"] == "relctl @ https://example.org/relctl.whl"
    assert "passed" in (pipeline.release() / "summary").read_text()
    [uploaded] = pipeline.job("upload").glob("work/dist/*")
    project.build("--core", "one", "--core", "two")
    project.assemble()
    assert digest(uploaded) == digest(project.dist[0])


def test_the_pipeline_for_two_homes(project, tmp_path):
    project.recipe(
        {"a": {}, "b": {}, "c": {}}, index="other", wheel={"split": "local", "pypi": "b", "sdist": True}
    )
    commit_all(project.root)
    pipeline = Pipeline(project, tmp_path)
    sample = pipeline.release(SAMPLE="--sample").glob("work/dist/*.whl")
    assert sorted(path.name.split("-")[1] for path in sample) == ["1.0+a", "1.0+c"]
    with serving(tmp_path) as (address, _):
        (tmp_path / "demo/releases").mkdir(parents=True)
        (tmp_path / "demo/releases/download").symlink_to(tmp_path / "assets")
        for version in ("1.0", "1.1"):
            project.write(
                {
                    "pyproject.toml": re.sub(
                        r'version = ".*"',
                        f'version = "{version}"',
                        (project.root / "pyproject.toml").read_text(),
                    )
                }
            )
            commit_all(project.root)
            pipeline.release()
            last = pipeline.job(
                "index", GITHUB_SERVER_URL=address, GITHUB_REPOSITORY="demo", GITHUB_REF_NAME=f"v{version}"
            )
        index = [
            "--no-config",
            "--no-cache",
            "--default-index",
            f"{address}/{last.name}/site/c",
            "--python",
            sys.executable,
        ]
        run(
            "uv",
            "pip",
            "install",
            "demo==1.0",
            "--target",
            tmp_path / "user",
            *index,
            env=environment(NO_PROXY="127.0.0.1"),
        )
    assert os.listdir(tmp_path / "user/demo/lib") == ["c"]
    assert git(project.root, "log", "--format=%s", "package-index").splitlines() == [
        "Index v1.1",
        "Index v1.0",
    ]
    wheel, sdist = sorted(pipeline.job("upload").glob("work/dist/*"))
    assert (wheel.name.split("-")[1], sdist.name) == ("1.1", "demo-1.1.tar.gz")
    assert check(wheel, sdist).findings() == []
    run("twine", "check", wheel, sdist)
    core = "demo/lib/b/libdemo.so"
    assert members(wheel)[core] == members(next(tmp_path.glob("assets/v1.1/*+b*.whl")))[core]


def test_a_pipeline_with_torch_frees_space_and_sends_no_local_version_to_pypi(tmp_path, project):
    shutil.copy(ROOT / "recipes/torch-extension/release.yaml", project.root)
    commit_all(project.root)
    jobs = Pipeline(project, tmp_path).workflow["jobs"]
    assert list(jobs)[-2:] == ["gpu", "index"]
    assert all("Free disk space" in jobs[name]["steps"][0]["name"] for name in ("core", "assemble"))
