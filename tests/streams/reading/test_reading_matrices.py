"""Matrices from files: grids with blanks, and lists of user, item, rating."""

import io

import numpy as np
import pandas as pd
import pytest

from olviz import InputError
from olviz.streams.reading import ChoiceError, ReadOptions, read_table
from olviz.streams.reading.matrix import build_matrix, matrix_from
from olviz.streams.reading.options import MatrixOptions

NAN = np.nan
GRID = [[5, NAN, 1.5], [NAN, 2, 0], [4, 3, NAN]]


def read(text, layout="", **options):
    data = text.encode() if isinstance(text, str) else text
    table = read_table(data, ReadOptions(**options))
    return build_matrix(table, MatrixOptions(layout=layout, **options))


def dense(matrix):
    grid = np.full(matrix.shape, NAN)
    grid[matrix.rows, matrix.columns] = matrix.values
    return grid


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("5,,1.5\n,2,0\n4,3,\n", "123", "123"),
        ("5\tNA\t1.5\n?\t2\t0\n4\t3\t-\n", "123", "123"),
        ("a;b;c\n5;;1,5\n;2;0\n4;3;\n", "123", "abc"),
        ("user,a,b,c\nx,5,,1.5\ny,,2,0\nz,4,3,\n", "xyz", "abc"),
        (",a,b,c\n7,5,,1.5\n8,,2,0\n9,4,3,\n", "789", "abc"),
        ("userId,4,5,6\n7,5,,1.5\n8,,2,0\n9,4,3,\n", "789", "456"),
        (",4,5,6\n7,5,,1.5\n8,,2,0\n9,4,3,\n", "789", "456"),
        (",4,5,6\nx,5,,1.5\ny,,2,0\nz,4,3,\n", "xyz", "456"),
        ("x,5,,1.5\ny,,2,0\nz,4,3,\n", "xyz", "123"),
        ("a,b,c,who,remark\n5,,1.5,x,ok\n,2,0,y,ok\n4,3,,z,ok\n", "xyz", "abc"),
        ("user,a,b,c\n,-,-,-\nx,5,,1.5\ny,,2,0\n\nz,4,3,\n", "xyz", "abc"),
        ("user,item,rating\nx,a,5\ny,b,2\nx,c,1.5\ny,c,0\nz,a,4\nz,b,3\n", "xyz", "abc"),
        ("user,item,rating\n,,-\nx,a,5\ny,b,2\nx,c,1.5\ny,c,0\nz,a,4\nz,b,3\n", "xyz", "abc"),
        ("rating,movieId,userId\n5,4,7\n2,5,8\n1.5,6,7.0\n0,6,8\n4,4,9\n3,5,9\n", "789", "456"),
        ("7 4 5\n8 5 2\n7 6 1.5\n8 6 0\n9 4 4\n9 5 3\n", "789", "456"),
        ("7\t4\t5\t881250949\n8\t5\t2\t881250949\n7\t6\t1.5\t881250949\n8\t6\t0\t881250949\n"
         "9\t4\t4\t881250949\n9\t5\t3\t881250949\n", "789", "456"),
    ],
)  # fmt: skip
def test_every_form_gives_the_same_matrix(text, rows, columns):
    matrix = read(text)
    np.testing.assert_array_equal(dense(matrix), GRID)
    assert (matrix.names(0), matrix.names(1)) == (list(rows), list(columns))


def test_excel_parquet_and_dataframes():
    frame = pd.DataFrame(GRID, index=list("xyz"), columns=list("abc"))
    long = (
        frame.rename_axis("user").reset_index().melt("user", var_name="item", value_name="rating")
    )
    workbook = io.BytesIO()
    frame.to_excel(workbook)
    found = [read(workbook.getvalue()), read(long.to_parquet()), matrix_from(long)]
    for matrix in (*found, matrix_from(frame), matrix_from(frame.astype("Float64"))):
        np.testing.assert_array_equal(dense(matrix), GRID)
        assert (matrix.names(0), matrix.names(1)) == (list("xyz"), list("abc"))


@pytest.mark.parametrize(
    ("text", "row", "column"),
    [
        ("1,,2\n,,\n3,,4\n", "'2'", "'2'"),
        ("user,a,b,c\nx,1,,2\ny,,,\nz,3,,4\n", "'y'", "'b'"),
        ("user,item,rating\nx,a,1\ny,b,\nx,c,2\nz,a,3\nz,c,4\n", "'y'", "'b'"),
    ],
)
def test_an_empty_row_or_column_keeps_its_place_and_is_reported(text, row, column):
    matrix = read(text)
    np.testing.assert_array_equal(dense(matrix), [[1, NAN, 2], [NAN] * 3, [3, NAN, 4]])
    notes = " ".join(matrix.notes)
    assert f"in 1 row ({row})" in notes
    assert f"in 1 column ({column})" in notes


def test_a_repeated_pair_keeps_its_last_value_and_says_so():
    matrix = read("user,item,rating\nx,a,1\nx,b,2\nx,a,3\n")
    assert dense(matrix).tolist() == [[3, 2]]
    assert "drops 1 row (the first is row 2)" in " ".join(matrix.notes)


def test_the_layout_is_told_and_can_be_overruled():
    text = "1,1,5\n1,2,3\n2,1,4\n2,2,1\n"
    assert (read(text).shape, read(text, "grid").shape) == ((2, 2), (4, 3))
    assert "Read a list" in " ".join(read(text).notes)
    assert "Read a grid" in " ".join(read(text, "grid").notes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no rows"),
        ("user,item,rating\n", "no rows"),
        ("user,a,b\nx,1,-2\ny,3,4\n", "Row 'x', column 'b' of the matrix is -2"),
        ("a,b\n1,inf\n3,4\n", "is inf"),
        ("a,b\n1,2\n3,oops\n5,6\n7,8\n", "Row 3 of column 'b' has 'oops'"),
        ("user,item,rating\nx,a,1\n,b,2\ny,b,2\n", "Row 3 has no 'user'"),
        ("0,0\n0,\n", "no known entry above 0"),
        ("some words\nand more\n", "no column of numbers"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_an_ambiguous_number_is_not_guessed():
    text = "a;b\n1,234;2\n3;4\n"
    with pytest.raises(ChoiceError, match="ambiguous"):
        read(text)
    assert dense(read(text, decimal="comma"))[0, 0] == 1.234
