"""Learners' errors against the baselines': row by row, or on rows that are held out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.learner import Learner
from olviz.experiments.compare.running import held_out, in_order
from olviz.experiments.compare.table import Comparison, Entry
from olviz.experiments.compare.verdict import verdict
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Context, Unsuitable
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.rolling_errors import entry_style, rolling_chart
from olviz.kit.fields import Lineup
from olviz.kit.runs import require
from olviz.kit.source import StreamSettings
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Flag, Integer, parameter
from olviz.player import markup as m
from olviz.player.scene import Column, Panel, Row, Scene, Text
from olviz.registry import LEARNERS
from olviz.streams.reading import parse_kinds, spell_kinds
from olviz.streams.reading.options import LEFT_OUT
from olviz.streams.stream import Stream
from olviz.views.compare.ranking import downloads, ranking_bars
from olviz.wording import listed

EPOCHS = Integer(label="passes of training", low=1, high=100, main=True)
_MOST_NAMED = 3
_in_order, _held_out = cached(in_order), cached(held_out)


def each_row_once(settings: StreamSettings, context: Context) -> tuple[Stream, list[str]]:
    """The stream without further passes, and a notice if it had any."""
    notice = "Each row is used once here. A learner would otherwise be scored on rows it has seen."
    return replace(settings, passes=1).load(context), [notice] if settings.passes > 1 else []


@dataclass(frozen=True, kw_only=True)
class _Errors(StreamView):
    """Rolling errors, and a bar for each total. A subclass says which rows are scored."""

    learners: tuple[Learner, ...] = parameter((ScInOL2(),), Lineup(label="learners", main=True))
    tune: bool = parameter(
        False,
        Flag(
            label="choose the rates",
            help="Each learner that has a rate gets its best on rows that do not score it.",
        ),
    )

    def compare(self, stream: Stream, context: Context) -> tuple[Comparison, str]:
        """The comparison, and a title that says how it was made."""
        raise NotImplementedError

    def compute(self, context: Context) -> Shown:
        stream, notices = each_row_once(self.stream, context)
        comparison, title = self.compare(stream, context)
        errors = rolling_chart(comparison, title, size=1.8, name="errors")
        companion: list[Panel] = [ranking_bars(comparison, self.tune)]
        if reasons := _reasons(comparison):
            companion.append(Text(reasons, size=0, name="reasons"))
        scene = Scene(
            headline=_headline(comparison),
            stage=Row([errors, Column(companion)]),
            buttons=self._buttons(comparison, context),
        )
        return Shown(scene, notices, downloads=downloads(comparison))

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "everyone":
            stream = each_row_once(self.stream, context)[0]
            learners = (*self.learners, *self._others(stream))
            return Go(replace(self, learners=learners, tune=self.tune or stream.T >= 5))
        if event.name == "mend":
            stream = each_row_once(self.stream, context)[0]
            for learner in self.learners:
                if learner.key == event.value and (remedy := _remedy(learner, stream)):
                    return Go(self.changed(remedy[1]))
            return Go(self)  # the second of two quick clicks
        return super().act(event, context)

    def _others(self, stream: Stream) -> list[Learner]:
        """The learners that suit the stream, and are not in the comparison."""
        present = {learner.key for learner in self.learners}
        absent = (kind() for key, kind in LEARNERS.items() if key not in present)
        return [learner for learner in absent if learner.refusal(stream) is None]

    def _buttons(self, comparison: Comparison, context: Context) -> str:
        buttons = []
        if kinds := self._kinds_without(comparison.giveaways, context):
            buttons.append(m.button(f"Leave out {_features(comparison.giveaways)}", "kinds", kinds))
        if self._others(comparison.scoring.stream):
            buttons.append(m.button("Try every learner", "everyone"))
        return "".join(buttons)

    def _kinds_without(self, features: Sequence[str], context: Context) -> str:
        """The file's setting `kinds` without these features' columns. Empty if it has none."""
        if not (features and self.stream.is_file):
            return ""
        names = [column.name for column in self.stream.read(context).columns]
        # A column of categories has become the features "name=level".
        left_out = {
            position: LEFT_OUT
            for position, name in enumerate(names)
            if any(f == name or (f not in names and f.startswith(f"{name}=")) for f in features)
        }
        return spell_kinds(parse_kinds(self.stream.reading.kinds) | left_out) if left_out else ""


class InOrder(_Errors):
    """Each row is predicted, and then learnt."""

    def compare(self, stream: Stream, context: Context) -> tuple[Comparison, str]:
        order = "the file's order" if self.stream.is_file else "order"
        if self.stream.shuffle:
            order = "a random order"
        comparison = _in_order(self.learners, stream, self.tune, progress=context.progress)
        return comparison, f"Each row predicted before it is learnt, in {order}"


@dataclass(frozen=True, kw_only=True)
class HeldOut(_Errors):
    """The final weights' errors on a random third of the rows. The stream's seed draws it."""

    epochs: int = parameter(10, EPOCHS)

    def compare(self, stream: Stream, context: Context) -> tuple[Comparison, str]:
        tune, seed, progress = self.tune, self.stream.seed, context.progress
        comparison = _held_out(self.learners, stream, tune, self.epochs, seed, progress=progress)
        learnt = "Weights and rates" if tune else "Weights"
        return comparison, f"A random third held out. {learnt} come from the rest"


def _headline(comparison: Comparison) -> str:
    def named(entry: Entry) -> str:
        name = m.escape(entry.name) if entry.learner else f"“{entry.name}”"
        return m.tint(name, entry_style(entry, comparison).color)

    if not (giveaways := comparison.giveaways):
        return verdict(comparison, named)
    gives = "gives" if len(giveaways) == 1 else "give"
    return f"{_features(giveaways)} {gives} the target away, so these errors are too good."


def _features(names: Sequence[str]) -> str:
    bold = [f"<b>{m.escape(shortened(name, 20))}</b>" for name in names]
    if len(bold) > _MOST_NAMED:
        bold[_MOST_NAMED - 1 :] = [f"{len(bold) - _MOST_NAMED + 1} more"]
    return listed(bold)


def _remedy(learner: Learner, stream: Stream) -> tuple[str, Changes] | None:
    """A change of the stream that would let the learner run, with words for its button.

    None is offered that changes the task, since the others' errors would then mean something else.
    """
    if stream.task not in learner.tasks:
        return None
    try:
        require(learner, stream)
    except Unsuitable as refusal:
        return next(iter(refusal.choices), None)
    return None


def _reasons(comparison: Comparison) -> str:
    """Markup for each learner that could not run: why not, and a button if one can mend it."""
    html = ""
    for entry in comparison.entries:
        if entry.learner and np.isnan(entry.error):
            html += m.aside(f"<b>{m.escape(entry.name)} did not run.</b> {m.escape(entry.note)}")
            if remedy := _remedy(entry.learner, comparison.scoring.stream):
                html += m.toolbar(m.button(remedy[0], "mend", entry.learner.key))
    return html
