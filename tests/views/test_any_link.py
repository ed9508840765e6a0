"""Any link gives a scene that encodes, or an InputError."""

import random
from contextlib import suppress
from itertools import islice
from urllib.parse import urlencode

import pytest

from olviz import InputError, memory
from olviz.kit.fields import Factors, Lineup
from olviz.kit.link import flatten
from olviz.kit.location import open_link
from olviz.parameters import Choice, Flag, Integer, Number, Numbers, spell_number
from olviz.player.encoding import encode
from tests.views.tabs import every_tab, name_of

EDGES = (0.0, -0.0, 5e-324, 1e-300, 1e-100, 1e-9, 0.5, 1.0, 3.0, 1e9, 1e100, 1e300, 1.7e308)
WORDS = (
    "",
    " ",
    "0",
    "-0",
    "1,2;3,4",
    "0,0;0,0",
    "1e308,-1e308",
    "1:2",
    "<b>",
    "«x»",
    "é\0",
    "a=b",
)
QUICK = {
    "rounds": 24,
    "features": 4,
    "passes": 2,
    "rank": 3,
    "turns": 12,
    "seeds": 2,
    "runs": 1,
    "own_runs": 1,
    "epochs": 2,
    "splits": 2,
}
"""The most that is tried of each setting that only makes the work longer."""
SLOW_STREAMS = {"digits", "breast_cancer", "diabetes"}


def number(draw, low=-1.7e308, high=1.7e308):
    values = [*EDGES, *(-edge for edge in EDGES), low, high, low / 2 + high / 2]
    return spell_number(draw.choice([value for value in values if low <= value <= high]))


def text(draw, setting):
    """A value that the setting allows, most often at an edge of its range."""
    match spec := setting.spec:
        case Integer():
            high = QUICK.get(setting.key, spec.high)
            value = draw.choice([spec.low, min(spec.low + 1, high), min(spec.low + 2, high), high])
            return str(value) if value else draw.choice(["0", "-0"])
        case Number():
            return number(draw, spec.low, spec.high)
        case Numbers():
            low, high = max(spec.low, -1.7e308), min(spec.high, 1.7e308)
            return ",".join(number(draw, low, high) for _ in range(draw.randint(0, 4)))
        case Factors():
            return f"{draw.randint(1, 3)}:{number(draw)}"
        case Flag():
            return draw.choice("01")
        case Choice():
            return draw.choice([key for key in spec.options if key not in SLOW_STREAMS])
        case Lineup():
            return ",".join(draw.sample(list(spec.options), 1 if spec.single else 2))
    return draw.choice(WORDS)


def link_to(location, params):
    tab = {location.page.tab_key: location.tab.name} if location.tab.name else {}
    return f"/{location.page.address}?{urlencode(tab | params, safe=',:')}"


def quick(location):
    return {s.key: min(s.value, QUICK[s.key]) for s in flatten(location.view) if s.key in QUICK}


def random_link(location, seed):
    """Settings change one at a time, so that each is drawn from those that then have an effect."""
    draw, params = random.Random(f"{name_of(location)} {seed}"), quick(location)
    for _ in range(draw.randint(1, 16)):
        view = open_link(link_to(location, params)).view
        if settings := [setting for setting in flatten(view) if setting.active]:
            weights = [4 if isinstance(each.spec, Choice) else 1 for each in settings]
            (setting,) = draw.choices(settings, weights)
            changed = params | {setting.key: text(draw, setting)}
            with suppress(InputError):
                open_link(link_to(location, changed))
                params = changed
    return link_to(location, params | {"panels": "all", "frame": draw.choice([0, 1, 2, 10**11])})


def opens(link):
    try:
        with memory.work():
            return bool(encode(open_link(link).show().scene))
    except InputError:
        return False
    except Exception as error:
        error.add_note(f"The link was {link}")
        raise


@pytest.mark.sweep
@every_tab
def test_links_drawn_from_the_edges_of_every_range(location):
    opened = (seed for seed in range(60) if opens(random_link(location, seed)))
    assert len(list(islice(opened, 5))) == 5


@pytest.mark.parametrize("link", ["/data?scatter=-0.0", "/data?stream=multiclass&noise=-0"])
def test_minus_zero_is_zero(link):
    assert opens(link)
