"""Decide what each column becomes: one feature, several one-hot features, or nothing."""

import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from course_utils.tables.cells import MISSING, any_number, clean, is_date, name_key, word_key
from course_utils.tables.sheet import Column, Source
from course_utils.tables.values import (
    TRUTH,
    flags_as_numbers,
    holds_numbers,
    read_categories,
    read_numbers,
    sample_texts,
)
from course_utils.wording import counted, listing

MOST_CATEGORIES = 50
_BLOCK = 8192


@dataclass
class Feature:
    """How one column of the file is encoded, so that new rows can be encoded the same way."""

    column: str
    source: Source
    categories: list[str] | None = None
    is_flag: bool = False

    @property
    def names(self) -> list[str]:
        if self.categories is None:
            return [self.column]
        return [f"{self.column}={category}" for category in self.categories]

    def read(self, column: Column) -> np.ndarray:
        """New cells as numbers, or as category numbers: -1 is missing and -2 is unseen."""
        if self.categories is None:
            source = Source("The new rows", "row", self.source.decimal or ".")
            column = replace(column, source=source)
            return read_numbers(flags_as_numbers(column) if self.is_flag else column, [])
        number_of = {word_key(name): number for number, name in enumerate(self.categories)}
        number_of |= {name: number for number, name in enumerate(self.categories)}
        texts = [clean(cell) for cell in column.cells]
        known = [number_of.get(text, number_of.get(word_key(text), -2)) for text in texts]
        pairs = list(zip(texts, known, strict=True))
        if unseen := {text for text, n in pairs if n == -2 and text.casefold() not in MISSING}:
            warnings.warn(
                f"{self.column!r} was never {listing(map(repr, sorted(unseen)))} in the file, only "
                f"{listing(self.categories)}. Its one-hot columns are all 0 there, so trust the "
                "prediction less, or check the spelling.",
                stacklevel=4,
            )
        return np.array([-1 if n == -2 and text not in unseen else n for text, n in pairs], int)


def assemble(features: list[Feature], values: list[np.ndarray]) -> np.ndarray:
    """Lay the columns side by side as float32."""
    edges = np.cumsum([0] + [len(feature.names) for feature in features])
    result = np.empty((len(values[0]), edges[-1]), np.float32)

    def fill(start: int) -> None:
        # A block of rows stays in the processor's cache while each column is written into it.
        rows = slice(start, start + _BLOCK)
        for feature, column, left, right in zip(features, values, edges, edges[1:], strict=False):
            block = column[rows, None]
            if feature.categories is not None:
                block = np.where(block == -1, np.nan, block == np.arange(right - left))
            result[rows, left:right] = block

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(0, len(result), _BLOCK)))
    return result


def read_feature(column: Column, notes: list[str]) -> tuple[Feature, np.ndarray] | None:
    """The column's encoding and values, or None if it is left out. `notes` gets the reason."""
    name = column.name
    if holds_numbers(column):
        numbers = read_numbers(column, notes, f", or leave the column out with drop=[{name!r}]")
        if not np.isnan(numbers).all():
            return Feature(name, column.source), numbers
        notes.append(f"Left out {name!r}: it is empty.")
        return None
    texts = sample_texts(column)
    if sum(map(is_date, texts)) > len(texts) / 2:
        notes.append(f"Left out {name!r}: dates or times, such as {texts[0]!r}.")
        return None
    if {text.casefold() for text in texts} <= TRUTH.keys():
        notes.append(f"{name!r}: read true as 1 and false as 0.")
        numbers = read_numbers(flags_as_numbers(column), notes)
        return Feature(name, column.source, is_flag=True), numbers
    if len(set(map(word_key, texts))) <= MOST_CATEGORIES:
        codes, categories = read_categories(column, notes)
        count, filled = len(categories), (codes >= 0).sum()
        if count <= MOST_CATEGORIES and (count <= filled / 2 or count < min(filled, 6)):
            which = f"{counted(count, 'one-hot column')} ({listing(categories)})"
            notes.append(f"Turned {name!r} into {which}.")
            return Feature(name, column.source, categories), codes
    notes.append(f"Left out {name!r}: text with too many different values, such as {texts[0]!r}.")
    return None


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
        whole = cells.dtype.kind in "iuf" and cells.round().equals(cells)
        return "a saved index" if whole or (cells.dtype.kind == "O" and cells.is_unique) else ""
    return ""


def is_running_number(column: Column) -> bool:
    """Whether the cells count up by one, or are 0 (or 1) to n in a shuffled order."""
    count = len(column.cells)
    first = [any_number(clean(cell)) for cell in column.cells.iloc[:5]]
    if count < 5 or not all(number is not None and number.is_integer() for number in first):
        return False
    if len(set(first)) < 5:
        return False
    values = pd.to_numeric(column.cells, errors="coerce").to_numpy()
    if float(values.max()) - float(values.min()) != count - 1:
        return False
    if count >= 20 and values.min() in (0, 1):
        values = np.sort(values)
    return bool((np.diff(values) == 1).all())
