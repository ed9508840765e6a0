"""/write in the app, in a notebook and in the site's worker, with no browser."""

import ast
import json
import re
from html import unescape

import numpy as np
import pytest

import olviz
from olviz import registry
from olviz.hosts.notebook.opening import offering, opening
from olviz.hosts.site.editor import Editor
from olviz.kit import followed
from olviz.kit.link import split_link
from olviz.player.scene import Sketch
from olviz.printed.assignments import ASSIGNMENTS, BLANK_STARTER
from olviz.progress import stoppable
from olviz.views.write.both_runs import EXAMPLE
from olviz.visit.respond import respond
from olviz.visit.visit import Visit
from tests.conftest import ROOT
from tests.views.scenes import Frame, check_scene, panels
from tests.visit.walker import Walker

RIGHT = ASSIGNMENTS["scinol2"].solution
SLIP = RIGHT.replace("(g * x) ** 2", "x**2")
STEP = BLANK_STARTER.replace(
    'raise NotImplementedError("update is not written yet")', "{}"
).replace('{"w": np.zeros(shape)}', "dict(w=np.zeros(shape))")
SMALL = "/regret?rounds=20&learners=mine"


@pytest.fixture(autouse=True)
def only_built_in_learners(monkeypatch):
    monkeypatch.setattr(followed, "_followed", {})
    with offering({}):
        yield


@pytest.fixture
def save(tmp_path):
    """Write the file that `olviz --learner` was given."""

    def save(text):
        new = not (tmp_path / "mine.py").exists()
        (tmp_path / "mine.py").write_text(text, encoding="utf-8")
        if new:
            followed.follow(tmp_path / "mine.py")

    return save


@pytest.fixture
def editor(monkeypatch):
    """The site's editor, which runs code only if it finds itself in a browser."""
    editor = Editor()

    def run(text, assignment="scinol2"):
        with monkeypatch.context() as patch:
            patch.setattr(
                "olviz.hosts.site.editor.sys", type("sys", (), {"platform": "emscripten"})
            )
            editor.run(text, assignment)
        return Walker(f"/write?assignment={assignment}", Visit(code=editor))

    return run


def frame(link="/write", at=None):
    return Frame(Walker(link).reply.scene, at)


def panel(scene, name):
    return next(one for one in panels(scene.stage) if one.name == name)


def sketch(scene):
    return next(one for one in panels(scene.stage) if isinstance(one, Sketch))


def other_pages(scene):
    return [unescape(link) for link in re.findall('data-link="(.*?)"', scene.buttons)]


def final_weights(walker):
    return walker.location.show().runs[0].trace.final_weights


def test_with_no_file_it_offers_the_starter():
    for key in (*ASSIGNMENTS, "own"):
        starter = ASSIGNMENTS[key].starter if key in ASSIGNMENTS else BLANK_STARTER
        assert Visit().download(f"/write?assignment={key}", "mine.py").decode() == starter
    assert frame().headline == (
        "Write ScInOL₂ in Python, and olviz checks it each time you save. Replace each raise in "
        "the starter with your lines. Then start olviz --learner mine.py."
    )
    assert "<ol-editor" not in panel(frame().scene, "code").html


def test_with_no_code_it_shows_what_the_code_must_give():
    for key, task in ASSIGNMENTS.items():
        scene = frame(f"/write?assignment={key}").scene
        check_scene(scene)
        marks = {mark.name: mark for mark in sketch(scene).marks}
        if key != "pivots":
            expected = olviz.run(task.reference, EXAMPLE).predictions
            np.testing.assert_allclose(marks["correct ŷ"].y, expected)


def test_a_slip_stops_both_runs_where_they_part(save):
    save(SLIP)
    shown = frame()
    check_scene(shown.scene)
    assert shown.headline == (
        "Not yet. MyScInOL2 differs from ScInOL₂ in round 1: S2 should be [0.25], and is [1]. "
        "That adds x² to S², and not (gx)²."
    )
    assert (shown.at, shown.scene.frames.count) == (1, 2)
    # x = 1 and the logistic loss's slope at 0 is −1/2. Then ŷ = 0.2, where the slope is −0.4502.
    assert "Round 1: x = 1 and y = 1" in shown.text
    assert "G 0 0 0.5 0.5 S2 0 0 1 ✗ 0.25 eta 1 1 1 1" in shown.text
    assert "S2 1 ✗ 0.25 2 ✗ 0.4526" in frame(at=2).text
    assert "g −0.5 −0.5" in shown.text
    lines = {mark.name: mark.y for mark in sketch(shown.scene).marks if mark.name}
    np.testing.assert_allclose(lines["yours"], [0, 1, 2])
    np.testing.assert_allclose(lines["correct"], [0, 0.25, 0.25 + (1 + np.exp(0.2)) ** -2])
    lit = re.findall('<li data-lit="(.*?)"', panel(shown.scene, "pseudocode").html)
    assert lit == [""] * 6 + ["at", ""]
    assert "See line 7 of the pseudocode" in frame("/write?tab=report").text


def test_each_save_gives_a_new_verdict(save, tmp_path):
    visit = Visit()

    def after(text):
        save(text)
        scene = Walker("/write", visit).reply.scene
        lit = re.findall(r'class="ol-lit".*?> *(\d+)', panel(scene, "code").html)
        return Frame(scene).headline, lit, respond(visit, {"version": True})

    seen = [after(text) for text in ("import olviz\nx = (", RIGHT, "\n\n1 / 0", "exit()")]
    assert [found[:2] for found in seen] == [
        ("Not yet. Loading stopped at mine.py, line 2: SyntaxError: '(' was never closed.", ["2"]),
        ("Passed. MyScInOL2 predicts as ScInOL₂ does.", []),
        (
            "Not yet. Loading stopped at mine.py, line 3: ZeroDivisionError: division by zero.",
            ["3"],
        ),
        ("Not yet. Loading stopped at mine.py, line 1: SystemExit: None.", ["1"]),
    ]
    assert len({version for *_, version in seen}) == 4
    (tmp_path / "mine.py").unlink()
    assert frame().headline.startswith("Not yet. There is no file")
    assert "line 19: NotImplementedError" in after(ASSIGNMENTS["scinol2"].starter)[0]


def test_an_endless_loop_in_the_file_does_not_stop_the_app(save, monkeypatch):
    monkeypatch.setattr(followed, "MOST_SECONDS", 0.01)
    save("while True:\n    pass")
    assert "TimeoutError: it had not ended after 0.01 seconds" in frame().headline


def test_a_request_that_is_dropped_does_not_leave_a_file_half_loaded(save):
    def abandon():
        raise KeyboardInterrupt

    save("")
    save(STEP.format("pass") + "olviz.run(Mine(), olviz.Stream([[1]], [1]))")
    with stoppable(abandon):
        Visit().code.refresh()
    assert "mine" in registry.LEARNERS


def test_no_page_shows_a_run_of_earlier_code(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("from size_of_step import SIZE\n" + STEP.format("state.w += SIZE"))
    (tmp_path / "size_of_step.py").write_text("SIZE = 1")
    registry.load_learners(file)
    walker = Walker(SMALL)
    assert final_weights(walker)[0] == 20
    (tmp_path / "size_of_step.py").write_text("SIZE = 2.5")
    assert final_weights(walker.open(SMALL))[0] == 50

    file.write_text("def")
    assert "Could not load mine.py, line 1: SyntaxError" in walker.open(SMALL).reply.notices[0].text
    assert split_link(walker.link)[1]["learners"] == "mine"
    file.write_text(STEP.format("state.w += 3"))
    assert final_weights(walker.open(SMALL))[0] == 60
    file.write_text(STEP.format("state.w += 3").replace("Mine", "Renamed"))
    walker.open("/write")
    assert list(registry.LEARNERS)[len(registry.BUILT_IN) :] == ["renamed"]


def test_a_remembered_game_is_played_by_the_new_code(save):
    save(STEP.format("state.w -= 0.1 * g * x"))
    walker = Walker("/adversary?learner=mine").press("page", "write")
    save(STEP.format("state.w -= 0.7 * g * x"))
    again = walker.press("page", "adversary").reply
    assert (
        json.loads(again.as_json())["digest"]
        == (json.loads(Walker(walker.link).reply.as_json())["digest"])
    )


def test_the_rule_that_is_meant_is_checked(save):
    save(ASSIGNMENTS["ogd"].solution)
    assert frame().headline == (
        "Not yet. mine.py is for another assignment. To check its MyOGD, choose “OGD in a ball” "
        "below."
    )
    save(ASSIGNMENTS["ogd"].solution + SLIP)
    assert Walker("/write").options("name")[:2] == ["MyOGD", "MyScInOL2"]
    assert "MyScInOL2 differs" in frame().headline
    assert frame("/write?assignment=ogd").headline.startswith("Passed. MyOGD")
    save(BLANK_STARTER)
    assert frame("/write?assignment=pivots").headline.endswith("defines no function (w, x, z).")


def test_a_solver_s_theta_is_drawn_where_it_lands(save):
    save(ASSIGNMENTS["pivots"].solution.replace("(s - z) / sigma", "theta"))
    shown = frame("/write?assignment=pivots")
    check_scene(shown.scene)
    assert "w = [1, 0], x = [2, 1] and z = 1, pivot_search should return θ = 0.25" in shown.headline
    points = [(mark.x, mark.y) for mark in sketch(shown.scene).marks if hasattr(mark, "symbol")]
    np.testing.assert_allclose(points, [(0.25, 1), (0.2, 1.2)])


@pytest.mark.parametrize(
    "key", [k if k == "nnpa" else pytest.param(k, marks=pytest.mark.sweep) for k in ASSIGNMENTS]
)
def test_a_solution_passes_and_goes_on_to_other_pages(editor, key):
    assert other_pages(editor(ASSIGNMENTS[key].starter, key).reply.scene) == []
    walker = editor(ASSIGNMENTS[key].solution, key)
    scene = walker.reply.scene
    check_scene(scene)
    assert Frame(scene).headline.startswith("Passed.")
    addresses = [split_link(link)[0] for link in other_pages(scene)]
    assert addresses == ([] if key == "pivots" else ["regret", "invariance", "adversary"])
    for link in other_pages(scene):
        reply = walker.open(link).reply
        assert (bool(reply.scene), walker.alerts) == (True, [])
        assert ASSIGNMENTS[key].printed.key in walker.link


def test_a_rule_of_one_s_own_shows_its_state(editor):
    scene = editor(STEP.format("state.w -= 0.5 * g * x"), "own").reply.scene
    check_scene(scene)
    assert "runs, but it claims nothing" in Frame(scene).headline
    assert "Round 2: x = 0.5 and y = 0.23" in Frame(scene, 2).text
    assert "w 0.5 ŷ 0.25 g 1" in Frame(scene, 2).text


def test_the_editor_forgets_earlier_code_and_keeps_text_as_text(editor):
    editor(STEP.format("pass"), "own")
    assert "mine" in registry.LEARNERS
    nasty = "<img src=x>«at:none»"
    for text in (f'raise ValueError("{nasty}")', STEP.format(f'print("{nasty}"); 1 / 0')):
        walker = editor(text, "ogd").set(tab="report")
        assert "<img" not in walker.reply.as_json()
        assert "&lt;img src=x&gt;&laquo;at:none»" in panel(walker.reply.scene, "findings").html
    assert "mine" not in registry.LEARNERS
    assert "press Run" in walker.open(SMALL).reply.notices[0].text

    walker = editor(STEP.format("pass").replace("Mine", "OGD"), "ogd")
    assert "OGD cannot be called 'ogd' in links" in walker.reply.notices[0].text
    assert (registry.LEARNERS["ogd"], other_pages(walker.reply.scene)) == (olviz.OGD, [])


def test_a_notebook_checks_the_objects_given_to_show():
    class Mine(olviz.CustomLearner):
        eta: float = 1.0

        def update(self, state, x, y, g, t):
            state.w += self.eta * g * x

    def shown(learners, **settings):
        opened = opening("write", None, learners, settings)
        with offering(opened.learners):
            return Walker(opened.link, Visit(code=opened.code)).reply.scene

    scene = shown([Mine(eta=0.1)], assignment="ogd")
    assert "w should be [0.05], and is [−0.05]" in Frame(scene).headline
    assert "state.w += self.eta * g * x" in panel(scene, "code").html
    assert len(other_pages(scene)) == 3
    assert "and returns 1." in Frame(shown(lambda w, x, z: 1.0)).headline
    assert (
        "olviz.show(&quot;write&quot;, assignment=&quot;scinol2&quot;, learners=MyScInOL2())"
        in shown(None).headline
    )
    with pytest.raises(olviz.InputError, match="not built-in ones"):
        shown([olviz.OGD()])


def test_only_a_browser_runs_code_from_a_page(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    for visit in (Visit(), Visit(code=opening("write", None, None, {}).code), Visit(code=Editor())):
        answer = json.loads(respond(visit, {"id": 1, "code": code, "assignment": "own"}))
        assert answer == {
            "id": 1,
            "error": "This olviz runs no code that a page sends. Use olviz --learner FILE.",
        }
        assert Walker("/write", visit).press("code", code).alerts == [
            "This page has no setting called 'code'. Nothing was changed."
        ]
    with pytest.raises(olviz.InputError, match="only in its author's browser"):
        Editor().run(code, "own")
    assert list(tmp_path.iterdir()) == []


def test_what_executes_text_is_imported_only_by_the_site_and_the_check_command():
    importers = {
        path.relative_to(ROOT / "olviz").as_posix()
        for path in (ROOT / "olviz").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in node.names
        if re.search(
            r"checking\.loading|site\.editor", f"{getattr(node, 'module', '')}.{name.name}"
        )
    }
    assert importers == {
        "cli/check.py",
        *(f"hosts/site/{name}.py" for name in ("browser", "editor", "records")),
    }


def test_a_server_that_is_open_to_others_shows_nothing_of_its_files(save):
    save("the_solution = 1 +")
    assert "the_solution" in Visit().answer("/write").as_json()
    reply = Visit(code=followed.FollowedFiles(private=True)).answer("/write")
    assert "the_solution" not in reply.as_json()
    assert "does not show its --learner files" in reply.notices[0].text


def test_the_first_round_and_the_last_are_inside_the_picture():
    stage = Walker("/write").reply.scene.stage
    (sketch,) = (panel for panel in panels(stage) if isinstance(panel, Sketch))
    assert sketch.x.low < 1 < EXAMPLE.T < sketch.x.high
