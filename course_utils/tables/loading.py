"""`load_table`: from a file to features and labels."""

import difflib
import os
from collections.abc import Iterable
from numbers import Integral
from pathlib import Path

import numpy as np

from course_utils.tables.cells import clean, name_key
from course_utils.tables.features import (
    Feature,
    assemble,
    is_running_number,
    names_the_rows,
    read_feature,
)
from course_utils.tables.files import read_sheet
from course_utils.tables.label_file import read_label_file
from course_utils.tables.labels import Labels, read_labels
from course_utils.tables.new_rows import Encoder
from course_utils.tables.sheet import Column, Sheet, refuse_too_many
from course_utils.tables.table import Table
from course_utils.wording import counted, listing


def load_table(
    path: str | os.PathLike,
    *,
    labels: int | str | os.PathLike = -1,
    drop: Iterable[int | str] | int | str = (),
    task: str | None = None,
) -> Table:
    """Read a .csv or other text table, an .xlsx or an .npy file into features and labels.

    `labels` is a column's position (-1 is the last), a column's name, or a second file.
    `drop` gives names or positions of columns to leave out. `task` is "classification" or
    "regression", to overrule the guess. Read the table's `notes`: they list every decision.
    """
    if task not in (None, "classification", "regression"):
        raise ValueError(
            f"task is {task!r}. Use 'classification' or 'regression', or leave it out."
        )
    sheet = read_sheet(path)
    notes = sheet.notes
    if label_file := _label_file(labels, sheet, Path(path)):
        label_at, label_columns = None, read_label_file(label_file, sheet, notes)
    elif sheet.is_flattened:
        raise ValueError(
            f"{sheet.source.file} has more than two axes, so none of its columns is a label. "
            "Pass the labels as a second file, such as labels='labels.npy'."
        )
    else:
        label_at = _position(sheet, labels, "labels")
        label_columns = [sheet.columns[label_at]]
        notes.append(f"Took the labels from {label_columns[0].name!r}.")
        if len(sheet.columns) == 1:
            raise ValueError(
                f"{sheet.source.file} has one column, so there are labels but no features. "
                "Separate its values by commas, semicolons, tabs or spaces, or pass a second "
                "file as labels=."
            )
    drop = drop if isinstance(drop, Iterable) and not isinstance(drop, str) else [drop]
    dropped = {_position(sheet, wanted, "drop") for wanted in drop}
    if label_at in dropped:
        raise ValueError(
            f"Column {label_columns[0].name!r} is both the labels and in drop. Take it out of "
            "drop (labels are never features), or choose other labels with labels=."
        )
    targets = read_labels(label_columns, task, notes)
    if not targets.present.all():
        _note_unlabelled(targets, label_columns[0], notes)
    features, values = _read_features(sheet, label_at, dropped, targets.present)
    if targets.class_names and len(targets.class_names) == 1:
        notes.append("Every row has the same class, so there is nothing to learn. Check labels=.")
    _note_gaps(features, values, notes)
    names = [name for feature in features for name in feature.names]
    refuse_too_many(sheet.source.file, len(sheet) * len(names))
    encoder = Encoder([column.name for column in sheet.columns], label_at, features)
    known = targets.values[targets.present]
    return Table(assemble(features, values), known, names, targets.class_names, notes, encoder)


def _label_file(labels: object, sheet: Sheet, path: Path) -> Path | None:
    """The second file that `labels` means, if it does not mean a column."""
    if not isinstance(labels, str | os.PathLike):
        return None
    if isinstance(labels, str) and _named(sheet, labels):
        return None
    given = Path(os.path.expanduser(labels))
    for candidate in (given, path.expanduser().parent / given):
        if os.path.isfile(candidate):
            return candidate
    is_path = given.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".npy")
    return given if is_path or not isinstance(labels, str) else None


def _named(sheet: Sheet, name: str) -> list[int]:
    """The positions of the columns with this name; case and spaces count only to break a tie."""
    spellings = [{column.name, column.heading or column.name} for column in sheet.columns]
    exact = [at for at, names in enumerate(spellings) if clean(name) in names]
    return exact or [
        at for at, names in enumerate(spellings) if name_key(name) in map(name_key, names)
    ]


def _position(sheet: Sheet, wanted: object, argument: str) -> int:
    file, names = sheet.source.file, [column.name for column in sheet.columns]
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        if -len(names) <= int(wanted) < len(names):
            return int(wanted) % len(names)
        raise ValueError(
            f"{argument} asks for position {wanted}, but {file} has {counted(len(names), 'column')}"
            f". Use 0 to {len(names) - 1}, or -1 for the last."
        )
    if not isinstance(wanted, str):
        raise TypeError(
            f"{argument} got a {type(wanted).__name__}. Give a column's name or position"
            f"{', or the path of a second file' if argument == 'labels' else ''}."
        )
    found = _named(sheet, wanted)
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(
            f"{file} has {len(found)} columns named {wanted!r}, at positions {listing(found)}. "
            f"Give {argument} a position instead."
        )
    if sheet.columns[0].heading is None:
        fix = f"It has no header, so give a position: 0 to {len(names) - 1}, or -1 for the last."
    else:
        close = difflib.get_close_matches(wanted, names, n=1)
        fix = f"Did you mean {close[0]!r}?" if close else "Use one of its names, or a position."
        fix += f" Its columns are {listing(map(repr, names), most=30)}."
    raise ValueError(f"{argument} asks for {wanted!r}, but {file} has no such column. {fix}")


def _read_features(
    sheet: Sheet, label_at: int | None, dropped: set[int], rows: np.ndarray
) -> tuple[list[Feature], list[np.ndarray]]:
    notes, kept, running, all_rows = sheet.notes, [], [], rows.all()
    for position, column in enumerate(sheet.columns):
        if position == label_at:
            continue
        if reason := "as drop asks" if position in dropped else names_the_rows(column, position):
            notes.append(f"Left out {column.name!r}: {reason}.")
        elif read := read_feature(
            column if all_rows else column.with_cells(column.cells[rows]), notes
        ):
            kept.append(read)
            if is_running_number(column):
                running.append(column.name)
    if not kept:
        raise ValueError(
            f"{sheet.source.file} has no column left to learn from. "
            f"{' '.join(note for note in notes if note.startswith('Left out'))} "
            "Add a column of numbers or of a few categories, or check labels= and drop=."
        )
    # In a table of x and y alone, a count is the x that its owner means.
    if len(running) < len(kept):
        notes.extend(f"Left out {name!r}: a running number." for name in running)
        kept = [(feature, values) for feature, values in kept if feature.column not in running]
    return [feature for feature, _ in kept], [values for _, values in kept]


def _note_unlabelled(labels: Labels, column: Column, notes: list[str]) -> None:
    if not labels.present.any():
        raise ValueError(
            f"{column.source.file}, column {column.name!r}: every label is missing. "
            "Choose the column that holds the labels with labels=."
        )
    lines = column.cells.index[~labels.present]
    marks = {clean(cell) for cell in column.cells[~labels.present].unique()}
    note = f"Left out {counted(len(lines), 'row')} with no label"
    note += f" ({column.source.line_word} {listing(lines, most=5)})."
    if "NA" in marks:
        note += " If NA is a class, give it another name in the file."
    notes.append(note)


def _note_gaps(features: list[Feature], values: list[np.ndarray], notes: list[str]) -> None:
    gaps = {
        feature.column: int((column == -1 if feature.categories else np.isnan(column)).sum())
        for feature, column in zip(features, values, strict=True)
    }
    if total := sum(gaps.values()):
        where = listing((f"{name} ({count:,})" for name, count in gaps.items() if count), most=6)
        notes.append(
            f"Kept {counted(total, 'missing value')} as NaN, for standardize to fill: {where}."
        )
