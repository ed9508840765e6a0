"""Counts and lists in plain English."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """A count and its noun.

    >>> counted(1, "round"), counted(2000, "round")
    ('1 round', '2,000 rounds')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], word: str = "and") -> str:
    """One or more items, with `word` before the last.

    >>> listed(["a"]), listed(["a", "b", "c"]), listed(["a", "b"], "or")
    ('a', 'a, b and c', 'a or b')
    """
    *others, last = items
    return f"{', '.join(others)} {word} {last}" if others else last
