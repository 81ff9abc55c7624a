"""The same few facts for every shape error, whether a feed, a signature or Keras raised it."""

import re
from dataclasses import dataclass, field

from .calls import Value
from .messages import entry_shape
from .objects import Shape, is_a, is_array
from .roles import batch_shape, has_declared_input, holds_labels, input_shape, named_like_labels
from .scene import Scene

_TAKES_ALL_ROWS = ("fit", "evaluate", "predict")


@dataclass
class Clash:
    wanted: Shape
    given: Shape
    receiver: str = "the model"
    culprit: Value = field(default_factory=Value)  # what was passed
    labels: Value = field(default_factory=Value)  # what was passed beside it, to `fit`
    weights: Value = field(default_factory=Value)  # what it was multiplied by
    is_labels: bool = False
    tensor: str = ""
    slot_name: str = ""  # the variable that holds the placeholder

    @property
    def has_a_label_per_row(self) -> bool:
        """Then the first axis of the features really does count rows."""
        rows = self.culprit.rows
        return bool(rows and rows == self.labels.rows and self.labels.shape != self.given != (1,))


def fits(wanted: Shape, given: Shape) -> bool:
    return len(wanted) == len(given) and all(
        None in (one, other) or one == other for one, other in zip(wanted, given, strict=True)
    )


def gather(clash: Clash, scene: Scene) -> Clash:
    """Add what the student's variables show to what the message says."""
    if clash.tensor:
        return _from_feed(clash, scene)
    if scene.model_call.owner.known and clash.receiver != "the function":
        return _from_model_call(clash, scene)
    same = (value for value in scene.suspects if value.shape == clash.given)
    clash.culprit = next(same, Value())
    parameters = re.findall(
        rf"(\w+): TensorSpec\(shape={re.escape(str(clash.wanted))}", scene.message
    )
    clash.is_labels = named_like_labels(clash.culprit.name, *parameters[:1])
    return clash


def at_the_entrance(scene: Scene) -> Clash | None:
    """A layer deep inside may be the one to complain, when the model itself got the wrong shape."""
    call = scene.model_call
    wanted, passed = input_shape(call.owner.value), call.argument(0, "x", "inputs")
    given = passed.shape if is_array(passed.value) else batch_shape(passed.value)
    if not wanted or not given:
        return None
    # Keras adds or removes a last axis of size 1 by itself.
    row = given[1:]
    has_a_spare_axis = fits((*wanted[1:], 1), row) and row[0] is not None
    if fits(wanted[1:], row) or fits(wanted[1:], (*row, 1)) or has_a_spare_axis:
        return None
    # Only a declared input fixes every axis; most layers take sequences of any length.
    if (
        len(wanted) == len(given)
        and fits(wanted[-1:], given[-1:])
        and not has_declared_input(call.owner.value)
    ):
        return None
    receiver = call.owner.called("the model")
    return Clash((None, *wanted[1:]), given, receiver, passed, call.argument(1, "y"))


def _from_feed(clash: Clash, scene: Scene) -> Clash:
    for fed in scene.suspects:
        name = fed.key.name if is_a(fed.key, "SymbolicTensor") else fed.key
        if type(name) is str and name == clash.tensor:
            clash.culprit, clash.slot_name = fed, scene.name_of(fed.key)
    if clash.slot_name:
        clash.receiver = f"the placeholder `{clash.slot_name}`"
    role = holds_labels(clash.culprit.key)
    by_name = named_like_labels(clash.tensor, clash.slot_name, clash.culprit.name)
    clash.is_labels = by_name if role is None else role
    return clash


def _from_model_call(clash: Clash, scene: Scene) -> Clash:
    call = scene.model_call
    clash.receiver = call.owner.called("the model")
    pairs = [[call.argument(0, "x", "inputs"), call.argument(1, "y")]]
    validation = call.keywords.get("validation_data", Value())
    pairs += [call.parts(validation) or [validation, Value()]]
    for features, labels, *_ in (pair for pair in pairs if len(pair) > 1 and pair[0].known):
        shape = features.shape
        if not shape:
            batch = batch_shape(features.value) or entry_shape(scene.message) or clash.given
            if fits(batch[1:], clash.given[1:]):
                clash.culprit = features
                break
        elif is_array(features.value) and fits(shape[1:], clash.given[1:]):
            # Keras has cut the first axis into batches, so the message's first number misleads.
            if shape == clash.given or call.name in _TAKES_ALL_ROWS:
                clash.given = shape
            clash.culprit, clash.labels = features, labels
            break
    built_for = input_shape(call.owner.value)
    if built_for and len(built_for) == len(clash.wanted) and fits(clash.wanted, built_for):
        clash.wanted = built_for
    return clash
