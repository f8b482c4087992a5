"""Licences, the SBOM, build ids and debug information."""

import json
import re
import tarfile
import zipfile

import pytest
from artifacts import members
from support import BUILD_LIBRARY, need_program, run

USES = """
    double cblas_ddot(int, const double*, int, const double*, int);
    void dgesv_(void);
    const char* zlibVersion(void);
    double answer(double* x) { dgesv_(); return cblas_ddot(1, x, 1, x, 1) + *zlibVersion(); }
"""


def build_id(file):
    return re.search(r"Build ID: (\w+)", run("readelf", "-n", file))[1]


def test_each_library_that_relctl_brought_is_listed_once_with_its_licence(project, tmp_path):
    project.write({"csrc/answer.c": USES})
    keys = {
        "packages": ["libcblas", "liblapack", "zlib"],
        "vendor": ["*"],
        "library_dirs": ["/opt/builder/lib"],
    }
    project.recipe({"cpu": {**keys, "libraries": ["libcblas.so.3", "liblapack.so.3", "libz.a"]}})
    listed = re.findall(r"(?m)^  (\S+) \d\S* \(.*\): (.*)", project.build().out)
    assert len(dict(listed)) == len(listed)
    assert dict(listed)["zlib"] == "linked statically"
    assert "," not in dict(listed)["libopenblas"]
    files = members(project.dist[0])
    for name, words in (
        ("libopenblas", b"OpenBLAS"),
        ("zlib", b"Jean-loup"),
        ("libgfortran5", b"GENERAL PUBLIC"),
    ):
        assert any(words in text for path, text in files.items() if f".dist-info/licenses/{name}/" in path), (
            name
        )
    components = json.loads(files["demo-1.0.dist-info/sboms/relctl.cdx.json"])["components"]
    assert {each["purl"].split("@")[0] for each in components} == {f"pkg:conda/{name}" for name, _ in listed}
    assert all(each["version"] in each["purl"] and each["licenses"] for each in components)
    zipfile.ZipFile(project.dist[0]).extractall(tmp_path / "tree")
    ids = [build_id(path) for path in (tmp_path / "tree").rglob("*.so*")]
    assert len(set(ids)) == len(ids) > 2


def test_gdb_finds_a_line_of_a_stripped_library(project, tmp_path):
    need_program("gdb")
    project.cuda()
    result = project.build("--no-test", "--format=json")
    assert result.findings() == []
    with tarfile.open(project.root / result.json["debug"]) as archive:
        archive.extractall(tmp_path / "debug", filter="data")
    zipfile.ZipFile(project.dist[0]).extractall(tmp_path / "tree")
    library = tmp_path / "tree/demo/lib/cu13/libdemo.so"
    assert not re.search(r"\.debug_|\.symtab", run("readelf", "-SW", library))
    asks = ["-ex", "info line answer", "-ex", "info line launch"]
    said = run("gdb", "--batch", "-iex", f"set debug-file-directory {tmp_path}/debug", *asks, library)
    assert re.findall(r'Line (\d+) of "(?:.*/)?(.*)"', said) == [("1", "answer.c"), ("3", "kernel.cu")]

    # The archive of wheels that are replaced goes with them.
    project.write({"csrc/answer.c": "int answer(void) { return 43; }\n"})
    archive = project.build("--no-test", "--format=json").json["debug"]
    assert [path.name for path in project.root.glob(".relctl/cores/*.tar.gz")] == [archive.split("/")[-1]]


@pytest.mark.parametrize(
    ("choice", "ships", "archives"), [("split", False, 1), ("strip", False, 0), ("keep", True, 0)]
)
def test_what_becomes_of_a_builds_own_debug_information(project, choice, ships, archives):
    command = BUILD_LIBRARY["command"].replace(" -s ", " -g -Wl,--build-id=none ")
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": command, "debug": choice}})
    project.build("--no-test")
    assert (".debug_info" in run("readelf", "-SW", project.core())) == ships
    assert len(list(project.root.glob(".relctl/cores/*.tar.gz"))) == archives
    assert set(build_id(project.core())) != {"0"}
    assert project.answer() == 42


def test_a_binary_with_data_after_it_is_shipped_whole(project):
    project.recipe(
        {
            "cpu": {
                **BUILD_LIBRARY,
                "command": BUILD_LIBRARY["command"].replace(" -s ", " ") + "; echo tail >>libdemo.so",
            }
        }
    )
    project.build("--core=cpu")
    assert project.core().read_bytes().endswith(b"tail\n")
