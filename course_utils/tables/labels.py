"""Turn the label column, or columns, into class numbers or targets."""

from dataclasses import dataclass

import numpy as np

from course_utils.tables.cells import clean
from course_utils.tables.sheet import Column
from course_utils.tables.values import (
    flags_as_numbers,
    holds_numbers,
    read_categories,
    read_numbers,
)
from course_utils.wording import listing

MOST_NUMBERED_CLASSES = 20
_FIXES = {
    None: ", or pass task='classification' if it is a class",
    "regression": ", or leave out task='regression' if the labels are classes",
    "classification": "",
}


@dataclass
class Labels:
    values: np.ndarray
    class_names: list[str] | None
    present: np.ndarray  # False for a row with no label


def read_labels(columns: list[Column], task: str | None, notes: list[str]) -> Labels:
    if len(columns) > 1:
        return _from_several(columns, task, notes)
    column = columns[0]
    if task == "regression" or holds_numbers(column):
        try:
            numbers = read_numbers(column, notes, _FIXES[task])
        except ValueError:
            if task != "classification" or column.cells.dtype.kind in "iuf":
                raise
        else:
            return _from_numbers(numbers, task, notes)
    codes, names = read_categories(column, notes)
    if task is None and len(names) > max(50, len(codes) / 2):
        raise ValueError(
            f"{column.source.file}, column {column.name!r}: it has {len(names)} different texts in "
            f"{len(codes)} rows, such as {names[0]!r}, so it does not look like labels. Choose the "
            "label column with labels=, or pass task='classification' if these are the classes."
        )
    notes.append("The labels are text, so they are classes, numbered from 0.")
    return Labels(codes.astype(np.int64), names, codes >= 0)


def _from_numbers(numbers: np.ndarray, task: str | None, notes: list[str]) -> Labels:
    present = ~np.isnan(numbers)
    distinct = np.unique(numbers[present])
    whole = bool((distinct % 1 == 0).all())
    small = np.abs(distinct).max(initial=0) <= MOST_NUMBERED_CLASSES
    few = len(distinct) <= MOST_NUMBERED_CLASSES and (small or len(distinct) <= present.sum() / 2)
    if task == "regression" or (task is None and not (whole and few)):
        note = "The labels are numbers to predict (regression)."
        if task is None and whole:
            note += f" If these {len(distinct):,} values are classes, pass task='classification'."
        notes.append(note)
        return Labels(numbers.astype(np.float32), None, present)
    note = f"The labels take {len(distinct)} values, so they are classes, numbered from 0."
    if task is None:
        note += " If they are amounts, pass task='regression'."
    notes.append(note)
    codes = np.searchsorted(distinct, numbers).astype(np.int64)
    return Labels(codes, [clean(number) for number in distinct], present)


def _from_several(columns: list[Column], task: str | None, notes: list[str]) -> Labels:
    file, names = columns[0].source.file, [column.name for column in columns]
    fix = ". A label file holds one column of classes, or only numbers"
    numbers = np.column_stack([read_numbers(flags_as_numbers(c), notes, fix) for c in columns])
    present = ~np.isnan(numbers).any(axis=1)
    is_flags = (numbers == 0).sum(axis=1) + (numbers == 1).sum(axis=1) == len(columns)
    not_one_hot = present & ~(is_flags & (numbers.sum(axis=1) == 1))
    if task != "regression" and not not_one_hot.any():
        notes.append(f"The labels are one-hot, so each of the {len(columns)} columns is a class.")
        if columns[0].heading is None:
            names = [str(number) for number in range(len(columns))]
        return Labels(numbers.argmax(axis=1).astype(np.int64), names, present)
    nearly_one_hot = is_flags[present].all() and not_one_hot.mean() <= 0.1
    if task == "classification" or (task is None and nearly_one_hot):
        line = columns[0].cells.index[not_one_hot.argmax()]
        raise ValueError(
            f"{file}, {columns[0].source.line_word} {line}: a one-hot row has one 1 and otherwise "
            f"0, but this has {listing(map(clean, numbers[not_one_hot.argmax()]))}. Correct it, or "
            "pass task='regression' to predict each column as a number."
        )
    notes.append(f"The labels are {len(columns)} numbers to predict for each row (regression).")
    return Labels(numbers.astype(np.float32), None, present)
