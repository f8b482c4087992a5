"""The loader and `verify`. With no GPU, the machine that the loader sees is given to it."""

import importlib.util
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from artifacts import install, make_library, make_wheel, python_in
from bare_machine import on_machine
from support import KERNEL, ROOT, Project, check, commit_all, git, relctl

CORES = {
    "cu12": {"cuda": "12.9", "archs": "7.0;8.0;9.0+PTX"},
    "cu13": {"cuda": "13.0", "archs": "8.0;9.0a;10.0f;11.0;12.0+PTX"},
    "linked": {"cuda": "12.9", "archs": "8.6+PTX", "rdc": True, "compress": "size", "priority": 1},
    "plain": {"sources": ["csrc/*.c"], "priority": 1},
    "faster": {"sources": ["csrc/*.c"], "priority": 2},
}


def import_loader(site):
    spec = importlib.util.spec_from_file_location("loader", site / "demo/_loader.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("loader"))
    project.write({"csrc/kernel.cu": KERNEL})
    project.recipe(CORES, wheel={"loader": "demo/_loader.py"})
    project.build()
    return project.dist[0], install(project.dist[0], project.root / "site")


def pretend(loader, driver=0, capabilities=(), torch=None):
    loader._probe = lambda: loader._Machine(
        driver, [loader._Gpu(f"GPU {each}", each) for each in capabilities], torch
    )
    return loader


@pytest.mark.xdist_group("loader")
def test_its_verdicts_are_those_of_the_rules(installed):
    """The shared table: every core, on every GPU that relctl knows."""
    wheel, site = installed
    loader = import_loader(site)
    cores = {core["tag"]: core for core in loader._CONFIG["cores"]}
    ours, theirs = {}, {}
    for binary in check(wheel).artifact["binaries"]:
        tag = binary["path"].split("/")[2]
        for capability, fit in binary["gpus"].items():
            theirs[tag, capability] = fit["min_driver"] if fit["grade"] in "ABC" else None
            ours[tag, capability] = loader._driver_needed(cores[tag], int(capability.replace(".", "")))
    assert ours == theirs
    assert set(ours.values()) == {None, 525, 550, 575, 580}


@pytest.mark.xdist_group("loader")
@pytest.mark.parametrize(
    ("driver", "capabilities", "torch", "tag"),
    [
        (580, [90], None, "cu13"),
        (580, [90], 12, "linked"),
        (535, [90], None, "cu12"),
        (580, [70], None, "cu12"),
        (580, [90, 70], None, "cu12"),
        (580, [90, 52], None, "cu13"),
        (570, [120], None, "faster"),
        (535, [90], 13, "faster"),
        (0, [], None, "faster"),
    ],
)
def test_the_order_of_choice(installed, driver, capabilities, torch, tag):
    assert pretend(import_loader(installed[1]), driver, capabilities, torch).select().tag == tag


@pytest.mark.xdist_group("loader")
def test_the_override_and_the_abi(installed, monkeypatch):
    loader = import_loader(installed[1])
    monkeypatch.setenv("DEMO_CORE", "plain")
    assert (
        loader.select().tag,
        loader.load(abi=1).answer(),
        loader.is_available(),
        loader.is_available(abi=2),
    ) == ("plain", 42, True, False)
    monkeypatch.setenv("DEMO_CORE", "cu99")
    with pytest.raises(ImportError, match="cu12, cu13"):
        loader.load()


@pytest.mark.xdist_group("loader")
def test_the_error_says_what_each_core_needs(installed):
    with pytest.raises(ImportError) as error:
        pretend(import_loader(installed[1]), 535, [120]).load(abi=2)
    for words in (
        "GPU 120 (compute capability 12.0)",
        "driver: 535",
        "cu12 needs driver 575",
        "cu13 needs driver 580",
        "has ABI 1",
        "update the NVIDIA driver",
    ):
        assert words in str(error.value)


def test_libraries_of_nvidia_wheels_are_preloaded(project, tmp_path):
    library = make_library(project.root / "libcufft.so.12", "int cufftCreate(void) { return 9; }")
    project.write({"csrc/answer.c": "int cufftCreate(void); int answer(void) { return cufftCreate(); }"})
    project.recipe(
        {"cpu": {"libraries": [f"./{library.name}"], "external": ["libcufft.so.*"]}},
        wheel={"loader": "demo/_loader.py"},
    )
    project.build()
    elsewhere = install(
        make_wheel(tmp_path, {"nvidia/cu13/lib/libcufft.so.12": library}, name="other"),
        tmp_path / "elsewhere",
    )
    site = install(project.dist[0], tmp_path / "site")
    assert python_in(f"{site}:{elsewhere}", "from demo import _loader; print(_loader.load().answer())") == "9"


def test_a_pure_wheel_builds_once_with_the_local_nvcc(project, builder, tmp_path):
    project.write({"elsewhere/body.cu": KERNEL})
    project.cuda(
        '#include "../elsewhere/body.cu"',
        top={"require": "none", "wheel": {"loader": {"path": "demo/_loader.py", "sources": True}}},
    )
    project.assemble()
    assert project.dist[0].name == "demo-1.0-py3-none-any.whl"
    site = install(project.dist[0], tmp_path / "site")
    code = "import sys; sys.stderr = sys.stdout\nfrom demo import _loader as l\nl._probe = lambda: l._Machine(580, [l._Gpu('H100', 90)], None)\nprint(l.load().answer())"
    variables = {"CUDA_HOME": str(builder("13.0") / "opt/builder"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    with ThreadPoolExecutor() as pool:
        outputs = sorted(pool.map(lambda _: python_in(site, code, **variables), range(3)))
    assert outputs == ["42", "42", "demo: compiling for this GPU, once\n42"]


HAS_GPU = bool(on_machine("nvidia-smi"))


@pytest.mark.parametrize(("answer", "status"), [(42, 0), (41, 1)])
def test_verify_runs_what_it_can_and_claims_no_more(project, answer, status):
    project.write({"csrc/kernel.cu": KERNEL})
    smoke = f"python -c 'from demo import _loader; assert _loader.load().answer() == {answer}'"
    project.recipe(
        {"cu13": CORES["cu13"], "cpu": CORES["plain"]},
        wheel={"loader": "demo/_loader.py"},
        verify={"smoke": smoke},
        support={"gpus": ["H100"]},
    )
    project.build()
    hidden = {"env": {"CUDA_VISIBLE_DEVICES": ""}}
    report = project.relctl(
        "verify", project.dist[0], "--engine", "bwrap", "--format", "json", status=status, **hidden
    ).json
    results = {core["tag"]: (core["load"]["detail"], core["native"]["result"]) for core in report["cores"]}
    assert results == {
        "cu13": ("on glibc 2.28", "not tested"),
        "cpu": ("on glibc 2.28", "failed" if status else "passed"),
    }
    assert (report["tested_gpus"], report["untested_gpus"]) == ([], ["H100 (9.0)"])
    project.relctl("verify", project.dist[0], "--require-gpu", status=5, **hidden)


@pytest.mark.gpu
@pytest.mark.skipif(not HAS_GPU, reason="needs a GPU")
@pytest.mark.parametrize("name", ["release", "device-link"])
def test_the_sample_on_a_gpu(tmp_path, name):
    recipe = ROOT / f"recipes/{name}.yaml"
    relctl("build", "--recipe", recipe, "--out", tmp_path / "dist", "--cores", tmp_path / "cores")
    result = relctl(
        "verify", next(tmp_path.glob("dist/*")), "--recipe", recipe, "--require-gpu", "--format", "json"
    )
    assert "passed" in {core["native"]["result"] for core in json.loads(result.out)["cores"]}


def test_verify_runs_the_smoke_command_of_a_wheel_with_no_cores(project):
    project.recipe(require="none", verify={"smoke": "false"})
    project.assemble()
    assert project.relctl("verify", project.dist[0], "--format", "json", status=1).rules() == {"smoke-test"}
    assert project.relctl("verify", project.dist[0], status=1).out.endswith("verification failed\n")


def test_in_place_brings_the_loader_and_spares_a_file_of_the_users(project):
    project.recipe(wheel={"loader": "demo/_loader.py"})
    commit_all(project.root)
    project.build("--core", "cpu", "--in-place")
    assert (
        python_in(
            project.root / "src",
            "from demo import _loader; print(_loader.load().answer())",
            PYTHONDONTWRITEBYTECODE="1",
        )
        == "42"
    )
    assert git(project.root, "status", "--porcelain") == ""
    project.write({"src/demo/_loader.py": "mine = True"})
    assert "left as it is" in project.build("--core", "cpu", "--in-place").err
    assert (project.root / "src/demo/_loader.py").read_text() == "mine = True"
