"""/read: the articles, the list of lessons, and each lesson's outline."""

from dataclasses import dataclass

from olviz.course.folders import read_course
from olviz.kit.context import Context
from olviz.kit.glossary import Glossary
from olviz.kit.page import page_at
from olviz.kit.view import Shown, View
from olviz.parameters import Words, parameter
from olviz.player.markup import aside, escape
from olviz.player.scene import Scene, Text
from olviz.views.read.contents import contents, outline


@dataclass(frozen=True, kw_only=True)
class ReadView(View):
    article: str = parameter("", Words(label="article to read", control=False))
    outline: str = parameter("", Words(label="lesson whose outline to show", control=False))

    @property
    def glossary(self) -> Glossary:
        article = read_course().articles.get(self.article)
        return page_at(article.symbols).tabs[0].view.glossary if article else {}

    def compute(self, context: Context) -> Shown:
        found = read_course()
        article, lesson = found.articles.get(self.article), found.lessons.get(self.outline)
        notices = [] if article or lesson else found.problems
        if article:
            html = f"<h1>{escape(article.title)}</h1>{aside(escape(article.summary))}{article.html}"
        elif lesson:
            html = outline(lesson)
        else:
            html = f"<h1>Articles and lessons</h1>{contents(found)}"
            if wanted := self.article or self.outline:
                notices = [
                    found.why_broken(wanted) or f"There is nothing here called “{wanted[:60]}”."
                ]
        return Shown(Scene(headline="", stage=Text(""), document=html, cover=True), notices)
