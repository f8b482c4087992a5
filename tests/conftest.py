import functools
import json
import shutil

import bare_machine
import pytest
from support import CACHE, DATA, Project, in_builder, relctl
from wheel_maker import Case

# The tests of these files are the quick tier, but for those that ask for a builder.
QUICK = [
    "check_archive",
    "check_binaries",
    "check_modules",
    "check_rocm",
    "check_windows",
    "drafts",
    "explain",
    "habits",
    "init",
    "matrix",
    "packaging",
    "plan",
    "properties",
    "pypi",
    "snapshots",
    "units",
]


def pytest_itemcollected(item):
    needs_builder = {"builder", "example_release"} & set(item.fixturenames)
    if item.path.stem.removeprefix("test_") in QUICK and not needs_builder:
        item.add_marker("quick")


@pytest.fixture(scope="session", autouse=True)
def machine_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("path")
    bare_machine.enter(folder)
    return folder


@pytest.fixture(autouse=True)
def return_lent_programs(machine_folder):
    yield
    for program in (machine_folder / "lent").iterdir():
        program.unlink()


@pytest.fixture
def c(tmp_path):
    """Makes small wheels. Those in its folder `index` stand in for an index."""
    (tmp_path / "index").mkdir()
    return Case(tmp_path, tmp_path)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(DATA / "example", tmp_path / "example")


@pytest.fixture(scope="session")
def builder(tmp_path_factory):
    """The root of the built-in builder for a CUDA release, or with None of the one for CPU cores."""

    @functools.cache
    def root_for(cuda):
        project = Project(tmp_path_factory.mktemp("builder"))
        tag = "cu13" if cuda else "cpu"
        if cuda:
            project.cuda(cuda=cuda)
        project.build("--core", tag)
        identity = json.loads(project.core(tag, "build.json").read_text())["toolchain"]["image_digest"]
        return next(p.parent / "root" for p in CACHE.glob("builders/*/identity") if p.read_text() == identity)

    return root_for


@pytest.fixture(scope="session")
def cuda_library(builder, tmp_path_factory):
    """Builds probe.cu with nvcc itself. The arguments are as in data/gpu-observed.tsv."""

    def gencode(targets):
        return [f"-gencode=arch=compute_{each.replace(':', ',code=')}" for each in targets.split()]

    @functools.cache
    def build(units, cuda="13.0", flags="", link=None):
        folder = tmp_path_factory.mktemp("cuda")
        shutil.copy(DATA / "probe.cu", folder)
        nvcc = ["nvcc", "-Xcompiler=-fPIC", *flags.split()]
        objects = []
        for index, targets in enumerate(units.split("|")):
            objects.append(f"{index}.o")
            in_builder(
                builder(cuda),
                folder,
                *nvcc,
                *gencode(targets),
                f"-DUNIT={index}",
                "-c",
                "probe.cu",
                "-o",
                objects[-1],
            )
        in_builder(
            builder(cuda),
            folder,
            *nvcc,
            *gencode(link or units.split("|")[0]),
            "-shared",
            *objects,
            "-o",
            "libprobe.so",
        )
        return folder / "libprobe.so"

    return build


@pytest.fixture(scope="session")
def example_release(tmp_path_factory):
    """The example project, built once. Copy it before changing it."""
    folder = shutil.copytree(DATA / "example", tmp_path_factory.mktemp("release") / "example")
    relctl("build", "--engine", "bwrap", cwd=folder)
    return folder
