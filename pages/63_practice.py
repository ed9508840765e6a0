"""Can you do the step yourself?"""

from olviz.kit.page import Page, Tab
from olviz.views.practice.practice import Practice
from olviz.views.practice.skills import Skills

page = Page(
    menu="Practice",
    section="Learn",
    tabs=[
        Tab("A problem", Practice(), name="problem", knobs="exercise"),
        Tab("All skills", Skills(), name="skills"),
    ],
)
