"""What each column becomes, and that the notes and reports say so."""

import numpy as np
import pytest

from olviz import InputError
from olviz.streams.reading import (
    ChoiceError,
    ReadOptions,
    build_stream,
    parse_kinds,
    read_table,
    spell_kinds,
)


def csv(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def read(data, **options):
    chosen = ReadOptions(**options)
    return build_stream(read_table(data, chosen), chosen)


def remedies(data, match, **options):
    with pytest.raises(ChoiceError, match=match) as caught:
        read(data, **options)
    return {label: options | change for label, change in caught.value.choices}


@pytest.mark.parametrize(
    ("y", "task", "expected"),
    [
        ([0.5, 1.5, 0.5, 1.5], "regression", [0.5, 1.5, 0.5, 1.5]),
        ([3, 1, 4, 2], "regression", [3, 1, 4, 2]),
        ([10, 200, 3000] * 2, "regression", [10, 200, 3000] * 2),
        ([7, 7, 7], "regression", [7, 7, 7]),
        ([4, 2, 2], "binary", [1, -1, -1]),
        ([3, 1, 2] * 2, "multiclass", [2, 0, 1] * 2),
        (["cat", "Dog", "ant"], "multiclass", [1, 2, 0]),
    ],
)
def test_the_task_is_inferred(y, task, expected):
    reading = read(csv(x=np.arange(len(y)) / 2, y=y))
    assert (reading.stream.target_name, reading.stream.task, reading.stream.y.tolist()) == (
        "y",
        task,
        expected,
    )


@pytest.mark.parametrize(("count", "task"), [(30, "multiclass"), (31, "regression")])
def test_up_to_30_whole_numbers_are_classes(count, task):
    assert read(csv(x=np.arange(2 * count) / 2, y=[*range(count)] * 2)).stream.task == task


@pytest.mark.parametrize(("blanks", "features"), [(5, ("a", "b")), (6, ("b",))])
def test_a_column_is_left_out_if_more_than_half_is_missing(blanks, features):
    a = [1.5] * (10 - blanks) + [""] * blanks
    assert read(csv(a=a, b=np.arange(10) / 2, y=np.arange(10) / 3)).stream.feature_names == features


@pytest.mark.parametrize(("levels", "features"), [(100, 100), (101, 1)])
def test_up_to_100_words_are_categories(levels, features):
    words = [f"w{k % levels}" for k in range(300)]
    assert read(csv(c=words, x=np.arange(300) / 2, y=np.arange(300) / 3)).stream.d == features


def test_the_task_can_be_changed():
    data = csv(x=[1, 5, 2], y=[1, 0, 1])
    assert read(data, task="regression").stream.y.tolist() == [1, 0, 1]
    assert read(data, task="multiclass").stream.class_names == ("0", "1")
    three = csv(x=[1, 5, 2], y=["a", "b", "c"])
    options = remedies(three, "two labels", task="binary")["Use multiclass"]
    assert read(three, **options).stream.class_names == ("a", "b", "c")
    assert "Predict 'x'" in remedies(three, "needs numbers", task="regression")


def test_an_unknown_target_offers_the_columns():
    data = csv(a=[1, 2], b=[3.5, 4])
    options = remedies(data, "no column named 'c'", target="c")["Use 'a'"]
    assert read(data, **options).stream.target_name == "a"


def test_dates_identifiers_and_free_text_are_left_out_with_a_note():
    n = 300
    reading = read(
        csv(
            counter=range(1, n + 1),
            customer_id=[1000 + 7 * k for k in range(n)],
            when=[f"{k % 3 + 1}/02/2024" for k in range(n)],
            date=[20240101 + k % 9 for k in range(n)],
            code=[f"A{k}" for k in range(n)],
            town=[f"town {k % 101}" for k in range(n)],
            same=["x"] * n,
            sparse=[1] + [""] * (n - 1),
            valid=[k % 2 for k in range(n)],
            colour=["red", "green", "blue"] * 100,
            y=np.arange(n) / 7,
        )
    )
    stream = reading.stream
    assert stream.feature_names == ("valid", "colour=green", "colour=red")
    assert len(stream) == n
    assert stream.X[:3].tolist() == [[0, 0, 1], [1, 1, 0], [0, 0, 0]]
    assert [c.kind for c in reading.columns] == ["left out"] * 8 + ["number", "category", "target"]
    assert stream.notes[:7] == (
        "Left out 'counter' because it numbers the rows.",
        "Left out 'customer_id' because it is an identifier.",
        "Left out 'when', 'date', each because it holds dates or times.",
        "Left out 'code' because it has 300 different values, like an identifier or free text.",
        "Left out 'town' because it has 101 different values, like an identifier or free text.",
        "Left out 'same' because it has the same text in every row.",
        "Left out 'sparse' because it is mostly empty (299 of 300 rows).",
    )
    assert reading.columns[7].missing == n - 1
    assert reading.columns[9].samples == ("red", "green", "blue")


@pytest.mark.parametrize(("first", "features"), [(40_544, ("x",)), (1990, ("dteday", "x"))])
def test_days_saved_as_serial_numbers_are_left_out_and_years_are_not(first, features):
    data = csv(dteday=first + np.arange(30), x=np.arange(30) % 7, y=np.arange(30) / 3)
    assert read(data).stream.feature_names == features


PUPILS = "pupil,hours,mark\nAda,1,10.5\nBo,4,12\nCy,7,14\nDi,3,16\nEd,6,18\n"


@pytest.mark.parametrize(
    "rows",
    [
        ["Total,21,70.5", "Average,4.2,14.1", "Max,7,18", "Min,1,10.5"],
        ["Minimum,1,10.5", "Maximum,7,18"],
        ["count,5,5", "mean,4.2,14.1", "std,2.4,3", "25%,3,12"],
        ["Class average:,4.2,14.1", "SD,2.4,3", "Source: the register,,"],
    ],
)
def test_summary_rows_are_skipped_and_named(rows):
    stream = read((PUPILS + "\n".join(rows)).encode()).stream
    assert stream.y.tolist() == [10.5, 12, 14, 16, 18]
    labels = ", ".join(repr(row.split(",")[0]) for row in rows)
    assert stream.notes[0] == (
        f"Skipped {len(rows)} rows of summaries or remarks: {labels} (the first is row 7)."
    )


def test_a_total_on_top_and_subtotals_between_are_skipped():
    text = PUPILS.replace("Ada", "Total,21,70.5\nAda").replace("Cy", "Subtotal,5,22.5\nCy")
    assert read(text.encode()).stream.y.tolist() == [10.5, 12, 14, 16, 18]


@pytest.mark.parametrize("below", ["", "Total,23,81.5", "Max,7,18"])
@pytest.mark.parametrize("name", ["Max", "Min", "SD"])
def test_a_pupil_called_max_is_kept(name, below):
    stream = read(f"{PUPILS}{name},2,11\n{below}".encode()).stream
    assert stream.y.tolist() == [10.5, 12, 14, 16, 18, 11]


@pytest.mark.parametrize("name", ["row.names", "rownames", "...1", "Unnamed: 0", "S.No", "Obs"])
def test_row_names_with_gaps_are_left_out(name):
    stream = read(csv(**{name: [1, 2, 5, 9]}, a=[3, 6, 2, 5], y=[1.5, 4, 9, 3])).stream
    assert stream.feature_names == ("a",)
    assert stream.notes[0] == f"Left out {name!r} because it is an identifier."


@pytest.mark.parametrize(
    ("last", "reason"),
    [({"batch": [1, 1, 1, 1]}, "the same in every row"), ({"id": [4, 9, 7, 8]}, "an identifier")],
)
def test_a_constant_or_an_id_at_the_end_is_not_the_target(last, reason):
    data, (name,) = csv(a=[3, 6, 2, 5], z=[1.5, 4, 9, 3], **last), last
    stream = read(data).stream
    assert (stream.feature_names, stream.target_name) == (("a",), "z")
    assert stream.notes[0].startswith(f"Left out {name!r} because it is {reason}, so it is not")
    assert read(data, target=name).stream.y.tolist() == last[name]


@pytest.mark.parametrize("gap", ["", "NA", "-"])
def test_an_identifier_with_a_gap_is_left_out_and_costs_no_row(gap):
    stream = read(csv(user_id=[4, gap, 7, 8], a=[3, 6, 2, 5], y=[1.5, 4, 9, 3])).stream
    assert (stream.feature_names, stream.T) == (("a",), 4)


def test_a_code_with_an_underscore_is_no_number():
    stream = read(csv(c=["1_1", "1_2", "1_1"], y=[1.5, 4, 9])).stream
    assert stream.feature_names == ("c=1_2",)


def test_a_small_typed_table_keeps_a_feature_that_counts_up():
    assert read(csv(x=[1, 2, 3, 4], z=[5, 3, 1, 1], y=[2, 4, 6, 8.5])).stream.d == 2
    assert read(csv(x=range(50), y=np.arange(50) / 3)).stream.d == 1


def test_kinds_correct_the_guess():
    data = csv(id=[1, 2, 3], zone=[10, 9, 10], w=[1, 1, 2], y=[0.5, 1, 2])
    kinds = {0: "number", 1: "category", 2: "left out"}
    assert parse_kinds(spell_kinds(kinds)) == kinds
    assert read(data, kinds=spell_kinds(kinds)).stream.feature_names == ("id", "zone=10")
    assert hash(ReadOptions(kinds="2c1n")) == hash(ReadOptions(kinds="1n2c"))
    with pytest.raises(InputError, match="kinds"):
        ReadOptions(kinds="0n")


GAPS = csv(a=[1, "", 3, "?", 8, 4], c=["u", "v", "NA", "v", "v", "u"], y=[1.5, 2, 3, 4, 5, "n/a"])


def test_rows_with_gaps_are_dropped_and_counted():
    stream = read(GAPS).stream
    assert stream.X.tolist() == [[1, 0], [8, 1]]
    assert "Dropped 4 rows of 6" in stream.notes[0]


def test_gaps_are_filled_on_request_but_never_in_the_target():
    stream = read(GAPS, missing="fill").stream
    assert stream.X.tolist() == [[1, 0], [3, 1], [3, 1], [3, 1], [8, 1]]
    assert "Filled 2 missing values in 'a' with its median, 3." in stream.notes


def test_none_is_a_label_among_words_and_a_gap_among_numbers():
    stream = read(csv(a=[1, 2, "None", 4], c=["None", "some"] * 2, y=[0.5, 1, 2, 3])).stream
    assert stream.X.tolist() == [[1, 0], [2, 1], [4, 1]]


@pytest.mark.parametrize("word", ["oops", "inf", "1e999", "#DIV/0!"])
@pytest.mark.parametrize("place", [0, 2])
def test_a_stray_word_is_reported_with_its_row_and_column(word, place):
    a = [1.5, 2.5, 3.5, 4.5]
    data = csv(a=[*a[:place], word, *a[place:]], c=list("uvuvu"), y=list("pqqpp"))
    choices = remedies(data, f"Row {place + 2} of column 'a' has '{word}'")
    stream = read(data, **choices[f"Treat '{word}' as missing"]).stream
    assert stream.X[:, 0].tolist() == a
    assert f"'{word}' in row {place + 2}" in stream.notes[0]
    assert read(data, **choices["Leave 'a' out"]).stream.T == 5


def test_a_stray_word_in_the_first_row_does_not_become_the_header():
    data = csv(a=["oops", 2.5, 3.5, 4.5], y=["p", "q", "r", "r"])
    assert remedies(data, "Row 2 of column 'a'")


def test_a_stream_that_encodes_past_a_limit_offers_to_leave_out_a_column(monkeypatch):
    monkeypatch.setenv("OLVIZ_MAX_FEATURES", "3")
    data = csv(a=list("uvuvuv"), b=list("pqrspq"), y=np.arange(6) / 4)
    assert read(data, **remedies(data, "4 features")["Leave 'b' out"]).stream.d == 1


def test_a_column_with_no_number_cannot_be_one_of_numbers():
    data = csv(day=["2024-01-02", "2024-01-03"], x=[1, 5], y=[0.5, 2])
    message = "Row 2 of column 'day' has '2024-01-02', and no cell of that column is a number"
    assert read(data, **remedies(data, message, kinds="1n")["Leave 'day' out"]).stream.d == 1


def test_samples_come_from_all_over_a_column():
    reading = read(csv(season=np.arange(600) // 150, y=np.arange(600) / 7))
    assert reading.columns[0].samples == ("0", "1", "2")


def test_a_stray_word_in_the_target():
    data = csv(x=[1, 5, 2, 7], y=[0.5, "oops", 1.5, 2.5])
    choice = remedies(data, "Row 3 of column 'y'")["Treat 'oops' as missing"]
    assert read(data, **choice).stream.y.tolist() == [0.5, 1.5, 2.5]


def test_the_first_stage_keeps_the_blanks_of_a_grid():
    table = read_table(b"5,,\n,2,3\n1,?,4\n", ReadOptions())
    grid = np.column_stack([table.values(column)[0] for column in table.columns])
    np.testing.assert_array_equal(grid, [[5, np.nan, np.nan], [np.nan, 2, 3], [1, np.nan, 4]])
