"""Makes, reads and installs small libraries, wheels and sdists."""

import base64
import email
import hashlib
import io
import json
import os
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

from support import (
    DATA,
    PLATFORM,
    run,
    write,
)


def members(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def record_hash(content, algorithm="sha256"):
    digest = hashlib.new(algorithm, content).digest()
    return f"{algorithm}={base64.urlsafe_b64encode(digest).rstrip(b'=').decode()}"


def make_wheel(folder, files=None, platform=PLATFORM, name="demo", version="1.0", metadata="", edit=None):
    """`edit` changes the members after RECORD has been written."""
    info = f"{name}-{version}.dist-info"
    contents = {
        "demo/__init__.py": b"",
        f"{info}/METADATA": f"Metadata-Version: 2.4\nName: {name}\nVersion: {version}\n{metadata}".encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-{platform}\n".encode(),
        **{
            path: data.read_bytes() if isinstance(data, Path) else data
            for path, data in (files or {}).items()
        },
    }
    rows = "".join(
        f'"{path.replace('"', '""')}",{record_hash(data)},{len(data)}\n' for path, data in contents.items()
    )
    contents[f"{info}/RECORD"] = f"{rows}{info}/RECORD,,\n".encode()
    if edit:
        edit(contents)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}-{version}-py3-none-{platform}.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in contents.items():
            # A fixed date, so that a wheel that is made twice has the same bytes.
            entry = zipfile.ZipInfo(member, (2020, 1, 1, 0, 0, 0))
            entry.external_attr = 0o600 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def variant_json(label, **features):
    provider = {
        "requires": ["nvidia-variant-provider>=0.0.1,<1"],
        "plugin-api": "nvidia_variant_provider.plugin:NvidiaVariantPlugin",
    }

    return {
        "$schema": "https://variants-schema.wheelnext.dev/peps/850/v0.2.0.json",
        "default-priorities": {"namespace": ["nvidia"]},
        "providers": {"nvidia": provider},
        "variants": {label: {"nvidia": features} if features else {}},
    }


def make_variant(folder, label, files, metadata="", **features):
    described = {"demo-1.0.dist-info/variant.json": json.dumps(variant_json(label, **features)).encode()}
    wheel = make_wheel(folder, {**described, **files}, metadata=metadata)
    return wheel.rename(wheel.with_stem(f"{wheel.stem}-{label}"))


def make_sdist(folder, files, name="demo-1.0"):
    path = folder / f"{name}.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        for member, data in {
            "PKG-INFO": b"Metadata-Version: 2.4\nName: demo\nVersion: 1.0\nLicense-File: LICENSE\n",
            **files,
        }.items():
            info = tarfile.TarInfo(f"{name}/{member}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return path


def make_library(path, source="int answer(void) { return 42; }", flags=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    language = "c++" if "::" in source else "c"

    compiler = "g++" if language == "c++" else "gcc"
    run(
        compiler,
        "-shared",
        "-fPIC",
        "-s",
        f"-x{language}",
        "-",
        "-xnone",
        "-o",
        path,
        f"-Wl,-soname,{path.name}",
        *flags,
        input=source,
    )
    # The environment's compiler adds a search path of its own.
    wanted = [flag.removeprefix("-Wl,-rpath,") for flag in map(str, flags) if flag.startswith("-Wl,-rpath,")]
    run(
        "patchelf",
        *(["--force-rpath", "--set-rpath", ":".join(wanted)] if wanted else ["--remove-rpath"]),
        path,
    )
    return path


def library_needing(folder, soname, version=None, symbol="needed", flags=()):
    """A library that calls `symbol` of another, which is left in folder/outside."""
    write(folder, {"versions.map": f"{version} {{ global: {symbol}; }};"})
    versioned = [f"-Wl,--version-script={folder}/versions.map"] if version else []
    other = make_library(
        folder / "outside" / soname, f"int {symbol}(void) {{ return 7; }}", ["-nostdlib", *versioned]
    )
    source = f"int {symbol}(void); int answer(void) {{ return {symbol}(); }}"
    return make_library(folder / "libuser.so", source, ["-nostdlib", other, *flags])


def install(wheel, folder):
    run(
        "uv",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--python",
        shutil.which("python"),
        "--target",
        folder,
        wheel,
    )
    return folder


def python_in(site, code, **variables):
    return run("python", "-c", code, env={**os.environ, "PYTHONPATH": str(site), **variables}).strip()


def metadata_of(wheel):
    return next(
        email.message_from_bytes(data) for name, data in members(wheel).items() if name.endswith("/METADATA")
    )


def dll_of(library, folder):
    """A Windows DLL with the library's GPU code, as binutils links one."""
    run("objcopy", "-O", "binary", "--only-section=.nv_fatbin", library, folder / "code")
    section = "--rename-section=.data=.nv_fatb,alloc,load,readonly,data,contents"
    run("objcopy", "-I", "binary", "-O", "pei-x86-64", section, folder / "code", folder / "core.dll")
    return (folder / "core.dll").read_bytes()


def concatenated_library(folder):
    """A library from the newest nvcc, which only NVIDIA's own wheels have."""
    parts = [f"nvidia-{name}==13.5.*" for name in ("cuda-nvcc", "nvvm", "cuda-crt", "cuda-runtime")]
    run(
        "uv", "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", folder, *parts
    )
    targets = [f"-gencode=arch=compute_{each},code=sm_{each}" for each in ("80", "90", "100", "120", "120a")]
    home = folder / "nvidia/cu13"
    flags = [
        "--concat",
        "-shared",
        "-Xcompiler=-fPIC",
        "-DUNIT=0",
        f"-L{home}/lib",
        "-gencode=arch=compute_90,code=compute_90",
    ]
    run(home / "bin/nvcc", *flags, *targets, DATA / "probe.cu", "-o", folder / "libprobe.so")
    return folder / "libprobe.so"
