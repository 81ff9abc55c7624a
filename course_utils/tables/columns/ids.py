"""Columns that only tell the rows apart: ids, saved indexes and running numbers."""

import re

import numpy as np
import pandas as pd

from course_utils.tables.cells import any_number, clean, name_key
from course_utils.tables.sheet import Column


def names_the_rows(column: Column, position: int) -> str:
    """Why this column only tells rows apart, or '' if it may say something about them."""
    cells, key = column.cells, name_key(column.name)
    if key == "id":
        return "an id"
    if re.search(r"([_ .](id|Id|ID)|[a-z](Id|ID))$", column.name) and cells.is_unique:
        return "an id"
    if re.fullmatch(r"unnamed:0(\.\d+)?", key):
        return "a saved index"
    if position == 0 and (column.heading == "" or (key == "index" and cells.is_unique)):
        whole = column.is_parsed and cells.round().equals(cells)
        return "a saved index" if whole or (cells.dtype.kind == "O" and cells.is_unique) else ""
    return ""


def is_running_number(column: Column) -> bool:
    """Whether the cells count up by one, or are 0 (or 1) to n in a shuffled order."""
    count = len(column.cells)
    first = [any_number(clean(cell)) for cell in column.cells.iloc[:5]]
    if len(set(first)) < 5 or not all(n is not None and n.is_integer() for n in first):
        return False
    values = pd.to_numeric(column.cells, errors="coerce").to_numpy()
    if float(values.max()) - float(values.min()) != count - 1:
        return False
    if count >= 20 and values.min() in (0, 1):
        values = np.sort(values)
    return bool((np.diff(values) == 1).all())
