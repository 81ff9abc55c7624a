"""`load_table`: from a file to features and labels."""

import os
from collections.abc import Iterable
from pathlib import Path

from course_utils.tables.columns.choosing import label_file_meant, position_of
from course_utils.tables.features import assemble, note_gaps, read_features
from course_utils.tables.files.label_file import read_label_file
from course_utils.tables.files.limits import refuse_too_many
from course_utils.tables.files.opening import read_sheet
from course_utils.tables.labels import note_unlabelled, read_labels
from course_utils.tables.new_rows import Encoder
from course_utils.tables.table import Table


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
    if label_file := label_file_meant(labels, sheet, Path(path)):
        label_at, label_columns = None, read_label_file(label_file, sheet, notes)
    elif sheet.is_flattened:
        raise ValueError(
            f"{sheet.source.file} has more than two axes, so none of its columns is a label. "
            "Pass the labels as a second file, such as labels='labels.npy'."
        )
    else:
        label_at = position_of(sheet, labels, "labels")
        label_columns = [sheet.columns[label_at]]
        notes.append(f"Took the labels from {label_columns[0].name!r}.")
        if len(sheet.columns) == 1:
            raise ValueError(
                f"{sheet.source.file} has one column, so there are labels but no features. "
                "Separate its values by commas, semicolons, tabs or spaces, or pass a second "
                "file as labels=."
            )
    drop = drop if isinstance(drop, Iterable) and not isinstance(drop, str) else [drop]
    dropped = {position_of(sheet, wanted, "drop") for wanted in drop}
    if label_at in dropped:
        raise ValueError(
            f"Column {label_columns[0].name!r} is both the labels and in drop. Take it out of "
            "drop (labels are never features), or choose other labels with labels=."
        )
    targets = read_labels(label_columns, task, notes)
    if not targets.present.all():
        note_unlabelled(targets, label_columns[0], notes)
    features, values = read_features(sheet, label_at, dropped, targets.present)
    if targets.class_names and len(targets.class_names) == 1:
        notes.append("Every row has the same class, so there is nothing to learn. Check labels=.")
    note_gaps(features, values, notes)
    names = [name for feature in features for name in feature.names]
    refuse_too_many(sheet.source.file, len(sheet) * len(names))
    encoder = Encoder([column.name for column in sheet.columns], label_at, features)
    known = targets.values[targets.present]
    return Table(assemble(features, values), known, names, targets.class_names, notes, encoder)
