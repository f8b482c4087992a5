"""Loads an installed wheel's packages and binaries, and no more. It stands in for trial_probe.py under qemu.

Usage: trial_binaries.py PLAN.json. Imports are slow there, and only a crash matters: one process will do, if it lives.
"""

from __future__ import annotations

import contextlib
import functools
import json
from typing import Any

from trial_attempt import PLAN, attempt, load_target

targets: list[dict[str, Any]] = [
    {"kind": "package", "module": name, "path": name} for name in PLAN["packages"]
]
for each in PLAN["binaries"]:
    if each["module"]:
        targets.append({**each, "kind": "extension", "is_extension": True})
    else:
        targets.append({**each, "kind": "core", "module": each["package"], "binary": each["path"]})
targets = [each for each in targets if each["path"] not in PLAN["skipped"]]


def load_all() -> None:
    for target in targets:
        with contextlib.suppress(*([] if target["kind"] == "package" else [Exception])):
            load_target(target)


if attempt(load_all):
    for target in targets:
        failure = attempt(functools.partial(load_target, target))
        print(json.dumps({"kind": "load", "target": target, "failure": failure}))
        if failure.get("is_illegal_instruction"):
            break
print(json.dumps({"kind": "end"}))
