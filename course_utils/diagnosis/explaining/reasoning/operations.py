"""A matrix product, or mixed types: errors that unrelated code raises just as well."""

from ..advice.dtypes import dtype_mismatch
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash, at_the_entrance
from ..facts.objects import is_a, is_array
from ..facts.roles import is_layer_output, named_like_features, named_like_weights
from ..facts.scene import Scene
from ..facts.symptoms import FailedProduct, Unconvertible, WrongDtype
from .contents import unconvertible
from .shapes import judge

_DTYPE_NAMES = {"float": "float32", "double": "float64", "half": "float16", "int": "int32"}


def failed_product(symptom: FailedProduct, scene: Scene) -> Diagnosis | None:
    if clash := at_the_entrance(scene):
        return judge(clash, scene)
    written = [scene.call.owner, *scene.call.positional] if scene.call.positional else scene.named
    operands = [value for value in written if is_array(value.value)]
    rows, weights = operands[:2] if len(operands) > 1 else (Value(), Value())
    is_whole_story = scene.call.name in ("matmul", "dot") or not scene.went_through(
        "keras|polymorphic|session"
    )
    left = symptom.left or rows.shape
    right = symptom.right or (weights.shape if is_whole_story else None)
    if left and len(left) == 1 and not right and "in user code" in scene.message:
        right = (left[0], None)  # the weights are out of sight, but a vector never fits
    if not left or not right or len(right) != 2 or "transpose_a=true" in scene.message:
        return None
    if (rows.shape, weights.shape) != (left, right):
        # The product was deep inside a graph: blame the data only if it has that width.
        passed = (value for value in scene.suspects if value.shape)
        rows = next(
            (v for v in passed if (v.shape or ())[-1:] == left[-1:] and not _is_weights(v)), Value()
        )
        if not rows.known and not scene.pasted:
            return None
        weights = Value()
    elif not _is_data_times_weights(rows, weights, scene):
        return None
    receiver = weights.called("the matrix of weights")
    return judge(Clash((None, right[0]), left, receiver, rows, weights=weights), scene)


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
    return dtype_mismatch(wanted, given, len(allowed) > 1, scene)


def _is_data_times_weights(rows: Value, weights: Value, scene: Scene) -> bool:
    if _is_weights(rows) or is_layer_output(rows, scene):
        return False
    return _is_weights(weights) or named_like_features(rows.name)


def _is_weights(value: Value) -> bool:
    return is_a(value.value, "Variable") or named_like_weights(value.name)
