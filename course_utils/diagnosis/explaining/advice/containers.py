"""Advice for `.train` or `.next_batch`, asked of something other than the tutorials' container."""

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.objects import is_a, is_array, is_list
from ..facts.roles import named_like_labels
from ..facts.scene import Scene
from ..facts.source import Fix, exchange
from .writing import rewrite, tell

_PARTS = ("train", "validation", "test")
_TYPE_NAMES = {
    "ndarray": "a NumPy array",
    "SymbolicTensor": "a graph's tensor, which holds no data",
    "EagerTensor": "a tensor",
}


def not_a_dataset(owner: Value, type_name: str, attribute: str, scene: Scene) -> Diagnosis:
    short, subject = type_name.rpartition(".")[2], owner.called("this")
    if short == "DataSets":
        what = f"{subject} holds three parts, and `.{attribute}` belongs to each part."
        return tell("not-a-dataset", what, "name the part.", rewrite(owner, "{}.train", "data"))
    thing = "a module" if ".datasets." in type_name else _TYPE_NAMES.get(short, f"a `{short}`")
    what = (
        f"{subject} is {'a `tf.data` dataset' if short.endswith('Dataset') else thing}. "
        f"`.{attribute}` belonged to the data container of TensorFlow 1's tutorials."
    )
    if short.endswith("Dataset"):
        advice = "loop over a `tf.data` dataset to get its elements, and count them with `len`."
        name = owner.name or "dataset"
        fix = Fix(f"print(len({name}))\nfor element in {name}:\n    print(element)")
        return tell("not-a-dataset", what, advice, fix)
    if attribute == "num_examples" and _has_rows(owner) and owner.code and scene.call.code:
        fix = exchange((scene.call.code, f"len({owner.code.text})"))
        return tell("not-a-dataset", what, "count its rows with `len`.", fix)
    maker = "split" if attribute in _PARTS else "DataSet"
    name = "container" if any(value.name == "data" for value in scene.variables) else "data"
    line = exchange((owner.code, name)) if owner.code else Fix(f"{name}.{attribute}")
    code = (
        f"from course_utils import {maker}\n"
        f"{name} = {maker}({_features_and_labels(owner, type_name, scene)})"
        f"  # once, before any loop\n{line.code}"
    )
    advice = "put your features and labels into such a container."
    return tell("not-a-dataset", what, advice, Fix(code, line.replaces))


def _features_and_labels(owner: Value, type_name: str, scene: Scene) -> str:
    name = owner.name
    if name and type_name == "Bunch":
        return f"{name}.data, {name}.target"
    if name and ".datasets." in type_name:
        return f"*{name}.load_data()[0]"
    if name and is_list(owner.value) and len(owner.value) == 2:
        first = owner.value[0]
        if type(first) is tuple:
            return f"*{name}[0]"
        if type(owner.value) is tuple or is_array(first) and len(first.shape) > 1:
            return f"*{name}"
    if not name or not owner.rows or is_a(owner.value, "SymbolicTensor"):
        return "features, labels"
    fitting = [v.name for v in scene.variables if v.rows == owner.rows and v.name != name]
    return f"{name}, {next(filter(named_like_labels, fitting), 'labels')}"


def _has_rows(owner: Value) -> bool:
    if is_list(owner.value):
        return len(owner.value) > 2  # not a pair of features and labels
    return bool(owner.rows) and not is_a(owner.value, "SymbolicTensor")
