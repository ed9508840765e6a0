"""The same code must run in a browser, which has no compiled package but NumPy, and no threads."""

import subprocess
import sys

from tests.conftest import ROOT

ABSENT = "numba scipy pandas pyarrow sklearn openpyxl xlrd threadpoolctl streamlit plotly bs4"
WITHOUT = f"""
import sys, threading
sys.modules.update(dict.fromkeys({ABSENT.split()}))
def refuse(thread): raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
"""


def python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def test_every_page_opens_and_gives_its_tables_with_numpy_alone():
    # The pages with very many runs get fewer of them, and not another path.
    code = """
from olviz.kit.page_files import page_files
from olviz.visit.visit import Visit
fewer = {"tuning": "rounds=30", "invariance": "rounds=30", "completion": "rank=2&passes=1",
         "experiments": "runs=1&learners=scinol2"}
for address in page_files():
    visit, link = Visit(), f"/{address}?{fewer.get(address, '')}"
    reply = visit.answer(link)
    assert reply.scene and not reply.notices
    assert all(visit.download(link, name) for name, _ in reply.downloads if name.endswith("csv"))
"""
    assert python(WITHOUT + code).stderr.count("Numba is not installed") == 1


def test_the_golden_values_hold_without_numba():
    run = "['-q', '-k', 'golden', 'tests/learners/test_learners_reference_values.py']"
    code = f"import sys, pytest; sys.modules['numba'] = None; sys.exit(pytest.main({run}))"
    assert " passed" in python(code).stdout
