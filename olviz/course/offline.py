"""Lessons and articles as recorded files, which need no Python and no server either."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from urllib.parse import quote

from olviz.course.folders import read_course
from olviz.course.material import Lesson, Material
from olviz.course.stops import Stop, stops
from olviz.course.text_file import errors_at
from olviz.course.text_page import text_page
from olviz.kit.context import Upload
from olviz.kit.link import split_link, to_query
from olviz.kit.location import open_link
from olviz.player.assets import plotly_copy, plotly_js
from olviz.player.export import Saved, one_file
from olviz.player.markup import escape, paragraph
from olviz.wording import counted

_INDEX = "index.html"
_WAY_OUT = re.compile(' <a data-link="[^"]*">Open in full</a>')
"""A figure's link to its page, which a recording lacks."""


def recorded_course(materials: Iterable[Material], *uploads: Upload) -> Iterator[tuple[str, bytes]]:
    """The name and content of a file for each lesson's stop and each article, and of an index."""
    entries = []
    for one in materials:
        if isinstance(one, Lesson):
            files = {_file(stop): [_saved(stop, _url, _INDEX, uploads)] for stop in stops(one)}
            size = counted(len(one.steps), "step")
        else:
            link = f"/read?{to_query({'article': one.key})}"
            files, size = {f"{one.key}.article.html": [*page_scenes(link, *uploads)]}, "article"
        for name, scenes in files.items():
            yield name, one_file(*scenes, plotly_url=plotly_js().name).encode()
        first = quote(next(iter(files)), safe="")
        entries.append(f'<li><a href="{first}">{escape(one.title)}</a> ({size})</li>')
    about = paragraph("These are recordings: they step and play, but their knobs do not turn.")
    index = text_page("Lessons in online learning", f"{about}<ol>{''.join(entries)}</ol>")
    yield _INDEX, index.encode()
    yield plotly_js().name, plotly_copy().encode()


def _file(stop: Stop) -> str:
    return f"{stop.lesson.key}.{stop.name}.html"


def _url(stop: Stop) -> str:
    return quote(_file(stop), safe="")


def lesson_file(first: Stop, *uploads: Upload) -> str:
    """A whole lesson as one file, which opens at this stop."""
    way = sorted(stops(first.lesson), key=lambda stop: stop != first)
    scenes = (
        replace(_saved(stop, lambda to: to.name, "", uploads), name=stop.name) for stop in way
    )
    return one_file(*scenes)


def _saved(
    stop: Stop, target: Callable[[Stop], str], out: str, uploads: tuple[Upload, ...]
) -> Saved:
    """A stop's scene. Its buttons lead to the `target` of another stop, or `out` of the lesson."""
    opened, way = stop.opened, stops(stop.lesson)
    n = way.index(stop)
    back = target(way[n - 1]) if n else ""
    onward = target(way[n + 1]) if n + 1 < len(way) else ""
    with errors_at(stop.where):
        scene = stop.guided(opened.show(*uploads).scene, back, onward, out)
    return Saved(scene, opened.page.question, to_query(opened.place))


def page_scenes(link: str, *uploads: Upload) -> Iterator[Saved]:
    """A page's scene. After an article's come those of its figures, each named by its link."""
    opened = open_link(link)
    scene = opened.show(*uploads).scene
    scene = replace(scene, document=_WAY_OUT.sub("", scene.document))
    yield Saved(scene, opened.page.question, to_query(opened.place))
    article = read_course().articles.get(split_link(link)[1].get("article", ""))
    for figure in article.figures if article else ():
        with errors_at(figure.where):
            opened = open_link(figure.link)
            yield Saved(opened.show(*uploads).scene, "", to_query(opened.place), figure.link)
