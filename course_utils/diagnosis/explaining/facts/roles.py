"""Whether a value plays the part of features, labels or weights, and what a model takes."""

import re
from typing import Any

from .calls import Value
from .contents import is_list_of_rows, row_shapes
from .objects import Shape, is_a, stored
from .scene import Scene

_LABEL_WORDS = {"y", "ys", "yb", "label", "labels", "target", "targets", "truth", "classes"}
_FEATURE_WORDS = {"x", "xs", "xb", "features", "rows", "row", "inputs", "images", "batch", "data"}
_WEIGHT_WORDS = {"w", "weight", "weights", "kernel", "theta"}
_LAYER_OPS = ("MatMul", "BatchMatMul", "Conv", "Einsum", "ResourceGather")
_MOST_OPS = 400


def words_in(*names: str) -> set[str]:
    """`y_train`, `trainY` and `y2` all hold the word `y`."""
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", " ".join(names))
    return {word.lower() for word in found}


def named_like_labels(*names: str) -> bool:
    words = words_in(*names)
    return bool(words & _LABEL_WORDS) and not words & {"pred", "hat", "predicted", "out"}


def named_like_features(*names: str) -> bool:
    return bool(words_in(*names) & _FEATURE_WORDS)


def named_like_weights(*names: str) -> bool:
    return bool(words_in(*names) & _WEIGHT_WORDS)


def named_like_batch_size(name: str) -> bool:
    return words_in(name) in ({"batch"}, {"bs"}, {"batchsize"}) or words_in(name) >= {
        "batch",
        "size",
    }


def is_layer_output(value: Value, scene: Scene) -> bool:
    """Whether this came out of an earlier layer, and so is not the student's data."""
    if is_a(value.value, "SymbolicTensor"):
        before = _reachable([value.value.op], lambda op: [tensor.op for tensor in op.inputs])
        return any(op.type.startswith(_LAYER_OPS) for op in before)
    made_by = scene.definition(value.name) or value.code
    is_computed = made_by and re.search(r"@|matmul|dot\(|relu|tanh|sigmoid", made_by.text)
    return bool(is_computed or words_in(value.name) & {"hidden", "h", "layer"})


def holds_labels(placeholder: Any) -> bool | None:
    """Features flow into a layer, while labels meet what comes out of one. None if neither."""
    if not is_a(placeholder, "SymbolicTensor"):
        return None
    after = _reachable([placeholder.op], lambda op: [c for t in op.outputs for c in t.consumers()])
    if any(op.type.startswith(_LAYER_OPS) for op in after):
        return False
    before = _reachable(after, lambda op: [tensor.op for tensor in op.inputs])
    return any(op.type.startswith(_LAYER_OPS) or "Entropy" in op.type for op in before) or None


def input_shape(model: Any) -> Shape | None:
    """The shape that a Keras model or layer with one input was built for."""
    inputs = _inputs(model)
    if len(inputs) == 1:
        return tuple(inputs[0].shape)
    built = stored(model, "_build_shapes_dict")
    shapes = list(built.values()) if isinstance(built, dict) and not inputs else []
    if len(shapes) == 1 and all(size is None or type(size) is int for size in shapes[0] or [""]):
        return (None, *shapes[0][1:])
    return None


def has_declared_input(model: Any) -> bool:
    return bool(_inputs(model))


def takes_several_inputs(model: Any) -> bool:
    return len(_inputs(model)) > 1 or not is_a(model, "Model", "Dense", "BaseConv", "RNN")


def lists_given_to_keras(scene: Scene) -> list[Value]:
    """Lists of rows, which Keras would take for the several inputs of a larger model."""
    call = scene.model_call
    passed = [call.argument(0, "x", "inputs"), call.argument(1, "y")]
    passed += call.parts(call.keywords.get("validation_data", Value()))
    lists = [v for v in passed if is_list_of_rows(v.value) and len(row_shapes(v.value)) == 1]
    is_one_input = len(lists) == 1 and lists[0].rows == 1 and len(lists[0].shape or ()) > 2
    return [] if takes_several_inputs(call.owner.value) or is_one_input else lists


def batch_shape(dataset: Any) -> Shape | None:
    """The shape of the features that a `tf.data` dataset gives."""
    spec = dataset.element_spec if is_a(dataset, "DatasetV2") else None
    spec = spec[0] if type(spec) is tuple else spec
    return (
        tuple(spec.shape)
        if spec and is_a(spec, "TensorSpec") and spec.shape.rank is not None
        else None
    )


def is_empty_dataset(value: Any) -> bool:
    """`cardinality` counts from the pipeline's description, and reads no element."""
    return is_a(value, "DatasetV2") and bool(value.cardinality() == 0)


def emptying_step(dataset: Any) -> tuple[Any, int]:
    """The step of an empty pipeline that left nothing, and how many elements went into it."""
    before = stored(dataset, "_input_dataset")
    if is_empty_dataset(before):
        return emptying_step(before)
    return dataset, int(before.cardinality()) if is_a(before, "DatasetV2") else 0


def _inputs(model: Any) -> list[Any]:
    inputs = stored(stored(model, "_functional") if is_a(model, "Sequential") else model, "_inputs")
    return inputs if isinstance(inputs, list) else []


def _reachable(start: list[Any], neighbours: Any) -> list[Any]:
    found = list(start)
    for op in found:
        if len(found) > len(start) + _MOST_OPS:
            break
        # Gradients flow backwards, from the labels into every layer.
        found += {new for new in neighbours(op) if "gradient" not in new.name.split("/")[0]} - {
            *found
        }
    return found
