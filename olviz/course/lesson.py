"""A lesson as it is shown: steps, each with a link and words. `lesson_file.py` reads one."""

from dataclasses import dataclass

import numpy as np

from olviz.course.article import Material
from olviz.kit.location import Location, open_link
from olviz.player.scene import Scene


@dataclass(frozen=True)
class Goal:
    words: str
    until: tuple[str, str, float]
    """A column of the scene, < or >, and the number that its last frame must pass."""
    done: str

    def met(self, scene: Scene) -> bool:
        column, sign, level = self.until
        value = float(np.ravel(scene.data[column])[-1]) if column in scene.data else np.nan
        return value < level if sign == "<" else value > level


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a lesson. Its words are markup."""

    name: str
    address: str
    """The link to what it shows."""
    look: str
    ask: str = ""
    choices: tuple[str, ...] = ()
    right: int = 0
    """The right choice, from 1, or 0 if there are no choices."""
    whys: tuple[str, ...] = ()
    answer: str = ""
    answer_address: str = ""
    """The link to what it shows with the answer."""
    goal: Goal | None = None
    light: str = ""
    quiet: bool = False
    """Whether the page's own headline stays hidden."""
    quiet_while_asking: bool = False
    minutes: float = 1
    formerly: tuple[str, ...] = ()
    """Other names under which stored links know it."""

    @property
    def link(self) -> Location:
        return open_link(self.address)

    @property
    def reveal(self) -> Location | None:
        return open_link(self.answer_address) if self.answer_address else None


@dataclass(frozen=True, kw_only=True)
class Lesson(Material):
    steps: tuple[Step, ...]
    lines: tuple[int, ...]
    """The line of the file on which each step begins."""

    @property
    def minutes(self) -> int:
        return round(sum(step.minutes for step in self.steps))
