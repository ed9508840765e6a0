"""Numbers, tables and pseudocode as plain text, for reports."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from olviz.parameters import spell_number
from olviz.printed.slips import Slip
from olviz.streams.stream import Stream
from olviz.wording import listed

WIDTH, MOST_ROWS = 88, 10
_LATEX = {
    r"\hat y": "ŷ", r"\hat ": "hat ", r"\gets": "←", r"\cdot": "·", r"\times": "×", r"\ge": "≥",
    r"\le": "≤", r"\ne": "≠", r"\in": "in", r"\ell": "ℓ", r"\sqrt": "√", r"\sum": "Σ",
    r"\beta": "β", r"\epsilon": "ε", r"\eta": "η", r"\theta": "θ", r"\kappa": "κ", r"\sigma": "σ",
    r"\tau": "τ", r"\Delta": "Δ", r"\|": "‖", r"\, ": "", "^2": "²", "-": "−", "$": "",
    r"\{": "{", r"\}": "}",
}  # fmt: skip


def number(value: ArrayLike, digits: int = 4) -> str:
    """A number, or a list of them.

    >>> number([1 / 3, -0.0]), number(2e6)
    ('[0.3333, 0]', '2e6')
    """
    array = np.asarray(value, dtype=float)
    if array.ndim:
        return f"[{', '.join(number(entry, digits) for entry in array)}]"
    rounded = float(f"{array:.{digits}g}") + 0.0
    if 1e6 <= abs(rounded) < np.inf:
        return np.format_float_scientific(rounded, trim="-", exp_digits=1).replace("+", "")
    return spell_number(rounded)


def told_apart(first: ArrayLike, second: ArrayLike) -> tuple[str, str]:
    """Two values, with enough digits to show that they differ."""
    digits = next((n for n in range(4, 17) if number(first, n - 1) != number(second, n - 1)), 4)
    return number(first, digits), number(second, digits)


def settings(named: Mapping[str, Any]) -> str:
    """For example "C = 1 and epsilon = 0.5"."""
    return listed(
        f"{name} = {number(value, 12) if isinstance(value, float) else repr(value)}"
        for name, value in named.items()
    )


def values(label: str, named: Mapping[str, ArrayLike]) -> str:
    """Indented lines such as "updates to   G = [0.5], S2 = [0.25]"."""
    lines = [f"    {label:15}"]
    for n, (name, value) in enumerate(named.items(), start=1):
        entry = f" {name} = {number(value)}{',' if n < len(named) else ''}"
        if n > 1 and len(lines[-1] + entry) > WIDTH:
            lines.append(" " * 19)
        lines[-1] += entry
    return "\n".join(lines)


def either(slips: Iterable[Slip]) -> str:
    """The sentences of slips that cannot be told apart."""
    first, *others = (slip.sentence for slip in slips)
    return " Or: ".join([first, *others])


def table(stream: Stream, columns: Mapping[str, Sequence[str]]) -> str:
    """A stream with more columns beside it. A long one shows its first and last rounds."""
    rows = [["round", "x", "y", *columns]]
    for n, (x, y) in enumerate(zip(stream.X, stream.y, strict=True)):
        rows.append([str(n + 1), number(x), number(y), *(cells[n] for cells in columns.values())])
    if stream.T > MOST_ROWS:
        rows[1 + MOST_ROWS // 2 : -MOST_ROWS // 2] = [["…"] + [""] * (len(rows[0]) - 1)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(("    " + "   ".join(map(str.ljust, row, widths))).rstrip() for row in rows)


def cited(pseudocode: Sequence[str], lines: Sequence[int]) -> str:
    """Some lines of pseudocode, by their numbers from 1."""
    noun = "lines" if len(lines) > 1 else "line"
    heading = f"See {noun} {listed(map(str, lines))} of the pseudocode:"
    return "\n".join([heading, *(f"    {n}  {plain(pseudocode[n - 1])}" for n in lines)])


def plain(latex: str) -> str:
    r"""A line of a built-in rule's pseudocode without its LaTeX.

    >>> plain(r"    $r = \sqrt{S^2 + M^2}$; $\theta = G/r$")
    'r = √(S² + M²); θ = G/r'
    """
    text = re.sub(r"\\(?:operatorname|text)\{(\w+)\}|\\(max|min)", r"\1\2", latex.strip())
    text = re.sub(r"(?<!\\)\}", ")", re.sub(r"(?<!\\)\{", "(", text))
    for command, sign in _LATEX.items():
        text = text.replace(command, sign)
    return text
