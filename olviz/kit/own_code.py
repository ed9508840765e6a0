"""Code of one's own, as /write shows and checks it. Each host says where it comes from.

The app follows the files that `--learner` names, and a notebook has the objects given to `show`.
Only the static site takes code that a visitor types (`hosts/site/editor.py`).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

from olviz.checking import check
from olviz.checking.definitions import learners_in, not_loaded, solvers_in, with_defaults
from olviz.checking.result import Result
from olviz.checking.student_code import CodeError
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.kit.cache import CACHE
from olviz.printed.assignments import ASSIGNMENTS

Rule: TypeAlias = Learner | Callable[..., Any]
"""A learner, or a solver (w, x, z) -> θ."""


@dataclass(frozen=True, eq=False)
class Code:
    """A file of Python that has been run, and what came of it."""

    version: str
    """It differs whenever the code may behave differently."""
    file: str
    text: str
    rules: Sequence[Rule] = ()
    failure: Result | None = None
    """Why it could not be loaded, if it could not."""
    not_offered: str = ""
    """Why other pages cannot show its learners, if they cannot."""

    def rules_for(self, assignment: str) -> list[Rule]:
        """Its solvers for the pivot search, and its learners for any other assignment."""
        return [one for one in self.rules if isinstance(one, Learner) != (assignment == "pivots")]

    def checked(self, rule: Rule, assignment: str) -> Result:
        """One of its rules against an assignment's reference or, with none, its own claims."""

        def result() -> Result:
            task = ASSIGNMENTS.get(assignment)
            try:
                return check(rule, task.reference if task else None)
            except InputError as error:
                return Result(False, str(error))

        return CACHE.get((Code, self.version, name_of(rule), assignment), result)


def code_from(names: Mapping[str, Any], version: str, file: str, text: str) -> Code:
    """The code whose run left these names."""
    try:
        learners = [with_defaults(kind, text, file) for kind in learners_in(names)]
    except CodeError as error:
        return Code(version, file, text, failure=not_loaded(error))
    return Code(version, file, text, (*learners, *solvers_in(names)))


def name_of(rule: Rule) -> str:
    """That of a function, or of a learner's class."""
    return str(getattr(rule, "__name__", type(rule).__name__))


class OwnCode:
    """Where a visit's code comes from. By itself it has none."""

    written_in: ClassVar[Literal["file", "notebook", "editor"]] = "file"

    def codes(self, assignment: str) -> Sequence[Code]:
        """What there is to check for this assignment."""
        return ()

    def refresh(self) -> str:
        """Take in any change. The result differs after each, and is empty if none can come."""
        return ""

    def remarks(self, link: str) -> list[str]:
        """Sentences on code that a link needs and that is not here."""
        return []
