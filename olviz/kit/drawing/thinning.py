"""What a scene keeps of a long run, so that its size does not grow with the stream."""

import math
from typing import NamedTuple

import numpy as np

from olviz.arrays import Bools, Floats, Ints
from olviz.engine.trace import Trace
from olviz.progress import stop_if_abandoned

FRAME_BYTES = 1_100_000
"""The room for frames' data, before its packing into text adds a third."""
_MOST_FRAMES = 6_000
_MOST_EVENTS = 3_000


def peaks(values: Floats, stretches: int = 300) -> Ints:
    """The indices to draw: both ends, and the lowest and highest value in each short stretch.

    A stretch is then two or three pixels wide. The first are single points, which a logarithmic
    axis spreads out.
    """
    stop_if_abandoned()
    if len(values) <= 4 * stretches:
        return np.arange(len(values))
    size = math.ceil(len(values) / stretches)
    blocks = np.pad(values, (0, -len(values) % size), mode="edge").reshape(-1, size)
    starts = size * np.arange(len(blocks))
    gaps = np.isnan(blocks)
    lows = starts + np.where(gaps, np.inf, blocks).argmin(axis=1)
    highs = starts + np.where(gaps, -np.inf, blocks).argmax(axis=1)
    early = np.geomspace(1, len(values), 150).astype(int) - 1
    return np.unique(
        np.concatenate([lows, highs, early, [len(values) - 1]]).clip(0, len(values) - 1)
    )


class WeightPeaks(NamedTuple):
    """For each feature, a column of rounds in order, and its weights in them."""

    rounds: Ints
    weights: Floats


def weight_peaks(trace: Trace, label: int, stretches: int = 300) -> WeightPeaks:
    """What `peaks` keeps, for every weight of one class, without holding T × d values at once."""
    T, kept = trace.stream.T, []
    short = 8 * stretches >= T
    for rounds, stretch in trace.all_weights(T if short else math.ceil(T / stretches)):
        stop_if_abandoned()
        W = stretch[..., label] if stretch.ndim == 3 else stretch
        rows = np.broadcast_to(np.arange(len(W))[:, None], W.shape)
        if not short:
            ends = [rows[n] for n in (0, -1) if rounds[n] in (1, T)]
            rows = np.sort([W.argmin(axis=0), W.argmax(axis=0), *ends], axis=0)
        kept.append((rounds[rows], np.take_along_axis(W, rows, axis=0)))
    return WeightPeaks(*map(np.concatenate, zip(*kept, strict=True)))


def held_rounds(T: int, wanted: int, numbers: int) -> Ints:
    """The rounds, from 1, whose full state a scene holds if each takes this many numbers.

    All of them if they fit. Otherwise a stretch around the wanted round, to step through, and a
    sample of the whole stream, to scrub through.
    """
    room = min(max(FRAME_BYTES // (4 * numbers), 8), _MOST_FRAMES)
    if room >= T:
        return np.arange(1, T + 1)
    length = 3 * room // 4
    first = min(max(wanted - length // 3, 1), T - length + 1)
    sample = np.linspace(1, T, room - length).round().astype(int)
    return np.union1d(np.arange(first, first + length), sample)


def events(happens: Bools, wanted: int) -> Ints:
    """The rounds in which something happens: of very many, those around the wanted round."""
    rounds = np.flatnonzero(happens) + 1
    if len(rounds) <= _MOST_EVENTS:
        return rounds
    first = max(int(np.searchsorted(rounds, wanted)) - _MOST_EVENTS // 3, 0)
    sample = rounds[np.linspace(0, len(rounds) - 1, 100).astype(int)]
    return np.union1d(rounds[first : first + _MOST_EVENTS], sample)
