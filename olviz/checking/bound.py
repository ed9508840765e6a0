"""Try to break a learner's regret bound, with the built-in opponents and the hardest u."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from olviz.arrays import Floats
from olviz.checking import text
from olviz.checking.result import Result
from olviz.checking.shrinking import first_rounds
from olviz.checking.student_code import watched
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace, run
from olviz.experiments.game import OpponentRounds, Rules, play_opponent
from olviz.experiments.opponents import OPPONENTS
from olviz.progress import silent
from olviz.streams.stream import Stream
from olviz.theory.hardest import hardest_comparator

ROUNDS = {"regression": 300, "binary": 60}
"""Of each game. Far targets keep the absolute loss at its steepest, so those games are longer."""
LENGTHS = (0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000)
"""Of the comparators that are tried in each direction."""


class Outcome(NamedTuple):
    """A run's regret against one u, beside the bound. That is NaN where it claims nothing."""

    opponent: str
    trace: Trace
    u: Floats
    regret: Floats
    bound: Floats

    @property
    def broken_at(self) -> int:
        """The first round in which the regret passes the bound by more than rounding, or 0."""
        rounding = 1e-9 * np.abs(self.bound) + 1e-12 * np.cumsum(np.abs(self.trace.losses))
        broken = self.regret > self.bound + rounding
        return int(broken.argmax()) + 1 if broken.any() else 0

    @property
    def shares(self) -> Floats:
        """The regret over the bound in each round, and 0 where the bound is not positive."""
        return np.divide(self.regret, self.bound, np.zeros(len(self.bound)), where=self.bound > 0)


def games(mine: Learner, longest: Stream) -> dict[tuple[str, str], Stream]:
    """What each opponent plays against the learner, by the opponent's title and the task."""
    streams: dict[tuple[str, str], Stream] = {}
    shorter = 5 if _has_slow_bound(mine, longest) else 1
    for task in (task for task in mine.tasks if task in ROUNDS):
        if mine.refusal(Stream([[1]], [1], task)):
            continue
        rules = Rules(mine, mine.choose_loss(task))
        for key, opponent in OPPONENTS.items():
            move = OpponentRounds(key, ROUNDS[task] // shorter)
            with watched(mine):
                rounds = play_opponent(rules, (), move, silent)
            streams[opponent.title, task] = rules.stream(rounds)
    return streams


def _has_slow_bound(mine: Learner, stream: Stream) -> bool:
    """Whether its bound loops over the rounds in Python. It then gets less work, to save time."""
    with watched(mine) as watcher:
        trace = run(mine, stream)
        if not (mine.theorem and trace.finite_rounds):
            return False
        mine.theorem(trace).bound(mine.domain.project(np.ones(stream.weight_shape)))
    return watcher.lines > stream.T


def check_bound(
    mine: Learner, played: dict[tuple[str, str], Stream], small: list[Stream]
) -> Result:
    """`played` are the games, which have one feature. Some of the `small` streams have more."""
    named = [(f"The opponent “{title}”", stream) for (title, _), stream in played.items()]
    # One weight cannot move in a simplex, so the same rounds are played on two features too.
    second = -1.0 if mine.signed else 0.0
    named += [
        (f"{name}, on two features,", Stream(stream.X * [1, second], stream.y, stream.task))
        for name, stream in named[: len(OPPONENTS)]
    ]
    middling = small[-10:-4]  # they are sorted by size
    named += [("A random stream", stream) for stream in middling if stream.d > 1]
    searches = 2 if _has_slow_bound(mine, small[-1]) else len(played)
    with watched(mine):
        traces = [(name, run(mine, stream)) for name, stream in named]
        outcomes = [
            outcome
            for name, trace in traces
            for outcome in _outcomes(name, trace, _comparators(trace))
        ]
        # With one feature the hardest u can be found exactly. With more, that would need SciPy,
        # which a browser lacks. The games that came closest to the bound are searched first.
        closest = sorted(outcomes, key=lambda outcome: -outcome.shares.max())
        exact = {one.trace: one.opponent for one in closest if one.u.size == 1}
        for trace, name in list(exact.items())[:searches]:
            outcomes += _outcomes(name, trace, [hardest_comparator(trace).weights])
    if broken := [outcome for outcome in outcomes if outcome.broken_at]:
        return _report(mine, max(broken, key=lambda one: (one.u.size == 1, one.shares.max())))
    if all(np.isnan(outcome.bound).all() for outcome in outcomes):
        summary = f"{mine.title}'s bound was nan or infinite in every round of every game."
        return Result(False, summary, variable="bound")
    share = max(outcome.shares.max() for outcome in outcomes)
    summary = (
        f"Its bound held in every round of {len(named)} runs of up to "
        f"{max(stream.T for _, stream in named)} rounds, against {len(OPPONENTS)} opponents and "
        f"random streams, for the hardest u found in each. The regret reached "
        f"{int(100 * share + 1e-6)}% of it."
    )
    return Result(True, summary)


def _outcomes(opponent: str, trace: Trace, comparators: list[Floats]) -> Iterator[Outcome]:
    if not (trace.learner.theorem and trace.finite_rounds):
        return
    theorem = trace.learner.theorem(trace)
    for u in comparators:
        if all(assumption.holds for assumption in theorem.assumptions(u)):
            regret = np.cumsum(trace.losses - trace.losses_of(trace.stream.X @ u))
            bound = theorem.bound(u)
            yield Outcome(opponent, trace, u, regret, np.where(np.isfinite(bound), bound, np.nan))


def _comparators(trace: Trace) -> list[Floats]:
    """Weights in the domain: 0, and several lengths along the summed gradients and two axes."""
    stream, T = trace.stream, trace.finite_rounds
    G = -(stream.X[:T].T @ trace.gradients[:T]).ravel()
    axes = np.eye(len(G))[:2]
    directions = [G / (np.abs(G).max() or 1.0), *axes, *-axes]
    found = [0 * G, *(length * direction for length in LENGTHS for direction in directions)]
    inside = np.unique(trace.learner.domain.project(np.array(found)), axis=0)
    return list(inside.reshape(-1, *stream.weight_shape))


def _report(mine: Learner, worst: Outcome) -> Result:
    """The game up to the round where the bound breaks."""
    t, loss = worst.broken_at, worst.trace.loss
    stream = first_rounds(worst.trace.stream, t)
    regret, bound = text.told_apart(worst.regret[t - 1], worst.bound[t - 1])
    summary = (
        f"{worst.opponent} breaks {mine.title}'s bound in round {t}: the regret against "
        f"u = {text.number(worst.u)} is {regret}, and the bound is {bound}."
    )
    columns = {"your ŷ": worst.trace.predictions, "regret": worst.regret, "bound": worst.bound}
    cells = {name: [text.number(value) for value in values[:t]] for name, values in columns.items()}
    game = f"The game, under the {loss} loss:\n{text.table(stream, cells)}"
    advice = "If the bound assumes something that this game or u does not meet, return np.inf."
    return Result(
        False,
        summary,
        (game, advice),
        stream=stream,
        loss=loss,
        round=t,
        variable="bound",
        expected=float(worst.bound[t - 1]),
        got=float(worst.regret[t - 1]),
        comparator=worst.u,
    )
