"""`olviz check`, and a check where there is only NumPy."""

import subprocess
import sys

import pytest

from olviz.cli import main
from olviz.printed.assignments import ASSIGNMENTS
from tests.checking.editing import edited
from tests.conftest import ROOT


@pytest.fixture
def command(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def run(source, *flags):
        """The exit status or the refusal, and what was printed."""
        file = tmp_path / "mine.py"
        file.write_bytes(source if isinstance(source, bytes) else source.encode())
        status = 0
        try:
            main(["check", str(file), *flags])
        except SystemExit as stop:
            status = stop.code
        return status, " ".join(capsys.readouterr().out.split())

    return run


def test_a_pass_and_then_a_failure_of_the_same_file(command):
    source = ASSIGNMENTS["scinol2"].solution.replace("MyScInOL2", "ScInOL2")  # a built-in's name
    as_windows_saves_it = source.replace("\n", "\r\n").encode("utf-8-sig")
    status, report = command(as_windows_saves_it, "--against", "ScInOL2")
    assert (status, report[:7]) == (0, "Passed:")
    status, report = command(edited("scinol2", "(g * x) ** 2", "x**2"), "--against", "scinol2")
    assert status == 1
    assert "That adds x² to S², and not (gx)²." in report


def test_parameters_neighbours_and_solvers(command, tmp_path):
    assert command(ASSIGNMENTS["ogd"].solution, "--against", "ogd", "--set", "radius=1")[0] == 0
    (tmp_path / "my_search.py").write_text(ASSIGNMENTS["pivots"].solution, "utf-8")
    source = "from my_search import pivot_search\ndef theta(w, x, z): return pivot_search(w, x, z)"
    assert command(source, "--against", "project")[0] == 0


def test_several_learners_in_a_file(command):
    both = ASSIGNMENTS["scinol1"].solution + ASSIGNMENTS["scinol2"].solution
    assert command(both, "--against", "scinol2") == (
        1,
        "Failed: The code defines MyScInOL1 and MyScInOL2. Keep one, or choose with --name.",
    )
    assert command(both, "--against", "scinol2", "--name", "MyScInOL2")[0] == 0
    assert command("") == (1, "Failed: The code defines no subclass of olviz.CustomLearner.")


@pytest.mark.parametrize(
    ("flags", "refusal"),
    [
        ("--against kt --set eta=1", "KT has no parameter 'eta'. It has epsilon."),
        ("--set eta=1", "--set changes the learner that --against names. Name one."),
    ],
)
def test_a_wrong_flag(command, flags, refusal):
    assert command("", *flags.split()) == (f"olviz: {refusal}", "")


@pytest.mark.sweep
def test_with_numpy_alone():
    code = """
import sys
sys.modules.update(dict.fromkeys(["numba", "scipy", "pandas", "sklearn", "threadpoolctl"]))
from olviz.checking.loading import check_source
from olviz.printed.assignments import ASSIGNMENTS
for one in ASSIGNMENTS.values():
    assert check_source(one.solution, one.reference)
assert check_source(open("examples/hedge.py", encoding="utf-8").read())
two = ASSIGNMENTS["scinol2"]
assert check_source(two.solution.replace("(g * x) ** 2", "x**2"), two.reference).variable == "S2"
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr
