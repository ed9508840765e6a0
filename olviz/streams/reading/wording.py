"""The wording of notes and errors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from olviz.errors import InputError


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:59] + "…")


def quoted_list(texts: Sequence[str], most: int = 8) -> str:
    """
    >>> quoted_list(["a", "b", "c"], most=2)
    "'a', 'b' and 1 more"
    """
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + rest


@contextmanager
def beside_errors(notes: Sequence[str]) -> Iterator[None]:
    """Add the first of these notes, as they stand by then, to any InputError in the block."""
    try:
        yield
    except InputError as error:
        if new := [note for note in notes[:8] if note not in str(error)]:
            error.args = (f"{error}\nHow it was read: {' '.join(new)}",)
        raise
