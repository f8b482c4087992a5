"""Lends the packages of the Python that runs this to a virtual environment, and their commands too.

Usage: lend_packages.py SITE_PACKAGES BIN. The lender's own commands would start the lender, which does not
have the wheel on trial, or has another build of it.
"""

import sys
from importlib import metadata
from pathlib import Path

site_packages, commands = map(Path, sys.argv[1:])
folders = [each for each in sys.path if each.endswith("-packages")]
(site_packages / "borrowed.pth").write_text("".join(f"{folder}\n" for folder in folders))

for distribution in metadata.distributions(path=folders):
    for entry in distribution.entry_points:
        script = commands / entry.name
        if entry.group != "console_scripts" or script.parent != commands or script.exists():
            continue
        script.write_text(
            "#!/usr/bin/env python\nimport sys\nfrom importlib.metadata import EntryPoint\n"
            f"if __name__ == '__main__':\n    sys.exit(EntryPoint('', {entry.value!r}, '').load()())\n"
        )
        script.chmod(0o755)
