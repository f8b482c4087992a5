"""The recipe reader and the plan."""

import json
import re

import jsonschema
import pytest
import yaml
from support import DATA, ROOT, relctl

EXAMPLE = (DATA / "example/release.yaml").read_text()


def plan(example, text=None, status=0):
    if text is not None:
        (example / "release.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return relctl("plan", "--format", "json", cwd=example, status=status)


def with_core(keys, top=""):
    return f"version: 1\n{top}\ncores:\n  one:\n    sources: [csrc/*.cu]\n    dest: demo\n    {keys}\n"


def core_for(example, archs, cuda="13.0"):
    return plan(example, with_core(f"cuda: {cuda}\n    archs: {archs}")).json["cores"][0]


@pytest.mark.parametrize(
    ("archs", "targets"),
    [
        ("8.0;9.0+PTX", "sm_80 sm_90 compute_90"),
        ("[9.0a, 10.0, 8.0]", "sm_80 sm_90a sm_100"),
        ("8.0, 9.0 +ptx", "sm_80 sm_90 compute_90"),
        ("Ampere", "sm_80 sm_86 compute_86"),
        ("75-real;90a-real;120", "sm_75 sm_90a sm_120 compute_120"),
        ("80-virtual", "compute_80"),
        ("all-major", "sm_75 sm_80 sm_90 sm_100 sm_110 sm_120 compute_120"),
        ("compute_80:sm_80,sm_86;compute_90:sm_90,compute_90", "sm_80 sm_86 sm_90 compute_90"),
        ("[compute_80:sm_80,sm_86, lto_90]", "sm_80 sm_86 lto_90"),
        ("-gencode arch=compute_80,code=[sm_80,compute_80]", "sm_80 compute_80"),
        ("-arch=sm_90a", "sm_90a compute_90 compute_90a"),
        ("-gencode=arch=compute_100f,code=sm_100", "sm_100f"),
    ],
)
def test_each_dialect_parses_and_prints_back(example, archs, targets):
    core = core_for(example, archs)
    assert core["targets"] == targets.split()
    for spelling in filter(None, core["archs"].values()):
        assert core_for(example, json.dumps(spelling))["archs"] == core["archs"]


def test_a_shared_stage_is_printed_only_where_it_can_be_said(example):
    archs = core_for(example, "compute_80:sm_80,sm_86")["archs"]
    assert (archs["torch"], archs["cmake"]) == (None, None)
    assert core_for(example, "sm_80,sm_86")["archs"]["torch"] == "8.0;8.6"


@pytest.mark.parametrize(
    ("cuda", "archs"),
    [("12.9", "7.0;7.5;8.0;8.6;8.9;9.0+PTX"), ("13.0.88", "7.5;8.0;8.6;8.9;9.0;10.0;12.0+PTX")],
)
def test_recommended_lists(example, cuda, archs):
    assert plan(example, with_core(f"cuda: {cuda}")).json["cores"][0]["archs"]["torch"] == archs


CU13 = "cuda: 13.0\n    "
REFUSED = [
    (with_core(CU13 + "archs: 7.0;8.0"), "keep 7.0 in a CUDA 12 core"),
    (with_core(CU13 + "archs: sm_101"), "write 11.0"),
    (with_core("cuda: 12.4\n    archs: 12.0"), "needs CUDA 12.8"),
    (with_core(CU13 + "archs: 8.0;90"), "mixes two notations"),
    (with_core(CU13 + "archs: 10.0;10.0f"), "sm_100 and sm_100f together"),
    (with_core(CU13 + "archs: compute_90:sm_80"), "cannot be made from"),
    (with_core(CU13 + "archs: native"), "depends on the GPU"),
    (
        with_core(CU13 + "archs: 10.0;10.3", "deny: [{cuda: '>=13.0', arch: sm_103, reason: bad}]"),
        "loads sm_100",
    ),
    (with_core(CU13 + "archs: 9.0", "support: {gpus: [A100]}"), "-gencode arch=compute_80,code=sm_80"),
    (with_core(CU13 + "archs: 10.0a", "support: {gpus: [B300]}"), "no code that runs on B300"),
    (with_core(CU13, "support: {gpus: [V100]}"), "add a core with an older CUDA"),
    (with_core(CU13, "support: {driver: 570}"), "needs driver 580"),
    (with_core("cuda: 12.9", "support: {gpus: [B200], driver: 570}"), "needs driver 575"),
    (with_core("cuda: 12.9\n    compress: size", "support: {gpus: [A100], driver: 535}"), "zstd"),
    (with_core(CU13, "support: {gpus: [H1000]}"), "did you mean H100"),
    (with_core(CU13, "support: {gpus: [RTX 5000]}"), "not a GPU"),
    (with_core("cuda: 12.10"), "CUDA 12.10 is not a release"),
    (with_core(""), "has no `cuda`"),
    (with_core(CU13 + "link_flags: [-Wl,-z,defs]"), '"-Wl,-z,defs"'),
    (with_core(CU13 + "include_dirs: [build/{tag}/x]"), '["build/{tag}/x"]'),
    (with_core(CU13 + "library: lib{tga}.so"), "did you mean {tag}"),
    (with_core(CU13 + "library: ../libx.so"), "lies outside"),
    (with_core(CU13 + "nvcc_flags: [-arch=sm_80]"), "put them in `archs`"),
    (with_core(CU13 + "nvcc_flags: ['-Xptxas=$(id)']"), "to a shell"),
    (with_core(CU13 + "command: make"), "either `sources`, or `command`"),
    (with_core(CU13, "require: [two]"), "not a core"),
    (with_core(CU13, "require:"), "`require` has no value"),
    (with_core(CU13, "deny: [{arch: sm_130}]"), "would never match"),
    (with_core(CU13 + "archs: [compute_80:sm_80, sm_86]"), "not clear whether"),
    (with_core(CU13 + 'cxx_flags: -DNAME="a b"'), "quotes have no meaning"),
    (with_core(CU13, "limits: {core: 20 M}"), "not a size"),
    (with_core(CU13, "wheel: {split: local}"), "PyPI refuses local versions"),
    (with_core(CU13, "waive: [{rule: core-missing, reason: x}]"), "cannot be waived"),
    (with_core(CU13).replace("one:", "all:"), "cannot be a tag"),
    (with_core(CU13).replace("*.cu", "*.cux"), "no file matches"),
    (EXAMPLE.replace("lib/{tag}", "lib"), "both write"),
    (EXAMPLE.replace("tinywave/lib", "/lib"), "outside the wheel"),
    (EXAMPLE.replace("version: 1", "version: 2\nnovel: 1"), "upgrade relctl"),
    (EXAMPLE.replace("version: 1", ""), "no `version`"),
    (EXAMPLE.replace("  gpus", "\tgpus"), "tabs"),
    (EXAMPLE + "---\nversion: 1\n", "second YAML document"),
]


@pytest.mark.parametrize(("text", "words"), REFUSED, ids=[words for _, words in REFUSED])
def test_a_wrong_recipe_is_refused_before_anything_is_fetched(example, tmp_path, text, words):
    (example / "release.yaml").write_text(text)
    result = relctl("build", cwd=example, status=2, env={"RELCTL_CACHE_DIR": tmp_path / "cache"})
    assert words in result.err
    assert not (tmp_path / "cache").exists()


def test_all_errors_come_in_one_run_each_at_its_place(example):
    text = EXAMPLE.replace("policy:", "polcy:").replace("8.0;9.0;12.0", "8.0;7.0;9.0;12.0") + "require: all\n"
    problems = plan(example, text, status=2).json["error"]["problems"]
    assert [(each["line"], each["column"]) for each in problems] == [(2, 1), (22, 16), (29, 1)]
    assert "`policy`" in problems[0]["hint"]
    assert "repeated key" in problems[2]["message"]


def test_a_core_is_excused_only_by_a_required_one(example):
    promise = EXAMPLE.replace("[A100, H100]", "[V100, H100]\n  driver: 570")
    assert plan(example, promise).json["cores"][1]["gpus"]["7.0"]["grade"] == "F"
    assert "cu13 cannot keep" in plan(example, promise.replace("[cu12, cu13]", "[cu13]"), status=2).err


MERGED = EXAMPLE.replace("defaults:", "x-shared: &shared").replace("    cuda:", "    <<: *shared\n    cuda:")
AS_TYPED = {
    "byte order mark": EXAMPLE.encode("utf-8-sig"),
    "CRLF": EXAMPLE.replace("\n", "\r\n"),
    "UTF-16": EXAMPLE.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": EXAMPLE.encode("utf-16-be"),
    "comments and markers": "---\n# é\n" + EXAMPLE.replace("abi: 1", "abi: 1  # one") + "...\n",
    "merge keys": MERGED,
    "versions": EXAMPLE.replace('"12.9"', "12.9")
    .replace('"13.0"', "13.0")
    .replace("version: 1", "version: '1'"),
    "archs": EXAMPLE.replace("7.0;8.0;9.0+PTX", "[7.0, 8.0, 9.0+ptx]").replace(
        "8.0;9.0;12.0+PTX", "8.0, 9.0 12.0+Ptx"
    ),
    "case": EXAMPLE.replace("A100, H100", "a100, NVIDIA H100 80GB HBM3")
    .replace("20 MB", "20mb")
    .replace("MiB", "MIB"),
}


@pytest.mark.parametrize("form", AS_TYPED)
def test_recipes_as_people_type_them(example, form):
    assert plan(example).json == plan(example, AS_TYPED[form]).json


def test_from_another_folder_with_spaces_and_accents(example, tmp_path):
    expected = plan(example).json["cores"]
    moved = example.rename(tmp_path / "mon résumé")
    assert (
        relctl("plan", "--recipe", moved / "release.yaml", "--format", "json", cwd="/").json["cores"]
        == expected
    )


def test_a_recipe_can_teach_a_new_gpu_and_toolkit(example):
    tables = "tables: {toolkits: [{cuda: '14.0', adds: 150}], gpus: [{capability: '15.0', driver: 700, names: [Z1]}]}"
    core = plan(example, with_core("cuda: 14.0\n    archs: 15.0", tables + "\nsupport: {gpus: [z1]}")).json[
        "cores"
    ][0]
    assert core["gpus"] == {"15.0": {"grade": "C", "loads": ["sm_150"], "min_driver": 700}}


def test_the_matrix_has_an_id_for_each_python_and_processor(example):
    result = plan(example, with_core(CU13 + "python: [3.10, 3.9]", "machines: [x86_64, aarch64]")).json
    rows = {row["core"]: row["runner"] for row in result["matrix"]["include"]}
    assert list(rows) == ["one-cp39-x86_64", "one-cp310-x86_64", "one-cp39-aarch64", "one-cp310-aarch64"]
    assert rows["one-cp39-aarch64"].endswith("-arm")
    assert len(result["wheels"]) == 4


SCHEMA = json.loads((ROOT / "recipes/schema.json").read_text())


@pytest.mark.parametrize(
    "recipe", [*sorted(ROOT.glob("recipes/*.yaml")), DATA / "example/release.yaml"], ids=lambda p: p.stem
)
def test_the_schema_and_the_reader_both_take_each_recipe(recipe):
    jsonschema.validate(yaml.safe_load(recipe.read_text()), SCHEMA)
    assert relctl("plan", "--recipe", recipe, "--format", "json").json["ok"]


@pytest.mark.parametrize("place", ["defaults", "wheel", "support", "limits", "verify", "tables"])
def test_the_schema_has_exactly_the_keys_of_the_reader(example, place):
    schema = SCHEMA["properties"][place]
    schema = SCHEMA["$defs"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema
    result = plan(example, f"version: 1\ncores: {{}}\n{place}: wrong\n", status=2)
    assert set(re.search("its keys are (.*)", result.err)[1].split(", ")) == set(schema["properties"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**yaml.safe_load(EXAMPLE), place: {"unknown": 1}}, SCHEMA)


def test_a_cores_key_at_the_top_level_is_shown_its_place(project):
    project.recipe(force_archs=True)
    assert "put it under `defaults`" in project.relctl("plan", status=2).err
