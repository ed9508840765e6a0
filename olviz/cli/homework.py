"""The command `olviz homework`."""

import argparse
from pathlib import Path

from olviz.cli.output import write_files


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    homework = commands.add_parser("homework", help="write a problem sheet and its answer key")
    add = homework.add_argument
    add("--seed", type=_seed, nargs="+", required=True, help="one for each student")
    add("--url", default="http://localhost:8501", help="where the key's links find the app")
    add("-o", "--output", type=Path, default=Path(), help="a folder; default: this one")
    add("--first-lecture", action="store_true", help="add gradient descent and coin betting")
    homework.set_defaults(command=_homework)


def _seed(text: str) -> int:
    if not text.isdecimal() or len(text) > 30:
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0 up, not {text!r}")
    return int(text)


def _homework(arguments: argparse.Namespace) -> None:
    from olviz.course.homework.sheet import sheet_and_key

    for seed in arguments.seed:
        files = sheet_and_key(seed, arguments.url, arguments.first_lecture)
        write_files(arguments.output, files.items())
        print(*(arguments.output / name for name in files))
