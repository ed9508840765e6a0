"""The flags for a course, which `olviz`, `olviz export` and `olviz site` share."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from olviz import memory
from olviz.errors import InputError


def add_course_flags(parser: argparse.ArgumentParser) -> None:
    """They have no default, so they count before a command's name as well as after it."""
    add = parser.add_argument_group("your own course", argument_default=argparse.SUPPRESS)
    add.add_argument(
        "--lessons",
        nargs="?",
        const="",
        metavar="DIR",
        help="add this folder's lessons and articles, and the pictures and data that they name",
    )
    add.add_argument(
        "--file", type=Path, action="append", metavar="DATA", help="offer this data file to all"
    )
    add.add_argument(
        "--learner",
        action="append",
        metavar="FILE",
        help="run this Python file, and offer its learners beside the built-in ones",
    )


def tell(lines: Iterable[str]) -> None:
    for line in lines:
        print(f"olviz: {line}", file=sys.stderr)


def open_course(arguments: argparse.Namespace, *, whole: bool = False) -> None:
    """Offer the folder and the data files that the flags name, and print every problem.

    With `whole`, a file or a page that cannot be shown at all ends the command.
    """
    folder, files = getattr(arguments, "lessons", ""), getattr(arguments, "file", [])
    if not (folder or files):
        return
    from olviz.course import folders
    from olviz.course.link_faults import faults
    from olviz.course.links import read_data

    folders.GIVEN_DATA[:] = map(read_data, files)
    if not folder:
        return
    folders.add_folder(folder)
    found = folders.read_course()
    with memory.work():
        computed = [fault for one in found.own for fault in faults(one)]
    problems = [*found.problems, *(fault.text for fault in computed)]
    fatal = [line for why in found.broken.values() for line in why.splitlines()]
    fatal += [fault.text for fault in computed if fault.fatal]
    tell(problem for problem in problems if not (whole and problem in fatal))
    if whole and fatal:
        raise InputError("\n".join([*fatal, "Nothing was written."]))


def tell_published(where: str, names: Iterable[str]) -> None:
    if listed := ", ".join(dict.fromkeys(names)):
        tell([f"these become public {where}: {listed}"])
