r"""Finding the formulas in Markdown, before Markdown's own rules can take them apart.

A formula may hold a table's |, or a line that begins with + as a list's item does. So each is cut
out first, as Jupyter does it.

>>> [one.latex for one in formulas_in(r"For $5 or $6: $a$, \(b\) and $$c$$, but not `$d$`.")]
['a', 'b', 'c']
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

_IN_PARAGRAPH = r"(?:(?!\n[ \t>]*\n|```).)"
_NO_FENCE = r"(?:(?!```).)"
_PATTERN = re.compile(
    rf"""
      (?P<comment> <!--.*?--> )
    | \$` (?P<github> [^`]+ ) `\$
    | \$\$ (?P<double> [ \t]*\n {_NO_FENCE}+? | {_IN_PARAGRAPH}+? ) \$\$
    | \$ (?P<single> (?: \\(?:text\w*|mbox)\{{[^{{}}]*\}} | \\. | (?![$`]){_IN_PARAGRAPH} )++ ) \$
    | (?P<slashes> \\\\? ) (?: \( (?P<round> {_IN_PARAGRAPH}+? ) (?P=slashes) \)
                             | \[ (?P<square> {_IN_PARAGRAPH}+? ) (?P=slashes) \] )
    | (?P<environment> \\begin\{{ (?P<name> \w+\*? ) \}} {_NO_FENCE}*? \\end\{{ (?P=name) \}} )
    | (?P<reference> \\eqref\{{ [^{{}}]+ \}} )
    | \{{% \s*math\s* %\}} (?P<jekyll> {_NO_FENCE}+? ) \{{% \s*endmath\s* %\}}
    | \{{% \s*m\s* %\}} (?P<jekyll_inline> {_IN_PARAGRAPH}+? ) \{{% \s*em\s* %\}}
    # What holds no formula: an escaped sign, code, and an address.
    | \\. | (?P<ticks> `++ ) (?:(?!\n\s*\n).)+? (?<!`) (?P=ticks) (?!`) | `+
    | \]\( [^\s()]* \) | https?://[^\s<>)]+
    """,
    re.VERBOSE | re.DOTALL,
)
_BODIES = [name for name in _PATTERN.groupindex if name not in ("slashes", "name", "ticks")]
_NEEDS_A_LINE = re.compile(r"\\tag|\\begin\{(align|equation|gather|multline|eqnarray)\*?\}|^ *\n")


@dataclass(frozen=True)
class Formula:
    start: int
    end: int
    """Where it is in the text, with its delimiters."""
    latex: str
    """Empty for an HTML comment, which is cut out like a formula and shows nothing."""
    displayed: bool


def formulas_in(text: str, code_lines: Container[int] = ()) -> Iterator[Formula]:
    """The formulas in order. None begins on one of `code_lines`, which count from 0."""
    position = 0
    while match := _PATTERN.search(text, position):
        kind = next((name for name in _BODIES if match[name]), "")
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        after = text[match.end() : match.end() + 80].partition("\n")[0]
        alone = not before.strip(" \t>") and not after.strip(" \t.,")
        if text.count("\n", 0, match.start()) in code_lines:
            position = match.start() + 1
        elif not kind:
            position = match.end()
        elif (kind == "single" and _is_prose(before[-2:], match[kind], after)) or (
            kind == "square" and not alone and re.fullmatch(r"[^\\^_=<>+]*", match[kind])
        ):  # prices, or Markdown's own way to write [1]
            position = match.start() + 1
        else:
            quotes = re.findall(r"^[ \t>]*", before)[0].count(">")
            latex = re.sub(rf"\n(?:[ \t]*>){{0,{quotes}}}", "\n", match[kind])
            displayed = kind in ("square", "environment", "jekyll") or (
                kind == "double" and (alone or bool(_NEEDS_A_LINE.search(latex)))
            )
            yield Formula(*match.span(), "" if kind == "comment" else latex.strip(), displayed)
            position = match.end()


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
