"""Advice for the batch axis and for the shape of a row."""

import ast
from math import prod

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash
from ..facts.objects import Shape, is_a, is_list
from ..facts.scene import Scene
from ..facts.source import Code, Fix, called, exchange
from .writing import aligned, count, rewrite, sizes, tell


def fixed_batch(clash: Clash, scene: Scene) -> Diagnosis:
    what = (
        f"{clash.receiver} takes exactly {count(clash.wanted[0], 'row')}, but "
        f"{clash.culprit.called('this batch')} has {clash.given[0]}. "
        "No weight depends on the number of rows, so it need not be fixed."
    )
    advice = "write `None`, which means any number, for the first axis. Then run from there again."
    fix = _redeclare(clash, (None, *clash.wanted[1:]), scene)
    return tell("fixed-batch", what, advice, fix, aligned(clash.wanted, clash.given))


def fixed_reshape(shape: Shape, rows: Value, reshape: Code | None) -> Diagnosis:
    given = rows.rows or len(rows.value)
    what = f"the reshape asks for exactly {shape[0]} rows, but {rows.called('this batch')} has {given}."
    advice = "write -1, which means as many rows as there are, for the first axis."
    fix = Fix(f"tf.reshape({rows.name or 'batch'}, [-1, {sizes(shape[1:])}])")
    if reshape:
        fix = exchange((reshape.at(sizes_in(reshape.node)[0]), "-1"))
    return tell("fixed-batch", what, advice, fix, aligned(shape, (given, *shape[1:])))


def stateful_batch(clash: Clash, scene: Scene) -> Diagnosis:
    (wanted,), (given,) = clash.wanted[:1], clash.given[:1]
    what = (
        f"a stateful layer keeps one state for each of exactly {count(wanted, 'row')}, "
        f"but this batch has {given}."
    )
    advice = (
        f"pass {wanted} rows at a time, or build the model without state and with any batch size."
    )
    edits = []
    for code in scene.written("stateful"):
        if isinstance(code.node, ast.keyword) and code.node.arg == "stateful":
            edits.append((code, "stateful=False"))
    fix = exchange(edits[0]) if edits else Fix("keras.layers.LSTM(units, stateful=False)")
    return tell("fixed-batch", what, advice, fix, aligned((wanted,), (given,)))


def rows_in_the_input_shape(clash: Clash, scene: Scene) -> Diagnosis:
    what = (
        f"{clash.receiver} was given the shape of all {clash.given[0]} rows as the shape of one row. "
        "Keras adds the axis for the rows by itself."
    )
    fix = _redeclare(clash, (None, *clash.given[1:]), scene)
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
    elif (
        len(row) != len(clash.given)
        or culprit.known
        and not is_a(culprit.value, "ndarray", "Tensor")
    ):
        fix = rewrite(culprit, f"np.reshape({{}}, (1, {sizes(row)}))".replace(", ))", ",))"), "row")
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
        what = f"{culprit.called('the dataset')} was batched twice, so each element is a batch of batches."
        advice, fix = "batch only once.", rewrite(culprit, "{}.unbatch()", "dataset")
        if culprit.code and isinstance(node, ast.Call) and called(node) == "batch":
            fix = exchange((culprit.code, culprit.code.at(vars(node.func)["value"]).text))
    elif culprit.code and isinstance(node, ast.List) and len(node.elts) == 1:
        advice = "leave out the square brackets."
        fix = exchange((culprit.code, culprit.code.at(node.elts[0]).text))
    elif is_list(culprit.value) and type(culprit.value[0]) is tuple:
        fix = rewrite(culprit, "np.concatenate([x for x, y in {}])")
    elif batches == 1 or clash.wanted[0]:
        advice, fix = "pass one batch at a time, such as the first.", rewrite(culprit, "{}[0]")
    table = aligned(clash.wanted, clash.given, from_the_right=True)
    return tell("extra-batch-axis", what, advice, fix, table)


def feature_width(clash: Clash, scene: Scene) -> Diagnosis:
    culprit, wanted, given = clash.culprit, clash.wanted, clash.given
    what = (
        f"{clash.receiver} takes rows of {_row(wanted)}, but {culprit.called('the input')} "
        f"has rows of {_row(given)}."
    )
    if len(given) == 2 and given[:1] == wanted[1:]:
        advice = "rows and columns seem to be swapped. Transpose it."
        fix = rewrite(culprit, "tf.transpose({})" if is_a(culprit.value, "Tensor") else "{}.T")
    elif None not in wanted[1:] and _size(wanted) == _size(given):
        advice = "each row has the right numbers in another arrangement. Reshape it."
        fix = rewrite(culprit, f"np.reshape({{}}, (-1, {sizes(wanted[1:])}))")
        if is_a(culprit.value, "DatasetV2"):
            reshape = f"tf.reshape(x, (-1, {sizes(wanted[1:])}))"
            fix = rewrite(culprit, f"{{}}.map(lambda x, y: ({reshape}, y))")
    elif (
        clash.labels.shape
        and clash.labels.shape[1:] == wanted[1:]
        and culprit.code
        and clash.labels.code
    ):
        advice = "features and labels seem to be swapped. The features come first."
        fix = exchange(
            (culprit.code, clash.labels.code.text), (clash.labels.code, culprit.code.text)
        )
    else:
        advice = (
            "a trained model needs the very columns that it was trained on, so look for one that "
            "was added or dropped. If the data is right, build the model to fit it."
        )
        fix = _redeclare(clash, (None, *given[1:]), scene)
    return tell("feature-width", what, advice, fix, aligned(wanted, given))


def sizes_in(reshape: ast.AST) -> list[ast.expr]:
    """The sizes in `tf.reshape(x, [8, 5])`, `x.reshape((8, 5))` or `x.reshape(8, 5)`."""
    if not isinstance(reshape, ast.Call):
        return []
    arguments = [*reshape.args, *(keyword.value for keyword in reshape.keywords)]
    listed = [node.elts for node in arguments if isinstance(node, ast.List | ast.Tuple)]
    return listed[-1] if listed else reshape.args


def _row(shape: Shape) -> str:
    return count(_size(shape), "number") if len(shape) <= 2 else f"shape {shape[1:]}"


def _size(shape: Shape) -> int:
    return prod(size or 0 for size in shape[1:])


def _redeclare(clash: Clash, shape: Shape, scene: Scene) -> Fix:
    """The line that declared the wanted shape, with `shape` in its place."""
    whole, row = list(shape), shape[1:]
    if clash.tensor:
        own = scene.definition(clash.slot_name)
        declarations = [own] if own else scene.calls_of("placeholder")
        fallback = f"{clash.slot_name or 'x'} = tf.compat.v1.placeholder(tf.float32, {whole})"
    elif scene.model_call.owner.known or clash.receiver == "the model":
        declarations, fallback = scene.calls_of("Input"), f"keras.Input(shape={row})"
    elif clash.receiver in ("the function", "the dataset's signature"):
        declarations, fallback = scene.calls_of("TensorSpec"), f"tf.TensorSpec({whole}, tf.float32)"
    else:
        declarations = [code for code in [scene.definition(clash.receiver.strip("`"))] if code]
        fallback = f"weights = tf.Variable(tf.random.normal([{shape[-1]}, n_outputs]))"
    for code in (piece for declaration in declarations for piece in declaration.walk()):
        seen = scene.peek(code.node)
        if is_list(seen) and all(size is None or type(size) is int for size in seen):
            if tuple(seen) == clash.wanted:
                return exchange((code, str(whole)))
            if tuple(seen) == clash.wanted[1:] != row and "Input" in fallback:
                return exchange((code, str(row)))
            if "weights" in fallback and len(seen) == 2 and seen[0] == clash.wanted[-1]:
                return exchange((code, str((shape[-1], seen[1]))))
    return Fix(fallback)
