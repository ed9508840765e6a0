"""The ScInOL paper's test on real data (Appendices E and F), for any stream of classes."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.engine.learner import Learner
from olviz.experiments.rate_grid import LINEUP, RateGrid
from olviz.experiments.sweeps import WORK, mean_of
from olviz.kit import glossary
from olviz.kit.cache import cached
from olviz.kit.context import Context, Unsuitable
from olviz.kit.drawing import rate_grid
from olviz.kit.drawing.charts import Axis, padded
from olviz.kit.drawing.spread import level
from olviz.kit.drawing.style import MUTED
from olviz.kit.fetched import download, fetched
from olviz.kit.own_learners import working
from olviz.kit.runs import require
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.ogd import OGD
from olviz.parameters import Integer, parameter
from olviz.player import markup as m
from olviz.player.scene import Row, Scene, Text
from olviz.streams.fetching import differences
from olviz.streams.stream import Stream
from olviz.views.compare.common import each_row_once
from olviz.views.compare.held_out import EPOCHS
from olviz.views.compare.paper_runs import holdout_experiment, pass_work
from olviz.views.compare.paper_sets import table_2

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
        grid = _holdout_experiment(learners, stream, self.epochs, seeds, progress=context.progress)
        scene = _scene(grid, settings.title, stream)
        return Shown(scene, notices, downloads=[rate_grid.scores_download(grid)])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "paper_sets":
            return Go(self.changed({"stream": "openml", "dataset": ""}))
        if event.name == "fetch_set":
            download(event.value, context.progress)
            return Go(self.changed({"stream": "openml", "dataset": event.value}))
        return super().act(event, context)

    @property
    def glossary(self) -> glossary.Glossary:
        return glossary.for_learners([OGD()])

    def _able(self, stream: Stream, notices: list[str]) -> tuple[Learner, ...]:
        """The learners to compare, or `Unsuitable` if the stream is of the wrong kind or size."""
        if stream.task == "regression":
            raise Unsuitable(
                "The paper's test needs classes, and this stream's targets are numbers. The tab "
                "“Held out” takes numbers.",
                [("Make two classes of it", {"recast": "binary"})],
            )
        learners = working(self.learners, stream, None, notices)
        for learner in learners:
            require(learner, stream)
        room = int(WORK.value / pass_work(learners, stream))
        if 1 <= room < self.epochs * self.splits:
            passes = min(room, self.epochs)
            raise Unsuitable(
                f"On a stream of this size, the limit ({WORK.variable}) allows {room:,} of the "
                f"{self.epochs * self.splits:,} passes asked for, counting every split.",
                [(f"Run one split, to pass {passes}", {"splits": "1", "epochs": str(passes)})],
            )
        return learners


def _scene(grid: RateGrid, title: str, stream: Stream) -> Scene:
    passes = len(grid.times)
    ticks = {float(n): str(n) for n in grid.times} if passes <= 10 else None
    ends = (0.7, passes + 0.3)
    x, y = Axis("passes of training", range=ends, ticks=ticks), rate_grid.grid_loss_axis(grid, 4.0)
    loss = rate_grid.training_chart(
        grid, "loss", x, y, [level(grid.idle, ends, "no learning", MUTED)]
    )

    commonest = np.unique(stream.y, return_counts=True)[1].max() / stream.T
    bests = (mean_of(entry.accuracies[entry.best], axis=0) for entry in grid.entries)
    share = Axis("share correct", range=padded(commonest, *bests))
    baseline = level(commonest, ends, "most frequent", MUTED)
    accuracy = rate_grid.training_chart(grid, "accuracy", x, share, [baseline])

    more = [replace(accuracy, height=360), Row([table_2(title, stream), _method(grid, stream)])]
    buttons = m.button("The paper's data sets", "paper_sets")
    return rate_grid.grid_scene(grid, "", [loss, rate_grid.rates_chart(grid, y)], more, buttons)


def _method(grid: RateGrid, stream: Stream) -> Text:
    splits = m.counted(grid.entries[0].losses.shape[1], "random split")
    method = (
        f"In each of {splits}, {stream.T // 3:,} of the {stream.T:,} rows are held out. Every "
        "learner meets the others in the same order, which is fresh in each pass, and is scored on "
        "the held-out rows after each pass. Nothing is standardised."
    )
    paragraphs = m.paragraph(method) + m.paragraph(rate_grid.METHOD)
    return Text(paragraphs, "The experiment (Appendices E and F)")
