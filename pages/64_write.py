"""Is my code the paper's rule?"""

from olviz.kit.page import Page, Tab
from olviz.views.write.both_runs import BothRuns
from olviz.views.write.report import Report

page = Page(
    menu="Write it yourself",
    section="Learn",
    about=(
        "Write a rule in Python, from its pseudocode. olviz runs it beside its own on small "
        "streams, and finds the first round and the first variable in which they differ."
    ),
    work="assignment",
    tabs=[
        Tab("Both runs", BothRuns(), name="runs", knobs="assignment"),
        Tab("The report", Report(), name="report", knobs="assignment"),
    ],
)
