"""Findings about the size of the numbers, and the ones that are missing."""

import numpy as np

from course_utils.diagnosis.auditing.findings import Finding
from course_utils.diagnosis.auditing.reading import Columns
from course_utils.wording import counted

LARGE, TINY, UNEQUAL = 20, 0.01, 100


def missing_values(features: Columns, labels: Columns) -> Finding | None:
    in_features, in_labels = _gaps(features, "features"), _gaps(labels, "labels")
    if not (in_features or in_labels):
        return None
    fixes = []
    if in_features:
        fixes.append("Fill the features' gaps with standardize(data), or remove those rows.")
    if in_labels:
        fixes.append("Remove the rows that have no usable label.")
    if np.isinf(features.values).any():
        fixes.append("Infinity often comes from dividing by 0 or from log(0): mend that first.")
    return Finding(
        "missing-values",
        f"{in_features} {in_labels}".strip(),
        "One such value in a batch can turn weights into NaN, and they never recover.",
        " ".join(fixes),
    )


def _gaps(table: Columns, name: str) -> str:
    bad = ~np.isfinite(table.values)
    if not bad.any():
        return ""
    infinite, rows = int(np.isinf(table.values).sum()), np.flatnonzero(bad.any(axis=1))
    kinds = {"missing value": int(bad.sum()) - infinite, "infinite value": infinite}
    what = " and ".join(counted(number, kind) for kind, number in kinds.items() if number)
    what = what.replace("value", "(NaN) value", 1) if kinds["missing value"] else what
    where = f", in {table.describe(np.flatnonzero(bad.any(axis=0)))}" if table.row_shape else ""
    return (
        f"The {name} have {what} in {len(rows):,} of {counted(table.rows, 'row')}{where}. "
        f"The first is in row {rows[0]}, counting from 0."
    )


def unscaled_features(features: Columns, ignore: list[int]) -> Finding | None:
    """`ignore` holds the columns that another finding already says to remove."""
    size, low, high = _measure(features)
    judged = np.isfinite(size)
    judged[[*ignore, *features.words]] = False
    if not judged.any():
        return None
    peak = np.maximum(-low, high)
    varies = judged & (high > low)
    # A column that is nearly always 0, such as a pixel at an image's edge, is small by right.
    dense = np.flatnonzero(varies & (size > peak / 20))

    def span(columns: np.ndarray) -> str:
        return f"from {low[columns].min():,.4g} to {high[columns].max():,.4g}"

    def example(column: np.integer) -> str:
        return f"{features.describe([column])} runs {span(np.array([column]))}"

    all_tiny = varies.any() and peak[judged].max() < TINY
    large = np.flatnonzero(judged & (size > LARGE))
    if len(features.row_shape) > 1:  # an image's pixels share one scale
        if not (all_tiny or len(large)):
            return None
        evidence = f"The features run {span(judged)}, far from a size of about 1."
    elif len(large):
        evidence = (
            f"The values are far above 1 in {len(large):,} of {counted(features.width, 'column')}: "
            f"{example(large[size[large].argmax()])}."
        )
    elif all_tiny:
        evidence = f"The features run only {span(judged)}, far below a size of about 1."
    elif len(dense) and peak[dense].min() < max(TINY, peak[dense].max() / UNEQUAL):
        largest = np.flatnonzero(judged)[peak[judged].argmax()]
        evidence = (
            f"The columns are on very different scales: {example(dense[peak[dense].argmin()])}, "
            f"but {example(largest)}."
        )
    else:
        return None
    return Finding(
        "unscaled-features",
        evidence,
        "Starting weights and learning rates are made for values near 1. Large columns drown out "
        "small ones, and the loss jumps about or barely moves.",
        "Scale by the training rows alone: data, scaler = standardize(data). "
        "Pixels from 0 to 255 can simply be divided by 255.",
    )


def _measure(features: Columns) -> np.ndarray:
    """Each column's mean distance from 0, its lowest value and its highest. NaN if it is empty."""
    measures = []
    for _, block in features.blocks():
        size = np.nansum(np.abs(block), axis=1) / np.isfinite(block).sum(axis=1)
        measures.append([size, np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)])
    return np.concatenate(measures, axis=1)
