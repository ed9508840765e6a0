"""What /nnpa and /projection say, redone from the digits on screen and from w, x and y."""

import re

import numpy as np
import pytest

import olviz
from olviz.kit.context import Context
from tests.views.arithmetic import Bracketed, found
from tests.views.scenes import Frame, show, view_of

SOLVERS = [
    "pivot",
    "sort",
    "approximate",
    "bisection",
    "bisection&tolerance=0.1",
    "bisection&tolerance=1e-16",
]
STREAMS = [
    pytest.param("rounds=24", id="generated", marks=pytest.mark.sweep),
    # Targets of 0, an x of zeros, a repeated row, and tied ratios.
    pytest.param(
        "stream=typed&epsilon=0&C=2&rows=3,1,9;1,1,0;0,0,1;2,1,5;1,3,1;1,3,1;1,1,4;1,1,0.5;9,7,0",
        id="typed",
    ),
]


def close(expected):
    """To the three digits that are shown."""
    return pytest.approx(expected, rel=5.1e-3, abs=1e-13)


def frames(scene):
    for at in range(1, scene.frames.count + 1):
        steps = Frame(scene, at).steps
        for step in {*range(min(steps, 4)), steps}:
            yield Bracketed(scene, at, step)


def check_headline(frame, learner):
    """Each of its claims, from w, x, y and the new weights."""
    said, w, x, y, new = frame.headline, frame["w"], frame["x"], frame["y"], frame["w_after"]
    error, zeros = w @ x - y, ((w > 0) & (new == 0)).sum()
    assert len(said) <= 100
    if frame.step:
        check_verdict(said, w, x, new)
    elif numbers := found("the step θ = #, which takes", said):
        assert np.maximum(w - numbers[0] * x, 0) == pytest.approx(new, abs=5.1e-3 * w.max())
        assert said.endswith(f"takes {zeros or 'no'} weight{'s' * int(zeros > 1)} to 0.")
        assert int(said.split()[0]) == frame.steps
    elif said.startswith("Passive"):
        assert abs(error) <= learner.epsilon + 1e-12
        assert found("ŷ = # is within ε of the target #", said) == close([w @ x, y])
        assert new.tolist() == w.tolist()
    else:
        assert abs(error) > learner.epsilon
        assert said.startswith("Too high" if error > 0 else "Too low")
        assert ("all zeros" in said) == (not x.any())
        assert ("grow" in said, "shrink" in said) == ((new > w).any(), (new < w).any())
        assert (found(", # of them to 0", said) or [0]) == [zeros]
        if x.any():
            assert found("ŷ goes from # to #.", said) == close([w @ x, new @ x])
        if "as far as C allows" in said:
            capped = np.maximum(w - np.sign(error) * learner.C * x, 0)
            assert (learner.variant, new) == ("I", pytest.approx(capped))


def check_verdict(said, w, x, new):
    """The weights that a step says survive do so, and those that it says go to 0 do that."""
    if verdict := re.search(r"weight (\d+) (survives|goes to 0)(?:.*\{(.*)\})?", said):
        named = [int(j) - 1 for j in (verdict[1], *re.findall(r"\d+", verdict[3] or ""))]
        assert {bool(new[j] > 0) for j in named} == {verdict[2] == "survives"}
        assert ("accepted" in said) == (verdict[2] == "survives")
        ratios = w[named] / x[named]
        assert (ratios.min() if "accepted" in said else ratios.max()) == ratios[0]


def check_sentences(frame, learner):
    text, w, x, y = frame.text, frame["w"], frame["x"], frame["y"]
    z, moved = y + learner.epsilon, frame["w_after"]
    softness = 1 / (2 * learner.C) if learner.variant == "II" else 0

    def f(theta):
        return np.maximum(w - theta * x, 0) @ x - z

    assert frame.undefined == []
    if said := found("f is #", text):
        assert said[0] == close(f(frame["trial"]))
    if said := found("f − θ/2C is #", text):
        assert said[0] == close(f(frame["trial"]) - softness * frame["trial"])
    if "too long" in text or "too short" in text:
        assert ("too long" in text) == (f(frame["trial"]) < softness * frame["trial"])
    if "close enough" in text:
        assert abs(f(frame["trial"]) - softness * frame["trial"]) <= learner.tolerance * z + 1e-15
    if "is capped" in text:
        assert frame["theta"] == learner.C
    if said := found("f(C) = f(#) = #", text):
        assert said[1] == close(f(learner.C))
        assert ("C is too far" in text) == (said[1] < 0)
    if said := found("ratio # is above #", text):
        assert said[0] > said[1]
    if said := found("ratio # is not above #", text):
        assert said[0] <= said[1]
    if "the scan goes on" in text:
        assert frame.step < frame.steps
    check_headline(frame, learner)
    if said := found("the largest ratio, θ = #", text):
        assert said[0] == close((w[x > 0] / x[x > 0]).max())
    if said := found("w ← max(w − # x, 0)⟧", text):
        assert np.maximum(w - said[0] * x, 0) == pytest.approx(moved, abs=5.1e-3 * w.max())
    if "Passive" in frame.headline:
        assert "0) = 0⟧" in text


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("variant", ["plain", "I", "II"])
def test_every_equation_and_sentence_is_true(variant, solver, stream):
    shown = show(f"/nnpa?panels=all&variant={variant}&solver={solver}&{stream}")
    checked = 0
    for frame in frames(shown.scene):
        check_sentences(frame, shown.runs[0].trace.learner)
        checked += frame.check_equations()
    assert checked > shown.scene.frames.count


def random_link(seed):
    random = np.random.default_rng(seed)
    choices = {
        "tab": ["", "search", "rule"],
        "variant": ["plain", "I", "II"],
        "solver": SOLVERS[:4],
        "features": [1, 2, 5, 14, 70],
        "sparsity": [0, 0.6],
        "C": [0.01, 0.3, 50],
        "epsilon": [0, 0.05, 0.4],
    }
    chosen = (f"{key}={random.choice(values)}" for key, values in choices.items())
    return f"/nnpa?rounds=16&seed={seed}&{'&'.join(chosen)}"


@pytest.mark.parametrize(
    "seed", [*range(5), *(pytest.param(n, marks=pytest.mark.sweep) for n in range(5, 60))]
)
def test_the_headlines_of_a_random_link_tell_of_a_run_made_apart_from_the_page(seed):
    view, scene = view_of(random_link(seed)), show(random_link(seed)).scene
    trace = olviz.run(view.learner, view.stream.load(Context()), seed)
    W = np.array([*(trace.weights_at(t) for t in range(1, 17)), trace.final_weights])
    for column, values in {"w": W[:-1], "w_after": W[1:], "x": trace.stream.X}.items():
        np.testing.assert_array_equal(scene.data[column], values)
    for frame in frames(scene):
        check_headline(frame, view.learner)


def test_the_formulas_of_the_article_s_search_in_symbols_and_in_numbers():
    link = "/projection?tab=numbers&w=8,2,6,3,7,2&x=1,2,1,1,1,1&y=6&variant=plain&epsilon=0"
    scene = show(f"{link}&pivots=3,6,4").scene
    whole, second = (Frame(scene, step=step).text.replace(" ", "") for step in (0, 2))
    assert "θ=((s−z)/(σ))=((21−6)/(3))=5" in whole
    assert "tryθ=(s+Δs−z)/(σ+Δσ)" in second
    assert "trialθ=((21+5−6)/(3+2))=4" in second
    assert "returnθ=(s−z)/σ" in second


def test_variant_two_tells_f_from_the_function_whose_root_it_seeks():
    text = Frame(show("/nnpa?tab=rule&variant=II&solver=bisection").scene, 9, 5).text
    assert found("f is #, and f − θ/2C is #.", text) == pytest.approx([-0.0756, -0.282], abs=1e-5)


def test_a_loose_bisection_does_not_claim_the_exact_formula():
    frame = Frame(show("/nnpa?tab=rule&solver=bisection&tolerance=0.1").scene, 17)
    assert "halvings find the step θ = 0.0577," in frame.text
    assert "s − z" not in frame.text


def test_a_bisection_that_stops_past_c_says_that_c_caps_it():
    link = "/projection?tab=numbers&w=4&x=1&y=2.1&epsilon=0&C=1.95&solver=bisection&tolerance=0.1"
    scene = show(link).scene
    assert "1 halving finds the step θ = 1.95," in Frame(scene).text
    inside = Frame(scene, step=1)
    assert inside.headline == "Halving 1 of 1: θ = 2 is capped, so the answer is C = 1.95."
    assert "There f is −0.1." in inside.text


def test_a_tiny_x_is_not_called_zero():
    scene = show("/nnpa?stream=typed&rows=1e-200,1;0,1").scene
    assert ["all zeros" in Frame(scene, at).headline for at in (1, 2)] == [False, True]
