"""Reading a student's typed answer. Each reader gives None, or no readings, for other text."""

import math
import re
import unicodedata
from collections.abc import Sequence

_DECIMAL = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_THOUSANDS = r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"
_SIGNS = str.maketrans("−–\N{FRACTION SLASH}", "--/")


def _tidied(text: str) -> str:
    """Lower case and ordinary signs, without the = or ' that a spreadsheet's user puts first."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(_SIGNS).strip().lstrip("'= ")
    return re.sub(r"\s*/\s*", "/", re.sub(r"-\s+", "-", text))


def read_number(text: str) -> list[float]:
    """Each number that the text can mean. Only a comma before three digits gives two.

    >>> [read_number(text) for text in ("0.25", ".25", "1/4", "0,25", "25%", "1,250", "x")]
    [[0.25], [0.25], [0.25], [0.25], [0.25], [1250.0, 1.25], []]
    """
    text, readings = _tidied(text), []
    if re.fullmatch(_THOUSANDS, text):
        readings.append(float(text.replace(",", "")))
    if match := re.fullmatch(rf"({_DECIMAL})(?:/({_DECIMAL})| ?(%))?", text):
        above, below = match[1], match[2] or ("100" if match[3] else "1")
        if divisor := float(below.replace(",", ".")):
            readings.append(float(above.replace(",", ".")) / divisor)
    return [value for value in readings if math.isfinite(value)]


def read_vector(text: str, length: int) -> tuple[float, ...] | None:
    """So many numbers. A bare comma separates them only if nothing else does.

    An entry such as 1,125 is in thousands, unless semicolons show that commas are decimal.

    >>> {read_vector(text, 2) for text in ("(0.5, 2)", "1/2 2", "0,5; 2", "[.5,2]")}
    {(0.5, 2.0)}
    """
    inner = _tidied(text).strip("()[] ")
    for separator in (r"\s*;\s*|\s*,\s+|\s+,?", r"\s*,\s*"):
        entries = [read_number(entry) for entry in re.split(separator, inner)]
        if len(entries) == length and all(entries):
            return tuple(readings[-1 if ";" in inner else 0] for readings in entries)
    return None


def read_indices(text: str) -> tuple[int, ...] | None:
    """A set of whole numbers, in rising order.

    >>> [read_indices(text) for text in ("{3, 1}", "1 3", "none", "{}", "")]
    [(1, 3), (1, 3), (), (), None]
    """
    text = _tidied(text)
    inner = text.strip("{}()[] ")
    if text and inner in ("", "∅", "ø", "-", "none", "empty"):
        return ()
    # A spreadsheet that has read 1,3 as a number may save it as 1.3.
    entries = re.split(r"[\s,;]+|(?<=^\d)\.", inner.rstrip(",;"))
    if all(re.fullmatch(r"\d{1,4}", entry) for entry in entries):
        return tuple(sorted(set(map(int, entries))))
    return None


def read_choice(text: str, options: Sequence[str]) -> str | None:
    """The one option that has a word beginning with the text.

    >>> [read_choice(text, ("too low", "too high")) for text in ("Too-Low", "high", "too")]
    ['too low', 'too high', None]
    """
    words = " ".join(re.findall(r"[^\W_]+", _tidied(text)))
    found = [option for option in options if words and f" {words}" in f" {option}"]
    return found[0] if len(found) == 1 else None
