"""Articles and lessons"""

from olviz.kit.page import Page, Tab
from olviz.views.read.read import Read

page = Page(menu="Articles and lessons", section="Learn", tabs=[Tab("Read", Read())])
