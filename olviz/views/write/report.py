"""The check's whole report, beside the code."""

from dataclasses import dataclass

from olviz.player.scene import Frames, Panel, Text
from olviz.views.write import words
from olviz.views.write.assignment import AssignmentView
from olviz.views.write.attempt import Attempt


@dataclass(frozen=True, kw_only=True)
class Report(AssignmentView):
    """The smallest failing stream, the round's numbers, hints, and what the code printed."""

    def findings(self, attempt: Attempt) -> tuple[Panel, Frames | None]:
        return Text(words.report(attempt.result)), None
