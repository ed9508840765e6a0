"""The arguments of `olviz.show`, as a link with the stream and the learners that it needs."""

import dataclasses
import inspect
import linecache
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

import numpy as np

from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.kit.context import Prepared, Upload
from olviz.kit.fields import Lineup, with_own_learners
from olviz.kit.link import PLAYER_KEYS, split_link, texts, to_query
from olviz.kit.location import open_link
from olviz.kit.moved_links import moved
from olviz.kit.own_code import Code, OwnCode, Rule, name_of
from olviz.kit.page import all_pages, page_at
from olviz.kit.view import StreamView, View
from olviz.registry import BUILT_IN, LEARNERS, check_keys
from olviz.streams.reading import Reading, ReadOptions
from olviz.streams.stream import Stream
from olviz.views.write.attempt import STARTERS


class GivenCode(OwnCode):
    """The learners and solvers that were given to `show`, each with the cell that defined it."""

    written_in = "notebook"

    def __init__(self, rules: Sequence[Rule] = ()) -> None:
        self._codes = []
        for rule in rules:
            function = getattr(rule, "update", rule)
            file = inspect.getfile(function) if inspect.isroutine(function) else ""
            self._codes.append(Code(uuid4().hex, file, "".join(linecache.getlines(file)), [rule]))

    def codes(self, assignment: str) -> Sequence[Code]:
        return self._codes


@dataclass(frozen=True)
class Opening:
    link: str
    files: tuple[Upload, ...]
    learners: Mapping[str, type[Learner]]
    code: GivenCode


@contextmanager
def offering(learners: Mapping[str, type[Learner]]) -> Iterator[None]:
    """Each widget has its own learners, though two may have the same name."""
    usual = dict(LEARNERS)
    LEARNERS.update(learners)
    try:
        yield
    finally:
        LEARNERS.clear()
        LEARNERS.update(usual)


def opening(link: object, stream: object, learners: object, settings: Mapping[str, Any]) -> Opening:
    if not isinstance(link, str):
        raise InputError(
            f"show takes a page's name or a link first, not {type(link).__name__}. "
            'Try olviz.show("regret", stream=stream).'
        )
    address, params = moved(*split_link(link))
    page = page_at(address)
    given = {"stream": stream, "learners": learners}
    as_text = {key: value for key, value in given.items() if isinstance(value, str)}
    params |= {key: _spelled(value) for key, value in {**settings, **as_text}.items()}
    view = page.tab(params.get(page.tab_key, "")).view

    files = () if stream is None or "stream" in as_text else (_as_file(stream, view, address),)
    if files:
        params |= {"stream": "upload", "file": files[0].reference}
    solvers = [learners] if address == "write" and inspect.isfunction(learners) else []
    offered = [] if learners is None or "learners" in as_text or solvers else _checked(learners)
    own = {one.key: _fresh(one) for one in offered if type(one) not in BUILT_IN}
    mine = [own[one.key](**_parameters(one)) for one in offered if one.key in own]
    with offering(own):
        if solvers:
            params.setdefault("assignment", "pivots")
        elif offered and address == "write":
            if len(mine) < len(offered):
                raise InputError("/write checks learners of your own, and not built-in ones.")
            params.setdefault("assignment", STARTERS.get(name_of(mine[0]), "own"))
        elif offered:
            params = _lineup_params(with_own_learners(view), offered, address, params) | params
        location = open_link(f"/{address}?{to_query(params)}", own_learners=True)
        only_a_lesson = location.lesson and set(params) <= {"lesson", "stop", *PLAYER_KEYS}
        link = f"/?{to_query(params)}" if only_a_lesson else location.link
        return Opening(link, files, own, GivenCode([*mine, *solvers]))


def _parameters(learner: Learner) -> dict[str, Any]:
    return {field.name: getattr(learner, field.name) for field in dataclasses.fields(learner)}


def _spelled(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(map(_spelled, value))
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)


def _as_file(stream: object, view: View, address: str) -> Upload:
    if not isinstance(stream, Stream):
        raise InputError(
            f"stream must be a Stream or a stream's name, not {type(stream).__name__}. "
            "Use olviz.Stream(X, y, task)."
        )
    if not isinstance(view, StreamView):
        pages = [page for page in all_pages() if isinstance(page.tabs[0].view, StreamView)]
        addresses = ", ".join(f"/{page.address}" for page in pages)
        raise InputError(f"/{address} takes no stream. These do: {addresses}.")
    return Prepared("your stream", b"", stream.digest, {ReadOptions(): Reading(stream, ())})


def _checked(given: object) -> list[Learner]:
    learners: list[Any] = list(given) if isinstance(given, Sequence) else [given]
    if not learners or not all(isinstance(one, Learner) for one in learners):
        raise InputError(
            f"learners must be a list such as [olviz.OGD(), Mine()], with brackets, not {given!r}."
        )
    if len({one.key for one in learners}) < len(learners):
        raise InputError("A page shows one learner of each kind. To compare two, use olviz.plot.")
    check_keys(
        [type(one) for one in learners if type(one) not in BUILT_IN], replacing=LEARNERS.values()
    )
    return learners


def _fresh(learner: Learner) -> type[Learner]:
    """A class of its own, whose runs nothing has cached: what its code calls may have changed."""
    kind = type(learner)
    plain = [field.name for field in dataclasses.fields(learner) if field.name not in kind.specs()]
    names = {name: getattr(learner, name) for name in ("key", "title", "__module__", *plain)}
    return type(kind.__name__, (kind,), names | {"__annotations__": dict.fromkeys(plain, Any)})


def _lineup_params(
    view: View, learners: Sequence[Learner], address: str, params: Mapping[str, str]
) -> dict[str, str]:
    """One's own learners join the page's. A list with built-in ones in it takes their place."""
    lineups = {name: spec for name, spec in view.specs().items() if isinstance(spec, Lineup)}
    for name, spec in lineups.items():
        if refused := [one.title for one in learners if one.key not in spec.options]:
            raise InputError(f"/{address} cannot show {refused[0]}. Try /regret.")
        keys = [one.key for one in learners][: 1 if spec.single else None]
        if not spec.single and all(type(one) not in BUILT_IN for one in learners):
            keys = texts(view)[name].split(",")
        lineup = params.get(name, ",".join(keys))
        shown = [one for one in learners if one.key in lineup.split(",")]
        return {name: lineup} | {
            f"{one.key}.{key}": text for one in shown for key, text in texts(one).items()
        }
    raise InputError(
        f"/{address} has learners of its own: give their settings as keywords. To show yours, "
        "use /write, /regret, /invariance, /compare, /tuning or /adversary."
    )
