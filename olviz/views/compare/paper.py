"""The ScInOL paper's test on real data (Appendices E and F), for any stream of classes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Ints
from olviz.engine.learner import Learner
from olviz.experiments.rate_grid import LINEUP, Scores, holdout_experiment, is_logistic, pass_work
from olviz.experiments.sweeps import WORK, mean_of
from olviz.kit.cache import cached
from olviz.kit.context import Context, Unsuitable
from olviz.kit.drawing import rate_grid
from olviz.kit.drawing.charts import Axis, chart, padded
from olviz.kit.drawing.spread import level
from olviz.kit.drawing.tunings import learning_curves
from olviz.kit.fetched import download, fetched
from olviz.kit.glossary import Glossary, for_learners
from olviz.kit.own_learners import working
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.ogd import OGD
from olviz.parameters import Integer, parameter
from olviz.player import markup as m
from olviz.player.scene import Row, Scene, Text
from olviz.streams.fetching import differences
from olviz.streams.stream import Stream
from olviz.views.compare.errors import EPOCHS, each_row_once
from olviz.views.compare.paper_sets import table_2
from olviz.wording import counted, listed

_holdout_experiment = cached(holdout_experiment)


@dataclass(frozen=True, kw_only=True)
class PaperTest(StreamView):
    """The cross-entropy on a held-out third after each pass. A frame is one of nine rates."""

    learners: tuple[Learner, ...] = parameter(LINEUP, rate_grid.LEARNERS)
    epochs: int = parameter(10, EPOCHS)
    splits: int = parameter(3, Integer(label="random splits", low=1, high=30, main=True))

    def compute(self, context: Context) -> Shown:
        settings = self.stream
        stream, notices = each_row_once(settings, context)
        learners = self._able(stream, notices)
        if settings.stream == "openml":
            notices += differences(fetched(settings.dataset), settings.dataset)
        seeds = range(settings.seed, settings.seed + self.splits)
        results = _holdout_experiment(
            learners, stream, self.epochs, seeds, progress=context.progress
        )
        passes = np.arange(1, self.epochs + 1)
        scene = self._scene(results, passes, stream)
        return Shown(scene, notices, downloads=[rate_grid.scores_download(results, passes)])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "paper_sets":
            return Go(self.changed({"stream": "openml", "dataset": ""}))
        if event.name == "fetch_set":
            download(event.value, context.progress)
            return Go(self.changed({"stream": "openml", "dataset": event.value}))
        return super().act(event, context)

    @property
    def glossary(self) -> Glossary:
        return for_learners([OGD()])

    def _able(self, stream: Stream, notices: list[str]) -> tuple[Learner, ...]:
        """The learners to compare, or `Unsuitable` if the stream is of the wrong kind or size."""
        if stream.task == "regression":
            raise Unsuitable(
                "The paper's test needs classes, and this stream's targets are numbers. The tab "
                "“Held out” takes numbers.",
                [("Make two classes of it", {"recast": "binary"})],
            )
        able = [one for one in self.learners if is_logistic(type(one)) and not one.refusal(stream)]
        if unable := [learner.title for learner in self.learners if learner not in able]:
            reason = f"The paper's loss does not suit {listed(unable)} on this stream."
            if not able:
                papers = ",".join(learner.key for learner in LINEUP)
                raise Unsuitable(reason, [("Use the paper's learners", {"learners": papers})])
            notices.append(reason)
        learners = working(able, stream, None, notices)
        room = int(WORK.value / pass_work(learners, stream))
        if 1 <= room < self.epochs * self.splits:
            passes = min(room, self.epochs)
            raise Unsuitable(
                f"On a stream of this size, the limit ({WORK.variable}) allows {room:,} of the "
                f"{self.epochs * self.splits:,} passes asked for, counting every split.",
                [(f"Run one split, to pass {passes}", {"splits": "1", "epochs": str(passes)})],
            )
        return learners

    def _scene(self, results: Sequence[Scores], passes: Ints, stream: Stream) -> Scene:
        ticks = {float(n): str(n) for n in passes} if self.epochs <= 10 else None
        ends, idle = (0.7, self.epochs + 0.3), np.log(len(stream.class_names))
        x = Axis("passes of training", range=ends, ticks=ticks)
        y = rate_grid.cross_entropy_axis(results, idle, 4.0)
        loss = rate_grid.training_chart(results, passes, x, y, [level(idle, ends, "no learning")])

        commonest = np.unique(stream.y, return_counts=True)[1].max() / stream.T
        bests = [mean_of(result.accuracies[result.best]) for result in results]
        accuracy = chart(
            "Test accuracy as training goes on",
            [level(commonest, ends, "most frequent")],
            x,
            Axis("share correct", range=padded(commonest, *bests)),
            marks=learning_curves(results, passes, of="accuracy"),
            name="accuracy",
            height=360,
        )

        split = (
            f"In each of {counted(self.splits, 'random split')}, {stream.T // 3:,} of the "
            f"{stream.T:,} rows are held out. Every learner meets the others in the same order, "
            "which is fresh in each pass. Nothing is standardised."
        )
        method = m.paragraph(split) + m.paragraph(rate_grid.METHOD)
        texts = [table_2(self.stream.title, stream), Text(method, "Appendices E and F")]
        buttons = m.button("The paper's data sets", "paper_sets")
        pictures = [loss, rate_grid.rates_chart(results, y)]
        return rate_grid.grid_scene(results, pictures, [accuracy, Row(texts)], buttons)
