"""Divide rows among training, validation and test."""

import copy
from numbers import Integral, Real
from typing import Any

import numpy as np

from course_utils.batching.checks import as_pairs
from course_utils.batching.dataset import DataSet, DataSets
from course_utils.batching.rows import Rows


def split(
    features: Any, labels: Any, validation: float = 0.15, test: float = 0.15, seed: Any = 0
) -> DataSets:
    """Shuffle the rows and divide them into three parts that share no row.

    `validation` and `test` are fractions (0.15) or row counts (5000); the rest is for training.
    Where the labels are classes, each part gets its share of every class.
    """
    features, labels = as_pairs(features, labels)
    total = len(features)
    n_validation, n_test = _count("validation", validation, total), _count("test", test, total)
    if n_validation + n_test >= total:
        raise ValueError(
            f"validation={validation} and test={test} take {n_validation} and {n_test} of the "
            f"{total} rows, which leaves none for training. Make them smaller."
        )
    rng = np.random.default_rng(copy.deepcopy(seed))
    rows = rng.permutation(total)
    classes = _classes(labels)
    if classes is not None:
        rows = rows[np.argsort(classes[rows], kind="stable")]
    test_rows, rows = _deal(rows, n_test, rng)
    validation_rows, train_rows = _deal(rows, n_validation, rng)

    def part(chosen: np.ndarray) -> DataSet:
        chosen = rng.permutation(chosen)
        own_seed = rng.integers(2**63)
        return DataSet._of_rows(_select(features, chosen), _select(labels, chosen), own_seed)

    return DataSets(part(train_rows), part(validation_rows), part(test_rows))


def _count(name: str, share: Any, total: int) -> int:
    if isinstance(share, Integral) and not isinstance(share, bool) and int(share) >= 0:
        return int(share)
    if isinstance(share, Real) and 0 <= float(share) < 1:
        return max(round(float(share) * total), 1) if share else 0
    raise ValueError(
        f"{name} is {share!r}. Give a fraction from 0 to below 1, such as 0.15, "
        "or a whole number of rows, such as 100."
    )


def _deal(rows: np.ndarray, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Take `count` evenly spaced rows: from rows grouped by class, a fair share of each."""
    places = (np.arange(count) * len(rows) + rng.integers(len(rows))) // max(count, 1)
    return rows[places], np.delete(rows, places)


def _classes(labels: np.ndarray) -> np.ndarray | None:
    """A class number for each row, or None if the labels are not classes."""
    if labels.size > len(labels):
        # The first row is tried alone, so that a large map of other targets stays unread.
        return labels.argmax(axis=1) if _one_hot(labels[:1]) and _one_hot(labels) else None
    values = labels.ravel()
    if values.dtype.kind == "f" and not np.array_equal(values, values.round()):
        return None
    names, classes = np.unique(
        values.astype(str) if values.dtype == object else values, return_inverse=True
    )
    return classes if 0 < len(names) <= len(values) / 2 else None


def _one_hot(labels: np.ndarray) -> bool:
    if labels.ndim != 2 or labels.dtype.kind not in "biuf":
        return False
    return bool(((labels == 0) | (labels == 1)).all() and (labels.sum(axis=1) == 1).all())


def _select(array: np.ndarray, chosen: np.ndarray) -> Rows:
    # A memory map stays on disk. Anything else is copied once, so later edits to it do no harm.
    return Rows(array, chosen) if isinstance(array, np.memmap) else Rows(array[chosen])
