"""Encode new raw rows exactly as the file's rows were encoded."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables.cells import MISSING, clean, name_key, word_key
from course_utils.tables.columns.numbers import flags_as_numbers, read_numbers
from course_utils.tables.features import Feature, assemble
from course_utils.tables.sheet import Column, Source
from course_utils.wording import counted, listing


@dataclass
class Encoder:
    columns: list[str]  # all of the file's
    label_at: int | None
    features: list[Feature]

    def encode(self, rows: Any) -> np.ndarray:
        records = [self._by_name(row, number) for number, row in enumerate(_one_by_one(rows))]
        values = []
        for feature in self.features:
            cells = pd.Series([record[feature.column] for record in records], dtype=object)
            values.append(_read(feature, cells))
        return assemble(self.features, values)

    def _by_name(self, row: Any, number: int) -> dict[str, Any]:
        needed = [feature.column for feature in self.features]
        if not isinstance(row, Mapping):
            return dict(zip(self._order_of(len(row), number), row, strict=True))
        if all(name in row for name in needed):
            return dict(row)
        loose = {name_key(str(key)): value for key, value in row.items()}
        record = {name: row.get(name, loose.get(name_key(name))) for name in needed}
        absent = [name for name in needed if name_key(name) not in loose]
        if absent and list(row) == list(range(len(row))):  # a DataFrame without column names
            return self._by_name(list(row.values()), number)
        for name in absent:
            if self.columns.index(name) in row:
                record[name] = row[self.columns.index(name)]
            else:
                raise ValueError(
                    f"Row {number} has no {name!r}; it has {listing(map(repr, row))}. Each row "
                    f"needs {listing(map(repr, needed), most=20)}. Use None for a missing value."
                )
        return record

    def _order_of(self, count: int, number: int) -> list[str]:
        """The columns that a plain list of `count` values stands for."""
        used = [feature.column for feature in self.features]
        if count == len(used):
            return used
        label = None if self.label_at is None else self.columns[self.label_at]
        unlabelled = [name for name in self.columns if name != label]
        wanted = {*used, label}
        for order in (unlabelled, self.columns, [name for name in self.columns if name in wanted]):
            if len(order) == count:
                return order
        raise ValueError(
            f"Row {number} has {counted(count, 'value')}, but a row needs {len(used)}: "
            f"{listing(used, most=20)}. Give those in that order, or a dict from names to values."
        )


def _read(feature: Feature, cells: pd.Series) -> np.ndarray:
    """New cells as numbers, or as category numbers: -1 is missing and -2 is unseen."""
    if feature.categories is None:
        source = Source("The new rows", "row", feature.source.decimal or ".")
        column = Column(feature.column, cells, source)
        return read_numbers(flags_as_numbers(column) if feature.is_flag else column, [])
    number_of = {word_key(name): number for number, name in enumerate(feature.categories)}
    number_of |= {name: number for number, name in enumerate(feature.categories)}
    texts = [clean(cell) for cell in cells]
    code_of = {}
    for text in set(texts):
        unknown = -1 if text.casefold() in MISSING else -2
        code_of[text] = number_of.get(text, number_of.get(word_key(text), unknown))
    if unseen := [text for text, code in code_of.items() if code == -2]:
        warnings.warn(
            f"{feature.column!r} was never {listing(map(repr, sorted(unseen)))} in the file, only "
            f"{listing(feature.categories)}. Its one-hot columns are all 0 there, so trust the "
            "prediction less, or check the spelling.",
            stacklevel=4,
        )
    return np.array([code_of[text] for text in texts], int)


def _one_by_one(rows: Any) -> list:
    """A list of rows, each a dict or a list, from one row or several in any common form."""
    if isinstance(rows, pd.DataFrame):
        return rows.to_dict("records")
    if isinstance(rows, pd.Series):
        return [rows.to_dict()]
    if isinstance(rows, Mapping):
        several = any(map(_is_collection, rows.values()))
        return pd.DataFrame(dict(rows)).to_dict("records") if several else [rows]
    if not _is_collection(rows):
        raise TypeError(
            f"encode got a single {type(rows).__name__}. Give a row as a dict or a list of values, "
            "or several rows as a list of those or a DataFrame."
        )
    rows = list(rows)
    if not all(map(_is_collection, rows)):
        return [rows]
    return [
        row.ravel() if isinstance(row, np.ndarray) else _one_by_one(row)[0] if len(row) else row
        for row in rows
    ]


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)
