"""An exercise's texts as the player's markup.

On a site, problems are made in the browser, which has no Markdown library. So the texts keep to
paragraphs, **bold**, tables and the plain LaTeX that `player/typeset.py` can set.
"""

import re
from functools import lru_cache

from olviz.player.markup import escape, paragraph, table
from olviz.player.typeset import tex

_LONGEST_UNBROKEN = 28
"""A formula with more characters may break at a sign or a comma, to fit a narrow screen."""
_BREAKS = re.compile(r"(?= [=+-] | \\approx )|(?<=, )")


@lru_cache(maxsize=512)
def markup(text: str) -> str:
    """Set a question, a rule, a prompt, a hint or a worked step.

    >>> markup("It is **accepted**.")
    '<p>It is <strong>accepted</strong>.</p>'
    """
    blocks = text.split("\n\n")
    return "".join(_table(b) if b.startswith("|") else paragraph(_words(b)) for b in blocks)


def _table(block: str) -> str:
    header, _, *rows = ([*map(_words, row.strip("|").split("|"))] for row in block.splitlines())
    return table(header, rows)


def _words(text: str) -> str:
    """A comma or a full stop goes into the formula before it, so that it never begins a line."""
    pieces = text.split("$")
    for n in range(1, len(pieces), 2):
        if pieces[n + 1].startswith((",", ".")):
            pieces[n] += rf"\text{{{pieces[n + 1][0]}}}"
            pieces[n + 1] = pieces[n + 1][1:]
    pieces[::2] = (re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", escape(p)) for p in pieces[::2])
    pieces[1::2] = map(_formula, pieces[1::2])
    return "".join(pieces)


def _formula(latex: str) -> str:
    """A browser never breaks one <math> element, so a long formula is set as several."""
    if len(latex) <= _LONGEST_UNBROKEN:
        return tex(latex)
    parts: list[str] = []
    for piece in _BREAKS.split(latex):
        if parts and (len(parts[-1]) < 3 or parts[-1].count("{") > parts[-1].count("}")):
            parts[-1] += piece
        else:
            # The empty group keeps the room before a sign.
            parts.append(f"{{}}{piece}" if piece.startswith(" ") else piece)
    return "".join(map(tex, parts))
