"""What there is to read and to teach, and a lesson's outline for its lecturer."""

from olviz.course.folders import Course
from olviz.course.material import Lesson
from olviz.kit.link import to_query
from olviz.player.markup import aside, escape, link, number, paragraph
from olviz.wording import counted


def contents(course: Course) -> str:
    articles = (
        f"<li>{link(escape(one.title), '/read?' + to_query({'article': key}))}"
        f"{aside(escape(one.summary))}</li>"
        for key, one in course.articles.items()
    )
    lessons = (
        f"<li>{link(escape(one.title), '/?' + to_query({'lesson': key}))} "
        f"<small>{counted(one.minutes, 'minute')} · "
        f"{link('outline', '/read?' + to_query({'outline': key}))}</small></li>"
        for key, one in course.lessons.items()
    )
    return (
        "<h1>Articles and lessons</h1><h2>To read alone</h2>"
        + paragraph("You need vectors and derivatives, and about a quarter of an hour for each.")
        + f"<ol>{''.join(articles)}</ol><h2>To give, or to take</h2>"
        + paragraph("One idea a step. A clicker turns the pages, and each has an outline to print.")
        + f"<ol>{''.join(lessons)}</ol><h2>To do yourself</h2>"
        + paragraph(f"{link('Practise each method', '/practice')}, with every step marked at once.")
    )


def outline(lesson: Lesson) -> str:
    """Every step with its time, its question and its answers."""
    parts, clock = [f"<h1>{escape(lesson.title)}</h1>"], 0.0
    parts.append(
        aside(f"The lecturer's outline, with answers: {counted(lesson.minutes, 'minute')}.")
    )
    for n, step in enumerate(lesson.steps, 1):
        there = "/?" + to_query({"lesson": lesson.key, "stop": step.name})
        time = f"from minute {number(clock)}, for {number(step.minutes)}"
        parts += [f"<h2>{link(f'Step {n}', there)} <small>{time}</small></h2>", step.look]
        clock += step.minutes
        if step.ask:
            choices = "".join(
                f"<li>{'✓' if k == step.right else '✗'} <b>{choice}</b>{why}</li>"
                for k, (choice, why) in enumerate(zip(step.choices, step.whys, strict=True), 1)
            )
            parts += [f'<div class="ol-ask">{step.ask}</div><ul>{choices}</ul>', step.answer]
        if step.goal:
            parts += [f'<div class="ol-ask">{step.goal.words}</div>', step.goal.done]
    return "".join(parts)
