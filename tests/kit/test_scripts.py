"""Each page's downloaded script is run, and prints the numbers that are on screen."""

import csv
import shutil
import subprocess
import sys

import numpy as np
import pytest

from olviz import registry
from olviz.kit.context import Upload
from olviz.kit.page import page_at
from olviz.kit.page_files import page_files
from olviz.theory.regret import Report
from olviz.visit.lessons import locate
from olviz.visit.visit import Visit
from tests.conftest import ROOT
from tests.views.scenes import Frame

MODES = [tab.name for tab in page_at("invariance").tabs]
LINKS = [
    *(f"/{address}?rounds=30&seeds=1&runs=1&passes=2" for address in page_files()),
    *(f"/invariance?rounds=30&mode={mode}&frame=5" for mode in MODES),
    "/invariance?rounds=30&mode=standardise&centre=1&frame=5",
    "/invariance?rounds=30&rescale=1:7",
    "/scinol?stream=wine&overlay=1",
    "/proofs?rounds=30&fault=bold",
    "/proofs?rounds=30&learner=scinol2&fault=timid",
]


def take_away(link, folder):
    visit = Visit()
    for name, _ in visit.answer(link).downloads:
        content = visit.download(link, name)
        assert content
        (folder / name).write_bytes(content)
    location = locate(link)[0]
    return location.show(), location.place.get("frame")


def check(printed, shown, frame):
    expected = []
    for run in shown.runs:
        curves = (run.regret, run.bound) if isinstance(run, Report) else ()
        expected += [getattr(run, "trace", run).losses.mean()]
        expected += [curve[-1] for curve in curves if curve is not None]
    numbers = [float(line.split()[-1]) for line in printed.splitlines()]
    before, after = numbers[: len(expected)], numbers[len(expected) :]
    assert before == pytest.approx(expected, rel=1e-12, nan_ok=True)
    assert len(after) == (len(shown.runs) if shown.edit else 0)
    if "losses" in shown.scene.data:
        assert after == pytest.approx(Frame(shown.scene, frame)["losses"], rel=1e-9)
    elif after:  # the first is a ScInOL's, which the factors leave as it was
        first = getattr(shown.runs[0], "trace", shown.runs[0])
        assert after[0] == pytest.approx(np.mean(first.losses))


@pytest.mark.parametrize("link", LINKS)
def test_a_page_s_script(link, tmp_path, monkeypatch, capsys):
    shown, frame = take_away(link, tmp_path)
    assert (tmp_path / "run.py").exists() == bool(shown.runs)
    if shown.runs:
        monkeypatch.chdir(tmp_path)
        exec((tmp_path / "run.py").read_text(encoding="utf-8"), {})
        check(capsys.readouterr().out, shown, frame)


def test_the_script_of_a_student_s_learner_that_imports_a_file_beside_it(tmp_path):
    shutil.copy(ROOT / "examples/own_learner.py", tmp_path / "base.py")
    (tmp_path / "my rule.py").write_text(
        "from base import BallDescent\nclass Mine(BallDescent):\n    key = 'mine'\n"
    )
    registry.load_learners(tmp_path / "my rule.py")
    try:
        shown, frame = take_away("/regret?rounds=30&learners=mine", tmp_path)
    finally:
        del registry.LEARNERS["mine"]
    done = subprocess.run([sys.executable, "run.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    check(done.stdout, shown, frame)


def test_the_table_of_rounds_gives_a_class_by_its_label():
    upload = Upload("codes.csv", b"x,class\n" + b"1,4\n2,7\n3,1\n" * 5)
    link = f"/scinol?stream=upload&file={upload.reference}&task=multiclass"
    table = Visit(upload).download(link, "rounds.csv").decode("utf-8-sig")
    assert [row["target"] for row in csv.DictReader(table.splitlines())][:3] == ["4", "7", "1"]
