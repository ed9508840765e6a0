"""The matrix filling in, pass by pass."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.experiments.completion.fitting import Factors
from olviz.kit.context import Context
from olviz.kit.drawing.style import GREEN, RED
from olviz.kit.update.blackboard import to_blackboard
from olviz.kit.view import Event, Go
from olviz.player import markup as m
from olviz.player.scene import Row, Scene, Text
from olviz.views.completion.corner import Corner
from olviz.views.completion.errors import by_pass, error_sketch, how_it_works
from olviz.views.completion.inside import followed
from olviz.views.completion.parts import sparsity
from olviz.views.completion.settings import CompletionView, Run, reporter

_FOLLOW = m.button("Follow one entry", "clips")
_HOW_TO_FOLLOW = m.paragraph(
    "Click an observed entry to see its update of P in this pass. The button picks the entry whose "
    "update sets the most weights to 0."
)


@dataclass(frozen=True, kw_only=True)
class FillingView(CompletionView):
    """A corner of the matrix with and without its gaps, beside the error on the hidden entries."""

    def scene(self, run: Run, context: Context) -> Scene:
        split = self.split(context)
        corner = Corner.of(split, self.source)
        (known, seen, filled), pixels = corner.pictures(run.history)
        parts, more_pixels = corner.parts(run.history)
        error = error_sketch(split, [by_pass(run.errors, run.label, run.style.color)], size=1.2)

        mean, ours = m.number(split.mean_error), m.tint("«held_out»", run.style.color)
        tied = np.array([m.number(value) == mean for value in run.errors])
        beats = (run.errors < split.mean_error) & ~tied
        headline = (
            f"{run.label} fills the gaps with an error of {ours}. "
            + m.when("beats", f"That {m.tint('beats', GREEN)} guessing the mean, at {mean}.")
            + m.when("tied", "Guessing the mean does as well.")
            + m.when("!beats&!tied", f"Guessing the mean {m.tint('does better', RED)}, at {mean}.")
        )
        return Scene(
            headline=headline,
            stage=Row(
                [
                    Row(
                        [seen, replace(filled, title="Filled in. Click an entry")],
                        name="filled",
                        size=2,
                    ),
                    error,
                ]
            ),
            buttons=_FOLLOW,
            more=[
                Row([known, seen, filled, parts], name="matrix", wide=True, height=340),
                sparsity(run, height=300),
                Text(_HOW_TO_FOLLOW + m.toolbar(_FOLLOW), "Follow one entry", name="follow"),
                how_it_works(split),
            ],
            frames=self.frames,
            data={
                **pixels,
                **more_pixels,
                "held_out": run.errors,
                "observed": run.result.observed_errors,
                "beats": beats,
                "tied": tied,
                "zeros_P": run.history.zeros[:, 0],
                "zeros_Q": run.history.zeros[:, 1],
            },
        )

    def act(self, event: Event, context: Context) -> Go | str:
        """An entry that is followed opens its update of P on the blackboard."""
        if event.name not in ("follow", "clips"):
            return super().act(event, context)
        split, learner, entry = self.split(context), self.learner(context), None
        if event.name == "follow":
            entry = Corner.of(split, self.source).nearest(event.x, event.y)
        factors = Factors(split, learner, self.rank)
        in_pass = min(event.frame or self.passes, self.passes)
        update = followed(factors, in_pass, entry, reporter(context, "Replaying the run"))
        row, column = split.matrix.name(0, update.a)[:40], split.matrix.name(1, update.b)[:40]
        of_row, of_column = self.source.nouns
        origin = (
            f"From the matrix: {of_row} {row}, {of_column} {column}, in pass {in_pass}. "
            "w is that row of P, and x that column of Q."
        )
        return to_blackboard(learner, update.w, update.x, update.y, self.seed, update.t, origin)
