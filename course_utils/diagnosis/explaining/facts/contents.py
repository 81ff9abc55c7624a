"""What a table, array or list holds, judged from a sample of it."""

from dataclasses import dataclass
from typing import Any

from .objects import Shape, dtype_of, is_a, is_array, is_list, is_number, shape_of

_MOST_ROWS = 1_000
_MOST_LENGTHS = 60_000
_MOST_CELLS = 3_000
_MOST_COLUMNS = 30


@dataclass
class Text:
    example: str
    columns: list[Any]
    spells_numbers: bool  # such as "1.5"
    is_header: bool = False  # the words fill the first row, and only that


def text_in(data: Any) -> Text | None:
    if is_array(data) and is_a(data, "DataFrame"):
        odd = [
            n for n, dtype in enumerate(data.dtypes.iloc[:_MOST_CELLS]) if dtype.kind not in "biuf"
        ]
        texts = {n: text_in(data.iloc[:300, n]) for n in odd[:_MOST_COLUMNS]}
        found = {data.columns[n]: text for n, text in texts.items() if text}
        if not found:
            return None
        worst = min(found.values(), key=lambda text: text.spells_numbers)
        return Text(worst.example, list(found), worst.spells_numbers)
    shape = shape_of(data) or ()
    sample = cells(data) if shape else []
    odd_cells = [cell for cell in sample if _is_text(cell)]
    is_a_shape = is_list(data) and len(shape) == 1 and None in odd_cells
    if not odd_cells or is_a_shape:  # such as [None, 3]
        return None
    words = [word for word in map(str, odd_cells) if not spells_number(word)]
    first_row = sample[: shape[1]] if len(shape) == 2 and shape[0] != 1 else []
    is_header = bool(words) and words == [cell for cell in first_row if _is_text(cell)]
    return Text(
        (words or [str(odd_cells[0])])[0], [], not words, is_header and len(words) == shape[1]
    )


def cells(data: Any) -> list[Any]:
    """The first few thousand single values."""
    found: list[Any] = []
    waiting = [data]
    for _ in range(_MOST_CELLS):
        if not waiting or len(found) > _MOST_CELLS:
            break
        item = waiting.pop()
        if is_list(item):
            waiting += item[:_MOST_CELLS][::-1]
        elif type(item) in (int, float, str) or not is_array(item):
            found.append(item)
        elif is_a(item, "ndarray"):
            found += item.flat[:_MOST_CELLS].tolist() if item.dtype.kind != "M" else [item.flat[0]]
        elif is_a(item, "Series"):
            found += item.iloc[:_MOST_CELLS].tolist()
    return found


def numbers_in(data: Any) -> set[float]:
    if is_array(data) and is_a(data, "EagerTensor") and data.shape.num_elements() <= _MOST_CELLS:
        data = data.numpy()
    return {cell for cell in cells(data) if is_number(cell)}


def row_shapes(data: Any) -> dict[Shape, int]:
    """For a list, or an array of objects: each shape of row, and where it first appears."""
    if dtype_of(data) == "object" and len(data.shape) == 1:
        data = (data.iloc if is_a(data, "Series") else data)[:_MOST_LENGTHS].tolist()
    if not is_list(data) or not data:
        return {}
    # A length is quicker to take than a shape, so many more rows are searched for an odd one.
    lengths = [len(row) if type(row) is list else -1 for row in data[:_MOST_LENGTHS]]
    odd = [lengths.index(min(lengths)), lengths.index(max(lengths))]
    shapes: dict[Shape, int] = {}
    for position in sorted({*range(len(data))[:_MOST_ROWS], *odd, len(data) - 1}):
        shapes.setdefault(shape_of(data[position]) or (), position)
    return shapes


def is_mixed(data: Any) -> bool:
    """An array of Python objects, or a table that would become one."""
    if is_array(data) and is_a(data, "DataFrame"):
        return bool({dtype.kind for dtype in data.dtypes.iloc[:_MOST_CELLS]} - {*"iuf"})
    return dtype_of(data) in ("object", "category")


def is_list_of_rows(data: Any) -> bool:
    return type(data) is list and holds_numbers(data)


def holds_numbers(data: Any) -> bool:
    """Whether a list's first item is a number, an array, or such a list in turn."""
    for _ in range(6):
        data = data[0] if is_list(data) and data else data
    return is_number(data) or is_array(data)


def _is_text(cell: Any) -> bool:
    if type(cell) in (int, float):
        return False
    return (
        cell is None or type(cell) in (str, bytes) or is_a(cell, "str_", "Timestamp", "datetime64")
    )


def spells_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
