"""The earlier line in which the student declared a shape or a size, with another in its place."""

import ast

from ..facts.clash import Clash
from ..facts.objects import Shape, is_list, is_whole
from ..facts.scene import Scene
from ..facts.source import Code, Fix, exchange


def redeclare(clash: Clash, shape: Shape, scene: Scene) -> Fix:
    """`shape` in place of the wanted one, in a placeholder, signature, `Input` or weight matrix."""
    whole, row = list(shape), shape[1:]
    if clash.tensor:
        own = scene.definition(clash.slot_name)
        found = _swap(
            [own] if own else [*scene.calls_of("placeholder")], clash.wanted, whole, scene
        )
        name = clash.slot_name or "x"
        return found or Fix(f"{name} = tf.compat.v1.placeholder(tf.float32, {whole})")
    if clash.receiver in ("the function", "the dataset's signature"):
        found = _swap([*scene.calls_of("TensorSpec")], clash.wanted, whole, scene)
        return found or Fix(f"tf.TensorSpec({whole}, tf.float32)")
    if clash.receiver == "the shape check":
        found = _swap([*scene.calls_of("ensure_shape")], clash.wanted, whole, scene)
        return found or Fix(f"tf.ensure_shape(batch, {whole})")
    if clash.weights.shape:
        own, new = scene.definition(clash.weights.name), (shape[-1], *clash.weights.shape[1:])
        found = _swap([own] if own else [], clash.weights.shape, new, scene)
        return found or Fix(f"weights = tf.Variable(tf.random.normal({list(new)}))")
    inputs = [*scene.calls_of("Input"), *scene.keywords("input_shape")]
    found = _swap(inputs, clash.wanted, shape, scene) or _swap(inputs, clash.wanted[1:], row, scene)
    return found or Fix(f"keras.Input(shape={row})")


def resize_last_layer(outputs: int, needed: int, scene: Scene) -> Fix:
    for code in scene.calls_of("Dense"):
        units = vars(code.node)["args"][:1]
        if units and is_whole(size := scene.peek(units[0])) and size == outputs:
            return exchange((code.at(units[0]), str(needed)))
    return Fix(f"keras.layers.Dense({needed})  # the last layer")


def is_sized_by_the_rows(clash: Clash, scene: Scene) -> bool:
    """Whether the declared width came from `len(data)` or `data.shape[0]`."""
    declaration = scene.definition(clash.slot_name)
    pieces = [declaration] if declaration else [*scene.calls_of("Input")][:1]
    names = [
        part.text for code in pieces for part in code.walk() if isinstance(part.node, ast.Name)
    ]
    pieces += filter(None, map(scene.definition, names))
    return any("len(" in code.text or "shape[0]" in code.text for code in pieces)


def _swap(declarations: list[Code], old: Shape, new: object, scene: Scene) -> Fix | None:
    for code in (piece for declaration in declarations for piece in declaration.walk()):
        seen = scene.peek(code.node)
        if is_list(seen) and all(n is None or is_whole(n) for n in seen) and tuple(seen) == old:
            return exchange((code, str(new)))
    return None
