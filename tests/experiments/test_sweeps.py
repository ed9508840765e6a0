import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import olviz
from olviz.experiments.nnpa_grid import nnpa_grid, theorem_C
from olviz.experiments.sweeps import ladder, sampled_rounds, sweep, tune
from olviz.views.tuning.hindsight_rates import hindsight_ogd, hindsight_runs


def streams(name="nonnegative", rounds=200, seeds=2, **dials):
    dials = {"features": 4, "noise": 0.1} | dials
    return [olviz.generate(name, rounds=rounds, seed=seed, **dials) for seed in range(seeds)]


def test_a_sweep_holds_each_runs_mean_loss_whatever_the_number_of_workers():
    learners, data = [olviz.OGD(), olviz.ScInOL2(), olviz.Adam()], streams(rounds=5_000)
    found = sweep(learners, data, workers=2)
    assert np.array_equal(found, sweep(learners, data, workers=1))
    for learner, curves in zip(learners, found, strict=True):
        for stream, curve in zip(data, curves, strict=True):
            losses = olviz.run(learner, stream).losses
            assert curve == pytest.approx([losses[:t].mean() for t in sampled_rounds(5_000)])


def test_a_tube_forgives_nothing_on_the_shared_axis():
    (stream,), learner = streams(seeds=1), olviz.PA(epsilon=0.5)
    error = np.abs(olviz.run(learner, stream).predictions - stream.y).mean()
    assert sweep([learner], [stream])[0, 0, -1] == pytest.approx(error)


def test_rescaling_by_a_moves_the_best_rate_as_theory_says():
    learners, values = [olviz.OGD(), olviz.AdaGrad(), olviz.ScInOL2()], ladder(1e-6, 100)
    before = tune(learners, values, streams())
    after = tune(learners, values, [stream.rescaled(10) for stream in streams()])
    shifts = [values[new.best] / values[old.best] for new, old in zip(after, before, strict=True)]
    assert shifts == pytest.approx([1e-2, 1e-1, 1])


def test_a_diverged_run_is_infinite_and_a_forbidden_value_is_missing():
    data = [stream.rescaled(1e100) for stream in streams()]
    (ogd,) = tune([olviz.OGD()], [1e-201, 1, 1e200, 1e301], data)
    assert (ogd.best, ogd.losses[2]) == (0, np.inf)
    assert np.isnan(ogd.losses).tolist() == [False, False, False, True]
    with pytest.raises(olviz.InputError, match=r"OGD allows no eta from 1e\+301 to 1e\+302"):
        tune([olviz.OGD()], [1e301, 1e302], data)


def test_a_learner_with_no_rate_runs_as_it_is_given():
    data, learner = streams(seeds=1), olviz.ScInOL2(epsilon=3)
    (tuning,) = tune([learner], [0.1, 10], data)
    assert tuning.losses == pytest.approx([olviz.run(learner, data[0]).losses.mean()] * 2)


def test_too_much_work_is_refused_before_any_run(monkeypatch):
    monkeypatch.setenv("OLVIZ_MAX_SWEEP", "1")
    with pytest.raises(olviz.InputError, match=r"fewer seeds.*OLVIZ_MAX_SWEEP"):
        sweep([olviz.OGD()] * 200, streams(), summary=pytest.fail)


@pytest.mark.parametrize("name", ["signed", "binary", "multiclass"])
def test_hindsights_rates_bring_the_bound_down_to_the_sum_of_u_times_S(name):
    (stream,) = streams(name, rounds=1_000, seeds=1, features=3, noise=1.0)
    stream = stream.rescaled([1e-3, 1, 1e3])
    u = stream.true_weights
    trace = olviz.run(hindsight_ogd(stream, u), stream)
    S = np.sqrt((trace.gradients.reshape(stream.T, -1) ** 2).sum(axis=1) @ stream.X**2)
    least = np.linalg.norm(u.reshape(3, -1), axis=1) @ S
    assert olviz.regret(trace, u).bound[-1] == pytest.approx(least, rel=1e-5)


def test_hindsights_ogd_is_free_of_units_and_within_its_bound():
    plain = hindsight_runs(streams(), "absolute")
    factors = np.array([1e-4, 1, 30, 1e5])
    scaled = hindsight_runs([s.rescaled(factors) for s in streams()], "absolute")
    assert scaled.rates * factors**2 == pytest.approx(plain.rates, rel=1e-4)
    assert scaled.curves == pytest.approx(plain.curves, rel=1e-4)
    assert (scaled.regrets <= scaled.bounds).all()


def test_the_marked_C_minimises_theorem_1s_bound():
    (stream,) = streams(seeds=1)
    u = olviz.regret(olviz.run(olviz.NNPA(), stream)).comparator

    def bound(log_C):
        return olviz.regret(olviz.run(olviz.NNPA(C=np.exp(log_C)), stream), u).bound[-1]

    least = minimize_scalar(bound, bounds=(-12, 5), method="bounded")
    assert theorem_C(stream, 0.1) == pytest.approx(np.exp(least.x), rel=1e-3)


def test_a_cell_of_the_grid_is_its_runs():
    data = streams()
    grid = nnpa_grid(olviz.NNPA(), data)
    trace = olviz.run(olviz.NNPA(C=grid.Cs[8], epsilon=grid.epsilons[4]), data[1])
    miss = trace.predictions - data[1].y
    assert {name: values[4, 8, 1] for name, values in grid.measures.items()} == pytest.approx(
        {
            "loss": trace.losses.mean(),
            "error": np.abs(miss).mean(),
            "passive": (trace.losses == 0).mean(),
            "low": (miss < -grid.epsilons[4]).mean(),
            "high": (miss > grid.epsilons[4]).mean(),
            "zeros": (trace.final_weights == 0).mean(),
        }
    )
    assert grid.Cs[0] < grid.theorem_Cs.min() <= grid.theorem_Cs.max() < grid.Cs[-1]
