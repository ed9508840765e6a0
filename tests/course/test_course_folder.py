"""A lecturer's folder: articles, pictures, data files, and the commands that take it."""

import base64
import json
import os
import pickle
import re
import shutil
from html import unescape

import pytest

from olviz.cli import main
from olviz.course import folders
from olviz.course.folders import data_files, read_course
from olviz.course.link_faults import faults
from olviz.kit.context import Upload
from olviz.visit.visit import Visit
from tests.conftest import ROOT

EXAMPLE = ROOT / "examples/course"
DATA = Upload("a.csv", b"x,y\n1,2\n3,5\n4,4\n")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.setattr(folders, "FOLDERS", [tmp_path / "course"])
    monkeypatch.setattr(folders, "GIVEN_DATA", [])
    return tmp_path / "course"


def written(folder, text, name="mine.md", matter="article: true\ntitle: Mine"):
    """The text begins on line 5."""
    (folder / name).write_text(f"---\n{matter}\n---\n{text}", encoding="utf-8")
    folders._READINGS.clear()  # two writes can share one tick of the file system's clock
    return read_course().articles.get(name[:-3])


def test_only_a_marked_file_is_served(folder):
    (folder / "notes.md").write_text("article: true\nThe answer is 42.")
    (folder / "binary.md").write_bytes(b"\xff\xfe\x00secret")
    written(folder, "The answer is 42.", "draft.md", "article: false\ntitle: a: b")
    written(folder, "The answer is 42.", "nested.md", "seo:\n  article: true")
    written(folder, "Hello.", "MINE.MD", 'Article: "Yes"')
    assert (set(read_course().articles), read_course().problems) == ({"MINE"}, [])
    for name in ("notes", "draft", "binary", "../notes"):
        assert "is 42" not in Visit().answer(f"/read?article={name}").as_json()


def test_a_goal_on_no_column_is_reported_with_the_real_ones(folder):
    step = "[[step]]\nlink = '{}'\nlook = 'a'\ngoal = 'b'\nuntil = '{} > 3'\ndone = 'c'\n"
    steps = [("/adversary?moves=", "regret"), ("/descent", "regret"), ("/descent", "regert")]
    text = "format = 2\ntitle = 'Mine'\n" + "".join(step.format(*each) for each in steps)
    (folder / "mine.toml").write_text(text)
    (fault,) = faults(read_course().lessons["mine"])
    assert "line 15" in fault.text
    assert "no column “regert”, so the goal cannot be met. It has bound, " in fault.text
    assert not fault.fatal


def test_front_matter_is_yaml(folder):
    matter = 'article: true # shown\ntitle: "A: b"\nsummary: >\n  c\n  d\ndate: 2024-13-45\nx: [1]'
    article = written(folder, "# A: b\nText.", matter=matter)
    assert (article.title, article.summary, article.html) == ("A: b", "c d", "<p>Text.</p>")
    assert written(folder, "", matter="article: yes\ntitle: 1.10").title == "1.10"
    assert written(folder, "\n# First\n", matter="article: true").title == "First"
    (folder / "saved.md").write_bytes(b"\xef\xbb\xbf\r\n---\r\narticle: true\r\n---\r\n$a$\r\n")
    assert read_course().articles["saved"].html == "<p><math><mi>a</mi></math></p>"


def test_stored_front_matter_that_is_not_yaml_still_opens(folder):
    article = written(folder, "Text.", matter="article: true\ntitle: A: b\nsymbols: nope")
    assert article.title == "A: b"
    assert [problem[:42] for problem in read_course().problems] == [
        "mine.md, line 3: The front matter is not v",
        "mine.md, line 4: There is no page /nope. T",
    ]


def test_an_article_that_fails_gives_its_own_reason_only(folder):
    written(folder, r"$\oops$")
    (folder / "old.md").write_bytes(b"---\narticle: true\n---\nGr\xf6\xdfe")
    reply = Visit().answer("/read?article=old")
    assert "old.md, line 4: It is not UTF-8 text." in reply.scene.document
    assert "oops" not in reply.as_json()


@pytest.mark.parametrize(
    ("sign", "message"),
    [
        ("<!--", "Over 100 formulas or comments are never closed."),
        ("[", "A text can have at most 2,000 links and other [ signs."),
    ],
)
def test_a_text_that_would_take_minutes_to_read_is_refused(folder, sign, message):
    written(folder, sign * 2_001)
    assert read_course().problems == [f"mine.md: {message}"]


def test_raw_html_and_slots_stay_text(folder):
    text = "<script>a</script> «x» [a](javascript:b) $«y»$ <i onclick='a'>\n\n::: fold <b>\nc\n:::"
    assert not re.search('<script|«|href="javascript|<b>|<i ', written(folder, text).html)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<B>a</B> x<sub>1</sub>, a<i>c", "<B>a</B> x<sub>1</sub>, a&lt;i&gt;c"),
        ("{% raw %}a{% endraw %}{% comment %}key\n\n{% x %}{% endcomment %}{: .note}", "a"),
        ("a\n:label:`sec_a`", "a"),
        ("See :numref:`sec_a`, `{% raw %}`", "See <code>sec_a</code>, <code>{% raw %}</code>"),
        ("[a]({{ site.baseurl }}/nnpa)", '<a data-link="/nnpa">a</a>'),
        ("a <!-- b", "a &lt;!-- b"),
    ],
)
def test_another_tool_s_markup_does_not_show(folder, text, html):
    assert (written(folder, text).html, read_course().problems) == (f"<p>{html}</p>", [])


def test_a_liquid_tag_whose_words_are_lost_is_reported(folder):
    assert written(folder, "a\nb{% sidenote 1 'More, {%m%}x{%em%}.' %}").html == "<p>a\nb</p>"
    assert read_course().problems == [
        "mine.md, line 6: The Liquid tag “{% sidenote 1 'More, {%m%}x{%em%}.' %}” is left out."
    ]


@pytest.mark.parametrize(
    ("address", "inner"),
    [
        ("http://127.0.0.1:8501/nnpa?frame=9", "/nnpa?frame=9"),
        ("http://localhost:9000/course/nnpa", "/nnpa"),
        ("https://example.org/course/nnpa/?C=0.5#top", "/nnpa?C=0.5"),
        ("https://example.org/course/?lesson=descent", "/?lesson=descent"),
        ("https://example.org/course?lesson=descent", "/?lesson=descent"),
        ("http://localhost:8501/", "/"),
        ("week%202.md", "/read?article=week+2"),
        ("https://example.org/wiki/regret", None),
        ("https://example.org/data?id=4", None),
        ("https://example.org/", None),
        ("http://localhost:8888/", None),
    ],
)
def test_a_pasted_address_stays_inside_and_another_site_s_does_not(folder, address, inner):
    html = written(folder, f"[a]({address})").html
    tag = f'data-link="{inner}"' if inner else f'rel="noreferrer" href="{address}"'
    assert html == f"<p><a {tag}>a</a></p>"


def test_a_broken_figure_is_reported_with_its_line_and_the_rest_opens(folder):
    figures = ("/nnpa?C=big", "https://a.test/b/nnpa?panels=nope", "/skinol", '/nnpa "wide"')
    text = "$$\na\n$$ Fine.\n\n" + "\n\n".join(f"![a]({figure})" for figure in figures)
    article = written(folder, text + "\n\nSee\n![b](/nnpa) and [c](gone.md) [d](a.pdf).")
    assert [problem[9:46] for problem in read_course().problems] == [
        "line 9: The link gives C as 'big', bu",
        "line 13: There is no page /skinol. Th",
        "line 15: A figure can be quiet, still",
        "line 18: A figure needs a paragraph o",
        "line 18: The link “a.pdf” leads to no",
    ]
    assert [fault.text[9:54] for fault in faults(article)] == [
        "line 18: There is no article “gone”.",
        "line 11: This page has no panel called “nope”",
    ]
    assert "Fine." in article.html


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.png", "![A $x$.](a.png)", "png"),
        ("img/a b.JPG", "In ![a](./img/a%20b.JPG?raw=true) line.", "jpeg"),
        ("img/a.gif", "<img onerror='a' src='/img/a.gif' width=9>", "gif"),
        ("a.svg", "- ![a](a.svg)", "svg+xml"),
    ],
)
def test_a_picture_travels_inside_an_img(folder, name, text, kind):
    (folder / "img").mkdir()
    (folder / name).write_bytes(b"<script>")
    article, content = written(folder, text), base64.b64encode(b"<script>").decode()
    assert f'<img src="data:image/{kind};base64,{content}" alt=' in article.html
    assert (read_course().problems, "onerror" in article.html) == ([], False)


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("gone.png", "There is no file “gone.png” in the course's folder."),
        ("a%00.png", "There is no file “a\0.png” in the course's folder."),
        ("../out.png", "“../out.png” is outside the course's folder, so it is not served."),
        ("link.png", "“link.png” is outside the course's folder, so it is not served."),
        ("marks.csv", "“marks.csv” is not a PNG, JPEG, GIF, SVG or WebP picture."),
        ("large.png", "With “large.png”, this file's pictures would have more than 20 MB."),
        ("https://a.test/a.png", "olviz fetches no picture from another server."),
    ],
)
def test_a_picture_that_is_not_served_leaves_its_caption_and_a_mark(folder, address, message):
    for file in (folder.parent / "out.png", folder / "marks.csv", folder / "large.png"):
        file.write_text("private")
    os.truncate(folder / "large.png", 21 * 2**20)
    (folder / "link.png").symlink_to(folder.parent / "out.png")
    article = written(folder, f"![The caption.]({address})")
    assert read_course().problems[0].startswith(f"mine.md, line 5: {message}")
    assert [part in article.html for part in ("The caption.", "ol-not-shown", "<img")] == [1, 1, 0]


def test_a_new_picture_or_new_data_shows_without_a_restart(folder):
    written(folder, "![a](a.png) [b](/data?file=a.csv)")
    assert read_course().problems
    (folder / "a.png").write_bytes(b"1")
    (folder / "a.csv").write_bytes(b"x,y\n1,2\n")
    assert (read_course().problems, data_files()[0].data) == ([], b"x,y\n1,2\n")
    (folder / "a.csv").write_bytes(DATA.data)
    assert DATA.reference in read_course().articles["mine"].html


@pytest.mark.parametrize("query", ["file=a.csv", f"stream=upload&file={DATA.reference}"])
def test_only_data_that_a_served_file_names_is_lent(folder, query):
    for name in ("a.csv", "marks.csv", "draft.csv"):
        (folder / name).write_bytes(DATA.data)
    written(folder, "[a](/data?file=draft.csv)", "draft.md", "article: false")
    article = written(folder, f"![a](/data?{query}) \n\n`/data?file=marks.csv`")
    assert [one.reference for one in data_files()] == [DATA.reference]
    link = unescape(re.search('data-figure="(.*?)"', article.html)[1])
    assert "3 rounds" in Visit(*data_files()).answer(link).scene.headline


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("../out.csv", "There is no data file “../out.csv” in the course's folder."),
        ("link.csv", "There is no data file “link.csv” in the course's folder."),
        (f"{'0' * 16}:a.csv", "The course's folder has no “a.csv” with the content that"),
    ],
)
def test_no_data_from_outside_or_with_other_content_is_lent(folder, reference, message):
    for file in (folder.parent / "out.csv", folder / "a.csv"):
        file.write_bytes(DATA.data)
    (folder / "link.csv").symlink_to(folder.parent / "out.csv")
    (fault,) = faults(written(folder, f"![a](/data?stream=upload&file={reference})"))
    assert (data_files(), fault.fatal) == ((), True)
    assert fault.text.startswith(f"mine.md, line 5: {message}")


@pytest.mark.parametrize("command", [["export"], ["site"]])
def test_every_problem_is_printed_and_a_broken_course_is_not_published(folder, capsys, command):
    written(folder, "$\\oops$\n\n![a](/data?file=a.csv)")
    (folder / "b.toml").write_text("format = 2\ntitle = 'B'\n[[step]]\nlook = 'b'")
    folders.FOLDERS.clear()
    with pytest.raises(SystemExit, match=r"b.toml, line 3, step 1: .*\n.*mine.md, line 7: "):
        main([*command, "--lessons", str(folder), "-o", str(folder / "out")])
    assert capsys.readouterr().err.startswith("olviz: mine.md, line 5: The formula")
    assert not (folder / "out").exists()


def test_the_example_course_is_exported_with_its_picture_and_data(folder, capsys):
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    (folder / "never.py").write_text("raise SystemExit('It ran.')")
    out, said = folder.parent / "out", "olviz: these become public with the export: rents.csv\n"
    for link in ("/read?article=rents", "/?lesson=tube", "/data?file=rents.csv", None):
        folders.FOLDERS.clear()
        arguments = [link, "-o", str(out / f"{link[1:5]}.html")] if link else ["-o", str(out)]
        main(["export", "--lessons", str(folder), *arguments])
        assert capsys.readouterr().err == said
    for name in ("read.html", "rents.article.html"):
        saved = re.search('id="saved">(.*)</script>', (out / name).read_text("utf-8"))[1]
        article, figure = json.loads(saved)
        assert "data:image/svg+xml" in article["scene"]["document"]
        assert "Open in full" not in article["scene"]["document"]
        assert figure["name"] in unescape(article["scene"]["document"])
    assert 'href="rents.article.html"' in (out / "index.html").read_text("utf-8")


def test_a_site_s_course_is_ready_set_and_holds_no_path_or_data(folder):
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    content = folders.prepared()
    ready = pickle.loads(content)
    assert ready.articles["rents"].html == read_course().articles["rents"].html
    assert ready.lessons["tube"].steps == read_course().lessons["tube"].steps
    assert not re.search(f"{folder.parent.name}|area_m2|For the lecturer".encode(), content)
