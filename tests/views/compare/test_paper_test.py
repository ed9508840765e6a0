import re

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import accuracy_score, log_loss

import olviz
from olviz.experiments.rate_grid import RATES, holdout_experiment, split
from olviz.kit.location import open_link
from olviz.views.compare.paper_sets import table_2
from tests.views.scenes import Frame
from tests.visit.walker import Walker


def test_a_third_is_held_out_of_every_pass():
    test, (first, second) = split(100, 2, seed=0)
    assert len(test) == 33
    assert sorted([*test, *first]) == sorted([*test, *second]) == list(range(100))
    assert list(first) != list(second)


@pytest.mark.parametrize("name", ["breast_cancer", "wine"])
def test_held_out_scores_match_one_long_run_scored_by_scikit_learn(name):
    stream = olviz.load_dataset(name)
    found = holdout_experiment([olviz.ScInOL1(), olviz.NAG()], stream, 3, [7])
    test, orders = split(stream.T, 3, 7)
    rows = np.concatenate(orders)
    for entry, learner in zip(found, [olviz.ScInOL1(), olviz.NAG(eta=0.1)], strict=True):
        trace = olviz.run(learner, stream.replace(X=stream.X[rows], y=stream.y[rows]))
        scores = stream.X[test] @ trace.final_weights
        p = softmax(scores if stream.K > 1 else np.column_stack([0 * scores, scores]), axis=1)
        y, at = np.maximum(stream.y[test], 0), (RATES.index(0.1), 0, -1)
        assert entry.curves[at] == pytest.approx(log_loss(y, p))
        assert entry.accuracies[at] == pytest.approx(accuracy_score(y, p.argmax(axis=1)))


@pytest.mark.parametrize(
    ("file", "target", "paper", "shape", "scale"),
    [
        ("bank-additional-full.csv.gz", "y", "Bank", "53 41,188 2", 6.05e5),
        ("shuttle.csv.gz", "class", "Shuttle", "9 58,000 7", 7.46),
    ],
)
def test_the_uci_files_give_their_lines_of_table_2(uci, file, target, paper, shape, scale):
    words = re.sub(
        "(<.*?>)+", " ", table_2("mine", olviz.read_stream(uci / file, target=target)).html
    )
    for name in ("mine", paper):
        shown = re.search(rf"{name} {shape} (\S+)", words)[1]
        assert float(shown.replace(",", "")) == pytest.approx(scale, rel=1e-3)


def test_a_stored_link_to_the_holdout_experiment_opens_here_with_its_numbers():
    stored = "/experiments?experiment=holdout&learners=scinol2,nag&epochs=2&splits=1&runs=4&frame=5"
    location = open_link(f"{stored}&knobs=epochs,runs")
    shown = location.show()
    assert (location.page.address, location.place, list(shown.notices)) == (
        "compare",
        {"frame": 5},
        [],
    )
    assert [knob.key for knob in shown.scene.knobs] == ["epochs"]
    grid = holdout_experiment([olviz.NAG()], olviz.load_dataset("breast_cancer"), 2)
    assert Frame(shown.scene, 5)["loss_nag"] == grid[0].losses[RATES.index(0.1)]


def test_too_many_passes_are_refused_with_a_remedy_that_fits(monkeypatch):
    monkeypatch.setenv("OLVIZ_MAX_SWEEP", "2")
    walker = Walker("/compare?test=paper")
    assert "allows 2 of the 30 passes" in walker.alerts[0]
    assert walker.click("Run one split, to pass 2").alerts == []


def test_the_papers_data_sets_are_two_clicks_from_its_results():
    walker = Walker("/experiments?runs=1&learners=scinol2").press("real_data").press("paper_sets")
    labels = [remedy.label for remedy in walker.reply.notices[0].remedies]
    assert {"Download Shuttle", "Download MNIST"} <= set(labels)
