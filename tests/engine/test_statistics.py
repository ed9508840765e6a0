"""The running statistics that bounds are made of."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import olviz
from olviz.engine import theorem


@pytest.mark.parametrize("compiled", [True, False])
def test_they_carry_over_from_chunk_to_chunk(compiled, monkeypatch):
    monkeypatch.setattr(theorem, "CHUNK_CELLS", 6)
    monkeypatch.setattr(theorem, "accelerated", lambda: compiled)
    X = np.random.default_rng(0).normal(size=(20, 2))
    trace = olviz.run(olviz.ScInOL2(), olviz.Stream(X, np.sign(X[:, 0]), "binary"))
    chunks = trace.learner.theorem(trace).statistics()
    squares = np.cumsum((trace.gradients[:, None] * X) ** 2, axis=0)
    expected = np.sqrt(squares + np.maximum.accumulate(X**2))
    assert_allclose(np.concatenate([seen["Ŝ"][:, 0] for seen in chunks]), expected)
