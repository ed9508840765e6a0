"""What stream am I learning from?"""

from olviz.kit.page import Page, Tab
from olviz.kit.source import StreamSettings
from olviz.views.data.features import Features
from olviz.views.data.rows import Rows

stream = StreamSettings(stream="diabetes")

page = Page(
    menu="Data",
    section="Your data",
    about=(
        "A stream is a table that a learner meets one row at a time. Upload a file, or click "
        "the stream's name to choose another, and it follows you to the other pages."
    ),
    chooses_stream=True,
    tabs=[
        Tab("Features", Features(stream=stream), "features"),
        Tab("Rows", Rows(stream=stream), "rows"),
    ],
)
