"""Faithful transcriptions pass. Mistakes fail on a small stream, with their place and name."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

import olviz
from olviz import KT, NNPA, OGD, ScInOL1, ScInOL2, check
from olviz.checking.loading import check_source, load
from olviz.printed.assignments import ASSIGNMENTS
from olviz.printed.slips import SLIPS, source_with
from tests.checking import students
from tests.checking.editing import check_edited, edited

BALL = OGD(radius=1)
LEARNERS = [key for key in ASSIGNMENTS if key != "pivots"]


@pytest.mark.parametrize(
    ("mine", "against"),
    [
        (students.LoopedScInOL2, ScInOL2()),
        (students.OtherConventions, ScInOL2()),
        (students.ManyClasses, ScInOL2()),
        (students.MaskedScInOL1, ScInOL1()),
        (students.KTAhead, KT()),
        (students.ListOGD, BALL),
        (students.LateProjection, BALL),
        (students.SortingNNPA, NNPA()),
        (students.BisectingNNPA, NNPA()),
        (students.PlainAdaGrad, olviz.AdaGrad(eta=0.1)),
        (students.PlainPerceptron, olviz.Perceptron()),
        (students.Leader, olviz.FTL(radius=1)),
    ],
)
def test_a_faithful_transcription_passes(mine, against):
    result = check(mine(), against=against)
    assert result.passed, str(result)
    assert re.search(r"Tried: \d+ streams .* no proof", " ".join(result.paragraphs))


@pytest.mark.sweep
@pytest.mark.parametrize("size", [1e-3, 0.25, 0.5, 1, 2, 50])
def test_the_parameters_make_no_faithful_transcription_fail(size):
    for mine, against in [
        (students.SortingNNPA(C=size, eps=0.5), NNPA(C=size, epsilon=0.5)),
        (students.SortingNNPA(C=1, eps=size), NNPA(C=1, epsilon=size)),
        (students.SortingNNPA(C=size, eps=0), NNPA(C=size, epsilon=0)),
        (students.LateProjection(lr=size), OGD(eta=size, radius=1)),
        (students.ManyClasses(epsilon=size), ScInOL2(epsilon=size)),
    ]:
        result = check(mine, against=against)
        assert result, str(result)


@pytest.mark.parametrize("rule", ASSIGNMENTS)
def test_the_solution_passes_and_the_starter_names_the_line_to_write(rule):
    assignment = ASSIGNMENTS[rule]
    assert check_source(assignment.solution, assignment.reference)
    result = check_source(assignment.starter, assignment.reference)
    assert "raise NotImplementedError" in assignment.starter.splitlines()[result.code_line - 1]


def assert_small_and_real(result, mine, against):
    """The compiled rule, which the check did not run, differs in the last round and no other."""
    assert not result
    assert result.round <= result.stream.T <= 5
    assert result.stream.d <= 2
    got, expected = (olviz.run(one, result.stream).predictions for one in (mine, against))
    agree = np.isclose(got, expected, rtol=1e-6, atol=1e-9)
    assert agree.tolist() == [True] * (result.stream.T - 1) + [False]


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("rule", "slip"),
    [pytest.param(r, s, id=f"{r}-{s.key}") for r in LEARNERS for s in SLIPS[r].values()],
)
def test_each_common_slip_is_named(rule, slip):
    mine, against = load(source_with(rule, slip)), ASSIGNMENTS[rule].reference
    if slip.key == "no_radius":  # which is no mistake at R = 1
        mine, against = replace(mine, radius=2), replace(against, radius=2)
    result = check(mine, against)
    assert_small_and_real(result, mine, against)
    assert slip in result.slips
    assert len(result.slips) <= 2
    assert slip.sentence in result.summary


@pytest.mark.parametrize(
    ("name", "right", "wrong", "against", "variable", "lines"),
    [
        ("scinol2", "(g * x) ** 2", "g * x**2", ScInOL2(), "S2", (7,)),
        ("scinol2", "state.S2 + (g * x) ** 2", "(g * x) ** 2", ScInOL2(), "S2", (7,)),
        ("scinol2", "state.G - g * x", "-g * x", ScInOL2(), "G", (7,)),
        ("scinol2", "state.G - g * x", "state.G + y * x", ScInOL2(), "G", (7,)),
        ("scinol2", "g * x * state.w", "g * state.w", ScInOL2(), "eta", (8,)),
        ("scinol2", "g * x * state.w", "np.minimum(g * x * state.w, 0)", ScInOL2(), "eta", (8,)),
        ("scinol2", "abs(x))", "abs(x).max())", ScInOL2(), "M", (1,)),
        ("scinol2", "abs(x))", "abs(x) + (state.M > 0))", ScInOL2(), "M", (1,)),
        ("scinol2", '"M": M', '"M": M + 1', ScInOL2(), "M", (1,)),
        ("scinol2", '"S2": S2', '"S2": S2 + 1', ScInOL2(), "S2", ()),
        ("scinol2", "theta, -1, 1", "theta, 0, 1", ScInOL2(), "w", (3, 4)),
        ("scinol2", "np.clip(theta, -1, 1)", "np.tanh(theta)", ScInOL2(), "w", (3, 4)),
        ("scinol2", "/ (2 * r)", "/ 2 * r", ScInOL2(), "w", (3, 4)),
        ("scinol2", "w = np.where(r > 0", "w = np.where(True", ScInOL2(), "w", (3, 4)),
        ("scinol1", "x**2 * t", "x**2 * (t + 1)", ScInOL1(), "beta", (4,)),
        ("scinol1", "x**2 * t", "state.M**2 * t", ScInOL1(), "beta", (4,)),
        ("scinol1", "np.minimum(state.beta", "np.minimum(self.epsilon", ScInOL1(), "beta", (4,)),
        ("scinol1", "abs(theta) / 2", "theta / 2", ScInOL1(), "w", (3, 5)),
        ("kt", "g * x * state.w", "g * (x @ state.w)", KT(), "wealth", (4,)),
        ("kt", "state.G / t", "state.G / np.sqrt(t)", KT(), "w", (1,)),
        ("ogd", "g * x", "g * x / np.sqrt(t)", BALL, "w", (3, 4)),
        ("ogd", "np.linalg.norm(v)", "abs(v).sum()", BALL, "w", (3, 4)),
        ("nnpa", "min(C, loss /", "max(C, loss /", NNPA(), "w", (4,)),
        ("nnpa", "loss / (x @ x)", "loss / (x @ x + 1 / (2 * C))", NNPA(), "w", (4,)),
        ("nnpa", "theta = C", "theta = C / 2", NNPA(), "w", (6, 8)),
        ("nnpa", "return (s - z) / sigma", "return theta", NNPA(), "w", (7, 8)),
        ("nnpa", "np.maximum(w - theta * x, 0)  #", "abs(w - theta * x)  #", NNPA(), "w", (7, 8)),
        ("OtherConventions", "1 - g * x", "1 - 2 * g * x", ScInOL2(), "η", (8,)),
        ("OtherConventions", "-1, 1)", "-0.5, 0.5)", ScInOL2(), "theta", (3,)),
        ("MaskedScInOL1", "g * g * x * x", "g * g * x", ScInOL1(), "S", (8,)),
        ("LoopedScInOL2", "abs(lean), 1", "abs(lean), 2", ScInOL2(), "w", (3, 4)),
        ("PlainAdaGrad", "(g * x) ** 2", "x**2", olviz.AdaGrad(eta=0.1), "S2", (3,)),
        ("PlainPerceptron", "<=", "<", olviz.Perceptron(), "w", (3,)),
    ],
)
def test_another_mistake_is_located_and_not_named(name, right, wrong, against, variable, lines):
    mine = load(edited(name, right, wrong), name=None if name in ASSIGNMENTS else name)
    result = check(mine, against)
    assert (result.variable, result.lines, result.slips) == (variable, lines, ()), str(result)
    assert not result.parameters
    assert_small_and_real(result, mine, against)


def test_the_whole_report():
    result = check_edited("scinol2", "(g * x) ** 2", "x * x; print('g is', g)")
    assert str(result).splitlines() == [
        "Failed: MyScInOL2 differs from ScInOL₂ in round 1: S2 should be [0.25], and is [1]. That",
        "adds x² to S², and not (gx)².",
        "",
        "The smallest stream found, under the logistic loss:",
        "    round   x     y   expected ŷ   your ŷ",
        "    1       [1]   1   0            0",
        "    2       [1]   1   0.2          0.125",
        "",
        "In round 1, with x = [1] and y = 1, the reference",
        "    predicts with   G = [0], S2 = [0], eta = [1], M = [1], r = [1], theta = [0], w = [0]",
        "    then has        ŷ = 0, g = -0.5",
        "    and updates to  G = [0.5], S2 = [0.25], eta = [1]",
        "After the update, yours has S2 = [1], and not [0.25].",
        "",
        "See line 7 of the pseudocode:",
        "    7  G ← G − gx; S² ← S² + (gx)²",
        "",
        "Your code printed, on this stream:",
        "    g is -0.5",
        "    g is -0.46879062662624377",
    ]
    with pytest.raises(AssertionError, match=r"round 1: S2 should be \[0.25\].*That adds x² to S²"):
        assert result


def test_each_round_has_both_learners_variables():
    result = check_edited("MaskedScInOL1", "g * g * x * x", "x * x", ScInOL1())
    first, second = result.rounds
    after = {v.name: v for v in first.after}
    assert [name for name, v in after.items() if v.differs] == ["S"]
    assert (after["S"].got.tolist(), after["S"].expected.tolist()) == ([1], [0.25])
    assert (after["rounds"].got, after["rounds"].expected) == (1, None)
    during = {v.name: v for v in second.during}
    assert list(during)[-2:] == ["prediction", "g"]
    assert during["theta"].got is None
    assert during["theta"].expected == pytest.approx([0.5 / 1.25**0.5])
    assert during["prediction"].differs


def test_a_slip_is_named_whatever_the_variables_are_called():
    result = check_edited("LoopedScInOL2", "(g * feature) ** 2", "feature**2", ScInOL2())
    assert (result.slip.key, result.variable, result.round, result.lines) == (
        "S2_no_g",
        "w",
        2,
        (7,),
    )


@pytest.mark.parametrize("name", ["scinol1", "MaskedScInOL1"])
def test_a_learner_that_only_predicts_0_gets_no_slip(name):
    last = "return state.w" if name == "scinol1" else "return w"
    result = check_edited(name, last, "return 0 * x", ScInOL1())
    assert (result.passed, result.slips) == (False, ())


@pytest.mark.parametrize(
    ("mine", "against", "parameters"),
    [
        (ASSIGNMENTS["scinol2"].printed(epsilon=2), ScInOL2(), {"epsilon": 2}),
        (ASSIGNMENTS["ogd"].printed(), OGD(), {"radius": 1}),
        (students.OtherConventions(), ScInOL2(epsilon=5), {"epsilon": 1}),
        (students.SortingNNPA(C=2, eps=0.5), NNPA(), {"C": 2, "epsilon": 0.5}),
        (students.BisectingNNPA(), NNPA(C=1, epsilon=0), {"C": 0.1, "epsilon": 0.1}),
        (students.LateProjection(lr=0.25), BALL, {"eta": 0.25}),
    ],
)
def test_only_a_parameter_differs(mine, against, parameters):
    result = check(mine, against)
    assert (result.passed, result.parameters, result.slips) == (False, parameters, ())
    assert "Only a parameter differs: yours has" in result.summary


def test_a_slip_is_found_behind_another_parameter():
    result = check(load(source_with("kt", SLIPS["kt"]["G_sign"])), KT(epsilon=4))
    assert result.summary.endswith(
        "That adds gx to G, and it must be subtracted. A parameter differs too: yours has "
        "epsilon = 1, and the reference epsilon = 4."
    )


def test_a_parameter_left_out_of_a_line_shows_at_another_value():
    result = check_edited("scinol1", "self.epsilon * r", "r")
    assert result.summary.startswith("With epsilon = 3 in both, MyScInOL1 differs")


def test_a_mistake_in_late_rounds_or_with_many_classes():
    late = check_edited("kt", "state.G / t", "state.G / min(t, 100)")
    assert (late.round, late.stream.T, late.variable) == (101, 101, "w")
    shared = "(gradient**2).sum(axis=-1, keepdims=True) if np.ndim(g) else gradient**2"
    classes = check_edited("ManyClasses", "gradient**2", shared, ScInOL2())
    assert (classes.stream.task, classes.round, classes.variable) == ("multiclass", 1, "S2")


def test_a_lecturer_s_own_learner_can_be_the_reference():
    against = students.KTAhead()
    assert check(ASSIGNMENTS["kt"].printed(), against)
    result = check_edited("KTAhead", "coins += coin", "coins += 2 * coin", against)
    assert (result.round, result.variable, result.lines) == (1, "coins", ())


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("state.G - g * x", "state.G - gg * x", "NameError: name 'gg' is not defined"),
        ("state.G - g * x", "np.sum(state.G - g * x)", "state.G must have shape (1,)"),
        ("state.G = state.G", "state.H = state.G", "state.H is new"),
        ("state.G = state.G", "self.G = state.G", "FrozenInstanceError"),
        (
            "state.G - g * x",
            "state.H - g * x",
            "the state has no H. Give it a first value in start",
        ),
        ("return state.w", "return state.w @ x", "the weights must have shape (1,)"),
        ("x, y, g, t)", "x, y, g)", "takes 5 positional arguments but 6 were given"),
        ("np.zeros((4, *shape))", "np.zeros(4, shape)", "TypeError"),
        ("state.G / r, 0)", "[1 / float(one) for one in r], 0)", "ZeroDivisionError"),
        ("state.G - g * x", "__import__('sys').exit(0)", "SystemExit: 0"),
        ("state.G = state.G - g * x", "while g: g = g + 0", "a loop had not ended after 300,000"),
        ("import olviz", "import olviz, nothing_such", "No module named 'nothing_such'"),
        ("import olviz", "import olviz, sys; sys.exit()", "SystemExit"),
        ("state.G - g * x", "state.G - g x", "SyntaxError"),
    ],
)
def test_an_error_names_the_line_of_code_that_is_only_text(right, wrong, words):
    lines = edited("scinol2", right, wrong).splitlines()
    (line,) = (n for n, text in enumerate(lines, start=1) if wrong in text)
    result = check_edited("scinol2", right, wrong)
    assert (result.passed, result.code_line) == (False, line)
    assert f"at mine.py, line {line}: " in result.summary
    assert words in result.summary
    assert f"    {line}  {lines[line - 1].strip()}" in str(result)


def test_a_class_that_cannot_be_made_names_its_first_line():
    result = check_edited("kt", "def update", "def updat")
    assert result.paragraphs == ("    6  class MyKT(olviz.CustomLearner):",)
    assert "abstract" in result.summary


def test_a_check_repeats_and_leaves_the_random_numbers_alone(capsys):
    noisy = "state.G - g * x * np.random.rand() * __import__('random').random(); print(t)"
    random.seed(5)
    before = random.getstate(), str(np.random.get_state())  # noqa: NPY002
    reports = {str(check_edited("scinol2", "state.G - g * x", noisy)) for _ in range(2)}
    assert len(reports) == 1
    assert (random.getstate(), str(np.random.get_state())) == before  # noqa: NPY002
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("mine", "against", "message"),
    [
        (students.ListOGD, BALL, r"mine needs its brackets: write ListOGD\(\)"),
        (students.ListOGD(), OGD, r"against needs its brackets: write OGD\(\)"),
        (students.ListOGD(), "ogd", "A learner is checked against a learner"),
        (students.by_sets, BALL, "is checked with against=olviz.project"),
        ("mine.py", BALL, "mine must be a CustomLearner or a function"),
        (lambda w, x: 0, olviz.project, "must take the three arguments w, x and z"),
        (ASSIGNMENTS["nnpa"].printed(), olviz.Perceptron(), "Perceptron learns binary tasks"),
    ],
)
def test_a_wrong_call_says_what_to_write(mine, against, message):
    with pytest.raises(olviz.InputError, match=message):
        check(mine, against)
