"""A reshape failed. Was the number of rows off, or the size of each row, or is it no batch?"""

import ast
from math import prod
from typing import Any

from ..advice import shapes as advice
from ..advice.widths import reshape_of_other_rows
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.libraries.keras import input_shape
from ..facts.objects import Shape, is_array, is_list, is_whole, stored
from ..facts.roles import batch_sizes, named_like_batch_size, named_like_features, words_in
from ..facts.scene import Scene
from ..facts.source import Code, sizes_in
from ..facts.symptoms import FailedReshape


def failed_reshape(symptom: FailedReshape, scene: Scene) -> Diagnosis | None:
    says_batch = bool(words_in(*scene.words) & {"batch", "bs"})
    tables = [value.name for value in scene.suspects if len(value.shape or ()) > 1]
    rows_taken = [shape[1:] for v in scene.variables if (shape := input_shape(v.value))]
    is_for_a_model = symptom.requested[1:] in rows_taken
    if symptom.is_general and not (says_batch or named_like_features(*tables) or is_for_a_model):
        return None
    requested = symptom.requested_size or abs(prod(size or 1 for size in symptom.requested))
    if scene.pasted and symptom.is_open:
        return reshape_of_other_rows((-1, requested), Value(), scene)
    code, shape = _find_the_reshape(requested, symptom, scene)
    whole = (v for v in scene.suspects if is_array(v.value) and v.rows and _is_all_of(v, symptom))
    batch = next(whole, Value())
    entering = scene.model_call.argument(0, "x", "inputs")
    if shape[:1] in ((-1,), (batch.rows,)) and entering.shape not in (None, batch.shape):
        return None  # these rows came out of a layer, so the data is not to blame
    if -1 in shape:
        return _with_one_open_size(shape, batch, code if says_batch else None, scene)
    if (
        scene.habits.is_hand_written
        and shape[0] != batch.rows
        and (scene.pasted or shape[0] in batch_sizes(scene))
    ):
        rows, rest = divmod(symptom.size, prod(shape[1:]))
        if not rest and rows < shape[0]:
            return advice.fixed_reshape(shape, rows, batch, code, scene)
    if is_for_a_model and shape[0] == 1 and batch.known:
        return reshape_of_other_rows(shape, batch, scene)
    row = symptom.size // batch.rows if batch.rows else prod(shape[1:])
    if not row or symptom.size % row or requested % row or row == 1 and not says_batch:
        return None
    if shape and shape[0] != requested // row:
        is_right_count = batch.rows == shape[0] and len(batch.shape or ()) > 1
        return reshape_of_other_rows(shape, batch, scene) if is_right_count else None
    # Inside a graph the batch itself is out of sight; a short last one is the usual story.
    if batch.known or scene.shows("graph") and symptom.size < requested:
        return advice.fixed_reshape(
            shape or (requested // row, row), symptom.size // row, batch, code, scene
        )
    return None


def _with_one_open_size(
    shape: tuple[int, ...], batch: Value, code: Code | None, scene: Scene
) -> Diagnosis | None:
    if scene.pasted and scene.habits.is_hand_written and shape[0] == -1:
        return reshape_of_other_rows(shape, batch, scene)
    if not batch.shape or len(batch.shape) < 2:
        return None
    if shape[0] == -1:
        row = prod(size or 0 for size in batch.shape[1:])
        if len(shape) == 2 and row and shape[1] / row in batch_sizes(scene):
            return advice.batch_in_one_row(shape[1], batch, shape[1] // row, scene)
        if len(shape) == 2 and row and shape[1] % row == 0 and scene.call.code is None:
            return None  # it may be that after all, and only the source would show
        return reshape_of_other_rows(shape, batch, scene)
    if code and shape[0] != batch.rows:
        size = code.at(sizes_in(code.node)[0])
        full = (shape[0], *batch.shape[1:])
        return advice.made_for_a_full_batch(full, batch.shape, batch, size, scene)
    return None


def reshape_that_changed_the_rows(scene: Scene) -> Shape | None:
    """A reshape to `(-1, width)` makes more or fewer rows, in silence, if the width is wrong."""
    shapes = (_sizes_of(code, scene) for code in scene.calls_of("view", "reshape"))
    return next((s for s in shapes if len(s) > 1 and all(map(is_whole, s)) and s[0] == -1), None)


def _sizes_of(code: Code, scene: Scene) -> Any:
    return scene.peek(ast.Tuple(sizes_in(code.node)))


def _is_all_of(value: Value, symptom: FailedReshape) -> bool:
    return prod(size or 0 for size in value.shape or ()) == symptom.size


def _find_the_reshape(
    requested: int, symptom: FailedReshape, scene: Scene
) -> tuple[Code | None, tuple[int, ...]]:
    """The student's reshape whose sizes multiply to the requested number, and those sizes."""
    written = filter(None, [scene.call.code, *scene.calls_of("reshape", "view")])
    candidates: list[tuple[Code | None, Any]] = [
        *((code, _sizes_of(code, scene)) for code in written),
        (None, scene.call.argument(1, "shape").value),
        (None, symptom.requested),
    ]
    for code, sizes in candidates:
        is_shape = is_list(sizes) and sizes and all(type(size) is int for size in sizes)
        if is_shape and abs(prod(sizes)) == requested:
            return code, tuple(sizes)
    return None, ()


def made_for_a_full_batch(left: Shape, right: Shape, scene: Scene) -> Diagnosis | None:
    """Such as noise of shape `[batch_size, 3]`, added to the short last batch."""
    if not left or not right or left[1:] != right[1:] or not left[0] or not right[0]:
        return None
    short, full = sorted([left, right], key=lambda shape: shape[0] or 0)
    declared = input_shape(scene.model_call.owner.value)
    if declared and declared[0] == full[0] and any(scene.keywords("stateful")):
        return advice.stateful_batch(full[0], short[0], scene)
    makers = [scene.call.code, *(code for v in scene.named for code in scene.definitions(v.name))]
    makers += scene.calls_of("normal", "uniform") if _is_in_a_graph(scene) else []
    for code in (piece for maker in makers if maker for piece in maker.walk()):
        match code.node:
            case (
                ast.List([first, *_])
                | ast.Tuple([first, *_])
                | ast.Call(ast.Attribute(_, "ones" | "zeros" | "randn" | "rand"), [first, *_])
            ):
                if _batch_size_in(size := code.at(first), scene) == full[0]:
                    batch = next((v for v in scene.suspects if v.shape == short), Value())
                    return advice.made_for_a_full_batch(full, short, batch, size, scene)
    # In a graph, the loss may notice the short batch before the reshape does.
    for code in scene.calls_of("reshape") if _is_in_a_graph(scene) else ():
        sizes = _sizes_of(code, scene)
        is_fixed = sizes and all(map(is_whole, sizes)) and -1 not in sizes
        if is_fixed and sizes[0] == full[0] == scene.model_call.argument(2, "batch_size").value:
            return advice.fixed_reshape(sizes, short[0] or 0, Value(), code, scene)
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
    in_a_loss = scene.shows("loss") or scene.shows("fused loss")
    return scene.shows("graph") and (has_counted_rows or not in_a_loss)
