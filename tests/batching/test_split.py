import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils import split


def parts(data):
    return [data.train, data.validation, data.test]


@given(st.lists(st.integers(0, 4), min_size=1, max_size=80), st.data())
def test_parts_are_disjoint_complete_and_of_the_size_asked_for(labels, draws):
    total = len(labels)
    validation = draws.draw(st.integers(0, total - 1))
    test = draws.draw(st.integers(0, total - 1 - validation))
    data = split(np.arange(total), labels, validation, test, seed=draws.draw(st.integers(0, 99)))
    assert [p.num_examples for p in parts(data)] == [total - validation - test, validation, test]
    assert sorted(np.concatenate([p.features for p in parts(data)])) == list(range(total))
    assert all(np.array_equal(np.array(labels)[p.features], p.labels) for p in parts(data))


@pytest.mark.parametrize(
    "written",
    [
        lambda y: y,
        lambda y: y.astype(float),
        lambda y: y[:, None],
        lambda y: np.eye(3)[y],
        lambda y: np.array(["a", "b", "c"], dtype=object)[y],
    ],
)
def test_classes_are_shared_out_fairly(written):
    classes = np.repeat([0, 1, 2], [140, 40, 20])
    for seed in range(5):
        data = split(classes, written(classes), validation=0.1, test=0.2, seed=seed)
        counts = [np.bincount(part.features).tolist() for part in parts(data)]
        assert counts == [[98, 28, 14], [14, 4, 2], [28, 8, 4]]
        assert (np.diff(data.train.features) < 0).sum() > 10  # not left grouped by class


def test_the_seed_fixes_the_parts_and_their_batches():
    def served(seed):
        return split(np.arange(50), np.linspace(0, 1, 50), seed=seed).train.next_batch(30)[0]

    assert np.array_equal(served(1), served(1))
    assert set(served(1)) != set(served(2))


def test_a_share_of_zero_is_an_empty_part_and_a_tiny_share_is_not():
    data = split(np.ones((10, 3)), [np.nan] * 10, validation=0.01, test=0)
    assert data.validation.num_examples == 1 and np.isnan(data.train.labels).all()
    assert (data.test.features.shape, data.test.epochs_completed) == ((0, 3), 0)
    with pytest.raises(ValueError, match="no rows"):
        data.test.next_batch(1)


@pytest.mark.parametrize(
    ("validation", "test", "message"),
    [(0.5, 0.5, "5 and 5 of the 10 rows"), (15, 0, "none for training")]
    + [(bad, 0, f"validation is {bad}") for bad in (-1, 1.0, 2.5, np.nan, None, True)],
)
def test_bad_shares(validation, test, message):
    with pytest.raises(ValueError, match=message):
        split(np.arange(10), np.arange(10), validation, test)
