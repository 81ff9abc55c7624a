"""Advice for data that is not one array of numbers of one type."""

import ast

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.contents import Text
from ..facts.objects import Shape, dtype_of, is_a
from ..facts.roles import named_like_labels
from ..facts.scene import Scene
from ..facts.source import Fix, exchange
from .writing import quote, rewrite, tell

_MOST_NAMED_COLUMNS = 4
_MISSING = ("", "?", "-", "NA", "n/a", "N/A", "None")


def python_list(lists: list[Value], scene: Scene) -> Diagnosis:
    what = f"{lists[0].called('the data')} is a Python list, where an array is needed."
    if scene.model_call.owner.known or "sizes" in scene.message:
        what += " Keras reads a list as one item for each input of the model, not as rows."
    edits = [(value.code, f"np.array({value.code.text})") for value in lists if value.code]
    fix = exchange(*edits) if edits else rewrite(lists[0], "np.array({})")
    return tell("python-list", what, "turn the list into one array.", fix)


def column_of_lists(column: Value) -> Diagnosis:
    what = f"each cell of {column.called('the data')} holds a whole list, not a number."
    return tell(
        "python-list", what, "stack the cells into one array.", rewrite(column, "np.stack({})")
    )


def ragged_rows(rows: Value, shapes: dict[Shape, int], scene: Scene) -> Diagnosis:
    what = f"the rows of {rows.called('the data')} are not all the same size"
    if len(shapes) > 1:
        one, other = (_describe(*row) for row in list(shapes.items())[:2])
        what += f": {one}, but {other.replace('one', 'another')}"
    what += ". An array or a batch is a rectangle."
    advice = "if a value was lost, repair that row. If the lengths really vary, pad with zeros."
    fix = rewrite(rows, 'keras.utils.pad_sequences({}, padding="post", dtype="float32")', "rows")
    if "batch" in scene.message:
        fix = Fix("dataset = dataset.padded_batch(batch_size)")
        for code in scene.calls_of("batch"):
            method = code.at(vars(code.node)["func"])
            fix = exchange((method, method.text.removesuffix("batch") + "padded_batch"))
            break
    elif any(word in scene.message for word in ("columns", "fields")):
        advice = "open the file at the line that the message names, and repair it. Or leave it out."
        fix = Fix('table = pd.read_csv(path, on_bad_lines="warn").dropna()')
    elif len({shape[1:] for shape in shapes}) > 1 or any(len(shape) == 3 for shape in shapes):
        advice = "bring every image to one size, and make them all grey or all in colour."
        size = next(iter(shapes))[:2]
        fix = rewrite(rows, f"[tf.image.resize(np.atleast_3d(image), {size}) for image in {{}}]")
    return tell("ragged-rows", what, advice, fix)


def non_numeric(data: Value, text: Text) -> Diagnosis:
    place = data.called("the data")
    if text.columns:
        names = ", ".join(map(quote, text.columns[:_MOST_NAMED_COLUMNS]))
        more = " and more" if len(text.columns) > _MOST_NAMED_COLUMNS else ""
        place += f", in column{'s' if len(text.columns) > 1 else ''} {names}{more},"
    found = {"": "text", "None": "`None`"}.get(text.example, f"text such as {quote(text.example)}")
    what = f"{place} holds {found}. A network computes with numbers only."
    if text.spells_numbers:
        advice = "these are numbers that were read as text. Convert them."
        fix = rewrite(data, 'np.array({}).astype("float32")')
    elif not data.known:
        advice = "let `load_table` read the file: it finds a header, gaps and columns of words."
        fix = Fix('from course_utils import load_table\ntable = load_table("my_file.csv")')
    elif len(data.shape or ()) == 1 or named_like_labels(data.name):
        advice = "give each class a number."
        fix = rewrite(data, "np.unique({}, return_inverse=True)[1]", "labels")
    else:
        advice = (
            "give each word a column of its own, holding 0 or 1, and build the model for the wider "
            "rows. Drop a column of names or dates instead."
        )
        table = (
            "{}"
            if text.columns and not _is_taken_from_table(data)
            else "pd.DataFrame({}).infer_objects()"
        )
        fix = rewrite(data, f'pd.get_dummies({table}).to_numpy("float32")')
        if text.example.strip() in _MISSING:
            advice = "this marks a gap. Make it NaN, then drop the row or fill it (here with 0)."
            fix = rewrite(data, 'pd.DataFrame({}).apply(pd.to_numeric, errors="coerce").fillna(0)')
    return tell("non-numeric", what, advice, fix)


def header_line(text: Text, scene: Scene) -> Diagnosis:
    what = f"the file's first line holds text such as {quote(text.example)}, which is no number."
    advice = "if that line names the columns, skip it. For columns of words, use `load_table`."
    fix = Fix('np.loadtxt(path, delimiter=",", skiprows=1)')
    if (code := scene.call.code) and scene.call.name == "loadtxt" and "skiprows" not in code.text:
        fix = exchange((code, code.text[:-1].rstrip(", \n") + ", skiprows=1)"))
    return tell("non-numeric", what, advice, fix)


def object_array(data: Value) -> Diagnosis:
    what = (
        f"{data.called('the data')} has dtype `object`: Python objects, not plain numbers. "
        "A table that mixes True and False, categories or None with numbers gives such an array."
    )
    return tell("non-numeric", what, "convert it.", rewrite(data, '{}.astype("float32")'))


def dtype_mismatch(wanted: str, given: str, is_demand: bool, scene: Scene) -> Diagnosis:
    typed = {dtype_of(value.value): value for value in scene.suspects[::-1]}
    # Networks compute in float32, so the other side is the one to convert, unless it is a weight.
    can_turn = not is_demand and wanted in typed and not is_a(typed[wanted].value, "Variable")
    if can_turn and (given == "float32" or is_a(typed.get(given, Value()).value, "Variable")):
        wanted, given = given, wanted
    passed = [v for v in scene.call.arguments() if dtype_of(v.value) == given and v.code]
    culprits = (passed[:1] if is_demand else passed) or [typed.get(given, Value())]
    names = " and ".join(culprit.called("one value") for culprit in culprits)
    what = (
        f"{names} {'is' if len(culprits) == 1 else 'are'} {given}, where {wanted} is needed. "
        "TensorFlow does not convert between types by itself."
    )
    if given == "float64":
        what += " NumPy makes float64 unless told otherwise."
    edits = [(v.code, f"tf.cast({v.code.text}, tf.{wanted})") for v in culprits if v.code]
    fix = exchange(*edits) if edits else rewrite(culprits[0], f"tf.cast({{}}, tf.{wanted})", "x")
    return tell("dtype-mismatch", what, f"convert to {wanted}.", fix)


def _is_taken_from_table(data: Value) -> bool:
    return bool(data.code and isinstance(data.code.node, ast.Attribute | ast.Call))


def _describe(shape: Shape, position: int) -> str:
    row = f"row {position}" if position >= 0 else "one"
    return f"{row} has length {shape[0]}" if len(shape) == 1 else f"{row} has shape {shape}"
