"""Runs the seeded property tests of tests/native."""

import re

import pytest
from support import ROOT, run

PROGRAM = ROOT / "build/tests/native/properties"


@pytest.mark.parametrize(
    "name", re.findall(r"^TEST\(Property, (\w+)", (ROOT / "tests/native/properties.cpp").read_text(), re.M)
)
def test_property(name):
    assert "[  PASSED  ] 1 test" in run(
        PROGRAM, f"--gtest_filter=Property.{name}", env={"RC_PARAMS": "seed=1 max_success=300"}
    )
