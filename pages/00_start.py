"""Online learning, one round at a time"""

from olviz.kit.page import Page, Tab
from olviz.views.home.view import HomeView

page = Page(
    menu="Start",
    tabs=[
        Tab("Start", HomeView()),
    ],
)
