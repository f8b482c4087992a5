"""Yanking and removing, as pip and uv see it."""

import os
import subprocess
import sys

import pytest
from artifacts import make_wheel
from support import relctl

pytestmark = pytest.mark.quick


class Site:
    def __init__(self, folder):
        self.folder, self.root, self.count = folder, folder / "site", 0

    def add(self, *versions, flags=(), **options):
        wheels = [make_wheel(self.folder / "dist", platform="any", version=each) for each in versions]
        return self.index(*wheels, *flags, **options)

    def index(self, *flags, **options):
        return relctl("index", "--out", self.root, *flags, **options)

    def install(self, installer, *words, label="simple"):
        """The version that it takes, and what it says."""
        self.count += 1
        target = self.folder / f"user-{self.count}"
        start = (
            ["uv", "pip", "install", "--python", sys.executable]
            if installer == "uv"
            else [sys.executable, "-m", "pip", "install"]
        )
        flags = ["--no-cache-dir", "--target", target, "--index-url", (self.root / label).as_uri()]
        done = subprocess.run([*start, *flags, *words], capture_output=True, text=True)
        return next((each.stem.split("-")[1] for each in target.glob("*.dist-info")), None), done.stderr


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_a_yanked_file_is_taken_only_if_it_is_pinned(site, installer):
    site.add("1.0", "1.1")
    site.index("--yank", "demo-1.1-*", "--reason", 'It <b>"crashes"')
    site.index(site.folder / "dist")
    assert site.install(installer, "demo")[0] == "1.0"
    version, said = site.install(installer, "demo==1.1")
    assert version == "1.1"
    assert 'It <b>"crashes"' in said
    assert "demo-1.1" not in (site.root / "index.html").read_text()
    site.index("--unyank", "1.1")
    assert site.install(installer, "demo")[0] == "1.1"


def test_a_removed_label_is_gone_for_good_and_other_files_stay(site):
    site.add("1.0+cu12", "1.0+cu13", "1.1+cu13")
    (site.root / "cu13/demo/notes.txt").write_text("mine")
    site.index("--remove=cu12", "--remove=1.1")
    assert "as removed before: demo-1.0+cu12" in site.index(site.folder / "dist").out
    assert sorted(os.listdir(site.root)) == ["cu13", "index.html", "relctl-index.json"]
    assert site.install("uv", "demo", label="cu13")[0] == "1.0+cu13"
    site.index("--remove=*")
    assert [path.name for path in site.root.glob("cu13/**/*") if path.is_file()] == ["notes.txt"]


def test_a_glob_that_matches_nothing_changes_nothing(site):
    assert "is not a site" in site.index("--yank=1.0", status=2).err
    site.add("1.0")
    before = (site.root / "relctl-index.json").read_text()
    assert "no file, label or version `2.0`" in site.index("--remove=1.0", "--yank=2.0", status=2).err
    assert (site.root / "relctl-index.json").read_text() == before


def test_only_the_last_nightlies_are_kept(site):
    site.add("1.0", "1.1.dev20270101", "1.1.dev20270102+cu12")
    site.add("1.1.dev20270103", "1.1.dev20270104", flags=["--keep=2"])
    versions = sorted(path.name.split("-")[1] for path in site.root.glob("*/demo/*.whl"))
    assert versions == ["1.0", "1.1.dev20270102+cu12", "1.1.dev20270103", "1.1.dev20270104"]
    assert site.install("pip", "--pre", "demo")[0] == "1.1.dev20270104"


def test_links_have_the_time_of_their_first_upload(site):
    site.add("1.0", env={"SOURCE_DATE_EPOCH": 1700000000})
    site.add("1.0", "1.1")
    assert site.install("uv", "--exclude-newer=2024-01-01", "demo")[0] == "1.0"


def test_a_folded_field_is_unfolded_and_a_cut_metadata_file_is_mended(site):
    wheel = make_wheel(site.folder / "dist", platform="any", metadata="Requires-Python: >=3.9,\n <4\n")
    site.index(wheel)
    assert 'data-requires-python="&gt;=3.9, &lt;4"' in (site.root / "simple/demo/index.html").read_text()
    metadata = site.root / f"simple/demo/{wheel.name}.metadata"
    metadata.write_text("")
    site.index(wheel)
    assert "Name: demo" in metadata.read_text()


def test_a_removed_file_comes_back_only_when_it_is_asked_for(site):
    site.add("1.0", "1.1")
    site.index("--remove=*")
    site.index(site.folder / "dist", "--unyank=1.0")
    assert site.install("uv", "demo")[0] == "1.0"


def test_a_version_of_two_projects_is_not_removed_by_its_number(site):
    site.index(*(make_wheel(site.folder / "dist", platform="any", name=name) for name in ("demo", "other")))
    assert "several projects: demo, other" in site.index("--remove=1.0", status=2).err
    site.index("--remove=other-1.0[-+]*")
    assert [path.name for path in site.root.glob("*/*/*.whl")] == ["demo-1.0-py3-none-any.whl"]


def test_a_yank_holds_for_a_wheel_that_is_made_again(site):
    site.add("1.0", "1.1", "1.0.post1")
    assert "1.0.post1 is still offered" in site.index("--yank=1.1", "--yank=1.0").err
    again = make_wheel(site.folder / "again", platform="any", version="1.1")
    site.index(again.rename(again.with_name("demo-1.1-1-py3-none-any.whl")))
    assert site.install("pip", "demo")[0] == "1.0.post1"


def test_a_yanked_nightly_does_not_push_a_good_one_out(site):
    site.add("1.1.dev20270101", "1.1.dev20270102", "1.1.dev20270103")
    site.index("--yank=1.1.dev20270103", "--keep=1")
    assert site.install("pip", "--pre", "demo")[0] == "1.1.dev20270102"
    assert not list(site.root.glob("*/demo/*20270101*"))
