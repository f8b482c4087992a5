"""The registry of rules, and the step graph, as the commands show them."""

import json
import re

from support import ROOT, digest, in_builder, relctl

RULES_OF_0_1_0 = """
    arch-denied arch-mismatch baseline compiler-advisory core-altered core-in-sdist core-load core-missing
    core-sidecar debug-info driver-library duplicate-library elf-damaged exec-bit exec-stack external-library
    filename gpu-coverage isa-level metadata platform-tag ptx-count record rpath size-limit smoke-test
    source-audit static-libstdcxx symbol-version symlink unknown-gpu-code zip-structure
"""


def rules():
    return relctl("explain", "--format", "json").json["rules"]


def test_every_rule_that_is_defined_is_listed_once():
    sources = "".join(path.read_text() for path in ROOT.glob("src/**/*.cpp"))
    names = sorted(rule["name"] for rule in rules())
    assert names == sorted(set(re.findall(r'const Rule \w+\(\{\s*\.name = "(.*)"', sources)))
    assert set(RULES_OF_0_1_0.split()) <= set(names)


def test_a_rule_is_explained_and_can_be_waived_as_it_says(project):
    recipe = (project.root / "release.yaml").read_text()
    for rule in rules():
        text = relctl("explain", rule["name"]).out
        for part in ("finds", "why", "remedy"):
            assert rule[part].endswith(".")
            assert re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", rule[part]) in text
        waiver = f"waive: [{{rule: {rule['name']}, reason: ...}}]"
        assert (waiver in text) == rule["waivable"]
        project.write({"release.yaml": recipe + waiver})
        project.relctl("plan", status=0 if rule["waivable"] else 2)


def test_a_misspelt_rule():
    assert "did you mean `exec-stack`?" in relctl("explain", "execstack", status=2).err


def steps_of(project):
    return project.relctl("plan", "--verbose", "--format", "json").json["cores"][0]["steps"]


def test_the_steps_of_a_command(project):
    keys = {
        "cuda": "13.0",
        "archs": "9.0",
        "setup": "export A=1",
        "command": ["make", "a b"],
        "outputs": "*.so",
    }
    project.recipe({"cu13": keys})
    (step,) = steps_of(project)
    lines = step["script"].splitlines()
    assert ("export A=1" in lines, lines[-1], step["variables"]["CUDAARCHS"]) == (
        True,
        "make 'a b'",
        "90-real",
    )
    assert "    export CUDAARCHS=90-real\n" in project.relctl("plan", "--verbose").out
    assert "steps" not in project.relctl("plan", "--format", "json").json["cores"][0]


def test_the_printed_steps_make_the_library_that_build_makes(project, builder):
    project.cuda(defines=["TEXT=a b"], link_flags=["-s"])
    project.build("--core", "cu13")
    steps = steps_of(project)
    assert steps[-1]["after"] == [step["name"] for step in steps[:-1]]
    (project.root / "objects").mkdir()
    in_builder(builder("13.0"), project.root, "sh", "-ec", "".join(step["script"] for step in steps))
    by_hand, built = (
        relctl("inspect", path, "--format", "json").artifact["binaries"][0]
        for path in (project.root / "library.so", project.core("cu13"))
    )
    assert (by_hand["images"], by_hand["needed"]) == (built["images"], built["needed"])
    assert digest(project.root / "library.so") == built["sha256"]


def test_every_key_is_described_and_listed_once():
    schema = json.loads(relctl("schema").out)
    for table in (schema, schema["properties"]["wheel"], schema["$defs"]["core"]):
        assert sorted(table["x-order"]) == sorted(table["properties"])
        assert [name for name, key in table["properties"].items() if "description" not in key] == []
