"""What it costs to refuse an input that is past the limits."""

from multiprocessing import get_context

from bench.hostile import HOSTILE
from bench.tools import RELCTL, fresh, heading, row, run


def prepare(name: str) -> list[str]:
    return HOSTILE[name].arguments(fresh("limits"))


def main() -> None:
    heading("input", "refused in", "peak MiB")
    # Another process makes the files, since a child's peak starts at its parent's.
    with get_context("fork").Pool(1) as maker:
        for name in HOSTILE:
            result = run(RELCTL, *maker.apply(prepare, [name]), statuses=(1, 2))
            row(name, f"{result.seconds:.2f} s", f"{result.peak_bytes / 2**20:.0f}")
