"""What a notebook's cells call, without a browser."""

import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient

import olviz
from examples.own_learner import BallDescent
from olviz.registry import LEARNERS
from tests.conftest import ROOT

STREAM = olviz.generate("binary", rounds=60, features=3)


@pytest.mark.sweep
def test_the_example_notebook_runs():
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", 4)
    NotebookClient(notebook, timeout=200).execute()
    shown = str([cell.outputs for cell in notebook.cells if cell.cell_type == "code"])
    for part in ("plotly.v1", "widget-view", "ScInOL₂ invariant", "differs from round"):
        assert part in shown


def test_a_page_runs_the_stream_and_the_learners_that_it_is_given():
    page = olviz.show("regret", stream=STREAM, learners=[BallDescent(radius=2), olviz.OGD(eta=0.3)])
    assert "ball" not in LEARNERS
    for report, learner in zip(page.runs, (BallDescent(radius=2), olviz.OGD(eta=0.3)), strict=True):
        assert np.array_equal(report.trace.predictions, olviz.run(learner, STREAM).predictions)
    page.link = "/nnpa?C=0.7"
    assert page.runs[0].trace.learner.C == 0.7


def test_keywords_are_link_parameters():
    page = olviz.show("/regret?frame=5", stream="wine", learners="ogd,kt", **{"ogd.decay": True})
    assert {"stream=wine", "learners=ogd,kt", "ogd.decay=1", "frame=5"} <= set(
        page.link.partition("?")[2].split("&")
    )


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: olviz.show("nnap"), "nnpa"),
        (lambda: olviz.show(STREAM), "name or a link first"),
        (lambda: olviz.show("nnpa", C=-1), "C"),
        (lambda: olviz.show("nnpa", colour="red"), "colour"),
        (lambda: olviz.show("nnpa", stream=STREAM.X), "olviz.Stream"),
        (lambda: olviz.show("projection", stream=STREAM), "These do: .*/nnpa"),
        (lambda: olviz.show("regret", learners=[BallDescent]), "with brackets"),
        (lambda: olviz.show("scinol", learners=[BallDescent()]), "/regret"),
        (lambda: olviz.plot(STREAM), "olviz.run"),
        (lambda: olviz.check_invariance(olviz.OGD(), STREAM, [1, 2]), "3"),
    ],
)
def test_a_bad_argument_is_told_what_would_work(use, message):
    with pytest.raises(olviz.InputError, match=message):
        use()


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(olviz.InputError, match="pip install anywidget"):
        olviz.show("nnpa")


def test_figures_and_frames_hold_the_run_and_the_columns_names():
    stream = olviz.Stream(
        pd.DataFrame(STREAM.X, columns=["age", "<b>", "mass"]), STREAM.y, "binary"
    )
    trace = olviz.run(olviz.ScInOL2(), stream)
    report, other = olviz.regret(trace), olviz.regret(olviz.run(olviz.Adam(), stream))
    weights = olviz.plot(trace).data
    assert [curve.name.split()[-1] for curve in weights] == ["age", "&lt;b&gt;", "mass"]
    assert weights[2].y[-1] == pytest.approx(trace.weights_at(60)[2])
    regret, bound, _ = (figure := olviz.plot(report, other)).data
    assert (regret.y[-1], bound.y[-1]) == pytest.approx((report.regret[-1], report.bound[-1]))
    assert "var(" not in figure.to_json()

    frame = report.to_frame()
    assert list(frame.index) == list(range(1, 61))
    assert (frame.loss - frame.comparator_loss).cumsum().to_numpy() == pytest.approx(frame.regret)
    assert "bound" not in other.to_frame()
    assert all(len(repr(thing)) < 90 for thing in (stream, trace, report))


def test_importing_olviz_stays_light():
    heavy = (
        "anywidget pandas plotly pyarrow scipy.optimize sklearn streamlit"  # Numba imports scipy
    )
    code = f"import sys, olviz; print([name for name in {heavy.split()} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
