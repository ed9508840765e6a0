"""The `olviz` command, with a module for each of its commands.

A command imports what it needs only when it runs, so that the app starts quickly.
"""

import argparse
import sys
from collections.abc import Sequence

from olviz.cli import check, export, homework, serve, site
from olviz.errors import InputError
from olviz.kit.followed import follow
from olviz.registry import load_learners


def main(argv: Sequence[str] | None = None) -> None:
    """Run a command line, by default the program's own. Bad input ends it with a message."""
    parser = argparse.ArgumentParser(prog="olviz", description="Step through online learning.")
    serve.add_arguments(parser)
    commands = parser.add_subparsers(title="in place of opening the app")
    for module in (export, site, homework, check):
        module.add_commands(commands)
    arguments = parser.parse_args(argv)
    try:
        for file in getattr(arguments, "learner", ()):
            # The app starts whatever is wrong in the file, and /write shows it.
            (follow if arguments.command is serve.serve else load_learners)(file)
        arguments.command(arguments)
    except (InputError, OSError) as error:
        sys.exit("\n".join(f"olviz: {line}" for line in str(error).splitlines()))
