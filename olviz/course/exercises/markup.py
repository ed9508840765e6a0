"""An exercise's texts as the player's markup."""

from functools import lru_cache
from pathlib import Path

from olviz.course.files import Source
from olviz.course.markdown import Markdown


@lru_cache(maxsize=512)
def markup(text: str) -> str:
    """Set a question, a rule, a prompt, a hint or a worked step.

    >>> markup("It is **accepted**.")
    '<p>It is <strong>accepted</strong>.</p>'
    """
    return Markdown(Source(Path("exercise"))).html(text)
