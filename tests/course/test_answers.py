"""Marking what students type."""

import pytest

from olviz.course.exercises.answers import choice, indices, number, vector

QUARTER, PAIR = number(-0.25), vector([0.5, -2])
CASE = choice("too low", ("passive", "too low", "too high"))
TIMES_1000 = number(4000, [("Unchanged.", 4)])


@pytest.mark.parametrize(
    ("answer", "verdict", "texts"),
    [
        (number(0.25), "right", ["0.25", ".25", "1/4", "0,25", ",25", " 1 / 4 ", "=1/4", "¼"]),
        (number(0.25), "right", ["2.5E-01", "25%", "+0.250", "0,250", "０.２５", "'1/4"]),
        (QUARTER, "right", ["-0.25", "−0,25", "- 1/4", "1/-4", "–.25"]),
        (QUARTER, "wrong", ["0.25", "-0.251", "-0.249", "-0.3", "0"]),
        (QUARTER, "unreadable", ["", "1/0", "nan", "inf", "1e999", "4-Jan", "1 2", "2**9", "-"]),
        (number(2 / 3), "right", ["0.667", "0.666", "0.66667", "2/3"]),
        (number(2 / 3), "wrong", ["0.67", "0.668"]),
        (number(3e-9), "wrong", ["0"]),
        (number(0), "right", ["0", "-0", "0.00", "0/4"]),
        (number(0), "wrong", ["0.0001"]),
        (number(1.125), "right", ["1,125"]),
        (TIMES_1000, "right", ["4,000", "4000", "4e3", "4,000.0"]),
        (number(4, [("Multiplied.", 4000)]), "slip", ["4,000"]),
        (PAIR, "right", ["(0.5, -2)", "0,5; -2", "0,5 -2", "(0,5, -2)", ".5,-2", "[1/2 , − 2]"]),
        (PAIR, "wrong", ["(-2, 0.5)"]),
        (PAIR, "unreadable", ["0.5", "0,5,-2", "(0.5, -2, 0)", "(a, b)", ""]),
        (vector([4000, 2]), "right", ["(4,000, 2)"]),
        (indices([3, 1]), "right", ["{1, 3}", "3 1", "1,3", "1;3", "1.3", "(1,3)"]),
        (indices([3, 1]), "wrong", ["{1}", "none", "1 2 3"]),
        (indices([]), "right", ["∅", "{}", "{ }", "None", "empty", "-"]),
        (indices([]), "unreadable", ["", " ", "G"]),
        (CASE, "right", ["too low", "Too Low.", "LOW", "too_low"]),
        (CASE, "wrong", ["passive", "high"]),
        (CASE, "unreadable", ["too", "", "not too low", "too low or too high"]),
    ],
)
def test_a_typed_answer_gets_its_verdict(answer, verdict, texts):
    assert {text: answer.mark(text).verdict for text in texts} == dict.fromkeys(texts, verdict)


def test_more_digits_are_asked_for_where_a_slip_comes_close():
    answer = number(1.234, [("Close.", 1.237), ("No change.", 1.234), ("Again.", 1.237)])
    assert (answer.digits, answer.slips) == (4, (("Close.", 1.237),))
    assert answer.mark("?").sentence == "Give a number, to 4 significant digits."
    assert [answer.mark(text).verdict for text in ("1.234", "1.237")] == ["right", "slip"]
