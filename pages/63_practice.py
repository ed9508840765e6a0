"""Can you do the step yourself?"""

from olviz.kit.page import Page, Tab
from olviz.views.practice.practice import Practice

page = Page(menu="Practice", section="Learn", tabs=[Tab("Practice", Practice())])
