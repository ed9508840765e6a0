"""/proofs: the numbers and verdicts on screen."""

import numpy as np
import pytest

import olviz
from olviz import InputError
from olviz.kit.context import Context, Unsuitable
from olviz.theory.proofs import PROOFS, prove
from olviz.views.proofs.ideas import StepIdeas
from olviz.views.proofs.words import CLAIMS
from tests.views.arithmetic import found
from tests.views.scenes import Frame, check_scene, panels, show, view_of
from tests.visit.walker import Walker

every_proof = pytest.mark.parametrize("learner", PROOFS)


def headlines(scene):
    return [Frame(scene, at).headline for at in range(1, scene.frames.count + 1)]


def check_every_step_holds(link):
    for tab in ("check", "idea"):
        scene = show(f"{link}&tab={tab}").scene
        check_scene(scene)
        assert not any("✗" in told for told in headlines(scene))


@every_proof
def test_each_step_holds_by_default_and_is_alone_on_screen(learner):
    shown = show(f"/proofs?learner={learner}")
    check_scene(shown.scene)
    steps = prove(shown.runs[0]).steps
    ideas = show(f"/proofs?learner={learner}&tab=idea").scene
    for at, step in enumerate(steps, 1):
        frame = Frame(shown.scene, at)
        assert frame.headline == f"Step {at}. {CLAIMS[step.key]} ✓ Holds in all 200 rounds."
        assert step.why not in frame.text
        idea = Frame(ideas, at).text
        assert [other.why in idea for other in steps] == [other is step for other in steps]
        assert all(term.words in frame.text for term in step.terms)


@every_proof
def test_the_last_step_is_the_regret_against_the_bound_where_they_are_closest(learner):
    shown = show(f"/proofs?learner={learner}")
    report, frame = shown.runs[0], Frame(shown.scene, shown.scene.frames.count)
    n = np.argmax(report.regret / report.bound)
    said = [found(words, frame.text)[0] for words in ("in round #", "regret: #", "the bound: #")]
    assert said == pytest.approx([n + 1, report.regret[n], report.bound[n]], rel=1e-4)


@every_proof
@pytest.mark.parametrize("fault", ["bold", "timid"])
def test_switching_a_fault_on_goes_to_the_first_step_that_it_breaks(learner, fault):
    walker = Walker(f"/proofs?learner={learner}").set(fault=fault)
    scene, frame = walker.view.compute(Context()).scene, walker.place["frame"]
    check_scene(scene)
    assert ["✗ Fails" in told for told in headlines(scene)].index(True) + 1 == frame
    assert found("” by #", Frame(scene, frame).text)[0] > 0


def test_a_failure_is_counted_and_placed():
    shown = show("/proofs?fault=bold")
    record, frame = shown.runs[0].trace.record, Frame(shown.scene, 2)
    too_long = np.flatnonzero(record["kappa"] + record["theta"] > 0.2)
    assert f"✗ Fails in {len(too_long)} of 200 rounds." in frame.headline
    assert f"It first fails in round {too_long[0] + 1}," in frame.text
    assert "“the step” is above “the cap”" in frame.text


def test_a_failure_is_counted_over_all_the_weights():
    shown = show("/proofs?learner=scinol1&fault=bold&rounds=30")
    rounds = prove(shown.runs[0])["leak"].broken.any(axis=1).sum()
    assert f"✗ Fails in {rounds} of 30 rounds, for some weight." in Frame(shown.scene, 3).headline


def test_the_map_has_the_runs_own_points_for_the_chosen_feature_and_class():
    link = "/proofs?learner=scinol1&stream=multiclass&features=3&feature=3&label=2"
    shown = show(f"{link}&tab=idea")
    trace = shown.runs[0].trace
    (chart,) = [p for p in panels(shown.scene.stage) if "(v, q)" in getattr(p, "title", "")]
    state, points = trace.inspect(np.arange(1, 201)), chart.figure["data"][1]
    gx = trace.gradients[:, 1] * trace.stream.X[:, 2]
    assert points["x"] == pytest.approx(state["theta"][:, 2, 1])
    assert points["y"] == pytest.approx(gx / state["r"][:, 2, 1])
    assert "On this run, for x3 (class 1)" in Frame(show(link).scene, 2).text


@pytest.mark.parametrize("learner", ["scinol1", "scinol2"])
def test_scinols_proofs_do_not_see_the_units(learner):
    plain, rescaled = (show(f"/proofs?learner={learner}&scatter={k}").scene for k in (0, 200))
    check_scene(rescaled)
    for at in range(2, plain.frames.count + 1):
        first_terms = [found(": #", Frame(scene, at).text) for scene in (plain, rescaled)]
        assert first_terms[1] == pytest.approx(first_terms[0], rel=1e-4, abs=1e-9)


@pytest.mark.sweep
@pytest.mark.parametrize("learner", ["ogd", "ogd&ogd.decay=1", "scinol1", "scinol2"])
@pytest.mark.parametrize(
    "settings",
    [
        "rounds=1&features=1",
        "sparsity=1",
        "sparsity=0.99&feature=0",
        "stream=binary&noise=0&loss=hinge",
        "stream=multiclass&feature=0",
        "stream=toy",
        "rescale=1:-1e-100",
        "noise=1e6",
    ],
)
def test_awkward_streams_are_drawn_and_break_no_step(learner, settings):
    check_every_step_holds(f"/proofs?learner={learner}&rounds=60&{settings}")


@pytest.mark.parametrize(("features", "checked"), [(2, 20_000), (100, 4_000)])
def test_a_long_stream_is_checked_on_a_stated_prefix(features, checked):
    shown = show(f"/proofs?learner=scinol2&stream=binary&rounds=25000&features={features}")
    check_scene(shown.scene)
    assert shown.notices == [f"The proof is checked on the first {checked:,} of 25,000 rounds."]
    assert all(f"✓ Holds in all {checked:,} rounds" in told for told in headlines(shown.scene))
    whole = olviz.generate("binary", rounds=25_000, features=features, noise=0.3)
    assert (whole.X[:checked] == shown.runs[0].trace.stream.X).all()


def test_too_many_weights_are_refused():
    with pytest.raises(InputError, match="at most 40,000"):
        show("/proofs?learner=ogd&stream=multiclass&features=500&classes=100&rounds=5")


@pytest.mark.parametrize("settings", ["nnpa.variant=II", "stream=binary", "scatter=250"])
def test_what_has_no_proof_comes_with_remedies_that_work(settings):
    view = view_of(f"/proofs?{settings}")
    with pytest.raises(Unsuitable) as refusal:
        view.compute(Context())
    assert refusal.value.choices
    for _, changes in refusal.value.choices:
        check_scene(view.changed(changes).compute(Context()).scene)


@pytest.mark.parametrize(("learner", "over"), [("nnpa", True), ("scinol1", False)])
def test_a_broken_proof_says_whether_the_bound_broke_too(learner, over):
    shown = show(f"/proofs?learner={learner}&fault=timid")
    rounds = (shown.runs[0].regret > shown.runs[0].bound).sum()
    assert (rounds > 0) == over
    told = f"over the bound in {rounds} rounds" if over else "stays under the bound"
    assert told in Frame(shown.scene, shown.scene.frames.count).text


@pytest.mark.parametrize(
    "settings",
    [
        "nnpa.C=1e-100",
        "nnpa.C=1e100&nnpa.epsilon=0&noise=0",
        "learner=ogd&ogd.eta=1e-300",
        "learner=ogd&ogd.eta=1e100",
        "learner=scinol1&scinol1.epsilon=1e-12",
        "learner=scinol2&scinol2.epsilon=1e9",
    ],
)
def test_extreme_parameters_break_no_step_through_rounding(settings):
    check_every_step_holds(f"/proofs?{settings}")


def test_a_loose_bisection_has_no_bound_and_the_proof_shows_where_it_fails():
    shown = show("/proofs?nnpa.solver=bisection&nnpa.tolerance=0.1&nnpa.C=10&nnpa.epsilon=0")
    assert "Theorem 1 does not apply" in shown.notices[0]
    assert shown.runs[0].bound is None
    assert CLAIMS["gain"] in next(h for h in headlines(shown.scene) if "✗" in h)


@pytest.mark.parametrize("form", ["", "&ogd.radius=1", "&ogd.rates=1,3,0.2"])
def test_a_decaying_rate_has_its_own_proof_which_ends_at_its_bound(form):
    link = f"/proofs?stream=signed&features=3&rounds=60&learner=ogd&ogd.decay=1{form}"
    shown = show(f"{link}&panels=all")
    check_scene(shown.scene)
    report = shown.runs[0]
    assert all("✓ Holds" in told for told in headlines(shown.scene))
    assert prove(report)["feature"].sides[-1].sum(axis=1) == pytest.approx(report.bound)
    assert "✗ Fails" in headlines(show(f"{link}&fault=bold").scene)[1]


def test_a_link_can_give_u_and_a_button_goes_back_to_the_best():
    link = "/proofs?stream=signed&features=2&rounds=30&learner=ogd"
    assert show(f"{link}&u=1,-2").runs[0].comparator.tolist() == [1, -2]
    walker = Walker(f"{link}&u=1,-2")
    assert "Use the best u" in walker.reply.scene.buttons
    assert (walker.press("u").view.u, walker.reply.scene.buttons) == ((), "")
    assert show(f"{link}&u=1").notices == [
        "u has 1 weight, and this stream needs 2. Using the best in hindsight."
    ]


def test_the_step_is_kept_through_another_tab_or_parameter_but_not_another_proof():
    walker = Walker("/proofs?rounds=30&frame=4").set(tab="idea").set(**{"nnpa.C": "0.5"})
    assert (walker.place["frame"], type(walker.view)) == (4, StepIdeas)
    assert walker.set(learner="ogd").place["frame"] == 1
