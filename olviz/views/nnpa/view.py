"""/nnpa: NN-PA, round by round."""

from dataclasses import dataclass

from olviz.kit import glossary
from olviz.kit.context import Context
from olviz.kit.fields import group
from olviz.kit.glossary import Glossary
from olviz.kit.runs import divergences, reported, traced
from olviz.kit.source import StreamSettings
from olviz.kit.update.blackboard import to_blackboard
from olviz.kit.view import Event, Go, Shown, StreamView
from olviz.learners.nnpa import NNPA
from olviz.views.nnpa.scene import nnpa_scene


@dataclass(frozen=True, kw_only=True)
class NNPAView(StreamView):
    stream: StreamSettings = group(StreamSettings(rounds=200, features=8, noise=0.3, seed=0))
    learner: NNPA = group(NNPA(variant="I", C=0.2, epsilon=0.1))

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.PASSIVE_AGGRESSIVE

    def compute(self, context: Context) -> Shown:
        stream = self.stream.load(context)
        trace = traced(self.learner, stream, self.stream.seed, progress=context.progress)
        report = reported(trace, context) if context.asks_for("regret") else None
        scene = nnpa_scene(self.learner, trace, report, context.frame, True)
        return Shown(scene, divergences([trace]), [report or trace])

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "blackboard":
            return super().act(event, context)
        stream, seed = self.stream.load(context), self.stream.seed
        t = min(max(event.frame, 1), stream.T)
        w = traced(self.learner, stream, seed).weights_at(t)
        return to_blackboard(self.learner, w, stream.X[t - 1], stream.y[t - 1], seed, t)
