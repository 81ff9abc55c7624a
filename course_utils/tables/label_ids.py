"""Whether a label file's ids say which row of features each label belongs to."""

import re

import numpy as np
import pandas as pd

from course_utils.tables.cells import clean, is_word, name_key
from course_utils.tables.recipes.ids import is_running_number, names_the_rows
from course_utils.tables.sheet import Column, Doubt, Sheet

_FIRST = 5  # ids are looked for in so many columns of a label file


def shared_ids(labels: Sheet, features: Sheet) -> tuple[Column, int, np.ndarray] | None:
    """The labels' id column, the place of the features', and each row's place among the labels."""
    for place, ids in enumerate(labels.columns[:_FIRST] if len(labels.columns) > 1 else []):
        for at, other in enumerate(features.columns):
            same_name = ids.heading is not None and name_key(ids.name) == name_key(other.name)
            if not (same_name or at == place == 0 or (place == 0 and names_the_rows(other, at))):
                continue
            ours, theirs = _comparable(ids, other)
            is_id = bool(same_name and ids.heading and names_the_rows(ids, place))
            if ours.equals(theirs) and (is_id or ours.is_unique):
                return ids, at, np.arange(len(ours))
            shared, files = theirs.isin(ours).mean(), f"{ids.source.file} and {other.source.file}"
            are_ids = ours.is_unique and (same_name or theirs.is_unique)
            # pandas numbers its rows afresh after many steps, so its 0, 1, 2 may name nothing.
            if not ids.heading and any(not c.heading and _counts_up(c) for c in (ids, other)):
                if shared == 1 and (names_the_rows(other, at) or is_running_number(other)):
                    raise ValueError(
                        f"{files} number their rows in different orders. If a number means the "
                        "same row in both, name that column id in both files. If the rows are "
                        "already in the same order, delete it from the label file."
                    )
            elif are_ids and shared > (0.5 if same_name else 0.9):
                return ids, at, ours.get_indexer(theirs)
            elif is_id:
                raise ValueError(
                    f"The ids in {ids.name!r} of {files} do not pair one to one. Give both the "
                    "same ids, each once. Only if the rows are in the same order, delete them."
                )
    return None


def pairing_note(ids: Column, other: Column, rows: np.ndarray) -> str:
    """An id without a partner in each of the two files is likely to be a slip."""
    note = f"Paired the rows by {ids.name!r} and {other.name!r}"
    spare = np.delete(ids.cells, rows[rows >= 0])
    if rows.min() >= 0 or not len(spare):
        return f"{note}."
    lost = f"{clean(other.cells[rows.argmin()])!r} has no label and {clean(spare[0])!r} no features"
    return Doubt(f"{note}, but {lost}. Check how the ids are spelt.")


def doubts_about_order(unused: list[Column], features: Sheet) -> list[Doubt]:
    """For rows paired by their order, beside these columns of the label file."""
    for ids in _ids_among(unused):
        if _ids_among(features.columns) or not _is_sorted(ids):
            note = f"Paired the rows by their order, because the ids in {ids.name!r}, such as "
            note += f"{clean(ids.cells[0])!r}, are not in {features.source.file}. If the order "
            return [Doubt(f"{note}differs, the labels are wrong: give both files the same ids.")]
    return []


def _comparable(*columns: Column) -> list[pd.Index]:
    """R writes the id 'TCGA-01' as 'TCGA.01', so marks and case count only where they must."""
    written = [pd.Index([clean(cell) for cell in column.cells]) for column in columns]
    if any(column.is_parsed for column in columns):
        return written
    loose = [pd.Index([re.sub(r"[\W_]", ".", text.casefold()) for text in w]) for w in written]
    return loose if all(ids.is_unique for ids in loose) else written


def _counts_up(column: Column) -> bool:
    return is_running_number(column) and _is_sorted(column)


def _is_sorted(column: Column) -> bool:
    keys = [(len(text), text) for text in map(clean, column.cells)]  # so that S9 is before S10
    return keys == sorted(keys)


def _ids_among(columns: list[Column]) -> list[Column]:
    return [
        column
        for at, column in enumerate(columns[:_FIRST])
        if names_the_rows(column, at)
        or (is_word(clean(column.cells[0])) and pd.Index(column.cells).is_unique)
    ]
