"""“Your turn”: a problem that is made from what another page shows."""

from dataclasses import dataclass

import numpy as np

from olviz.course.exercises import from_run
from olviz.course.exercises.lemma1 import NNPAUpdate
from olviz.course.exercises.problem import Problem
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.kit.context import Context
from olviz.kit.link import flatten
from olviz.kit.location import Location, open_link
from olviz.kit.stage import runs_to_practise
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.player.scene import Scene


@dataclass(frozen=True)
class Turn:
    problem: Problem
    words: str
    """Plain text that says where its numbers come from."""
    others: tuple[Problem, ...]
    """The other exercises that the same round offers."""
    round: int = 0
    """0 if the page shows one update and no stream."""
    last_round: int = 0


def your_turn(source: str, exercise: str, t: int, context: Context) -> Turn:
    """Round t of the run that a link shows. If t is 0, the next round, or else the last."""
    location = open_link(source)
    if not location.page.your_turn:
        raise InputError(f"No problem can be made from the page /{location.page.address}.")
    shown = location.show_in(context)
    traces, frames = runs_to_practise(location, shown), shown.scene.frames
    frame = location.place.get("frame") or (frames.start if frames else 1)
    if traces:
        last = max(trace.finite_rounds for trace in traces)
        t = t or max(min(frame + 1, last), 1)
        problems, words = _of_round(traces, t, location)
    else:
        t, last = 0, 0
        problems, words = _of_update(location, shown.scene, frame)
    by_key = {problem.key: problem for problem in problems}
    chosen = by_key.get(exercise) or by_key.get(_on_show(location)) or problems[0]
    others = tuple(problem for problem in problems if problem is not chosen)
    return Turn(chosen, f"{words}, rounded to 3 digits.", others, t, last)


def _on_show(location: Location) -> str:
    """The exercise that suits the picture, where a round offers several."""
    if version := getattr(location.view, "version", ""):
        return f"scinol{version}"
    return "pivots" if location.tab.name == "search" else ""


def _of_round(traces: list[Trace], t: int, location: Location) -> tuple[list[Problem], str]:
    trace, stream = traces[0], traces[0].stream
    words = f"Round {t:,} of the stream{' (its last)' if t == stream.T else ''}"
    label = min(getattr(location.view, "label", 1), stream.K)  # that which the page follows
    if stream.K > 1:
        words += f", class “{stream.class_names[label - 1]}”"
    if isinstance(trace.learner, NNPA):
        return _with_search(from_run.nnpa_round(trace, t), trace, t), words + _narrowed(stream.d)
    if isinstance(trace.learner, OGD):
        return [from_run.ogd_step(trace, t, label)], words + _narrowed(stream.d)
    first_used = int(np.argmax(stream.magnitudes > 0)) + 1
    feature = min(getattr(location.view, "feature", 0) or first_used, stream.d)
    words += f", feature “{stream.feature_names[feature - 1]}”"
    return [from_run.scinol_round(one, t, feature, label) for one in traces], words


def _with_search(update: NNPAUpdate, trace: Trace | None = None, t: int = 1) -> list[Problem]:
    return [update, from_run.pivot_search(update, trace, t)] if update.needs_search else [update]


def _narrowed(features: int) -> str:
    if features <= from_run.MOST_FEATURES:
        return ""
    return f", made smaller: only the {from_run.MOST_FEATURES} features that add most to ŷ"


def _of_update(location: Location, scene: Scene, frame: int) -> tuple[list[Problem], str]:
    """The update of a page that has the settings w, x and y, and whose frames are targets."""
    given = {setting.key: setting for setting in flatten(location.view)}
    if not {"w", "x", "y", "epsilon"} <= set(given):
        raise InputError("No problem can be made from this picture. Choose another tab.")
    y, frames, learner = given["y"].value, scene.frames, given["epsilon"].owner
    if frames and "y" in scene.data:
        held = np.arange(1, frames.count + 1) if frames.held is None else frames.held
        y = scene.data["y"][np.abs(held - frame).argmin()]
    assert isinstance(learner, NNPA)
    w, x = np.array(given["w"].value), np.array(given["x"].value)
    problems = _with_search(from_run.nnpa_update(learner, w, x, y))
    return problems, "The update that was on show" + _narrowed(len(w))
