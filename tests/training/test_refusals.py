"""Bad input is refused before any step, with the student's numbers and the fix."""

import keras
import numpy as np
import pandas as pd
import pytest

from course_utils import DataSet, DataSets, build_mlp, split, train

X = np.random.default_rng(0).normal(size=(30, 4))
Y = np.arange(30) % 3


def unshuffled(features, labels):
    return DataSets(*[DataSet(features, labels) for _ in range(3)])


def changed(array, where, value, dtype=float):
    array = array.astype(dtype)
    array[where] = value
    return array


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        (changed(X, (7, 2), np.nan), Y, "features has NaN.*row 7, column 2.*standardize"),
        (changed(X, (7, 2), None, object), Y, "features has NaN.*row 7, column 2"),
        (changed(X, (7, 2), pd.NA, object), Y, "features has NaN.*row 7, column 2"),
        (changed(X, (7, 2), -np.inf), Y, "-inf in row 7, column 2"),
        (changed(X, (7, 2), np.inf, "float16"), Y, "inf in row 7, column 2"),
        (changed(X, (7, 2), 1e300), Y, r"1e\+300 in row 7"),
        (changed(X, (7, 2), "red", object), Y, r"text \('red'\) in row 7, column 2.*load_table"),
        (changed(X, (7, 2), "red", str), Y, r"text \('red'\) in row 7, column 2"),
        (X, changed(Y, 5, np.nan), "labels has NaN.* in row 5,"),
        (X, np.array(["a", "b", "c"])[Y], r"labels has text \('a'\).*np\.unique"),
        (X, Y + 1, "from 1 to 3.*3 outputs.*0 to 2.*labels - 1"),
        (X, Y - 1, r"from -1 to 1.*np\.unique"),
        (X, Y * 2, "from 0 to 4.*5 outputs"),
        (X, Y + 0.5, r"3 outputs.*0\.5.*1 output"),
        (X, np.eye(5)[Y], r"5 numbers per row.*3 numbers.*hidden, 5\)"),
        (X[:, :3], Y, r"takes 4 features.*has 3.*build_mlp\(3"),
        (X.reshape(30, 2, 2), Y, r"\(4,\).*\(2, 2\).*reshape\(-1, 4\)"),
    ],
)
def test_bad_values(features, labels, message):
    model = build_mlp(4, [], 3)
    before = model.get_weights()[0]
    with pytest.raises(ValueError, match=message):
        train(model, unshuffled(features, labels))
    np.testing.assert_array_equal(model.get_weights()[0], before)


def test_validation_rows_are_checked_too():
    good = DataSet(X, Y)
    with pytest.raises(ValueError, match=r"data\.validation\.features has NaN"):
        train(build_mlp(4, [], 3), DataSets(good, DataSet(X * np.nan, Y), good))
    with pytest.raises(ValueError, match="from 0 to 3"):
        train(build_mlp(4, [], 3), DataSets(good, DataSet(X, Y + 1), good))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"batch_size": 0}, "batch_size.*0"),
        ({"batch_size": -1}, "batch_size.*-1"),
        ({"batch_size": 2.5}, r"batch_size.*2\.5"),
        ({"epochs": 0}, "epochs.*0"),
        ({"learning_rate": -0.1}, r"learning_rate is -0\.1"),
        ({"learning_rate": "0.1"}, r"learning_rate is '0\.1'"),
        ({"loss": "squared"}, "loss is 'squared'.*'mse'"),
        ({"loss": keras.losses.SparseCategoricalCrossentropy()}, "Set from_logits=True"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        train(build_mlp(4, [], 3), split(X, Y), **options)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (X, r"ndarray of shape \(30, 4\).*split\(features, labels\)"),
        ((X, Y), r"tuple.*split\(features, labels\)"),
        (DataSet(X, Y), r"30 rows.*not data\.train"),
    ],
)
def test_data_that_is_not_data_sets(data, message):
    with pytest.raises(TypeError, match=message):
        train(build_mlp(4, [], 3), data)


def test_arguments_in_the_wrong_order():
    with pytest.raises(TypeError, match=r"Keras model.*DataSets.*train\(model, data\)"):
        train(split(X, Y), build_mlp(4, [], 3))


@pytest.mark.parametrize(
    ("ending", "message"), [("sigmoid", "from 0 to 2.*sigmoid"), ("softmax", "always 1.0")]
)
@pytest.mark.filterwarnings("ignore:You are using a softmax")
def test_endings_that_cannot_reach_the_labels(ending, message):
    with pytest.raises(ValueError, match=message):
        train(keras.Sequential([keras.layers.Dense(1, ending)]), split(X, Y))
