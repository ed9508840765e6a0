"""Articles and lessons"""

from olviz.kit.page import Page, Tab
from olviz.views.read.view import ReadView

page = Page(
    menu="Articles and lessons",
    section="Learn",
    tabs=[
        Tab("Read", ReadView()),
    ],
)
