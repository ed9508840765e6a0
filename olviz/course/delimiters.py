r"""Finding the formulas in Markdown, before Markdown's own rules can take them apart.

A formula may hold a table's |, or a line that begins with + as a list's item does. So each is cut
out first, as Jupyter does it. So is whatever was written for another tool and is not to be shown.

>>> [one.latex for one in formulas_in(r"For $5 or $6: $a$, \(b\) and $$c$$, but not `$d$`.")]
['a', 'b', 'c']
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from dataclasses import dataclass

from olviz.errors import InputError

_IN_PARAGRAPH = r"(?:(?!\n[ \t>]*\n|```).)"
_NO_FENCE = r"(?:(?!```).)"
_PATTERN = re.compile(
    rf"""
      \$` (?P<github> [^`]+ ) `\$
    | \$\$ (?P<double> [ \t]*\n {_NO_FENCE}+? | {_IN_PARAGRAPH}+? ) \$\$
    | \$ (?P<single> (?: \\(?:text\w*|mbox)\{{[^{{}}]*\}} | \\. | (?![$`]){_IN_PARAGRAPH} )++ ) \$
    | (?P<slashes> \\\\? ) (?: \( (?P<round> {_IN_PARAGRAPH}+? ) (?P=slashes) \)
                             | \[ (?P<square> {_IN_PARAGRAPH}+? ) (?P=slashes) \] )
    | (?P<environment> \\begin\{{ (?P<name> \w+\*? ) \}} {_NO_FENCE}*? \\end\{{ (?P=name) \}} )
    | (?P<reference> \\eqref\{{ [^{{}}]+ \}} )
    | \{{%\ *math\ *%\}} (?P<jekyll> (?: (?!\{{%) . )+ ) \{{%\ *endmath\ *%\}}
    | \{{%\ *m\ *%\}} (?P<jekyll_inline> (?: (?!\{{%) . )+ ) \{{%\ *em\ *%\}}
    | (?P<hidden> <!--.*?-->
        # Liquid's comments, tags and addresses, and kramdown's attributes
        | \{{%-?\ *comment\b .*? endcomment\ *-?%\}}
        | \{{% (?!\ *comment) (?: \{{%\ *e?m\ *%\}} | {_IN_PARAGRAPH} )*? %\}}
        | \{{\{{\ *site\.\w+\ *\}}\}} | \{{: [^{{}}\n]* \}}
        # Sphinx's roles: one that only labels, and the name of one that refers to a label
        | :(?:label|eqlabel|width|height):`[^`\n]*` | :(?:numref|eqref|ref|cite[pt]?):(?=`) )
    | (?P<unclosed> \\\\?[(\[] | \\begin\{{ | \{{% | <!-- )
    # What holds no formula: an escaped sign, code, and an address.
    | \\. | (?P<ticks> `{{1,9}}+ ) (?:(?!\n[ \t]*\n).)+? (?<!`) (?P=ticks) (?!`) | `+
    | \]\( [^\s(){{]* \) | https?://[^\s<>)]+
    """,
    re.VERBOSE | re.DOTALL,
)
_MOST_UNCLOSED = 100
"""Each costs a search through the rest of the text."""
_KINDS = [name for name in _PATTERN.groupindex if name not in ("slashes", "name", "ticks")]
_MARGIN = re.compile(r"[ \t>]{0,80}")
_NEEDS_A_LINE = re.compile(r"\\tag|\\begin\{(align|equation|gather|multline|eqnarray)\*?\}|^ *\n")


@dataclass(frozen=True)
class Formula:
    start: int
    line: int
    """Where it begins in the text. Both count from 0."""
    written: str
    """As the text has it, with its delimiters."""
    latex: str
    """Empty for what is cut out like a formula and shows nothing, such as a comment."""
    displayed: bool

    @property
    def end(self) -> int:
        return self.start + len(self.written)


def formulas_in(text: str, code_lines: Container[int] = ()) -> Iterator[Formula]:
    """The formulas in order. None begins on one of `code_lines`, which count from 0."""
    starts = [0, *(newline.end() for newline in re.finditer("\n", text)), len(text)]
    position = unclosed = 0
    while match := _PATTERN.search(text, position):
        line = bisect_right(starts, match.start()) - 1
        kind = next((name for name in _KINDS if match[name]), "")
        position = match.end()
        if line in code_lines:
            position = starts[line + 1]
        elif kind == "unclosed":
            unclosed += 1
            if unclosed > _MOST_UNCLOSED:
                raise InputError(f"Over {_MOST_UNCLOSED} formulas or comments are never closed.")
        elif kind and (formula := _formula(text, match, kind, line, starts[line])):
            yield formula
        elif kind:
            position = match.start() + 1


def _formula(text: str, match: re.Match[str], kind: str, line: int, begins: int) -> Formula | None:
    """None for prices, and for Markdown's own way to write [1]. The line `begins` at that place."""
    (start, end), body = match.span(), match[kind]
    margin = _MARGIN.search(text, begins, start)
    assert margin is not None
    after = text[end : end + 80].partition("\n")[0]
    alone = margin.end() == start and not after.strip(" \t.,")
    if kind == "single" and _is_prose(text[max(start - 2, begins) : start], body, after):
        return None
    if kind == "square" and not alone and not re.search(r"[\\^_=<>+]", body):
        return None
    latex = re.sub(rf"\n(?:[ \t]*>){{0,{margin[0].count('>')}}}", "\n", body)  # in a quotation
    displayed = kind in ("square", "environment", "jekyll")
    if kind == "double":
        displayed = alone or bool(_NEEDS_A_LINE.search(latex))
    latex = "" if kind == "hidden" else latex.strip()
    return Formula(start, line, text[start:end], latex, displayed)


def _is_prose(before: str, between: str, after: str) -> bool:
    """Whether two dollar signs are only that, as in “$5-$10”, “5 $ or 6 $” and “$5 for $x$”."""
    if not between.strip() or re.search(r"\| *\n *\|", between):  # two rows of a table
        return True
    if between[0].isdigit() and after[:1].isdigit():
        return True
    opens_loosely, closes_loosely = between[0] in " \n,.;:)", between[-1] in " \n("
    if closes_loosely and not opens_loosely and re.match(r"[\w\\]", after):
        return True  # the second sign opens a formula
    amount = re.match(r" ?\d", between) or re.search(r"\d ?$", before)
    doubtful = opens_loosely != closes_loosely or (amount and opens_loosely)
    words = re.search(r"[^\W\d]{2}| \| ", between) and not re.search(r"[\\^_=]", between)
    return bool(doubtful and words)
