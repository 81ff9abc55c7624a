"""Keras's Adam with its defaults, as one TensorFlow operation per weight array.

It reaches the same weights as `keras.optimizers.Adam`, which spends a dozen operations on each.
"""

import keras
import tensorflow as tf

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-7


class Adam:
    """Keeps, for each weight, running means of its gradient and of its squared gradient."""

    def __init__(self, weights: list[keras.Variable], learning_rate: float) -> None:
        self.weights, self.learning_rate = weights, learning_rate
        self.means = [tf.Variable(tf.zeros(w.shape, w.dtype)) for w in weights]
        self.squares = [tf.Variable(tf.zeros(w.shape, w.dtype)) for w in weights]
        self.steps = tf.Variable(0, dtype=tf.int64)

    def apply(self, gradients: list[tf.Tensor | None]) -> None:
        """Move each weight one step. A weight with no gradient stays where it is."""
        steps = self.steps.assign_add(1)
        for weight, mean, square, gradient in zip(
            self.weights, self.means, self.squares, gradients, strict=True
        ):
            if gradient is None:
                continue
            tf.raw_ops.ResourceApplyAdam(
                var=weight.value.handle,
                m=mean.handle,
                v=square.handle,
                beta1_power=BETA_1 ** tf.cast(steps, weight.dtype),
                beta2_power=BETA_2 ** tf.cast(steps, weight.dtype),
                lr=self.learning_rate,
                beta1=BETA_1,
                beta2=BETA_2,
                epsilon=EPSILON,
                grad=tf.convert_to_tensor(gradient),  # an Embedding's gradient comes sparse
            )
            if weight.constraint is not None:
                weight.assign(weight.constraint(weight))
