"""`check` on published wheels. Each error is put to an experiment, to see whether it is real."""

import collections
import json
import statistics

from bench.confirm import confirm
from bench.tools import RELCTL, ROOT, download, heading, row, run


def groups() -> dict[str, list[str]]:
    parts = (ROOT / "bench/popular.txt").read_text().split("\n# ")[1:]
    return {title: names.split() for title, _, names in (part.partition("\n") for part in parts)}


def check_groups(titles: list[str]) -> None:
    heading("wheel", "errors", "confirmed")
    warnings, passed = [], 0
    for title in titles:
        for name in groups()[title]:
            wheel = download(name, "amd64", "win") if title == "Windows" else download(name)
            result = run(RELCTL, "check", wheel, "--max-size", "2GB", "--format", "json", statuses=(0, 1))
            findings = json.loads(result.out)["artifacts"][0]["findings"]
            errors = [each for each in findings if each["severity"] == "error"]
            warnings.append(len(findings) - len(errors))
            passed += not errors
            if errors:
                counts = collections.Counter(each["rule"] for each in errors)
                rules = ", ".join(f"{count} `{rule}`" for rule, count in sorted(counts.items()))
                shown = "; ".join(sorted({confirm(wheel, each) for each in errors}))
                row(f"{' '.join(wheel.name.split('-')[:2])}, {title}", rules, shown)
    middle = statistics.median(warnings)
    print(
        f"\n{passed} of {len(warnings)} pass. Warnings: {sum(warnings)}, a median of {middle}, at most {max(warnings)}."
    )


def main() -> None:
    check_groups(list(groups()))


def of_every_system() -> None:
    check_groups(["More CUDA", "ROCm", "Windows"])
