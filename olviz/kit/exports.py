"""What a visitor can take away from a view: the scene, the stream, the runs, and a script."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from olviz.engine.learner import Learner
from olviz.engine.trace import Trace
from olviz.kit.context import Context
from olviz.kit.drawing.style import CASES
from olviz.kit.link import to_query
from olviz.kit.location import Location
from olviz.kit.view import Download, Shown, StreamView, View
from olviz.player.export import Saved, one_file
from olviz.registry import BUILT_IN, file_of
from olviz.streams.datasets import DATASETS
from olviz.streams.generators import GENERATORS
from olviz.streams.stream import Stream
from olviz.streams.writing import stream_csv, table_csv
from olviz.theory.regret import Report

Runs = Sequence[Trace | Report]
_MEAN_LOSS = "trace.losses.mean()"


def downloads(location: Location, shown: Shown, context: Context) -> list[Download]:
    """The files on offer. One of the view's own takes the place of a usual one with its name."""
    view, runs, frames = location.view, shown.runs, shown.scene.frames
    name = location.page.address or "olviz"
    saved = Saved(shown.scene, location.page.question, to_query(location.place))
    frame = min(location.place.get("frame") or frames.start, frames.count) if frames else 1
    offered = [
        Download("This scene, to play offline", f"{name}.html", lambda: one_file(saved).encode()),
        *shown.downloads,
    ]
    if runs or isinstance(view, StreamView):
        offered.append(
            Download("The stream", "stream.csv", lambda: stream_csv(_stream(view, runs, context)))
        )
    if runs:
        offered += [
            Download("Every round, with regret", "rounds.csv", lambda: rounds_csv(runs)),
            Download(
                "A script of this run",
                "run.py",
                lambda: script(view, shown, context, frame).encode(),
            ),
        ]
    own = {download.file_name: download for download in shown.downloads}
    return list(({download.file_name: download for download in offered} | own).values())


def _trace(run: Trace | Report) -> Trace:
    return run.trace if isinstance(run, Report) else run


def _stream(view: View, runs: Runs, context: Context) -> Stream:
    if isinstance(view, StreamView) and not runs:
        return view.stream.load(context)
    return _trace(runs[0]).stream


def rounds_csv(runs: Runs) -> bytes:
    stream = _trace(runs[0]).stream
    target = np.array(stream.class_names)[stream.y.astype(int)] if stream.K > 1 else stream.y
    columns: dict[str, ArrayLike] = {"round": np.arange(1, stream.T + 1), "target": target}
    labels = [_trace(run).learner.label for run in runs]
    for n, (run, label) in enumerate(zip(runs, labels, strict=True), 1):
        trace = _trace(run)
        own: dict[str, ArrayLike | None] = {"prediction": trace.predictions}
        if trace.predictions.ndim == 2:
            scores = zip(stream.class_names, trace.predictions.T, strict=True)
            own = {f"score of {name}": values for name, values in scores}
        own |= {"loss": trace.losses, **trace.record}
        if "case" in trace.record:
            own["case"] = np.array(CASES)[trace.record["case"]]
        if isinstance(run, Report):
            own |= {"regret": run.regret, "linearised regret": run.linearised, "bound": run.bound}
        prefix = f"{label} ({n})" if labels.count(label) > 1 else label
        columns |= {
            f"{prefix} {name}": values for name, values in own.items() if values is not None
        }
    return table_csv(columns)


def script(view: View, shown: Shown, context: Context, frame: int) -> str:
    """Python that repeats the runs through the public interface. It holds no text of a user's."""
    runs = shown.runs
    lines = ["import olviz", "", *_stream_code(view, _trace(runs[0]).stream, context)]
    for run in runs:
        lines += ["", *_run_code(_trace(run)), _printing("mean loss", _MEAN_LOSS)]
        if isinstance(run, Report):
            lines += [
                f"u = {run.comparator.tolist()}  # the comparator on screen",
                "report = olviz.regret(trace, comparator=u)",
                _printing("regret", "report.regret[-1]"),
            ]
            if run.bound is not None:
                lines.append(_printing("bound", "report.bound[-1]"))
    if shown.edit:
        lines += ["", "# The same learners, after the change on screen.", "X = stream.X.copy()"]
        lines += [shown.edit(frame), "stream = stream.replace(X=X, true_weights=None)"]
        for trace in map(_trace, runs):
            lines += ["", *_run_code(trace), _printing("mean loss after the change", _MEAN_LOSS)]
    return "\n".join(lines) + "\n"


def _run_code(trace: Trace) -> list[str]:
    played = f"trace = olviz.run(learner, stream, seed={trace.seed}, loss={trace.loss!r})"
    return [*_learner_code(trace.learner), played]


def _printing(words: str, value: str) -> str:
    return f'print(learner.label, "{words}:", {value})'


def _learner_code(learner: Learner) -> list[str]:
    kind = type(learner)
    arguments = ", ".join(f"{name}={getattr(learner, name)!r}" for name in learner.specs())
    if kind in BUILT_IN:
        return [f"learner = olviz.{kind.__name__}({arguments})"]
    made = f"learner = {kind.__name__}({arguments})"
    if not (file := file_of(kind)):
        return [f"from {kind.__module__} import {kind.__name__}", made]
    return [
        "from runpy import run_path  # put the learner's file beside this script",
        f"{kind.__name__} = run_path({Path(file).name!r})[{kind.__name__!r}]",
        made,
    ]


def _stream_code(view: View, stream: Stream, context: Context) -> list[str]:
    """A built-in stream is made again. Any other is read from the file that is offered with it."""
    if isinstance(view, StreamView):
        s = view.stream
        reshaped = s.recast or s.nonnegative or s.intercept or s.shuffle or s.passes > 1
        if s.stream in {*GENERATORS, *DATASETS} and not reshaped:
            made = f"olviz.load_dataset({s.stream!r})"
            if s.stream in GENERATORS:
                dials = ", ".join(f"{name}={value!r}" for name, value in s.dials.items())
                made = f"olviz.generate({s.stream!r}, {dials})"
            if stream.digest == s.in_own_units(context).digest:
                return [f"stream = {made}"]
            if stream.digest == s.load(context).digest:
                factors = s.factors(stream.d).tolist()
                return [f"stream = {made}", f"stream = stream.rescaled({factors})"]
    return [
        "# Download the stream from the same page, and put it beside this script.",
        'stream = olviz.read_stream("stream.csv")',
    ]
