"""An index with stand-ins for torch, which have only the headers that they are given."""

import base64
import hashlib
import zipfile
from pathlib import Path


def record_line(path: str, text: str) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).rstrip(b"=")
    return f"{path},sha256={digest.decode()},{len(text)}\n"


def make_index(folder: Path, cuda: str, headers: dict[str, dict[str, str]], metadata: str = "") -> str:
    """`headers` has each release's files, by their paths under torch/include. Returns the address."""
    (folder / "torch").mkdir(parents=True, exist_ok=True)
    for release, included in headers.items():
        name = f"torch-{release}.0+small"
        files = {
            "torch/__init__.py": "",
            "torch/version.py": f"__version__ = '{release}.0+small'\ncuda: 'str | None' = '{cuda}'\n",
            **{f"torch/include/{path}": text for path, text in included.items()},
            f"{name}.dist-info/METADATA": f"Metadata-Version: 2.4\nName: torch\nVersion: {release}.0+small\n{metadata}",
            f"{name}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        files[f"{name}.dist-info/RECORD"] = "".join(record_line(*each) for each in files.items())
        with zipfile.ZipFile(folder / f"torch/{name}-py3-none-any.whl", "w") as wheel:
            for path, text in files.items():
                wheel.writestr(zipfile.ZipInfo(path), text)
    links = [f'<a href="{wheel.name}">{wheel.name}</a>' for wheel in sorted(folder.glob("torch/*.whl"))]
    (folder / "torch/index.html").write_text("\n".join(links))
    return folder.as_uri()


# relctl shares PTX by its device code only where there is much of it. This is quick to compile.
PADDING = """
#define TIMES_4(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define TIMES_64(...) TIMES_4(TIMES_4(TIMES_4(__VA_ARGS__)))
__device__ long long padding[] = {TIMES_64(TIMES_64(-1, -2))};
"""
