"""The built-in builder's C++20, on the old run time and on a new one; and images of other makers."""

import json
import subprocess
import sys

import pytest
from support import DATA, Project, in_builder, need_engine, run

FEATURES = ["format", "chrono", "filesystem", "locales", "streams", "threads", "regex", "exceptions"]


@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_modern_cxx_stays_within_manylinux_2_28(project, builder, level):
    project.write({"csrc/modern.cpp": (DATA / "modern.cpp").read_text()})
    project.recipe({"cpu": {"cxx_flags": ["-std=c++20", level]}})
    assert project.build("--core", "cpu", "--format", "json").findings() == []
    folder = project.core().parent
    (folder / "host.cpp").write_text("""
        #include <cstdio>
        #include <stdexcept>
        extern "C" void run_features();
        int main() { try { run_features(); } catch (const std::out_of_range&) { std::puts("exceptions"); } }
    """)
    in_builder(builder(None), folder, "g++", "host.cpp", "./libdemo.so", "-Wl,-rpath,$ORIGIN", "-o", "host")
    assert in_builder(builder(None), folder, "./host").split() == FEATURES
    assert run(folder / "host", env={"LD_LIBRARY_PATH": f"{sys.prefix}/lib"}).split() == FEATURES


@pytest.fixture(scope="module")
def image_like_pytorchs(builder):
    """CUDA under /usr/local/cuda-13.0 and off PATH, a compiler that only ENV finds, an entry point, no ninja."""
    need_engine("docker")
    name = "localhost/relctl-test-pytorch-like"
    renames = ["--transform=s,^./usr/local/cuda,./usr/local/cuda-13.0,S", "--exclude=./opt/builder/bin/ninja"]
    tar = subprocess.Popen(
        ["tar", "-c", "-C", builder("13.0"), *renames, "--exclude=./opt/builder/share", "."],
        stdout=subprocess.PIPE,
    )
    run(
        "docker",
        "import",
        "--change=ENV PATH=/usr/bin",
        '--change=ENTRYPOINT ["false"]',
        "-",
        name,
        stdin=tar.stdout,
    )
    assert tar.wait() <= 1  # 1 when another builder links to the same files meanwhile.
    yield name
    need_engine("docker")
    run("docker", "rmi", "--force", name)


@pytest.fixture
def pytorch_like(image_like_pytorchs):
    need_engine("docker")
    return image_like_pytorchs


@pytest.mark.xdist_group("image")
def test_a_core_in_an_image(project, pytorch_like):
    project.cuda(image=pytorch_like)
    project.build("--core", "cu13", engine="auto")
    assert json.loads(project.core("cu13", "build.json").read_text())["toolchain"]["nvcc"] == "13.0.88"
    assert "cannot run a core that has an `image`" in project.build(status=5).err
    project.cuda(image=pytorch_like, cuda="12.9")
    assert "has 13.0.88" in project.build(engine="docker", status=5).err


@pytest.mark.xdist_group("image")
def test_a_changed_image_behind_the_same_name_is_noticed(project, pytorch_like):
    name = f"localhost/relctl-test-{project.salt}"
    project.write({"csrc/answer.c": "#include </value.h>\nint answer(void) { return VALUE; }"})
    project.recipe({"cpu": {"image": name}})
    for value in (1, 2):
        run(
            "docker",
            "run",
            "--name",
            project.salt,
            "--network=none",
            "--entrypoint=sh",
            pytorch_like,
            "-c",
            f"echo '#define VALUE {value}' >/value.h",
        )
        run("docker", "commit", project.salt, name)
        run("docker", "rm", project.salt)
        result = project.build("--core", "cpu", engine="docker")
        assert project.answer() == value
    assert "its builder changed" in result.err
    run("docker", "rmi", name)


@pytest.mark.xdist_group("image")
def test_a_set_up_step_may_change_the_image(tmp_path, pytorch_like):
    project = Project(tmp_path)
    command = {
        "setup": "echo 'int answer(void) { return 5; }' >/usr/local/five.c; export FILE=five",
        "command": "$CC -shared /usr/local/$FILE.c -o libdemo.so",
    }
    project.recipe({"cpu": {"image": pytorch_like, "outputs": ["libdemo.so"], **command}})
    project.build("--core", "cpu", engine="docker")
    assert project.answer() == 5


def test_a_recursive_chmod_takes_effect(builder, tmp_path):
    (tmp_path / "tool").touch(0o600)
    in_builder(builder(None), tmp_path, "chmod", "-R", "a+rx", ".")
    assert (tmp_path / "tool").stat().st_mode & 0o777 == 0o755
