"""Saying beside an error how far reading had come."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from olviz.errors import InputError

_MOST_NOTES = 8


@contextmanager
def beside_errors(notes: Sequence[str]) -> Iterator[None]:
    """Add these notes, as they stand by then, to the message of any InputError in the block."""
    try:
        yield
    except InputError as error:
        if new := [note for note in notes[:_MOST_NOTES] if note not in str(error)]:
            error.args = (f"{error}\nHow it was read: {' '.join(new)}",)
        raise
