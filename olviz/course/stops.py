"""The screens of a lesson, which links call stops: one for each step, and one for each answer."""

from dataclasses import dataclass, replace

from olviz.course.folders import read_course
from olviz.course.material import Lesson, Step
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
        return self.step.where

    @property
    def address(self) -> str:
        """The link to what it shows."""
        return self.step.answer_address if self.answered else self.step.address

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
        asking = step.ask and not self.answered
        if step.quiet or (step.quiet is None and asking):
            scene = replace(scene, headline="", question="")
        return replace(scene, guide=guide, about="")


def stops(lesson: Lesson) -> list[Stop]:
    return [
        Stop(lesson, number, answered)
        for number, step in enumerate(lesson.steps, 1)
        for answered in ((False, True) if step.ask else (False,))
    ]


def find_stop(key: str, name: str) -> Stop:
    """The stop that a link names, perhaps by a step's earlier name. No name is the first."""
    course = read_course()
    if not (lesson := course.lessons.get(key)):
        reason = course.why_broken(key)
        raise InputError(reason or f"This server has no lesson called “{key[:60]}”.")
    step = name.removesuffix("-answer")
    matches = [stop for stop in stops(lesson) if step in ("", stop.step.name)]
    matches = matches or [stop for stop in stops(lesson) if step in stop.step.formerly]
    if not matches:
        raise InputError(f"The lesson “{lesson.title}” has no step “{name[:20]}”.")
    return matches[-1] if name.endswith("-answer") else matches[0]
