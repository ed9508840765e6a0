"""The matrix filling in, pass by pass."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.engine.recorder import recorder
from olviz.engine.rows import update_rows
from olviz.experiments.completion.fitting import Factors, History
from olviz.experiments.completion.split import Split
from olviz.kit.context import Context
from olviz.kit.drawing.style import GREEN, RED
from olviz.kit.update.blackboard import to_blackboard
from olviz.kit.update.weights import WEIGHT
from olviz.kit.view import Event, Go
from olviz.learners.nnpa import NNPA, TOO_HIGH
from olviz.player.marks import Boxes, Labels, Mark
from olviz.player.markup import aside, button, number, tint, when
from olviz.player.scene import Columns, Row, Scene, Sketch, Text
from olviz.views.completion.corner import Corner, pixels, shades
from olviz.views.completion.errors import errors_by_pass
from olviz.views.completion.parts import rows_of_Q, sparsity
from olviz.views.completion.settings import CompletionView, Run


@dataclass(frozen=True, kw_only=True)
class Filling(CompletionView):
    """A corner of the matrix with and without its gaps, beside the error on the hidden entries."""

    def scene(self, run: Run, context: Context) -> Scene:
        split = self.split(context)
        corner = Corner.of(split, self.source)
        sheets, guesses = _seen_and_filled(corner, run.history)
        parts, of_parts = rows_of_Q(corner, run.history)
        mean = number(split.mean_error)
        tied = np.array([number(error) == mean for error in run.errors])
        beats = (run.errors < split.mean_error) & ~tied
        return Scene(
            headline=f"{run.label} fills the gaps with an error of {tint('«held_out»', WEIGHT)}. "
            + when("beats", f"That {tint('beats', GREEN)} guessing the mean, at {mean}.")
            + when("tied", "Guessing the mean does as well.")
            + when("!beats&!tied", f"Guessing the mean {tint('does better', RED)}, at {mean}."),
            stage=Row([Row(sheets, name="follow", size=2), errors_by_pass(split, [run], 1.2)]),
            buttons=button("Follow one entry", "clips"),
            more=[
                Row([*sheets, parts], name="matrix", wide=True, height=340),
                Row([sparsity(run.history), _baselines(split)], height=300),
            ],
            frames=self.frames,
            data={**guesses, **of_parts, "held_out": run.errors, "beats": beats, "tied": tied},
        )

    def act(self, event: Event, context: Context) -> Go | str:
        """An entry that is followed opens its update of P on the blackboard."""
        if event.name not in ("follow", "clips"):
            return super().act(event, context)
        split, learner = self.split(context), self.learner(context)
        in_pass = min(event.frame or self.passes, self.passes)
        factors = Factors(split, learner, self.rank)
        for done in range(1, in_pass):
            factors.one_pass()
            context.progress(done / in_pass, "Replaying the run")
        entry = None
        if event.name == "follow":
            entry = Corner.of(split, self.source).nearest(event.x, event.y)
        if entry is None:
            entry = _clips_most(factors, learner)
        factors.update_P(split.observed.part(slice(entry)))

        a, b, r = (column[entry].item() for column in split.observed)
        of_row, of_column = self.source.nouns
        origin = (
            f"From the matrix: {of_row} {split.matrix.name(0, a)[:40]}, "
            f"{of_column} {split.matrix.name(1, b)[:40]}, in pass {in_pass}. "
            "w is that row of P, and x that column of Q."
        )
        t = factors.rounds + 1
        return to_blackboard(learner, factors.P[a], factors.Q[b], r, self.seed, t, origin)


def _clips_most(factors: Factors, learner: NNPA) -> int:
    """The entry whose next update of P sets the most weights to 0, if possible after a search."""
    observed = factors.split.observed
    log = recorder(len(observed.y), factors.split.seed)
    t = factors.rounds + 1 + np.arange(len(observed.y))
    update_rows(learner, factors.P.copy(), factors.Q, observed, t, log)
    record = log.rounds
    # The last key counts most.
    ranked = np.lexsort((record["case"] == TOO_HIGH, record["clipped"], record["pivots"] > 0))
    return int(ranked[-1])


def _seen_and_filled(corner: Corner, history: History) -> tuple[list[Sketch], Columns]:
    """The observed entries, and the same with their gaps filled from PQ."""
    observed = corner.values(corner.split.observed)
    empty_rows, empty_columns = corner.split.matrix.empty
    learnt = ~(empty_rows[corner.rows, None] | empty_columns[corner.columns])
    PQ = history.P[:, corner.rows] @ history.Q[:, corner.columns].swapaxes(1, 2)
    guesses = np.where(np.isnan(observed) & learnt, PQ, np.nan)

    def sheet(grid: Floats) -> Floats:
        return corner.laid_out(shades(grid, np.nan_to_num(observed).max() or 1.0))

    height, width = corner.laid_out(observed).shape
    opacity = 1 if corner.images else 0.35
    given = pixels(height, width, sheet(observed).ravel(), opacity=opacity)
    seen: list[Mark] = [given, _key("not seen", given.gap_color)]
    filled: list[Mark] = [
        replace(given, values=sheet(np.nan_to_num(observed)).ravel()),
        replace(given, values="guessed", color=WEIGHT),
        _key("guess", WEIGHT),
    ]
    data = {"guessed": sheet(np.nan_to_num(guesses)).reshape(len(PQ), -1)}
    if not corner.images:
        is_seen, is_guessed = ~np.isnan(observed), ~np.isnan(guesses[0])
        numbers = _in_cells(is_seen, [number(r, 2) for r in observed[is_seen]])
        seen.append(numbers)
        filled += [numbers, replace(_in_cells(is_guessed, "«guesses:2»"), color=WEIGHT)]
        data["guesses"] = guesses[:, is_guessed]
    x, y = corner.axes(height, width)
    sketches = [
        Sketch(title=title, x=x, y=y, equal=corner.images, marks=marks, action="follow")
        for title, marks in (("What the learner sees", seen), ("Filled in. Pick an entry", filled))
    ]
    return sketches, data


def _in_cells(cells: Bools, text: str | list[str]) -> Labels:
    down, across = np.argwhere(cells).T + 0.5
    return Labels(x=across, y=down, text=text)


def _key(name: str, color: str) -> Boxes:
    """An entry in a picture's key, with no shape of its own."""
    return Boxes(x=np.nan, y=0, x2=0, y2=0, color=color, name=name)


def _baselines(split: Split) -> Text:
    words = aside(
        f"The learner sees {len(split.observed.y):,} entries, and {len(split.hidden.y):,} are "
        f"hidden to measure it by. The error is 1 for guessing 0, {number(split.mean_error)} for "
        f"the mean, and {number(split.median_error)} for each column's median."
    )
    return Text(words, title="What it has to beat", name="baselines")
