"""The course's one network: a multilayer perceptron (MLP)."""

from collections.abc import Iterable

import keras
import numpy as np

from course_utils.batching.checks import whole_number


def build_mlp(
    n_inputs: int, hidden: Iterable[int], n_outputs: int, *, seed: int | None = 0
) -> keras.Model:
    """A ReLU layer for each width in `hidden`, then `n_outputs` linear outputs.

    For classes, give it one output per class: the largest output is the predicted class.
    The same seed gives the same starting weights.
    """
    if isinstance(hidden, str) or not isinstance(hidden, Iterable):
        raise TypeError(
            f"hidden is {hidden!r}, but it must be a list with one width per hidden layer, "
            "such as [64] or [256, 256]."
        )
    rng = np.random.default_rng(seed)

    def dense(width: int, activation: str | None) -> keras.layers.Dense:
        start = keras.initializers.GlorotUniform(seed=int(rng.integers(2**31 - 1)))
        return keras.layers.Dense(width, activation, kernel_initializer=start)

    layers = [keras.Input((whole_number("n_inputs", n_inputs),))]
    layers += [dense(whole_number("each width in hidden", width), "relu") for width in hidden]
    layers += [dense(whole_number("n_outputs", n_outputs), None)]
    return keras.Sequential(layers)
