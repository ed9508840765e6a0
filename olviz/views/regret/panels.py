"""What stands around each picture of /regret: the theorem, which u it is, and exact numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import regret_columns
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.runs import cached_for_run
from olviz.kit.view import Shown
from olviz.player import markup as m
from olviz.player.scene import Column, Frames, Panel, Row, Scene, Text
from olviz.theory.parts import NAMED, Parts, bound_parts
from olviz.theory.regret import Report
from olviz.views.regret.comparison import Comparison
from olviz.views.regret.growth import grows_like_a_root, growth
from olviz.views.regret.theorem import regret_bars, theorem_columns, theorem_text

_MOST_WEIGHTS = 24
_GROWTH = m.aside(
    "Late growth compares the last round's regret with that at a quarter of the stream. Under 1, "
    "the regret per round is falling."
)


def split_bound(comparison: Comparison, context: Context) -> tuple[Ints, Parts | None]:
    """The rounds that the scene holds, and the terms of the focus's bound in them."""
    focus, numbers = comparison.focus, 7 * len(comparison.reports) + 5 * NAMED + 30
    rounds = held_rounds(focus.trace.stream.T, context.frame, numbers)
    what = ("parts", focus.comparator.tobytes(), rounds.tobytes())
    return rounds, cached_for_run(focus.trace, what, lambda: bound_parts(focus, rounds))


@np.errstate(all="ignore")
def around(
    picture: Panel,
    headline: str,
    comparison: Comparison,
    context: Context,
    *,
    companion: Panel | None = None,
    buttons: str = "",
) -> Shown:
    """The scene of a picture. The theorem stands beside it, unless it has another companion."""
    focus, T = comparison.focus, comparison.focus.trace.stream.T
    rounds, parts = split_bound(comparison, context)
    words = Column([_theorem(comparison, parts), _remarks(comparison)])
    more = [regret_bars(focus, parts), _numbers(comparison), _comparator(comparison)]
    question = f"Round «at:int»: how much of its bound has {named(focus)} used?"
    scene = Scene(
        headline=headline,
        question="" if focus.bound is None else question,
        stage=Row(
            [replace(picture, name="picture", size=1.4 if companion else 2.2), companion or words]
        ),
        buttons=buttons,
        more=[words, *more] if companion else more,
        frames=Frames(name="round", count=T, held=rounds, start=T, speed=60, events=_events(focus)),
        data=theorem_columns(focus, parts, rounds) | _columns(comparison, rounds),
    )
    return Shown(scene, comparison.notices, comparison.reports)


def against(comparison: Comparison) -> str:
    """Markup for a title: which u it is, and that there is no tube if a learner could have one."""
    tubes = {report.trace.learner.tube for report in comparison.reports}
    return f"against {m.escape(comparison.u.name)}" + (", with tube ε = 0" if 0 in tubes else "")


def while_running(report: Report, headline: str) -> str:
    """A headline for the rounds before the learner in focus diverged, and another for the rest."""
    stopped = f"{named(report)} diverged in round {report.trace.diverged_at or 0:,}."
    return m.when("running", headline) + m.when("!running", stopped)


def _columns(comparison: Comparison, rounds: Ints) -> dict[str, Floats]:
    """The example of each round, and each learner's numbers under its key."""
    focus, rows = comparison.focus, rounds - 1
    data = {"x": focus.trace.stream.X[rows, :NAMED], "y": focus.trace.stream.y[rows]}
    data["rival"] = focus.comparator_losses[rows]
    data |= {f"average_{name}": v / rounds for name, v in regret_columns(focus, rounds).items()}
    for report in comparison.reports:
        trace, guess = report.trace, report.trace.predictions[rows]
        own = {
            "guess": guess if guess.ndim == 1 else guess.argmax(axis=1) + 0 * guess[:, 0],
            "loss": trace.losses[rows],
            "total": np.cumsum(trace.losses)[rows],
            "average": report.regret[rows] / rounds,
            "running": np.isfinite(report.regret[rows]),
            **regret_columns(report, rounds),
        }
        data |= {f"{trace.learner.key}_{name}": values for name, values in own.items()}
    return data


def _events(focus: Report) -> dict[str, Ints]:
    if not np.isfinite(focus.regret).any():
        return {}
    found = {"highest regret": np.nanargmax(focus.regret)}
    if focus.bound is not None and np.isfinite(share := focus.regret / focus.bound).any():
        found["closest to the bound"] = np.nanargmax(share)
    return {kind: np.array([index + 1]) for kind, index in found.items()}


def _theorem(comparison: Comparison, parts: Parts | None) -> Text:
    focus, text = comparison.focus, ""
    if comparison.others:
        learners = (report.trace.learner for report in comparison.reports)
        buttons = (
            m.button(m.escape(one.label), "focus", one.key, pressed=one == focus.trace.learner)
            for one in learners
        )
        text += m.toolbar(*buttons) + m.paragraph("")
    text += theorem_text(focus, parts)
    if grows_like_a_root(focus):
        text += m.aside("The bound grows like √t, apart from any logarithm.")
    return Text(text, name="theorem", size=0)


def _remarks(comparison: Comparison) -> Text:
    u, trace = comparison.u, comparison.focus.trace
    told = [f"<b>Regret</b> is a learner's total loss less that of {m.escape(u.name)}."]
    if u.separable:
        told.append("The classes are separable, at least in part, so no u is best.")
    tubed = [r.trace.learner.label for r in comparison.reports if r.trace.learner.tube is not None]
    if tubed and comparison.others and trace.loss == "absolute":
        whose, tube = m.escape(" and ".join(tubed)), m.number(trace.tube)
        told.append(f"So that all pay the same loss, the tube of {whose} is ε = {tube}.")
    return Text(m.paragraph(" ".join(told)), name="remarks", size=0, wide=True)


def _numbers(comparison: Comparison) -> Text:
    stream = comparison.focus.trace.stream
    guess = "class chosen" if stream.K > 1 else "prediction ŷ"
    header = ["", guess, "loss", "total loss", "regret", "per round", "bound", "late growth"]
    table = m.table(header, map(_row, comparison.reports))
    example = f"x = («x»{', …' if stream.d > NAMED else ''}) and y = «y:6». Here u loses «rival:6»."
    text = f'{m.paragraph(example)}<div class="ol-wide">{table}</div>{_GROWTH}'
    return Text(text, title="Round «at:int», exactly", name="numbers")


def _row(report: Report) -> Sequence[str]:
    key, power = report.trace.learner.key, growth(report.regret)

    def cell(slot: str) -> str:
        running = f"{key}_running"
        return m.outcome(m.when(running, f"«{key}_{slot}»") + m.when(f"!{running}", "diverged"))

    return [
        named(report),
        *map(cell, ("guess:6", "loss:6", "total:6", "regret:6", "average")),
        "none" if report.bound is None else cell("bound:6"),
        "not positive throughout" if power is None else f"like t<sup>{power:.2f}</sup>",
    ]


def _comparator(comparison: Comparison) -> Text:
    u, trace = comparison.u, comparison.focus.trace
    weights = [m.number(weight, 4) for weight in u.weights.ravel()[:_MOST_WEIGHTS]]
    listed = ", ".join(weights + ["…"] * (u.weights.size > _MOST_WEIGHTS))
    tube = f", forgiving errors up to ε = {m.number(trace.tube)}" if trace.tube else ""
    text = m.paragraph(f"u = ({listed}). Every learner, and u, pays the {trace.loss} loss{tube}.")
    notes = [u.note, *(report.no_bound_reason for report in comparison.others)]
    text += "".join(m.aside(m.escape(note)) for note in notes if note)
    return Text(text, title=f"The comparator: {m.escape(u.name)}", name="comparator")
