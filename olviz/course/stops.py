"""The way through a lesson: a stop at each step, and another at each answer."""

from dataclasses import dataclass, replace

from olviz.course.folders import read_course
from olviz.course.lesson import Lesson, Step
from olviz.errors import InputError
from olviz.kit.location import Location, open_link
from olviz.player.scene import Guide, Scene


@dataclass(frozen=True)
class Stop:
    lesson: Lesson
    number: int
    """The step, from 1."""
    answered: bool

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def name(self) -> str:
        """As a link spells it: "2", then "2-answer"."""
        return f"{self.step.name}-answer" if self.answered else self.step.name

    @property
    def where(self) -> str:
        line = self.lesson.lines[self.number - 1]
        return f"{self.lesson.file.name}, line {line}, step {self.number}"

    @property
    def address(self) -> str:
        """The link to what it shows."""
        return (self.answered and self.step.answer_address) or self.step.address

    @property
    def opened(self) -> Location:
        """A lesson leaves presenter view as the lecturer has it, and sets the other switches."""
        link = open_link(self.address)
        place = {key: link.place.get(key, 0) for key in ("frame", "step", "guess", "deep")}
        return replace(link, place=place)

    def guided(self, scene: Scene, back: str, onward: str, leave: str) -> Scene:
        """The scene with this stop beside it. The other arguments are where its buttons lead."""
        step, goal = self.step, self.step.goal
        guide = Guide(
            title=self.lesson.title,
            step=self.number,
            steps=len(self.lesson.steps),
            look=step.look,
            ask=step.ask,
            choices=step.choices,
            goal=goal.words if goal else "",
            met=goal.done if goal and goal.met(scene) else "",
            light=step.light,
            back=back,
            onward=onward,
            leave=leave,
        )
        if self.answered:
            guide = replace(guide, right=step.right, whys=step.whys, answer=step.answer)
        if step.quiet or (step.quiet_while_asking and not self.answered):
            scene = replace(scene, headline="", question="")
        return replace(scene, guide=guide, about="")


def stops(lesson: Lesson) -> list[Stop]:
    return [
        Stop(lesson, number, answered)
        for number, step in enumerate(lesson.steps, 1)
        for answered in ((False, True) if step.ask else (False,))
    ]


def find_stop(key: str, name: str) -> Stop:
    found = read_course()
    if key not in found.lessons:
        raise InputError(found.why_broken(key) or f"This server has no lesson called “{key[:60]}”.")
    way, step = stops(found.lessons[key]), name.removesuffix("-answer")
    matches = [s for s in way if step in ("", s.step.name)] or [
        s for s in way if step in s.step.formerly
    ]
    if not matches:
        raise InputError(f"The lesson “{found.lessons[key].title}” has no step “{name[:20]}”.")
    return matches[0 if step == name else -1]
