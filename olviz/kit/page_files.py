"""The files in `pages/`, which are the only list of pages."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""The folder of app.py and pages/: inside the package in a wheel, and beside it in a checkout."""


@cache
def page_files() -> dict[str, Path]:
    """Each page's file by its address, in the order of the menu.

    `05_nnpa.py` is at /nnpa. The first file is the front page, whose address is empty.
    """
    front, *others = sorted((APP / "pages").glob("[0-9]*_*.py"))
    return {"": front} | {file.stem.partition("_")[2]: file for file in others}
