"""The best comparator in each domain, against a general solver."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import olviz
from olviz import Ball, NonNegative, Simplex
from olviz.domains import Domain
from olviz.losses import LOSSES
from olviz.theory.comparators import best_comparator

SCALAR = [name for name, loss in LOSSES.items() if "binary" in loss.tasks]
PAIRS = [(loss, domain) for loss in SCALAR for domain in (Ball(0.7), Ball(50), Simplex())]
PAIRS += [(loss, d) for loss in SCALAR if loss != "linear" for d in (Domain(), NonNegative())]


def walls(domain, scales):
    """The domain as SciPy's constraints on v, which begins with u / scales."""
    d, rules = len(scales), []
    if isinstance(domain, Ball):
        rules.append(("ineq", lambda v: 1 - np.sum((v[:d] * scales / domain.radius) ** 2)))
    if isinstance(domain, NonNegative):
        rules.append(("ineq", lambda v: v[:d]))
    if isinstance(domain, Simplex):
        rules.append(("eq", lambda v: v[:d] @ scales - 1))
    return [{"type": kind, "fun": rule} for kind, rule in rules]


def general_optimum(stream, loss, domain):
    """SLSQP, with a variable for each round's loss where the loss has a kink."""
    scales = np.minimum(1 / stream.magnitudes, 1) if domain.bounded else 1 / stream.magnitudes
    X, y, d = stream.X * scales, stream.y, stream.d
    rules = walls(domain, scales)
    pieces = {"hinge": lambda p: [0 * p, 1 - y * p], "absolute": lambda p: [p - y, y - p]}.get(loss)
    smooth = {
        "logistic": lambda p: np.logaddexp(0, -y * p),
        "squared": lambda p: (p - y) ** 2 / 2,
        "linear": lambda p: -y * p,
    }.get(loss)
    if pieces:
        rules.append({"type": "ineq", "fun": lambda v: (v[d:] - pieces(X @ v[:d])).ravel()})
    return minimize(
        lambda v: v[d:].sum() if pieces else smooth(X @ v).sum(),
        np.full(d + (len(y) if pieces else 0), 0.1),
        method="SLSQP",
        constraints=rules,
        options={"ftol": 1e-11, "maxiter": 500},
    ).fun


def shaped(shape):
    """A small stream of this shape, and how many times to repeat it."""
    seed = ["plain", "periodic", "sorted", "wide", "badly scaled"].index(shape)
    stream = olviz.generate("binary", rounds=24, features=3, noise=3, seed=seed)
    if shape == "wide":  # each round comes with both labels, so that the classes are inseparable
        X = np.random.default_rng(0).normal(size=(4, 15))
        return olviz.Stream(np.tile(X, (3, 1)), [1, -1, -1, 1] * 2 + [-1, 1, 1, -1], "binary"), 1
    if shape == "badly scaled":
        return stream.rescaled([1e-3, 1, 1e4]), 1
    if shape == "sorted":
        stream = stream.replace(X=stream.X[stream.y.argsort()], y=np.sort(stream.y))
    return stream, 1 if shape == "plain" else 100


def check_against_a_general_solver(loss, domain, shape, more=1):
    small, times = shaped(shape)
    rounds, times = np.arange(small.T), times * more
    rounds = np.repeat(rounds, times) if shape == "sorted" else np.tile(rounds, times)
    stream = small.replace(X=small.X[rounds], y=small.y[rounds])
    found = best_comparator(stream, loss, domain=domain)
    total = LOSSES[loss].value(small.X @ found.weights, small.y).sum()
    assert domain.contains(found.weights)
    assert found.exact == (more == 1 or loss == "linear")
    optimum = general_optimum(small, loss, domain)
    assert total == pytest.approx(optimum, rel=1e-6 if found.exact else 1e-3, abs=1e-6)


@pytest.mark.parametrize("shape", ["plain", "periodic", "sorted", "wide", "badly scaled"])
@pytest.mark.parametrize(("loss", "domain"), PAIRS, ids=str)
def test_it_is_as_good_as_a_general_solver_s(loss, domain, shape):
    if (loss, shape) != ("linear", "badly scaled") or isinstance(domain, Simplex):
        check_against_a_general_solver(loss, domain, shape)
    else:  # SLSQP fails on this one, which Cauchy–Schwarz solves
        stream = shaped(shape)[0]
        u, G = best_comparator(stream, loss, domain=domain).weights, stream.y @ stream.X
        assert G @ u == pytest.approx(domain.radius * np.linalg.norm(G))


@pytest.mark.sweep
@pytest.mark.parametrize("shape", ["periodic", "sorted"])
@pytest.mark.parametrize(("loss", "domain"), PAIRS, ids=str)
def test_a_stream_too_long_to_solve_exactly_comes_within_a_thousandth(loss, domain, shape):
    check_against_a_general_solver(loss, domain, shape, more=150)


def test_the_best_expert_is_the_one_that_gains_most_and_not_the_most_extreme():
    stream = olviz.Stream([[1, -5, 2]], [1])
    assert best_comparator(stream, "linear", domain=Simplex()).weights.tolist() == [0, 0, 1]


@pytest.mark.parametrize("domain", [Domain(), NonNegative()])
def test_least_squares_follows_a_change_of_units_and_bears_twin_columns(domain):
    stream = olviz.generate("nonnegative", rounds=50, features=3)
    factors = np.array([1e-200, 1, 1e200])
    u, v = (
        best_comparator(s, "squared", domain=domain) for s in (stream, stream.rescaled(factors))
    )
    np.testing.assert_allclose(v.weights * factors, u.weights, atol=1e-6)
    twins = olviz.Stream(np.column_stack([stream.X, stream.X[:, 0], 0 * stream.y]), stream.y)
    w = best_comparator(twins, "squared", domain=domain).weights
    np.testing.assert_allclose(twins.X @ w, stream.X @ u.weights, atol=1e-5)


@given(st.lists(st.floats(-5, 5), min_size=1, max_size=5).map(np.array))
def test_a_projection_makes_an_obtuse_angle_with_the_rest_of_its_domain(u):
    for domain in (NonNegative(), Ball(2), Simplex()):
        others = domain.project(np.random.default_rng(0).normal(size=(30, len(u))) * 3)
        assert domain.contains(nearest := domain.project(u))
        assert ((others - nearest) @ (u - nearest) <= 1e-9).all()


@pytest.mark.parametrize("name", SCALAR)
def test_a_loss_s_slope_is_its_derivative(name):
    loss, scores, y = LOSSES[name], np.array([-2.5, -0.3, 0.4, 1.7]), np.array([1.0, -1, 1, 1])
    rise = (loss.value(scores + 1e-6, y) - loss.value(scores - 1e-6, y)) / 2e-6
    slopes = [loss.slope(*pair, 0.0, 0.0) for pair in zip(scores, y, strict=True)]
    np.testing.assert_allclose(slopes, rise, atol=1e-8)
    np.testing.assert_allclose(loss.smoothed(scores, y, 0, 1e-10)[1], rise, atol=1e-8)


@pytest.mark.parametrize("domain", [Ball(0.5), NonNegative(), Simplex()], ids=str)
def test_softmax_in_a_domain(domain):
    stream = olviz.generate("multiclass", rounds=40, features=2)
    found = best_comparator(stream, "softmax", domain=domain)

    def total(u):
        return LOSSES["softmax"].value(stream.X @ u.reshape(2, 3), stream.y).sum()

    peer = minimize(total, np.full(6, 0.1), constraints=walls(domain, np.ones(6)), tol=1e-12)
    assert found.exact
    assert domain.contains(found.weights.ravel())
    assert total(found.weights) == pytest.approx(peer.fun, rel=1e-6)


def test_a_long_stream_of_two_alternating_classes():
    stream = olviz.Stream(np.ones((120_000, 1)), np.resize([1, -1], 120_000), "binary")
    report = olviz.regret(olviz.run(olviz.OGD(eta=0.1, radius=5), stream))
    assert report.comparator_losses.sum() == pytest.approx(120_000 * np.log(2))
    assert report.regret[-1] == pytest.approx(1_529, abs=0.5)
    assert report.comparator_name == "the best u in hindsight"


def test_least_squares_with_many_features():
    stream = olviz.generate("signed", rounds=1200, features=500)
    found = best_comparator(stream, "squared")
    assert found.exact
    np.testing.assert_allclose(found.weights, np.linalg.lstsq(stream.X, stream.y)[0], atol=1e-9)


def test_experts_of_very_different_sizes():
    X = [[0.003, 20_000], [0, -10_000], [0.003, -10_000], [0, -10_000]]
    stream = olviz.Stream(X, [-1, 1, -1, -1], "binary")
    u = best_comparator(stream, "hinge", domain=Simplex()).weights
    assert LOSSES["hinge"].value(stream.X @ u, stream.y).sum() == pytest.approx(4.006, abs=1e-6)


@pytest.mark.parametrize(
    ("inner", "outer"),
    [(Ball(1), Ball(2)), (Ball(1), Domain()), (Simplex(), NonNegative())],
    ids=str,
)
def test_which_domain_lies_within_which(inner, outer):
    assert inner.within(outer)
    assert inner.within(inner)
    assert not outer.within(inner)
