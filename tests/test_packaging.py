"""relctl reads Python's formats as `packaging` does, on seeded random input."""

import json
import random

import pytest
from packaging.markers import Marker
from packaging.metadata import parse_email
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from support import ROOT, run

COUNT = 20_000


def texts(*slots, count=COUNT):
    """A choice for each slot, split at `|`. The first is the most likely, so that many texts are valid."""
    chance = random.Random(1)
    choices = [slot.split("|") for slot in slots]
    return [
        "".join(chance.choice(each) if chance.random() < 0.35 else each[0] for each in choices)
        for _ in range(count)
    ]


def ours(kind, inputs):
    return json.loads(run(ROOT / "build/tests/native/packaging", kind, input=json.dumps(inputs)))


def assert_agree(inputs, answers, reference):
    def theirs(text):
        try:
            return reference(text)
        except ValueError:
            return None

    expected = [theirs(text) for text in inputs]
    assert 0.1 < expected.count(None) / len(inputs) < 0.9
    assert [case for case in zip(inputs, answers, expected, strict=True) if case[1] != case[2]][:10] == []


def test_versions():
    inputs = texts(
        "|v|V| |0!|02!|!",
        "1.0|0|007.10|1.2.3.4|1.|.1|1..2|20261225000000000000000",
        "|a|-Alpha.1|_b02|beta|c1|.pre|preview_3|RC1|x1",
        "|-1|.post|post-2|_r3|rev|-|.p1",
        "|.dev|DEV-04|_dev|dev.|.d",
        "|+cu12|+CU_012.a-B|+|+a..b|+é|+a+b|\n",
    )
    assert_agree(inputs, ours("version", inputs), lambda text: str(Version(text)))


def test_requirements():
    inputs = texts(
        "torch|A.b_c-1| a|-a|a.|é|",
        "|[x]| [ x , y.z ]|[]|[x y]|[x,]|[,]|[x|[-x]",
        "|>=1.0| (>=1,<2)|()|==1.*|>=1.*|==1.0a1.*|==1+a.*|~=1|~=1.0|~=1.post1|==1+a|<1+a|===any|=1|>=1,|,>=1"
        "|>=1,,<2| >= v1 , != 2.*|>=1 <2|(>=1|==1 .*|@ https://example.org/a;b|@|@ a b",
        "|;| ;|\t;",
        "| os_name == 'a'|'a' in extra|(python_version<\"3\")|os.name not in 'b'|os_name|nothing == 'a'"
        "|os_name = 'a'|'a'=='b'|os_name notin 'a'|os_namein 'a'",
        "| and extra == 'x'| or (sys_platform != 'a;b')|and extra=='x'| and|)| AND extra == 'x'",
    )

    def reference(text):
        requirement = Requirement(text)
        return [requirement.name, requirement.url or "", requirement.marker is not None]

    assert_agree(inputs, ours("requirement", inputs), reference)


def test_which_versions_a_specifier_allows():
    version = ["2.4|2|2.4.0|2.4.1|2.10|1!2.4|2.3", "|rc1|a2", "|.post1", "|.dev1"]
    inputs = texts(
        *version, "|+cu12|+1", " >=| ==| !=| <=| <| >", *version, "|,<3|,!=2.4.*|,~=2.3|,~=2.4.0|,==2.4+cu12"
    )

    def reference(text):
        candidate, specifiers = text.split()
        return SpecifierSet(specifiers).contains(candidate, prereleases=True)

    answers = ours("satisfies", inputs)
    assert 0.1 < answers.count(True) / len(answers) < 0.9
    assert [text for text, answer in zip(inputs, answers, strict=True) if answer != reference(text)][
        :10
    ] == []


def test_markers():
    clause = (
        "python_version >= '3.9'|python_version<'3.10'|sys_platform=='linux'|'arm' in platform_machine|extra == 'G.P_U'"
        "|extra=='b'|os_name!='posix'|platform_system not in 'Darwin Windows'|python_full_version=='3.12.*'"
    )
    inputs = texts(
        clause, " and | or ", "(", clause, " or | and ", clause, ")", " and | or ", clause, count=3000
    )
    environment = {
        "python_version": "3.12",
        "python_full_version": "3.12.0",
        "platform_machine": "x86_64",
        "extra": "g-p-u",
    }
    assert ours("marker", inputs) == [Marker(text).evaluate(environment) for text in inputs]


def test_wheel_names():
    inputs = texts(
        "demo|De.mo_x|de mo|",
        "-1.0|-1.0+cu12|-1!2|-x|",
        "|-1|-1a|-a1|-1-2",
        "-py3|-py2.PY3|",
        "-none|-abi3.cp312",
        "-any|-linux_x86_64.manylinux1_x86_64",
        ".whl|.zip",
        count=2000,
    )
    # With a letter there, it has no build tag and is a wheel variant, which the oracle does not know yet.
    inputs = [text for text in inputs if "-a1-" not in text]
    answers = [tags and sorted(tags) for tags in ours("filename", inputs)]
    assert_agree(inputs, answers, lambda text: sorted(map(str, parse_wheel_filename(text)[3])))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_metadata_is_read_alike_and_an_edit_changes_only_its_field(line_end):
    inputs = texts(
        "Metadata-Version: 2.4\nName: demo\n|name:demo\n",
        "|Requires-Dist: a\n|REQUIRES-DIST:\tb>=1\n|Requires-Dist:\n",
        "|License: one\n  Requires-Dist: folded\n|Summary: é: b\n|X.Y: z\n|Summary:\n  late\n",
        "|Requires-Dist: c; os_name == 'a'\n|Requires-Dist: d\n  >=1\n",
        "|\nRequires-Dist: in the description\n|\n",
        count=2000,
    )
    inputs = [text.replace("\n", line_end) for text in inputs]

    def fields(text):
        return parse_email(text.replace("\r\n", "\n"))[0]

    for text, (requirements, edited) in zip(inputs, ours("metadata", inputs), strict=True):
        assert requirements == fields(text).get("requires_dist", []), text
        assert fields(edited) == {**fields(text), "requires_dist": ["added"]}, text
