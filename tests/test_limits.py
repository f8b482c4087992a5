"""Input that would cost far more than its size is refused, in little memory, with a message that says why."""

import resource

import pytest
from artifacts import make_wheel
from support import check, relctl

from bench.hostile import HOSTILE, RECIPE

IN_256_MIB = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))}


@pytest.mark.parametrize("name", HOSTILE)
def test_past_a_limit(tmp_path, name):
    hostile = HOSTILE[name]
    result = relctl(*hostile.arguments(tmp_path), status=2 if hostile.file == RECIPE else 1, **IN_256_MIB)
    assert hostile.words in result.text
    assert ("split or shrink it" in result.text) == ("up to a limit" in result.text)


def test_pypis_ratio_stops_the_reading(tmp_path):
    wheel = make_wheel(tmp_path, {"demo/zeros": bytes(400 << 20)})
    assert "as PyPI does" in relctl("check", wheel, status=1, **IN_256_MIB).out


def test_only_sidecars_are_kept_as_text(tmp_path):
    wheel = make_wheel(
        tmp_path, dict.fromkeys((f"demo/{number}.json" for number in range(5000)), bytes(60_000))
    )
    assert check(wheel, "--index", "other", **IN_256_MIB).findings() == []
