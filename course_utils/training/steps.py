"""The fast part of `train`. Lesson 11 builds it, one measured change at a time."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf

from course_utils.training.objective import Objective


class Steps:
    """Runs all the batches of a chunk inside one graph, with the step compiled by XLA.

    Every method returns two sums over its rows: the loss, and the count of correct classes.
    """

    def __init__(
        self, model: keras.Model, objective: Objective, batch_size: int, learning_rate: float
    ) -> None:
        self.model, self.objective, self.batch_size = model, objective, batch_size
        self.optimizer = keras.optimizers.Adam(float(learning_rate))
        self.optimizer.build(model.trainable_weights)
        self.use_xla = True
        self._train_graph = self._graph_over_batches(self._train_step, self.use_xla)
        self._score_graph = self._graph_over_batches(self._score_step, use_xla=False)

    def train(self, features: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Take one step for each batch of these rows."""
        try:
            return self._train_graph(*self._as_floats(features, labels)).numpy()
        except (tf.errors.InvalidArgumentError, tf.errors.UnimplementedError):
            if not self.use_xla:
                raise
        # XLA cannot compile every layer. It says so before the first step, so nothing is lost.
        self.use_xla = False
        self._train_graph = self._graph_over_batches(self._train_step, self.use_xla)
        return self.train(features, labels)

    def score(self, features: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Judge the model on these rows, without changing it."""
        return self._score_graph(*self._as_floats(features, labels)).numpy()

    def _train_step(self, x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss, accuracy = self._judge(x, y, training=True)
        weights = self.model.trainable_weights
        self.optimizer.apply(tape.gradient(loss, weights), weights)
        return tf.stack([loss, accuracy])

    def _score_step(self, x: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        return tf.stack(self._judge(x, y, training=False))

    def _judge(self, x: tf.Tensor, y: tf.Tensor, training: bool) -> tuple[tf.Tensor, tf.Tensor]:
        outputs = tf.cast(self.model(x, training=training), y.dtype)
        loss = self.objective.loss(y, outputs)
        for penalty in self.model.losses:  # from regularizers
            loss += tf.cast(tf.reduce_sum(penalty), loss.dtype)
        return loss, self.objective.accuracy(y, outputs)

    def _graph_over_batches(self, step: Callable, use_xla: bool) -> Callable:
        step = tf.function(step, jit_compile=use_xla)
        size = self.batch_size

        def run(features: tf.Tensor, labels: tf.Tensor) -> tf.Tensor:
            totals = tf.zeros(2, tf.float64)
            for start in tf.range(0, tf.shape(features)[0], size):
                x, y = features[start : start + size], labels[start : start + size]
                totals += tf.cast(step(x, y), tf.float64) * tf.cast(tf.shape(x)[0], tf.float64)
            return totals

        model = self.objective.model
        signature = [
            tf.TensorSpec((None, *model.input_shape), model.dtype),
            tf.TensorSpec((None, *self.objective.label_shape), model.dtype),
        ]
        return tf.function(run, input_signature=signature)

    def _as_floats(self, features: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        model = self.objective.model
        return (
            np.asarray(features, model.dtype).reshape(-1, *model.input_shape),
            np.asarray(labels, model.dtype),
        )
