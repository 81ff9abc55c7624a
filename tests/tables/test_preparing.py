"""`table.encode` and `standardize`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from course_utils import DataSet, DataSets, load_table, split, standardize

TEXT = """id,kind,Body Mass,shore,ringed,note
7,gull,3.5,Bay,True,first one
9,tern,1.5,Cliff,False,windy
4,gull,,Bay,False,late
5,tern,2.5,,True,far off
"""
ROW = {"Body Mass": 2.0, "shore": "Cliff", "ringed": True}


@pytest.fixture
def table(load):
    return load(TEXT, labels="kind")


@pytest.mark.parametrize(
    "rows",
    [
        ROW,
        [ROW],
        {"ringed": "TRUE", "body_mass": "2.000", "SHORE": " cliff", "kind": "?", "other": 1},
        {name: [value] for name, value in ROW.items()},
        pd.DataFrame([ROW], index=[5]),
        pd.Series(ROW),
        [2, "Cliff", 1],
        [(2, "Cliff", True)],
        np.array([[2, "Cliff", True]], dtype=object),
        ["gull", 2, "Cliff", True],
        [1, 2, "Cliff", True, "new"],
        [1, None, 2, "Cliff", True, "new"],
        pd.DataFrame([[2, "Cliff", True]]),
    ],
)
def test_encode_takes_a_row_in_any_form(table, rows):
    features = table.encode(rows)
    assert features.dtype == np.float32
    assert features.tolist() == [[2, 0, 1, 1]]


def test_encoding_the_file_again_gives_its_features(save):
    path = save(TEXT)
    table = load_table(path, labels="kind")
    for frame in (pd.read_csv(path), pd.read_csv(path).convert_dtypes()):
        assert_array_equal(table.encode(frame), table.features)
    assert table.encode(frame[:0]).shape == (0, 4)


def test_encode_follows_the_files_decimal_mark(load):
    table = load("a;b;y\n1,5;2,5;p\n3,5;4,5;q\n")
    assert table.encode(["1,250", 2.5]).tolist() == [[1.25, 2.5]]
    assert table.encode(["1.5", "7"]).tolist() == [[1.5, 7]]


@pytest.mark.parametrize("gap", [None, np.nan, pd.NA, "", "NA", "?"])
def test_encode_keeps_missing_values_missing(table, gap):
    assert np.isnan(table.encode([gap, gap, gap])).all()


def test_an_unseen_category_warns(table):
    with pytest.warns(UserWarning, match="'shore' was never 'Reef'.*Bay, Cliff") as caught:
        assert table.encode(ROW | {"shore": "Reef"}).tolist() == [[2, 0, 0, 1]]
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"Body Mass": 2, "ringed": True}, "has no 'shore'.*None for a missing"),
        ([2, "Bay"], "2 values, but a row needs 3: Body Mass, shore, ringed"),
        ([ROW, ROW | {"Body Mass": "heavy"}], "row 1, column 'Body Mass': 'heavy'"),
    ],
)
def test_encode_names_what_is_wrong(table, rows, message):
    with pytest.raises(ValueError, match=message):
        table.encode(rows)


def parts(train, other):
    return DataSets(*(DataSet(x, np.arange(len(x)), seed=0) for x in (train, other, other)))


def test_only_the_training_rows_decide():
    data = parts([[1.0], [np.nan], [3.0]], [[1000.0], [np.nan]])
    scaled, transformer = standardize(data)
    spread = np.std([1, 2, 3])
    assert_allclose(scaled.train.features, [[-1 / spread], [0], [1 / spread]], rtol=1e-6)
    assert_allclose(scaled.test.features, [[998 / spread], [0]], rtol=1e-6)
    assert_array_equal(transformer.transform(data.validation.features), scaled.validation.features)
    assert_array_equal(data.train.features, [[1], [np.nan], [3]])


def test_empty_and_constant_columns_stay_and_become_zero():
    features = np.full((1000, 3), [np.nan, 0.1, 2007.3], np.float32)
    features[::7] = np.nan
    scaled, _ = standardize(parts(features, features[:5]))
    assert_allclose(scaled.train.features, np.zeros((1000, 3)), atol=1e-6)


@pytest.mark.parametrize("shape", [(40,), (40, 3), (40, 4, 4), (40, 2, 2, 3)])
def test_any_rank_and_empty_parts(shape):
    features = np.random.default_rng(0).integers(0, 255, shape, np.uint8)
    scaled, transformer = standardize(split(features, np.arange(40) % 2, validation=0, test=10))
    assert scaled.train.features.shape == (30, *shape[1:])
    assert scaled.validation.features.shape == (0, *shape[1:])
    assert scaled.test.features.dtype == np.float32
    assert_allclose(scaled.train.features.std(axis=0), 1, rtol=1e-5)
    assert transformer.transform(features[:1]).shape == (1, *shape[1:])


def test_batches_come_in_the_same_order_as_before():
    data = split(np.arange(50.0)[:, None], np.arange(50), seed=3)
    scaled, transformer = standardize(data)
    for _ in range(6):
        (x, y), (scaled_x, scaled_y) = data.train.next_batch(16), scaled.train.next_batch(16)
        assert_array_equal(scaled_y, y)
        assert_array_equal(scaled_x, transformer.transform(x))


def test_standardize_names_what_is_wrong():
    with pytest.raises(TypeError, match="Split first"):
        standardize(np.ones((4, 2)))
    with pytest.raises(ValueError, match="Row 1, column 0 of the features is infinite"):
        standardize(parts([[1.0], [np.inf]], [[1.0]]))
    _, transformer = standardize(parts(np.eye(3), np.eye(3)))
    with pytest.raises(ValueError, match=r"row\[None\]"):
        transformer.transform(np.ones(3))
    with pytest.raises(ValueError, match="table.encode"):
        transformer.transform([["Bay", 1, 2]])


def test_encode_takes_a_numbered_frame_that_lacks_the_label(save):
    path = save("gull,3.5,1\ntern,1.5,7\ngull,2.5,4\n")
    rows = pd.read_csv(path, header=None).drop(columns=0)
    assert load_table(path, labels=0).encode(rows).tolist() == [[3.5, 1], [1.5, 7], [2.5, 4]]
