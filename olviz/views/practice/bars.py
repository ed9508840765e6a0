"""A figure of a problem's quantities as bars. Each appears once it has been worked out."""

from collections.abc import Sequence
from dataclasses import dataclass

from olviz.kit.drawing.style import BLUE, FAINT, INK, MUTED
from olviz.player.marks import Labels, Mark, Segments
from olviz.player.markup import number
from olviz.player.scene import Scale, Sketch
from olviz.views.practice.attempt import Attempt

_THICKNESS = 22


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    step: str = ""
    """The step that finds the value. Empty if it is given."""
    before: float | None = None
    """The given value that it replaces."""
    text: str = ""
    """What to write at its end, if not the value."""


def found(attempt: Attempt, label: str, step: str, before: float | None = None) -> Bar:
    """The bar of a step's answer."""
    return Bar(label, attempt.number(step), step, before)


def bars(attempt: Attempt, title: str, rows: Sequence[Bar]) -> Sketch:
    """The axis has no numbers, since its length would give the answers away."""
    ends = [0.0, *(row.value for row in rows), *(row.before or 0.0 for row in rows)]
    low, span = min(ends), max(ends) - min(ends) or 1.0
    marks: list[Mark] = [Segments(x=0, y=0.5, x2=0, y2=0.5 - len(rows), color=MUTED, width=1)]
    for n, row in enumerate(rows):
        marks += _bar(attempt, row, -n)
    return Sketch(
        title=title,
        x=Scale(low - 0.03 * span, low + 1.5 * span, ticks=[]),
        y=Scale(0.5 - len(rows), 0.5, ticks=[(-n, row.label) for n, row in enumerate(rows)]),
        marks=marks,
    )


def _bar(attempt: Attempt, row: Bar, y: float) -> list[Mark]:
    def line(end: float, color: str, width: float = _THICKNESS) -> Mark:
        return Segments(x=0, y=y, x2=end, y2=y, color=color, width=width)

    def label(text: str, end: float, color: str) -> Mark:
        x = max(end, row.before or 0, 0)
        return Labels(x=x, y=y, text=[text], color=color, anchor="start", dx=10)

    text = row.text or number(row.value, 4)
    if not row.step:
        return [line(row.value, FAINT), label(text, row.value, INK)]
    old = [] if row.before is None else [line(row.before, FAINT, 1.6 * _THICKNESS)]
    was = "" if row.before is None else f"{number(row.before, 4)} → "
    new = attempt.after(row.step, line(row.value, BLUE), label(was + text, row.value, BLUE))
    return [*old, *(new or [label(f"{was}?", 0, INK if attempt.is_at(row.step) else MUTED)])]
