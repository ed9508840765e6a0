"""A file as people save it gives the same stream as a clean one, or a message and a choice."""

import io
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from olviz import InputError, read_stream
from olviz.streams.reading import ChoiceError, ReadOptions, build_stream, read_table

CLEAN = """größe,price,colour,sold
1.5,1234.5,red,yes
-2.25,22000,blue,no
3,13.5,red,no
0.5,4000,blue,yes
"""
X = [[1.5, 1234.5, 1], [-2.25, 22000, 0], [3, 13.5, 1], [0.5, 4000, 0]]
Y = [1, -1, -1, 1]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
HEAD, BODY = CLEAN.split("\n", 1)


def read(text, *arguments, **options):
    data = text if isinstance(text, bytes) else text.encode()
    return read_stream(io.BytesIO(data), *arguments, **options)


def each_cell(form, separator=","):
    return "\n".join(separator.join(map(form.format, r.split(","))) for r in CLEAN.splitlines())


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": each_cell("{:>9}", " "),
    "bars": CLEAN.replace(",", "|"),
    "two colons and quotes": each_cell('"{}"', "::"),
    "decimal commas": SEMICOLONS,
    "spaces and decimal commas": SEMICOLONS.replace(";", " "),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"').replace("22000", '"22,000"'),
    "thousands points": SEMICOLONS.replace("1234", "1.234").replace("22000", "22.000"),
    "thousands spaces": SEMICOLONS.replace("1234", "1\xa0234").replace("22000", "22 000"),
    "currency": HEAD + "\n1.5,$1234.5,red,yes\n-2.25,$22000,blue,no\n3,$13.5,red,no\n"
    "0.5,$4000,blue,yes",
    "wide digits": CLEAN.replace("13.5", "１３．５"),
    "padded with zero bytes": CLEAN + "\0\0",
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "quotes": each_cell('"{}"'),
    "padding": each_cell("  {} "),
    "padded quotes": each_cell(' "{}" '),
    "title": "Sales of the year\n\n" + CLEAN,
    "title with a comma": "Sales, 2024\nExported by,Ann\n" + CLEAN,
    "title above spaces": "Sales of the year\n" + CLEAN.replace(",", " "),
    "comments": '# a "note\n# another, with, four, cells\n' + CLEAN + "# the end\n",
    "header as a comment": "# " + CLEAN,
    "group names": "inputs,,,output\n" + CLEAN,
    "units": f"{HEAD}\n(m),(EUR),,\n{BODY}",
    "totals": CLEAN + "Total,27248,,\n",
    "totals and a footnote": CLEAN + "Summe,27248,,\nMean,6812,,\n\nSource: the shop\n",
    "remarks in a last column": f"{HEAD},remarks\n" + BODY.replace("\n", ",checked\n", 1),
    "single quotes": each_cell("'{}'"),
    "percent comments": "% made on a Monday by hand\n" + CLEAN.replace(",", " "),
    "markdown": f"|{HEAD}|\n|---|--:|:-:|---|\n".replace(",", "|")
    + "".join(f"| {r.replace(',', ' | ')} |\n" for r in BODY.split()),
    "header over two rows": "größe,about,,sold\n,price,colour,\n" + BODY,
    "R named rows": f'"",{HEAD}\n' + "".join(f'"car {r[:2]}",{r}\n' for r in BODY.split()),
    "R rows of a subset": f"{HEAD}\n".replace(",", " ")
    + "".join(f'"{7 * k + 3}" {r.replace(",", " ")}\n' for k, r in enumerate(BODY.split())),
    "pandas index with repeats": f",{HEAD}\n"
    + "".join(f"{k % 2},{r}\n" for k, r in enumerate(BODY.split())),
    "blank columns on the left": "".join(f",,{r}\n" for r in CLEAN.split()),
    "subtotals under a blank column": "".join(
        f",{r}\n" for r in CLEAN.replace("\n3,", "\nSubtotal,23234.5,,\n3,").split()
    ),
    "a long line of dashes": "-" * 200_000 + " Sales\n" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "empty columns on rows only": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "separator hint": "sep=;\n" + SEMICOLONS,
    "code fence": f"```csv\n{CLEAN}```\n",
    "R row names": HEAD + "\n" + "".join(f'"{k}",{r}\n' for k, r in enumerate(BODY.split(), 1)),
    "pandas index": f",{HEAD}\n" + "".join(f"{k},{r}\n" for k, r in enumerate(BODY.split())),
    "labels 0/1": CLEAN.replace("yes", "1").replace("no", "0"),
    "labels ±1": CLEAN.replace("yes", "+1").replace("no", "-1"),
    "labels 1/2": CLEAN.replace("yes", "2.0").replace("no", "1"),
    "labels 9/10": CLEAN.replace("yes", "10").replace("no", "9"),
    "labels TRUE/false": CLEAN.replace("yes", "TRUE").replace("no", "false"),
    "labels in two cases": CLEAN.replace("yes", "Yes.", 1),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_stream(form):
    stream = read(FORMS[form])
    assert (stream.X.tolist(), stream.y.tolist(), stream.task) == (X, Y, "binary")
    assert (*stream.feature_names, stream.target_name) == ("größe", "price", "colour=red", "sold")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BODY, X),
        ("A title\n" + BODY, X),
        (SEMICOLONS.split("\n", 1)[1], X),
        ("1,5;2,5\n3,5;4,5", [[1.5], [3.5]]),
        ("1 2 3\n4 5 6", [[1, 2], [4, 5]]),
        ("0,1,2\n3,4,5", [[0, 1], [3, 4]]),
        ("1,2", [[1]]),
        ("a,p\nb,q\na,q\nb,p", [[0], [1], [0], [1]]),
    ],
)
def test_with_no_header_the_first_row_is_kept(text, expected):
    stream = read(text)
    assert stream.X.tolist() == expected
    assert any("no header" in note for note in stream.notes)


def test_text_is_read_with_no_compiled_package_but_numpy():
    code = f"""
import io, sys
sys.modules.update(dict.fromkeys("numba scipy pandas pyarrow sklearn lxml".split()))
import olviz
print(olviz.read_stream(io.BytesIO({FORMS["thousands points"].encode("cp1252")!r})).X.tolist())
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == str(np.array(X, float).tolist())


def test_headers_that_look_like_data():
    assert read("0,1,2\n0.25,0.75,1.5\n0.35,0.15,2.5").feature_names == ("0", "1")
    assert read("2019,2020\n1,2\n3,5", header=True).feature_names == ("2019",)
    assert read("shape,kind\na,p\nb,q\na,q").feature_names == ("shape=b",)
    assert read("shape,kind\na,p\nb,q", header=False).T == 3


def test_a_header_of_years_above_row_labels_is_not_taken_for_data():
    stream = read("region,2019,2020\nnorth,1.5,2.5\nsouth,3.5,4.5\nnorth,5.5,6.5")
    assert stream.feature_names == ("region=south", "2019")


def test_repeated_names_are_numbered_and_the_target_is_found_in_any_case():
    stream = read("a,a,Out,a (2)\n1,2,3.5,4\n5,6,7.5,8", target=" OUT")
    assert stream.feature_names == ("a", "a (3)", "a (2)")
    assert stream.y.tolist() == [3.5, 7.5]


@pytest.mark.parametrize(
    ("text", "outcomes"),
    [
        ('x,y\n"1,234",1\n"5,678",2', [1234, 1.234]),
        ("x;y\n1,234;1\n5,678;2", [1234, 1.234]),
        ("x\ty\n1,234\t1\n56\t2", [1234, 1.234]),
        ("x;y\n1.234;1\n5.678;2", [1.234, 1234]),
    ],
)
def test_an_ambiguous_number_offers_both_readings(text, outcomes):
    data = text.encode()
    assert read_table(data, ReadOptions()).names == ("x", "y")
    with pytest.raises(ChoiceError, match=r"Row 2 of column 'x'.*ambiguous") as caught:
        read(data)
    assert [read(data, **change).X[0, 0] for _, change in caught.value.choices] == outcomes


def test_other_cells_settle_an_ambiguous_number_with_a_note():
    stream = read("a;b;y\n1.234;0,5;1\n2.000;1,5;2")
    assert stream.X.tolist() == [[1234, 0.5], [2000, 1.5]]
    assert "taking '1.234' as 1234" in stream.notes[0]
    assert read("a,y\n1.234,1\n2.125,2").X.tolist() == [[1.234], [2.125]]


@pytest.mark.parametrize(
    "cells",
    [
        [" $1,200.50 ", " $-   ", " $(45.00)"],
        ["1.200,50 €", "- €", "-45,00 €"],
        ["CHF 1'200.50", "CHF 0.00", "CHF -45.00"],
        ["R$ 1.200,50", "R$ 0,00", "-R$ 45,00"],
        ["$1200.5", "0", "-45"],
        ["1200.5%", "0%", "-45%"],
    ],
)
def test_money_and_percentages(cells):
    stream = read("x\ty\n" + "".join(f"{cell}\t{k}\n" for k, cell in enumerate(cells)))
    assert stream.X[:, 0].tolist() == [1200.5, 0, -45]
    assert "without the unit" in stream.notes[0]


@pytest.mark.parametrize(
    "form",
    [
        "{}-Mar",
        "Mar-2{}",
        "2024-Q{}",
        "2024-W0{}",
        "2024010{}T1200",
        "0{}/2024",
        "Q{} 2024",
        "0{}MAR2024",
        "{}. März 2024",
        "0{}mar2024 10:00:00",
        "{}. 3. 2024",
        "2024年3月{}日",
    ],
)
def test_short_dates_are_neither_numbers_nor_categories(form):
    stream = read("d,x,y\n" + "".join(f"{form.format(k)},{k * k},0.5\n" for k in (1, 2, 3)))
    assert stream.notes[0] == "Left out 'd' because it holds dates or times."


def test_a_label_that_starts_with_subtotal_is_no_summary():
    stream = read("cut,y\nsubtotal cut,1.5\nsubtotal cut,2.5\npartial,4\nsubtotal cut,3\npartial,5")
    assert stream.X[:, 0].tolist() == [1, 1, 0, 1, 0]


@pytest.mark.parametrize("name", ["y;", "|y|"])
def test_a_separator_at_the_end_of_a_quoted_name(name):
    stream = read(f'"x","{name}"\n1,2.5\n3,4.5')
    assert (stream.target_name, stream.y.tolist()) == (name, [2.5, 4.5])


def test_a_row_of_sums_is_known_by_its_numbers():
    text = "x,y\n1,0.5\n5,1.5\n2,4\n"
    stream = read(text + "8,6")
    assert stream.y.tolist() == [0.5, 1.5, 4]
    assert stream.notes[0] == "Skipped row 5, which holds the sums of the rows above."
    assert read(text + "8,7").T == 4


def test_stray_quotes_that_swallow_rows_are_noted():
    stream = read('x,c,y\n1,u,0.5\n2,"v,1.5\n4,"u,3.5\n5,v,1.5\n7,u,2.5')
    assert stream.notes[0].startswith("Row 3 has a quoted cell that runs over several lines")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("3-", -3),
        ("1,234.5-", -1234.5),
        ("(3)", -3),
        ("− 3", -3),
        ("+3", 3),
        ("3.", 3),
        (".5", 0.5),
    ],
)
def test_signs_and_points(cell, value):
    assert read(f"x\ty\n1\t1\n{cell}\t2\n2\t4").X[:, 0].tolist() == [1, value, 2]


@pytest.mark.parametrize("cell", ["3--", "-3-", "3+", "3-4", "--3", "(3", "1.2.3", "1,23,4", "3e"])
def test_what_is_nearly_a_number_is_not_read_as_one(cell):
    message = f"Row 3 of column 'x' has {cell!r}, which is not a finite number."
    with pytest.raises(ChoiceError, match=re.escape(message)):
        read(f"x\ty\n1\t1\n{cell}\t2\n2\t4\n5\t3")


def test_a_suffix_on_only_some_numbers_is_not_dropped():
    with pytest.raises(ChoiceError, match="'2M'"):
        read("x,y\n900,1\n2M,2\n800,3\n3M,4")
    assert "x" not in read("x,z,y\n900,1,1\n2M,1,2\n4M,1,3\n3M,1,4").feature_names


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=20))
def test_floats_parse_exactly(values):
    text = "x;y\n" + "".join(f"{value!r};0.5\n" for value in values)
    for form in (text, text.replace(".", ",")):
        assert read(form).X.tobytes() == np.array(values).tobytes()


@given(st.text(st.characters(categories=["L", "S"]), min_size=1, max_size=8))
def test_utf8_is_never_taken_for_another_encoding(word):
    table = read_table(f"x,y\n1,a{word}\n2,b\n".encode(), ReadOptions())
    assert table.columns[1].text(0) == "a" + word


@pytest.mark.parametrize("name", ["é", "Größe", "prix €", "año", "t °C", "µm", "naïve’s", "Å"])
@pytest.mark.parametrize("padding", ["", "\n"])
def test_windows_1252(name, padding):
    assert read(f"{name},y\n1,2\n3,4{padding}".encode("cp1252")).feature_names == (name,)


def test_another_encoding_can_be_named():
    data = "вес,y\n1,2\n3,4".encode("cp1251")
    assert "give its encoding" in read(data).notes[0]
    assert read(data, encoding="windows-1251").feature_names == ("вес",)
    with pytest.raises(InputError, match="not text in klingon"):
        read(data, encoding="klingon")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        ("x,y\n", "no rows"),
        ("x\n1\n2", "only one column"),
        ("x,y\n1,2\n1,234,5\n3,4\n5,6", "Row 3 has 3 cells"),
        ("x,y\n1,5,2\n7,5,3", "Row 2 has 3 cells"),
        ('x,y\n1,a\n2,"b\n3,a\n', "Row 3 opens a quotation"),
        ("petal length width\n1.5 2\n2.5 4\n3 1", "header has 3 words"),
        ('"x,y"\n"1,2"\n"3,4"', "quotes enclose a whole row"),
        ("%PDF-1.4\n1 0 obj", "PDF"),
        ('[{"x": 1, "y": 2}]', "JSON"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not a text, Excel or Parquet file"),
        (b"\x1f\x8b\x08broken", "damaged"),
        (b"PK\3\4broken", "damaged"),
        (b"\xd0\xcf\x11\xe0broken", "damaged"),
        (b"PAR1\x15broken", "damaged"),
    ],
)
def test_bad_input_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


CELLS = ["", "1", "2", "0.5", "1,234", "a", "B", "NA", "inf", "#", '"', "Total", "2024-01-02", " "]
CAUSES = re.compile(
    r"The table (is empty|has a header but no rows|has only one column)"
    r"|Row \d+ (has \d+ cells, but|opens a quotation mark)"
    r"|Row \d+ of column '.*' has '.*', which is (ambiguous|not a finite number)"
    r"|Row \d+ of column '.*' has '.*', and no cell of that column is a number"
    r"|The header has \d+ words"
    r"|The target, '.*', (is empty|cannot be learnt|has text such|is '.*' in every|has .* a binary)"
    r"|No (column is left to be a feature|feature is left)"
    r"|Every row has a missing value"
    r"|'.*' has no value to fill in with"
)


@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), max_size=6),
    st.sampled_from(",;\t "),
    st.sampled_from(["", "regression", "binary", "multiclass"]),
    st.sampled_from(["", "fill"]),
    st.sampled_from(["", "1n", "1c2n", "2c3n", "2x"]),
)
def test_any_table_gives_its_own_numbers_or_a_known_cause(rows, separator, task, missing, kinds):
    data = "\n".join(map(separator.join, rows)).encode()
    options = ReadOptions(task=task, missing=missing, kinds=kinds)
    try:
        outcome = build_stream(read_table(data, options), options)
    except InputError as error:
        outcome = str(error)
    if isinstance(outcome, str):
        assert CAUSES.match(outcome), outcome
    else:
        assert [column.kind for column in outcome.columns].count("target") == 1
        assert missing or set(outcome.stream.X.flat) <= {0, 0.5, 1, 2, 234, 1.234, 1234}
