"""A lesson's TOML as tables whose entries know their lines, with LaTeX's backslashes kept."""

import re
import tomllib
from collections.abc import Mapping
from inspect import cleandoc
from typing import Any

from olviz.course.delimiters import formulas_in
from olviz.course.text_file import TextFile, errors_at
from olviz.errors import InputError

_STRING_OR_COMMENT = re.compile(
    r"""'''.*?'''|'[^'\n]*'|#[^\n]*|\"\"\"(?:\\.|[^\\])*?\"\"\"|"(?:\\.|[^"\\\n])*\"""", re.DOTALL
)
_COMMAND = re.compile(r"\\(?:[bfrt][a-zA-Z]+|nabla)")
_COMMAND_IN_FORMULA = re.compile(r"\\(?:n[eiu]\b|n[a-zA-Z]{2,}|\\(?=\s))")
r"""Only in a formula are \nu, \norm and \\ more likely LaTeX than a new line or a backslash."""
_QUOTES = "Put text with a backslash in 'single quotes'"


class Table:
    """The entries of the top of the file, a step or a choice, whose names can have any case."""

    def __init__(self, entries: Mapping[str, Any], text: str = "", line: int = 1) -> None:
        """`text` is the part of the file that holds the table, which begins on `line`."""
        self.entries = {name.lower(): value for name, value in entries.items()}
        self.text, self.line = text, line
        if len(self.entries) < len(entries):
            raise InputError("An entry is spelt in two letter cases. Use small letters throughout.")

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def get(self, name: str, default: Any = None) -> Any:
        return self.entries.get(name, default)

    def only(self, *known: str) -> None:
        for name in self.entries:
            if name not in known:
                raise InputError(
                    f"“{name}” means nothing here. The entries are {', '.join(known)}."
                )

    def words(self, name: str) -> str:
        """An entry that must be some text, without the indentation that it has in the file."""
        text = self.entries.get(name)
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"It needs some text for {name}, written as {name} = '…'.")
        return cleandoc(text)

    def line_of(self, name: str) -> int:
        """The line on which an entry's text begins."""
        found = re.search(rf"""(?im)(^|[{{,])[ \t]*{name} *= *(('''|\"\"\")\s*)?""", self.text)
        return self.line + (self.text.count("\n", 0, found.end()) if found else 0)


def is_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def parsed(text: str, source: TextFile) -> dict[str, Any]:
    """The file's TOML, or an `InputError` with the line of its first fault."""
    try:
        return tomllib.loads(_STRING_OR_COMMENT.sub(lambda s: _backslashes_kept(s, source), text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        where = source.where(int(line[1]) if line else text.rstrip().count("\n") + 1)
        escape = re.search("Unescaped|hex value", str(error))
        remedy = _QUOTES if escape else "Text goes in straight quotes, 'like this'"
        raise InputError(f"{where}: It is not valid TOML: {error}. {remedy}.") from error


def _backslashes_kept(string: re.Match[str], source: TextFile) -> str:
    r"""In double quotes, TOML would read \theta as a tab and "heta"."""
    if not string[0].startswith('"'):
        return string[0]
    letters = string[0].replace(r"\n", "nn")  # so that a new line makes no price look like LaTeX
    with errors_at(source.file.name):
        in_formulas = {n for one in formulas_in(letters) for n in range(one.start, one.end)}

    def kept(escape: re.Match[str]) -> str:
        at = escape.start()
        command = _COMMAND.match(string[0], at)
        if not command and at in in_formulas:
            command = _COMMAND_IN_FORMULA.match(string[0], at)
        if not command:
            return escape[0]
        source.report(
            string.string.count("\n", 0, string.start() + at) + 1,
            f"Double quotes would swallow a backslash of {command[0]}, so it is read as LaTeX. "
            f"{_QUOTES}.",
        )
        return escape[0].replace("\\", "\\\\")

    return re.sub(r"\\.", kept, string[0])
