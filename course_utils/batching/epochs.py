"""The finished `TrainingEpochs` of lesson 05, after the Swift for TensorFlow type of that name."""

import copy
from collections.abc import Callable, Iterator, Sequence, Sized
from typing import Any

import numpy as np

from course_utils.batching.checks import whole_number
from course_utils.batching.rows import Rows


class TrainingEpochs:
    """An endless iterator of epochs, each a sequence of batches of exactly `batch_size` samples.

    Every epoch is newly shuffled and leaves out the samples that do not fill a batch. `samples`
    is anything with a length and indexing, or a tuple of arrays: a batch is then a tuple.
    `entropy` is a seed or a NumPy generator. It is copied, so no other code can move it.
    """

    def __init__(self, samples: Any, batch_size: int, entropy: Any = None) -> None:
        self.samples = samples
        self.batch_size = whole_number("batch_size", batch_size)
        self._count = _count(samples)
        if self.batch_size > self._count:
            advice = f"Use {self._count} or less." if self._count else "Where did the rows go?"
            raise ValueError(
                f"batch_size is {batch_size} but there are only {self._count} samples, "
                f"so every epoch would be empty. {advice}"
            )
        self._rng = np.random.default_rng(copy.deepcopy(entropy))

    def __iter__(self) -> "TrainingEpochs":
        return self

    def __next__(self) -> "Epoch":
        order = self._rng.permutation(self._count)
        kept = self._count - self._count % self.batch_size
        return Epoch(self.samples, order[:kept].reshape(-1, self.batch_size))

    def __repr__(self) -> str:
        return f"TrainingEpochs({self._count} samples, batch_size={self.batch_size})"


class Epoch(Sequence[Any]):
    """One pass over the samples. A batch is built only when it is asked for."""

    def __init__(self, samples: Any, row_numbers: np.ndarray) -> None:
        self._samples = samples
        self._row_numbers = row_numbers  # one line of them for each batch
        self._paired = _is_tuple_of_arrays(samples)
        self._readers = [_reader(array) for array in (samples if self._paired else [samples])]

    def __len__(self) -> int:
        return len(self._row_numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Epoch(self._samples, self._row_numbers[index])
        if not -len(self) <= index < len(self):
            raise IndexError(f"There is no batch {index}: this epoch has 0 to {len(self) - 1}.")
        return self._batch(self._row_numbers[index])

    def __iter__(self) -> Iterator[Any]:
        if not self._paired:
            return map(self._readers[0], self._row_numbers)
        return zip(*(map(read, self._row_numbers) for read in self._readers), strict=True)

    def _batch(self, rows: np.ndarray) -> Any:
        batch = tuple(read(rows) for read in self._readers)
        return batch if self._paired else batch[0]

    def __repr__(self) -> str:
        return f"Epoch({len(self)} batches of {self._row_numbers.shape[1]})"


def _reader(samples: Any) -> Callable[[np.ndarray], Any]:
    """A function from row numbers to a batch of those samples."""
    if isinstance(samples, np.ndarray):
        return Rows(samples).take
    if hasattr(samples, "iloc"):  # pandas: plain indexing would go by name, not by position
        return samples.take
    return lambda rows: [samples[row] for row in rows.tolist()]


def _is_tuple_of_arrays(samples: Any) -> bool:
    def is_array(part: Any) -> bool:
        return isinstance(part, Sized) and not isinstance(part, str | bytes | tuple | dict)

    return isinstance(samples, tuple) and len(samples) > 0 and all(map(is_array, samples))


def _count(samples: Any) -> int:
    if not (hasattr(samples, "__len__") and hasattr(samples, "__getitem__")):
        raise TypeError(
            f"samples needs a length and indexing, which a {type(samples).__name__} lacks. "
            "Pass a list, an array, or a tuple such as (features, labels)."
        )
    counts = [len(part) for part in samples] if _is_tuple_of_arrays(samples) else [len(samples)]
    if len(set(counts)) > 1:
        raise ValueError(
            f"The arrays in samples have {' and '.join(map(str, counts))} rows. "
            "Each row needs one label, so they must all have the same number."
        )
    return counts[0]
