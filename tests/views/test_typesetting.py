"""Every page's formulas: their arithmetic, and the glossary's cover of their symbols."""

import re
import unicodedata
from html import unescape

import pytest

from olviz.course.formulas import Typesetter
from olviz.kit.page_files import page_files
from olviz.player import typeset
from olviz.player.encoding import encode
from olviz.player.typeset import num, tex
from olviz.registry import BUILT_IN
from tests.views.arithmetic import Bracketed, extent
from tests.views.mathml import linear, symbols
from tests.views.scenes import Frame, panels, show

WITH_NUMBERS = [
    *(
        f"/{page}&variant={variant}&solver={solver}"
        for page in ("nnpa?rounds=30", "projection?C=1", "projection?w=8,2,6,3&x=1,2,1,1")
        for variant in ("plain", "I", "II")
        for solver in ("pivot", "sort", "bisection", "approximate")
    ),
    *(f"/scinol?rounds=60&stream={name}" for name in ("binary", "signed", "multiclass")),
    *(
        f"/regret?rounds=40&features={d}&learners={key}"
        for key in ("nnpa", "pa", "ogd", "adagrad", "kt", "scinol1", "scinol2")
        for d in (1, 3)
    ),
    *(f"/descent?{q}" for q in ("eta=1", "eta=9&decay=1", "stream=signed&features=4&u=1,0,1,0")),
]
OTHERS = [
    *(f"/{address}" for address in page_files()),
    *(f"/proofs?learner={key}" for key in ("ogd", "ogd&ogd.radius=1", "scinol1", "scinol2")),
    *(f"/invariance?mode={mode}" for mode in ("why", "nnpa", "factors")),
    *(f"/descent?topic={topic}" for topic in ("rate", "leader", "mistakes")),
    *(f"/betting?topic={topic}" for topic in ("target", "scale")),
    *(f"/tuning?rounds=50&study={study}" for study in ("hindsight", "nnpa")),
    *(f"/completion?matrix=ratings&rank=3&passes=2&topic={t}" for t in ("bound", "methods")),
    *(f"/adversary?learner={kind.key}&moves=push:3" for kind in BUILT_IN),
    "/regret?rounds=40&learners=ogd&ogd.decay=1",
    *(f"/read?article={name}" for name in ("regret", "nnpa", "scinol")),
]


def whole(link):
    return show(f"{link}{'&' if '?' in link else '?'}panels=all").scene


@pytest.mark.parametrize("link", WITH_NUMBERS + OTHERS)
def test_every_equation_holds_to_the_digits_shown(link):
    scene, checked = whole(link), 0
    count = scene.frames.count if scene.frames else 1
    held = (
        range(1, count + 1) if not scene.frames or scene.frames.held is None else scene.frames.held
    )
    for at in held[:: 1 + len(held) // 10]:
        steps = Frame(scene, at).steps
        checked += sum(Bracketed(scene, at, n).check_equations() for n in {0, min(1, steps), steps})
    assert checked or link in OTHERS


def test_a_wrong_last_digit_is_caught():
    (low, high), (right, _) = extent("((1.307 − 0.9461)/(1.982))"), extent("0.183")
    assert low < 0.182 < high < right


def signs(mathml):
    text = unicodedata.normalize("NFKC", unescape(re.sub("<[^>]*>", "", mathml)))
    return re.sub(r"[\s\u2061-\u2063\ufe00]", "", text.replace("’", "'"))


@pytest.mark.parametrize("link", WITH_NUMBERS[::3] + OTHERS)
def test_formulas_agree_with_math_core_and_the_glossary_has_their_symbols(link, monkeypatch):
    converted, convert = {}, typeset._typeset
    monkeypatch.setattr(
        typeset, "_typeset", lambda latex: converted.setdefault(latex, convert(latex))
    )
    scene = whole(link)
    for latex, mathml in converted.items():
        assert signs(mathml) == signs(Typesetter().set(latex, displayed=False)), latex
    text = encode([scene.headline, scene.document, scene.stage, scene.more]).replace('\\"', '"')
    text = re.sub("<pre.*?</pre>", "", text)
    used = symbols(text) | set(re.findall("[α-ωŷŜṽℓΔ]", text))
    assert used - set(scene.glossary) == set()


def test_a_symbol_means_what_its_page_means_by_it():
    nnpa, scinol, descent = (
        show(f"/{page}").scene.glossary for page in ("nnpa", "scinol", "descent")
    )
    assert ("tube" in nnpa["ε"].sentence, "budget" in scinol["ε"].sentence) == (True, True)
    assert ("wealth" in scinol["η"].sentence, "learning rate" in descent["η"].sentence) == (
        True,
        True,
    )
    assert re.search(
        "For NN-PA.*tube.*For ScInOL₂.*budget",
        show("/regret?learners=nnpa,scinol2").scene.glossary["ε"].sentence,
    )


def test_a_symbol_has_the_colour_of_its_mark():
    scene = whole("/nnpa")
    marks = [mark for panel in panels(scene.stage) for mark in getattr(panel, "marks", ())]
    for key, meaning in scene.glossary.items():
        if meaning.color:
            assert meaning.color in {mark.color for mark in marks if key in mark.term.split()}, key


def test_numbers_and_slots_go_where_they_stand():
    assert linear(tex(rf"\frac{{«a»^2}}{{{num(-1234.5)}}} \le «b»")) == "((«a»^(2))/(−1,235)) ≤ «b»"


def test_a_misspelt_command_fails():
    with pytest.raises(ValueError, match="nonsense is not a command that a page can use"):
        tex(r"\nonsense")
