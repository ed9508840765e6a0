"""A scene as one HTML file that plays with no Python and no network."""

import base64
import html
import json
import re
from dataclasses import dataclass, replace

from olviz.player.assets import WEB, plotly_copy
from olviz.player.encoding import encode
from olviz.player.picking import slimmed
from olviz.player.scene import Scene

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="connect-src 'none'">
<link rel="icon" href="data:,">
<title>{title} · olviz</title>
<style>{css}</style>
{plotly}
<script type="importmap">{modules}</script>
</head>
<body class="ol-window">
<script type="application/json" id="saved">{saved}</script>
<script type="module">
import {{ start }} from "olviz/standalone.js";
start(JSON.parse(document.getElementById("saved").textContent));
</script>
</body>
</html>
"""


@dataclass(frozen=True)
class Saved:
    scene: Scene
    title: str
    place: str = ""
    """The player's part of a link."""
    name: str = ""
    """How a lesson's guide names it, where one file holds all the stops."""


def one_file(*scenes: Saved, plotly_url: str = "") -> str:
    """It opens on the first scene. The pages of a site can share one `plotly_url`."""
    saved = f"[{','.join(encode(replace(s, scene=slimmed(s.scene))) for s in scenes)}]"
    if plotly_url:
        plotly = f'<script src="{html.escape(plotly_url)}"></script>'
    elif '"kind":"Chart"' in saved:
        plotly = f"<script>{plotly_copy()}</script>"
    else:
        plotly = ""
    return _PAGE.format(
        title=html.escape(scenes[0].title),
        css=style_sheet(),
        plotly=plotly,
        modules=json.dumps({"imports": _modules()}),
        saved=saved.replace("<", "\\u003c"),  # so that no text can close the script element
    )


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _modules() -> dict[str, str]:
    """The player's modules as data URLs, which can import each other only by a mapped name."""
    return {
        f"olviz/{path.name}": _data_url(
            "text/javascript", path.read_bytes().replace(b'from "./', b'from "olviz/')
        )
        for path in sorted(WEB.glob("*.js"))
    }


def style_sheet() -> str:
    """player.css with the sheets and fonts that it refers to written into it.

    Each font brings its licence notice, which is the text file of the same name.
    """

    def inlined(match: re.Match[str]) -> str:
        return (WEB / match[1]).read_text(encoding="utf-8")

    def embedded(match: re.Match[str]) -> str:
        font = WEB / match[1]
        notice = font.with_suffix(".txt").read_text(encoding="utf-8")
        return f'/*! {notice}*/ url("{_data_url("font/woff2", font.read_bytes())}")'

    css = re.sub(r'@import "(.+?)";', inlined, (WEB / "player.css").read_text(encoding="utf-8"))
    return re.sub(r'url\("(.+?\.woff2)"\)', embedded, css)
