"""/nnpa, and streams that are typed into a link."""

import re

import numpy as np
import pytest

from olviz import InputError
from olviz.experiments.search import DROPPED, IN_G, IN_L, KEPT
from olviz.player.marks import Labels
from tests.views.scenes import Frame, check_scene, panels, show
from tests.visit.walker import Walker


def test_the_default_shows_every_kind_of_round_within_twenty():
    scene = show("/nnpa").scene
    rounds = [Frame(scene, at) for at in range(1, 21)]
    assert {frame.headline.partition(":")[0] for frame in rounds} == {
        "Passive",
        "Too low",
        "Too high",
    }
    assert any("shrink as far as C allows" in frame.headline for frame in rounds)
    assert any(
        frame.steps >= 3
        and frame["clipped"]
        and any("rejected" in Frame(scene, frame.at, n + 1).headline for n in range(frame.steps))
        for frame in rounds
    )


def test_it_opens_on_a_search_that_clips_with_regret_grown_under_its_bound():
    frame = Frame(show("/nnpa").scene)
    assert (frame.at > 60, frame.steps > 1, frame["clipped"] > 0) == (True, True, True)
    assert 0 < frame["regret"] < frame["bound"]
    assert f"Under Theorem 1's bound: regret {frame['regret']:.3g}" in frame.text
    assert "Theorem 1's bound" not in Frame(show("/nnpa?variant=plain").scene).text


@pytest.mark.parametrize("query", ["", "epsilon=0", "stream=outliers&variant=plain"])
def test_the_lit_region_holds_the_prediction_and_its_rule_gives_the_new_weights(query):
    scene = show(f"/nnpa?rounds=30&panels=cases&{query}").scene
    line = next(panel for panel in panels(scene.stage) if hasattr(panel, "marks"))
    labels = [mark for mark in line.marks if isinstance(mark, Labels)]
    always = {label.text for label in labels if not label.when}
    assert always > {"Too low", "Passive", "Too high"}
    for frame in (Frame(scene, at) for at in range(1, 31)):
        name, rule = (m.text for m in labels if m.dy > 0 and m.when == f"case={frame['case']}")
        assert frame.headline.startswith(name)
        assert rule in always
        left, right = frame[f"region_{frame['case']}"][[4, 2]]
        assert left <= frame["before_place"] <= right
        assert np.sign(frame["after_place"] - frame["before_place"]) == [0, 1, -1][frame["case"]]
        code = re.sub("([κθ])x", r"\1 * x", rule.replace("−", "-")).replace("keep", "w ←")
        names = {"w": frame["w"], "x": frame["x"], "κ": frame["kappa"], "θ": frame["theta"]}
        assert eval(code[3:], {"max": np.maximum, **names}) == pytest.approx(frame["w_after"])


@pytest.mark.parametrize("query", ["", "solver=sort", "solver=bisection", "features=70"])
def test_each_step_groups_the_rows_and_draws_its_trial_among_the_bars(query):
    scene = show(f"/nnpa?rounds=30&{query}").scene
    inside = [Frame(scene, at, n + 1) for at in range(1, 31) for n in range(Frame(scene, at).steps)]
    assert inside
    for frame in inside:
        rows, place = frame["row"], frame["place"]
        assert np.diff(np.sort(rows)).min() >= 6
        from_the_top = [[KEPT, IN_G, IN_L, DROPPED].index(p) for p in place[np.argsort(rows)]]
        assert from_the_top == sorted(from_the_top)
        for name, members in {"G": place == IN_G, "L": place == IN_L, "U": place <= IN_L}.items():
            bracketed = (frame[f"{name}_top"] < rows) & (rows < frame[f"{name}_bottom"])
            assert bracketed.tolist() == members.tolist()
        assert 0 <= frame["trial_place"] < 1
        assert frame["trial_negative"] == (frame["trial"] < 0)
        longer = frame["w"] / frame["x"] > max(frame["trial"], 0)
        assert (frame["bars"] > frame["trial_place"]).tolist() == longer.tolist()


def test_a_tab_stays_on_the_round_and_the_step():
    walker = Walker("/nnpa?frame=9&step=2&C=0.3")
    for label in ("The search", "The rule", "The three cases"):
        walker.click(label)
        assert (walker.place["frame"], walker.place["step"], walker.view.learner.C) == (9, 2, 0.3)


def test_the_source_is_the_printed_rule_and_is_lit_only_where_it_is_the_rule_that_ran():
    def sources(query):
        shown = panels(show(f"/nnpa?rounds=5&panels=code&{query}").scene.stage)
        return "".join(
            re.findall("(?s)<pre.*</pre>", "".join(getattr(p, "html", "") for p in shown))
        )

    assert '"case=1">    if prediction &lt; y:  # 4' in sources("")
    assert '"accepted">        if accepted:  # 6' in sources("")
    assert 'data-lit="case' not in sources("variant=II")


def test_a_run_that_diverges_says_so_in_every_panel():
    shown = show("/nnpa?stream=typed&rows=1e-150,1e300;1e150,0;1,1&variant=plain&panels=all")
    check_scene(shown.scene, explained=True)
    assert "diverged" in shown.notices[0]
    assert Frame(shown.scene, 3).headline.startswith("The run has diverged")


def test_a_few_weights_bear_their_features_names():
    def ticks(link):
        shown = panels(show(f"{link}&panels=weights").scene.stage)
        return [text for _, text in next(p for p in shown if p.name == "weights").x.ticks]

    assert ticks("/nnpa?rounds=5&features=3") == ["1", "2", "3"]
    assert ticks("/nnpa?stream=diabetes")[:2] == ["1 age", "2 sex"]
    assert ticks("/nnpa?stream=wine&recast=regression")[::12] == ["1 alco", "13 prol"]


def test_a_C_that_caps_nearly_every_step_is_pointed_out():
    # Each step of C = 0.1 adds 0.1 to the weight, which never comes near the target.
    held_back = Frame(show("/nnpa?stream=typed&rows=1,100&passes=20&C=0.1").scene).text
    assert "C caps the step in 100% of the rounds: try a larger C." in held_back
    assert "C caps" not in Frame(show("/nnpa").scene).text
    assert "C caps" not in Frame(show("/nnpa?stream=typed&rows=0,100&passes=20").scene).text


def test_a_typed_stream():
    frame = Frame(show("/nnpa?stream=typed&rows=3,1,10; 1,1,1;&variant=plain&epsilon=0").scene, 2)
    assert (frame["theta"], frame["w_after"].tolist()) == (2, [1, 0])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,2;1,2,3", "the same number"),
        ("1;2", "then its target"),
        ("1,2;a,3", "Round 2"),
        ("1,nan", "Round 1"),
    ],
)
def test_a_typed_stream_that_is_none_names_the_cause(rows, message):
    with pytest.raises(InputError, match=message):
        show(f"/nnpa?stream=typed&rows={rows}")
