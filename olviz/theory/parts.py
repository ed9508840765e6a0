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
    groups = np.arange(min(stream.d, NAMED + 1))  # the last takes all the remaining features
    u = report.comparator.reshape(stream.d, -1).T

    terms: dict[str, Floats] = {}
    for chunk in theorem.statistics():
        first, count = int(chunk["t"].flat[0]), len(chunk["t"])
        rows = slice(*np.searchsorted(rounds, [first, first + count]))
        if rows.start == rows.stop and terms:
            continue
        seen = {name: values[rounds[rows] - first] for name, values in chunk.items()}
        for name, term in theorem.summands(u, seen).items():
            by_feature = np.broadcast_to(term, (len(seen["t"]), *u.shape)).sum(axis=1)
            kept = terms.setdefault(name, np.full((len(rounds), len(groups)), np.nan))
            kept[rows] = np.add.reduceat(by_feature[:, order], groups, axis=1)
    return Parts(order[:NAMED], terms)
