"""Rows were counted, and there were too few, or two different numbers of them."""

import ast

from ..advice import contents as content_advice
from ..advice import counts as advice
from ..advice import shapes as shape_advice
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash, fits
from ..facts.objects import is_array, is_whole
from ..facts.roles import input_shape, is_empty_dataset, words_in
from ..facts.scene import Scene
from ..facts.symptoms import NothingDone, UnequalCounts

_BATCH_WORDS = {"batch", "batches", "step", "steps", "iterations", "iters", "bs"}


def unequal_counts(symptom: UnequalCounts, scene: Scene) -> Diagnosis | None:
    if "not compatible" in scene.message and not scene.went_through("from_tensor_slices"):
        return None
    if scene.pasted and len(symptom.counts) > 3 and len({*symptom.counts}) == 1:
        return content_advice.python_list([Value()], scene)
    counts = [*dict.fromkeys(symptom.counts + symptom.label_counts)]
    if len(counts) < 2:
        return None
    features, labels = (
        next((value for value in scene.suspects if value.rows == count), Value())
        for count in counts[:2]
    )
    wanted = input_shape(scene.model_call.owner.value)
    if wanted and features.shape and counts[1] == 1 and fits(wanted[1:], features.shape):
        receiver = scene.model_call.owner.called("the model")
        return shape_advice.missing_batch_axis(Clash(wanted, features.shape, receiver, features))
    return advice.row_count(counts[0], counts[1], features, labels, scene)


def nothing_done(symptom: NothingDone, scene: Scene) -> Diagnosis | None:
    if scene.pasted:
        from_predict = symptom.unset == "batch_outputs"
        return advice.no_rows(Value(), scene) if from_predict else None
    handed_over = scene.went_through(r"keras|sklearn")
    for value in scene.suspects:
        if is_empty_dataset(value.value):
            return advice.empty_dataset(value, scene)
        if handed_over and is_array(value.value) and value.rows == 0:
            return advice.no_rows(value, scene)
    for count in scene.variables:
        if is_whole(count.value) and count.value == 0 and _matters(count.name, symptom, scene):
            sizes = _rows_and_batch_size(count.name, scene)
            if sizes:
                return advice.zero_batches(count.name, *sizes, scene)
    return None


def _matters(count: str, symptom: NothingDone, scene: Scene) -> bool:
    """Whether this zero is the divisor, or ended a loop that the failing line relies on."""
    if count in scene.words:
        return not symptom.unset
    if not symptom.unset and "ZeroDivision" not in scene.message:
        return False
    loops = [code for code in scene.written(count) if isinstance(code.node, ast.For)]
    for loop in loops:
        header, *body = [
            {n.id for n in ast.walk(part) if isinstance(n, ast.Name)}
            for part in (loop.node.iter, loop.node)
        ]  # type: ignore[attr-defined]
        if count in header and body[0] & (
            {symptom.unset} if symptom.unset else _empty_lists(scene)
        ):
            return True
    return False


def _empty_lists(scene: Scene) -> set[str]:
    return {value.name for value in scene.suspects if value.rows == 0}


def _rows_and_batch_size(count: str, scene: Scene) -> tuple[int, int] | None:
    definition = scene.definition(count)
    for code in definition.walk() if definition else []:
        match code.node:
            case ast.BinOp(left, ast.Div() | ast.FloorDiv(), right):
                rows, size = scene.peek(left), scene.peek(right)
                about_batches = words_in(count, code.text) & _BATCH_WORDS or _counts_rows(
                    left, scene
                )
                if is_whole(rows) and is_whole(size) and rows < size and about_batches:
                    return rows, size
    if definition or not words_in(count) & _BATCH_WORDS:
        return None
    sizes = [v.value for v in scene.variables if words_in(v.name) == {"batch", "size"}]
    tables = [v.rows for v in scene.variables if is_array(v.value) and v.rows]
    if sizes and is_whole(sizes[0]) and tables and max(tables) < sizes[0]:
        return max(tables), sizes[0]
    return None


def _counts_rows(node: ast.AST, scene: Scene) -> bool:
    parts = [scene.peek(part) for part in ast.walk(node) if isinstance(part, ast.Name)]
    return any(is_array(part) and len(part.shape) > 1 for part in parts)
