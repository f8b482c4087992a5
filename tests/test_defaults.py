"""With default settings, what is released is what the recipe means."""

import json
import os
import re
import shutil

import pytest
from artifacts import make_library, make_wheel, members, metadata_of
from browser import serving
from packaging.version import Version
from support import BUILD_LIBRARY, CACHE, PLATFORM, PYPROJECT, ROOT, check, commit_all, need_engine, relctl
from test_backend import MODULE, extension, recipe, with_backend
from trials import as_index, release

LIMITED = "py_limited_api=True, define_macros=[('Py_LIMITED_API', '0x030a0000')]"


def requirements(wheel):
    return metadata_of(wheel).get_all("Requires-Dist", [])


def plan(project, status=0):
    return project.relctl("plan", "--format", "json", status=status)


@pytest.mark.parametrize(
    ("setup", "top"),
    [
        ("options={'bdist_wheel': {'py_limited_api': 'cp310'}}", {}),
        ("options={'bdist_wheel': {'py_limited_api': 'cp' + str(310)}}", {}),
        ("", {"wheel": {"abi3": "3.10"}}),
    ],
)
def test_an_abi3_wheel_is_built_with_the_python_of_its_tag(project, setup, top):
    """The headers of 3.12 take no reference in Py_RETURN_NONE."""
    extension(project, LIMITED, setup)
    project.write({"csrc/answer.c": "#include <Python.h>\nint answer(void) { return PY_MINOR_VERSION; }"})
    project.write({"pyproject.toml": PYPROJECT + "requires-python = '<3.13'"})
    test = {"command": "python -c 'import demo.fast; assert demo.fast.answer == 10'"}
    recipe(project, {"python": ["3.11", "3.12"]}, {"test": test, **top})
    project.build()
    assert [each.name for each in project.dist] == [f"demo-1.0-cp310-abi3-{PLATFORM}.whl"]
    project.assemble()


OWN_TAG = """
import setuptools
from setuptools.command.bdist_wheel import bdist_wheel
class Wheel(bdist_wheel):
    def get_tag(self): return "py39", "none", super().get_tag()[2]
class Build(setuptools.command.build_ext.build_ext):
    def get_ext_filename(self, name): return name.replace(".", "/") + ".so"
setuptools.setup(ext_modules=[setuptools.Extension("demo.fast", %s)], cmdclass={"bdist_wheel": Wheel, "build_ext": Build})
"""


@pytest.mark.parametrize("uses_python", [False, True])
def test_a_backends_own_tag_is_kept_if_it_is_true(project, uses_python):
    sources = ["csrc/answer.c", *(["csrc/module.c"] if uses_python else [])]
    project.write(
        {"setup.py": "import setuptools.command.build_ext" + OWN_TAG % sources, "csrc/module.c": MODULE}
    )
    recipe(project, {"python": ["3.12", "3.13"]})
    result = release(project, "--no-test")
    tags = ["cp312-cp312", "cp313-cp313"] if uses_python else ["py39-none"]
    assert [each.name for each in project.dist] == [f"demo-1.0-{tag}-{PLATFORM}.whl" for tag in tags]
    assert len(result.json["cores"]) == len(tags) and result.err.count("running its backend") == len(tags)
    shutil.rmtree(project.root / "dist")
    project.assemble("--no-test")
    assert len(project.dist) == len(tags)
    check(project.root / "dist", "--recipe", project.root / "release.yaml", status=0)


def test_a_meson_project_with_no_module_gets_one_wheel(project):
    with_backend(project, "meson-python", "mesonpy")
    build = """project('demo', 'c')
        py = import('python').find_installation()
        py.install_sources('src/demo/__init__.py', subdir: 'demo')
        executable('demo-tool', 'csrc/tool.c', install: true)"""
    project.write({"meson.build": build, "csrc/tool.c": "int main(void) { return 0; }"})
    recipe(project, {"python": ["3.12", "3.13"]})
    project.build("--no-test")
    assert [each.name for each in project.dist] == [f"demo-1.0-py3-none-{PLATFORM}.whl"]


@pytest.mark.parametrize("kind", ["backend", "sources"])
def test_march_native_stops_every_run(project, kind):
    def write_recipe(flags, **top):
        extension(project, f"extra_compile_args={flags}")
        if kind == "backend":
            recipe(project, top=top)
        else:
            (project.root / "setup.py").unlink()
            project.recipe({"cpu": {"c_flags": flags, "sources": ["csrc/answer.c"]}}, **top)

    write_recipe(["-march=native"])
    for _ in range(2):
        assert (
            "compiled with -march=native"
            in release(project, "--no-test", status=1).findings("error")[0]["message"]
        )
    project.assemble("--no-test", status=1)
    write_recipe(["-march=native"], waive=[{"rule": "isa-level", "reason": "for this cluster"}])
    release(project, "--no-test")
    write_recipe(["-march=native", "-march=x86-64", "-mtune=native"])
    release(project, "--no-test")


def test_a_build_may_ask_whether_the_compiler_takes_march_native(project):
    folder = "b/CMakeFiles/CMakeScratch"
    asks = f"mkdir -p {folder}; echo 'int x;' >{folder}/t.c; $CC -march=native -c {folder}/t.c -o b/t.o"
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": f"{asks}; {BUILD_LIBRARY['command']}"}})
    assert "native" not in project.build("--core", "cpu").text


def test_ignored_data_that_the_code_opens(project):
    extension(project)
    code = "import os\ndef table(): return open(os.path.join(os.path.dirname(__file__), 'table.dat')).read()"
    project.write(
        {
            "src/demo/__init__.py": code,
            "src/demo/table.dat": "",
            "src/demo/notes.dat": "",
            ".gitignore": "*.dat",
        }
    )
    recipe(project)
    commit_all(project.root)
    told = project.build(status=2).err
    assert "would lack src/demo/table.dat: your own build" in told


def test_an_unpacked_sdist_is_built_whole(project):
    extension(project)
    project.write(
        {"csrc/answer.c": '#include "template.h"', "csrc/template.h": "int answer(void) { return 42; }"}
    )
    project.write({".gitignore": "temp*", "PKG-INFO": "Metadata-Version: 2.1\nName: demo\nVersion: 1.0\n"})
    recipe(project)
    project.build("--no-test")
    assert "from the cache" in project.build("--no-test").err


def test_a_torch_that_pypi_does_not_have_for_that_cuda(project):
    extension(project)
    matrix = {"python": "3.12", "torch": "2.14", "cuda": ["12.9", "13.0"]}
    recipe(project, matrix)
    assert "cu12 cannot go to PyPI" in plan(project, status=2).err
    recipe(project, matrix, {"index": "other"})
    assert len(plan(project).json["wheels"]) == 2


@pytest.mark.parametrize("torch", ["torch", "torch==2.8.*", "torch>=2.16"])
def test_the_draft_of_a_torch_project_can_go_to_pypi(project, torch):
    (project.root / "release.yaml").unlink()
    project.write({"pyproject.toml": PYPROJECT.replace('"setuptools>=68"', f'"setuptools", "{torch}"')})
    project.write(
        {"setup.py": "setup(ext_modules=[CUDAExtension('demo.ops', ['csrc/k.cu'])])", "csrc/k.cu": ""}
    )
    project.relctl("init")
    planned = plan(project).json
    assert planned["skipped"] == [] and {each["filename"].split("-")[0] for each in planned["wheels"]} == {
        "demo"
    }


@pytest.mark.parametrize(
    ("matrix", "words"),
    [
        (
            {"python": ["3.10", "3.12"], "torch": "2.16"},
            "python 3.10: torch 2.16 has no build for Python 3.10",
        ),
        ({"python": "3.12", "torch": ["2.8", "2.11"], "cuda": "13.0"}, "torch 2.8"),
        ({"python": "3.12", "torch": "2.8", "cuda": "12.9", "cxx11abi": ["TRUE", "FALSE"]}, "cxx11abi FALSE"),
    ],
)
def test_a_value_that_gets_no_wheel(project, matrix, words):
    extension(project)
    recipe(project, matrix, {"index": "other"})
    assert "no wheel would have " + words in plan(project, status=2).err


def test_build_names_the_cells_that_it_skips(project):
    extension(project)
    recipe(project, {"python": ["3.12", "3.13"], "exclude": [{"python": "3.13"}]})
    assert re.search(r"1 cell +python=3.13 +entry 1 of `exclude`", project.build("--no-test").out)
    assert len(project.assemble("--no-test", "--format", "json").json["skipped"]) == 1


def test_each_string_abi_gets_its_own_torch(project):
    extension(project)
    recipe(
        project,
        {"python": "3.12", "torch": "2.6", "cuda": "12.9", "cxx11abi": ["TRUE", "FALSE"]},
        {"index": "other"},
    )
    builds = {core["cell"]["cxx11abi"]: core["torch_build"] for core in plan(project).json["cores"]}
    assert "12.6" in builds["TRUE"] and "12.4" in builds["FALSE"]


def with_headers(project, tmp_path, name, version):
    """Has the build require a stand-in, and returns the variables with which it is found."""
    make_wheel(tmp_path / "links", {f"{name}/__init__.py": b""}, platform="any", name=name, version=version)
    extension(project)
    recipe(project, pip=[f"{name}=={version}"])
    return {"PIP_FIND_LINKS": tmp_path / "links"}


def test_jax_is_pinned_to_the_release_of_the_build(project, tmp_path):
    variables = with_headers(project, tmp_path, "jaxlib", "0.12.99")
    project.write(
        {
            "csrc/answer.c": 'const char* name(void) { return "XLA_FFI_CallFrame"; }\nint answer(void) { return 1; }'
        }
    )
    project.write({"pyproject.toml": PYPROJECT + "dependencies = ['jax']"})
    project.build("--no-test", env=variables)
    assert requirements(project.dist[0]) == ["jax>=0.12.99", "jaxlib>=0.12.99"]
    library = next(data for name, data in members(project.dist[0]).items() if name.endswith(".so"))
    bare = make_wheel(tmp_path, {"demo/libffi2.so": library}, metadata="Requires-Dist: jax\n")
    assert check(bare).rules() == {"jax-abi"}


@pytest.mark.parametrize(
    ("numpy", "target", "pin"), [("1.26.4", "", "numpy<2"), ("2.2.6", "NPY_2_0_API_VERSION", "numpy>=2.0")]
)
def test_numpy_is_pinned_by_the_binary(project, tmp_path, numpy, target, pin):
    defined = f"#define NPY_TARGET_VERSION {target}\n" if target else ""
    source = defined + "#include <numpy/arrayobject.h>\nint answer(void) { return _import_array(); }"
    extension(project, "include_dirs=[__import__('numpy').get_include()]")
    project.write({"csrc/answer.c": source, "pyproject.toml": PYPROJECT + "dependencies = ['numpy']"})
    recipe(project, pip=[f"numpy=={numpy}"], top={"wheel": {"drop_requires": ["numpy"]}})
    project.build("--no-test")
    assert requirements(project.dist[0]) == [pin]
    library = next(data for name, data in members(project.dist[0]).items() if name.endswith(".so"))
    bare = make_wheel(tmp_path, {"demo/libfast.so": library}, metadata="Requires-Dist: numpy\n")
    assert ("numpy-abi" in check(bare).rules()) == (not target)


@pytest.mark.parametrize("pybind11", ["2.11.1", "2.13.6"])
def test_an_old_pybind11_misreads_numpy_2(project, pybind11):
    source = """#include <pybind11/numpy.h>
        PYBIND11_MODULE(fast, m) { m.def("answer", [] { return pybind11::array_t<int>(2); }); }"""
    module = "setuptools.Extension('demo.fast', ['csrc/m.cpp'], [pybind11.get_include()], extra_compile_args=['-O0', '-g0'])"
    project.write(
        {
            "csrc/m.cpp": source,
            "setup.py": f"import pybind11, setuptools\nsetuptools.setup(ext_modules=[{module}])",
        }
    )
    project.write({"pyproject.toml": PYPROJECT + "dependencies = ['numpy']"})
    recipe(project, pip=[f"pybind11=={pybind11}"])
    project.build("--no-test")
    assert requirements(project.dist[0]) == ["numpy<2" if pybind11 == "2.11.1" else "numpy"]


def test_cudnn_is_pinned_to_the_release_of_the_build(project, tmp_path):
    library = make_library(tmp_path / "libcudnn.so.9", "int cudnnCreate(void) { return 0; }")
    files = {"nvidia/cudnn/lib/libcudnn.so.9": library}
    make_wheel(tmp_path / "links", files, name="nvidia_cudnn_cu13", version="9.99.1.7")
    folder = "__import__('nvidia').__path__[0] + '/cudnn/lib'"
    extension(project, f"extra_link_args=['-l:libcudnn.so.9'], library_dirs=[{folder}]")
    project.write({"csrc/answer.c": "int cudnnCreate(void); int answer(void) { return cudnnCreate(); }"})
    recipe(project, {"python": "3.12", "cuda": "13.0"}, pip=["nvidia-cudnn-cu13==9.99.1.7"], toolkit=[])
    project.build("--no-test", env={"PIP_FIND_LINKS": tmp_path / "links"})
    assert requirements(project.dist[0]) == ["nvidia-cudnn-cu13>=9.99.1,<10"]


def test_build_requirements_follow_the_index_and_the_constraints(project, tmp_path):
    name = f"tool{project.salt}"

    def publish(folder, version, value):
        files = {f"{name}.h": f"int answer(void) {{ return {value}; }}".encode()}
        make_wheel(tmp_path / folder, files, platform="any", name=name, version=version)
        shutil.rmtree(tmp_path / folder / "simple", ignore_errors=True)
        as_index(tmp_path / folder)
        # The server tells a changed page by its time, in whole seconds.
        os.utime(tmp_path / folder / "simple" / name / "index.html", (value, value))

    def answer(index, *flags, **variables):
        project.build(
            "--core", "cpu", *flags, env={"PIP_INDEX_URL": f"{address}/{index}/simple", **variables}
        )
        return project.answer()

    command = f"$CC -shared -fPIC -s -xc $PYTHONPATH/{name}.h -o libdemo.so"
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": command, "python": "3.12", "pip": [name]}})
    constraints = tmp_path / "constraints.txt"
    with serving(tmp_path) as (address, _):
        publish("first", "1.0", 1), publish("first", "2.0", 2), publish("second", "2.0", 20)
        assert (answer("first"), answer("second")) == (2, 20)
        for text, expected in ("<2", 1), ("<3", 2):
            constraints.write_text(name + text)
            assert answer("first", PIP_CONSTRAINT=constraints) == expected
        publish("first", "3.0", 3)
        assert (answer("first"), answer("first", "--no-cache")) == (2, 3)


def test_a_passed_value_is_a_secret_whatever_its_name(project):
    value = "ghp_" + project.salt[::-1]
    command = (
        f'echo $GH_PAT; echo "const char* t = \\"$GH_PAT\\";" >>csrc/answer.c; {BUILD_LIBRARY["command"]}'
    )
    for passed, status in (["GH_PAT"], 3), ({"GH_PAT": "auto"}, 3), ({"GH_PAT": "public"}, 0):
        project.recipe({"cpu": {**BUILD_LIBRARY, "command": command, "pass_env": passed}})
        assert (value in project.build("--core", "cpu", env={"GH_PAT": value}, status=status).text) == (
            status == 0
        )


def test_a_secret_in_a_folders_name_is_not_stored(project):
    value = "madeup" + project.salt[::-1]
    command = "mkdir sdk-$K; cp csrc/answer.c sdk-$K; cd sdk-$K; gcc -fPIC -c answer.c; gcc -shared answer.o -o ../libdemo.so"
    project.write({"csrc/answer.c": f"int answer(void) {{ return 0x{project.salt[:7]}; }}"})
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": command, "pass_env": {"K": "secret"}}})
    start = os.stat(project.root / "release.yaml").st_mtime
    project.build("--core", "cpu", env={"K": value})
    written = [each for section in ("results", "history") for each in (CACHE / section).rglob("*")]
    assert not [
        each
        for each in written
        if each.is_file() and each.stat().st_mtime >= start and value.encode() in each.read_bytes()
    ]


@pytest.mark.parametrize("place", ["/gone/?token=madeup0123", "/madeup0123/", "/madeup0123"])
def test_an_indexs_token_is_not_printed(project, tmp_path, place):
    project.recipe({"cpu": {**BUILD_LIBRARY, "python": "3.12", "pip": ["tool"]}})
    with serving(tmp_path) as (address, _):
        told = project.build(
            "--core", "cpu", env={"PIP_NO_INDEX": 1, "PIP_FIND_LINKS": address + place}, status=5
        ).text
    assert "127.0.0.1" in told and "madeup" not in told


@pytest.mark.parametrize(("engine", "network"), [("docker", False), ("docker", True), ("podman", True)])
def test_an_engines_proxies_stay_outside(project, tmp_path, engine, network):
    need_engine(engine)
    proxy = "http://me:madeup0123@127.0.0.1:9"
    (tmp_path / "config.json").write_text(
        json.dumps({"proxies": {"default": {"ftpProxy": proxy, "httpProxy": proxy}}})
    )
    project.recipe({"cpu": {**BUILD_LIBRARY, "command": "env; exit 1", "network": network}})
    told = project.build(engine=engine, env={"DOCKER_CONFIG": tmp_path, "ftp_proxy": proxy}, status=3).text
    assert "SALT=" in told and "madeup" not in told


def test_the_changelog_starts_with_this_version():
    version = relctl("--version").out.split()[1]
    newest, *released = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.M)
    assert newest == version and all(Version(each) < Version(version) for each in released)
