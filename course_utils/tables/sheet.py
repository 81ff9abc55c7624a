"""A file's cells as named columns that remember which line each cell came from."""

import re
from dataclasses import dataclass, field, replace

import pandas as pd

from course_utils.tables.cells import any_number, clean, is_number
from course_utils.tables.layout import Layout
from course_utils.wording import counted, listing

MOST_CELLS = 200_000_000
TOO_LARGE = (
    "load_table holds everything in memory. Use a part of the file, or read it in pieces as "
    "lesson 12 (12_tf_data_and_beyond) shows."
)
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|mean|average)\b", re.IGNORECASE)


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
        name, copies = heading or f"column {position}", 0
        while name in columns:
            copies += 1
            name = f"{heading}.{copies}"
        if copies:
            notes.append(
                f"The name {heading!r} is used again at position {position}: now {name!r}."
            )
        columns[name] = Column(name, cells[place], source, heading)
    return Sheet(list(columns.values()), notes)


def sheet_from(frame: pd.DataFrame, layout: Layout, source: Source, blank_rows: int) -> Sheet:
    """The sheet of a file that people may have typed in, without what they put below the data."""
    end = len(frame)
    while end > 1 and len(frame) - end < 20 and _is_footer(frame, end - 1):
        end -= 1
    sheet = make_sheet(frame.iloc[:end], layout.header, source)
    sheet.notes[:0] = layout.notes
    if blank_rows:
        sheet.notes.append(f"Skipped {counted(blank_rows, 'blank row')}.")
    if end < len(frame):
        which = f"{source.line_word} {listing(frame.index[end:])}"
        sheet.notes.append(f"Left out {which}: totals or a remark below the data.")
    return sheet


def refuse_too_many(file: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise ValueError(
            f"{file} makes about {cells:,} numbers, and the limit is {MOST_CELLS:,}. {TOO_LARGE}"
        )


def _empty(cells: pd.Series) -> bool:
    return not clean(cells.iloc[0]) and not any(map(clean, cells.dropna()))


def _is_footer(frame: pd.DataFrame, place: int) -> bool:
    row = {at: text for at, cell in enumerate(frame.iloc[place]) if (text := clean(cell))}
    if not row or frame.shape[1] == 1:
        return False
    at, first = next(iter(row.items()))
    remark = len(row) == 1 and at == 0 and " " in first and not is_number(first.split()[0])
    if remark or _SUMMARY.fullmatch(first.rstrip(":")):
        return not frame.iloc[:place, at].isin([frame.iat[place, at]]).any()
    # Totals without the word: every number in the row is the sum of its column.
    totals = {at: number for at, text in row.items() if (number := any_number(text)) is not None}
    if place < 5 or sum(map(bool, totals.values())) < 2:
        return False
    columns = ((frame.iloc[:place, at], total) for at, total in totals.items())
    return all(
        cells.dtype.kind in "iuf"
        and abs(cells.sum() - total) <= 1e-6 * abs(total)
        and (total == 0 or cells.ne(0).sum() > 2)
        for cells, total in columns
    )
