"""The PEP 517 backend behind `pip install git+...`: it runs `./dev package`."""

from __future__ import annotations

import os
import subprocess


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip's isolation would hide the packages of the Python that ./dev installs.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    printed = subprocess.check_output(["bash", "dev", "package", wheel_directory], env=variables, text=True)
    return os.path.basename(printed.splitlines()[-1])
