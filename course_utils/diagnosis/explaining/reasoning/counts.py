"""Rows were counted, and there were two different numbers of them."""

from ..advice import contents as content_advice
from ..advice import counts as advice
from ..advice import shapes as shape_advice
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash
from ..facts.objects import is_array
from ..facts.roles import input_shape
from ..facts.scene import Scene
from ..facts.symptoms import UnequalCounts


def unequal_counts(symptom: UnequalCounts, scene: Scene) -> Diagnosis | None:
    if "not compatible" in scene.message and not scene.went_through("from_tensor_slices"):
        return None
    if scene.pasted and len(symptom.counts) > 3 and len({*symptom.counts}) == 1:
        return content_advice.python_list([Value()], scene)
    counts = [*dict.fromkeys(symptom.counts + symptom.label_counts)]
    if len(counts) < 2:
        return None
    features, labels = (
        next((v for v in scene.suspects if v.rows == count and _is_one_array(v)), Value())
        for count in counts[:2]
    )
    wanted = input_shape(scene.model_call.owner.value)
    if wanted and features.shape and wanted[1:] == features.shape:
        receiver = scene.model_call.owner.called("the model")
        return shape_advice.missing_batch_axis(Clash(wanted, features.shape, receiver, features))
    return advice.row_count(counts[0], counts[1], features, labels, scene)


def _is_one_array(value: Value) -> bool:
    """Not the list of a model's several inputs, whose length counts no rows."""
    return is_array(value.value) or not is_array(value.value[0] if value.rows else None)
