"""The jobs that `plan` estimates, and the pipelines that `init` writes."""

import contextlib
import http.server
import json
import os
import re
import shutil
import sys
import threading
import urllib.parse

import pytest
import yaml
from artifacts import members
from browser import serving
from many_machines import SpreadProject
from merged_project import MergedProject
from pipelines import GitHub, GitLab
from support import RELCTL, ROOT, check, commit_all, digest, environment, git, need_program, run

UNPUBLISHED = dict.fromkeys(["plan", "core", "unfinished", "assemble", "gather"], "success")
FLASH_ATTENTION = {
    "python": ["3.10", "3.11", "3.12", "3.13", "3.14"],
    "torch": ["2.9", "2.10", "2.11", "2.12"],
    "cuda": ["12.6", "13.0"],
}


def planned(project, *flags, **top):
    project.write(
        {"release.yaml": json.dumps({"version": 1, "index": "other", "matrix": FLASH_ATTENTION, **top})}
    )
    return project.relctl("plan", "--format=json", *flags).json


def edit_recipe(project, **top):
    recipe = yaml.safe_load((project.root / "release.yaml").read_text())
    project.write({"release.yaml": yaml.safe_dump(recipe | top, sort_keys=False)})


def set_version(project, version):
    text = (project.root / "pyproject.toml").read_text()
    project.write({"pyproject.toml": re.sub(r'version = ".*"', f'version = "{version}"', text)})
    commit_all(project.root)


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_every_job_of_a_large_matrix_fits_its_runner(project, service):
    plan = planned(project, "--ci", service, defaults={"compile_time": "10h", "memory": "5.3 GB"})
    disk = {"github": 40e9, "gitlab": 25e9}[service]
    jobs, shards = plan["jobs"]["include"], plan["shards"]["include"]
    assert sorted(core for job in jobs for core in job["cores"]) == sorted(
        each["id"] for each in plan["cores"]
    )
    for job in jobs:
        estimate = job["estimate"]
        assert estimate["seconds"] >= 10 * 3600 / {"github": 2, "gitlab": 1}[service]
        assert estimate["seconds"] / job["shards"] <= job["time_limit"] / 3 < job["timeout_minutes"] * 20
        assert estimate["disk"] <= disk
    assert len(shards) == sum(job["shards"] for job in jobs)
    assert len(plan["parts"]["include"]) >= 3
    assert plan["warnings"] == []


def test_the_recipe_names_the_runners(project):
    runners = {
        "runners": {"x86_64": "big"},
        "processors": 64,
        "memory": "512 GB",
        "disk": "500 GB",
        "timeout": "24h",
    }
    plan = planned(project, defaults={"compile_time": "10h"}, ci=runners)
    assert [(job["runner"], job["shards"], len(job["cores"])) for job in plan["jobs"]["include"]] == [
        ("big", 0, 20)
    ] * 2
    assert len(plan["parts"]["include"]) == 1
    assert len(planned(project, defaults={"compile_time": "9000h"})["shards"]["include"]) == 256
    assert (
        "and a runner has 16" in planned(project, "--ci=github", defaults={"memory": "20 GB"})["warnings"][0]
    )


@pytest.mark.heavy
def test_github_shards_resumes_spreads_the_trials_and_learns_the_times(tmp_path):
    project = MergedProject(tmp_path / "project")
    project.merge(python="3.12", axes=["torch"])
    project.build("--no-test")
    alone = digest(project.dist[0])
    shutil.rmtree(project.root / "dist")
    defaults = json.loads((project.root / "release.yaml").read_text())["defaults"]
    edit_recipe(project, ci={"disk": "11 GB"}, defaults=defaults | {"compile_time": "10h"})
    commit_all(project.root)
    github = GitHub(project, tmp_path)
    # The first job to build a core runs out of time at once.
    late = f'[ "$GITHUB_JOB $1" != "core build" ] || ! mkdir {tmp_path}/late || exec timeout --preserve-status -s ALRM 1 {RELCTL} "$@"'
    github.tool("relctl", f'{late}\nexec {RELCTL} "$@"')
    assert github.run() == UNPUBLISHED | {"shard": "success", "resume": "success"}, github.last_words
    assert github.printed["shard"].count(" results to ") == 4
    assert "stopped at the time limit" in github.printed["core"]
    assert github.printed["assemble"].count("another --part tries those") == 2
    assert [digest(each) for each in github.dist] == [alone]

    edit_recipe(project, defaults=defaults)
    commit_all(project.root)
    assert github.run(event="workflow_dispatch", ref="tags/v1.0", only="torch=2.14") == UNPUBLISHED
    assert "by the history" in github.printed["plan"]
    assert b"torch==2.14." in members(github.dist[0])["demo-1.0+torch2.14.dist-info/METADATA"]


def test_github_uploads_to_pypi_only_for_the_versions_tag(project, tmp_path):
    project.recipe({"one": {}, "two": {}, "spare": {"c_flags": ["-fno-such-flag"]}}, require=["one", "two"])
    commit_all(project.root)
    github = GitHub(project, tmp_path)
    assert github.workflow["jobs"]["upload"]["permissions"] == {"id-token": "write"}
    assert github.run("tags/v1.1") == {"plan": "failure"}
    assert github.run("tags/v1.0") == UNPUBLISHED | {"upload": "success"}, github.last_words
    assert "passed" in (tmp_path / "summary").read_text()
    assert "relctl-x86_64.whl" in (tmp_path / "pipx.log").read_text()
    [uploaded] = tmp_path.glob("pypi/pypi/*")
    project.build("--core", "one", "--core", "two")
    project.assemble()
    assert digest(uploaded) == digest(project.dist[0])


@pytest.mark.parametrize("service", [GitHub, GitLab])
def test_each_project_on_pypi_has_its_own_environment(project, tmp_path, service):
    project.recipe({"a": {}, "b": {}}, wheel={"split": "suffix"})
    commit_all(project.root)
    pipeline = service(project, tmp_path)
    pipeline.run("tags/v1.0") if service is GitHub else pipeline.run(CI_COMMIT_TAG="v1.0")
    uploaded = [(each.parent.name, each.name.split("-")[0]) for each in sorted(tmp_path.glob("pypi/*/*"))]
    assert uploaded == [("pypi-demo-a", "demo_a"), ("pypi-demo-b", "demo_b")], pipeline.last_words


def two_homes(project):
    project.recipe(
        {"a": {}, "b": {}, "c": {}}, index="other", wheel={"split": "local", "pypi": "b", "sdist": True}
    )
    commit_all(project.root)


def install_from(index, folder):
    flags = ["--no-config", "--no-cache", "--default-index", index, "--python", sys.executable]
    run(
        "uv", "pip", "install", "demo==1.0", "--target", folder, *flags, env=environment(NO_PROXY="127.0.0.1")
    )
    return os.listdir(folder / "demo/lib")


def test_github_publishes_to_two_homes_in_order_and_leaves_the_manual(project, tmp_path):
    two_homes(project)
    branch = git(project.root, "branch", "--show-current").strip()
    git(project.root, "switch", "--orphan", "gh-pages")
    project.write({"index.html": "The manual"})
    commit_all(project.root)
    git(project.root, "switch", branch)
    github = GitHub(project, tmp_path)
    assert github.run(event="pull_request", ref="pull/1") == UNPUBLISHED
    assert [path.name.split("-")[1] for path in github.dist if path.suffix == ".whl"] == ["1.0+a", "1.0+c"]
    with serving(tmp_path) as (address, _):
        (tmp_path / "demo/releases").mkdir(parents=True)
        (tmp_path / "demo/releases/download").symlink_to(tmp_path / "assets")
        for version in ("1.0", "1.1"):
            set_version(project, version)
            # As if another release had pushed first.
            project.write({".git/hooks/pre-receive": "#!/bin/sh\nrm hooks/pre-receive; exit 1"})
            (project.root / ".git/hooks/pre-receive").chmod(0o755)
            results = github.run(f"tags/v{version}", GITHUB_SERVER_URL=address, GITHUB_REPOSITORY="demo")
            assert results == UNPUBLISHED | dict.fromkeys(["assets", "upload", "index"], "success"), (
                github.last_words
            )
        run("git", "clone", "-q", "--branch=gh-pages", project.root, tmp_path / "pages")
        assert install_from(f"{address}/pages/whl/c", tmp_path / "user") == ["c"]
    assert (tmp_path / "pages/index.html").read_text() == "The manual"
    assert git(project.root, "log", "--format=%s", "package-index").splitlines() == [
        "Index v1.1",
        "Index v1.0",
    ]
    order = [line for line in github.log.read_text().splitlines() if "view" not in line]
    assert order[:4] == ["gh release upload", "pypi", "gh release edit", "gh api --method"]
    wheel, sdist = sorted(tmp_path.glob("pypi/pypi/demo-1.1*"))
    assert (wheel.name.split("-")[1], sdist.name) == ("1.1", "demo-1.1.tar.gz")
    assert check(wheel, sdist).findings() == []
    run("twine", "check", wheel, sdist)
    core = "demo/lib/b/libdemo.so"
    assert members(wheel)[core] == members(next(tmp_path.glob("assets/v1.1/*+b*.whl")))[core]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (".files[0].size = 2147483648", "GitHub takes assets below 2 GiB"),
        ('.files += [range(500) | {name: "\\(.).whl", size: 1}]', "and GitHub takes 1000"),
        ("immutable", "published and immutable"),
    ],
)
def test_githubs_limits_are_met_before_any_upload(project, tmp_path, change, message):
    project.recipe(index="other", wheel={"split": "local", "pypi": "cpu"})
    commit_all(project.root)
    github = GitHub(project, tmp_path)
    if change == "immutable":
        github.tool("gh", "echo true")
    else:
        manifest = '"$RUNNER_TEMP/manifest.json"'
        github.tool(
            "relctl",
            f'[ $1 != check ] || echo "$(jq \'{change}\' {manifest})" >{manifest}\nexec {RELCTL} "$@"',
        )
    results = github.run("tags/v1.0")
    assert not {"assets", "upload", "index"} & set(results)
    assert message in github.printed[list(results)[-1]]


@contextlib.contextmanager
def package_registry():
    files = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_PUT(self):
            files[urllib.parse.unquote(self.path)] = self.rfile.read(int(self.headers["Content-Length"]))
            self.do_GET()

        def do_GET(self):
            content = files.get(urllib.parse.unquote(self.path))
            self.send_response(404 if content is None else 200)
            self.end_headers()
            self.wfile.write((content or b"") if self.command == "GET" else b"")

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.heavy
def test_gitlab_publishes_to_two_homes(project, tmp_path):
    need_program("curl")
    two_homes(project)
    gitlab = GitLab(project, tmp_path)
    with package_registry() as registry, serving(tmp_path) as (address, _):
        for version in ("1.0", "1.1"):
            set_version(project, version)
            results = gitlab.run(
                CI_COMMIT_TAG=f"v{version}", CI_API_V4_URL=registry, CI_PROJECT_ID=1, CI_JOB_TOKEN="t"
            )
            assert list(results)[-3:] == ["assets", "upload to pypi", "index"], gitlab.last_words
            assert all(results.values()), gitlab.last_words
        assert install_from(f"{address}/artifacts-2/index/public/whl/c", tmp_path / "user") == ["c"]
    assert len(list(tmp_path.glob("pypi/pypi/demo-1.1*"))) == 2
    assert gitlab.run(CI_COMMIT_TAG="v1.1", CI_COMMIT_REF_PROTECTED="false") == {"plan": False}
    project.recipe({"a": {}, "new": {}}, index="other", wheel={"split": "local"})
    commit_all(project.root)
    assert gitlab.run() == {"plan": False}
    assert "no job builds new" in gitlab.printed["plan"]


@pytest.mark.heavy
def test_gitlab_shards_resumes_and_builds_a_part_by_hand(tmp_path):
    project = SpreadProject(tmp_path / "project", files=1, compile_time="3h")
    edit_recipe(project, ci={"disk": "11 GB"})
    commit_all(project.root)
    gitlab = GitLab(project, tmp_path)
    assert gitlab.pipeline["shard torch2.14"]["parallel"] == gitlab.pipeline["assemble"]["parallel"] == 2
    gitlab.pipeline["core torch2.14"]["variables"]["TIME_LIMIT"] = "1s"
    gitlab.tool("relctl", f'[ "$TIME_LIMIT $1" != "1s build" ] || exit 6\nexec {RELCTL} "$@"')
    assert all(gitlab.run(CI_PIPELINE_SOURCE="web", ONLY="torch=2.14").values()), gitlab.last_words
    assert "built in" in gitlab.printed["resume torch2.14"]
    assert gitlab.printed["core torch2.11"] == ""
    assert [each.name.split("-")[1] for each in gitlab.dist] == ["1.0+torch2.14"]


def test_a_pipeline_installs_no_name_that_may_be_someone_elses(project, tmp_path):
    shutil.copy(ROOT / "recipes/torch-extension/release.yaml", project.root)
    commit_all(project.root)
    assert "RELCTL_PACKAGE" in project.relctl("init", "--ci=github", "--ci-file=wheels.yml").out
    workflow = yaml.safe_load((project.root / ".github/workflows/wheels.yml").read_text())
    assert workflow["env"]["RELCTL_PACKAGE"] == "${{ vars.RELCTL_PACKAGE }}"
    assert list(workflow["jobs"])[-3:] == ["gpu", "assets", "index"]
    assert all(
        "Free disk space" in workflow["jobs"][name]["steps"][0]["name"] for name in ("core", "assemble")
    )
    run("actionlint", cwd=project.root)


def test_no_job_gets_a_relctl_for_another_processor(project):
    project.recipe(machines=["x86_64", "aarch64"])
    package = "https://example.org/relctl-1-py3-none-manylinux_2_28_x86_64.whl"
    assert "cross-compiled" in project.relctl("init", "--ci=github", "--package", package).out
    flag = yaml.safe_load((project.root / ".github/workflows/release.yml").read_text())["env"]["CROSS"]
    for flags, runners in (([], 2), ([flag], 1)):
        jobs = project.relctl("plan", *flags, "--format=json").json["jobs"]["include"]
        assert len({job["runner"] for job in jobs}) == runners
