"""Advice for the batch axis: fixed, missing or doubled."""

import ast

from ....wording import count
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash
from ..facts.objects import Shape, is_a, is_list, shape_of
from ..facts.scene import Scene
from ..facts.source import Code, Fix, called, exchange, sizes_in
from .declarations import free_the_rows, redeclare
from .writing import aligned, rewrite, rewrite_all, sizes, tell


def fixed_batch(clash: Clash, scene: Scene) -> Diagnosis:
    what = (
        f"{clash.receiver} takes exactly {count(clash.wanted[0], 'row')}, but "
        f"{clash.culprit.called('this batch')} has {clash.given[0]}. "
        "No weight depends on the number of rows, so it need not be fixed."
    )
    advice = "write `None` (any number) for the rows, of the labels too. Then run again from there."
    fix = free_the_rows(clash, scene)
    return tell("fixed-batch", what, advice, fix, aligned(clash.wanted, clash.given))


def fixed_reshape(shape: Shape, rows: int, batch: Value, reshape: Code | None) -> Diagnosis:
    name = batch.called("this batch")
    what = f"the reshape asks for exactly {count(shape[0], 'row')}, but {name} has {rows}."
    advice = "write -1, which means as many rows as there are, for the first axis."
    fix = Fix(f"tf.reshape({batch.name or 'batch'}, [-1, {sizes(shape[1:])}])")
    if reshape:
        fix = exchange((reshape.at(sizes_in(reshape.node)[0]), "-1"))
    return tell("fixed-batch", what, advice, fix, aligned(shape, (rows, *shape[1:])))


def made_for_a_full_batch(
    full: Shape, short: Shape, batch: Value, size: Code, scene: Scene
) -> Diagnosis:
    what = (
        f"an array was made with `{size.text}` rows, which is {full[0]}, "
        f"but {batch.called('this batch')} has {short[0]}. The last batch is often short."
    )
    at_hand = _parameters_around(size, scene) or [batch.name or "batch"]
    fix = exchange((size, f"tf.shape({batch.name if batch.name in at_hand else at_hand[0]})[0]"))
    return tell("fixed-batch", what, "ask the batch for its own size.", fix, aligned(full, short))


def stateful_batch(clash: Clash, scene: Scene) -> Diagnosis:
    (wanted,), (given,) = clash.wanted[:1], clash.given[:1]
    what = (
        f"a stateful layer keeps one state for each of exactly {count(wanted, 'row')}, "
        f"but this batch has {given}."
    )
    advice = (
        f"pass {wanted} rows at a time, or build the model without state and with any batch size."
    )
    code = next(scene.keywords("stateful"), None)
    fix = exchange((code, "stateful=False")) if code else Fix("keras.layers.LSTM(units)")
    return tell("fixed-batch", what, advice, fix, aligned((wanted,), (given,)))


def rows_in_the_input_shape(clash: Clash, scene: Scene) -> Diagnosis:
    what = (
        f"{clash.receiver} takes the shape of all {clash.given[0]} rows for that of one row. "
        "Keras adds the axis for the rows by itself."
    )
    fix = redeclare(clash, (None, *clash.given[1:]), scene)
    table = aligned(clash.wanted, clash.given, from_the_right=True)
    return tell(
        "fixed-batch", what, "leave the number of rows out of the input's shape.", fix, table
    )


def missing_batch_axis(clash: Clash, scene: Scene) -> Diagnosis:
    culprit, row = clash.culprit, clash.wanted[1:]
    takes = f"but {clash.receiver} takes a batch, whose first axis counts the rows."
    what = f"{culprit.called('the input')} is a single row of shape {clash.given}, {takes}"
    advice = "make it a batch of one row."
    if is_a(culprit.value, "DatasetV2"):
        what = f"{culprit.called('the dataset')} gives one row at a time, {takes}"
        advice, fix = "batch the dataset.", rewrite(culprit, "{}.batch(32)", "dataset")
    elif _is_generator(culprit):
        what = f"{culprit.called('the generator')} gives one row at a time, {takes}"
        advice = "yield batches. The smallest change is a batch of one row."
        fix = rewrite(culprit, "((np.array([x]), np.array([y])) for x, y in {})", "batches")
    elif len(row) != len(clash.given):
        fix = rewrite(culprit, f"np.reshape({{}}, (1, {sizes(row)}))", "row")
    else:
        single = [culprit, *_just_as_far_off(clash, scene)]
        are_arrays = all(not v.known or is_a(v.value, "ndarray", "Tensor") for v in single)
        fix = rewrite_all(single, "{}[None]" if are_arrays else "np.array([{}])", "row")
    table = aligned(clash.wanted, clash.given, from_the_right=True)
    return tell("missing-batch-axis", what, advice, fix, table)


def extra_batch_axis(clash: Clash, scene: Scene) -> Diagnosis:
    culprit, (batches, rows) = clash.culprit, clash.given[:2]
    what = (
        f"{culprit.called('the input')} has one axis too many: it holds "
        f"{'several' if batches is None else batches} {'batch' if batches == 1 else 'batches'} of "
        f"{count(rows, 'row') if rows else 'rows'}, but {clash.receiver} takes one batch."
    )
    nested = [culprit, *_just_as_far_off(clash, scene)]
    advice, fix = (
        "join them, or pass one batch at a time.",
        rewrite_all(nested, "np.concatenate({})"),
    )
    node = culprit.code.node if culprit.code else None
    if is_a(culprit.value, "DatasetV2"):
        what = f"{culprit.called('the dataset')} was batched twice: it gives batches of batches."
        advice, fix = "batch only once.", rewrite(culprit, "{}.unbatch()", "dataset")
        if culprit.code and isinstance(node, ast.Call) and called(node) == "batch":
            fix = exchange((culprit.code, culprit.code.at(vars(node.func)["value"]).text))
    elif _is_generator(culprit):
        advice = "yield one batch at a time."
        fix = rewrite(culprit, "(batch for xs, ys in {} for batch in zip(xs, ys))", "batches")
    elif culprit.code and (inner := _unwrapped(culprit.code)):
        advice = f"`{inner.text}` is a batch already. Pass it as it is."
        fix = exchange((culprit.code, inner.text))
    elif is_list(culprit.value) and type(culprit.value[0]) is tuple:
        advice = "pass one batch's features at a time, such as those of the first pair."
        fix = rewrite(culprit, "{}[0][0]")
    elif batches == 1 or clash.wanted[0]:
        advice, fix = "pass one batch at a time, such as the first.", rewrite_all(nested, "{}[0]")
    table = aligned(clash.wanted, clash.given, from_the_right=True)
    return tell("extra-batch-axis", what, advice, fix, table)


def _just_as_far_off(clash: Clash, scene: Scene) -> list[Value]:
    """What was passed beside the culprit, and lacks or doubles the batch axis as well."""
    extra_axes = len(clash.given) - len(clash.wanted)
    if clash.tensor:
        beside = [v for v in scene.call.arguments() if v.key is not clash.culprit.key]
        wanted = ((value, shape_of(value.key)) for value in beside)
        return [v for v, shape in wanted if shape and len(v.shape or ()) - len(shape) == extra_axes]
    shape = clash.labels.shape or ()
    is_off = shape[:2] == clash.given[:2] if extra_axes > 0 else shape[:1] != (1,)
    return [clash.labels] if clash.labels.known and is_off else []


def _unwrapped(code: Code) -> Code | None:
    """The `x` in `[x]`, `x[None]` or `np.expand_dims(x, 0)`."""
    match code.node:
        case ast.List([inner]):
            return code.at(inner)
        case ast.Subscript(inner, ast.Constant(None) | ast.Attribute(_, "newaxis")):
            return code.at(inner)
        case ast.Call(ast.Attribute(_, "expand_dims"), [inner, *_]):
            return code.at(inner)
    return None


def _is_generator(value: Value) -> bool:
    return is_a(value.value, "PyDataset") or type(value.value).__name__ == "generator"


def _parameters_around(code: Code, scene: Scene) -> list[str]:
    """The parameters of the function that this code stands in."""
    for piece in scene.written(code.text):
        if isinstance(piece.node, ast.FunctionDef) and code.node in ast.walk(piece.node):
            names = [parameter.arg for parameter in piece.node.args.args]
            return [name for name in names if name not in ("self", code.text)]
    return []
