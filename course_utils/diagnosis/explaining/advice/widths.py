"""Advice for rows of the wrong shape."""

from math import prod

from ....wording import count
from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.clash import Clash
from ..facts.objects import Shape, is_a
from ..facts.scene import Scene
from ..facts.source import Fix, exchange
from .declarations import is_sized_by_the_rows, redeclare
from .writing import aligned, rewrite, sizes, tell


def feature_width(clash: Clash, scene: Scene) -> Diagnosis:
    what = (
        f"{clash.receiver} takes rows of {_row(clash.wanted)}, "
        f"but {clash.culprit.called('the input')} has rows of {_row(clash.given)}."
    )
    if scene.pasted and clash.tensor:
        what += " (If this placeholder takes labels, then it is their width that differs.)"
    advice, fix = _rearrange(clash, scene) or _change_the_columns(clash, scene)
    return tell("feature-width", what, advice, fix, aligned(clash.wanted, clash.given))


def reshape_of_other_rows(shape: Shape, batch: Value) -> Diagnosis:
    wanted, given = (None, *shape[1:]), batch.shape or ()
    what = (
        f"the reshape makes rows of {count(_size(wanted), 'number')}, "
        f"but {batch.called('the input')} has rows of {_size(given)}."
    )
    advice = f"look for a column that was added or dropped, or use sizes that hold {_size(given)}."
    fix = Fix(f"tf.reshape({batch.name or 'batch'}, [-1, {_size(given)}])")
    return tell("feature-width", what, advice, fix, aligned(wanted, given))


def _rearrange(clash: Clash, scene: Scene) -> tuple[str, Fix] | None:
    """Where the right numbers were passed, in the wrong arrangement."""
    features, labels, row = clash.culprit, clash.labels, clash.wanted[1:]
    if len(clash.given) == 2 and clash.given[:1] == row:
        if clash.has_a_label_per_row or is_sized_by_the_rows(clash, scene):
            advice = f"{row[0]} is the number of rows. The width is the number of columns."
            return advice, redeclare(clash, (None, clash.given[1]), scene)
        template = "tf.transpose({})" if is_a(features.value, "Tensor") else "{}.T"
        return "rows and columns seem to be swapped. If so, transpose.", rewrite(features, template)
    if None not in row and _size(clash.wanted) == _size(clash.given):
        template = f"np.reshape({{}}, (-1, {sizes(row)}))"
        if is_a(features.value, "DatasetV2"):
            template = f"{{}}.map(lambda x, y: (tf.reshape(x, (-1, {sizes(row)})), y))"
        return "the numbers are right, but not their arrangement.", rewrite(features, template)
    if labels.shape and labels.shape[1:] == row and features.code and labels.code:
        fix = exchange((features.code, labels.code.text), (labels.code, features.code.text))
        return "features and labels seem to be swapped. The features come first.", fix
    return None


def _change_the_columns(clash: Clash, scene: Scene) -> tuple[str, Fix]:
    features, row = clash.culprit, clash.wanted[1:]
    label = clash.labels.value.name if is_a(clash.labels.value, "Series") else None
    if is_a(features.value, "DataFrame") and type(label) is str and label in features.value:
        advice = "the column of labels is still among the features. Leave it out."
        return advice, rewrite(features, f"{{}}.drop(columns={label!r})")
    if is_a(features.value, "DataFrame") and "Unnamed: 0" in features.value:
        advice = "the first column holds the row numbers that `to_csv` wrote. Leave it out."
        return advice, rewrite(features, '{}.drop(columns="Unnamed: 0")')
    is_same_colour = len(row) == 3 and clash.given[3:] == row[2:]
    if is_same_colour and not is_a(features.value, "DatasetV2"):
        return "bring the images to that size.", rewrite(
            features, f"tf.image.resize({{}}, {row[:2]})"
        )
    fix = redeclare(clash, (None, *(clash.given[1:] or (1,))), scene)
    if len(row) == 1 and _was_built_for_other_data(clash, fix, scene):
        advice = "pass the columns that it was built for. Was one added or dropped?"
        return advice, _choose_the_columns(features, row[0], scene)
    advice = "look for a column that was added or dropped. If the data is right, build to fit it"
    has_own_weights = clash.tensor or clash.receiver == "the function"
    return advice + (", the first weights too." if has_own_weights else "."), fix


def _was_built_for_other_data(clash: Clash, redeclared: Fix, scene: Scene) -> bool:
    call = scene.model_call
    if call.name in ("predict", "evaluate") or scene.went_through("sklearn"):
        return True
    if call.name == "fit":  # then it is the validation data that differs
        return bool(clash.culprit.code) and clash.culprit.value is not call.argument(0, "x").value
    return call.owner.known and bool(call.code) and not redeclared.replaces


def _choose_the_columns(features: Value, width: int | None, scene: Scene) -> Fix:
    if is_a(features.value, "DataFrame"):
        columns, made = {*features.value.columns}, scene.definition(features.name)
        tables = (v for v in scene.variables if is_a(v.value, "DataFrame") and v.shape)
        for table in (v for v in tables if v.value.shape[1] == width):
            if {*table.value.columns} < columns:
                return rewrite(features, f"{{}}[{table.name}.columns]")
            if made and "get_dummies" in made.text and columns & {*table.value.columns}:
                return rewrite(
                    features, f"{{}}.reindex(columns={table.name}.columns, fill_value=0)"
                )
    name = features.name if features.name.isidentifier() else "features"
    return Fix(f"{name} = table[training_columns].to_numpy()")


def _row(shape: Shape) -> str:
    return count(_size(shape), "number") if len(shape) <= 2 else f"shape {shape[1:]}"


def _size(shape: Shape) -> int:
    return prod(size or 0 for size in shape[1:])
