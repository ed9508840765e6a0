"""R ≈ PQ by online passes, as in the NN-PA paper, and `olviz.complete`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from olviz import limits
from olviz.arrays import Floats, Ints, read_only
from olviz.engine.loop import Entries
from olviz.engine.session import SEED
from olviz.errors import InputError
from olviz.experiments.completion.split import Split, hide, hide_last, relative_error
from olviz.experiments.completion.sweeps import Method, predict, sweep
from olviz.learners.nnpa import NNPA
from olviz.learners.pa import PA
from olviz.parameters import Integer, Number
from olviz.progress import Progress, silent, stop_if_abandoned
from olviz.streams.reading.matrix import matrix_from
from olviz.streams.reading.options import MatrixOptions
from olviz.streams.reading.sources import Values, spelt
from olviz.streams.reading.wording import beside_errors

CORNER = (40, 64)
"""The rows of P and the columns of Q that are kept from every pass, for pictures."""
_BLOCK = 2_000_000
"""The weights that are updated between two chances to stop."""
_RANK = Integer(label="the number of parts", low=1, high=10_000)
_PASSES = Integer(label="over the observed entries", low=1, high=10_000)
_SHARE = Number(label="the share of the known entries to hide", low=0, high=0.99)
_LARGEST_C = 0.01
_CAUTIOUS_PASSES = 4
"""At that C, real ratings are learnt in about so many passes. After that their noise is learnt."""


def _start(
    places: Ints, values: Floats, shape: tuple[int, int], random: np.random.Generator
) -> Floats:
    """A factor whose vectors are within a fifth of √(m/rank), so that PQ starts near the means.

    m is the mean of that row's (or column's) entries and of four more at the overall mean, which
    keep it moderate where little is observed. Where nothing is, the vector is 0.
    """
    length, rank = shape
    counts = np.bincount(places, minlength=length)
    means = (np.bincount(places, values, length) + 4 * values.mean()) / (counts + 4)
    sizes = np.where(counts > 0, np.sqrt(means / rank), 0.0)
    return random.uniform(0.8, 1.2, shape) * sizes[:, None]


class Factors:
    """P and Q while they are learnt. Here Q is transposed, so that q_b is its row b.

    Both are in units of √r, so a step C has no unit: one C suits R and 1000R.
    """

    def __init__(self, split: Split, method: Method, rank: int) -> None:
        height, width = split.matrix.shape
        limits.CELLS.check((height + width) * rank, f"At rank {rank:,}, the pair of factors")
        self.split, self.method, self.rounds = split, method, 0
        random, observed = np.random.default_rng([split.seed, 1]), split.observed
        self.P = _start(observed.own, observed.y, (height, rank), random)
        self.Q = _start(observed.other, observed.y, (width, rank), random)
        self._rounds_of_rows, self._rounds_of_columns = np.zeros(height), np.zeros(width)

    def one_pass(self) -> None:
        """Every observed entry updates its row of P, and then every one its column of Q."""
        self.update_P(self.split.observed)
        self._sweep(self.Q, self.P, self.split.observed.transposed, self._rounds_of_columns)

    def update_P(self, entries: Entries) -> Floats:
        """Update P by these entries, and return each one's prediction from before its update."""
        return self._sweep(self.P, self.Q, entries, self._rounds_of_rows)

    def _sweep(self, W: Floats, X: Floats, entries: Entries, t: Floats) -> Floats:
        predictions, length = np.empty(len(entries.y)), _BLOCK // max(W.shape[1], 10)
        for start in range(0, len(entries.y), length):
            stop_if_abandoned()
            block, first = slice(start, start + length), self.rounds + start + 1
            part = entries.part(block)
            predictions[block] = sweep(self.method, W, X, part, first, self.split.seed, t)
        self.rounds += len(entries.y)
        return predictions

    def error(self, entries: Entries) -> float:
        return relative_error(predict(self.P, self.Q, entries), entries.y)


@dataclass(frozen=True, eq=False)
class History:
    """How the factors looked after each pass. Each array has a row for each pass."""

    zeros_P: Floats
    zeros_Q: Floats
    negatives_Q: Floats
    """Shares of a factor, leaving out the rows or columns in which nothing is observed."""
    P: Floats
    Q: Floats
    """The CORNER of each, with Q transposed."""


@dataclass(frozen=True, eq=False, repr=False)
class Completion:
    """The factors of R ≈ PQ, and the error Σ|r − r̂| / Σ|r| after each pass."""

    P: Floats
    """Of shape (rows, rank)."""
    Q: Floats
    """Of shape (rank, columns)."""
    observed_errors: Floats
    held_out_errors: Floats
    """NaN if nothing above 0 was held out."""
    learner: Method
    """What learnt the factors, with the C that was given or chosen."""
    _split: Split

    @property
    def mean_error(self) -> float:
        """The baseline to beat: the held-out error of guessing the observed entries' mean."""
        return self._split.mean_error

    def after(self, passes: int) -> "Completion":
        """The completion as it stood after this many passes. They are run again, exactly."""
        total = len(self.observed_errors)
        passes = replace(_PASSES, high=total).check("passes", passes)
        return self if passes == total else fit(self._split, self.learner, len(self.Q), passes)[0]

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on how the table was read, and on rows or columns with nothing observed."""
        return self._split.matrix.notes

    @property
    def row_names(self) -> list[str]:
        """In the order of P's rows: as a file or a DataFrame gave them, or else numbers from 1."""
        return self._split.matrix.names(0)

    @property
    def column_names(self) -> list[str]:
        """In the order of Q's columns."""
        return self._split.matrix.names(1)

    def predict(self, rows: ArrayLike, columns: ArrayLike) -> Floats:
        """Entries of PQ, by indices from 0. NaN in a row or a column with nothing observed."""
        matrix = self._split.matrix
        try:
            a, b = np.broadcast_arrays(rows, columns)
            unknown = matrix.empty[0][a] | matrix.empty[1][b]
            return np.where(unknown, np.nan, np.einsum("...k,...k", self.P[a], self.Q.T[b]))
        except (IndexError, ValueError) as error:
            raise InputError(
                f"rows and columns must be matching whole numbers, within {matrix.shape} ({error})."
            ) from error

    def filled(self) -> Floats:
        """The whole matrix: each known entry as it was given, and the others as predicted."""
        matrix = self._split.matrix
        limits.CELLS.check(matrix.shape[0] * matrix.shape[1], "The completed matrix")
        whole: Floats = self.P @ self.Q
        whole[matrix.empty[0]] = whole[:, matrix.empty[1]] = np.nan
        whole[matrix.rows, matrix.columns] = matrix.values
        return whole

    def __repr__(self) -> str:
        return f"<Completion: {len(self.P):,} × {self.Q.shape[1]:,}, rank {len(self.Q):,}>"


@np.errstate(all="ignore")
def choose_C(split: Split, rank: int, passes: int, progress: Progress = silent) -> float:
    """A C for NN-PA-I that suits this matrix, found without the hidden entries.

    How far the factors move goes with C × passes. A trial run at the largest C is measured after
    each pass on a fifth of the observed entries, and the best pass sets that product. It must
    beat a cautious number of passes by two standard errors, as few entries make luck look real.
    """
    trial = hide_last(split.matrix, split.observed, 0.2, split.seed)
    factors = Factors(trial, NNPA(variant="I", C=_LARGEST_C, epsilon=0), rank)
    cautious = min(_CAUTIOUS_PASSES, passes)
    best, best_errors = 0, np.array([np.inf])
    for done in range(1, passes + 1):
        factors.one_pass()
        progress(done / passes, "Choosing C")
        errors = np.abs(predict(factors.P, factors.Q, trial.hidden) - trial.hidden.y)
        if done == cautious:
            cautious_errors = errors
        if errors.sum() < best_errors.sum():
            best, best_errors = done, errors
    gains = cautious_errors - best_errors
    chosen = best if gains.sum() > 2 * np.linalg.norm(gains) else cautious
    return _LARGEST_C * (chosen / passes)


@np.errstate(all="ignore")
def fit(
    split: Split, method: Method, rank: int, passes: int, progress: Progress = silent
) -> tuple[Completion, History]:
    """Learn the factors from the observed entries."""
    factors = Factors(split, method, rank)
    P, Q = factors.P, factors.Q
    rows, columns = (~empty for empty in split.matrix.empty)
    errors, states = [], []
    for done in range(1, passes + 1):
        factors.one_pass()
        progress(done / passes, f"Running {method.label}")
        errors.append((factors.error(split.observed), factors.error(split.hidden)))
        shares = ((P == 0)[rows].mean(), (Q == 0)[columns].mean(), (Q < 0)[columns].mean())
        states.append((*shares, P[: CORNER[0]].copy(), Q[: CORNER[1]].copy()))
    observed, held_out = read_only(np.array(errors)).T
    result = Completion(read_only(P), read_only(Q).T, observed, held_out, method, split)
    return result, History(*(np.array(by_pass) for by_pass in zip(*states, strict=True)))


def complete(
    R: Any,
    learner: NNPA | PA | None = None,
    *,
    rank: int = 30,
    passes: int = 20,
    held_out: float = 0.0,
    seed: int = 0,
    layout: str | None = None,
    user: str | int | None = None,
    item: str | int | None = None,
    rating: str | int | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    missing_values: Values | None = None,
    encoding: str | None = None,
) -> Completion:
    """Fill in a non-negative matrix, by learning R ≈ PQ from its known entries.

    Args:
        R: An array with NaN where it is unknown, a SciPy sparse array of the known entries, a
            DataFrame, or the path of a file.
        learner: An `NNPA` or a `PA`. By default it is NN-PA-I with no tube, and a trial run on the
            observed entries chooses its C, which is at most 0.01.
        rank: The number of columns of P, and of rows of Q.
        passes: How often each observed entry updates its row of P and its column of Q.
        held_out: The share of the known entries to hide from the learner, to measure the error on.
        seed: Chooses the hidden entries, the order of the others, and the factors' start.
        layout: For a table where it is in doubt: "grid", or "list" for one entry in each row.
        user, item, rating: The names or numbers of a list's three columns.
        header, sheet, decimal, separator, missing_values, encoding: As for `read_stream`.

    Returns:
        A `Completion`. `filled()` is the whole matrix, and `P` and `Q` are its factors.
        `held_out_errors` has the error after each pass, to compare with `mean_error`, that of
        guessing the mean. `after(k)` goes back to pass k, and `notes` say how a table was read.

    >>> R = [[1, 2, 3], [2, 4, np.nan], [3, 6, 9]]
    >>> complete(R, NNPA(C=0.1, epsilon=0), rank=1, passes=100).filled().round()[1].tolist()
    [2.0, 4.0, 6.0]
    """
    if not isinstance(learner, NNPA | PA | None):
        raise InputError("learner must be an olviz.NNPA(…) or an olviz.PA(…).")
    rank, passes = _RANK.check("rank", rank), _PASSES.check("passes", passes)
    share, seed = _SHARE.check("held_out", held_out), SEED.check("seed", seed)
    options = spelt(
        layout=layout,
        user=user,
        item=item,
        rating=rating,
        header=header,
        sheet=sheet,
        decimal=decimal,
        separator=separator,
        missing_values=missing_values,
        encoding=encoding,
    )
    matrix = matrix_from(R, MatrixOptions(**options))
    with beside_errors(matrix.remarks):
        split = hide(matrix, share, seed)
        learner = learner or NNPA(variant="I", C=choose_C(split, rank, passes), epsilon=0)
        completion, _ = fit(split, learner, rank, passes)
        if not (np.isfinite(completion.P).all() and np.isfinite(completion.Q).all()):
            raise InputError(
                "The factors grew past the largest float. Use variant 'I' or a smaller C."
            )
    return completion
