"""The memory budget: who waits, who is refused, and what goes to make room."""

import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
import pytest

import olviz
from olviz import memory
from olviz.cli import main
from olviz.engine import footprint
from olviz.experiments.parallel import parallel_map
from olviz.kit.cache import CACHE
from olviz.limits import usable_bytes
from olviz.progress import stoppable
from olviz.visit.visit import Visit

MB = 10**6
HUGE = "/scinol?stream=multiclass&classes=100&rounds=100000&features=2"


@pytest.fixture(autouse=True)
def _budget(monkeypatch):
    """A budget of 100 MB, with a cache and files that no other test has filled."""
    monkeypatch.setenv("OLVIZ_MEMORY_MB", "100")
    for name, empty in {"_results": {}, "_arrays": {}, "_files": []}.items():
        monkeypatch.setattr(memory, name, empty)


def megabytes(count):
    return np.empty(count * MB, np.uint8)


def is_cached(key):
    return CACHE.get(key, lambda: None) is not None


class WaitedError(Exception):
    pass


def another_visitor(size, **options):
    """What becomes of another visitor's step of so many MB just now."""

    def leave(share, words):
        raise WaitedError

    def visit():
        try:
            with memory.work(leave), memory.step(size * MB, "A run", **options):
                return "starts"
        except WaitedError:
            return "waits"
        except memory.NoRoom as refusal:
            return str(refusal)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(visit).result()


def test_a_link_that_cannot_fit_is_refused_with_the_reason(tmp_path):
    (notice,) = Visit().answer(HUGE).notices
    assert all(words in notice.text for words in ("100 classes", "100 MB", "OLVIZ_MEMORY_MB"))
    with pytest.raises(SystemExit, match="100 MB"):
        main(["export", HUGE, "-o", str(tmp_path / "a.html")])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("running", "size", "outcome"),
    [
        (70, 2, "starts"),  # a small step never waits behind a large one
        (70, 3, "waits"),
        (3, 3, "waits"),
        (2, 100, "starts"),  # with no other large one, it has the whole
    ],
)
def test_large_works_take_turns(running, size, outcome):
    with memory.work(), memory.step(running * MB, "The first"):
        assert another_visitor(size) == outcome


def test_what_could_never_fit_is_refused_at_once_unless_it_is_a_guess():
    with memory.work(), memory.step(30 * MB, "The first"):
        assert another_visitor(101).startswith("A run needs about 101 MB of memory")
        assert another_visitor(101, guess=True) == "waits"
    assert another_visitor(101, guess=True) == "starts"


def test_a_waiting_work_goes_on_when_the_other_ends_and_is_not_overtaken():
    order, waiting = [], threading.Event()

    def visit():
        with memory.work(lambda *_: waiting.set()), memory.step(70 * MB, "The second"):
            order.append("second")

    second = threading.Thread(target=visit)
    with memory.work(), memory.step(10 * MB, "The first"):
        second.start()
        assert waiting.wait(30)
        assert (another_visitor(10), another_visitor(1)) == ("waits", "starts")
        order.append("first")
    second.join()
    assert order == ["first", "second"]


def test_a_work_that_the_waiting_ones_leave_no_room_is_told_to_try_again():
    waiting = threading.Event()

    def visit():
        with memory.work(lambda *_: waiting.set()):
            memory.hold(held := [megabytes(40)])
            with memory.step(50 * MB, "A run"):
                return f"ended with {len(held)} array"

    with ThreadPoolExecutor(1) as pool:
        with memory.work(), memory.step(20 * MB, "A stream"):
            second = pool.submit(visit)
            assert waiting.wait(30)
            busy = "A run needs memory that other visitors are using"
            with pytest.raises(memory.NoRoom, match=busy), memory.step(70 * MB, "A run"):
                pass
        assert second.result() == "ended with 1 array"


def test_a_large_work_does_not_wait_for_a_result_whose_maker_waits_for_it():
    waiting = threading.Event()

    def make():
        with memory.step(70 * MB, "A run"):
            return "made by the second"

    def visit():
        with memory.work(lambda *_: waiting.set()):
            return CACHE.get("run", make)

    with ThreadPoolExecutor(1) as pool:
        with memory.work(), memory.step(40 * MB, "A stream"):
            second = pool.submit(visit)
            assert waiting.wait(30)
            with stoppable(iter(range(300)).__next__):  # fails after 30 s of waiting
                assert CACHE.get("run", lambda: "made by the first") == "made by the first"
        assert second.result() == "made by the second"


def test_visitors_whose_streams_fit_only_one_at_a_time_all_get_their_picture(monkeypatch):
    monkeypatch.setenv("OLVIZ_MEMORY_MB", "20")
    links = [f"/data?stream=signed&rounds=25000&features=50&seed={n}" for n in range(5)]  # 10 MB
    with ThreadPoolExecutor(5) as pool:
        replies = list(pool.map(lambda link: Visit().answer(link), links))
    assert [(bool(reply.scene), reply.notices) for reply in replies] == [(True, [])] * 5


def test_a_cached_result_makes_its_user_a_large_work():
    CACHE.get("stream", lambda: megabytes(60))
    with memory.work():
        assert is_cached("stream")
        assert another_visitor(60) == "waits"


def test_threads_are_as_many_as_fit():
    def threads(size):
        with memory.work(), memory.step(size * MB, "A sweep"):
            return memory.threads_that_fit(4)

    assert [threads(size) for size in (10, 40, 60)] == [4, 2, 1]
    with memory.work(), memory.step(60 * MB, "A sweep"):
        assert len(set(parallel_map(lambda _: threading.get_ident(), range(9), workers=4))) == 1


def test_a_run_is_charged_where_it_is_made(monkeypatch):
    monkeypatch.setenv("OLVIZ_MEMORY_MB", "10")
    stream, traces = olviz.Stream(np.ones((100_000, 1)), np.ones(100_000)), []
    with memory.work():
        traces += [olviz.run(olviz.OGD(), stream) for _ in range(2)]  # each keeps 2.4 MB
        with pytest.raises(memory.NoRoom, match=r"A run over 100,000 rounds .* about 11 MB"):
            olviz.run(olviz.OGD(), stream)


def test_an_array_is_charged_for_as_long_as_it_lives():
    with memory.work():
        array = np.empty(60 * MB, np.uint8)
        memory.hold([array[:5]])
        with pytest.raises(memory.NoRoom, match="about 120 MB"), memory.step(60 * MB, "More"):
            pass
        del array
        with memory.step(60 * MB, "More"):
            pass


def test_the_cache_goes_first_and_then_the_file_used_longest_ago():
    gone = []
    files = [memory.keep(20 * MB, name, lambda name=name: gone.append(name)) for name in "ab"]
    files[0].touch()
    CACHE.get("result", lambda: megabytes(30))
    with memory.work(), memory.step(50 * MB, "A run"):
        assert (is_cached("result"), gone) == (False, [])
    with memory.work(), memory.step(70 * MB, "A longer run"):
        assert gone == ["b"]


def test_a_work_s_own_results_go_last_but_before_any_file():
    gone = []
    memory.keep(10 * MB, "a", lambda: gone.append("a"))
    with memory.work():
        CACHE.get("mine", lambda: megabytes(40))
        with memory.step(50 * MB, "A run"):
            assert is_cached("mine")
        with memory.step(51 * MB, "A longer run"):
            assert (is_cached("mine"), gone) == (False, [])


def test_a_new_file_pushes_out_the_cache_and_then_older_files_but_no_work():
    gone = []
    CACHE.get("result", lambda: megabytes(30))
    for name in "ab":
        memory.keep(40 * MB, name, lambda name=name: gone.append(name))
    assert (is_cached("result"), gone) == (False, [])
    memory.keep(40 * MB, "c", lambda: gone.append("c")).release()
    with memory.work(), memory.step(60 * MB, "A run"):
        with pytest.raises(memory.NoRoom, match="d needs memory that other visitors"):
            memory.keep(41 * MB, "d", print)
        with pytest.raises(memory.NoRoom, match=r"e needs about 101 MB.*smaller file"):
            memory.keep(101 * MB, "e", print)
    assert gone == ["a"]


def test_a_container_s_limit_sets_the_default(tmp_path):
    for name, text in {
        "proc/self/cgroup": "0::/class/olviz",
        "sys/fs/cgroup/class/olviz/memory.max": "max",
        "sys/fs/cgroup/class/memory.max": str(1_000 * MB),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert usable_bytes(tmp_path) == 600 * MB


@pytest.mark.parametrize("classes", [2, 20])
def test_the_stated_footprints_are_near_what_is_allocated(classes, monkeypatch):
    random, T = np.random.default_rng(0), 50_000
    stream = olviz.Stream.from_labels(random.normal(size=(T, 5)), random.integers(classes, size=T))
    claims = []
    monkeypatch.setattr(memory, "step", lambda nbytes, what: nullcontext(claims.append(nbytes)))

    def peak(work):
        work()  # compiling is not counted
        tracemalloc.start()
        try:
            return work(), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    trace, used = peak(lambda: olviz.run(olviz.ScInOL2(), stream))
    assert 1 / 3 < used / claims[-1] < 1.5
    u = np.zeros((5, classes) if classes > 2 else 5)
    _, used = peak(lambda: olviz.regret(trace, u))
    footprint.comparing(stream)
    assert 1 / 3 < used / claims[-1] < 1.5
