"""Findings about columns that give the answer away."""

from math import lgamma, log

import numpy as np

from course_utils.diagnosis.auditing.findings import Finding
from course_utils.diagnosis.auditing.reading import Classes, Columns, log_orders

BY_CHANCE = log(1e-3)
MOST_TARGETS = 100  # wider labels are images or sequences, which may well repeat the features


def label_columns(features: Columns, labels: Columns, classes: Classes | None) -> list[int]:
    """The columns that rescale a label, or else those that spell out the class together."""
    found: list[int] = []
    if labels.width <= MOST_TARGETS:
        targets = np.concatenate([block for _, block in labels.blocks()])
        targets = targets[[_beyond_chance(target, features.width) for target in targets]]
        for start, block in features.blocks():
            found += (start + np.flatnonzero(_in_line(block, targets).any(axis=1))).tolist()
    if not found and classes and _beyond_chance(classes.codes, features.width):
        found = _class_codes(features, classes)
    return found


def label_in_features(features: Columns, columns: list[int]) -> Finding | None:
    if not columns:
        return None
    return Finding(
        "label-in-features",
        f"The label can be read straight from {features.describe(columns)} of the features, "
        f"which {'follow' if len(columns) > 1 else 'follows'} it exactly through the "
        f"{features.rows:,} rows.",
        "The model copies the answer, so training and validation both look perfect. "
        "It fails on a new row, whose label nobody knows yet.",
        _remove(features, columns),
    )


def id_columns(features: Columns) -> list[int]:
    """The columns that count off the rows, also after a shuffle, a split or a rescaling."""
    if features.rows < 5 or len(features.row_shape) > 1:
        return []
    counting = [
        start + int(line)
        for start, block in features.blocks()
        for line in np.flatnonzero(_counts_off(block, features.width))
        if start + line not in features.words
    ]
    whole = [column for column in counting if not (features.values[:, column] % 1).any()]
    # Even steps of a fraction may be a chosen grid of inputs, or features turned into ranks.
    return whole or (counting if len(counting) == 1 < features.width else [])


def id_column(features: Columns, columns: list[int]) -> Finding | None:
    if not columns:
        return None
    values = features.values[:, columns[0]]
    return Finding(
        "id-column",
        f"There is a running number in {features.describe(columns)} of the features: "
        f"{features.rows:,} rows with {features.rows:,} different values, in steps from "
        f"{values.min():,.7g} to {values.max():,.7g}.",
        "It tells where a row stood in the file, and nothing about the row. If the file was "
        "sorted, the model reads the label from it, and then fails on new rows.",
        _remove(features, columns),
    )


def _remove(features: Columns, columns: list[int]) -> str:
    return (
        f"Remove {features.describe(columns)}: with drop= in load_table, .drop(columns=...) "
        "on a DataFrame, or np.delete(features, ..., axis=1) on an array."
    )


def _beyond_chance(target: np.ndarray, columns: int) -> bool:
    """With few rows, or one rare class, some column may match the label by luck."""
    _, sizes = np.unique(target[np.isfinite(target)], return_counts=True)
    return log(2 * columns) - log_orders(sizes) < BY_CHANCE


def _in_line(block: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each column and target: is their correlation 1 or -1, over the rows that have both?"""
    (x, has_x), (y, has_y) = _centred(block), _centred(targets)
    rows, sum_x, sum_y = has_x @ has_y.T, x @ has_y.T, has_x @ y.T
    squares_x, squares_y = x**2 @ has_y.T, has_x @ (y**2).T
    spread_x, spread_y = squares_x - sum_x**2 / rows, squares_y - sum_y**2 / rows
    correlation = (x @ y.T - sum_x * sum_y / rows) / np.sqrt(spread_x * spread_y)
    # What rounding leaves of a constant is no spread.
    varies = (spread_x > 1e-9 * squares_x) & (spread_y > 1e-9 * squares_y)
    return varies & (rows >= has_y.sum(axis=1) / 2) & (np.abs(correlation) > 1 - 1e-6)


def _centred(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    known = np.isfinite(lines)
    mean = np.nansum(lines, axis=1, keepdims=True) / known.sum(axis=1, keepdims=True)
    return np.where(known, lines - mean, 0), known.astype(float)


def _class_codes(features: Columns, classes: Classes) -> list[int]:
    """Columns with one value per class, if they tell all classes apart: codes, or one-hot."""
    order = np.argsort(classes.codes, kind="stable")[np.count_nonzero(classes.codes < 0) :]
    firsts = np.cumsum(classes.sizes) - classes.sizes
    codes: dict[int, tuple[float, ...]] = {}
    for start, block in features.blocks():
        by_class = block[:, order]
        low, high = (pick.reduceat(by_class, firsts, axis=1) for pick in (np.fmin, np.fmax))
        follows = (low == high).all(axis=1) & (low != low[:, :1]).any(axis=1)
        follows &= np.isfinite(by_class).mean(axis=1) >= 0.5
        codes |= {start + int(line): tuple(low[line]) for line in np.flatnonzero(follows)}
    alone = [column for column, code in codes.items() if len(set(code)) == len(firsts)]
    together = len(set(zip(*codes.values(), strict=True))) == len(firsts)
    return alone or (list(codes) if together else [])


def _counts_off(block: np.ndarray, columns: int) -> np.ndarray:
    """For each column: do its values stand on even steps, none twice, too neatly for chance?"""
    rows = block.shape[1]
    gaps = np.diff(np.sort(block, axis=1), axis=1)
    steps = gaps / gaps.min(axis=1, keepdims=True)
    places = steps.round().sum(axis=1) + 1
    even = (places <= 10 * rows) & (np.abs(steps - steps.round()) <= 0.02 * steps).all(axis=1)
    for line in np.flatnonzero(even):
        never_twice = np.log1p(-np.arange(rows) / places[line]).sum()
        in_order = -lgamma(rows + 1) if (np.diff(block[line]) > 0).all() else 0
        even[line] = never_twice + in_order + log(columns) < BY_CHANCE
    return even
