"""The faults of a lecturer's files that show only when their pages are computed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from olviz.course.folders import data_files, read_course
from olviz.course.material import Article, Goal, Lesson, Link, Material
from olviz.course.stops import find_stop, stops
from olviz.errors import InputError
from olviz.kit.link import split_link
from olviz.kit.location import open_link
from olviz.player.scene import Scene


@dataclass(frozen=True)
class Fault:
    text: str
    """It begins with the file and the line."""
    fatal: bool
    """Whether the page cannot be shown at all, and so cannot be published."""


def shown_links(material: Material) -> list[Link]:
    """The links whose pages are part of it: an article's figures, or a lesson's stops."""
    if isinstance(material, Lesson):
        return [Link(stop.address, stop.where) for stop in stops(material)]
    return list(material.figures) if isinstance(material, Article) else []


def faults(material: Material) -> Iterator[Fault]:
    """Such as a panel, an article, a data file or a goal's column that does not exist."""
    places = {one.link: one.where for one in (*material.links, *shown_links(material))}
    steps = material.steps if isinstance(material, Lesson) else ()
    for link, where in places.items():
        params = split_link(link)[1]
        try:
            if "lesson" in params:
                find_stop(params["lesson"], params.get("stop", ""))
            elif "article" in params:
                if params["article"] not in read_course().articles:
                    yield Fault(f"{where}: There is no article “{params['article']}”.", False)
            else:
                shown = open_link(link).show(*data_files())
                yield from (Fault(f"{where}: {n}", False) for n in shown.notices if " has no " in n)
                for step in steps:
                    if step.address == link and step.goal:
                        yield from _goal_faults(step.goal, shown.scene, step.where)
        except InputError as error:
            yield Fault(f"{where}: {_reason(params.get('file', ''), error)}", True)


def _goal_faults(goal: Goal, scene: Scene, where: str) -> Iterator[Fault]:
    columns = sorted(name for name, values in scene.data.items() if np.ndim(values) == 1)
    if goal.column not in scene.data:
        text = f"This picture has no column “{goal.column}”, so the goal cannot be met."
        yield Fault(f"{where}: {text} It has {', '.join(columns) or 'none'}.", False)


def _reason(reference: str, error: InputError) -> str:
    if not reference or any(upload.matches(reference) for upload in data_files()):
        return str(error)
    digest, _, name = reference.rpartition(":")
    if digest:
        return (
            f"The course's folder has no “{name}” with the content that this address was made "
            f"from. Put it there, or write file={name} to take the file as it now is."
        )
    return f"There is no data file “{name}” in the course's folder."
