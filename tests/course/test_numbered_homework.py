"""A seed's sheet has the numbers that it has always had, and its key's links show them."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

from olviz.cli import main
from olviz.course.homework.sheet import sheet_and_key
from olviz.kit.link import split_link
from tests.views.mathml import linear
from tests.views.scenes import Frame, show

KEYS = {
    0: """
        1 | (1, 1) | 6 | 0 | 5.5 | too low | 2 | 0 | (2, 2)
        2 | (1, 0) | 6 | 2 | 3.5 | too low | 2 | 0 | (4, 2)
        3 | (1, 1) | 1 | 6 | 4.5 | too high | 0 | 2 | (2, 0)
        4 | (2, 0) | 4 | 4 | 0 | passive | 0 | 0 | (2, 0)
        k = 2 | {1, 2, 3, 4, 5} | {2, 4, 5} | {1, 3} | 68 | 12 | 5 | rejected
        k = 4 | {4, 5} | {4} | {5} | 28 | 4 | 5 | accepted
        k = 5 | {5} | {5} | ∅ | 52 | 8 | 5.5 | accepted
        the end | – | – | – | – | – | 5.5 | w = (0, 0, 0, 3, 1)
        1, 1 | 3 | −7 | 3 | 3 | 0 | 0 | 0 | 1 | −3 | 9 | 5
        1, 2 | 30 | −7 | 30 | 30 | 0 | 0 | 0 | 1 | −30 | 900 | 5
        2, 1 | 4 | 8 | 4 | 5 | −0.6 | −0.3 | −2.4 | −1 | 1 | 25 | 3.8
        2, 2 | 40 | 8 | 40 | 50 | −0.6 | −0.03 | −2.4 | −1 | 10 | 2,500 | 3.8
        (2, 2) | 13.5 | 7.5 | 6 | 18
        (6, 8) | 5 | 0 | −1 | (3, 4) | 5 | (1.2, 1.6)
        1 | −1 | 0/1 | 0 | 1
        2 | 1 | −1/2 | −0.5 | 0.5
        3 | −1 | 0/3 | 0 | 0.5
        4 | 1 | −1/4 | −0.125 | 0.375
    """,
    7: """
        1 | (0, 1) | 3 | 0 | 2.5 | too low | 2 | 0 | (0, 2)
        2 | (1, 1) | 3 | 2 | 0.5 | too low | 0.25 | 0 | (0.25, 2.25)
        3 | (1, 0) | 0 | 0.25 | 0 | passive | 0 | 0 | (0.25, 2.25)
        4 | (1, 2) | 2 | 4.75 | 2.25 | too high | 0 | 0.5 | (0, 1.25)
        k = 3 | {1, 2, 3, 4, 5} | {3} | {1, 2, 4, 5} | 7 | 1 | −5 | accepted
        k = 2 | {1, 2, 4, 5} | {1, 2, 4, 5} | ∅ | 30 | 8 | 2.25 | rejected
        k = 1 | {1, 4, 5} | {1, 4, 5} | ∅ | 22 | 4 | 2.5 | accepted
        the end | – | – | – | – | – | 2.5 | w = (1.5, 0, 4.5, 2.5, 3.5)
        1, 1 | −15 | −7 | 15 | 15 | 0 | 0 | 0 | 1 | 15 | 225 | 10
        1, 2 | 30 | −7 | 30 | 30 | 0 | 0 | 0 | 1 | −30 | 900 | 10
        2, 1 | 20 | 6 | 20 | 25 | 0.6 | 0.12 | 0 | −1 | 35 | 625 | 12.4
        2, 2 | 40 | 6 | 40 | 50 | −0.6 | −0.06 | 0 | −1 | 10 | 2,500 | 7.6
        (2, 2) | 5.25 | 6 | −0.75 | 22
        (8, 6) | −9 | 0 | 1 | (−4, −3) | 5 | (−0.8, −0.6)
        1 | −1 | 0/1 | 0 | 1
        2 | −1 | −1/2 | −0.5 | 1.5
        3 | 1 | −2/3 | −1 | 0.5
        4 | 1 | −1/4 | −0.125 | 0.375
    """,
    20261225: """
        1 | (0, 2) | 0 | 0 | 0 | passive | 0 | 0 | (0, 0)
        2 | (1, 1) | 3 | 0 | 2.5 | too low | 1.25 | 0 | (1.25, 1.25)
        3 | (1, 0) | 0 | 1.25 | 0.75 | too high | 0 | 0.75 | (0.5, 1.25)
        4 | (1, 2) | 0 | 3 | 2.5 | too high | 0 | 0.5 | (0, 0.25)
        k = 5 | {1, 2, 3, 4, 5} | {1, 3, 4, 5} | {2} | 16 | 4 | 3.5 | rejected
        k = 3 | {1, 3, 4} | {3} | {1, 4} | 7 | 1 | 5 | accepted
        k = 4 | {1, 4} | {1, 4} | ∅ | 14 | 3 | 4 | rejected
        k = 1 | {1} | {1} | ∅ | 11 | 2 | 4.5 | rejected
        the end | – | – | – | – | – | 5 | w = (0, 0, 2, 0, 0)
        1, 1 | −6 | 6 | 6 | 6 | 0 | 0 | 0 | −1 | −6 | 36 | 10
        1, 2 | 30 | 6 | 30 | 30 | 0 | 0 | 0 | −1 | 30 | 900 | 10
        2, 1 | 8 | 8 | 8 | 10 | −0.6 | −0.3 | −4.8 | −1 | 2 | 100 | 7.6
        2, 2 | −40 | 8 | 40 | 50 | 0.6 | 0.06 | −4.8 | −1 | −10 | 2,500 | 7.6
        (2, 1) | 5.75 | 6.5 | −0.75 | 21.25
        (4, 3) | −9 | 0 | 1 | (−2, −1.5) | 2.5 | (−0.8, −0.6)
        1 | 1 | 0/1 | 0 | 1
        2 | −1 | 1/2 | 0.5 | 0.5
        3 | −1 | 0/3 | 0 | 0.5
        4 | 1 | −1/4 | −0.125 | 0.375
    """,
}
GIVEN = {
    0: "w=(2,8,2,14,12) x=(2,2,1,2,2) z=8 η=5 η=0.5 R=2",
    7: "w=(4,4,7,5,6) x=(1,2,1,1,1) z=12 η=10 η=0.5 R=1",
    20261225: "w=(4,2,7,3,2) x=(1,2,1,1,1) z=2 η=10 η=0.5 R=1",
}


def key_of(seed, first_lecture=True):
    files = sheet_and_key(seed, "http://x.test", first_lecture)
    return BeautifulSoup(files[f"homework-{seed}-key.html"], "html.parser")


def cells(row):
    return [cell.text for cell in row.select("th, td")[:-1]]


@pytest.mark.parametrize("seed", KEYS)
def test_a_seed_keeps_its_numbers(seed):
    key = key_of(seed)
    rows = [" | ".join(cells(row)) for row in key.select("tbody tr")]
    assert rows == [line.strip() for line in KEYS[seed].strip().splitlines()]
    stated = "".join(linear(str(key.main)).split())
    assert [given for given in ["C=2", "ε=0.5", *GIVEN[seed].split()] if given not in stated] == []


def test_each_answer_s_link_shows_it():
    def numbers(text):
        text = re.sub(r"(?<=\d),(?=\d{3})", "", text).replace("−", "-")
        return [float(n) for n in re.findall(r"-?\d+\.?\d*", text)]

    columns = [(3, 4, 8), (6,), (3, 4, 5, 6, 7), (3, 4)]
    for section, wanted in zip(key_of(0, False).select("section"), columns, strict=True):
        for row in section.select("tbody tr"):
            link = row.a["href"].removeprefix("http://x.test")
            shown, params = show(link), split_link(link)[1]
            text = Frame(shown.scene, int(params.get("frame", 0)), int(params.get("step", 0))).text
            assert list(shown.notices) == []
            for value in numbers(" ".join(cells(row)[column] for column in wanted)):
                assert np.isclose(numbers(text), value, rtol=5e-3).any(), (link, text)


def test_the_command_writes_a_blank_sheet_and_a_key_for_each_seed(tmp_path):
    main(["homework", "--seed", "1", "2", "-o", str(tmp_path), "--url", "https://x.test/course/"])
    files = {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()}
    sheet, key, other = (
        BeautifulSoup(files[f"homework-{name}.html"], "html.parser") for name in ("1", "1-key", "2")
    )
    assert sheet.find("a") is None
    assert [rule.text[:7] for rule in sheet.ul.select("li")][1:3] == ["Passive", "Too low"]
    assert [cell.text for cell in sheet.select("tbody tr")[0].select("td")][2:] == [""] * 6
    assert key.find("a")["href"].startswith("https://x.test/course/nnpa?frame=1&stream=typed")
    assert sheet.find("table").text != other.find("table").text
    main(["homework", "--seed", "1", "-o", str(tmp_path / "again")])
    assert (tmp_path / "again/homework-1.html").read_text("utf-8") == files["homework-1.html"]
