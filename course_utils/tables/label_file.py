"""Pair the rows of a second file of labels with the rows of features."""

import os

import numpy as np
import pandas as pd

from course_utils.tables.cells import clean, is_word, name_key
from course_utils.tables.features import is_running_number, names_the_rows
from course_utils.tables.files import read_sheet
from course_utils.tables.sheet import Column, Sheet, make_sheet
from course_utils.wording import counted


def read_label_file(path: str | os.PathLike, features: Sheet, notes: list[str]) -> list[Column]:
    """The file's label columns, with one cell for each row of `features`."""
    sheet = read_sheet(path, labels_for=features.source)
    file, rows = sheet.source.file, len(features)
    if len(sheet) != rows:
        sheet = _with_rows(sheet, features)
    columns: list[Column] = []
    for position, column in enumerate(sheet.columns):
        reason = names_the_rows(column, position) or (
            "a running number" if is_running_number(column) else ""
        )
        if reason and position < len(sheet.columns) - 1 + len(columns):
            _refuse_other_order(column, features)
            sheet.notes.append(f"Left out {column.name!r}: {reason}.")
        else:
            columns.append(column)
    notes.append(f"Took the labels from {file}.")
    notes.extend(note if file in note else f"{file}: {note}" for note in sheet.notes)
    return columns


def _with_rows(sheet: Sheet, features: Sheet) -> Sheet:
    """The same labels arranged as one for each row of features, if that is what they are."""
    rows, first = len(features), sheet.columns[0]
    frame = pd.concat([column.cells for column in sheet.columns], axis=1, ignore_index=True)
    header = None if first.heading is None else [column.name for column in sheet.columns]
    span = range(sheet.lines[0], sheet.lines[-1] + 1)
    notes = sheet.notes
    if frame.shape[1] == rows and header is None:
        frame, note = frame.T.infer_objects(), "It has a column for each row of features."
    elif len(span) == rows:
        frame, note = frame.reindex(span), "Its blank rows are missing labels."
    elif len(sheet) == features.lines[-1] - features.lines[0] + 1:
        frame = frame.iloc[features.lines - features.lines[0]]
        note = "Left out the labels of the blank rows of features."
    elif len(sheet) == rows + 1 and features.columns[0].heading == clean(frame.iat[0, 0]) == "0":
        frame, notes, note = frame.iloc[1:], [], "Its first line is the header 0, as pandas writes."
    elif frame.shape[1] == 1 and _starts_with_titles(first, len(sheet) - rows):
        frame, header = frame.iloc[-rows:], [clean(first.cells.iloc[-rows - 1])]
        notes, note = [], f"The labels start after {header[0]!r}."
    elif len(sheet) == rows - 1 and header and len(header) == 1 and _could_be_class(first):
        frame = pd.concat([pd.DataFrame([header], index=[span[0] - 1]), frame])
        header, notes, note = None, [], "Its first line is a label, not a header."
    else:
        hint = "were rows removed from only one of them?"
        if abs(len(sheet) - rows) == 1:
            hint = "does only one of the files have a header, or has one lost a row?"
        raise ValueError(
            f"{features.source.file} has {counted(rows, 'row')}{_header_of(features)} but "
            f"{sheet.source.file} has {counted(len(sheet), 'label')}{_header_of(sheet)}. "
            f"Each row needs one label: {hint}"
        )
    return Sheet(make_sheet(frame, header, sheet.source).columns, [*notes, note])


def _header_of(sheet: Sheet) -> str:
    return "" if sheet.columns[0].heading is None else " below its header"


def _starts_with_titles(column: Column, count: int) -> bool:
    """Whether the first `count` cells are words that, unlike the labels, come only once."""
    texts = column.cells.map(clean)
    once = ~texts.duplicated(keep=False).to_numpy()
    return (
        count > 0
        and all(map(is_word, texts.iloc[:count]))
        and once.sum() == once[:count].sum() == count
    )


def _could_be_class(column: Column) -> bool:
    """A word that comes only once looks like a header, unless other classes are as rare."""
    uses = column.cells.map(clean).value_counts()
    return is_word(uses.index[0]) and (column.name in uses or uses.min() == 1)


def _refuse_other_order(ids: Column, features: Sheet) -> None:
    """Rows are paired by their order, so ids that both files have must agree."""
    for column in features.columns:
        if ids.heading is None or name_key(column.name) != name_key(ids.name):
            continue
        ours, theirs = (np.array(c.cells.map(clean), dtype=object) for c in (ids, column))
        # A saved index is only a position, unless both files have the same ones.
        if (ours != theirs).any() and (ids.heading or set(ours) == set(theirs)):
            row = int((ours != theirs).argmax())
            raise ValueError(
                f"{ids.place(row)}: this is {ours[row]}, but the same row of {column.source.file} "
                f"is {theirs[row]}. Sort both files by that column, so that their rows match."
            )
