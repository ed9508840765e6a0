"""The Markdown of articles and lessons as the player's markup, with formulas, pictures and links.

Raw HTML stays text, except that <img>, <br> and `_EMPHASIS` work, and `_LAYOUT` is left out.

>>> from pathlib import Path
>>> Markdown(TextFile(Path("mine.md"))).html("*Try* <button> on [a page](/nnpa).")
'<p><em>Try</em> &lt;button&gt; on <a data-link="/nnpa">a page</a>.</p>'
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from html import unescape
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.footnote import footnote_plugin

from olviz.course.delimiters import Formula, formulas_in
from olviz.course.formulas import Typesetter
from olviz.course.links import checked_link, is_figure, leads_to_olviz, page_link
from olviz.course.material import Link
from olviz.course.pictures import data_url
from olviz.course.text_file import TextFile
from olviz.errors import InputError
from olviz.kit.link import split_link, to_query
from olviz.player.markup import aside, escape

_PLACEHOLDER = re.compile("\ufdd0(\\d+)\ufdd1")
"""It stands for a formula while Markdown is parsed. Unicode keeps these two for such inner use."""
_PUNCTUATED = re.compile(rf"([(\[“‘]*){_PLACEHOLDER.pattern}([.,;:!?)\]”’]*)")
"""A placeholder, between the punctuation that must stay on its line."""
_LAYOUT = re.compile(r"(?i)</?(div|center|figure|figcaption)\b[^>]*>|<a (name|id)=[^ >]*>")
"""Tags that only place a picture or mark a place."""
_EMPHASIS = {"b", "i", "u", "s", "em", "strong", "small", "sub", "sup", "code", "kbd"}
_FIGURE_OPTIONS = {"quiet", "still", "tall", "short"}
_MOST_BRACKETS = 2_000
"""Outside formulas. Each may begin a link, which is slow to find and to check."""


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").disable("html_block").enable(["table", "strikethrough"])
    parser.use(container_plugin, "fold")
    # A note has a number and no link, since the address bar belongs to the player.
    parser.use(footnote_plugin, inline=False)
    parser.add_render_rule("footnote_anchor", lambda *_: "")
    parser.add_render_rule(
        "footnote_ref", lambda _, tokens, n, *rest: f"<sup>[{tokens[n].meta['id'] + 1}]</sup>"
    )
    return parser


_ARTICLE, _LESSON = _parser(), _parser().disable("code")


class Markdown:
    """It renders the texts of one file, and reports their problems to its `source`.

    `text` is the whole file. In a `lesson`, indented text is no code, and there are no figures.
    """

    def __init__(self, source: TextFile, text: str = "", *, lesson: bool = False) -> None:
        self.source = source
        self.figures: list[Link] = []
        self.links: list[Link] = []
        self._parser = _LESSON if lesson else _ARTICLE
        self._typesetter = Typesetter(text)
        self._formulas: list[Formula] = []

    def html(self, text: str, line: int = 1) -> str:
        """The markup of a text that begins on this line of the file."""
        masked, lines = self._without_formulas(text, line)
        tokens = self._parser.parse(masked)
        for n, token in enumerate(tokens):
            line = lines[token.map[0]] if token.map else line
            if token.type == "container_fold_open":
                title = self._as_written(token.info).strip().removeprefix("fold").strip()
                _replace(token, f"<details><summary>{self.phrase(title, line)}</summary>")
            elif token.type == "container_fold_close":
                _replace(token, "</details>")
            elif token.type == "fence" and token.info.strip() in ("math", "{math}"):
                _replace(token, self._set(Formula(0, line, token.content, token.content, True)))
            elif _is_one_image(token) and tokens[n - 1].type == "paragraph_open":
                _replace(token, self._image((token.children or [])[0], line, alone=True))
                tokens[n - 1].hidden = tokens[n + 1].hidden = True
            elif token.type == "inline":
                self._inline(token.children or [], line)
            else:
                token.content = self._as_written(token.content)
        return self._typesetter.with_references(self._rendered(tokens)).replace("«", "&laquo;")

    def phrase(self, text: str, line: int) -> str:
        """The markup of a few words, such as a choice, in which "- 1" or "2." begins no list."""
        masked = self._without_formulas(text, line)[0]
        html = self._inline(self._parser.parseInline(masked)[0].children or [], line)
        return self._typesetter.with_references(html).replace("«", "&laquo;")

    def _rendered(self, tokens: Sequence[Token]) -> str:
        return str(self._parser.renderer.render(tokens, self._parser.options, {})).strip()

    def _without_formulas(self, text: str, line: int) -> tuple[str, list[int]]:
        """The text with placeholders, and for each of its lines the line in the file."""
        text = re.sub("[\ufdd0\ufdd1]", "", text.replace("\r\n", "\n").replace("\r", "\n"))
        blocks: list[Token] = []
        self._parser.block.parse(text, self._parser, {}, blocks)
        code = (token.map for token in blocks if token.type in ("fence", "code_block"))
        code_lines = {n for span in code if span for n in range(*span)}
        masked, position, swallowed = "", 0, set[int]()
        for formula in formulas_in(text, code_lines):
            masked += text[position : formula.start]
            position = formula.end
            swallowed.update(formula.line + n + 1 for n in range(formula.written.count("\n")))
            if formula.latex:
                masked += f"\ufdd0{len(self._formulas)}\ufdd1"
                self._formulas.append(replace(formula, line=line + formula.line))
            elif re.match(r"\{%[^%]*[\"']", formula.written):  # a Liquid tag that holds words
                start = " ".join(formula.written.split())[:40]
                self.source.report(line + formula.line, f"The Liquid tag “{start}” is left out.")
        masked += text[position:]
        if masked.count("[") > _MOST_BRACKETS:
            raise InputError(f"A text can have at most {_MOST_BRACKETS:,} links and other [ signs.")
        kept = [line + n for n in range(text.count("\n") + 1) if n not in swallowed]
        return masked, kept

    def _as_written(self, text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: self._formulas[int(match[1])].written, text)

    def _inline(self, tokens: Sequence[Token], line: int) -> str:
        """Turn the tokens of a paragraph into markup where they stand, and return it."""
        tags = Counter(token.content.lower() for token in tokens if token.type == "html_inline")
        in_anchor = False
        for token in tokens:
            tag = token.content if token.type == "html_inline" else ""
            if token.type in ("softbreak", "hardbreak"):
                line += 1
            elif _LAYOUT.fullmatch(tag) or (in_anchor and tag == "</a>"):
                in_anchor, token.content = tag.startswith("<a "), ""
            elif re.fullmatch(r"(?i)<br\s*/?>", tag):
                token.content = "<br>"
            elif _is_paired_emphasis(tag, tags):
                continue
            elif image := _html_image(tag):
                _replace(token, self._image(image, line, alone=False))
            elif token.type in ("text", "text_special", "html_inline"):
                _replace(token, _PUNCTUATED.sub(self._placed_formula, escape(token.content)))
            elif token.type == "link_open":
                _replace(token, self._link(str(token.attrs["href"]), line))
            elif token.type == "image":
                _replace(token, self._image(token, line, alone=False))
            else:
                token.content = self._as_written(token.content)
        return self._rendered([Token("inline", "", 0, children=list(tokens))])

    def _placed_formula(self, punctuated: re.Match[str]) -> str:
        before, number, after = punctuated.groups()
        html = self._set(self._formulas[int(number)])
        if (before or after) and html.startswith("<math"):
            return f'<span class="ol-unbroken">{before}{html}{after}</span>'
        return before + html + after

    def _set(self, formula: Formula) -> str:
        try:
            mathml = self._typesetter.set(formula.latex, displayed=formula.displayed)
        except InputError as error:
            return self._marked(f"<code>{escape(formula.written)}</code>", error, formula.line)
        if re.fullmatch("<math[^>]*>(<mrow></mrow>)?</math>", mathml):  # only definitions
            return ""
        if formula.displayed:
            return f'<span class="ol-display" tabindex="0">{mathml}</span>'
        return mathml

    def _marked(self, content: str, error: InputError, line: int) -> str:
        """What stands in for something that cannot be shown."""
        self.source.report(line, error)
        return f'<span class="ol-not-shown" title="{escape(str(error))}">{content}</span>'

    def _link(self, address: str, line: int) -> str:
        """The opening tag. The host knows where a page of olviz is, and has no other files."""
        if neighbour := re.fullmatch(r"(?:\./)?([^/:]+)\.(md|toml)(#.*)?", address):
            page, key = ("/read", "article") if neighbour[2] == "md" else ("/", "lesson")
            address = f"{page}?{to_query({key: unquote(neighbour[1])})}"
        if not leads_to_olviz(address):
            if re.match(r"[a-zA-Z]+:|//", address):
                return f'<a rel="noreferrer" href="{escape(address)}">'
            if not address.startswith("#"):
                self.source.report(line, f"The link “{address[:80]}” leads to no page of olviz.")
            return "<a>"
        try:
            link = checked_link(address, self.source)
            self.links.append(Link(link, self.source.where(line)))
        except InputError as error:
            link = page_link(address)
            self.source.report(line, error)
        return f'<a data-link="{escape(link)}">'

    def _image(self, image: Token, line: int, *, alone: bool) -> str:
        """A picture, or a live figure if its address is that of a page."""
        address = self._as_written(str(image.attrs["src"]))
        caption = self._inline(image.children or [], line)
        try:
            if is_figure(address):
                if not alone or self._parser is _LESSON:
                    raise InputError("A figure needs a paragraph of its own, in an article.")
                return self._figure(address, str(image.attrs.get("title", "")), caption, line)
            words = escape(self._as_written(image.content))
            shown = f'<img src="{escape(data_url(address, self.source))}" alt="{words}">'
        except InputError as error:
            shown = self._marked(escape(str(error)) if alone else caption or "picture", error, line)
        if not alone:
            return shown
        return f'<div class="ol-image">{shown}{aside(caption) if caption else ""}</div>'

    def _figure(self, address: str, options: str, caption: str, line: int) -> str:
        link, where = checked_link(address, self.source), self.source.where(line)
        page, params = split_link(link)
        if page == "read":
            raise InputError("An article cannot be a figure.")
        if unknown := set(options.split()) - _FIGURE_OPTIONS:
            raise InputError(
                f"A figure can be quiet, still, tall or short, but not “{min(unknown)}”."
            )
        self.figures.append(Link(link, where))
        panels = len(params.get("panels", "").split(","))
        return (
            f'<div class="ol-figure" data-figure="{escape(link)}" data-where="{escape(where)}" '
            f'data-options="{options}" style="--ol-panels:{panels}"><div></div>'
            f'<p class="ol-aside">{caption} <a data-link="{escape(link)}">Open in full</a></p>'
            "</div>"
        )


def _is_one_image(token: Token) -> bool:
    return [child.type for child in token.children or ()] == ["image"]


def _is_paired_emphasis(tag: str, tags: Counter[str]) -> bool:
    """Whether it is a tag such as <b> that its paragraph opens as often as it closes."""
    name = tag.lower().strip("</>")
    return name in _EMPHASIS and tags[f"<{name}>"] == tags[f"</{name}>"]


def _html_image(tag: str) -> Token | None:
    """An <img> as Markdown's own image. Nothing is kept of it but its address and its words."""
    pairs = re.findall(r"""(?is)\s(src|alt)\s*=\s*(["'])(.*?)\2""", tag)
    given = {name.lower(): unescape(value) for name, _, value in pairs}
    if not tag.lower().startswith("<img") or "src" not in given:
        return None
    words = Token("text", "", 0, content=given.get("alt", ""))
    return Token("image", "img", 0, {"src": given["src"]}, children=[words], content=words.content)


def _replace(token: Token, html: str) -> None:
    token.type, token.content, token.children = "html_inline", html, None
