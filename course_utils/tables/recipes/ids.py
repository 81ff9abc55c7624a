"""Columns that only tell the rows apart: ids, a saved index, a running number."""

import re

import numpy as np
import pandas as pd

from course_utils.tables.cells import any_number, clean, name_key
from course_utils.tables.sheet import Column

RUNNING = "a running number"


def why_it_is_no_feature(column: Column, position: int) -> str:
    """'' if the column may say something about the rows."""
    return names_the_rows(column, position) or (RUNNING if is_running_number(column) else "")


def names_the_rows(column: Column, position: int) -> str:
    may_be_index = position == 0 and (column.heading == "" or name_key(column.name) == "index")
    if not may_be_index and not re.search("(?i)id$|unnamed", column.name):
        return ""
    key, is_unique = name_key(column.name), pd.Index(column.cells).is_unique
    if key == "id" or (is_unique and re.search(r"([_ .](id|Id|ID)|[a-z](Id|ID))$", column.name)):
        return "an id"
    is_whole = column.is_parsed and not (column.cells % 1 > 0).any()
    could_name = is_unique and (is_whole or not column.is_parsed)
    if may_be_index and (could_name or (is_whole and key != "index")):
        return "a saved index"
    return "a saved index" if re.fullmatch(r"unnamed:0(\.\d+)?", key) else ""


def is_running_number(column: Column) -> bool:
    """Whether the cells count up by one, or are 0 (or 1) to n in a shuffled order."""
    first = column.cells[:5].tolist()
    first = first if column.is_parsed else [any_number(clean(cell)) for cell in first]
    if len(set(first)) < 5 or any(number is None or number % 1 for number in first):
        return False
    if max(first) - min(first) >= len(column.cells):
        return False
    numbers = pd.to_numeric(column.cells, errors="coerce")
    if float(numbers.max()) - float(numbers.min()) != len(numbers) - 1:
        return False
    if len(numbers) >= 20 and numbers.min() in (0, 1):
        numbers = np.sort(numbers)
    return bool((np.diff(numbers) == 1).all())
