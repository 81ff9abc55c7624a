"""Whether a value plays the part of features, labels or weights, and what a model takes."""

import re
from typing import Any

from .objects import Shape, is_a, stored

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


def takes_several_inputs(model: Any) -> bool:
    return len(_inputs(model)) > 1 or not is_a(model, "Model", "Dense", "BaseConv", "RNN")


def is_empty_dataset(value: Any) -> bool:
    """`cardinality` counts from the pipeline's description, and reads no element."""
    return is_a(value, "DatasetV2") and bool(value.cardinality() == 0)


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
