"""The `olviz` command. Each part imports only what it needs, so that the app starts quickly."""

import argparse
import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from olviz import limits, memory
from olviz.cli import check, homework
from olviz.cli.output import write_files
from olviz.errors import InputError
from olviz.registry import load_learners

if TYPE_CHECKING:
    from olviz.kit.context import Upload


def app_script() -> Path:
    """app.py: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return next(p for p in (package / "_app/app.py", package.parent / "app.py") if p.is_file())


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65_536:
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    learners = argparse.ArgumentParser(add_help=False)
    learners.add_argument(
        "--learner",
        action="append",
        default=argparse.SUPPRESS,
        metavar="FILE",
        help="run this Python file, and offer its learners beside the built-in ones",
    )
    parser = argparse.ArgumentParser(
        prog="olviz", description="Step through online learning.", parents=[learners]
    )
    add = parser.add_argument
    add("--port", type=_port, help="default: 8501, or the next that is free")
    add("--host", default="localhost", help="the address to listen on; 0.0.0.0 serves a class")
    add("--base-path", metavar="PATH", help="serve under this sub-path, behind a proxy")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--lessons", metavar="DIR", help="offer the lessons and articles in this folder too")
    parser.set_defaults(command=_serve)
    commands = parser.add_subparsers(title="in place of opening the app")

    export = commands.add_parser("export", parents=[learners], help="write HTML that plays offline")
    add = export.add_mutually_exclusive_group(required=True).add_argument
    add("link", nargs="?", help="a link from the address bar, in quotes")
    add("--lessons", nargs="?", const="", metavar="DIR", help="all lessons, and those in DIR too")
    add = export.add_argument
    add("--file", type=Path, action="append", default=[], help="a data file that a link needs")
    add("-o", "--output", type=Path, help="default: PAGE.html, or the folder olviz-lessons")
    export.set_defaults(command=_export)

    site = commands.add_parser(
        "site", parents=[learners], help="write the whole app as static files"
    )
    add = site.add_argument
    add("--lessons", metavar="DIR", help="publish the lessons and articles in this folder too")
    add("--file", type=Path, action="append", default=[], help="publish this data file too")
    add("-o", "--output", type=Path, default=Path("olviz-site"), help="default: olviz-site")
    site.set_defaults(command=_site)

    homework.add_commands(commands)
    check.add_commands(commands)
    return parser


def _serve(arguments: argparse.Namespace) -> None:
    # Most of a start is imports, which make many lasting objects for the collector to go through.
    gc.set_threshold(50_000)
    from streamlit.web import cli

    from olviz.hosts.app.internals import never_ask_for_the_public_address

    never_ask_for_the_public_address()
    if arguments.lessons:
        for problem in _add_lessons(arguments.lessons):
            print(f"olviz: {problem}", file=sys.stderr)
    options = {
        "server.address": arguments.host,
        "server.port": arguments.port,
        "server.baseUrlPath": arguments.base_path,
        "server.headless": arguments.no_browser,
        "server.maxUploadSize": limits.FILE_MB.value,
    }
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    cli.main(["run", str(app_script()), *flags], prog_name="olviz")


def _add_lessons(folder: str, *uploads: "Upload") -> list[str]:
    from olviz.course.shelf import add_folder, shelf

    before = [*shelf().articles.values()]
    add_folder(folder)
    own = (article for article in shelf().articles.values() if article not in before)
    return [*shelf().problems, *(fault for article in own for fault in article.faults(*uploads))]


def _uploads(files: Sequence[Path]) -> "list[Upload]":
    from olviz.kit.context import Upload

    for file in files:
        limits.FILE_MB.check(-(-file.stat().st_size // 2**20), file.name)
    return [Upload(file.name, file.read_bytes()) for file in files]


def _site(arguments: argparse.Namespace) -> None:
    from olviz.hosts.site.build import build_site
    from olviz.hosts.site.bundle import own_material

    uploads = _uploads(arguments.file)
    if arguments.lessons and (problems := _add_lessons(arguments.lessons, *uploads)):
        raise InputError("\n".join(problems))
    own = [*(Path(name).name for name, _ in own_material()), *(one.name for one in uploads)]
    if own:
        print(f"olviz: these become public on the site: {', '.join(own)}", file=sys.stderr)
    build_site(arguments.output, uploads)
    print(arguments.output / "index.html")


def _export(arguments: argparse.Namespace) -> None:
    from olviz.course.offline import recorded_lessons
    from olviz.course.shelf import shelf

    uploads = _uploads(arguments.file)
    if arguments.link is None:
        if arguments.lessons and (problems := _add_lessons(arguments.lessons, *uploads)):
            raise InputError("\n".join(problems))
        folder = arguments.output or Path("olviz-lessons")
        with memory.work():
            write_files(folder, recorded_lessons(shelf().lessons.values(), *uploads))
        print(folder / "index.html")
        return
    with memory.work():
        name, page = _exported(arguments.link, uploads)
    file = arguments.output or Path(f"{name}.html")
    write_files(file.parent, [(file.name, page.encode())])
    print(file)


def _exported(link: str, uploads: "list[Upload]") -> tuple[str, str]:
    """A name for the file, and its content: a scene, or the whole lesson that the link is in."""
    from olviz.course.offline import figures, lesson_file
    from olviz.course.shelf import shelf
    from olviz.course.stops import find_stop
    from olviz.kit.link import split_link, to_query
    from olviz.kit.opening import open_link
    from olviz.player.export import Saved, one_file

    opened, params = open_link(link), split_link(link)[1]
    if "lesson" in params:
        stop = find_stop(params["lesson"], params.get("stop", ""))
        return stop.lesson.key, lesson_file(stop, *uploads)
    shown = opened.show(*uploads)
    for notice in shown.notices:
        print(f"olviz: {notice}", file=sys.stderr)
    saved = Saved(shown.scene, opened.view.title, to_query(opened.place))
    article = shelf().articles.get(params.get("article", ""))
    more = figures(article, *uploads) if article else ()
    return opened.view.address or "olviz", one_file(saved, *more)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _parser().parse_args(argv)
    try:
        for file in getattr(arguments, "learner", ()):
            load_learners(file)
        arguments.command(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"olviz: {error}")
