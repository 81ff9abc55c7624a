"""A reshape failed. Was the number of rows off, or the size of each row, or is it no batch?"""

import ast
from math import prod
from typing import Any

from ..advice import shapes as advice
from ..advice.widths import reshape_of_other_rows
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.objects import is_array, is_list
from ..facts.roles import named_like_features, words_in
from ..facts.scene import Scene
from ..facts.source import Code, sizes_in
from ..facts.symptoms import FailedReshape


def failed_reshape(symptom: FailedReshape, scene: Scene) -> Diagnosis | None:
    says_batch = bool(words_in(*scene.words) & {"batch", "bs"})
    tables = [value.name for value in scene.suspects if len(value.shape or ()) > 1]
    if "cannot reshape array" in scene.message and not (says_batch or named_like_features(*tables)):
        return None
    requested = symptom.requested_size or prod(size or 1 for size in symptom.requested)
    code, shape = _find_the_reshape(requested, symptom, scene)
    whole = (v for v in scene.suspects if is_array(v.value) and v.rows and _is_all_of(v, symptom))
    batch = next(whole, Value())
    entering = scene.model_call.argument(0, "x", "inputs")
    if shape[:1] in ((-1,), (batch.rows,)) and entering.shape not in (None, batch.shape):
        return None  # these rows came out of a layer, so the data is not to blame
    if -1 in shape:
        return _with_one_open_size(shape, batch, code if says_batch else None, scene)
    row = symptom.size // batch.rows if batch.rows else prod(shape[1:])
    if not row or symptom.size % row or requested % row or row == 1 and not says_batch:
        return None
    if shape and shape[0] != requested // row:
        is_right_count = batch.rows == shape[0] and len(batch.shape or ()) > 1
        return reshape_of_other_rows(shape, batch) if is_right_count else None
    # Inside a graph the batch itself is out of sight; a short last one is the usual story.
    if batch.known or "{{node" in scene.message and symptom.size < requested:
        return advice.fixed_reshape(
            shape or (requested // row, row), symptom.size // row, batch, code
        )
    return None


def _with_one_open_size(
    shape: tuple[int, ...], batch: Value, code: Code | None, scene: Scene
) -> Diagnosis | None:
    if not batch.shape or len(batch.shape) < 2:
        return None
    if shape[0] == -1:
        return reshape_of_other_rows(shape, batch)
    if code and shape[0] != batch.rows:
        size = code.at(sizes_in(code.node)[0])
        full = (shape[0], *batch.shape[1:])
        return advice.made_for_a_full_batch(full, batch.shape, batch, size, scene)
    return None


def _is_all_of(value: Value, symptom: FailedReshape) -> bool:
    return prod(size or 0 for size in value.shape or ()) == symptom.size


def _find_the_reshape(
    requested: int, symptom: FailedReshape, scene: Scene
) -> tuple[Code | None, tuple[int, ...]]:
    """The student's reshape whose sizes multiply to the requested number, and those sizes."""
    written = filter(None, [scene.call.code, *scene.calls_of("reshape")])
    candidates: list[tuple[Code | None, Any]] = [
        *((code, scene.peek(ast.Tuple(sizes_in(code.node)))) for code in written),
        (None, scene.call.argument(1, "shape").value),
        (None, symptom.requested),
    ]
    for code, sizes in candidates:
        is_shape = is_list(sizes) and sizes and all(type(size) is int for size in sizes)
        if is_shape and abs(prod(sizes)) == requested:
            return code, tuple(sizes)
    return None, ()
