"""Encode new raw rows exactly as the file's rows were encoded."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from course_utils.tables.cells import name_key
from course_utils.tables.features import Feature, assemble
from course_utils.tables.sheet import Column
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
            values.append(feature.read(Column(feature.column, cells, feature.source)))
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
