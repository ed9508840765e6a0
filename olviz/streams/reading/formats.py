"""The first stage: tell a file's format from its content, unpack it, and read it into a table."""

import gzip
import io
import re
import zipfile
from copy import copy
from dataclasses import replace
from typing import IO

from olviz.errors import InputError
from olviz.progress import stop_if_abandoned
from olviz.streams.reading import exported
from olviz.streams.reading.excel import read_xls, read_xlsx
from olviz.streams.reading.options import ChoiceError, ReadOptions
from olviz.streams.reading.research_formats import is_libsvm, read_arff, read_libsvm, read_market
from olviz.streams.reading.sizes import MB, check_bytes
from olviz.streams.reading.table import Table, find
from olviz.streams.reading.text import read_delimited
from olviz.streams.reading.wording import quoted

_GZIP, _ZIP, _XLS, _PARQUET = b"\x1f\x8b", (b"PK\3\4", b"PK\5\6"), b"\xd0\xcf\x11\xe0", b"PAR1"
_DATA_FILE = re.compile(r"(?i).*\.(csv|tsv|txt|data?|xlsx?|parquet|gz|arff|mtx)")
_PROSE_FILE = re.compile(r"(?i).*readme.*|.*\.(names|md|pdf)")
_VOWPAL = (
    rb"[-+]?[\d.]+( [^|,;\t\n]*)? \|"  # a label, and perhaps a weight and a tag
    rb"([A-Za-z]\w* [^|\s]|( \d+:[-+\d.]+){2}|.* [A-Za-z]\w*:[-\d.])"  # a namespace, or features
)
_UNREADABLE = {
    rb"MATLAB \d\.\d MAT-file": "a MATLAB .mat file. In MATLAB, save it as CSV with writetable",
    rb"(?i)\s*(\[\s*[\[{]|\{\s*\"|<\?xml|<!doctype|<html|%PDF-)": "JSON, XML, HTML or PDF. "
    "Save the table as CSV",
    _VOWPAL: "Vowpal Wabbit's format (label | name:value …). Save the data as CSV or LIBSVM",
    rb"(?s).{0,100}[\1-\x08]|(.*?[\0-\x08\x0e-\x19]){10}": "not a text, Excel or Parquet file. "
    "Unpack it if it is a tar, bz2, xz or 7z archive, or else save the table as CSV in UTF-8",
}
"""How some files start that would give nonsense as a table, and what to say of each."""


def read_table(data: bytes, options: ReadOptions) -> Table:
    """Read a file's cells."""
    check_bytes(len(data))
    try:
        table = _read(data, options, 0)
    except (InputError, ImportError, MemoryError):
        raise
    except Exception as error:  # on a damaged file, the parsers raise errors of every type
        stop_if_abandoned()  # if the work was stopped, that is the error
        raise InputError(
            f"The file cannot be read: it may be damaged, cut short or locked with a "
            f"password ({str(error)[:200] or type(error).__name__}). Save it again, or as CSV."
        ) from error
    return replace(table, decimal=options.decimal or table.decimal)


def _read(data: bytes, options: ReadOptions, depth: int) -> Table:
    if depth > 2:  # a zip may hold a workbook or a gzipped file
        raise InputError("The file is an archive within archives. Unpack it first.")
    if data.startswith(_GZIP):
        _unpacked_size(gzip.GzipFile(fileobj=io.BytesIO(data)))
        return _read(gzip.decompress(data), options, depth + 1)
    if data.startswith(_ZIP):
        return _read_zip(data, options, depth)
    if data.startswith(_XLS):
        return read_xls(data, options)
    if data.startswith(_PARQUET) and not data[4:5].decode("latin-1").isprintable():
        from olviz.streams.reading.frames import read_parquet  # it loads PyArrow

        return read_parquet(data)
    data, notes = _as_utf8(data, options.encoding)
    table = _read_text(data, options)
    return replace(table, notes=(*notes, *table.notes))


def _as_utf8(data: bytes, encoding: str) -> tuple[bytes, list[str]]:
    """The text in UTF-8 with Unix line ends, and a note if it was not Unicode."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=[encoding] if encoding else ["utf-8", "windows-1252"])
    used = text.original_encoding or "utf-8"
    if encoding and used not in (encoding.lower(), text.detector.sniffed_encoding):
        raise ChoiceError(
            f"The file is not text in {encoding}. Give another encoding, or save it in UTF-8.",
            [("Work out the encoding", {"encoding": ""})],
        )
    data = (text.unicode_markup or "").encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data or (used.startswith("utf") and not text.contains_replacement_characters):
        return data, []
    return data, [f"Read the text as {used}. If letters look wrong, give its encoding."]


def _read_text(data: bytes, options: ReadOptions) -> Table:
    if data.startswith(exported.MARK.encode()):
        line = io.BytesIO(data).readline().rstrip()
        table = read_delimited(data[len(line) :], replace(options, header="yes"))
        return exported.restore(table, line.decode())
    for pattern, words in _UNREADABLE.items():
        if re.match(pattern, data[:1000]) and options.separator != "bar":
            raise InputError(f"This is {words}.")
    if re.match(rb"(?i)\s*%%MatrixMarket", data):
        return read_market(data)
    if re.match(rb"(?i)(\s|%.*+)*+@relation\s", data[:MB]):
        return read_arff(data)
    if not options.separator and is_libsvm(data):
        return read_libsvm(data)
    return read_delimited(data.replace(b"\0", b""), options)


def _read_zip(data: bytes, options: ReadOptions, depth: int) -> Table:
    archive = zipfile.ZipFile(io.BytesIO(data))
    # Folders end in a slash, and the files that an operating system adds start with a point.
    files = [name for name in archive.namelist() if name.rpartition("/")[2][:1] not in ("", ".")]
    if "xl/workbook.xml" in files:
        _check_members(archive, archive.namelist())
        return read_xlsx(data, options)
    if not files or {"mimetype", "[Content_Types].xml"} & set(files):
        raise InputError("The file holds no table that olviz can read. Save it as .xlsx or CSV.")
    if len(files) == 1:
        _check_members(archive, files)
        return _read(archive.read(files[0]), options, depth + 1)

    def likelihood(file: str) -> tuple[bool, bool, int]:
        size = archive.getinfo(file).file_size
        return not _PROSE_FILE.fullmatch(file), bool(_DATA_FILE.fullmatch(file)), size

    file = max(files, key=likelihood)
    if options.sheet:
        file = files[find(options.sheet, files, "file in the archive", "sheet")]
    _check_members(archive, [file])
    table = _read(archive.read(file), replace(options, sheet=""), depth + 1)
    note = f"Read {quoted(file)}, one of {len(files)} files in the archive."
    return replace(table, sheets=tuple(files), sheet=file, notes=(note, *table.notes))


def _check_members(archive: zipfile.ZipFile, names: list[str]) -> None:
    """Refuse if these files unpack past the limit, whatever size the archive states."""
    size = 0
    for name in names:
        info = copy(archive.getinfo(name))
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The archive has an unusual compression. Use the file inside it.")
        info.file_size = 2**62  # zipfile would stop at the stated size
        with archive.open(info) as member:
            size = _unpacked_size(member, size)


def _unpacked_size(source: IO[bytes] | gzip.GzipFile, size: int = 0) -> int:
    """Add a packed file's true size to `size`, keeping nothing, and refuse on passing the limit."""
    while piece := source.read(MB):
        stop_if_abandoned()
        size += len(piece)
        check_bytes(size, "The file was unpacked only in part, and already")
    return size
