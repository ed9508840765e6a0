"""The commands `olviz homework` and `olviz grade`."""

import argparse
import sys
from pathlib import Path

from olviz.cli.output import write_files
from olviz.errors import InputError

_URL = "http://localhost:8501"


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    homework = commands.add_parser("homework", help="write problem sheets and their key")
    add = homework.add_mutually_exclusive_group(required=True).add_argument
    add("--roster", type=Path, metavar="FILE", help="a table with a column `student`")
    add("--seed", type=_seed, nargs="+", help="write the sheet and key of each of these numbers")
    add = homework.add_argument
    add("-o", "--output", type=Path, default=Path(), help="a folder; default: this one")
    add("--exercises", nargs="+", default=(), metavar="KEY", help="with --roster; default: all")
    add("--url", help=f"with --seed: where the key's links find the app; default: {_URL}")
    add("--first-lecture", action="store_true", help="with --seed: add OGD and coin betting")
    homework.set_defaults(command=_homework)

    grade = commands.add_parser("grade", help="mark a class's answers")
    add = grade.add_argument
    add("key", type=Path, help="the key.csv that `olviz homework --roster` wrote")
    add("answers", type=Path, help="a table with the columns student, question and answer")
    add("-o", "--output", type=Path, default=Path("marks.csv"), help="default: marks.csv")
    grade.set_defaults(command=_grade)


def _seed(text: str) -> int:
    if not text.isdecimal() or len(text) > 30:
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0 up, not {text!r}")
    return int(text)


def _homework(arguments: argparse.Namespace) -> None:
    if arguments.roster:
        _for_a_class(arguments)
    else:
        _for_seeds(arguments)


def _for_seeds(arguments: argparse.Namespace) -> None:
    from olviz.course.homework.sheet import sheet_and_key

    if arguments.exercises:
        raise InputError("--exercises needs --roster. A seed's problems are fixed.")
    for seed in arguments.seed:
        files = sheet_and_key(seed, arguments.url or _URL, arguments.first_lecture)
        write_files(arguments.output, files.items())
        print(*(arguments.output / name for name in files))


def _for_a_class(arguments: argparse.Namespace) -> None:
    from olviz.course.homework.roster import ANSWERS, KEY, class_files, file_name, read_roster
    from olviz.wording import counted

    if arguments.url or arguments.first_lecture:
        raise InputError("--url and --first-lecture need --seed. With --roster, use --exercises.")
    students, folder = read_roster(arguments.roster), arguments.output
    for name in (KEY, ANSWERS, *(file_name(*pair) for pair in enumerate(students, 1))):
        if (folder / name).exists():
            raise InputError(
                f"{folder / name} already exists, and new sheets would have other numbers. "
                "Choose another folder with -o."
            )
    write_files(folder, class_files(students, arguments.exercises).items())
    print(
        f"Wrote {counted(len(students), 'sheet')} in {folder}, and {folder / ANSWERS} to fill in."
    )
    print(f"Keep {folder / KEY} from the students. It cannot be made again.")


def _grade(arguments: argparse.Namespace) -> None:
    from olviz.course.homework.grading import grade

    grades, file = grade(arguments.key, arguments.answers), arguments.output
    if file.exists() and any(map(file.samefile, (arguments.key, arguments.answers))):
        raise InputError(f"The marks would replace {file}. Choose another file with -o.")
    write_files(file.parent, [(file.name, grades.csv())])
    for student, note in grades.notes:
        print(f"olviz: {student}{': ' if student else ''}{note}", file=sys.stderr)
    # A slip's sentence has signs such as ŷ, which a redirected output on Windows lacks.
    encoding = sys.stdout.encoding or "utf-8"
    print(grades.summary().encode(encoding, "backslashreplace").decode(encoding))
    print(file)
