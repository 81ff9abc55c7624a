"""Advice for the names and the style that TensorFlow 2 removed."""

import ast

from ..diagnosis import Diagnosis
from ..facts.scene import Scene
from ..facts.source import Fix, exchange
from .tf1_names import KEYWORDS, NOT_IN_COMPAT_V1, RENAMED, TODAY
from .writing import tell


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
