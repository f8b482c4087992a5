"""Getting relctl itself: its set-up script, its wheel, `cmake --install` and its image."""

import functools
import http.server
import os
import shutil
import subprocess
import sys
import threading

import pytest
from support import ROOT, check, digest, environment, in_builder, need_engine, need_program, run, write

GET_MICROMAMBA = ROOT / "scripts/get-micromamba"


@pytest.fixture
def bare_path(tmp_path):
    """A PATH with the usual tools, and no micromamba, conda or mamba."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for tool in ["bash", "chmod", "cp", "mkdir", "mktemp", "mv", "rm", "sha256sum", "uname"]:
        (folder / tool).symlink_to(shutil.which(tool))
    (folder / "curl").symlink_to(need_program("curl", lend=False))
    return folder


@pytest.mark.parametrize("tampered", [False, True])
def test_micromamba_comes_from_its_release_only_with_the_right_checksum(tmp_path, bare_path, tampered):
    # The makers' release is the program of their conda-forge package, as it is before installing.
    micromamba = ROOT / "build/helpers/micromamba"
    run(
        micromamba,
        "create",
        "-yq",
        "-r",
        tmp_path / "root",
        "-p",
        tmp_path / "env",
        "-c",
        "conda-forge",
        "--no-deps",
        "micromamba=2.9.0=0",
        env={**os.environ, "CONDA_PKGS_DIRS": str(tmp_path / "packages")},
    )
    program = next((tmp_path / "packages").rglob("bin/micromamba")).read_bytes()
    write(tmp_path / "site", {"2.9.0-0/micromamba-linux-64": program + b"x" * tampered})
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = {"PATH": str(bare_path), "MICROMAMBA_RELEASES": f"http://127.0.0.1:{server.server_port}"}
        done = subprocess.run(
            [GET_MICROMAMBA, tmp_path / "home"], env=variables, capture_output=True, text=True
        )
        server.shutdown()
    if tampered:
        assert (done.returncode, "checksum" in done.stderr) == (5, True)
        assert [path for path in (tmp_path / "home").rglob("*") if path.is_file()] == []
    else:
        assert run(done.stdout.strip(), "--version").strip() == "2.9.0"


def test_micromamba_comes_from_mamba_where_that_is_installed(tmp_path, bare_path):
    (bare_path / "mamba").symlink_to((ROOT / "build/helpers/micromamba").resolve())
    variables = {**os.environ, "PATH": str(bare_path), "MICROMAMBA_RELEASES": (tmp_path / "absent").as_uri()}
    assert run(run(GET_MICROMAMBA, tmp_path / "home", env=variables).strip(), "--version").strip() == "2.9.0"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    (folder / "micromamba").symlink_to((ROOT / "build/helpers/micromamba").resolve())
    variables = {**os.environ, "PATH": f"{os.environ['PATH']}:{folder}"}
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", folder / "dist", ROOT, env=variables)
    assert not (ROOT / "build/helpers/micromamba").readlink().is_relative_to(folder)
    return next(folder.glob("dist/relctl-*-py3-none-manylinux_2_28_x86_64.whl"))


@pytest.mark.xdist_group("package")
def test_the_wheel_releases_the_example_with_the_checkout_out_of_sight(
    package, example, example_release, builder, tmp_path
):
    # Abseil, which gRPC needs, has a copying function for AVX, and asks about the processor in another library.
    assert [each for each in check(package).findings() if "libabsl_crc32c" not in each["path"]] == []
    run("uv", "venv", "--quiet", "--python", sys.executable, tmp_path / "venv")
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        tmp_path / "venv/bin/python",
        "install",
        "--quiet",
        "--no-index",
        package,
    )
    assert in_builder(builder(None), tmp_path / "venv", "bin/relctl", "--version").startswith("relctl ")
    # The builders stay in sight, at another place, to save making them again.
    (tmp_path / "cache").mkdir()
    script = 'mount --bind "$RELCTL_CACHE_DIR" "$1"; mount -t tmpfs none "$2"; RELCTL_CACHE_DIR=$1 PATH=$3 "$0" build --engine bwrap --no-cache'
    path = ":".join(folder for folder in os.environ["PATH"].split(":") if not folder.startswith(str(ROOT)))
    shutil.copy(ROOT / "build/helpers/micromamba", tmp_path / "venv/bin")
    run(
        "unshare",
        "-rm",
        "sh",
        "-ec",
        script,
        tmp_path / "venv/bin/relctl",
        tmp_path / "cache",
        ROOT,
        f"{path}:{tmp_path}/venv/bin",
        cwd=example,
        env=environment(),
    )
    assert digest(next(example.glob("dist/*"))) == digest(next(example_release.glob("dist/*")))


@pytest.mark.xdist_group("package")
def test_the_dockerfile_on_a_local_base(package, example_release):
    need_engine("docker")
    run(
        ROOT / "build/relctl",
        "assemble",
        "--engine",
        "docker",
        "--no-cache",
        "--out",
        package.parent.parent / "unused",
        cwd=example_release,
        env=environment(),
    )
    images = run("docker", "images", "--format={{.Repository}}:{{.Tag}}", "localhost/relctl-builder").split()
    has_python = ["docker", "run", "--rm", "--network=none", "--entrypoint=/bin/python3"]
    base = next(
        image
        for image in images
        if subprocess.run([*has_python, image, "-V"], capture_output=True).returncode == 0
    )
    context = package.parent.parent
    shutil.copy(ROOT / "Dockerfile", context)
    # Debian's Python installs under <prefix>/local. This gives the base that layout.
    layout = "import sysconfig\ns = sysconfig._INSTALL_SCHEMES['posix_prefix']\ns.update({k: v.replace('base}', 'base}/local') for k, v in s.items()})"
    write(
        context,
        {
            "base/sitecustomize.py": layout,
            "base/Dockerfile": f"FROM {base}\nCOPY sitecustomize.py /debian/\nENV PYTHONPATH=/debian",
        },
    )
    base = "localhost/relctl-test-base"
    run("docker", "build", "--network=none", f"--tag={base}", context / "base")
    run(
        "docker",
        "build",
        "--network=none",
        f"--build-arg=BASE={base}",
        "--tag=localhost/relctl-test",
        context,
    )
    assert "passed" in run(
        "docker",
        "run",
        "--rm",
        "--network=none",
        f"--volume={example_release}:/work:ro",
        "localhost/relctl-test",
        "check",
        "dist",
    )
    run("docker", "rmi", "localhost/relctl-test", base)


def test_cmake_install(tmp_path, example):
    run("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "prefix")
    assert "sm_120" in run(tmp_path / "prefix/bin/relctl", "plan", cwd=example, env={})
