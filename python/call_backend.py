"""Usage: call_backend.py REQUEST. Calls a PEP 517 backend, from the project's folder.

REQUEST is a JSON file. The wheel or sdist goes into the `out` folder beside it. With `from_sdist`, both
do, and the wheel is built from the sdist. If the backend asks for requirements that are not installed,
they are written to `requires.json` there instead. With `only_asks`, nothing is built, and with
`wants_metadata` the wheel's metadata goes into the `metadata` folder, if the backend can tell it beforehand.
"""

from __future__ import annotations

import filecmp
import functools
import importlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any


def load_backend(request: dict[str, Any]) -> Any:
    sys.path[:1] = [os.path.abspath(folder) for folder in request["backend_path"]]
    module, _, attributes = request["backend"].partition(":")
    names = filter(None, attributes.split("."))
    return functools.reduce(getattr, names, importlib.import_module(module))


def call_hook(request: dict[str, Any], scratch: Path, hook: str) -> None:
    # Backends generate sources in temporary folders. Under a random name, those would never be cached.
    tempfile._name_sequence = map("relctl{}".format, itertools.count())  # type: ignore[attr-defined]
    backend = load_backend(request)
    settings = request["config_settings"] or None
    if hook.startswith("build_"):
        if not request["only_asks"]:
            getattr(backend, hook)(str(scratch / "out"), settings)
        elif request["wants_metadata"] and hasattr(backend, f"prepare_metadata_for_{hook}"):
            (scratch / "metadata").mkdir(exist_ok=True)
            backend.prepare_metadata_for_build_wheel(str(scratch / "metadata"), settings)
    elif hasattr(backend, hook):
        missing = [each for each in getattr(backend, hook)(settings) if each not in request["installed"]]
        if missing:
            (scratch / "requires.json").write_text(json.dumps({"requires": missing}), encoding="utf-8")


def build(request_file: Path, kind: str) -> None:
    """Each hook gets a fresh process, as backends expect."""
    for hook in (f"get_requires_for_build_{kind}", f"build_{kind}"):
        status = subprocess.call([sys.executable, __file__, str(request_file), hook])
        if status != 0 or request_file.with_name("requires.json").exists():
            sys.exit(status if status >= 0 else 128 - status)


def require_same_files(project: Path, unpacked: Path) -> None:
    """Meson packs the last commit. It may fill in a version."""
    for file in unpacked.rglob("*"):
        ours = project / file.relative_to(unpacked)
        is_made = file.name == "PKG-INFO" or "version" in file.name.lower() or "archival" in file.name
        if file.is_file() and ours.is_file() and not is_made and not filecmp.cmp(file, ours, shallow=False):
            sys.exit(f"the sdist has the last commit's {file.relative_to(unpacked)}, which has changed since")


def enter_sdist(scratch: Path, backend: str) -> None:
    tree = scratch / "sdist"
    shutil.rmtree(tree, ignore_errors=True)
    with tarfile.open(next((scratch / "out").glob("*.tar.gz"))) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)
        sdist.extractall(tree)
    if backend == "mesonpy":
        require_same_files(Path.cwd(), next(tree.iterdir()))
    # A folder that is named after the version would have each new tag compiled again.
    os.chdir(next(tree.iterdir()).rename(tree / "project"))
    print("building the wheel from the sdist", flush=True)


def main(request_file: Path, hook: str | None) -> None:
    request = json.loads(request_file.read_text(encoding="utf-8"))
    if hook:
        call_hook(request, request_file.parent, hook)
        return
    if request.get("from_sdist"):
        build(request_file, "sdist")
        if not request["only_asks"]:
            enter_sdist(request_file.parent, request["backend"])
    build(request_file, request["kind"])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else None)
