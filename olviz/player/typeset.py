r"""The pages' own LaTeX as MathML, which browsers set by themselves in the font that olviz ships.

A slot (see `markup.py`) can stand wherever a number can, and `num` puts a fixed number there.

On a site, pages make their formulas in the browser, so this converter has to be pure Python. It is
right only for the plain LaTeX that pages use, which tests hold against math-core. Nobody else's
text may come here: an author's LaTeX goes to `course/formulas.py`.

>>> tex(rf"\frac{{«loss»}}{{{num(2000)}}}")
'<math><mrow><mfrac><mrow><mn>«loss»</mn></mrow><mrow><mn>2,000</mn></mrow></mfrac></mrow></math>'
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from xml.etree import ElementTree

from latex2mathml.converter import convert

from olviz.player.markup import escape, number

_SLOT = re.compile("«[^«»]+»")
_ACCENTED = {("y", "^"): "ŷ", ("S", "^"): "Ŝ", ("v", "~"): "ṽ"}
_OPENERS = set("=≤≥<>(,×←")


def num(value: float, digits: int = 3) -> str:
    return f"«'{number(value, digits)}»"


def tex(latex: str, *, large: bool = False) -> str:
    """With `large`, fractions and sums are as tall as in a displayed equation."""
    numbers = (re.sub("«'(.*)»", r"\1", slot) for slot in _SLOT.findall(latex))
    shape = _typeset(_SLOT.sub(r"\\text{◻}", latex))
    filled = re.sub("<mtext>◻</mtext>", lambda _: f"<mn>{next(numbers, '')}</mn>", shape)
    return f'<math displaystyle="true">{filled}</math>' if large else f"<math>{filled}</math>"


def prose(markup: str) -> str:
    """Our own markup, with LaTeX between $ signs."""
    return re.sub(r"\$(.+?)\$", lambda match: tex(match[1]), markup)


def equation(*parts: str, note: str = "") -> str:
    """A line of LaTeX, which may break between its parts. `note` is markup that follows it."""
    # The empty group lets a part that starts with a sign keep the room before it.
    pieces = (tex(f"{{}}{part}" if n else part, large=True) for n, part in enumerate(parts))
    return f'<div class="ol-formula">{"".join(pieces)}{note and f"<span>{note}</span>"}</div>'


def pseudocode(lines: Iterable[tuple[str, str]], *, typeset: bool = True) -> str:
    """Numbered lines, each with the condition under which it is lit ("" is never)."""
    items = (
        f'<li data-lit="{lit}">{prose(line) if typeset else escape(line)}</li>'
        for line, lit in lines
    )
    return f'<ol class="ol-code">{"".join(items)}</ol>'


@lru_cache(maxsize=4_096)
def _typeset(latex: str) -> str:
    """The numbers are left out of `latex`, so a formula is converted only once."""
    math = ElementTree.fromstring(re.sub(' xmlns=".*?"', "", convert(latex), count=1))
    for element in list(math.iter()):
        _style(element)
    return "".join(ElementTree.tostring(part, "unicode", "html") for part in math)


def _style(element: ElementTree.Element) -> None:
    """Space an element as TeX would, and name it for the glossary if it has an accent."""
    text = element.text or ""
    if text.startswith("\\"):
        raise ValueError(f"{text} is not a command that a page can use.")
    element.text = text.translate({ord("ϵ"): "ε", ord("·"): "⋅"})
    if element.tag == "mo" and text in ("|", "‖", "/"):
        element.attrib |= {"lspace": "0", "rspace": "0"}
    if element.tag in ("mo", "mi") and re.fullmatch("[a-z]{2,}", text):  # max, ln
        element.tag, element.attrib = "mi", {"class": "ol-function"}
    for before, sign in zip([None, *element], element, strict=False):
        opening = before is None or (before.tag == "mo" and (before.text or "") in _OPENERS)
        if sign.text == "−" and opening:
            sign.attrib["form"] = "prefix"
    if element.tag == "msup" and element[1].text == "′":  # the font's prime is raised already
        element.tag = "mrow"
    if element.tag == "msub" and element[0].text in ("min", "max", "∑"):
        element.tag, element.attrib = "munder", {}
    if (
        element.tag == "mover"
        and (key := (element[0].text or "", element[1].text or "")) in _ACCENTED
    ):
        element.attrib |= {"data-symbol": _ACCENTED[key], "accent": "true"}
    if element.tag == "mo" and text in ("^", "~"):
        element.text, element.attrib = {"^": "ˆ", "~": "˜"}[text], {"stretchy": "false"}
