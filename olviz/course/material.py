"""Articles and lessons as they are shown. `article_file.py` and `lesson_file.py` read them."""

from dataclasses import dataclass, field

import numpy as np

from olviz.player.scene import Scene


@dataclass(frozen=True)
class Link:
    """A link to a page of olviz, and the file and line that it is on."""

    link: str
    where: str


@dataclass(frozen=True, kw_only=True)
class Material:
    """What an article and a lesson have in common."""

    file: str
    """The file's name, without its folder."""
    title: str
    """Plain text."""
    links: tuple[Link, ...] = ()
    """Those in its words."""

    @property
    def key(self) -> str:
        """Its name in links."""
        return self.file.rpartition(".")[0]


@dataclass(frozen=True, kw_only=True)
class Article(Material):
    html: str
    summary: str = ""
    """Plain text."""
    symbols: str = "regret"
    """The page whose glossary explains its symbols."""
    figures: tuple[Link, ...] = ()


@dataclass(frozen=True)
class Goal:
    """A task for the knobs. It is met when a column's last value is below or above a level."""

    words: str
    done: str
    column: str
    below: bool
    level: float

    def met(self, scene: Scene) -> bool:
        if self.column not in scene.data:
            return False
        value = float(np.ravel(scene.data[self.column])[-1])
        return value < self.level if self.below else value > self.level


@dataclass(frozen=True, kw_only=True)
class Step:
    """One step of a lesson. Its words are markup."""

    name: str
    where: str = field(compare=False)
    """Its file and line."""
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
    quiet: bool | None = None
    """Whether the page's own headline is hidden. None hides it only while a question is open."""
    minutes: float = 1
    formerly: tuple[str, ...] = ()
    """Other names under which stored links know it."""


@dataclass(frozen=True, kw_only=True)
class Lesson(Material):
    steps: tuple[Step, ...]

    @property
    def minutes(self) -> int:
        return round(sum(step.minutes for step in self.steps))
