"""The command `olviz export`."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from olviz import memory
from olviz.cli.course import add_course_flags, open_course, tell, tell_published
from olviz.cli.output import write_files
from olviz.errors import InputError


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    export = commands.add_parser("export", help="write HTML that plays offline")
    add = export.add_argument
    add("link", nargs="?", help="from the address bar, in quotes; with only --lessons, all lessons")
    add("-o", "--output", type=Path, help="default: PAGE.html, or the folder olviz-lessons")
    add_course_flags(export)
    export.set_defaults(command=_export)


def _export(arguments: argparse.Namespace) -> None:
    if arguments.link is None and "lessons" not in arguments:
        raise InputError('Say what to export: a link such as "/nnpa?frame=9", or --lessons.')
    open_course(arguments, whole=arguments.link is None)
    with memory.work():
        if arguments.link is None:
            print(_export_course(arguments.output or Path("olviz-lessons")))
        else:
            print(_export_link(arguments.link, arguments.output))


def _export_course(folder: Path) -> Path:
    """Every lesson, and the lecturer's own articles."""
    from olviz.course.folders import data_files, read_course
    from olviz.course.link_faults import shown_links
    from olviz.course.offline import recorded_course

    found = read_course()
    materials = [*found.lessons.values(), *(a for a in found.articles.values() if a in found.own)]
    write_files(folder, recorded_course(materials, *data_files()))
    _tell_data(link.link for one in materials for link in shown_links(one))
    return folder / "index.html"


def _export_link(address: str, output: Path | None) -> Path:
    """A page, an article with its figures, or the whole lesson that the link is in."""
    from olviz.course.folders import FOLDERS, data_files, read_course
    from olviz.course.link_faults import shown_links
    from olviz.course.links import checked_link
    from olviz.course.offline import lesson_file, page_scenes
    from olviz.course.stops import find_stop
    from olviz.course.text_file import TextFile
    from olviz.kit.link import split_link
    from olviz.kit.location import open_link
    from olviz.player.export import one_file

    command = TextFile(FOLDERS[-1] / "the command line")  # it can name the folder's data too
    link, found = checked_link(address, command), read_course()
    uploads, (page, params) = (*command.data, *data_files()), split_link(link)
    if "lesson" in params:
        stop = find_stop(params["lesson"], params.get("stop", ""))
        name, html = stop.lesson.key, lesson_file(stop, *uploads)
        links = [one.link for one in shown_links(stop.lesson)]
    else:
        key = params.get("article", "")
        if key and (key not in found.articles or found.why_broken(key)):
            raise InputError(found.why_broken(key) or f"There is no article “{key}”.")
        tell(open_link(link).show(*uploads).notices)
        scenes = list(page_scenes(link, *uploads))
        name, html, links = page or "olviz", one_file(*scenes), [link, *(s.name for s in scenes)]
    file = output or Path(f"{name}.html")
    write_files(file.parent, [(file.name, html.encode())])
    _tell_data(links)
    return file


def _tell_data(links: Iterable[str]) -> None:
    from olviz.kit.link import split_link

    named = (split_link(link)[1].get("file", "") for link in links)
    tell_published("with the export", (name.split(":", 1)[-1] for name in named if name))
