"""The cases of test_every_view.py that are refused, each with its message. All others must show.

A page's own are in REFUSALS of tests/views/<address>/refusals.py, in the same form.
"""

import re
from importlib import import_module
from pathlib import Path

REFUSALS = [
    # (the tab, the changes, the message), each a regular expression
    (".*", "stream=openml", "Type the name or the id of an OpenML data set"),
    (".*", "stream=game", "no rounds"),
    (".*", "(stream|matrix)=upload", "needs a file of yours"),
    (".*", "rounds=1000000000000|passes=1000000", "OLVIZ_MAX_ROWS"),
    (".*", "features=1000000000", "OLVIZ_MAX_FEATURES"),
]


def expected_refusal(tab, case):
    address = tab.split()[0].removeprefix("/") or "home"
    own = []
    if (Path(__file__).parent / address / "refusals.py").is_file():
        own = import_module(f"tests.views.{address}.refusals").REFUSALS
    for tabs, cases, message in [*own, *REFUSALS]:
        if re.fullmatch(tabs, tab) and re.fullmatch(cases, case):
            return message
    return None
