"""When Numba is loaded, what it compiles again, and its private parts."""

import inspect
import shutil
from pathlib import Path

import pytest
from numba.core import event

import olviz
from examples.own_learner import BallDescent
from olviz.engine.compiled import _helpers_of
from olviz.learners import nnpa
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


def test_importing_is_light():
    heavy = {"numba", "llvmlite", "streamlit", "plotly", "pandas", "sklearn", "scipy.optimize"}
    code = f"import olviz, sys; print(sorted({heavy} & set(sys.modules)))"
    assert python(code).strip() == b"[]"


def run(folder, learners):
    """Run learners in a new process, from any copy of olviz in the folder, with a cache there."""
    code = f"import sys; sys.path.insert(0, {str(folder)!r})" + RUN.format(learners=learners)
    return python(code, NUMBA_CACHE_DIR=str(folder / "cache")).decode().splitlines()


@pytest.mark.sweep
def test_only_the_learner_that_was_edited_is_compiled_again(tmp_path):
    shutil.copytree(Path(olviz.__file__).parent, tmp_path / "olviz")
    learners = "olviz.OGD(eta=1), olviz.PA(C=1)"
    assert run(tmp_path, learners) == ["2.0 compiled", "2.0 compiled"]
    rule = tmp_path / "olviz" / "learners" / "pa.py"
    rule.write_text(rule.read_text().replace("return min(slack.cap,", "return 2 * min(slack.cap,"))
    assert run(tmp_path, learners) == ["2.0 loaded", "4.0 compiled"]


@pytest.mark.sweep
def test_running_needs_no_writable_folder(tmp_path):
    (tmp_path / "cache").touch()
    assert run(tmp_path, "olviz.OGD(eta=1),") == ["2.0 compiled"]


@pytest.mark.sweep
def test_a_truncated_file_in_the_cache_is_rebuilt(tmp_path):
    run(tmp_path, "olviz.OGD(eta=1),")
    for pattern in ("*.nbc", "*.nbi"):
        (file,) = tmp_path.rglob(pattern)
        half = file.stat().st_size // 2
        file.write_bytes(file.read_bytes()[:half])
        assert run(tmp_path, "olviz.OGD(eta=1),") == ["2.0 compiled"]
        assert file.stat().st_size > half


def test_the_cache_s_key_has_the_files_that_a_rule_calls_into():
    files = {Path(inspect.getfile(each)).name for each in _helpers_of(nnpa.Rule.update)}
    assert files == {"nnpa.py", "pa.py", "solvers.py", "losses.py", "recorder.py", "sums.py"}


def test_a_second_run_compiles_nothing():
    stream = olviz.Stream([[2]], [9])
    for learner in (olviz.OGD(), BallDescent()):
        olviz.run(learner, stream)
        with event.install_recorder("numba:compile") as compilations:
            olviz.run(learner, stream)
        assert compilations.buffer == []
