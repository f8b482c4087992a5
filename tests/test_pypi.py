"""`check` refuses what PyPI's validators refuse, and no more."""

import io
import tarfile

import pytest
from artifacts import make_wheel
from packaging.licenses._spdx import LICENSES
from packaging.metadata import Metadata
from support import check

REFUSED_BY_PACKAGING = [
    "X-Cuda: 13",
    "Project-URL: Home, https://a.example.org\nProject-URL: Home, https://b.example.org",
    "Description-Content-Type: text/markdown; variant=gfm",
    "Description-Content-Type: text/plain; charset=latin-1",
    "License-Expression: MIT WITH (a OR b)",
    "License-Expression: MIT WITH Apache-2.0",
    "License-Expression: Apache-2",
    "License-File: ./LICENSE",
    "Requires-Dist: torch==2.4+cu121.*",
    "Requires-Dist: torch==2.4rc1.*",
    "Requires-Dist: torch~=2.post1",
    "Requires-Dist: torch>=2,,<3",
    "Requires-Dist: torch[a b]",
]
REFUSED_BY_PYPI = [
    "Classifier: Environment :: GPU :: NVIDIA CUDA :: 13 :: 13.0",
    "Classifier: Topic :: Kernels",
    "Author-email: Jane Doe jane@example.org",
]
ACCEPTED = [
    "Project-URL: Home, https://example.org/a b",
    "Description-Content-Type: text/markdown; charset=UTF-8; variant=CommonMark",
    "License-Expression: (mit OR LicenseRef-Own) AND Apache-2.0 WITH LLVM-exception",
    "Classifier: Environment :: GPU :: NVIDIA CUDA :: 12",
    'Author-email: "Doe, Jane" <jane@example.org>, other@example.org',
    "Author-email: jane@example.org (Jane Doe)",
]
LICENCE = {"demo-1.0.dist-info/licenses/LICENSE": b""}


def is_valid(field):
    try:
        Metadata.from_email(f"Metadata-Version: 2.4\nName: demo\nVersion: 1.0\n{field}\n")
    except ExceptionGroup:
        return False
    return True


@pytest.mark.parametrize("field", REFUSED_BY_PACKAGING + REFUSED_BY_PYPI + ACCEPTED)
def test_a_field(tmp_path, field):
    assert is_valid(field) == (field not in REFUSED_BY_PACKAGING)
    wheel = make_wheel(tmp_path, LICENCE, metadata=field + "\n")
    assert check(wheel).rules() == (set() if field in ACCEPTED else {"metadata"})


@pytest.mark.parametrize(
    ("version", "field"), [("2.3", "License-Expression: MIT"), ("2.1", "Dynamic: summary")]
)
def test_a_field_that_is_newer_than_its_metadata_is_refused_by_pypi_alone(tmp_path, version, field):
    text = f"Metadata-Version: {version}\nName: demo\nVersion: 1.0\n{field}\n"
    wheel = make_wheel(tmp_path, {"demo-1.0.dist-info/METADATA": text.encode()})
    assert (check(wheel).rules(), check(wheel, "--index", "other").rules()) == ({"metadata"}, set())


def test_versions_are_compared_by_value_and_a_section_may_have_a_comment(tmp_path):
    files = {
        "demo-1.0.0.dist-info/METADATA": b"Metadata-Version: 2.4\nName: demo\nVersion: 1.0\n",
        "demo-1.0.0.dist-info/entry_points.txt": b"[console_scripts] # ours\ndemo = demo:main\n",
    }
    assert check(make_wheel(tmp_path, files, version="1.0.0")).findings() == []


def test_a_name_that_is_not_ascii_must_be_marked(tmp_path):
    wheel = make_wheel(tmp_path, {"demo/é.py": b""})
    assert check(wheel).rules() == set()
    data = wheel.read_bytes()
    wheel.write_bytes(data.replace(b"\x14\x00\x00\x08\x08\x00", b"\x14\x00\x00\x00\x08\x00"))
    assert check(wheel).rules() == {"zip-structure"}


def test_an_sdists_names_may_not_start_with_a_dot(tmp_path):
    text = b"Metadata-Version: 2.4\nName: demo\nVersion: 1.0\n"
    with tarfile.open(tmp_path / "demo-1.0.tar.gz", "w:gz") as archive:
        entry = tarfile.TarInfo("./demo-1.0/PKG-INFO")
        entry.size = len(text)
        archive.addfile(entry, io.BytesIO(text))
    assert (check(tmp_path).rules(), check(tmp_path, "--index", "other").rules()) == (
        {"zip-structure"},
        set(),
    )


def test_every_licence_of_spdx_is_known(tmp_path):
    names = [each["id"] for each in LICENSES.values() if not each["deprecated"]]
    field = f"License-Expression: {' OR '.join(names)}\n"
    assert check(make_wheel(tmp_path, metadata=field)).findings() == []
