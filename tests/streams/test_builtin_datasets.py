import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets

from olviz import InputError, load_dataset
from olviz.streams.datasets import DATASETS
from olviz.streams.transforms import scale_ratio


@pytest.mark.parametrize(
    ("name", "shape", "feature", "classes"),
    [
        ("diabetes", (442, 10), "age", 0),
        ("breast_cancer", (569, 30), "mean radius", 2),
        ("wine", (178, 13), "alcohol", 3),
        ("digits", (1797, 64), "pixel_0_0", 10),
    ],
)
def test_shapes_and_names(name, shape, feature, classes):
    stream = load_dataset(name)
    assert (stream.X.shape, stream.task) == (shape, DATASETS[name].task)
    assert (stream.feature_names[0], len(stream.class_names)) == (feature, classes)


def test_the_data_is_unscaled():
    assert load_dataset("diabetes").X[0, :3].tolist() == [59, 2, 32.1]
    assert scale_ratio(load_dataset("breast_cancer")) == pytest.approx(2e5, rel=0.2)


def test_malignant_is_minus_one():
    stream = load_dataset("breast_cancer")
    assert stream.class_names == ("malignant", "benign")
    assert (stream.y == -1).sum() == 212


@pytest.mark.parametrize("name", ["Breast Cancer", " breast-cancer ", "BREASTCANCER"])
def test_spelling_is_forgiven(name):
    assert load_dataset(name).digest == load_dataset("breast_cancer").digest


@pytest.mark.parametrize("name", ["iris", "", None])
def test_an_unknown_name_lists_the_choices(name):
    with pytest.raises(InputError, match="Choose one of 'diabetes'"):
        load_dataset(name)


def test_importing_olviz_does_not_import_the_slow_libraries():
    slow = {"sklearn", "scipy.optimize", "pandas", "openpyxl"}
    code = f"import sys, olviz; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", DATASETS)
def test_the_files_give_what_scikit_learn_gives(name):
    theirs = getattr(datasets, f"load_{name}")(**({"scaled": False} if name == "diabetes" else {}))
    ours = load_dataset(name)
    np.testing.assert_array_equal(ours.X, theirs.data)
    np.testing.assert_array_equal(ours.y > 0 if ours.task == "binary" else ours.y, theirs.target)
    assert ours.feature_names == tuple(theirs.feature_names)
    assert ours.class_names == tuple(map(str, theirs.get("target_names", ())))


def test_the_built_in_sets_and_the_readers_import_no_compiled_package_and_start_no_thread():
    code = """
import sys, threading, olviz, olviz.streams.writing, olviz.kit.fetched
for name in olviz.streams.datasets.DATASETS:
    olviz.load_dataset(name)
late = {"pandas", "pyarrow", "sklearn", "scipy.io", "scipy.sparse", "openpyxl", "xlrd"}
print(late & set(sys.modules), threading.active_count())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set() 1"
