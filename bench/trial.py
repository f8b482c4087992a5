"""`verify` on popular wheels, and what a trial adds to a release."""

import json
import shutil
import uuid
from functools import partial

from bench.tools import RELCTL, ROOT, download, fresh, heading, medians, row, run

GENERAL = """aiohttp bcrypt black cffi contourpy cryptography duckdb greenlet grpcio h5py kiwisolver lxml lz4 markupsafe
    matplotlib msgpack numexpr numpy opencv-python-headless orjson pandas pillow protobuf psutil pyarrow pydantic-core
    pyyaml pyzmq rapidfuzz regex safetensors scikit-learn scipy shapely simsopt==1.11.0 sqlalchemy tokenizers tornado
    ujson zstandard"""
WITH_CUDA = """ctranslate2 cuda-bindings cufinufft cupy-cuda12x faiss-gpu-cu12 jax-cuda12-plugin kvikio-cu12==26.10.0
    numba-cuda nvidia-cudnn-frontend nvmath-python onnxruntime-gpu pylibraft-cu12==26.10.0 pynvvideocodec
    rmm-cu12==26.10.0 sweep-solver torchvision triton warp-lang xformers xgboost"""
# Without the flag they are stopped, and rightly: their makers require SSE4.2 or AVX.
PROCESSORS = {"numpy": "x86-64-v2", "pyarrow": "x86-64-v2", "jax-cuda12-plugin": "x86-64-v3"}


def popular() -> None:
    heading("wheel", "verdict", "imports", "optional", "seconds", "errors")
    for title, names in ("general", GENERAL.split()), ("with CUDA", WITH_CUDA.split()):
        passed = 0
        for name in names:
            wheel = download(name)
            flags = [
                "--no-cache",
                "--format",
                "json",
                *(["--cpu", PROCESSORS[name]] if name in PROCESSORS else []),
            ]
            done = run(RELCTL, "verify", wheel, *flags, cwd=fresh("empty"), statuses=(0, 1, 5))
            artifact = json.loads(done.out)["artifacts"][0]
            errors = [each["message"] for each in artifact["findings"] if each["severity"] == "error"]
            first = artifact.get("trials", [{}])[0]
            passed += artifact["ok"]
            row(
                " ".join(wheel.name.split("-")[:2]),
                artifact["verdict"],
                "".join(first.get("passed", [])[:1]),
                len(first.get("optional_modules", [])),
                f"{done.seconds:.0f}",
                "; ".join(errors[:3]),
            )
        row(f"**{passed} of {len(names)} {title} pass**", *[""] * 5)


def cost() -> None:
    """The sample, with its cores compiled. For a new wheel, the package's code is changed before each run."""
    project = fresh("trial")
    for folder in ("recipes", "kernels"):
        shutil.copytree(ROOT / folder, project / folder)
    edited = next(project.glob("kernels/**/wavelab/__init__.py"))

    def release(engine: str, edit: bool, *flags: str) -> float:
        if edit:
            edited.write_text(f"{edited.read_text()}# {uuid.uuid4()}\n")
        command = ["build", "--recipe", "recipes/release.yaml", "--engine", engine, *flags]
        return run(RELCTL, *command, cwd=project).seconds

    heading("release", "engine", "with `--no-test`", "with the trial", "ratio")
    for engine in "bwrap", "auto":
        release(engine, False)
        for title, edit in ("a new wheel", True), ("unchanged", False):
            without, tried = medians(
                partial(release, engine, edit, "--no-test"), partial(release, engine, edit), rounds=5
            )
            row(title, engine, f"{without:.2f} s", f"{tried:.2f} s", f"{tried / without:.2f}")
