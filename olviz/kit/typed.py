"""A stream that is short enough to stand in its link: an example from a blackboard."""

import re
import reprlib

import numpy as np

from olviz.errors import InputError
from olviz.parameters import Ambiguous, Numbers, Words
from olviz.streams.stream import Stream

EXAMPLE = "3,1,10;1,1,1;2,1,2"
_ROUND = Numbers(label="a round's features and then its target", most=100)


class Lines(Words):
    """Text that is typed in a box of several lines. A one-line box would merge pasted lines."""


def typed_stream(rows: str) -> Stream:
    """The stream that some typed rounds make. Each has its features and then its target.

    >>> typed_stream("3,1,10; 1,1,1").y.tolist()
    [10.0, 1.0]
    """
    try:
        table = [_ROUND.parse(f"Round {t}", text) for t, text in enumerate(_rounds(rows), 1)]
    except Ambiguous as error:
        raise InputError(f"{error} Write the round in one of those ways.") from error
    if len(set(map(len, table))) != 1 or len(table[0]) < 2:
        raise InputError(
            f"{reprlib.repr(rows)} is not a stream. Give each round the same number of features "
            f"and then its target, with a semicolon between rounds: {EXAMPLE}"
        )
    values = np.array(table)
    return Stream(values[:, :-1], values[:, -1])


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
