"""Advice for lists of rows that are not yet an array, or cannot become one."""

from ..diagnosis import Diagnosis
from ..facts.calls import Value
from ..facts.objects import Shape
from ..facts.scene import Scene
from ..facts.source import Fix, exchange
from .writing import rewrite, rewrite_all, tell


def python_list(lists: list[Value], scene: Scene) -> Diagnosis:
    what = f"{lists[0].called('the data')} is a Python list, where an array is needed."
    if scene.model_call.owner.known or "sizes" in scene.message:
        what += " Keras reads a list as one item for each input of the model, not as rows."
    fix = rewrite_all(lists, "np.array({})")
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
        advice, image = "bring every image to one size.", "np.atleast_3d(image)"
        if len({shape[2:] or (1,) for shape in shapes}) > 1:
            advice = "bring every image to one size and one number of colours (here, grey)."
            image += ".mean(axis=2, keepdims=True)"
        size = next(iter(shapes))[:2]
        fix = rewrite(rows, f"[tf.image.resize({image}, {size}) for image in {{}}]")
    return tell("ragged-rows", what, advice, fix)


def _describe(shape: Shape, position: int) -> str:
    row = f"row {position}" if position >= 0 else "one"
    return f"{row} has length {shape[0]}" if len(shape) == 1 else f"{row} has shape {shape}"
