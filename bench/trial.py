"""`verify` on popular wheels, and what a trial adds to a release."""

import json
import shutil
import uuid
from functools import partial

from bench.tools import RELCTL, ROOT, download, fresh, heading, medians, row, run

WHEELS = """aiohttp bcrypt cffi contourpy cryptography cupy-cuda12x duckdb grpcio h5py kiwisolver lxml markupsafe
    matplotlib msgpack numpy orjson pandas pillow protobuf psutil pyarrow pydantic-core pyyaml pyzmq regex
    safetensors scikit-learn scipy tokenizers torchvision ujson zstandard simsopt==1.11.0"""
# Without the flag they are stopped, and rightly: their makers require SSE4.2.
NEED_V2 = {"numpy", "pyarrow"}


def popular() -> None:
    heading("wheel", "result", "installations", "seconds", "unproven")
    for name in WHEELS.split():
        wheel = download(name)
        flags = ["--no-cache", "--format", "json", *(["--cpu", "x86-64-v2"] if name in NEED_V2 else [])]
        done = run(RELCTL, "verify", wheel, *flags, cwd=fresh("empty"), statuses=(0, 1))
        artifact = json.loads(done.out)["artifacts"][0]
        errors = [each["message"] for each in artifact["findings"] if each["severity"] == "error"]
        title = " ".join(wheel.name.split("-")[:2])
        result = errors[0] if errors else "passed"
        row(title, result, len(artifact.get("trials", [])), f"{done.seconds:.0f}", len(artifact["unproven"]))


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
