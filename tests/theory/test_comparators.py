"""The best comparator, against a primal linear programme, scikit-learn and scipy.optimize."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

from olviz import Ball, InputError, NonNegative, Simplex, Stream, load_dataset
from olviz.streams.generators import generate
from olviz.streams.transforms import random_factors
from olviz.theory import comparators
from olviz.theory.comparators import best_comparator
from olviz.theory.hindsight import newton, search
from olviz.theory.hindsight.search import RIDGE

KINKED = [
    ("absolute", {}),
    ("absolute", {"epsilon": 0.3}),
    ("absolute", {"epsilon": 0.3, "nonnegative": True}),
    ("hinge", {}),
    ("hinge", {"nonnegative": True}),
]
SMOOTH = [("logistic", {}), ("softmax", {})]
SHAPES = ["plain", "duplicate", "collinear", "discrete", "wide", "one row"]


def total_loss(stream, loss, u, epsilon=0.0, **domain):
    scores, y = stream.X @ u, stream.y
    if loss == "squared":
        return ((scores - y) ** 2).sum() / 2
    if loss == "softmax":
        return (logsumexp(scores, axis=1) - scores[np.arange(len(y)), y.astype(int)]).sum()
    if loss == "logistic":
        return np.logaddexp(0, -y * scores).sum()
    return np.maximum(1 - y * scores if loss == "hinge" else abs(scores - y) - epsilon, 0).sum()


def lp_optimum(stream, loss, epsilon=0.0, nonnegative=False):
    """Minimise the sum of one slack per round, with HiGHS."""
    X, y, slack = stream.X, stream.y, -sparse.eye(stream.T)
    if loss == "hinge":
        A, b = sparse.hstack([-y[:, None] * X, slack]), -np.ones(stream.T)
    else:
        A = sparse.vstack([sparse.hstack([X, slack]), sparse.hstack([-X, slack])])
        b = np.r_[epsilon + y, epsilon - y]
    bounds = [(0 if nonnegative else None, None)] * stream.d + [(0, None)] * stream.T
    return linprog(np.r_[np.zeros(stream.d), np.ones(stream.T)], A, b, bounds=bounds).fun


def smooth_optimum(stream, loss):
    def objective(u):
        return total_loss(stream, loss, u.reshape(stream.weight_shape))

    return minimize(objective, np.zeros(stream.d * stream.K), method="BFGS").fun


def awkward(loss, shape="plain", seed=0):
    rng = np.random.default_rng(seed)
    T, d = {"wide": (5, 12), "one row": (1, 3)}.get(shape, (120, 4))
    X = rng.normal(size=(T, d))
    if shape == "discrete":
        X = (X > 0.3).astype(float)
    y = X @ rng.normal(size=d) + 2 * rng.normal(size=T)
    if shape == "duplicate":
        X = np.c_[X, -3 * X[:, 0], np.zeros(T), X.sum(axis=1)]
    if shape == "collinear":
        X[:, 1] = X[:, 0] + 1e-5 * X[:, 1]
    if loss == "absolute":
        return Stream(X, np.round(y))
    if loss == "softmax":
        return Stream(X, np.digitize(y, [-1, 1]), "multiclass")
    return Stream(X, np.where(y > 0, 1, -1), "binary")


def near(optimum):
    return pytest.approx(optimum, abs=1e-6 * (1 + optimum), rel=0)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("loss", "options"), KINKED)
def test_matches_a_linear_programme(loss, options, shape):
    for seed in range(4):
        stream = awkward(loss, shape, seed)
        found = best_comparator(stream, loss, **options)
        assert found.exact
        assert total_loss(stream, loss, found.weights, **options) == near(
            lp_optimum(stream, loss, **options)
        )
        assert not options.get("nonnegative") or found.weights.min() >= 0


@pytest.mark.parametrize("shape", ["plain", "duplicate", "discrete"])
@pytest.mark.parametrize("loss", ["logistic", "softmax"])
def test_matches_a_general_minimiser(loss, shape):
    stream = awkward(loss, shape)
    found = best_comparator(stream, loss)
    assert (found.exact, found.note, found.weights.shape) == (True, "", stream.weight_shape)
    assert total_loss(stream, loss, found.weights) == near(smooth_optimum(stream, loss))


@pytest.mark.parametrize("loss", ["absolute", "hinge", "logistic", "softmax"])
def test_finds_a_signal_hidden_between_nearly_equal_columns(loss):
    stream = awkward(loss)
    X = stream.X.copy()
    X[:, 1] = X[:, 0] + 1e-9 * X[:, 1]
    hidden = stream.replace(X=X)
    optimum = (lp_optimum if loss in ("absolute", "hinge") else smooth_optimum)(stream, loss)
    assert total_loss(hidden, loss, best_comparator(hidden, loss).weights) == near(optimum)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("loss", "options"), KINKED + SMOOTH)
def test_rescaling_a_feature_divides_its_weight(loss, options, shape):
    stream = awkward(loss, shape)
    a = random_factors(stream.d, 250, seed=1)
    a[0], a[1] = 1e250, 1e-250 if options.get("nonnegative") else -1e-250
    before = best_comparator(stream, loss, **options)
    after = best_comparator(stream.rescaled(a), loss, **options)
    tolerance = 1e-6 * (1 + abs(before.weights).max())
    assert after.weights.T * a == pytest.approx(before.weights.T, abs=tolerance)
    assert after.exact == before.exact


@pytest.mark.parametrize("unit", [1e-250, 1e-6, 1e6, 1e250])
@pytest.mark.parametrize(("loss", "options"), KINKED[:3])
def test_targets_of_any_scale(loss, options, unit):
    stream = awkward(loss)
    scaled = options | {"epsilon": unit * options.get("epsilon", 0)}
    u = best_comparator(stream.replace(y=stream.y * unit), loss, **scaled).weights / unit
    assert total_loss(stream, loss, u, **options) == near(lp_optimum(stream, loss, **options))


def test_small_noise_on_large_targets():
    stream = awkward("absolute")
    shifted = stream.replace(y=stream.y + stream.X @ np.full(stream.d, 1e7))
    u = best_comparator(shifted, "absolute").weights
    assert total_loss(shifted, "absolute", u) == near(lp_optimum(stream, "absolute"))


def test_nonnegative_weights_on_diabetes_have_exact_zeros():
    stream, options = load_dataset("diabetes"), {"epsilon": 5.0, "nonnegative": True}
    u = best_comparator(stream, "absolute", **options).weights
    optimum = lp_optimum(stream, "absolute", **options)
    assert total_loss(stream, "absolute", u, **options) == near(optimum)
    assert u.min() == 0


@pytest.mark.parametrize(
    ("name", "loss"),
    [
        ("breast_cancer", "logistic"),
        ("wine", "softmax"),
        pytest.param("digits", "softmax", marks=pytest.mark.sweep),
    ],
)
def test_separable_data_gets_the_ridge_of_scikit_learn(name, loss):
    stream = load_dataset(name)
    found = best_comparator(stream, loss)
    assert (found.exact, found.separable, found.name) == (False, True, "a u fitted with a ridge")
    assert found.note.startswith("The classes are separable")
    rms = np.sqrt((stream.X**2).mean(axis=0))
    peer = LogisticRegression(C=1 / RIDGE, fit_intercept=False, solver="newton-cg", tol=1e-10)
    peer.fit(stream.X / np.where(rms > 0, rms, 1), stream.y)
    assert found.weights.T * rms == pytest.approx(peer.coef_.squeeze(), abs=1e-4)


@pytest.mark.parametrize("loss", ["logistic", "softmax"])
def test_a_rare_feature_seen_with_one_class_is_partly_separable(loss):
    stream = awkward(loss)
    rare = np.isin(np.arange(stream.T), np.flatnonzero(stream.y == 1)[:3])
    marked = stream.replace(X=np.c_[stream.X, rare], feature_names=None)
    found = best_comparator(marked, loss)
    limit = smooth_optimum(stream.replace(X=stream.X[~rare], y=stream.y[~rare]), loss)
    assert not found.exact
    assert "partly separable" in found.note
    assert f"limit of {limit:.2f}" in found.note
    assert limit < total_loss(marked, loss, found.weights) < limit + 1
    assert abs(found.weights).max() < 20


def test_one_wrong_label_makes_data_inseparable():
    stream = generate("binary", rounds=300, noise=0)
    flipped = stream.replace(y=np.r_[-stream.y[0], stream.y[1:]])
    found = best_comparator(flipped, "logistic")
    assert found.exact
    optimum = smooth_optimum(flipped, "logistic")
    assert total_loss(flipped, "logistic", found.weights) == near(optimum)


def test_separable_hinge_loss_gets_the_smallest_weights_with_no_loss():
    found = best_comparator(Stream([[0.001], [5], [-2]], [1, 1, -1], "binary"), "hinge")
    assert found.weights == pytest.approx([1000])
    assert found.exact
    assert "separable" in found.note


@pytest.mark.parametrize("loss", ["logistic", "softmax", "hinge"])
def test_a_giant_value_does_not_hide_its_feature(loss):
    stream = awkward(loss)
    u = best_comparator(stream, loss).weights
    right = u[0].argmax() if loss == "softmax" else np.sign(u[0])
    wrong = u[0].argmin() if loss == "softmax" else -right
    X = np.vstack([stream.X, [1e100, 0, 0, 0]])
    harmless = best_comparator(stream.replace(X=X, y=np.r_[stream.y, right]), loss)
    assert harmless.exact
    assert harmless.weights == pytest.approx(u)
    harmful = best_comparator(stream.replace(X=X, y=np.r_[stream.y, wrong]), loss)
    assert not harmful.exact
    assert "usual size" in harmful.note


@pytest.mark.parametrize(("loss", "options"), KINKED + SMOOTH)
def test_all_zero_features_give_zero_weights(loss, options):
    stream = awkward(loss).replace(X=np.zeros((120, 4)))
    found = best_comparator(stream, loss, **options)
    assert found.exact
    assert not found.weights.any()


@pytest.mark.parametrize("size", [1e-250, 1e250])
def test_weights_out_of_range_are_explained(size):
    found = best_comparator(Stream([[size]], [1 / size]), "absolute")
    assert (found.exact, found.weights.tolist()) == (False, [0.0])
    assert "range of floating-point" in found.note


@pytest.mark.parametrize("solver", ["direct", "conjugate gradients"])
@pytest.mark.parametrize(
    ("name", "loss", "options"),
    [
        ("binary", "logistic", {}),
        ("binary", "hinge", {}),
        ("binary", "hinge", {"domain": Ball(1)}),
        ("binary", "logistic", {"domain": Simplex()}),
        ("multiclass", "softmax", {}),
        ("signed", "absolute", {}),
        ("signed", "squared", {}),
        ("outliers", "absolute", {"epsilon": 0.1, "nonnegative": True}),
    ],
)
def test_the_approximate_search_is_close_labelled_and_unit_free(
    name, loss, options, solver, monkeypatch
):
    stream = generate(name, rounds=4_000, features=5)
    stream = stream.replace(X=stream.X[stream.y.argsort()], y=np.sort(stream.y))
    optimum = total_loss(stream, loss, best_comparator(stream, loss, **options).weights, **options)
    monkeypatch.setattr(comparators, "EXACT_WORK", 0)
    monkeypatch.setattr(search, "SAMPLE", 500)
    if solver != "direct":
        monkeypatch.setattr(newton, "LARGEST_HESSIAN", 0)
    found = best_comparator(stream, loss, **options)
    assert (found.exact, found.name) == (False, "an approximate u")
    assert "limited search on all the rounds" in found.note
    assert total_loss(stream, loss, found.weights, **options) == pytest.approx(optimum, rel=1e-4)
    if "domain" not in options:
        a = random_factors(stream.d, 250, seed=0)
        rescaled = best_comparator(stream.rescaled(a), loss, **options)
        assert rescaled.weights.T * a == pytest.approx(found.weights.T, rel=1e-6)


def test_a_round_that_the_sample_missed_still_counts(monkeypatch):
    monkeypatch.setattr(comparators, "EXACT_WORK", 0)
    monkeypatch.setattr(search, "SAMPLE", 100)
    X = np.c_[np.ones(5_000), np.eye(5_000, 3)]
    found = best_comparator(Stream(X, X @ [1, 500, -500, 900]), "squared")
    assert found.weights == pytest.approx([1, 500, -500, 900])


@pytest.mark.parametrize(
    ("domain", "trivial"), [(NonNegative(), [0, 0, 0]), (Simplex(), [0, 0, 1])], ids=str
)
def test_a_search_that_is_cut_short_is_no_worse_than_a_trivial_u(domain, trivial, monkeypatch):
    monkeypatch.setattr(comparators, "EXACT_WORK", 0)
    monkeypatch.setattr(comparators, "BUDGET", 1)
    stream = Stream([[5, 6, 1], [7, 5, 2]], [-1, -1])
    found = best_comparator(stream, "squared", domain=domain)
    assert (found.weights.tolist(), found.exact) == (trivial, False)


def test_a_long_separable_stream_is_searched_and_recognised():
    X = np.random.default_rng(0).uniform(1, 2, (600_000, 1)) * np.resize([1, -1], (600_000, 1))
    found = best_comparator(Stream(X, np.sign(X[:, 0]), "binary"), "logistic")
    assert found.note.startswith("The classes are separable")
    assert "approximate" in found.note


@pytest.mark.parametrize(("loss", "options"), KINKED + SMOOTH)
def test_progress_is_reported_and_the_result_repeats(loss, options):
    stream, shares = awkward(loss), []
    found = best_comparator(stream, loss, progress=lambda s, _: shares.append(s), **options)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert np.array_equal(found.weights, best_comparator(stream, loss, **options).weights)


@pytest.mark.parametrize(
    ("loss", "options", "message"),
    [
        ("cubed", {}, "must be one of 'logistic'"),
        ("softmax", {}, "does not suit a binary stream"),
        ("absolute", {"epsilon": -1}, "half-width"),
        ("hinge", {"epsilon": 1}, "Only the absolute loss"),
    ],
)
def test_bad_requests_are_explained(loss, options, message):
    with pytest.raises(InputError, match=message):
        best_comparator(awkward("logistic"), loss, **options)


def test_blas_gets_its_threads_back_after_overlapping_and_cancelled_solves():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def cancel(share, words):
        best_comparator(awkward("hinge"), "hinge")
        assert threads() <= {1}
        raise InterruptedError

    with threadpool_limits(2, user_api="blas"):
        before = threads()
        with pytest.raises(InterruptedError):
            best_comparator(awkward("hinge"), "hinge", progress=cancel)
        assert threads() == before


@pytest.mark.parametrize("T", [5, 20, 2_000, 50_000])
@pytest.mark.parametrize("beside", ["a constant", "another stamp"])
def test_time_stamps_get_the_best_weights_or_a_note(T, beside):
    t = np.arange(T)
    other = np.ones(T) if beside == "a constant" else 1.7e15 - t
    stream = Stream(np.c_[1.7e15 + t, other], t + 0.5 * (beside == "a constant"))
    found = best_comparator(stream, "absolute")
    assert not found.exact
    assert "last digits" in found.note


def test_categories_that_add_up_to_a_constant_are_solved_exactly():
    rng = np.random.default_rng(0)
    X = np.hstack([np.eye(n)[rng.integers(0, n, 3_000)] for n in (1, 2, 7, 12, 30)])
    assert best_comparator(Stream(X, rng.normal(size=3_000)), "absolute").exact


@pytest.mark.parametrize("loss", ["absolute", "logistic"])
def test_a_search_that_does_not_converge_is_not_called_the_best(loss, monkeypatch):
    monkeypatch.setattr(newton, "_MOST_STEPS", 1)
    found = best_comparator(awkward(loss), loss)
    assert (found.exact, found.name) == (False, "an approximate u")
    assert "may fall short of the best" in found.note
