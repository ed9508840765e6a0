"""Markup: HTML with slots for the current frame's numbers. `typeset.py` adds mathematics.

«loss»         the column's value, to 3 significant digits; a list is written out with commas
«loss:6»       to 6 digits                «w[0]»        one entry of a list
«at:int»       a whole number             «share:%»     a percentage
«g:()»         in brackets if negative    «case:cases»  entry number `case` of words["cases"]
«side=1:set»   the positions, from 1, at which a condition holds: {2, 5}
«s:@digits»    to as many digits as the column "digits" says
"""

import html
import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal


def escape(text: str) -> str:
    """Make any text safe in markup: it can open neither a tag nor a slot."""
    return html.escape(text).replace("«", "&laquo;")


def number(value: float, digits: int = 3) -> str:
    """Write a number as a slot would. Its shortest decimal is rounded, with a tie away from 0.

    >>> [number(x) for x in (0.12345, -2.0, 123456.7, 1.5e-7, 1e250)]
    ['0.123', '−2', '123,457', '1.5e−7', '1e250']
    >>> [number(x) for x in (0.3125, 1.005, -1234.5)]
    ['0.313', '1.01', '−1,235']
    """
    if not math.isfinite(value):
        return "–" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    decimal = Decimal(repr(float(value)))
    last = decimal.adjusted() + 1 - digits  # the power of ten of the last digit to keep
    exponent = _rounded(decimal, last).adjusted()
    if -4 <= exponent < 7:
        text = _trimmed(f"{_rounded(decimal, min(last, 0)):,f}")
    else:
        text = f"{_trimmed(f'{_rounded(decimal, last).scaleb(-exponent):f}')}e{exponent}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    """A share in whole percent, where the slot «share:%» would take too much room.

    >>> percent(0.125), percent(0.004)
    ('13%', '0%')
    """
    return f"{_rounded(Decimal(repr(float(100 * share))), 0)}%"


def _rounded(decimal: Decimal, power: int) -> Decimal:
    return decimal.quantize(Decimal(1).scaleb(power), ROUND_HALF_UP)


def _trimmed(decimal: str) -> str:
    return decimal.rstrip("0").rstrip(".") if "." in decimal else decimal


def when(condition: str, content: str) -> str:
    """Show `content` only in frames where the condition holds.

    A condition is "skipped" (not 0 or NaN), "case=1|2" (one of these), either of them after a "!"
    (not), or several joined by "&".
    """
    return f'<span data-when="{condition}">{content}</span>'


def outcome(content: str) -> str:
    """Mark what guess-first mode must hide until the next click."""
    return f'<span class="ol-outcome">{content}</span>'


def tint(content: str, color: str) -> str:
    """Bold words in the colour of the thing that they name."""
    return f'<b style="color:{color}">{content}</b>'


def link(label: str, target: str) -> str:
    """A link to a page of olviz, such as "/nnpa?C=1". The host knows where that is."""
    return f'<a data-link="{escape(target)}">{label}</a>'


def paragraph(content: str) -> str:
    return f"<p>{content}</p>"


def aside(content: str) -> str:
    """A paragraph in smaller, quieter type."""
    return f'<p class="ol-aside">{content}</p>'


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of markup. The first cell of each row names it."""
    head = "".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in header)
    body = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
        for name, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def button(
    label: str, action: str, value: str = "", *, pressed: bool | None = None, key: str = ""
) -> str:
    """A button that sends the page an event. With `pressed`, it is one of a set of tabs.

    `key` is a key that presses it, as the browser names it: "z", "ArrowUp".
    """
    state = "" if pressed is None else f' aria-pressed="{str(pressed).lower()}"'
    state += f' aria-keyshortcuts="{key}"' if key else ""
    return (
        f'<button type="button" data-action="{action}" value="{escape(value)}"{state}>'
        f"{label}</button>"
    )


def keyed(label: str, action: str, value: str, key: str, *, pressed: bool | None = None) -> str:
    """A button that shows the key which presses it."""
    sign = {"ArrowUp": "↑", "ArrowDown": "↓"}.get(key, key.upper())
    hint = f'<kbd aria-hidden="true">{sign}</kbd>'
    return button(f"{label} {hint}", action, value, pressed=pressed, key=key)


def entry(label: str, action: str, value: str = "") -> str:
    """A box to type in. Enter sends the page an event with the text as its value."""
    return f'<label>{label} <input data-action="{action}" value="{escape(value)}" size="8"></label>'


def toolbar(*items: str) -> str:
    """Buttons and entries in a line."""
    return f'<div class="ol-toolbar">{"".join(items)}</div>'
