"""The command `olviz check`."""

import argparse
import io
import sys
import tokenize
from collections.abc import Callable
from pathlib import Path
from typing import Any

from olviz.checking.loading import check_source
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.search import project
from olviz.registry import BUILT_IN

REFERENCES = {learner.key: learner for learner in BUILT_IN}


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = commands.add_parser(
        "check",
        help="find where a learner of your own goes wrong",
        description="Run a Python file, and check the learner or solver in it. The exit status is "
        "0 if it passes, and 1 if it fails.",
    )
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a Python file")
    add(
        "--against",
        type=str.lower,
        choices=[*REFERENCES, "project"],
        help="the built-in rule that it should equal; default: test only its own claims",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of that rule, such as radius=1",
    )
    add("--name", help="the class or function to check, if the file has several")
    parser.set_defaults(command=_check)


def _check(arguments: argparse.Namespace) -> None:
    against = _reference(arguments.against, arguments.set)
    try:
        with tokenize.open(arguments.file) as file:  # which decodes it as Python would
            source = file.read()
    except (SyntaxError, UnicodeDecodeError) as error:
        raise InputError(f"{arguments.file} is not saved as UTF-8. Save it so.") from error
    sys.path.append(str(arguments.file.resolve().parent))  # it may import the files beside it
    result = check_source(source, against, file=str(arguments.file), name=arguments.name)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack Greek letters
        sys.stdout.reconfigure(errors="backslashreplace")
    print(result)
    if not result:
        sys.exit(1)


def _reference(key: str | None, settings: list[str]) -> Learner | Callable[..., Any] | None:
    if key not in REFERENCES:
        if settings:
            raise InputError("--set changes the learner that --against names. Name one.")
        return project if key else None
    kind, values = REFERENCES[key], {}
    for name, _, value in (setting.partition("=") for setting in settings):
        if name not in kind.specs():
            has = ", ".join(kind.specs()) or "none"
            raise InputError(f"{kind.title} has no parameter {name!r}. It has {has}.")
        values[name] = kind.specs()[name].parse(name, value)
    return kind(**values)
