"""A function (w, x, z) -> θ against `olviz.project`."""

import functools

import pytest

import olviz
from olviz.checking.loading import check_source
from olviz.printed.slips import SLIPS, source_with
from tests.checking import students
from tests.checking.editing import check_edited


@pytest.mark.parametrize(
    "solver",
    [
        students.by_sorting,
        students.by_cumulative_sums,
        students.by_bisection,
        students.by_sets,
        functools.partial(olviz.project, solver="sort"),
    ],
)
def test_a_right_solver_passes(solver):
    result = olviz.check(solver, against=olviz.project)
    assert result, str(result)


def assert_small_and_real(result):
    assert not result
    assert len(result.problem.w) <= 3
    assert result.expected == pytest.approx(olviz.project(*result.problem).theta)
    assert result.got != pytest.approx(result.expected)


@pytest.mark.parametrize("slip", SLIPS["pivots"].values(), ids=lambda slip: slip.key)
def test_each_common_slip_is_named(slip):
    result = check_source(source_with("pivots", slip), olviz.project)
    assert_small_and_real(result)
    # Without z no pivot is ever accepted, and a division by 0 has too many causes to name one.
    # With G and L swapped, every index ends up accepted, just as without a search.
    alike = ["sets_swapped", "no_search"]
    expected = [] if slip.key == "no_z" else alike if slip.key in alike else [slip.key]
    assert [found.key for found in result.slips] == expected


def test_the_paper_s_misprint_is_named_in_other_code_too():
    right = "if ratio > (top - z) / bottom:\n            theta = (top - z) / bottom"
    wrong = "theta = (top - z) / bottom\n        if ratio <= theta:\n            break"
    result = check_edited("by_sorting", right, wrong, olviz.project)
    assert (result.slip.key, result.lines) == ("last_trial", (8,))
    assert (
        check_edited("by_sorting", ", reverse=True", "", olviz.project).slip.key == "sets_swapped"
    )


@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [
        ("by_sorting", " if b > 0", "", "An index with x = 0 has no ratio"),
        ("by_sorting", "top + a * b", "top + a * a", "should return θ = "),
        ("by_cumulative_sums", "np.argsort(-w / x)", "np.unique(-w / x, True)[1]", "should return"),
        ("by_sets", "s + more, sigma + steeper,", "more, steeper,", "should return θ = "),
        ("by_sets", "greater - {k}", "undecided - greater", "ZeroDivisionError"),
        ("by_sorting", "return theta", "return pairs[0][0]", "should return θ = "),
        ("by_sorting", "return theta", "return 0", "should return θ = "),
        ("by_sorting", "return theta", "return -theta", "should return θ = "),
        ("by_bisection", "1e-11", "1e-3", "should return θ = "),
        ("by_bisection", "1e-11", "0", "a loop had not ended"),
        ("by_sets", "if z == 0", "if False", "The paper leaves out z = 0"),
        ("by_sets", "greater - {k}", "greater", "a loop had not ended"),
        ("by_sets", "return (s - z) / sigma", "return w", "must return the one number θ"),
        ("by_sets", "return (s - z) / sigma", "pass", "and returned None"),
    ],
)
def test_another_mistake_fails_and_is_not_named(name, right, wrong, words):
    result = check_edited(name, right, wrong, olviz.project)
    assert_small_and_real(result)
    assert not result.slips
    assert words in " ".join(str(result).split())
