"""`olviz.estimators`, against scikit-learn's checks, its own SGD, and River."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import SGDRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import olviz
from examples.own_learner import BallDescent
from olviz.estimators import OnlineClassifier, OnlineRegressor

TWO, SIGNED = olviz.generate("binary", rounds=300), olviz.generate("signed", rounds=300)
THREE = olviz.generate("multiclass", rounds=300)
SWEEP = pytest.mark.sweep
ONE_PASS = "It asks for R² > 0.5 on 200 rows, which one pass of small steps does not reach."


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (OnlineClassifier(), {}),
        (OnlineRegressor(), {}),
        pytest.param(OnlineClassifier(olviz.Perceptron()), {}, marks=SWEEP),
        (OnlineClassifier(olviz.OGD(radius=3)), {}),
        (OnlineRegressor(olviz.NNPA()), {}),
        pytest.param(OnlineRegressor(olviz.OGD(radius=3)), {}, marks=SWEEP),
        pytest.param(OnlineRegressor(BallDescent(), passes=20), {}, marks=SWEEP),
        pytest.param(
            OnlineRegressor(olviz.OGD(eta=1e-4)), {"check_regressors_train": ONE_PASS}, marks=SWEEP
        ),
    ],
    ids=repr,
)
def test_scikit_learn_s_own_checks(model, expected):
    results = check_estimator(model, expected_failed_checks=expected, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed == {}
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(expected)


def test_gradient_descent_agrees_with_scikit_learn_s():
    ours = OnlineRegressor(olviz.OGD(eta=0.01), loss="squared", fit_intercept=True, passes=2)
    theirs = SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.01, shuffle=False, max_iter=2, tol=None
    )
    for model in (ours, theirs):
        model.fit(SIGNED.X, SIGNED.y + 1)
    assert ours.coef_ == pytest.approx(theirs.coef_)
    assert ours.predict(SIGNED.X) == pytest.approx(theirs.predict(SIGNED.X))


@pytest.mark.parametrize(
    "learner", [olviz.ScInOL1(), olviz.ScInOL2(), olviz.Adam(), olviz.OGD(decay=True), olviz.KT()]
)
@pytest.mark.parametrize("stream", [TWO, THREE], ids=["two", "many"])
def test_pieces_equal_one_pass_and_the_state_does_not_grow(learner, stream):
    labels = np.char.add("class ", (stream.y + 1).astype(int).astype(str))
    whole, pieces, sizes = (
        OnlineClassifier(learner).fit(stream.X, labels),
        OnlineClassifier(learner),
        [],
    )
    for rows in np.split(np.arange(stream.T), [1, 2, 50, 51, 260, 280]):
        pieces.partial_fit(stream.X[rows], labels[rows], classes=np.unique(labels))
        sizes.append(len(pickle.dumps(pieces)))
    assert np.array_equal(pieces.coef_, whole.coef_)
    assert max(sizes) - min(sizes) <= 2  # the count of rounds gains a byte
    final = olviz.run(learner, stream).final_weights
    assert whole.coef_ == pytest.approx(np.atleast_2d(final.T))


@pytest.mark.parametrize("fitted", [False, True])
def test_partial_fit_goes_on_from_assigned_weights_as_scikit_learn_s_does(fitted):
    ours = OnlineRegressor(olviz.OGD(eta=0.01), loss="squared", fit_intercept=True)
    if fitted:
        ours.fit(SIGNED.X, SIGNED.y)
    theirs = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.01, shuffle=False)
    theirs.partial_fit(SIGNED.X, SIGNED.y)
    for model in (ours, theirs):
        model.coef_, model.intercept_ = np.arange(SIGNED.d, dtype=float), np.array([5.0])
        model.partial_fit(SIGNED.X[:5], SIGNED.y[:5])
        model.coef_[0] += 1
        model.partial_fit(SIGNED.X[5:9], SIGNED.y[5:9])
    assert ours.coef_ == pytest.approx(theirs.coef_)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


class Still(olviz.CustomLearner):
    tasks = ("multiclass",)

    def update(self, state, x, y, g, t):
        pass


@pytest.mark.parametrize("learner", [olviz.OGD(eta=1e-300), Still()], ids=["built in", "own"])
def test_assigned_weights_keep_their_classes(learner):
    model, coef = OnlineClassifier(learner), np.arange(1.0, 7.0).reshape(3, 2)
    model.coef_ = coef
    assert model.partial_fit([[1, 1]], ["b"], list("abc")).coef_.tolist() == coef.tolist()


def test_a_new_rate_goes_on_and_a_new_learner_needs_fit():
    model = OnlineRegressor(olviz.OGD(eta=1)).fit([[1]], [9])
    assert model.set_params(learner__eta=2).partial_fit([[1]], [9]).coef_ == [3]
    model.set_params(learner=olviz.PA())  # whose memory has the same shape
    with pytest.raises(olviz.InputError, match="has changed since fitting"):
        model.partial_fit([[1]], [9])
    assert model.coef_ == [3]
    assert model.fit([[1]], [9]).partial_fit([[1]], [9]).coef_ == [0.2]


def test_sparse_rows_give_what_dense_ones_do():
    X = np.where(TWO.X > 0, TWO.X, 0)
    dense = OnlineClassifier(fit_intercept=True).fit(X, TWO.y, sample_weight=None)
    model = OnlineClassifier(fit_intercept=True).fit(sparse.coo_array(X), TWO.y)
    assert model.decision_function(sparse.csc_matrix(X)) == pytest.approx(
        dense.decision_function(X)
    )


def going_on(learner, params=(), **assigned):
    model = OnlineRegressor(learner).fit([[1]], [9]).set_params(**dict(params))
    vars(model).update(assigned)
    model.partial_fit([[1]], [9])


def test_probabilities_only_where_the_loss_gives_them():
    model = OnlineClassifier(olviz.ScInOL2()).fit(TWO.X, TWO.y > 0)
    score = TWO.X @ model.coef_[0]
    assert model.predict_proba(TWO.X)[:, 1] == pytest.approx(1 / (1 + np.exp(-score)))
    assert model.predict(TWO.X).tolist() == (score > 0).tolist()
    assert not hasattr(OnlineClassifier(loss="hinge"), "predict_proba")


def test_a_grid_search_over_a_student_s_parameter_in_a_pipeline():
    pipeline = make_pipeline(FunctionTransformer(), OnlineRegressor(BallDescent()))
    grid = {"onlineregressor__learner__radius": [1e-3, 3.0, 1e4]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(SIGNED.X, SIGNED.y)
    assert search.best_estimator_[-1].learner == BallDescent(radius=3.0)


def test_river_scores_it_progressively():
    from river import compat, evaluate, metrics

    rows = [(dict(enumerate(x)), y) for x, y in zip(SIGNED.X.tolist(), SIGNED.y, strict=True)]
    model = compat.convert_sklearn_to_river(OnlineRegressor(olviz.OGD(eta=0.05)))
    error = evaluate.progressive_val_score(rows, model, metrics.MAE())
    assert error.get() == pytest.approx(olviz.run(olviz.OGD(eta=0.05), SIGNED).losses.mean())

    rows = [(dict(enumerate(x)), bool(y > 0)) for x, y in zip(TWO.X.tolist(), TWO.y, strict=True)]
    model = compat.convert_sklearn_to_river(OnlineClassifier(), classes=[False, True])
    accuracy = evaluate.progressive_val_score(rows, model, metrics.Accuracy())
    right = (olviz.run(olviz.ScInOL2(), TWO).predictions > 0) == (TWO.y > 0)
    assert accuracy.get() == pytest.approx(right.mean(), abs=0.02)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: OnlineRegressor(olviz.OGD).fit(SIGNED.X, SIGNED.y), "with its brackets"),
        (lambda: OnlineRegressor(olviz.NNPA()).fit(SIGNED.X, SIGNED.y), "Negative values"),
        (lambda: OnlineRegressor().fit([[1]], [1], sample_weight=[2]), "repeat it"),
        (lambda: OnlineClassifier().partial_fit([[1]], [1], sample_weight=[2]), "repeat it"),
        (lambda: OnlineClassifier(olviz.OGD(radius=1)).fit(THREE.X, THREE.y), "OGD, in a ball"),
        (lambda: going_on(olviz.ScInOL2(), coef_=[1]), "derives its weights"),
        (lambda: going_on(BallDescent(), coef_=[1, 2]), "1 × 1 numbers"),
        (lambda: going_on(olviz.NNPA(), coef_=[-1]), "outside its domain"),
        (lambda: going_on(olviz.OGD(), intercept_=1), "fit_intercept=True"),
        (lambda: going_on(olviz.OGD(), {"learner__radius": 0.01}), "outside its domain"),
        (lambda: going_on(olviz.ScInOL2(), {"learner__epsilon": 2}), "has changed"),
        (lambda: going_on(olviz.OGD(), {"fit_intercept": True}), "has changed"),
        (lambda: OnlineRegressor(passes=0).fit(SIGNED.X, SIGNED.y), "passes"),
        (lambda: OnlineRegressor().set_params(learner__eta=1), "It has epsilon"),
        (lambda: OnlineClassifier().partial_fit(TWO.X, TWO.y), "classes="),
        (lambda: OnlineClassifier().partial_fit(TWO.X, TWO.y, [0, 1]), "not among"),
    ],
)
def test_a_bad_argument_is_told_what_would_work(use, message):
    with pytest.raises(olviz.InputError, match=message):
        use()
