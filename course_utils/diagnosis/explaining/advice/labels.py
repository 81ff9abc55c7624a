"""Advice for labels that do not fit the model's outputs."""

import re

from ....wording import count
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash
from ..facts.contents import numbers_in
from ..facts.objects import Shape, is_a, is_list
from ..facts.scene import Scene
from ..facts.source import Fix
from .declarations import resize_last_layer
from .writing import aligned, rewrite, tell

_SPARSE = r"[Ss]parse|ndim - 1|rank - 1|up until the last|except for the last|same first dimension"
_MARKS = (-1, 255)


def fed_in_another_form(clash: Clash, scene: Scene) -> Diagnosis:
    return _convert(clash.wanted, clash.given, clash.culprit, clash.receiver, scene)


def label_shape(labels: Shape, outputs: Shape, culprit: Value, scene: Scene) -> Diagnosis | None:
    is_sparse = re.search(_SPARSE, scene.message) or scene.went_through("sparse")
    if culprit.shape and culprit.shape[1:] == labels[1:]:
        labels, outputs = culprit.shape, (culprit.rows, *outputs[1:])  # all rows, not one batch
    wanted = outputs[:-1] if is_sparse else outputs
    has_a_class_per_answer = (
        labels == outputs[:-1] and labels[-1] != outputs[-1] and "categorical" in scene.message
    )
    is_too_deep = len(outputs) > 2 and len(labels) < len(wanted) and not has_a_class_per_answer
    if is_too_deep and wanted[1:] != (1,) * len(wanted[1:]):
        what = (
            f"the model's outputs have shape {outputs}, so each row gets several answers, "
            f"but {culprit.called('the labels')} has shape {labels}."
        )
        advice = "give the model one answer per row: flatten before its last `Dense` layer."
        return tell(
            "label-shape", what, advice, Fix("keras.layers.Flatten(),"), aligned(wanted, labels)
        )
    return _convert(wanted, labels, culprit, "the loss", scene) if wanted != labels else None


def label_range(label: int, classes: int, culprit: Value, scene: Scene) -> Diagnosis:
    what = (
        f"{culprit.called('the data')} holds the label {label}, "
        f"but with {count(classes, 'output')} the labels must run from 0 to {classes - 1}."
    )
    seen = numbers_in(culprit.value)
    if classes == 1:
        advice = (
            "a single output needs the loss for two classes, or else give each class an output."
        )
        model = scene.model_call.owner.name or "model"
        fix = Fix(f'{model}.compile(optimizer="adam", loss="binary_crossentropy")')
    elif seen and min(seen) == 1 and max(seen) == classes:
        advice = "these labels count from 1. Count from 0."
        fix = rewrite(culprit, "np.array({}) - 1" if is_list(culprit.value) else "{} - 1", "labels")
    elif (
        label in _MARKS
        and seen - {label} <= {*range(classes)}
        and (label > 0 or len(seen) > classes)
    ):
        advice = (
            f"{label} often marks a missing label. Drop those rows, or have the loss skip them."
        )
        fix = Fix(f"keras.losses.SparseCategoricalCrossentropy(ignore_class={label})")
    elif label < 0 or seen and len(seen) <= classes and min(seen) != 0:
        advice = "number the classes from 0, in the same way for every part of the data."
        fix = rewrite(culprit, "np.unique({}, return_inverse=True)[1]", "labels")
    else:
        needed = int(max([label, *seen])) + 1
        advice = (
            f"give each class an output, {needed} or more. If the labels count from 1, subtract 1."
        )
        fix = resize_last_layer(classes, needed, scene)
        if "out of bounds" in scene.message:
            fix = Fix(f"keras.utils.to_categorical({culprit.name or 'labels'}, {needed})")
    return tell("label-range", what, advice, fix)


def _convert(wanted: Shape, given: Shape, culprit: Value, receiver: str, scene: Scene) -> Diagnosis:
    what = (
        f"{receiver} takes labels of shape {wanted}, but {culprit.called('the data')} has {given}."
    )
    width, given_width = (shape[-1] or 1 if len(shape) > 1 else 1 for shape in (wanted, given))
    dataset = scene.model_call.argument(0, "x")
    in_dataset = is_a(dataset.value, "DatasetV2")
    is_tensor = in_dataset or is_a(culprit.value, "Tensor") or scene.went_through("autograph")
    library = "tf" if is_tensor else "np"
    is_nested = len(wanted) > 2 and given == wanted[:-1]  # a class for each word or pixel
    if given[1:] == (*wanted[1:], width) and width > 1:
        advice = "the labels were made one-hot twice. Remove one of the two steps, or undo it."
        template = f"{library}.argmax({{}}, axis=-1)"
    elif width == given_width and not is_nested:
        advice = "these are the right numbers in another arrangement. Reshape them."
        template = f"{library}.reshape({{}}, {[-1, *wanted[1:]]})"
    elif (given_width == 1 or is_nested) and not _has_fractions(culprit):
        advice = (
            "turn each class number into a one-hot row (a 1 among zeros), or use the sparse form "
            "of the loss, which takes class numbers."
        )
        template = f"keras.utils.to_categorical({{}}, {width})"
        if is_tensor:
            classes = f"tf.reshape(tf.cast({{}}, tf.int32), {[-1, *wanted[1:-1]]})"
            template = f"tf.one_hot({classes}, {width})"
    elif len(wanted) < len(given):
        advice = "turn each one-hot row (a 1 among zeros) back into its class number."
        template = f"{library}.argmax({{}}, axis=-1)"
    else:
        advice = (
            f"give the model one output for each column of the labels: {given_width}, not {width}."
        )
        fix = resize_last_layer(width, given_width, scene)
        return tell("label-shape", what, advice, fix, aligned(wanted, given))
    fix = rewrite(culprit, template, "labels")
    if in_dataset:
        fix = rewrite(dataset, f"{{}}.map(lambda x, y: (x, {template.replace('{}', 'y')}))")
    return tell("label-shape", what, advice, fix, aligned(wanted, given))


def _has_fractions(labels: Value) -> bool:
    return any(number % 1 for number in numbers_in(labels.value))
