"""Advice for code from TensorFlow 1 tutorials: their container, their names, their feeds."""

import ast

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.objects import is_a
from ..facts.roles import named_like_labels
from ..facts.scene import Scene
from ..facts.source import Fix, exchange
from .tf1_names import KEYWORDS, NOT_IN_COMPAT_V1, RENAMED, TODAY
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
    maker = "split" if attribute in _PARTS else "DataSet"
    name = "container" if any(value.name == "data" for value in scene.variables) else "data"
    line = exchange((owner.code, name)) if owner.code else Fix(f"{name}.{attribute}")
    code = (
        f"from course_utils import {maker}\n"
        f"{name} = {maker}({_features_and_labels(owner, scene)})  # once, before any loop\n"
        f"{line.code}"
    )
    advice = "put your features and labels into such a container."
    return tell("not-a-dataset", what, advice, Fix(code, line.replaces))


def removed_name(name: str, scene: Scene) -> Diagnosis:
    family = next((known for known in TODAY if f"{name}.".startswith(f"{known}.")), name)
    shown = f"tensorflow.{name}" if "No module" in scene.message else f"tf.{name}"
    today = TODAY.get(family, "")
    failing = (
        scene.call.code if scene.call.code and scene.call.code.text.endswith(f".{name}") else None
    )
    if family in NOT_IN_COMPAT_V1 and name not in RENAMED:
        what = f"`{shown}` was removed in TensorFlow 2, and `tf.compat.v1` cannot bring it back."
        return tell("tf1-api", what, "use Keras for the same job, for example:", Fix(today))
    what = f"`{shown}` was removed in TensorFlow 2."
    if name in RENAMED:
        old_way = "" if name in NOT_IN_COMPAT_V1 else f" (`tf.compat.v1.{name}` also still works)"
        fix = exchange((failing, RENAMED[name])) if failing else Fix(today)
        return tell("tf1-api", what, f"today it is `{RENAMED[name]}`{old_way}.", fix)
    advice = (
        f"to keep the old script, write `tf.compat.v1.{name}`, and build and run its graph inside "
        "`with tf.Graph().as_default():`."
    )
    old = exchange((failing, f"tf.compat.v1.{name}")) if failing else Fix(f"tf.compat.v1.{name}")
    if name.startswith(("losses.", "metrics.")):
        today = f"the classes in keras.{name.partition('.')[0]}"
    today = today or f"look up tf.compat.v1.{name} in TensorFlow's manual for its successor"
    return tell("tf1-api", what, advice, Fix(f"{old.code}\n# Today's way: {today}", old.replaces))


def renamed_keyword(keyword: str, scene: Scene) -> Diagnosis:
    what = (
        f"TensorFlow 2 has no argument `{keyword}`; only the functions in `tf.compat.v1` keep it."
    )
    fix = Fix(KEYWORDS[keyword].format(keyword))
    for code in scene.call.code.walk() if scene.call.code else []:
        if isinstance(code.node, ast.keyword) and code.node.arg == keyword:
            fix = exchange((code, KEYWORDS[keyword].format(code.at(code.node.value).text)))
    return tell("tf1-api", what, "use today's argument.", fix)


def needs_graph() -> Diagnosis:
    what = (
        "placeholders, sessions and `minimize` need a graph, but TensorFlow 2 runs lines at once."
    )
    advice = "build and run all of the old code inside a graph. Today's way is `model(features)`."
    fix = Fix("with tf.Graph().as_default():\n    x = tf.compat.v1.placeholder(tf.float32)")
    return tell("tf1-api", what, advice, fix)


def eval_of_a_tensor(scene: Scene) -> Diagnosis:
    what = "`eval` belongs in a `tf.compat.v1` session. Today a tensor already has its value."
    call, fix = scene.call, Fix("tensor.numpy()")
    if call.code and call.owner.code:
        fix = exchange((call.code, f"{call.owner.code.text}.numpy()"))
    return tell("tf1-api", what, "ask for that value.", fix)


def unfed(tensor: str, holder: Value, scene: Scene) -> Diagnosis:
    name = holder.name or "placeholder"
    known_as = f" (your `{holder.name}`)" if holder.name not in ("", tensor) else ""
    what = (
        f"what you asked for depends on the placeholder '{tensor}'{known_as}, "
        "and the feed has no value for it."
    )
    if not holder.name and not scene.pasted:
        what += " No variable holds it any more: did a cell that makes placeholders run twice?"
    entry, call = f"{name}: {name}_value", scene.call
    feed = next(
        (v for v in [*call.positional[1:], *call.keywords.values()] if type(v.value) is dict), None
    )
    fix = Fix(f"session.run(result, feed_dict={{{entry}}})")
    if feed and feed.code:
        entries = (
            feed.code.text[1:-1].rstrip(", \n")
            if isinstance(feed.code.node, ast.Dict)
            else f"**{feed.code.text}"
        )
        fix = exchange((feed.code, f"{{{entries}{', ' if entries else ''}{entry}}}"))
    elif call.code and isinstance(call.code.node, ast.Call):
        start = call.code.text[:-1].rstrip(", \n")
        fix = exchange(
            (call.code, f"{start}{'' if start.endswith('(') else ', '}feed_dict={{{entry}}})")
        )
    return tell("unfed-placeholder", what, f"feed it too, with your data as `{name}_value`.", fix)


def _features_and_labels(owner: Value, scene: Scene) -> str:
    if owner.name and type(owner.value) is tuple and len(owner.value) == 2:
        return f"*{owner.name}[0]" if type(owner.value[0]) is tuple else f"*{owner.name}"
    if not owner.name or not owner.rows or is_a(owner.value, "SymbolicTensor"):
        return "features, labels"
    fitting = [v.name for v in scene.variables if v.rows == owner.rows and v.name != owner.name]
    return f"{owner.name}, {next(filter(named_like_labels, fitting), 'labels')}"
