"""Real data that ships with scikit-learn, unscaled. docs/streams.md credits each source."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

import numpy as np

from olviz.errors import InputError
from olviz.streams.stream import Stream, Task


@dataclass(frozen=True)
class Dataset:
    """A built-in data set."""

    title: str
    description: str
    task: Task
    target_name: str


DATASETS: dict[str, Dataset] = {
    "diabetes": Dataset(
        "Diabetes",
        "Ten non-negative measurements of 442 patients, and how far the disease went in a year.",
        "regression",
        "progression",
    ),
    "breast_cancer": Dataset(
        "Breast cancer",
        "Thirty measurements, on very different scales, of 569 malignant or benign tumours.",
        "binary",
        "diagnosis",
    ),
    "wine": Dataset(
        "Wine",
        "Thirteen chemical measurements of 178 wines from three cultivars, sorted by cultivar.",
        "multiclass",
        "cultivar",
    ),
    "digits": Dataset(
        "Handwritten digits",
        "1,797 images of the digits 0 to 9, each of 8 × 8 pixels with values from 0 to 16.",
        "multiclass",
        "digit",
    ),
}

_OF_A_NUCLEUS = (
    "radius", "texture", "perimeter", "area", "smoothness", "compactness", "concavity",
    "concave points", "symmetry", "fractal dimension",
)  # fmt: skip
_FEATURES = {
    "diabetes": ["age", "sex", "bmi", "bp", "s1", "s2", "s3", "s4", "s5", "s6"],
    "breast_cancer": [
        form.format(name) for form in ("mean {}", "{} error", "worst {}") for name in _OF_A_NUCLEUS
    ],
    "wine": [
        "alcohol", "malic_acid", "ash", "alcalinity_of_ash", "magnesium", "total_phenols",
        "flavanoids", "nonflavanoid_phenols", "proanthocyanins", "color_intensity", "hue",
        "od280/od315_of_diluted_wines", "proline",
    ],
    "digits": [f"pixel_{row}_{column}" for row in range(8) for column in range(8)],
}  # fmt: skip
"""The names that scikit-learn gives. Its files do not hold them."""


def load_dataset(name: str) -> Stream:
    """Load a real data set that comes with scikit-learn. No network is used.

    Args:
        name: "diabetes" (regression), "breast_cancer" (binary), "wine" or "digits" (multiclass).

    Returns:
        A `Stream`, in the data's own units and order.

    >>> load_dataset("Breast cancer")
    <Stream: 569 rounds, 30 features, binary>
    """
    for key in DATASETS:
        if _letters(key) == _letters(str(name)):
            return _load(key)
    raise InputError(
        f"There is no built-in data set called {name!r}. "
        f"Choose one of {', '.join(map(repr, DATASETS))}."
    )


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


@cache
def _load(key: str) -> Stream:
    about, folder = DATASETS[key], _folder()
    classes: list[str] = []
    if key == "diabetes":
        X = np.loadtxt(folder / "diabetes_data_raw.csv.gz")
        y = np.loadtxt(folder / "diabetes_target.csv.gz")
    else:
        if key == "digits":
            table = np.loadtxt(folder / "digits.csv.gz", delimiter=",")
        else:
            path = folder / ("wine_data.csv" if key == "wine" else "breast_cancer.csv")
            header, *lines = path.read_text(encoding="utf-8").splitlines()
            table, classes = np.loadtxt(lines, delimiter=","), header.split(",")[2:]
        X, y = table[:, :-1], table[:, -1]
    return Stream(
        X,
        2 * y - 1 if about.task == "binary" else y,
        about.task,
        feature_names=_FEATURES[key],
        target_name=about.target_name,
        class_names=classes,
    )


def data_files() -> list[Path]:
    return [path for key in DATASETS for path in sorted(_folder().glob(f"{key}*.csv*"))]


def _folder() -> Path:
    """scikit-learn's data files, found without importing it, which is slow and needs SciPy."""
    package = PathFinder.find_spec("sklearn")
    if package is None or not package.submodule_search_locations:
        raise InputError("The built-in data sets come with scikit-learn. Install it.")
    return Path(next(iter(package.submodule_search_locations)), "datasets", "data")
