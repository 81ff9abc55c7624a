import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import DataSet, TrainingEpochs, split

sizes = st.lists(st.integers(1, 40), min_size=1, max_size=12)


def numbered(n_rows, **options):
    return DataSet(np.arange(n_rows)[:, None] * [10, 100], np.arange(n_rows), **options)


@pytest.mark.filterwarnings("ignore:A batch of")
@given(st.integers(1, 25), sizes, st.integers(0, 99), st.booleans())
def test_batches_laid_end_to_end_are_whole_passes(n_rows, sizes, seed, shuffle):
    data, served = numbered(n_rows, seed=seed, shuffle=shuffle), []
    for size in sizes:
        x, y = data.next_batch(size)
        assert x.shape == (size, 2)
        assert (x[:, 0] == 10 * y).all()
        served += y.tolist()
        assert data.epochs_completed == len(served) // n_rows
    for start in range(0, len(served), n_rows):
        one_pass = served[start : start + n_rows]
        assert len(set(one_pass)) == len(one_pass)
        assert shuffle or one_pass == list(range(len(one_pass)))


@pytest.mark.filterwarnings("ignore:A batch of")
@given(st.integers(1, 25), sizes, st.integers(0, 99))
def test_the_order_depends_on_the_seed_alone(n_rows, sizes, seed):
    data = numbered(n_rows, seed=seed)
    pieces = np.concatenate([data.next_batch(size)[1] for size in sizes])
    assert np.array_equal(pieces, numbered(n_rows, seed=seed).next_batch(sum(sizes))[1])


def test_every_pass_is_newly_shuffled():
    data = numbered(30, seed=0)
    passes = {tuple(data.next_batch(30)[1]) for _ in range(5)}
    assert len(passes | {tuple(range(30))}) == 6


@pytest.mark.parametrize("shuffle", [True, False])
def test_arrays_batches_and_generators_are_left_alone(shuffle):
    features, labels, rng = np.arange(12.0).reshape(6, 2), np.arange(6), np.random.default_rng(0)
    before = str(np.random.get_state()), str(rng.bit_generator.state)
    data = DataSet(features, labels, seed=rng, shuffle=shuffle)
    first = data.next_batch(4)[0]
    kept = first.copy()
    for _ in range(6):
        for part in data.next_batch(4):
            part[:] = -1
    assert np.array_equal(first, kept)
    assert features.ravel().tolist() == list(range(12)) and labels.tolist() == list(range(6))
    assert (str(np.random.get_state()), str(rng.bit_generator.state)) == before


def test_a_batch_above_the_row_count_warns_once_with_both_numbers():
    data = numbered(56)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert [len(data.next_batch(n)[0]) for n in (56, 100, 100)] == [56, 100, 100]
    [warning] = caught
    assert "100" in str(warning.message) and "56" in str(warning.message)
    assert warning.filename == __file__


def test_lists_frames_pictures_and_nan_pass_through():
    frame = pd.DataFrame({"a": [1.0, np.nan], "b": [3, 4]}, index=[9, 5])
    x, y = DataSet(frame, pd.Series(["p", "q"], index=[9, 5]), shuffle=False).next_batch(2)
    assert np.array_equal(x, [[1, 3], [np.nan, 4]], equal_nan=True) and y.tolist() == ["p", "q"]
    assert DataSet([[1, 2], [3, 4]], [0, 1], shuffle=False).next_batch(1)[0].tolist() == [[1, 2]]
    pictures = DataSet(np.full((3, 4, 4, 3), 255, np.uint8), [0, 1, 2])
    assert pictures.images is pictures.features
    x, _ = pictures.next_batch(2)
    assert (x.shape, x.dtype, x.max()) == ((2, 4, 4, 3), np.uint8, 255)


@pytest.mark.parametrize("columns", [slice(None), slice(0, -1)], ids=["whole", "column slice"])
def test_a_memory_map_is_never_read_whole(tmp_path, columns):
    on_disk = np.lib.format.open_memmap(tmp_path / "x.npy", "w+", np.float32, (20_000, 500))
    on_disk[:, 0] = labels = np.arange(20_000)
    features = on_disk[:, columns]
    tracemalloc.start()
    batches = [
        DataSet(features, labels).next_batch(10),
        split(features, labels).train.next_batch(10),
        next(TrainingEpochs((features, labels), 10))[0],
    ]
    split(features, features).train.next_batch(10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < on_disk.nbytes / 10
    assert all(type(x) is np.ndarray and (x[:, 0] == y).all() for x, y in batches)


def test_with_features_starts_afresh_with_the_same_order():
    data = numbered(9, seed=3)
    first = data.next_batch(4)[1]
    x, y = data.with_features(-np.arange(9)).next_batch(4)
    assert np.array_equal(y, first) and np.array_equal(x, -first)


@pytest.mark.parametrize("size", [0, -1, 2.5, 2.0, True, "3", None])
def test_bad_batch_sizes(size):
    for use in (numbered(5).next_batch, lambda n: TrainingEpochs(range(5), n)):
        with pytest.raises(ValueError, match=f"whole number of at least 1, but it is {size!r}"):
            use(size)


@pytest.mark.parametrize("make", [DataSet, split])
@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        (np.ones((56, 3)), np.ones(55), "56 rows but labels has 55.*header"),
        (np.ones((3, 56)), np.ones(56), "3 rows but labels has 56.*on its side"),
        ([], [], "no rows"),
        ([[1, 2], [3, 4], [5]], [0, 1, 0], r"row 0 has shape \(2,\) but row 2 has shape \(1,\)"),
        (pd.Series([[1, 2], [3]]), [0, 1], r"row 1 has shape \(1,\)"),
        ([np.ones((2, 2)), np.ones((2, 3))], [0, 1], r"row 1 has shape \(2, 3\)"),
        ("data.csv", [0], "single str"),
        (np.ones((2, 2)), None, "labels must hold one row per example"),
    ],
)
def test_bad_arrays(make, features, labels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make(features, labels)
