"""The training jobs that the benchmarks time: one network, data set and start for every way."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

LEARNING_RATE = 0.001


@dataclass(frozen=True)
class Job:
    rows: int
    validation_rows: int
    widths: tuple[int, ...]
    batch_size: int
    epochs: int

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Training features and labels, then validation ones. The labels can be learned."""
        rng = np.random.default_rng(0)
        n_inputs, n_outputs = self.widths[0], self.widths[-1]
        rule = rng.standard_normal((n_inputs, n_outputs), "float32") / n_inputs**0.5
        x = rng.standard_normal((self.rows + self.validation_rows, n_inputs), "float32")
        y = np.tanh(x @ rule)
        return x[: self.rows], y[: self.rows], x[self.rows :], y[self.rows :]

    def weights(self) -> list[np.ndarray]:
        """Each layer's starting matrix and bias."""
        rng, weights = np.random.default_rng(1), []
        for n_in, n_out in pairwise(self.widths):
            limit = (6 / (n_in + n_out)) ** 0.5
            weights += [rng.uniform(-limit, limit, (n_in, n_out)), np.zeros(n_out)]
        return [array.astype("float32") for array in weights]

    def operations_per_epoch(self) -> int:
        """Three matrix products per layer, except that the features need no gradient."""
        sizes = [n_in * n_out for n_in, n_out in pairwise(self.widths)]
        return 2 * self.rows * (3 * sum(sizes) - sizes[0])

    def __str__(self) -> str:
        network = "-".join(map(str, self.widths))
        return f"{self.rows:,} rows, {network}, batch {self.batch_size}, {self.epochs} epochs"


JOBS = {
    "small": Job(1408, 192, (64, 64, 64, 10), batch_size=32, epochs=100),
    "large": Job(25_000, 5000, (100, 500, 500, 500, 10), batch_size=200, epochs=20),
}
