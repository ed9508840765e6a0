"""Input past a limit is refused before it is expanded."""

import gzip
import io
import struct
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from olviz import InputError, read_stream

MB = 2**20


def refuse(data, variable, **options):
    """Check the refusal, and that Python and NumPy spent little memory on the way."""
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=variable):
            read_stream(io.BytesIO(data), **options)
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()


@pytest.fixture
def one_mb(monkeypatch):
    monkeypatch.setenv("OLVIZ_MAX_FILE_MB", "1")


def bomb(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, b"1,2\n" * (10 * MB))
    return file.getvalue()


def parquet(table, **options):
    file = io.BytesIO()
    pq.write_table(table, file, compression="zstd", **options)
    return file.getvalue()


@pytest.mark.usefixtures("one_mb")
def test_large_files_and_archive_bombs():
    refuse(b"1,2\n" * MB, "OLVIZ_MAX_FILE_MB")
    refuse(gzip.compress(b"1,2\n" * MB) * 100, "OLVIZ_MAX_FILE_MB")
    refuse(bomb("t.csv"), "OLVIZ_MAX_FILE_MB")
    refuse(bomb("xl/workbook.xml"), "OLVIZ_MAX_FILE_MB")


@pytest.mark.usefixtures("one_mb")
def test_a_zip_that_understates_its_size():
    data = bytearray(bomb("t.csv"))
    struct.pack_into("<I", data, data.rindex(b"PK\1\2") + 24, 100)
    refuse(bytes(data), "OLVIZ_MAX_FILE_MB")


def test_archives_within_archives():
    refuse(gzip.compress(gzip.compress(gzip.compress(b"1,2"))), "within archives")


@pytest.mark.usefixtures("one_mb")
def test_a_sheet_that_repeats_a_long_text_or_has_a_far_cell():
    for cells, variable in [
        ({f"A{k}": "x" * 30_000 for k in range(1, 200)}, "OLVIZ_MAX_FILE_MB"),
        ({"A1": 1, "XFD9": 2}, "OLVIZ_MAX_FEATURES"),
    ]:
        book, file = openpyxl.Workbook(), io.BytesIO()
        for place, value in cells.items():
            book.active[place] = value
        book.save(file)
        refuse(file.getvalue(), variable)


@pytest.mark.usefixtures("one_mb")
def test_parquet_bombs():
    zeros = np.zeros(2_000_001, np.int8)
    refuse(parquet(pa.table({"x": zeros, "y": zeros})), "OLVIZ_MAX_ROWS")
    long = pa.table({"x": ["x" * 10_000] * 1_000, "y": range(1_000)})
    refuse(parquet(long, use_dictionary=False), "OLVIZ_MAX_FILE_MB")
    refuse(parquet(long), "OLVIZ_MAX_FILE_MB")
    deltas = {"x": "DELTA_BYTE_ARRAY"}
    refuse(parquet(long, use_dictionary=False, column_encoding=deltas), "OLVIZ_MAX_FILE_MB")


def test_libsvm_indices():
    refuse(b"1 1:1\n-1 1000000000:1\n", "1,000,000,000 features")
    refuse(b"1 1:1\t1000000000000:1\n", "OLVIZ_MAX_FEATURES")
    refuse(b"1 2000:1\n" * 60_001, "OLVIZ_MAX_CELLS")


def test_wide_rows():
    refuse(b"1," * 2001 + b"1", "OLVIZ_MAX_FEATURES")
    refuse(b"x,y\n" + b"1,2\n" * 400 + b"1," * MB, "OLVIZ_MAX_FEATURES")
    assert read_stream(io.BytesIO(b"1," * 2000 + b"1")).d == 2000


def test_a_far_remark_costs_no_memory_for_the_blanks_before_it():
    data = b"x,y\n" + b"1,2.5\n" * 3000 + b"," * 1990 + b"checked"
    tracemalloc.start()
    try:
        assert read_stream(io.BytesIO(data)).X.shape == (3000, 1)
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()


def test_one_hot_explosions(monkeypatch):
    words = [f"w{k}" for k in range(2_500)]
    data = pd.DataFrame({"w": words, "y": 0.5}).to_csv(index=False).encode()
    refuse(data, "has 2,499 features", kinds={"w": "category"})
    frame = pd.DataFrame({f"c{k}": words[:100] * 20 for k in range(21)} | {"y": 0.5})
    refuse(frame.to_csv(index=False).encode(), "2,079 features")
    monkeypatch.setenv("OLVIZ_MAX_CELLS", "100000")
    refuse(frame.iloc[:, -2:].to_csv(index=False).encode(), "198,000 cells")


def test_the_row_limit_is_exact(monkeypatch):
    monkeypatch.setenv("OLVIZ_MAX_ROWS", "500")
    text = b"Title\r\n\r\nx,y\r\n" + b"1,2.5\r\n\r\n" * 500
    assert read_stream(io.BytesIO(text)).T == 500
    refuse(text + b"1,2", "501 rows")
