"""Every learner × every generic check. A learner joins by being in the registry."""

import copy
import dataclasses
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import olviz
from examples.own_learner import BallDescent
from olviz.arrays import read_only
from olviz.engine import trace as trace_module
from olviz.engine.machine import Machine
from olviz.losses import losses_for
from olviz.parameters import Number
from olviz.registry import BUILT_IN

LEARNERS = [
    *(rule() for rule in BUILT_IN),
    *(olviz.NNPA(variant="II", solver=solver) for solver in ("sort", "bisection", "approximate")),
    olviz.NNPA(variant="plain"),
    olviz.PA(variant="plain"),
    olviz.OGD(decay=True),
    olviz.OGD(eta=[0.1, 0.2, 0.0, 0.4]),
    olviz.OGD(eta=1, radius=0.5),
    BallDescent(),
]
CASES = [
    (learner, task, loss)
    for learner in LEARNERS
    for task in learner.tasks
    for loss in losses_for(task)
    if task != "multiclass" or not learner.domain.bounded
    if loss in ("hinge", losses_for(task)[0]) or (learner.key == "scinol2" and task != "binary")
]


def make_stream(task, T=120):
    rng = np.random.default_rng(1)
    X = rng.random((T, 4)) * (rng.random((T, 4)) < 0.7)
    score = X @ [2, 0, 1, 0] + 0.1 * rng.normal(size=T)
    y = {
        "regression": np.abs(score),
        "binary": np.where(X[:, 0] >= X[:, 1], 1, -1),
        "multiclass": X[:, :3].argmax(axis=1),
    }
    return olviz.Stream(X, y[task], task)


def is_usual(learner, task, loss):
    """Each pair of a rule and a loss takes seconds to compile, so the other pairs are a sweep."""
    return loss == learner.usual_loss(task) or learner.key == "scinol2"


@pytest.fixture(
    params=[pytest.param(c, marks=() if is_usual(*c) else pytest.mark.sweep) for c in CASES],
    ids=lambda case: f"{case[0].label}-{case[2]}",
)
def trace(request, monkeypatch):
    monkeypatch.setattr(trace_module, "STRIDE", 16)
    learner, task, loss = request.param
    return olviz.run(learner, make_stream(task), seed=3, loss=loss)


def again(trace, **changes):
    return olviz.run(trace.learner, trace.stream.replace(**changes), trace.seed, trace.loss)


def test_it_starts_at_zero_and_learns(trace):
    assert not trace.weights_at(1).any()
    assert trace.diverged_at is None
    at_zero = olviz.regret(trace, np.zeros(trace.stream.weight_shape))
    assert at_zero.regret[-1] < 0 or trace.learner.key == "ftl"


def test_the_weights_make_the_predictions(trace):
    seen = trace.inspect(np.arange(1, 121))
    assert_allclose(
        np.einsum("ti,ti...->t...", trace.stream.X, seen["w"]), trace.predictions, atol=1e-13
    )
    assert_array_equal(seen["w_after"][-1], trace.final_weights)
    assert trace.final_weights.shape == trace.stream.weight_shape


def test_any_rounds_replay_exactly(trace, monkeypatch):
    everything = trace.inspect(np.arange(1, 121))
    monkeypatch.setattr(trace_module, "COPY_BYTES", 600)
    rounds = np.array([120, 1, 16, 17, 17, 64, 99])
    for name, values in trace.inspect(rounds).items():
        assert_array_equal(values, everything[name][rounds - 1])
    assert trace.inspect([])["w"].shape == (0, *trace.stream.weight_shape)


def test_it_never_looks_ahead(trace):
    start = again(trace, X=trace.stream.X[:50], y=trace.stream.y[:50])
    assert_array_equal(start.predictions, trace.predictions[:50])
    assert_array_equal(start.predict(trace.stream.X[50]), trace.predictions[50])
    assert_array_equal(start.final_weights, trace.inspect([50])["w_after"][0])


def test_a_session_plays_the_same_game_though_pickled_in_every_round(trace):
    stream = trace.stream
    session = olviz.Session(trace.learner, 4, stream.task, classes=3, loss=trace.loss, seed=3)
    for x, y, expected in zip(stream.X[:20], stream.y, trace.predictions, strict=False):
        session.predict(100 * x)  # asking must leave no mark
        copy.deepcopy(session).learn(100 * x, y)  # nor must a copy's round
        session = pickle.loads(pickle.dumps(session))
        assert_array_equal(session.predict(x), expected)
        session.learn(x, y)
    assert_array_equal(session.stream().X, stream.X[:20])


def test_its_claim_to_store_the_weights_is_true(trace):
    machine = Machine(trace.learner, trace.stream, trace.loss)
    shape = trace.stream.weight_shape
    weights, x = np.arange(np.prod(shape)).reshape(shape) / 100, np.full((1, 4), 2.0)
    with suppress(KeyError):  # it has no w
        machine.set_weights(weights)
    scores = machine.advance(read_only(x), trace.stream.y[:1], 1).predictions
    assert np.allclose(scores, x @ weights) == trace.learner.stores_weights


def test_its_claim_about_scale_is_true(trace):
    rescaled = again(trace, X=trace.stream.X * [2.0**9, 2.0**-7, 4, 1])
    assert np.array_equal(rescaled.predictions, trace.predictions) == trace.learner.scale_invariant


def test_zeros_move_nothing(trace):
    idle = again(trace, X=np.zeros((5, 4)), y=trace.stream.y[:5])
    assert idle.diverged_at is None
    assert not idle.predictions.any()
    assert not idle.final_weights.any()


@pytest.mark.parametrize("factor", [1e-250, 1e250])
def test_extreme_scales_give_numbers_or_a_named_round(trace, factor):
    extreme = again(trace, X=trace.stream.X * factor)
    assert np.isfinite(extreme.losses[: extreme.finite_rounds]).all()
    assert np.isnan(extreme.losses[extreme.finite_rounds :]).all()
    if extreme.learner.scale_invariant:
        assert extreme.diverged_at is None
        assert_allclose(extreme.predictions, trace.predictions, rtol=1e-6, atol=1e-9)
    report = olviz.regret(extreme, np.ones(trace.stream.weight_shape) / factor)
    assert (report.bound is None) != (report.no_bound_reason is None)
    assert extreme.inspect([120])["w"].shape == (1, *trace.stream.weight_shape)


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: learner.label)
def test_declarations(learner):
    assert pickle.loads(pickle.dumps(learner)) == learner
    assert hash(learner) == hash(dataclasses.replace(learner))
    assert learner.tuned is None or isinstance(learner.specs()[learner.tuned], Number)
    stream = make_stream(learner.tasks[0], T=30)
    for name, spec in learner.specs().items():
        with pytest.raises(olviz.InputError, match=name):
            dataclasses.replace(learner, **{name: float("nan")})
        for value in (spec.low, spec.high) if isinstance(spec, Number) else ():
            trace = olviz.run(dataclasses.replace(learner, **{name: value}), stream)
            assert np.isfinite(olviz.regret(trace, np.ones(4)).regret[: trace.finite_rounds]).all()


def python(code, given=b"", **environment):
    root = Path(__file__).parents[2]
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", code]
    done = subprocess.run(
        command, input=given, cwd=root, env=os.environ | environment, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


@pytest.mark.parametrize("usual", [True, pytest.param(False, marks=pytest.mark.sweep)])
def test_the_rules_also_run_as_plain_python(usual):
    cases = [case for case in CASES if is_usual(*case) == usual]
    jobs = [(learner, make_stream(task, T=40), 3, loss) for learner, task, loss in cases]
    jobs += [(learner, make_stream(learner.tasks[0], T=9).rescaled(1e250)) for learner in LEARNERS]
    plain = [(learner, (s.X, s.y, s.task), *rest) for learner, s, *rest in jobs]
    code = f"""
import olviz, pickle, sys
runs = [olviz.run(a, olviz.Stream(*s), *rest) for a, s, *rest in pickle.load(sys.stdin.buffer)]
assert olviz.project([3, 1], [1, 1], 1).theta == 2
olviz.engine.theorem.CHUNK_CELLS = 50
bounds = [olviz.regret(run, run.final_weights).bound for run in runs[: {len(cases)}]]
pickle.dump(([run.predictions for run in runs], bounds), sys.stdout.buffer)
"""
    predictions, bounds = pickle.loads(python(code, pickle.dumps(plain), NUMBA_DISABLE_JIT="1"))
    traces = [olviz.run(*job) for job in jobs]
    for trace, found in zip(traces, predictions, strict=True):
        assert_allclose(found, trace.predictions, rtol=1e-9, atol=1e-11)
    for trace, found in zip(traces, bounds, strict=False):
        expected = olviz.regret(trace, trace.final_weights).bound
        assert found is expected is None or np.allclose(found, expected, rtol=1e-7)
