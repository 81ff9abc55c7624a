from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import TrainingEpochs


@given(st.integers(1, 40), st.integers(0, 99), st.data())
def test_epochs_are_full_batches_of_distinct_paired_rows(n_rows, seed, draws):
    size, rows = draws.draw(st.integers(1, n_rows)), np.arange(n_rows)
    for epoch in islice(TrainingEpochs((rows * 10, rows), size, seed), 3):
        assert len(epoch) == n_rows // size
        assert all(len(y) == size and (x == 10 * y).all() for x, y in epoch)
        assert len({row for _, y in epoch for row in y}) == n_rows - n_rows % size
        assert np.array_equal(list(epoch), [epoch[i] for i in range(len(epoch))])


def test_an_epoch_is_a_sequence_that_later_epochs_leave_alone():
    epochs = TrainingEpochs(list(range(21)), 5, entropy=0)
    first = next(epochs)
    batches = list(first)
    assert list(next(epochs)) != batches
    assert list(first) == batches and first[-1] == batches[3] and list(first[1:3]) == batches[1:3]
    with pytest.raises(IndexError, match="no batch 4"):
        first[4]


def test_the_generator_is_copied():
    rng = np.random.default_rng(5)
    epochs = TrainingEpochs(range(50), 10, rng)
    first = list(next(epochs))
    assert rng.random(100)[0] == np.random.default_rng(5).random()
    alone = TrainingEpochs(range(50), 10, 5)
    assert [first, list(next(epochs))] == [list(next(alone)), list(next(alone))]


def test_samples_are_read_only_when_a_batch_is_asked_for():
    read = []

    class Samples:
        def __len__(self):
            return 100

        def __getitem__(self, row):
            read.append(row)
            return row

    epoch = next(TrainingEpochs(Samples(), 10))
    assert (len(epoch), read) == (10, [])
    assert epoch[3] == read and len(read) == 10


def test_frames_go_by_position_and_a_tuple_of_values_is_samples():
    frame = pd.DataFrame({"x": [10, 20, 30]}, index=[7, 0, 9])
    x, y = next(TrainingEpochs((frame, frame["x"] // 10), 3))[0]
    assert x["x"].tolist() == (y * 10).tolist() and sorted(y) == [1, 2, 3]
    assert sorted(next(TrainingEpochs(("ab", "cd", "e"), 3))[0]) == ["ab", "cd", "e"]


@pytest.mark.parametrize(
    ("samples", "error", "message"),
    [
        (range(56), ValueError, "100 but there are only 56"),
        ([], ValueError, "only 0"),
        ((np.ones(200), np.ones(199)), ValueError, "200 and 199 rows"),
        (iter(range(200)), TypeError, "length and indexing"),
    ],
)
def test_bad_samples(samples, error, message):
    with pytest.raises(error, match=message):
        TrainingEpochs(samples, 100)
