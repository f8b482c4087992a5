"""`check` on archives, RECORD and metadata."""

import io
import random
import struct
import zipfile

import pytest
from artifacts import make_sdist, make_wheel, members, record_hash
from support import check, relctl, run

INFO = "demo-1.0.dist-info"


def test_a_sound_wheel_has_no_findings_and_twine_agrees(tmp_path):
    metadata = 'Requires-Dist: numpy[a,b] (>=1.2,!=1.3.*) ; python_version < "3.12" and (extra == \'x\' or os_name != "nt")\n'
    wheel = make_wheel(tmp_path, {'demo/a,"b".txt': b"x"}, metadata=metadata)
    assert check(wheel).findings() == []
    run("twine", "check", wheel)


def rewritten(wheel, change, target=None):
    contents = members(wheel)
    with zipfile.ZipFile(target or wheel, "w") as archive:
        for name, data in contents.items():
            info = zipfile.ZipInfo(name)
            change(info)
            archive.writestr(info, data)


class Unseekable(io.RawIOBase):
    def __init__(self):
        self.data = b""

    def write(self, data):
        self.data += bytes(data)
        return len(data)


def with_descriptors(wheel):
    stream = Unseekable()
    rewritten(wheel, lambda info: None, stream)
    wheel.write_bytes(stream.data)


def with_member(name):
    def add(wheel):
        with zipfile.ZipFile(wheel, "a") as archive:
            archive.writestr(name, b"")

    return add


def with_bytes(change):
    return lambda wheel: wheel.write_bytes(change(wheel.read_bytes()))


def with_gap(data):
    start = struct.unpack("<I", data[-6:-2])[0]
    return data[:start] + b"gap" + data[start:-6] + struct.pack("<I", start + 3) + data[-2:]


ZIP_FLAWS = {
    "data descriptor": with_descriptors,
    "compression method 12": lambda wheel: rewritten(
        wheel, lambda info: setattr(info, "compress_type", zipfile.ZIP_BZIP2)
    ),
    "entry comment": lambda wheel: rewritten(wheel, lambda info: setattr(info, "comment", b"hello")),
    "twice": with_member("demo/__init__.py"),
    "control character": with_member("demo/a\x1b[2J"),
    "outside its folder": with_member("../escape.py"),
    "place is taken": with_member("demo/__init__.py/inner"),
    "come before": with_bytes(lambda data: b"junk" + data),
    "follow the end": with_bytes(lambda data: data + b"junk"),
    "belong to no member": with_bytes(with_gap),
    "records disagree": with_bytes(lambda data: data.replace(b"__init__", b"__evil__", 1)),
    "not a ZIP archive": with_bytes(lambda data: data[: len(data) // 2]),
}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize("flaw", ZIP_FLAWS)
def test_what_pypi_refuses_in_a_zip(tmp_path, flaw):
    wheel = make_wheel(tmp_path)
    ZIP_FLAWS[flaw](wheel)
    assert any(flaw in each["message"] for each in check(wheel).findings("error", "zip-structure"))
    assert "\x1b" not in relctl("check", wheel, status=1).text


def test_another_index_drops_only_pypis_rules(tmp_path):
    wheel = make_wheel(
        tmp_path,
        platform="linux_x86_64",
        version="1.0+cu12",
        metadata="Requires-Dist: a @ https://example.org/a.whl\n",
    )
    with_descriptors(wheel)
    assert check(wheel).rules() == {"zip-structure", "platform-tag", "filename", "metadata"}
    assert check(wheel, "--index", "other").findings() == []


def replacing(name, old, new):
    return lambda contents: contents.update({name: contents[name].replace(old, new)})


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (replacing("demo/data", b"hello", b"jello"), "does not match its hash"),
        (replacing(f"{INFO}/RECORD", b",5\n", b",6\n"), "RECORD says 6"),
        (
            replacing(
                f"{INFO}/RECORD", record_hash(b"hello").encode(), record_hash(b"hello", "md5").encode()
            ),
            "md5",
        ),
        (replacing(f"{INFO}/RECORD", record_hash(b"hello").encode(), b""), "no hash"),
        (lambda contents: contents.update({"demo/extra": b""}), "does not list it"),
        (lambda contents: contents.pop("demo/data"), "no file of the wheel"),
        (lambda contents: contents.pop(f"{INFO}/RECORD"), "missing"),
    ],
)
def test_a_stale_record(tmp_path, edit, words):
    (finding,) = check(make_wheel(tmp_path, {"demo/data": b"hello"}, edit=edit)).findings()
    assert (finding["rule"], finding["severity"]) == ("record", "error")
    assert words in finding["message"]


def test_record_may_use_a_stronger_hash(tmp_path):
    edit = replacing(
        f"{INFO}/RECORD", record_hash(b"hello").encode(), record_hash(b"hello", "sha512").encode()
    )
    assert check(make_wheel(tmp_path, {"demo/data": b"hello"}, edit=edit)).findings() == []


@pytest.mark.parametrize(
    "field",
    [
        "Requires-Dist: numpy >= one",
        "Requires-Dist: numpy; python_version",
        "Requires-Python: 3.9",
        "License-File: LICENSE",
        "Summary: " + "x" * 513,
        "Name: twice",
        "Classifier: Private :: Do Not Upload",
        "Classifier: Environment :: GPU :: NVIDIA CUDA :: 12.9",
        "Project-URL: Home, not an address",
        "Description-Content-Type: text/html",
        "Dynamic: version",
        "License-Expression: Apache 2 or whatever",
        "Summary: one\ntwo\nRequires-Dist: lost",
        "License: MIT\nLicense-Expression: MIT",
    ],
    ids=lambda field: field[:40],
)
def test_invalid_metadata(tmp_path, field):
    assert check(make_wheel(tmp_path, metadata=field + "\n")).rules() == {"metadata"}


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (b"[console_scripts]\nok = a:b\n", set()),
        (b"[console_scripts]\n../x = a:b\n", {"metadata"}),
        (b"x = y\n", {"metadata"}),
    ],
)
def test_entry_points(tmp_path, text, rules):
    assert check(make_wheel(tmp_path, {f"{INFO}/entry_points.txt": text})).rules() == rules


def test_file_names(tmp_path):
    assert check(make_wheel(tmp_path, name="Demo.Pkg")).rules() == {"filename"}
    assert check(make_wheel(tmp_path, version="1.0RC1")).rules() == {"filename"}
    wheel = make_wheel(tmp_path)
    assert check(wheel.rename(wheel.with_name(wheel.name.replace("1.0", "2.0")))).rules() == {"filename"}


def test_size_limits(tmp_path):
    wheel = make_wheel(tmp_path, {"demo/noise": random.Random(1).randbytes(100_100)})
    assert check(wheel, "--max-size", "100 kB").rules() == {"size-limit"}
    assert check(wheel, "--max-size", "100KiB").rules() == set()
    bomb = make_wheel(tmp_path, {"demo/zeros": bytes(65 << 20)})
    assert check(bomb).rules() == {"size-limit"}
    assert check(bomb, "--index", "other").rules() == set()


def test_a_zero_byte_in_a_name_does_not_silence_the_message(tmp_path):
    wheel = make_wheel(tmp_path)
    wheel.write_bytes(b"XX" + wheel.read_bytes()[2:].replace(b"demo/__init__", b"\0emo/__init__"))
    for command in ("check", "inspect"):
        assert "\\x00emo/__init__.py has no local header" in relctl(command, wheel, status=1).out


def test_a_member_that_lies_about_its_size_is_not_unpacked(tmp_path):
    wheel = make_wheel(tmp_path, {"demo/data": b"\x7fELF" + bytes(1000)})
    wheel.write_bytes(wheel.read_bytes().replace(struct.pack("<I", 1004), struct.pack("<I", 4_000_000_000)))
    assert "zip-structure" in check(wheel, "--index", "other").rules()


def test_sdists(tmp_path, example_release):
    sound = make_sdist(tmp_path, {"LICENSE": b"text"})
    assert check(sound).findings() == []
    sound.write_bytes(sound.read_bytes()[:-8] + bytes(8))
    assert check(sound).rules() == {"zip-structure"}
    assert check(make_sdist(tmp_path, {"docs/LICENSE": b"text"})).rules() == {"metadata"}
    assert check(make_sdist(tmp_path, {"LICENSE": b""}, "Demo-1.0")).rules() == {"filename"}
    core = (example_release / ".relctl/cores/cu12/libtinywave_core.so").read_bytes()
    with_core = make_sdist(tmp_path, {"LICENSE": b"", "src/tinywave/lib/cu12/libtinywave_core.so": core})
    assert check(with_core, "--recipe", example_release / "release.yaml").rules() == {"core-in-sdist"}


def test_another_systems_wheel_gets_a_note(tmp_path):
    result = check(make_wheel(tmp_path, {"demo/x.so": b"\xcf\xfa\xed\xfe"}, platform="macosx_14_0_arm64"))
    assert result.findings() == []
    assert "not for Linux" in result.artifact["notes"][0]


def test_nothing_to_check_is_exit_2_in_json_too(tmp_path):
    (tmp_path / "notes.txt").write_text("text")
    for path in (tmp_path, tmp_path / "absent.whl", tmp_path / "notes.txt"):
        report = relctl("check", path, "--format", "json", status=2).json
        assert (report["ok"], report["findings"]) == (False, [])
        assert str(path) in report["error"]["message"]


@pytest.mark.parametrize(
    "names", [["a", "a/b/c"], ["demo-1.0.data/bogus/x"], ["demo/x", "demo-1.0.data/platlib/demo/x"]]
)
def test_members_that_cannot_be_installed(tmp_path, names):
    assert check(make_wheel(tmp_path, dict.fromkeys(names, b""))).rules() == {"zip-structure"}


@pytest.mark.parametrize("flag", ["--gpu", "--driver", "--baseline", "--recipe", "--policy"])
def test_an_empty_value_does_not_switch_a_gate_off(tmp_path, flag):
    assert "empty value" in relctl("check", make_wheel(tmp_path), flag, "", status=2).err


def test_what_is_sound_though_it_looks_odd(tmp_path):
    metadata = "Project-URL: Документация проекта, https://example.org\nLicense-Expression: (MIT OR GPL-2.0+) AND Apache-2.0 WITH LLVM-exception\n"
    make_wheel(tmp_path, metadata=metadata)
    (tmp_path / "libdemo.so.sha256").write_text("text")
    assert check(tmp_path).findings() == []
