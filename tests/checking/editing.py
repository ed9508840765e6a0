"""Check one of the students' rules, or one of our solutions, with a line changed."""

from pathlib import Path

from olviz.checking.loading import check_source
from olviz.printed.assignments import ASSIGNMENTS

STUDENTS = Path(__file__).with_name("students.py").read_text(encoding="utf-8")


def edited(name, right, wrong):
    """`name` is an assignment's key, or a class or function in students.py."""
    if name in ASSIGNMENTS:
        before, text = "", ASSIGNMENTS[name].solution
    else:
        start = max(STUDENTS.find(f"class {name}("), STUDENTS.find(f"def {name}("))
        before, text = STUDENTS[:start], STUDENTS[start:].partition("\n\n\n")[0]
    assert right in text
    return before + text.replace(right, wrong, 1) + "\n"


def check_edited(name, right, wrong, against=...):
    """By default against the assignment's reference."""
    against = ASSIGNMENTS[name].reference if against is ... else against
    chosen = None if name in ASSIGNMENTS else name
    return check_source(edited(name, right, wrong), against, name=chosen)
