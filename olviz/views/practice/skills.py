"""The list of skills, and the elements in which `player/web/practice.js` shows the progress."""

import zlib
from dataclasses import dataclass

from olviz.course.exercises.catalogue import EXERCISES
from olviz.kit.context import Context
from olviz.kit.view import Shown, View
from olviz.player.markup import aside, link
from olviz.player.scene import Scene, Text
from olviz.views.practice.attempt import Attempt

IN_A_ROW = 3
"""So many fresh problems, solved without help, master a skill."""
_STYLE = "max-width:32em;font-size:1.2em"


@dataclass(frozen=True, kw_only=True)
class Skills(View):
    """Every exercise in the order of the course, with the student's progress in it."""

    def compute(self, context: Context) -> Shown:
        items = "".join(
            f'<li><ol-skill data-skill="{key}" data-needed="{IN_A_ROW}">'
            f"{link(exercise.title, f'/practice?exercise={key}&seed=1')}</ol-skill></li>"
            for key, exercise in EXERCISES.items()
        )
        kept = aside("Your progress is kept in this browser only. <ol-reset></ol-reset>")
        headline = f"To master a skill, solve {IN_A_ROW} new problems in a row without help."
        stage = Text(f'<ol class="ol-skills" style="{_STYLE}">{items}</ol>{kept}', name="skills")
        return Shown(Scene(headline=headline, stage=stage))


def progress(attempt: Attempt, helped: bool) -> str:
    """Two seeds can give the same problem, so a problem is known by its question."""
    problem = attempt.problem
    return (
        f'<ol-skill data-skill="{problem.key}" data-needed="{IN_A_ROW}" '
        f'data-problem="{zlib.crc32(problem.question.encode()):08x}" data-done="{attempt.done}" '
        f'data-steps="{len(problem.steps)}" data-helped="{int(helped)}"></ol-skill>'
    )
