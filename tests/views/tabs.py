"""Every tab of every page, for the checks that all must pass."""

import pytest

from olviz.kit.location import Location
from olviz.kit.page import all_pages
from olviz.kit.view import StreamView

TABS = [Location(page, tab, tab.view) for page in all_pages() for tab in page.tabs]
STREAM_TABS = [location for location in TABS if isinstance(location.view, StreamView)]


def name_of(location):
    return f"/{location.page.address} {location.tab.name}".strip()


every_tab = pytest.mark.parametrize("location", TABS, ids=name_of)
every_stream_tab = pytest.mark.parametrize("location", STREAM_TABS, ids=name_of)
