"""The page of text that a link to /read asks for."""

from dataclasses import dataclass

from olviz.course.folders import read_course
from olviz.course.offline import page_scenes
from olviz.kit.context import Context
from olviz.kit.glossary import Glossary
from olviz.kit.link import to_query
from olviz.kit.page import page_at
from olviz.kit.view import Download, Shown, View
from olviz.parameters import Words, parameter
from olviz.player.export import one_file
from olviz.player.markup import aside, escape
from olviz.player.scene import Scene, Text
from olviz.views.read.contents import contents, outline


@dataclass(frozen=True, kw_only=True)
class Read(View):
    """An article, a lesson's outline, or with neither named the list of them all."""

    article: str = parameter("", Words(label="article to read", control=False))
    section: str = parameter(
        "", Words(label="heading to begin at", control=False, when=lambda view: view.section)
    )
    outline: str = parameter("", Words(label="lesson whose outline to show", control=False))

    @property
    def glossary(self) -> Glossary:
        article = read_course().articles.get(self.article)
        return page_at(article.symbols).tabs[0].view.glossary if article else {}

    def compute(self, context: Context) -> Shown:
        course, notices = read_course(), list[str]()
        if article := course.articles.get(self.article):
            html = f"<h1>{escape(article.title)}</h1>{aside(escape(article.summary))}"
            html += _from_section(article.html, self.section)
        elif lesson := course.lessons.get(self.outline):
            html = outline(lesson)
        else:
            html, notices = contents(course), course.problems
            if wanted := self.article or self.outline:
                reason = course.why_broken(wanted)
                notices = [reason or f"There is nothing here called “{wanted[:60]}”."]
        scene = Scene(headline="", stage=Text(""), document=html, cover=True)
        return Shown(scene, notices, downloads=[self._recording(context)] if article else [])

    def _recording(self, context: Context) -> Download:
        """The article as one file, which holds its figures' scenes too."""
        link = f"/read?{to_query({'article': self.article})}"
        return Download(
            "This article, to read offline",
            "read.html",
            lambda: one_file(*page_scenes(link, *context.uploads)).encode(),
        )


def _from_section(html: str, section: str) -> str:
    """An article's markup, with all that comes before this heading in a fold."""
    before, heading, after = html.partition(f"<h2>{escape(section)}</h2>")
    if not (section and heading):
        return html
    return f"<details><summary>The article up to here</summary>{before}</details>{heading}{after}"
