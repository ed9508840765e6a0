import numpy as np
import pytest
from river import dummy, evaluate, linear_model, metrics, optim, stats
from river import stream as river_stream
from scipy.stats import t as student
from scipy.stats import ttest_rel
from sklearn.metrics import mean_absolute_error, zero_one_loss

import olviz
from olviz.experiments.compare.giveaways import giveaways
from olviz.experiments.compare.running import held_out, in_order
from olviz.experiments.compare.table import Comparison, Scoring
from olviz.experiments.compare.verdict import is_clear_lead, spelled_errors, student_t
from olviz.experiments.rate_grid import split
from olviz.streams.transforms import with_intercept

DIABETES = olviz.load_dataset("diabetes")


def errors(table):
    return table.to_frame()["error"].to_dict()


def by_river(model, X, y, metric):
    return evaluate.progressive_val_score(river_stream.iter_array(X, y), model, metric).get()


def test_regression_errors_are_those_of_rivers_progressive_validation():
    X, y = DIABETES.X, DIABETES.y
    sgd = linear_model.LinearRegression(optim.SGD(1e-4), optim.losses.Absolute(), intercept_lr=0)
    mean = dummy.StatisticRegressor(stats.Mean())
    assert errors(olviz.compare([olviz.OGD(eta=1e-4)], DIABETES)) == pytest.approx(
        {
            "OGD": by_river(sgd, X, y, metrics.MAE()),
            "last value": np.abs(np.diff(y, prepend=0)).mean(),
            "running mean": by_river(mean, X, y, metrics.MAE()),
        }
    )


def test_mistakes_are_those_of_rivers_progressive_validation():
    stream = olviz.generate("binary", rounds=500, features=3, noise=1.0)
    sgd = linear_model.LogisticRegression(optim.SGD(0.1), intercept_lr=0)
    accuracy = by_river(sgd, stream.X, stream.y > 0, metrics.Accuracy())
    assert errors(olviz.compare(olviz.OGD(eta=0.1), stream))["OGD"] == pytest.approx(1 - accuracy)


@pytest.mark.parametrize("name", ["breast_cancer", "wine"])
def test_the_baselines_for_classes_are_rivers(name):
    stream = olviz.load_dataset(name)
    found = errors(olviz.compare([olviz.ScInOL2()], stream))
    models = {"last value": dummy.NoChangeClassifier(), "most frequent": dummy.PriorClassifier()}
    counts = np.sort((stream.y[:, None] == np.unique(stream.y)).cumsum(axis=0), axis=1)
    ties = {"last value": 0, "most frequent": (counts[:, -1] == counts[:, -2]).sum()}
    assert ties["most frequent"] < 10  # River breaks these in another way
    for baseline, model in models.items():
        # River does not score the first row, which is of the first class, and so is guessed right.
        mistakes = (1 - by_river(model, stream.X, stream.y, metrics.Accuracy())) * (stream.T - 1)
        assert found[baseline] * stream.T == pytest.approx(mistakes, abs=ties[baseline] + 1e-6)


def test_the_most_frequent_class_is_a_commonest_of_the_rows_before():
    y = np.random.default_rng(0).integers(4, size=300)
    table = olviz.compare([olviz.ScInOL2()], olviz.Stream(np.ones((300, 1)), y, "multiclass"))
    for t, guess in enumerate(table.predictions["most frequent"]):
        counts = np.bincount(y[:t], minlength=4)
        assert counts[int(guess)] == counts.max()


@pytest.mark.parametrize("T", [1, 7, 442, 1_234])
def test_a_rolling_error_is_the_mean_over_its_window(T):
    stream = olviz.generate("signed", rounds=T)
    table = olviz.compare([olviz.ScInOL2()], stream)
    misses = np.abs(olviz.run(olviz.ScInOL2(), stream).predictions - stream.y)
    window, ends = table.scoring.window, table.scoring.window_ends
    assert table.entries[0].rolling == pytest.approx([misses[t - window : t].mean() for t in ends])


def test_the_days_of_bike_hires_in_their_order(uci):
    days = olviz.read_stream(uci / "bike_day.csv")
    assert giveaways(days) == ("casual", "registered")
    honest = with_intercept(days.replace(X=days.X[:, :-2], feature_names=days.feature_names[:-2]))
    table = olviz.compare([olviz.NNPA(C=20), olviz.ScInOL2(epsilon=2_000)], honest)
    assert [round(error) for error in errors(table).values()] == [728, 697, 730, 1_593]
    assert (
        table.answer == "ScInOL₂ leads “last value”, 697 against 730, but that is within the noise."
    )


def test_a_learner_that_cannot_run_or_diverges_is_listed_with_the_reason():
    stream = olviz.generate("signed", rounds=50).rescaled(1e200)
    table = olviz.compare([olviz.NNPA(), olviz.OGD(eta=1e10), olviz.ScInOL2()], stream)
    frame = table.to_frame()
    assert np.isnan(frame.loc["NN-PA", "error"])
    assert "Shift it to start at 0, or use PA" in frame.loc["NN-PA", "note"]
    assert frame.loc["OGD"].tolist() == [np.inf, "It diverged: its numbers grew past about 1e308."]
    assert table.answer.startswith("ScInOL₂ leads “running mean”")
    assert "NN-PA needs data that is never negative" in repr(table)
    assert [curve.name for curve in olviz.plot(table).data][:2] == ["OGD", "ScInOL₂"]
    assert olviz.compare(olviz.NNPA(), stream).answer.startswith("No learner here can run")
    assert olviz.compare(olviz.OGD(eta=1e10), stream).answer.endswith("has diverged.")


@pytest.mark.parametrize(
    ("learners", "stream", "message"),
    [
        ([], DIABETES, "learners must be a list"),
        ([olviz.OGD], DIABETES, "each with its brackets"),
        ("ogd", DIABETES, "learners must be a list"),
        ([olviz.OGD()], DIABETES.X, "stream must be a Stream, not ndarray"),
    ],
)
def test_bad_arguments_are_named(learners, stream, message):
    with pytest.raises(olviz.InputError, match=message):
        olviz.compare(learners, stream)


def test_progress_only_rises():
    shares = []
    in_order([olviz.OGD(), olviz.ScInOL2()], DIABETES, True, progress=lambda s, _: shares.append(s))
    assert shares == sorted(shares)
    assert shares[-1] >= 0.5


def test_rates_are_chosen_on_the_first_fifth_and_all_are_scored_on_the_rest():
    first = DIABETES.T // 5
    table = in_order([olviz.OGD(), olviz.ScInOL2()], DIABETES, tune=True)
    other_ending = DIABETES.replace(y=np.append(DIABETES.y[:first], 1e4 * DIABETES.y[first:]))
    chosen = table.entries[0].learner
    assert in_order([olviz.OGD()], other_ending, tune=True).entries[0].learner == chosen

    def misses(learner):
        return np.abs(olviz.run(learner, DIABETES).predictions - DIABETES.y)

    best = min(
        (olviz.OGD(eta=10.0**k) for k in range(-7, 0)), key=lambda o: misses(o)[:first].mean()
    )
    assert misses(chosen)[:first].mean() <= misses(best)[:first].mean()
    rest = [
        misses(chosen)[first:],
        misses(olviz.ScInOL2())[first:],
        np.diff(DIABETES.y)[first - 1 :],
    ]
    assert list(errors(table).values())[:3] == pytest.approx([np.abs(v).mean() for v in rest])


@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "wine"])
def test_held_out_errors_are_those_of_the_final_weights_by_scikit_learn(name):
    stream = olviz.load_dataset(name)
    test, (train,) = split(stream.T, 1, 4)
    twice = np.tile(train, 2)
    trace = olviz.run(olviz.ScInOL2(), stream.replace(X=stream.X[twice], y=stream.y[twice]))
    scores, y, known = stream.X[test] @ trace.final_weights, stream.y[test], stream.y[train]
    above = [stream.y[max(train[train < row], default=train.min())] for row in test]
    if name == "diabetes":
        measure, guesses, usual = mean_absolute_error, scores, known.mean()
    else:
        guesses = np.sign(scores) if stream.K == 1 else scores.argmax(axis=1)
        measure, usual = zero_one_loss, max(set(known), key=known.tolist().count)
    expected = [measure(y, each) for each in (guesses, above, np.full(len(y), usual))]
    found = errors(held_out([olviz.ScInOL2()], stream, passes=2, seed=4))
    assert list(found.values()) == pytest.approx(expected)


def test_held_out_rows_have_no_say_in_the_rate():
    y = DIABETES.y.copy()
    y[split(DIABETES.T, 1, 0)[0]] *= 1e4
    tables = (held_out([olviz.OGD()], s, tune=True) for s in (DIABETES, DIABETES.replace(y=y)))
    one, other = (table.entries[0].learner for table in tables)
    assert one == other != olviz.OGD()


def with_errors(*means):
    """Two learners and two baselines whose errors have these means, and the same noise."""
    scoring = Scoring(olviz.Stream(np.ones((400, 1)), np.zeros(400)), np.arange(400))
    who = {"OGD": olviz.OGD(), "Adam": olviz.Adam(), "last value": None, "running mean": None}
    noise = np.random.default_rng(0).uniform(-1, 1, (4, 400))
    misses = np.array(means)[:, None] + noise - noise.mean(axis=1, keepdims=True)
    return Comparison(
        scoring, [scoring.entry(*e, m) for e, m in zip(who.items(), misses, strict=True)]
    )


@pytest.mark.parametrize(
    ("means", "answer"),
    [
        ((3, 2, 4, 5), "Adam is best: its error is 2 against 3 for OGD."),
        ((2, 9, 5, 4), "OGD is best: its error is 2 against 4 for “running mean”."),
        ((2, 2.01, 4, 5), "OGD beats the baselines, but its lead over Adam is within the noise."),
        (
            (4, 5, 4.001, 6),
            "OGD leads “last value”, 4 against 4.001, but that is within the noise.",
        ),
        (
            (5, 4, 6, 3),
            "No learner beats “running mean”: the best, Adam, has an error of 4 against 3.",
        ),
    ],
)
def test_each_kind_of_answer(means, answer):
    assert with_errors(*means).answer == answer


def test_a_lone_learner_is_not_called_best_and_a_late_lead_is_told():
    table = with_errors(2, 3, 4, 5)
    scoring, (ogd, _, *baselines) = table.scoring, table.entries
    assert Comparison(scoring, [ogd, *baselines]).answer == (
        "OGD beats the baselines: its error is 2 against 4 for “last value”."
    )
    slow = scoring.entry("OGD", olviz.OGD(), np.repeat([20.0, 1.0], [100, 300]))
    assert Comparison(scoring, [slow, *baselines]).answer == (
        "No learner beats “last value” overall, but OGD does on the later half of the rows."
    )


def test_only_errors_that_are_close_get_more_digits():
    texts = spelled_errors(with_errors(649.87, 682.3, 1045.14, 1045.21))
    assert list(texts.values()) == ["650", "682", "1,045.1", "1,045.2"]


def test_a_clear_lead_is_scipys_paired_t_test():
    freedoms = np.arange(2, 200)
    assert list(map(student_t, freedoms)) == pytest.approx(student.ppf(0.975, freedoms), rel=0.01)
    clear = []
    for gap in np.linspace(0.001, 0.2, 30):
        leader, rival = with_errors(2, 2 + gap, 4, 5).entries[:2]
        clear.append(is_clear_lead(leader, rival))
        assert clear[-1] == (ttest_rel(rival.batches, leader.batches).pvalue < 0.05)
    assert set(clear) == {False, True}


def test_what_gives_a_target_away_and_what_does_not():
    random = np.random.default_rng(0)
    X = random.random((300, 6)) * [1, 1e9, 100, 100, 1e-9, 100]
    total = X[:, [2, 3, 5]].sum(axis=1)
    assert giveaways(olviz.Stream(X, total.round(1))) == ("x3", "x4", "x6")
    assert giveaways(olviz.Stream(X, 1e200 * (1.8 * X[:, 1] + 32))) == ("x2",)
    assert giveaways(olviz.Stream.from_labels(X, X[:, 4] > 3e-10)) == ("x5",)
    labels = random.integers(3, size=300)
    with_copy = np.column_stack([X, labels == 1, labels == 2])
    assert giveaways(olviz.Stream.from_labels(with_copy, labels)) == ("x7", "x8")

    walk = random.normal(size=100_001).cumsum()
    harmless = [
        olviz.Stream(X, total + random.normal(size=300) * 5),
        olviz.Stream(X, np.ones(300)),
        olviz.Stream(X[:, [2, 3, 5]], total),
        olviz.Stream(X[:6], X[:6, 0] + X[:6, 2]),
        olviz.Stream(np.column_stack([walk[:-1], random.random(100_000)]), walk[1:]),
        olviz.generate("nonnegative", noise=0),
        *map(olviz.load_dataset, ("diabetes", "breast_cancer", "wine", "digits")),
    ]
    assert [giveaways(stream) for stream in harmless] == [()] * len(harmless)
