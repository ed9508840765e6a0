"""/experiments: the ScInOL paper's experiments, run afresh."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.learner import Learner
from olviz.experiments.sweeps import WORK, needs_tuning
from olviz.kit import glossary
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Context, Unsuitable
from olviz.kit.fetched import download, fetched
from olviz.kit.fields import Lineup, group
from olviz.kit.glossary import Glossary
from olviz.kit.own_learners import own, working
from olviz.kit.runs import require
from olviz.kit.source import StreamSettings
from olviz.kit.view import Download, Event, Go, Shown, StreamView
from olviz.learners.ftl import FTL
from olviz.learners.ogd import OGD
from olviz.learners.pa import PA
from olviz.learners.perceptron import Perceptron
from olviz.parameters import Choice, Flag, Integer, parameter
from olviz.streams.fetching import differences
from olviz.streams.stream import Stream
from olviz.streams.writing import table_csv
from olviz.views.experiments.comparison import RATES, Comparison
from olviz.views.experiments.holdout import holdout_experiment, pass_work
from olviz.views.experiments.scene import holdout_scene, toy_scene
from olviz.views.experiments.toy import LINEUP, toy_experiment, toy_stream

EXPERIMENTS = {"toy": "Toy", "holdout": "Real data"}

_toy, _holdout = cached(toy_experiment), cached(holdout_experiment)


def _is_toy(view: "ExperimentsView") -> bool:
    return view.experiment == "toy"


def _is_holdout(view: "ExperimentsView") -> bool:
    return view.experiment == "holdout"


@dataclass(frozen=True, kw_only=True)
class ExperimentsView(StreamView):
    experiment: str = parameter("toy", Choice(label="experiment", options=EXPERIMENTS, main=True))
    stream: StreamSettings = group(StreamSettings(stream="breast_cancer"), when=_is_holdout)
    learners: tuple[Learner, ...] = parameter(
        LINEUP,
        Lineup(
            label="learners",
            main=True,
            offers=lambda kind: "binary" in kind.tasks and kind not in (PA, Perceptron, FTL),
            hides=lambda learner, name: name == learner.tuned and needs_tuning(learner),
        ),
    )
    runs: int = parameter(10, Integer(label="runs", low=1, high=50, main=True, when=_is_toy))
    own_runs: int = parameter(
        1,
        Integer(
            label="runs of your own learner",
            help="Plain Python is slow, and each run tries nine rates.",
            low=1,
            high=50,
            main=True,
            when=lambda view: _is_toy(view) and bool(own(view.learners)),
        ),
    )
    first_seed: int = parameter(0, Integer(label="first seed", low=0, high=10**9, when=_is_toy))
    sampled: bool = parameter(
        False,
        Flag(
            label="score on 100,000 fresh examples",
            help="As the paper does. It is slower than the exact expectation, which it estimates.",
            when=_is_toy,
        ),
    )
    epochs: int = parameter(
        10, Integer(label="passes of training", low=1, high=100, main=True, when=_is_holdout)
    )
    splits: int = parameter(
        3, Integer(label="random splits", low=1, high=30, main=True, when=_is_holdout)
    )

    @property
    def glossary(self) -> Glossary:
        return glossary.for_learners([OGD()])

    def compute(self, context: Context) -> Shown:
        return self._toy(context) if _is_toy(self) else self._holdout(context)

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "fetch_set":
            download(event.value, context.progress)
            changes = {"experiment": "holdout", "stream": "openml", "dataset": event.value}
            return Go(self.changed(changes))
        return super().act(event, context)

    def _toy(self, context: Context) -> Shown:
        notices: list[str] = []
        learners = self.learners
        if own(learners):
            learners = working(learners, toy_stream(self.first_seed), None, notices)
        seeds, slow = range(self.first_seed, self.first_seed + self.runs), own(learners)
        quick = tuple(learner for learner in learners if learner not in slow)
        parts = [
            _toy(lineup, their_seeds, sampled=self.sampled, progress=context.progress)
            for lineup, their_seeds in ((quick, seeds), (slow, seeds[: self.own_runs]))
            if lineup
        ]
        found = replace(parts[0], entries=tuple(e for part in parts for e in part.entries))
        if slow and self.own_runs < self.runs:
            notices.append(
                f"To save time, your own learner makes {self.own_runs} of the {self.runs} runs."
            )
        return Shown(toy_scene(found, sampled=self.sampled), notices, [], [_download(found)])

    def _holdout(self, context: Context) -> Shown:
        settings, notices = replace(self.stream, passes=1), []
        if self.stream.passes > 1:
            notices.append("Each row is used once, or copies of test rows would be trained on.")
        stream = settings.load(context)
        learners = self._able(stream, notices)
        if settings.stream == "openml":
            notices += differences(fetched(settings.dataset), settings.dataset)
        seeds = range(settings.seed, settings.seed + self.splits)
        found = _holdout(learners, stream, self.epochs, seeds, progress=context.progress)
        return Shown(holdout_scene(found, settings.title, stream), notices, [], [_download(found)])

    def _able(self, stream: Stream, notices: list[str]) -> tuple[Learner, ...]:
        """The learners to compare, or `Unsuitable` if the stream is of the wrong kind or size."""
        if stream.task == "regression":
            raise Unsuitable(
                "This comparison needs classes, and this stream's targets are numbers.",
                [("Make two classes of it", {"recast": "binary"})],
            )
        learners = working(self.learners, stream, None, notices)
        for learner in learners:
            require(learner, stream)
        room = int(WORK.value / pass_work(learners, stream))
        if 1 <= room < self.epochs * self.splits:
            passes = min(room, self.epochs)
            remedy: Changes = {"splits": "1", "epochs": str(passes)}
            raise Unsuitable(
                f"On a stream of this size, the limit ({WORK.variable}) allows {room:,} of the "
                f"{self.epochs * self.splits:,} passes asked for, counting every split.",
                [(f"Run one split, to pass {passes}", remedy)],
            )
        return learners


def _download(comparison: Comparison) -> Download:
    def content() -> bytes:
        shape = comparison.entries[0].losses.shape
        rates, runs, times = np.indices(shape).reshape(3, -1)
        columns = {
            "rate": np.array(RATES)[rates],
            "run": runs + 1,
            "after": comparison.times[times],
        }
        for entry in comparison.entries:
            for name, scores in (("loss", entry.losses), ("accuracy", entry.accuracies)):
                column = np.full(shape, np.nan)  # an own learner may have made fewer runs
                column[:, : scores.shape[1]] = scores
                columns[f"{entry.learner.label} {name}"] = column.ravel()
        return table_csv(columns)

    return Download("Every run's scores", "scores.csv", content)
