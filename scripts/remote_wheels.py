"""Reads parts of the wheels on an index, without downloading them."""

from __future__ import annotations

import io
import re
import textwrap
import urllib.parse
import zipfile
from collections.abc import Iterable
from typing import Any

import urllib3

WEB = urllib3.PoolManager(maxsize=8, retries=urllib3.Retry(6, backoff_factor=1))


class RemoteFile(io.RawIOBase):
    def __init__(self, url: str) -> None:
        self.url, self.place = url, 0
        self.size = int(WEB.request("HEAD", url).headers["Content-Length"])

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self.place = offset + (0, self.place, self.size)[whence]
        return self.place

    def readinto(self, buffer: Any) -> int:
        end = min(self.place + len(buffer), self.size)
        if end <= self.place:
            return 0
        answer = WEB.request("GET", self.url, headers={"Range": f"bytes={self.place}-{end - 1}"})
        if answer.status != 206:
            raise OSError("the index does not serve parts of files")
        count = len(answer.data)
        buffer[:count] = answer.data
        self.place += count
        return count


def open_wheel(url: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BufferedReader(RemoteFile(url), 1 << 20))


def linux_wheels(index: str, project: str) -> dict[str, str]:
    """The address of each that is not yanked, by its file name."""
    page = f"{index.rstrip('/')}/{project}/"
    links = re.findall(r'<a href="([^"#]+linux[^"#/]+\.whl)([^>]*)>', WEB.request("GET", page).data.decode())
    return {
        link.rpartition("/")[2]: urllib.parse.urljoin(page, link)
        for link, attributes in links
        if "data-yanked" not in attributes
    }


def wrapped(words: Iterable[str], indent: int) -> str:
    margin = " " * indent
    return textwrap.fill(
        " ".join(sorted(words)),
        120,
        initial_indent=margin,
        subsequent_indent=margin,
        break_on_hyphens=False,
        break_long_words=False,
    )
