"""Where a bound comes from: its terms, feature by feature, after chosen rounds."""

from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.theorem import SumOverFeatures
from olviz.theory.regret import Report

NAMED = 8
"""So many features are kept apart. Any others are added up in one more column."""


@dataclass(frozen=True)
class Parts:
    """A bound split by term and feature, with a row for each chosen round. NaN once it diverges."""

    features: Ints
    """Those that add most to the last round's bound, from the largest."""
    terms: dict[str, Floats]
    """By the term's name: (rounds, features), summed over classes."""
    label: int
    """The class whose weight on the first of those features adds most. 0 if there is one score."""
    leading: Floats
    """What that one weight adds to the bound."""
    statistics: dict[str, Floats]
    """That weight's running statistics, such as S, by their names in the theorem."""


@np.errstate(all="ignore")
def bound_parts(report: Report, rounds: Ints) -> Parts | None:
    """Split the report's bound after each of `rounds`, which must ascend.

    The result is None if there is no bound, or if it is not a sum over features.
    """
    theorem, stream = report.theorem, report.trace.stream
    if report.bound is None or not isinstance(theorem, SumOverFeatures):
        return None
    last = np.sum(list(theorem.terms(report.comparator).values()), axis=0).reshape(stream.d, -1)
    order = np.argsort(-last.sum(axis=1), kind="stable")
    i, k = int(order[0]), int(last[order[0]].argmax())
    edges = np.arange(min(stream.d, NAMED + 1))
    u = report.comparator.reshape(stream.d, -1).T

    terms: dict[str, Floats] = {}
    statistics: dict[str, Floats] = {}
    leading = np.where(rounds <= report.trace.finite_rounds, 0.0, np.nan)
    for chunk in theorem.statistics():
        first, count = int(chunk["t"].flat[0]), len(chunk["t"])
        rows = slice(*np.searchsorted(rounds, [first, first + count]))
        if rows.start == rows.stop and terms:
            continue
        seen = {name: values[rounds[rows] - first] for name, values in chunk.items()}
        shape = (len(seen["t"]), *u.shape)
        for name, term in theorem.summands(u, seen).items():
            full = np.broadcast_to(term, shape)
            kept = terms.setdefault(name, np.full((len(rounds), len(edges)), np.nan))
            kept[rows] = np.add.reduceat(full.sum(axis=1)[:, order], edges, axis=1)
            leading[rows] += full[:, k, i]
        for name, values in seen.items():
            kept = statistics.setdefault(name, np.full(len(rounds), np.nan))
            kept[rows] = np.broadcast_to(values, shape)[:, k, i]
    return Parts(order[:NAMED], terms, k, leading, statistics)
