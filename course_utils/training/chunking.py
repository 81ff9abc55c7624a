"""Read rows a chunk at a time, so that data larger than memory can train.

A chunk is many batches laid end to end. Handing TensorFlow one chunk costs far less than handing
it each of the batches.
"""

from collections.abc import Iterator

import numpy as np

from course_utils.batching import DataSet

CHUNK_BYTES = 16 * 2**20
CHUNK_BATCHES = 128  # an interrupt is noticed only between chunks


def chunks(
    part: DataSet, batch_size: int = 64, order: np.ndarray | None = None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The features and labels of every row, in `order`. Only the last chunk may end mid-batch.

    To look through the rows without training on them, any `batch_size` will do.
    """
    if order is None:
        order = np.arange(part.num_examples)
    if len(order) == 0:
        return
    row_bytes = sum(array.size * max(array.itemsize, 4) for array in part.take(order[:1]))
    batches = CHUNK_BYTES // max(row_bytes * batch_size, 1)
    rows = batch_size * min(max(batches, 1), CHUNK_BATCHES)
    for start in range(0, len(order), rows):
        yield part.take(order[start : start + rows])
