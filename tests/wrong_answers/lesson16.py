import numpy as np

from course_utils import NonuniformTrainingEpochs, TrainingEpochs
from course_utils.exercises.lesson16 import LikeLengthEpochs, pad


def as_wide_as_the_first_row(rows):
    array = np.zeros((len(rows), len(rows[0])))
    for i, row in enumerate(rows):
        array[i, : len(row)] = row
    return array


WRONG = {
    "16-unknown-words": [
        (lambda words, known: [known.get(word, 0) for word in words], "are [2, 0, 4]"),
        (lambda words, known: [known[word] for word in words if word in known], "are [2, 4]"),
        (lambda words, known: [known.setdefault(word, 5) for word in words], "vocabulary grew"),
    ],
    "16-pad": [
        (lambda rows: pad([row[::-1] for row in rows])[:, ::-1], "is [[5, 6], [0, 7]]"),
        (lambda rows: pad(rows)[:, : len(rows[0])], "(2, 1), not (2, 3)"),
        (as_wide_as_the_first_row, "as wide as the longest row"),
        (lambda rows: pad(rows)[0, len(rows[0])], "needs a slice"),
        (lambda rows: np.zeros((len(rows), max(rows))), "`len` gives its length"),
    ],
    "16-masked-mean": [
        (lambda values, ids: values.mean(axis=1), "are [5.0]"),
        (lambda values, ids: (values * (ids != 0)).mean(axis=1), "are [2.0]"),
        (lambda values, ids: values[ids != 0].mean(), "the shape is ()"),
    ],
    "16-like-length-epochs": [
        (lambda rows, size, per_sort, seed: TrainingEpochs(rows, size, seed), "not long to short"),
        (lambda rows, size, per_sort, seed: LikeLengthEpochs(rows, size, 99, seed), "same rows"),
    ],
}
ALSO_RIGHT = {
    "16-masked-mean": [lambda values, ids: np.average(values, axis=1, weights=ids > 0)],
    "16-like-length-epochs": [
        lambda rows, size, n, seed: NonuniformTrainingEpochs(rows, size, seed, batches_per_sort=n)
    ],
}
