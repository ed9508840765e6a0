"""Learners from `olviz --learner` join every lineup, so one that fails must not stop a page."""

from collections.abc import Sequence

from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.kit.runs import cached_run
from olviz.streams.stream import Stream
from olviz.streams.transforms import first_rounds

_TRIAL_ROUNDS = 2_000


def own(learners: Sequence[Learner]) -> tuple[Learner, ...]:
    """Those in plain Python, which are far slower than the compiled ones."""
    return tuple(learner for learner in learners if not learner.compiled)


def working(
    learners: Sequence[Learner], stream: Stream, loss: str | None, notices: list[str]
) -> tuple[Learner, ...]:
    """Leave out, with a notice, each own learner that fails a short trial, unless none is left."""
    kept = list(learners)
    for learner in own(learners):
        try:
            cached_run(learner, first_rounds(stream, _TRIAL_ROUNDS), 0, loss)
        except InputError as error:
            kept.remove(learner)
            if not kept:
                raise
            notices.append(f"{learner.label} is left out. {error}")
    return tuple(kept)
