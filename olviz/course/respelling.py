r"""LaTeX that KaTeX and MathJax take and math-core does not, spelt as math-core takes it.

Each rule gives another spelling of the same mathematics. Delete a rule when math-core learns it.

>>> print(respelt(r"a \\ b"))
\begin{gathered}a \\ b\end{gathered}
"""

import re
from collections.abc import Callable

SYNONYMS = {
    **dict.fromkeys(("mathds", "mathbbm"), r"\mathbb{#1}"),
    **dict.fromkeys(("mathclap", "mathllap", "mathrlap", "smash", "ensuremath"), "{#1}"),
    **dict.fromkeys(("dotsc", "dotso", "hdots"), r"\ldots"),
    **dict.fromkeys(("dotsb", "dotsm", "dotsi"), r"\cdots"),
    **dict.fromkeys(("tiny", "scriptsize", "footnotesize", "small", "normalsize"), ""),
    **dict.fromkeys(("large", "Large", "LARGE", "huge", "Huge"), ""),
    **dict.fromkeys(("hfill", "strut", "nobreak", "allowbreak"), ""),
    "mathnormal": "{#1}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    "LaTeX": r"\text{LaTeX}",
}
"""Macros that every file starts with."""

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
"""Braces and what is in them, up to four deep."""
_NAME = r"\s*\{?\s*(\\[a-zA-Z]+|\\\d)(?:\s*\})?"
_INNERMOST = re.compile(
    rf"\\begin\{{(\w+\*?)\}}(?:(?!\\begin).)*?\\end\{{\1\}}|\\(?:substack|displaylines){_GROUP}",
    re.DOTALL,
)


def _text(match: re.Match[str]) -> str:
    r"""\text{if $x$} becomes \text{if }{x}."""
    command = "text" if match[1] in ("mbox", "hbox", "textnormal", "textup") else match[1]
    pieces = re.split(r"(?<!\\)\$|\\[()]", match[2][1:-1])
    words = (re.sub(r"(?<!\\)[_&%]", r"\\\g<0>", piece) for piece in pieces[::2])
    pieces[::2] = (rf"\{command}{{{piece}}}" if piece else "" for piece in words)
    return f"{{{''.join(pieces)}}}"


def _eqnarray(match: re.Match[str]) -> str:
    """Its relation has a column of its own, as in a &=& b."""
    rows = re.sub(r"&((?:[^&\\]|\\[^\\])*)&", r"&\1 ", match[2])
    return rf"\begin{{align{match[1]}}}{rows}\end{{align{match[1]}}}"


def _plain_label(match: re.Match[str]) -> str:
    """A label such as eq:first_step, in the letters and digits that math-core allows."""
    return rf"\{match[1]}{{x{match[2].encode().hex()}}}"


_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    # A definition may replace a command that math-core has already, such as \R.
    (rf"\\DeclareMathOperator(\*?){_NAME}\s*({_GROUP})", r"\\newcommand\2{\\operatorname\1\3}"),
    (rf"\\(?:re)?newcommand\*?{_NAME}", r"\\providecommand{\1}{}\\renewcommand{\1}"),
    (rf"\\(text(?:bf|it|rm|tt|sf|normal|up)?|[mh]box)\s*({_GROUP})", _text),
    (r"(?<=\d)%", r"\\%"),  # a percentage, and no comment that hides the rest
    (r"(?<!\\)%[^\n]*", ""),
    (r"\\(?:cr|newline)(?![a-zA-Z])", r"\\\\"),
    (r"\\(begin|end)\{split\}", r"\\\1{aligned}"),
    (r"\\(begin|end)\{smallmatrix\}", r"\\\1{matrix}"),
    (r"\\(begin|end)\{displaymath\}", r"\\\1{equation*}"),
    (r"\\(begin|end)\{(align(?:ed)?)at(\*?)\}(?:\{\d+\})?", r"\\\1{\2\3}"),
    (r"(\\begin\{(?:aligned|gathered|array)\})\[[tbc]\]", r"\1"),
    (r"\\begin\{eqnarray(\*?)\}(.*?)\\end\{eqnarray\*?\}", _eqnarray),
    (r"(\\(?:left|[bB]igg?l?))\s*<", r"\1\\langle "),
    (r"(\\(?:right|[bB]igg?r?))\s*>", r"\1\\rangle "),
    (r"\\[bB]igg?[lr]?\.|\\(?:vspace|require)\{[^{}]*\}|\\color\{#\w+\}", ""),
    (r"\\textcolor\{#\w+\}|(?<=\\cfrac)\[[lr]\]", ""),
    (r"\\(label|eqref)\{([^{}]*)\}", _plain_label),
    (r"(\\tag\*?)\{\$?(?:\*|\\ast|\\star)\$?\}", r"\1{*}"),
    (r"\\hspace\*", r"\\hspace"),
    (r"(\\\\)\[ *-?[\d.]+ *(?:pt|em|ex|mm|cm|in|px)\]|(\\smash)\[[tb]\]", r"\1\2"),
    (r"(\\(?!operatorname|tag)[a-zA-Z]+)\*", r"\1 *"),
    (r"(?<!\\)\\\n", r"\\ "),
    (r"\\operatorname\*?(?=\{\\math)", r"\\mathop"),
    (rf"\\mathop\s*({_GROUP})\s*\\limits\s*_\s*({_GROUP}|\\?\w)(?!\w)", r"\\underset{\2}{\1}"),
    (r"\\not(?:\\!)+", r"\\not"),
    (r"(?<=[\^_{])\\\*", "*"),  # as it is written to keep Markdown from reading emphasis
]


def respelt(latex: str) -> str:
    for pattern, replacement in _RULES:
        latex = re.sub(pattern, replacement, latex, flags=re.DOTALL)
    return _in_environment(latex.strip())


def _in_environment(latex: str) -> str:
    r"""math-core wants an environment around & and \tag, and without one it drops \\ in silence."""
    if equation := re.fullmatch(r"(?s)(\\begin\{equation\*?\})(.*)(\\end\{equation\*?\})", latex):
        return equation[1] + _labelled(equation[2]) + equation[3]
    if re.search(r"\\begin\{(align|equation|gather|multline)\*?\}", latex):
        return _with_lines(latex)
    tags = len(re.findall(r"\\tag\b", latex))
    if tags > 1 or latex.count(r"\label") > 1:
        rows = re.sub(r"(?s)^\\begin\{aligned\}(.*)\\end\{aligned\}$", r"\1", latex)
        name = "align" if "&" in _outside_environments(rows) else "gather"
        name += "*" if tags else ""
        return rf"\begin{{{name}}}{rows}\end{{{name}}}"
    if tags or r"\label" in latex:
        return rf"\begin{{equation}}{_labelled(latex)}\end{{equation}}"
    return _with_lines(latex)


def _labelled(latex: str) -> str:
    r"""An equation's body, with its \tag and \label after any inner environment."""
    label = rf"\\(?:tag\*?|label)\s*{_GROUP}"
    return _with_lines(re.sub(label, "", latex)) + "".join(re.findall(label, latex))


def _with_lines(latex: str) -> str:
    outside = _outside_environments(latex := re.sub(r"\\\\\s*$", "", latex))
    name = "aligned" if re.search(r"(?<!\\)&", outside) else "gathered" if r"\\" in outside else ""
    return rf"\begin{{{name}}}{latex}\end{{{name}}}" if name else latex


def _outside_environments(latex: str) -> str:
    while _INNERMOST.search(latex):
        latex = _INNERMOST.sub("", latex)
    return latex
