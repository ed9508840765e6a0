"""A plain HTML page of text, to read or to print, in the player's type."""

import html

from olviz.player.export import style_sheet

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{css}
main.ol-player {{ max-width: 46em; margin: 1.5em auto; padding: 0 1em; line-height: 1.45; }}
main h1 {{ font-size: 1.5em; }}
main h2 {{ margin: 1.2em 0 0.3em; font-size: 1.15em; }}
main li {{ margin: 0.4em 0; }}
main section {{ break-inside: avoid; overflow-x: auto; }}
main.ol-player table {{ width: 100%; margin: 0.6em 0; }}
main.ol-player :is(th, td) {{ padding: 0.35em 0.5em; border: 1px solid var(--ol-faint); }}
@page {{ margin: 14mm; }}
@media print {{ main.ol-player {{ max-width: none; margin: 0; padding: 1px; font-size: 10pt; }} }}
{style}
</style>
</head>
<body><main class="ol-player"><h1>{title}</h1>{body}</main></body>
</html>
"""


def text_page(title: str, body: str, style: str = "") -> str:
    """`title` is plain text, `body` is markup without slots, and `style` is more CSS."""
    return _PAGE.format(title=html.escape(title), css=style_sheet(), style=style, body=body)
