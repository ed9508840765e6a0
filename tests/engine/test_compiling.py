"""When Numba is loaded, what it compiles again, and its private parts."""

import shutil
from pathlib import Path

from numba.core import event

import olviz
from examples.own_learner import BallDescent
from tests.learners.test_every_learner import python

RUN = """
import olviz
from numba.core import event
from olviz.engine.compiled import is_compiling

class Watch(event.Listener):
    def on_start(self, event):
        seen.append(is_compiling())
    def on_end(self, event):
        pass

olviz.engine.compiled.accelerated()
event.register("numba:compile", Watch())
for learner in ({learners}):
    seen = []
    weight = olviz.run(learner, olviz.Stream([[2]], [9])).final_weights[0]
    assert all(seen) and not is_compiling()
    print(weight, "compiled" if seen else "loaded")
"""


def test_importing_is_light_and_running_needs_no_writable_folder(tmp_path):
    (tmp_path / "file").touch()
    heavy = {"numba", "llvmlite", "streamlit", "plotly", "pandas", "sklearn", "scipy.optimize"}
    code = f"import olviz, sys; print(sorted({heavy} & set(sys.modules)))"
    code += RUN.format(learners="olviz.OGD(eta=1),")
    printed = python(code, NUMBA_CACHE_DIR=str(tmp_path / "file" / "x"))
    assert printed.split() == [b"[]", b"2.0", b"compiled"]


def test_only_an_edited_or_damaged_learner_is_compiled_again(tmp_path):
    package, cache = tmp_path / "olviz", tmp_path / "cache"
    shutil.copytree(Path(olviz.__file__).parent, package)

    def run():
        code = f"import sys; sys.path.insert(0, {str(tmp_path)!r})"
        code += RUN.format(learners="olviz.OGD(eta=1), olviz.PA(C=1)")
        return python(code, NUMBA_CACHE_DIR=str(cache)).decode().splitlines()

    assert run() == ["2.0 compiled", "2.0 compiled"]
    rule = package / "learners" / "pa.py"
    rule.write_text(rule.read_text().replace("return min(slack.cap,", "return 2 * min(slack.cap,"))
    assert run() == ["2.0 loaded", "4.0 compiled"]
    for pattern in ("*.nbc", "*.nbi"):
        (file,) = cache.rglob(f"*ogd*{pattern[1:]}")
        half = file.stat().st_size // 2
        file.write_bytes(file.read_bytes()[:half])
        assert run() == ["2.0 compiled", "4.0 loaded"]
        assert file.stat().st_size > half


def test_a_second_run_compiles_nothing():
    stream = olviz.Stream([[2]], [9])
    for learner in (olviz.OGD(), BallDescent()):
        olviz.run(learner, stream)
        with event.install_recorder("numba:compile") as compilations:
            olviz.run(learner, stream)
        assert compilations.buffer == []
