"""“Your turn”: a problem that is made from what another page shows."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from olviz.course.exercises.descent import OGDStep
from olviz.course.exercises.lemma1 import NNPAUpdate
from olviz.course.exercises.pivots import PivotSearch
from olviz.course.exercises.problem import Problem
from olviz.course.exercises.scinol import ScInOL1Round, ScInOL2Round
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.kit.context import Context
from olviz.kit.link import flatten
from olviz.kit.location import Location, open_link
from olviz.kit.stage import runs_to_practise
from olviz.learners.nnpa import NNPA
from olviz.player.scene import Scene

_DIGITS = 3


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
        problems, words = _of_update(location, shown.scene, frame), "The update that was on show"
    exercise = exercise or _on_show(location)
    chosen = next((problem for problem in problems if problem.key == exercise), problems[0])
    others = tuple(problem for problem in problems if problem is not chosen)
    return Turn(chosen, f"{words}, rounded to {_DIGITS} digits.", others, t, last)


def _on_show(location: Location) -> str:
    """The exercise that suits the picture, where a round offers several."""
    if version := getattr(location.view, "version", ""):
        return f"scinol{version}"
    return PivotSearch.key if location.tab.name == "search" else ""


def _of_round(traces: list[Trace], t: int, location: Location) -> tuple[list[Problem], str]:
    trace, stream = traces[0], traces[0].stream
    words = f"Round {t:,} of the stream{' (its last)' if t == stream.T else ''}"
    if isinstance(trace.learner, NNPA):
        problems: list[Problem] = [NNPAUpdate.from_round(trace, t, _DIGITS)]
        with suppress(InputError):  # most rounds need no search
            problems.append(PivotSearch.from_round(trace, t, _DIGITS))
        return problems, words

    # The weight that the page follows, if it follows one.
    label = min(getattr(location.view, "label", 1), stream.K)
    first_used = int(np.argmax(stream.magnitudes > 0)) + 1
    feature = min(getattr(location.view, "feature", 0) or first_used, stream.d)
    words += f", class “{stream.class_names[label - 1]}”" if stream.K > 1 else ""
    if trace.learner.key == OGDStep.key:
        return [OGDStep.from_round(trace, t, label, _DIGITS)], words
    kinds = {kind.key: kind for kind in (ScInOL1Round, ScInOL2Round)}
    return (
        [kinds[one.learner.key].from_round(one, t, feature, label, _DIGITS) for one in traces],
        f"{words}, feature “{stream.feature_names[feature - 1]}”",
    )


def _of_update(location: Location, scene: Scene, frame: int) -> list[Problem]:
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
    update = NNPAUpdate.from_numbers(learner, w, x, y, _DIGITS)
    return [update, PivotSearch.from_update(update)] if update.needs_search else [update]
