"""A learner written by a student: loading it, and what its mistakes look like."""

import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import olviz
from olviz import registry
from tests.learners.test_every_learner import python

EXAMPLE = Path(__file__).parents[2] / "examples" / "own_learner.py"
STREAM = olviz.Stream(np.arange(10).reshape(5, 2), [1, 2, 3, 4, 5])
HEAD = "import numpy as np, olviz\nclass Mine(olviz.CustomLearner):\n"
UPDATE = "    def update(self, state, x, y, g, t):\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "LEARNERS", dict(registry.LEARNERS))

    def load(text):
        (tmp_path / "mine.py").write_text(text)
        return registry.load_learners(tmp_path / "mine.py")[0]

    return load


def test_the_example_loads_twice_and_runs_as_a_script(load, capsys):
    for _ in range(2):
        rule = load(EXAMPLE.read_text())
    assert list(registry.LEARNERS)[-2:] == ["perceptron", "ball"]
    assert pickle.loads(pickle.dumps(rule())) == rule()
    assert olviz.run(rule(radius=1), STREAM).inspect([1])["total_after"] == [1]
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    regret, bound = (float(part.split()[1]) for part in capsys.readouterr().out.split(","))
    assert 0 < regret < bound


def test_a_session_with_a_loaded_learner_goes_on_in_another_process(load, tmp_path):
    session = olviz.Session(load(EXAMPLE.read_text())(), d=2)
    session.learn([1, 2], 3)
    code = f"""
import olviz.registry, pickle, sys
olviz.registry.load_learners({str(tmp_path / "mine.py")!r})
session = pickle.load(sys.stdin.buffer)
session.learn([2, 1], -3)
print(repr(session.predict([1, 3])))
"""
    elsewhere = float(python(code, pickle.dumps(session)))
    session.learn([2, 1], -3)
    assert elsewhere == session.predict([1, 3]) != 0


def test_a_rewritten_kt_matches_the_built_in_one():
    class Bettor(olviz.CustomLearner):
        tasks = ("multiclass",)

        def start(self, shape):
            return {"G": np.zeros(shape), "wealth": np.ones(shape), "t": 0}

        def weights(self, state, x, t):
            state.t += 1
            return state.G / state.t * state.wealth

        def update(self, state, x, y, g, t):
            state.wealth = state.wealth * (1 - np.outer(x, g) * state.G / t)
            state.G -= np.outer(x, g)

    rng = np.random.default_rng(0)
    stream = olviz.Stream(rng.random((1_100, 2)), rng.integers(0, 3, 1_100), "multiclass")
    own, built_in = olviz.run(Bettor(), stream), olviz.run(olviz.KT(), stream)
    assert_allclose(own.predictions, built_in.predictions, atol=1e-12)
    assert_allclose(own.weights_at(1_050), built_in.weights_at(1_050))
    assert_allclose(own.final_weights, built_in.final_weights)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("        state.w -= 1 / (3 - t)", "in round 3, at mine.py, line 4: ZeroDivisionError"),
        ("        state.w = np.ones(3)", r"round 1, at mine.py, line 3.*\(2,\), not shape \(3,\)"),
        ("        state.v = x", "state.v is new"),
        ("        x *= 2", "line 4.*read-only"),
        ("        return state.w - g * x", "return nothing"),
        ("        pass\n    def start(self, shape): pass", "before round 1, at mine.py, line 5"),
        ("        pass\n    def weights(self, state, x, t): pass", "line 5.*not None"),
        ("        pass\n    def bound(self, u, X, g): return 1", "line 5.*one value a round"),
        ("        state.w += np.random.rand()", "predicted differently"),
    ],
)
def test_mistakes_name_the_round_and_line(load, body, message):
    rule = load(HEAD + UPDATE + body)
    with pytest.raises(olviz.InputError, match=message):
        olviz.regret(olviz.run(rule(), STREAM), [1, 1]).trace.weights_at(5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "    def update(self:\n", "mine.py, line 3: SyntaxError"),
        ("\nimport no_such_module", "mine.py, line 2: ModuleNotFoundError"),
        (HEAD + "    pass", "defines no learner"),
        (HEAD + "    key = 'ogd'\n" + UPDATE + "        pass", "cannot be called 'ogd'"),
        (HEAD.replace("Mine", "Perceptron") + UPDATE + "        pass", "called 'perceptron'"),
        (HEAD + "    tuned = 'eta'\n" + UPDATE + "        pass", "no such parameter"),
    ],
)
def test_a_broken_file_registers_nothing(load, text, message):
    with pytest.raises(olviz.InputError, match=message):
        load(text)
    assert len(registry.LEARNERS) == len(registry.BUILT_IN)
