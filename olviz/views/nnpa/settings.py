"""What the pictures of NN-PA on a stream share: their settings, their run and their rounds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Ints
from olviz.engine.trace import Trace
from olviz.experiments.search import searches
from olviz.kit.context import Context
from olviz.kit.drawing.regret import regret_columns
from olviz.kit.drawing.thinning import events, held_rounds
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import cached_run, divergences
from olviz.kit.source import StreamSettings
from olviz.kit.update.blackboard import MOST_DIMENSIONS, to_blackboard
from olviz.kit.update.columns import numbers_per_update, update_columns
from olviz.kit.update.updates import Updates
from olviz.kit.update.weights import plane_columns
from olviz.kit.update.words import GLOSSARY, headline
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.nnpa import NNPA, PASSIVE, TOO_HIGH, TOO_LOW
from olviz.player.markup import button
from olviz.player.scene import Frames, Panel, Scene
from olviz.streams.stream import Stream
from olviz.theory.regret import Report

_BLACKBOARD = button("To the blackboard", "blackboard")
_DIVERGED = 3
"""In the column "case", after Lemma 1's three."""


@dataclass(frozen=True, kw_only=True)
class NNPAView(StreamView):
    """NN-PA on a stream, round by round. A step into a round is a step of its search."""

    stream: StreamSettings = group(StreamSettings(rounds=200, features=8, noise=0.3, seed=0))
    learner: NNPA = group(NNPA(variant="I", C=0.2, epsilon=0.1))

    @property
    def glossary(self) -> Glossary:
        return GLOSSARY

    def trace(self, context: Context) -> Trace:
        stream = self.stream.load(context)
        return cached_run(self.learner, stream, self.stream.seed, progress=context.progress)

    def shown(
        self,
        context: Context,
        sentence: str,
        stage: Panel,
        more: Sequence[Panel] = (),
        report: Report | None = None,
        blackboard: bool = True,
    ) -> Shown:
        """A scene of these panels, with a frame for each round. `sentence` tells of one round.

        With `blackboard`, a button opens the round on /projection.
        """
        trace = self.trace(context)
        T, d = trace.stream.T, trace.stream.d
        numbers = numbers_per_update(d, float(trace.record["pivots"].mean()))
        rounds = held_rounds(T, context.frame, numbers)
        updates = self._updates(trace, rounds)
        data, steps = update_columns(updates)
        if d == 2:
            data |= plane_columns(updates, data["w_top"])
        if report:
            data |= regret_columns(report, rounds)
        start, kinds = _first_round(updates, rounds), _events(trace, context.frame)
        scene = Scene(
            headline=headline(sentence, self.learner, d),
            question="It predicts «before» for a target of «y». Which of the three cases is it?",
            stage=stage,
            buttons=_BLACKBOARD if blackboard and d <= MOST_DIMENSIONS else "",
            more=more,
            frames=Frames(name="round", count=T, held=rounds, start=start, events=kinds),
            data=data,
            steps=steps,
        )
        return Shown(scene, divergences([trace]), [report or trace])

    def _updates(self, trace: Trace, rounds: Ints) -> Updates:
        X, y = trace.stream.X[rounds - 1], trace.stream.y[rounds - 1]
        W, W_after = trace.inspect(rounds, ["w", "w_after"]).values()
        record = {name: values[rounds - 1] for name, values in trace.record.items()}
        record["case"] = np.where(rounds > trace.finite_rounds, _DIVERGED, record["case"])
        return Updates(self.learner, W, X, y, W_after, record, searches(trace, rounds))

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "blackboard":
            return super().act(event, context)
        trace = self.trace(context)
        t = min(max(event.frame, 1), trace.stream.T)
        x, y = trace.stream.X[t - 1], trace.stream.y[t - 1]
        return to_blackboard(self.learner, trace.weights_at(t), x, y, self.stream.seed, t)


def feature_names(stream: Stream) -> Sequence[str]:
    """No names if they are x1, x2, …, which would only repeat the features' numbers."""
    return () if stream.feature_names[-1] == f"x{stream.d}" else stream.feature_names


def _first_round(updates: Updates, rounds: Ints) -> int:
    """The round to open on: one whose search takes a large weight to 0, once regret has grown."""
    lost = np.where(updates.W_after == 0, updates.W, 0).max(axis=1)
    lost[updates.search.count == 0] = 0
    aggressive = np.isin(updates.record["case"], (TOO_LOW, TOO_HIGH))
    in_the_middle = (rounds > 0.3 * rounds[-1]) & (rounds <= 0.8 * rounds[-1])
    # The last key counts most.
    ranked = np.lexsort((-rounds, lost, in_the_middle, lost > 0, aggressive))
    return int(rounds[ranked[-1]])


def _events(trace: Trace, wanted: int) -> dict[str, Ints]:
    record = trace.record
    kinds = {
        "search that clips a weight": (record["pivots"] > 0) & (record["clipped"] > 0),
        "search with a rejection": record["rejected"] > 0,
        "search skipped (Lemma 3)": record["skipped"],
        "passive round": record["case"] == PASSIVE,
        "too low": record["case"] == TOO_LOW,
        "too high": record["case"] == TOO_HIGH,
    }
    return {kind: events(happens, wanted) for kind, happens in kinds.items()}
