"""Can you do the step yourself?"""

from olviz.kit.page import Page, Tab
from olviz.views.practice.practice import Practice
from olviz.views.practice.skills import Skills


def knobs(view: Practice) -> str:
    return "" if view.source else "exercise"


page = Page(
    menu="Practice",
    section="Learn",
    tabs=[
        Tab("A problem", Practice(), name="problem", knobs=knobs),
        Tab("All skills", Skills(), name="skills"),
    ],
)
