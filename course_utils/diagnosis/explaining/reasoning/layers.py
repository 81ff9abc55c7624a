"""One layer refused what it was given. Was it the data, or the layer before?"""

import ast

from ..advice import layers as advice
from ..advice import shapes as shape_advice
from ..advice.lists import python_list
from ..advice.parts import input_structure
from ..advice.text import non_numeric
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.contents import is_list_of_rows
from ..facts.libraries import torch
from ..facts.libraries.keras import input_shape
from ..facts.objects import is_a, is_list, package_of, shape_of, stored
from ..facts.scene import Scene
from ..facts.symptoms import AloneInABatch, NotATensor, UnknownToken, WrongState
from ..facts.texts import Text, sort_of, text_in

_ARRAYS = ("ndarray", "DataFrame", "Series")
_MOST_PARTS = 4


def unknown_token(symptom: UnknownToken, scene: Scene) -> Diagnosis | None:
    layer, given = torch.failing_layer(scene)
    if is_a(layer, "Embedding"):
        ids = scene.passed(given, outermost=True)
        return advice.token_range(None, stored(layer, "num_embeddings"), ids, scene)
    is_embedding = scene.pasted or scene.shows("embedding") and not scene.habits.shows_layers
    if not is_embedding and not scene.mentions("Embedding", "embedding_lookup", "embedding"):
        return None
    return advice.token_range(
        symptom.token, symptom.size, scene.model_call.argument(0, "x", "inputs"), scene
    )


def alone_in_a_batch(symptom: AloneInABatch, scene: Scene) -> Diagnosis:
    return advice.batch_of_one(symptom.given, scene)


def _short_last_batch(scene: Scene) -> Diagnosis | None:
    call = scene.model_call
    rows, declared = call.argument(0, "x").rows, input_shape(call.owner.value)
    if not (rows and declared and declared[0] and any(scene.keywords("stateful"))):
        return None
    left = rows % declared[0]
    is_so_batched = call.keywords.get("batch_size", Value(32)).value == declared[0]
    return shape_advice.stateful_batch(declared[0], left, scene) if left and is_so_batched else None


def wrong_state(symptom: WrongState, scene: Scene) -> Diagnosis | None:
    state, needed, axis = symptom.state, symptom.needed, symptom.axis
    if not state:
        return _short_last_batch(scene)
    if len(state) <= axis or (state[:axis], state[axis + 1 :]) != (
        needed[:axis],
        needed[axis + 1 :],
    ):
        return None  # the state does not suit the layer, whatever the batch
    layer, given = torch.failing_layer(scene)
    shape = shape_of(given) or ()
    if stored(layer, "batch_first") is False and shape[:1] == state[1:2]:
        return shape_advice.steps_taken_for_rows(shape, scene)
    return shape_advice.stateful_batch(state[axis], needed[axis], scene)


def not_a_tensor(symptom: NotATensor, scene: Scene) -> Diagnosis | None:
    type_name = symptom.type_name.rpartition(".")[2]
    is_picture = type_name.endswith(("Image", "ImageFile"))
    if scene.pasted:
        if type_name in _ARRAYS or is_picture:
            return advice.not_a_tensor([Value()], type_name, scene)
        return input_structure("indexed", Value()) if type_name == "DataLoader" else None
    if not symptom.is_certain and not torch.is_in_use(scene):
        return None
    wanted = (type_name,) if type_name else _ARRAYS
    if not type_name and "size" not in scene.words and not scene.habits.needs_tensors:
        return None  # only an array's `size`, which is a number, is called by mistake
    suspects = [v for v in scene.suspects if type(v.value).__name__ in wanted]
    if not suspects:
        is_foreign = type_name in _ARRAYS or is_picture
        return advice.not_a_tensor([Value()], type_name, scene) if is_foreign else None
    data = scene.passed(suspects[0].value, outermost=True)
    if is_list(data.value):
        return _a_list_for_a_tensor(data, scene)
    if type(data.value) is dict or type(data.value) is str and _is_a_key(data.value, scene):
        return input_structure("dictionary", data)
    if type(data.value) is str and symptom.is_certain and data.code:
        return non_numeric(data, Text(data.value, sort_of(data.value)), scene)
    if is_a(data.value, "DataLoader", "TensorDataset"):
        return input_structure("indexed", data)
    if is_picture or is_a(data.value, *_ARRAYS):
        if text := text_in(data.value):
            return non_numeric(data, text, scene)
        beside = [v for v in scene.call.positional if is_a(v.value, *_ARRAYS)]
        arrays = beside if any(value is data for value in beside) else [data]
        return advice.not_a_tensor(arrays, type(data.value).__name__, scene)
    return None


def _is_a_key(text: str, scene: Scene) -> bool:
    """Taking a dictionary apart, as if it were a pair, gives its keys."""
    dictionaries = (code.node for code in scene.written(text) if isinstance(code.node, ast.Dict))
    return any(getattr(key, "value", None) == text for node in dictionaries for key in node.keys)


def _a_list_for_a_tensor(data: Value, scene: Scene) -> Diagnosis | None:
    if text := text_in(data.value):
        return non_numeric(data, text, scene)
    if type(data.value) is tuple or not data.value:
        return None  # what a recurrent layer returns, or a stray comma
    if package_of(data.value[0]) == "torch" and len(data.value) <= _MOST_PARTS:
        if torch.loaders(scene) or any(scene.calls_of("DataLoader")):
            return input_structure("whole batch", data)
        if scene.call.code is None:
            return None  # only the source would show whether a loader made it
    return python_list([data], scene) if is_list_of_rows(data.value) else None
