"""A stream that is short enough to stand in its link: an example from a blackboard."""

import re
import reprlib

import numpy as np

from olviz.errors import InputError
from olviz.parameters import Ambiguous, Numbers, Words
from olviz.streams.stream import Stream

EXAMPLE = "3,1,10;1,1,1;2,1,2"
_ROUND = Numbers(label="a round's features and then its target", most=100)
_HEADER = re.compile(r"\s*[^\W\d][^\t,;]*([\t,;]\s*[^\W\d][^\t,;]*)*")
"""A row of names, each of which starts with a letter."""


class Lines(Words):
    """Text that is typed in a box of several lines. A one-line box would merge pasted lines."""


def typed_stream(rows: str) -> Stream:
    """The stream that some typed rounds make. Each has its features and then its target.

    A row of names may come first, as it does in cells that are pasted from a spreadsheet.

    >>> typed_stream("3,1,10; 1,1,1").y.tolist()
    [10.0, 1.0]
    """
    rounds = _rounds(rows)
    names = _names(rounds.pop(0)) if len(rounds) > 1 and _HEADER.fullmatch(rounds[0]) else []
    try:
        table = [_ROUND.parse(f"Round {t}", text) for t, text in enumerate(rounds, 1)]
    except Ambiguous as error:
        raise InputError(f"{error} Write the round in one of those ways.") from error
    widths = set(map(len, [names, *table] if names else table))
    if len(widths) != 1 or min(widths) < 2:
        raise InputError(
            f"{reprlib.repr(rows)} is not a stream. Give each round the same number of features "
            f"and then its target, with a semicolon between rounds: {EXAMPLE}"
        )
    values = np.array(table)
    if not names:
        return Stream(values[:, :-1], values[:, -1])
    return Stream(values[:, :-1], values[:, -1], feature_names=names[:-1], target_name=names[-1])


def _names(header: str) -> list[str]:
    names = re.split(r"[\t,;]", header)
    return [name.strip() for name in names] if len(names) > 1 else header.split()


def _rounds(rows: str) -> list[str]:
    """Each round's text. Lines, semicolons or brackets set the rounds apart."""
    rows = re.sub(r"[)\]]\s*,?\s*[(\[]", "\n", rows.strip())
    rows = re.sub(r"[()\[\]]", "", rows)
    rounds = [line.strip(" ;") for line in rows.splitlines() if line.strip(" \t;")]
    if len(rounds) == 1 or all(re.search(r"[,\s]", part) for part in ";".join(rounds).split(";")):
        rounds = [part for line in rounds for part in line.split(";") if part.strip()]
    if len(rounds) == 1:
        # A stored link may hold lines that were pasted into a one-line box, with spaces between.
        pasted = re.split(r"(?<![,\s]) +(?![,\s])", rounds[0].strip())
        if all(re.search(r"[,\t]", part) for part in pasted):
            return pasted
    return rounds
