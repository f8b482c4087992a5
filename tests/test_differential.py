"""A call through relctl gives the files, the messages and the status of the plain compiler, cold and warm."""

import pytest
from support import relctl

from bench import random_calls


@pytest.mark.parametrize(("compiler", "count"), random_calls.QUICK.items())
def test_random_calls_give_what_the_compiler_gives(tmp_path, compiler, count):
    random_calls.write_project(tmp_path, compiler, seed=1, count=count)
    report = relctl("build", "--core=calls", "--engine=bwrap", "--format=json", cwd=tmp_path)
    assert not (found := random_calls.differences(tmp_path)), "\n".join(found)
    # Otherwise it would pass by running each call whole.
    assert report.json["time"]["reused"] >= count * 0.7
