"""Reading an article: Markdown under YAML front matter. docs/teaching.md describes the format."""

import re
from pathlib import Path

import yaml

from olviz.course.markdown import Markdown
from olviz.course.material import Article
from olviz.course.text_file import MOST_BYTES, TextFile, errors_at
from olviz.errors import InputError
from olviz.kit.location import open_link

_FRONT_MATTER = re.compile(r"\s*-{3,} *\n(.*?)\n(?:-{3,}|\.{3}) *(?:\n|$)", re.DOTALL)


def read_article(source: TextFile) -> Article | None:
    """The article, or None for a file that is not marked as one, of which nothing is ever shown.

    A marked file that cannot be read at all raises an `InputError`.
    """
    if not _is_marked(source.file):
        return None
    text = source.text()
    if not (head := _FRONT_MATTER.match(text)):  # it has just been saved without it
        return None
    matter, body = _entries(head, source), text[head.end() :]
    heading = re.match(r"\s*# +([^\n$*`\\\[]+)\n", body)
    title = matter.get("title") or (heading[1].strip() if heading else source.file.stem)
    if heading and heading[1].strip() == title:
        body = body[heading.end() :]
    symbols = matter.get("symbols", Article.symbols).strip("/").lower()
    try:
        open_link(f"/{symbols}")
    except InputError as error:
        source.report(text.count("\n", 0, text.lower().find("symbols")) + 1, error)
        symbols = Article.symbols
    markdown = Markdown(source, text)
    with errors_at(source.file.name):
        html = markdown.html(body, text.count("\n") - body.count("\n") + 1)
    return Article(
        file=source.file.name,
        title=title,
        summary=matter.get("summary", ""),
        symbols=symbols,
        html=html,
        figures=tuple(markdown.figures),
        links=tuple(markdown.links),
    )


def _is_marked(file: Path) -> bool:
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as opened:
            head = _FRONT_MATTER.match(opened.read(MOST_BYTES))
    except OSError:
        return False
    entries = _entries(head, TextFile(file)) if head else {}
    return entries.get("article", "").lower() in ("true", "yes")


def _entries(head: re.Match[str], source: TextFile) -> dict[str, str]:
    """The entries that are text. BaseLoader leaves a title such as 1.10 or No as it is written."""
    try:
        entries = yaml.load(head[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        # Stored articles have lines such as "title: Rates: large and small", and must still open.
        entries = {k: v.strip("\"' ") for k, v in re.findall(r"(?m)^(\w+) *:([^#\n]*)", head[1])}
        mark = getattr(error, "problem_mark", None)
        source.report(
            head.string.count("\n", 0, head.start(1)) + 1 + (mark.line if mark else 0),
            "The front matter is not valid YAML, so each line is read by itself. Put a text "
            "with a colon or a backslash in 'single quotes'.",
        )
    pairs = entries.items() if isinstance(entries, dict) else ()
    return {key.lower(): " ".join(value.split()) for key, value in pairs if isinstance(value, str)}
