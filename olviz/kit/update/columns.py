"""The numbers behind the pictures and words of NN-PA's updates."""

from typing import Any

import numpy as np

from olviz.arrays import Floats
from olviz.experiments.search import Searches
from olviz.kit.update.breakpoints import breakpoint_columns, longest_bar
from olviz.kit.update.digits import digits_to_differ, digits_to_subtract
from olviz.kit.update.f_graph import f_at, f_columns, theta_range
from olviz.kit.update.number_line import number_line_columns
from olviz.kit.update.weights import weight_columns
from olviz.learners.nnpa import NNPA, PASSIVE, TOO_HIGH
from olviz.losses import LOSSES
from olviz.player.scene import Columns, Steps

_STEADY_ROUNDS = 25
"""In a run, the weights' axis stays still for so many rounds at a time."""


def numbers_per_update(d: int, steps: float) -> int:
    """About how many numbers `update_columns` makes for an update with so many steps."""
    return int(10 * d + 64 + steps * (d + 1.5 * min(d, 64) + 44))


@np.errstate(all="ignore")
def update_columns(
    learner: NNPA,
    W: Floats,
    W_after: Floats,
    X: Floats,
    y: Floats,
    record: Columns,
    found: Searches,
    same_axes: bool = False,
) -> tuple[dict[str, Any], Steps]:
    """What the pictures and the words need, with one update in each row.

    With `same_axes`, all the updates share their axes, and θ's reaches out to the breakpoints.
    """
    before, after = (W * X).sum(axis=1), (W_after * X).sum(axis=1)
    z, theta = y + learner.epsilon, record["theta"] - record["kappa"]
    longest = longest_bar(found, np.full(len(W), theta.max()) if same_axes else theta)
    ends = theta_range(W, X, z, theta, learner.epsilon)
    if same_axes:
        right = np.full(len(W), 1.15 * longest.max() if (W * X).any() else ends[1].max())
        ends = [np.minimum(1.15 * theta.min(), -0.12 * right), right]
    too_high = record["case"] == TOO_HIGH
    bars, bars_in_steps = breakpoint_columns(found, longest, theta, too_high, W_after)
    graph, graph_in_steps = f_columns(learner, W, X, z, found, ends)

    loss, larger = LOSSES["absolute"].value(before, y, learner.epsilon), np.fmax(before, y)
    noted = ("case", "kappa", "theta", "clipped", "skipped", "infeasible")
    data = {
        **{name: record[name] for name in noted},
        "x": X,
        "y": y,
        "z": z,
        "tube_low": y - learner.epsilon,
        "tube_high": z,
        "before": before,
        "after": after,
        "move_digits": digits_to_differ(before, after),
        "blank": ~X.any(axis=1),
        "at_cap": np.abs(theta) == learner.slack.cap,
        # A prediction that misses the tube only by rounding is passive.
        "loss": np.where(record["case"] == PASSIVE, 0.0, loss),
        "loss_digits": digits_to_subtract(larger, larger - np.where(loss > 0, loss, larger)),
        "norm": (X * X).sum(axis=1),
        "signed_theta": theta,
        "f_there": f_at(W, X, z, theta),
        **_theta_columns(learner, W, X, z, record, found),
        **number_line_columns(y, learner.epsilon, before, after),
        **weight_columns(W, W_after, len(W) if same_axes else _STEADY_ROUNDS),
        **bars,
        **graph,
    }
    in_steps = {**_step_columns(learner, z, found), **bars_in_steps, **graph_in_steps}
    return data, Steps(name="the search", counts=found.count, data=in_steps)


def _step_columns(learner: NNPA, z: Floats, found: Searches) -> Columns:
    """What the solver knew in each step of its searches."""
    update = np.repeat(np.arange(len(z)), found.count)
    columns = {
        "k": found.k + 1,
        "trial": found.theta,
        "accepted": found.accepted,
        "last": np.arange(len(update)) == (found.start + found.count - 1)[update],
    }
    if learner.solver == "bisection":
        close = np.abs(found.f) <= learner.tolerance * z[update]
        bracket = {"low": found.low, "high": found.high}
        return {**columns, **bracket, "f_mid": found.f, "close_enough": close}
    return {
        **columns,
        **{name: getattr(found, name) for name in ("s", "sigma", "delta_s", "delta_sigma")},
        "trial_digits": digits_to_subtract(found.s + found.delta_s, z[update]),
        "test_digits": digits_to_subtract(found.ratios[update, found.k], found.theta),
    }


def _theta_columns(
    learner: NNPA, W: Floats, X: Floats, z: Floats, record: Columns, found: Searches
) -> Columns:
    """How θ was settled: by Lemma 3's test, by z = 0, or by the last step of a search."""
    searched = found.count > 0
    last = (found.start + found.count - 1)[searched]

    def at_the_end(values: Floats) -> Floats:
        column = np.full(len(W), np.nan)
        column[searched] = values[last]
        return column

    f_of_C = f_at(W, X, z, np.full(len(W), learner.C))
    # The solver sums f(C) in another order, and within rounding of 0 it is its sign that counts.
    f_of_C = np.where(record["skipped"], np.maximum(f_of_C, 0), np.minimum(f_of_C, 0))
    can_empty = learner.variant == "I" or (
        learner.variant == "plain" and learner.solver != "approximate"
    )
    columns = {
        "f_of_C": f_of_C,
        "emptied": (record["case"] == TOO_HIGH) & ~record["skipped"] & (z == 0) & can_empty,
    }
    if learner.solver == "bisection":
        # It returns its last midpoint, which may lie a little past the root, and so past C.
        capped = at_the_end(found.theta) > learner.slack.cap
        miss, allowed = np.abs(at_the_end(found.f)), learner.tolerance * z
        return columns | {"capped": capped, "miss": miss, "room": allowed, "met": miss <= allowed}
    s = at_the_end(np.where(found.accepted, found.s + found.delta_s, found.s))
    sigma = at_the_end(np.where(found.accepted, found.sigma + found.delta_sigma, found.sigma))
    return columns | {"s_final": s, "sigma_final": sigma, "s_digits": digits_to_subtract(s, z)}
