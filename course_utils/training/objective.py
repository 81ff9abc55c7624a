"""What training lowers: the loss that suits the labels, and the baseline that it has to beat."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from course_utils.batching import DataSets
from course_utils.training.chunking import chunks
from course_utils.training.labels import Kind, LabelsDoNotFit, kind_of_labels
from course_utils.training.probe import Probe

DEFAULT_LOSS = {
    Kind.CLASS_NUMBERS: "categorical_crossentropy",
    Kind.ONE_HOT: "categorical_crossentropy",
    Kind.YES_OR_NO: "binary_crossentropy",
    Kind.AMOUNTS: "mean_squared_error",
}


class Objective:
    """Scores a batch of outputs against its labels. `loss` is as in `train`."""

    def __init__(self, data: DataSets, probe: Probe, loss: str | Callable | None) -> None:
        self.probe = probe
        self.label_shape = data.train.take(np.arange(1))[1].shape[1:]
        self.kind: Kind | None = None
        self.is_keras_loss = loss is None or _find(loss).__module__.startswith("keras.")
        try:
            self.kind = kind_of_labels(data, probe)
        except LabelsDoNotFit:
            if self.is_keras_loss:  # a loss of your own may read the outputs in its own way
                raise
        self.function = _find(loss or DEFAULT_LOSS[self.kind or Kind.AMOUNTS])

        inner = getattr(self.function, "fn", self.function)  # a Keras Loss wraps a function
        name = getattr(inner, "__name__", "loss").replace("<lambda>", "loss")
        self.is_cross_entropy = self.is_keras_loss and name.endswith("crossentropy")
        self.is_sparse = name.startswith("sparse_")
        self.name = name.removeprefix("mean_").replace("_", " ")
        self.is_binary = self.is_cross_entropy and name.startswith("binary_")
        if self.is_binary and self.kind is Kind.AMOUNTS:
            self.kind = Kind.YES_OR_NO
        self.has_classes = self.kind not in (Kind.AMOUNTS, None)
        self.options = {}
        if self.is_cross_entropy:
            self.name = "cross-entropy"
            from_logits = probe.ending == "linear"
            if isinstance(self.function, keras.losses.Loss):
                _check_from_logits(self.function.get_config()["from_logits"], probe)
            else:
                self.options = {"from_logits": from_logits}

    def targets(self, labels: tf.Tensor) -> tf.Tensor:
        """The labels in the outputs' own shape, so that (n,) never meets (n, 1)."""
        shape = self.probe.output_shape
        if self.kind is Kind.CLASS_NUMBERS:
            classes = tf.reshape(tf.cast(labels, tf.int32), (-1, *shape[:-1]))
            return tf.one_hot(classes, shape[-1], dtype=labels.dtype)
        return tf.reshape(labels, (-1, *shape))

    def loss(self, labels: tf.Tensor, outputs: tf.Tensor) -> tf.Tensor:
        """The mean loss of the batch."""
        if self.kind is Kind.CLASS_NUMBERS and (self.is_sparse or not self.is_keras_loss):
            labels = tf.reshape(labels, (-1, *self.probe.output_shape[:-1]))
        elif self.kind is Kind.ONE_HOT and self.is_sparse:
            labels = tf.argmax(self.targets(labels), axis=-1)
        elif self.kind is not None:
            labels = self.targets(labels)
        losses = self.function(labels, outputs, **self.options)
        return tf.cast(tf.reduce_mean(losses), self.probe.dtype)

    def accuracy(self, labels: tf.Tensor, outputs: tf.Tensor) -> tf.Tensor:
        """The share of the batch that is classified correctly; 0 where there are no classes."""
        if not self.has_classes:
            return tf.zeros((), self.probe.dtype)
        targets = self.targets(labels)
        if self.kind is Kind.YES_OR_NO:
            halfway = 0.5 if self.probe.ending == "sigmoid" else 0.0
            correct = tf.equal(outputs > halfway, targets > 0.5)
        else:
            correct = tf.equal(tf.argmax(outputs, axis=-1), tf.argmax(targets, axis=-1))
        return tf.reduce_mean(tf.cast(correct, self.probe.dtype))

    def baseline(self, data: DataSets) -> float | None:
        """The loss of answering every row with the training labels' mean, or class shares."""
        if not self.is_keras_loss:
            return None
        total = np.zeros(self.probe.output_shape)
        for _, labels in chunks(data.train):
            total += self.targets(labels.astype(self.probe.dtype)).numpy().sum(0, dtype=np.float64)
        answer = total / data.train.num_examples
        if self.is_cross_entropy:
            answer = answer.clip(1e-7, 1 - 1e-7)
            if self.probe.ending == "linear":  # outputs are logits
                answer = np.log(answer / (1 - answer) if self.is_binary else answer)

        part = data.validation if data.validation.num_examples else data.train
        summed = 0.0
        for _, labels in chunks(part):
            outputs = np.broadcast_to(answer, (len(labels), *answer.shape))
            batch = [tf.constant(array.astype(self.probe.dtype)) for array in (labels, outputs)]
            summed += float(self.loss(*batch)) * len(labels)
        return summed / part.num_examples


def _find(loss: Any) -> Callable:
    try:
        found = keras.losses.get(loss)
    except (TypeError, ValueError):
        raise ValueError(
            f"loss is {loss!r}, which Keras does not know. Use a name such as 'mse' or 'mae', "
            "a keras.losses object, or a function of (labels, outputs)."
        ) from None
    return found() if isinstance(found, type) else found


def _check_from_logits(from_logits: bool, probe: Probe) -> None:
    if from_logits != (probe.ending == "linear"):
        raise ValueError(
            f"The loss has from_logits={from_logits}, but the model's outputs are {probe.ending}. "
            f"Set from_logits={not from_logits}, or leave loss= out and train will choose."
        )
