"""The cost of batching an epoch, beside a bare `ndarray.take` loop, and of importing the package.

Usage: python benchmarks/batching.py
"""

import subprocess
import sys
from collections.abc import Callable
from timeit import timeit

import numpy as np

from course_utils import DataSet, TrainingEpochs

IMPORT = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"


def ways(n_rows: int, n_columns: int, batch_size: int) -> dict[str, Callable[[], None]]:
    rng = np.random.default_rng(0)
    features = rng.random((n_rows, n_columns), dtype=np.float32)
    labels = rng.integers(10, size=n_rows)
    dataset, epochs = DataSet(features, labels), TrainingEpochs((features, labels), batch_size)

    def bare() -> None:
        order = rng.permutation(n_rows)
        for start in range(0, n_rows, batch_size):
            rows = order[start : start + batch_size]
            features.take(rows, axis=0), labels.take(rows, axis=0)

    def next_batch() -> None:
        for _ in range(n_rows // batch_size):
            dataset.next_batch(batch_size)

    def training_epochs() -> None:
        for _ in next(epochs):
            pass

    return {"bare": bare, "next_batch": next_batch, "TrainingEpochs": training_epochs}


def main() -> None:
    for job in [(25_000, 100, 200), (1_408, 64, 32)]:
        contenders = ways(*job)
        rounds = [[timeit(way, number=5) for way in contenders.values()] for _ in range(100)]
        best = np.min(rounds, axis=0)
        ratios = [
            f"{name} {time / best[0]:.2f}x" for name, time in zip(contenders, best, strict=True)
        ]
        print("{:,} rows of {}, batches of {}:".format(*job), ", ".join(ratios))
    for line in ["import course_utils", "from course_utils import DataSet, split"]:
        seconds = subprocess.check_output([sys.executable, "-c", IMPORT.format(line)])
        print(f"{line}: {float(seconds):.3f} s")


if __name__ == "__main__":
    main()
