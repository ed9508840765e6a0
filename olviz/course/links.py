"""An author's links: which of them lead to a page of olviz, and the data files that they name."""

import math
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from olviz import limits
from olviz.course.text_file import TextFile, version_of
from olviz.errors import InputError
from olviz.kit.context import Upload
from olviz.kit.link import split_link, to_query
from olviz.kit.location import open_link
from olviz.kit.view import source_of

_LOCAL = re.compile(r"localhost|::1|(0|10|127|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+")
_REFERENCE = re.compile(r"(?:([0-9a-f]{16}):)?(.*)", re.DOTALL)


def page_link(address: str) -> str:
    """An address from the address bar of the app or of a site, less its host and base path.

    >>> page_link("https://example.org/course/nnpa/?frame=9")
    '/nnpa?frame=9'
    """
    page, params = split_link(address)
    query = urlsplit(address.strip()).query
    if "lesson" in params and not _opens(f"/{page}"):
        page = ""  # the front page, under a base path
    return f"/{page}?{query}".removesuffix("?")


def leads_to_olviz(address: str) -> bool:
    """Whether an address is that of a page of olviz, on whichever server it was copied from.

    Another site may have a page called /regret too. So an address on a public host must also have
    settings, all of which that page knows, as every address in olviz's address bar has.

    >>> leads_to_olviz("https://example.org/regret?rounds=50")
    True
    >>> leads_to_olviz("https://example.org/regret")
    False
    """
    try:
        parts, link = urlsplit(address), page_link(address)
        usual_port = parts.port == 8501
    except ValueError:
        return False
    page = link.partition("?")[0]
    if parts.scheme not in ("", "http", "https") or not (parts.netloc or parts.path):
        return False
    if parts.query and _opens(link):
        return True
    local = not parts.netloc or _LOCAL.fullmatch(parts.hostname or "")
    if page == "/":
        return usual_port or address == "/"
    return bool(local or usual_port) and _opens(page)


def is_figure(address: str) -> bool:
    """Whether an image's address is meant as that of a page, be its settings right or wrong."""
    with suppress(InputError):
        page = split_link(address)[0]
        return _opens(f"/{page}") or bool(re.fullmatch(r"/\w+(\?.*)?", address))
    return False


def _opens(link: str) -> bool:
    with suppress(InputError):
        open_link(link)
        return True
    return False


def checked_link(address: str, source: TextFile) -> str:
    """The link to a page as olviz spells it, or an `InputError` if a setting in it is wrong.

    A data file that it names is looked for in the course's folder, and added to `source.data`.
    One that is not there stays named, since `--file` or a visitor may bring it.
    """
    link = page_link(address)
    data, (page, params) = source_of(open_link(link).view), split_link(link)
    if not (data and data.file):
        return link
    digest, name = _REFERENCE.findall(data.file)[0]
    if not digest:
        params = {data.key: "upload", **params}
    upload = _data_file(name, source)
    # An address that was copied holds a digest, and then only that very content will do.
    if upload and upload.fingerprint.startswith(digest):
        source.data.append(upload)
        params["file"] = upload.reference
    return f"/{page}?{to_query(params)}"


def _data_file(name: str, source: TextFile) -> Upload | None:
    try:
        file = source.beside(name)
    except InputError:
        return None
    return read_data(file)


def read_data(file: Path) -> Upload:
    """A data file as an upload, if it is within the limit on a file's size."""
    return _read_data(file, version_of(file))


@lru_cache(maxsize=32)
def _read_data(file: Path, version: object) -> Upload:
    try:
        limits.FILE_MB.check(math.ceil(file.stat().st_size / 2**20), file.name)
        return Upload(file.name, file.read_bytes())
    except OSError as error:
        raise InputError(f"“{file.name}” cannot be read ({error.strerror}).") from error
