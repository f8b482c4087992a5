"""Usage: check_torch.py OLDEST CUDA_MAJOR. Exits 97 unless the installed torch fits the core."""

from __future__ import annotations

import importlib
import re
import sys


def release(text: str) -> tuple[int, ...]:
    numbers = [int(part) for part in re.findall(r"\d+", text.split("+")[0])]
    return tuple([*numbers, 0, 0][:3])


def objection(oldest: str, cuda_major: str) -> str | None:
    torch = importlib.import_module("torch")
    version, cuda = str(torch.__version__), torch.version.cuda
    if release(version) < release(oldest):
        return f"torch {version} is older than {oldest}, the oldest that the recipe allows"
    if cuda_major and str(cuda).split(".")[0] != cuda_major:
        built_for = f"CUDA {cuda}" if cuda else "no CUDA"
        return f"torch {version} was built for {built_for}, but the toolkit is CUDA {cuda_major}"
    return None


if __name__ == "__main__":
    found = objection(sys.argv[1], sys.argv[2])
    if found:
        print(found)
        sys.exit(97)
