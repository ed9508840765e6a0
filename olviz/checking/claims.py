"""A check with no reference: test a learner's own `domain`, `scale_invariant` and `bound`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from olviz.checking import text
from olviz.checking.bound import check_bound, games
from olviz.checking.examples import small_streams
from olviz.checking.reports import NOT_A_NUMBER, crash_report
from olviz.checking.result import Result
from olviz.checking.rounds import TOLERANCE, attempt, weights
from olviz.checking.shrinking import first_rounds, shrink_stream
from olviz.checking.student_code import CodeError, watched
from olviz.domains import Domain
from olviz.engine.learner import Arrays, Learner
from olviz.engine.session import check_suits
from olviz.errors import InputError
from olviz.experiments.verdicts import Cause, check_invariance
from olviz.streams.stream import TASKS, Stream
from olviz.wording import listed

FACTORS = (1000.0, 0.001, -1.0, 1e-12, 1e12)
"""Each of these multiplies the first feature. The extreme ones find a constant such as 1e-8."""


def check_claims(mine: Learner) -> Result:
    if not (tasks := [task for task in TASKS if task in mine.tasks]):
        raise InputError(f"{mine.title}'s tasks must hold one of {TASKS}, not {mine.tasks!r}.")
    try:
        with watched(mine):  # its tube and domain may be properties
            streams = [one for one in small_streams(mine, tasks) if not mine.refusal(one)]
            confined = mine.domain != Domain()
        check_suits(mine, streams[0])
        for stream in streams:
            loss = mine.choose_loss(stream.task)
            if isinstance(error := attempt(mine, stream, loss), CodeError):
                return crash_report(mine, stream, error, mine)
        return _check_each_claim(mine, streams, confined)
    except CodeError as error:
        summary = f"{mine.title} {error.sentence}"
        return Result(False, summary, error.quotation, code_line=error.line)


def _check_each_claim(mine: Learner, streams: list[Stream], confined: bool) -> Result:
    if (broken := _smallest_failure(mine, streams, _not_finite)) is not None:
        return broken
    tried = [f"It ran on {len(streams)} small streams, and every prediction was a number."]
    claims = []
    played = games(mine, streams[-1]) if confined or mine.theorem else {}
    if confined:
        with_games = [*streams, *played.values()]
        if (broken := _smallest_failure(mine, with_games, _outside_domain)) is not None:
            return broken
        claims.append("domain")
        tried.append(f"Its weights stayed in its domain there, and in {len(played)} games.")
    if mine.scale_invariant:
        every_third = streams[1::3]  # since each is run with several factors
        if (broken := _smallest_failure(mine, every_third, _not_invariant)) is not None:
            return broken
        claims.append("scale invariance")
        factors = listed(text.number(factor) for factor in _factors(mine))
        tried.append(f"No prediction changed when a feature was multiplied by {factors}.")
    if mine.theorem:
        if not (result := check_bound(mine, played, streams)):
            return result
        claims.append("bound")
        tried.append(result.summary)
    if not claims:
        advice = (
            "It has no bound or domain, and scale_invariant is not set. To compare it with a "
            "built-in rule, give `against`."
        )
        summary = f"{mine.title} runs, but it claims nothing that could be tested."
        return Result(True, summary, (f"{tried[0]} That is no proof that it is right.", advice))
    summary = f"Nothing that was tried breaks {mine.title}'s {listed(claims)}."
    return Result(True, summary, (" ".join([*tried, "That is evidence, and no proof."]),))


def _smallest_failure(
    mine: Learner, streams: list[Stream], test: Callable[[Learner, Stream], Result | None]
) -> Result | None:
    """The first failure of a test, on the smallest stream found that still has it."""

    def watched_test(stream: Stream) -> Result | None:
        with watched(mine):
            return test(mine, stream)

    for stream in streams:
        if (failure := watched_test(stream)) is not None:
            return shrink_stream(stream, failure, watched_test, mine)
    return None


def _failure(
    mine: Learner, stream: Stream, summary: str, columns: Arrays, *more: str, **facts: Any
) -> Result:
    """The report on a stream whose last round breaks a claim. `facts` are fields of the result."""
    loss = mine.choose_loss(stream.task)
    cells = {name: [text.number(value, 7) for value in values] for name, values in columns.items()}
    table = f"The smallest stream found:\n{text.table(stream, cells)}"
    return Result(False, summary, (table, *more), stream=stream, loss=loss, round=stream.T, **facts)


def _not_finite(mine: Learner, stream: Stream) -> Result | None:
    got = attempt(mine, stream, mine.choose_loss(stream.task))
    if isinstance(got, CodeError) or (finite := np.isfinite(got).all(axis=1)).all():
        return None
    t = int(finite.argmin()) + 1
    stream, got = first_rounds(stream, t), got.reshape(-1, *stream.weight_shape[1:])
    summary = f"In round {t}, {mine.title} predicts {text.number(got[t - 1])}."
    return _failure(mine, stream, summary, {"your ŷ": got}, NOT_A_NUMBER, variable="prediction")


def _outside_domain(mine: Learner, stream: Stream) -> Result | None:
    W = weights(mine, stream, mine.choose_loss(stream.task))
    flat = W.reshape(stream.T, -1)
    flat = flat[np.logical_and.accumulate(np.isfinite(flat).all(axis=1))]  # until it diverges
    distances = np.abs(flat - mine.domain.project(flat)).max(axis=1)
    outside = distances > TOLERANCE * np.abs(flat).max(initial=0)
    if not outside.any():
        return None
    t = int(outside.argmax()) + 1
    stream = first_rounds(stream, t)
    rule = mine.domain.words.replace("u", "w", 1)
    summary = (
        f"{mine.title} leaves its domain, in which {rule}: in round {t} it predicts with "
        f"w = {text.number(W[t - 1], 7)}."
    )
    advice = []
    if not mine.domain.signed and min(*stream.lowest, *stream.y) < 0:
        advice.append("If the rule is only for x and y ≥ 0, give it signed = False.")
    return _failure(mine, stream, summary, {"your w": W}, *advice, variable="domain", got=W[t - 1])


def _factors(mine: Learner) -> list[float]:
    return [factor for factor in FACTORS if factor > 0 or mine.signed]


def _not_invariant(mine: Learner, stream: Stream) -> Result | None:
    for factor in _factors(mine):
        factors = np.array([factor] + [1.0] * (stream.d - 1))
        runs = check_invariance(mine, stream, factors)
        if runs.comparison.cause not in (Cause.RULE, Cause.DIVERGENCE):
            continue
        t = runs.comparison.parted
        before, after = runs.original.predictions, runs.rescaled.predictions
        shown = text.told_apart(before[t - 1], after[t - 1])
        summary = (
            f"{mine.title} is not scale-invariant: with feature 1 multiplied by "
            f"{text.number(factor)}, round {t}'s prediction changes from {shown[0]} to {shown[1]}."
        )
        stream, columns = first_rounds(stream, t), {"your ŷ": before, "after rescaling": after}
        facts = {"expected": before[t - 1], "got": after[t - 1], "factors": factors}
        return _failure(mine, stream, summary, columns, variable="scale_invariant", **facts)
    return None
