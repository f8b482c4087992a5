"""Inputs that are made to cost a reader far more than their size. The tests use them too."""

import gzip
import io
import struct
import subprocess
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

DT_NEEDED, DT_HASH, DT_STRTAB, DT_SYMTAB, DT_RUNPATH = 1, 4, 5, 6, 29
DT_VERDEF, DT_VERDEFNUM, DT_VERNEED, DT_VERNEEDNUM = range(0x6FFFFFFC, 0x70000000)
SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB = 1, 2, 3
LONG_NAME = b"\0" + b"a" * 500_000 + b"\0"


def elf(
    dynamic: Sequence[tuple[int, int | bytes]] = (),
    strings: bytes = b"\0",
    sections: Sequence[tuple[str, int, bytes]] = (),
    loads: int = 1,
    machine: int = 62,
) -> bytes:
    """A library that is loaded whole at address 0. A dynamic value in bytes is a table to point at."""
    data = bytearray(64 + 56 * (loads + 2))

    def place(table: bytes) -> int:
        data.extend(table)
        return len(data) - len(table)

    entries = [(DT_STRTAB, strings), *dynamic, (0, 0)]
    values = [(tag, place(value) if isinstance(value, bytes) else value) for tag, value in entries]
    table = place(b"".join(struct.pack("<QQ", *entry) for entry in values))
    names = b"\0" + b"".join(name.encode() + b"\0" for name, _, _ in sections)
    headers = [bytes(64)] + [
        struct.pack("<IIQQQQI20x", names.find(name.encode() + b"\0"), kind, 0, 0, place(body), len(body), 2)
        for name, kind, body in [("", SHT_STRTAB, names), *sections]
    ]
    start = place(b"".join(headers)) if sections else 0
    segment = struct.Struct("<IIQQQQQQ")
    head = (
        struct.pack("<16sHHIQQQ", b"\x7fELF\2\1\1", 3, machine, 1, 0, 64, start)
        + struct.pack("<IHHHHHH", 0, 64, 56, loads + 2, 64, len(headers) if sections else 0, bool(sections))
        + segment.pack(1, 4, 0, 0, 0, len(data), len(data), 1) * loads
        + segment.pack(2, 4, table, table, table, 16 * len(values), 16 * len(values), 1)
        + segment.pack(0x6474E551, 6, 0, 0, 0, 0, 0, 1)
    )
    return head + data[len(head) :]


def fat_entry(payload: bytes, arch: int = 90, kind: int = 2, unpacked: int = 0) -> bytes:
    """Kind 1 is PTX and 2 a cubin. With `unpacked`, the payload is in zstd."""
    sizes = struct.pack("<HHIQII", kind, 0x101, 64, len(payload), len(payload), 0)
    return sizes + struct.pack("<HHIQQQQ", 0, 8, arch, 0, 0x8000 * bool(unpacked), 0, unpacked) + payload


def with_gpu_code(containers: Iterable[bytes]) -> bytes:
    code = b"".join(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(each)) + each for each in containers)
    return elf(sections=[(".nv_fatbin", SHT_PROGBITS, code)])


def kernels_of_one_name() -> bytes:
    symbols = struct.pack("<IBBHQQ", 1, 0x12, 0x10, 1, 0, 0) * 40_000
    cubin = elf(sections=[(".strtab", SHT_STRTAB, LONG_NAME), (".symtab", SHT_SYMTAB, symbols)], machine=190)
    return with_gpu_code([fat_entry(cubin)])


def many_small_bombs() -> bytes:
    packed = subprocess.run(["zstd", "-c"], input=bytes(60 << 20), capture_output=True, check=True).stdout
    return with_gpu_code([fat_entry(packed, kind=1, unpacked=60 << 20)] * 500)


def symbols_of_one_name() -> bytes:
    count = 2900
    symbols = struct.pack("<IBBHQQ", 1, 0x12, 0, 0, 0, 0) * count
    return elf([(DT_SYMTAB, symbols), (DT_HASH, struct.pack("<II", 0, count))], LONG_NAME)


def version_definitions_of_one_name() -> bytes:
    names = struct.pack("<II", 1, 8) * 4000 + struct.pack("<II", 1, 0)
    definition = struct.pack("<HHHHIII", 1, 0, 2, 4001, 0, 20, 0) + names
    return elf([(DT_VERDEF, definition), (DT_VERDEFNUM, 1)], LONG_NAME)


def wheel(members: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return stream.getvalue()


def wheel_claiming_members(count: int) -> bytes:
    """Only the end records: the count alone must end the reading."""
    wide = struct.pack("<IQHHIIQQQQ", 0x06064B50, 44, 45, 45, 0, 0, count, count, 0, 0)
    locator = struct.pack("<IIQI", 0x07064B50, 0, 0, 1)
    return wide + locator + struct.pack("<IIHHIIH", 0x06054B50, 0, 0xFFFF, 0xFFFF, 0, 0, 0)


def sdist_of_empty_files(count: int) -> bytes:
    headers = b"".join(tarfile.TarInfo(f"demo-1.0/{number}").tobuf() for number in range(1000))
    return gzip.compress(headers) * (count // 1000) + gzip.compress(bytes(1024))


def recipe(text: str, cores: int = 1, defaults: str = "") -> bytes:
    tags = ", ".join(f"c{number}: {{}}" for number in range(cores))
    shared = f'command: make, outputs: a.so, dest: "{{tag}}", {defaults}'
    return f"version: 1\n{text}\ndefaults: {{{shared}}}\ncores: {{{tags}}}\n".encode()


def items(form: str, count: int) -> str:
    return "[" + ",".join(form % number if "%" in form else form for number in range(count)) + "]"


def doubling_aliases(count: int) -> str:
    return "x-0: &a0 [x, x]\n" + "".join(f"x-{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(count))


@dataclass
class Hostile:
    file: str
    words: str  # Of the refusal.
    content: Callable[[], bytes]

    def arguments(self, folder: Path) -> list[str]:
        """Writes the file, and gives the arguments with which relctl reads it."""
        path = folder / self.file
        path.write_bytes(self.content())
        return (
            ["plan", "--recipe", str(path)] if self.file == RECIPE else ["check", "--index=other", str(path)]
        )


WHEEL, SDIST = "demo-1.0-py3-none-any.whl", "demo-1.0.tar.gz"
LIBRARY, RECIPE = "libdemo.so", "release.yaml"
INFO = "demo-1.0.dist-info"
PYTHONS = "python: [3.10, 3.11, 3.12, 3.13]"

HOSTILE = {
    "a wheel that claims 1,000,001 members": Hostile(
        WHEEL, "1000000 members", lambda: wheel_claiming_members(1_000_001)
    ),
    "an sdist of 1,001,000 members": Hostile(
        SDIST, "1000000 members", lambda: sdist_of_empty_files(1_001_000)
    ),
    "a library of 400 MiB of zeros": Hostile(
        WHEEL, "200 times", lambda: wheel([("demo/lib.so", b"\x7fELF" + bytes(400 << 20))])
    ),
    "METADATA of 17 MiB": Hostile(
        WHEEL, "limit of 16 MiB", lambda: wheel([(f"{INFO}/METADATA", bytes(17 << 20))])
    ),
    "METADATA of a million fields": Hostile(
        WHEEL, "100000 fields", lambda: wheel([(f"{INFO}/METADATA", b"Dynamic: x\n" * 1_000_000)])
    ),
    "40 metadata files of 15 MiB": Hostile(
        WHEEL,
        "limit of 192 MiB",
        lambda: wheel((f"{number}/PKG-INFO", bytes(15 << 20)) for number in range(40)),
    ),
    "9,000 segments": Hostile(LIBRARY, "128 segments", lambda: elf(loads=9000)),
    "needed libraries of one long name": Hostile(
        LIBRARY, "names overlap", lambda: elf([(DT_NEEDED, 1)] * 2000, LONG_NAME)
    ),
    "symbols of one long name": Hostile(LIBRARY, "names overlap", symbols_of_one_name),
    "versions of one long name": Hostile(LIBRARY, "names overlap", version_definitions_of_one_name),
    "a search path of 100,000 folders": Hostile(
        LIBRARY,
        "1000 folders",
        lambda: elf(
            [(DT_RUNPATH, 12), *[(DT_NEEDED, 1)] * 200], b"\0libdemo.so\0" + b"$ORIGIN/a:" * 10**5 + b"\0"
        ),
    ),
    "kernels of one long name": Hostile(LIBRARY, "names overlap", kernels_of_one_name),
    "500 GPU images of 60 MiB of zeros": Hostile(LIBRARY, "1000 times", many_small_bombs),
    "a GPU container of 9,000 entries": Hostile(
        LIBRARY,
        "256 entries",
        lambda: with_gpu_code([b"".join(fat_entry(b".entry k%d(" % n, n, kind=1) for n in range(9000))]),
    ),
    "9,000 GPU containers that all differ": Hostile(
        LIBRARY, "1000 sets", lambda: with_gpu_code(fat_entry(b".entry k(", n, kind=1) for n in range(9000))
    ),
    "a recipe of 300 kB": Hostile(RECIPE, "larger than 256 KiB", lambda: recipe("#" * 300_000)),
    "lists nested 100,000 deep": Hostile(
        RECIPE, "nested", lambda: recipe("x-a: " + "[" * 10**5 + "]" * 10**5)
    ),
    "aliases that double 28 times": Hostile(RECIPE, "aliases", lambda: recipe(doubling_aliases(28))),
    "anchors nested around one large value": Hostile(
        RECIPE, "aliases", lambda: recipe("x-a: " + "&a [" * 30 + items("a", 100_000) + "]" * 30)
    ),
    "one key 20,000 times on a line": Hostile(
        RECIPE, "repeated key", lambda: recipe("x-a: {" + "a: 1, " * 20_000 + "}")
    ),
    "80,000 unknown placeholders": Hostile(
        RECIPE, "unknown placeholder", lambda: recipe("", 8, f'vendor: "{"{a}" * 80_000}"')
    ),
    "large defaults for 1,024 builds": Hostile(
        RECIPE, "64 MiB", lambda: recipe("", 256, f"{PYTHONS}, external: {items('a', 50_000)}")
    ),
    "20,000 Pythons for the wheel": Hostile(
        RECIPE, "1024 wheels", lambda: recipe(f"wheel: {{python: {items('3.1%d', 20_000)}}}", 256)
    ),
    "50,000 promised GPUs": Hostile(
        RECIPE, "256 GPUs", lambda: recipe(f"support: {{gpus: '{'T4,' * 50_000}'}}", 256, "cuda: '13.0'")
    ),
    "5,000 toolkits of 30,000 archs": Hostile(
        RECIPE,
        "256 archs",
        lambda: recipe(
            f"tables: {{toolkits: [{{cuda: 14.0, adds: {'90 ' * 30_000}}}, {items('{cuda: 15.%d}', 5000)[1:]}}}"
        ),
    ),
}
