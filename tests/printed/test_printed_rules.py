"""Each printed rule equals its compiled rule, and its starter and slips follow from its text."""

import re
from dataclasses import fields, replace

import numpy as np
import pytest

import olviz
from olviz.printed.assignments import ASSIGNMENTS
from olviz.printed.slips import SLIPS, source_with
from olviz.printed.source import run_source
from olviz.printed.steps import play_round, search_steps

LEARNERS = [key for key in ASSIGNMENTS if key != "pivots"]
EVERY_SLIP = [pytest.param(r, s, id=f"{r}-{s.key}") for r in SLIPS for s in SLIPS[r].values()]


def defined_in(text, rule):
    return run_source(text, "mine.py")[ASSIGNMENTS[rule].printed.__name__]


def problems(count):
    random = np.random.default_rng(0)
    while count:
        w, x = random.integers(0, 6, (2, random.integers(1, 7))).astype(float)
        if w @ x > 0:
            count -= 1
            yield w, x, float(random.integers(0, w @ x))


@pytest.mark.parametrize("rule", LEARNERS)
@pytest.mark.parametrize("factor", [1, 0.37])
def test_the_solution_as_shown_equals_the_compiled_rule(rule, factor):
    assignment, random = ASSIGNMENTS[rule], np.random.default_rng(1)
    printed = defined_in(assignment.solution, rule)
    given = {f.name: factor * getattr(assignment.reference, f.name) for f in fields(printed)}
    X = random.uniform(-1, 1, (200, 4)) * (random.random((200, 4)) < 0.7)
    X[:5, 0] = 0
    y = X @ [2, -1, 0.5, 3] + random.normal(size=200)
    streams = [olviz.Stream(X, y), olviz.Stream(X, np.sign(y), "binary")]
    for stream in [olviz.Stream(5 * abs(X), abs(y))] if rule == "nnpa" else streams:
        ours = olviz.run(printed(**given), stream)
        theirs = olviz.run(replace(assignment.reference, **given), stream)
        np.testing.assert_allclose(ours.predictions, theirs.predictions, rtol=1e-9, atol=1e-12)
        np.testing.assert_allclose(ours.losses, theirs.losses, rtol=1e-9, atol=1e-12)


def test_the_pivot_search_equals_the_compiled_one_step_for_step():
    for w, x, z in problems(300):
        theirs = olviz.project(w, x, z)
        steps, answer = search_steps(w, x, z, [step.k for step in theirs.steps])
        assert answer == pytest.approx(theirs.theta)
        if all(abs(step.f) > 1e-9 for step in theirs.steps):  # at 0, rounding decides
            assert [(tuple(s["G"]), s["theta"], s["accepted"]) for s in steps] == [
                (s.G, pytest.approx(s.theta), s.accepted) for s in theirs.steps
            ]


@pytest.mark.parametrize("rule", ASSIGNMENTS)
def test_the_solution_follows_the_pseudocode_in_order(rule):
    assignment = ASSIGNMENTS[rule]
    own = assignment.solution.split("\n\n\n")[-1]
    numbers = [int(n) for n in re.findall(r"  # (\d+)\b", own)]
    assert numbers == sorted(set(numbers))
    assert numbers[-1] == len(assignment.pseudocode)


@pytest.mark.parametrize("rule", ASSIGNMENTS)
def test_the_starter_loads_and_leaves_the_rule_to_write(rule):
    assignment = ASSIGNMENTS[rule]
    added = set(assignment.starter.splitlines()) - set(assignment.solution.splitlines())
    assert all("raise NotImplementedError" in line for line in added)
    assert not re.search(r"  # \d", assignment.starter)
    mine = defined_in(assignment.starter, rule)
    if rule == "pivots":
        with pytest.raises(NotImplementedError, match="pivot_search is not written yet"):
            mine([3, 1], [1, 1], 1)
    else:
        with pytest.raises(olviz.InputError, match=r"mine.py, line \d+.*is not written yet"):
            olviz.run(mine(), olviz.Stream([[1]], [1]))


@pytest.mark.parametrize(("rule", "slip"), EVERY_SLIP)
def test_a_slip_replaces_one_place_and_changes_its_variable(rule, slip):
    assert ASSIGNMENTS[rule].solution.count(slip.right) == 1
    assert slip.wrong in source_with(rule, slip)
    random = np.random.default_rng(2)

    def variable(w, x, z, t, slip):
        if rule == "pivots":
            steps, answer = search_steps(w, x, z, slip=slip)
            return str([(step | {"answer": answer})[slip_variable] for step in steps])
        state = {"w": w / 9, "M": w, "S2": w, "G": w * 2 - 5, "eta": w, "wealth": w, "beta": w / 9}
        other = {"ogd": {"radius": 0.5}, "nnpa": {"C": 0.05}}.get(rule, {})
        x = x if rule == "nnpa" else x - 3
        values = play_round(rule, state, x, y=z / 6, g=0.5, t=t, slip=slip, **other)
        return str(values.get(slip_variable))

    slip_variable = slip.variable
    cases = [(*problem, int(random.integers(1, 9))) for problem in problems(60)]
    assert any(variable(*case, slip) != variable(*case, None) for case in cases)
