"""What the arguments `labels` and `drop` point at: a column, or a second file."""

import difflib
import os
from numbers import Integral
from pathlib import Path

from course_utils.tables.cells import clean, name_key
from course_utils.tables.sheet import Sheet
from course_utils.wording import counted, listing


def label_file_meant(labels: object, sheet: Sheet, path: Path) -> Path | None:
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


def position_of(sheet: Sheet, wanted: object, argument: str) -> int:
    """The position of the column that `wanted` names or numbers. `argument` is for messages."""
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
