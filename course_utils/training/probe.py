"""Try a model on one row, to learn what it takes and what it gives."""

import math
from dataclasses import dataclass

import keras
import numpy as np
import tensorflow as tf


@dataclass(frozen=True)
class Probe:
    """The shapes are those of one row. `ending` is "softmax", "sigmoid" or "linear"."""

    input_shape: tuple[int, ...]
    output_shape: tuple[int, ...]
    ending: str
    dtype: str


def probe(model: keras.Model, features: np.ndarray) -> Probe:
    """Look at `model` with a batch of `features`. This builds a model that is not built yet."""
    shape = features.shape[1:] or (1,)  # a plain list of numbers is one feature per row
    _check_input_shape(model, shape)
    spec = tf.TensorSpec((2, *shape))
    try:
        if not model.built:
            model(tf.zeros(spec.shape))
        forward = tf.function(lambda x: model(x, training=False), autograph=False)
        output = forward.get_concrete_function(spec).structured_outputs
    except (ValueError, tf.errors.InvalidArgumentError) as error:
        raise ValueError(
            f"The model cannot take rows of shape {shape}, which is what the features have. "
            "Make its first layer fit them. Keras's own message is above."
        ) from error
    if not isinstance(output, tf.Tensor):
        raise ValueError(
            f"The model returns a {type(output).__name__} of outputs, but train compares one "
            "array of outputs with one array of labels. Use model.fit for this model."
        )
    if not model.trainable_weights:
        raise ValueError("The model has 0 trainable weights. Add a layer, or unfreeze one.")
    dtype = "float64" if output.dtype == tf.float64 else "float32"
    return Probe(shape, tuple(output.shape[1:]), _ending(output), dtype)


def _ending(output: tf.Tensor) -> str:
    """Read from the graph's last operation, so that it does not matter how the model spells it."""
    while output.op.type in ("Identity", "Cast", "Reshape", "Squeeze"):
        output = output.op.inputs[0]
    return {"Softmax": "softmax", "Sigmoid": "sigmoid"}.get(output.op.type, "linear")


def _check_input_shape(model: keras.Model, shape: tuple[int, ...]) -> None:
    declared = getattr(model, "input_shape", None)
    if not isinstance(declared, tuple) or None in declared[1:]:
        return
    wanted = declared[1:]
    if shape in (wanted, (*wanted, 1)) or (*shape, 1) == wanted:  # Keras adds or drops a last 1
        return
    if math.prod(shape) == math.prod(wanted):
        fix = f"Reshape them before split: features = features.reshape{(-1, *wanted)}."
    elif len(shape) == len(wanted) == 1:
        raise ValueError(
            f"The model takes {wanted[0]} features per row, but the data has {shape[0]}. "
            f"Build it for that width: build_mlp({shape[0]}, ...)."
        )
    else:
        fix = f"Start the model with keras.Input({shape})."
    raise ValueError(
        f"The model takes rows of shape {wanted}, but the features have rows of {shape}. {fix}"
    )
