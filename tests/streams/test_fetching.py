"""Downloads, through the real scikit-learn and a stand-in for openml.org."""

import gzip
import hashlib
import urllib.request

import numpy as np
import pytest
from sklearn.datasets import _covtype, _openml, load_iris

from olviz import InputError
from olviz.kit import fetched
from olviz.kit.context import Context
from olviz.kit.view import Event
from olviz.progress import silent
from olviz.streams.fetching import fetch
from tests.streams.openml import made_up, standing_in
from tests.views.scenes import Frame, show, view_of
from tests.visit.walker import Walker

pytestmark = pytest.mark.filterwarnings("ignore:::sklearn.datasets")
SPARSE = b"""@relation r
@attribute size numeric
@attribute colour {red,green,blue}
@attribute y {no,yes}
@data
{0 1.5,1 blue,2 yes}
{1 green,2 no}
{0 2,2 yes}
"""
KINDS = {"size": "numeric", "colour": "nominal", "y": "nominal"}


@pytest.fixture
def openml(monkeypatch, tmp_path):
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    monkeypatch.setenv("OLVIZ_DOWNLOAD_PATIENCE", "1")
    monkeypatch.setattr(fetched, "_streams", {})
    with standing_in() as site:
        yield site


@pytest.mark.parametrize("name", ["61", " Iris "])
def test_a_good_set_by_id_or_name_and_then_from_the_disk(openml, name):
    stream = fetch(name)
    assert (stream.task, stream.K) == ("multiclass", 3)
    assert np.abs(stream.X - load_iris().data).max() <= 0.5  # two rows differ between the copies
    assert (load_iris().data == stream.X).all(axis=1).sum() == 148
    openml.mood = "503"
    assert fetch(name).digest == stream.digest


@pytest.mark.parametrize(
    ("name", "rows", "task"),
    [("42585", 344, "multiclass"), ("40945", 1309, "binary"), ("561", 209, "regression")],
)
def test_sets_whose_categories_are_numbers_or_have_gaps(openml, name, rows, task):
    stream = fetch(name)
    assert rows == stream.T
    assert stream.task == task


def test_a_sparse_set_keeps_its_categories(openml):
    openml.replies = made_up(777, SPARSE, KINDS)
    stream = fetch("777")
    columns = dict(zip(stream.feature_names, stream.X.T.tolist(), strict=True))
    assert columns.pop("size") == [1.5, 0, 2]
    levels = {"colour=blue": [1, 0, 0], "colour=green": [0, 1, 0], "colour=red": [0, 0, 1]}
    assert len(columns) == 2
    assert columns.items() <= levels.items()
    assert (stream.class_names, stream.y.tolist()) == (("no", "yes"), [1, -1, 1])
    assert fetch("292").X.shape == (85, 14)


def test_covertype_has_its_own_fetcher(openml, monkeypatch):
    rows = np.column_stack([np.arange(70 * 54).reshape(70, 54) % 11, np.arange(70) % 7 + 1])
    data = gzip.compress("\n".join(",".join(map(str, row)) for row in rows).encode())
    checksum = hashlib.sha256(data).hexdigest()
    monkeypatch.setattr(_covtype, "ARCHIVE", _covtype.ARCHIVE._replace(checksum=checksum))
    openml.replies = {"/" + _covtype.ARCHIVE.url.split("/", 3)[3]: data}
    assert "54 features, 70 records and 7 classes, but" in fetch("covertype").notes[-1]


@pytest.mark.parametrize(
    ("mood", "words"),
    [
        ("503", "HTTP 503"),
        ("login", "login page"),
        ("stall", "has stalled"),
        ("stall in the data", "has stalled"),
    ],
)
def test_a_failure_is_explained_and_the_next_try_works(openml, mood, words):
    openml.mood = mood
    with pytest.raises(InputError, match=words):
        fetched.download("61", silent)
    assert mood != "stall" or len(openml.asked) == 1
    openml.mood = ""
    fetched.download("61", silent)
    assert fetched.fetched("61").T == 150


def test_the_programs_own_url_opener_is_used_and_stays(openml):
    seen = []

    class Watcher(urllib.request.BaseHandler):
        def https_request(self, request):
            seen.append(request.timeout)
            return request

    opener = urllib.request.build_opener(Watcher)
    urllib.request.install_opener(opener)
    assert fetch("61").T == 150
    assert seen == [1] * len(openml.asked)
    assert urllib.request._opener is opener
    assert _openml.urlopen is urllib.request.urlopen


def test_an_unknown_set_and_no_network(openml):
    with pytest.raises(InputError, match="No active dataset nonsense"):
        fetch("nonsense")
    openml.shutdown()
    openml.server_close()
    with pytest.raises(InputError, match="no network"):
        fetch("61")


@pytest.mark.parametrize("name", ["", "a/b", "..", "a b", "a?b", "0", "9" * 20])
def test_a_bad_name_is_refused_before_any_request(openml, name):
    with pytest.raises(InputError, match="id or name"):
        fetch(name)
    assert openml.asked == []


def test_the_size_limits_hold(openml, monkeypatch):
    monkeypatch.setenv("OLVIZ_MAX_ROWS", "5")
    with pytest.raises(InputError, match="OLVIZ_MAX_ROWS"):
        fetch("61")


def test_a_site_offers_no_download(monkeypatch):
    monkeypatch.setattr(fetched, "IN_BROWSER", True)
    with pytest.raises(InputError, match="This site cannot download from OpenML"):
        show("/data?stream=openml")


def test_a_link_never_downloads_and_a_button_does_once_for_every_page(openml):
    openml.replies = made_up(40685, SPARSE + b"{0 3,2 no}\n" * 7, KINDS)
    link = "/data?stream=openml&dataset=40685"
    view_of(link).stream.check(Context())
    view_of(link).choices(Context())
    with pytest.raises(fetched.NotFetched, match="only when you ask"):
        show(link)
    assert openml.asked == []

    walker = Walker(link).click("Download OpenML 40685")
    assert "Table 2 has 9 features" in Frame(walker.reply.scene).text
    view_of("/compare?test=paper").act(Event(name="fetch_set", value="shuttle"), Context())
    assert view_of("/scinol?stream=openml&dataset=shuttle").stream.load(Context()).T == 10
    assert len(openml.asked) == 3
