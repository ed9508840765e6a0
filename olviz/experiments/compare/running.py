"""The two ways to compare learners: row by row in order, and on rows that are held out."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Learner
from olviz.engine.machine import Machine
from olviz.engine.trace import run
from olviz.errors import InputError
from olviz.experiments.compare.baselines import held_out_baselines, running_baselines
from olviz.experiments.compare.giveaways import giveaways
from olviz.experiments.compare.rates import MOST_ROWS, guesses, with_best_rate
from olviz.experiments.compare.table import Comparison, Entry, Scoring
from olviz.experiments.rate_grid import learn_pass, some_rows, split
from olviz.experiments.sweeps import check_work, part_of, work
from olviz.progress import Progress, silent
from olviz.streams.stream import Stream
from olviz.streams.transforms import first_rounds

_FIRST_PART = 5
"""Rates are chosen on the first fifth of the rows."""


def compare(
    learners: Iterable[Learner] | Learner, stream: Stream, *, progress: Progress = silent
) -> Comparison:
    """Score learners against each other, and against baselines that use no features.

    Each row is predicted before it is learnt, in the stream's order. The error is the mean
    absolute error in the target's units, or the share of mistakes. The baselines are "last
    value", and "running mean" or "most frequent".

    Args:
        learners: They run as they are given, with no tuning. One that does not suit the stream
            gets an error of NaN, and a note with the reason and the remedy.
        stream: The examples: from `Stream(X, y, task)`, `read_stream` and the like.
        progress: Called now and then with the share that is done and a few words.

    Returns:
        A `Comparison`. It has the `answer` in a sentence, `to_frame()`, each row's `predictions`,
        and the features that are `giveaways` of the target. Print it, or give it to `plot`.

    >>> import olviz
    >>> table = compare([olviz.NNPA(), olviz.ScInOL2()], olviz.load_dataset("diabetes"))
    >>> table.to_frame().index.tolist()
    ['NN-PA', 'ScInOL₂', 'last value', 'running mean']
    """
    if not isinstance(stream, Stream):
        raise InputError(
            f"stream must be a Stream, not {type(stream).__name__}. Use olviz.Stream(X, y, task)."
        )
    given = list(learners) if isinstance(learners, Iterable) else [learners]
    if not given or not all(isinstance(learner, Learner) for learner in given):
        raise InputError(
            "learners must be a list such as [olviz.NNPA(), olviz.ScInOL2()], each with its "
            f"brackets, not {learners!r}."
        )
    return in_order(given, stream, progress=progress)


def in_order(
    learners: Sequence[Learner], stream: Stream, tune: bool = False, *, progress: Progress = silent
) -> Comparison:
    """Predict each row, and then learn it.

    With `tune`, rates are chosen on the first fifth. All learners learn from those rows too, and
    all are scored on the others only.
    """
    unscored = min(stream.T // _FIRST_PART, MOST_ROWS) if tune else 0
    if tune and not unscored:
        raise InputError(f"Choosing rates needs at least {_FIRST_PART} rows. Use them as given.")

    def predict(learner: Learner, progress: Progress) -> Floats:
        return run(learner, stream, progress=progress).predictions

    scoring = Scoring(stream, np.arange(stream.T), unscored)
    trial = first_rounds(stream, unscored) if tune else None
    return _compared(learners, scoring, predict, running_baselines(stream), trial, progress)


def held_out(
    learners: Sequence[Learner],
    stream: Stream,
    tune: bool = False,
    passes: int = 1,
    seed: int = 0,
    *,
    progress: Progress = silent,
) -> Comparison:
    """Learn from a random two thirds of the rows, and predict the others with the final weights.

    With `tune`, rates are chosen on the training rows.
    """
    check_work(work(learners, stream) * passes * 2 / 3)
    test, (train,) = split(stream.T, 1, seed)
    test = np.sort(test)
    training, X = some_rows(stream, train), stream.X[test]

    def predict(learner: Learner, progress: Progress) -> Floats:
        machine = Machine(learner, stream, learner.choose_loss(stream.task))
        for done in range(passes):
            progress(done / passes, f"Training {learner.label}")
            weights = learn_pass(machine, training, done)
        with np.errstate(all="ignore"):
            scores = X @ weights
        return np.where(np.isfinite(scores), scores, np.nan)

    baselines = held_out_baselines(stream, train, test)
    trial = first_rounds(training, MOST_ROWS) if tune else None
    return _compared(learners, Scoring(stream, test), predict, baselines, trial, progress)


def _compared(
    learners: Sequence[Learner],
    scoring: Scoring,
    predict: Callable[[Learner, Progress], Floats],
    baselines: dict[str, Floats],
    trial: Stream | None,
    progress: Progress,
) -> Comparison:
    """`predict` gives a learner's scores. Rates are first chosen on `trial`, if there is one."""
    stream, entries = scoring.stream, []
    names = _names(learners, list(baselines))
    for n, (name, learner) in enumerate(zip(names, learners, strict=True)):
        report = part_of(progress, n, len(learners))
        report(0.0, f"Running {learner.label}")
        try:
            if reason := learner.refusal(stream):
                raise InputError(reason)
            if trial is not None:
                learner = with_best_rate(learner, trial, part_of(report, 0, 2))
                report = part_of(report, 1, 2)
            predictions = guesses(predict(learner, report), stream.task)
            entries.append(scoring.entry(name, learner, predictions))
        except InputError as error:
            entries.append(Entry(name, learner, note=str(error)))
    entries += [scoring.entry(name, None, predictions) for name, predictions in baselines.items()]
    return Comparison(scoring, entries, giveaways(stream))


def _names(learners: Sequence[Learner], taken: list[str]) -> list[str]:
    """Their titles. Those that share one get the parameters that differ, or else a number.

    >>> from olviz import OGD, Adam
    >>> _names([OGD(eta=1), OGD(eta=2), Adam(), Adam()], [])
    ['OGD (eta=1.0)', 'OGD (eta=2.0)', 'Adam', 'Adam (2)']
    """
    names, seen = [], Counter(taken)
    for learner in learners:
        twins = [vars(other) for other in learners if other.title == learner.title]
        differing = [
            f"{key}={value}"
            for key, value in vars(learner).items()
            if any(str(twin.get(key, value)) != str(value) for twin in twins)
        ]
        name = f"{learner.title} ({', '.join(differing)})" if differing else learner.title
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
