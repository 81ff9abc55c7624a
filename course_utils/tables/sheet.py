"""A file's cells as named columns that remember which line each cell came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from course_utils.tables.cells import clean
from course_utils.tables.layout.body import filled_width
from course_utils.tables.layout.footer import find_end
from course_utils.tables.layout.header import Layout
from course_utils.wording import counted, listing


@dataclass
class Source:
    """Where cells came from, and how numbers are written there."""

    file: str
    line_word: str = "line"
    decimal: str = ""  # the mark that the file's numbers prove, if they do
    separator: str = ""


@dataclass
class Column:
    name: str
    cells: pd.Series  # indexed by line number
    source: Source
    heading: str | None = None  # as the header has it; None without a header

    @property
    def is_parsed(self) -> bool:
        """Whether the cells are numbers already, and not text that may spell numbers."""
        return self.cells.dtype.kind in "iuf"

    def place(self, row: int) -> str:
        """Where a cell is, for the start of a message."""
        line = f"{self.source.line_word} {self.cells.index[row]}"
        return f"{self.source.file}, {line}, column {self.name!r}"

    def with_cells(self, cells: pd.Series) -> "Column":
        return replace(self, cells=cells)


@dataclass
class Sheet:
    columns: list[Column]
    notes: list[str] = field(default_factory=list)
    is_flattened: bool = False  # each row was a picture or the like, so no column is a label

    @property
    def source(self) -> Source:
        return self.columns[0].source

    @property
    def lines(self) -> pd.Index:
        return self.columns[0].cells.index

    def __len__(self) -> int:
        return len(self.lines)


def make_sheet(frame: pd.DataFrame, header: list[str] | None, source: Source) -> Sheet:
    """Name the frame's columns. Empty, unnamed ones at either side are not part of the table."""
    cells = [frame[key] for key in frame]
    kept, notes = list(range(len(cells))), []
    for side in (0, -1):
        while len(kept) > 1 and not (header and header[kept[side]]) and _empty(cells[kept[side]]):
            kept.pop(side)
    if len(kept) < len(cells):
        notes.append(f"Ignored {counted(len(cells) - len(kept), 'empty column')} at the edge.")
    columns: dict[str, Column] = {}
    for position, place in enumerate(kept):
        heading = header[place] if header else None
        first_choice = heading or f"column {position}"
        name, copies = first_choice, 0
        while name in columns:
            copies += 1
            name = f"{first_choice}.{copies}"
        if copies:
            notes.append(
                f"The name {first_choice!r} is used again at position {position}: now {name!r}."
            )
        columns[name] = Column(name, cells[place], source, heading)
    return Sheet(list(columns.values()), notes)


def sheet_from(frame: pd.DataFrame, layout: Layout, source: Source, blank_rows: int) -> Sheet:
    """The sheet of a file that people may have typed in, without what they put below the data."""
    end = find_end(frame)
    sheet = make_sheet(frame.iloc[:end], layout.header, source)
    sheet.notes[:0] = layout.notes
    if blank_rows:
        sheet.notes.append(f"Skipped {counted(blank_rows, 'blank row')}.")
    if end < len(frame):
        which = f"{source.line_word} {listing(frame.index[end:])}"
        sheet.notes.append(f"Left out {which}: totals or a remark below the data.")
    return sheet


def column_from_row(file: str, cells: Sequence[Any], decimal: str = "") -> Sheet:
    """Labels that were saved as one row."""
    cells = cells[: filled_width([clean(cell) for cell in cells])]
    frame = pd.DataFrame({0: list(cells)}, index=range(1, len(cells) + 1), dtype=object)
    sheet = make_sheet(frame, None, Source(file, "value", decimal or "."))
    sheet.notes.append("Its one row holds a label for each row of features.")
    return sheet


def _empty(cells: pd.Series) -> bool:
    return not clean(cells.iloc[0]) and not any(map(clean, cells.dropna()))
