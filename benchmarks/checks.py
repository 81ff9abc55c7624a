"""Time `audit`, against sorting the same columns, and `check_batcher`."""

import timeit
from collections.abc import Callable

import numpy as np

from course_utils import DataSet, audit, check_batcher


def best(function: Callable[[], object]) -> float:
    return min(timeit.repeat(function, number=1, repeat=5))


def main() -> None:
    rng = np.random.default_rng(0)
    for rows in (25_000, 100_000):
        features, labels = rng.normal(size=(rows, 100)), rng.integers(10, size=rows)
        took = best(lambda: audit(features, labels))  # noqa: B023
        sort = best(lambda: np.sort(features, axis=0))  # noqa: B023
        print(f"audit, {rows:,} x 100: {took:.2f} s, {took / sort:.1f} times sorting the columns")
    print(f"check_batcher(DataSet): {best(lambda: check_batcher(DataSet)):.2f} s")


if __name__ == "__main__":
    main()
