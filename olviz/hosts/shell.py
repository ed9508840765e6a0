"""What every host gives the player for its menu (`player/web/menu.js`)."""

from olviz.kit.directory import all_views


def menu() -> list[tuple[str, str, str]]:
    """Each page's address, name and section."""
    return [(address, view.menu, view.section) for address, view in all_views().items()]
