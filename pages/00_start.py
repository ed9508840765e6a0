"""olviz is an interactive visualizer of online learning."""

from olviz.kit.page import Page, Tab
from olviz.views.home.front_page import FrontPage

page = Page(menu="Start", tabs=[Tab("Start", FrontPage())])
