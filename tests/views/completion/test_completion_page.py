"""/completion: its pictures, numbers and sentences, its uploads and its downloads."""

import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import olviz
from olviz.experiments.completion.split import hide
from olviz.kit.context import Context, Upload
from olviz.kit.location import open_link
from olviz.kit.page import page_at
from olviz.kit.view import Event
from olviz.player.marks import Labels
from olviz.player.markup import number
from olviz.player.picking import named_panels
from olviz.streams.matrix import as_matrix
from olviz.views.completion.bound import learn_P_again
from olviz.visit.visit import Visit
from tests.views.arithmetic import found
from tests.views.scenes import Frame, check_scene, show
from tests.visit.walker import Walker

RATINGS = "/completion?matrix=ratings&rank=6&passes=4&C=0.03"
GRID = Upload(
    "<img>.csv",
    b"user,=1+1,<img src=x>,row,none\n@Ann,5,,1,\nBob,,2,0.5,\nCy,,,,\nDi,4,3,2,\nEd,1,2,3,\n",
)
SEEDS = [*range(2), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(2, 20))]


def link_with(upload, query=""):
    return f"/completion?matrix=upload&file={upload.reference}&{query}"


def noisy_ratings(seed):
    """A few stars with little pattern in them, as a file and as an array."""
    draw = np.random.default_rng(seed)
    stars = (draw.normal(3.5, 1, (12, 6)) + draw.normal(0, seed % 2, (12, 1))).round().clip(1, 5)
    stars[2:, 1:][draw.random((10, 5)) < 0.3] = np.nan
    rows = [f"u{a},i{b},{stars[a, b]}" for a, b in np.argwhere(~np.isnan(stars))]
    return Upload("stars.csv", "\n".join(["user,item,rating", *rows]).encode()), stars


def sheets(scene):
    (row,) = (panel for panel in named_panels(scene.stage, *scene.more) if panel.name == "matrix")
    return row.panels


def read(data):
    return pd.read_csv(io.BytesIO(data), index_col=0)


def test_the_digits_are_completed_as_the_library_does():
    result = olviz.complete(olviz.load_dataset("digits").X, held_out=0.2)
    scene = show("/completion").scene
    np.testing.assert_array_equal(scene.data["held_out"], result.held_out_errors)
    assert Frame(scene).headline == (
        "NN-PA-I fills the gaps with an error of 0.429. That beats guessing the mean, at 1.09."
    )
    zeros = number(100 * (result.Q == 0).mean())
    assert (
        f"and {zeros}% of Q is exactly 0" in Frame(show("/completion?topic=parts").scene).headline
    )
    assert min(result.P.min(), result.Q.min()) == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_an_upload_gets_the_library_s_defaults_and_a_true_verdict(seed):
    upload, stars = noisy_ratings(seed)
    result = olviz.complete(stars, held_out=0.2)
    walker = Walker(RATINGS).set(passes="20").upload(upload)
    assert (walker.view.rank, walker.view.C) == (30, None)
    assert walker.options("C")[0] == f"{number(result.learner.C)} (chosen)"
    for at in (1, 20):
        headline, error = Frame(walker.reply.scene, at).headline, result.held_out_errors[at - 1]
        verdict = "beats guessing the mean" if error < result.mean_error else "mean does better"
        verdict = f"{verdict}, at {number(result.mean_error)}."
        assert f"an error of {number(error)}." in headline
        assert (
            "does as well" if number(error) == number(result.mean_error) else verdict
        ) in headline


def test_a_matrix_that_cannot_be_read_names_its_file():
    upload = Upload("stars.csv", b"user,item,rating\nu,a,1\nu,b,good\nv,a,3")
    with pytest.raises(olviz.InputError, match=r"^“stars\.csv”: Row 3 of column 'rating' has"):
        show(link_with(upload), upload)


def test_the_mean_wins_against_a_wild_C():
    assert "Guessing the mean does better" in Frame(show(f"{RATINGS}&C=10").scene).headline


def test_a_link_s_settings_are_kept_when_its_file_arrives():
    walker = Walker(link_with(GRID, "rank=2&C=0.07")).upload(GRID)
    assert (walker.view.rank, walker.view.C, walker.controls["C"].value) == (2, 0.07, "0.07")
    assert "0.07" in walker.options("C")
    assert walker.choose("C", "chosen for you").view.C is None
    assert walker.set(matrix="ratings", passes="1").view.rank == 6


def test_a_site_ships_the_chosen_C_of_every_tab():
    page = page_at("completion")
    assert {tab.view.name_of_C for tab in page.tabs} == set(page.constants)
    context = Context(computed=dict.fromkeys(page.constants, 0.25).get)
    assert page.tabs[0].view.choices(context)["C"][""] == "0.25 (chosen)"


def test_the_pictures_are_the_digits_with_their_gaps_filled():
    X, scene = olviz.load_dataset("digits").X, show("/completion?panels=all").scene
    observed, kept = (picture.marks[0].values for picture in sheets(scene)[:2])
    tiles = np.pad(X[:12].reshape(4, 3, 8, 8), [(0, 0), (0, 0), (0, 1), (0, 1)])
    original = tiles.swapaxes(1, 2).reshape(36, 27)[:-1, :-1].ravel() * 254 / 16
    gaps = observed == 255
    assert gaps.sum() / (12 * 64) == pytest.approx(0.2, abs=0.04)
    first, last = (kept + Frame(scene, at)["guessed"] for at in (1, 20))
    for shown in (observed, last):
        np.testing.assert_allclose(shown[~gaps], original[~gaps], atol=0.5)
    assert np.abs(last - original)[gaps].sum() < 0.75 * np.abs(first - original)[gaps].sum()


def test_a_table_has_its_names_its_numbers_and_the_guesses_of_the_download():
    link = link_with(GRID, "frame=3")
    scene, files = show(link, GRID).scene, ("completed.csv", "P.csv", "Q.csv")
    completed, P, Q = (read(Visit(GRID).download(link, name)) for name in files)
    seen, filled = scene.stage.panels[0].panels
    assert [name for _, name in seen.y.ticks] == ["@Ann", "Bob", "Cy", "Di", "Ed"]
    given, guessed = (mark for mark in filled.marks if isinstance(mark, Labels))
    for x, y, text in zip(given.x, given.y, given.text, strict=True):
        assert completed.iloc[int(y), int(x)] == float(text)
    guesses = (P @ Q.T).to_numpy()[guessed.y.astype(int), guessed.x.astype(int)]
    assert Frame(scene, 3)["guesses"] == pytest.approx(guesses)
    assert len(given.x) + len(guessed.x) == 4 * 3  # nothing for Cy, or in the column "none"


def test_the_download_is_the_pass_on_show():
    upload, stars = noisy_ratings(1)
    for at in (2, 20):
        data = Visit(upload).download(link_with(upload, f"frame={at}"), "completed.csv")
        expected = olviz.complete(stars, held_out=0.2).after(at).filled()
        np.testing.assert_allclose(read(data), expected)


def test_the_download_keeps_what_was_known_and_runs_no_formula():
    whole, P, Q = (read(one.content()) for one in show(link_with(GRID), GRID).downloads)
    assert list(whole.columns) == ["'=1+1", "<img src=x>", "row (2)", "none"]
    assert whole.index[0] == "'@Ann"
    assert whole.iloc[3, :3].tolist() == [4, 3, 2]
    assert whole.iloc[0, 1] == pytest.approx(P.iloc[0].to_numpy() @ Q.iloc[1].to_numpy())
    assert whole.isna().sum().sum() == 5 + 4 - 1


def test_the_methods_and_the_sweeps_agree_with_each_other():
    methods, tuning = (Frame(show(f"{RATINGS}&topic={t}").scene) for t in ("methods", "tuning"))
    nnpa, pa, sgd, *_ = errors = methods["errors"]
    for solver in ("sort", "bisection"):
        other = Frame(show(f"{RATINGS}&solver={solver}").scene)["held_out"]
        assert other == pytest.approx(nnpa, rel=1e-6)
    assert (tuning["nnpa"][3], tuning["pa"][3], tuning["sgd"][3]) == (nnpa, pa, sgd)
    assert (methods["negatives"] > 0).tolist() == [False, True, False]
    winner = ["NN-PA-I", "PA-I", "projected SGD"][errors.argmin()]
    assert f"the lowest error is {number(errors.min())}, by {winner}." in methods.headline
    C, error = found("NN-PA-I is #, with an error of #", tuning.headline)
    assert error == float(number(tuning["nnpa"].min()))
    assert Frame(show(f"{RATINGS}&C={C}").scene)["held_out"] == tuning["nnpa"].min()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_bound_holds_and_its_table_adds_up(seed):
    upload = noisy_ratings(seed)[0]
    scene = show(link_with(upload, f"topic=bound&rank=3&C=1e{seed % 5 - 4}"), upload).scene
    for frame in (Frame(scene, at) for at in (1, 7, 20)):
        regret, bound = found("is #, under Corollary 1's bound of #", frame.headline)
        assert regret <= bound
        rows = ("I's total loss", "P's total loss", "difference", "/2C", "TCρ/2", "their sum")
        ours, theirs, difference, distance, steps, total = (
            Decimal(repr(found(f"{row} #", frame.text)[0])) for row in rows
        )
        assert (ours - theirs, distance + steps) == (difference, total)
        assert float(total) == pytest.approx(bound, rel=0.01)


@pytest.mark.parametrize("topic", [tab.name for tab in page_at("completion").tabs])
@pytest.mark.parametrize("query", ["", "C=1e6&penalty=1e-9", "passes=1&rank=1"])
def test_every_tab_on_an_upload(topic, query):
    shown = show(link_with(GRID, f"topic={topic}&panels=all&{query}"), GRID)
    check_scene(shown.scene)
    assert "1 row ('Cy')" in " ".join(shown.notices)


@pytest.mark.parametrize("C", [0.003, 0.1, 3])
def test_corollary_1_against_a_run_for_each_row(C):
    upload, stars = noisy_ratings(0)
    split, learner = hide(as_matrix(stars), 0.2, 0), olviz.NNPA(C=C, epsilon=0)
    learnt = olviz.complete(stars, learner, rank=3, passes=5, held_out=0.2)
    P, regret, of_P, least = learn_P_again(split, learner, learnt)[1], 0, 0, 0
    for a in range(12):
        row = split.observed.part(split.observed.own == a)
        stream = olviz.Stream(np.tile(learnt.Q.T[row.other], (5, 1)), np.tile(row.y, 5))
        trace = olviz.run(learner, stream)
        regret += olviz.regret(trace, P[a]).regret[-1]
        of_P += olviz.regret(trace, P[a]).comparator_losses.sum()
        least += olviz.regret(trace).comparator_losses.sum()
    data = show(link_with(upload, f"topic=bound&rank=3&passes=5&C={C}"), upload).scene.data
    assert data["regret"][-1] == pytest.approx(regret)
    assert of_P >= least * (1 - 1e-6)
    rho, T = (learnt.Q**2).sum(axis=0).max(), 5 * len(split.observed.y)
    assert data["bound"][-1] == pytest.approx((P**2).sum() / 2 / C + T * C * rho / 2)
    assert (data["regret"] <= data["bound"]).all()


def test_a_followed_update_is_the_one_that_the_run_made():
    upload, stars = noisy_ratings(0)
    observed, learner = hide(as_matrix(stars), 0.2, 0).observed, olviz.NNPA(C=0.5, epsilon=0)
    a, b = observed.own[-1], observed.other[-1]
    view = open_link(link_with(upload, "rank=4&passes=3&C=0.5")).view
    link = view.act(Event(name="follow", x=b + 0.5, y=a + 0.5, frame=3), Context((upload,)))
    result = olviz.complete(stars, learner, rank=4, passes=3, held_out=0.2)
    np.testing.assert_allclose(Frame(show(link).scene)["w_after"], result.P[a])
    assert open_link(link).view.round == 5 * len(observed.y)


def test_a_matrix_with_nothing_to_hide_is_explained():
    upload = Upload("two.csv", b"1,\n,2\n")
    with pytest.raises(olviz.InputError, match="could be hidden"):
        show(link_with(upload), upload)


def test_a_bad_upload_is_refused_before_it_replaces_the_matrix():
    walker = Walker(RATINGS).upload(Upload("signed.csv", b"1,-2\n3,4\n"))
    assert "is -2" in walker.alerts[0]
    assert walker.view == open_link(RATINGS).view


def test_a_click_follows_the_entry_under_it():
    link, X = "/completion?rank=3&passes=2&C=0.01", olviz.load_dataset("digits").X
    observed = sheets(show(f"{link}&panels=all").scene)[0].marks[0].values.reshape(35, 26)
    for down, across in np.argwhere((observed[9:17, 9:17] % 255) > 0)[:3]:
        view = Walker(link).press("follow", x=9.5 + across, y=9.5 + down).view
        pixel = 8 * down + across
        assert (view.y, len(view.w)) == (X[4, pixel], 3)
        assert view.origin.startswith(f"From the matrix: image 5, pixel {pixel + 1}, in pass 2.")


def test_a_followed_entry_is_named_as_its_table_names_it():
    walker = Walker("/completion?matrix=ratings&rank=3&passes=2")
    table = walker.reply.scene.stage.panels[0].panels[0]
    x, y, text = (
        column[0] for column in (table.marks[-1].x, table.marks[-1].y, table.marks[-1].text)
    )
    user, item = dict(table.y.ticks)[y], dict(table.x.ticks)[x]
    assert walker.press("follow", x=x, y=y).view.y == float(text)
    assert walker.reply.notices[0].text.startswith(f"From the matrix: user {user}, item {item},")
    assert walker.set(w="1,2,3").view.origin == ""


def test_the_update_that_clips_most_opens_on_a_search():
    walker = Walker("/completion?frame=10").press("clips")
    frame = Frame(show(walker.link).scene, walker.place.get("frame"))
    check_scene(frame.scene)
    assert min(frame["steps"], frame["clipped"]) > 0
