from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from olviz import InputError
from olviz.kit.typed import typed_stream
from olviz.parameters import (
    Ambiguous,
    Choice,
    Declared,
    Flag,
    Integer,
    Number,
    Numbers,
    Words,
    parameter,
)

NUMBER = Number(label="rate", low=0.0, high=10.0)
INTEGER = Integer(label="count", low=1, high=5_000)
FLAG = Flag(label="switch")
CHOICE = Choice(label="kind", options={"a": "A", "b": "B"})
NUMBERS = Numbers(label="weights", most=3)
WORDS = Words(label="column", most=5)


@pytest.mark.parametrize(
    ("spec", "values", "expected"),
    [
        (NUMBER, [-1, 11, np.nan, np.inf, 10**400, "1", None, True], "a number from 0 to 10"),
        (INTEGER, [0, 1.5, 5_001, True], "a whole number from 1 to 5,000"),
        (FLAG, [1, "true", None], "true or false"),
        (CHOICE, ["c", None, ["a"]], "one of 'a', 'b'"),
        (NUMBERS, [[1, 2, 3, 4], [np.nan], 1, "12"], "at most 3 numbers"),
        (WORDS, ["too long", 3], "text of at most 5 characters"),
    ],
)
def test_a_refusal_names_the_parameter_and_its_range(spec, values, expected):
    for value in values:
        with pytest.raises(InputError, match=rf"^p \({spec.label}\) must be {expected}"):
            spec.check("p", value)


@pytest.mark.parametrize(
    ("spec", "text", "value"),
    [
        (NUMBER, " 1E-3 ", 0.001),
        (INTEGER, "1e3", 1_000),
        (FLAG, "TRUE", True),
        (FLAG, "0", False),
        (NUMBERS, "1, −2  3", (1, -2, 3)),
        (NUMBERS, "", ()),
        (WORDS, "<b>", "<b>"),
    ],
)
def test_typed_text_is_read_and_spelt_back(spec, text, value):
    assert spec.parse("p", text) == value
    assert spec.parse("p", spec.spell(value)) == value


@pytest.mark.parametrize(
    "text",
    [
        "(2, 1)",
        "[2,1]",
        "[2 1]'",
        "{2; 1}",
        "⟨2, 1⟩",
        "(2, 1)ᵀ",
        "np.array([2., 1.])",
        "2\n1",
        "2,1,",
    ],
)
def test_a_vector_as_people_write_it(text):
    assert NUMBERS.typed(text) == (2, 1)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,000,000", (1e6,)),
        ("1 000 000", (1e6,)),
        ("1,500,000, 2", (1.5e6, 2)),
        ("0.5 1,000,000", (0.5, 1e6)),
        ("2,1,000,000,3", (2, 1e6, 3)),
        ("0,5; 1,25", (0.5, 1.25)),
        ("0,001", (0.001,)),
        ("1,100,200", (1, 100, 200)),
    ],
)
def test_a_comma_in_a_list_may_belong_to_a_number(text, value):
    assert NUMBERS.typed(text) == value


@pytest.mark.parametrize(
    ("text", "readings"),
    [("1,000", ("1000", "1")), ("(1,500, 2)", ("1500,2", "1.5,2", "1,500,2"))],
)
def test_an_ambiguous_list_is_a_question_whose_answers_read_back(text, readings):
    with pytest.raises(Ambiguous) as caught:
        NUMBERS.typed(text)
    assert (caught.value.text, caught.value.readings) == (text, readings)
    assert tuple(NUMBERS.spell(NUMBERS.typed(reading)) for reading in readings) == readings


@pytest.mark.parametrize(
    "rows",
    [
        "3,1,10\n1,2,1",
        "3 1 10\r\n\r\n1 2 1\n",
        "3,1,10;\n1,2,1;",
        "3;1;10\n1;2;1",
        "3,1,10 1,2,1",
        "3, 1, 10 1, 2, 1",
        "3\t1\t10 1\t2\t1",
        "[[3, 1, 10], [1, 2, 1]]",
        "[3 1 10; 1 2 1]",
        "((3, 1), 10), ((1, 2), 1)",
    ],
)
def test_typed_rounds(rows):
    stream = typed_stream(rows)
    assert (stream.X.tolist(), stream.y.tolist()) == ([[3, 1], [1, 2]], [10, 1])


def test_typed_rounds_under_a_header():
    stream = typed_stream("air temp\tx2\tcnt\n3\t1\t10\n1\t2\t1\n")
    assert (stream.feature_names, stream.target_name) == (("air temp", "x2"), "cnt")
    assert stream.X.tolist() == [[3, 1], [1, 2]]


@pytest.mark.parametrize("spec", [NUMBER, INTEGER, FLAG, CHOICE, NUMBERS])
@pytest.mark.parametrize("text", ["nan", "1e999", "x" * 10_000], ids=["nan", "huge", "long"])
def test_bad_text_gets_a_short_refusal(spec, text):
    with pytest.raises(InputError, match="must be") as refusal:
        spec.parse("p", text)
    assert len(str(refusal.value)) < 150


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=3))
def test_numbers_survive_a_link_exactly(values):
    assert NUMBERS.parse("p", NUMBERS.spell(values)) == tuple(values)


def test_a_declared_class_converts_and_checks_its_fields():
    @dataclass(frozen=True, kw_only=True)
    class Settings(Declared):
        count: int = parameter(1, INTEGER)
        undeclared: str = ""

    assert Settings.specs() == {"count": INTEGER}
    assert type(Settings(count=np.float64(3)).count) is int
    with pytest.raises(InputError, match="count"):
        replace(Settings(), count=0)
