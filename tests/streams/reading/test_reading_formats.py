"""Each format, and the real files."""

import datetime
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from olviz import NNPA, InputError, ScInOL1, ScInOL2, read_stream, run
from olviz.streams.reading import ChoiceError, ReadOptions, read_table

FRAME = pd.DataFrame(
    {
        "a.b": [1.234, 0.1 + 0.2, -1e-300],
        "a": [4, 5, 9],
        "day": pd.to_datetime(["2024-01-02", "2024-01-03", "2024-02-01"]),
        "c": ["u", "v", "u"],
        "y": [True, False, True],
    }
)


def zipped(**files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


TEXT = FRAME.to_csv(index=False).encode()
ROWS = [list(FRAME), *FRAME.astype(object).to_numpy().tolist()]
SOURCES = {
    "frame": lambda: FRAME,
    "objects": lambda: FRAME.astype(object),
    "nullable": FRAME.convert_dtypes,
    "arrow": lambda: FRAME.convert_dtypes(dtype_backend="pyarrow"),
    "text file": lambda: io.StringIO(TEXT.decode()),
    "gzip": lambda: io.BytesIO(gzip.compress(TEXT)),
    "zip": lambda: io.BytesIO(zipped(**{"t.csv": TEXT, "__MACOSX/._t.csv": "x"})),
    "zip of two": lambda: io.BytesIO(zipped(README="words " * 99, data=TEXT)),
    "zip with a picture": lambda: io.BytesIO(zipped(**{"t.csv": TEXT, "t.png": b"\0" * 999})),
    "parquet": lambda: io.BytesIO(FRAME.set_axis([7, 3, 5]).to_parquet(row_group_size=2)),
    "plain parquet": lambda: io.BytesIO(FRAME.to_parquet(use_dictionary=False)),
    "xlsx": lambda: io.BytesIO(workbook(notes=[["Read me"]], data=[["Title"], [], *ROWS])),
    "zipped xlsx": lambda: io.BytesIO(zipped(book=workbook(data=ROWS))),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_format_gives_the_same_stream(source):
    stream = read_stream(SOURCES[source]())
    assert stream.feature_names == ("a.b", "a", "c=v")
    expected = [[1.234, 4, 0], [0.1 + 0.2, 5, 1], [-1e-300, 9, 0]]
    # openpyxl writes 16 significant digits.
    np.testing.assert_allclose(stream.X, expected, rtol=1e-15 if "xlsx" in source else 0)
    assert stream.y.tolist() == [1, -1, 1]
    assert "Left out 'day' because it holds dates or times." in stream.notes


def test_paths_and_bad_sources(tmp_path):
    (path := tmp_path / "T.CSV").write_bytes(TEXT)
    assert read_stream(path).digest == read_stream(str(path)).digest
    assert read_stream(path, kinds={"A": "left out"}).feature_names == ("a.b", "c=v")
    for source in (tmp_path / "absent.csv", tmp_path, "a\0b"):
        with pytest.raises(InputError, match="cannot be opened"):
            read_stream(source)
    with pytest.raises(InputError, match="must be a path"):
        read_stream(np.eye(2))
    with pytest.raises(InputError, match="kind must be one of"):
        read_stream(path, kinds={"a": "date"})


def test_sheets_are_listed_even_if_the_chosen_one_is_empty():
    data = workbook(one=ROWS, blank=[], two=[["x", "y"], [1, 2.5]])
    assert read_stream(io.BytesIO(data), sheet="TWO").y.tolist() == [2.5]
    assert read_table(data, ReadOptions(sheet="blank")).sheets == ("one", "blank", "two")
    with pytest.raises(ChoiceError, match="'blank' is empty") as caught:
        read_stream(io.BytesIO(data), sheet="blank")
    assert [change for _, change in caught.value.choices] == [{"sheet": "one"}, {"sheet": "two"}]


def test_merged_headings_under_a_title_beside_a_hidden_sheet():
    rows = [
        ["Sales"],
        [],
        ["a", "sizes", None, "y"],
        [None, "b", "c"],
        [1, 2, 3, 0.5],
        [4, 6, 5, 2],
    ]
    data = workbook(lookup=[["k", "v"], [1, 2], [3, 4]], sales=rows)
    book, file = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
    book["lookup"].sheet_state, book.active = "hidden", 1
    for cells in ("A1:D1", "A3:A4", "B3:C3", "D3:D4"):
        book["sales"].merge_cells(cells)
    book.save(file)
    stream = read_stream(io.BytesIO(file.getvalue()))
    assert (*stream.feature_names, stream.target_name) == ("a", "b", "c", "y")
    assert stream.X.tolist() == [[1, 2, 3], [4, 6, 5]]


def test_the_bins_of_pandas_keep_their_names():
    frame = pd.DataFrame({"x": pd.cut([1, 7, 3], [0, 5, 10]), "y": [0.5, 1, 2]})
    assert read_stream(frame).feature_names == ("x=(5, 10]",)


def test_stored_numbers_and_typed_ones_in_one_sheet():
    rows = [["x", "y"], [1.234, 1.5], ["2,5", 2.5]]
    assert read_stream(io.BytesIO(workbook(s=rows))).X.tolist() == [[1.234], [2.5]]
    rows[2][0] = "1,234"
    with pytest.raises(ChoiceError, match="ambiguous"):
        read_stream(io.BytesIO(workbook(s=rows)))
    rows.append(["1,234.5", 3.5])
    assert read_stream(io.BytesIO(workbook(s=rows))).X.tolist() == [[1.234], [1234], [1234.5]]


@pytest.mark.parametrize("through_parquet", [False, True])
def test_typed_columns(through_parquet):
    frame = pd.DataFrame(
        {
            "zone": pd.Categorical(["10", "9", None, "10"]),
            "lists": [[1], [2], [], [3]],
            "when": [datetime.date(2024, 1, 2)] * 4,
            "n": pd.array([1, 2, 3, None], dtype="Int64"),
            "y": pd.Categorical(["100", "5", "5", "70"]),
        }
    )
    stream = read_stream(io.BytesIO(frame.to_parquet()) if through_parquet else frame)
    assert (stream.feature_names, stream.X.tolist()) == (("zone=10", "n"), [[1, 1], [0, 2]])
    assert (stream.class_names, stream.y.tolist()) == (("5", "100"), [1, -1])


def test_a_frame_with_a_stray_word_and_numbers_for_names():
    frame = pd.DataFrame([[1.5, 2.0], ["oops", 3.5], [2, 4.0]])
    with pytest.raises(ChoiceError, match="Row 2 of column '0' has 'oops'"):
        read_stream(frame)
    assert read_stream(frame, kinds={0: "number"}).X.tolist() == [[1.5], [2]]
    assert read_stream(pd.DataFrame(np.eye(3)), target=0).target_name == "0"


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm(zero_based):
    X, y, file = np.array([[0, 0, 0], [1, 0, 2.5], [2, 0, 0]]), [-1, 1, 1], io.BytesIO()
    dump_svmlight_file(X, y, file, zero_based=zero_based, comment="a note")
    for data in (file.getvalue(), gzip.compress(file.getvalue().replace(b"\n", b"\r\n"))):
        stream = read_stream(io.BytesIO(data))
        assert (stream.X.tolist(), stream.y.tolist(), stream.task) == (X.tolist(), y, "binary")
    with pytest.raises(InputError, match="rising indices"):
        read_stream(io.BytesIO(b"1 3:1 2:1\n"))


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("file", "shape", "task", "scale", "losses"),
    [
        ("bank-additional-full.csv.gz", (41_188, 53), "binary", 6.05e5, [0.2700703, 0.2083905]),
        ("shuttle.csv.gz", (58_000, 9), "multiclass", 7.46, [0.3286656, 0.2724690]),
    ],
)
def test_bank_and_shuttle_give_the_reference_figures(uci, file, shape, task, scale, losses):
    stream = read_stream(uci / file)
    norms = np.linalg.norm(stream.X, axis=0)
    assert (stream.X.shape, stream.task) == (shape, task)
    assert norms.max() / norms[norms > 0].min() == pytest.approx(scale, rel=1e-3)
    means = [run(learner(), stream).losses.mean() for learner in (ScInOL1, ScInOL2)]
    assert means == pytest.approx(losses, abs=5e-8)


def test_concrete_is_the_same_in_both_formats(uci):
    expected = np.loadtxt(uci / "concrete.csv", delimiter=",", skiprows=1)
    for file in ("concrete.csv", "Concrete_Data.xls"):
        stream = read_stream(uci / file)
        np.testing.assert_array_equal(np.column_stack([stream.X, stream.y]), expected)
        trace = run(NNPA(C=1e-5, epsilon=2), stream)
        assert trace.losses.mean() == pytest.approx(7.7022307, abs=5e-8)
        assert np.bincount(trace.record["case"]).tolist() == [137, 505, 388]


def test_bike_day(uci):
    stream = read_stream(uci / "bike_day.csv")
    assert (stream.X.shape, stream.task) == ((731, 13), "regression")
    assert stream.notes[:2] == (
        "Left out 'instant' because it numbers the rows.",
        "Left out 'dteday' because it holds dates or times.",
    )
