"""The tables of `olviz homework --seed`. Each row is a problem that follows on from the last."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np

from olviz.course.exercises.betting import KTBet
from olviz.course.exercises.bounds import NNPABound
from olviz.course.exercises.descent import OGDStep
from olviz.course.exercises.from_run import nnpa_round, scinol_round
from olviz.course.exercises.lemma1 import TOO_HIGH, TOO_LOW, NNPAUpdate
from olviz.course.exercises.numbers import Vector, latex
from olviz.course.exercises.pivots import PivotSearch
from olviz.course.exercises.problem import Problem
from olviz.course.exercises.regret import ShortGame
from olviz.course.exercises.scinol import ScInOL2Round
from olviz.course.exercises.slope import SLOPES
from olviz.course.homework.draws import draws
from olviz.engine.trace import Trace
from olviz.player.markup import number

NOT_ASKED = "–"
_ALL_DIGITS = 8
_ABSOLUTE = rf"The loss is $|\hat y - y|$, with {SLOPES['absolute']}."


class Row(NamedTuple):
    given: Sequence[str]
    answers: Sequence[str]
    link: str
    """The page that shows these answers."""


class Table(NamedTuple):
    """`question` and `rules` are Markdown."""

    title: str
    question: str
    rules: Sequence[str]
    header: Sequence[str]
    rows: Sequence[Row]


def tables(seed: int, first_lecture: bool) -> list[Table]:
    drawn = draws(seed)
    rounds = [nnpa_round(drawn.nnpa, t, _ALL_DIGITS) for t in (1, 2, 3, 4)]
    found = [_nnpa(rounds), _search(drawn.search), _scinol(drawn.scinol), _regret(rounds, drawn.u)]
    return [*found, _descent(drawn.descent), _tosses(drawn.tosses)] if first_lecture else found


def _written(value: Any) -> str:
    if isinstance(value, str):
        return value
    text = ", ".join(number(float(entry), _ALL_DIGITS) for entry in np.ravel(value))
    return f"({text})" if np.ndim(value) else text


def _answers(problem: Problem, *names: str) -> list[str]:
    return [_written(problem.step(name).answer.value) for name in names]


def _listed(values: Iterable[float]) -> str:
    return ",".join(f"{value:g}" for value in values)


def _link(address: str, **settings: Any) -> str:
    """With every panel, since the first few may not have these numbers."""
    return f"/{address}?{urlencode(settings, safe=',')}&panels=all"


def _typed(rounds: Iterable[tuple[Iterable[float], float]]) -> dict[str, Any]:
    """The settings of a link whose stream has these pairs of x and y."""
    return {"stream": "typed", "rows": ";".join(_listed([*x, y]) for x, y in rounds)}


def _nnpa(rounds: Sequence[NNPAUpdate]) -> Table:
    C, epsilon, stream = rounds[0].C, rounds[0].epsilon, _typed((one.x, one.y) for one in rounds)
    rows = []
    for t, update in enumerate(rounds, 1):
        *before, step, new = _answers(update, "prediction", "loss", "case", "step", "w")
        steps = [step if update.case == case else "0" for case in (TOO_LOW, TOO_HIGH)]
        link = _link("nnpa", frame=t, **stream, variant="I", C=C, epsilon=epsilon)
        given = [str(t), _written(update.x), _written(update.y)]
        rows.append(Row(given, [*before, *steps, new], link))
    question = (
        rf"Run NN-PA-I from $w = (0, 0)$, with $C = {latex(C)}$ and $\epsilon = {latex(epsilon)}$. "
        "Each step is 0 unless its case sets it."
    )
    header = ["round", "x", "y", "ŷ = w·x", "loss ℓ", "case", "step up κ", "step down θ", "new w"]
    return Table(NNPAUpdate.title, question, NNPAUpdate.rules, header, rows)


def _search(search: PivotSearch) -> Table:
    def link(step: int) -> str:
        given = {"w": _listed(search.w), "x": _listed(search.x), "pivots": _listed(search.pivots)}
        return _link("projection", **given, y=search.z, variant="plain", epsilon=0, step=step)

    rows = []
    for n, test in enumerate(search.iterations, 1):
        sets = [f"{{{', '.join(map(str, s))}}}" if s else "∅" for s in (test.U, test.G, test.L)]
        answers = _answers(search, f"s{n}", f"sigma{n}", f"trial{n}", f"outcome{n}")
        rows.append(Row([f"k = {test.k}"], [*sets, *answers], link(n)))
    theta, w = _answers(search, "theta", "w")
    rows.append(Row(["the end"], [*[NOT_ASKED] * 5, theta, f"w = {w}"], link(0)))
    question = rf"{search.question} In the last line, give $\theta$ and the new weights."
    header = ["pivot", "U", "G", "L", "s", "σ", "θ", "outcome"]
    return Table(search.title, question, search.rules, header, rows)


def _scinol(trace: Trace) -> Table:
    rows, stream = [], _typed(zip(trace.stream.X, trace.stream.y, strict=True))
    for t, i in ((1, 1), (1, 2), (2, 1), (2, 2)):
        problem = scinol_round(trace, t, feature=i, digits=_ALL_DIGITS)
        given = [f"{t}, {i}", _written(problem.x), _written(problem.target.y)]
        link = _link("scinol", frame=t, **stream, epsilon=problem.epsilon, feature=i, units="raw")
        rows.append(Row(given, _answers(problem, *(step.name for step in problem.steps)), link))
    question = (
        r"Each of two features keeps its own $M$, $G$, $S^2$ and wealth $\eta$. They start at "
        rf"$M = G = S^2 = 0$ and $\eta = {latex(problem.epsilon)}$. {_ABSOLUTE} In each round:"
    )
    header = ["round, feature", "x", "y", "M", "r", "θ", "w", "ŷ", "g", "new G", "new S²", "new η"]
    return Table("Two rounds of ScInOL₂", question, ScInOL2Round.rules, header, rows)


def _regret(rounds: Sequence[NNPAUpdate], u: Vector) -> Table:
    X, y, T = tuple(one.x for one in rounds), tuple(one.y for one in rounds), len(rounds)
    C, epsilon = rounds[0].C, rounds[0].epsilon
    assert C is not None
    game = ShortGame(X, y, tuple(one.prediction for one in rounds), u, tube=epsilon)
    answers = _answers(game, "total", "total_of_u", "regret")
    answers += _answers(NNPABound(u, X, T, C), "bound")
    settings = _typed(zip(X, y, strict=True)) | {"learners": "nnpa", "nnpa.variant": "I"}
    settings |= {"nnpa.C": C, "nnpa.epsilon": epsilon, "comparator": "typed", "u": _listed(u)}
    return Table(
        "Regret and its bound",
        f"Play the $T = {T}$ rounds of problem 1 again with the fixed weights $u$.",
        [*ShortGame.rules, NNPABound.rules[0]],
        ["u", "NN-PA's total loss", "u's total loss", "regret", "bound"],
        [Row([_written(u)], answers, _link("regret", frame=T, **settings))],
    )


def _descent(problem: OGDStep) -> Table:
    x, y = problem.x, problem.target.y
    link = _link("descent", frame=1, **_typed([(x, y)]), eta=problem.eta, radius=problem.radius)
    answers = _answers(problem, "prediction", "g", "v", "length", "w")
    return Table(
        "A step in a ball",
        problem.question,
        [*problem.rules, _ABSOLUTE],
        ["x", "y", "ŷ", "g", "v", "‖v‖", "new w"],
        [Row([_written(x), _written(y)], answers, link)],
    )


def _tosses(tosses: str) -> Table:
    rows, wealth = [], 1.0
    for t, toss in enumerate(tosses, 1):
        bet = KTBet(tosses[: t - 1], wealth, toss)
        answers = [f"{number(bet.G)}/{t}", *_answers(bet, "w", "wealth")]
        link = _link("betting", frame=t, tosses=tosses)
        rows.append(Row([str(t), number(bet.coin)], answers, link))
        wealth = bet.step("wealth").answer.number
    question = "KT starts with a wealth of 1. Heads is $y = 1$, and tails is $y = -1$."
    header = ["toss t", "y", "share", "bet w", "new wealth"]
    return Table("Four tosses", question, KTBet.rules, header, rows)
