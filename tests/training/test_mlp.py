import random

import numpy as np
import pytest

from course_utils import build_mlp


def test_layers_are_relu_then_linear_and_take_any_number_of_rows():
    model = build_mlp(5, [7, 6], 3)
    assert [w.shape for w in model.get_weights()[::2]] == [(5, 7), (7, 6), (6, 3)]
    assert [layer.activation.__name__ for layer in model.layers] == ["relu", "relu", "linear"]
    assert [model(np.ones((n, 5))).shape for n in (1, 9)] == [(1, 3), (9, 3)]


def test_no_hidden_layers_is_a_linear_model():
    assert build_mlp(5, [], 1).count_params() == 6


def test_the_seed_alone_decides_the_weights():
    first, again, other = (build_mlp(4, [4], 4, seed=seed).get_weights() for seed in (0, 0, 1))
    np.testing.assert_array_equal(first[0], again[0])
    assert not np.array_equal(first[0], other[0])
    assert not np.array_equal(first[0], first[2]), "two layers of one shape must differ"


def test_global_random_state_is_untouched():
    before = random.getstate(), np.random.get_state()[1].tolist(), np.random.get_state()[2]
    build_mlp(4, [4], 2)
    assert before == (
        random.getstate(),
        np.random.get_state()[1].tolist(),
        np.random.get_state()[2],
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((4, 64, 2), r"hidden is 64.*\[64\]"),
        ((4, [8, 0], 2), "hidden.*0"),
        ((2.5, [8], 2), r"n_inputs.*2\.5"),
        ((4, [8], -1), "n_outputs.*-1"),
    ],
)
def test_bad_sizes_are_named(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build_mlp(*arguments)
