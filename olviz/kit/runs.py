"""Runs and their regret as the pages need them: cached, and refused with a remedy."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from olviz import memory
from olviz.domains import Ball, Domain, Simplex
from olviz.engine import footprint
from olviz.engine.learner import Learner
from olviz.engine.trace import Trace, run
from olviz.errors import InputError
from olviz.kit.cache import CACHE
from olviz.kit.context import Changes, Context, Unsuitable
from olviz.kit.source import StreamSettings
from olviz.losses import LOSSES, losses_for
from olviz.parameters import Choice
from olviz.progress import Progress, silent
from olviz.streams.stream import Stream
from olviz.theory.comparators import Comparator, NoBest, best_comparator
from olviz.theory.regret import Report, regret

R = TypeVar("R")

NO_BEST = (
    "Under the linear loss no weights are best, since longer ones always do better. This u is the "
    "best of length 1. For another, give a learner a radius, or type u in on the Regret page."
)

LOSS = Choice(
    label="loss",
    options={"": "The usual one for the task"} | {name: name.capitalize() for name in LOSSES},
)


def loss_for(stream: Stream, wanted: str) -> tuple[str, list[str]]:
    """The loss to use, and a notice if it is not the one that was asked for."""
    suitable = losses_for(stream.task)
    if wanted and wanted not in suitable:
        notice = (
            f"The {wanted} loss does not suit a {stream.task} stream. Using {suitable[0]} loss."
        )
        return suitable[0], [notice]
    return wanted or suitable[0], []


def require(learner: Learner, stream: Stream) -> None:
    """Raise `Unsuitable`, with what would mend it, unless the learner can run on the stream."""
    reason = learner.refusal(stream)
    if reason is None:
        return
    words: list[str] = []
    changes: dict[str, str] = {}
    if stream.task not in learner.tasks and learner.tasks[0] != "multiclass":
        changes["recast"] = learner.tasks[0]
        as_numbers = learner.tasks[0] == "regression"
        words.append("use the classes as numbers" if as_numbers else "make two classes of it")
    negative_targets = stream.task == "regression" and stream.y.min() < 0
    if not learner.signed and (stream.lowest.min() < 0 or negative_targets):
        changes |= {"nonnegative": "1", "rescale": ""}
        words.append("shift what is negative up to 0")
    remedies: list[tuple[str, Changes]] = []
    if changes:
        remedies.append((" and ".join(words).capitalize(), changes))
    raise Unsuitable(reason, remedies)


def cached_run(
    learner: Learner,
    stream: Stream,
    seed: int = 0,
    loss: str | None = None,
    progress: Progress = silent,
) -> Trace:
    """`olviz.run`, cached. Raises `Unsuitable` if the learner cannot run on the stream."""

    def compute() -> Trace:
        require(learner, stream)
        return run(learner, stream, seed, loss, progress=progress)

    return CACHE.get((run, learner, stream.digest, seed, loss), compute)


def cached_comparator(trace: Trace, context: Context, domain: Domain | None = None) -> Comparator:
    """The best comparator in hindsight. Runs with the same stream and loss share one solve."""
    stream, loss, tube, progress = trace.stream, trace.loss, trace.tube, context.progress
    domain = domain or trace.learner.domain

    def solve(domain: Domain) -> Comparator:
        with footprint.solving(stream):
            return best_comparator(stream, loss, epsilon=tube, domain=domain, progress=progress)

    def compute() -> Comparator:
        try:
            return solve(domain)
        except NoBest:
            unit = solve(Ball(1.0) if domain.signed else Simplex())
            return Comparator(unit.weights, False, NO_BEST)

    return CACHE.get((best_comparator, stream.digest, loss, tube, domain), compute, progress)


def cached_for_run(trace: Trace, what: tuple[object, ...], compute: Callable[[], R]) -> R:
    """Cache something that follows from a run."""

    def guessed() -> R:
        with memory.step(footprint.run_bytes(trace.stream), "This view", guess=True):
            return compute()

    return CACHE.get((trace.learner, trace.stream.digest, trace.seed, trace.loss, what), guessed)


def cached_regret(trace: Trace, context: Context, u: Comparator | None = None) -> Report:
    """Regret against u, by default the best in hindsight."""
    u = u or cached_comparator(trace, context)

    def compute() -> Report:
        with footprint.comparing(trace.stream):
            return regret(trace, u)

    return cached_for_run(trace, ("regret", u.weights.tobytes(), u.note), compute)


def divergences(traces: Iterable[Trace]) -> list[str]:
    """A notice for each run that stopped early."""
    return [
        f"{trace.learner.label} diverged in round {trace.diverged_at:,}: its numbers grew past "
        "the largest float, about 1e308. It is drawn up to that round."
        for trace in traces
        if trace.diverged_at
    ]


def loss_choices(settings: StreamSettings, context: Context) -> dict[str, Mapping[str, str]]:
    """For `View.choices`: only the losses that suit the stream."""
    try:
        suitable = losses_for(settings.in_own_units(context).task)
    except InputError:
        return {}
    return {"loss": {name: LOSS.options[name] for name in ("", *suitable)}}
