"""The numbers behind the pictures and words of NN-PA's updates."""

from typing import Any

import numpy as np

from olviz.kit.update.breakpoints import breakpoint_columns, longest_bar
from olviz.kit.update.digits import digits_to_differ, digits_to_subtract
from olviz.kit.update.f_graph import f_columns
from olviz.kit.update.number_line import number_line_columns
from olviz.kit.update.updates import Updates
from olviz.kit.update.weights import weight_columns
from olviz.learners.nnpa import PASSIVE, TOO_HIGH
from olviz.losses import LOSSES
from olviz.player.scene import Columns, Steps


def numbers_per_update(d: int, steps: float) -> int:
    """About how many numbers `update_columns` makes for an update with so many steps."""
    return int(10 * d + 64 + steps * (d + 1.5 * min(d, 64) + 44))


@np.errstate(all="ignore")
def update_columns(updates: Updates, same_axes: bool = False) -> tuple[dict[str, Any], Steps]:
    """The columns of the updates, and the steps of their searches.

    With `same_axes`, all the updates share their axes, and θ's reaches out to the breakpoints.
    """
    learner, X, y, record = updates.learner, updates.X, updates.y, updates.record
    before, after = (updates.W * X).sum(axis=1), (updates.W_after * X).sum(axis=1)
    longest = longest_bar(updates, same_axes)
    bars, bars_in_steps = breakpoint_columns(updates, longest)
    graph, graph_in_steps = f_columns(updates, longest.max() if same_axes else None)
    loss, larger = LOSSES["absolute"].value(before, y, learner.epsilon), np.fmax(before, y)
    data = {
        **record,
        "x": X,
        "y": y,
        "z": updates.z,
        "tube_low": y - learner.epsilon,
        "tube_high": updates.z,
        "before": before,
        "after": after,
        "move_digits": digits_to_differ(before, after),
        "blank": ~X.any(axis=1),
        "at_cap": np.abs(updates.theta) == learner.slack.cap,
        # A prediction that misses the tube only by rounding is passive.
        "loss": np.where(record["case"] == PASSIVE, 0.0, loss),
        "loss_digits": digits_to_subtract(larger, larger - np.where(loss > 0, loss, larger)),
        "norm": (X * X).sum(axis=1),
        **_theta_columns(updates),
        **number_line_columns(y, learner.epsilon, before, after),
        **weight_columns(updates, same_axes),
        **bars,
        **graph,
    }
    in_steps = {**_step_columns(updates), **bars_in_steps, **graph_in_steps}
    return data, Steps(name="the search", counts=updates.search.count, data=in_steps)


def _theta_columns(updates: Updates) -> Columns:
    """How θ was settled: by Lemma 3's test, by z = 0, or by the sums that a search ended on."""
    learner, search, skipped = updates.learner, updates.search, updates.record["skipped"]
    f_of_C = updates.f(np.full(len(updates.y), learner.C))
    is_exact = learner.variant == "plain" and learner.solver != "approximate"
    can_empty = learner.variant == "I" or is_exact
    s = updates.at_last_step(search.s + np.where(search.accepted, search.delta_s, 0))
    sigma = updates.at_last_step(search.sigma + np.where(search.accepted, search.delta_sigma, 0))
    return {
        # The solver sums f(C) in another order, and within rounding of 0 its sign is what counts.
        "f_of_C": np.where(skipped, np.maximum(f_of_C, 0), np.minimum(f_of_C, 0)),
        "emptied": (updates.record["case"] == TOO_HIGH) & ~skipped & (updates.z == 0) & can_empty,
        "s_final": s,
        "sigma_final": sigma,
        "s_digits": digits_to_subtract(s, updates.z),
    }


def _step_columns(updates: Updates) -> Columns:
    """What the solver knew in each step of its searches."""
    search, rows = updates.search, updates.of_step
    z, from_the_solver = updates.z[rows], ("s", "sigma", "delta_s", "delta_sigma", "low", "high")
    return {
        **{name: getattr(search, name) for name in from_the_solver},
        "k": search.k + 1,
        "trial": search.theta,
        "accepted": search.accepted,
        "last": np.diff(rows, append=-1) != 0,
        "f_mid": search.f,
        "close_enough": np.abs(search.f) <= updates.learner.tolerance * z,
        "trial_digits": digits_to_subtract(search.s + search.delta_s, z),
        "test_digits": digits_to_subtract(search.ratios[rows, search.k], search.theta),
    }
