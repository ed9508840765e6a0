"""Matrix completion against plain loops, scikit-learn and a linear programme."""

import tracemalloc

import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.linear_model import SGDRegressor

import olviz
from olviz.experiments.completion.fitting import Factors, fit
from olviz.experiments.completion.split import hide
from olviz.experiments.completion.sweeps import ProjectedSGD
from olviz.streams.matrix import as_matrix, digits


def small(known=0.7, shape=(12, 9)):
    random = np.random.default_rng(0)
    R = random.random((shape[0], 2)) @ random.random((2, shape[1])) * 5
    return np.where(random.random(shape) < known, R, np.nan)


def nearest(w, x, y, C):
    """NN-PA-I's update from its dual, by a general root finder."""

    def excess(theta):
        return np.maximum(w - theta * x, 0) @ x - y

    theta = C if excess(C) >= 0 else -C if excess(-C) <= 0 else optimize.brentq(excess, -C, C)
    return np.maximum(w - theta * x, 0)


def by_hand(split, start, passes, rule):
    P, Q = start.P.copy(), start.Q.copy()
    for _ in range(passes):
        for a, b, r in zip(*split.observed, strict=True):
            P[a] = rule(P[a], Q[b], r, ("P", a))
        for a, b, r in zip(*split.observed, strict=True):
            Q[b] = rule(Q[b], P[a], r, ("Q", b))
    return P, Q.T


@pytest.mark.parametrize("solver", ["pivot", "sort", "bisection"])
def test_passes_follow_the_paper(solver):
    R = np.maximum(small() - 1.5, 0.01)  # low entries make the updates clip
    split, learner = hide(as_matrix(R), 0.2, 0), olviz.NNPA(C=0.5, epsilon=0, solver=solver)
    P, Q = by_hand(split, Factors(split, learner, 4), 3, lambda w, x, y, _: nearest(w, x, y, 0.5))
    result = olviz.complete(R, learner, rank=4, passes=3, held_out=0.2)
    np.testing.assert_allclose(result.P, P, atol=1e-8)
    np.testing.assert_allclose(result.Q, Q, atol=1e-8)
    assert (P == 0).any()
    a, b, r = split.hidden
    assert result.held_out_errors[-1] == pytest.approx(np.abs((P @ Q)[a, b] - r).sum() / r.sum())


def test_projected_sgd_counts_rounds_for_each_vector():
    split, method, t = hide(as_matrix(small()), 0.2, 0), ProjectedSGD(0.3), {}

    def rule(w, x, y, whose):
        t[whose] = t.get(whose, 0) + 1
        return np.maximum(w - (np.sign(w @ x - y) * x + 0.3 * w) / (0.3 * t[whose]), 0)

    P, Q = by_hand(split, Factors(split, method, 3), 3, rule)
    result = fit(split, method, 3, 3)[0]
    np.testing.assert_allclose(result.P @ result.Q, P @ Q, atol=1e-9)


def test_pa_equals_scikit_learn_on_each_row():
    split = hide(as_matrix(small()), 0, 0)
    factors = Factors(split, olviz.PA(C=0.5, epsilon=0), 3)
    factors.P[:] = 0  # where scikit-learn starts
    factors.update_P(split.observed)
    peer = SGDRegressor(
        learning_rate="pa1", eta0=0.5, loss="epsilon_insensitive", epsilon=0, penalty=None,
        fit_intercept=False, shuffle=False, max_iter=1, tol=None,
    )  # fmt: skip
    for a in range(12):
        row = split.observed.part(split.observed.own == a)
        np.testing.assert_allclose(factors.P[a], peer.fit(factors.Q[row.other], row.y).coef_)


def test_the_digits_reach_the_expected_error():
    X = olviz.load_dataset("digits").X
    by_default = olviz.complete(X, held_out=0.2)
    assert by_default.learner.C == 0.01  # it learns for longer where there is more to learn
    rough = olviz.NNPA(C=0.01, epsilon=0, solver="approximate")
    for result in (by_default, olviz.complete(X, rough, held_out=0.2)):
        assert result.held_out_errors[-1] <= 0.43
        assert min(result.P.min(), result.Q.min()) == 0


def stars(count, seed):
    """Ratings like real ones: mostly noise, some bias of user and item, and a few popular items."""
    random, users, items = np.random.default_rng(seed), count // 15, count // 5
    popularity = 1 / np.arange(5, items + 5)
    chances = np.tile(popularity, users) / (users * popularity.sum())
    a, b = np.divmod(random.choice(users * items, count, replace=False, p=chances), items)
    values = random.normal(3.6, 0.45, users)[a] + random.normal(0, 0.45, items)[b]
    return sparse.coo_array(((values + random.normal(0, 0.8, count)).round().clip(1, 5), (a, b)))


@pytest.mark.parametrize(("count", "most"), [(300, 1.1), (3_000, 0.95)])
def test_the_defaults_hold_their_own_against_the_mean(count, most):
    for seed in range(5):
        result = olviz.complete(stars(count, seed), held_out=0.2, seed=seed)
        assert result.held_out_errors[-1] <= most * result.mean_error
        assert result.learner.C <= 0.004


def test_a_few_ratings_are_filled_near_their_mean():
    n = np.nan
    R = np.array([[4, n, 5, 3, n], [n, 5, 4, n, 2], [2, 3, n, n, 1], [5, n, n, 4, n]])
    guesses = np.where(np.isnan(R), olviz.complete(R).filled(), np.nan)
    assert np.nanmean(guesses) == pytest.approx(np.nanmean(R), abs=0.25)
    assert np.nanmean(guesses, axis=1).argmin() == 2  # the harsh user
    assert guesses[0, 4] < guesses[0, 1] - 0.3  # the poor item, and a good one


def test_an_earlier_pass_is_that_of_the_same_run():
    result = olviz.complete(small(), rank=3, passes=6, held_out=0.2)
    earlier, (a, b, r) = result.after(2), hide(as_matrix(small()), 0.2, 0).hidden
    error = np.abs(earlier.predict(a, b) - r).sum() / r.sum()
    assert error == pytest.approx(result.held_out_errors[1], rel=1e-12)
    np.testing.assert_array_equal(result.after(6).filled(), result.filled())
    with pytest.raises(olviz.InputError, match=r"passes.* 6"):
        result.after(7)


def test_the_mean_baseline_uses_only_the_observed_entries():
    R = small()
    a, b, r = hide(as_matrix(R), 0.3, 0).hidden
    result = olviz.complete(R, rank=2, passes=1, held_out=0.3)
    R[a, b] = np.nan
    assert result.mean_error == pytest.approx(np.abs(np.nanmean(R) - r).sum() / r.sum())
    assert np.isnan(olviz.complete(R, rank=2, passes=1).mean_error)


def test_the_median_baseline():
    assert hide(digits(), 0.2, 0).median_error == pytest.approx(0.60, abs=0.01)
    split, seen = hide(as_matrix(small()), 0.3, 1), np.full((12, 9), np.nan)
    seen[split.observed.own, split.observed.other] = split.observed.y
    errors = np.abs(np.nanmedian(seen, axis=0)[split.hidden.other] - split.hidden.y)
    assert split.median_error == pytest.approx(errors.sum() / split.hidden.y.sum())


def test_hidden_entries_never_reach_the_learner():
    R = small()
    hidden = hide(as_matrix(R), 0.3, 0).hidden
    assert len(hidden.y) == np.ceil(0.3 * np.isfinite(R).sum())
    changed = R.copy()
    changed[hidden.own, hidden.other] = 1000
    one, other = (olviz.complete(M, rank=2, held_out=0.3) for M in (R, changed))
    np.testing.assert_array_equal(one.P @ one.Q, other.P @ other.Q)


def test_every_row_and_column_keeps_an_entry():
    observed = hide(as_matrix(small()), 0.99, 0).observed
    assert (set(observed.own), set(observed.other)) == (set(range(12)), set(range(9)))


@pytest.mark.parametrize("unit", [2.0**-60, 2.0**80])
def test_C_does_not_depend_on_the_units(unit):
    one, other = (olviz.complete(small() * u, rank=3).filled() for u in (1, unit))
    np.testing.assert_allclose(other / unit, one, rtol=1e-9)


def test_what_was_never_observed_stays_blank():
    R = small()
    R[3] = R[:, 5] = np.nan
    result = olviz.complete(R, rank=2)
    filled = result.filled()
    assert np.isnan(filled).sum() == 12 + 9 - 1
    np.testing.assert_array_equal(filled[np.isfinite(R)], R[np.isfinite(R)])
    a, b = np.nonzero(np.isnan(R))
    np.testing.assert_allclose(result.predict(a, b), filled[a, b])
    assert "1 row ('4')" in result.notes[0]
    assert "1 column ('6')" in result.notes[1]


def test_sparse_masked_and_file_input_agree(tmp_path):
    R = small().round()  # with stored zeros, which are known entries
    a, b = np.nonzero(np.isfinite(R))
    np.savetxt(tmp_path / "R.csv", R, delimiter=",")
    expected = olviz.complete(R, rank=2).filled()
    masked = np.ma.array(np.nan_to_num(R, nan=-1), mask=np.isnan(R))
    for source in (sparse.csr_array((R[a, b], (a, b))), masked, tmp_path / "R.csv"):
        np.testing.assert_array_equal(olviz.complete(source, rank=2).filled(), expected)


def test_memory_follows_the_entries_and_not_the_cells():
    R = sparse.random_array((100_000, 100_000), density=1e-5, rng=0)
    olviz.complete(small(), passes=1)
    tracemalloc.start()
    result = olviz.complete(R, rank=3, passes=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6  # the cells would take 80 GB
    with pytest.raises(olviz.InputError, match="limit"):
        result.filled()


@pytest.mark.parametrize(
    ("R", "options", "words"),
    [
        ([[1, -1]], {}, "column '2' of the matrix is -1"),
        ([[1, np.inf]], {}, "is inf"),
        ([[np.nan]], {}, "no known entry"),
        ([1, 2], {}, "two-dimensional"),
        ([[1, 2], [3]], {}, "two-dimensional"),
        ([["a"]], {}, "real numbers"),
        (None, {}, "two-dimensional"),
        ("no such file.csv", {}, "cannot be opened"),
        (sparse.coo_array(([1.0, 2.0], ([0, 0], [0, 0]))), {}, "twice"),
        ([[1]], {"rank": 0}, "rank"),
        ([[1]], {"passes": 1.5}, "passes"),
        ([[1]], {"held_out": 1}, "held_out"),
        ([[1]], {"learner": olviz.OGD()}, "learner must be"),
    ],
)
def test_bad_input(R, options, words):
    with pytest.raises(olviz.InputError, match=words):
        olviz.complete(R, **options)
