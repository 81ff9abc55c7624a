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
        # A sparse gradient, such as an Embedding's, is written out in full.
        gradients = [None if g is None else tf.convert_to_tensor(g) for g in gradients]
        wait = _zero_after(next((g for g in gradients if g is not None), tf.zeros(1)))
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
                lr=self.learning_rate + tf.cast(wait, weight.dtype),
                beta1=BETA_1,
                beta2=BETA_2,
                epsilon=EPSILON,
                grad=gradient,
            )
            if weight.constraint is not None:
                weight.assign(weight.constraint(weight))


def _zero_after(gradient: tf.Tensor) -> tf.Tensor:
    """A zero that makes whatever it is added to wait for `gradient`.

    The first layer's gradient is finished last. Once it is there, nothing needs the old weights,
    so XLA can update them in place. Otherwise it copies them in every step.
    """
    return 0 * tf.reduce_sum(tf.reshape(gradient, [-1])[:1])
