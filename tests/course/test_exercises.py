"""Every exercise against the library, which has its own implementation of each rule."""

import math
import re
from functools import cache

import numpy as np
import pytest

import olviz
from olviz import KT, NNPA, OGD, InputError, ScInOL1, ScInOL2, Stream, project, regret, run
from olviz.course.exercises.catalogue import EXERCISES
from olviz.course.exercises.from_run import nnpa_round, ogd_step, pivot_search, scinol_round
from olviz.course.exercises.lemma1 import CASES, NNPAUpdate
from olviz.course.exercises.markup import markup
from olviz.course.exercises.pivots import PivotSearch
from olviz.course.folders import read_course
from olviz.experiments.search import searches
from olviz.losses import LOSSES
from olviz.printed.slips import SLIPS


def slope(target, prediction):
    """By a difference of the library's losses."""
    low, high = LOSSES[target.loss].value(prediction + np.array([-1e-6, 1e-6]), np.array(target.y))
    return (high - low) / 2e-6


def ogd(p):
    w, x = np.array(p.w), np.array(p.x)
    g, after = slope(p.target, w @ x), []
    for radius in (None, p.radius):
        rule = OGD(eta=p.eta, radius=radius).rule(2)
        rule.w[:] = w
        rule.update(x, p.target.y, g, 1)
        after.append(rule.w)
    length = np.hypot(*after[0])
    return [w @ x, g, after[0], length, after[1]], [p.target.loss, length > p.radius]


def short_game(p):
    report = regret(run(OGD(), Stream(p.X, p.y), loss=p.loss), p.u)
    paid = report.trace.losses_of(np.array(p.predictions)).sum()
    by_u = report.comparator_losses.sum()
    return [paid, np.array(p.X) @ p.u, by_u, paid - by_u], [p.loss, paid < by_u]


def kt(p):
    coins = [1 if toss == "H" else -1 for toss in p.earlier + p.toss]
    state = run(KT(), Stream(np.ones((len(coins), 1)), coins), loss="linear").inspect([len(coins)])
    w, after = state["w"].item(), state["wealth_after"].item()
    before = after - coins[-1] * w
    return [w / before, w / before * p.wealth, after / before * p.wealth], [p.toss, w > 0]


def lemma1(p):
    prediction = np.dot(p.w, p.x)
    edge = np.clip(prediction, p.y - p.epsilon, p.y + p.epsilon)
    case = CASES[0 if edge == prediction else 1 if prediction < edge else 2]
    found = project(p.w, p.x, edge, variant="I", C=p.C)
    step, clipped = abs(found.theta), (np.array(p.w) - found.theta * np.array(p.x) < 0).any()
    kind = f"{case}{', capped' * (step == p.C)}{', clipped' * bool(clipped)}"
    return [prediction, abs(prediction - edge), case, step, found.weights], [kind]


def pivots(p):
    found, answers = project(p.w, p.x, p.z, pivots=[k - 1 for k in p.pivots]), []
    for s in found.steps:
        answers += [np.add(s.G, 1), np.add(s.L, 1), s.s + s.delta_s, s.sigma + s.delta_sigma]
        answers += [s.theta, "accepted" if s.accepted else "rejected"]
    cases = [f"last {answers[-1]}", found.steps[0].theta < 0]
    return [*answers, found.theta, found.weights], cases


def scinol(p):
    """The library's rule keeps its state in units of M."""
    first = p.key == "scinol1"
    rule = (ScInOL1 if first else ScInOL2)(epsilon=p.epsilon).rule(1)
    budget, x = rule.beta if first else rule.eta, np.array([p.x])
    rule.M[:], rule.G[:], rule.S2[:], budget[:] = p.M, p.G / p.M, p.S2 / p.M**2, p.budget
    prediction = rule.predict(x, p.t) + p.others
    M, g = rule.M[0], slope(p.target, prediction)
    r = M * math.sqrt(rule.S2[0] + 1)
    theta = rule.G[0] * M / r
    answers = [M, r, theta, *[budget[0]] * first, rule.w[0] / M, prediction, g]
    special = budget[0] < p.budget if first else abs(theta) > 1
    rule.update(x, p.target.y, g, p.t)
    answers += [rule.G[0] * M, rule.S2[0] * M**2, *[budget[0]] * (not first)]
    return answers, [p.target.loss, special, "M grows" if M > p.M else "M stays"]


@cache
def ratios(factor):
    """Those between two real runs."""
    stream = Stream([[1, 2], [3, -1], [2, 1]], [4, 5, 6])
    found = []
    for one in (stream, stream.rescaled([factor, 1])):
        trace = run(ScInOL2(), one)
        state = [trace.inspect([3])[name][0, 0] for name in ("M", "G", "theta", "w")]
        found.append([*state, trace.predictions[2], run(OGD(), one).weights_at(2)[0]])
    return np.divide(found[1], found[0])


def units(p):
    return list(ratios(p.factor) * [p.M, p.G, p.theta, p.w, p.prediction, p.ogd_step]), [p.factor]


def two_terms(p, learner, holds):
    """With the longest x in every round and far targets, the library's bound has Tρ too."""
    longest = max(p.X, key=lambda x: np.dot(x, x))
    trace = run(learner, Stream([longest] * p.T, [1e6] * p.T))
    u = np.abs(p.u)
    second, bound = (regret(trace, comparator).bound[-1] for comparator in (0 * u, u))
    answers = [np.dot(longest, longest), bound - second, second, bound, "yes" if holds else "no"]
    return answers, [holds]


def ogd_bound(p):
    inside = np.hypot(*p.u) <= p.radius
    answers, cases = two_terms(p, OGD(eta=p.eta), inside and p.slopes.steepest <= 1)
    return answers, [*cases, f"{p.slopes.loss}, {answers[-1]}"]


def nnpa_bound(p):
    proven = NNPA(variant=p.variant).theorem is not None
    answers, cases = two_terms(p, NNPA(C=p.C), proven and min(p.u) >= 0)
    return answers, [*cases, p.variant]


def scinol_bound(p):
    """A stream with this first value, M and S², and far targets, so that every |g| is 1."""
    rest = math.sqrt((p.S2 - p.first_x**2 - p.M**2) / (p.T - 2))
    X = np.array([p.first_x, p.M, *[rest] * (p.T - 2)])[:, None]
    learner = (ScInOL1, ScInOL2)[p.version - 1](epsilon=p.epsilon)
    trace = run(learner, Stream(X, 1e9 * (-1.0) ** np.arange(p.T)))
    second, bound = (regret(trace, [u]).bound[-1] for u in (0, p.u))
    holds = "yes" if p.slopes.steepest <= 1 else "no"
    return [math.hypot(np.linalg.norm(X), p.M), bound - second, second, bound, holds], [
        holds,
        f"version {p.version}",
    ]


BOTH = {True, False}
SCINOL_CASES = {"absolute", "logistic", "M grows", "M stays", *BOTH}
LEMMA_CASES = {"passive", "too low", "too low, capped", "too high", "too high, capped"}
LIBRARY = {
    "ogd": (ogd, {"absolute", "squared", "logistic", *BOTH}),
    "regret": (short_game, {"absolute", "squared", "linear", *BOTH}),
    "kt": (kt, {"H", "T", *BOTH}),
    "lemma1": (lemma1, {*LEMMA_CASES, "too high, clipped", "too high, capped, clipped"}),
    "pivots": (pivots, {"last accepted", "last rejected", *BOTH}),
    "scinol1": (scinol, SCINOL_CASES),
    "scinol2": (scinol, SCINOL_CASES),
    "units": (units, {1000, 100, 0.01}),
    "ogd-bound": (ogd_bound, {"squared, yes", "squared, no", "absolute, no", *BOTH}),
    "nnpa-bound": (nnpa_bound, {"I", "II", *BOTH}),
    "scinol-bound": (scinol_bound, {"yes", "no", "version 1", "version 2"}),
}


def typed(answer, value):
    """As a student would type it, with no more digits than are asked for."""
    if answer.kind in ("choice", "indices"):
        return answer.spell(value)
    return ", ".join(f"{entry:.{answer.digits}g}" for entry in np.ravel(value))


def check_marking(problem):
    for step in problem.steps:
        answer = step.answer
        for text in (answer.text, typed(answer, answer.value)):
            assert answer.mark(text).verdict == "right", (problem, step)
        for slip in answer.slips:
            for text in (answer.spell(slip.value), typed(answer, slip.value)):
                assert answer.mark(text).verdict == "slip", (problem, step, slip)
        assert not re.search(r"nan|inf|None|∞|–", step.worked + step.hint + answer.text), step


def same(value, expected):
    """As pytest.approx has it, which would take a third of the sweep's time."""
    if isinstance(expected, str):
        return value == expected
    pairs = zip(np.ravel(value).tolist(), np.ravel(expected).tolist(), strict=True)
    return all(math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-7) for a, b in pairs)


def check_seeds(key, seeds):
    """Return the cases and the slips that turned up."""
    cases, slips = set(), set()
    for seed in seeds:
        problem = EXERCISES[key].from_seed(seed)
        expected, found = LIBRARY[key][0](problem)
        for step, value in zip(problem.steps, expected, strict=True):
            assert same(step.answer.value, value), (problem, step.name, value)
            assert step.answer.digits == 3
            slips |= {slip.sentence for slip in step.answer.slips}
        check_marking(problem)
        cases |= set(found)
    return cases, slips


@pytest.mark.parametrize("key", LIBRARY)
def test_two_dozen_seeds_agree_with_the_library(key):
    cases, slips = check_seeds(key, range(24))
    assert len(cases) >= 3
    assert len(slips) >= 3


@pytest.mark.sweep
@pytest.mark.parametrize("key", LIBRARY)
def test_a_thousand_seeds_agree_with_the_library_and_have_every_case(key):
    cases, slips = check_seeds(key, range(1_000))
    assert cases >= LIBRARY[key][1]
    printed = SLIPS.get("nnpa" if key == "lemma1" else key, {})
    unnamed = {name for name, slip in printed.items() if slip.sentence not in slips}
    # These change nothing that is asked, or always give what an earlier slip gives.
    others = {
        "kt": {"G_sign", "G_no_x", "first_wealth"},
        "scinol1": {"beta_fixed"},
        "scinol2": {"wealth_shared", "clip_above_only"},
    }
    assert unnamed == others.get(key, set())


@pytest.mark.parametrize("key", LIBRARY)
def test_an_exercise_is_repeatable_and_can_be_set(key):
    exercise = EXERCISES[key]
    assert list(EXERCISES) == list(LIBRARY)
    assert exercise.article in read_course().articles
    problems = [exercise.from_seed(seed) for seed in range(4)]
    assert (exercise.from_seed(0), len(set(problems))) == (problems[0], 4)
    assert len({tuple(step.name for step in problem.steps) for problem in problems}) == 1
    for problem in problems:
        texts = [text for step in problem.steps for text in (step.prompt, step.hint, step.worked)]
        for text in (problem.question, *problem.rules, *texts):
            assert not re.search(r"[$\\]", re.sub("(?s)<math.*?</math>", "", markup(text))), text


def test_a_slip_is_named_and_later_steps_go_on_from_the_right_value():
    problem = NNPAUpdate(w=(1, 0), x=(1, 1), y=6, epsilon=0.5, C=2)
    assert problem.step("step").answer.mark("9/4") == (
        "slip",
        "That is the step without the cap C.",
    )
    assert problem.step("step").answer.mark("7") == ("wrong", "")
    assert problem.step("w").worked == r"$w' = (1, 0) + 2 \times (1, 1) = (3, 2)$."


def test_decimals_on_an_edge_are_taken_as_written():
    assert NNPAUpdate((0.1, 0.2), (1, 1), 0.2, 0.1, 1).step("w").answer.value == (0.1, 0.2)
    assert NNPAUpdate((0.1, 0.2), (1, 1), 0.2, 0.1, 1).case == "passive"
    tied = PivotSearch((0.9, 0.3, 5), (0.3, 0.1, 1), 0.5, (1,))
    assert [(test.G, test.outcome) for test in tied.iterations] == [
        ((1, 2, 3), "rejected"),
        ((3,), "accepted"),
    ]


def values(problem, *names):
    return np.hstack([problem.step(name).answer.value for name in names])


def close(*expected):
    return pytest.approx(np.hstack(expected), rel=1e-6, abs=1e-10)


def sparse_stream(task, features=4):
    """Features with zeros, ties and very different sizes."""
    random = np.random.default_rng(0)
    X = random.integers(0, 3, (30, features)) * np.resize([1, 0.37, 1e3, 1e-4], features)
    X[3] = 0
    y = {"binary": [-1, 1], "multiclass": [0, 1, 2], "regression": [0, 1.3, 7.1]}[task]
    return Stream(X, random.choice(y, 30), task=task)


RUNS = [
    ("binary", "logistic"),
    ("binary", "hinge"),
    ("regression", "absolute"),
    ("multiclass", "softmax"),
]


@pytest.mark.parametrize(("task", "loss"), RUNS)
def test_a_round_of_ogd_or_scinol_is_the_run_s_own(task, loss):
    stream = sparse_stream(task)
    radius = None if stream.K > 1 else 0.5
    learners = (OGD(eta=1e-3, decay=True, radius=radius), ScInOL1(epsilon=2), ScInOL2(epsilon=2))
    descent, first, second = (run(learner, stream, loss=loss) for learner in learners)
    for t in (1, 2, 4, 17, 30):
        after = descent.inspect([t])["w_after"].reshape(stream.d, -1)[:, -1]
        step = ogd_step(descent, t, label=stream.K, digits=12)
        assert np.array(step.steps[-1].answer.value) == close(after)
        check_marking(ogd_step(descent, t))
        for trace, last in ((first, "beta"), (second, "eta")):
            for i in (1, 4):
                state = {
                    k: v.reshape(stream.d, -1)[i - 1, -1] for k, v in trace.inspect([t]).items()
                }
                problem = scinol_round(trace, t, i, stream.K, digits=12)
                assert values(problem, "M", "theta", "w", "G", "S2", last, "prediction") == close(
                    *(state[name] for name in ("M", "theta", "w", "G_after")),
                    state["S_after"] ** 2,
                    state.get("beta", state.get("eta_after")),
                    np.ravel(trace.predictions[t - 1])[-1],
                )
                check_marking(scinol_round(trace, t, i))


@pytest.mark.parametrize("learner", [NNPA(C=0.3), NNPA(variant="plain", epsilon=0)])
def test_a_round_of_nnpa_is_the_run_s_own(learner):
    trace, searched = run(learner, sparse_stream("regression"), seed=3), 0
    for t in range(1, 31):
        update = nnpa_round(trace, t, digits=12)
        assert update.loss == close(trace.losses[t - 1])
        if update.loss > 1e-9:  # on the tube's edge, the rounded numbers decide
            assert update.case == CASES[trace.record["case"][t - 1]]
        assert values(update, "w") == close(trace.inspect([t])["w_after"][0])
        check_marking(nnpa_round(trace, t))
        if trace.record["pivots"][t - 1]:
            search, searched = pivot_search(update, trace, t), searched + 1
            assert search.pivots == tuple(searches(trace, [t]).k + 1)
            assert values(search, "theta") == close(trace.record["theta"][t - 1])
            check_marking(pivot_search(nnpa_round(trace, t), trace, t))
    assert searched >= 3


def test_the_answers_come_from_the_numbers_as_shown():
    trace = run(OGD(eta=1), Stream([[1.23456], [2.34567]], [9, 9]))
    problem = ogd_step(trace, 2)
    assert (problem.w, problem.x) == ((1.23,), (2.35,))
    assert list(values(problem, "prediction", "v")) == [2.8905, 3.58]


def test_a_wide_stream_gives_a_smaller_problem_of_the_same_case():
    trace = run(NNPA(C=5), olviz.generate("nonnegative", rounds=30, features=40))
    for t in range(20, 31):
        update = nnpa_round(trace, t, digits=6)
        assert (len(update.w), update.case) == (8, CASES[trace.record["case"][t - 1]])
    t = int(trace.record["pivots"].argmax()) + 1
    search = pivot_search(nnpa_round(trace, t), trace, t)
    assert values(search, "theta") == close(project(search.w, search.x, search.z).theta)


SHORT = Stream([[1.0], [1.0]], [5, 9])


@pytest.mark.parametrize(
    ("exercise", "learner", "stream", "message"),
    [
        (ogd_step, OGD(eta=[1]), SHORT, "needs a run of OGD with one rate"),
        (nnpa_round, NNPA(variant="II"), SHORT, "needs variant I or plain"),
        (scinol_round, ScInOL2(), SHORT.rescaled(1e200), "too extreme to work with by hand"),
        (ogd_step, OGD(), SHORT.rescaled(1e300), "diverged by round 2"),
    ],
)
def test_a_round_that_makes_no_problem_says_why(exercise, learner, stream, message):
    with pytest.raises(InputError, match=message):
        exercise(run(learner, stream), 2)
