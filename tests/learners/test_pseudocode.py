"""The pseudocode on screen, evaluated as it is written, predicts what the rule predicts."""

import inspect
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import brentq

import olviz
from olviz.registry import BUILT_IN
from tests.learners.formulas import value

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3)) * np.linspace(0.1, 0.5, 60)[:, None]
LABELS = olviz.Stream(X, np.sign(X @ [1, -2, 1] + 0.2 * RANDOM.normal(size=60)), "binary")
AMOUNTS = olviz.Stream(2 * RANDOM.random((60, 3)), 2 * RANDOM.random(60))
ASSIGNMENT = re.compile(r"(.*?) (?:=|\\gets) (.*)")


@pytest.mark.parametrize("kind", BUILT_IN, ids=lambda kind: kind.key)
def test_the_code_has_each_line_of_the_pseudocode_once_and_in_order(kind):
    source = inspect.getsource(type(kind().rule(1)))
    numbers = [int(n) for n in re.findall(r"  # (\d+)\b", source)]
    assert numbers == list(range(1, len(kind.pseudocode) + 1))
    assert not re.search(r"tape|Tape|copies", source)


def assign(formula, names, where=True):
    name, right = ASSIGNMENT.fullmatch(formula).groups()
    with np.errstate(invalid="ignore"):
        new = np.nan_to_num(value(right, names))  # 0/0 is 0
    if name.endswith("^2"):
        name, new = name.removesuffix("^2"), np.sqrt(new)
    names[name] = np.where(where, new, names.get(name, 0.0))


def play_round(lines, names, x, y):
    """A condition holds for the rest of its line, and for the indented lines under it."""
    outer = True
    for line in lines:
        where = outer if line.startswith(" ") else True
        for words, formula in re.findall(r"([^$]*)\$([^$]*)\$", line):
            if re.search(r"\b(if|with|while) $", words):
                where = value(formula, names)
            elif ASSIGNMENT.match(formula):
                assign(formula, names, where)
            elif formula == "g":
                names["g"] = -y / (1 + np.exp(y * names[r"\hat y"]))
            elif formula in ("x", "y"):
                names[formula] = x if formula == "x" else y
        outer = outer if line.startswith(" ") else where
    return names[r"\hat y"]


STARTS = [
    (olviz.ScInOL1(epsilon=2), {r"\epsilon": 2, r"\beta": 2}),
    (olviz.ScInOL2(epsilon=2), {r"\eta": 2}),
    (olviz.OGD(eta=0.7, radius=0.6), {r"\eta": 0.7, "R": 0.6}),
    (olviz.AdaGrad(eta=0.7), {r"\eta": 0.7}),
    (olviz.Adam(eta=0.7), {r"\eta": 0.7}),
    (olviz.NAG(eta=0.7), {r"\eta": 0.7}),
    (olviz.KT(epsilon=2), {r"\text{wealth}": 2}),
    (olviz.FTL(radius=2), {"R": 2}),
    (olviz.Perceptron(), {}),
]


def test_every_learner_s_pseudocode_is_evaluated_here():
    assert {type(learner) for learner, _ in STARTS} | {olviz.PA, olviz.NNPA} == set(BUILT_IN)


@pytest.mark.parametrize(("learner", "start"), STARTS, ids=[one.key for one, _ in STARTS])
def test_the_displayed_lines_are_the_rule(learner, start):
    names = dict.fromkeys("wMGSmv", np.zeros(3)) | {"N": 0.0} | start
    for t, expected in enumerate(olviz.run(learner, LABELS).predictions, 1):
        names["t"] = t
        found = play_round(learner.pseudocode, names, LABELS.X[t - 1], LABELS.y[t - 1])
        assert_allclose(found, expected, rtol=1e-10, atol=1e-14)


def formulas(learner):
    """Each line's formulas, from the third line on."""
    return [re.findall(r"\$([^$]*)\$", line) for line in learner.pseudocode[2:]]


@pytest.mark.parametrize("variant", ["plain", "I", "II"])
def test_the_displayed_lines_are_pa(variant):
    learner = olviz.PA(variant=variant, C=0.2, epsilon=0.1)
    (plain, cap, softened), (update,) = formulas(learner)
    names = {"w": np.zeros(3), "C": 0.2, r"\epsilon": 0.1}
    for x, y, expected in zip(
        AMOUNTS.X, AMOUNTS.y, olviz.run(learner, AMOUNTS).predictions, strict=True
    ):
        assert_allclose(play_round(learner.pseudocode[:2], names, x, y), expected)
        assign(rf"\tau = {softened}" if variant == "II" else plain, names)
        assign(rf"\tau = \min(\tau, {cap})", names, where=variant == "I")
        assign(update, names)


@pytest.mark.parametrize("variant", ["plain", "I", "II"])
def test_the_displayed_lines_are_nnpa(variant):
    learner = olviz.NNPA(variant=variant, C=0.2, epsilon=0.1)
    (passive, _), (_, up), (f,), (at_cap, cap), (_, _, softened), (down,) = formulas(learner)
    trace, names = olviz.run(learner, AMOUNTS), {"w": np.zeros(3), "C": 0.2, r"\epsilon": 0.1}

    def height(theta, formula="f"):
        known = names | {r"\theta": theta}
        return value(formula, known | {"f": value(f.removeprefix(r"f(\theta) = "), known)})

    assert set(trace.record["case"]) == {0, 1, 2}
    for n, (x, y) in enumerate(zip(AMOUNTS.X, AMOUNTS.y, strict=True)):
        assert_allclose(play_round(learner.pseudocode[:2], names, x, y), trace.predictions[n])
        names |= {r"\kappa": trace.record["kappa"][n], "z": y + 0.1}
        if value(passive, names):
            continue
        if names[r"\hat y"] < y:
            assign(up, names)
            continue
        if variant == "I" and height(0.2, at_cap.replace("f(C)", "f")):
            assign(cap, names)
        else:
            formula = softened if variant == "II" else "f"
            names[r"\theta"] = brentq(height, 0, 1e3, args=(formula,))
        assign(down, names)
