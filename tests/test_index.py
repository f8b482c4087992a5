"""`relctl index`, judged by pip, uv and a browser."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import urllib.parse

import pytest
from artifacts import make_library, make_sdist, make_variant, make_wheel
from browser import in_browser, serving
from support import RELCTL, check, relctl, run, write

NO_PROXY = {**os.environ, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}


@pytest.fixture(autouse=True)
def one_upload_time(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")


def files_of(site):
    return {str(path.relative_to(site)): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def require_whole(site):
    for page in site.glob("**/index.html"):
        for link in re.findall(r'<a href="([^"]+)"', page.read_text()):
            path, _, digest = link.partition("#sha256=")
            target = page.parent / urllib.parse.unquote(path)
            content = (target / "index.html" if path.endswith("/") else target).read_bytes()
            assert digest in ("", hashlib.sha256(content).hexdigest())


def torch_project(folder):
    """Wheels for two torches, and an index with those torches as a stand-in for PyPI."""
    for torch in ("2.11", "2.14"):
        metadata = f"Requires-Dist: torch=={torch}.*\nRequires-Python: >=3.10,<4\n"
        make_wheel(folder / "dist", version=f"1.0+torch{torch}", metadata=metadata)
        make_wheel(folder / "torches", name="torch", version=f"{torch}.0")
    relctl("index", folder / "torches", "--out", folder / "site/pypi")


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_an_installer_takes_the_label_and_keeps_the_torch(tmp_path, installer):
    torch_project(tmp_path)
    assert relctl("index", tmp_path / "dist", "--out", tmp_path / "site", "--format=json").json[
        "indexes"
    ] == [
        f"{tmp_path}/site/torch2.11",
        f"{tmp_path}/site/torch2.14",
    ]
    run("uv", "venv", "--python", sys.executable, tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    start = {
        "pip": [sys.executable, "-m", "pip", "--isolated", "--python", python, "install"],
        "uv": ["uv", "pip", "install", "--no-config", "--no-cache", "--python", python],
    }[installer]
    with serving(tmp_path / "site") as (address, asked):
        run(*start, "--index-url", f"{address}/pypi/simple", "torch==2.11.0", env=NO_PROXY)
        run(
            *start,
            "--index-url",
            f"{address}/pypi/simple",
            "--extra-index-url",
            f"{address}/torch2.11/",
            "demo",
            env=NO_PROXY,
        )
    installed = sorted(path.stem for path in tmp_path.glob("venv/lib/*/site-packages/*.dist-info"))
    assert installed == ["demo-1.0+torch2.11", "torch-2.11.0"]
    assert any(path.startswith("/torch2.11/") and path.endswith(".whl.metadata") for path in asked)


@pytest.mark.parametrize("with_metadata", [False, True])
def test_uv_locks_files_under_a_base_url(tmp_path, with_metadata):
    torch_project(tmp_path)
    with serving(tmp_path) as (address, asked):
        flags = ["--metadata-out", tmp_path / "dist"] * with_metadata
        relctl(
            "index", tmp_path / "dist", "--out", tmp_path / "site", "--base-url", f"{address}/dist", *flags
        )
        project = '[project]\nname = "user"\nversion = "1"\nrequires-python = ">=3.12,<4"\ndependencies = ["demo"]\n'
        write(tmp_path, {"user/pyproject.toml": project})
        indexes = ["--default-index", f"{address}/site/pypi/simple", "--index", f"{address}/site/torch2.11"]
        run(
            "uv",
            "lock",
            "--no-config",
            "--no-cache",
            "--python",
            sys.executable,
            *indexes,
            cwd=tmp_path / "user",
            env=NO_PROXY,
        )
    wheel = next(tmp_path.glob("dist/*2.11*.whl"))
    [locked] = tomllib.loads((tmp_path / "user/uv.lock").read_text())["package"][0]["wheels"]
    assert locked["url"] == f"{address}/dist/{urllib.parse.quote(wheel.name)}"
    assert locked["hash"] == "sha256:" + hashlib.sha256(wheel.read_bytes()).hexdigest()
    assert any(path.startswith("/dist") and path.endswith(".metadata") for path in asked) == with_metadata
    assert not list(tmp_path.glob("site/torch*/**/*.whl"))


def test_the_same_files_give_the_same_site_in_any_order(tmp_path):
    wheels = [
        make_wheel(tmp_path / "dist", version=version)
        for version in ("1.0", "1.0+cu12", "1.10+cu12", "2!1.9")
    ]
    wheels.append(make_sdist(tmp_path / "dist", {"LICENSE": b"", "pyproject.toml": b""}))
    relctl("index", tmp_path / "dist", "--out", tmp_path / "at-once")
    for wheel in reversed(wheels):
        relctl("index", wheel, "--out", tmp_path / "one-by-one")
    assert files_of(tmp_path / "at-once") == files_of(tmp_path / "one-by-one")
    require_whole(tmp_path / "at-once")
    again = relctl("index", tmp_path / "dist", "--out", tmp_path / "at-once", "--format=json").json
    assert (again["added"], len(again["known"]), again["artifacts"]) == ([], 5, [])


def changed(folder, site):
    return make_wheel(folder, {"demo/more.py": b""})


def changed_under_another_spelling(folder, site):
    wheel = changed(folder, site)
    return wheel.rename(wheel.with_name(wheel.name.replace("demo-1.0", "Demo-1.0.0")))


def unsound(folder, site):
    make_wheel(folder, version="3")
    make_wheel(folder, version="2", edit=lambda members: members.update({"demo/__init__.py": b"altered"}))
    return folder


def with_file(name, content):
    def prepare(folder, site):
        (site / name).unlink() if content is None else write(site, {name: content})
        return make_wheel(folder, version="2")

    return prepare


@pytest.mark.parametrize(
    ("prepare", "status", "message"),
    [
        (changed, 2, "a published file never changes"),
        (changed_under_another_spelling, 2, "a published file never changes"),
        (unsound, 1, "nothing was indexed"),
        (with_file("index.html", "<h1>My documentation</h1>"), 2, "not a page that relctl wrote"),
        (with_file("relctl-index.json", None), 2, "its releases would be lost"),
        (with_file("relctl-index.json", '{"format": 1, "files": [{'), 2, "cannot be read"),
        (with_file("relctl-index.json", '{"format": 9, "files": []}'), 2, "upgrade relctl"),
        (lambda folder, site: make_wheel(folder, version="2+simple"), 2, "a name that the site needs"),
        (lambda folder, site: make_library(folder / "liba.so"), 2, "not named as a wheel"),
    ],
)
def test_a_refusal_leaves_the_site_as_it_was(tmp_path, prepare, status, message):
    site = tmp_path / "site"
    relctl("index", make_wheel(tmp_path / "first"), "--out", site)
    path = prepare(tmp_path / "second", site)
    before = files_of(site)
    assert message in relctl("index", path, "--out", site, status=status).text
    assert files_of(site) == before


def test_a_damaged_copy_is_restored(tmp_path):
    relctl("index", wheel := make_wheel(tmp_path), "--out", tmp_path / "site")
    (tmp_path / "site/simple/demo" / wheel.name).write_text("junk")
    relctl("index", wheel, "--out", tmp_path / "site")
    require_whole(tmp_path / "site")


def test_a_run_that_is_killed_leaves_a_whole_site(tmp_path):
    site = tmp_path / "site"
    for number in range(120):
        make_wheel(tmp_path / "dist", version=f"1.{number}+label{number % 30}")
    relctl("index", next(tmp_path.glob("dist/*")), "--out", tmp_path / "start")
    relctl("index", tmp_path / "dist", "--out", tmp_path / "expected")
    for sign in ("label15/demo", "label15/demo/index.html", "label15/index.html"):
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(tmp_path / "start", site)
        child = subprocess.Popen([RELCTL, "index", tmp_path / "dist", "--out", site])
        while not (site / sign).exists() and child.poll() is None:
            pass
        child.kill()
        child.wait()
        require_whole(site)
        relctl("index", tmp_path / "dist", "--out", site)
        left = {name: text for name, text in files_of(site).items() if "/.relctl-" not in "/" + name}
        assert left == files_of(tmp_path / "expected")


def test_the_page_in_a_browser(tmp_path, cuda_library):
    hostile = "</script><img src=x onerror=document.title='hacked'>"
    builds = {
        "cu12": cuda_library("70:sm_70 80:sm_80", "12.9"),
        "cu13": cuda_library("80:sm_80 90:[sm_90,compute_90]"),
    }
    for label, library in builds.items():
        for torch in ("2.11", "2.14"):
            for release in ("1.9", "1.10", "2.0rc1"):
                version, metadata = f"{release}+{label}torch{torch}", f"Requires-Dist: torch=={torch}.*\n"
                make_wheel(tmp_path / "dist", {"demo/libk.so": library}, version=version, metadata=metadata)
    relctl("index", tmp_path / "dist", "--out", tmp_path / "site")
    catalog = json.loads((tmp_path / "site/relctl-index.json").read_text())
    catalog["files"][1].update(torch=hostile, requires_python=hostile, cudas=[hostile])
    write(tmp_path, {"site/relctl-index.json": json.dumps(catalog)})
    relctl("index", tmp_path / "dist", "--out", tmp_path / "site")
    assert not any("<img" in page.read_text() for page in tmp_path.glob("site/**/*.html"))
    script = """
        const form = page.querySelector('form'), texts = selector => [...page.querySelectorAll(selector)].map(each => each.textContent);
        const choose = values => {
            for (const [name, value] of Object.entries(values)) {
                form.elements[name].value = value;
                form.dispatchEvent(new Event('change'));
            }
            return {answer: texts('#answer')[0], commands: texts('pre'), wheels: texts('td')};
        };
        return [choose({}), choose({gpu: '7.0'}), choose({cuda: '12.9'}), texts('[name=torch] option'), page.title]"""
    linked, lacking, older, torches, title = in_browser(
        "site/index.html#torch=2.11&gpu=9.0", script, tmp_path
    )
    assert (
        linked["commands"][0]
        == f"pip install demo==1.10+cu13torch2.11 --extra-index-url {tmp_path.as_uri()}/site/cu13torch2.11/"
    )
    assert "driver 580 or later" in linked["answer"]
    assert (lacking["commands"], "One for CUDA 12.9 does" in lacking["answer"]) == ([], True)
    assert "demo==1.10+cu12torch2.11" in older["commands"][1]
    assert ("V100" in older["wheels"][1], "H100" in older["wheels"][1]) == (True, False)
    assert (hostile in torches, title) == (True, "Install demo")


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ({"sm_arch": ["80_real", "90_real", "120_virtual"], "cuda_version_lower_bound": ["13.0"]}, None),
        ({"sm_arch": ["75_real"], "cuda_version_lower_bound": ["13.0"]}, "has kernels with no code"),
        ({"sm_arch": ["90_real"], "cuda_version_lower_bound": ["12.8"]}, "needs driver 580"),
        ({"sm_arch": ["90_real"]}, "needs driver 580"),
        ({"cuda_version_lower_bound": ["13.0"]}, "whatever the GPU"),
        ({"sm_arch": []}, "has no value"),
        ({"sm_arch": "90_real"}, "must be array"),
        ({}, "is called `null`"),
    ],
)
def test_check_holds_a_variants_properties_against_its_code(tmp_path, cuda_library, features, message):
    library = cuda_library("80:sm_80 90:[sm_90,compute_90]")
    result = check(make_variant(tmp_path, "gpu", {"demo/libk.so": library}, **features), "--index=other")
    assert [message in each["message"] for each in result.findings("error")] == [True] * bool(message)


def test_a_label_alone_makes_no_variant_and_pypi_takes_none(tmp_path):
    wheel = make_wheel(tmp_path)
    assert "missing" in check(wheel.rename(wheel.with_stem(wheel.stem + "-cu13")), "--index=other").out
    assert "PyPI does not take" in check(make_variant(tmp_path, "null", {})).out
    assert (
        "pip cannot read"
        in check(make_wheel(tmp_path, metadata='Requires-Dist: a; variant_label == "b"\n')).out
    )


def test_a_label_keeps_its_meaning_across_runs(tmp_path):
    relctl("index", make_variant(tmp_path / "a", "gpu", {}, sm_arch=["90_real"]), "--out", tmp_path / "site")
    other = make_variant(tmp_path / "b", "gpu", {}, sm_arch=["80_real"])
    other = other.rename(other.with_name(other.name.replace("1.0-", "1.0-1-")))
    assert "different meanings" in relctl("index", other, "--out", tmp_path / "site", status=2).err
