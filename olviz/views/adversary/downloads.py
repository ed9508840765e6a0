"""A game's table and script. Unlike those of other pages, they give each round its own u."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from olviz.kit.context import Context
from olviz.kit.exports import rounds_csv, script
from olviz.kit.view import Download, Shown, View
from olviz.views.adversary.score import Score

_STRETCHES = """
# Each round is scored against its own u: the hardest one found for the rounds so far.
stretches = [  # the first round, the last round, and their u
{lines}]
regret, bound = [], []
for first, last, u in stretches:
    report = olviz.regret(trace, comparator=[u])
    regret += report.regret[first - 1 : last].tolist()
"""
_BOUND = "    bound += report.theorem.bound([u])[first - 1 : last].tolist()\n"


def game_downloads(view: View, shown: Shown, score: Score, context: Context) -> list[Download]:
    def table() -> bytes:
        own = {"u": score.u, "regret": score.regret}
        own |= {"bound": score.bound, "score": score.share} if score.theorem else {}
        return rounds_csv([replace(score.trace, record=score.trace.record | own)])

    def code() -> bytes:
        run = script(view, replace(shown, runs=[score.trace]), context, context.frame)
        return (run + _scoring_code(score)).encode()

    return [
        Download("Every round, with regret", "rounds.csv", table),
        Download("A script of this run", "run.py", code),
    ]


def _scoring_code(score: Score) -> str:
    lines, first = "", 1
    for u, rounds in groupby(score.u[np.isfinite(score.u)].tolist()):
        count = len(list(rounds))
        lines += f"    ({first}, {first + count - 1}, {u!r}),\n"
        first += count
    if not lines:
        return ""
    code = _STRETCHES.format(lines=lines) + (_BOUND if score.theorem else "")
    code += 'print("regret", regret[-1])\n'
    if score.failed:
        code += f"bound = bound[:{score.covered}]  # after that, an assumption fails\n"
    elif score.theorem:
        code += 'print("bound", bound[-1])\n'
    return code
