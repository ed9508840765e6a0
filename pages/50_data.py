"""What stream am I learning from?"""

from olviz.kit.page import Page, Tab
from olviz.views.data.view import DataView

page = Page(
    menu="Data",
    section="Your data",
    about=(
        "A stream is a table that a learner meets one row at a time. Choose or upload one in the "
        "sidebar, and it follows you to the other pages."
    ),
    chooses_stream=True,
    tabs=[
        Tab("Data", DataView(), panels="scales,targets,rows"),
    ],
)
