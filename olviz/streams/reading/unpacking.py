"""Archives, opened a piece at a time so that none can unpack past the limit."""

import gzip
import io
import zipfile
from copy import copy
from typing import IO

from olviz import limits
from olviz.errors import InputError
from olviz.progress import stop_if_abandoned

MB = 2**20


class Stoppable(io.BytesIO):
    """Bytes for a library to parse. Its work can be stopped whenever it comes for more."""

    def read(self, size: int | None = -1) -> bytes:
        stop_if_abandoned()
        return super().read(size)

    def __next__(self) -> bytes:
        stop_if_abandoned()
        return super().__next__()


def check_bytes(count: int, what: str = "The file") -> None:
    limits.FILE_MB.check(-(-count // MB), what)


def _measure(source: IO[bytes] | gzip.GzipFile, spent: int = 0) -> int:
    """Add the true size to `spent`, keeping nothing, and refuse on passing the limit."""
    while piece := source.read(MB):
        stop_if_abandoned()
        spent += len(piece)
        check_bytes(spent, "The file was unpacked only in part, and already")
    return spent


def gunzip(data: bytes) -> bytes:
    _measure(gzip.GzipFile(fileobj=io.BytesIO(data)))
    return gzip.decompress(data)


def check_members(archive: zipfile.ZipFile, names: list[str]) -> None:
    """Refuse if these files unpack past the limit, whatever size the archive states."""
    spent = 0
    for name in names:
        info = copy(archive.getinfo(name))
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The archive has an unusual compression. Use the file inside it.")
        info.file_size = 2**62  # zipfile would stop at the stated size
        with archive.open(info) as member:
            spent = _measure(member, spent)
