"""One shape was wanted and another given. Which of the five causes is it?"""

from math import prod

from ..advice import labels as label_advice
from ..advice import shapes as advice
from ..advice.lists import python_list
from ..advice.widths import feature_width
from ..diagnosis import Diagnosis
from ..facts.clash import Clash, at_the_entrance, fits, gather
from ..facts.messages import entry_shape
from ..facts.objects import is_a, is_array, stored
from ..facts.roles import lists_given_to_keras
from ..facts.scene import Scene
from ..facts.symptoms import FailedInLayer, WrongRank, WrongShape, WrongWidth

_KERAS_BATCH = 32
_CHANNELS = (1, 3, 4)


def judge(clash: Clash, scene: Scene) -> Diagnosis | None:
    if lists := lists_given_to_keras(scene):
        return python_list(lists, scene)
    wanted, given = clash.wanted, clash.given
    if not wanted or fits(wanted, given) or is_a(clash.culprit.value, "KerasTensor"):
        return None
    if fits(wanted[1:], given[1:]) and len(wanted) == len(given):
        return advice.fixed_batch(clash, scene)
    if _is_batch_of_batches(clash):
        return advice.extra_batch_axis(clash, scene)
    if _is_one_row(clash) and not _is_one_label_per_row(clash, scene):
        if clash.has_a_label_per_row:
            return advice.rows_in_the_input_shape(clash, scene)
        if scene.pasted and len(given) > 1 and "training=True" in scene.message:
            return None  # just as often, the model's input shape holds the number of rows
        return advice.missing_batch_axis(clash, scene)
    if not given:
        return None
    if clash.is_labels or _looks_like_labels(clash):
        return label_advice.fed_in_another_form(clash, scene)
    return feature_width(clash, scene)


def wrong_shape(symptom: WrongShape, scene: Scene) -> Diagnosis | None:
    clash = Clash(symptom.wanted, symptom.given, symptom.receiver, tensor=symptom.tensor)
    if symptom.receiver == "the stateful layer":
        return advice.stateful_batch(clash, scene)
    return judge(gather(clash, scene), scene)


def wrong_width(symptom: WrongWidth, scene: Scene) -> Diagnosis | None:
    if entrance := at_the_entrance(scene):
        return judge(entrance, scene)
    given = symptom.given or scene.call.argument(0, "X", "input").shape or (1, symptom.given_width)
    clash = gather(Clash((*[None] * (len(given) - 1), symptom.width), given), scene)
    return None if _is_a_fault_of_the_model(clash, scene) else judge(clash, scene)


def wrong_rank(symptom: WrongRank, scene: Scene) -> Diagnosis | None:
    if lists := lists_given_to_keras(scene):
        return python_list(lists, scene)
    given = symptom.given or scene.call.argument(0, "X", "input").shape
    if not given:
        return None
    wanted = (None,) * symptom.rank
    width = stored(scene.call.owner.value, "n_features_in_")
    clash = gather(Clash((None, width) if type(width) is int else wanted, given), scene)
    if _is_a_fault_of_the_model(clash, scene):
        return None
    is_wrapped = given[0] == 1 or is_a(clash.culprit.value, "DatasetV2")
    if clash.wanted != wanted or len(given) == symptom.rank + 1 and is_wrapped:
        return judge(clash, scene)
    if len(given) != symptom.rank - 1 or scene.pasted and symptom.rank == 3:
        return None  # a recurrent layer's message is the same for three causes
    is_training = scene.call.name.startswith("fit") and is_array(clash.culprit.value)
    if is_training or clash.has_a_label_per_row or symptom.rank == 4 and given[-1] not in _CHANNELS:
        clash.wanted = (None, *given[1:], 1)
        return feature_width(clash, scene)
    clash.wanted = (None, *clash.given)
    return advice.missing_batch_axis(clash, scene)


def failed_in_layer(symptom: FailedInLayer, scene: Scene) -> Diagnosis | None:
    entrance = at_the_entrance(scene)
    return judge(entrance, scene) if entrance else None


def _is_a_fault_of_the_model(clash: Clash, scene: Scene) -> bool:
    """Layers that do not fit each other fail on symbolic shapes, or on shapes nobody passed."""
    if scene.pasted:
        entry = entry_shape(scene.message) or clash.given
        return (
            clash.given[0] is None
            and not entry_shape(scene.message)
            or entry[1:] != clash.given[1:]
        )
    return not clash.culprit.known or is_a(clash.culprit.value, "KerasTensor", "Layer")


def _is_batch_of_batches(clash: Clash) -> bool:
    wanted, given = clash.wanted, clash.given
    if len(given) != len(wanted) + 1:
        return False
    if len(wanted) == 1:
        return wanted[0] == given[1] or given[0] == 1 and not clash.is_labels
    if clash.has_a_label_per_row and given[1] != 1 and len(clash.labels.shape or ()) == 1:
        return False
    has_a_spare_axis = given[-1] == 1 and given[1] is not None and fits(wanted, given[:-1])
    return fits(wanted[1:], given[2:]) and not has_a_spare_axis


def _is_one_row(clash: Clash) -> bool:
    row, given = clash.wanted[1:], clash.given
    if fits(row, given):
        return True
    if clash.is_labels or clash.has_a_label_per_row or None in row or None in given:
        return False
    if given and prod(size or 0 for size in given) == prod(size or 0 for size in row):
        # One row's worth of numbers, such as a (28, 28) image for rows of 784.
        return 1 not in given[:1] and given != (*row, 1)
    # Only the message is known, and Keras may have cut one long row into "batches" of 32.
    cut = given[:1] == (_KERAS_BATCH,) and not clash.tensor and not clash.culprit.known
    return cut and len(row) == len(given) and row[1:] == given[1:] and (row[0] or 0) > _KERAS_BATCH


def _is_one_label_per_row(clash: Clash, scene: Scene) -> bool:
    """4 class numbers look like one row of 4 one-hot labels, until you see 4 rows beside them."""
    beside = (value.shape or () for value in scene.suspects if value.key is not None)
    return clash.is_labels and any(len(s) > 1 and s[:1] == clash.given != (1,) for s in beside)


def _looks_like_labels(clash: Clash) -> bool:
    """Without names or a graph to go by: a vector where one-hot rows belong, or the reverse."""
    ranks = len(clash.wanted), len(clash.given)
    unknown = bool(clash.tensor) and not clash.culprit.known
    return unknown and ranks in ((2, 1), (1, 2))
