"""Runs the unit tests of tests/native, a suite at a time."""

import re

import pytest
from support import ROOT, run

SUITES = sorted(set(re.findall(r"^TEST\((\w+)", (ROOT / "tests/native/units.cpp").read_text(), re.M)))


@pytest.mark.parametrize("suite", SUITES)
def test_suite(suite):
    assert re.search(r"PASSED  \] [1-9]", run(ROOT / "build/tests/native/units", f"--gtest_filter={suite}.*"))
