"""The words beside an exercise's figure: the steps done, the step to do, and its verdict."""

from collections.abc import Collection

from olviz.course.exercises.markup import markup
from olviz.course.exercises.problem import Step
from olviz.player.forms import box, form, submit
from olviz.player.markup import aside, button, escape, keyed, toolbar
from olviz.views.practice.attempt import Attempt

_OPENINGS = {
    "slip": "✗ ",
    "wrong": "✗ That is not right. Try again, or take the help below.",
    "unreadable": "That cannot be read, and does not count as a try. ",
}


def steps_done(attempt: Attempt, shown: Collection[float]) -> str:
    """Each as it is worked. `shown` numbers those, from 1, that the student did not answer."""
    items = (
        f'<li class="ol-{"shown" if n in shown else "right"}">{markup(step.worked)}</li>'
        for n, step in enumerate(attempt.problem.steps[: attempt.done], 1)
    )
    if not attempt.done:
        return ""
    label = 'role="group" aria-label="Steps done" tabindex="0"'
    return f'<div class="ol-done" {label}><ol>{"".join(items)}</ol></div>'


def step_to_do(step: Step, entry: str, *, checked: bool, hint: bool) -> str:
    """Every event names its step, so that a second click cannot act on the next one."""
    parts = [f'<div class="ol-prompt">{markup(step.prompt)}</div>', _controls(step, entry)]
    mark = step.answer.mark(entry)
    if checked and mark.verdict != "right":
        words = _OPENINGS[mark.verdict] + mark.sentence
        parts.append(f'<p class="ol-verdict" role="status">{escape(words)}</p>')
    elif not step.answer.options:
        parts.append(aside(f"Give {step.answer.form}."))
    if hint:
        parts.append(f'<div class="ol-hint" role="status">{markup(step.hint)}</div>')
    label, action = ("Show the worked step", "show") if hint else ("Hint", "ask_hint")
    return (
        f'<div class="ol-to-do">{"".join(parts)}{toolbar(button(label, action, step.name))}</div>'
    )


def _controls(step: Step, entry: str) -> str:
    if options := step.answer.options:
        choices = enumerate(options, 1)
        return toolbar(*(keyed(one, "choose", f"{step.name}:{one}", str(n)) for n, one in choices))
    is_set = step.answer.kind == "indices"
    none = button("No features", "none", step.name) if is_set else ""
    # The player keeps unsent text in a box of the same name. A new entry must replace that text.
    name = escape(f"{step.name}:{entry}")
    return form("answer", box("Answer", name, entry), submit("Check"), none)
