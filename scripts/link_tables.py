"""Write the tables of docs/links.md from the settings' declarations."""

from collections.abc import Iterable
from pathlib import Path

from olviz.kit.link import Setting, flatten
from olviz.kit.page import all_pages
from olviz.kit.source import StreamSettings
from olviz.parameters import Choice, Flag, Integer, Number
from olviz.registry import BUILT_IN

MANUAL = Path(__file__).parents[1] / "docs/links.md"
MARK = "<!-- python -m scripts.link_tables writes all that follows. -->\n"


def allowed(setting: Setting) -> str:
    match spec := setting.spec:
        case Choice():
            return ", ".join(f"`{key}`" for key in spec.options if key)
        case Number() | Integer():
            return f"{spec.low:g}…{spec.high:g}"
        case Flag():
            return "`0`, `1`"
    return ""


def table(title: str, settings: Iterable[Setting], first: str = "") -> str:
    """Each parameter is shown with its default."""
    rows = [first] if first else []
    for setting in settings:
        meaning = ": ".join(filter(None, [setting.spec.label, allowed(setting)]))
        rows.append(f"|`{setting.key}={setting.text}`|{meaning.replace('|', '&#124;')}|\n")
    return f"\n## {title}\n\n|default|meaning|\n|---|---|\n{''.join(rows)}" if rows else ""


def tables() -> str:
    learners = (setting for kind in BUILT_IN for setting in flatten(kind(), f"{kind.key}."))
    parts = [table("The stream", flatten(StreamSettings())), table("Learners", learners)]
    for page in all_pages():
        settings = (setting for tab in reversed(page.tabs) for setting in flatten(tab.view))
        own = {s.key: s for s in settings if s.path[:1] != ("stream",) and "." not in s.key}
        names = ", ".join(f"`{tab.name}`" for tab in page.tabs)
        tabs = f"|`{page.tab_key}={page.tabs[0].name}`|the tab: {names}|\n" * (len(page.tabs) > 1)
        parts.append(table(f"/{page.address}", own.values(), tabs))
    return "".join(parts)


if __name__ == "__main__":
    written = MANUAL.read_text(encoding="utf-8").partition(MARK)[0]
    MANUAL.write_text(written + MARK + tables(), encoding="utf-8")
