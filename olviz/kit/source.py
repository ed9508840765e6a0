"""The settings that say which stream a picture learns from, and how it is transformed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.kit.base_source import Source, naming, table_of
from olviz.kit.cache import cached
from olviz.kit.context import Changes, Choices, Context, Upload, file_name
from olviz.kit.fetched import IN_BROWSER, NotFetched, fetched
from olviz.kit.fields import Factors, File, group
from olviz.kit.game import game_stream
from olviz.kit.typed import EXAMPLE, Lines, typed_stream
from olviz.parameters import Choice, Flag, Integer, Number, Words, parameter
from olviz.player.markup import number
from olviz.streams import transforms
from olviz.streams.datasets import DATASETS, load_dataset
from olviz.streams.fetching import PRESETS, dataset_title
from olviz.streams.generators import GENERATORS, generate
from olviz.streams.reading import Reading, ReadOptions, build_stream
from olviz.streams.stream import Stream
from olviz.wording import counted

SOURCES = {
    **{name: generator.title for name, generator in GENERATORS.items()},
    **{name: f"{dataset.title} (real data)" for name, dataset in DATASETS.items()},
    "typed": "A few rounds, typed in",
    "openml": "A data set from OpenML",
    "game": "Your game against the bound",
    "upload": "Your file",
}
DIALS = ("rounds", "features", "noise", "sparsity", "classes", "seed")
"""The generators' arguments."""
_AS_IT_IS = {
    "recast": "",
    "nonnegative": "0",
    "intercept": "0",
    "passes": "1",
    "shuffle": "0",
    "scatter": "0",
    "rescale": "",
}
"""Every transform, switched off."""
_MOST_NAMED = 2
"""So many rescaled features are named one by one."""


def _dial(name: str) -> Callable[["StreamSettings"], bool]:
    return lambda s: s.stream in GENERATORS and name in GENERATORS[s.stream].controls


@dataclass(frozen=True, kw_only=True)
class StreamSettings(Source):
    """A stream's source, the generators' arguments, and the transforms."""

    key = "stream"

    stream: str = parameter("nonnegative", Choice(label="stream", options=SOURCES, main=True))
    rows: str = parameter(
        "",
        Lines(
            label="rounds",
            help=f"Each round's features and then its target, such as {EXAMPLE}",
            most=4_000,
            main=True,
            when=lambda s: s.stream == "typed",
        ),
    )
    dataset: str = parameter(
        "",
        Words(
            label="data set",
            help=f"Its name or id on OpenML, or one of {', '.join(PRESETS)}.",
            most=128,
            main=True,
            when=lambda s: s.stream == "openml",
        ),
    )
    file: str = parameter(
        "",
        File(
            label="or your data",
            help="CSV or other delimited text (also .gz or .zip), Excel, Parquet, ARFF or LIBSVM.",
            main=True,
        ),
    )
    game: str = parameter(
        "", Words(label="game", most=100_000, control=False, when=lambda s: s.stream == "game")
    )
    reading: ReadOptions = group(ReadOptions(), when=lambda s: s.stream == "upload")

    # Sizes are held to the server's limits when the stream is made, before memory is spent.
    rounds: int = parameter(
        200, Integer(label="rounds", low=1, high=10**12, usual=(10, 3_000), when=_dial("rounds"))
    )
    features: int = parameter(
        8, Integer(label="features", low=1, high=10**12, when=_dial("features"))
    )
    classes: int = parameter(3, Integer(label="classes", low=2, high=100, when=_dial("classes")))
    noise: float = parameter(
        0.3,
        Number(
            label="noise",
            help="The standard deviation added to a target, or the temperature of a label.",
            low=0,
            high=1e6,
            usual=(0, 2),
            when=_dial("noise"),
        ),
    )
    sparsity: float = parameter(
        0.0, Number(label="share of zeros in the features", low=0, high=1, when=_dial("sparsity"))
    )
    seed: int = parameter(
        0, Integer(label="seed", help="For everything random on the page.", low=0, high=10**9)
    )

    rescale: tuple[tuple[int, float], ...] = parameter((), Factors(label="rescale a feature"))
    scatter: float = parameter(
        0.0,
        Number(
            label="rescale all at random (decades)",
            help="Each feature gets its own factor. 3 draws them between 0.001 and 1,000.",
            low=0,
            high=250,
            usual=(0, 10),
        ),
    )
    intercept: bool = parameter(False, Flag(label="add an intercept"))
    shuffle: bool = parameter(False, Flag(label="shuffle the rows"))
    passes: int = parameter(1, Integer(label="passes over the rows", low=1, high=10**6))
    nonnegative: bool = parameter(False, Flag(label="shift negative columns up to 0"))
    recast: str = parameter(
        "",
        Choice(
            label="targets",
            options={"": "As they are", "regression": "As numbers", "binary": "As two classes"},
        ),
    )

    def load(self, context: Context) -> Stream:
        """The stream that the learners see."""
        stream = self.in_own_units(context)
        factors = self.factors(stream.d)
        return stream if (factors == 1).all() else _rescaled(stream, tuple(factors))

    def in_own_units(self, context: Context) -> Stream:
        """The stream before any rescaling."""
        stream = self._source(context)
        seed = self.seed if self.shuffle else None
        return _shaped(stream, self.recast, self.nonnegative, self.intercept, self.passes, seed)

    def factors(self, d: int) -> Floats:
        factors = transforms.random_factors(d, self.scatter, self.seed)
        for feature, factor in self.rescale:
            if feature > d:
                raise InputError(f"There is no feature {feature} to rescale: the stream has {d}.")
            with np.errstate(over="ignore", under="ignore"):
                factors[feature - 1] *= factor
        return factors

    def read(self, context: Context) -> Reading:
        upload = context.upload(self.file)
        with naming(upload):
            return upload.read(self.reading, lambda: _reading(upload, self.reading))

    def _source(self, context: Context) -> Stream:
        if self.stream == "upload":
            return self.read(context).stream
        if self.stream == "typed":
            return typed_stream(self.rows or EXAMPLE)
        if self.stream == "openml":
            return fetched(self.dataset)
        if self.stream == "game":
            return game_stream(self.game, progress=context.progress)
        if self.stream in DATASETS:
            return load_dataset(self.stream)
        return _generated(self.stream, **self.dials)

    @property
    def dials(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in GENERATORS[self.stream].controls}

    @property
    def title(self) -> str:
        """Plain text: it may be a file's name."""
        if self.stream == "openml":
            return dataset_title(self.dataset)
        return file_name(self.file) if self.is_file else SOURCES[self.stream]

    def name(self, context: Context) -> str:
        title = self.title.removesuffix(" (real data)")
        try:
            return f"{title} · {counted(self.in_own_units(context).T, 'round')}"
        except InputError:
            return title

    def transforms(self, context: Context) -> list[tuple[str, Changes]]:
        words = {
            "recast": "two classes" if self.recast == "binary" else "classes as numbers",
            "nonnegative": "shifted up to 0",
            "intercept": "intercept",
            "passes": f"{self.passes:,} passes",
            "shuffle": "shuffled",
            "scatter": "all rescaled at random",
        }
        as_it_is = StreamSettings()
        in_force = [key for key in words if getattr(self, key) != getattr(as_it_is, key)]
        return [(words[key], {key: _AS_IT_IS[key]}) for key in in_force] + self._rescalings(context)

    def _rescalings(self, context: Context) -> list[tuple[str, Changes]]:
        if len(self.rescale) > _MOST_NAMED:
            return [(f"{len(self.rescale):,} features rescaled", {"rescale": ""})]
        try:
            names = dict(enumerate(self.in_own_units(context).feature_names, 1))
        except InputError:
            names = {}
        found: list[tuple[str, Changes]] = []
        for feature, factor in self.rescale:
            others = tuple(pair for pair in self.rescale if pair[0] != feature)
            words = f"{names.get(feature, f'feature {feature}')[:24]} × {number(factor)}"
            found.append((words, {"rescale": self.specs()["rescale"].spell(others)}))
        return found

    def check(self, context: Context) -> None:
        with suppress(NotFetched):  # the page itself offers the download
            self.load(context)

    def resets(self, changes: Changes) -> Changes:
        """A new source starts as it is, and so does a file that is uploaded again."""
        reset = {**super().resets(changes)}
        source = changes.get("stream", self.stream)
        if source != self.stream or {"file", "dataset", "game"} & set(changes):
            reset |= _AS_IT_IS
        elif "sheet" in changes:
            reset |= _AS_IT_IS | {"target": "", "task": "", "kinds": ""}
        elif "target" in changes:
            reset |= {"task": "", "recast": ""}
        if source != "game":
            reset["game"] = ""
        if changes.get("stream") == "typed":
            reset["rows"] = self.rows or EXAMPLE
        return reset

    def keeping_factors(self, before: "StreamSettings", context: Context) -> "StreamSettings":
        """A factor stays with its column, though a new target or kind of column renumbers them.

        Random factors are drawn by position, so they then become factors for named features.
        """
        factors = (self.rescale, self.scatter)
        unchanged = factors == (before.rescale, before.scatter) and self.seed == before.seed
        if not (self.is_file and self.file == before.file and unchanged and any(factors)):
            return self
        try:
            old, new = (s.in_own_units(context).feature_names for s in (before, self))
            by_name = dict(zip(old, before.factors(len(old)).tolist(), strict=True))
        except InputError:
            return self
        if old == new[: len(old)]:
            return self
        kept = tuple((i, by_name.get(name, 1.0)) for i, name in enumerate(new, 1))
        return replace(self, rescale=kept, scatter=0.0)

    def choices(self, context: Context) -> Choices:
        sources = {key: title for key, title in SOURCES.items() if key != "upload"}
        if not self.game:
            del sources["game"]
        if IN_BROWSER:
            del sources["openml"]
        choices: Choices = {"stream": sources}
        with suppress(InputError):
            if self.stream == "upload" and not context.upload(self.file).data:
                choices |= {option: {} for option in ReadOptions.specs()}
            elif self.stream == "upload":
                table = table_of(context.upload(self.file), self.reading)
                choices["target"] = {"": "The last column"} | {name: name for name in table.names}
                choices["sheet"] = {name: name for name in table.sheets}
        with suppress(InputError):
            choices["rescale"] = numbered(self.in_own_units(context).feature_names)
        return choices


TWO_CLASSES = StreamSettings(stream="binary", rounds=2_000, features=2, noise=1.0)


def numbered(names: tuple[str, ...]) -> dict[str, str]:
    """Choices for a setting that counts from 1."""
    return {str(i + 1): name for i, name in enumerate(names)}


@cached
def _reading(upload: Upload, options: ReadOptions) -> Reading:
    return build_stream(table_of(upload, options), options)


_generated: Callable[..., Stream] = cached(generate)


@cached
def _shaped(
    stream: Stream, recast: str, nonnegative: bool, intercept: bool, passes: int, seed: int | None
) -> Stream:
    if recast == "binary":
        stream = transforms.as_binary(stream)
    if recast == "regression":
        stream = transforms.as_regression(stream)
    if nonnegative:
        stream = transforms.made_nonnegative(stream)
    if intercept:
        stream = transforms.with_intercept(stream)
    if passes > 1 or seed is not None:
        stream = transforms.repeated(stream, passes, seed)
    return stream


@cached
def _rescaled(stream: Stream, factors: tuple[float, ...]) -> Stream:
    return stream.rescaled(factors)
