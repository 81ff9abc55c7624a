"""Advice for row counts that differ, or that leave no batch."""

import ast

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.scene import Scene
from ..facts.source import Fix, called, exchange
from .writing import aligned, count, rewrite, tell


def row_count(
    rows: int | None, label_rows: int | None, features: Value, labels: Value, scene: Scene
) -> Diagnosis:
    what = (
        f"{features.called('the first array')} has {count(rows, 'row')}, but "
        f"{labels.called('the second')} has {label_rows}. Each row needs exactly one label."
    )
    advice = (
        "find the step that cut or filtered only one of the two (a slice, a split, a header line), "
        "and do the same to both. Cutting the longer one at random would pair rows with wrong labels."
    )
    fix = Fix("features, labels = all_features[chosen], all_labels[chosen]")
    if unpacking := _split_unpacked_wrongly(features, labels, scene):
        advice = (
            "`train_test_split` returns both parts of the features, then both parts of the labels."
        )
        fix = unpacking
    elif (features.shape or ())[1:] == (label_rows,):
        advice, fix = (
            "rows and columns seem to be swapped. Transpose it.",
            rewrite(features, "{}.T"),
        )
    elif (labels.shape or ())[1:] == (rows,):
        advice, fix = "the labels lie in a row. Transpose them.", rewrite(labels, "{}.T", "labels")
    table = aligned((rows, *(labels.shape or ())[1:]), labels.shape or (label_rows,))
    return tell("row-count", what, advice, fix, table)


def zero_batches(name: str, rows: int, batch_size: int, scene: Scene) -> Diagnosis:
    what = (
        f"`{name}` is 0: {count(rows, 'row')} do not fill one batch of {batch_size}, and the "
        "division rounds down. So the loop never ran, and nothing was trained."
    )
    fix = Fix(f"{name} = math.ceil({rows} / {batch_size})")
    definition = scene.definition(name)
    for code in definition.walk() if definition else []:
        if definition and isinstance(code.node, ast.BinOp):
            top, bottom = code.at(code.node.left).text, code.at(code.node.right).text
            fix = exchange((definition, f"int(np.ceil({top} / {bottom}))"))
            break
    return tell(
        "no-batches", what, "round up, so that a short batch counts, or use smaller batches.", fix
    )


def no_rows(empty: Value, scene: Scene) -> Diagnosis:
    what = f"{empty.called('the input')} has 0 rows, so there is no batch to work on."
    advice = "look at the slice or filter that made it: it may start past the last row."
    return tell("no-batches", what, advice, Fix(f"print({empty.name or 'features'}.shape)"))


def empty_dataset(dataset: Value, scene: Scene) -> Diagnosis:
    what = f"{dataset.called('the dataset')} gives no batch at all."
    advice = "with fewer rows than one batch, `drop_remainder=True` drops them all. So can `skip`."
    fix = Fix("dataset = rows.batch(batch_size, drop_remainder=False)")
    for code in scene.written("drop_remainder"):
        if isinstance(code.node, ast.keyword) and code.node.arg == "drop_remainder":
            fix = exchange((code, "drop_remainder=False"))
            break
    return tell("no-batches", what, advice, fix)


def _split_unpacked_wrongly(features: Value, labels: Value, scene: Scene) -> Fix | None:
    for code in scene.written("train_test_split"):
        match code.node:
            case ast.Assign([ast.Tuple([a, b, c, d]) as targets], value) if (
                called(value) == "train_test_split"
            ):
                first, second, third, fourth = (code.at(name).text for name in (a, b, c, d))
                if (features.name, labels.name) in ((first, second), (third, fourth)):
                    return exchange((code.at(targets), f"{first}, {third}, {second}, {fourth}"))
    return None
