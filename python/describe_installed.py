"""Usage: describe_installed.py NAME. Prints what this Python has of that distribution, and imports none of it."""

from __future__ import annotations

import csv
import importlib.metadata
import importlib.util
import json
import platform
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any


def torch_facts() -> dict[str, str]:
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        return {}
    folder = Path(spec.origin).parent
    found = re.search(
        r"""(?m)^cuda\b.*= *['"](.*)['"]""", (folder / "version.py").read_text(encoding="utf-8")
    )
    return {"site": str(folder.parent), "cuda": found[1] if found else ""}


def main(name: str) -> None:
    distributions = [each for each in importlib.metadata.distributions() if each.metadata.get_all("Name")]
    facts: dict[str, Any] = {
        "python": "{}.{}".format(*sys.version_info)
        + ("t" if sysconfig.get_config_var("Py_GIL_DISABLED") else ""),
        "machine": platform.machine(),
        "versions": {each.metadata["Name"]: each.version for each in reversed(distributions)},
        "torch": torch_facts(),
    }
    for distribution in importlib.metadata.distributions(name=name):
        facts.setdefault("site", str(distribution.locate_file("")))
        # From Python 3.12 on, `distribution.files` leaves out those that are gone.
        record = (distribution.read_text("RECORD") or "").splitlines()
        facts.setdefault("files", [row[0] for row in csv.reader(record) if row])
    print(json.dumps(facts))


if __name__ == "__main__":
    main(sys.argv[1])
