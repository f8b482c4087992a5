"""From a matrix to its cells, names and skipped cells. Nothing is built."""

import itertools
import json
import random
import re

import jsonschema
import pytest
import yaml
from artifacts import make_wheel
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename
from support import PLATFORM, PYPROJECT, ROOT, SETUP_EXTENSION, relctl


@pytest.fixture
def plan(project):
    project.write({"setup.py": SETUP_EXTENSION})

    def of(matrix, status=0, **top):
        recipe = {"version": 1, "matrix": matrix, **top}
        project.write({"release.yaml": yaml.safe_dump(recipe, sort_keys=False)})
        return project.relctl("plan", "--format", "json", status=status).json

    return of


def names(planned):
    return [wheel["filename"].removesuffix(f"-{PLATFORM}.whl") for wheel in planned["wheels"]]


def reasons(planned):
    return {cell["reason"] for cell in planned["skipped"]}


def test_a_large_torch_matrix():
    recipe = ROOT / "recipes/torch-extension/full-matrix.yaml"
    planned = relctl("plan", "--recipe", recipe, "--format", "json").json
    files = {wheel["filename"] for wheel in planned["wheels"]}
    assert len(files) == len(planned["wheels"]) == 56
    assert len({parse_wheel_filename(file) for file in files}) == 56
    assert "tinyconv-1.0+cu12torch2.6cxx11abifalse-cp310-cp310-manylinux_2_28_x86_64.whl" in files
    assert len(planned["skipped"]) == 4 * 5 * 2 * 2 * 2 - 56
    assert "torch 2.8 has no build for CUDA 13" in reasons(planned)
    for wheel in planned["wheels"]:
        cell = wheel["cell"]
        assert wheel["pins"] == [f"torch=={cell['torch']}.*"]
        assert ("sm_80" in wheel["targets"]) == (cell["machine"] == "x86_64")
    for core in planned["cores"]:
        assert core["env"] == {"FORCE_CXX11_ABI": core["cell"]["cxx11abi"]}
    lines = relctl("plan", "--recipe", recipe).out.splitlines()
    assert len([line for line in lines if ".whl" in line]) == 56
    assert len(lines) < 70


@pytest.mark.parametrize("recipe", sorted(ROOT.glob("recipes/*/*.yaml")), ids=lambda path: path.name)
def test_the_schema_takes_the_examples(recipe):
    jsonschema.validate(yaml.safe_load(recipe.read_text()), json.loads(relctl("schema").out))


def test_the_manual_shows_what_the_program_does():
    shown = re.search(r"\$ relctl plan\n(.*?)```", (ROOT / "docs/matrix.md").read_text(), re.S)[1]
    assert relctl("plan", cwd=ROOT / "recipes/torch-extension").out.startswith(shown)


@pytest.mark.parametrize(
    ("matrix", "top", "expected"),
    [
        ({"python": ["3.12", "3.14t"]}, {}, ["demo-1.0-cp312-cp312", "demo-1.0-cp314-cp314t"]),
        ({"cuda": "13.0"}, {}, ["demo-1.0-*-*"]),
        ({"cuda": ["12.9", "13.0"]}, {}, ["demo_cu12-1.0-*-*", "demo_cu13-1.0-*-*"]),
        ({"cuda": ["12.9", "none"]}, {"index": "other"}, ["demo-1.0+cpu-*-*", "demo-1.0+cu12-*-*"]),
        ({"cuda": ["12.6", "12.9"]}, {}, ["demo_cu126-1.0-*-*", "demo_cu129-1.0-*-*"]),
        ({"blas": ["a", "b"]}, {}, ["demo_blas_a-1.0-*-*", "demo_blas_b-1.0-*-*"]),
        ({"cuda": "13.0"}, {"wheel": {"split": "suffix"}}, ["demo_cu13-1.0-*-*"]),
        ({"cuda": "13.0"}, {"wheel": {"label": "cuda{cuda_major}x"}}, ["demo_cuda13x-1.0-*-*"]),
        (
            {"cuda": ["12.9", "13.0"], "override": {"when": {"cuda": "13.0"}, "variant": ""}},
            {},
            ["demo-1.0-*-*", "demo_cu12-1.0-*-*"],
        ),
        (
            {"python": "3.12"},
            {"cores": {"a": {}, "b": {}}},
            ["demo_a-1.0-cp312-cp312", "demo_b-1.0-cp312-cp312"],
        ),
    ],
)
def test_cells_are_told_apart(plan, matrix, top, expected):
    assert names(plan(matrix, **top)) == expected


def test_compiled_cores_may_share_a_wheel(plan):
    defaults = {"sources": ["csrc/*.c"], "dest": "demo/{tag}"}
    planned = plan({"cuda": ["12.9", "13.0"]}, defaults=defaults, wheel={"split": "none"})
    assert [wheel["cores"] for wheel in planned["wheels"]] == [["cu12", "cu13"]]


def test_overrides_apply_in_order_and_add_to_variables(plan):
    overrides = [
        {"when": {"python": "*t", "cuda": "13.*"}, "env": {"GIL": "0"}, "archs": "8.0"},
        {"when": {"python": ["3.14t"], "cuda": "13.0"}, "archs": "9.0"},
        {"when": {"cuda": "none"}, "pip": ["numpy"]},
    ]
    matrix = {"python": ["3.12", "3.14t"], "cuda": ["13.0", "none"], "override": overrides}
    planned = plan(matrix, defaults={"archs": "7.5", "env": {"FOR": "{python}"}})
    assert {core["id"]: (core["targets"], core["env"], core.get("pip")) for core in planned["cores"]} == {
        "cu13-cp312": (["sm_75"], {"FOR": "3.12"}, None),
        "cu13-cp314t": (["sm_90"], {"FOR": "3.14t", "GIL": "0"}, None),
        "cpu-cp312": ([], {"FOR": "3.12"}, ["numpy"]),
        "cpu-cp314t": ([], {"FOR": "3.14t"}, ["numpy"]),
    }


@pytest.mark.parametrize(
    ("files", "wheel"),
    [
        ({}, {"abi3": "3.11"}),
        ({"pyproject.toml": PYPROJECT + '    [tool.scikit-build]\n    wheel.py-api = "cp311"\n'}, {}),
        ({"setup.cfg": "[bdist_wheel]\npy_limited_api = cp311\n"}, {}),
        ({"setup.py": 'setup(options={"bdist_wheel": {"py_limited_api": "cp311"}})'}, {}),
    ],
)
def test_an_abi3_wheel_is_built_once(project, plan, files, wheel):
    project.write(files)
    planned = plan({"python": ["3.13", "3.11", "3.12", "3.14t"]}, wheel=wheel)
    assert names(planned) == ["demo-1.0-cp311-abi3", "demo-1.0-cp314-cp314t"]
    assert reasons(planned) == {"the abi3 wheel that is built with Python 3.11 works under this Python too"}


@pytest.mark.parametrize(
    ("cell", "build"),
    [
        ({"torch": "2.8", "cuda": "12.9"}, "2.8 for CUDA 12.8, from PyPI"),
        ({"torch": "2.8", "cuda": "12.6"}, "2.8 for CUDA 12.6, from PyTorch's index"),
        ({"torch": "2.11", "cuda": "12.9"}, "2.11 for CUDA 12.9, from PyTorch's index"),
        ({"torch": "2.11.0", "cuda": "13.2"}, "2.11.0 for CUDA 13.0, from PyPI"),
        ({"torch": "2.10", "cuda": "12.9", "machine": "aarch64"}, "2.10 for CUDA 12.8, from PyTorch's index"),
    ],
)
def test_where_torch_comes_from(plan, cell, build):
    assert plan(cell, index="other")["cores"][0]["torch_build"] == build


def test_cells_that_cannot_exist_are_skipped(plan):
    planned = plan({"python": ["3.10", "3.14t"], "torch": ["2.8", "2.15"], "cuda": ["12.9", "13.2"]})
    assert names(planned) == ["demo_cu12torch2_8-1.0-cp310-cp310", "demo_cu13torch2_15-1.0-cp314-cp314t"]
    assert reasons(planned) == {
        "torch 2.8 has no build for Python 3.14t",
        "torch 2.8 has no build for CUDA 13",
        "torch 2.15 has no build for Python 3.10",
        "torch 2.15 has no build for CUDA 12",
    }
    (problem,) = plan({"torch": ["2.11", "2.15"], "cuda": "13.0"}, status=2)["error"]["problems"]
    assert "torch 2.15 needs at least CUDA 13.2 on x86_64" in problem["message"]


def test_a_recipe_can_know_more_of_torch(plan):
    row = {"torch": "2.30", "pythons": ["3.12"], "pypi": {"x86_64": "13.0"}}
    assert plan({"torch": "2.30", "cuda": "13.0"}, tables={"torch": [row]})["skipped"] == []
    elsewhere = {"torch_index": "https://example.org/cu{cuda_major}"}
    (core,) = plan({"torch": "2.8", "cuda": "13.0"}, defaults=elsewhere, index="other")["cores"]
    assert core["torch_build"] == "2.8, from https://example.org/cu13"


@pytest.mark.parametrize(
    "specifiers",
    [">=3.11", ">3.11", "<3.13", "<=3.13", "~=3.11", "~=3.11.2", "==3.12.*", ">=3.9,!=3.12.*", "<3.13.0"],
)
def test_requires_python_agrees_with_packaging(project, plan, specifiers):
    project.write({"pyproject.toml": PYPROJECT + f'    requires-python = "{specifiers}"\n'})
    pythons = ["3.10", "3.11", "3.12", "3.13", "3.14"]
    allowed = [
        each for each in pythons if any(f"{each}.{patch}" in SpecifierSet(specifiers) for patch in (0, 9))
    ]
    assert [wheel["python"] for wheel in plan({"python": allowed})["wheels"]] == allowed
    problems = plan({"python": pythons}, status=2)["error"]["problems"]
    refused = [re.search(r"would have python ([\d.]+)", each["message"])[1] for each in problems]
    assert refused == [each for each in pythons if each not in allowed]


@pytest.mark.parametrize(
    ("matrix", "top", "words"),
    [
        ({}, {}, "must map axes"),
        ({"pythons": ["3.12"]}, {}, "did you mean `python`"),
        ({"archs": ["9.0"]}, {}, "a core's key"),
        ({"python": []}, {}, "has no value"),
        ({"python": ["3.12t"]}, {}, "start at 3.13t"),
        ({"python": ["3.1"]}, {}, "from 3.8 on"),
        ({"torch": ["2.1"]}, {}, "tables.torch"),
        ({"cuda": ["12.9", "13.9"], "python": ["3.12", "3.13"]}, {}, "CUDA 13.9 is not a release"),
        ({"level": ["-O2 -g"]}, {}, "cannot be part of a name"),
        ({"python": "3.12", "exclude": [{"python": "3.11"}]}, {}, "no cell has python 3.11"),
        ({"python": "3.12", "exclude": [{"cuda": "13.0"}]}, {}, "unknown key `cuda`"),
        ({"python": "3.12", "exclude": [{"python": "3.12"}]}, {}, "no cell of the matrix can be built"),
        ({"python": "3.12", "override": [{"env": {}}]}, {}, "has no `when`"),
        (
            {"cuda": "13.0", "override": [{"when": {"cuda": "13.0"}, "cuda": "12.9"}]},
            {},
            "`override` cannot set it",
        ),
        ({"cuda": "13.0"}, {"defaults": {"cuda": "12.9"}}, "an axis of the matrix already"),
        ({"machine": "x86_64"}, {"machines": ["x86_64"]}, "names the processors already"),
        ({"cuda": ["12.9", "13.0"]}, {"wheel": {"label": "gpu"}}, "put {cuda} in `wheel.label`"),
        ({"cuda": ["12.9", "13.0"]}, {"wheel": {"split": "none"}}, "would both be"),
        ({"cuda": "13.0"}, {"wheel": {"label": "a__b"}}, "cannot be part of a wheel's name"),
        ({"blas": ["a", "A"]}, {}, "both give the wheel"),
        ({"cuda": ["12.9", "13.0"]}, {"defaults": {"outputs": ["x"]}}, "`outputs` has no effect"),
        ({"python": "3.12"}, {"defaults": {"torch_index": "https://me:pw@example.org"}}, "holds a login"),
        ({"cuda": "13.0"}, {"defaults": {"toolkit": ["cublass"]}}, "did you mean `cublas`"),
        ({name: list("abcdefgh") for name in ("one", "two", "three", "four", "five")}, {}, "more than 16384"),
    ],
)
def test_a_wrong_matrix_is_told_once(plan, matrix, top, words):
    (problem,) = plan(matrix, status=2, **top)["error"]["problems"]
    assert words in json.dumps(problem)


@pytest.mark.parametrize("seed", range(8))
def test_each_cell_is_a_wheel_of_its_own_name_or_is_skipped(plan, seed):
    choose = random.Random(seed)
    values = {
        "python": ["3.10", "3.12", "3.14", "3.14t"],
        "cuda": ["12.8", "12.9", "13.0", "13.2"],
        "torch": ["2.7", "2.9", "2.11", "2.16"],
        "machine": ["x86_64", "aarch64"],
        "kind": ["a", "b.c"],
    }
    axes = {name: choose.sample(each, choose.randint(2, len(each))) for name, each in values.items()}
    # With these, every value has some cell.
    for name, needed in {"python": ["3.12"], "cuda": ["12.9", "13.2"], "torch": ["2.11"]}.items():
        axes[name] = sorted({*axes[name], *needed})
    excluded = {name: choose.choice(axes[name]) for name in choose.sample(sorted(axes), 2)}
    planned = plan({**axes, "exclude": [excluded]}, index="other")
    cells = [each["cell"] for each in planned["wheels"] + planned["skipped"]]
    assert sorted(tuple(cell[name] for name in axes) for cell in cells) == sorted(
        itertools.product(*axes.values())
    )
    assert len({parse_wheel_filename(wheel["filename"]) for wheel in planned["wheels"]}) == len(
        planned["wheels"]
    )
    assert not any(excluded.items() <= wheel["cell"].items() for wheel in planned["wheels"])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cu13*", "2 cores could be meant"),
        ("python=3.12", "cu12torch2.8-cp312, cu12torch2.11-cp312, cu13torch2.11-cp312\n"),
        ("cuda=12,python=*3", "cu12torch2.8-cp313, cu12torch2.11-cp313\n"),
        ("cuda=13,torch=2.8", "is not built: torch 2.8 has no build for CUDA 13"),
        ("gpu=1", "its cells look like cuda=12.9,"),
    ],
)
def test_cores_are_chosen_by_glob_or_by_part_of_a_cell(project, plan, name, words):
    plan({"python": ["3.12", "3.13"], "torch": ["2.8", "2.11"], "cuda": ["12.9", "13.0"]}, index="other")
    assert words in project.relctl("shell", "--core", name, status=2).err


def test_a_wheel_for_the_usual_python_does_not_stand_for_the_free_threaded_one(project, plan):
    plan({"python": ["3.14", "3.14t"]})
    wheel = make_wheel(project.root / "dist")
    wheel.rename(wheel.with_name(f"demo-1.0-cp314-cp314-{PLATFORM}.whl"))
    assert "for Python 3.14t" in project.relctl("check", "dist", "--recipe", "release.yaml", status=1).out


TORCHES = {"python": ["3.12", "3.13"], "torch": ["2.11", "2.12", "2.14"], "cuda": "13.0"}


@pytest.mark.parametrize(
    ("merge", "cudas", "wheels"),
    [
        (["python", "torch"], ["13.0"], ["demo-1.0-cp312.cp313-cp312.cp313"]),
        ("torch", ["13.0"], ["demo-1.0-cp312-cp312", "demo-1.0-cp313-cp313"]),
        (
            "python",
            ["13.0"],
            [f"demo_torch{each}-1.0-cp312.cp313-cp312.cp313" for each in ("2_11", "2_12", "2_14")],
        ),
        (["python", "torch", "cuda"], ["12.6", "13.0"], ["demo-1.0-cp312.cp313-cp312.cp313"]),
    ],
)
def test_merged_axes_leave_the_names(plan, merge, cudas, wheels):
    planned = plan({**TORCHES, "cuda": cudas}, wheel={"merge": merge})
    assert names(planned) == wheels
    assert sorted(core for wheel in planned["wheels"] for core in wheel["cores"]) == sorted(
        core["id"] for core in planned["cores"]
    )


def test_axes_that_are_not_merged_make_labels(plan):
    planned = plan({**TORCHES, "cuda": ["12.6", "13.0"]}, index="other", wheel={"merge": ["python", "torch"]})
    assert names(planned) == [f"demo-1.0+{each}-cp312.cp313-cp312.cp313" for each in ("cu12", "cu13")]


def test_abi3_is_not_merged_with_a_free_threaded_python(plan):
    planned = plan(
        {**TORCHES, "python": ["3.12", "3.13", "3.14t"]}, wheel={"merge": ["python", "torch"], "abi3": "3.10"}
    )
    assert names(planned) == ["demo-1.0-cp310-abi3", "demo-1.0-cp314-cp314t"]


def test_a_merged_wheel_allows_exactly_its_torches(plan):
    releases = [f"2.{minor}" for minor in range(11, 17)]
    for seed in range(12):
        held = random.Random(seed).sample(releases, 2 + seed % 4)
        (wheel,) = plan({**TORCHES, "torch": held, "cuda": "13.2"}, wheel={"merge": ["python", "torch"]})[
            "wheels"
        ]
        (pin,) = wheel["pins"]
        allowed = SpecifierSet(pin.removeprefix("torch"))
        assert {each for each in ["2.10", *releases, "2.17"] if f"{each}.1+cu130" in allowed} == set(held)


@pytest.mark.parametrize(
    ("matrix", "top", "words"),
    [
        ({"python": ["3.12", "3.13"]}, {}, "`torch` is not an axis"),
        ({**TORCHES, "torch": ["2.11.0", "2.11.1"]}, {}, "both torch 2.11.0 and 2.11.1"),
        (TORCHES, {"wheel": {"merge": "machine"}}, "machine"),
        (TORCHES, {"wheel": {"merge": "torch", "label": "t{torch}"}}, "`label` uses `torch`"),
        (TORCHES, {"defaults": {"requires": ["extra=={torch}"]}}, "only some builds of one wheel require"),
        ({"cuda": ["none", "13.0"]}, {"wheel": {"merge": "cuda"}}, "this recipe has no torch"),
        ({**TORCHES, "cuda": "12.6"}, {}, "cannot go to PyPI"),
    ],
)
def test_what_cannot_be_merged(plan, matrix, top, words):
    assert words in plan(matrix, status=2, **{"wheel": {"merge": "torch"}, **top})["error"]["message"]
