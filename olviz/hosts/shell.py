"""What every host gives the player for its menu (`player/web/menu.js`)."""

from olviz.kit.page import all_pages


def menu() -> list[tuple[str, str, str]]:
    """Each page's address, name and section."""
    return [(page.address, page.menu, page.section) for page in all_pages()]
