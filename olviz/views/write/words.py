"""The words of /write. Whatever comes from a student's code is escaped here."""

import re
from itertools import groupby

from olviz.checking.result import Result
from olviz.kit.drawing.style import GREEN, RED
from olviz.player import markup as m
from olviz.printed.assignments import ASSIGNMENTS

CLAIMS = m.paragraph(
    "A rule of your own has no reference, so olviz tests what it claims: a method "
    "<code>bound(self, u, X, g)</code> with one value a round, "
    "<code>scale_invariant = True</code>, or a <code>domain</code> such as "
    "<code>olviz.Ball(1)</code>."
)
_MOST_CHARACTERS = 4_000
"""Of one paragraph. An error's message can be of any length."""


def invitation(assignment: str, written_in: str) -> str:
    """The headline before there is any code."""
    task = ASSIGNMENTS.get(assignment)
    rule = task.title.replace("The ", "the ") if task else "a rule of your own"
    mine = task.printed.__name__ if task else "Mine"
    mine += "" if assignment == "pivots" else "()"
    call = f'olviz.show("write", assignment="{assignment}", learners={mine})'
    command = "olviz --learner mine.py"
    then, how = {
        "editor": ("press Run", "Your code runs and is kept in this browser only."),
        "file": ("olviz checks it each time you save", f"Then start <code>{command}</code>."),
        "notebook": ("give it to olviz.show", f"Then run <code>{m.escape(call)}</code>."),
    }[written_in]
    fill_in = "Replace each <code>raise</code> in the starter with your lines."
    return f"Write <b>{rule}</b> in Python, and {then}.{_smaller(f'{fill_in} {how}')}"


def verdict(result: Result) -> str:
    """The summary's first sentence, and the rest of it in smaller type."""
    summary = with_minus_signs(_shortened(result.summary, 400))
    first, *rest = re.split(r"(?<=\.) (?=[A-Z])", summary, maxsplit=1)
    sign = m.tint("Passed.", GREEN) if result.passed else m.tint("Not yet.", RED)
    return f"{sign} {m.escape(first)}{_smaller(m.escape(rest[0])) if rest else ''}"


def _smaller(markup: str) -> str:
    return f'<div style="font-size:0.75em">{markup}</div>'


def report(result: Result) -> str:
    """The result's paragraphs, in which indented lines are tables or code."""
    parts = []
    for paragraph in result.paragraphs:
        lines = _shortened(paragraph, _MOST_CHARACTERS).splitlines()
        for indented, group in groupby(lines, key=lambda line: line.startswith("    ")):
            if indented:
                text = m.escape("\n".join(line[4:] for line in group))
                parts.append(f'<pre class="ol-source-code" tabindex="0"><span>{text}</span></pre>')
            else:
                parts.append(m.paragraph(m.escape(" ".join(group))))
    return "".join(parts)


def listing(text: str, lit: int) -> str:
    """Code with line numbers. A long line wraps, and goes on further in."""
    style = 'style="white-space:pre-wrap;padding-left:17.5ch;text-indent:-17ch"'
    rows = (
        f'<span class="{"ol-lit" if n == lit else ""}" {style}>{n:3}  {m.escape(line)}\n</span>'
        for n, line in enumerate(text.rstrip("\n").split("\n"), 1)
    )
    return f'<pre class="ol-source-code">{"".join(rows)}</pre>'


def with_minus_signs(text: str) -> str:
    """
    >>> with_minus_signs("NN-PA-I has [-1, -2e-7]")
    'NN-PA-I has [−1, −2e−7]'
    """
    return re.sub(r"(?:(?<=[\s\[>])|(?<=\de))-(?=\d|inf)", "−", text)


def _shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
