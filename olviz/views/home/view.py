"""/: what this is, and where to start."""

from dataclasses import dataclass, replace

from olviz.kit.context import Context
from olviz.kit.fields import group
from olviz.kit.runs import divergences, reported, traced
from olviz.kit.source import TWO_CLASSES, StreamSettings
from olviz.kit.view import Shown, StreamView
from olviz.learners.scinol2 import ScInOL2
from olviz.views.home.scene import home_scene


@dataclass(frozen=True, kw_only=True)
class HomeView(StreamView):
    stream: StreamSettings = group(replace(TWO_CLASSES, rounds=300))

    def compute(self, context: Context) -> Shown:
        trace = traced(ScInOL2(), self.stream.load(context), progress=context.progress)
        report = reported(trace, context)
        scene = home_scene(report, context.frame)
        return Shown(scene, divergences([trace]), [report])
