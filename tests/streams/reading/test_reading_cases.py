"""Files that look like something that they are not, and the options that settle a doubt."""

import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from olviz import InputError, complete, read_stream
from olviz.streams.reading import ChoiceError
from olviz.streams.reading.matrix import matrix_from
from olviz.streams.reading.options import MatrixOptions
from olviz.streams.reading.sources import spelt
from tests.streams.reading.test_reading_matrices import dense

CASES = Path(__file__).parent / "cases"
NAN = np.nan
RATINGS = [[5, 3, NAN], [4, NAN, 1], [NAN, 2, 5]]
LIST = pd.read_csv(CASES / "ratings_anime.csv")


def known(source, **options):
    """The matrix that `complete` starts from, with NaN where it is unknown."""
    return dense(matrix_from(source, MatrixOptions(**spelt(**options))))


def text(content):
    return io.StringIO(content)


@pytest.mark.parametrize("name", ["ratings_anime", "rating_in_middle", "list_with_index"])
def test_a_list_is_the_same_as_a_path_and_as_a_dataframe(name):
    path = CASES / f"{name}.csv"
    for source in (path, pd.read_csv(path), pd.read_csv(path).set_axis([9, 3, 4, 7, 1, 0])):
        np.testing.assert_array_equal(known(source), RATINGS)
        result = complete(source, rank=1, passes=1)
        assert result.row_names == ["101", "102", "103"]
        assert "rows from 'user_id'" in " ".join(result.notes)


@pytest.mark.parametrize(
    "frame",
    [
        LIST.set_index("user_id"),
        LIST.set_index(["user_id", "anime_id"]),
        LIST.rename(columns={"rating": "watched"}),
        LIST.set_axis(list("abc"), axis=1),
        LIST.assign(episodes=12, day=3),
        LIST.astype({"user_id": "category", "anime_id": str}),
        LIST.pivot(index="user_id", columns="anime_id", values="rating"),
        LIST.pivot(index="anime_id", columns="user_id", values="rating").T.rename_axis("fan_id"),
    ],
)
def test_other_shapes_of_the_same_ratings(frame):
    named_index = frame.index.names != [None]
    np.testing.assert_array_equal(known(frame), RATINGS)
    np.testing.assert_array_equal(known(text(frame.to_csv(index=named_index))), RATINGS)


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "list_day_numbers.txt").read_text(),
        LIST.set_axis(list("abc"), axis=1).to_csv(),
        LIST.to_csv(header=False),
        LIST.rename(columns={"rating": "hours"}).assign(episodes=12).to_csv(index=False),
        LIST.assign(genre_id=7).to_csv(index=False),
    ],
)
def test_a_doubt_is_a_question_whose_answers_all_work(content):
    with pytest.raises(ChoiceError, match="may be a list") as caught:
        known(text(content))
    answers = [
        matrix_from(text(content), replace(MatrixOptions(), **changes))
        for _, changes in caught.value.choices
    ]
    np.testing.assert_array_equal(dense(answers[0]), RATINGS)
    assert answers[-1].shape[0] == 6


def test_large_ids_that_never_repeat_are_not_taken_as_ratings():
    with pytest.raises(ChoiceError, match="may be a list"):
        known(text("196 242 3\n186 302 3\n22 377 1\n244 51 2\n"))


def test_the_layout_and_the_three_columns_can_be_given():
    path = CASES / "list_day_numbers.txt"
    np.testing.assert_array_equal(known(path, layout="list"), RATINGS)
    assert known(path, layout="grid").shape == (6, 4)
    assert known(path, rating="column 4")[0, 0] == 10
    np.testing.assert_array_equal(known(LIST, user="anime_id").T, RATINGS)
    np.testing.assert_array_equal(known(LIST.to_numpy()[:, ::-1], user=2, item=1), RATINGS)
    assert known(LIST.to_numpy()).shape == (6, 3)
    for options, words in [
        ({"user": "who"}, "no column named 'who'"),
        ({"user": "rating", "item": "rating"}, "three different"),
        ({"layout": "wide"}, "must be one of"),
    ]:
        with pytest.raises(InputError, match=words):
            known(LIST, **options)


def test_a_dataframe_grid_keeps_its_names_and_has_no_limit_on_its_width():
    result = complete(pd.DataFrame(np.eye(2, 2100) > 0), rank=1, passes=1)
    assert (result.row_names, result.column_names[-1]) == (["0", "1"], "2099")
    assert result.filled()[1, :3].tolist() == [0, 1, 0]


@pytest.mark.parametrize("separator", [";", "\t", "|", " "])
def test_decimal_commas_are_not_separators(separator):
    content = (CASES / "decimal_commas.csv").read_text().replace(";", separator)
    expected = [[4.5, 3.5, NAN], [2.5, NAN, 1.5], [NAN, 4.5, 0.5]]
    np.testing.assert_array_equal(known(text(content)), expected)


def test_movielens_colons():
    grid = known(CASES / "colons.dat")
    assert (grid.shape, grid[0].tolist()) == ((6, 4), [3, 5, 5, 5])


def test_matrix_market():
    np.testing.assert_array_equal(
        known(CASES / "ratings.mtx"), [[5, 3, 4], [4, NAN, 1], [2, 5, NAN]]
    )
    R = np.array([[0, 0, 2.5], [0, 0, 0], [2.5, 0, 1]])
    for given, expected in [(R, R), (sparse.coo_array(R), np.where(R > 0, R, NAN))]:
        scipy.io.mmwrite(file := io.BytesIO(), given)
        np.testing.assert_array_equal(known(io.BytesIO(file.getvalue())), expected)
    with pytest.raises(InputError, match="no target"):
        read_stream(CASES / "ratings.mtx")


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("real general\n2 2 3\n1 1 5", "cannot be read"),
        ("real general\n2 2 1\n3 1 5", "cannot be read"),
        ("real general\n2 2 1\n1 1 x", "cannot be read"),
        ("complex general\n2 2 1\n1 1 5 1", "complex"),
        ("real general\n9000000000 2 1\n1 1 5", "OLVIZ_MAX_ROWS"),
    ],
)
def test_a_bad_matrix_market_file(rest, words):
    with pytest.raises(InputError, match=words):
        known(text(f"%%MatrixMarket matrix coordinate {rest}"))


def test_long_ids_stay_apart():
    frame = pd.read_parquet(CASES / "long_ids.parquet")
    users = [str(user) for user in frame.iloc[:, 0].unique()]
    for source in (CASES / "long_ids.parquet", frame, text(frame.to_csv(index=False))):
        result = complete(source, rank=1, passes=1)
        assert (result.row_names, len(result.column_names)) == (users, 3)
    kinds = {frame.columns[0]: "category", frame.columns[1]: "left out"}
    assert read_stream(frame, task="regression", kinds=kinds).d == 3


def test_arff():
    longest_cell = csv.field_size_limit()
    plants, seeds = (read_stream(CASES / f"{n}.arff") for n in ("age_as_category", "commented"))
    assert (plants.d, plants.feature_names[:2], plants.X[0, 0]) == (13, ("age", "f0=yes"), 20)
    assert (seeds.X.shape, seeds.class_names) == ((6, 2), ("corn", "oat", "rye"))
    assert csv.field_size_limit() == longest_cell


ARFF = """@RELATION r
  @attribute 'x' real
@attribute 'the town' {Köln, 'New York'}
@attribute y {1,20}
@data
1.5,Köln,1
% a comment

2.5, 'New York', 20
?,Köln,1
"""


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_arff_with_quotes_accents_and_gaps(end):
    stream = read_stream(io.BytesIO(ARFF.replace("\n", end).encode()))
    assert stream.feature_names == ("x", "the town=New York")
    assert (stream.X.tolist(), stream.class_names) == ([[1.5, 0], [2.5, 1]], ("1", "20"))
    assert "(the first is row 10)" in stream.notes[0]


def test_arff_with_escapes_and_a_comment_after_a_row():
    content = ARFF.replace("New York", r"St John\'s, NL %").replace(" 20\n", " 20 % checked\n")
    stream = read_stream(text(content))
    assert stream.feature_names == ("x", "the town=St John's, NL %")
    assert stream.class_names == ("1", "20")


def test_arff_with_a_string_attribute():
    stream = read_stream(text(ARFF.replace("{Köln, 'New York'}", "string")))
    assert stream.feature_names == ("x", "the town=New York")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (ARFF + "1,Köln", "Row 11 of this ARFF file has 2 values, but there are 3"),
        (ARFF + "{0 1, 2 20}", "sparse rows"),
        (ARFF.partition("@data")[0], "no @data"),
        ((CASES / "small.mat").read_bytes(), "MATLAB.*save it as CSV"),
        ((CASES / "clicks.vw").read_bytes(), "Vowpal Wabbit"),
        ("1 2.0 'tag |words good film\n-1 |words bad film\n", "Vowpal Wabbit"),
        ("1 | 3:0.5 7:1\n-1 | 2:1 3:4\n", "Vowpal Wabbit"),
        (b"A header of text. " * 10 + bytes(range(1, 200)), "not a text"),
    ],
    ids=lambda value: value if len(value) < 30 else "file",
)
def test_what_cannot_be_read_is_named(content, words):
    with pytest.raises(InputError, match=words):
        read_stream(io.BytesIO(content if isinstance(content, bytes) else content.encode()))


def test_a_table_with_bars_and_times_is_not_vowpal_wabbit():
    assert read_stream(text("1 | 12:30 | 2.5\n5 | 13:45 | 3.5\n")).X.tolist() == [[1], [5]]


def test_NA_can_be_a_label():
    path, kinds = CASES / "region_na.csv", {"region": "category"}
    assert "Took 'NA' in 'region' as missing" in " ".join(read_stream(path, kinds=kinds).notes)
    for nothing in ([], "blank", [-200]):
        stream = read_stream(path, kinds=kinds, missing_values=nothing)
        assert (stream.T, stream.feature_names[:2]) == (6, ("region=EU", "region=NA"))


@pytest.mark.parametrize("values", [[-200], -200.0, "−200", "-200,0; n.d.", ["-200", "x"]])
def test_a_number_can_mean_missing(values):
    frame = pd.read_csv(CASES / "air.csv", sep=";", decimal=",").iloc[:8, 2:5]
    for source in (CASES / "air.csv", frame, frame.astype(str)):
        stream = read_stream(source, missing_values=values)
        assert stream.X[:, 0].tolist() == [2, 2.1, 2.2, 2.4, 2.5, 2.6, 2.7]
        assert "(1 cell)" in " ".join(stream.notes)


def test_a_word_can_mean_missing_in_a_categorical_column():
    frame = pd.DataFrame({"c": pd.Categorical(["a", "Unknown", "b"]), "y": [1.5, 2, 3]})
    assert read_stream(frame, missing_values=["unknown"]).y.tolist() == [1.5, 3]


def test_0_can_mean_unknown_in_a_matrix_and_still_be_an_id():
    np.testing.assert_array_equal(known(np.nan_to_num(RATINGS), missing_values=0), RATINGS)
    grid = known(text("user,item,rating\n0,0,4\n0,1,0\n1,1,2\n"), missing_values=[0])
    np.testing.assert_array_equal(grid, [[4, NAN], [NAN, 2]])


def test_a_numbered_label_is_not_a_number_with_a_unit():
    stream = read_stream(CASES / "one_numbered_label.csv")
    assert stream.feature_names == ("hours",)
    assert "'team' because it has the same text" in stream.notes[0]
    mixed = read_stream(text("c,y\n1. Blue,0.5\n2. Blue,1.5\n1. Blue,2\n"))
    assert mixed.feature_names == ("c=2. Blue",)


@pytest.mark.parametrize(
    ("call", "content", "told"),
    [
        (
            read_stream,
            "Title\na;b\n1;2\nx;3\n4;5\n",
            "semicolons: 3 rows of 2 .*Skipped 1 row above",
        ),
        (read_stream, "a,b\n1,2\n3,4,5\n6,7\n", "separated by commas"),
        (known, "user\titem\trating\nx\ta\t-1\n", "tabs.*values from 'rating'"),
        (known, "a,b\n1,-2\n3,4\n", "commas.*a grid of 2 columns"),
        (known, "ab\ncd\n", "no separator was found"),
    ],
)
def test_an_error_says_how_the_file_was_read(call, content, told):
    with pytest.raises(InputError, match=f"How it was read: .*{told}"):
        call(text(content))


def test_a_result_says_how_the_file_was_read():
    assert "semicolons: 8 rows of 5 columns" in " ".join(read_stream(CASES / "air.csv").notes)
    assert "separated by ::" in matrix_from(CASES / "colons.dat").notes[0]
