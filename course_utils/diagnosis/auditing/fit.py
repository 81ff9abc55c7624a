"""Findings about how the model's outputs fit the labels and the loss."""

import numpy as np

from course_utils.diagnosis.auditing.findings import Finding
from course_utils.diagnosis.auditing.models import Head
from course_utils.diagnosis.auditing.reading import Columns, is_one_hot
from course_utils.wording import counted

REACH = {"softmax": (0, 1), "sigmoid": (0, 1), "tanh": (-1, 1), "relu": (0, np.inf)}
RENUMBER = "names, labels = np.unique(labels, return_inverse=True)"


def label_range(labels: Columns, head: Head) -> Finding | None:
    if head.outputs is None or (head.compiled and head.loss is None):
        return None
    yes_or_no = head.outputs == 1 and head.loss != "sparse"
    is_probability = head.loss == "binary" if head.loss else head.ending == "sigmoid"
    if yes_or_no and not is_probability and not is_one_hot(labels):
        return None  # one output that predicts an amount
    outputs = f"the model has {counted(head.outputs, 'output')}"
    if is_one_hot(labels):
        if labels.width == head.outputs:
            return None
        evidence = f"The one-hot labels have {labels.width} columns, but {outputs}."
        fix = f"Give the model {labels.width} outputs."
    else:
        values = np.unique(labels.values[np.isfinite(labels.values)]).astype(float)
        room = 2 if yes_or_no else head.outputs
        if labels.width > 1 or not len(values) or (values[0] >= 0 and values[-1] <= room - 1):
            return None
        if (values % 1).any() and head.loss not in ("sparse", "binary"):
            return None  # amounts, not classes
        found = f"run from {values[0]:g} to {values[-1]:g}"
        found = f"name {len(values)} classes" if labels.words else found
        classes = (
            "class 0" if room == 1 else f"the classes 0 {'and' if room == 2 else 'to'} {room - 1}"
        )
        evidence = f"The labels {found}, but {outputs}, for {classes}."
        fix = _range_fix(values, room)
    return Finding(
        "label-range",
        evidence,
        "A class with no output of its own cannot be learned. Depending on the loss and the "
        "device, training raises an error, or goes on with a loss that is NaN or means nothing.",
        fix,
    )


def _range_fix(values: np.ndarray, room: int) -> str:
    if (values % 1).any():
        return 'These labels are amounts, not classes: use 1 linear output and loss="mse".'
    if values[0] == 1 and values[-1] == room:
        return "Count the classes from 0: labels = labels - 1."
    if len(values) <= room:
        return f"Number the classes from 0: {RENUMBER}."
    widen = f"Give the model {len(values)} outputs, one per class"
    if values[0] == 0 and values[-1] == len(values) - 1:
        return f"{widen}."
    return f"{widen}, and number the classes from 0: {RENUMBER}."


def loss_activation(labels: Columns, head: Head) -> Finding | None:
    if head.ending == "softmax" and head.outputs == 1:
        problem: tuple[str, str, str] | None = (
            "The model ends in a softmax over 1 output.",
            "A softmax makes its outputs add up to 1, so this one is always 1.0, whatever the row.",
            'For two classes, use 1 sigmoid output with loss="binary_crossentropy", or 2 outputs. '
            "To predict an amount, remove the softmax.",
        )
    elif head.ending is None or head.loss is None:
        problem = None
    elif head.loss == "distance":
        problem = _out_of_reach(labels, head)
    else:
        problem = _against_cross_entropy(labels, head)
    return Finding("loss-activation", *problem) if problem else None


def _ends_in(head: Head) -> str:
    outputs = counted(head.outputs, f"{head.ending} output") if head.outputs else head.ending
    return f"The model ends in {outputs}"


def _against_cross_entropy(labels: Columns, head: Head) -> tuple[str, str, str] | None:
    wanted = "sigmoid" if head.loss == "binary" else "softmax"
    pair = f"{_ends_in(head)}, but its loss, {head.loss_name},"
    if head.loss == "categorical" and head.outputs == 1:
        return (
            f"{pair} needs one output per class.",
            "With one output to choose from, the loss is always 0 and nothing is learned.",
            'Use loss="binary_crossentropy" with a sigmoid, or one output per class.',
        )
    if head.from_logits:
        if head.ending == "linear":
            return None
        return (
            f"{pair} has from_logits=True and so expects raw scores.",
            f"The loss applies a {wanted} of its own. Unless Keras notices and undoes the "
            f"model's {head.ending}, the loss stays high and learning is slow.",
            f"Remove the {head.ending}, or end in a {wanted} and leave from_logits out.",
        )
    two_sided = head.ending == "softmax" and head.outputs == 2 and is_one_hot(labels)
    if head.ending == wanted or two_sided:
        return None
    if head.ending == "linear":
        return (
            f"{pair} expects probabilities.",
            "Keras clips the raw scores as if they were probabilities, so the loss means little "
            "and often stalls.",
            f"Pass a loss object with from_logits=True, or end the model in a {wanted}.",
        )
    return (
        f"{pair} expects a {wanted}.",
        "The outputs are not the probabilities that this loss scores, so the loss and the "
        "predictions mislead.",
        "With one class per row, use a softmax and a categorical cross-entropy. For yes-or-no "
        "labels, use a sigmoid and binary cross-entropy.",
    )


def _out_of_reach(labels: Columns, head: Head) -> tuple[str, str, str] | None:
    values = labels.values[np.isfinite(labels.values)]
    if head.ending not in REACH or not len(values) or labels.words:
        return None
    fix = f"To predict an amount, remove the {head.ending}. For classes, use a cross-entropy loss."
    (low, high), smallest, largest = REACH[head.ending], float(values.min()), float(values.max())
    if smallest < low - 1e-6 or largest > high + 1e-6:
        reach = "never fall below 0" if head.ending == "relu" else f"stay from {low} to {high}"
        return (
            f"{_ends_in(head)}, whose values {reach}, but its loss, {head.loss_name}, compares "
            f"them with labels from {smallest:g} to {largest:g}.",
            "The outputs can never reach the labels, so the loss stalls high.",
            fix,
        )
    if head.ending == "softmax" and labels.width == 1:
        return (
            f"{_ends_in(head)}, but its loss, {head.loss_name}, compares each with the same label.",
            "Every output is pulled toward the same number, so no class stands out.",
            fix,
        )
    return None
