"""The command `olviz` by itself, which opens the app."""

import argparse
import gc

from olviz import limits
from olviz.cli.course import add_course_flags, open_course
from olviz.kit.page_files import APP


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=_port, help="default: 8501, or the next that is free")
    add("--host", default="localhost", help="the address to listen on; 0.0.0.0 serves a class")
    add("--base-path", metavar="PATH", help="serve under this sub-path, behind a proxy")
    add("--no-browser", action="store_true", help="do not open a browser")
    add_course_flags(parser)
    parser.set_defaults(command=serve)


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 65_536:
        raise argparse.ArgumentTypeError(f"a port is a number from 1 to 65535, not {text!r}")
    return int(text)


def serve(arguments: argparse.Namespace) -> None:
    """Run the app until it is stopped."""
    # Most of a start is imports, which make many lasting objects for the collector to go through.
    gc.set_threshold(50_000)
    from streamlit.web import cli

    from olviz.hosts.app.internals import never_ask_for_the_public_address

    never_ask_for_the_public_address()
    open_course(arguments)
    options = {
        "server.address": arguments.host,
        "server.port": arguments.port,
        "server.baseUrlPath": arguments.base_path,
        "server.headless": arguments.no_browser,
        "server.maxUploadSize": limits.FILE_MB.value,
    }
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    cli.main(["run", str(APP / "app.py"), *flags], prog_name="olviz")
