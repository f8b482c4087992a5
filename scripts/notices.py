"""The licences of all that relctl's wheel bundles, from the conda packages that it was built with."""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path
from typing import Any

# Compiled into the program, so no file of the wheel shows them.
BUILT_IN = ("cli11", "libarchive", "libboost-headers", "nlohmann_json", "tomlplusplus")


def packages_with(libraries: list[str]) -> list[dict[str, Any]]:
    records = [json.loads(path.read_text()) for path in sorted(Path(sys.prefix, "conda-meta").glob("*.json"))]
    owners = {file: record["name"] for record in records for file in record["files"]}
    names = {*BUILT_IN, *(owners[f"lib/{library}"] for library in libraries)}
    return [record for record in records if record["name"] in names]


def write_notices(folder: Path, libraries: list[str]) -> list[str]:
    """Returns the files that it wrote, from `folder` on."""
    lines = [
        "relctl's wheel holds code of these conda-forge packages. Each folder here has the licence of one.",
        "",
    ]
    for package in packages_with(libraries):
        lines.append(f"{package['name']} {package['version']}: {package['license']}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        installed = [
            Path(sys.prefix, file) for file in package["files"] if file.startswith("share/licenses/")
        ]
        if not texts.is_dir() and not installed:
            sys.exit(
                f"the licence of {package['name']} is no longer in {texts}: remove .dev/env, and run this again"
            )
        (folder / package["name"]).mkdir(parents=True)
        for file in [*installed, *texts.rglob("*")]:
            if file.is_file():
                shutil.copyfile(file, folder / package["name"] / file.name)
    (folder / "NOTICE").write_text("\n".join(lines) + "\n")
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
