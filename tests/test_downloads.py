"""A build gets its `downloads` under their own addresses, offline."""

import hashlib
import json
import tarfile

import pytest
from support import commit_all, digest, git, need_engine, write

ARCHIVE = "https://example.invalid/releases/dep-1.0.tar.gz"
INDEX = "https://example.invalid/index"
REPOSITORY = "https://example.invalid/dep.git"


def command_core(project, command, **keys):
    project.recipe({"cpu": {"command": command, "outputs": ["libdemo.so"], **keys}})


def published(folder, value):
    """An archive and a repository, each with a header that defines VALUE."""
    write(folder, {"dep/dep.h": f"#define VALUE {value}\n"})
    with tarfile.open(folder / "dep.tar.gz", "w:gz") as archive:
        archive.add(folder / "dep", "dep")
    commit_all(folder / "dep")
    commit = git(folder / "dep", "rev-parse", "HEAD").strip()
    return (
        {"url": ARCHIVE, "sha256": digest(folder / "dep.tar.gz"), "mirror": (folder / "dep.tar.gz").as_uri()},
        {"git": REPOSITORY, "tag": "v1.0", "commit": commit, "mirror": (folder / "dep").as_uri()},
    )


@pytest.mark.parametrize("engine", ["bwrap", "docker"])
def test_fetch_content_patches_what_it_gets_and_the_core_is_cached(project, tmp_path, engine):
    if engine != "bwrap":
        need_engine(engine)
    cmake = f"""
        cmake_minimum_required(VERSION 3.24)
        project(demo C)
        include(FetchContent)
        FetchContent_Declare(one URL {ARCHIVE} TLS_VERIFY ON PATCH_COMMAND sed -i s/VALUE/PATCHED/ dep.h)
        FetchContent_Declare(two GIT_REPOSITORY {REPOSITORY} GIT_TAG v1.0 GIT_SHALLOW ON)
        FetchContent_MakeAvailable(one two)
        add_library(demo SHARED csrc/answer.c)
        target_compile_options(demo PRIVATE -include${{one_SOURCE_DIR}}/dep.h -include${{two_SOURCE_DIR}}/dep.h)
    """
    project.write({"CMakeLists.txt": cmake, "csrc/answer.c": "int answer(void) { return PATCHED + VALUE; }"})
    downloads = [published(tmp_path / "a", 40)[0], published(tmp_path / "b", 3)[1]]
    command = "cmake -B build -G Ninja && cmake --build build && cp build/libdemo.so ."
    command_core(project, command, downloads=downloads, python="3.12", pip=["cmake"])
    project.build("--core", "cpu", engine=engine)
    assert project.answer() == 43
    assert "up to date" in project.build("--core", "cpu", engine=engine).err


def test_a_download_is_held_to_its_hash(project, tmp_path):
    file, repository = published(tmp_path, project.salt)
    command_core(project, "true", downloads=[{**file, "sha256": "0" * 64}])
    assert f"has the SHA-256 {file['sha256']}" in project.build(status=2).err
    command_core(project, "true", downloads=[{"url": ARCHIVE, "mirror": file["mirror"]}])
    assert f"write `sha256: {file['sha256']}`" in project.build(status=2).err
    command_core(project, "true", downloads=[{**repository, "commit": "1" * 40}])
    assert f"could not fetch commit {'1' * 40}" in project.build(status=5).err


def test_an_address_that_is_not_listed_is_named(project, tmp_path):
    other = ARCHIVE.replace("1.0", "2.0")
    fetch = "python3 -c 'import sys, urllib.request as r; r.urlopen(sys.argv[1]).read()' "
    command_core(project, f"{fetch}{ARCHIVE}; {fetch}{other}", downloads=[published(tmp_path, 1)[0]])
    assert f"it asked for {other}, which `downloads` does not list" in project.build(status=3).err


@pytest.mark.quick
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"downloads": [{"url": ARCHIVE, "sha256": "abc"}]}, "64 hexadecimal digits"),
        ({"downloads": [{"url": "https://me:secret@example.invalid/a"}]}, "holds a login"),
        ({"downloads": [{"url": "--config=/etc/passwd"}]}, "not an address"),
        ({"downloads": [{"git": REPOSITORY, "tag": "v1"}]}, "has no `commit`"),
        ({"downloads": [{"git": REPOSITORY, "commit": "1" * 40, "tag": "../x"}]}, "not the name of a tag"),
        ({"downloads": [{"cargo": "../Cargo.lock"}]}, "lies outside"),
        ({"downloads": [{"url": ARCHIVE}, {"url": ARCHIVE}]}, "listed twice"),
        ({"downloads": [{"url": ARCHIVE}], "network": True}, "is offline, but `network` is true"),
    ],
)
def test_wrong_downloads(project, keys, message):
    command_core(project, "true", **keys)
    assert message in project.relctl("plan", status=2).err


@pytest.mark.heavy
def test_cargo_gets_the_crates_of_its_lock(project, tmp_path):
    """The user's own configuration names a mirror, as a folder of crates."""
    checksum = hashlib.sha256(project.salt.encode()).hexdigest()
    manifest = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2021"\n'
    registry = f'[registries.own]\nindex = "{INDEX}"\n'
    mirror = {
        "crates/dep/Cargo.toml": manifest.format("dep"),
        "crates/dep/src/lib.rs": "pub const VALUE: i32 = 7;",
        "crates/dep/.cargo-checksum.json": json.dumps({"files": {}, "package": checksum}),
        "cargo/config.toml": registry
        + f'[source.own]\nregistry = "{INDEX}"\nreplace-with = "m"\n[source.m]\ndirectory = "{tmp_path}/crates"\n',
    }
    write(tmp_path, mirror)
    lock = (
        'version = 3\n\n[[package]]\nname = "demo"\nversion = "1.0.0"\ndependencies = [\n "dep",\n]\n\n'
        '[[package]]\nname = "dep"\nversion = "1.0.0"\n'
        f'source = "registry+{INDEX}"\nchecksum = "{checksum}"\n'
    )
    files = {
        "Cargo.toml": manifest.format("demo")
        + '[lib]\ncrate-type = ["cdylib"]\n[dependencies]\ndep = {version = "1", registry = "own"}\n',
        ".cargo/config.toml": registry,
        "Cargo.lock": lock,
        "src/lib.rs": '#[no_mangle] pub extern "C" fn answer() -> i32 { dep::VALUE }',
    }
    project.write(files)
    command = "cargo build --release && cp target/release/libdemo.so ."
    command_core(project, command, packages=["rust"], downloads=[{"cargo": "Cargo.lock"}])
    project.build("--core", "cpu", env={"CARGO_HOME": tmp_path / "cargo"})
    assert project.answer() == 7
