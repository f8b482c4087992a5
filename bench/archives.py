"""`check`, `repair` and `assemble`, on three large libraries of CUDA 13.0 and on one huge core."""

import functools
import json
import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path

from bench.tools import RELCTL, WORK, Run, download, fresh, heading, medians, pyproject, row, run, write

LIBRARIES = {
    "libcusparse.so.12": "nvidia-cusparse==12.6.3.3",
    "libcurand.so.10": "nvidia-curand==10.4.0.35",
    "libnvJitLink.so.13": "nvidia-nvjitlink==13.0.88",
}
PLATFORM = "manylinux_2_28_x86_64"


def three_libraries(name: str) -> Path:
    """An unpacked wheel."""
    tree = fresh(name)
    write(
        tree,
        {
            "three/__init__.py": "",
            "three-1.0.dist-info/METADATA": "Metadata-Version: 2.4\nName: three\nVersion: 1.0\n",
            "three-1.0.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-{PLATFORM}\n",
        },
    )
    for library, requirement in LIBRARIES.items():
        # Never held whole: a child's peak of memory starts from this process's.
        with zipfile.ZipFile(download(requirement)) as wheel:
            Path(wheel.extract(f"nvidia/cu13/lib/{library}", WORK)).rename(tree / "three" / library)
    return tree


def packed(tree: Path) -> Path:
    folder = fresh(tree.name + "-wheel")
    run("wheel", "pack", tree, "--dest-dir", folder)
    return next(folder.iterdir())


def check() -> None:
    tree = three_libraries("check")
    compare_checks(packed(tree), tree)
    print()
    heading("one library", "auditwheel show", "relctl check", "ratio", "peak memory")
    for library, requirement in LIBRARIES.items():
        wheel = download(requirement)
        ours = functools.partial(run, RELCTL, "check", wheel, "--max-size", "1GB")
        theirs = functools.partial(run, "auditwheel", "show", wheel)
        relctl, auditwheel = medians(
            *(functools.partial(seconds_of, each) for each in (ours, theirs)), rounds=5
        )
        row(
            library,
            f"{auditwheel:.2f} s",
            f"{relctl:.2f} s",
            f"{auditwheel / relctl:.1f}",
            f"{ours().peak_bytes / 2**20:.0f} MiB",
        )


def seconds_of(command: Callable[[], Run]) -> float:
    return command().seconds


def compare_checks(wheel: Path, tree: Path) -> None:
    ours = [RELCTL, "check", wheel, "--max-size", "1GB"]
    relctl, auditwheel, *others = medians(
        lambda: run(*map(str, ours)).seconds,
        lambda: run("auditwheel", "show", wheel).seconds,
        lambda: run("twine", "check", wheel).seconds,
        lambda: run("wheel", "unpack", wheel, "--dest", fresh("unpacked")).seconds,
        lambda: sum(
            run("cuobjdump", "-lelf", "-lptx", tree / "three" / name, statuses=(0, 255)).seconds
            for name in LIBRARIES
        ),
        rounds=5,
    )
    heading("peer", "peer's time", "relctl check", "ratio")
    for name, seconds in (("auditwheel show", auditwheel), ("the four-tool chain", auditwheel + sum(others))):
        row(name, f"{seconds:.2f} s", f"{relctl:.2f} s", f"{seconds / relctl:.1f}")
    print(
        f"\nThe wheel is {wheel.stat().st_size / 1e6:.0f} MB. Peak memory: {run(*map(str, ours)).peak_bytes / 2**20:.0f} MiB."
    )


def compare_repairs(case: str, wheel: Path, outside: Path) -> None:
    def timed(program: str | Path) -> float:
        return run(
            program,
            "repair",
            "--plat",
            PLATFORM,
            "-w",
            fresh("repaired"),
            wheel,
            LD_LIBRARY_PATH=str(outside),
        ).seconds

    relctl, auditwheel = medians(lambda: timed(RELCTL), lambda: timed("auditwheel"))
    row(case, f"{auditwheel:.1f} s", f"{relctl:.2f} s", f"{auditwheel / relctl:.1f}")


def repair() -> None:
    tree, outside = three_libraries("repair"), fresh("outside")
    write(outside, {"small.c": "int small(void) { return 1; }"})
    for library in (outside / "libsmall.so", tree / "three/libuser.so"):
        run("gcc", "-shared", "-s", outside / "small.c", "-o", library)
    heading("case", "auditwheel repair", "relctl repair", "ratio")
    for case, names in (
        ("the large members need no change", ["libuser.so"]),
        ("each large member is patched", list(LIBRARIES)),
    ):
        for name in names:
            run("patchelf", "--add-needed", "libsmall.so", tree / "three" / name)
        compare_repairs(case, packed(tree), outside)


PACK_RECIPE = """
version: 1
index: other
cores:
  cu13: {command: cp -r prebuilt out, outputs: [out/lib*], inputs: [prebuilt], dest: three, library: libcurand.so.10}
waive:
  - {rule: arch-mismatch, reason: these are NVIDIA's builds}
"""


def pack() -> None:
    tree = three_libraries("pack")
    project = fresh("pack-project")
    shutil.copytree(tree / "three", project / "prebuilt", ignore=shutil.ignore_patterns("*.py"))
    write(
        project,
        {
            "release.yaml": PACK_RECIPE,
            "pyproject.toml": pyproject("three"),
            "src/three/__init__.py": "",
            ".gitignore": "/prebuilt\n",
        },
    )
    run(RELCTL, "build", "--engine", "bwrap", "--no-test", cwd=project)
    relctl, peer = medians(
        lambda: run(RELCTL, "assemble", "--engine", "bwrap", "--no-cache", "--no-test", cwd=project).seconds,
        lambda: run("wheel", "pack", tree, "--dest-dir", fresh("pack-wheel")).seconds,
    )
    ours, theirs = (next(folder.glob("*.whl")) for folder in (project / "dist", WORK / "pack-wheel"))
    heading("wheel pack", "relctl assemble", "ratio", "size against wheel pack's")
    row(
        f"{peer:.1f} s",
        f"{relctl:.2f} s",
        f"{peer / relctl:.1f}",
        f"{ours.stat().st_size / theirs.stat().st_size:.3f}",
    )
    print()
    compare_checks(ours, tree)


def large_core() -> None:
    """Half of its bytes cannot be compressed, and none at all in the second."""
    size = 1_500_000_000
    heading("core", "release", "peak memory", "against the core")
    for case, random in (("half compressed", size // 2), ("all compressed", size)):
        project = fresh("large-core")
        fill = f"head -c {random} /dev/urandom; seq 1000000000 | head -c {size - random}"
        core = {
            "command": f"$CC -shared -s a.c -o liba.so && {{ {fill}; }} >>liba.so",
            "outputs": ["liba.so"],
            "dest": "large",
        }
        recipe = {
            "version": 1,
            "index": "other",
            "limits": {"core": "2 GB", "wheel": "2 GB"},
            "cores": {"cpu": core},
        }
        files = {"pyproject.toml": pyproject("large"), "src/large/__init__.py": "", "a.c": "int a;"}
        write(project, {**files, "release.yaml": json.dumps(recipe)})
        result = run(RELCTL, "build", "--engine", "bwrap", "--no-cache", cwd=project)
        row(
            case,
            f"{result.seconds:.0f} s",
            f"{result.peak_bytes / 1e6:.0f} MB",
            f"{result.peak_bytes / size:.2f}",
        )
    fresh("large-core")
