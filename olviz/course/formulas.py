r"""An author's LaTeX as MathML, by the library math-core.

math-core refuses what it does not know, so a formula is either right or shown as its source. It has
no build for the browser, so a site's texts are set when the site is built.

>>> Typesetter().set(r"\theta \le C", displayed=False)
'<math><mi>θ</mi><mo>≤</mo><mi>C</mi></math>'
"""

import re
import unicodedata

from math_core import LatexError, LatexToMathML

from olviz.course.respelling import SYNONYMS, respelt
from olviz.errors import InputError

_MOST_CHARACTERS = 5_000
_ACCENTED = re.compile(r'<mover(?= accent="true"><mi>(\w)</mi><mo[^>]*>([ˆ˜])</mo>)')
_COMBINING = {"ˆ": "\N{COMBINING CIRCUMFLEX ACCENT}", "˜": "\N{COMBINING TILDE}"}
_BOLD_MACROS = (
    r"\let\olvizbold\boldsymbol"
    "\\def\\boldsymbol#1{{\\text{\ufdd2}\\olvizbold{#1}\\text{\ufdd3}}}"
    r"\let\bm\boldsymbol \let\pmb\boldsymbol"
)
"""They mark where bold begins and ends, with two characters that Unicode keeps for such use."""
_BOLD = re.compile("<mtext>\ufdd2</mtext>([^\ufdd2\ufdd3]*)<mtext>\ufdd3</mtext>")
_LABEL = re.compile(r' id="([^"]*)"><mtext>([^<]*)</mtext>')
_REFERENCE = re.compile(r'<a href="#([^"]*)">[^<]*</a>')


class Typesetter:
    r"""It sets the formulas of one file in order, and keeps their macros and equations' numbers.

    \epsilon is set as the pages set it, ε, unless the file's `text` uses \varepsilon too.
    """

    def __init__(self, text: str = "") -> None:
        epsilon = {} if r"\varepsilon" in text else {"epsilon": r"\varepsilon"}
        self._converter = LatexToMathML(
            macros=SYNONYMS | epsilon,
            global_group=True,
            allow_unreliable_rendering=True,  # \widetilde
            fancy_error=False,
        )
        self._converter.convert_with_global_state(_BOLD_MACROS, displaystyle=False)
        self._numbers: dict[str, str] = {}

    def set(self, latex: str, *, displayed: bool) -> str:
        """The formula's MathML, or an `InputError` that says why it cannot be set."""
        if len(latex) > _MOST_CHARACTERS:
            raise InputError(f"A formula can have at most {_MOST_CHARACTERS:,} characters.")
        try:
            mathml = self._converter.convert_with_global_state(
                respelt(latex), displaystyle=displayed
            )
        except LatexError as error:
            reason, start = re.sub(r"^\d+: ", "", str(error)), " ".join(latex.split())[:60]
            raise InputError(f"The formula “{start}” cannot be set. {reason}") from error
        self._numbers |= _LABEL.findall(mathml)
        while _BOLD.search(mathml):
            mathml = _BOLD.sub(_all_bold, mathml)
        mathml = _ACCENTED.sub(_named_for_glossary, mathml)
        mathml = re.sub("<mo(?=>[\u2032-\u2034])", '<mo class="ol-prime"', mathml)
        return mathml.replace("&ApplyFunction;", "\N{FUNCTION APPLICATION}")

    def with_references(self, html: str) -> str:
        r"""`html` with the number of its equation in place of each \eqref, or LaTeX's (??)."""
        return _REFERENCE.sub(lambda match: self._numbers.get(match[1], "(??)"), html)


def _all_bold(match: re.Match[str]) -> str:
    r"""math-core's \boldsymbol leaves digits and script letters plain: a vector 0 would be 0."""

    def bold(sign: re.Match[str]) -> str:
        is_bold = all("BOLD" in unicodedata.name(letter, "") for letter in sign[3])
        return sign[0] if is_bold else f'<{sign[1]} class="ol-bold"{sign[2]}>{sign[3]}'

    return re.sub(r"<(mi|mn|mtext)\b([^>]*)>([^<]+)", bold, match[1])


def _named_for_glossary(match: re.Match[str]) -> str:
    """The glossary knows ŷ as one symbol, which is not y."""
    return f'<mover data-symbol="{unicodedata.normalize("NFC", match[1] + _COMBINING[match[2]])}"'
