"""The cache that all visitors share."""

import threading

import numpy as np
import pytest

import olviz
from olviz import Stream, memory
from olviz.kit.cache import CACHE, cached
from olviz.kit.context import Context
from olviz.kit.runs import cached_comparator, cached_regret, cached_run
from olviz.theory.comparators import Comparator


@pytest.fixture(autouse=True)
def _empty(monkeypatch):
    monkeypatch.setattr(memory, "_results", {})
    monkeypatch.setattr(memory, "_arrays", {})


def computed(keys, make):
    """Ask for each key in an answer of its own. Return those that had to be computed."""
    made = []
    for key in keys:
        with memory.work():
            CACHE.get(key, lambda key=key: made.append(key) or make())
    return made


def test_it_stays_within_its_bytes_and_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setenv("OLVIZ_CACHE_MB", "10")
    assert computed("abcadab", lambda: {"in": [np.zeros(3_000_000, np.uint8)]}) == list("abcdb")


def test_an_answer_keeps_its_own_results_though_they_are_too_large(monkeypatch):
    monkeypatch.setenv("OLVIZ_CACHE_MB", "1")
    with memory.work():
        assert computed("abab", lambda: np.zeros(10**6)) == list("ab")


def test_only_the_latest_thousand_results_stay():
    assert computed([*range(1_001), 1, 0], lambda: None) == [*range(1_001), 0]


def test_an_array_that_results_share_counts_once(monkeypatch):
    monkeypatch.setenv("OLVIZ_CACHE_MB", "2")
    array = np.zeros(1_500_000, np.uint8)
    assert computed("abcabc", lambda: (array[:], array[1:])) == list("abc")


def test_a_change_to_one_cell_of_a_large_stream_is_seen():
    total, X = cached(lambda stream: stream.X.sum()), np.zeros((200_000, 5))
    assert total(Stream(X, X[:, 0])) == 0
    X[123_456, 3] = 1
    assert total(Stream(X, X[:, 0])) == 1


def test_keywords_are_part_of_the_key():
    rounded = cached(round)
    assert [rounded(1.26, ndigits=n) for n in (1, 2)] == [1.3, 1.26]


def test_runs_that_differ_in_one_thing_share_no_wrong_result():
    """Each neighbour differs in the tube, the domain, the loss, the seed or the stream."""
    rng = np.random.default_rng(0)
    X = rng.random((40, 4))
    stream = Stream(X, np.abs(X @ [3, -1, 2, 0] + rng.exponential(size=40)))
    for learner, data, seed, loss in [
        (olviz.PA(epsilon=0), stream, 0, None),
        (olviz.PA(epsilon=1), stream, 0, None),
        (olviz.NNPA(epsilon=0, C=9), stream, 0, None),
        (olviz.NNPA(epsilon=0, C=9), stream, 1, None),
        (olviz.OGD(), stream, 0, None),
        (olviz.OGD(), stream, 0, "squared"),
        (olviz.OGD(), stream.rescaled(2), 0, "squared"),
    ]:
        trace, fresh = cached_run(learner, data, seed, loss), olviz.run(learner, data, seed, loss)
        assert trace.to_frame().equals(fresh.to_frame())
        expected = olviz.regret(fresh)
        assert cached_comparator(trace, Context()).weights == pytest.approx(expected.comparator)
        report = cached_regret(trace, Context())
        assert report.trace is trace
        assert report.regret == pytest.approx(expected.regret)


def test_each_comparator_has_its_own_regret():
    trace = cached_run(olviz.OGD(eta=1), Stream([[1]], [9]))
    reports = [
        cached_regret(trace, Context(), Comparator(np.array([u]), False)) for u in (2.0, 3.0)
    ]
    assert [report.regret[-1] for report in reports] == [2, 3]


def test_a_visitor_who_waits_for_another_s_work_can_leave_or_share_it():
    begun, done = threading.Event(), threading.Event()
    first = threading.Thread(target=CACHE.get, args=("key", lambda: begun.set() or done.wait(30)))
    first.start()
    begun.wait(30)

    def leave(share, words):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        CACHE.get("key", lambda: "again", leave)
    assert CACHE.get("key", lambda: "again", lambda share, words: done.set()) is True
    first.join()
