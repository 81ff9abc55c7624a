"""Advice for two types of number that met."""

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.objects import dtype_of, is_a
from ..facts.scene import Scene
from .writing import rewrite_all, tell


def dtype_mismatch(wanted: str, given: str, is_demand: bool, scene: Scene) -> Diagnosis:
    """`is_demand`: the operation itself asks for the type, and not its other operand."""
    passed = [*scene.call.arguments(), *scene.call.listed()]
    typed = {dtype_of(value.value): value for value in [*scene.suspects, *passed][::-1]}
    if not is_demand and _is_better_turned_round(wanted, given, typed, scene):
        wanted, given = given, wanted
    passed = [value for value in passed if dtype_of(value.value) == given and value.code]
    culprits = (passed[:1] if is_demand else passed) or [typed.get(given) or _unseen_operand(scene)]
    names = " and ".join(culprit.called("one value") for culprit in culprits)
    what = (
        f"{names} {'is' if len(culprits) == 1 else 'are'} {given}, where {wanted} is needed. "
        "TensorFlow does not convert between types by itself."
    )
    if given == "float64":
        what += " NumPy makes float64 unless told otherwise."
    fix = rewrite_all(culprits, f"tf.cast({{}}, tf.{wanted})", "x")
    return tell("dtype-mismatch", what, f"convert to {wanted}.", fix)


def _is_better_turned_round(wanted: str, given: str, typed: dict[str, Value], scene: Scene) -> bool:
    """Networks compute in float32, so the other side is the one to convert, unless a weight."""
    if is_a(typed.get(wanted, Value()).value, "Variable"):
        return False
    if wanted not in typed:
        return given == "float32" and "TensorSpec" not in scene.message
    return given == "float32" or is_a(typed.get(given, Value()).value, "Variable")


def _unseen_operand(scene: Scene) -> Value:
    """In `load(path) / 255.0` the left side is out of sight, but only it can be to blame."""
    match scene.call.positional:
        case [left, right] if scene.call.is_operator and type(right.value) is float:
            return left
    return Value()
