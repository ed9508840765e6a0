"""Pictures beside a lesson or an article, as data URLs.

A picture thus travels with its text into the app, a site and an export, and no host serves files.
A browser runs no script in an SVG that an <img> shows, and lets it fetch nothing.
"""

import base64
import re
from urllib.parse import unquote

from olviz.course.text_file import TextFile
from olviz.errors import InputError

_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
_MOST_MB = 20
"""For all the pictures of one file."""


def data_url(address: str, source: TextFile) -> str:
    """The picture at a Markdown image's address, or an `InputError` that says why not."""
    if address.startswith("data:image/"):
        return address
    if "://" in address or address.startswith("//"):
        raise InputError(
            f"olviz fetches no picture from another server. Save “{address[:80]}” in the "
            "course's folder."
        )
    name = unquote(re.split("[?#]", address)[0])
    file = source.beside(name)
    if not (media_type := _TYPES.get(file.suffix.lower())):
        raise InputError(f"“{name}” is not a PNG, JPEG, GIF, SVG or WebP picture.")
    if (total := source.picture_bytes + file.stat().st_size) > _MOST_MB * 2**20:
        raise InputError(f"With “{name}”, this file's pictures would have more than {_MOST_MB} MB.")
    source.picture_bytes = total
    try:
        return f"data:{media_type};base64,{base64.b64encode(file.read_bytes()).decode()}"
    except OSError as error:
        raise InputError(f"“{name}” cannot be read ({error.strerror}).") from error
