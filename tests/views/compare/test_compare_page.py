import csv
import random

import numpy as np
import pytest

import olviz
from olviz.kit.context import Upload
from olviz.player.marks import Labels
from olviz.registry import LEARNERS
from tests.views.scenes import Frame, panels, show
from tests.views.tuning.learners import Faulty
from tests.visit.walker import TINY, Walker

ROWS = [f"{t % 7},{'ab'[t * t % 31 > 9]},{t * 5 % 17}" for t in range(60)]
GRADES = Upload(
    "grades.csv",
    "\n".join(
        ["day,band,hours,passed", *(f"{r},{'yes' if 'b' in r else '=no'}" for r in ROWS)]
    ).encode(),
)


def table(walker, name):
    text = walker.visit.download(walker.link, name).decode("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


def panel(walker, name):
    return next(found for found in panels(walker.reply.scene.stage) if found.name == name)


def test_the_page_opens_on_the_librarys_answer_with_a_bar_for_each_in_order():
    walker = Walker("/compare")
    found = olviz.compare([olviz.NNPA(), olviz.ScInOL2()], olviz.load_dataset("diabetes"))
    assert Frame(walker.reply.scene).headline == found.answer
    labels = [mark.text[0] for mark in panel(walker, "ranking").marks if isinstance(mark, Labels)]
    assert " ".join(labels) == "running mean 65.8 ScInOL₂ 68.3 NN-PA 80.2 last value 85.8"


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.sweep) for n in range(4, 40))]
)
def test_the_answer_and_the_errors_follow_from_the_downloaded_predictions(seed):
    draw = random.Random(seed)
    stream = ["nonnegative", "binary", "wine", "diabetes"][seed % 4]
    learners = ",".join(draw.sample(["ogd", "scinol1", "scinol2", "nag"], 2))
    options = f"test={draw.choice(['order', 'holdout'])}&tune={draw.randint(0, 1)}&seed={seed}"
    walker = Walker(f"/compare?stream={stream}&learners={learners}&{options}")
    rows = [row for row in table(walker, "predictions.csv") if row.get("scored") != "0"]
    errors = {row["learner"]: float(row["error"]) for row in table(walker, "errors.csv")}
    for name, error in errors.items():
        pairs = np.array([(row["target"], row[f"{name} prediction"]) for row in rows]).T
        classes = stream in ("binary", "wine")
        misses = pairs[0] != pairs[1] if classes else np.abs(np.subtract(*pairs.astype(float)))
        assert error == pytest.approx(misses.mean())
    names = list(errors)
    best, baseline = min(names[:2], key=errors.get), min(names[2:], key=errors.get)
    start = best if errors[best] < errors[baseline] else f"No learner beats “{baseline}”"
    assert Frame(walker.reply.scene).headline.startswith(start)


def test_rows_keep_the_files_order_unless_shuffled_and_are_used_once():
    walker = Walker("/compare").upload(TINY)
    assert "in the file's order" in Frame(walker.reply.scene).text
    assert [row["target"] for row in table(walker, "predictions.csv")] == ["10", "1", "2.5", "7"]
    walker.set(shuffle="1", passes="3")
    assert "in a random order" in Frame(walker.reply.scene).text
    assert walker.reply.notices[0].text.startswith("Each row is used once here.")
    targets = [row["target"] for row in table(walker, "predictions.csv")]
    assert (sorted(targets), targets == ["10", "1", "2.5", "7"]) == (["1", "10", "2.5", "7"], False)


def test_the_rows_that_choose_the_rates_are_shown_and_not_scored():
    walker = Walker("/compare?tune=1")
    (shade,) = panel(walker, "errors").marks
    assert (shade.x2, shade.name) == (88, "rates chosen on the first 88 rows, not scored")
    assert "Mean absolute error on 354 rows" in Frame(walker.reply.scene).text


def test_a_column_that_gives_the_target_away_is_named_and_one_click_leaves_it_out():
    walker = Walker("/compare").upload(GRADES)
    assert Frame(walker.reply.scene).headline.startswith("band=b gives the target away")
    assert 'data-action="kinds" value="2x"' in walker.reply.scene.buttons
    for _ in range(2):
        assert "away" not in Frame(walker.press("kinds", "2x").reply.scene).headline
    assert {row["target"] for row in table(walker, "predictions.csv")} == {"yes", "'=no"}


def test_an_unsuitable_learner_is_listed_with_a_remedy_that_works():
    walker = Walker("/compare?stream=signed")
    text = Frame(walker.reply.scene).text
    assert "NN-PA did not run. NN-PA needs data that is never negative" in text
    assert "Shift what is negative up to 0" in text
    for _ in range(2):
        walker.press("mend", "nnpa")
        assert (walker.transforms, walker.alerts) == (["shifted up to 0"], [])
    assert "did not run" not in Frame(walker.reply.scene).text


def test_one_button_brings_in_every_learner_that_suits_with_its_rate_chosen():
    walker = Walker("/compare?stream=multiclass&rounds=30").press("everyone")
    added = [learner.key for learner in walker.view.learners[2:]]
    assert (added, walker.view.tune) == (["scinol1", "ogd", "adagrad", "adam", "nag", "kt"], True)
    assert "everyone" not in walker.reply.scene.buttons
    assert "as numbers" not in Frame(walker.reply.scene).text
    labels = [mark.text[0] for mark in panel(walker, "ranking").marks if isinstance(mark, Labels)]
    assert any(label.startswith("OGD, η = ") for label in labels)


def test_the_papers_tab_leaves_out_learners_that_it_cannot_run_and_keeps_them_for_the_others():
    walker = Walker("/compare?stream=binary&rounds=30&learners=nnpa,scinol2,pa&epochs=1&splits=1")
    (notice,) = walker.set(test="paper").reply.notices
    assert notice.text == "The paper's loss does not suit NN-PA and PA on this stream."
    assert [x.key for x in walker.set(test="order").view.learners] == ["nnpa", "scinol2", "pa"]


@pytest.mark.parametrize("test", ["order", "holdout"])
def test_an_own_learner_is_compared_or_listed_with_its_fault(test, monkeypatch):
    monkeypatch.setitem(LEARNERS, "faulty", Faulty)
    walker = Walker(f"/compare?test={test}&epochs=1")
    assert "failed in round 7" in Frame(walker.reply.scene).text
    own = table(walker.set(**{"faulty.fails_in": "0"}), "errors.csv")[2]
    assert (own["learner"], float(own["error"]) > 0) == ("Faulty", True)


@pytest.mark.parametrize(
    ("options", "message"),
    [("tune=1&rounds=4", "needs at least 5 rows"), ("test=holdout&rounds=2", "at least 3 rows")],
)
def test_too_few_rows_are_refused(options, message):
    with pytest.raises(olviz.InputError, match=message):
        show(f"/compare?stream=signed&{options}")


def test_no_curve_leaves_the_chart_at_the_bottom():
    chart = panel(Walker("/compare?test=holdout"), "errors")
    low, _ = chart.figure["layout"]["yaxis"]["range"]
    assert low <= min(np.min(line["y"]) for line in chart.figure["data"])
