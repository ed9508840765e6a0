"""The command `olviz site`."""

import argparse
from pathlib import Path

from olviz.cli.course import add_course_flags, open_course, tell_published


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    site = commands.add_parser("site", help="write the whole app as static files")
    add = site.add_argument
    add("-o", "--output", type=Path, default=Path("olviz-site"), help="default: olviz-site")
    add_course_flags(site)
    site.set_defaults(command=_site)


def _site(arguments: argparse.Namespace) -> None:
    from olviz.course.folders import data_files, read_course
    from olviz.hosts.site.build import build_site
    from olviz.hosts.site.bundle import own_learners

    open_course(arguments, whole=True)
    texts = (one.file for one in read_course().own)
    learners = (Path(name).name for name, _ in own_learners())
    tell_published("on the site", [*texts, *learners, *(one.name for one in data_files())])
    build_site(arguments.output, data_files())
    print(arguments.output / "index.html")
