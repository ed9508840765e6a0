"""The list of skills, and the elements in which `player/web/practice.js` shows the progress."""

import zlib

from olviz.course.exercises.catalogue import EXERCISES
from olviz.player.markup import aside, counted, link, paragraph
from olviz.views.practice.attempt import Attempt

IN_A_ROW = 3
"""So many fresh problems, solved without help, master a skill."""


def skill_list() -> str:
    items = (
        f'<li><ol-skill data-skill="{key}" data-needed="{IN_A_ROW}">'
        f"{link(exercise.title, f'/practice?exercise={key}&seed=1')}</ol-skill></li>"
        for key, exercise in EXERCISES.items()
    )
    return (
        "<h1>Can you do the step yourself?</h1>"
        + paragraph(
            "Do each step yourself, and have it marked at once. A skill is mastered after "
            f"{counted(IN_A_ROW, 'new problem')} in a row with no hint and no wrong answer. "
            f"{link('The articles', '/read')} teach every method."
        )
        + f'<ol class="ol-skills">{"".join(items)}</ol>'
        + aside("Your progress is kept in this browser only. <ol-reset></ol-reset>")
    )


def progress(attempt: Attempt, helped: bool) -> str:
    """Two seeds can give the same problem, so a problem is known by its question."""
    problem = attempt.problem
    return (
        f'<ol-skill data-skill="{problem.key}" data-needed="{IN_A_ROW}" '
        f'data-problem="{zlib.crc32(problem.question.encode()):08x}" data-done="{attempt.done}" '
        f'data-steps="{len(problem.steps)}" data-helped="{int(helped)}"></ol-skill>'
    )
