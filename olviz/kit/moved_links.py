"""Stored links to a picture that now stands at another address."""

from olviz.kit.link import texts
from olviz.kit.source import StreamSettings

_OF_THE_TOY = {"runs", "own_runs", "first_seed", "sampled"}
_OF_REAL_DATA = {"epochs", "splits", *texts(StreamSettings())}


def moved(address: str, params: dict[str, str]) -> tuple[str, dict[str, str]]:
    """A link's page and parameters as they are today.

    /experiments?experiment=holdout is a tab of /compare. A link to either experiment may hold
    settings of the other, which had no effect.

    >>> moved("experiments", {"experiment": "holdout", "epochs": "2", "runs": "3"})
    ('compare', {'epochs': '2', 'test': 'paper'})
    """
    experiment = params.get("experiment", "").strip().lower()
    if address != "experiments" or experiment not in ("", "toy", "holdout"):
        return address, params
    unused = _OF_THE_TOY if experiment == "holdout" else _OF_REAL_DATA
    kept = {key: text for key, text in params.items() if key not in (*unused, "experiment")}
    if "knobs" in kept:
        knobs = kept["knobs"].replace(",", " ").split()
        kept["knobs"] = ",".join(k for k in knobs if k not in (*unused, "experiment")) or "none"
    return ("compare", kept | {"test": "paper"}) if experiment == "holdout" else (address, kept)
