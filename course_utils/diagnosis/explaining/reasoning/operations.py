"""A matrix product, a reshape or mixed types: errors that unrelated code raises just as well."""

import ast
from math import prod

from ..advice import contents as content_advice
from ..advice import shapes as advice
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash
from ..facts.objects import is_a, is_array
from ..facts.roles import is_layer_output, named_like_features, named_like_weights, words_in
from ..facts.scene import Scene
from ..facts.symptoms import FailedProduct, FailedReshape, Unconvertible, WrongDtype
from .contents import unconvertible
from .shapes import judge

_DTYPE_NAMES = {"float": "float32", "double": "float64", "half": "float16", "int": "int32"}


def failed_product(symptom: FailedProduct, scene: Scene) -> Diagnosis | None:
    written = [scene.call.owner, *scene.call.positional] if scene.call.positional else scene.named
    operands = [value for value in written if is_array(value.value)]
    rows, weights = operands[:2] if len(operands) > 1 else (Value(), Value())
    is_whole_story = scene.call.name in ("matmul", "dot") or not scene.went_through(
        "keras|polymorphic|session"
    )
    left = symptom.left or rows.shape
    right = symptom.right or (weights.shape if is_whole_story else None)
    if not left or not right or len(right) != 2 or "transpose_a=true" in scene.message:
        return None
    if (rows.shape, weights.shape) != (left, right):
        # The product was deep inside a graph: blame the data only if it has that width.
        passed = (value for value in scene.suspects if value.shape)
        rows = next((v for v in passed if (v.shape or ())[1:] == left[1:]), Value())
        if not rows.known and not scene.pasted:
            return None
        weights = Value()
    elif _is_weights(rows) or is_layer_output(rows, scene):
        return None
    elif not _is_weights(weights) and not named_like_features(rows.name):
        return None
    receiver = weights.called("the matrix of weights")
    return judge(Clash((None, right[0]), left, receiver, rows, weights=weights), scene)


def failed_reshape(symptom: FailedReshape, scene: Scene) -> Diagnosis | None:
    """The cause is a fixed batch if the rows fit the new shape, and only their number is off."""
    requested = symptom.requested_size or prod(size or 0 for size in symptom.requested)
    says_batch = bool(words_in(*scene.words) & {"batch", "bs"})
    names = [value.name for value in scene.suspects if len(value.shape or ()) > 1]
    if "cannot reshape array" in scene.message and not (says_batch or named_like_features(*names)):
        return None
    for code in [scene.call.code, *scene.calls_of("reshape")]:
        shape = _requested_shape(code.node, scene) if code else ()
        if code and shape and prod(shape) == requested:
            break
    else:
        code, written = None, symptom.requested or scene.call.argument(1, "shape").value
        shape = tuple(written) if _is_shape(written) else ()
    for value in scene.suspects:
        rows = value.rows if is_array(value.value) else None
        if not rows or symptom.size % rows or requested % (row := symptom.size // rows):
            continue
        if shape and shape[0] != requested // row:
            continue
        if row > 1 or says_batch:
            return advice.fixed_reshape(shape or (requested // row, row), rows, value, code)
    if shape and scene.model_call.owner.known and symptom.size % prod(shape[1:]) == 0:
        rows = symptom.size // prod(shape[1:])
        return advice.fixed_reshape(shape, rows, Value(), code) if rows < shape[0] else None
    return None


def wrong_dtype(symptom: WrongDtype, scene: Scene) -> Diagnosis | None:
    allowed = [_DTYPE_NAMES.get(name, name) for name in symptom.wanted.replace(",", " ").split()]
    wanted = next((name for name in ("float32", "int32") if name in allowed), allowed[0])
    given = _DTYPE_NAMES.get(symptom.given.lower(), symptom.given.lower())
    if {"string", "str"} & {wanted, given}:
        return unconvertible(Unconvertible(blames="non-numeric"), scene)
    if wanted == given or not all(
        n.startswith(("float", "int", "uint", "bool")) for n in (wanted, given)
    ):
        return None
    return content_advice.dtype_mismatch(wanted, given, len(allowed) > 1, scene)


def _is_weights(value: Value) -> bool:
    return is_a(value.value, "Variable") or named_like_weights(value.name)


def _is_shape(value: object) -> bool:
    return isinstance(value, list | tuple) and all(type(n) is int and n > 0 for n in value)


def _requested_shape(node: ast.AST, scene: Scene) -> tuple[int, ...]:
    sizes = scene.peek(ast.Tuple(advice.sizes_in(node)))
    return sizes if _is_shape(sizes) else ()
