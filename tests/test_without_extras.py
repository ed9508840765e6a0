"""The same code must run in a browser, which has no compiled package but NumPy, and no threads."""

import subprocess
import sys

import pytest

from tests.conftest import ROOT

ABSENT = "numba scipy pandas pyarrow sklearn openpyxl xlrd threadpoolctl streamlit plotly"
WITHOUT = f"""
import sys, threading
sys.modules.update(dict.fromkeys({ABSENT.split()}))
def refuse(thread): raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
"""


def python(code):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=600)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


@pytest.mark.sweep
def test_every_tab_opens_and_every_page_gives_its_tables_with_numpy_alone():
    # The pictures with very many runs get fewer of them, and not another path.
    code = """
from olviz.kit.page import all_pages
from olviz.visit.visit import Visit
fewer = {"tuning": "rounds=30", "invariance": "rounds=30", "experiments": "runs=1&learners=scinol2",
         "completion": "matrix=ratings&rank=2&passes=1", "compare": "epochs=1&splits=1"}
for page in all_pages():
    for tab in page.tabs:
        which = f"{page.tab_key}={tab.name}&" if len(page.tabs) > 1 else ""
        link = f"/{page.address}?{which}{fewer.get(page.address, '')}"
        reply = Visit().answer(link)
        assert reply.scene and not reply.notices, (link, reply.notices)
        tables = [name for name, _ in reply.downloads if name.endswith("csv")]
        assert tab is not page.tabs[0] or all(Visit().download(link, name) for name in tables)

import io, olviz
file = io.BytesIO("größe;preis\\n1,5;3\\n2,5;5\\n".encode("cp1252"))
assert olviz.read_stream(file).X.tolist() == [[1.5], [2.5]]
"""
    assert python(WITHOUT + code).stderr.count("Numba is not installed") == 1


def test_the_golden_values_hold_without_numba():
    run = "['-q', '-k', 'golden', 'tests/learners/test_learners_reference_values.py']"
    code = f"import sys, pytest; sys.modules['numba'] = None; sys.exit(pytest.main({run}))"
    assert " passed" in python(code).stdout
