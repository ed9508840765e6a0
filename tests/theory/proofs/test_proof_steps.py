"""Every inequality of the four proofs holds on random and hostile streams, and catches a fault."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import olviz
from olviz import NNPA, OGD, InputError, ScInOL1, ScInOL2, Stream
from olviz.theory.proofs import prove
from olviz.theory.proofs.faults import FAULTS
from olviz.theory.proofs.steps import Place, Step, Term

LEARNERS = [NNPA(C=0.2), OGD(), ScInOL1(), ScInOL2()]
every_learner = pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.key)


def proof_of(learner, stream, u=None, loss=None):
    return prove(olviz.regret(olviz.run(learner, stream, loss=loss), u))


def failing(proof):
    return [step.key for step in proof.steps if not step.holds]


def assert_sound(proof):
    assert failing(proof) == []
    assert [step.key for step in proof.steps if step.unchecked_rounds] == []


def powers(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


def numbers(signed):
    """Zeros, ties and kinks come from the small integers, and leaps in scale from the powers."""
    sizes = st.integers(0, 3).map(float) | powers(-4, 4)
    return sizes | sizes.map(lambda size: -size) if signed else sizes


@st.composite
def problems(draw, signed=True):
    """A stream, a loss that suits it, and any comparator."""
    T, d = draw(st.integers(1, 30)), draw(st.integers(1, 3))
    X = draw(arrays(float, (T, d), elements=numbers(signed), fill=st.nothing()))
    losses = ["absolute", "logistic", "hinge", "softmax"] if signed else ["absolute"]
    loss = draw(st.sampled_from(losses))
    targets = {"absolute": numbers(signed), "softmax": st.integers(0, 2)}
    y = draw(st.lists(targets.get(loss, st.sampled_from([-1, 1])), min_size=T, max_size=T))
    task = {"absolute": "regression", "softmax": "multiclass"}.get(loss, "binary")
    stream = Stream(X, y, task, class_names="abc" if loss == "softmax" else ())
    return stream, draw(arrays(float, stream.weight_shape, elements=numbers(signed))), loss


@pytest.mark.parametrize("solver", ["pivot", "sort", "bisection", "approximate"])
@given(problem=problems(signed=False), C=powers(-4, 4), epsilon=numbers(signed=False))
def test_theorem_1_on_random_streams(solver, problem, C, epsilon):
    assert_sound(proof_of(NNPA(C=C, epsilon=epsilon, solver=solver), *problem))


@given(problem=problems(), rates=arrays(float, 3, elements=powers(-4, 3)))
def test_appendix_a_on_random_streams(problem, rates):
    assert_sound(proof_of(OGD(eta=rates[: problem[0].d]), *problem))


@given(problem=problems(), rates=arrays(float, 3, elements=powers(-4, 3)), shared=st.booleans())
def test_a_decaying_rate_on_random_streams(problem, rates, shared):
    eta = float(rates[0]) if shared else rates[: problem[0].d]
    assert_sound(proof_of(OGD(eta=eta, decay=True), *problem))


@pytest.mark.parametrize("kind", [ScInOL1, ScInOL2])
@given(problem=problems(), epsilon=powers(-6, 6), unit=st.just(1.0) | powers(-250, 250))
def test_theorems_31_and_32_on_random_streams_in_any_units(kind, problem, epsilon, unit):
    stream, u, loss = problem
    assert_sound(proof_of(kind(epsilon=epsilon), stream.rescaled(unit), u / unit, loss))


# Each sees the round and the prediction, and says whether the target is far above it.
OPPONENTS = {
    "alternate": lambda t, guess: t % 2,
    "oppose": lambda t, guess: guess <= 1,
    "push": lambda t, guess: True,
    "lure, then reverse": lambda t, guess: t < 75,
}
FEATURES = {
    "constant": lambda t: [1, 1],
    "ever-growing": lambda t: [1.06**t, 0.94**t],
    "late and rare": lambda t: [t > 50, 50 * (t % 37 == 0)],
}


@every_learner
@pytest.mark.parametrize("opponent", OPPONENTS)
@pytest.mark.parametrize("features", FEATURES)
def test_against_an_opponent_who_sees_the_prediction(learner, opponent, features):
    session = olviz.Session(learner, d=2, task="regression")
    for t in range(1, 151):
        x = np.array(FEATURES[features](t), dtype=float)
        guess = session.predict(x)
        y = guess + (1 + abs(guess)) * (2 if OPPONENTS[opponent](t, guess) else -2)
        session.learn(x, max(y, 0) if isinstance(learner, NNPA) else y)
    trace = olviz.run(learner, session.stream())
    for u in (None, [0, 0], trace.final_weights):
        assert_sound(prove(olviz.regret(trace, u)))


BROKEN_FIRST = {
    ("nnpa", "bold"): "cap",
    ("nnpa", "timid"): "gain",
    ("ogd", "bold"): "identity",
    ("ogd", "timid"): "identity",
    ("scinol1", "bold"): "leak",
    ("scinol1", "timid"): "floor",
    ("scinol2", "bold"): "lemma_d3",
    ("scinol2", "timid"): "lemma_d3",
}


@every_learner
@pytest.mark.parametrize("fault", ["bold", "timid"])
@settings(max_examples=15)
@given(seed=st.integers(0, 10**6))
def test_a_wrong_learner_is_caught_at_the_step_that_uses_the_rule(learner, fault, seed):
    stream = olviz.generate("nonnegative", rounds=100, features=3, noise=0.3, seed=seed)
    wrong = FAULTS[learner.key][fault].planted_in(learner)
    assert (
        failing(proof_of(wrong, stream, stream.true_weights))[0] == BROKEN_FIRST[learner.key, fault]
    )


@every_learner
def test_a_fault_with_the_factor_1_is_the_real_rule(learner):
    stream = olviz.generate("nonnegative", rounds=50)
    same = replace(FAULTS[learner.key]["bold"], factor=1).planted_in(learner)
    assert olviz.run(same, stream).predictions == pytest.approx(
        olviz.run(learner, stream).predictions
    )


@pytest.mark.parametrize("learner", LEARNERS[:3], ids=lambda learner: learner.key)
def test_the_tolerance_does_not_hide_a_fault_of_one_part_in_a_million(learner):
    stream = olviz.generate("nonnegative", rounds=100, features=3, noise=0.3)
    wrong = replace(FAULTS[learner.key]["bold"], factor=1 + 1e-6).planted_in(learner)
    assert not proof_of(wrong, stream).holds


def last(step):
    return [side[-1, 0] for side in step.sides]


def test_theorem_1_by_hand_where_the_dual_falls_and_the_score_does_not():
    stream = Stream([[1, 0], [1, 1], [0, 1], [0, 1]], [2, 0, 1, 0.5])
    proof = proof_of(NNPA(C=10, epsilon=0), stream, [0, 1])
    score, dual = (side[:, 0].tolist() for side in proof["clip"].sides)
    assert (score, dual) == ([2, 4, 4.5, 4.625], [2, 4, 5, 4.75])
    assert last(proof["chain"]) == pytest.approx([2 + 1 + 0.25 + 0.0625, 4.625, 4.75, 35.5])


def test_theorem_31_by_hand():
    """One round with x = 2 and g = −1 gives G = 2 and Ŝ = √8."""
    proof = proof_of(ScInOL1(epsilon=3), Stream([[2]], [9]), [1])
    z, reach = 1 / math.sqrt(8), 2 * math.sqrt(8)
    psi, logarithm = 3 * (math.exp(z) - z - 1), math.log(1 + reach / 3)
    assert last(proof["lemma_c3"]) == pytest.approx([psi, 3])
    expected = [2 - psi, (reach + 3) * logarithm - reach, reach * logarithm]
    assert last(proof["lemma_c1"]) == pytest.approx(expected)


def test_theorem_32_by_hand():
    """Two rounds with x = 1 and g = −1: the second has v = 1/√2 = −q, and so bets w = 1/4."""
    proof = proof_of(ScInOL2(), Stream([[1], [1]], [9, 9]), [1])
    log_psi = (2 / math.sqrt(3) - 0.5) / 2
    assert last(proof["lemma_d3"]) == pytest.approx([math.exp(log_psi - 1 / 8 - 1 / 4), 1.25])
    assert last(proof["wealth"])[1:] == pytest.approx([math.exp(log_psi - 0.75), 1.25])
    assert last(proof["fees"]) == pytest.approx([0.75, math.log(3)])


def test_ogd_gives_nothing_away_under_a_constant_push():
    trace = olviz.run(OGD(eta=0.5), Stream(np.ones((40, 1)), np.full(40, 1e3)))
    step = prove(olviz.regret(trace, trace.final_weights))["theorem"]
    assert step.tightest() == Place(40, 0)
    assert last(step) == pytest.approx([410, 410, 410])


def test_a_feature_with_no_rate_and_no_weight_in_u_is_left_out():
    proof = proof_of(OGD(eta=[0.1, 0]), olviz.generate("signed", rounds=20), [1, 0])
    assert_sound(proof)
    assert proof["identity"].checked.any(axis=0).tolist() == [True, False]


def test_a_loose_bisection_can_lose_the_gain():
    stream = Stream([[1, 1], [1, 1]], [2, 1.9])
    assert proof_of(NNPA(C=10, epsilon=0, solver="bisection"), stream).holds
    loose = NNPA(C=10, epsilon=0, solver="bisection", tolerance=0.1)
    report = olviz.regret(olviz.run(loose, stream))
    assert "bisection finds θ to rounding" in report.no_bound_reason
    claimed = replace(report, bound=report.theorem.bound(report.comparator))
    assert failing(prove(claimed)) == ["gain", "chain"]


def test_where_a_step_is_tightest():
    def step(left):
        terms = [Term("a", "", np.array(left)), Term("b", "", np.array([[0], [1], [100.0]]))]
        return Step(key="", title="", source="", why="", terms=terms, purpose="", per_weight=True)

    holding = step([[0, 0], [0.5, 0.99], [90, np.inf]])
    assert (holding.tightest(0), holding.tightest()) == (Place(3, 0), Place(2, 1))
    assert (holding.holds, holding.unchecked_rounds) == (True, 1)
    assert step([[0, 0], [1, 1.1], [100, 900]]).tightest(0) == Place(2, 1)


@pytest.mark.parametrize(
    ("learner", "u", "words"),
    [
        (olviz.KT(), None, "no proof for KT"),
        (NNPA(variant="II"), None, "no regret bound"),
        (NNPA(), [-1], "never negative"),
    ],
)
def test_what_has_no_proof_is_refused(learner, u, words):
    with pytest.raises(InputError, match=words):
        proof_of(learner, Stream([[1]], [1]), u)
