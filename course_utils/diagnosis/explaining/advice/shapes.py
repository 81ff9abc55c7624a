"""Advice for the batch axis: fixed, missing or doubled."""

import ast

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash
from ..facts.objects import Shape, is_a, is_list
from ..facts.scene import Scene
from ..facts.source import Code, Fix, called, exchange, sizes_in
from .declarations import redeclare
from .writing import aligned, count, rewrite, sizes, tell


def fixed_batch(clash: Clash, scene: Scene) -> Diagnosis:
    what = (
        f"{clash.receiver} takes exactly {count(clash.wanted[0], 'row')}, but "
        f"{clash.culprit.called('this batch')} has {clash.given[0]}. "
        "No weight depends on the number of rows, so it need not be fixed."
    )
    advice = "write `None` (any number) for the rows, of the labels too. Then run again from there."
    fix = redeclare(clash, (None, *clash.wanted[1:]), scene)
    return tell("fixed-batch", what, advice, fix, aligned(clash.wanted, clash.given))


def fixed_reshape(shape: Shape, rows: int, batch: Value, reshape: Code | None) -> Diagnosis:
    name = batch.called("this batch")
    what = f"the reshape asks for exactly {count(shape[0], 'row')}, but {name} has {rows}."
    advice = "write -1, which means as many rows as there are, for the first axis."
    fix = Fix(f"tf.reshape({batch.name or 'batch'}, [-1, {sizes(shape[1:])}])")
    if reshape:
        fix = exchange((reshape.at(sizes_in(reshape.node)[0]), "-1"))
    return tell("fixed-batch", what, advice, fix, aligned(shape, (rows, *shape[1:])))


def made_for_a_full_batch(full: Shape, short: Shape, batch: Value, size: Code) -> Diagnosis:
    what = (
        f"an array was made with `{size.text}` rows, which is {full[0]}, "
        f"but {batch.called('this batch')} has {short[0]}. The last batch is often short."
    )
    fix = exchange((size, f"tf.shape({batch.name or 'batch'})[0]"))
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


def missing_batch_axis(clash: Clash) -> Diagnosis:
    culprit, row = clash.culprit, clash.wanted[1:]
    takes = f"but {clash.receiver} takes a batch, whose first axis counts the rows."
    what = f"{culprit.called('the input')} is a single row of shape {clash.given}, {takes}"
    advice = "make it a batch of one row."
    if is_a(culprit.value, "DatasetV2"):
        what = f"{culprit.called('the dataset')} gives one row at a time, {takes}"
        advice, fix = "batch the dataset.", rewrite(culprit, "{}.batch(32)", "dataset")
    elif is_a(culprit.value, "PyDataset") or type(culprit.value).__name__ == "generator":
        what = f"{culprit.called('the generator')} gives one row at a time, {takes}"
        advice = "yield batches. The smallest change is a batch of one row."
        fix = rewrite(culprit, "((np.array([x]), np.array([y])) for x, y in {})", "batches")
    elif len(row) != len(clash.given):
        fix = rewrite(culprit, f"np.reshape({{}}, (1, {sizes(row)}))", "row")
    elif culprit.known and not is_a(culprit.value, "ndarray", "Tensor"):
        fix = rewrite(culprit, "np.array([{}])", "row")
    else:
        fix = rewrite(culprit, "{}[None]", "row")
    table = aligned(clash.wanted, clash.given, from_the_right=True)
    return tell("missing-batch-axis", what, advice, fix, table)


def extra_batch_axis(clash: Clash, scene: Scene) -> Diagnosis:
    culprit, (batches, rows) = clash.culprit, clash.given[:2]
    what = (
        f"{culprit.called('the input')} has one axis too many: it holds "
        f"{'several' if batches is None else batches} {'batch' if batches == 1 else 'batches'} of "
        f"{count(rows, 'row') if rows else 'rows'}, but {clash.receiver} takes one batch."
    )
    advice, fix = "join them, or pass one batch at a time.", rewrite(culprit, "np.concatenate({})")
    node = culprit.code.node if culprit.code else None
    if is_a(culprit.value, "DatasetV2"):
        what = f"{culprit.called('the dataset')} was batched twice: it gives batches of batches."
        advice, fix = "batch only once.", rewrite(culprit, "{}.unbatch()", "dataset")
        if culprit.code and isinstance(node, ast.Call) and called(node) == "batch":
            fix = exchange((culprit.code, culprit.code.at(vars(node.func)["value"]).text))
    elif culprit.code and isinstance(node, ast.List) and len(node.elts) == 1:
        advice = "leave out the square brackets."
        fix = exchange((culprit.code, culprit.code.at(node.elts[0]).text))
    elif is_list(culprit.value) and type(culprit.value[0]) is tuple:
        advice = "pass one batch's features at a time, such as those of the first pair."
        fix = rewrite(culprit, "{}[0][0]")
    elif batches == 1 or clash.wanted[0]:
        advice, fix = "pass one batch at a time, such as the first.", rewrite(culprit, "{}[0]")
    table = aligned(clash.wanted, clash.given, from_the_right=True)
    return tell("extra-batch-axis", what, advice, fix, table)
