"""The labels met the model's outputs, and did not fit."""

import ast
import re
from collections.abc import Callable

from ..advice import counts as count_advice
from ..advice import labels as advice
from ..advice import shapes as shape_advice
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash, at_the_entrance, fits
from ..facts.contents import numbers_in
from ..facts.objects import Shape, is_a, is_array, is_whole, stored
from ..facts.roles import (
    holds_labels,
    input_shape,
    named_like_batch_size,
    named_like_labels,
    words_in,
)
from ..facts.scene import Scene
from ..facts.source import Code
from ..facts.symptoms import FailedArithmetic, FailedLoss, OutOfRange
from .shapes import judge

_IN_A_LOSS = r"compile_loss|compile_metrics|mean_squared_error|crossentropy|logistic_loss"


_LOSS_WORDS = {
    *("loss", "cost", "error", "mse", "square", "mean", "log", "accuracy", "equal", "step"),
    *("pred", "prediction", "predictions", "hat", "out", "output", "outputs", "logits", "model"),
}


def failed_loss(symptom: FailedLoss, scene: Scene) -> Diagnosis | None:
    labels, outputs = symptom.labels, symptom.outputs
    if not labels or not outputs:
        return None
    culprit = _labels_in(scene, lambda value: _is_source_of(symptom.labels, value, scene))
    # The fused operations flatten their labels before they measure them.
    if labels[0] == 1 and labels[1:] == outputs[:1] and "labels_size" in scene.message:
        labels = labels[1:]
    elif len(outputs) == 2 and labels == ((outputs[0] or 0) * (outputs[1] or 0),):
        labels = labels if culprit.shape == labels else outputs
    if not fits(labels[:1], outputs[:1]):
        if fixed := _made_for_a_full_batch(labels, outputs, scene):
            return fixed
        if scene.call.code is None and any(named_like_batch_size(v.name) for v in scene.named):
            return None  # it may be that after all, and only the source would show
        if scene.model_call.name in ("fit", "evaluate") and is_array(culprit.value):
            return None  # Keras has counted these rows already, so the model changed the count
        features = next((v for v in scene.suspects if v.rows == outputs[0]), Value())
        return count_advice.row_count(outputs[0], labels[0], features, culprit, scene)
    return advice.label_shape(labels, outputs, culprit, scene)


def failed_arithmetic(symptom: FailedArithmetic, scene: Scene) -> Diagnosis | None:
    left, right = symptom.left, symptom.right
    if "MatMul" in scene.message:
        return None
    if re.search(_IN_A_LOSS, scene.message) or scene.went_through(r"keras.*\.(losses|metrics)"):
        return failed_loss(FailedLoss(left, right), scene)
    if clash := at_the_entrance(scene):
        return judge(clash, scene)
    for value in scene.suspects:
        if value.shape in (left, right) and _is_labels(value, scene):
            outputs = right if value.shape == left else left
            return failed_loss(FailedLoss(value.shape, outputs), scene)
    return _made_for_a_full_batch(left, right, scene)


def out_of_range(symptom: OutOfRange, scene: Scene) -> Diagnosis | None:
    if "out of bounds" not in scene.message:
        culprit = _labels_in(scene, lambda value: symptom.label in numbers_in(value.value))
    elif scene.went_through("to_categorical"):
        culprit = scene.call.argument(0, "x")
    elif not (culprit := _labels_used_as_an_index(scene)).known:
        return None
    return advice.label_range(symptom.label, symptom.classes, culprit, scene)


def _labels_used_as_an_index(scene: Scene) -> Value:
    """In `np.eye(3)[labels]`, or in `one_hot[np.arange(n), labels] = 1`."""
    vectors = [v for v in scene.suspects if is_array(v.value) and len(v.shape or ()) == 1]
    if {"eye", "identity"} & {*scene.words} and "axis 0" in scene.message:
        return next(iter(vectors), Value())
    if {"arange", "range"} & {*scene.words} and "axis 1" in scene.message:
        return next((value for value in vectors if named_like_labels(value.name)), Value())
    return Value()


def _is_source_of(shape: Shape, value: Value, scene: Scene) -> bool:
    """Keras reports the shape of one batch, and every other route that of the whole array."""
    skipped = 1 if scene.model_call.owner.known else 0
    return value.shape is not None and value.shape[skipped:] == shape[skipped:]


def _is_labels(value: Value, scene: Scene) -> bool:
    """A bare `y` may be anything, so the line must also speak of a loss or of predictions."""
    if (role := holds_labels(value.key)) is not None:
        return role
    is_telling = value.name != "y" or words_in(*scene.words, scene.function) & _LOSS_WORDS
    return named_like_labels(value.name) and bool(is_telling) and not scene.model_call.owner.known


def _labels_in(scene: Scene, is_to_blame: Callable[[Value], bool]) -> Value:
    if scene.model_call.name in ("fit", "evaluate", "train_on_batch", "test_on_batch"):
        training = scene.model_call.argument(1, "y")
        validation = scene.model_call.parts(
            scene.model_call.keywords.get("validation_data", Value())
        )
        both = [training, *validation[1:2]]
        return next((labels for labels in both if is_to_blame(labels)), training)
    if re.search("entropy|losses|metrics", " ".join(scene.words), re.IGNORECASE) or is_a(
        scene.call.owner.value, "Loss", "Metric"
    ):
        by_keyword = (scene.call.keywords.get(word) for word in ("labels", "y_true"))
        if (labels := next(filter(None, by_keyword), scene.call.argument(0))).shape:
            return labels
    arrays = [value for value in scene.suspects if value.shape]
    likely = [v for v in arrays if holds_labels(v.key) or named_like_labels(v.name)]
    return next(iter(likely or filter(is_to_blame, arrays)), Value())


def _made_for_a_full_batch(left: Shape, right: Shape, scene: Scene) -> Diagnosis | None:
    """Such as noise of shape `[batch_size, 3]`, added to the short last batch."""
    if not left or not right or left[1:] != right[1:] or not left[0] or not right[0]:
        return None
    short, full = sorted([left, right], key=lambda shape: shape[0] or 0)
    declared = input_shape(scene.model_call.owner.value)
    if declared and declared[0] == full[0] and any(scene.keywords("stateful")):
        return shape_advice.stateful_batch(Clash(full, short), scene)
    makers = [scene.call.code, *(code for v in scene.named for code in scene.definitions(v.name))]
    makers += scene.calls_of("normal", "uniform") if _is_in_a_graph(scene) else []
    for code in (piece for maker in makers if maker for piece in maker.walk()):
        match code.node:
            case ast.List([first, *_]) | ast.Tuple([first, *_]):
                if _batch_size_in(size := code.at(first), scene) == full[0]:
                    batch = next((v for v in scene.suspects if v.shape == short), Value())
                    return shape_advice.made_for_a_full_batch(full, short, batch, size, scene)
    return None


def _batch_size_in(code: Code, scene: Scene) -> int | None:
    """The number behind `batch_size` or a model's `self.batch_size`. None for other code."""
    match code.node:
        case ast.Attribute(ast.Name("self"), name) if scene.model_call.owner.known:
            size = stored(scene.model_call.owner.value, name)
        case ast.Name(name) | ast.Attribute(_, name):
            size = scene.peek(code.node)
        case _:
            return None
    return size if named_like_batch_size(name) and is_whole(size) else None


def _is_in_a_graph(scene: Scene) -> bool:
    """There the failing line is out of sight. In a loss, labels may be too few instead."""
    has_counted_rows = is_array(scene.model_call.argument(1, "y").value)
    in_a_loss = re.search(f"{_IN_A_LOSS}|Entropy", scene.message)
    return "{{node" in scene.message and (has_counted_rows or not in_a_loss)
