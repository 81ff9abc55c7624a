"""Advice for code from TensorFlow 1 tutorials: their container, their names, their feeds."""

import ast

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.objects import is_a, is_list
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
    short = type_name.rpartition(".")[2]
    thing = _TYPE_NAMES.get(
        short, "a `tf.data` dataset" if short.endswith("Dataset") else f"a `{short}`"
    )
    what = (
        f"{owner.called('this')} is {'a module' if '.datasets.' in type_name else thing}. `.{attribute}` belonged to the container "
        "in which TensorFlow 1's tutorials kept their digits."
    )
    if short == "DataSets":
        what = f"{owner.called('this')} holds three parts, and `.{attribute}` belongs to each part."
        return tell("not-a-dataset", what, "name the part.", rewrite(owner, "{}.train", "data"))
    if short.endswith("Dataset"):
        advice = "loop over a `tf.data` dataset to get its batches, and count it with `len`."
        name = owner.name or "dataset"
        fix = Fix(
            f"n_rows = len({name})  # before .batch\nfor x, y in {name}.batch(100):\n    print(x.shape)"
        )
        return tell("not-a-dataset", what, advice, fix)
    maker = "split" if attribute in _PARTS else "DataSet"
    name = owner.name if owner.name.isidentifier() else "data"
    holds_rows = (
        is_a(owner.value, "ndarray", "DataFrame", "EagerTensor") or type(owner.value) is list
    )
    arguments = (
        f"{owner.name if holds_rows and owner.name else 'features'}, {_labels_for(owner, scene)}"
    )
    if (
        type(owner.value) is tuple
        and len(owner.value) == 2
        and owner.name
        and not is_list(owner.value[0])
    ):
        arguments = f"*{owner.name}"
    making = f"from course_utils import {maker}\n{'dataset' if holds_rows else name + 'set'} = {maker}({arguments})"
    new_name = making.split("\n")[1].split(" ")[0]
    fix = Fix(f"{making}\n{new_name}.{attribute}")
    if owner.code:
        line = exchange((owner.code, new_name))
        fix = Fix(f"{making}  # once, before any loop\n{line.code}", line.replaces)
    return tell("not-a-dataset", what, "put features and labels into such a container.", fix)


def removed_name(name: str, scene: Scene) -> Diagnosis:
    family = name if name in TODAY else name.partition(".")[0]
    shown = f"tensorflow.{name}" if "No module" in scene.message else f"tf.{name}"
    today = TODAY.get(family, "")
    failing = (
        scene.call.code
        if scene.call.code and isinstance(scene.call.code.node, ast.Attribute)
        else None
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
    today = today or "build the model from keras.layers, and train it with model.fit"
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
    what = "placeholders and sessions need a graph, but TensorFlow 2 runs each line at once."
    advice = (
        "build and run the old code inside a graph. Today's way needs neither: `model(features)`."
    )
    fix = Fix(
        "with tf.Graph().as_default():\n    x = tf.compat.v1.placeholder(tf.float32)  # and all the rest"
    )
    return tell("tf1-api", what, advice, fix)


def unfed(tensor: str, holder: Value, scene: Scene) -> Diagnosis:
    name = holder.name or "placeholder"
    known_as = f" (your `{holder.name}`)" if holder.name not in ("", tensor) else ""
    what = f"what you asked for depends on the placeholder '{tensor}'{known_as}, and the feed has no value for it."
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


def _labels_for(features: Value, scene: Scene) -> str:
    fitting = (
        v
        for v in scene.variables
        if v.rows and v.rows == features.rows and v.value is not features.value
    )
    return next((v.name for v in fitting if named_like_labels(v.name)), "labels")
