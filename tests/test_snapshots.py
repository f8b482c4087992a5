"""What each command prints, whole. RELCTL_UPDATE_SNAPSHOTS=1 writes the files again; read their diff."""

import json
import os
import re
import shutil

import pytest
from artifacts import library_needing, make_library, make_sdist, make_wheel
from support import BUILD_LIBRARY, CACHE, ROOT, relctl, write
from test_plan import EXAMPLE, REFUSED

# What depends on the compiler's version, the clock or chance.
MASKS = [
    (r'(?s)"ran": \[.*?\]', '"ran": [<in the order in which they ended>]'),
    (r'(?ms)^  "lock": \{.*?^  \}', '  "lock": {<the packages of the builder>}'),
    (r"\b[0-9a-f]{64}\b", "<sha256>"),
    (r"\b[0-9a-f]{40}\.debug", "<build id>.debug"),
    (r"-[0-9a-f]{8}([0-9a-f]{4})?\b", "-<id>"),
    (r" *\b\d+(\.\d+)? (B|kB|MB)\b", " <size>"),
    (r"\b\d+\.\d+ s\b", "<time>"),
    (r'"(\w*size|\w*bytes|seconds|all)": [\d.e-]+', r'"\1": 0'),
    (r'"host_compiler": ".*"', '"host_compiler": "<version>"'),
]


@pytest.fixture
def pinned(request, tmp_path):
    """Runs commands, and holds all that they printed against the test's own file."""
    parts = []

    def add(*arguments, cwd=tmp_path, progress=True, **options):
        if arguments[:1] in (("plan",), ("init",)):  # Their estimates come from the builds in the cache.
            options["env"] = {"RELCTL_CACHE_DIR": tmp_path / "no-history"}
        result = relctl(*arguments, cwd=cwd, status=None, **options)
        words = " ".join(map(str, arguments))
        parts.append(
            f"$ relctl {words}\n{result.err if progress else ''}{result.out}[exit {result.status}]\n"
        )

    def compare(*files):
        text = "\n".join(parts + [f"$ cat {path}\n{path.read_text()}" for path in files])
        for place, name in ((tmp_path, "<tmp>"), (CACHE, "<cache>"), (ROOT, "<repository>")):
            text = text.replace(str(place), name)
        for pattern, mask in MASKS:
            text = re.sub(pattern, mask, text)
        path = ROOT / "tests/snapshots" / (re.sub(r"\W+", "-", request.node.name[5:]).strip("-") + ".txt")
        if os.environ.get("RELCTL_UPDATE_SNAPSHOTS"):
            write(path.parent, {path.name: text.encode()})
        assert text == path.read_text()

    add.compare = compare
    return add


def test_help(pinned):
    for command in ["build", "assemble", "tune", "check", "inspect", "repair", "verify"]:
        pinned(command, "--help")
    for command in ["init", "doctor", "cache", "schema"]:
        pinned(command, "--help")
    pinned.compare()


def test_wrong_usage(pinned):
    for words in [
        "",
        "bild",
        "check",
        "check absent",
        "build --jobs 0",
        "build --archs 9.0",
        "build --engine lxc",
        "plan --format html",
        "plan --format json",
        "cache --all",
        "cache prune --max-size 1Q",
        "verify demo.txt",
        "repair --lib-dir ../x .",
    ]:
        pinned(*words.split())
    pinned.compare()


@pytest.mark.parametrize("recipe", sorted(ROOT.glob("recipes/*.yaml")), ids=lambda path: path.stem)
def test_plan(pinned, recipe):
    for form in ("text", "json"):
        pinned("plan", "--recipe", recipe, "--format", form)
    pinned.compare()


EVERY_KEY = """
    version: 1
    source: .
    policy: manylinux_2_28
    index: other
    support: {gpus: [A100], driver: 580}
    machines: [x86_64, aarch64]
    require: [cu12, own-cp312-x86_64]
    limits: {core: 1 GB, wheel: 2 GiB}
    deny: [{cuda: ">=13", arch: sm_103, reason: slow}]
    waive: [{rule: rpath, path: "*.so", reason: known}]
    ceilings: {GOMP: "5.0"}
    wheel: {split: local, sdist: true, pure: true, loader: {path: tinywave/_loader.py, variable: WAVE}}
    verify: {smoke: python -c 1, timeout: 1 min}
    defaults:
      dest: tinywave/{tag}/{machine}
      sources: [csrc/*.cpp]
      library: lib{tag}.so
      nvcc_flags: -O3 -lineinfo
      env: {WHERE: "{{tag}} {machine}"}
    cores:
      cpu: {variant: all, priority: 2, sidecar: false, c_flags: [-O1], env: }
      cu12:
        cuda: 12.9.86
        archs: compute_80:sm_80,sm_86;compute_90:sm_90,compute_90
        packages: [libcublas-dev]
        abi: 3
        sidecar: {name: "{tag}.json", entries: {n: 1, text: "1"}}
        external: [libcublas*]
        vendor: "*"
        pass_env: {A: secret, B: auto}
        timeout: 2h
        launcher: sccache
        network: true
        requires: ["cublas-cu{cuda_major}"]
        include_dirs: [csrc, /opt/include]
        library_dirs: [.]
        libraries: cublas
        defines: {A: 1, B: }
        cxx_flags: [-O2]
        link_flags: ["-Wl,-z,now"]
        compress: size
        groups: [{sources: csrc/*.cu, archs: 9.0a, defines: [HOPPER]}]
      linked: {cuda: "13.0", archs: 8.0, lto: true, variant: "", support: {gpus: []}}
      clang: {cuda: "13.0", compiler: clang, docker_host: "ssh://other"}
      own:
        cuda: "13.0"
        image: example/builder:1
        python: [3.12, 3.11]
        pip: [ninja]
        torch: ">=2.4"
        setup: [apt-get, update]
        command: make {tag}
        inputs: [csrc]
        outputs: ["*.so"]
        cross: true
        groups: [{archs: 9.0a}]
"""


def test_plan_with_every_key(pinned, example):
    write(example, {"release.yaml": EVERY_KEY})
    pinned("plan", cwd=example)
    pinned("plan", "--machine", "aarch64", "--format", "json", cwd=example)
    pinned.compare()


def test_wrong_recipes(pinned, example):
    wrong_values = re.sub(r"(?m)^( +(?!version|defaults|cores)\w+): \S.*", r"\1: {wrong: [1]}", EVERY_KEY)
    for text in [*(text for text, _ in REFUSED), wrong_values]:
        write(example, {"release.yaml": text})
        pinned("plan", cwd=example)
    write(example, {"release.yaml": EXAMPLE.replace("policy:", "polcy:")})
    pinned("plan", "--format", "json", cwd=example)
    pinned.compare()


def test_check(pinned, tmp_path):
    files = {
        "demo/libnew.so": library_needing(tmp_path, "libc.so.6", "GLIBC_2.34").read_bytes(),
        "demo/liblost.so": library_needing(tmp_path, "liblost.so.1").read_bytes(),
        "demo/libstack.so": make_library(tmp_path / "libstack.so", flags=["-zexecstack", "-nostdlib"]),
    }
    make_wheel(
        tmp_path / "dist",
        files,
        version="1.0+local",
        metadata="Requires-Dist: a b\n",
        edit=lambda members: members.update({"demo/unlisted.py": b""}),
    )
    make_sdist(tmp_path / "dist", {})
    for form in ("text", "json", "github"):
        pinned("check", "dist", "--format", form, env={"GITHUB_STEP_SUMMARY": tmp_path / "summary.md"})
    pinned.compare(tmp_path / "summary.md")


def test_repair(pinned, tmp_path):
    library = library_needing(tmp_path, "liblost.so.1")
    wheel = make_wheel(tmp_path, {"demo/libuser.so": library}, platform="linux_x86_64")
    pinned("repair", wheel)
    for form in ("text", "json"):
        pinned("repair", wheel, "--format", form, env={"LD_LIBRARY_PATH": tmp_path / "outside"})
    pinned.compare()


def test_init(pinned, example, tmp_path):
    (example / "release.yaml").unlink()
    pinned("init", cwd=example)
    pinned("init", cwd=example)
    pinned("init", "--ci", "github", "--format", "json", cwd=example)
    pinned("assemble", cwd=example)
    pinned("cache", env={"RELCTL_CACHE_DIR": tmp_path / "empty"})
    pinned.compare(example / "release.yaml")


def test_check_of_gpu_code(pinned, cuda_library, tmp_path):
    shutil.copy(cuda_library("80:sm_80|90:sm_90 90:compute_90"), tmp_path)
    pinned("check", "libprobe.so", "--gpu", "T4", "--gpu", "A100", "--driver", "550")
    pinned("inspect", "libprobe.so")
    pinned.compare()


@pytest.mark.usefixtures("builder")
def test_release(pinned, project):
    recipe = {
        "version": 1,
        "defaults": {"dest": "demo/{tag}"},
        "cores": {"own": BUILD_LIBRARY, "cpu": {"sources": ["csrc/*.c"]}},
        "wheel": {"sdist": True, "loader": "demo/_loader.py"},
        "verify": {"smoke": "true"},
    }
    project.write({"release.yaml": json.dumps(recipe)})
    options = {"cwd": project.root, "progress": False}
    for form in ("text", "json"):
        pinned("build", "--engine", "bwrap", "--no-cache", "--format", form, **options)
    pinned("tune", "--engine", "bwrap", **options)
    project.write({"csrc/answer.c": "int answer;"})
    pinned("assemble", "--engine", "bwrap", **options)
    pinned.compare(*sorted(project.root.glob(".relctl/cores/*/*.json")))
