"""The built-in articles against their runs, and their export."""

import json
import re

import numpy as np
import pytest

from olviz.cli import main
from olviz.course import folders
from olviz.experiments.search import project
from olviz.kit.location import open_link
from olviz.views.experiments import toy_runs as toy
from olviz.visit.visit import Visit
from tests.course.prose import Page, unexplained

ARTICLES = folders.read_course().articles


def regret():
    slow, good, wild = (Page(f"/descent?eta={eta}&frame=100") for eta in (0.01, 1, 30))
    assert slow["regret"] > good["regret"] < wild["regret"]
    assert good.scene.data["regret"][29] > good["regret"] / 2  # the gap opens early
    assert slow.scene.data["w_after"].max() < 0.3 < 2.9 < np.hypot(*wild.scene.data["w"].T).max()
    leader = Page("/descent?topic=leader").scene.data
    assert (leader["ftl_w"] * leader["y"] < 0)[1:].all()
    rate = Page("/descent?topic=rate")
    assert rate.scene.data["safest"][24] == pytest.approx(2 * rate["safest"])
    assert Page(f"/descent?eta={rate['safest']}&frame=100")["regret"] > good["regret"]
    game = "/adversary?learner=ogd&ogd.eta=0.3&moves=1:0.2,2:0.6,1:0.9,"
    assert 0.97 < Page(game + "oppose:200")["share"] <= 1
    drift = "/regret?stream=drift&features=4&noise=0.05&learners=ogd&ogd.eta="
    assert round(Page(drift + "0.05")["regret"]) == -29 < 0 < Page(drift + "0.005")["regret"]
    supposed = [40, 25, 29, 0.005, 10, round(np.log(2), 2)]
    return [*supposed, *slow.numbers, *wild.numbers]


def nnpa():
    update = Page("/projection?variant=plain")
    assert (update["pa_negative"], update["exact_negative"]) == (1, 0)
    assert update["approximate_after"] > update["tube_high"] == update["exact_after"]
    search = project([8, 2, 6, 3, 7, 2], [1, 2, 1, 1, 1, 1], 6, pivots=[2, 5, 3])
    assert [(s.theta, s.accepted) for s in search.steps] == [(5, True), (4, False), (4.5, False)]
    noisy = "/nnpa?panels=all&stream=outliers&rounds=300&noise=0.1&frame=300&C="
    regrets = [Page(noisy + C)["regret"] for C in ("3", "0.1", "0.001")]
    for C in (0.0001, 0.016, 100):
        data = Page(f"/regret?learners=nnpa&rounds=300&nnpa.C={C}").scene.data
        assert (data["regret"] <= data["bound"]).all()
    return [*regrets, 0.001, 4.5, 10, *Page("/completion?panels=all").numbers]


def scinol():
    units = Page("/invariance?learners=ogd,scinol2&frame=61")
    assert (units.scene.data["scinol2_verdict"] < 2).all()
    for mode in ("shift", "rotation", "midstream", "outlier"):
        changed = Page(f"/invariance?learners=ogd,scinol2&mode={mode}&frame=51")
        assert (changed["scinol2_verdict"], changed["ogd_verdict"] < 2) == (2, mode == "rotation")
    plain, rich = (
        Page(f"/scinol?rounds=1000&epsilon={epsilon}&panels=all") for epsilon in (1, 100)
    )
    assert rich["aregret"] < plain["aregret"] / 2
    wealth = plain.scene.data["bbudget"]
    assert (wealth[1:] >= wealth[:-1] / 2).all()
    results = Page("/experiments?experiment=all").scene.data
    for key in ("ogd", "adam", "adagrad"):
        assert (results[f"loss_{key}"] > results["loss_scinol2"]).all()
    assert results["loss_nag"][-1] < results["loss_scinol2"][-1]
    far, ruin = Page("/betting?topic=target&distance=10000"), Page("/betting?topic=scale&size=1.2")
    assert ruin["kt"] < 0
    others = (units, plain, rich, far, ruin)
    ends = [units["ogd_loss"], results["loss_scinol1"][-1], round(results["loss_scinol2"][-1], 2)]
    run = "/regret?learners=scinol2&stream=binary&features=2&noise=1&rounds=4000&frame="
    doubling = Page(run + "4000")["bound"] / Page(run + "2000")["bound"]
    assert np.log2(doubling) == pytest.approx(0.5, abs=0.06)  # as a square root would
    return [21, round(toy.best_possible(), 2), *ends, *(n for page in others for n in page.numbers)]


@pytest.mark.parametrize("key", ["regret", "nnpa", "scinol"])
def test_an_article_says_what_its_runs_give(key):
    article, known = ARTICLES[key], set(globals()[key]())
    exercises = tuple(one for one in article.figures if one.link.startswith("/practice"))
    assert 5 <= len(article.figures) - len(exercises) <= 9
    assert article.figures[-2:] == exercises
    for figure in article.figures:
        page = Page(figure.link)
        assert list(page.shown.notices) == []
        assert len(page.scene.picked) in (1, 2)
        assert len(page.scene.knobs) <= 2
        known |= page.numbers
    assert unexplained(article.html, known) == []
    words = re.sub("(?s)<math.*?</math>|<[^>]+>", " ", article.html).split()
    assert 1_200 <= len(words) <= 2_000
    for link in re.findall('data-link="(.*?)"', article.html):
        assert list(open_link(link.replace("&amp;", "&")).show().notices) == []


def test_an_exported_article_holds_its_figures(tmp_path):
    main(["export", "/read?article=regret", "-o", str(tmp_path / "a.html")])
    assert (tmp_path / "a.html").read_text("utf-8").count('"kind":"Scene"') == 11


def test_an_article_downloaded_from_the_page_holds_its_figures():
    file = Visit().download("/read?article=regret", "read.html").decode()
    _, *figures = json.loads(re.search('id="saved">(.*)</script>', file)[1])
    expected = ARTICLES["regret"].figures
    assert [figure["name"] for figure in figures] == [figure.link for figure in expected]
