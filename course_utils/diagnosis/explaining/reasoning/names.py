"""A name from the old tutorials is missing, or one of their placeholders is empty."""

import re
import sys

from ..advice import feeds
from ..advice import old_tutorials as advice
from ..advice.containers import not_a_dataset
from ..advice.tf1_names import TODAY
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.contents import holds_numbers
from ..facts.objects import UNKNOWN, is_a, shape_of, stored
from ..facts.scene import Scene
from ..facts.symptoms import MissingAttribute, MissingName, NeedsGraph, Unfed

_CONTAINER_NAMES = {"train", "next_batch", "num_examples", "epochs_completed", "images"}
_ALSO_ORDINARY_NAMES = {"test", "validation", "labels"}
_ARRAY_TYPES = ("ndarray", "memmap", "Tensor", "Dataset", "DataSet", "DataSets", "NpzFile")


def missing_attribute(symptom: MissingAttribute, scene: Scene) -> Diagnosis | None:
    if symptom.attribute not in _CONTAINER_NAMES | _ALSO_ORDINARY_NAMES:
        return None
    held = scene.error.obj if isinstance(scene.error, AttributeError) else None
    owner = scene.call.owner if scene.call.owner.known else Value(held, scene.name_of(held))
    if symptom.owner in ("list", "tuple", "dict"):
        is_telling = symptom.attribute in _CONTAINER_NAMES and symptom.owner != "dict"
        is_data = is_telling if scene.pasted else _holds_data(owner.value)
    elif symptom.owner == "Bunch":
        is_data = scene.went_through("sklearn")
    elif symptom.owner in ("DataFrame", "Series"):
        is_data = symptom.attribute not in ("images", "labels")  # these may be misspelt columns
    elif symptom.owner.endswith(("generator", "Iterator")):
        is_data = symptom.attribute in ("next_batch", "train")
    else:
        is_ours = scene.pasted or is_a(held, symptom.owner.rpartition(".")[2])
        is_data = is_ours and symptom.owner.endswith(_ARRAY_TYPES) or ".datasets." in symptom.owner
    return not_a_dataset(owner, symptom.owner, symptom.attribute, scene) if is_data else None


def missing_name(symptom: MissingName, scene: Scene) -> Diagnosis | None:
    path = f"{symptom.module}.{symptom.name}".strip(".")
    if "unexpected keyword" in scene.message:
        from_tensorflow = scene.went_through("tensorflow|dropout|reduce_")
        return advice.renamed_keyword(symptom.name, scene) if from_tensorflow else None
    if scene.pasted or "tf" in scene.words:  # `tf.losses` and `tf.metrics` now lead to Keras
        path = re.sub(r"^keras\..*\.(losses|metrics)\.", r"tensorflow.\1.", path)
    path = re.sub(r"^keras\..*backend\.([gs]et_session)$", r"tensorflow.keras.backend.\1", path)
    package, _, name = path.replace("._api.v2", "").replace(".compat.v1", "").partition(".")
    if package != "tensorflow":
        return None
    if name.split(".")[0] in ("contrib", "examples", "layers") or name.startswith("nn.rnn_cell"):
        return advice.removed_name(name, scene)
    if ".compat.v1" not in path and (name in TODAY or _is_in_compat_v1(name)):
        return advice.removed_name(name, scene)
    return None


def needs_graph(symptom: NeedsGraph, scene: Scene) -> Diagnosis:
    return advice.eval_of_a_tensor(scene) if "eval is" in scene.message else advice.needs_graph()


def unfed(symptom: Unfed, scene: Scene) -> Diagnosis:
    tensors = [v for v in [*scene.variables, *scene.attributes] if is_a(v.value, "SymbolicTensor")]
    holders = [value for value in tensors if value.value.op.name == symptom.tensor]
    return feeds.unfed(symptom.tensor, holders[0] if holders else Value(), scene)


def _holds_data(value: object) -> bool:
    """Arrays, or rows of numbers. A flat list of numbers could be anything."""
    parts = [*value.values()][:5] if type(value) is dict else [value]
    return any(
        is_a(part, "ndarray", "DatasetV2") or holds_numbers(part) and len(shape_of(part) or ()) > 1
        for part in parts
    )


def _is_in_compat_v1(name: str) -> bool:
    found = sys.modules.get("tensorflow._api.v2.compat.v1", UNKNOWN)
    for part in name.split("."):
        found = stored(found, part)
    return found is not UNKNOWN
