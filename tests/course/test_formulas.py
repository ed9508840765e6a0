"""An author's mathematics: where a formula is, what it means, and the font's glyphs for it."""

import re
import string
import unicodedata
from html import unescape
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

from olviz.course.markdown import Markdown
from olviz.course.text_file import TextFile
from olviz.player.assets import WEB


def rendered(text):
    source = TextFile(Path("a.md"))
    return Markdown(source, text).html(text), source.problems


def read(text):
    """What a reader sees: ⟦displayed⟧ and ⟨inline⟩ formulas, with / between rows."""
    html, problems = rendered(text)
    assert problems == []
    html = re.sub('<math display="block">(.*?)</math>', r"⟦\1⟧", html.replace("</mtr><mtr>", "/"))
    html = re.sub("<math>(.*?)</math>", r"⟨\1⟩", html)
    return " ".join(unescape(re.sub("<[^>]*>|[\u2061-\u2063\ufe00\ufe01]", "", html)).split())


FORMULAS = {
    r"\theta \not\le C, k \not\in U, a \not= b, A \not\subset B": "θ≰C,k∉U,a≠b,A⊄B",
    r"X \not\!\perp Y": "X⟂̸Y",
    r"\mathbf{w} \boldsymbol{\theta} \pmb{x} \bm y \mathbf{1}": "𝐰𝜽𝒙𝒚𝟏",
    "\\omega*v \\\n w \\\\[2pt] x": "ω∗v w/x",
    r"\mathbb{R} \mathds{1} \mathcal{U} \mathfrak{g} \mathsf{T} \mathtt{a}": "ℝ𝟙𝒰𝔤𝖳𝚊",
    r"a = 1 \\ b = 2 \\": "a=1/b=2",
    r"a &= 1 \\ &= 2": "a=1/=2",
    r"\begin{equation} a \\ b \end{equation}": "a/b(1)",
    r"\begin{equation}\begin{split} a &= b \\ &= c \tag{2} \end{split}\end{equation}": "a=b/=c(2)",
    r"\begin{aligned}[t] a &= b \tag{1} \\ c &= d \tag{2} \end{aligned}": "a=b(1)/c=d(2)",
    r"\begin{align} a &= b \\ c &= d \nonumber \end{align}": "a=b(1)/c=d",
    r"\begin{eqnarray*} a &\le& b \\ &=& c \end{eqnarray*}": "a≤b/=c",
    r"\begin{alignat*}{2} a &= b & c &= d \end{alignat*}": "a=bc=d",
    r"\begin{aligned} a &= b \label{x} \\ &= c \label{y} \end{aligned}": "a=b(1)/=c(2)",
    r"\textcolor{#f00}{a} \tag{$*$}": "a(*)",
    r"a \tag{3}": "a(3)",
    r"\begin{cases} 1 & \text{if $x_1 > 0$} \cr 0 & \mbox{a_b} \end{cases}": "{1if x1>0/0a_b",
    r"\left[\begin{array}{c|c} a & b \\ \hline c & d \end{array}\right]": "[ab/cd]",
    r"\begin{pmatrix} a \\ b \end{pmatrix} \begin{smallmatrix} c \end{smallmatrix}": "(a/b)c",
    r"\arg\min_w \operatorname*{arg\,max}_v \mathop{\mathbb{E}}\limits_{x}": "argminwarg maxv𝔼x",
    r"\underbrace{a}_{b} \sum_{\substack{i \\ j}} \left< x \right>": "a⏟b∑i/j⟨x⟩",
    r"\newcommand{\R}[1]{\lVert #1 \rVert} \R{u}": "‖u‖",
    r"\DeclareMathOperator{\tr}{tr} \def\A{B} \tr\A": "trB",
    "p = 50% + x^\\* % a comment \\\\\n": "p=50%+x∗",
    r"\epsilon": "ε",
    r"\epsilon \varepsilon": "ϵε",
}


@pytest.mark.parametrize("latex", FORMULAS)
def test_a_formula_says_what_was_written(latex):
    assert read(f"$${latex}$$") == f"⟦{FORMULAS[latex]}⟧"


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        (r"So $a$, $ b $, $c $ and \(d\).", "So ⟨a⟩, ⟨b⟩, ⟨c⟩ and ⟨d⟩."),
        (r"So \\(e\\), $$f$$ and $`g`$.", "So ⟨e⟩, ⟨f⟩ and ⟨g⟩."),
        ("Pay $5 ($x$), or $6: $y$.", "Pay $5 (⟨x⟩), or $6: ⟨y⟩."),
        ("So:\n$$\na\n\n+ b\n=\nc\n$$\nand \\[ d^2 \\]", "So: ⟦a+b=c⟧ and ⟦d2⟧"),
        ("```math\na\n```\n\\begin{align*}b\\end{align*}", "⟦a⟧⟦b⟧"),
        ("- $a$\n  $$\n  b\n  - c\n  $$\n- $d$", "⟨a⟩ ⟦b−c⟧ ⟨d⟩"),
        ("> $$\n> a\n> > b\n> $$", "⟦a>b⟧"),
        ("## The $a_1 * b_1 * c$", "The ⟨a1∗b1∗c⟩"),
        ("|$|a|$|b|\n|-|-|\n|$\\|c\\|$|$5|\n| 5$ | 6$ |", "⟨|a|⟩ b ⟨‖c‖⟩ $5 5$ 6$"),
        ("::: fold Why $a$?\n$b$\n:::", "Why ⟨a⟩?⟨b⟩"),
        (r"$\text{if $a$}$, $2 x$, $ 1 + x $ and $\times$2", "⟨if a⟩, ⟨2x⟩, ⟨1+x⟩ and ⟨×⟩2"),
        ("Pay $5, $x$ times, or $6 for $y$.", "Pay $5, ⟨x⟩ times, or $6 for ⟨y⟩."),
        (r"\$a\$ and \[1\]", "$a$ and [1]"),
        ("`$a$`\n\n```\n$$b$$\n```\n\n    $c$", "$a$ $$b$$ $c$"),
        ("A<!-- $a$\n\nprivate -->B `<!-- c -->`", "AB <!-- c -->"),
        ("$\\newcommand{\\a}{b}$\n\n$$\\def\\c{d}$$\n\n$\\a\\c$", "⟨bd⟩"),
        ("See \\eqref{eq:a_b}.\n\n$$a \\tag{4} \\label{eq:a_b}$$", "See ⟨(4)⟩. ⟦a(4)⟧"),
        ("{% math %}\na\n{% endmath %} {%m%}b{%em%}", "⟦a⟧ ⟨b⟩"),
        ("<a name='a'></a><center>\n$a$\n</center>", "⟨a⟩"),
        ("$x$[^a]\n\n[^a]: $y$", "⟨x⟩[1] ⟨y⟩"),
    ],
)  # fmt: skip
def test_every_usual_delimiter(text, seen):
    assert read(text) == seen


@pytest.mark.parametrize(
    "text",
    [
        "The book costs $5 and the notes $6.",
        "From $5-$10, or US$5/CA$7.",
        "5 $ or 6 $, and 5$ or 6$.",
        "$ 5 and $ 6",
        "$1,000.50, $2,000 or $3k.",
        "Set $HOME and $PATH.",
        "https://a.test/?$top=1&$skip=2",
    ],
)
def test_prices_stay_prices(text):
    assert read(text) == text


def test_bold_is_bold_where_unicode_has_no_bold_letter():
    html, _ = rendered(r"$\newcommand{\bm}[1]{\boldsymbol{#1}} \bm{0} 1 \bm\ell \bm{\mathrm x}$")
    assert re.findall('"ol-bold"[^>]*>(.)', html) == ["0", "ℓ", "x"]


def test_a_macro_does_not_reach_another_file():
    assert read(r"$\def\a{b}\a$") == "⟨b⟩"
    assert rendered(r"$\a$")[1] == [
        r'a.md, line 1: The formula “\a” cannot be set. Unknown command "\a".'
    ]


@pytest.mark.parametrize(
    "latex",
    [r"\frac{", r"\href{javascript:a}{x}", r"\frac{a \\ b}{c}", r"\def\a{\a}\a", r"\not\frac12"],
)
def test_a_formula_that_cannot_be_set_is_its_marked_source(latex):
    html, (problem,) = rendered(f"$$\na\n$$\n\nSo\n${latex}$ and $b$.")
    assert problem.startswith(f"a.md, line 6: The formula “{latex}” cannot be set.")
    assert re.search('class="ol-not-shown"[^>]*><code>(.*?)</code>', html)[1] == f"${latex}$"
    assert html.count("<math") == 2


def test_words_in_a_formula_stay_text():
    html, problems = rendered(r"$\text{</mtext><img src=x> «a»}$")
    assert (re.findall("<img|«", html), problems) == ([], [])


def test_the_glossary_can_tell_a_letter_with_a_hat():
    assert re.findall('data-symbol="(.)"', rendered(r"$\hat y \tilde{v} y$")[0]) == ["ŷ", "ṽ"]


def test_the_font_has_every_alphabet_and_the_usual_signs():
    greek = r"\alpha\beta\gamma\delta\varepsilon\epsilon\theta\vartheta\phi\varphi\Gamma\Omega"
    latin = ("bf", "bb", "cal", "scr", "frak", "sf", "tt", "it", "rm")
    signs = r"""\nabla\partial\infty\ell\le\ge\ne\approx\sim\simeq\equiv\propto\ll\gg\prec\succeq\in
        \subseteq\cup\cap\setminus\emptyset\forall\exists\neg\land\lor\to\gets\mapsto\implies\iff
        \leftrightarrow\uparrow\sum\prod\int\oint\bigcup\bigotimes\times\cdot\odot\otimes\oplus\pm
        \circ\star\ast\top\perp\mid\langle\rangle\lfloor\rceil\ldots\cdots\vdots\ddots\triangleq
        \coloneqq\lesssim\leqslant\square\blacksquare\dagger\checkmark\hbar\aleph\Re\prime"""
    accents = r"\hat x \tilde x \bar x \vec x \dot x \ddot x \check x \widehat x \overline x"
    formulas = [
        *FORMULAS,
        *(rf"\math{name}{{{string.ascii_letters}{string.digits}}}" for name in latin),
        *(rf"\{name}{{{greek} x \nabla}}" for name in ("mathbf", "boldsymbol", "mathit")),
        signs,
        accents,
    ]
    used = {sign for latex in formulas for sign in read(f"$${latex}$$")[1:-1]}
    used |= {unicodedata.lookup(f"MATHEMATICAL ITALIC SMALL {n}") for n in ("A", "Z", "THETA")}
    font = TTFont(WEB / "maths.woff2")
    assert sorted(sign for sign in used if ord(sign) not in font.getBestCmap()) == []
    assert font["MATH"].table.MathVariants.HorizGlyphCount > 10  # braces and hats can stretch


def test_a_formula_in_a_line_keeps_its_punctuation():
    a = "<math><mi>a</mi></math>"
    html, _ = rendered("$a$ or ($a$), so $a$.")
    kept = '<span class="ol-unbroken">{}</span>'.format
    assert html == f"<p>{a} or {kept(f'({a}),')} so {kept(f'{a}.')}</p>"
    assert "ol-unbroken" not in rendered(r"\[a\]. $\nonsense$.")[0]
