"""Usage: call_backend.py REQUEST. Calls a PEP 517 backend, from the project's folder.

REQUEST is a JSON file. The wheel or sdist goes into the `out` folder beside it. If the backend asks
for requirements that are not installed, they are written to `requires.json` there instead.
"""

from __future__ import annotations

import functools
import importlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any


def load_backend(request: dict[str, Any]) -> Any:
    sys.path[:1] = [os.path.abspath(folder) for folder in request["backend_path"]]
    module, _, attributes = request["backend"].partition(":")
    names = filter(None, attributes.split("."))
    return functools.reduce(getattr, names, importlib.import_module(module))


def main(request_file: Path, hook: str | None) -> int:
    request = json.loads(request_file.read_text(encoding="utf-8"))
    settings = request["config_settings"] or None
    missing_file = request_file.with_name("requires.json")
    if hook == "requires":
        ask = getattr(load_backend(request), f"get_requires_for_build_{request['kind']}", None)
        wanted = ask(settings) if ask else []
        missing = [each for each in wanted if each not in request["installed"]]
        if missing:
            missing_file.write_text(json.dumps({"requires": missing}), encoding="utf-8")
        return 0
    # Each hook gets a fresh process, as backends expect.
    status = subprocess.call([sys.executable, __file__, str(request_file), "requires"])
    if status == 0 and not missing_file.exists():
        build = getattr(load_backend(request), f"build_{request['kind']}")
        build(str(request_file.with_name("out")), settings)
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None))
