"""Wheels for Windows, whose DLLs are made by lld and judged by pefile."""

import functools
import struct

import pefile
import pytest
from artifacts import make_wheel, members
from other_systems import make_dll
from support import check

MODULE = "demo/_core.cp312-win_amd64.pyd"
PYTHON = {"python312.dll": ["PyModule_Create2"]}
CUBLAS = {"cublas64_13.dll": ["cublasCreate_v2"]}


@pytest.fixture
def dll(tmp_path):
    return functools.partial(make_dll, tmp_path)


@pytest.fixture
def module(dll):
    return lambda imports=None, python=PYTHON, **options: dll(
        "_core.pyd", ["PyInit__core"], {**python, **(imports or {})}, **options
    )


@pytest.fixture
def wheel(tmp_path):
    def make(files, tag="cp312-cp312", init="", requires=(), folder=tmp_path, **options):
        name = options.get("name", "demo")
        described = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}-win_amd64\n".encode()
        files = {"demo/__init__.py": init.encode(), f"{name}-1.0.dist-info/WHEEL": described, **files}
        metadata = "".join(f"Requires-Dist: {each}\n" for each in requires)
        made = make_wheel(folder, files, "win_amd64", metadata=metadata, **options)
        return made.rename(made.with_name(made.name.replace("py3-none", tag)))

    return make


def registering(*parts):
    return f"import os\nos.add_dll_directory(os.path.join(os.path.dirname(__file__), *{parts}))\n"


def test_a_sound_wheel_has_no_finding_and_needs_what_pefile_sees(wheel, module, dll):
    imports = {
        "KERNEL32.dll": ["Sleep"],
        "VCRUNTIME140.dll": ["memchr2"],
        "Helper.dll": ["own"],
        "nvcuda.dll": ["cuInit"],
    }
    made = wheel({MODULE: module(imports), "demo/HELPER.DLL": dll("helper.dll")})
    result = check(made)
    assert result.findings() == []
    seen = pefile.PE(data=members(made)[MODULE]).DIRECTORY_ENTRY_IMPORT
    needed = {each["path"]: each["needed"] for each in result.artifact["binaries"]}[MODULE]
    assert needed == [each.dll.decode().lower() for each in seen]


@pytest.mark.parametrize(
    ("place", "init", "rules", "is_proven"),
    [
        (None, "", {"external-library"}, True),
        ("demo", "", set(), True),
        ("demo/bin", "", {"rpath"}, True),
        ("demo/bin", "import os\nos.environ['PATH'] += ';bin'", {"rpath"}, True),
        ("demo/bin", registering("bin"), set(), True),
        ("demo.libs", registering("..", "demo.libs"), set(), True),
        ("demo/bin", registering("lib"), set(), False),
        ("demo.libs", registering("lib"), {"rpath"}, True),
        ("demo/bin", "pass  # os.add_dll_directory('bin')", {"rpath"}, True),
    ],
)
def test_a_dll_must_lie_where_python_looks(wheel, module, dll, place, init, rules, is_proven):
    files = {f"{place}/helper.dll": dll("helper.dll")} if place else {}
    result = check(wheel({MODULE: module({"helper.dll": ["own"]}), **files}, init=init))
    assert (result.rules(), len(result.artifact["unproven"]) == 1) == (rules, is_proven)


def test_what_a_dll_needs_in_turn_counts_but_not_what_is_loaded_late(wheel, module, dll):
    for delayed, rules in (([], {"external-library"}), (["zlib1.dll"], set())):
        helper = dll("helper.dll", imports={"zlib1.dll": ["inflate"]}, delayed=delayed)
        made = wheel({MODULE: module({"helper.dll": ["own"]}), "demo/helper.dll": helper})
        assert check(made).rules() == rules
        assert check(made, "--exclude", "ZLIB1.dll").rules() == set()


def test_imported_functions_bind_inside_and_in_a_dependency(wheel, module, dll, tmp_path):
    made = wheel({MODULE: module({"helper.dll": ["own", "gone"]}), "demo/helper.dll": dll("helper.dll")})
    (finding,) = check(made).findings("error", "undefined-symbol")
    assert "imports gone, which demo/helper.dll" in finding["message"]
    made = wheel({MODULE: module({"torch_cpu.dll": ["aoti_torch_new"]})}, requires=['torch; os_name == "nt"'])
    for exports, rules in ((["aoti_torch_new"], set()), (["aoti_torch_old"], {"undefined-symbol"})):
        links = tmp_path / exports[0]
        wheel({"torch/lib/torch_cpu.dll": dll("torch_cpu.dll", exports)}, name="torch", folder=links)
        assert check(made, "--find-links", links).rules() == rules
        assert (
            check(made, "--find-links", links, "--resolve", env={"UV_NO_INDEX": 1, "PIP_NO_INDEX": 1}).rules()
            == rules
        )


@pytest.mark.parametrize(
    ("requires", "init", "rules"),
    [
        (["nvidia-cublas"], registering("..", "nvidia", "cu13", "bin", "x86_64"), set()),
        (["nvidia-cublas"], registering("..", "nvidia", "cublas", "bin"), {"dependency"}),
        (["nvidia-cublas"], "", {"dependency"}),
        (["nvidia-cublas", "cuda-pathfinder"], "", set()),
        (["nvidia-cublas-cu12"], registering("..", "nvidia", "cublas", "bin"), {"dependency"}),
        (['nvidia-cublas; sys_platform == "linux"'], "", {"external-library"}),
        (["torch"], "", set()),
        (["cuda-toolkit[cublas]==13.*", "cuda-pathfinder"], "", set()),
        (["cuda-toolkit[cublas]==12.*", "cuda-pathfinder"], "", {"dependency"}),
        ([], "import os\nos.add_dll_directory(os.environ['CUDA_PATH'])", set()),
    ],
)
def test_nvidias_dlls_are_found_in_the_folder_of_their_major(wheel, module, requires, init, rules):
    assert check(wheel({MODULE: module(CUBLAS)}, init=init, requires=requires)).rules() == rules


@pytest.mark.parametrize(
    ("name", "tag", "python", "fits"),
    [
        ("_core.pyd", "cp312-cp312", "python312", True),
        ("_core.pyd", "cp312-cp312", "python311", False),
        ("_core.cp311-win_amd64.pyd", "cp312-cp312", "python311", False),
        ("_core.cp312-win_arm64.pyd", "cp312-cp312", "python312", False),
        ("_core.pyd", "cp310-abi3", "python3", True),
        ("_core.pyd", "cp310-abi3", "python310", False),
        ("_core.pyd", "py3-none", "python312", False),
        ("_core.cp314t-win_amd64.pyd", "cp314-cp314t", "python314t", True),
        ("_core.cp314t-win_amd64.pyd", "cp314-cp314t", "python314", False),
        ("other.pyd", "cp312-cp312", "python312", False),
    ],
)
def test_a_module_fits_its_python(wheel, module, name, tag, python, fits):
    made = wheel({f"demo/{name}": module(python={f"{python}.dll": ["PyModule_Create2"]})}, tag)
    assert check(made).rules() == (set() if fits else {"python-abi"})


@pytest.mark.parametrize(("runtime", "rules"), [(29, {"cxx-runtime"}), (40, set()), (44, set()), (50, set())])
def test_a_shipped_runtime_is_as_new_as_the_code(wheel, module, dll, runtime, rules):
    name = f"msvcp140-{'a1' * 16}.dll"
    files = {
        MODULE: module({name: ["_Mtx_lock"]}, linker=(14, 44)),
        f"demo/{name}": dll(name, ["_Mtx_lock"], linker=(14, runtime)),
    }
    assert check(wheel(files)).rules() == rules


def test_the_redistributable_is_one_warning_and_its_debug_build_an_error(wheel, module):
    result = check(wheel({MODULE: module({"MSVCP140.dll": ["_Mtx_lock"], "VCOMP140.DLL": ["omp_get"]})}))
    assert [(each["severity"], "14.40 or later" in each["message"]) for each in result.findings()] == [
        ("warning", True)
    ]
    assert check(wheel({MODULE: module({"MSVCP140D.dll": ["_Mtx_lock"]})})).rules() == {"external-library"}


def test_files_that_cannot_load(wheel, module, dll):
    for files, rule in (
        ({MODULE: module(machine="aarch64")}, "platform-tag"),
        ({"demo/only.dll": dll("only.dll", machine="aarch64")}, "platform-tag"),
        ({MODULE: module({f"cudart64_12-{'a1' * 16}.dll": ["cudaFree"]})}, "external-library"),
        ({"demo/nvrtc64_130_0.dll": dll("nvrtc64_130_0.dll")}, "opened-library"),
        ({MODULE: module()[:-600]}, "elf-damaged"),
        ({MODULE: b"version https://git-lfs"}, "python-abi"),
        ({MODULE: module(), "demo/nvcuda.dll": dll("nvcuda.dll")}, "driver-library"),
    ):
        assert check(wheel(files)).rules() == {rule}


def test_an_abi3_module_keeps_to_the_python_of_its_tag(wheel, module):
    files = {
        "demo/_core.pyd": module(
            python={"python3.dll": ["PyErr_GetRaisedException", "PyErr_SetFromWindowsErr"]}
        )
    }
    assert [check(wheel(files, f"{python}-abi3")).rules() for python in ("cp310", "cp312")] == [
        {"python-abi"},
        set(),
    ]


@pytest.mark.parametrize("platform", ["any", "manylinux_2_28_x86_64"])
def test_a_module_for_windows_under_another_tag(module, tmp_path, platform):
    assert check(make_wheel(tmp_path, {MODULE: module()}, platform)).rules() == {"platform-tag"}


def test_exports_that_all_have_one_long_name_are_refused_unread(wheel, dll):
    content = bytearray(dll("many.dll", ["a" * 100_000, *(f"f{number}" for number in range(2000))]))
    assert check(wheel({"demo/many.dll": bytes(content)})).rules() == set()
    parsed = pefile.PE(data=content)
    names = parsed.get_offset_from_rva(parsed.DIRECTORY_ENTRY_EXPORT.struct.AddressOfNames)
    struct.pack_into("<2001I", content, names, *struct.unpack_from("<I", content, names) * 2001)
    (finding,) = check(wheel({"demo/many.dll": bytes(content)})).findings("error", "elf-damaged")
    assert "its tables overlap" in finding["message"]
