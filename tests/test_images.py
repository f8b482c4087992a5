"""A user's own image, laid out as PyPA's manylinux_2_28 is: GCC 14 in a toolset, and no Ninja."""

import json
import subprocess

import pytest
from support import KERNEL, need_engine, relctl, run, write
from test_downloads import command_core

pytestmark = pytest.mark.xdist_group("manylinux")

TOOLSET = "/opt/rh/gcc-toolset-{}/root/usr/bin"
NVCC = "$CUDACXX -ccbin $CUDAHOSTCXX $RELCTL_GENCODE -shared -Xcompiler=-fPIC csrc/kernel.cu -o libdemo.so"
NINJA = "rule cc\n  command = $$CC -shared -fPIC $in -o $out\nbuild libdemo.so: cc csrc/answer.c\n"


def wrappers(folder, compilers, flags=""):
    return {
        f"{folder}/{name}": f'#!/bin/sh\nexec {compilers}/{name} {flags} "$@"\n' for name in ("gcc", "g++")
    }


def load_image(engine, name, root, extra, folder, exclude=(), more=()):
    """The builder's files, with these scripts. Its own compilers are GCC 14."""
    files = {
        **wrappers(TOOLSET.format(14)[1:], "/opt/builder/bin"),
        "usr/local/bin/ldd": '#!/bin/sh\nLD_TRACE_LOADED_OBJECTS=1 exec /lib64/ld-linux-x86-64.so.2 "$1"\n',
        **extra,
    }
    write(folder, files)
    for file in files:
        (folder / file).chmod(0o755)
    left_out = [f"--exclude=./opt/builder/{each}" for each in ("bin/ninja", "share", *exclude)]
    tar = subprocess.Popen(
        ["tar", "-c", *left_out, "-C", root, ".", "-C", folder, *files, *more], stdout=subprocess.PIPE
    )
    path = f"--change=ENV PATH={TOOLSET.format(14)}:/usr/local/bin:/usr/bin"
    run(engine, "import", path, "-", name, stdin=tar.stdout)
    assert tar.wait() <= 1  # 1 when another builder links to the same files meanwhile.


@pytest.fixture(scope="module", params=["docker", pytest.param("podman", marks=pytest.mark.heavy)])
def manylinux(request, builder, tmp_path_factory):
    """Its CUDA is where only `setup` can reveal it. A second toolset defines OTHER_TOOLSET."""
    engine, name = request.param, "localhost/relctl-test-manylinux"
    need_engine(engine)
    extra = wrappers(TOOLSET.format(13)[1:], "/opt/builder/bin", "-DOTHER_TOOLSET=13")
    hidden = ["--transform=s,^./usr/local/cuda,./opt/hidden-cuda,S;s,bin/nvcc$,bin/hidden-nvcc,S"]
    load_image(engine, name, builder("13.0"), extra, tmp_path_factory.mktemp("image"), more=hidden)
    yield engine, name
    need_engine(engine)
    run(engine, "rmi", "--force", name)


@pytest.fixture
def build_in(manylinux, project):
    engine, image = manylinux
    need_engine(engine)

    def build(command, status=0, **keys):
        command_core(project, command, image=image, **keys)
        return project.build("--core", "cpu", engine=engine, status=status)

    return build


def test_a_build_has_ninja_a_user_and_shared_memory(project, build_in):
    project.write({"build.ninja": NINJA})
    build_in('[ -n "$USER" ]; [ $(df --output=size /dev/shm | tail -1) -gt 100000 ]; ninja')
    assert project.answer() == 42


def test_the_compilers_follow_setup_and_env(project, manylinux, build_in):
    project.write({"csrc/answer.c": 'extern "C" int answer(void) { return OTHER_TOOLSET; }'})
    build_in("$CXX -shared -fPIC csrc/answer.c -o libdemo.so", setup=f"PATH={TOOLSET.format(13)}:$PATH")
    assert project.answer() == 13
    project.write({"csrc/answer.c": "int answer(void) { return OTHER_TOOLSET + 1; }"})
    project.recipe({"cpu": {"image": manylinux[1], "env": {"CC": TOOLSET.format(13) + "/gcc"}}})
    project.build("--core", "cpu", engine=manylinux[0])
    assert project.answer() == 14


def test_setup_installs_cuda(project, build_in):
    project.write({"csrc/kernel.cu": KERNEL})
    keys = {"cuda": "13.0", "archs": "9.0+PTX"}
    assert "or install that CUDA in `setup`" in build_in(NVCC, status=5, **keys).err
    install = (
        "cp /opt/builder/bin/hidden-nvcc /opt/builder/bin/nvcc; ln -s /opt/hidden-cuda /usr/local/cuda-13.0"
    )
    assert "to find CUDA" in build_in(NVCC, setup=f"{install} # {project.salt}", **keys).err
    assert json.loads(project.core("cpu", "build.json").read_text())["toolchain"]["nvcc"] == "13.0.88"


def test_a_library_that_setup_installed_is_vendored(project, build_in):
    project.write(
        {
            "dep.c": "int dep(void) { return 6; }",
            "csrc/answer.c": "int dep(void); int answer(void) { return dep(); }",
        }
    )
    install = "mkdir -p /usr/local/lib; $CC -shared -fPIC dep.c -Wl,-soname,libdep.so.1 -o /usr/local/lib/libdep.so.1"
    build_in(
        "$CC -shared -fPIC csrc/answer.c /usr/local/lib/libdep.so.1 -o libdemo.so",
        setup=install,
        vendor=["*"],
    )
    assert project.answer() == 6


def test_a_hint_for_an_image_does_not_name_packages(build_in):
    told = build_in("echo '#include <fftw3.h>' | $CC -E -", status=3).err
    assert "the image lacks fftw3.h: install it there, or in `setup`" in told


@pytest.mark.heavy
@pytest.mark.parametrize("engine", ["docker", "podman"])
@pytest.mark.parametrize("has_gcc_13", [True, False])
def test_cuda_12_6_beside_gcc_14(project, builder, tmp_path, engine, has_gcc_13):
    need_engine(engine)
    name = "localhost/relctl-test-gcc-14"
    newer = builder(None) / "opt/builder"
    files = wrappers(TOOLSET.format(14)[1:], "/opt/gcc-14/bin")
    files |= wrappers(TOOLSET.format(13)[1:], "/opt/builder/bin") if has_gcc_13 else {}
    more = ["--transform=s,^builder,./opt/gcc-14,S", "-C", newer.parent, "builder"]
    load_image(engine, name, builder("12.6"), files, tmp_path / "image", more=more)
    project.write({"csrc/kernel.cu": KERNEL})
    command_core(project, NVCC, image=name, cuda="12.6", archs="9.0+PTX")
    told = project.build("--core", "cpu", engine=engine, status=0 if has_gcc_13 else 3).err
    run(engine, "rmi", "--force", name)
    assert ("dnf install gcc-toolset-13" in told) != has_gcc_13


@pytest.mark.quick
def test_an_engines_error_is_shown_past_its_greeting(tmp_path):
    greeting = "Emulate Docker CLI using podman. Create /etc/containers/nodocker to quiet msg."
    write(tmp_path, {"docker": f"#!/bin/sh\necho '{greeting}' >&2\necho 'Error: no runtime' >&2\nexit 125\n"})
    (tmp_path / "docker").chmod(0o755)
    told = relctl("doctor", env={"PATH": f"{tmp_path}:/usr/bin:/bin"}, status=None).text
    assert "Error: no runtime" in told
    assert "Emulate" not in told
