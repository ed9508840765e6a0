"""A problem to work through, with each step marked at once."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from olviz.course.exercises.catalogue import EXERCISES
from olviz.course.exercises.lemma1 import CASES
from olviz.course.exercises.markup import markup
from olviz.course.exercises.problem import Problem, Step
from olviz.course.exercises.typed import read_indices
from olviz.kit.context import Changes, Choices, Context
from olviz.kit.glossary import BETTING, COINS, COMMON, DESCENT, PASSIVE_AGGRESSIVE, Glossary
from olviz.kit.location import link_to, open_link
from olviz.kit.view import Event, Go, Shown, View
from olviz.parameters import Choice, Flag, Integer, Numbers, Words, parameter
from olviz.player.markup import aside, button, escape, link, paragraph, toolbar
from olviz.player.scene import Column, Panel, Row, Scene, Text
from olviz.views.practice.attempt import Attempt
from olviz.views.practice.breakpoints import FEATURE
from olviz.views.practice.figures import figure
from olviz.views.practice.plane import PLACE, meant, placed_text
from olviz.views.practice.skills import progress
from olviz.views.practice.worksheet import step_to_do, steps_done
from olviz.views.practice.your_turn import Turn, your_turn

_SEEDS, _MOST_STEPS = 10**9, 100
_TITLES = {key: kind.title for key, kind in EXERCISES.items()}
_SYMBOLS = {"regret": DESCENT, "nnpa": PASSIVE_AGGRESSIVE, "scinol": BETTING}
"""By the article that teaches an exercise."""
_ON_A_STEP = ("answer", "choose", "none", "ask_hint", "show", PLACE, FEATURE, *CASES)


@dataclass(frozen=True, kw_only=True)
class Practice(View):
    """The link holds the problem and the work on it. Only the browser knows of earlier ones."""

    exercise: str = parameter("ogd", Choice(label="exercise", options=_TITLES, main=True))
    seed: int = parameter(
        1, Integer(label="problem number", low=0, high=_SEEDS, when=lambda view: not view.source)
    )
    source: str = parameter("", Words(label="link to the run", most=200_000, control=False))
    round: int = parameter(
        0, Integer(label="round", low=0, high=10**12, control=False, when=lambda view: view.round)
    )
    done: int = parameter(
        0,
        Integer(label="steps done", low=0, high=_MOST_STEPS, control=False, when=lambda v: v.done),
    )
    shown: tuple[float, ...] = parameter(
        (), Numbers(label="steps that were shown", most=_MOST_STEPS, control=False)
    )
    helped: bool = parameter(False, Flag(label="had help or a wrong answer", control=False))
    entry: str = parameter("", Words(label="answer", most=500, control=False))
    placed: bool = parameter(False, Flag(label="it is on the figure, unchecked", control=False))
    hint: bool = parameter(False, Flag(label="the hint is on show", control=False))

    def compute(self, context: Context) -> Shown:
        attempt, turn = self._attempt(context)
        problem, steps = attempt.problem, len(attempt.problem.steps)
        if attempt.step:
            state = f"step {attempt.done + 1} of {steps}"
            now = step_to_do(attempt.step, self.entry, checked=self._checked, hint=self.hint)
        else:
            state = "solved, with a hint or a second try" if self.helped else "solved"
            now = self._ending(turn)
        work = steps_done(attempt, self.shown) + now
        work += "" if turn else progress(attempt, self.helped)
        question = markup(problem.question) + (aside(escape(turn.words)) if turn else "")
        sheet = f'<ol-worksheet data-focus="{int(not self.placed)}">{work}</ol-worksheet>'
        given, picture = Text(f'<div class="ol-given">{question}</div>', size=0), figure(attempt)
        stage: Panel
        if context.panels:  # in a lesson or an article, which is too narrow for it all side by side
            stage = Column([given, Row([replace(picture, size=1.15), Text(sheet)])])
        else:
            stage = Row([replace(picture, size=2.1), Column([given, Text(sheet)])])
        method = link_to("read", article=problem.article, section=problem.section)
        buttons = link("Read the method", method)
        if self.source:
            buttons = button("← Back to where you were", "link", self.source) + buttons
        headline = f"<b>{problem.title}</b>: {state}"
        stage = replace(stage, name="exercise")
        return Shown(Scene(headline=headline, stage=stage, buttons=buttons))

    def choices(self, context: Context) -> Choices:
        """A run's round decides which exercises there are."""
        return {"exercise": {}} if self.source else {}

    @property
    def glossary(self) -> Glossary:
        if self.source:
            return open_link(self.source).view.glossary
        if self.exercise == "kt":
            return COMMON | COINS
        return COMMON | _SYMBOLS[EXERCISES[self.exercise].article]

    def changed(self, changes: Changes) -> Self:
        """Another problem starts from its first step."""
        if not {"exercise", "seed", "source", "round"} & set(changes):
            return super().changed(changes)
        afresh = replace(self._unanswered(), done=0, shown=(), helped=False)
        return View.changed(afresh, changes)

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name not in _ON_A_STEP:
            return super().act(event, context)
        attempt = self._attempt(context)[0]
        return Go(self._after(event, attempt, attempt.step) if attempt.step else self)

    def _after(self, event: Event, attempt: Attempt, step: Step) -> Self:
        """An event that belongs to another step, such as a second click, changes nothing."""
        named, _, option = next(iter(event.fields), event.value).partition(":")
        if event.name == PLACE and (sketch := figure(attempt)).action:
            text = placed_text(sketch, step.answer, event.x, event.y)
            return replace(self, entry=text, placed=True)
        if event.name == FEATURE and step.answer.kind == "indices":
            picks = sorted({*(read_indices(self.entry) or ())} ^ {event.index + 1})
            return replace(self, entry=", ".join(map(str, picks)), placed=True)
        if event.name in step.answer.options:
            return self._marked(step, event.name)
        if named != step.name:
            return self
        if event.name == "none":
            return replace(self, entry="none", placed=True)
        if event.name == "ask_hint":
            return replace(self, hint=True, helped=True)
        if event.name == "show":
            return replace(self._onward(), shown=(*self.shown, self.done + 1), helped=True)
        text = next(iter(event.fields.values()), option).strip()
        if self.placed and text == self.entry and (sketch := figure(attempt)).action:
            text = meant(sketch, step.answer, text)
        return self._marked(step, text) if text else self

    def _marked(self, step: Step, text: str) -> Self:
        """Text that cannot be read is no mistake. A second mistake brings the hint."""
        verdict = step.answer.mark(text).verdict
        if verdict == "right":
            return self._onward()
        view = replace(self, entry=text, placed=False)
        if verdict == "unreadable":
            return view
        before = step.answer.mark(self.entry).verdict
        again = self._checked and text != self.entry and before != "unreadable"
        return replace(view, helped=True, hint=self.hint or again)

    def _onward(self) -> Self:
        return replace(self._unanswered(), done=self.done + 1)

    def _unanswered(self) -> Self:
        return replace(self, entry="", placed=False, hint=False)

    @property
    def _checked(self) -> bool:
        return bool(self.entry) and not self.placed

    def _attempt(self, context: Context) -> tuple[Attempt, Turn | None]:
        turn = your_turn(self.source, self.exercise, self.round, context) if self.source else None
        problem = turn.problem if turn else _problem(self.exercise, self.seed)
        done = min(self.done, len(problem.steps))
        return Attempt(problem, done, self.entry, self == self._unanswered()), turn

    def _ending(self, turn: Turn | None) -> str:
        words = "Every step is done." if self.helped else "✓ Every step was right at the first try."
        if not turn:
            ways = [button("Next problem", "seed", str((self.seed + 1) % _SEEDS))]
        else:
            ways = [button(other.title, "exercise", other.key) for other in turn.others]
            if turn.round < turn.last_round:
                ways.insert(0, button("Next round", "round", str(turn.round + 1)))
            if turn.round:
                there = open_link(self.source).placed(frame=turn.round, step=0).link
                ways.append(button(f"See round {turn.round:,} in the run", "link", there))
        return f'<div class="ol-to-do ol-solved">{paragraph(words)}{toolbar(*ways)}</div>'


@lru_cache(maxsize=256)
def _problem(exercise: str, seed: int) -> Problem:
    return EXERCISES[exercise].from_seed(seed)
