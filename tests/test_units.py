"""Runs the unit tests of tests/native, a suite at a time."""

import re

import pytest
from support import ROOT, run

SOURCES = "".join((ROOT / "tests/native" / name).read_text() for name in ("units.cpp", "stages.cpp"))
SUITES = sorted(set(re.findall(r"^TEST(?:_F)?\((\w+)", SOURCES, re.M)))


@pytest.mark.parametrize("suite", SUITES)
def test_suite(suite):
    assert re.search(r"PASSED  \] [1-9]", run(ROOT / "build/tests/native/units", f"--gtest_filter={suite}.*"))
